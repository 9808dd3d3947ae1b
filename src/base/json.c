#include "base/json.h"

#include "base/error.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { DIGITS_OF_A_FLOAT = 9 };

static bool starts_with(const char *text, size_t size, const char *prefix) {
    return size >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

/* jansson's message ends with the token that it stopped at. */
static const char *hint_for(const char *message) {
    if (strstr(message, "near '/'"))
        return "; JSON has no comments";
    if (strstr(message, "string or '}' expected near '}'") || strstr(message, "unexpected token near ']'"))
        return "; remove the comma before it";
    if (strstr(message, "near 'NaN'") || strstr(message, "near 'Infinity'"))
        return "; JSON has no such number, and a scene writes \"nan\", \"inf\" or \"-inf\"";
    return "";
}

size_t vrs_json_mark_size(const char *text, size_t size) {
    static const char utf8_mark[] = "\xef\xbb\xbf";
    return starts_with(text, size, utf8_mark) ? strlen(utf8_mark) : 0;
}

static json_t *parse(const char *text, size_t size, size_t flags, const char *name, VrsError *error) {
    if (starts_with(text, size, "\xff\xfe") || starts_with(text, size, "\xfe\xff")) {
        vrs_fail(error, "%s: is UTF-16; save it as UTF-8", name);
        return NULL;
    }
    const size_t start = vrs_json_mark_size(text, size);
    json_error_t cause;
    json_t *root = json_loadb(text + start, size - start, JSON_REJECT_DUPLICATES | flags, &cause);
    if (json_is_object(root))
        return root;
    if (root)
        vrs_fail(error, "%s: must hold a JSON object, not a list", name);
    else if (!cause.text[0] || json_error_code(&cause) == json_error_out_of_memory) /* jansson often leaves no text */
        vrs_fail_memory(error);
    else
        vrs_fail(error, "%s:%d:%d: invalid JSON: %s%s", name, cause.line, cause.column, cause.text,
                 hint_for(cause.text));
    json_decref(root);
    return NULL;
}

json_t *vrs_json_parse(const char *text, size_t size, const char *name, VrsError *error) {
    return parse(text, size, 0, name, error);
}

json_t *vrs_json_parse_reals(const char *text, size_t size, const char *name, VrsError *error) {
    return parse(text, size, JSON_DECODE_INT_AS_REAL, name, error);
}

/* Not json_dumps, which in jansson 2.14 drops a member's name, and reports nothing, if its buffer cannot grow. */
static char *finish(json_t *json, size_t layout, VrsError *error) {
    const size_t flags = layout | JSON_REAL_PRECISION(DIGITS_OF_A_FLOAT);
    const size_t size = json_dumpb(json, NULL, 0, flags);
    char *text = size ? calloc(size + 1, 1) : NULL;
    const bool written = text && json_dumpb(json, text, size, flags) == size;
    json_decref(json);
    if (written)
        return text;
    free(text);
    vrs_fail_memory(error);
    return NULL;
}

char *vrs_json_finish(json_t *json, VrsError *error) {
    return finish(json, JSON_INDENT(2), error);
}

char *vrs_json_finish_compact(json_t *json, VrsError *error) {
    return finish(json, JSON_COMPACT, error);
}

static void drop_on_failure(json_t **container, int status) {
    if (status != 0) {
        json_decref(*container);
        *container = NULL;
    }
}

void vrs_json_put(json_t **object, const char *name, json_t *value) {
    drop_on_failure(object, json_object_set_new(*object, name, value));
}

void vrs_json_append(json_t **array, json_t *value) {
    drop_on_failure(array, json_array_append_new(*array, value));
}

json_t *vrs_json_text(const char *bytes) {
    json_t *text = json_string(bytes);
    char *ascii = text ? NULL : strdup(bytes);
    if (!ascii)
        return text;
    for (char *c = ascii; *c; c++)
        if (!isascii(*c))
            *c = '?';
    text = json_string(ascii);
    free(ascii);
    return text;
}

json_t *vrs_json_take_text(char *bytes) {
    json_t *text = bytes ? vrs_json_text(bytes) : NULL;
    free(bytes);
    return text;
}
