/* The environment in which a program finds a driver or a layer of ours. Each function prints its own errors. */
#pragma once
#include <stdbool.h>

/* The absolute path of the folder that holds this program, or NULL. The caller frees it. */
char *cli_program_folder(void);

/* The absolute path of a manifest that lies beside this program, as in a build folder, or in share/vrsref of its
 * install, wherever that has been moved. The caller frees it. NULL if it is in neither. */
char *cli_find_manifest(const char *name);

/* Puts `item` first in the colon-separated list that an environment variable holds. */
bool cli_prepend_variable(const char *variable, const char *item);

/* The environment as it is now. The caller frees the list, but not its strings. */
char **cli_copy_environment(void);
