#include "diff/store_part.h"

#include "base/error.h"
#include "base/util.h"
#include "diff/store_log.h"

#include <math.h>

enum {
    WORD_BYTES = 4,
    /* An error may have either sign, and several may add up. In a sum over many fragments, a variant's errors mostly
     * cancel, where another driver's need not. */
    VALUE_WIDENING = 2,
    SUM_WIDENING = 4,
};

bool vrs_store_part_init(VrsStorePart *part, const VrsSceneStore *where, VrsArena *arena, VrsError *error) {
    const bool is_image = where->object->type == VK_OBJECT_TYPE_IMAGE;
    const VrsPicture picture = {.name = where->object->name ? where->object->name
                                        : is_image          ? "image"
                                                            : "buffer",
                                .format = is_image ? where->object->image->info.format : VK_FORMAT_R32_SFLOAT,
                                .aspect = is_image ? where->subresource.aspectMask : VK_IMAGE_ASPECT_COLOR_BIT};
    *part = (VrsStorePart){*where};
    if (!vrs_plane_init(&part->scale, &picture, 0, false, error))
        return false;
    part->unit_bytes = part->scale.format->bytes;
    part->units = (where->captured.size + part->unit_bytes - 1) / part->unit_bytes;
    uint8_t **const versions[] = {&part->actual, &part->base, &part->variant, &part->kinds, &part->flipped};
    for (size_t i = 0; i < VRS_COUNT(versions); i++)
        if (!(*versions[i] = vrs_arena_alloc(arena, part->units, part->unit_bytes)))
            return vrs_fail_memory(error);
    return ((part->moved = vrs_arena_alloc(arena, part->units, sizeof *part->moved)) &&
            (part->classes = vrs_arena_alloc(arena, part->units, 1))) ||
           vrs_fail_memory(error);
}

/* The least determined of its bytes' kinds. */
static VrsStoreKind unit_kind(const VrsStorePart *part, size_t unit) {
    uint8_t kind = VRS_UNTOUCHED;
    for (size_t i = 0; i < part->unit_bytes; i++)
        kind = VRS_MAX(kind, part->kinds[unit * part->unit_bytes + i]);
    return kind;
}

bool vrs_unit_is_touched(const VrsStorePart *part, size_t unit) {
    return unit_kind(part, unit) != VRS_UNTOUCHED;
}

static uint32_t word_of(const uint8_t *version, size_t unit) {
    uint32_t word;
    memcpy(&word, version + unit * WORD_BYTES, WORD_BYTES);
    return word;
}

/* A buffer has no format. Counts and indices would be subnormal as floats, and negative ones NaN. */
static bool may_be_float(uint32_t word) {
    float value;
    memcpy(&value, &word, sizeof value);
    return isnormal(value);
}

/* How far a unit lies from the base's: in steps, or for a sum in ones. Infinite where there is no scale. */
static float distance(const VrsStorePart *part, const uint8_t *version, size_t unit) {
    const VrsStoreKind kind = unit_kind(part, unit);
    const size_t at = unit * part->unit_bytes;
    if (vrs_units_equal(part, version, part->base, unit))
        return 0;
    if (kind == VRS_ADDED)
        return fabsf((float)(int32_t)(word_of(version, unit) - word_of(part->base, unit)));
    if (kind != VRS_STORED)
        return INFINITY;
    if (part->where.object->type == VK_OBJECT_TYPE_BUFFER) {
        const uint32_t a = word_of(version, unit), b = word_of(part->base, unit);
        if ((a && !may_be_float(a)) || (b && !may_be_float(b)))
            return INFINITY;
    }
    return vrs_texel_distance(&part->scale, version + at, part->base + at);
}

void vrs_store_part_class(VrsStorePart *part, float tolerance, bool inherits) {
    /* In another order, a scattered store may reach units that the reference leaves alone. */
    const bool others_are_open = inherits || memchr(part->kinds, VRS_SCATTERED, part->units * part->unit_bytes);
    for (size_t unit = 0; unit < part->units; unit++) {
        const VrsStoreKind kind = unit_kind(part, unit);
        const bool is_equal = vrs_units_equal(part, part->actual, part->base, unit);
        if (kind >= VRS_UNORDERED || (kind == VRS_UNTOUCHED && others_are_open && !is_equal))
            part->classes[unit] = VRS_PIXEL_UNDEFINED;
        else if (is_equal)
            part->classes[unit] = VRS_PIXEL_MATCHING;
        else if (kind == VRS_STORED && distance(part, part->actual, unit) <= tolerance)
            part->classes[unit] = VRS_PIXEL_PRECISION;
        else
            part->classes[unit] = VRS_PIXEL_WRONG;
    }
}

static bool is_explained(const VrsStorePart *part, size_t unit, float tolerance) {
    switch (unit_kind(part, unit)) {
    case VRS_ANDED:
    case VRS_ORED:
    case VRS_XORED: return !((word_of(part->actual, unit) ^ word_of(part->base, unit)) & ~word_of(part->flipped, unit));
    case VRS_ADDED: return distance(part, part->actual, unit) <= SUM_WIDENING * part->moved[unit];
    default: return distance(part, part->actual, unit) <= tolerance + VALUE_WIDENING * part->moved[unit];
    }
}

void vrs_store_part_add_variant(VrsStorePart *part, VrsPixelClass freedom, float tolerance) {
    for (size_t unit = 0; unit < part->units; unit++) {
        if (vrs_units_equal(part, part->variant, part->base, unit))
            continue;
        if (freedom == VRS_PIXEL_UNDEFINED)
            part->classes[unit] = VRS_PIXEL_UNDEFINED;
        if (part->classes[unit] != VRS_PIXEL_WRONG)
            continue;
        for (size_t at = unit * part->unit_bytes; at < (unit + 1) * part->unit_bytes; at++)
            part->flipped[at] |= part->variant[at] ^ part->base[at];
        const float moved = distance(part, part->variant, unit);
        part->moved[unit] = VRS_MAX(part->moved[unit], moved);
        if (is_explained(part, unit, tolerance))
            part->classes[unit] = freedom;
    }
}
