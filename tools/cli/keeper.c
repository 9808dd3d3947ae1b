#include "keeper.h"

#include "base/util.h"
#include "cli.h"
#include "processes.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process has this long to stop when it is asked to, and one that is left running has this long to load Vulkan. */
enum { PATIENCE_SECONDS = 5 };

typedef struct Task {
    const char *name;
    char *const *argv; /* of a program; else a function is called */
    void (*function)(const char *);
    const char *argument;
    char **environment;
} Task;

typedef struct Keeper {
    CliEnding *ending;
    pid_t program;      /* 0 once it has ended */
    CliProcess awaited; /* which it left running, and which uses Vulkan */
    bool was_interrupted, is_stopping;
    double deadline; /* for stopping, or else for loading Vulkan */
} Keeper;

/* A program may take Ctrl-C for itself and go on, as a debugger does. The terminal has sent it there already. */
static bool is_from_keyboard(const siginfo_t *signal) {
    return signal->si_code == SI_KERNEL && (signal->si_signo == SIGINT || signal->si_signo == SIGQUIT);
}

static void stop(Keeper *keeper, int signal) {
    cli_signal_descendants(signal);
    if (keeper->is_stopping)
        return;
    cli_signal_descendants(SIGCONT);
    keeper->is_stopping = true;
    keeper->deadline = cli_seconds() + PATIENCE_SECONDS;
}

static void note_end(Keeper *keeper, pid_t id, int status) {
    CliEnding *ending = keeper->ending;
    if (id == keeper->program) {
        keeper->program = 0;
        ending->status = status;
        if (!keeper->is_stopping)
            keeper->deadline = cli_seconds() + PATIENCE_SECONDS;
    } else if (id == keeper->awaited.id && status && !ending->status) {
        ending->status = status;
        snprintf(ending->name, sizeof ending->name, "%s", keeper->awaited.name);
    }
}

/* Returns whether any process is left. */
static bool reap(Keeper *keeper) {
    pid_t id;
    for (int status; (id = waitpid(-1, &status, WNOHANG)) > 0;)
        note_end(keeper, id, status);
    return id == 0;
}

/* A launcher may return before its game has ended, or even begun. It may also leave a server that never ends. */
static void watch_remainder(Keeper *keeper) {
    CliProcess found;
    if (keeper->was_interrupted) {
        stop(keeper, SIGTERM);
    } else if (cli_find_descendant(true, &found)) {
        if (!keeper->awaited.id)
            cli_error("%s has ended, but %s is still running: waiting for it", keeper->ending->name, found.name);
        keeper->awaited = found;
        keeper->deadline = cli_seconds() + PATIENCE_SECONDS;
    } else if (cli_seconds() > keeper->deadline && cli_find_descendant(false, &found)) {
        cli_error("stopping %s, which was left running and has not used Vulkan for %d s", found.name, PATIENCE_SECONDS);
        stop(keeper, SIGTERM);
    }
}

static void keep(Keeper *keeper, const sigset_t *signals) {
    static const struct timespec tick = {.tv_nsec = 100 * 1000 * 1000};
    while (reap(keeper)) {
        if (keeper->is_stopping && cli_seconds() > keeper->deadline && !cli_signal_descendants(SIGKILL)) {
            cli_error("a process of %s is left running: it may not be signalled", keeper->ending->name);
            return;
        }
        if (!keeper->is_stopping && !keeper->program)
            watch_remainder(keeper);
        siginfo_t signal;
        const int taken = sigtimedwait(signals, &signal, keeper->program && !keeper->is_stopping ? NULL : &tick);
        if (taken < 0 || taken == SIGCHLD || taken == SIGPIPE)
            continue;
        keeper->was_interrupted = true;
        if (!is_from_keyboard(&signal)) {
            keeper->ending->was_stopped = true;
            stop(keeper, taken);
        }
    }
}

/* Returns an error number. */
static int start(const Task *task, const sigset_t *mask, pid_t *id) {
    if (!task->argv) {
        if ((*id = fork()) != 0)
            return *id < 0 ? errno : 0;
        sigprocmask(SIG_SETMASK, mask, NULL);
        environ = task->environment;
        task->function(task->argument);
        _exit(0);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    const int failure = posix_spawnp(id, task->argv[0], NULL, &attributes, task->argv, environ);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

/* It outlasts two more signals than the command, as it must clear up after that. Returns an error number. */
static int be_keeper(const Task *task, pid_t command, sigset_t signals, const sigset_t *original, CliEnding *ending) {
    sigaddset(&signals, SIGQUIT);
    sigaddset(&signals, SIGPIPE);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    Keeper keeper = {ending};
    const int failure = getppid() == command ? start(task, original, &keeper.program) : ESRCH;
    if (!failure)
        keep(&keeper, &signals);
    return failure;
}

/* Leaves out what nohup, or a shell that runs us in the background, has set to be ignored. */
static void block_signals(sigset_t *signals, sigset_t *original) {
    static const int optional[] = {SIGINT, SIGHUP};
    sigemptyset(signals);
    sigaddset(signals, SIGCHLD);
    sigaddset(signals, SIGTERM);
    for (size_t i = 0; i < VRS_COUNT(optional); i++) {
        struct sigaction action;
        if (sigaction(optional[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(signals, optional[i]);
    }
    signal(SIGCHLD, SIG_DFL); /* an inherited SIG_IGN would lose the status */
    sigprocmask(SIG_BLOCK, signals, original);
}

/* Returns the keeper's error number. */
static int wait_for(pid_t keeper, const sigset_t *signals, CliEnding *ending) {
    int status = 0;
    while (waitpid(keeper, &status, WNOHANG) == 0) {
        siginfo_t signal;
        const int taken = sigwaitinfo(signals, &signal);
        if (taken > 0 && taken != SIGCHLD && !is_from_keyboard(&signal))
            kill(keeper, taken);
    }
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    ending->status = status;
    return 0;
}

static int run_kept(const Task *task, CliEnding *shared) {
    sigset_t signals, original;
    block_signals(&signals, &original);
    fflush(stdout);
    const pid_t command = getpid(), keeper = fork();
    if (keeper == 0)
        _exit(be_keeper(task, command, signals, &original, shared));
    const int failure = keeper < 0 ? errno : wait_for(keeper, &signals, shared);
    sigprocmask(SIG_SETMASK, &original, NULL);
    return failure;
}

static bool run(const Task *task, CliEnding *ending) {
    CliEnding *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return !cli_error("out of memory");
    snprintf(shared->name, sizeof shared->name, "%s", task->name);
    const int failure = run_kept(task, shared);
    *ending = *shared;
    munmap(shared, sizeof *shared);
    return !failure || !cli_error("cannot run %s: %s", task->name, strerror(failure));
}

bool cli_launch(char *const *argv, CliEnding *ending) {
    return run(&(Task){argv[0], argv}, ending);
}

void cli_call_apart(const char *work, void (*function)(const char *), const char *argument, char **environment) {
    CliEnding ending;
    if (run(&(Task){work, NULL, function, argument, environment}, &ending))
        cli_program_succeeded(&ending);
}

bool cli_program_succeeded(const CliEnding *ending) {
    if (WIFSIGNALED(ending->status))
        cli_error("%s was ended by a signal: %s", ending->name, strsignal(WTERMSIG(ending->status)));
    else if (WEXITSTATUS(ending->status))
        cli_error("%s exited with status %d", ending->name, WEXITSTATUS(ending->status));
    return ending->status == 0;
}
