/* How the debugger asks for one invocation of a draw or a dispatch, through VrsChoices, and what it gets. */
#pragma once
#include "pipeline/state.h"
#include "shader/inspect/rerun.h"

typedef struct VrsDispatch {
    const VrsProgramInfo *shader;
    const VrsProgram *program;
    const VrsBindings *bindings;
    const uint32_t *base, *count; /* three of each */
} VrsDispatch;

/* Any function may be NULL. They are called one at a time, and what they are given lasts as long as the call. */
typedef struct VrsInspection {
    void *user;
    /* The fragment that holds this sample. Clipping or a geometry shader may make several of one primitive. */
    uint32_t draw, primitive, sample;
    VkOffset3D pixel; /* z is the layer */

    /* For every draw. */
    void (*state)(void *user, uint32_t draw, const VrsDrawState *state);
    /* For the chosen one. Returns the inputs to fill, which may be more than the compiled shader reads, and which last
     * for the pass, as `shader` does. NULL ends the inspection. */
    const VrsVariable *(*begin)(void *user, const VrsProgramInfo *shader, uint32_t *input_count);
    /* Before and after the compiled shader has run on the fragment's batch. */
    void (*filled)(void *user, const VrsShaderRun *run);
    void (*shaded)(void *user, const VrsShaderRun *run);
    /* Under VrsChoices.bounds, instead of those two. Each input then has its ends and its origin. */
    void (*bounded)(void *user, const VrsShaderRun *run);

    /* Instead of each dispatch: see played_step.h. */
    void (*dispatch)(void *user, const VrsDispatch *dispatch);
} VrsInspection;
