#include "processes.h"

#include "cli.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Path {
    char text[sizeof "/proc/-2147483648/status"];
} Path;

static Path path_of(pid_t id, const char *file) {
    Path path;
    snprintf(path.text, sizeof path.text, "/proc/%d/%s", id, file);
    return path;
}

/* Returns its parent, or 0 if it is gone. The name stands in brackets, and may have some of its own. */
static pid_t describe(pid_t id, CliProcess *process) {
    char line[128] = "";
    FILE *file = fopen(path_of(id, "stat").text, "re");
    if (!file)
        return 0;
    const size_t length = fread(line, 1, sizeof line - 1, file);
    fclose(file);
    const char *start = strchr(line, '('), *end = strrchr(line, ')');
    if (!start || !end || end + strlen(") S ") >= line + length)
        return 0;
    process->id = id;
    snprintf(process->name, sizeof process->name, "%.*s", (int)(end - start - 1), start + 1);
    return (pid_t)strtol(end + strlen(") S "), NULL, 10);
}

static bool is_vrsref(pid_t id) {
    return cli_same_file(path_of(id, "exe").text, "/proc/self/exe");
}

static bool is_our_charge(pid_t parent) {
    CliProcess ancestor;
    while (parent > 1 && parent != getpid() && !is_vrsref(parent))
        parent = describe(parent, &ancestor);
    return parent == getpid();
}

static bool next_descendant(DIR *all, CliProcess *process) {
    for (const struct dirent *entry; all && (entry = readdir(all));) {
        const pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        if (id > 0 && is_our_charge(describe(id, process)))
            return true;
    }
    return false;
}

bool cli_signal_descendants(int signal) {
    DIR *all = opendir("/proc");
    bool may_end = false;
    for (CliProcess process; next_descendant(all, &process);)
        may_end |= (signal == SIGKILL && is_vrsref(process.id)) || kill(process.id, signal) == 0 || errno == ESRCH;
    if (all)
        closedir(all);
    return may_end;
}

static bool has_loaded_ours(pid_t id) {
    FILE *maps = fopen(path_of(id, "maps").text, "re");
    if (!maps)
        return false;
    char *line = NULL;
    bool has = false;
    for (size_t capacity = 0; !has && getline(&line, &capacity, maps) > 0;)
        has = strstr(line, "/libvrsref_");
    free(line);
    fclose(maps);
    return has;
}

bool cli_find_descendant(bool uses_vulkan, CliProcess *found) {
    DIR *all = opendir("/proc");
    bool is_found = false;
    while (!is_found && next_descendant(all, found))
        is_found = !uses_vulkan || has_loaded_ours(found->id);
    if (all)
        closedir(all);
    return is_found;
}
