#include "image/bounds/lookup.h"

#include "image/bounds/fetch.h"
#include "image/bounds/results.h"
#include "image/bounds/sample.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PRECISION_BITS = 16, /* a device that claims more is held to these, which fit our fixed point */
    CACHES = 256,
};

/* A thread holds a cache for one call. */
typedef struct Holder {
    _Alignas(64) atomic_bool held;
    TexelCache *cache;
} Holder;

struct VrsLookupBounds {
    VrsLookupLimits limits;
    Holder holders[CACHES];
};

static VrsLookupLimits usable_limits(VrsLookupLimits limits) {
    limits.sub_texel_bits = VRS_CLAMP(limits.sub_texel_bits, LEAST_PRECISION_BITS, MOST_PRECISION_BITS);
    limits.mipmap_bits = VRS_CLAMP(limits.mipmap_bits, LEAST_PRECISION_BITS, MOST_PRECISION_BITS);
    return limits;
}

VrsLookupBounds *vrs_lookup_bounds_create(VrsLookupLimits limits) {
    VrsLookupBounds *bounds = aligned_alloc(_Alignof(VrsLookupBounds), sizeof *bounds);
    if (bounds)
        *bounds = (VrsLookupBounds){usable_limits(limits)};
    return bounds;
}

static void destroy_cache(TexelCache *cache) {
    if (cache)
        vrs_forget_sources(cache);
    free(cache);
}

void vrs_lookup_bounds_forget(VrsLookupBounds *bounds) {
    for (uint32_t n = 0; bounds && n < CACHES; n++) {
        destroy_cache(bounds->holders[n].cache);
        bounds->holders[n].cache = NULL;
    }
}

void vrs_lookup_bounds_destroy(VrsLookupBounds *bounds) {
    vrs_lookup_bounds_forget(bounds);
    free(bounds);
}

/* The one that this thread had last, if it is free. NULL if none is. */
static Holder *hold_cache(VrsLookupBounds *bounds) {
    static _Thread_local uint32_t last;
    for (uint32_t n = 0; bounds && n < CACHES; n++, last = (last + 1) % CACHES)
        if (!atomic_exchange_explicit(&bounds->holders[last].held, true, memory_order_acquire))
            return &bounds->holders[last];
    return NULL;
}

/* Its blocks are left as they come, so that only those in use take memory and time. */
static TexelCache *create_cache(void) {
    TexelCache *cache = malloc(sizeof *cache);
    if (cache)
        memset(cache, 0, offsetof(TexelCache, blocks));
    return cache;
}

static void put_everywhere(const VrsLookupRange *range, TexelRange texel) {
    for (uint32_t c = 0; c < 4; c++)
        vrs_put_constant(range, c, (uint32_t)((RgbaBits)texel.low)[c], (uint32_t)((RgbaBits)texel.high)[c]);
}

/* Memory ran out, and any value is a sound answer. */
static void put_anything(const VrsTexture *texture, const VrsLookupRange *range) {
    Precision precision;
    vrs_find_precision(texture, &precision);
    if (precision.integers && range->kind != VRS_LOOKUP_LOD)
        put_everywhere(range, (TexelRange){(Rgba)((RgbaBits)precision.all.low ^ precision.order),
                                           (Rgba)((RgbaBits)precision.all.high ^ precision.order)});
    else
        put_everywhere(range, (TexelRange){rgba_splat(-INFINITY), rgba_splat(INFINITY)});
}

static bool reads_texels(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookupRange *range) {
    if (!vrs_texture_levels(texture) || range->kind == VRS_LOOKUP_FETCH)
        return vrs_texture_levels(texture);
    return sampler && texture->dimensions &&
           (range->kind != VRS_LOOKUP_GATHER || (texture->dimensions == 2 && range->component < 4));
}

static VrsLaneMask bound(Source *source, const VrsSampler *sampler, VrsLookupLimits limits,
                         const VrsLookupRange *range) {
    source->compares = range->low.dref;
    switch (range->kind) {
    case VRS_LOOKUP_SAMPLE: return vrs_bound_sample(source, sampler, limits, range);
    case VRS_LOOKUP_GATHER: return vrs_bound_gather(source, sampler, limits, range);
    case VRS_LOOKUP_LOD: return vrs_bound_lod_query(source, sampler, limits, range);
    default: return vrs_bound_fetch(source, limits, range);
    }
}

VrsLaneMask vrs_bound_lookup(VrsLookupBounds *bounds, VrsIsa isa, const VrsTexture *texture, const VrsSampler *sampler,
                             const VrsLookupRange *range) {
    if (!reads_texels(texture, sampler, range)) {
        /* A null descriptor gives zeros, with an alpha of 0 or 1. As integers these bits span both too. */
        const bool all_alpha = range->kind == VRS_LOOKUP_GATHER && range->component == 3;
        const bool no_alpha = range->kind == VRS_LOOKUP_GATHER && !all_alpha;
        put_everywhere(range, (TexelRange){{0}, {all_alpha, all_alpha, all_alpha, !no_alpha}});
        return 0;
    }
    Holder own = {0}, *held = hold_cache(bounds), *holder = held ? held : &own;
    if (!holder->cache)
        holder->cache = create_cache();
    Source *source = holder->cache ? vrs_find_source(holder->cache, isa, texture) : NULL;
    VrsLaneMask undefined = 0;
    if (source)
        undefined = bound(source, sampler, bounds ? bounds->limits : usable_limits((VrsLookupLimits){0}), range);
    else
        put_anything(texture, range);
    destroy_cache(own.cache);
    atomic_store_explicit(&holder->held, false, memory_order_release);
    return undefined;
}
