#include "diff/plane.h"

#include "base/error.h"
#include "base/util.h"
#include "player/picture.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    COLOR_BITS = 8,        /* finer fixed-point formats are judged at this precision, which filtering need not exceed */
    FLOAT_COLOR_BITS = 9,  /* of mantissa: twice the error of RelaxedPrecision arithmetic */
    DEPTH_BITS = 18,       /* of mantissa: interpolation loses a few bits */
    STEPS_PER_INTEGER = 8, /* so that no difference between integers passes for rounding */
    FLOAT_MANTISSA_BITS = 23,
    SMALL_FLOAT_EXPONENT_BITS = 5,
};

/* Below these values a step stops shrinking: a small result may be the difference of large ones. */
static const float color_floor = 0.25f, depth_floor = 0x1p-5f;

/* A float's bits are a piecewise linear logarithm of it, so this is monotonic and needs no libm. */
static double float_steps(float value, float floor, uint32_t mantissa_bits) {
    const float terms[2] = {isnan(value) ? NAN : fabsf(value) + floor, floor};
    uint32_t bits[2];
    memcpy(bits, terms, sizeof bits);
    const double steps = (double)(bits[0] - bits[1]) / (1u << (FLOAT_MANTISSA_BITS - mantissa_bits));
    return value < 0 ? -steps : steps;
}

static uint32_t mantissa_bits(VrsField field) {
    const uint32_t sign_bits = field.coding != VRS_CODING_UFLOAT;
    return VRS_MIN(field.bits - SMALL_FLOAT_EXPONENT_BITS - sign_bits, FLOAT_COLOR_BITS - (field.bits < 32));
}

/* "Floating-Point Format Conversions": a value that is too large may become the largest finite one or infinity. */
static float largest_value(VrsField field) {
    if (field.coding == VRS_CODING_FLOAT)
        return FLT_MAX;
    const uint32_t mantissa = field.bits - SMALL_FLOAT_EXPONENT_BITS - (field.coding == VRS_CODING_HALF);
    return 0x1p16f - 0x1p15f / (float)(1u << mantissa);
}

static double color_steps(VrsField field, float value) {
    return float_steps(isinf(value) ? copysignf(largest_value(field), value) : value, color_floor,
                       mantissa_bits(field));
}

static double integer_steps(VrsField field, uint32_t word) {
    const uint32_t unused = 32 - field.bits, top = word << (unused - field.shift);
    const double fixed_step = field.bits > COLOR_BITS ? 1.0 / (1u << (field.bits - COLOR_BITS)) : 1;
    switch (field.coding) {
    case VRS_CODING_UNORM:
    case VRS_CODING_SRGB: return (top >> unused) * fixed_step;
    case VRS_CODING_SNORM: return ((int32_t)top >> unused) * fixed_step;
    case VRS_CODING_SINT:
    case VRS_CODING_SSCALED: return (double)((int32_t)top >> unused) * STEPS_PER_INTEGER;
    default: return (double)(top >> unused) * STEPS_PER_INTEGER;
    }
}

VrsSteps vrs_plane_steps(const VrsDiffPlane *plane, const uint8_t *texel) {
    const VrsFormat *format = plane->format;
    const VrsField *fields = format->layout.fields;
    VkClearColorValue value = {0};
    if (format->bytes == sizeof(uint32_t))
        memcpy(&value, texel, sizeof(uint32_t));
    else
        memcpy(&value, texel, format->bytes);

    if (plane->aspect == VK_IMAGE_ASPECT_DEPTH_BIT && !plane->as_png) {
        if (format->bytes == sizeof(uint16_t))
            return (VrsSteps){{value.uint32[0]}};
        const bool fixed = fields[0].coding == VRS_CODING_UNORM;
        return (VrsSteps){
            {float_steps(fixed ? value.uint32[0] * 0x1p-24f : value.float32[0], depth_floor, DEPTH_BITS)}};
    }

    const bool floats = fields[0].coding >= VRS_CODING_FLOAT;
    if (floats && fields[0].bits < 32)
        vrs_format_decode_one(format, texel, &value);
    VrsSteps steps = {0};
    for (int c = 0; c < VRS_COMPONENTS; c++)
        if (fields[c].coding != VRS_CODING_ABSENT)
            steps.at[c] = floats ? color_steps(fields[c], value.float32[c])
                                 : integer_steps(fields[c], value.uint32[fields[c].word]);
    return steps;
}

