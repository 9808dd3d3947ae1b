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

void vrs_print_place(FILE *out, uint32_t pass, uint32_t subpass, uint32_t draw, const char *label) {
    fprintf(out, "pass %u", pass);
    if (subpass)
        fprintf(out, ", subpass %u", subpass);
    if (draw)
        fprintf(out, ", draw %u", draw);
    if (label) {
        fputc(' ', out);
        vrs_print_quoted(out, label);
    }
}
