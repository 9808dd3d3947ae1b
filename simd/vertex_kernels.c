#include "simd/quad.h"
#include "simd/vec.h"
#include "simd/vertex.h"

VEC_INLINE vi bit_where(vm mask, int32_t bit) {
    return vi_select(mask, vi_splat(bit), vi_splat(0));
}

static void project(const VrsViewportTransform *viewport, const VrsRow *const position[4], uint32_t lanes,
                    VrsProjectedRows *out) {
    const vf low = vf_splat(VRS_GUARD_LOW), high = vf_splat(VRS_GUARD_HIGH), zero = vf_splat(0);
    for (uint32_t lane = 0; lane < lanes; lane += VEC_WIDTH) {
        const vf w = vf_load(position[3]->f + lane), z = vf_load(position[2]->f + lane), inverse_w = 1.0f / w;
        const vf depth = z * inverse_w * viewport->scale[2] + viewport->offset[2];
        vm placed = vf_lt(zero, inverse_w) & vf_lt(vf_abs(depth), vf_splat(__builtin_inff()));
        vi outside = vi_splat(0);
#pragma GCC unroll 2
        for (int axis = 0; axis < 2; axis++) {
            vf clip = vf_load(position[axis]->f + lane);
            vf pixel = clip * inverse_w * viewport->scale[axis] + viewport->offset[axis];
            outside |= bit_where(vf_lt(clip, -w), 1 << 2 * axis) | bit_where(vf_lt(w, clip), 2 << 2 * axis);
            placed &= vf_le(low, pixel) & vf_le(pixel, high);
            vi_store((axis ? &out->y : &out->x)->i + lane, vi_round(vf_clamp(pixel, low, high) * (float)VRS_SUBPIXELS));
        }
        if (viewport->clips_depth)
            outside |= bit_where(vf_lt(z, viewport->negative_one_to_one ? -w : zero), VRS_OUTSIDE_NEAR) |
                       bit_where(vf_lt(w, z), VRS_OUTSIDE_FAR);
        vi_store(out->outside.i + lane, outside | bit_where(vm_not(placed), VRS_OUTSIDE_GUARD));
        vf_store(out->z.f + lane, depth);
        vf_store(out->inverse_w.f + lane, inverse_w);
    }
}

static void to_records(const VrsRow *const *rows, uint32_t count, uint32_t lanes, void *records) {
    for (uint32_t word = 0; word < count; word += 4) {
        const float *const four[] = {rows[word]->f, rows[word + 1]->f, rows[word + 2]->f, rows[word + 3]->f};
        for (uint32_t lane = 0; lane < lanes; lane += 4)
            vrs_quad_scatter(four, lane, (float *)records + word, count);
    }
}

static uint32_t number_range(const uint32_t *indices, uint32_t count, uint32_t first_number, uint32_t *lowest,
                             uint16_t *numbers) {
    typedef uint16_t Halves __attribute__((vector_size(2 * VEC_WIDTH)));
    /* The last vector overlaps the one before, rather than pass the end. */
    const uint32_t last = count - VEC_WIDTH;
    vi low = vi_load(indices + last), high = low;
    for (uint32_t at = 0; at < last; at += VEC_WIDTH) {
        low = vi_min(low, vi_load(indices + at));
        high = vi_max(high, vi_load(indices + at));
    }
    int32_t first = low[0], end = high[0];
    for (int n = 1; n < VEC_WIDTH; n++) {
        first = low[n] < first ? low[n] : first;
        end = high[n] > end ? high[n] : end;
    }
    *lowest = (uint32_t)first;
    for (uint32_t next = 0; next < count; next += VEC_WIDTH) {
        const uint32_t at = next < last ? next : last;
        const Halves halves = __builtin_convertvector((vu)vi_load(indices + at) + (first_number - *lowest), Halves);
        memcpy(numbers + at, &halves, sizeof halves);
    }
    return (uint32_t)end - *lowest < count ? (uint32_t)end - *lowest + 1 : count + 1;
}

const VrsVertexKernels VRS_PER_ISA(vrs_vertex_kernels) = {project, to_records, number_range};
