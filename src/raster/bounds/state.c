#include "raster/bounds/state.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

VrsSampleOrigin vrs_sample_origin(const VrsBoundsThread *thread, uint32_t origin, uint32_t components) {
    const uint32_t tag = origin & VRS_ORIGIN_TAG, word = origin & VRS_ORIGIN_WORD;
    const uint32_t number = tag / VRS_TAG_VERTEX;
    const VrsOriginKind kind = !tag ? VRS_FROM_FRAGMENT_SHADER : tag < VRS_TAG_MISSING_INPUT ? number - 1 : number;
    VRS_ASSERT(tag < VRS_TAG_ATTACHMENT || (tag == VRS_TAG_ATTACHMENT && word < thread->origin_count));
    VrsSampleOrigin found = tag == VRS_TAG_ATTACHMENT ? thread->origins[word]
                                                      : (VrsSampleOrigin){thread->batch->job->number, 0, kind,
                                                                          (origin & VRS_ORIGIN_UNDEFINED) != 0, word};
    found.components = components;
    return found;
}

VrsSampleOrigin vrs_load_origin(const uint32_t *words) {
    const uint32_t both[2] = {words[0], words[VRS_LANES]};
    VrsSampleOrigin origin;
    _Static_assert(sizeof origin == sizeof both, "an origin is a texel of two words");
    memcpy(&origin, both, sizeof origin);
    return origin;
}

void vrs_store_origin(uint32_t *words, VrsSampleOrigin origin) {
    uint32_t both[2];
    memcpy(both, &origin, sizeof both);
    words[0] = both[0];
    words[VRS_LANES] = both[1];
}

bool vrs_reserve_rows(VrsBoundsThread *thread, uint32_t count) {
    count++; /* the output kernels read past the end of a row */
    if (count <= thread->row_count)
        return true;
    free(thread->rows);
    thread->rows = aligned_alloc(_Alignof(VrsRow), count * sizeof(VrsRow));
    thread->row_count = thread->rows ? count : 0;
    if (!thread->rows)
        return vrs_lacks_memory(thread->pass);
    memset(thread->rows, 0, count * sizeof(VrsRow));
    return true;
}

static bool refuse(const VrsPassBounds *pass, const VrsJob *job, const VrsError *error) {
    VrsFailure none = VRS_NO_FAILURE;
    if (error->out_of_memory)
        return vrs_lacks_memory(pass);
    if (atomic_compare_exchange_strong(&pass->subpass->failure, &none, VRS_REFUSED))
        vrs_fail(pass->refusal, "draw %u: the bounds of its shaders cannot be computed: %s", job->number,
                 error->message);
    return false;
}

bool vrs_bind_stage(VrsBoundsThread *thread, const VrsJob *job, VrsStage stage, VrsBoundStage *bound) {
    if (bound->program)
        return vrs_reserve_rows(thread, bound->program->interface->row_count);
    VRS_ASSERT(job->draw.sources);
    VrsError error = {0};
    const VrsBoundsProgram *program =
        vrs_bounds_program(job->draw.sources, stage, vrs_bounds_mode(thread->pass), &error);
    if (!program)
        return refuse(thread->pass, job, &error);
    if (!(bound->uniforms = vrs_pool_alloc(&thread->tile->worker->scratch, program->interface->uniform_bytes, 64)))
        return vrs_lacks_memory(thread->pass);
    if (!vrs_reserve_rows(thread, program->interface->row_count))
        return false;
    vrs_program_bind(program->program, job->draw.bindings, thread->rows, bound->uniforms);
    bound->program = program;
    return true;
}

bool vrs_run_stage(VrsBoundsThread *thread, const VrsJob *job, const VrsBoundStage *bound, VrsBatch *batch) {
    batch->rows = thread->rows;
    batch->uniforms = bound->uniforms;
    return vrs_program_run(bound->program->program, batch) ||
           vrs_give_up(thread->pass->subpass, VRS_ENDLESS_SHADER, job->number);
}
