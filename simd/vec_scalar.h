/* The primitives of vec.h in plain C. They define what the other instruction sets must give. */
#pragma once

typedef uint32_t vm;

// clang-format off
VEC_INLINE vm vm_from_bits(uint64_t bits) { return bits & 1; }
VEC_INLINE uint32_t vm_bits(vm mask) { return mask; }
VEC_INLINE vm vm_not(vm mask) { return mask ^ 1; }
VEC_INLINE vi vi_select(vm mask, vi a, vi b) { return mask ? a : b; }
VEC_INLINE vm vf_eq(vf a, vf b) { return a[0] == b[0]; }
VEC_INLINE vm vf_lt(vf a, vf b) { return a[0] < b[0]; }
VEC_INLINE vm vf_le(vf a, vf b) { return a[0] <= b[0]; }
VEC_INLINE vm vi_eq(vi a, vi b) { return a[0] == b[0]; }
VEC_INLINE vm vi_lt(vi a, vi b) { return a[0] < b[0]; }
VEC_INLINE vi vi_min(vi a, vi b) { return (vi){a[0] < b[0] ? a[0] : b[0]}; }
VEC_INLINE vi vi_max(vi a, vi b) { return (vi){a[0] > b[0] ? a[0] : b[0]}; }
VEC_INLINE vf vf_min(vf a, vf b) { return (vf){a[0] < b[0] ? a[0] : b[0]}; }
VEC_INLINE vf vf_max(vf a, vf b) { return (vf){a[0] > b[0] ? a[0] : b[0]}; }
VEC_INLINE vf vf_fma(vf a, vf b, vf c) { return (vf){__builtin_fmaf(a[0], b[0], c[0])}; }
VEC_INLINE vf vf_sqrt(vf a) { return (vf){__builtin_sqrtf(a[0])}; }
VEC_INLINE vf vf_floor(vf a) { return (vf){__builtin_floorf(a[0])}; }
VEC_INLINE vf vf_round(vf a) { return (vf){__builtin_rintf(a[0])}; }
VEC_INLINE vi vi_truncate(vf a) { return (vi){(int32_t)a[0]}; }
VEC_INLINE vi vi_round(vf a) { return vi_truncate(vf_round(a)); }
VEC_INLINE vi vi_load_bytes(const uint8_t *from) { return (vi){*from}; }
VEC_INLINE void vi_store_masked(void *to, vm mask, vi value) { if (mask) vi_store(to, value); }
VEC_INLINE vi vi_gather(const void *base, vi offset) { return vi_load((const char *)base + offset[0]); }
VEC_INLINE vi vi_lookup16(const void *table, vi index) { return vi_gather(table, index * 4); }
// clang-format on

VEC_INLINE vf vf_from_half(vi a) {
    vu magnitude = ((vu)a & 0x7fff) << 13, sign = ((vu)a & 0x8000) << 16;
    bool finite = (a[0] & 0x7c00) != 0x7c00;
    return (vf)(sign | (finite ? (vu)((vf)magnitude * 0x1p112f) : magnitude | 0x7f800000));
}

VEC_INLINE vf vf_load_halves(const void *from) {
    uint16_t half;
    memcpy(&half, from, sizeof half);
    return vf_from_half((vi){half});
}

VEC_INLINE vi vi_to_half(vf a) {
    vi magnitude = (vi)a & INT32_MAX, sign = (vi)((vu)a >> 16) & 0x8000;
    if (magnitude[0] > 0x7f800000)
        return sign | 0x7e00;
    if (((vf)magnitude)[0] < 0x1p-14f)
        return sign | vi_round((vf)magnitude * 0x1p24f);
    vi rounded = (magnitude - (112 << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    return sign | vi_min(rounded, vi_splat(0x7c00));
}

VEC_INLINE void vf_load_quads(const float *from, vf corners[4]) {
    for (int n = 0; n < 4; n++)
        corners[n] = vf_load(from + n);
}

VEC_INLINE void vf_store_quads(float *to, vf value) {
    for (int n = 0; n < 4; n++)
        vf_store(to + n, value);
}

VEC_INLINE void vh_load_pairs(const uint64_t *from, vh *low, vh *high) {
    *low = (vh){(uint16_t)*from, (uint16_t)(*from >> 32)};
    *high = (vh){(uint16_t)(*from >> 16), (uint16_t)(*from >> 48)};
}

VEC_INLINE vh vh_scale(vh a, vh b) {
    return (vh){((int16_t)a[0] * (int16_t)b[0] + 0x4000) >> 15, ((int16_t)a[1] * (int16_t)b[1] + 0x4000) >> 15};
}

VEC_INLINE vh vh_min(vh a, vh b) {
    return (vh){a[0] < b[0] ? a[0] : b[0], a[1] < b[1] ? a[1] : b[1]};
}

VEC_INLINE vh vh_merge(vi low, vi high) {
    return (vh)((low & 0xffff) | (high & ~0xffff));
}

VEC_INLINE vh vh_subtract_to_zero(vh a, vh b) {
    return (vh){a[0] > b[0] ? a[0] - b[0] : 0, a[1] > b[1] ? a[1] - b[1] : 0};
}

VEC_INLINE vi vi_dot_halves(vh a, vh b) {
    return (vi){(int16_t)a[0] * (int16_t)b[0] + (int16_t)a[1] * (int16_t)b[1]};
}
