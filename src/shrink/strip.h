/* SPIR-V without names, source text, lines and other debug information. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* The module has passed the validator. Returns the new count. Only the names of entry points stay. */
size_t vrs_strip_shader(uint32_t *words, size_t count);
