/* Filtering and gathering for any texture and sampler, in floats, one texel of the footprint at a time. */
#include "simd/sample_stages.h"

/* The two texels that each lane reads along one axis of one level. */
typedef struct Axis {
    VrsRow index[2];
    VrsRow weight;          /* of the second */
    VrsLaneMask outside[2]; /* in the border, or past the edge of a cube's face */
} Axis;

typedef struct Footprint {
    VrsRow level;
    VrsRow weight;      /* of the level */
    VrsLaneMask lanes;  /* those for which the level has weight */
    VrsLaneMask linear; /* the others take the nearest texel as their first, and give the second no weight */
    uint32_t dimensions;
    Axis axes[3];
} Footprint;

/* ---- Texel coordinates ---- */

/* Brings a coordinate of any size near the texture without changing the texels that it names. */
VEC_INLINE vf unnormalize(bool normalized, VrsAddressMode mode, vf coord, vf size) {
    if (mode == VRS_ADDRESS_REPEAT)
        return vf_max(coord - vf_floor(coord), vf_splat(0)) * size;
    if (mode == VRS_ADDRESS_MIRRORED_REPEAT)
        return vf_max(coord - 2 * vf_floor(coord * 0.5f), vf_splat(0)) * size;
    vf reach = size + 2 * (VRS_MAX_TEXEL_OFFSET + 1);
    return vf_clamp(normalized ? coord * size : coord, -reach, reach);
}

/* Only an offset takes an index more than one period away. Indices are small enough for floats to be exact. */
VEC_INLINE vi modulo(vi index, vi period, bool offset) {
    if (offset)
        return index - period * vi_truncate(vf_floor(vf_from_int(index) / vf_from_int(period)));
    return vi_select(vi_lt(index, period), index + (index >> 31 & period), index - period);
}

VEC_INLINE vi mirror(vi index) {
    return index ^ index >> 31;
}

/* "Wrapping Operation", for an index and the next. */
VEC_INLINE void wrap(VrsAddressMode mode, vi first, vi size, bool offset, vi index[2]) {
    index[0] = first;
    index[1] = first + 1;
    if (mode == VRS_ADDRESS_REPEAT || mode == VRS_ADDRESS_MIRRORED_REPEAT) {
        vi period = mode == VRS_ADDRESS_REPEAT ? size : 2 * size;
        index[0] = modulo(first, period, offset);
        index[1] = vi_select(vi_eq(index[0] + 1, period), vi_splat(0), index[0] + 1);
    }
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) {
        if (mode == VRS_ADDRESS_MIRRORED_REPEAT)
            index[k] = size - 1 - mirror(index[k] - size);
        else if (mode == VRS_ADDRESS_MIRROR_CLAMP_TO_EDGE)
            index[k] = vi_min(mirror(index[k]), size - 1);
        else if (mode == VRS_ADDRESS_CLAMP_TO_EDGE)
            index[k] = vi_min(vi_max(index[k], vi_splat(0)), size - 1);
    }
}

static void find_axis(const Probe *probe, Footprint *footprint, uint32_t number) {
    const VrsTexture *texture = probe->texture;
    VrsAddressMode mode = texture->cube ? VRS_ADDRESS_CLAMP_TO_BORDER : probe->sampler->address[number];
    const VrsRow *offsets = texture->cube ? NULL : probe->lookup->offset[number];
    Axis *axis = &footprint->axes[number];
    const VrsRow *coord = probe->coord[number];
    bool normalized = !probe->sampler->unnormalized, cube = texture->cube;
    VrsLaneMask outside[2] = {0}, linear_lanes = footprint->linear;
    EACH_VECTOR (n, probe->placement->span) {
        vm linear = vm_from_bits(linear_lanes >> n);
        vi size = level_size(texture, number, vi_load(&footprint->level.u[n]));
        vf u = unnormalize(normalized, mode, vf_load(&coord->f[n]), vf_from_int(size));
        vi fixed = vi_round(u * (float)FILTER_ONE) - FILTER_ONE / 2, nearest = vi_truncate(vf_floor(u));
        vi first = vi_select(linear, fixed >> VRS_FILTER_BITS, cube ? vi_min(nearest, size - 1) : nearest);
        if (offsets)
            first += vi_min(vi_max(vi_load(&offsets->u[n]), vi_splat(-VRS_MAX_TEXEL_OFFSET - 1)),
                            vi_splat(VRS_MAX_TEXEL_OFFSET));
        vi weight = vi_select(linear, fixed & (FILTER_ONE - 1), vi_splat(0)), index[2];
        vf_store(&axis->weight.f[n], vf_from_int(weight) * (1.0f / FILTER_ONE));
        wrap(mode, first, size, offsets, index);
#pragma GCC unroll 2
        for (int k = 0; k < 2; k++) {
            vi_store(&axis->index[k].u[n], index[k]);
            if (mode == VRS_ADDRESS_CLAMP_TO_BORDER)
                outside[k] |= lanes_of(vm_not(is_index(index[k], size)), n);
        }
    }
    memcpy(axis->outside, outside, sizeof outside);
}

