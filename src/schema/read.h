/* JSON to Vulkan structs, as docs/scenes.md describes it. Every function fills the reader's error when it fails. */
#pragma once
#include "schema/read_value.h"

/* Sets `value` to the type's defaults, and then to what `json` says. `other_keys` is NULL, or a list ended by NULL of
 * keys that the caller reads itself; any further key is an error. */
bool vrs_read_struct(VrsJsonReader *reader, const VrsStructType *type, const json_t *json, const VrsPlace *place,
                     const char *const *other_keys, void *value);

/* Reads one element that is described by `member`, of which only the kind, the size and the types count. */
bool vrs_read_element(VrsJsonReader *reader, const VrsMember *member, const json_t *json, const VrsPlace *place,
                      void *element);

/* The same for the value under `key` of an object. If there is none, `element` stays as it is. */
bool vrs_read_key(VrsJsonReader *reader, const VrsMember *member, const json_t *object, const char *key,
                  const VrsPlace *object_place, void *element);

bool vrs_check_list(bool is_list, size_t count, const VrsPlace *place, VrsError *error);

/* Checks that `json` is a list, or NULL, and allocates an element of `size` bytes for each of its items. */
void *vrs_read_list(VrsJsonReader *reader, const json_t *json, const VrsPlace *place, size_t size, uint32_t *count);

/* Checks that `json` is an object whose keys are all members of `type`, which may be NULL, or in `other_keys`. */
bool vrs_check_keys(VrsJsonReader *reader, const json_t *json, const VrsPlace *place, const VrsStructType *type,
                    const char *const *other_keys);
