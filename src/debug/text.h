/* The layout that the debugging reports share. */
#pragma once
#include "base/text.h"

/* Starts a line of a two-column list with its heading. */
void vrs_print_heading(FILE *out, const char *heading);

/* Prints a user's text in quotes, with control characters escaped. */
void vrs_print_quoted(FILE *out, const char *text);

/* As `pass 0, draw 2 "label"`. A subpass or a draw of 0 and a NULL label are left out. */
void vrs_print_place(FILE *out, uint32_t pass, uint32_t subpass, uint32_t draw, const char *label);
