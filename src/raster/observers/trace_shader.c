#include "raster/observers/trace_shader.h"

static const char *interpolation_name(const VrsVariable *input) {
    static const char *const names[][VRS_AT_OFFSET + 1] = {
        [VRS_PERSPECTIVE] = {"smooth", "smooth centroid", "smooth sample", "smooth"},
        [VRS_NO_PERSPECTIVE] = {"noperspective", "noperspective centroid", "noperspective sample", "noperspective"},
        [VRS_FLAT] = {"flat", "flat", "flat", "flat"},
    };
    return names[input->interpolation][input->sampling];
}

static void record_inputs(const VrsFragments *batch, uint32_t lane, VrsTracedInvocation *run) {
    enum { RIGHT = 1, BELOW = 2 }; /* the bits of a lane's place in its quad */
    const VrsInterface *stage = vrs_program_interface(batch->job->draw.stages[VRS_STAGE_FRAGMENT]);
    const VrsVariable *by_slot[VRS_SLOT_COUNT] = {0};
    for (uint32_t i = 0; i < stage->input_count; i++)
        by_slot[stage->inputs[i].slot] = &stage->inputs[i];
    run->input_count = 0;
    for (uint32_t slot = 0; slot < VRS_SLOT_BUILT_INS; slot++) {
        if (!by_slot[slot])
            continue;
        const VrsRow *row = &batch->shader.rows[by_slot[slot]->row];
        const bool flat = by_slot[slot]->interpolation == VRS_FLAT;
        run->inputs[run->input_count++] = (VrsInputRecord){
            .location = slot / 4,
            .component = slot % 4,
            .interpolation = interpolation_name(by_slot[slot]),
            .bits = row->u[lane],
            .value = row->f[lane],
            .dx = flat ? 0 : row->f[lane | RIGHT] - row->f[lane & ~RIGHT],
            .dy = flat ? 0 : row->f[lane | BELOW] - row->f[lane & ~BELOW],
        };
    }
}

static void record_lookup(VrsBatch *shader, uint32_t set, uint32_t binding, VrsLaneMask lanes, const VrsRow *lod) {
    const VrsFragments *batch = (const VrsFragments *)shader;
    VRS_EACH_BIT(lane, lanes & batch->live) {
        VrsTracedInvocation *run = ((VrsCellTrace *)batch->watcher)->by_lane[lane];
        if (run->lookup_count < VRS_MAX_TRACED_LOOKUPS)
            run->lookups[run->lookup_count++] = (VrsLookupRecord){set, binding, lod->f[lane]};
    }
}

static void trace_inputs(VrsCellTrace *trace, VrsFragments *batch) {
    VrsRow depth;
    VrsWeightRows weights;
    batch->subpass->interpolate->depth(&batch->runs, &batch->x, &batch->y, &depth);
    batch->subpass->interpolate->weigh(&batch->runs, &batch->x, &batch->y, true, &weights);
    batch->shader.observe_lod = record_lookup;
    VRS_EACH_BIT(lane, batch->live) {
        const float x = batch->x.f[lane], y = batch->y.f[lane];
        const uint32_t origin = vrs_fragment_origin(trace->rate, vrs_lane_at((uint32_t)x, (uint32_t)y));
        const uint32_t sample = batch->quads[lane / 4].sample;
        VrsTracedInvocation *run = trace->by_lane[lane] = &trace->invocations[sample][origin];
        trace->shaded[sample] |= (VrsLaneMask)1 << origin;
        *run = (VrsTracedInvocation){.position = {x, y, depth.f[lane], weights.inverse_w.f[lane]}};
        record_inputs(batch, (uint32_t)lane, run);
    }
}

static uint32_t output_bits(const VrsFragments *batch, uint32_t slot, uint64_t lane) {
    const VrsRow *row = vrs_output_row(batch, slot);
    return row ? row->u[lane] : 0;
}

static void add_writes(const VrsFragments *batch, VrsCellMasks *masks) {
    for (const VrsBlockWrite *write = batch->writes; write < batch->writes + batch->write_count; write++)
        for (uint32_t sample = 0; sample < batch->job->plan->samples; sample++)
            masks->samples[sample] |= (VrsLaneMask)write->samples[sample]
                                      << write->block % VRS_CELL_BLOCKS * VRS_BLOCK_LANES;
}

static void trace_outputs(VrsCellTrace *trace, const VrsFragments *batch) {
    const VrsRow *depth = vrs_output_row(batch, VRS_SLOT_FRAG_DEPTH);
    VRS_EACH_BIT(lane, batch->live) {
        VrsTracedInvocation *run = trace->by_lane[lane];
        for (uint32_t n = 0; n < 4 * VRS_MAX_COLOR_ATTACHMENTS; n++)
            run->colors[n / 4].uint32[n % 4] =
                output_bits(batch, vrs_color_slot(batch->job->plan, n / 4) + n % 4, lane);
        run->depth = depth ? depth->f[lane] : 0;
        run->stencil = output_bits(batch, VRS_SLOT_FRAG_STENCIL_REF, lane);
        run->discarded = batch->shader.discarded >> lane & 1;
    }
    add_writes(batch, &trace->after_shader);
}

void vrs_trace_batch(VrsObserver *observer, VrsBatchStep step, VrsFragments *batch) {
    VrsCellTrace *trace = (VrsCellTrace *)observer;
    if (batch->watcher != observer)
        return;
    switch (step) {
    case VRS_BATCH_FILLED: trace_inputs(trace, batch); break;
    case VRS_BATCH_SHADED: batch->shader.observe_lod = NULL; break;
    case VRS_BATCH_MASKED: trace_outputs(trace, batch); break;
    case VRS_BATCH_TESTED: add_writes(batch, &trace->after_late_tests); break;
    }
}
