/* From a probe's coordinates to the elements and weights of its taps.
 *
 * Most squares lie inside their level, where no address mode matters and one element tells of all four. The vectors
 * that have another kind are gone through again, and get each of their taps wrapped. */
#include "simd/cube.h"
#include "simd/sample_taps.h"

/* One axis of a probe. */
typedef struct Axis {
    const VrsRow *coord, *offsets;
    VrsAddressMode mode;
    bool normalized, cube;
} Axis;

VEC_INLINE Axis axis_of(const Probe *probe, uint32_t number) {
    static const VrsRow zeros;
    const VrsSampler *sampler = probe->sampler;
    if (number >= probe->texture->dimensions)
        return (Axis){&zeros, NULL, VRS_ADDRESS_CLAMP_TO_EDGE};
    if (probe->texture->cube)
        return (Axis){probe->coord[number], NULL, VRS_ADDRESS_CLAMP_TO_BORDER, !sampler->unnormalized, true};
    return (Axis){probe->coord[number], probe->lookup->offset[number], sampler->address[number],
                  !sampler->unnormalized};
}

/* In fractions of a texel. Brings a coordinate of any size near the texture without changing the texels it names. */
VEC_INLINE vf unnormalize(Axis axis, uint64_t n, vi size) {
    const vf coord = vf_load(&axis.coord->f[n]), scale = vf_from_int(size << VRS_FILTER_BITS);
    if (axis.mode == VRS_ADDRESS_REPEAT)
        return vf_max(coord - vf_floor(coord), vf_splat(0)) * scale;
    if (axis.mode == VRS_ADDRESS_MIRRORED_REPEAT)
        return vf_max(coord - 2 * vf_floor(coord * 0.5f), vf_splat(0)) * scale;
    const vf reach = scale + 2 * (VRS_MAX_TEXEL_OFFSET + 1) * FILTER_ONE;
    return vf_clamp(coord * (axis.normalized ? scale : vf_splat(FILTER_ONE)), -reach, reach);
}

/* These give the first texel in fixed point, not yet wrapped. The fraction is the weight of the next. */
VEC_INLINE vi linear_position(vf unnormalized) {
    return vi_round(unnormalized) - FILTER_ONE / 2;
}

