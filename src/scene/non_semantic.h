/* SPIR-V without its non-semantic instructions, such as debug information. Compilers write forms of those that an older
 * validator or driver refuses, and some write them wrongly, but they never change what a shader does. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* Returns the new count. What follows a broken instruction is left as it is. */
size_t vrs_strip_non_semantic(uint32_t *words, size_t count);
