#include "image/bounds/precision.h"

#include <float.h>
#include <pthread.h>
#include <string.h>

#define HALF_EPSILON 0x1p-10f
#define SMALLEST_HALF 0x1p-24f

enum { BYTE_BITS = 8, SRGB_CODES = 256 };

/* The value of each code, and that of the last once more. */
static float srgb_values[SRGB_CODES + 1];

static void fill_srgb_values(void) {
    const VrsTexelLayout layout = {.fields[0] = {VRS_CODING_SRGB, .bits = BYTE_BITS}};
    for (uint32_t first = 0; first < SRGB_CODES; first += VRS_LANES) {
        VrsRow codes, values;
        for (uint32_t lane = 0; lane < VRS_LANES; lane++)
            codes.u[lane] = first + lane;
        vrs_texel_kernels(VRS_ISA_SCALAR)->decode(&layout, &codes, (VrsRow *const[4]){&values}, VRS_LANES);
        memcpy(&srgb_values[first], &values, sizeof values);
    }
    srgb_values[SRGB_CODES - 1] = srgb_values[SRGB_CODES] = 1;
}

static float step_of(uint32_t bits) {
    return 1.0f / (float)(((uint64_t)1 << bits) - 1);
}

/* A texel may be widened to 8 or 16 bits before it is filtered, which is exact only for UNORM widths that divide those.
 * Any other is taken to stay nearest to its own code. */
static void describe_normalized(Precision *precision, int c, uint32_t bits, bool is_signed) {
    const float step = step_of(bits - is_signed);
    precision->all.low[c] = is_signed ? -1 : 0;
    precision->all.high[c] = 1;
    precision->step_absolute[c] = step;
    if (bits > 2 * BYTE_BITS)
        precision->read_absolute[c] = FLT_EPSILON;
    else if (!is_signed && vrs_is_power_of_two(bits))
        precision->read_relative[c] = FIXED_FUNCTION_ERROR;
    else
        precision->read_absolute[c] = VRS_MIN(step / 2, step_of(BYTE_BITS));
}

static void describe_component(Precision *precision, int c, VrsField field, bool compressed) {
    precision->all.low[c] = -INFINITY;
    precision->all.high[c] = INFINITY;
    switch (field.coding) {
    case VRS_CODING_ABSENT: precision->all.low[c] = precision->all.high[c] = c == 3 ? 1 : 0; break;
    case VRS_CODING_UNORM:
    case VRS_CODING_SNORM:
        /* The reference decodes BC4 and BC5 to 16 bits, but their endpoints have 8. */
        describe_normalized(precision, c, compressed ? BYTE_BITS : field.bits, field.coding == VRS_CODING_SNORM);
        break;
    case VRS_CODING_SRGB:
        /* Half a code, and then filtered as a half or in 16 bits of fixed point. */
        precision->srgb = true;
        precision->layout.fields[c].coding = VRS_CODING_UNORM;
        precision->all.low[c] = 0;
        precision->all.high[c] = 1;
        precision->read_absolute[c] = step_of(BYTE_BITS) / 2;
        precision->step_absolute[c] = step_of(2 * BYTE_BITS);
        precision->step_relative[c] = HALF_EPSILON;
        break;
    case VRS_CODING_FLOAT:
        precision->exact_one[c] = 0;
        precision->step_absolute[c] = FLT_MIN;
        precision->step_relative[c] = FIXED_FUNCTION_ERROR;
        break;
    default:
        precision->exact_one[c] = 0;
        precision->step_absolute[c] = SMALLEST_HALF;
        precision->step_relative[c] = HALF_EPSILON;
    }
}

void vrs_find_precision(const VrsTexture *texture, Precision *precision) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    *precision = (Precision){.layout = texture->layout, .integers = texture->layout.one == 1};
    if (precision->integers) {
        precision->order = texture->layout.fields[0].coding == VRS_CODING_SINT ? 0 : INT32_MIN;
        precision->all = (TexelRange){(Rgba)((RgbaBits){0} + INT32_MIN), (Rgba)((RgbaBits){0} + INT32_MAX)};
        precision->none = (TexelRange){precision->all.high, precision->all.low};
        return;
    }
    precision->none = (TexelRange){rgba_splat(INFINITY), rgba_splat(-INFINITY)};
    precision->exact_one = ~(RgbaBits){0};
    for (int c = 0; c < 4; c++)
        describe_component(precision, c, texture->layout.fields[c], texture->decode_block);
    if (precision->srgb)
        pthread_once(&once, fill_srgb_values);
}

/* Straight between the values of the codes. */
static float linear_from_srgb(float encoded) {
    const float position = VRS_CLAMP(encoded, 0, 1) * (SRGB_CODES - 1);
    const int code = (int)position;
    return srgb_values[code] + (srgb_values[code + 1] - srgb_values[code]) * (position - (float)code);
}

static Rgba read_error(const Precision *precision, Rgba value) {
    const Rgba error = precision->read_absolute + precision->read_relative * rgba_min(rgba_abs(value), rgba_splat(1));
    return rgba_select((value == 0) | (value == 1), rgba_splat(0), error);
}

TexelRange vrs_widen_texel(const Precision *precision, TexelRange decoded) {
    if (precision->integers)
        return (TexelRange){(Rgba)((RgbaBits)decoded.low ^ precision->order),
                            (Rgba)((RgbaBits)decoded.high ^ precision->order)};
    TexelRange range = {decoded.low - read_error(precision, decoded.low),
                        decoded.high + read_error(precision, decoded.high)};
    for (int c = 0; precision->srgb && c < 3; c++) {
        range.low[c] = linear_from_srgb(range.low[c]);
        range.high[c] = linear_from_srgb(range.high[c]);
    }
    /* "Conversion From Normalized Fixed-Point to Floating-Point": a filter may see the code below -1 as it is. */
    const RgbaBits lowest = (decoded.low == -1) & precision->exact_one;
    range.low = rgba_select(lowest, range.low - precision->step_absolute, range.low);
    const RgbaBits denormal = rgba_abs(decoded.low) < FLT_MIN, is_number = decoded.low <= decoded.high;
    range.low = rgba_select(denormal, rgba_min(range.low, rgba_splat(0)), range.low);
    range.high = rgba_select(denormal, rgba_max(range.high, rgba_splat(0)), range.high);
    return (TexelRange){rgba_select(is_number, range.low, rgba_splat(-INFINITY)),
                        rgba_select(is_number, range.high, rgba_splat(INFINITY))};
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
