/* Small permutations. In AVX2 those that stay within each 128 bits cost a fraction of vi_lookup16(). */
#pragma once
#include "simd/vec.h"

/* Both may read 16 words. */
VEC_INLINE vi vi_lookup4(const void *table, vi index) {
#ifdef VRS_COMPILE_AVX2
    return (vi)_mm256_permutevar_ps(_mm256_loadu2_m128(table, table), (__m256i)index);
#else
    return vi_lookup16(table, index);
#endif
}

VEC_INLINE vi vi_lookup8(const void *table, vi index) {
#ifdef VRS_COMPILE_AVX2
    return (vi)_mm256_permutevar8x32_ps(vf_load(table), (__m256i)index);
#else
    return vi_lookup16(table, index);
#endif
}

/* For indices below 16 that count upwards in each four, or whose elements are not wanted. */
VEC_INLINE vi vi_lookup_quads(const uint32_t *table, const uint8_t *indices) {
#ifdef VRS_COMPILE_AVX2
    return (vi)_mm256_loadu2_m128((const float *)table + indices[4], (const float *)table + indices[0]);
#else
    return vi_lookup16(table, vi_load_bytes(indices));
#endif
}

/* Byte n of each element is bytes[n], which is not negative, or 255 if that is less. */
VEC_INLINE vi vi_pack_bytes(const vi bytes[4]) {
#ifdef VRS_COMPILE_AVX2
    const __m256i planes = _mm256_packus_epi16(_mm256_packs_epi32((__m256i)bytes[0], (__m256i)bytes[1]),
                                               _mm256_packs_epi32((__m256i)bytes[2], (__m256i)bytes[3]));
    const __m128i order = _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    return (vi)_mm256_shuffle_epi8(planes, _mm256_broadcastsi128_si256(order));
#else
    vu word = {0};
#pragma GCC unroll 4
    for (int n = 0; n < 4; n++)
        word |= (vu)vi_min(bytes[n], vi_splat(UINT8_MAX)) << 8 * n;
    return (vi)word;
#endif
}
