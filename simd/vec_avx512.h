/* The primitives of vec.h for AVX-512 F, BW, DQ and VL. */
#pragma once
#include <immintrin.h>

typedef __mmask16 vm;

// clang-format off
VEC_INLINE vm vm_from_bits(uint64_t bits) { return (vm)bits; }
VEC_INLINE uint32_t vm_bits(vm mask) { return mask; }
VEC_INLINE vm vm_not(vm mask) { return (vm)~mask; }
VEC_INLINE vi vi_select(vm mask, vi a, vi b) { return (vi)_mm512_mask_blend_ps(mask, (vf)b, (vf)a); }
VEC_INLINE vm vf_eq(vf a, vf b) { return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ); }
VEC_INLINE vm vf_lt(vf a, vf b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
VEC_INLINE vm vf_le(vf a, vf b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
VEC_INLINE vm vi_eq(vi a, vi b) { return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b); }
VEC_INLINE vm vi_lt(vi a, vi b) { return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b); }
VEC_INLINE vi vi_min(vi a, vi b) { return (vi)_mm512_min_epi32((__m512i)a, (__m512i)b); }
VEC_INLINE vi vi_max(vi a, vi b) { return (vi)_mm512_max_epi32((__m512i)a, (__m512i)b); }
VEC_INLINE vf vf_min(vf a, vf b) { return _mm512_min_ps(a, b); }
VEC_INLINE vf vf_max(vf a, vf b) { return _mm512_max_ps(a, b); }
VEC_INLINE vf vf_fma(vf a, vf b, vf c) { return _mm512_fmadd_ps(a, b, c); }
VEC_INLINE vf vf_sqrt(vf a) { return _mm512_sqrt_ps(a); }
VEC_INLINE vf vf_floor(vf a) { return _mm512_roundscale_ps(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC); }
VEC_INLINE vf vf_round(vf a) { return _mm512_roundscale_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC); }
VEC_INLINE vi vi_truncate(vf a) { return (vi)_mm512_cvttps_epi32(a); }
VEC_INLINE vi vi_round(vf a) { return (vi)_mm512_cvtps_epi32(a); }
VEC_INLINE vi vi_load_bytes(const uint8_t *from) { return (vi)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)from)); }
VEC_INLINE void vi_store_masked(void *to, vm mask, vi value) { _mm512_mask_storeu_ps(to, mask, (vf)value); }
VEC_INLINE vi vi_gather(const void *base, vi offset) { return (vi)_mm512_i32gather_epi32((__m512i)offset, base, 1); }
VEC_INLINE vi vi_lookup16(const void *table, vi index) { return (vi)_mm512_permutexvar_ps((__m512i)index, vf_load(table)); }
// clang-format on
