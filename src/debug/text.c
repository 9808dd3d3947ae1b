#include "debug/text.h"

#include <string.h>

void vrs_print_heading(FILE *out, const char *heading) {
    fprintf(out, "  %-12s ", heading);
}

void vrs_print_quoted(FILE *out, const char *text) {
    fputc('"', out);
    vrs_print_escaped(out, text);
    fputc('"', out);
}

void vrs_print_name(FILE *out, const char *name) {
    if (name) {
        fputc(' ', out);
        vrs_print_quoted(out, name);
    }
}

void vrs_print_label(FILE *out, VrsDrawPlace place) {
    char number[sizeof "pass 4294967295"];
    snprintf(number, sizeof number, "pass %u", place.pass);
    if (place.label && strcmp(place.label, place.pass_name ? place.pass_name : number) != 0)
        vrs_print_name(out, place.label);
}

void vrs_print_place(FILE *out, VrsDrawPlace place) {
    fprintf(out, "pass %u", place.pass);
    vrs_print_name(out, place.pass_name);
    if (place.subpass)
        fprintf(out, ", subpass %u", place.subpass);
    if (place.draw)
        fprintf(out, ", draw %u", place.draw);
    vrs_print_label(out, place);
}
