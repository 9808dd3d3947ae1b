/* Moving a primitive's vertices gives a point the value that the unmoved one has at a point nearby: as far away as the
 * vertices moved, each counted by its weight. So all errors of position become a reach, over which an input changes by
 * its slope. */
#include "simd/ranges_output.h"

VEC_INLINE vf plane_at(VrsPlane plane, vf dx, vf dy) {
    return vf_fma(vf_splat(plane.dx), dx, vf_fma(vf_splat(plane.dy), dy, vf_splat(plane.at)));
}

VEC_INLINE vm lanes_between(uint32_t lane, uint32_t first, uint32_t end) {
    const vi lanes = vi_iota() + (int32_t)lane;
    return vm_not(vi_lt(lanes, vi_splat((int32_t)first))) & vi_lt(lanes, vi_splat((int32_t)end));
}

/* The most that the sizes of the moved corners' weights sum to. That is 1 at a point that they cover. Outside, it has
 * no bound if the moves may flatten the triangle. */
VEC_INLINE vf extrapolation(const VrsLoosePrimitive *primitive, vf dx, vf dy, const vf moves[2]) {
    const vf second = plane_at(primitive->corners[0], dx, dy), third = plane_at(primitive->corners[1], dx, dy);
    const vf sum = vf_abs(second) + vf_abs(third) + vf_abs(1.0f - second - third);
    const vf left = 1.0f - moves[0] * primitive->steepness[0] - moves[1] * primitive->steepness[1];
    return vf_select(vf_lt(sum, vf_splat(1 + VRS_FIXED_FUNCTION_ERROR)), sum, sum / vf_max(left, vf_splat(0)));
}

static void weigh(const VrsLoosePrimitive *primitive, const VrsRow place[2], const VrsRow *freedom, bool perspective,
                  uint32_t first, uint32_t end, VrsWeightRanges *out) {
    const VrsWeights *from = &primitive->weights;
    const VrsPlane planes[2] = {from->second, from->third};
    for (uint32_t lane = first & -VEC_WIDTH; lane < end; lane += VEC_WIDTH) {
        const vm own = lanes_between(lane, first, end);
        const vf dx = vf_load(place[0].f + lane) - from->x, dy = vf_load(place[1].f + lane) - from->y;
        const vf inverse_w = plane_at(from->inverse_w, dx, dy);
        const vf over_w[2] = {plane_at(planes[0], dx, dy), plane_at(planes[1], dx, dy)};
        vf reach[2];
        for (int axis = 0; axis < 2; axis++) {
            const float *errors = primitive->errors[axis];
            reach[axis] = vf_abs(inverse_w - over_w[0] - over_w[1]) * errors[0] + vf_abs(over_w[0]) * errors[1] +
                          vf_abs(over_w[1]) * errors[2] + primitive->snapping[axis];
        }
        const vf spread = extrapolation(primitive, dx, dy, reach);
        for (int axis = 0; axis < 2; axis++) {
            reach[axis] = reach[axis] * spread + (freedom ? vf_load(freedom[axis].f + lane) : vf_splat(0));
            reach[axis] = vf_min(reach[axis], vf_splat(VRS_GUARD_HIGH - VRS_GUARD_LOW));
            vi_store_masked(out->reach[axis].u + lane, own, (vi)reach[axis]);
        }
        /* The least 1 / w within reach makes the changes a bound, and not only a tangent. */
        const vf least = vf_abs(inverse_w) - reach[0] * __builtin_fabsf(from->inverse_w.dx) -
                         reach[1] * __builtin_fabsf(from->inverse_w.dy);
        const vf largest_w = 1.0f / vf_max(least, vf_splat(0));
        vf rest = vf_splat(1), rest_changes[2] = {vf_splat(0), vf_splat(0)};
        for (int n = 0; n < 2; n++) {
            const vf weight = perspective ? over_w[n] / inverse_w : over_w[n] * primitive->w[n];
            const vf changes[2] = {reach[0] * (perspective ? (planes[n].dx - weight * from->inverse_w.dx) * largest_w
                                                           : vf_splat(planes[n].dx * primitive->w[n])),
                                   reach[1] * (perspective ? (planes[n].dy - weight * from->inverse_w.dy) * largest_w
                                                           : vf_splat(planes[n].dy * primitive->w[n]))};
            vi_store_masked(out->weights[n].u + lane, own, (vi)weight);
            vi_store_masked(out->sizes[n + 1].u + lane, own,
                            (vi)(vf_abs(weight) + vf_abs(changes[0]) + vf_abs(changes[1])));
            rest -= weight;
            for (int axis = 0; axis < 2; axis++) {
                vi_store_masked(out->changes[axis][n].u + lane, own, (vi)changes[axis]);
                rest_changes[axis] += changes[axis];
            }
        }
        vi_store_masked(out->sizes[0].u + lane, own,
                        (vi)(vf_abs(rest) + vf_abs(rest_changes[0]) + vf_abs(rest_changes[1])));
    }
}

