#include "raster/inspection/inspector.h"

#include "raster/bounds/sources.h"

#include <string.h>

static bool is_chosen(const VrsInspection *wanted, const VrsFragments *batch, uint32_t lane) {
    const VrsFinalRate rate = batch->quads[lane / 4];
    const int32_t width = (int32_t)vrs_size_width(rate.size), height = (int32_t)vrs_size_height(rate.size);
    const uint32_t shared = batch->job->plan->samples / VRS_MAX(rate.invocations, 1);
    return batch->live >> lane & 1 && (int32_t)batch->x.f[lane] / width == wanted->pixel.x / width &&
           (int32_t)batch->y.f[lane] / height == wanted->pixel.y / height && wanted->sample - rate.sample < shared;
}

void vrs_show_inspected(const VrsFragments *batch, VrsShaderRun run,
                        void (*show)(void *user, const VrsShaderRun *run)) {
    const VrsInspection *wanted = vrs_inspection_of(batch->subpass);
    if (!show || batch->tile->layer != (uint32_t)wanted->pixel.z)
        return;
    for (uint32_t n = 0; n < batch->runs.count; n++) {
        if (batch->chunks[n]->first_primitive + batch->runs.items[n].primitive->source != wanted->primitive)
            continue;
        for (run.lane = batch->runs.items[n].first_lane; run.lane < batch->runs.items[n].end_lane; run.lane++)
            if (is_chosen(wanted, batch, run.lane))
                show(wanted->user, &run);
    }
}

static void follow_batch(VrsObserver *observer, VrsBatchStep step, VrsFragments *batch) {
    const VrsInspection *wanted = vrs_inspection_of(batch->subpass);
    const VrsInterface *interface = batch->job->plan->inspected;
    if (interface && step <= VRS_BATCH_SHADED)
        vrs_show_inspected(batch, (VrsShaderRun){batch->job->draw.bindings, &batch->shader, interface},
                           step == VRS_BATCH_FILLED ? wanted->filled : wanted->shaded);
}

bool vrs_attach_inspector(VrsSubpass *subpass) {
    if (!vrs_inspection_of(subpass))
        return true;
    VrsObserver *observer = VRS_POOL_NEW(&subpass->memory, VrsObserver, 1);
    if (!observer)
        return false;
    /* The evaluator's stores are undone, which no other thread may see or come between. */
    *observer = (VrsObserver){subpass->observers, .needs_one_thread = true, .batch = follow_batch};
    subpass->observers = observer;
    return true;
}

/* The further inputs get rows that the program does not use. */
static const VrsInterface *widen_interface(VrsPool *pool, const VrsInterface *own, const VrsVariable *declared,
                                           uint32_t count) {
    VrsInterface *wider = vrs_pool_copy(pool, own, sizeof *own);
    VrsVariable *inputs = VRS_POOL_NEW(pool, VrsVariable, VRS_SLOT_COUNT);
    if (!wider || !inputs)
        return NULL;
    bool is_listed[VRS_SLOT_COUNT] = {0};
    for (uint32_t n = 0; n < own->input_count; n++)
        is_listed[(inputs[n] = own->inputs[n]).slot] = true;
    for (const VrsVariable *input = declared; input < declared + count; input++) {
        if (is_listed[input->slot])
            continue;
        is_listed[input->slot] = true;
        inputs[wider->input_count] = *input;
        inputs[wider->input_count++].row = wider->row_count++;
    }
    wider->inputs = inputs;
    return wider;
}

bool vrs_inspect_draw(const VrsSubpass *subpass, VrsPlan *plan, VrsPool *pool, const VrsDraw *draw, uint32_t number) {
    const VrsInspection *wanted = vrs_inspection_of(subpass);
    if (wanted && wanted->state)
        wanted->state(wanted->user, number, &plan->state);
    if (!wanted || !wanted->begin || number != wanted->draw || !draw->stages[VRS_STAGE_FRAGMENT])
        return true;
    uint32_t count = 0;
    const VrsVariable *declared =
        wanted->begin(wanted->user, &vrs_kept_sources(draw->sources)[VRS_STAGE_FRAGMENT], &count);
    if (!declared)
        return true;
    plan->inspected = widen_interface(pool, vrs_program_interface(draw->stages[VRS_STAGE_FRAGMENT]), declared, count);
    return plan->inspected;
}
