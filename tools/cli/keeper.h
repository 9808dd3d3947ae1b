/* Running the user's program, and owning every process that it starts. Each function prints its own errors.
 *
 * A process of ours, the keeper, stands between the command and the program. It adopts orphans, passes SIGINT, SIGTERM
 * and SIGHUP on to them all, kills what does not stop, and does so too if the command is killed. */
#pragma once
#include <limits.h>
#include <stdbool.h>

typedef struct CliEnding {
    char name[NAME_MAX + 1]; /* of the program; or of one that it left running, if that failed */
    int status;              /* of the same, as waitpid gives it */
    bool was_stopped;        /* by a signal to the command */
} CliEnding;

/* Runs a program from the PATH in our environment, until nothing of it is left. False if it could not be started. */
bool cli_launch(char *const *argv, CliEnding *ending);

/* Calls a function as if it were a program with this environment, and says so if that does not end well. */
void cli_call_apart(const char *work, void (*function)(const char *), const char *argument, char **environment);

/* Whether it exited with 0. Otherwise says how it ended. */
bool cli_program_succeeded(const CliEnding *ending);
