/* An image that is fetched from may be written in the same pass, so only compressed ones are read through the cache. */
#include "image/bounds/fetch.h"

#include "image/bounds/results.h"

#include <string.h>

enum { X, Y, Z, LAYER, SAMPLE, LEVEL, COORDINATES };

/* A range of more texels gives all that the format can hold. */
enum { MOST_FETCHES = 64 };

typedef struct Fetches {
    int32_t first[COORDINATES];
    uint32_t extent[COORDINATES], count; /* count is 0 if there are too many */
    bool outside;                        /* some may not exist */
} Fetches;

static int64_t integer_of(const VrsRow *row, uint32_t lane) {
    return row ? row->i[lane] : 0;
}

static void read_end(const VrsLookup *end, uint32_t lane, int64_t at[COORDINATES]) {
    for (int axis = X; axis <= Z; axis++)
        at[axis] = integer_of(end->coord[axis], lane) + integer_of(end->offset[axis], lane);
    at[LAYER] = integer_of(end->layer, lane);
    at[SAMPLE] = integer_of(end->sample, lane);
    at[LEVEL] = integer_of(end->lod, lane);
}

/* "Image Coordinate Validation". */
static void plan_fetches(const VrsTexture *texture, const VrsLookupRange *range, uint32_t lane, Fetches *fetches) {
    int64_t first[COORDINATES], last[COORDINATES];
    read_end(&range->low, lane, first);
    read_end(&range->high, lane, last);
    const uint32_t coarsest = (uint32_t)VRS_CLAMP(last[LEVEL], 0, texture->levels - 1);
    const int64_t sizes[COORDINATES] = {size_of_level(texture, X, coarsest),
                                        size_of_level(texture, Y, coarsest),
                                        size_of_level(texture, Z, coarsest),
                                        texture->layers,
                                        texture->samples,
                                        texture->levels};
    int64_t count = 1;
    fetches->outside = false;
    for (int n = 0; n < COORDINATES; n++) {
        const int64_t extent = last[n] < first[n] ? MOST_FETCHES + 1 : last[n] - first[n] + 1;
        fetches->outside |= first[n] < 0 || last[n] >= sizes[n] || last[n] < first[n];
        fetches->first[n] = (int32_t)VRS_CLAMP(first[n], INT32_MIN, INT32_MAX - MOST_FETCHES);
        fetches->extent[n] = (uint32_t)extent;
        count = VRS_MIN(count * extent, MOST_FETCHES + 1);
    }
    fetches->count = count > MOST_FETCHES ? 0 : (uint32_t)count;
}

/* Aims at texel number `turn` of each lane that has so many, and returns those lanes. */
static VrsLaneMask aim(const Fetches fetches[VRS_LANES], VrsLaneMask lanes, uint32_t turn, VrsRow at[COORDINATES]) {
    for (VrsLaneMask left = lanes; left; left &= left - 1) {
        const uint32_t lane = __builtin_ctzll(left);
        if (turn >= fetches[lane].count) {
            lanes &= ~((VrsLaneMask)1 << lane);
            continue;
        }
        for (uint32_t n = 0, rest = turn; n < COORDINATES; n++) {
            at[n].i[lane] = fetches[lane].first[n] + (rest ? (int32_t)(rest % fetches[lane].extent[n]) : 0);
            rest = rest ? rest / fetches[lane].extent[n] : 0;
        }
    }
    return lanes;
}

static VrsTexture without_swizzle(const VrsTexture *texture) {
    VrsTexture plain = *texture;
    memcpy(plain.swizzle, (uint8_t[]){0, 1, 2, 3}, sizeof plain.swizzle);
    return plain;
}

static void add_texels(Source *source, const VrsRow at[COORDINATES], VrsLaneMask lanes, TexelRange hulls[VRS_LANES]) {
    const Precision *precision = &source->precision;
    const VrsTexture plain = without_swizzle(&source->texture);
    VrsRow rgba[4], elements;
    const VrsLookup lookup = {lanes,
                              {&at[X], &at[Y], &at[Z]},
                              &at[LAYER],
                              .sample = &at[SAMPLE],
                              .lod = &at[LEVEL],
                              .result = {&rgba[0], &rgba[1], &rgba[2], &rgba[3]}};
    const VrsSampleKernels *kernels = vrs_sample_kernels(source->isa);
    if (!plain.decode_block)
        kernels->fetch(&plain, &lookup);
    for (VrsLaneMask left = kernels->locate(&plain, &lookup, &elements); left; left &= left - 1) {
        const uint32_t n = __builtin_ctzll(left);
        TexelRange texel;
        if (plain.decode_block) {
            const Slice slice = {at[LEVEL].u[n], at[plain.dimensions == 3 ? Z : LAYER].u[n]};
            texel = texel_at(source, slice, at[X].u[n], at[Y].u[n]);
        } else {
            texel = exact_range(precision, (RgbaBits){rgba[0].i[n], rgba[1].i[n], rgba[2].i[n], rgba[3].i[n]});
        }
        hulls[n] = texel_hull(precision, hulls[n], texel);
    }
}

