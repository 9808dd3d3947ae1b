/* The thin vector layer that every kernel is written over.
 *
 * vf, vi and vu hold VEC_WIDTH floats, signed and unsigned integers. C's arithmetic, bit and shift operators work on
 * them, and a cast between them keeps the bits. vm is a mask with one truth value per element; combine masks with
 * & | ^ and vm_not(). Each function gives the same bits on every instruction set, except for the sign and payload of a
 * NaN: pass a float through vf_canonical() wherever its bits become visible. */
#pragma once
#include "simd/row.h"

#include <stdbool.h>
#include <string.h>

#if defined(VRS_COMPILE_AVX512)
#define VEC_WIDTH 16
#define VRS_PER_ISA(name) name##_avx512
#define VEC_PRIMITIVES "simd/vec_avx512.h"
#elif defined(VRS_COMPILE_AVX2)
#define VEC_WIDTH 8
#define VRS_PER_ISA(name) name##_avx2
#define VEC_PRIMITIVES "simd/vec_avx2.h"
#elif defined(VRS_COMPILE_NEON)
#define VEC_WIDTH 4
#define VRS_PER_ISA(name) name##_neon
#define VEC_PRIMITIVES "simd/vec_neon.h"
#else
#define VEC_WIDTH 1
#define VRS_PER_ISA(name) name##_scalar
#define VEC_PRIMITIVES "simd/vec_scalar.h"
#endif

/* Builds that are only for checking leave inlining to the compiler, which keeps them quick to compile. */
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && !defined(VRS_QUICK_BUILD)
#define VEC_INLINE static inline __attribute__((always_inline))
#else
#define VEC_INLINE static inline
#endif

typedef float vf __attribute__((vector_size(4 * VEC_WIDTH)));
typedef int32_t vi __attribute__((vector_size(4 * VEC_WIDTH)));
typedef uint32_t vu __attribute__((vector_size(4 * VEC_WIDTH)));
typedef uint16_t vh __attribute__((vector_size(4 * VEC_WIDTH))); /* two halves to an element */
typedef int32_t vp __attribute__((vector_size(16)));             /* a piece of a vector: four elements */

/* Loads and stores need no alignment. */
VEC_INLINE vi vi_load(const void *from) {
    vi value;
    memcpy(&value, from, sizeof value);
    return value;
}

VEC_INLINE void vi_store(void *to, vi value) {
    memcpy(to, &value, sizeof value);
}

VEC_INLINE vf vf_load(const void *from) {
    return (vf)vi_load(from);
}

VEC_INLINE void vf_store(void *to, vf value) {
    vi_store(to, (vi)value);
}

VEC_INLINE vi vi_splat(int32_t value) {
    return value - (vi){0};
}

VEC_INLINE vf vf_splat(float value) {
    return value - (vf){0};
}

/* 0, 1, 2, ... */
VEC_INLINE vi vi_iota(void) {
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vi_load(numbers);
}

VEC_INLINE vf vf_from_int(vi value) {
    return __builtin_convertvector(value, vf);
}

/* Each instruction set supplies:
 *   vm_from_bits, vm_bits        element n is bit n; higher bits are ignored
 *   vm_not, vi_select            vi_select(m, a, b) is m ? a : b
 *   vf_eq, vf_lt, vf_le          false where either side is NaN
 *   vi_eq, vi_lt, vi_min, vi_max
 *   vf_min, vf_max               a < b ? a : b and a > b ? a : b, so b where either is NaN
 *   vf_fma, vf_sqrt              correctly rounded
 *   vf_floor, vf_round           the latter to the nearest even
 *   vi_truncate, vi_round        only for values that fit an int32_t; clamp first
 *   vi_load_bytes                one unsigned byte per element
 *   vi_store_masked              may rewrite the other elements with what they hold
 *   vi_gather                    32-bit words at byte offsets
 *   vi_lookup16                  table[index], for a table of 16 words and indices from 0 to 15
 *   vf_from_half, vi_to_half     a half float in the low 16 bits, the others zero; rounds to the nearest even
 *   vf_load_halves               VEC_WIDTH half floats that lie side by side
 *   vf_load_quads                4 * VEC_WIDTH floats: an element of corners[n] is lane n of a quad, in an order that
 *   vf_store_quads               the latter undoes as it writes each element to all four lanes of its quad
 *   vh_load_pairs                two words per element: `low` gets their low halves and `high` their high halves
 *   vh_scale                     (a * b + 2^14) >> 15, signed; not for two factors of -2^15
 *   vh_min, vh_subtract_to_zero  unsigned
 *   vh_merge                     the low half of each element of `low`, and the high half of each of `high`
 *   vi_dot_halves                the sum of the two signed products in each element
 * and, unless VEC_WIDTH is 1, for gather.h:
 *   vi_join                      a vector from its pieces
 *   vi_unzip                     in each piece, the even elements of a and then those of b; and the odd ones
 *   vh_zip                       in each piece, the first four halves of a and b by turns; and the last four */
#include VEC_PRIMITIVES

VEC_INLINE vf vf_select(vm mask, vf a, vf b) {
    return (vf)vi_select(mask, (vi)a, (vi)b);
}

VEC_INLINE vf vf_abs(vf value) {
    return (vf)((vi)value & INT32_MAX);
}

/* NaN gives `low`. */
VEC_INLINE vf vf_clamp(vf value, vf low, vf high) {
    return vf_min(vf_max(value, low), high);
}

VEC_INLINE vf vf_saturate(vf value) {
    return vf_clamp(value, vf_splat(0), vf_splat(1));
}

VEC_INLINE vf vf_canonical(vf value) {
    return vf_select(vf_eq(value, value), value, (vf)vi_splat(0x7fc00000));
}

/* At least the first `lanes` lanes. */
VEC_INLINE void vec_fill(VrsRow *row, uint32_t bits, uint32_t lanes) {
    for (uint32_t n = 0; n < lanes; n += VEC_WIDTH)
        vi_store(&row->u[n], vi_splat((int32_t)bits));
}
