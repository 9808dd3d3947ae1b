/* One part of a buffer or image that shaders store to, and the class of each of its units: words, or texels. */
#pragma once
#include "diff/plane.h"
#include "scene/model.h"

#include <vrsref/diff.h>

typedef struct VrsStorePart {
    VrsSceneStore where;
    VrsDiffPlane scale; /* only for distances */
    size_t unit_bytes, units;
    /* Each has `units * unit_bytes`. */
    uint8_t *actual, *base, *variant;
    uint8_t *kinds;   /* a VrsStoreKind for each byte */
    uint8_t *flipped; /* the bits that some legal rendering has changed */
    float *moved;     /* for each unit: the farthest that one has taken it */
    uint8_t *classes; /* a VrsPixelClass for each unit */
} VrsStorePart;

/* The memory is the arena's. */
bool vrs_store_part_init(VrsStorePart *part, const VrsSceneStore *where, VrsArena *arena, VrsError *error);

bool vrs_unit_is_touched(const VrsStorePart *part, size_t unit);

static inline bool vrs_units_equal(const VrsStorePart *part, const uint8_t *a, const uint8_t *b, size_t unit) {
    return memcmp(a + unit * part->unit_bytes, b + unit * part->unit_bytes, part->unit_bytes) == 0;
}

/* Classes each unit by `actual`, `base` and `kinds`. A negative tolerance demands equal bytes. With `inherits`, what
 * the pass leaves alone is undefined where it differs, as it comes from earlier passes. */
void vrs_store_part_class(VrsStorePart *part, float tolerance, bool inherits);

/* Gives `freedom` to the wrong units that `variant` explains, with the variants before it. For VRS_PIXEL_UNDEFINED,
 * that is every unit which it changes. */
void vrs_store_part_add_variant(VrsStorePart *part, VrsPixelClass freedom, float tolerance);
