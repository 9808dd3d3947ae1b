/* What a command buffer has bound or set so far, for one bind point. Needs the device's lock held. */
#pragma once
#include "capture/commands/call.h"

enum { VRS_MAX_BOUND_SETS = 32, VRS_MAX_SETTINGS = 256 };

typedef struct VrsBoundSet {
    VrsTracked *set;
    const uint32_t *dynamic_offsets;
    bool is_written; /* to the scene */
    /* Where it lies in a descriptor buffer, or has embedded samplers and no address. A pass then makes up `set`. */
    VrsTracked *layout;
    VkDeviceAddress address;
} VrsBoundSet;

typedef struct VrsSetting {
    const VrsCall *call;
    uint64_t key; /* a later call of the same kind and key undoes it */
    bool is_written;
} VrsSetting;

typedef struct VrsBoundState {
    VkPipelineBindPoint bind_point; /* graphics or compute */
    VrsTracked *bound_pipeline;
    bool has_shader_objects;              /* in its place */
    VrsTracked *shaders[VRS_STAGE_COUNT]; /* those. A compute shader is the first */
    VrsTracked *pipeline;                 /* that stands for either in the scene, once a pass has made it */
    const VrsCmdBindDescriptorBuffersEXT *descriptor_buffers;
    VrsBoundSet sets[VRS_MAX_BOUND_SETS];
    /* The other commands that still have an effect, in their order: the pipeline's or shaders' binding among them. */
    VrsSetting settings[VRS_MAX_SETTINGS];
    uint32_t setting_count;
    const VrsCall *condition, *feedback;                /* the commands that began them, while they are active */
    const VkRenderingAttachmentLocationInfo *locations; /* that were set in the pass at hand, or NULL */
    const VkRenderingInputAttachmentIndexInfo *input_indices;
    const char *obstacle; /* a command whose effect a scene cannot hold, or NULL */
} VrsBoundState;

/* If the call is either of the commands that do so, gives its arguments in the later form. */
bool vrs_binds_indices(const VrsCall *call, VrsCmdBindIndexBuffer2KHR *bind);

/* Either of a pipeline or of shader objects. */
static inline bool vrs_binds_shaders(const VrsCall *call) {
    return call->id == VRS_CALL_BIND_PIPELINE || call->id == VRS_CALL_BIND_SHADERS_EXT;
}

static inline bool vrs_sets_rate(const VrsCall *call) {
    return call->id == VRS_CALL_SET_FRAGMENT_SHADING_RATE_KHR || call->id == VRS_CALL_SET_FRAGMENT_SHADING_RATE_ENUM_NV;
}

/* Where Vulkan makes the dynamic rate undefined, so that `check` finds a draw that relies on it. */
void vrs_forget_rate(VrsBoundState *state);

/* Returns whether the call is one that binds or sets. Pushed descriptors become sets in `arena`. */
bool vrs_follow_state(const VrsLayerDevice *device, VrsBoundState *state, const VrsCall *call, VrsArena *arena);
