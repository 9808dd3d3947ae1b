#include "capture/commands/bound_state.h"

#include "base/stages.h"

#include <string.h>

static uint64_t pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

/* The part of the state that a command covers, for those that need not cover it all. */
static uint64_t key_of(const VrsCall *call) {
    const uint32_t *words = (const uint32_t *)call->arguments;
    const VrsCmdPushConstants *push = VRS_ARGUMENTS(call, PushConstants);
    switch (call->id) {
    case VRS_CALL_PUSH_CONSTANTS: return pair(push->stageFlags, push->offset << 16 | push->size);
    /* Their first two arguments are a first index and a count. Strides outlast a call without any. */
    case VRS_CALL_BIND_VERTEX_BUFFERS_2:
        return pair(words[0], words[1] << 1 | !VRS_ARGUMENTS(call, BindVertexBuffers2)->pStrides);
    case VRS_CALL_BIND_VERTEX_BUFFERS:
    case VRS_CALL_BIND_TRANSFORM_FEEDBACK_BUFFERS_EXT:
    case VRS_CALL_SET_VIEWPORT:
    case VRS_CALL_SET_SCISSOR:
    case VRS_CALL_SET_COLOR_BLEND_ENABLE_EXT:
    case VRS_CALL_SET_COLOR_BLEND_EQUATION_EXT:
    case VRS_CALL_SET_COLOR_WRITE_MASK_EXT: return pair(words[0], words[1]);
    /* Their first is a mask of faces. */
    case VRS_CALL_SET_STENCIL_COMPARE_MASK:
    case VRS_CALL_SET_STENCIL_WRITE_MASK:
    case VRS_CALL_SET_STENCIL_REFERENCE:
    case VRS_CALL_SET_STENCIL_OP: return words[0];
    default: return 0;
    }
}

bool vrs_binds_indices(const VrsCall *call, VrsCmdBindIndexBuffer2KHR *bind) {
    const VrsCmdBindIndexBuffer *older = VRS_ARGUMENTS(call, BindIndexBuffer);
    if (call->id == VRS_CALL_BIND_INDEX_BUFFER)
        *bind = (VrsCmdBindIndexBuffer2KHR){older->buffer, older->offset, VK_WHOLE_SIZE, older->indexType};
    if (call->id == VRS_CALL_BIND_INDEX_BUFFER_2_KHR)
        *bind = *VRS_ARGUMENTS(call, BindIndexBuffer2KHR);
    return call->id == VRS_CALL_BIND_INDEX_BUFFER || call->id == VRS_CALL_BIND_INDEX_BUFFER_2_KHR;
}

/* Commands of one kind set the same state. */
static VrsCallId kind_of(const VrsCall *call) {
    if (vrs_binds_shaders(call))
        return VRS_CALL_BIND_PIPELINE;
    return call->id == VRS_CALL_BIND_INDEX_BUFFER_2_KHR ? VRS_CALL_BIND_INDEX_BUFFER : call->id;
}

static void add_setting(VrsBoundState *state, const VrsCall *call) {
    const VrsSetting added = {call, key_of(call)};
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->setting_count; i++)
        if (kind_of(state->settings[i].call) != kind_of(call) || state->settings[i].key != added.key)
            state->settings[count++] = state->settings[i];
    if (count < VRS_MAX_SETTINGS)
        state->settings[count++] = added;
    else
        state->obstacle = "more kinds of state than the layer can follow";
    state->setting_count = count;
}

void vrs_forget_rate(VrsBoundState *state) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->setting_count; i++)
        if (!vrs_sets_rate(state->settings[i].call))
            state->settings[count++] = state->settings[i];
    state->setting_count = count;
}

static void bind_pipeline(const VrsLayerDevice *device, VrsBoundState *state, const VrsCall *call) {
    const VrsCmdBindPipeline *bind = VRS_ARGUMENTS(call, BindPipeline);
    if (bind->pipelineBindPoint != state->bind_point)
        return;
    state->bound_pipeline = VRS_LOOK_UP(device, PIPELINE, bind->pipeline);
    const VrsPipelineTraits *traits = state->bound_pipeline ? state->bound_pipeline->detail : NULL;
    if (traits && !traits->has_dynamic_rate)
        vrs_forget_rate(state);
    state->has_shader_objects = false;
    memset(state->shaders, 0, sizeof state->shaders);
    add_setting(state, call);
}

