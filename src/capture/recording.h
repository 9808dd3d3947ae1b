/* The layer's copy of what a command buffer holds. Like the command buffer, it belongs to the thread that records. */
#pragma once
#include "capture/tape.h"
#include "capture/tracked.h"

#include <string.h>

/* The outline has just the calls that decide whether a pass is chosen or that change a layout, and of each run of
 * draws between them the first. Most submissions need no more. */
typedef enum VrsCallList { VRS_ALL_CALLS, VRS_OUTLINE, VRS_CALL_LIST_COUNT } VrsCallList;

typedef struct VrsCall {
    struct VrsCall *next[VRS_CALL_LIST_COUNT];
    VrsCallId id;
    _Alignas(uint64_t) char arguments[]; /* the VrsCmd struct of that id */
} VrsCall;

#define VRS_ARGUMENTS(call, Name) ((const VrsCmd##Name *)(call)->arguments)

/* The detail of a tracked command buffer. */
typedef struct VrsRecording {
    VrsLayerDevice *device;
    VrsTracked *object;
    uint32_t family; /* of the queues that it is for */
    bool is_secondary;
    VrsTape tape;
    bool is_on;              /* false once nothing more will be captured, or memory has run out */
    bool keeps_only_outline; /* it will have run before the next chosen frame */
    bool has_drawn;          /* the outline ends with a draw */
    VrsCall *first[VRS_CALL_LIST_COUNT], *last[VRS_CALL_LIST_COUNT];
    const char *flaw; /* why its calls cannot stand in for it, or NULL */
    VkPipelineLayout kept_layout;
    struct VrsDensitySnapshot *snapshots;
} VrsRecording;

/* Never NULL. Must be called without the device's lock. */
VrsRecording *vrs_recording(VkCommandBuffer commands);
/* To be called when a command buffer has gone. */
void vrs_forget_recordings(void);

/* For vrs_record_call and vrs_keep, which are inline so that each hook is compiled for its own command. */
void vrs_run_out(VrsRecording *recording);
void vrs_add_to_outline(VrsRecording *recording, VrsCall *call);

static inline void vrs_append_call(VrsRecording *recording, VrsCallList list, VrsCall *call) {
    *(recording->last[list] ? &recording->last[list]->next[list] : &recording->first[list]) = call;
    recording->last[list] = call;
}

static inline bool vrs_is_in_outline(const VrsRecording *recording, VrsCallId id) {
    if (vrs_call_kinds[id].draws)
        return !recording->has_drawn;
    /* What a scene holds is otherwise state for draws. */
    return vrs_call_kinds[id].scene_id == VRS_COMMAND_COUNT || id == VRS_CALL_BIND_PIPELINE ||
           id == VRS_CALL_SET_FRAGMENT_SHADING_RATE_KHR || id == VRS_CALL_SET_FRAGMENT_SHADING_RATE_ENUM_NV ||
           id == VRS_CALL_PIPELINE_BARRIER || id == VRS_CALL_PIPELINE_BARRIER_2;
}

/* A copy that lasts until the command buffer is reset. NULL if there is nothing to copy, or no memory. */
static inline void *vrs_keep(VrsRecording *recording, const void *source, size_t count, size_t size) {
    if (!source || !count)
        return NULL;
    void *copy = vrs_tape_take(&recording->tape, count * size);
    if (!copy)
        vrs_run_out(recording);
    return copy ? memcpy(copy, source, count * size) : NULL;
}

/* Appends a deep copy of a command. */
__attribute__((always_inline)) static inline void vrs_record_call(VrsRecording *recording, VrsCallId id,
                                                                  const void *arguments, size_t size) {
    if (!recording->is_on || (recording->keeps_only_outline && !vrs_is_in_outline(recording, id)))
        return;
    VrsCall *call = vrs_tape_take(&recording->tape, sizeof *call + size);
    if (!call) {
        vrs_run_out(recording);
        return;
    }
    *call = (VrsCall){.id = id};
    memcpy(call->arguments, arguments, size);
    if (vrs_call_kinds[id].deepen)
        vrs_call_kinds[id].deepen(recording, call->arguments);
    if (!recording->is_on)
        return;
    vrs_append_call(recording, VRS_ALL_CALLS, call);
    if (vrs_is_in_outline(recording, id))
        vrs_add_to_outline(recording, call);
}

void vrs_record_template_push(VrsRecording *recording, VkDescriptorUpdateTemplate handle, VkPipelineLayout layout,
                              uint32_t set, const void *data);

/* Sets `flaw`, to text that must last as long as the device. */
void vrs_spoil(VrsRecording *recording, const char *flaw);

/* A function that stands in for a vkCmd function that has no VrsCallId, or NULL if there are none left. */
PFN_vkVoidFunction vrs_foreign_hook(VrsLayerDevice *device, const char *name, PFN_vkVoidFunction next);

/* ---- For the generated code, from recording_copies.c and newer_commands.c ---- */

void vrs_keep_layout(VrsRecording *recording, VkPipelineLayout layout);
void vrs_pass_over_struct(VrsRecording *recording, VkStructureType type);
void vrs_trim_VkWriteDescriptorSet(VkWriteDescriptorSet *write);
void vrs_deepen_vkCmdBuildAccelerationStructuresKHR(VrsRecording *recording, void *arguments);

/* Either of the commands that end dynamic rendering. */
typedef struct VrsCmdEndRendering {
    uint32_t offset_count;
    const VkOffset2D *density_offsets;
} VrsCmdEndRendering;
void vrs_deepen_vkCmdEndRendering(VrsRecording *recording, void *arguments);
void vrs_replay_vkCmdEndRendering(const VrsLayerDevice *device, VkCommandBuffer commands, const void *arguments);
