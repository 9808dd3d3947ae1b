#pragma once
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* NULL where it is not set, or is empty. */
static inline const char *vrs_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Whether a variable is set to anything but "" or "0". */
static inline bool vrs_switched_on(const char *name) {
    const char *value = vrs_variable(name);
    return value && strcmp(value, "0") != 0;
}
