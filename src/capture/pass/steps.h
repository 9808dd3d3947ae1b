/* A submission as one list of commands, and the passes in it that are chosen. Needs the device's lock held. */
#pragma once
#include "base/step_kind.h"
#include "capture/recording/recording.h"

typedef struct VrsStep {
    const VrsCall *call; /* what it means: see VrsPiece */
    const VrsCall *recorded;
    const VrsRecording *recording; /* a secondary one's calls stand in place of vkCmdExecuteCommands */
    const VrsRecording *primary;
    uint32_t buffer;  /* the index of the primary command buffer in the submission */
    bool starts_anew; /* it is the first of its command buffer, or follows vkCmdExecuteCommands: no state reaches it */
} VrsStep;

static inline const VrsDensitySnapshot *vrs_step_snapshot(const VrsStep *step) {
    return vrs_find_snapshot(step->primary, step->recording, step->call);
}

/* A render pass, or dynamic rendering with all that resume it. In whole frames, also one dispatch or transfer. */
typedef struct VrsPassSpan {
    struct VrsPassSpan *next;
    const VrsStep *begin, *end; /* the commands that do so */
    const char *name;           /* may be NULL */
    VrsStepKind kind;
    VrsRateUse rate_use;
} VrsPassSpan;

/* The command that a scene has for a transfer, in either of its forms. VRS_COMMAND_COUNT for any other call. */
VrsCommandId vrs_transfer_command(VrsCallId id);

typedef struct VrsSteps {
    VrsCallList list; /* which the caller sets */
    VrsArena arena;
    VrsStep *items;
    size_t count, capacity;
    const char **flaws; /* by primary command buffer: why it cannot be recorded again, or NULL */
    VrsPassSpan *chosen;
} VrsSteps;

/* Both return false when memory runs out. */
bool vrs_list_steps(const VrsLayerDevice *device, VkCommandBuffer *const *buffers, uint32_t count, VrsSteps *steps);
/* Fills `chosen`, and follows the queue's labels. */
bool vrs_choose_passes(const VrsLayerDevice *device, VrsSteps *steps, VrsLabels *labels, uint32_t frame);

void vrs_free_steps(VrsSteps *steps);
