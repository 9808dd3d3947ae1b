/* A filtered lookup from start to end: placement, one or more probes, and the swizzle. */
#include "simd/sample_stages.h"

typedef void Filter(const Probe *probe, VrsRow *const rgba[4]);

static bool repeats_or_clamps(VrsAddressMode mode) {
    return mode == VRS_ADDRESS_REPEAT || mode == VRS_ADDRESS_CLAMP_TO_EDGE;
}

/* The two filters round differently, so the choice must not depend on any lane's operands. */
static Filter *choose_filter(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup) {
    bool plain = sampler->linear_mag && sampler->linear_min && sampler->reduction == VRS_REDUCE_AVERAGE &&
                 !sampler->unnormalized && repeats_or_clamps(sampler->address[0]) &&
                 repeats_or_clamps(sampler->address[1]) && !lookup->dref && !lookup->offset[0] && !lookup->offset[1];
    return plain && texture->rgba8 && texture->dimensions == 2 && !texture->cube ? filter_rgba8 : filter_any;
}

static bool needs_lod(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup) {
    return texture->levels > 1 || sampler->linear_mag != sampler->linear_min || sampler->anisotropy > 1 ||
           lookup->observed_lod;
}

/* Probe number `index` of each lane that has so many. Gives those lanes. */
static VrsLaneMask aim_probe(const Probe *center, float index, VrsRow coord[3], VrsRow *weights) {
    const Placement *placement = center->placement;
    VrsLaneMask lanes = 0;
    EACH_VECTOR (n, placement->span) {
        vf count = vf_load(&placement->probes.f[n]), share = 1 / count, along = (index + 0.5f) * share - 0.5f;
        for (uint32_t axis = 0; axis < center->texture->dimensions; axis++) {
            vf moved = vf_fma(along, vf_load(&placement->major_axis[axis].f[n]), vf_load(&center->coord[axis]->f[n]));
            vf_store(&coord[axis].f[n], center->texture->cube ? vf_saturate(moved) : moved);
        }
        vm probing = vf_lt(vf_splat(index), count);
        vf_store(&weights->f[n], vf_select(probing, vf_splat(1), vf_splat(0)));
        lanes |= lanes_of(probing, n);
    }
    return lanes & center->lanes;
}

/* "Texel Anisotropic Filtering": probes spread evenly over the footprint's longer axis. */
static void filter_anisotropic(const Probe *center, Filter *filter, VrsRow *const rgba[4]) {
    VrsReduction reduction = center->sampler->reduction;
    uint32_t span = center->placement->span;
    VrsRow coord[3], weights;
    Components values;
    components_like(&values, rgba);
    Probe probe = *center;
    probe.coord = (const VrsRow *const[]){&coord[0], &coord[1], &coord[2]};
    begin_reduction(reduction, rgba, span);
    for (int index = 0; (probe.lanes = aim_probe(center, (float)index, coord, &weights)); index++) {
        filter(&probe, values.rgba);
        reduce(reduction, &weights, values.rgba, rgba, span);
    }
    for (int c = 0; c < 4; c++)
        EACH_VECTOR (n, rgba[c] && reduction == VRS_REDUCE_AVERAGE ? span : 0)
            vf_store(&rgba[c]->f[n], vf_load(&rgba[c]->f[n]) / vf_load(&center->placement->probes.f[n]));
}

static void sample(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup) {
    Placement placement;
    place_coordinates(texture, lookup, &placement);
    if (needs_lod(texture, sampler, lookup))
        place_lod(texture, sampler, lookup, &placement);
    else
        vec_fill(&placement.lod, 0, placement.span);

    BlockCache cache;
    block_cache_init(&cache, texture);
    Probe probe = {texture, sampler, lookup, &placement, placement.coord, lookup->lanes, &cache};
    Filter *filter = choose_filter(texture, sampler, lookup);
    bool anisotropic = placement.anisotropic && !has_integers(texture);
    if (filter == filter_rgba8 && !anisotropic && memcmp(texture->swizzle, (uint8_t[]){0, 1, 2, 3}, 4) == 0) {
        filter_rgba8(&probe, lookup->result);
    } else {
        Components components;
        components_init(&components, texture, lookup->result);
        if (anisotropic)
            filter_anisotropic(&probe, filter, components.rgba);
        else
            filter(&probe, components.rgba);
        swizzle_results(texture, &components, lookup->result, placement.span);
    }
    if (lookup->observed_lod)
        copy_row(lookup->observed_lod, &placement.lod, placement.span);
}

const VrsSampleKernels VRS_PER_ISA(vrs_sample_kernels) = {sample, gather_texels, query_lod, fetch_texels,
                                                          locate_texels};
