#include "base/assert.h"
#include "base/util.h"
#include "image/region.h"
#include "image/transfer.h"
#include "simd/quad.h"

#include <string.h>

enum { WIDEST_VECTOR = 16 };

typedef struct Resolve {
    VrsIsa isa;
    VrsSurface source, target;
    const VrsFormat *format;
    VkResolveModeFlagBits mode;
} Resolve;

static void combine(const Resolve *resolve, const VrsRow *restrict values, VrsRow *restrict totals, uint32_t lanes) {
    const VrsNumeric numeric = resolve->format->numeric;
    const bool is_integer = numeric == VRS_NUMERIC_UINT || numeric == VRS_NUMERIC_SINT;
    const int32_t to_signed = numeric == VRS_NUMERIC_UINT ? INT32_MIN : 0;
    const int32_t keeps_less = resolve->mode == VK_RESOLVE_MODE_MIN_BIT ? -1 : 0;
    const bool averages = resolve->mode == VK_RESOLVE_MODE_AVERAGE_BIT;
    for (uint32_t lane = 0; lane < lanes; lane += 4) {
        const VrsQuad value = vrs_quad_load(values->f + lane), total = vrs_quad_load(totals->f + lane);
        const VrsQuadOfInts value_bits = (VrsQuadOfInts)value, total_bits = (VrsQuadOfInts)total;
        const VrsQuadOfInts less = is_integer ? (value_bits ^ to_signed) < (total_bits ^ to_signed) : value < total;
        const VrsQuadOfInts chosen = total_bits ^ ((total_bits ^ value_bits) & ~(less ^ keeps_less));
        vrs_quad_store(totals->f + lane, averages ? total + value : (VrsQuad)chosen);
    }
}

/* Resolves the pixels at the first `count` of `columns`. */
static void resolve_pixels(const Resolve *resolve, uint32_t y, uint32_t layer, VrsRow *columns, uint32_t count) {
    VRS_ASSERT(count >= 1 && count <= VRS_LANES);
    const VrsTexelKernels *kernels = vrs_texel_kernels(resolve->isa);
    const VrsTexelLayout *layout = &resolve->format->layout;
    VrsRow words[VRS_TEXEL_WORDS], values[4], totals[4];
    const uint32_t lanes = (uint32_t)vrs_round_up(count, WIDEST_VECTOR);
    for (uint32_t lane = count; lane < lanes; lane++)
        columns->u[lane] = columns->u[0];
    for (uint32_t sample = 0; sample < resolve->source.samples; sample++) {
        kernels->load(vrs_surface_texel(&resolve->source, 0, y, layer, sample), layout->bytes, columns, words, lanes);
        VrsRow *decoded = sample ? values : totals;
        kernels->decode(layout, words, (VrsRow *const[])VRS_FOUR_ROWS(decoded), lanes);
        for (int c = 0; sample && c < 4; c++)
            if (layout->fields[c].coding != VRS_CODING_ABSENT)
                combine(resolve, &values[c], &totals[c], lanes);
    }
    float share = 1.0f / (float)resolve->source.samples;
    for (int c = 0; resolve->mode == VK_RESOLVE_MODE_AVERAGE_BIT && c < 4; c++)
        for (uint32_t lane = 0; lane < lanes; lane += 4)
            vrs_quad_store(totals[c].f + lane, vrs_quad_load(totals[c].f + lane) * share);
    kernels->encode(layout, (const VrsRow *const[])VRS_FOUR_ROWS(totals), words, lanes);
    kernels->store(vrs_surface_texel(&resolve->target, 0, y, layer, 0), layout->bytes, columns, words,
                   vrs_first_lanes(count));
}

/* Pixels whose samples are all the same, as most are, need only the copy of sample zero. */
static void resolve_row(const void *context, uint32_t y, uint32_t layer) {
    const Resolve *resolve = context;
    const VrsSurface *source = &resolve->source;
    VRS_ASSERT(y < source->height && layer < source->layers && resolve->target.width <= source->width);
    VRS_ASSERT(source->texel_bytes == resolve->target.texel_bytes);
    const uint8_t *first = vrs_surface_texel(source, 0, y, layer, 0);
    uint32_t width = resolve->target.width, count = 0;
    memmove(vrs_surface_texel(&resolve->target, 0, y, layer, 0), first, (size_t)width * source->texel_bytes);
    if (resolve->mode == VK_RESOLVE_MODE_SAMPLE_ZERO_BIT)
        return;
    VrsRow columns;
    for (uint32_t x = 0; x < width; x += VRS_LANES) {
        VrsLaneMask mixed = 0;
        const uint8_t *texels = first + (size_t)x * source->texel_bytes;
        for (uint32_t sample = 1; sample < source->samples; sample++)
            mixed |= vrs_texel_kernels(resolve->isa)
                         ->differ(texels, texels + sample * source->sample_pitch, source->texel_bytes,
                                  VRS_MIN(width - x, VRS_LANES));
        for (; mixed; mixed &= mixed - 1) {
            columns.u[count++] = x + (uint32_t)__builtin_ctzll(mixed);
            if (count == VRS_LANES) {
                resolve_pixels(resolve, y, layer, &columns, count);
                count = 0;
            }
        }
    }
    if (count)
        resolve_pixels(resolve, y, layer, &columns, count);
}

static bool prepare(Resolve *resolve) {
    vrs_surface_limit(&resolve->target, resolve->source.width, resolve->source.height, resolve->source.layers);
    resolve->format = vrs_format(resolve->target.format);
    if (!resolve->format || resolve->format->decode_block || resolve->source.texel_bytes != resolve->format->bytes)
        return false;
    if (resolve->mode == VK_RESOLVE_MODE_AVERAGE_BIT && vrs_format_is_integer(resolve->format))
        resolve->mode = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
    return resolve->mode != VK_RESOLVE_MODE_NONE;
}

void vrs_resolve_surface(VrsIsa isa, const VrsSurface *source, const VrsSurface *target, const VkClearRect *rect,
                         VkResolveModeFlagBits mode) {
    Resolve resolve = {isa, vrs_surface_crop(source, rect), vrs_surface_crop(target, rect), .mode = mode};
    if (prepare(&resolve))
        vrs_for_each_row(&resolve.target, 0, resolve_row, &resolve);
}

void vrs_resolve_image(VrsIsa isa, const VrsImage *source, const VrsImage *target, const VkImageResolve2 *region) {
    Resolve resolve = {
        isa, vrs_region_surface(source, &region->srcSubresource, VK_IMAGE_ASPECT_COLOR_BIT, region->srcOffset),
        vrs_region_surface(target, &region->dstSubresource, VK_IMAGE_ASPECT_COLOR_BIT, region->dstOffset),
        .mode = VK_RESOLVE_MODE_AVERAGE_BIT};
    vrs_surface_limit(&resolve.source, region->extent.width, region->extent.height, UINT32_MAX);
    if (prepare(&resolve))
        vrs_for_each_row(&resolve.target, resolve.source.samples * resolve.source.texel_bytes, resolve_row, &resolve);
}
