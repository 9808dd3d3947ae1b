#include "raster/bounds/fragments.h"

#include "raster/bounds/inputs.h"
#include "raster/bounds/inspect.h"
#include "raster/bounds/lines.h"
#include "raster/bounds/primitives.h"
#include "raster/bounds/vertices.h"
#include "raster/shading/shade.h"

#include <math.h>

enum { ALPHA = 3 };

/* Otherwise only the depth of its primitives counts. */
static bool needs_shader(const VrsPlan *plan) {
    return plan->linkage.fragment && vrs_program_interface(plan->linkage.fragment)->output_count +
                                         (plan->linkage.fragment_traits & VRS_SHADER_DISCARDS);
}

bool vrs_shade_with_bounds(VrsBoundsThread *thread) {
    const VrsFragments *batch = thread->batch;
    VrsBoundStage stage = {0};
    if (!vrs_find_vertex_ranges(thread, needs_shader(batch->job->plan) ? &stage : NULL))
        return false;
    vrs_loosen_primitives(thread);
    thread->program = stage.program;
    thread->origin_count = 0;
    thread->shader.discarded = 0;
    if (!stage.program)
        return true;
    thread->shader.lanes = batch->shader.lanes;
    thread->shader.helpers = batch->shader.helpers;
    memcpy(thread->shader.lod_scale, batch->shader.lod_scale, sizeof batch->shader.lod_scale);
    if (batch->job->plan->inspected && !vrs_inspect_with_bounds(thread))
        return false;
    vrs_fill_input_ranges(thread);
    return vrs_run_stage(thread, batch->job, &stage, &thread->shader);
}

static bool has_origin(const VrsRow *origins, uint32_t lane) {
    return origins && origins->u[lane];
}

/* "Multisample Coverage" fixes the mask only for an alpha of 0 and of 1. */
static void narrow_by_alpha(const VrsBoundsThread *thread, VrsLaneMask *possible, VrsLaneMask *sure) {
    const VrsRow *low = vrs_fragment_output(thread, ALPHA, VRS_PART_LOW);
    const VrsRow *high = vrs_fragment_output(thread, ALPHA, VRS_PART_HIGH);
    const VrsRow *origins = vrs_fragment_output(thread, ALPHA, VRS_PART_ORIGIN);
    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        const bool known = low && !has_origin(origins, lane) && isfinite(low->f[lane]) && isfinite(high->f[lane]);
        *possible &= ~((VrsLaneMask)(known && high->f[lane] <= 0) << lane);
        *sure &= ~((VrsLaneMask) !(known && low->f[lane] >= 1) << lane);
    }
}

static void narrow_by_mask(VrsBoundsThread *thread, const VrsRow *low) {
    const VrsRow *high = vrs_fragment_output(thread, VRS_SLOT_SAMPLE_MASK, VRS_PART_HIGH);
    const VrsRow *origins = vrs_fragment_output(thread, VRS_SLOT_SAMPLE_MASK, VRS_PART_ORIGIN);
    VrsRow masks[3]; /* the last is for the kernel to read past the end */
    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        const bool known = low->u[lane] == high->u[lane] && !has_origin(origins, lane);
        masks[0].u[lane] = known ? low->u[lane] : UINT32_MAX;
        masks[1].u[lane] = known ? low->u[lane] : 0;
    }
    vrs_narrow_by_sample_mask(thread->batch, thread->possible, &masks[0]);
    vrs_narrow_by_sample_mask(thread->batch, thread->sure, &masks[1]);
}

static void keep_lanes(const VrsFragments *batch, VrsBlockWrite *writes, VrsLaneMask lanes) {
    static const uint8_t NO_SHIFTS[VRS_BLOCK_LANES];
    if (!(batch->live & ~lanes))
        return;
    VrsRow masks[2] = {0};
    batch->subpass->output->fill(masks, 1, 0, lanes, UINT32_MAX);
    for (uint32_t n = 0; n < batch->write_count; n++)
        batch->subpass->output->narrow(&writes[n], batch->job->plan->samples, masks, NO_SHIFTS);
}

void vrs_narrow_with_bounds(VrsBoundsThread *thread) {
    const VrsFragments *batch = thread->batch;
    const VrsPlan *plan = batch->job->plan;
    memcpy(thread->possible, batch->writes, batch->write_count * sizeof *batch->writes);
    memcpy(thread->sure, batch->writes, batch->write_count * sizeof *batch->writes);
    if (!plan->narrows)
        return;
    if (plan->loose_lines)
        vrs_narrow_by_lines(thread);
    const VrsRow *may_discard = vrs_fragment_output(thread, VRS_SLOT_MAY_DISCARD, VRS_PART_VALUE);
    const VrsRow *mask = vrs_fragment_output(thread, VRS_SLOT_SAMPLE_MASK, VRS_PART_LOW);
    VrsLaneMask possible = ~thread->shader.discarded;
    VrsLaneMask sure = possible & ~(may_discard ? thread->pass->kernels->nonzero(may_discard, UINT32_MAX) : 0);
    if (plan->state.output.multisample.alpha_to_coverage)
        narrow_by_alpha(thread, &possible, &sure);
    if (mask)
        narrow_by_mask(thread, mask);
    keep_lanes(batch, thread->possible, possible);
    keep_lanes(batch, thread->sure, sure);
}
