/* Aiming taps anywhere: under each address mode, across a cube's edges, and with the filter chosen by each lane. */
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

/* The first texel in fixed point, not yet wrapped. The fraction is the weight of the next. */
VEC_INLINE vi position(Axis axis, uint64_t n, vi size, VrsLaneMask linear) {
    const vf unnormalized = unnormalize(axis, n, size);
    vi fixed = vi_round(unnormalized) - FILTER_ONE / 2;
    if (~linear) {
        vi nearest = vi_truncate(vf_floor(unnormalized)) & -FILTER_ONE;
        if (axis.cube)
            nearest = vi_min(nearest, (size - 1) << VRS_FILTER_BITS);
        fixed = vi_select(vm_from_bits(linear >> n), fixed, nearest);
    }
    return axis.offsets ? fixed + texel_offset(axis.offsets, n) * FILTER_ONE : fixed;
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

/* The first element of each lane's layer is that of the shape. */
VEC_INLINE Shape shape_at(const Probe *probe, const Part *part, uint64_t n) {
    const Placement *placement = probe->placement;
    Shape shape = placement->level == LEVELS_DIFFER
                      ? shape_of_levels(probe->texture, level_number(vi_load(&placement->levels.u[n]), part->second))
                      : shape_of_level(probe->texture, placement->level + part->second);
    if (part->layer)
        shape.first += shape.layer_pitch * (vu)vi_load(&part->layer->u[n]);
    return shape;
}

void wrap_points(const Probe *restrict probe, const Part *restrict part, Vectors vectors, Taps *restrict taps) {
    const Axis axes[2] = {axis_of(probe, 0), axis_of(probe, 1)};
    VrsLaneMask outside = 0;
    EACH_OF (n, vectors) {
        const Shape shape = shape_at(probe, part, n);
        vi index[2];
        EACH_UNROLLED (k, 2)
            index[k] =
                wrap(axes[k], n, position(axes[k], n, shape.size[k], 0) >> VRS_FILTER_BITS, shape.size[k], &outside);
        set_tap(probe->texture, taps, 0, n, shape.first, shape.row_pitch, index[0], index[1]);
    }
    taps->outside[0] = outside;
}

static void wrap_on_cube(const Probe *probe, const Shape *shape, uint64_t n, const vi corner[2], Taps *taps) {
    const vi size = shape->size[0], own_face = vi_load(&probe->placement->face.u[n]);
    vm past_corner[SQUARE];
    vf missing = vf_splat(0);
    for (int tap = 0; tap < SQUARE; tap++) {
        vi index[2] = {corner[0] + (tap & 1), corner[1] + (tap >> 1)}, face = own_face;
        const vm outside[2] = {vm_not(is_index(index[0], size)), vm_not(is_index(index[1], size))};
        if (vm_bits(outside[0] | outside[1]))
            cross_edges(size, outside, &face, index);
        set_tap(probe->texture, taps, tap, n, shape->first + (vu)(face - own_face) * shape->layer_pitch,
                shape->row_pitch, index[0], index[1]);
        past_corner[tap] = outside[0] & outside[1];
        missing = vf_select(past_corner[tap], vf_load(&taps->weights[tap].f[n]), missing);
    }
    /* A cube has no texel past a corner: the other three stand in for it equally. */
    for (int tap = 0; tap < SQUARE; tap++) {
        float *weight = &taps->weights[tap].f[n];
        vf_store(weight, vf_select(past_corner[tap], vf_splat(0), vf_load(weight) + missing / 3));
    }
}

void wrap_squares(const Probe *restrict probe, const Part *restrict part, Vectors vectors, Taps *restrict taps) {
    const Axis axes[2] = {axis_of(probe, 0), axis_of(probe, 1)};
    const VrsLaneMask linear[2] = {part->linear, probe->texture->dimensions > 1 ? part->linear : 0};
    VrsLaneMask outside[2][2] = {0};
    EACH_OF (n, vectors) {
        const Shape shape = shape_at(probe, part, n);
        vi fixed[2], index[2][2];
        EACH_UNROLLED (k, 2)
            fixed[k] = position(axes[k], n, shape.size[k], linear[k]);
        weigh_square(taps, n, level_weight(vi_load(&probe->placement->levels.u[n]), part->second), fixed);
        if (axes[0].cube) {
            const Shape on_face = shape;
            wrap_on_cube(probe, &on_face, n, (vi[]){fixed[0] >> VRS_FILTER_BITS, fixed[1] >> VRS_FILTER_BITS}, taps);
            continue;
        }
        EACH_UNROLLED (k, 2)
            EACH_UNROLLED (side, 2)
                index[k][side] =
                    wrap(axes[k], n, (fixed[k] >> VRS_FILTER_BITS) + side, shape.size[k], &outside[k][side]);
        EACH_UNROLLED (tap, SQUARE)
            set_tap(probe->texture, taps, tap, n, shape.first, shape.row_pitch, index[0][tap & 1], index[1][tap >> 1]);
    }
    EACH_UNROLLED (tap, SQUARE)
        taps->outside[tap] = outside[0][tap & 1] | outside[1][tap >> 1];
}

VrsLaneMask wrap_slices(const Probe *probe, const Part *part, int next, VrsRow *slices, VrsRow *weights) {
    const Axis axis = axis_of(probe, 2);
    VrsLaneMask outside = 0;
    EACH_OF (n, vectors_of(part->lanes)) {
        const vi level = level_number(vi_load(&probe->placement->levels.u[n]), part->second);
        const vi size = level_size(
            probe->texture, 2,
            probe->placement->level == LEVELS_DIFFER ? level : vi_splat(probe->placement->level + part->second));
        const vi fixed = position(axis, n, size, part->linear);
        vi_store(&slices->u[n], wrap(axis, n, (fixed >> VRS_FILTER_BITS) + next, size, &outside));
        vf_store(&weights->f[n], vf_from_int(level_weight(fixed, next)) * (1.0f / FILTER_ONE));
    }
    return outside;
}
