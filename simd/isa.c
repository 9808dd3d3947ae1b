#include "simd/isa.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

const char *vrs_isa_name(VrsIsa isa) {
    static const char *const names[VRS_ISA_COUNT] = {"scalar", "avx2", "avx512", "neon"};
    return names[isa];
}

VrsIsa vrs_isa_best(void) {
    VrsIsa best = VRS_ISA_COUNT - 1;
    while (!vrs_isa_available(best))
        best--;
    return best;
}

#if defined(__x86_64__)

bool vrs_isa_available(VrsIsa isa) {
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return isa == VRS_ISA_SCALAR || (isa == VRS_ISA_AVX2 && avx2) || (isa == VRS_ISA_AVX512 && avx512);
}

uint64_t vrs_float_modes_enter(void) {
    uint64_t saved = _mm_getcsr();
    _mm_setcsr(_MM_MASK_MASK);
    return saved;
}

void vrs_float_modes_leave(uint64_t saved) {
    _mm_setcsr((unsigned)saved);
}

#else

bool vrs_isa_available(VrsIsa isa) {
    return isa == VRS_ISA_SCALAR || isa == VRS_ISA_NEON;
}

uint64_t vrs_float_modes_enter(void) {
    uint64_t saved;
    __asm__ volatile("mrs %0, fpcr\n\tmsr fpcr, xzr" : "=r"(saved) : : "memory");
    return saved;
}

void vrs_float_modes_leave(uint64_t saved) {
    __asm__ volatile("msr fpcr, %0" : : "r"(saved) : "memory");
}

#endif
