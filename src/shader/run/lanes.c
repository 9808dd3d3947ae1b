/* Calls that read other lanes: derivatives and subgroup operations. */
#include "shader/run/program.h"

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

static uint32_t first_of_subgroup(uint32_t lane) {
    return lane / VRS_SUBGROUP_SIZE * VRS_SUBGROUP_SIZE;
}

void vrs_call_ballot(Run *run, const Call *call) {
    Lanes condition = lanes_of(run, call->operands[0]);
    VrsLaneMask votes = 0;
    FOR_EACH_LANE(lane, lanes_alive(run)) {
        votes |= (VrsLaneMask)(in_lane(condition, lane) >> 31) << lane;
    }
    for (uint32_t lane = 0; lane < VRS_LANES; lane++)
        result_of(run, call, 0)->u[lane] = votes >> first_of_subgroup(lane) & vrs_first_lanes(VRS_SUBGROUP_SIZE);
    for (uint32_t lane = 0; run->bindings->stores && run->bindings->stores->splits_subgroups && lane < VRS_LANES;
         lane++)
        result_of(run, call, 0)->u[lane] &= 0xfu << (lane % VRS_SUBGROUP_SIZE & ~3u);
}

void vrs_call_shuffle(Run *run, const Call *call) {
    Lanes values = lanes_of(run, call->operands[0]), sources = lanes_of(run, call->operands[1]);
    VrsLaneMask readable = call->detail ? lanes_reading(run) : lanes_alive(run);
    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        uint32_t source = first_of_subgroup(lane) + in_lane(sources, lane) % VRS_SUBGROUP_SIZE;
        result_of(run, call, 0)->u[lane] = readable >> source & 1 ? in_lane(values, source) : 0;
    }
}

void vrs_call_scan(Run *run, const Call *call) {
    Lanes values = lanes_of(run, call->operands[0]);
    VrsRow *result = result_of(run, call, 0);
    run->seen |= VRS_SEEN_SCAN;
    bool reduces = call->immediate < SCAN_INCLUSIVE;
    uint32_t cluster = reduces ? call->immediate : VRS_SUBGROUP_SIZE;
    VRS_ASSERT(cluster && VRS_SUBGROUP_SIZE % cluster == 0);
    for (uint32_t first = 0; first < VRS_LANES; first += cluster) {
        uint32_t total = in_lane(lanes_of(run, call->operands[1]), 0);
        for (uint32_t lane = first; lane < first + cluster; lane++) {
            uint32_t before = total;
            if (lanes_alive(run) >> lane & 1)
                total = vrs_op_info[call->detail].evaluate(total, in_lane(values, lane), 0);
            result->u[lane] = call->immediate == SCAN_EXCLUSIVE ? before : total;
        }
        for (uint32_t lane = first; reduces && lane < first + cluster; lane++)
            result->u[lane] = total;
    }
}
