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

/* Transposes within each 128 bits. */
VEC_INLINE void vf_load_quads(const float *from, vf corners[4]) {
    vf a = vf_load(from), b = vf_load(from + VEC_WIDTH);
    vf c = vf_load(from + 2 * VEC_WIDTH), d = vf_load(from + 3 * VEC_WIDTH);
    vf top[2] = {_mm512_unpacklo_ps(a, b), _mm512_unpacklo_ps(c, d)};
    vf bottom[2] = {_mm512_unpackhi_ps(a, b), _mm512_unpackhi_ps(c, d)};
    corners[0] = _mm512_shuffle_ps(top[0], top[1], 0x44);
    corners[1] = _mm512_shuffle_ps(top[0], top[1], 0xee);
    corners[2] = _mm512_shuffle_ps(bottom[0], bottom[1], 0x44);
    corners[3] = _mm512_shuffle_ps(bottom[0], bottom[1], 0xee);
}

VEC_INLINE void vf_store_quads(float *to, vf value) {
    vf_store(to, _mm512_permute_ps(value, 0x00));
    vf_store(to + VEC_WIDTH, _mm512_permute_ps(value, 0x55));
    vf_store(to + 2 * VEC_WIDTH, _mm512_permute_ps(value, 0xaa));
    vf_store(to + 3 * VEC_WIDTH, _mm512_permute_ps(value, 0xff));
}

// clang-format off
VEC_INLINE vh vh_scale(vh a, vh b) { return (vh)_mm512_mulhrs_epi16((__m512i)a, (__m512i)b); }
VEC_INLINE vh vh_min(vh a, vh b) { return (vh)_mm512_min_epu16((__m512i)a, (__m512i)b); }
VEC_INLINE vh vh_merge(vi low, vi high) { return (vh)_mm512_mask_blend_epi16(0xaaaaaaaa, (__m512i)low, (__m512i)high); }
VEC_INLINE vh vh_subtract_to_zero(vh a, vh b) { return (vh)_mm512_subs_epu16((__m512i)a, (__m512i)b); }
VEC_INLINE vi vi_dot_halves(vh a, vh b) { return (vi)_mm512_madd_epi16((__m512i)a, (__m512i)b); }
VEC_INLINE vf vf_from_half(vi a) { return _mm512_cvtph_ps(_mm512_cvtepi32_epi16((__m512i)a)); }
VEC_INLINE vi vi_to_half(vf a) { return (vi)_mm512_cvtepu16_epi32(_mm512_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT)); }
// clang-format on

VEC_INLINE void vh_load_pairs(const uint64_t *from, vh *low, vh *high) {
    __m512i first = _mm512_loadu_si512(from), second = _mm512_loadu_si512(from + VEC_WIDTH / 2);
    vi halves = vi_iota() * 0x40004 + 0x20000;
    *low = (vh)_mm512_permutex2var_epi16(first, (__m512i)halves, second);
    *high = (vh)_mm512_permutex2var_epi16(first, (__m512i)(halves + 0x10001), second);
}

VEC_INLINE vf vf_load_halves(const void *from) {
    return _mm512_cvtph_ps(_mm256_loadu_si256(from));
}

VEC_INLINE vi vi_join(const vp pieces[VEC_WIDTH / 4]) {
    __m256i low = _mm256_set_m128i((__m128i)pieces[1], (__m128i)pieces[0]);
    __m256i high = _mm256_set_m128i((__m128i)pieces[3], (__m128i)pieces[2]);
    return (vi)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

VEC_INLINE void vi_unzip(vi a, vi b, vi *even, vi *odd) {
    *even = (vi)_mm512_shuffle_ps((vf)a, (vf)b, 0x88);
    *odd = (vi)_mm512_shuffle_ps((vf)a, (vf)b, 0xdd);
}

VEC_INLINE void vh_zip(vh a, vh b, vh *first, vh *last) {
    *first = (vh)_mm512_unpacklo_epi16((__m512i)a, (__m512i)b);
    *last = (vh)_mm512_unpackhi_epi16((__m512i)a, (__m512i)b);
}
