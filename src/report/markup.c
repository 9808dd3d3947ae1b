#include "report/markup.h"

#include <stdbool.h>

size_t vrs_character_length(const uint8_t *text) {
    static const uint32_t lowest[] = {0, ' ', 0xa0, 0x800, 0x10000};
    const size_t length = text[0] < 0x80 ? 1 : text[0] < 0xc0 ? 0 : text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    uint32_t code = length > 1 ? text[0] & 0xffu >> length : text[0];
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    const bool reserved = code == 0x7f || (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
    return code < lowest[length] || code > 0x10ffff || reserved ? 0 : length;
}

static void write_text(FILE *out, const char *text, bool markup) {
    while (*text) {
        const size_t length = vrs_character_length((const uint8_t *)text);
        const char *entity = *text == '<'    ? "&lt;"
                             : *text == '>'  ? "&gt;"
                             : *text == '&'  ? "&amp;"
                             : *text == '"'  ? "&quot;"
                             : *text == '\'' ? "&#39;"
                                             : NULL;
        if (markup && entity)
            fputs(entity, out);
        else if (length)
            fwrite(text, 1, length, out);
        else
            fputs(*text == '\n' || *text == '\t' ? " " : "\xef\xbf\xbd", out);
        text += length ? length : 1;
    }
}

void vrs_write_plain(FILE *out, const char *text) {
    write_text(out, text, false);
}

void vrs_write_markup(FILE *out, const char *text) {
    write_text(out, text, true);
}