static void find_axes(const Probe *probe, Footprint *footprint) {
    footprint->dimensions = probe->texture->dimensions;
    for (uint32_t axis = 0; axis < footprint->dimensions; axis++)
        find_axis(probe, footprint, axis);
}

/* ---- "Cube Map Edge Handling" ---- */

/* Which of x, y and z run along s and t of a face, and in which direction. */
typedef struct FaceAxes {
    int axis[2], sign[2];
} FaceAxes;

static const FaceAxes face_axes[VRS_CUBE_FACES] = {{{2, 1}, {-1, -1}}, {{2, 1}, {1, -1}}, {{0, 2}, {1, 1}},
                                                   {{0, 2}, {1, -1}},  {{0, 1}, {1, -1}}, {{0, 1}, {-1, -1}}};

/* Moves a texel that lies just past an edge onto the face beyond it. One past a corner becomes its neighbour.
 * `point` is the texel's centre in half texels from the middle of the cube. */
static void cross_edge(int32_t size, int32_t *face, int32_t *const index[2]) {
    int across = *index[0] < 0 || *index[0] >= size ? 0 : 1;
    int32_t point[3];
    point[*face / 2] = *face % 2 ? 1 - size : size - 1;
    for (int k = 0; k < 2; k++) {
        int32_t inside = *index[k] < 0 ? 0 : *index[k] >= size ? size - 1 : *index[k];
        point[face_axes[*face].axis[k]] = face_axes[*face].sign[k] * (2 * inside + 1 - size);
    }
    bool negative = (*index[across] < 0) == (face_axes[*face].sign[across] > 0);
    *face = 2 * face_axes[*face].axis[across] + negative;
    for (int k = 0; k < 2; k++)
        *index[k] = (face_axes[*face].sign[k] * point[face_axes[*face].axis[k]] + size - 1) / 2;
}

static void address_cube(const Probe *probe, VrsLaneMask outside, VrsRow storage[3], TexelAddresses *addresses) {
    const Placement *placement = probe->placement;
    VrsRow *x = &storage[0], *y = &storage[1], *layer = &storage[2];
    EACH_VECTOR (n, placement->span) {
        vi_store(&x->u[n], operand(addresses->x, n));
        vi_store(&y->u[n], operand(addresses->y, n));
        vi_store(&layer->u[n], vi_load(&placement->face.u[n]));
    }
    for (; outside; outside &= outside - 1) {
        int n = __builtin_ctzll(outside);
        int32_t size = (int32_t)(probe->texture->size[0] >> addresses->level->u[n]);
        cross_edge(size ? size : 1, &layer->i[n], (int32_t *const[]){&x->i[n], &y->i[n]});
    }
    EACH_VECTOR (n, placement->span)
        vi_store(&layer->u[n], vi_load(&layer->u[n]) + operand(probe->layer, n));
    *addresses = (TexelAddresses){x, y, layer, addresses->level};
}

/* ---- One texel of the footprint. Bit n of `tap` chooses the first or the second along axis n. ---- */

