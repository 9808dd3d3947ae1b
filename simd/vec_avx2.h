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

/* Transposes within each 128 bits. */
VEC_INLINE void vf_load_quads(const float *from, vf corners[4]) {
    vf a = vf_load(from), b = vf_load(from + VEC_WIDTH);
    vf c = vf_load(from + 2 * VEC_WIDTH), d = vf_load(from + 3 * VEC_WIDTH);
    vf top[2] = {_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d)};
    vf bottom[2] = {_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d)};
    corners[0] = _mm256_shuffle_ps(top[0], top[1], 0x44);
    corners[1] = _mm256_shuffle_ps(top[0], top[1], 0xee);
    corners[2] = _mm256_shuffle_ps(bottom[0], bottom[1], 0x44);
    corners[3] = _mm256_shuffle_ps(bottom[0], bottom[1], 0xee);
}

VEC_INLINE void vf_store_quads(float *to, vf value) {
    vf_store(to, _mm256_permute_ps(value, 0x00));
    vf_store(to + VEC_WIDTH, _mm256_permute_ps(value, 0x55));
    vf_store(to + 2 * VEC_WIDTH, _mm256_permute_ps(value, 0xaa));
    vf_store(to + 3 * VEC_WIDTH, _mm256_permute_ps(value, 0xff));
}

// clang-format off
VEC_INLINE vh vh_scale(vh a, vh b) { return (vh)_mm256_mulhrs_epi16((__m256i)a, (__m256i)b); }
VEC_INLINE vh vh_min(vh a, vh b) { return (vh)_mm256_min_epu16((__m256i)a, (__m256i)b); }
VEC_INLINE vh vh_merge(vi low, vi high) { return (vh)_mm256_blend_epi16((__m256i)low, (__m256i)high, 0xaa); }
VEC_INLINE vh vh_subtract_to_zero(vh a, vh b) { return (vh)_mm256_subs_epu16((__m256i)a, (__m256i)b); }
VEC_INLINE vi vi_dot_halves(vh a, vh b) { return (vi)_mm256_madd_epi16((__m256i)a, (__m256i)b); }
VEC_INLINE vi vi_to_half(vf a) { return (vi)_mm256_cvtepu16_epi32(_mm256_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT)); }
// clang-format on

VEC_INLINE vf vf_from_half(vi a) {
    __m256i words = (__m256i)a;
    return _mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1)));
}

VEC_INLINE void vh_load_pairs(const uint64_t *from, vh *low, vh *high) {
    const __m128i *pairs = (const __m128i *)from;
    __m256i order = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15));
    __m256i first = _mm256_shuffle_epi8(_mm256_loadu2_m128i(pairs + 2, pairs), order);
    __m256i second = _mm256_shuffle_epi8(_mm256_loadu2_m128i(pairs + 3, pairs + 1), order);
    *low = (vh)_mm256_unpacklo_epi64(first, second);
    *high = (vh)_mm256_unpackhi_epi64(first, second);
}

VEC_INLINE vf vf_load_halves(const void *from) {
    return _mm256_cvtph_ps(_mm_loadu_si128(from));
}

VEC_INLINE vi vi_join(const vp pieces[VEC_WIDTH / 4]) {
    return (vi)_mm256_set_m128i((__m128i)pieces[1], (__m128i)pieces[0]);
}

VEC_INLINE void vi_unzip(vi a, vi b, vi *even, vi *odd) {
    *even = (vi)_mm256_shuffle_ps((vf)a, (vf)b, 0x88);
    *odd = (vi)_mm256_shuffle_ps((vf)a, (vf)b, 0xdd);
}

VEC_INLINE void vh_zip(vh a, vh b, vh *first, vh *last) {
    *first = (vh)_mm256_unpacklo_epi16((__m256i)a, (__m256i)b);
    *last = (vh)_mm256_unpackhi_epi16((__m256i)a, (__m256i)b);
}
