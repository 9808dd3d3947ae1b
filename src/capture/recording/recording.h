/* The door of this folder: copying each command as the program records it. */
#pragma once
#include "capture/recording/density.h"
#include "capture/recording/queues.h"
#include "capture/recording/video.h"

extern const VrsHook vrs_newer_command_hooks[], vrs_queue_hooks[], vrs_recording_hooks[], vrs_template_hooks[];

/* So that each hook has it compiled for its own command. */
#define VRS_IN_HOOK __attribute__((always_inline)) static inline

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

VRS_IN_HOOK bool vrs_keeps_call(const VrsRecording *recording, VrsCallId id) {
    return recording->is_on && (!recording->keeps_only_outline || vrs_is_in_outline(recording, id));
}

/* Appends a deep copy of a command. */
void vrs_record_call(VrsRecording *recording, VrsCallId id, const void *arguments, size_t size);

void vrs_record_template_push(VrsRecording *recording, VkDescriptorUpdateTemplate handle, VkPipelineLayout layout,
                              uint32_t set, const void *data);

/* A function that stands in for a vkCmd function that has no VrsCallId, or NULL if there are none left. */
PFN_vkVoidFunction vrs_foreign_hook(VrsLayerDevice *device, const char *name, PFN_vkVoidFunction next);

/* ---- For the generated code, from copies.c and newer_commands.c ---- */

void vrs_keep_layout(VrsRecording *recording, VkPipelineLayout layout);
void vrs_pass_over_struct(VrsRecording *recording, VkStructureType type);
void vrs_prepare_VkWriteDescriptorSet(VrsRecording *recording, VkWriteDescriptorSet *write);
void vrs_prepare_vkCmdPreprocessGeneratedCommandsEXT(VrsRecording *recording,
                                                     VrsCmdPreprocessGeneratedCommandsEXT *command);
void vrs_deepen_vkCmdDrawMultiEXT(VrsRecording *recording, void *arguments);
void vrs_deepen_vkCmdDrawMultiIndexedEXT(VrsRecording *recording, void *arguments);

void vrs_deepen_vkCmdEndRendering(VrsRecording *recording, void *arguments);
void vrs_replay_vkCmdEndRendering(const VrsLayerDevice *device, VkCommandBuffer commands, const void *arguments);
