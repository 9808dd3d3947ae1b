/* The door of this folder: copying each command as the program records it. */
#pragma once
#include "capture/recording/density.h"
#include "capture/recording/queues.h"
#include "capture/recording/video.h"

extern const VrsHook vrs_newer_command_hooks[], vrs_queue_hooks[], vrs_recording_hooks[], vrs_template_hooks[];

void vrs_add_to_outline(VrsRecording *recording, VrsCall *call);

/* What follows is all that a command costs while nothing is captured. Each hook has it compiled for its own command. */
#define VRS_IN_HOOK __attribute__((always_inline)) static inline

VRS_IN_HOOK void vrs_append_call(VrsRecording *recording, VrsCallList list, VrsCall *call) {
    *recording->link[list] = call;
    recording->link[list] = &call->next[list];
}

VRS_IN_HOOK bool vrs_is_in_outline(const VrsRecording *recording, VrsCallId id) {
    if (vrs_call_kinds[id].draws)
        return !recording->has_drawn;
    if (vrs_binds_addresses(id))
        return false;
    /* What a scene holds is otherwise state for draws. */
    return vrs_call_kinds[id].scene_id == VRS_COMMAND_COUNT || id == VRS_CALL_BIND_PIPELINE ||
           id == VRS_CALL_SET_FRAGMENT_SHADING_RATE_KHR || id == VRS_CALL_SET_FRAGMENT_SHADING_RATE_ENUM_NV ||
           id == VRS_CALL_PIPELINE_BARRIER || id == VRS_CALL_PIPELINE_BARRIER_2 ||
           vrs_may_write_descriptors(recording->device, id);
}

/* A call whose `size` bytes of arguments the caller fills in and then finishes. NULL if it is not to be kept. */
VRS_IN_HOOK VrsCall *vrs_start_call(VrsRecording *recording, VrsCallId id, size_t size) {
    if (!recording->is_on || (recording->keeps_only_outline && !vrs_is_in_outline(recording, id)))
        return NULL;
    VrsCall *call = vrs_tape_take(&recording->tape, sizeof *call + size);
    if (call)
        *call = (VrsCall){.id = id};
    else
        vrs_run_out(recording);
    return call;
}

/* Once its arguments point only to copies. */
VRS_IN_HOOK void vrs_finish_call(VrsRecording *recording, VrsCallId id, VrsCall *call) {
    if (!recording->is_on)
        return;
    vrs_append_call(recording, VRS_ALL_CALLS, call);
    if (vrs_is_in_outline(recording, id))
        vrs_add_to_outline(recording, call);
}

/* Appends a deep copy of a command. */
VRS_IN_HOOK void vrs_record_call(VrsRecording *recording, VrsCallId id, const void *arguments, size_t size) {
    VrsCall *call = vrs_start_call(recording, id, size);
    if (!call)
        return;
    memcpy(call->arguments, arguments, size);
    if (vrs_call_kinds[id].deepen)
        vrs_call_kinds[id].deepen(recording, call->arguments);
    vrs_finish_call(recording, id, call);
}

void vrs_record_template_push(VrsRecording *recording, VkDescriptorUpdateTemplate handle, VkPipelineLayout layout,
                              uint32_t set, const void *data);

/* A function that stands in for a vkCmd function that has no VrsCallId, or NULL if there are none left. */
PFN_vkVoidFunction vrs_foreign_hook(VrsLayerDevice *device, const char *name, PFN_vkVoidFunction next);

/* ---- For the generated code, from copies.c and newer_commands.c ---- */

void vrs_hold_layout(VrsRecording *recording, VkPipelineLayout layout);
VRS_IN_HOOK void vrs_keep_layout(VrsRecording *recording, VkPipelineLayout layout) {
    if (layout != recording->kept_layout)
        vrs_hold_layout(recording, layout);
}

void vrs_pass_over_struct(VrsRecording *recording, VkStructureType type);
void vrs_prepare_VkWriteDescriptorSet(VrsRecording *recording, VkWriteDescriptorSet *write);
void vrs_prepare_vkCmdPreprocessGeneratedCommandsEXT(VrsRecording *recording,
                                                     VrsCmdPreprocessGeneratedCommandsEXT *command);
void vrs_deepen_vkCmdDrawMultiEXT(VrsRecording *recording, void *arguments);
void vrs_deepen_vkCmdDrawMultiIndexedEXT(VrsRecording *recording, void *arguments);

void vrs_deepen_vkCmdEndRendering(VrsRecording *recording, void *arguments);
void vrs_replay_vkCmdEndRendering(const VrsLayerDevice *device, VkCommandBuffer commands, const void *arguments);
