/* A filtered lookup from start to end: placement, one or more probes, and the swizzle. */
#include "simd/sample_stages.h"

typedef void Filter(const Probe *probe, VrsRow *const rgba[4]);

/* The lanes whose footprint may reach past its face: within half a texel of an edge, at the coarser of its levels. */
static VrsLaneMask near_edges(const Probe *probe) {
    VrsLaneMask lanes = 0;
    EACH_OF (n, vectors_of(probe->lanes)) {
        vf size = vf_from_int(level_size(probe->texture, 0, level_number(vi_load(&probe->placement->levels.u[n]), 1)));
        vf s = vf_abs(vf_load(&probe->coord[0]->f[n]) - 0.5f), t = vf_abs(vf_load(&probe->coord[1]->f[n]) - 0.5f);
        lanes |= lanes_of(vf_lt((0.5f - vf_max(s, t)) * size, vf_splat(0.5f)), n);
    }
    return lanes & probe->lanes;
}

/* Away from its edges, a face is a layer of a 2D array. */
static void filter_rgba8_cube(const Probe *probe, VrsRow *const rgba[4]) {
    Probe at_edges = *probe;
    at_edges.lanes = near_edges(probe);
    filter_rgba8(probe, rgba);
    if (!at_edges.lanes)
        return;
    Components seamless;
    components_like(&seamless, rgba);
    filter_any(&at_edges, seamless.rgba);
    for (int c = 0; c < 4; c++)
        EACH_OF (n, rgba[c] ? vectors_of(at_edges.lanes) : 0)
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

/* Probe number `index` of `lanes`, which have so many. Gives those that have another. */
static VrsLaneMask aim_probe(const Probe *center, float index, VrsLaneMask lanes, VrsRow coord[3], VrsRow *weights) {
    const Placement *placement = center->placement;
    const uint32_t dimensions = center->texture->dimensions;
    const bool cube = center->texture->cube;
    VrsLaneMask going_on = 0;
    EACH_OF (n, vectors_of(lanes)) {
        vf count = vf_load(&placement->probes.f[n]), share = 1 / count, along = (index + 0.5f) * share - 0.5f;
        EACH_UNROLLED (axis, 3) {
            if (axis == 2 && dimensions < 3)
                break;
            vf moved = vf_fma(along, vf_load(&placement->major_axis[axis].f[n]), vf_load(&center->coord[axis]->f[n]));
            vf_store(&coord[axis].f[n], cube ? vf_saturate(moved) : moved);
        }
        vf_store(&weights->f[n], vf_select(vf_lt(vf_splat(index), count), vf_splat(1), vf_splat(0)));
        going_on |= lanes_of(vf_lt(vf_splat(index + 1), count), n);
    }
    return going_on & lanes;
}

/* "Texel Anisotropic Filtering": probes spread evenly over the footprint's longer axis. */
static void filter_anisotropic(const Probe *center, Filter *filter, VrsRow *const rgba[4]) {
    const VrsReduction reduction = center->sampler->reduction;
    const bool averages = reduction == VRS_REDUCE_AVERAGE;
    VrsRow coord[3], weights;
    Components values;
    components_like(&values, rgba);
    Probe probe = *center;
    probe.coord = (const VrsRow *const[]){&coord[0], &coord[1], &coord[2]};
    if (!averages)
        begin_reduction(reduction, rgba);
    for (int index = 0; probe.lanes; index++) {
        const VrsLaneMask going_on = aim_probe(center, (float)index, probe.lanes, coord, &weights);
        filter(&probe, averages && !index ? rgba : values.rgba);
        if (!averages || index)
            reduce(reduction, &weights, values.rgba, rgba, vectors_of(probe.lanes));
        probe.lanes = going_on;
    }
    for (int c = 0; c < 4; c++) {
        VrsRow *totals = rgba[c];
        EACH_OF (n, totals && averages ? center->placement->vectors : 0)
            vf_store(&totals->f[n], vf_load(&totals->f[n]) / vf_load(&center->placement->probes.f[n]));
    }
}

static void filter_in_stages(const Probe *probe) {
    const VrsTexture *texture = probe->texture;
    const VrsLookup *lookup = probe->lookup;
    Filter *filter = choose_filter(texture, probe->sampler, lookup);
    bool anisotropic = probe->placement->anisotropic && !has_integers(texture);
    /* A result may be an operand's row. Only these read operands after they have begun to write. */
    const bool reads_late = anisotropic || filter == filter_rgba8_cube || lookup->dref || texture->dimensions == 3;
    if (!reads_late && !has_swizzle(texture)) {
        filter(probe, lookup->result);
        return;
    }
    Components components;
    components_init(&components, texture, lookup->result);
    if (anisotropic)
        filter_anisotropic(probe, filter, components.rgba);
    else
        filter(probe, components.rgba);
    swizzle_results(texture, &components, lookup->result);
}

/* Engines bind a tiny white or black texture wherever a material has none. Every filter, and every mean of probes,
 * keeps 0 and 1 exact, so it does not matter where the lookup lands. */
static bool fill_if_blank(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup) {
    if (!texture->rgba8 || !is_tiny(texture) || texture->layout.fields[0].coding != VRS_CODING_UNORM ||
        texture->dimensions != 2 || texture->layers != 1 || lookup->dref || lookup->observed_lod ||
        sampler->address[0] == VRS_ADDRESS_CLAMP_TO_BORDER || sampler->address[1] == VRS_ADDRESS_CLAMP_TO_BORDER)
        return false;
    uint32_t texel;
    if (!is_flat(texture, &texel) || (texel & 0x01010101) * UINT8_MAX != texel)
        return false;
    EACH_UNROLLED (c, 4) {
        const uint32_t source = texture->swizzle[c];
        const bool is_one =
            source < VRS_SWIZZLE_ZERO ? texel >> texture->layout.fields[source].shift & 1 : source == VRS_SWIZZLE_ONE;
        if (lookup->result[c])
            fill_row(lookup->result[c], is_one ? texture->layout.one : 0);
    }
    return true;
}

static void sample(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup) {
    if (fill_if_blank(texture, sampler, lookup))
        return;
    Placement placement;
    place_lookup(texture, sampler, lookup, &placement);
    const Probe probe = {texture, sampler, lookup, &placement, placement.coord, lookup->lanes};
    if (!filter_directly(&probe))
        filter_in_stages(&probe);
    if (lookup->observed_lod)
        copy_row(lookup->observed_lod, &placement.lod);
}

const VrsSampleKernels VRS_PER_ISA(vrs_sample_kernels) = {sample, gather_texels, query_lod, fetch_texels,
                                                          locate_texels};
