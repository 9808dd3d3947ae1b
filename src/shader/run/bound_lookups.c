/* The bounds of a lookup. Lanes may name different descriptors; each distinct pair is then bounded in turn. */
#include "shader/ir/lookups.h"
#include "shader/run/program.h"

static VrsLaneMask lanes_with(Lanes values, uint32_t value, VrsLaneMask lanes) {
    VrsLaneMask found = 0;
    if (!values.mask)
        return in_lane(values, 0) == value ? lanes : 0;
    for (uint32_t lane = 0; lane < VRS_LANES; lane++)
        found |= (VrsLaneMask)(values.words[lane] == value) << lane;
    return found & lanes;
}

static void aim_results(const Run *run, const Call *call, VrsRow *instead, VrsLookupRange *range) {
    for (uint32_t n = 0; n < BOUND_UNDEFINED; n++) {
        VrsRow *row = result_of(run, call, n);
        (n < BOUND_HIGH ? &range->low : &range->high)->result[n % MAX_CALL_RESULTS] =
            row && instead ? &instead[n] : row;
    }
}

void vrs_call_bound_lookup(Run *run, const Call *call) {
    VrsRow spares[BOUND_OPERANDS], later_results[BOUND_UNDEFINED];
    const VrsRow *rows[BOUND_OPERANDS] = {0};
    VRS_ASSERT(call->count == BOUND_OPERANDS);
    for (uint32_t n = IMAGE_COORD; n < BOUND_OPERANDS; n++)
        rows[n] = row_of(run, call->operands[n], &spares[n]);
    VrsLookupRange range = describe_range(rows, call->detail, call->immediate);
    for (uint32_t axis = 0; axis < 2; axis++)
        range.low.derivative_scale[axis] = run->batch ? run->batch->lod_scale[axis] : NULL;

    const Lanes textures = lanes_of(run, call->operands[IMAGE_TEXTURE]),
                samplers = lanes_of(run, call->operands[IMAGE_SAMPLER]);
    VrsLaneMask lanes = lanes_reading(run), undefined = 0;
    for (bool first = true; lanes; first = false, lanes &= ~range.low.lanes) {
        const uint32_t texture = in_lane(textures, __builtin_ctzll(lanes)),
                       sampler = in_lane(samplers, __builtin_ctzll(lanes));
        range.low.lanes = lanes_with(textures, texture, lanes_with(samplers, sampler, lanes));
        aim_results(run, call, first ? NULL : later_results, &range);
        undefined |=
            vrs_bound_lookup(run->bindings->lookup_bounds, run->program->isa, find_descriptor(run, texture).texture,
                             find_descriptor(run, sampler).sampler, &range);
        for (uint32_t n = 0; !first && n < BOUND_UNDEFINED; n++) {
            FOR_EACH_LANE(lane, result_of(run, call, n) ? range.low.lanes : 0) {
                result_of(run, call, n)->u[lane] = later_results[n].u[lane];
            }
        }
    }
    for (uint32_t lane = 0; result_of(run, call, BOUND_UNDEFINED) && lane < VRS_LANES; lane++)
        result_of(run, call, BOUND_UNDEFINED)->u[lane] = -(uint32_t)(undefined >> lane & 1);
}
