/* Text that is built in memory. */
#pragma once
#include <stdio.h>
#include <vrsref/base.h>

typedef struct VrsText {
    FILE *stream;
    char *bytes;
    size_t size;
} VrsText;

bool vrs_text_begin(VrsText *text, VrsError *error);

/* Closes the stream, and returns what was written to it for the caller to free; NULL if memory ran out. */
char *vrs_text_finish(VrsText *text, VrsError *error);

/* The same, but `is_complete` is false if its writer ran out of memory. */
char *vrs_text_finish_if(VrsText *text, bool is_complete, VrsError *error);

/* Prints text that may hold a user's names, with control characters escaped. */
void vrs_print_escaped(FILE *out, const char *text);

/* One line on standard error, escaped likewise, that no other thread's splits. */
void vrs_print_message(const char *prefix, const char *message);
