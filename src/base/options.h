/* The public structs of options, whose first member is their size in the caller's version of the headers. */
#pragma once
#include <vrsref/base.h>

/* Copies `given`, which may be NULL, to `options` of `size` bytes. What an older caller's struct lacks is zero. Fails
 * rather than ignore an option: if the size was left unset, or a newer caller uses a member that `options` lacks. */
bool vrs_take_options(void *options, size_t size, const void *given, VrsError *error);