/* "Depth Compare Operation". */
static void compare_depth(const Probe *probe, VrsRow *depths) {
    uint32_t passes = probe->sampler->compare;
    vm if_less = vm_from_bits(passes & VRS_PASS_LESS ? UINT64_MAX : 0);
    vm if_equal = vm_from_bits(passes & VRS_PASS_EQUAL ? UINT64_MAX : 0);
    vm if_greater = vm_from_bits(passes & VRS_PASS_GREATER ? UINT64_MAX : 0);
    EACH_VECTOR (n, probe->placement->span) {
        vf reference = vf_load(&probe->lookup->dref->f[n]), depth = vf_load(&depths->f[n]);
        if (probe->texture->fixed_point_depth)
            reference = vf_saturate(reference);
        vm less = vf_lt(reference, depth), equal = vf_eq(reference, depth), greater = vf_lt(depth, reference);
        vm pass = (less & if_less) | (equal & if_equal) | (greater & if_greater);
        pass |= vm_not(equal) & if_less & if_greater; /* NaN */
        vf_store(&depths->f[n], vf_select(pass, vf_splat(1), vf_splat(0)));
    }
}

static void read_tap(const Probe *probe, const Footprint *footprint, uint32_t tap, VrsRow *const rgba[4]) {
    const VrsTexture *texture = probe->texture;
    const VrsRow *index[3] = {NULL, NULL, probe->layer};
    VrsLaneMask outside = 0;
    for (uint32_t axis = 0; axis < footprint->dimensions; axis++) {
        index[axis] = &footprint->axes[axis].index[tap >> axis & 1];
        outside |= footprint->axes[axis].outside[tap >> axis & 1] & footprint->lanes;
    }
    TexelAddresses addresses = {index[0], index[1], index[2], &footprint->level};
    VrsRow storage[3];
    if (texture->cube) {
        address_cube(probe, outside, storage, &addresses);
        outside = 0;
    }
    read_texels(texture, &addresses, footprint->lanes & ~outside, probe->placement->span, probe->cache, rgba);
    if (outside)
        replace_texels(texture, rgba, outside, probe->sampler->border, probe->placement->span);
    if (probe->lookup->dref && rgba[0])
        compare_depth(probe, rgba[0]);
}

VEC_INLINE vf axis_weight(const Axis *axis, bool second, uint32_t n) {
    vf weight = vf_load(&axis->weight.f[n]);
    return second ? weight : 1 - weight;
}

/* A cube has no texel past a corner: the other three stand in for it equally. */
static void share_corners(const Footprint *footprint, uint32_t tap, VrsRow *weights) {
    const Axis *x = &footprint->axes[0], *y = &footprint->axes[1];
    for (uint32_t corner = 0; corner < 4; corner++) {
        VrsLaneMask lanes = x->outside[corner & 1] & y->outside[corner >> 1] & footprint->lanes;
        for (; lanes; lanes &= lanes - 1) {
            int n = __builtin_ctzll(lanes);
            float across = corner & 1 ? x->weight.f[n] : 1 - x->weight.f[n];
            float down = corner >> 1 ? y->weight.f[n] : 1 - y->weight.f[n];
            weights->f[n] = tap == corner ? 0 : weights->f[n] + footprint->weight.f[n] * across * down / 3;
        }
    }
}

static void weigh_tap(const Probe *probe, const Footprint *footprint, uint32_t tap, VrsRow *weights) {
    uint32_t dimensions = footprint->dimensions;
    EACH_VECTOR (n, probe->placement->span) {
        vf weight = vf_load(&footprint->weight.f[n]) * axis_weight(&footprint->axes[0], tap & 1, n);
        if (dimensions > 1)
            weight *= axis_weight(&footprint->axes[1], tap & 2, n);
        if (dimensions > 2)
            weight *= axis_weight(&footprint->axes[2], tap & 4, n);
        vf_store(&weights->f[n], weight);
    }
    if (probe->texture->cube)
        share_corners(footprint, tap, weights);
}

/* ---- Filtering ---- */

void begin_reduction(VrsReduction reduction, VrsRow *const rgba[4], uint32_t span) {
    /* Only negative zero leaves every value that is added to it as it is. */
    static const uint32_t neutral[] = {
        [VRS_REDUCE_AVERAGE] = 0x80000000, [VRS_REDUCE_MIN] = 0x7f800000, [VRS_REDUCE_MAX] = 0xff800000};
    for (int c = 0; c < 4; c++)
        if (rgba[c])
            vec_fill(rgba[c], neutral[reduction], span);
}