VEC_INLINE vi position(Axis axis, uint64_t n, vi size, VrsLaneMask linear) {
    const vf unnormalized = unnormalize(axis, n, size);
    vi fixed = vi_truncate(vf_floor(unnormalized)) & -FILTER_ONE;
    if (axis.cube)
        fixed = vi_min(fixed, (size - 1) << VRS_FILTER_BITS);
    if (linear)
        fixed = vi_select(vm_from_bits(linear >> n), linear_position(unnormalized), fixed);
    if (axis.offsets)
        fixed += FILTER_ONE * vi_min(vi_max(vi_load(&axis.offsets->u[n]), vi_splat(-VRS_MAX_TEXEL_OFFSET - 1)),
                                     vi_splat(VRS_MAX_TEXEL_OFFSET));
    return fixed;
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

/* "Wrapping Operation". Adds the lanes that are in the border to `outside`, and gives them the texel at the edge. */
VEC_INLINE vi wrap(Axis axis, uint64_t n, vi index, vi size, VrsLaneMask *outside) {
    if (axis.mode == VRS_ADDRESS_REPEAT)
        return modulo(index, size, axis.offsets);
    if (axis.mode == VRS_ADDRESS_MIRRORED_REPEAT)
        return size - 1 - mirror(modulo(index, 2 * size, axis.offsets) - size);
    if (axis.mode == VRS_ADDRESS_MIRROR_CLAMP_TO_EDGE)
        return vi_min(mirror(index), size - 1);
    if (axis.mode == VRS_ADDRESS_CLAMP_TO_BORDER)
        *outside |= lanes_of(vm_not(is_index(index, size)), n);
    return vi_min(vi_max(index, vi_splat(0)), size - 1);
}

/* What all vectors of a part share. */
typedef struct Aim {
    const VrsTexture *texture;
    Axis axes[2];
    const VrsRow *levels, *layer;
    int32_t level; /* or LEVELS_DIFFER */
    int second_level;
} Aim;

VEC_INLINE vi levels_at(const Aim *aim, uint64_t n) {
    return aim->level == LEVELS_DIFFER ? level_number(vi_load(&aim->levels->u[n]), aim->second_level)
                                       : vi_splat(aim->level);
}

VEC_INLINE Shape shape_at(const Aim *aim, uint64_t n) {
    return aim->level == LEVELS_DIFFER ? shape_of_levels(aim->texture, levels_at(aim, n))
                                       : shape_of_level(aim->texture, aim->level);
}

VEC_INLINE vu layer_start(const Aim *aim, Shape shape, uint64_t n) {
    return aim->layer ? shape.first + shape.layer_pitch * (vu)vi_load(&aim->layer->u[n]) : shape.first;
}

VEC_INLINE vf level_weight_at(const Aim *aim, uint64_t n) {
    return vf_from_int(level_weight(vi_load(&aim->levels->u[n]), aim->second_level));
}

static void aim_points(const Aim *shared, Taps *taps) {
    const Aim aim = *shared;
    VrsLaneMask outside = 0;
    EACH_OF (n, taps->vectors) {
        const Shape shape = shape_at(&aim, n);
        vi index[2];
        EACH_UNROLLED (k, 2) {
            const vi nearest = position(aim.axes[k], n, shape.size[k], 0) >> VRS_FILTER_BITS;
            index[k] = wrap(aim.axes[k], n, nearest, shape.size[k], &outside);
        }
        set_tap(aim.texture, taps, 0, n, layer_start(&aim, shape, n), shape.row_pitch, index[0], index[1]);
        vf_store(&taps->weights[0].f[n], level_weight_at(&aim, n) * (1.0f / FILTER_ONE));
    }
    taps->outside[0] = outside;
}

/* Sets the weights, which are exact, and the elements of the squares that lie inside. Gives the other lanes, and leaves
 * the index of each top left texel in `corner`. `plain` promises a 2D texture, linear lanes and no offsets. */
VEC_INLINE VrsLaneMask aim_squares(const Aim *shared, VrsLaneMask linear, bool plain, bool one_level, Taps *taps,
                                   VrsRow corner[2]) {
    const Aim aim = *shared;
    const Shape common = shape_of_level(aim.texture, one_level ? aim.level : 0);
    const VrsLaneMask linear_along[2] = {linear, aim.texture->dimensions > 1 ? linear : 0};
    VrsLaneMask at_edges = 0;
    EACH_OF (n, taps->vectors) {
        const Shape shape = one_level ? common : shape_at(&aim, n);
        vi index[2], beyond = {0};
        vf next[2];
        EACH_UNROLLED (k, 2) {
            const vi fixed = plain ? linear_position(unnormalize(aim.axes[k], n, shape.size[k]))
                                   : position(aim.axes[k], n, shape.size[k], linear_along[k]);
            index[k] = fixed >> VRS_FILTER_BITS;
            next[k] = vf_from_int(fixed & (FILTER_ONE - 1));
            beyond |= index[k] | (shape.size[k] - 2 - index[k]);
            vi_store(&corner[k].u[n], index[k]);
        }
        const vu top = layer_start(&aim, shape, n) + (vu)index[1] * shape.row_pitch + (vu)index[0];
        vi_store(&taps->elements[0].u[n], (vi)top & ~(beyond >> 31));
        vi_store(&taps->elements[2].u[n], (vi)(top + shape.row_pitch) & ~(beyond >> 31));
        at_edges |= lanes_of(vi_lt(beyond, vi_splat(0)), n);

        const vf weight = level_weight_at(&aim, n) * (1.0f / FILTER_ONE / FILTER_ONE / FILTER_ONE);
        const vf columns[2] = {weight * (FILTER_ONE - next[0]), weight * next[0]};
        EACH_UNROLLED (tap, SQUARE)
            vf_store(&taps->weights[tap].f[n], columns[tap & 1] * (tap & 2 ? next[1] : FILTER_ONE - next[1]));
    }
    return at_edges;
}

static void wrap_squares(const Aim *shared, const VrsRow corner[2], Taps *taps) {
    const Aim aim = *shared;
    VrsLaneMask outside[2][2] = {0};
    EACH_OF (n, taps->scattered) {
        const Shape shape = shape_at(&aim, n);
        const vu first = layer_start(&aim, shape, n);
        vi index[2][2];
        EACH_UNROLLED (k, 2)
            EACH_UNROLLED (side, 2)
                index[k][side] =
                    wrap(aim.axes[k], n, vi_load(&corner[k].u[n]) + side, shape.size[k], &outside[k][side]);
        EACH_UNROLLED (tap, SQUARE)
            set_tap(aim.texture, taps, tap, n, first, shape.row_pitch, index[0][tap & 1], index[1][tap >> 1]);
    }
    EACH_UNROLLED (tap, SQUARE)
        taps->outside[tap] = outside[0][tap & 1] | outside[1][tap >> 1];
}

static void wrap_squares_on_cube(const Aim *aim, const VrsRow *faces, const VrsRow corner[2], Taps *taps) {
    EACH_OF (n, taps->scattered) {
        const Shape shape = shape_at(aim, n);
        const vi size = shape.size[0], own_face = vi_load(&faces->u[n]);
        const vu first = layer_start(aim, shape, n);
        vm past_corner[SQUARE];
        vf missing = vf_splat(0);
        for (int tap = 0; tap < SQUARE; tap++) {
            vi index[2] = {vi_load(&corner[0].u[n]) + (tap & 1), vi_load(&corner[1].u[n]) + (tap >> 1)};
            const vm outside[2] = {vm_not(is_index(index[0], size)), vm_not(is_index(index[1], size))};
            vi face = own_face;
            if (vm_bits(outside[0] | outside[1]))
                cross_edges(size, outside, &face, index);
            set_tap(aim->texture, taps, tap, n, first + (vu)(face - own_face) * shape.layer_pitch, shape.row_pitch,
                    index[0], index[1]);
            past_corner[tap] = outside[0] & outside[1];
            missing = vf_select(past_corner[tap], vf_load(&taps->weights[tap].f[n]), missing);
        }
        /* A cube has no texel past a corner: the other three stand in for it equally. */
        for (int tap = 0; tap < SQUARE; tap++) {
            float *weight = &taps->weights[tap].f[n];
            vf_store(weight, vf_select(past_corner[tap], vf_splat(0), vf_load(weight) + missing / 3));
        }
    }
}

static void aim_slice(const Probe *probe, const Aim *aim, const Part *part, Taps *taps) {
    if (taps->count == 1) {
        aim_points(aim, taps);
        return;
    }
    const bool plain = probe->texture->dimensions > 1 && !(part->lanes & ~part->linear) && !aim->axes[0].offsets &&
                       !aim->axes[1].offsets;
    VrsRow corner[2];
    const VrsLaneMask at_edges = !plain ? aim_squares(aim, part->linear, false, false, taps, corner)
                                 : aim->level == LEVELS_DIFFER ? aim_squares(aim, 0, true, false, taps, corner)
                                                               : aim_squares(aim, 0, true, true, taps, corner);
    if (loads_pairs(probe->texture))
        taps->scattered = vectors_of(at_edges & part->lanes);
    if (taps->scattered && probe->texture->cube)
        wrap_squares_on_cube(aim, &probe->placement->face, corner, taps);
    else if (taps->scattered)
        wrap_squares(aim, corner, taps);
}

/* A slice of a 3D texture is as a layer, with a weight of its own. */
static void aim_in_depth(const Probe *probe, Aim aim, const Part *part, Taps *taps) {
    const Axis axis = axis_of(probe, 2);
    VrsRow slices, weights;
    VrsLaneMask outside = 0;
    EACH_OF (n, taps->vectors) {
        const vi size = level_size(probe->texture, 2, levels_at(&aim, n));
        const vi fixed = position(axis, n, size, part->linear);
        vi_store(&slices.u[n], wrap(axis, n, (fixed >> VRS_FILTER_BITS) + part->second_slice, size, &outside));
        vf_store(&weights.f[n], vf_from_int(level_weight(fixed, part->second_slice)) * (1.0f / FILTER_ONE));
    }
    aim.layer = &slices;
    aim_slice(probe, &aim, part, taps);
    for (uint32_t tap = 0; tap < taps->count; tap++) {
        taps->outside[tap] |= outside;
        EACH_OF (n, taps->vectors)
            vf_store(&taps->weights[tap].f[n], vf_load(&taps->weights[tap].f[n]) * vf_load(&weights.f[n]));
    }
}

void aim_taps(const Probe *probe, const Part *part, Taps *taps) {
    const Placement *placement = probe->placement;
    const Aim aim = {probe->texture,
                     {axis_of(probe, 0), axis_of(probe, 1)},
                     &placement->levels,
                     placement->layer,
                     placement->level == LEVELS_DIFFER ? LEVELS_DIFFER : placement->level + part->second_level,
                     part->second_level};
    taps->count = part->lanes & part->linear ? SQUARE : 1;
    taps->vectors = taps->scattered = vectors_of(part->lanes);
    memset(taps->outside, 0, sizeof taps->outside);
    if (probe->texture->dimensions == 3)
        aim_in_depth(probe, aim, part, taps);
    else
        aim_slice(probe, &aim, part, taps);
}
