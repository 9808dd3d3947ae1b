/* Loads and stores at an offset for each lane. Outside its memory, a load gives zero and a store does nothing. */
#pragma once
#include "simd/isa.h"
#include "simd/row.h"

typedef struct VrsLaneAccess {
    uint8_t *data;
    uint32_t size;         /* from 4 to INT32_MAX */
    uint32_t bytes;        /* that a lane moves: 1, 2 or 4 */
    const VrsRow *offsets; /* in bytes */
    VrsLaneMask lanes;     /* not empty. The others store nothing, and load anything. */
} VrsLaneAccess;

/* One of several loads at the same offsets. */
typedef struct VrsLaneLoad {
    uint32_t displacement; /* is added to each offset, without wrapping */
    VrsRow *result;        /* not the offsets */
} VrsLaneLoad;

/* Where lanes store to one place, the last wins. */
typedef void VrsStoreKernel(const VrsLaneAccess *access, uint32_t displacement, const VrsRow *values);
typedef void VrsLoadKernel(const VrsLaneAccess *access, const VrsLaneLoad *loads, uint32_t count);

typedef struct VrsMemoryKernels {
    VrsLoadKernel *load;
    VrsStoreKernel *store;
    /* Of words. `data` has a row for each word of `size`, and each lane sees only its own part of them. */
    VrsLoadKernel *load_private;
    VrsStoreKernel *store_private;
    /* Whether the row has one value in all of `lanes`, which is not empty. */
    bool (*is_uniform)(const VrsRow *row, VrsLaneMask lanes);
} VrsMemoryKernels;

VRS_DECLARE_KERNELS(VrsMemoryKernels, vrs_memory_kernels)