static void bind_shaders(const VrsLayerDevice *device, VrsBoundState *state, const VrsCall *call) {
    const VrsCmdBindShadersEXT *bind = VRS_ARGUMENTS(call, BindShadersEXT);
    for (uint32_t i = 0; i < bind->stageCount; i++) {
        const bool is_compute = bind->pStages[i] == VK_SHADER_STAGE_COMPUTE_BIT;
        const VrsStage index = is_compute ? 0 : vrs_stage_index(bind->pStages[i]);
        if (is_compute != (state->bind_point == VK_PIPELINE_BIND_POINT_COMPUTE) || index == VRS_STAGE_COUNT)
            continue;
        const VkShaderEXT handle = bind->pShaders ? bind->pShaders[i] : VK_NULL_HANDLE;
        state->shaders[index] = VRS_LOOK_UP(device, SHADER_EXT, handle);
        if (handle && !state->shaders[index])
            state->obstacle = "a shader object that the layer has no description of";
        state->bound_pipeline = NULL;
        state->has_shader_objects = true;
        add_setting(state, call);
    }
}

static void bind_offsets(const VrsLayerDevice *device, VrsBoundState *state,
                         const VrsCmdSetDescriptorBufferOffsetsEXT *bind) {
    const VrsCmdBindDescriptorBuffersEXT *buffers = state->descriptor_buffers;
    if (bind->pipelineBindPoint != state->bind_point || !buffers)
        return;
    for (uint32_t i = 0; i < bind->setCount && bind->firstSet + i < VRS_MAX_BOUND_SETS; i++)
        if (bind->pBufferIndices[i] < buffers->bufferCount)
            state->sets[bind->firstSet + i] =
                (VrsBoundSet){.layout = vrs_set_layout_of(device, bind->layout, bind->firstSet + i),
                              buffers->pBindingInfos[bind->pBufferIndices[i]].address + bind->pOffsets[i]};
}

static void bind_samplers(const VrsLayerDevice *device, VrsBoundState *state,
                          const VrsCmdBindDescriptorBufferEmbeddedSamplersEXT *bind) {
    if (bind->pipelineBindPoint == state->bind_point && bind->set < VRS_MAX_BOUND_SETS)
        state->sets[bind->set] = (VrsBoundSet){.layout = vrs_set_layout_of(device, bind->layout, bind->set)};
}

static void bind_sets(const VrsLayerDevice *device, VrsBoundState *state, const VrsCmdBindDescriptorSets *bind) {
    if (bind->pipelineBindPoint != state->bind_point)
        return;
    uint32_t first_dynamic = 0;
    for (uint32_t i = 0; i < bind->descriptorSetCount && bind->firstSet + i < VRS_MAX_BOUND_SETS; i++) {
        VrsTracked *set = VRS_LOOK_UP(device, DESCRIPTOR_SET, bind->pDescriptorSets[i]);
        const VrsTracked *layout = set ? ((const VrsSetContents *)set->detail)->layout : NULL;
        state->sets[bind->firstSet + i] =
            (VrsBoundSet){set, bind->pDynamicOffsets ? bind->pDynamicOffsets + first_dynamic : NULL};
        first_dynamic += layout ? ((const VrsSetShape *)layout->detail)->dynamic_count : 0;
    }
}

/* A new set with no handle, which starts from what was pushed before. NULL if it cannot be made. */
static VrsTracked *pushed_set(const VrsLayerDevice *device, const VrsCmdPushDescriptorSetKHR *push,
                              const VrsTracked *previous, VrsArena *arena) {
    VrsTracked *layout = vrs_set_layout_of(device, push->layout, push->set);
    if (!layout)
        return NULL;
    const size_t size = vrs_set_size(layout, 0);
    VrsTracked *set = vrs_arena_alloc(arena, 1, sizeof *set + sizeof(VrsSetContents) + size);
    if (!set)
        return NULL;
    *set = (VrsTracked){.type = VK_OBJECT_TYPE_DESCRIPTOR_SET, .detail = set + 1};
    VrsSetContents *contents = set->detail;
    *contents = (VrsSetContents){.layout = layout, .size = size};
    const VrsSetContents *earlier = previous && !previous->handle ? previous->detail : NULL;
    if (earlier && earlier->size == size)
        memcpy(contents->bytes, earlier->bytes, size);
    for (uint32_t i = 0; i < push->descriptorWriteCount; i++)
        vrs_write_descriptors(device, contents, &push->pDescriptorWrites[i]);
    return set;
}

static void push_descriptors(const VrsLayerDevice *device, VrsBoundState *state, const VrsCmdPushDescriptorSetKHR *push,
                             VrsArena *arena) {
    if (push->pipelineBindPoint == state->bind_point && push->set < VRS_MAX_BOUND_SETS)
        state->sets[push->set] = (VrsBoundSet){pushed_set(device, push, state->sets[push->set].set, arena)};
}

