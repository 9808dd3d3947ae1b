/* The primitives of vec.h for AVX2 with FMA. */
#pragma once
#include <immintrin.h>

typedef vi vm;

// clang-format off
VEC_INLINE uint32_t vm_bits(vm mask) { return (uint32_t)_mm256_movemask_ps((vf)mask); }
VEC_INLINE vm vm_not(vm mask) { return ~mask; }
VEC_INLINE vi vi_select(vm mask, vi a, vi b) { return (vi)_mm256_blendv_ps((vf)b, (vf)a, (vf)mask); }
VEC_INLINE vm vf_eq(vf a, vf b) { return a == b; }
VEC_INLINE vm vf_lt(vf a, vf b) { return a < b; }
VEC_INLINE vm vf_le(vf a, vf b) { return a <= b; }
VEC_INLINE vm vi_eq(vi a, vi b) { return a == b; }
VEC_INLINE vm vi_lt(vi a, vi b) { return a < b; }
VEC_INLINE vi vi_min(vi a, vi b) { return (vi)_mm256_min_epi32((__m256i)a, (__m256i)b); }
VEC_INLINE vi vi_max(vi a, vi b) { return (vi)_mm256_max_epi32((__m256i)a, (__m256i)b); }
VEC_INLINE vf vf_min(vf a, vf b) { return _mm256_min_ps(a, b); }
VEC_INLINE vf vf_max(vf a, vf b) { return _mm256_max_ps(a, b); }
VEC_INLINE vf vf_fma(vf a, vf b, vf c) { return _mm256_fmadd_ps(a, b, c); }
VEC_INLINE vf vf_sqrt(vf a) { return _mm256_sqrt_ps(a); }
VEC_INLINE vf vf_floor(vf a) { return _mm256_round_ps(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC); }
VEC_INLINE vf vf_round(vf a) { return _mm256_round_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC); }
VEC_INLINE vi vi_truncate(vf a) { return (vi)_mm256_cvttps_epi32(a); }
VEC_INLINE vi vi_round(vf a) { return (vi)_mm256_cvtps_epi32(a); }
VEC_INLINE vi vi_load_bytes(const uint8_t *from) { return (vi)_mm256_cvtepu8_epi32(_mm_loadu_si64(from)); }
VEC_INLINE void vi_store_masked(void *to, vm mask, vi value) { vi_store(to, vi_select(mask, value, vi_load(to))); }
VEC_INLINE vi vi_gather(const void *base, vi offset) { return (vi)_mm256_i32gather_epi32(base, (__m256i)offset, 1); }
// clang-format on

VEC_INLINE vm vm_from_bits(uint64_t bits) {
    const vi bit = {1, 2, 4, 8, 16, 32, 64, 128};
    return (vi_splat((int32_t)bits) & bit) == bit;
}

VEC_INLINE vi vi_lookup16(const void *table, vi index) {
    vf low = _mm256_permutevar8x32_ps(vf_load(table), (__m256i)index);
    vf high = _mm256_permutevar8x32_ps(vf_load((const float *)table + 8), (__m256i)index);
    return (vi)_mm256_blendv_ps(low, high, (vf)((vu)index << 28));
}
