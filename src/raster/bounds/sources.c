#include "raster/bounds/sources.h"

#include "base/arena.h"
#include "base/error.h"
#include "pipeline/info.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct VrsShaderSources {
    VrsArena arena;
    pthread_mutex_t lock;
    VrsProgramInfo stages[VRS_STAGE_COUNT];
    VrsBoundsProgram *programs[2][VRS_STAGE_COUNT]; /* without wideners, and with them */
};

bool vrs_keep_source(VrsShaderSources **sources, const VrsProgramInfo *info) {
    if (!*sources) {
        if (!(*sources = malloc(sizeof **sources)))
            return false;
        **sources = (VrsShaderSources){.lock = PTHREAD_MUTEX_INITIALIZER};
    }
    (*sources)->stages[vrs_stage_index(info->stage)] = *info;
    return true;
}

const VrsProgramInfo *vrs_kept_sources(const VrsShaderSources *sources) {
    return sources->stages;
}

void vrs_sources_destroy(VrsShaderSources *sources) {
    if (!sources)
        return;
    for (int mode = 0; mode < 2; mode++)
        for (int stage = 0; stage < VRS_STAGE_COUNT; stage++)
            if (sources->programs[mode][stage])
                vrs_program_destroy(sources->programs[mode][stage]->program);
    pthread_mutex_destroy(&sources->lock);
    vrs_arena_free(&sources->arena);
    free(sources);
}

/* An input has what the output before it has. Interpolation gives ends to all, and one that is missing has an origin.
 */
static void describe_inputs(VrsStage stage, const VrsBoundsProgram *before, uint8_t inputs[VRS_SLOT_COUNT]) {
    for (uint32_t slot = 0; slot < VRS_SLOT_COUNT; slot++) {
        const bool is_variable = slot < VRS_SLOT_BUILT_INS, is_passed = slot <= VRS_SLOT_VIEWPORT_INDEX;
        const bool is_missing = is_variable && vrs_output_index(before, slot, VRS_PART_LOW) < 0;
        const bool is_interpolated =
            slot < VRS_SLOT_LAYER || slot - (VRS_SLOT_FRAG_COORD + 2) < 2 || slot - VRS_SLOT_POINT_COORD < 2;
        const int32_t output = is_passed ? vrs_output_index(before, slot, VRS_PART_LOW) : -1;
        const bool is_float = output >= 0 ? before->interface->outputs[output].is_float : !is_variable;
        inputs[slot] = 0;
        if ((stage == VRS_STAGE_FRAGMENT && is_interpolated && is_float) ||
            (is_passed && before->outputs[slot][VRS_PART_LOW] >= 0))
            inputs[slot] |= VRS_INPUT_HAS_ENDS;
        if (is_missing || (is_passed && before->outputs[slot][VRS_PART_ORIGIN] >= 0))
            inputs[slot] |= VRS_INPUT_HAS_ENDS | VRS_INPUT_HAS_ORIGIN;
    }
}

static VrsBoundsProgram *compile(VrsShaderSources *sources, VrsStage stage, VrsBoundsMode mode,
                                 const VrsBoundsProgram *before, VrsError *error) {
    VrsProgramInfo info = sources->stages[stage];
    uint8_t inputs[VRS_SLOT_COUNT];
    info.bounds = mode;
    if (before) {
        describe_inputs(stage, before, inputs);
        info.input_bounds = inputs;
    }
    VrsBoundsProgram *made = vrs_arena_alloc(&sources->arena, 1, sizeof *made);
    if (!made) {
        vrs_fail_memory(error);
        return NULL;
    }
    if (!(made->program = vrs_program_create(&info, error)))
        return NULL;
    made->interface = vrs_program_interface(made->program);
    memset(made->outputs, -1, sizeof made->outputs);
    for (uint32_t n = 0; n < made->interface->output_count; n++)
        made->outputs[made->interface->outputs[n].slot][made->interface->outputs[n].part] = (int16_t)n;
    return made;
}

const VrsBoundsProgram *vrs_bounds_program(VrsShaderSources *sources, VrsStage stage, VrsBoundsMode mode,
                                           VrsError *error) {
    VrsBoundsProgram **programs = sources->programs[mode == VRS_BOUNDS_WITH_WIDENERS];
    const VrsBoundsProgram *last = NULL;
    pthread_mutex_lock(&sources->lock);
    for (VrsStage next = VRS_STAGE_VERTEX; next <= stage; next++) {
        if (!sources->stages[next].code)
            continue;
        if (!programs[next])
            programs[next] = compile(sources, next, mode, last, error);
        if (!(last = programs[next]))
            break;
    }
    pthread_mutex_unlock(&sources->lock);
    return last;
}