static void interpolate(const VrsWeightRanges *ranges, const VrsVertexRange *const vertices[3], float error,
                        uint32_t first, uint32_t end, VrsRow *low, VrsRow *high) {
    float middle[3], radius[3];
    for (int n = 0; n < 3; n++) {
        middle[n] = 0.5f * vertices[n]->low + 0.5f * vertices[n]->high;
        radius[n] = 0.5f * vertices[n]->high - 0.5f * vertices[n]->low;
        radius[n] += (__builtin_fabsf(middle[n]) + radius[n]) * error;
    }
    /* Our own sum and the reference's start from the first vertex, however little that weighs. */
    const float rounding = 4 * FLT_EPSILON * __builtin_fabsf(middle[0]);
    radius[1] += rounding;
    radius[2] += rounding;
    const vf second = vf_splat(middle[1] - middle[0]), third = vf_splat(middle[2] - middle[0]);
    for (uint32_t lane = first & -VEC_WIDTH; lane < end; lane += VEC_WIDTH) {
        const vf value = vf_fma(third, vf_load(ranges->weights[1].f + lane),
                                vf_fma(second, vf_load(ranges->weights[0].f + lane), vf_splat(middle[0])));
        vf width = vf_splat(0);
        for (int axis = 0; axis < 2; axis++)
            width += vf_abs(vf_fma(third, vf_load(ranges->changes[axis][1].f + lane),
                                   second * vf_load(ranges->changes[axis][0].f + lane)));
        for (int n = 0; n < 3; n++)
            width = vf_fma(vf_splat(radius[n]), vf_load(ranges->sizes[n].f + lane), width);
        const Range range = without_nan((Range){value - width, value + width});
        const vm own = lanes_between(lane, first, end);
        vi_store_masked(low->u + lane, own, (vi)range.low);
        vi_store_masked(high->u + lane, own, (vi)range.high);
    }
}

static void write_depth(const VrsDepthRange *range, const VrsBlockPositions *positions, uint32_t x, uint32_t y,
                        uint32_t sure, uint32_t possible, uint32_t *low, uint32_t *high) {
    const vf least = vf_splat(range->limits[0]), most = vf_splat(range->limits[1]);
    for (int lane = 0; lane < VRS_BLOCK_LANES; lane += VEC_WIDTH) {
        const vf dx = vf_from_int(vi_load(positions->x + lane)) * (1.0f / VRS_SAMPLE_STEPS) + (float)x;
        const vf dy = vf_from_int(vi_load(positions->y + lane)) * (1.0f / VRS_SAMPLE_STEPS) + (float)y;
        const vf below = vf_clamp(plane_at(range->low, dx, dy), least, most);
        const vf above = vf_max(vf_min(plane_at(range->high, dx, dy), most), least);
        const vi first = range->scale != 0 ? vi_truncate(below * range->scale) : (vi)below;
        const vi last = range->scale != 0 ? vi_truncate(ceiling(above * range->scale)) : (vi)above;
        const vm replaces = vm_from_bits(sure >> lane), writes = vm_from_bits(possible >> lane);
        vi_store_masked(low + lane, writes, vi_select(replaces, first, vi_min(first, vi_load(low + lane))));
        vi_store_masked(high + lane, writes, vi_select(replaces, last, vi_max(last, vi_load(high + lane))));
    }
}

static VrsLaneMask nonzero(const VrsRow *row, uint32_t bits) {
    VrsLaneMask lanes = 0;
    for (int lane = 0; lane < VRS_LANES; lane += VEC_WIDTH)
        lanes |= (VrsLaneMask)vm_bits(vm_not(vi_eq(vi_load(row->u + lane) & (int32_t)bits, vi_splat(0)))) << lane;
    return lanes;
}

const VrsRangeKernels VRS_PER_ISA(vrs_range_kernels) = {weigh,   interpolate, write_depth, take,
                                                        convert, blend,       average,     nonzero};
