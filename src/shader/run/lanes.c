/* Calls that read other lanes: derivatives and subgroup operations. */
#include "base/lane_counts.h"
#include "shader/run/program.h"
#include "simd/subgroup.h"

_Static_assert((int)VRS_SUBGROUP_SIZE == VRS_SUBGROUP_LANES, "the kernels know the size");

typedef float Quad __attribute__((vector_size(4 * sizeof(float))));

#define DIFFERENTIATE(a, b, c, d, e, f, g, h)                                                                          \
    for (uint32_t n = 0; n < VRS_LANES / 4; n++) {                                                                     \
        Quad q = from[n];                                                                                              \
        to[n] = (Quad){q[a], q[b], q[c], q[d]} - (Quad){q[e], q[f], q[g], q[h]};                                       \
    }

/* A derivative that does not say is coarse, as on most GPUs. */
void vrs_call_derivative(Run *run, const Call *call) {
    VrsRow spare;
    const Quad *from = (const Quad *)row_of(run, call->operands[0], &spare);
    Quad *to = (Quad *)result_of(run, call, 0);
    bool fine =
        call->detail & DERIVATIVE_FINE || (!(call->detail & DERIVATIVE_COARSE) && run->bindings->other_derivatives);
    bool along_y = call->detail & DERIVATIVE_Y;
    if (fine && along_y)
        DIFFERENTIATE(2, 3, 2, 3, 0, 1, 0, 1)
    else if (fine)
        DIFFERENTIATE(1, 1, 3, 3, 0, 0, 2, 2)
    else if (along_y)
        DIFFERENTIATE(2, 2, 2, 2, 0, 0, 0, 0)
    else
        DIFFERENTIATE(1, 1, 1, 1, 0, 0, 0, 0)
}

void vrs_call_active_only(Run *run, const Call *call) {
    VrsRow spare, *result = result_of(run, call, 0);
    *result = *row_of(run, call->operands[0], &spare);
    FOR_EACH_LANE(lane, ~lanes_alive(run)) {
        result->u[lane] = 0;
    }
}

static const VrsSubgroupKernels *subgroup_kernels(const Run *run) {
    VRS_COUNT_MASK(VRS_WORK_SUBGROUPS, VRS_VECTOR_PATH, run->machine.active);
    return vrs_subgroup_kernels(run->program->isa);
}

void vrs_call_ballot(Run *run, const Call *call) {
    const Operand condition = call->operands[0];
    VrsRow *result = result_of(run, call, 0);
    if (condition < OPERAND_SCALAR)
        subgroup_kernels(run)->ballot(&run->machine.rows[condition], lanes_alive(run), result);
    else
        subgroup_kernels(run)->ballot(NULL, in_lane(lanes_of(run, condition), 0) >> 31 ? lanes_alive(run) : 0, result);
    if (run->bindings->stores && run->bindings->stores->splits_subgroups)
        for (uint32_t lane = 0; lane < VRS_LANES; lane++)
            result->u[lane] &= 0xfu << (lane % VRS_SUBGROUP_SIZE & ~3u);
}

void vrs_call_shuffle(Run *run, const Call *call) {
    VrsRow spares[2];
    subgroup_kernels(run)->shuffle(row_of(run, call->operands[0], &spares[0]),
                                   row_of(run, call->operands[1], &spares[1]),
                                   call->detail ? lanes_reading(run) : lanes_alive(run), result_of(run, call, 0));
}

void vrs_call_scan(Run *run, const Call *call) {
    const bool reduces = call->immediate < SCAN_INCLUSIVE;
    const VrsScan scan = {call->detail,
                          reduces                             ? VRS_SCAN_REDUCE
                          : call->immediate == SCAN_INCLUSIVE ? VRS_SCAN_INCLUSIVE
                                                              : VRS_SCAN_EXCLUSIVE,
                          reduces ? call->immediate : VRS_SUBGROUP_SIZE, in_lane(lanes_of(run, call->operands[1]), 0)};
    VRS_ASSERT(scan.cluster && VRS_SUBGROUP_SIZE % scan.cluster == 0);
    run->seen |= VRS_SEEN_SCAN;
    VrsRow spare;
    subgroup_kernels(run)->scan(&scan, row_of(run, call->operands[0], &spare), lanes_alive(run),
                                result_of(run, call, 0));
}