void reduce(VrsReduction reduction, const VrsRow *weights, VrsRow *const values[4], VrsRow *const rgba[4],
            uint32_t span) {
    for (int c = 0; c < 4; c++) {
        VrsRow *totals = rgba[c];
        const VrsRow *row = values[c];
        EACH_VECTOR (n, totals ? span : 0) {
            vf weight = vf_load(&weights->f[n]), value = vf_load(&row->f[n]), total = vf_load(&totals->f[n]);
            vf next = reduction == VRS_REDUCE_AVERAGE ? vf_fma(weight, value, total)
                      : reduction == VRS_REDUCE_MIN   ? vf_min(value, total)
                                                      : vf_max(value, total);
            vf_store(&totals->f[n], vf_select(vf_lt(vf_splat(0), weight), next, total));
        }
    }
}

/* `second` is 0 or 1. */
static void choose_level(const Probe *probe, int second, Footprint *footprint) {
    const VrsSampler *sampler = probe->sampler;
    LevelRule rule = level_rule(probe->texture, sampler);
    VrsLaneMask weighted = 0, minified = 0;
    EACH_VECTOR (n, probe->placement->span) {
        vf lod = vf_load(&probe->placement->lod.f[n]);
        Levels levels = select_levels(rule, lod);
        vi weight = second ? levels.weight : FILTER_ONE - levels.weight;
        vi_store(&footprint->level.u[n], levels.level + second);
        vf_store(&footprint->weight.f[n], vf_from_int(weight) * (1.0f / FILTER_ONE));
        weighted |= lanes_of(vi_lt(vi_splat(0), weight), n);
        minified |= lanes_of(vf_lt(vf_splat(0), lod), n);
    }
    footprint->lanes = weighted & probe->lanes;
    footprint->linear = (sampler->linear_min ? minified : 0) | (sampler->linear_mag ? ~minified : 0);
}

static void filter_level(const Probe *probe, Footprint *footprint, VrsRow *const rgba[4]) {
    Components texels;
    components_like(&texels, rgba);
    find_axes(probe, footprint);
    uint32_t taps = footprint->linear & footprint->lanes ? 1u << footprint->dimensions : 1;
    for (uint32_t tap = 0; tap < taps; tap++) {
        VrsRow weights;
        weigh_tap(probe, footprint, tap, &weights);
        read_tap(probe, footprint, tap, texels.rgba);
        reduce(probe->sampler->reduction, &weights, texels.rgba, rgba, probe->placement->span);
    }
}

void filter_any(const Probe *probe, VrsRow *const rgba[4]) {
    const VrsSampler *sampler = probe->sampler;
    Footprint footprint;
    choose_level(probe, 0, &footprint);
    if (has_integers(probe->texture) || !(sampler->linear_mag || sampler->linear_min || sampler->linear_mip)) {
        footprint.linear = 0;
        find_axes(probe, &footprint);
        read_tap(probe, &footprint, 0, rgba);
        return;
    }
    begin_reduction(sampler->reduction, rgba, probe->placement->span);
    filter_level(probe, &footprint, rgba);
    if (!sampler->linear_mip || probe->texture->levels == 1)
        return;
    choose_level(probe, 1, &footprint);
    if (footprint.lanes)
        filter_level(probe, &footprint, rgba);
}

/* "Texel Gathering". */
void gather_texels(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup, uint32_t component) {
    static const uint32_t taps[4] = {2, 3, 1, 0};
    Placement placement;
    BlockCache cache;
    place_coordinates(texture, lookup, &placement);
    block_cache_init(&cache, texture);
    Probe probe = {texture, sampler, lookup, &placement, placement.coord, placement.layer, lookup->lanes, &cache};
    Footprint footprint;
    footprint.lanes = footprint.linear = lookup->lanes;
    vec_fill(&footprint.level, 0, placement.span);
    find_axes(&probe, &footprint);

    VrsRow gathered[4];
    for (int k = 0; k < 4; k++) {
        if (!lookup->result[k])
            continue;
        VrsRow *results[4] = {0};
        results[component] = &gathered[k];
        Components texels;
        components_init(&texels, texture, results);
        read_tap(&probe, &footprint, taps[k], texels.rgba);
        swizzle_results(texture, &texels, results, placement.span);
    }
    for (int k = 0; k < 4; k++)
        if (lookup->result[k])
            copy_row(lookup->result[k], &gathered[k], placement.span);
}
