#include "launch.h"

#include "cli.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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
