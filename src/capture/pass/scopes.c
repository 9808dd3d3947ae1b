#include "capture/pass/scopes.h"

static bool add_command(VrsPassBuilder *builder, VrsCommandId id, const void *arguments) {
    const VrsHandleNamer namer = vrs_handle_namer(builder);
    return vrs_append_member(builder->pass->json, "commands",
                             vrs_command_to_json(&vrs_command_types[id], arguments, &namer, &builder->error));
}

static bool add_call(VrsPassBuilder *builder, const VrsCall *call) {
    return add_command(builder, vrs_call_kinds[call->id].scene_id, call->arguments);
}

static bool use_range(VrsPassBuilder *builder, VkBuffer handle, VkDeviceSize offset, VkDeviceSize size,
                      bool is_written) {
    VrsTracked *buffer = VRS_LOOK_UP(builder->device, BUFFER, handle);
    if (!vrs_use_buffer_range(builder, buffer, offset, size))
        return false;
    buffer->use->is_storage |= is_written;
    return true;
}

static bool change_condition(VrsScopes *scopes, const VrsCall *condition) {
    const VrsCall *before = scopes->condition;
    scopes->condition = condition;
    if (before == condition)
        return true;
    if (before &&
        !add_command(scopes->builder, VRS_CMD_END_CONDITIONAL_RENDERING_EXT, &(VrsCmdEndConditionalRenderingEXT){0}))
        return false;
    if (!condition)
        return true;
    const VkConditionalRenderingBeginInfoEXT *info =
        VRS_ARGUMENTS(condition, BeginConditionalRenderingEXT)->pConditionalRenderingBegin;
    return use_range(scopes->builder, info->buffer, info->offset, sizeof(uint32_t), false) &&
           add_call(scopes->builder, condition);
}

/* The commands that begin and end transform feedback have the same arguments. */
static bool add_with_counters(VrsPassBuilder *builder, const VrsCall *call) {
    const VrsCmdBeginTransformFeedbackEXT *counters = VRS_ARGUMENTS(call, BeginTransformFeedbackEXT);
    for (uint32_t i = 0; counters->pCounterBuffers && i < counters->counterBufferCount; i++)
        if (counters->pCounterBuffers[i] &&
            !use_range(builder, counters->pCounterBuffers[i],
                       counters->pCounterBufferOffsets ? counters->pCounterBufferOffsets[i] : 0, sizeof(uint32_t),
                       call->id == VRS_CALL_END_TRANSFORM_FEEDBACK_EXT))
            return false;
    return add_call(builder, call);
}

static bool add_feedback_buffers(VrsPassBuilder *builder, const VrsCall *call) {
    const VrsCmdBindTransformFeedbackBuffersEXT *bind = VRS_ARGUMENTS(call, BindTransformFeedbackBuffersEXT);
    for (uint32_t i = 0; i < bind->bindingCount; i++)
        if (!use_range(builder, bind->pBuffers[i], bind->pOffsets[i], bind->pSizes ? bind->pSizes[i] : VK_WHOLE_SIZE,
                       true))
            return false;
    return add_call(builder, call);
}

bool vrs_open_scopes(VrsScopes *scopes, VrsBoundState *state) {
    if (!change_condition(scopes, state->condition))
        return false;
    if (!state->feedback || scopes->feedback)
        return true;
    for (VrsSetting *setting = state->settings; setting < state->settings + state->setting_count; setting++)
        if (setting->call->id == VRS_CALL_BIND_TRANSFORM_FEEDBACK_BUFFERS_EXT && !setting->is_written &&
            !(setting->is_written = add_feedback_buffers(scopes->builder, setting->call)))
            return false;
    scopes->feedback = state->feedback;
    return add_with_counters(scopes->builder, state->feedback);
}

static VkBuffer first_counter(const VrsCall *call) {
    const VrsCmdBeginTransformFeedbackEXT *counters = VRS_ARGUMENTS(call, BeginTransformFeedbackEXT);
    return counters->pCounterBuffers && counters->counterBufferCount ? counters->pCounterBuffers[0] : VK_NULL_HANDLE;
}

static bool end_feedback(VrsScopes *scopes, const VrsCall *call) {
    const bool has_drawn = scopes->feedback;
    scopes->feedback = NULL;
    if (has_drawn)
        return add_with_counters(scopes->builder, call);
    return !first_counter(call) ||
           (scopes->begun_feedback && first_counter(call) == first_counter(scopes->begun_feedback)) ||
           vrs_fail(&scopes->builder->error, "its transform feedback sets a counter without any draw");
}

/* A pass that is resumed starts without maps. */
static bool reset_maps(const VrsScopes *scopes) {
    VkRenderingAttachmentLocationInfo locations = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_LOCATION_INFO};
    VkRenderingInputAttachmentIndexInfo indices = {VK_STRUCTURE_TYPE_RENDERING_INPUT_ATTACHMENT_INDEX_INFO};
    if (scopes->locations)
        locations.colorAttachmentCount =
            VRS_ARGUMENTS(scopes->locations, SetRenderingAttachmentLocationsKHR)->pLocationInfo->colorAttachmentCount;
    if (scopes->indices)
        indices.colorAttachmentCount = VRS_ARGUMENTS(scopes->indices, SetRenderingInputAttachmentIndicesKHR)
                                           ->pInputAttachmentIndexInfo->colorAttachmentCount;
    return (!scopes->locations || add_command(scopes->builder, VRS_CMD_SET_RENDERING_ATTACHMENT_LOCATIONS_KHR,
                                              &(VrsCmdSetRenderingAttachmentLocationsKHR){&locations})) &&
           (!scopes->indices || add_command(scopes->builder, VRS_CMD_SET_RENDERING_INPUT_ATTACHMENT_INDICES_KHR,
                                            &(VrsCmdSetRenderingInputAttachmentIndicesKHR){&indices}));
}

bool vrs_follow_scopes(VrsScopes *scopes, const VrsBoundState *state, const VrsCall *call) {
    switch (call->id) {
    case VRS_CALL_CLEAR_ATTACHMENTS: return change_condition(scopes, state->condition);
    case VRS_CALL_NEXT_SUBPASS:
    case VRS_CALL_NEXT_SUBPASS_2:
    case VRS_CALL_END_CONDITIONAL_RENDERING_EXT: return change_condition(scopes, NULL);
    case VRS_CALL_BEGIN_TRANSFORM_FEEDBACK_EXT: scopes->begun_feedback = call; return true;
    case VRS_CALL_END_TRANSFORM_FEEDBACK_EXT: return end_feedback(scopes, call);
    case VRS_CALL_SET_RENDERING_ATTACHMENT_LOCATIONS_KHR: scopes->locations = call; return true;
    case VRS_CALL_SET_RENDERING_INPUT_ATTACHMENT_INDICES_KHR: scopes->indices = call; return true;
    case VRS_CALL_BEGIN_RENDERING: return reset_maps(scopes);
    default: return true;
    }
}
