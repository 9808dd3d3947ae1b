/* Changing random bytes seldom leaves an input that opens, so these change one part of its structure. Those that take
 * bytes work in place, and return the new size. */
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

/* False if there is no value below the root. */
bool mutate_json(json_t *root, unsigned *seed);
size_t mutate_json_text(uint8_t *data, size_t size, size_t capacity, unsigned *seed);

size_t mutate_spirv(uint8_t *data, size_t size, size_t capacity, unsigned *seed);

/* Changes one file of a scene's zip, or its comment to one of `comments`. */
size_t mutate_zip(uint8_t *data, size_t size, size_t capacity, const char *const *comments, size_t comment_count,
                  unsigned *seed);
