/* Whole files. Errors name the path. */
#pragma once
#include <vrsref/base.h>

/* Reads a regular file of at most `limit` bytes. A zero byte follows the `size` bytes. The caller frees the result. */
char *vrs_read_file(const char *path, size_t limit, size_t *size, VrsError *error);

/* Writes beside an existing file and then replaces it, so that no failure or interrupt can damage it. */
bool vrs_write_file(const char *path, const void *bytes, size_t size, VrsError *error);

/* Whether this is a regular file that starts as a zip does. */
bool vrs_is_zip(const char *path);

/* Makes a folder and those above it, unless they exist. */
bool vrs_make_folders(const char *path, VrsError *error);
