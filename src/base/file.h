/* Whole files. Errors name the path. */
#pragma once
#include <stdio.h>
#include <vrsref/base.h>

/* Reads a regular file of at most `limit` bytes. A zero byte follows the `size` bytes. The caller frees the result. */
char *vrs_read_file(const char *path, size_t limit, size_t *size, VrsError *error);

/* A file being written beside the one it will replace, so that no failure or interrupt can damage that one. */
typedef struct VrsReplacement {
    FILE *stream;
    char *path;      /* with symbolic links resolved */
    char *temporary; /* NULL when the target is a device or a pipe, which is written directly */
} VrsReplacement;

/* After success, write to `stream` and call exactly one of the next two. */
bool vrs_replacement_begin(VrsReplacement *file, const char *path, VrsError *error);
/* Also reports any write to `stream` that failed. */
bool vrs_replacement_commit(VrsReplacement *file, VrsError *error);
void vrs_replacement_abandon(VrsReplacement *file);

/* The same for bytes that are at hand. */
bool vrs_write_file(const char *path, const void *bytes, size_t size, VrsError *error);

/* Makes a folder and those above it, unless they exist. */
bool vrs_make_folders(const char *path, VrsError *error);
