#include "launch.h"

#include "base/util.h"
#include "cli.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char *manifest_in(const char *program_folder, const char *subfolder, const char *name) {
    char *path;
    if (asprintf(&path, "%s/%s/%s", program_folder, subfolder, name) < 0)
        return NULL;
    char *resolved = realpath(path, NULL);
    free(path);
    return resolved;
}

char *cli_program_folder(void) {
    char *folder = realpath("/proc/self/exe", NULL);
    if (folder)
        *strrchr(folder, '/') = '\0';
    else
        cli_error("cannot tell where vrsref is installed: %s", strerror(errno));
    return folder;
}

char *cli_find_manifest(const char *name) {
    char *folder = cli_program_folder();
    if (!folder)
        return NULL;
    char *manifest = manifest_in(folder, ".", name);
    if (!manifest)
        manifest = manifest_in(folder, "../share/vrsref", name);
    if (!manifest)
        cli_error("cannot find %s in %s or in %s/../share/vrsref", name, folder, folder);
    free(folder);
    return manifest;
}

bool cli_prepend_variable(const char *variable, const char *item) {
    if (strchr(item, ':')) {
        cli_error("%s has a colon in it, which the Vulkan loader cannot take in %s", item, variable);
        return false;
    }
    const char *others = getenv(variable) ? getenv(variable) : "";
    char *list;
    if (asprintf(&list, "%s%s%s", item, *others ? ":" : "", others) < 0)
        list = NULL;
    const bool is_set = list && setenv(variable, list, 1) == 0;
    free(list);
    if (!is_set)
        cli_error("out of memory");
    return is_set;
}

/* Takes the blocked `signals`, SIGCHLD among them, until the child has ended. */
static void wait_for(pid_t child, const sigset_t *signals, int *status) {
    while (waitpid(child, status, WNOHANG) == 0) {
        siginfo_t info;
        const int taken = sigwaitinfo(signals, &info);
        /* What the terminal sends reaches the child by itself. */
        if (taken > 0 && taken != SIGCHLD && info.si_code != SI_KERNEL)
            kill(child, taken);
    }
}

static void block_signals(sigset_t *signals, sigset_t *original) {
    static const int awaited[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP};
    sigemptyset(signals);
    for (size_t i = 0; i < VRS_COUNT(awaited); i++)
        sigaddset(signals, awaited[i]);
    signal(SIGCHLD, SIG_DFL); /* an inherited SIG_IGN would lose the status */
    sigprocmask(SIG_BLOCK, signals, original);
}

bool cli_launch(char *const *argv, int *status) {
    sigset_t signals, original;
    block_signals(&signals, &original);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &original);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child;
    const int failure = posix_spawnp(&child, argv[0], NULL, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);

    if (failure)
        cli_error("cannot run %s: %s", argv[0], strerror(failure));
    else
        wait_for(child, &signals, status);
    sigprocmask(SIG_SETMASK, &original, NULL);
    return !failure;
}

char **cli_copy_environment(void) {
    size_t count = 0;
    while (environ[count])
        count++;
    char **copy = calloc(count + 1, sizeof *copy);
    if (copy)
        return memcpy(copy, environ, count * sizeof *copy);
    cli_error("out of memory");
    return NULL;
}

void cli_call_apart(const char *work, void (*function)(const char *), const char *argument, char **environment) {
    sigset_t signals, original;
    block_signals(&signals, &original);
    const pid_t child = fork();
    if (child == 0) {
        sigprocmask(SIG_SETMASK, &original, NULL);
        environ = environment;
        function(argument);
        _exit(0);
    }
    int status = 0;
    if (child < 0)
        cli_error("cannot start %s: %s", work, strerror(errno));
    else
        wait_for(child, &signals, &status);
    sigprocmask(SIG_SETMASK, &original, NULL);
    cli_program_succeeded(work, status);
}

bool cli_program_succeeded(const char *program, int status) {
    if (WIFSIGNALED(status))
        cli_error("%s was ended by a signal: %s", program, strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status))
        cli_error("%s exited with status %d", program, WEXITSTATUS(status));
    return status == 0;
}
