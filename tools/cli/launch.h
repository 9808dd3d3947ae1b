/* Running the user's program with a driver or a layer of ours. Each function prints its own errors. */
#pragma once
#include <stdbool.h>

/* The absolute path of the folder that holds this program, or NULL. The caller frees it. */
char *cli_program_folder(void);

/* The absolute path of a manifest that lies beside this program, as in a build folder, or in share/vrsref of its
 * install, wherever that has been moved. The caller frees it. NULL if it is in neither. */
char *cli_find_manifest(const char *name);

/* Puts `item` first in the colon-separated list that an environment variable holds. */
bool cli_prepend_variable(const char *variable, const char *item);

/* Runs a program from the PATH in our environment, and gives its status as waitpid does. SIGINT, SIGTERM and SIGHUP
 * go to the program meanwhile, so that the caller outlives it. False if it could not be started. */
bool cli_launch(char *const *argv, int *status);

/* The environment as it is now. The caller frees the list, but not its strings. */
char **cli_copy_environment(void);

/* Calls a function in a process of its own that has this environment, and says so if that does not end well. Signals go
 * to it as they do to a program. */
void cli_call_apart(const char *work, void (*function)(const char *), const char *argument, char **environment);

/* Whether that status is an exit with 0. Otherwise says how the program ended. */
bool cli_program_succeeded(const char *program, int status);
