#include "debug/text.h"

void vrs_print_heading(FILE *out, const char *heading) {
    fprintf(out, "  %-12s ", heading);
}

void vrs_print_quoted(FILE *out, const char *text) {
    fputc('"', out);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        fprintf(out, *c < ' ' || *c == '\x7f' ? "\\x%02x" : "%c", *c);
    fputc('"', out);
}
