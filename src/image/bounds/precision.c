#include "image/bounds/precision.h"

#include <float.h>
#include <string.h>

#define HALF_EPSILON 0x1p-10f
#define SMALLEST_HALF 0x1p-24f

enum { BYTE_BITS = 8 };

static float step_of(uint32_t bits) {
    return 1.0f / (float)(((uint64_t)1 << bits) - 1);
}

/* Up to 8 bits, a texel may be widened to 8, which is exact for UNORM widths that divide that, and is filtered in fixed
 * point that may truncate. Up to 11 it may become a half, or 16 bits of fixed point. */
static VrsComponentError normalized_error(uint32_t bits, bool is_signed) {
    const float step = step_of(bits - is_signed);
    VrsComponentError error = {.step_absolute = step, .least = is_signed ? -1 : 0, .most = 1};
    if (bits > BYTE_BITS) {
        error.step_absolute = step / 2;
        error.rounds_to_nearest = true;
    }
    if (bits > 2 * BYTE_BITS) {
        error.read_absolute = FLT_EPSILON;
    } else if (!is_signed && vrs_is_power_of_two(bits)) {
        error.read_relative = VRS_FIXED_FUNCTION_ERROR;
    } else if (bits > BYTE_BITS && step > HALF_EPSILON / 2) {
        error.read_absolute = step_of(2 * BYTE_BITS);
        error.read_relative = error.step_relative = HALF_EPSILON;
    } else {
        error.read_absolute = VRS_MIN(step / 2, step_of(BYTE_BITS));
    }
    return error;
}

static VrsComponentError component_error(VrsField field, bool is_alpha, bool compressed) {
    switch (field.coding) {
    case VRS_CODING_ABSENT: return (VrsComponentError){.least = is_alpha, .most = is_alpha};
    case VRS_CODING_UNORM:
    case VRS_CODING_SNORM:
        /* The reference decodes BC4, BC5 and EAC to more bits, but their endpoints and bases have 8. */
        return normalized_error(compressed ? BYTE_BITS : field.bits, field.coding == VRS_CODING_SNORM);
    case VRS_CODING_SRGB: /* is filtered as halves, or in 16 bits of fixed point */
        return (VrsComponentError){
            .step_absolute = step_of(2 * BYTE_BITS), .step_relative = HALF_EPSILON, .most = 1, .srgb = true};
    case VRS_CODING_FLOAT:
        return (VrsComponentError){
            .step_absolute = FLT_MIN, .step_relative = VRS_FIXED_FUNCTION_ERROR, -INFINITY, INFINITY};
    default:
        return (VrsComponentError){.step_absolute = SMALLEST_HALF, .step_relative = HALF_EPSILON, -INFINITY, INFINITY};
    }
}

void vrs_find_precision(const VrsTexture *texture, Precision *precision) {
    *precision = (Precision){.integers = texture->layout.one == 1};
    if (precision->integers) {
        precision->order = texture->layout.fields[0].coding == VRS_CODING_SINT ? 0 : INT32_MIN;
        precision->all = (TexelRange){(Rgba)((RgbaBits){0} + INT32_MIN), (Rgba)((RgbaBits){0} + INT32_MAX)};
        precision->none = (TexelRange){precision->all.high, precision->all.low};
        return;
    }
    precision->none = (TexelRange){rgba_splat(INFINITY), rgba_splat(-INFINITY)};
    for (int c = 0; c < 4; c++) {
        precision->components[c] = component_error(texture->layout.fields[c], c == 3, texture->decode_block);
        precision->all.low[c] = precision->components[c].least;
        precision->all.high[c] = precision->components[c].most;
    }
}

/* "Border Replacement": a custom colour may be rounded by one unit in the last place of the format. */
static float border_error(VrsField field, float value) {
    const float steepest_srgb = 2.4f / 1.055f;
    switch (field.coding) {
    case VRS_CODING_UNORM:
    case VRS_CODING_SNORM: return step_of(field.bits - (field.coding == VRS_CODING_SNORM));
    case VRS_CODING_SRGB: return steepest_srgb * step_of(field.bits);
    case VRS_CODING_FLOAT: return 0;
    default: /* the shortest mantissa is that of a 10-bit float */
        return (fabsf(value) + SMALLEST_HALF / HALF_EPSILON) *
               (field.coding == VRS_CODING_HALF ? HALF_EPSILON : 0x1p-5f);
    }
}

TexelRange vrs_border_range(const Precision *precision, const VrsTexture *texture, const VrsSampler *sampler) {
    RgbaBits bits;
    for (int c = 0; c < 4; c++) {
        const bool absent = texture->layout.fields[c].coding == VRS_CODING_ABSENT;
        bits[c] = (int32_t)(!absent ? sampler->border[c] : c == 3 ? texture->layout.one : 0) ^ precision->order;
    }
    const Rgba color = (Rgba)bits;
    TexelRange range = {color, color};
    for (int c = 0; !precision->integers && c < 4; c++) {
        VrsField field = texture->layout.fields[c];
        field.bits = texture->decode_block ? BYTE_BITS : field.bits;
        const float error = color[c] == 0 || color[c] == 1 ? 0 : border_error(field, color[c]);
        range.low[c] = isfinite(color[c]) ? VRS_MIN(color[c], precision->all.high[c]) - error : -INFINITY;
        range.high[c] = isfinite(color[c]) ? VRS_MAX(color[c], precision->all.low[c]) + error : INFINITY;
    }
    /* Without borderColorSwizzle, a view's swizzle may or may not apply to a colour whose components differ. */
    const bool swizzled = memcmp(texture->swizzle, (uint8_t[]){0, 1, 2, 3}, sizeof texture->swizzle) != 0;
    const bool uniform = memcmp(sampler->border, sampler->border + 1, 3 * sizeof *sampler->border) == 0;
    return swizzled && !uniform ? precision->all : range;
}
