/* The layer's copy of what a command buffer holds. Like the command buffer, it belongs to the thread that records. */
#pragma once
#include "capture/tracked.h"

typedef struct VrsCall {
    struct VrsCall *next;
    VrsCallId id;
    _Alignas(uint64_t) char arguments[]; /* the VrsCmd struct of that id */
} VrsCall;

#define VRS_ARGUMENTS(call, Name) ((const VrsCmd##Name *)(call)->arguments)

/* The detail of a tracked command buffer. */
typedef struct VrsRecording {
    VrsLayerDevice *device;
    VrsTracked *object; /* whose arena holds the calls */
    uint32_t family;    /* of the queues that it is for */
    bool is_secondary;
    bool is_on; /* false once nothing more will be captured */
    bool is_one_time;
    bool is_incomplete; /* memory ran out, so no later call is listed */
    VrsCall *first, *last;
    const char *flaw; /* why its calls cannot stand in for it, or NULL */
    VkPipelineLayout kept_layout;
    struct VrsDensitySnapshot *snapshots;
} VrsRecording;

/* Never NULL. Must be called without the device's lock. */
VrsRecording *vrs_recording(VkCommandBuffer commands);
/* To be called when a command buffer has gone. */
void vrs_forget_recordings(void);

/* Appends a deep copy of a command. */
void vrs_record_call(VrsRecording *recording, VrsCallId id, const void *arguments, size_t size);
void vrs_record_template_push(VrsRecording *recording, VkDescriptorUpdateTemplate handle, VkPipelineLayout layout,
                              uint32_t set, const void *data);

/* Sets `flaw`, to text that must last as long as the device. */
void vrs_spoil(VrsRecording *recording, const char *flaw);

/* A function that stands in for a vkCmd function that has no VrsCallId, or NULL if there are none left. */
PFN_vkVoidFunction vrs_foreign_hook(VrsLayerDevice *device, const char *name, PFN_vkVoidFunction next);

/* ---- For the generated code, from recording_copies.c and newer_commands.c ---- */

/* A copy that lasts as long as the recording. NULL if there is nothing to copy, or no memory. */
void *vrs_keep(VrsRecording *recording, const void *source, size_t count, size_t size);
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
