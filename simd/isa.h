/* The instruction sets that kernels are compiled for, and the floating-point modes that they run under. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef enum VrsIsa { VRS_ISA_SCALAR, VRS_ISA_AVX2, VRS_ISA_AVX512, VRS_ISA_NEON, VRS_ISA_COUNT } VrsIsa;

/* As VRSREF_ISA spells it. */
const char *vrs_isa_name(VrsIsa isa);
bool vrs_isa_available(VrsIsa isa);
VrsIsa vrs_isa_best(void);

/* A kernel file ends with `const Type VRS_PER_ISA(name) = {...}` (see vec.h). Its header says
 * `VRS_DECLARE_KERNELS(Type, name)`, which gives `const Type *name(VrsIsa)`. */
#if defined(__x86_64__)
#define VRS_DECLARE_KERNELS(Type, name)                                                                                \
    extern const Type name##_scalar, name##_avx2, name##_avx512;                                                       \
    static inline const Type *name(VrsIsa isa) {                                                                       \
        return isa == VRS_ISA_AVX512 ? &name##_avx512 : isa == VRS_ISA_AVX2 ? &name##_avx2 : &name##_scalar;           \
    }
#elif defined(__aarch64__)
#define VRS_DECLARE_KERNELS(Type, name)                                                                                \
    extern const Type name##_scalar, name##_neon;                                                                      \
    static inline const Type *name(VrsIsa isa) {                                                                       \
        return isa == VRS_ISA_NEON ? &name##_neon : &name##_scalar;                                                    \
    }
#else
#error "vrsref runs on x86-64 and AArch64"
#endif

/* Sets this thread to round to nearest, keep denormals and trap nothing, whatever the host program chose.
 * Returns the modes to give back to vrs_float_modes_leave(). */
uint64_t vrs_float_modes_enter(void);
void vrs_float_modes_leave(uint64_t saved);