static bool is_graphics(const VrsBoundState *state) {
    return state->bind_point == VK_PIPELINE_BIND_POINT_GRAPHICS;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* State that a scene cannot set is kept too: it matters to shader objects, and to a pipeline that says so. */
static bool follow_other(VrsBoundState *state, const VrsCall *call) {
    const VrsCallKind *kind = &vrs_call_kinds[call->id];
    const bool binds = starts_with(kind->name, "vkCmdBind") || starts_with(kind->name, "vkCmdPush");
    if (!binds && !starts_with(kind->name, "vkCmdSet"))
        return false;
    if (kind->scene_id == VRS_COMMAND_COUNT && binds)
        state->obstacle = kind->name;
    else if (is_graphics(state))
        add_setting(state, call);
    return true;
}

static void follow_maps(VrsBoundState *state, const VrsCall *call) {
    if (call->id == VRS_CALL_SET_RENDERING_ATTACHMENT_LOCATIONS_KHR) {
        state->locations = VRS_ARGUMENTS(call, SetRenderingAttachmentLocationsKHR)->pLocationInfo;
    } else if (call->id == VRS_CALL_SET_RENDERING_INPUT_ATTACHMENT_INDICES_KHR) {
        state->input_indices = VRS_ARGUMENTS(call, SetRenderingInputAttachmentIndicesKHR)->pInputAttachmentIndexInfo;
    } else {
        state->locations = NULL;
        state->input_indices = NULL;
    }
    if (state->has_shader_objects) /* the pipeline that stands for them has the maps too */
        state->pipeline = NULL;
}

bool vrs_follow_state(const VrsLayerDevice *device, VrsBoundState *state, const VrsCall *call, VrsArena *arena) {
    switch (call->id) {
    case VRS_CALL_BIND_PIPELINE: bind_pipeline(device, state, call); return true;
    case VRS_CALL_BIND_SHADERS_EXT: bind_shaders(device, state, call); return true;
    case VRS_CALL_BIND_DESCRIPTOR_BUFFERS_EXT:
        state->descriptor_buffers = VRS_ARGUMENTS(call, BindDescriptorBuffersEXT);
        return true;
    case VRS_CALL_SET_DESCRIPTOR_BUFFER_OFFSETS_EXT:
        bind_offsets(device, state, VRS_ARGUMENTS(call, SetDescriptorBufferOffsetsEXT));
        return true;
    case VRS_CALL_BIND_DESCRIPTOR_BUFFER_EMBEDDED_SAMPLERS_EXT:
        bind_samplers(device, state, VRS_ARGUMENTS(call, BindDescriptorBufferEmbeddedSamplersEXT));
        return true;
    case VRS_CALL_BIND_DESCRIPTOR_SETS: bind_sets(device, state, VRS_ARGUMENTS(call, BindDescriptorSets)); return true;
    case VRS_CALL_PUSH_DESCRIPTOR_SET_KHR:
        push_descriptors(device, state, VRS_ARGUMENTS(call, PushDescriptorSetKHR), arena);
        return true;
    case VRS_CALL_PUSH_CONSTANTS:
        if (VRS_ARGUMENTS(call, PushConstants)->stageFlags &
            (is_graphics(state) ? VRS_GRAPHICS_STAGES : VK_SHADER_STAGE_COMPUTE_BIT))
            add_setting(state, call);
        return true;
    case VRS_CALL_BEGIN_CONDITIONAL_RENDERING_EXT: state->condition = call; return true;
    case VRS_CALL_END_CONDITIONAL_RENDERING_EXT: state->condition = NULL; return true;
    case VRS_CALL_BEGIN_TRANSFORM_FEEDBACK_EXT: state->feedback = call; return true;
    case VRS_CALL_END_TRANSFORM_FEEDBACK_EXT: state->feedback = NULL; return false;
    /* The first two last only until the pass ends, and keep their place in it. */
    case VRS_CALL_SET_RENDERING_ATTACHMENT_LOCATIONS_KHR:
    case VRS_CALL_SET_RENDERING_INPUT_ATTACHMENT_INDICES_KHR:
    case VRS_CALL_END_RENDERING: follow_maps(state, call); return false;
    /* What these bind is used only by commands and pipelines that are refused themselves. */
    case VRS_CALL_BIND_SHADING_RATE_IMAGE_NV:
    case VRS_CALL_BIND_INVOCATION_MASK_HUAWEI:
    case VRS_CALL_BIND_SAMPLER_HEAP_EXT:
    case VRS_CALL_BIND_RESOURCE_HEAP_EXT:
    case VRS_CALL_PUSH_DATA_EXT: return true;
    default: return follow_other(state, call);
    }
}
