#include "schema/place.h"

#include "base/error.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_PATH = 400 };

const VrsPlace *vrs_place_keep(VrsArena *arena, const VrsPlace *place) {
    if (place->is_kept)
        return place;
    VrsPlace *copy = vrs_arena_copy(arena, place, sizeof *place);
    if (!copy || (place->key && !(copy->key = vrs_arena_string(arena, place->key))) ||
        (place->parent && !(copy->parent = vrs_place_keep(arena, place->parent))))
        return NULL;
    copy->is_kept = true;
    return copy;
}

/* Parses the value at `*text`, and moves on to the start of the next. */
static json_t *take_value(const char **text, const char *end) {
    json_error_t outcome;
    json_t *value = json_loadb(*text, (size_t)(end - *text), JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &outcome);
    if (value) {
        *text += outcome.position;
        *text += strspn(*text, " \t\r\n:,");
    }
    return value;
}

static bool skip_value(const char **text, const char *end) {
    json_t *value = take_value(text, end);
    json_decref(value);
    return value != NULL;
}

/* jansson keeps no positions, so the text is searched again. Returns NULL if the value is not written there. */
static const char *find_child(const char *text, const VrsPlace *child) {
    if (*text != (child->key ? '{' : '['))
        return NULL;
    const char *end = text + strlen(text);
    text += 1 + strspn(text + 1, " \t\r\n");
    for (size_t i = 0; child->key || i < child->index; i++) {
        json_t *key = child->key ? take_value(&text, end) : NULL;
        const bool found = json_is_string(key) && strcmp(json_string_value(key), child->key) == 0;
        json_decref(key);
        if (found)
            return text;
        if (!skip_value(&text, end))
            return NULL;
    }
    return text;
}

typedef struct Location {
    const VrsPlace *file;
    const char *value; /* of the place, or of the nearest parent that is written */
    bool is_exact;
    bool skips_text; /* whose search takes memory */
    char path[LONGEST_PATH];
} Location;

static void locate(const VrsPlace *place, Location *location) {
    if (!place->parent) {
        location->file = place;
        location->value = place->text && !location->skips_text ? strchr(place->text, '{') : NULL;
        location->is_exact = location->value != NULL;
        return;
    }
    locate(place->parent, location);
    const char *value = location->is_exact ? find_child(location->value, place) : NULL;
    location->is_exact = value != NULL;
    if (value)
        location->value = value;
    const size_t used = strlen(location->path);
    if (place->key)
        snprintf(location->path + used, LONGEST_PATH - used, "%s%s", used ? "." : "", place->key);
    else
        snprintf(location->path + used, LONGEST_PATH - used, "[%zu]", place->index);
}

bool vrs_blame(VrsError *error, const VrsPlace *place) {
    if (!error)
        return false;
    Location location = {.skips_text = error->out_of_memory};
    locate(place, &location);
    if (location.path[0])
        vrs_fail_at(error, "%s", location.path);
    if (!location.value)
        return vrs_fail_at(error, "%s", location.file->key);
    size_t line = 1;
    for (const char *c = location.file->text; c < location.value; c++)
        line += *c == '\n';
    return vrs_fail_at(error, "%s:%zu", location.file->key, line);
}

bool vrs_fail_in(VrsError *error, const VrsPlace *place, const char *format, ...) {
    char message[sizeof error->message];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    vrs_fail(error, "%s", message);
    return vrs_blame(error, place);
}
