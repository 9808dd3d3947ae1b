/* Operations among the 16 lanes of each subgroup of a row. */
#pragma once
#include "simd/isa.h"
#include "simd/row.h"
#include "simd/shader_ops.h"

enum { VRS_SUBGROUP_LANES = 16, VRS_ROW_SUBGROUPS = VRS_LANES / VRS_SUBGROUP_LANES };

typedef enum VrsScanKind { VRS_SCAN_REDUCE, VRS_SCAN_INCLUSIVE, VRS_SCAN_EXCLUSIVE } VrsScanKind;

typedef struct VrsScan {
    VrsOpcode op; /* a sum, a product, a minimum, a maximum, AND, OR or XOR */
    VrsScanKind kind;
    uint32_t cluster; /* a power of two up to VRS_SUBGROUP_LANES, which it is for a scan */
    uint32_t identity;
} VrsScan;

/* Only `lanes` give values, and all lanes get results. A result is not one of the operands. */
typedef struct VrsSubgroupKernels {
    /* `conditions` are booleans, or NULL for true. */
    void (*ballot)(const VrsRow *conditions, VrsLaneMask lanes, VrsRow *result);
    /* Sources count modulo the subgroup's size. One that is not among `lanes` gives zero. */
    void (*shuffle)(const VrsRow *values, const VrsRow *sources, VrsLaneMask lanes, VrsRow *result);
    /* Floats are taken in the order of their lanes. */
    void (*scan)(const VrsScan *scan, const VrsRow *values, VrsLaneMask lanes, VrsRow *result);
} VrsSubgroupKernels;

VRS_DECLARE_KERNELS(VrsSubgroupKernels, vrs_subgroup_kernels)

static inline uint32_t vrs_subgroup_bits(VrsLaneMask lanes, uint32_t subgroup) {
    return (uint16_t)(lanes >> subgroup * VRS_SUBGROUP_LANES);
}
