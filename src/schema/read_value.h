/* JSON to numbers, enums, handles and packed data. Every function fills the reader's error when it fails. */
#pragma once
#include "schema/place.h"
#include "schema/schema.h"

#include <jansson.h>

enum { VRS_LONGEST_LIST = 1 << 20 };

typedef struct VrsJsonReader {
    VrsArena *arena; /* takes all that the structs point to */
    VrsError *error;
    /* Turns a JSON value other than null into a handle. */
    bool (*resolve)(struct VrsJsonReader *reader, VkObjectType type, const json_t *json, const VrsPlace *place,
                    uint64_t *handle);
} VrsJsonReader;

/* Zeroed memory from the reader's arena, or NULL. */
void *vrs_reader_alloc(VrsJsonReader *reader, size_t count, size_t size);

/* vrs_read_element for anything but a struct. */
bool vrs_read_scalar(VrsJsonReader *reader, const VrsMember *member, const json_t *json, const VrsPlace *place,
                     void *element);

/* Packs typed values such as {"float32": [1, 2]}. */
void *vrs_read_data(VrsJsonReader *reader, const json_t *json, const VrsPlace *place, size_t *size);

#define VRS_AS(member_kind, c_type, ...)                                                                               \
    (&(const VrsMember){.kind = VRS_MEMBER_##member_kind, .size = sizeof(c_type), __VA_ARGS__})
