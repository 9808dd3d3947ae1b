#include "base/text.h"

#include "base/error.h"

#include <stdlib.h>

bool vrs_text_begin(VrsText *text, VrsError *error) {
    *text = (VrsText){0};
    text->stream = open_memstream(&text->bytes, &text->size);
    return text->stream || vrs_fail_memory(error);
}

char *vrs_text_finish(VrsText *text, VrsError *error) {
    return vrs_text_finish_if(text, true, error);
}

char *vrs_text_finish_if(VrsText *text, bool is_complete, VrsError *error) {
    const bool failed = !is_complete || ferror(text->stream);
    if (fclose(text->stream) == 0 && !failed && text->bytes)
        return text->bytes;
    free(text->bytes);
    vrs_fail_memory(error);
    return NULL;
}

void vrs_print_escaped(FILE *out, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        const bool is_c1 = c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0; /* which a terminal obeys too */
        c += is_c1;
        fprintf(out, is_c1 || *c < ' ' || *c == '\x7f' ? "\\x%02x" : "%c", *c);
    }
}
