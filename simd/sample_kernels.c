/* A filtered lookup from start to end: placement, one or more probes, and the swizzle. */
#include "simd/sample_stages.h"

typedef void Filter(const Probe *probe, VrsRow *const rgba[4]);

/* The lanes whose footprint may reach past its face: within half a texel of an edge, at the coarser of its levels. */
static VrsLaneMask near_edges(const Probe *probe) {
    LevelRule rule = level_rule(probe->texture, probe->sampler);
    VrsLaneMask lanes = 0;
    EACH_VECTOR (n, probe->placement->span) {
        Levels levels = select_levels(rule, vf_load(&probe->placement->lod.f[n]));
        vf size = vf_from_int(level_size(probe->texture, 0, levels.level + vi_min(levels.weight, vi_splat(1))));
        vf s = vf_abs(vf_load(&probe->coord[0]->f[n]) - 0.5f), t = vf_abs(vf_load(&probe->coord[1]->f[n]) - 0.5f);
        lanes |= lanes_of(vf_lt((0.5f - vf_max(s, t)) * size, vf_splat(0.5f)), n);
    }
    return lanes & probe->lanes;
}

/* Away from its edges, a face is a layer of a 2D array. */
static void filter_rgba8_cube(const Probe *probe, VrsRow *const rgba[4]) {
    uint32_t span = probe->placement->span;
    VrsSampler clamping = *probe->sampler;
    clamping.address[0] = clamping.address[1] = VRS_ADDRESS_CLAMP_TO_EDGE;
    VrsRow layer;
    EACH_VECTOR (n, span)
        vi_store(&layer.u[n], operand(probe->layer, n) + vi_load(&probe->placement->face.u[n]));
    Probe on_face = *probe, at_edges = *probe;
    on_face.sampler = &clamping;
    on_face.layer = &layer;
    filter_rgba8(&on_face, rgba);

    at_edges.lanes = near_edges(probe);
    if (!at_edges.lanes)
        return;
    Components seamless;
    components_like(&seamless, rgba);
    filter_any(&at_edges, seamless.rgba);
    for (int c = 0; c < 4; c++)
        EACH_VECTOR (n, rgba[c] ? span : 0)
            vi_store_masked(&rgba[c]->u[n], vm_from_bits(at_edges.lanes >> n), vi_load(&seamless.rows[c].u[n]));
}

/* The filters round differently, so the choice must not depend on what else is in the batch. */
static Filter *choose_filter(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup) {
    bool plain = sampler->linear_mag && sampler->linear_min && sampler->reduction == VRS_REDUCE_AVERAGE &&
                 !sampler->unnormalized && !lookup->dref && !lookup->offset[0] && !lookup->offset[1];
    if (!plain || !texture->rgba8 || texture->dimensions != 2)
        return filter_any;
    if (texture->cube)
        return filter_rgba8_cube;
    bool simple_edges =
        sampler->address[0] <= VRS_ADDRESS_CLAMP_TO_EDGE && sampler->address[1] <= VRS_ADDRESS_CLAMP_TO_EDGE;
    return simple_edges ? filter_rgba8 : filter_any;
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
    Probe probe = {texture, sampler, lookup, &placement, placement.coord, placement.layer, lookup->lanes, &cache};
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
