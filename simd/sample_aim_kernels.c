/* From a probe's coordinates to the elements and weights of its taps.
 *
 * Most taps lie inside their level, where no address mode matters and one element tells of a whole square. The vectors
 * that have another kind are left to sample_wrap_kernels.c. */
#include "simd/sample_taps.h"

/* Gives the vectors that it could not aim. `one_level` promises that the lanes agree on the level, and `plain` that
 * coordinates are normalized and have no offsets. */
VEC_INLINE Vectors aim_inside(const Probe *probe, const Part *part, bool squares, bool one_level, bool plain,
                              Taps *taps) {
    const VrsTexture *texture = probe->texture;
    const VrsSampler *sampler = probe->sampler;
    const VrsRow *const coords[2] = {probe->coord[0], probe->coord[1]}, *const layer = part->layer;
    const VrsRow *const levels = &probe->placement->levels;
    const int second = part->second;
    const bool blends = probe->placement->blended;
    const Shape common = shape_of_level(texture, one_level ? probe->placement->level + second : 0);
    const int32_t repeats[2] = {-(sampler->address[0] == VRS_ADDRESS_REPEAT && !texture->cube),
                                -(sampler->address[1] == VRS_ADDRESS_REPEAT && !texture->cube)};
    VrsLaneMask left = 0;
    vi fractions = {0};
    EACH_OF (n, taps->vectors) {
        const Shape shape = one_level ? common : shape_of_levels(texture, level_number(vi_load(&levels->u[n]), second));
        vf coord[2] = {vf_load(&coords[0]->f[n]), vf_load(&coords[1]->f[n])};
        if (repeats[0] | repeats[1])
            EACH_UNROLLED (k, 2)
                coord[k] -= (vf)((vi)vf_floor(coord[k]) & repeats[k]);
        vi fixed[2], beyond = {0};
        vu index[2];
        EACH_UNROLLED (k, 2) {
            const vi size = shape.size[k];
            const vf scale =
                plain || !sampler->unnormalized ? vf_from_int(size << VRS_FILTER_BITS) : vf_splat(FILTER_ONE);
            fixed[k] = squares ? linear_inside(coord[k], scale, size, &beyond)
                               : nearest_inside(coord[k], scale, size, &beyond);
            index[k] = (vu)fixed[k] >> VRS_FILTER_BITS;
            if (!plain && probe->lookup->offset[k] && !texture->cube) {
                index[k] += (vu)texel_offset(probe->lookup->offset[k], n);
                beyond |= (vi)index[k] | (size - 1 - (int)squares - (vi)index[k]);
            }
        }
        vu element = shape.first + index[1] * shape.row_pitch + index[0];
        if (layer)
            element += shape.layer_pitch * (vu)vi_load(&layer->u[n]);
        vi_store(&taps->elements[0].u[n], (vi)element & ~(beyond >> 31));
        left |= lanes_of(vi_lt(beyond, vi_splat(0)), n);
        if (squares) {
            vi_store(&taps->elements[2].u[n], (vi)(element + shape.row_pitch) & ~(beyond >> 31));
            fractions |= fixed[0] | fixed[1];
            if (blends)
                weigh_square(taps, n, level_weight(vi_load(&levels->u[n]), second), fixed);
            else
                weigh_square(taps, n, vi_splat(FILTER_ONE), fixed);
        }
    }
    left &= part->lanes;
    /* A pass over a whole image often looks at the centres of texels, where only the first tap has weight. */
    if (squares && !left && part->may_drop_taps && is_all(vi_eq(fractions & (FILTER_ONE - 1), vi_splat(0))))
        taps->count = 1;
    return vectors_of(left);
}

VEC_INLINE Vectors aim_inside_as_needed(const Probe *probe, const Part *part, bool squares, Taps *taps) {
    const VrsSampler *sampler = probe->sampler;
    if (probe->texture->decode_block || probe->texture->dimensions == 1)
        return taps->vectors;
    if (sampler->unnormalized &&
        (sampler->address[0] < VRS_ADDRESS_CLAMP_TO_EDGE || sampler->address[1] < VRS_ADDRESS_CLAMP_TO_EDGE))
        return taps->vectors;
    if (sampler->unnormalized || probe->lookup->offset[0] || probe->lookup->offset[1])
        return probe->placement->level == LEVELS_DIFFER ? taps->vectors
                                                        : aim_inside(probe, part, squares, true, false, taps);
    return probe->placement->level == LEVELS_DIFFER ? aim_inside(probe, part, squares, false, true, taps)
                                                    : aim_inside(probe, part, squares, true, true, taps);
}

void aim_taps(const Probe *probe, const Part *part, Taps *taps) {
    const bool squares = part->lanes & part->linear, mixed = squares && part->lanes & ~part->linear;
    begin_taps(taps, probe->lookup, part->lanes, squares ? SQUARE : 1);
    const Vectors left = mixed     ? taps->vectors
                         : squares ? aim_inside_as_needed(probe, part, true, taps)
                                   : aim_inside_as_needed(probe, part, false, taps);
    if (taps->count == SQUARE)
        taps->scattered = left;
    if (left && squares)
        wrap_squares(probe, part, left, taps);
    else if (left)
        wrap_points(probe, part, left, taps);
}
