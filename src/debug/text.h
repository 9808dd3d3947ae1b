/* The layout that the debugging reports share. */
#pragma once
#include "base/text.h"

/* Starts a line of a two-column list with its heading. */
void vrs_print_heading(FILE *out, const char *heading);

/* Prints a user's text in quotes, with control characters escaped. */
void vrs_print_quoted(FILE *out, const char *text);

/* Prints a space and the name in quotes, unless it is NULL. */
void vrs_print_name(FILE *out, const char *name);

typedef struct VrsDrawPlace {
    uint32_t pass, subpass, draw;
    const char *pass_name, *label;
} VrsDrawPlace;

/* A space and the label, unless that is only the pass's name, or the number that a capture has for one. */
void vrs_print_label(FILE *out, VrsDrawPlace place);

/* As `pass 0 "name", draw 2 "label"`. What is 0 or NULL is left out. */
void vrs_print_place(FILE *out, VrsDrawPlace place);
