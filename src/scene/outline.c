/* jansson parses every key and value. This file only steps between them, and leaves the words for a fault to
 * vrs_json_parse. */
#include "scene/outline.h"

#include "base/error.h"
#include "base/json.h"
#include "scene/bounds.h"
#include "schema/read.h"

#include <string.h>

typedef struct Cursor {
    const char *next, *end;
    bool has_too_many_passes;
} Cursor;

static bool take(Cursor *cursor, char mark) {
    cursor->next += strspn(cursor->next, " \t\r\n");
    const bool is_there = *cursor->next == mark;
    cursor->next += is_there;
    return is_there;
}

static json_t *take_value(Cursor *cursor) {
    json_error_t outcome;
    json_t *value = json_loadb(cursor->next, (size_t)(cursor->end - cursor->next),
                               JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &outcome);
    cursor->next += value ? outcome.position : 0;
    return value;
}

/* Moves past the bracket that closes a list which has been entered, and counts the items. */
static bool skip_list(Cursor *cursor, size_t *count) {
    *count = !take(cursor, ']');
    bool is_in_string = false;
    for (size_t depth = *count; depth; cursor->next++) {
        cursor->next += strcspn(cursor->next, is_in_string ? "\"\\" : "\"[]{},");
        switch (*cursor->next) {
        case '\0': return false;
        case '"': is_in_string = !is_in_string; break;
        case '\\': cursor->next += cursor->next[1] != '\0'; break;
        case ',': *count += depth == 1; break;
        case '[':
        case '{': depth++; break;
        default: depth--;
        }
    }
    return cursor->next[-1] == ']';
}

/* A list becomes the addresses of its first item and its end, and its length. Anything else becomes null. */
static json_t *take_commands(Cursor *cursor) {
    if (!take(cursor, '[')) {
        json_t *value = take_value(cursor);
        json_decref(value);
        return value ? json_null() : NULL;
    }
    const char *first = cursor->next;
    size_t count = 0;
    if (!skip_list(cursor, &count))
        return NULL;
    return json_pack("[III]", (json_int_t)(uintptr_t)first, (json_int_t)(uintptr_t)cursor->next, (json_int_t)count);
}

static json_t *take_members(Cursor *cursor, bool is_root);

static json_t *take_passes(Cursor *cursor) {
    json_t *passes = json_array();
    if (take(cursor, ']'))
        return passes;
    do {
        cursor->has_too_many_passes = json_array_size(passes) == VRS_LIMIT_PASSES;
        vrs_json_append(&passes, cursor->has_too_many_passes ? NULL
                                 : take(cursor, '{')         ? take_members(cursor, false)
                                                             : take_value(cursor));
    } while (passes && take(cursor, ','));
    if (take(cursor, ']'))
        return passes;
    json_decref(passes);
    return NULL;
}

static json_t *take_member(Cursor *cursor, const char *key, bool is_root) {
    if (!take(cursor, ':'))
        return NULL;
    if (strcmp(key, "commands") == 0)
        return take_commands(cursor);
    return is_root && strcmp(key, "passes") == 0 && take(cursor, '[') ? take_passes(cursor) : take_value(cursor);
}

static json_t *take_members(Cursor *cursor, bool is_root) {
    json_t *object = json_object();
    if (take(cursor, '}'))
        return object;
    do {
        json_t *name = take_value(cursor);
        const char *key = json_string_value(name);
        vrs_json_put(&object, key, key && !json_object_get(object, key) ? take_member(cursor, key, is_root) : NULL);
        json_decref(name);
    } while (object && take(cursor, ','));
    if (take(cursor, '}'))
        return object;
    json_decref(object);
    return NULL;
}

/* If the whole text parses, memory was short. */
static json_t *name_fault(const VrsPlace *file, size_t size, VrsError *error) {
    json_t *whole = vrs_json_parse(file->text, size, file->key, error);
    if (whole)
        vrs_fail_memory(error);
    json_decref(whole);
    return NULL;
}

/* Each takes jansson some 200 bytes, for as few as 3 of the file. */
static size_t count_containers(const char *text) {
    size_t count = 0;
    for (bool is_in_string = false; *(text += strcspn(text, is_in_string ? "\"\\" : "\"[{")); text++) {
        is_in_string ^= *text == '"';
        count += *text == '[' || *text == '{';
        text += *text == '\\' && text[1];
    }
    return count;
}

json_t *vrs_parse_outline(const VrsPlace *file, size_t size, VrsError *error) {
    if (size > VRS_LIMIT_CONTAINERS && count_containers(file->text) > VRS_LIMIT_CONTAINERS) {
        vrs_fail(error, "%s: has more than %d objects and lists; put long data in a raw file", file->key,
                 VRS_LIMIT_CONTAINERS);
        return NULL;
    }
    Cursor cursor = {file->text + vrs_json_mark_size(file->text, size), file->text + size};
    json_t *root = take(&cursor, '{') ? take_members(&cursor, true) : NULL;
    if (root && cursor.next + strspn(cursor.next, " \t\r\n") == cursor.end)
        return root;
    json_decref(root);
    if (!cursor.has_too_many_passes)
        return name_fault(file, size, error);
    vrs_fail_in(error, VRS_AT_KEY(file, "passes"), "has more than %d passes", VRS_LIMIT_PASSES);
    return NULL;
}

static const char *address_at(const json_t *commands, size_t index) {
    return (const char *)(uintptr_t)json_integer_value(json_array_get(commands, index));
}

bool vrs_open_list(const json_t *commands, const VrsPlace *place, VrsTextList *list, VrsError *error) {
    const size_t count = (size_t)json_integer_value(json_array_get(commands, 2));
    *list = (VrsTextList){address_at(commands, 0), address_at(commands, 1), place, (uint32_t)count};
    while (list->file->parent)
        list->file = list->file->parent;
    return vrs_check_list(!json_is_null(commands), count, place, error);
}

json_t *vrs_next_item(VrsTextList *list, VrsError *error) {
    Cursor cursor = {list->next, list->end};
    json_t *item = take_value(&cursor);
    if (item && (take(&cursor, ',') || take(&cursor, ']'))) {
        list->next = cursor.next;
        return item;
    }
    json_decref(item);
    return name_fault(list->file, strlen(list->file->text), error);
}
