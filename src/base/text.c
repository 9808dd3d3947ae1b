#include "base/text.h"

#include "base/error.h"

#include <stdlib.h>

bool vrs_text_begin(VrsText *text, VrsError *error) {
    *text = (VrsText){0};
    text->stream = open_memstream(&text->bytes, &text->size);
    return text->stream || vrs_fail_memory(error);
}

char *vrs_text_finish(VrsText *text, VrsError *error) {
    const bool failed = ferror(text->stream);
    if (fclose(text->stream) == 0 && !failed && text->bytes)
        return text->bytes;
    free(text->bytes);
    vrs_fail_memory(error);
    return NULL;
}
