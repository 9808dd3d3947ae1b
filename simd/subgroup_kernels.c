#include "simd/shader_arithmetic.h"
#include "simd/subgroup.h"

typedef vi Operation(vi a, vi b, vi c);

VEC_INLINE void fill_subgroup(VrsRow *row, uint32_t subgroup, vi value) {
#pragma GCC unroll 16
    for (uint32_t n = 0; n < VRS_SUBGROUP_LANES; n += VEC_WIDTH)
        vi_store(&row->u[subgroup * VRS_SUBGROUP_LANES + n], value);
}

VEC_INLINE vi load_or(const VrsRow *row, uint32_t first, VrsLaneMask lanes, vi otherwise) {
    return vi_select(vm_from_bits(lanes >> first), vi_load(&row->u[first]), otherwise);
}

VEC_INLINE vi lane_in_subgroup(uint32_t first) {
    return vi_iota() + (int32_t)(first % VRS_SUBGROUP_LANES);
}

/* Each lane's `index` counts from the start of its subgroup. */
VEC_INLINE vi read_subgroup(const VrsRow *row, uint32_t first, vi index) {
    return vi_lookup16(&row->u[first - first % VRS_SUBGROUP_LANES], index);
}

static void ballot(const VrsRow *conditions, VrsLaneMask lanes, VrsRow *result) {
    if (conditions) {
        VrsLaneMask votes = 0;
#pragma GCC unroll 16
        for (uint32_t n = 0; n < VRS_LANES; n += VEC_WIDTH)
            votes |= (VrsLaneMask)vm_bits(vm_from_boolean(vi_load(&conditions->u[n]))) << n;
        lanes &= votes;
    }
#pragma GCC unroll 16
    for (uint32_t subgroup = 0; subgroup < VRS_ROW_SUBGROUPS; subgroup++)
        fill_subgroup(result, subgroup, vi_splat((int32_t)vrs_subgroup_bits(lanes, subgroup)));
}

static void shuffle(const VrsRow *values, const VrsRow *sources, VrsLaneMask lanes, VrsRow *result) {
    for (uint32_t n = 0; n < VRS_LANES; n += VEC_WIDTH) {
        const vi source = vi_load(&sources->u[n]) & (VRS_SUBGROUP_LANES - 1);
        const vi given = vi_splat((int32_t)vrs_subgroup_bits(lanes, n / VRS_SUBGROUP_LANES)) >> source & 1;
        vi_store(&result->u[n], read_subgroup(values, n, source) & -given);
    }
}

/* Element n of the result is element n ^ distance. */
VEC_INLINE vi swap_elements(vi value, uint32_t distance) {
    vi swapped = value;
#pragma GCC unroll 16
    for (uint32_t n = 0; n < VEC_WIDTH; n++)
        swapped[n] = value[n ^ distance];
    return swapped;
}

/* Of whole subgroups, for an operation whose order does not matter. */
VEC_INLINE void reduce(Operation *op, uint32_t identity, const VrsRow *values, VrsLaneMask lanes, VrsRow *result) {
    const vi neutral = vi_splat((int32_t)identity);
    for (uint32_t subgroup = 0; subgroup < VRS_ROW_SUBGROUPS; subgroup++) {
        vi total = neutral;
#pragma GCC unroll 16
        for (uint32_t n = 0; n < VRS_SUBGROUP_LANES; n += VEC_WIDTH)
            total = op(total, load_or(values, subgroup * VRS_SUBGROUP_LANES + n, lanes, neutral), neutral);
#pragma GCC unroll 16
        for (int step = 0; step < __builtin_ctz(VEC_WIDTH); step++)
            total = op(total, swap_elements(total, 1u << step), neutral);
        fill_subgroup(result, subgroup, total);
    }
}

/* In each turn, every lane takes in one more lane of its cluster. */
VEC_INLINE void scan_in_order(Operation *op, const VrsScan *scan, const VrsRow *values, VrsLaneMask lanes,
                              VrsRow *result) {
    const int32_t cluster = (int32_t)scan->cluster;
    for (uint32_t n = 0; n < VRS_LANES; n += VEC_WIDTH) {
        const vi own = lane_in_subgroup(n), start = own & -cluster;
        const vi end = scan->kind == VRS_SCAN_REDUCE ? start + cluster : own + (scan->kind == VRS_SCAN_INCLUSIVE);
        const vi taken = (int32_t)vrs_subgroup_bits(lanes, n / VRS_SUBGROUP_LANES) & ((vi_splat(1) << end) - 1);
        vi total = vi_splat((int32_t)scan->identity);
        for (int32_t turn = 0; turn < cluster; turn++) {
            const vi source = start + turn, next = op(total, read_subgroup(values, n, source), total);
            total = vi_select(vi_eq(taken >> source & 1, vi_splat(0)), total, next);
        }
        vi_store(&result->u[n], total);
    }
}

static void scan_row(const VrsScan *scan, const VrsRow *values, VrsLaneMask lanes, VrsRow *result) {
    const bool is_whole = scan->kind == VRS_SCAN_REDUCE && scan->cluster == VRS_SUBGROUP_LANES;
#define SCAN(name, in_any_order)                                                                                       \
    case VRS_OP_##name:                                                                                                \
        if ((in_any_order) && is_whole)                                                                                \
            reduce(vrs_op_##name, scan->identity, values, lanes, result);                                              \
        else                                                                                                           \
            scan_in_order(vrs_op_##name, scan, values, lanes, result);                                                 \
        break
    switch (scan->op) {
        SCAN(FADD, false);
        SCAN(FMUL, false);
        SCAN(NMIN, false);
        SCAN(NMAX, false);
        SCAN(IADD, true);
        SCAN(IMUL, true);
        SCAN(IMIN, true);
        SCAN(IMAX, true);
        SCAN(UMIN, true);
        SCAN(UMAX, true);
        SCAN(AND, true);
        SCAN(OR, true);
    default: SCAN(XOR, true);
    }
}

const VrsSubgroupKernels VRS_PER_ISA(vrs_subgroup_kernels) = {ballot, shuffle, scan_row};
