#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool vrs_fail(VrsError *error, const char *format, ...) {
    if (!error)
        return false;
    va_list args;
    va_start(args, format);
    vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
    error->out_of_memory = false;
    return false;
}

bool vrs_fail_memory(VrsError *error) {
    if (error)
        *error = (VrsError){.out_of_memory = true, .message = "out of memory"};
    return false;
}

bool vrs_fail_at(VrsError *error, const char *format, ...) {
    if (!error)
        return false;
    const VrsError cause = *error;
    char place[sizeof cause.message];
    va_list args;
    va_start(args, format);
    vsnprintf(place, sizeof place, format, args);
    va_end(args);
    vrs_fail(error, "%s: %s", place, cause.message);
    error->out_of_memory = cause.out_of_memory;
    return false;
}
