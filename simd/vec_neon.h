/* The primitives of vec.h for AArch64. NEON's own minimum and maximum treat NaN and zero otherwise, so are not used. */
#pragma once
#include <arm_neon.h>

typedef vi vm;

// clang-format off
VEC_INLINE vm vm_from_bits(uint64_t bits) { return (vi_splat((int32_t)bits) & (vi){1, 2, 4, 8}) != 0; }
VEC_INLINE uint32_t vm_bits(vm mask) { return vaddvq_u32((uint32x4_t)(mask & (vi){1, 2, 4, 8})); }
VEC_INLINE vm vm_not(vm mask) { return ~mask; }
VEC_INLINE vi vi_select(vm mask, vi a, vi b) { return (vi)vbslq_s32((uint32x4_t)mask, (int32x4_t)a, (int32x4_t)b); }
VEC_INLINE vm vf_eq(vf a, vf b) { return a == b; }
VEC_INLINE vm vf_lt(vf a, vf b) { return a < b; }
VEC_INLINE vm vf_le(vf a, vf b) { return a <= b; }
VEC_INLINE vm vi_eq(vi a, vi b) { return a == b; }
VEC_INLINE vm vi_lt(vi a, vi b) { return a < b; }
VEC_INLINE vi vi_min(vi a, vi b) { return (vi)vminq_s32((int32x4_t)a, (int32x4_t)b); }
VEC_INLINE vi vi_max(vi a, vi b) { return (vi)vmaxq_s32((int32x4_t)a, (int32x4_t)b); }
VEC_INLINE vf vf_min(vf a, vf b) { return (vf)vi_select(a < b, (vi)a, (vi)b); }
VEC_INLINE vf vf_max(vf a, vf b) { return (vf)vi_select(a > b, (vi)a, (vi)b); }
VEC_INLINE vf vf_fma(vf a, vf b, vf c) { return (vf)vfmaq_f32((float32x4_t)c, (float32x4_t)a, (float32x4_t)b); }
VEC_INLINE vf vf_sqrt(vf a) { return (vf)vsqrtq_f32((float32x4_t)a); }
VEC_INLINE vf vf_floor(vf a) { return (vf)vrndmq_f32((float32x4_t)a); }
VEC_INLINE vf vf_round(vf a) { return (vf)vrndnq_f32((float32x4_t)a); }
VEC_INLINE vi vi_truncate(vf a) { return (vi)vcvtq_s32_f32((float32x4_t)a); }
VEC_INLINE vi vi_round(vf a) { return (vi)vcvtnq_s32_f32((float32x4_t)a); }
VEC_INLINE vi vi_load_bytes(const uint8_t *from) { return (vi){from[0], from[1], from[2], from[3]}; }
VEC_INLINE void vi_store_masked(void *to, vm mask, vi value) { vi_store(to, vi_select(mask, value, vi_load(to))); }
// clang-format on

VEC_INLINE vi vi_gather(const void *base, vi offset) {
    int32_t words[4];
    for (int n = 0; n < 4; n++)
        memcpy(&words[n], (const char *)base + offset[n], sizeof *words);
    return vi_load(words);
}

VEC_INLINE vi vi_lookup16(const void *table, vi index) {
    return (vi)vqtbl4q_u8(vld1q_u8_x4(table), (uint8x16_t)(index * 0x04040404 + 0x03020100));
}

// clang-format off
VEC_INLINE vf vf_from_half(vi a) { return (vf)vcvt_f32_f16((float16x4_t)vmovn_u32((uint32x4_t)a)); }
VEC_INLINE vi vi_to_half(vf a) { return (vi)vmovl_u16((uint16x4_t)vcvt_f16_f32((float32x4_t)a)); }
VEC_INLINE vh vh_scale(vh a, vh b) { return (vh)vqrdmulhq_s16((int16x8_t)a, (int16x8_t)b); }
VEC_INLINE vh vh_min(vh a, vh b) { return (vh)vminq_u16((uint16x8_t)a, (uint16x8_t)b); }
VEC_INLINE vh vh_merge(vi low, vi high) { return (vh)((low & 0xffff) | (high & ~0xffff)); }
VEC_INLINE vh vh_subtract_to_zero(vh a, vh b) { return (vh)vqsubq_u16((uint16x8_t)a, (uint16x8_t)b); }
// clang-format on

VEC_INLINE vi vi_dot_halves(vh a, vh b) {
    int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
    return (vi)vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
}

VEC_INLINE void vf_load_quads(const float *from, vf corners[4]) {
    float32x4x4_t loaded = vld4q_f32(from);
    for (int n = 0; n < 4; n++)
        corners[n] = (vf)loaded.val[n];
}

VEC_INLINE void vf_store_quads(float *to, vf value) {
    for (int n = 0; n < 4; n++)
        vf_store(to + 4 * n, vf_splat(value[n]));
}

VEC_INLINE void vh_load_pairs(const uint64_t *from, vh *low, vh *high) {
    uint16x8_t first = vld1q_u16((const uint16_t *)from), second = vld1q_u16((const uint16_t *)(from + 2));
    *low = (vh)vuzp1q_u16(first, second);
    *high = (vh)vuzp2q_u16(first, second);
}

VEC_INLINE vf vf_load_halves(const void *from) {
    return (vf)vcvt_f32_f16((float16x4_t)vld1_u16(from));
}

VEC_INLINE vi vi_join(const vp pieces[1]) {
    return pieces[0];
}

VEC_INLINE void vi_unzip(vi a, vi b, vi *even, vi *odd) {
    *even = (vi)vuzp1q_s32((int32x4_t)a, (int32x4_t)b);
    *odd = (vi)vuzp2q_s32((int32x4_t)a, (int32x4_t)b);
}

VEC_INLINE void vh_zip(vh a, vh b, vh *first, vh *last) {
    *first = (vh)vzip1q_u16((uint16x8_t)a, (uint16x8_t)b);
    *last = (vh)vzip2q_u16((uint16x8_t)a, (uint16x8_t)b);
}
