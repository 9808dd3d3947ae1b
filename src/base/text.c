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

/* In bytes, or 0 for any other character. A terminal obeys those of C1 too. */
static size_t control_length(const unsigned char *c) {
    return c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0 ? 2 : *c < ' ' || *c == '\x7f';
}

void vrs_print_escaped(FILE *out, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        size_t plain = 0;
        while (!control_length(c + plain))
            plain++;
        fwrite(c, 1, plain, out);
        c += plain;
        if (*c) {
            c += control_length(c);
            fprintf(out, "\\x%02x", c[-1]);
        }
    }
}

void vrs_print_message(const char *prefix, const char *message) {
    flockfile(stderr);
    fputs(prefix, stderr);
    vrs_print_escaped(stderr, message);
    fputc('\n', stderr);
    funlockfile(stderr);
}