float vrs_texel_distance(const VrsDiffPlane *plane, const uint8_t *a, const uint8_t *b) {
    if (vrs_texels_equal(plane, a, b))
        return 0;
    const VrsSteps first = vrs_plane_steps(plane, a), second = vrs_plane_steps(plane, b);
    double distance = 0;
    for (int c = 0; c < VRS_COMPONENTS; c++)
        distance = VRS_MAX(distance, fabs(first.at[c] - second.at[c]));
    return (float)distance;
}

float vrs_pixel_distance(const VrsDiffPlane *plane, const uint8_t *version, size_t pixel) {
    float distance = 0;
    for (uint32_t s = 0; s < plane->samples; s++) {
        const float steps = vrs_texel_distance(plane, vrs_plane_texel(plane, plane->actual, pixel, s),
                                               vrs_plane_texel(plane, version, pixel, s));
        distance = VRS_MAX(distance, steps);
    }
    return distance;
}

bool vrs_plane_init(VrsDiffPlane *plane, const VrsPicture *picture, uint32_t target, bool as_png, VrsError *error) {
    *plane = (VrsDiffPlane){.name = picture->name,
                            .target = target,
                            .aspect = picture->aspect,
                            .as_png = as_png,
                            .format = as_png ? vrs_format(VK_FORMAT_R8G8B8A8_UNORM) : vrs_picture_format(picture),
                            .samples = as_png ? 1 : picture->samples};
    return plane->format || vrs_fail(error, "the reference does not support the format of \"%s\"", picture->name);
}

void vrs_plane_set_extent(VrsDiffPlane *plane, VkExtent3D extent) {
    plane->extent = extent;
    plane->pixels = (size_t)extent.width * extent.height * extent.depth;
}

static void rearrange(VrsDiffPlane *plane, const VrsPicture *picture) {
    const size_t row_bytes = (size_t)plane->extent.width * plane->format->bytes;
    uint8_t *to = plane->scratch;
    for (size_t sample = 0; sample < plane->samples; sample++)
        for (size_t layer = 0; layer < plane->extent.depth; layer++)
            for (size_t y = 0; y < plane->extent.height; y++, to += row_bytes) {
                const size_t row = (layer * picture->samples + sample) * picture->height + y;
                memcpy(to, (const uint8_t *)picture->texels + row * picture->width * picture->texel_bytes, row_bytes);
            }
    if (plane->format->format == VK_FORMAT_X8_D24_UNORM_PACK32)
        for (size_t i = 3; i < vrs_plane_size(plane); i += 4)
            plane->scratch[i] = 0;
}

bool vrs_plane_show(VrsDiffPlane *plane, const VrsPicture *picture, VrsError *error) {
    const bool same_layout = picture->width == plane->extent.width && picture->height == plane->extent.height &&
                             (picture->samples == 1 || plane->extent.depth == 1);
    if (same_layout && !plane->as_png && plane->format->format != VK_FORMAT_X8_D24_UNORM_PACK32) {
        plane->variant = picture->texels;
        return true;
    }
    if (!plane->scratch && !(plane->scratch = malloc(vrs_plane_size(plane))))
        return vrs_fail_memory(error);
    plane->variant = plane->scratch;
    if (plane->as_png)
        vrs_picture_to_rgba8(picture, plane->scratch);
    else
        rearrange(plane, picture);
    for (size_t i = 0; i < plane->pixels && plane->opaque; i++)
        plane->scratch[4 * i + 3] = UINT8_MAX;
    return true;
}

uint8_t *vrs_plane_keep(const VrsDiffPlane *plane, VrsError *error) {
    uint8_t *copy = malloc(vrs_plane_size(plane));
    if (!copy) {
        vrs_fail_memory(error);
        return NULL;
    }
    return memcpy(copy, plane->variant, vrs_plane_size(plane));
}

VrsPicture vrs_plane_picture(const VrsDiffPlane *plane, const uint8_t *version) {
    return (VrsPicture){.name = plane->name,
                        .format = plane->format->format,
                        .aspect = plane->as_png ? VK_IMAGE_ASPECT_COLOR_BIT : plane->aspect,
                        .width = plane->extent.width,
                        .height = plane->extent.height * plane->extent.depth,
                        .layers = 1,
                        .samples = plane->samples,
                        .texel_bytes = plane->format->bytes,
                        .texels = version,
                        .size = vrs_plane_size(plane)};
}

void vrs_planes_free(VrsDiffPlane *planes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (planes[i].base != planes[i].reference)
            free(planes[i].base);
        free(planes[i].actual);
        free(planes[i].reference);
        free(planes[i].scrambled);
        free(planes[i].blockiest);
        free(planes[i].scratch);
        free(planes[i].classes);
    }
    free(planes);
}
