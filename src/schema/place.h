/* Where a value stands in a JSON file, for error messages. */
#pragma once
#include "base/arena.h"

#include <vrsref/base.h>

/* A step down from `parent`, by `key` or else by `index`. Without a parent it is the file: `key` is then its name,
 * and `text` what it holds. */
typedef struct VrsPlace {
    const struct VrsPlace *parent;
    const char *key;
    size_t index;
    const char *text;
    bool is_kept; /* it is in an arena, and so are its parents */
} VrsPlace;

/* These last until the end of the enclosing block. */
#define VRS_AT_KEY(place, name) (&(const VrsPlace){.parent = (place), .key = (name)})
#define VRS_AT_INDEX(place, i) (&(const VrsPlace){.parent = (place), .index = (i)})
#define VRS_AT_ITEM(place, name, i) VRS_AT_INDEX(VRS_AT_KEY(place, name), i)
#define VRS_AT_NEXT(place, struct_name) VRS_AT_KEY(VRS_AT_KEY(place, "pNext"), struct_name)

/* A copy that lasts as long as the arena; a file's `text` is not copied. NULL when memory runs out. */
const VrsPlace *vrs_place_keep(VrsArena *arena, const VrsPlace *place);

/* Fails with "scene.json:12: passes[0].rendering: " and the message. */
__attribute__((format(printf, 3, 4))) bool vrs_fail_in(VrsError *error, const VrsPlace *place, const char *format, ...);

/* Puts the same before the message of an error that is already filled. Returns false. */
bool vrs_blame(VrsError *error, const VrsPlace *place);
