/* The layout that the debugging reports share. */
#pragma once
#include "base/text.h"

/* Starts a line of a two-column list with its heading. */
void vrs_print_heading(FILE *out, const char *heading);

/* Prints a user's text in quotes, with control characters escaped. */
void vrs_print_quoted(FILE *out, const char *text);