static VrsLaneMask lanes_alike(const VrsRow *low, const VrsRow *high, VrsLaneMask lanes) {
    if (low == high || (low && high && memcmp(low->u, high->u, sizeof low->u) == 0))
        return lanes;
    for (uint32_t lane = 0; lane < VRS_LANES; lane++)
        lanes &= ~((VrsLaneMask)(integer_of(low, lane) != integer_of(high, lane)) << lane);
    return lanes;
}

/* Most lanes name one texel that exists. Returns those. */
static VrsLaneMask fetch_single_texels(const Source *source, const VrsLookupRange *range,
                                       const Components *components) {
    const VrsLookup *low = &range->low, *high = &range->high;
    VrsLookup lookup = *low;
    for (int axis = X; axis <= Z; axis++) {
        lookup.lanes = lanes_alike(low->coord[axis], high->coord[axis], lookup.lanes);
        lookup.lanes = lanes_alike(low->offset[axis], high->offset[axis], lookup.lanes);
    }
    lookup.lanes = lanes_alike(low->layer, high->layer, lookup.lanes);
    lookup.lanes = lanes_alike(low->sample, high->sample, lookup.lanes);
    lookup.lanes = lanes_alike(low->lod, high->lod, lookup.lanes);
    if (!lookup.lanes || source->texture.decode_block)
        return 0;
    const VrsTexture plain = without_swizzle(&source->texture);
    for (int c = 0; c < 4; c++)
        lookup.result[c] = components->wanted[c] ? &components->wanted[c]->least : NULL;
    VrsRow elements;
    vrs_sample_kernels(source->isa)->fetch(&plain, &lookup);
    for (int c = 0; c < 4; c++) {
        VrsFiltered *rows = components->wanted[c];
        for (uint32_t lane = 0; rows && lane < VRS_LANES; lane += 4) {
            RgbaBits four_lanes;
            memcpy(&four_lanes, &rows->least.i[lane], sizeof four_lanes);
            const TexelRange exact = exact_range(&source->precision, four_lanes);
            memcpy(&rows->least.i[lane], &exact.low, sizeof exact.low);
            memcpy(&rows->most.i[lane], &exact.high, sizeof exact.high);
        }
    }
    return vrs_sample_kernels(source->isa)->locate(&plain, &lookup, &elements);
}

/* Returns the lanes that may lie outside the image. */
static VrsLaneMask fetch_ranges(Source *source, const VrsLookupRange *range, VrsLaneMask lanes,
                                const Components *components) {
    const Precision *precision = &source->precision;
    /* "Robust Image Access": zeros, with an alpha of 0 or 1. */
    const TexelRange zeros = {exact_range(precision, (RgbaBits){0}).low,
                              exact_range(precision, (RgbaBits){0, 0, 0, (int32_t)source->texture.layout.one}).high};
    Fetches fetches[VRS_LANES];
    TexelRange hulls[VRS_LANES];
    VrsLaneMask outside = 0;
    for (VrsLaneMask left = lanes; left; left &= left - 1) {
        const uint32_t lane = __builtin_ctzll(left);
        plan_fetches(&source->texture, range, lane, &fetches[lane]);
        hulls[lane] = !fetches[lane].count ? precision->all : fetches[lane].outside ? zeros : precision->none;
        outside |= (VrsLaneMask)fetches[lane].outside << lane;
    }
    VrsRow at[COORDINATES] = {0};
    VrsLaneMask aimed = lanes;
    for (uint32_t turn = 0; (aimed = aim(fetches, aimed, turn, at)); turn++)
        add_texels(source, at, aimed, hulls);
    for (VrsLaneMask left = lanes; left; left &= left - 1) {
        const uint32_t lane = __builtin_ctzll(left);
        set_lane(components, lane, (Filtered){hulls[lane], hulls[lane]});
    }
    return outside;
}

VrsLaneMask vrs_bound_fetch(Source *source, VrsLookupLimits limits, const VrsLookupRange *range) {
    Components components;
    vrs_begin_components(&source->texture, range, &components);
    const VrsLaneMask others = range->low.lanes & ~fetch_single_texels(source, range, &components);
    const VrsLaneMask outside = others ? fetch_ranges(source, range, others, &components) : 0;
    vrs_put_components(source, NULL, range, &components, &(VrsFilterError){0});
    return limits.robust_images ? 0 : outside;
}
