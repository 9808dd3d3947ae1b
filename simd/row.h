/* The unit that all kernels work on: one 32-bit value for each lane of a batch. */
#pragma once
#include <stdint.h>

enum { VRS_LANES = 64 };

/* Bit n stands for lane n. */
typedef uint64_t VrsLaneMask;

typedef union VrsRow {
    _Alignas(64) uint32_t u[VRS_LANES];
    int32_t i[VRS_LANES];
    float f[VRS_LANES];
} VrsRow;

static inline VrsLaneMask vrs_first_lanes(uint32_t count) {
    return count >= VRS_LANES ? ~(VrsLaneMask)0 : ((VrsLaneMask)1 << count) - 1;
}
