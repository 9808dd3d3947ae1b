/* A scene's JSON with its lists of commands left in the text. As a tree they would take ten times its memory. */
#pragma once
#include "schema/place.h"

#include <jansson.h>

/* As vrs_json_parse for the `size` bytes of `file->text`, which must end with a NUL. The "commands" of the root and of
 * its "passes" are for vrs_open_list. */
json_t *vrs_parse_outline(const VrsPlace *file, size_t size, VrsError *error);

typedef struct VrsTextList {
    const char *next, *end;
    const VrsPlace *file;
    uint32_t count;
} VrsTextList;

/* `commands` may be NULL, which is an empty list. */
bool vrs_open_list(const json_t *commands, const VrsPlace *place, VrsTextList *list, VrsError *error);

/* Parses the next of `count` items, which the caller releases. */
json_t *vrs_next_item(VrsTextList *list, VrsError *error);
