/* Going through those vectors of a row that have an active lane. */
#pragma once
#include "simd/vec.h"

/* A set of vectors, each as the bit of its first lane. */
typedef VrsLaneMask Vectors;

#define ALL_VECTORS (UINT64_MAX / ((1u << VEC_WIDTH) - 1))

VEC_INLINE Vectors vectors_of(VrsLaneMask lanes) {
    /* A carry into a vector's last bit tells of any lane below it. */
    const VrsLaneMask last = ALL_VECTORS << (VEC_WIDTH - 1);
    return ((((lanes & ~last) + ~last) | lanes) & last) >> (VEC_WIDTH - 1);
}

/* `n` is the first lane of each. NOLINTBEGIN(bugprone-macro-parentheses): it is declared */
#define EACH_OF(n, vectors)                                                                                            \
    for (uint64_t n##_left = (vectors), n; n##_left && ((n) = __builtin_ctzll(n##_left), true);                        \
         n##_left &= n##_left - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

/* For a constant count. NOLINTNEXTLINE(bugprone-macro-parentheses): `k` is declared */
#define EACH_UNROLLED(k, count) _Pragma("GCC unroll 16") for (int k = 0; (k) < (count); (k)++)

VEC_INLINE VrsLaneMask lanes_of(vm mask, uint64_t n) {
    return (VrsLaneMask)vm_bits(mask) << n;
}

VEC_INLINE bool is_all(vm mask) {
    return vm_bits(mask) == (1u << VEC_WIDTH) - 1;
}

VEC_INLINE void fill_row(VrsRow *row, uint32_t bits) {
    EACH_UNROLLED (k, VRS_LANES / VEC_WIDTH)
        vi_store(&row->u[k * VEC_WIDTH], vi_splat((int32_t)bits));
}

VEC_INLINE void copy_row(VrsRow *to, const VrsRow *from) {
    EACH_UNROLLED (k, VRS_LANES / VEC_WIDTH)
        vi_store(&to->u[k * VEC_WIDTH], vi_load(&from->u[k * VEC_WIDTH]));
}

/* The lanes in which the bits of `mask` are those of `value`. */
VEC_INLINE VrsLaneMask lanes_that_match(const VrsRow *row, int32_t mask, int32_t value) {
    VrsLaneMask lanes = 0;
    EACH_UNROLLED (k, VRS_LANES / VEC_WIDTH)
        lanes |= lanes_of(vi_eq(vi_load(&row->u[k * VEC_WIDTH]) & mask, vi_splat(value & mask)), k * VEC_WIDTH);
    return lanes;
}

/* Whether `lanes`, which is not empty, all have the same bits under `mask`. */
VEC_INLINE bool lanes_agree(const VrsRow *row, int32_t mask, VrsLaneMask lanes) {
    return !(lanes & ~lanes_that_match(row, mask, row->i[__builtin_ctzll(lanes)]));
}
