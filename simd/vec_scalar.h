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
