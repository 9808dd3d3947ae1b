#pragma once
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Whether a variable is set to anything but "" or "0". */
static inline bool vrs_switched_on(const char *variable) {
    const char *value = getenv(variable);
    return value && value[0] && strcmp(value, "0") != 0;
}
