/* What a graphics pipeline keeps of its shaders, so that their bounds programs are compiled only if they are needed. */
#pragma once
#include "pipeline/state.h"
#include "shader/shader.h"

typedef struct VrsShaderSources VrsShaderSources;

/* What `info` points to must outlive them. The first call makes `*sources`. False when memory runs out. */
bool vrs_keep_source(VrsShaderSources **sources, const VrsProgramInfo *info);
void vrs_sources_destroy(VrsShaderSources *sources); /* accepts NULL */

/* One for each VrsStage. Those that the pipeline lacks have no code. */
const VrsProgramInfo *vrs_kept_sources(const VrsShaderSources *sources);

typedef struct VrsBoundsProgram {
    VrsProgram *program;
    const VrsInterface *interface;
    int16_t outputs[VRS_SLOT_COUNT][VRS_PARTS]; /* indices into the interface's, or -1 */
} VrsBoundsProgram;

/* Of a stage that the pipeline has. Any thread may call it. NULL if it, or one before it, does not compile. */
const VrsBoundsProgram *vrs_bounds_program(VrsShaderSources *sources, VrsStage stage, VrsBoundsMode mode,
                                           VrsError *error);

/* An exact output serves as both of its ends. -1 if there is none. */
static inline int32_t vrs_output_index(const VrsBoundsProgram *program, uint32_t slot, VrsPart part) {
    const int16_t *parts = program->outputs[slot];
    return parts[part] < 0 && part <= VRS_PART_HIGH ? parts[VRS_PART_VALUE] : parts[part];
}

static inline const VrsRow *vrs_output_part(const VrsBoundsProgram *program, const VrsRow *rows, uint32_t slot,
                                            VrsPart part) {
    const int32_t index = vrs_output_index(program, slot, part);
    return index < 0 ? NULL : &rows[program->interface->outputs[index].row];
}
