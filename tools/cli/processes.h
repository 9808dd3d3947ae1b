/* The processes below this one, as /proc lists them. Another `vrsref` among them answers for those below itself. */
#pragma once
#include <stdbool.h>
#include <sys/types.h>

typedef struct CliProcess {
    pid_t id;
    char name[16]; /* as the kernel keeps it */
} CliProcess;

/* SIGKILL spares a `vrsref`, which may be writing what its program left, and ends by itself. False if none
 * is left but those that take no signal from us, as another user's do not. */
bool cli_signal_descendants(int signal);

/* Finds one; with `uses_vulkan`, one that has loaded a driver or a layer of ours. */
bool cli_find_descendant(bool uses_vulkan, CliProcess *found);
