/* Filling a VrsError. Each function accepts NULL and returns false, for `return vrs_fail(...)`. */
#pragma once
#include <vrsref/base.h>

__attribute__((format(printf, 2, 3))) bool vrs_fail(VrsError *error, const char *format, ...);
bool vrs_fail_memory(VrsError *error);

/* Puts "place: " before the message of an error that is already filled. */
__attribute__((format(printf, 2, 3))) bool vrs_fail_at(VrsError *error, const char *format, ...);
