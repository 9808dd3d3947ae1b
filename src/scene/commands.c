/* Follows a pass's commands, to fill in their defaults and to refuse any that would reach outside an object. */
#include "scene/loader.h"
#include "schema/transfer.h"

typedef struct Recording {
    VrsLoader *loader;
    VrsError *error;
    VrsScenePass *pass;
    uint32_t subpass;
    const VrsObject *pipeline;
    bool has_index_buffer, is_conditional, feeds_back;
    uint64_t work; /* vertices or workgroups so far */
} Recording;

static bool is_graphics(const VrsScenePass *pass) {
    return pass->rendering || pass->render_pass;
}

static VkPipelineBindPoint bind_point(const Recording *recording) {
    return is_graphics(recording->pass) ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
}

static uint32_t subpass_count(const VrsScenePass *pass) {
    return pass->render_pass ? VRS_OBJECT(pass->render_pass->renderPass)->render_pass->subpassCount : 1;
}

static bool default_layout(const Recording *recording, const VrsCommand *command, VkPipelineLayout *layout) {
    const VrsObject *pipeline = recording->pipeline;
    if (!*layout && pipeline)
        *layout = is_graphics(recording->pass) ? pipeline->graphics->layout : pipeline->compute->layout;
    return *layout ||
           vrs_fail_in(recording->error, command->place, "needs a \"layout\", or a pipeline bound before it");
}

static bool check_push_constants(const Recording *recording, const VrsCommand *command) {
    VrsCmdPushConstants *push = command->arguments;
    if (!default_layout(recording, command, &push->layout))
        return false;
    const VkPipelineLayoutCreateInfo *layout = VRS_OBJECT(push->layout)->pipeline_layout;
    uint32_t end = 0;
    VkShaderStageFlags stages = 0;
    for (uint32_t i = 0; i < layout->pushConstantRangeCount; i++) {
        const VkPushConstantRange *range = &layout->pPushConstantRanges[i];
        end = VRS_MAX(end, range->offset + range->size);
        if (range->offset < (uint64_t)push->offset + push->size && push->offset < range->offset + range->size)
            stages |= range->stageFlags;
    }
    if (push->stageFlags == VK_SHADER_STAGE_ALL)
        push->stageFlags = stages;
    return (stages && (push->offset | push->size) % sizeof(uint32_t) == 0 &&
            vrs_range_fits(push->offset, push->size, end)) ||
           vrs_fail_in(recording->error, command->place,
                       "%u bytes at offset %u are not whole words within the layout's %u bytes of push constants",
                       push->size, push->offset, end);
}

static bool check_slots(const Recording *recording, const VrsCommand *command, uint32_t first, uint32_t count,
                        uint32_t limit) {
    return (count && vrs_range_fits(first, count, limit)) ||
           vrs_fail_in(recording->error, command->place, "must set at least one item, and only the first %u", limit);
}

static bool check_vertex_buffers(const Recording *recording, const VrsCommand *command,
                                 const VrsCmdBindVertexBuffers2 *bind) {
    if (!check_slots(recording, command, bind->firstBinding, bind->bindingCount, VRS_LIMIT_VERTEX_INPUTS))
        return false;
    for (uint32_t i = 0; i < bind->bindingCount; i++)
        if (!vrs_check_buffer_range(bind->pBuffers[i], bind->pOffsets[i], bind->pSizes ? bind->pSizes[i] : 0,
                                    VRS_AT_ITEM(command->place, "pBuffers", i), recording->error))
            return false;
    return true;
}

static bool check_index_buffer(Recording *recording, const VrsCommand *command, const VrsCmdBindIndexBuffer2KHR *bind) {
    recording->has_index_buffer = bind->buffer && bind->indexType != VK_INDEX_TYPE_NONE_KHR;
    return (recording->has_index_buffer ||
            vrs_fail_in(recording->error, command->place, "needs a buffer and a type of index")) &&
           vrs_check_buffer_range(bind->buffer, bind->offset, bind->size, command->place, recording->error);
}

static bool check_vertex_inputs(const Recording *recording, const VrsCommand *command) {
    const VrsCmdSetVertexInputEXT *set = command->arguments;
    if (!check_slots(recording, command, 0,
                     VRS_MAX(1, VRS_MAX(set->vertexBindingDescriptionCount, set->vertexAttributeDescriptionCount)),
                     VRS_LIMIT_VERTEX_INPUTS))
        return false;
    for (uint32_t i = 0; i < set->vertexBindingDescriptionCount; i++)
        if (!check_slots(recording, command, set->pVertexBindingDescriptions[i].binding, 1, VRS_LIMIT_VERTEX_INPUTS))
            return false;
    for (uint32_t i = 0; i < set->vertexAttributeDescriptionCount; i++) {
        const VkVertexInputAttributeDescription2EXT *attribute = &set->pVertexAttributeDescriptions[i];
        if (!vrs_check_vertex_input(attribute->binding, attribute->location, attribute->format,
                                    VRS_AT_ITEM(command->place, "pVertexAttributeDescriptions", i), recording->error))
            return false;
    }
    return true;
}

static bool check_indirect(const Recording *recording, const VrsCommand *command, VkBuffer buffer, VkDeviceSize offset,
                           uint32_t count, uint32_t stride, size_t size) {
    if (offset % sizeof(uint32_t) || (count > 1 && (stride < size || stride % sizeof(uint32_t))))
        return vrs_fail_in(recording->error, command->place,
                           "offsets and the stride must be multiples of 4, and the stride at least %zu", size);
    const uint64_t reach = count ? (uint64_t)(count - 1) * stride + size : 0;
    return vrs_check_buffer_range(buffer, offset, reach, command->place, recording->error);
}

static bool check_word(const Recording *recording, const VrsCommand *command, VkBuffer buffer, VkDeviceSize offset) {
    return check_indirect(recording, command, buffer, offset, 1, 0, sizeof(uint32_t));
}

static bool add_work(Recording *recording, const VrsCommand *command, uint64_t work, uint64_t limit, const char *unit) {
    if (!vrs_range_fits(recording->work, work, limit))
        return vrs_fail_in(recording->error, command->place, "takes the pass past its limit of %zu %s", (size_t)limit,
                           unit);
    recording->work += work;
    return true;
}

static bool check_mesh_tasks(Recording *recording, const VrsCommand *command) {
    const VrsCmdDrawMeshTasksEXT *draw = command->arguments;
    const uint64_t x = draw->groupCountX, y = draw->groupCountY, z = draw->groupCountZ;
    if (VRS_MAX(y, z) > VRS_LIMIT_GROUPS_PER_AXIS || x > VRS_LIMIT_MESH_GROUPS || x * y * z > VRS_LIMIT_MESH_GROUPS)
        return vrs_fail_in(recording->error, command->place, "has more than %d groups, or more than %d along y or z",
                           VRS_LIMIT_MESH_GROUPS, VRS_LIMIT_GROUPS_PER_AXIS);
    return add_work(recording, command, vrs_mesh_cost(x, y, z), VRS_LIMIT_VERTICES, "vertices");
}

static bool check_draw(Recording *recording, const VrsCommand *command) {
    const VrsCommandId id = command->id;
    const bool is_indexed =
        id == VRS_CMD_DRAW_INDEXED || id == VRS_CMD_DRAW_INDEXED_INDIRECT || id == VRS_CMD_DRAW_INDEXED_INDIRECT_COUNT;
    const size_t size = vrs_draws_mesh_tasks(id) ? sizeof(VkDrawMeshTasksIndirectCommandEXT)
                        : is_indexed             ? sizeof(VkDrawIndexedIndirectCommand)
                                                 : sizeof(VkDrawIndirectCommand);
    if (!recording->pipeline || (is_indexed && !recording->has_index_buffer))
        return vrs_fail_in(recording->error, command->place, "needs %s bound before it",
                           recording->pipeline ? "an index buffer" : "a pipeline");
    if (!vrs_check_pipeline_fits(recording->pipeline, recording->pass, recording->subpass, command->place,
                                 recording->error))
        return false;
    const bool has_mesh_shader = vrs_stages_of(recording->pipeline->graphics) & VK_SHADER_STAGE_MESH_BIT_EXT;
    if (has_mesh_shader != vrs_draws_mesh_tasks(id))
        return vrs_fail_in(recording->error, command->place, "needs a pipeline with a %s shader",
                           has_mesh_shader ? "vertex" : "mesh");
    recording->pass->draw_count++;
    if (id == VRS_CMD_DRAW_MESH_TASKS_EXT)
        return check_mesh_tasks(recording, command);
    if (id == VRS_CMD_DRAW || id == VRS_CMD_DRAW_INDEXED) {
        const VrsCmdDraw *draw = command->arguments; /* an indexed draw begins alike */
        return add_work(recording, command, vrs_draw_cost(draw->vertexCount, draw->instanceCount), VRS_LIMIT_VERTICES,
                        "vertices");
    }
    if (vrs_draws_indirect(id)) {
        const VrsCmdDrawIndirect *draw = command->arguments;
        return check_indirect(recording, command, draw->buffer, draw->offset, draw->drawCount, draw->stride, size);
    }
    if (id == VRS_CMD_DRAW_INDIRECT_BYTE_COUNT_EXT) {
        const VrsCmdDrawIndirectByteCountEXT *draw = command->arguments;
        return (draw->vertexStride || vrs_fail_in(recording->error, command->place, "needs a \"vertexStride\"")) &&
               check_word(recording, command, draw->counterBuffer, draw->counterBufferOffset);
    }
    const VrsCmdDrawIndirectCount *draw = command->arguments;
    return check_indirect(recording, command, draw->buffer, draw->offset, draw->maxDrawCount, draw->stride, size) &&
           check_indirect(recording, command, draw->countBuffer, draw->countBufferOffset, 1, 0, sizeof(uint32_t));
}

static bool check_dispatch(Recording *recording, const VrsCommand *command) {
    if (is_graphics(recording->pass) || !recording->pipeline)
        return vrs_fail_in(recording->error, command->place, "needs a compute pipeline, in a pass without attachments");
    if (command->id == VRS_CMD_DISPATCH_INDIRECT) {
        const VrsCmdDispatchIndirect *dispatch = command->arguments;
        return check_indirect(recording, command, dispatch->buffer, dispatch->offset, 1, 0,
                              sizeof(VkDispatchIndirectCommand));
    }
    const VrsCmdDispatch *dispatch = command->arguments;
    const uint64_t x = dispatch->groupCountX, y = dispatch->groupCountY, z = dispatch->groupCountZ;
    if (VRS_MAX(VRS_MAX(x, y), z) > VRS_LIMIT_GROUPS_PER_AXIS)
        return vrs_fail_in(recording->error, command->place, "has more than %d groups on an axis",
                           VRS_LIMIT_GROUPS_PER_AXIS);
    return add_work(recording, command, x * y * z, VRS_LIMIT_GROUPS, "workgroups");
}

static bool lies_within(VkRect2D inner, VkRect2D outer) {
    return inner.offset.x >= outer.offset.x && inner.offset.y >= outer.offset.y &&
           vrs_range_fits((uint32_t)(inner.offset.x - outer.offset.x), inner.extent.width, outer.extent.width) &&
           vrs_range_fits((uint32_t)(inner.offset.y - outer.offset.y), inner.extent.height, outer.extent.height);
}

static bool check_clear(const Recording *recording, const VrsCommand *command) {
    const VrsCmdClearAttachments *clear = command->arguments;
    const VrsScenePass *pass = recording->pass;
    const uint32_t color_count = vrs_pass_shape(pass, recording->subpass).color_count;
    /* Each is cleared in each rectangle, so two long lists would multiply. */
    if ((uint64_t)clear->attachmentCount * clear->rectCount > VRS_LIMIT_CLEARS)
        return vrs_fail_in(recording->error, command->place, "has more than %d pairs of an attachment and a rectangle",
                           VRS_LIMIT_CLEARS);
    for (uint32_t i = 0; i < clear->attachmentCount; i++) {
        const VkClearAttachment *attachment = &clear->pAttachments[i];
        const VkImageAspectFlags others =
            attachment->aspectMask & ~(VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT);
        if (attachment->aspectMask == VK_IMAGE_ASPECT_COLOR_BIT ? attachment->colorAttachment >= color_count
                                                                : others || !attachment->aspectMask)
            return vrs_fail_in(recording->error, VRS_AT_ITEM(command->place, "pAttachments", i),
                               "must name depth or stencil, or one of the %u colour attachments", color_count);
    }
    for (uint32_t i = 0; i < clear->rectCount; i++) {
        const VkClearRect *rect = &clear->pRects[i];
        if (!lies_within(rect->rect, pass->render_area) ||
            !vrs_range_fits(rect->baseArrayLayer, rect->layerCount, pass->view_mask ? 1 : pass->layers))
            return vrs_fail_in(recording->error, VRS_AT_ITEM(command->place, "pRects", i),
                               "lies outside the render area or its layers");
    }
    return true;
}

/* The commands that set `count` slots from `first` on all begin with those two arguments. */
static bool check_slot_range(const Recording *recording, const VrsCommand *command, uint32_t limit) {
    const uint32_t *first_and_count = command->arguments;
    return check_slots(recording, command, first_and_count[0], first_and_count[1], limit);
}

/* Conditional rendering and transform feedback begin and end in turn. The end of the pass ends them too. */
static bool switch_scope(const Recording *recording, const VrsCommand *command, bool *is_active, bool begins) {
    if (*is_active == begins)
        return vrs_fail_in(recording->error, command->place,
                           begins ? "begins what has not ended" : "ends what has not begun");
    *is_active = begins;
    return true;
}

static void note_written(const Recording *recording, VkBuffer buffer) {
    VrsObject *object = VRS_OBJECT(buffer);
    object->is_written = recording->pass->accumulates = true;
    recording->pass->writes_shared |= object->is_shared;
}

static bool check_feedback_buffers(const Recording *recording, const VrsCommand *command) {
    const VrsCmdBindTransformFeedbackBuffersEXT *bind = command->arguments;
    if (!check_slot_range(recording, command, VRS_LIMIT_FEEDBACK_BUFFERS))
        return false;
    for (uint32_t i = 0; i < bind->bindingCount; i++) {
        if (!bind->pBuffers[i] || bind->pOffsets[i] % sizeof(uint32_t))
            return vrs_fail_in(recording->error, VRS_AT_ITEM(command->place, "pBuffers", i),
                               "needs a buffer, at an offset that is a multiple of 4");
        if (!vrs_check_buffer_range(bind->pBuffers[i], bind->pOffsets[i], bind->pSizes ? bind->pSizes[i] : 0,
                                    VRS_AT_ITEM(command->place, "pBuffers", i), recording->error))
            return false;
        note_written(recording, bind->pBuffers[i]);
    }
    return true;
}

/* The commands that begin and end it have the same arguments. */
static bool switch_feedback(Recording *recording, const VrsCommand *command) {
    const VrsCmdBeginTransformFeedbackEXT *counters = command->arguments;
    const bool begins = command->id == VRS_CMD_BEGIN_TRANSFORM_FEEDBACK_EXT;
    if (!recording->pipeline)
        return vrs_fail_in(recording->error, command->place, "needs a pipeline bound before it");
    if (!check_slots(recording, command, counters->firstCounterBuffer, VRS_MAX(counters->counterBufferCount, 1),
                     VRS_LIMIT_FEEDBACK_BUFFERS))
        return false;
    for (uint32_t i = 0; counters->pCounterBuffers && i < counters->counterBufferCount; i++) {
        VkBuffer buffer = counters->pCounterBuffers[i];
        if (!check_word(recording, command, buffer,
                        counters->pCounterBufferOffsets ? counters->pCounterBufferOffsets[i] : 0))
            return false;
        if (buffer && !begins)
            note_written(recording, buffer);
    }
    return switch_scope(recording, command, &recording->feeds_back, begins);
}

static bool check_local_read(const Recording *recording, const VrsCommand *command, uint32_t count,
                             const uint32_t *locations) {
    const VkRenderingInfo *rendering = recording->pass->rendering;
    if (!rendering || count != rendering->colorAttachmentCount)
        return vrs_fail_in(recording->error, command->place,
                           "needs a pass with \"rendering\", and one item for each of its colour attachments");
    for (uint32_t i = 0; locations && i < count; i++)
        if (locations[i] != VK_ATTACHMENT_UNUSED &&
            !check_slots(recording, command, locations[i], 1, VRS_LIMIT_COLOR_ATTACHMENTS))
            return false;
    return true;
}

static bool check_graphics_command(Recording *recording, const VrsCommand *command) {
    const uint32_t *first_argument = command->arguments;
    switch (command->id) {
    case VRS_CMD_BIND_VERTEX_BUFFERS: {
        const VrsCmdBindVertexBuffers *bind = command->arguments;
        return check_vertex_buffers(
            recording, command,
            &(VrsCmdBindVertexBuffers2){bind->firstBinding, bind->bindingCount, bind->pBuffers, bind->pOffsets});
    }
    case VRS_CMD_BIND_VERTEX_BUFFERS_2: return check_vertex_buffers(recording, command, command->arguments);
    case VRS_CMD_BIND_INDEX_BUFFER: {
        const VrsCmdBindIndexBuffer *bind = command->arguments;
        return check_index_buffer(
            recording, command,
            &(VrsCmdBindIndexBuffer2KHR){bind->buffer, bind->offset, VK_WHOLE_SIZE, bind->indexType});
    }
    case VRS_CMD_BIND_INDEX_BUFFER_2_KHR: return check_index_buffer(recording, command, command->arguments);
    case VRS_CMD_SET_VERTEX_INPUT_EXT: return check_vertex_inputs(recording, command);
    case VRS_CMD_SET_PATCH_CONTROL_POINTS_EXT:
        return vrs_check_patch_size(*first_argument, command->place, recording->error);
    case VRS_CMD_CLEAR_ATTACHMENTS: return check_clear(recording, command);
    case VRS_CMD_BIND_TRANSFORM_FEEDBACK_BUFFERS_EXT: return check_feedback_buffers(recording, command);
    case VRS_CMD_BEGIN_TRANSFORM_FEEDBACK_EXT:
    case VRS_CMD_END_TRANSFORM_FEEDBACK_EXT: return switch_feedback(recording, command);
    case VRS_CMD_SET_RENDERING_ATTACHMENT_LOCATIONS_KHR: {
        const VkRenderingAttachmentLocationInfo *info =
            ((VrsCmdSetRenderingAttachmentLocationsKHR *)command->arguments)->pLocationInfo;
        return check_local_read(recording, command, info->colorAttachmentCount, info->pColorAttachmentLocations);
    }
    case VRS_CMD_SET_RENDERING_INPUT_ATTACHMENT_INDICES_KHR: {
        const VrsCmdSetRenderingInputAttachmentIndicesKHR *set = command->arguments;
        return check_local_read(recording, command, set->pInputAttachmentIndexInfo->colorAttachmentCount, NULL);
    }
    case VRS_CMD_NEXT_SUBPASS:
        if (recording->is_conditional || recording->feeds_back)
            return vrs_fail_in(recording->error, command->place,
                               "conditional rendering and transform feedback must end before it");
        return ++recording->subpass < subpass_count(recording->pass) ||
               vrs_fail_in(recording->error, command->place, "there is no further subpass");
    case VRS_CMD_SET_VIEWPORT:
    case VRS_CMD_SET_SCISSOR: return check_slot_range(recording, command, VRS_LIMIT_VIEWPORTS);
    case VRS_CMD_SET_VIEWPORT_WITH_COUNT:
    case VRS_CMD_SET_SCISSOR_WITH_COUNT:
        return check_slots(recording, command, 0, *first_argument, VRS_LIMIT_VIEWPORTS);
    case VRS_CMD_SET_COLOR_BLEND_ENABLE_EXT:
    case VRS_CMD_SET_COLOR_BLEND_EQUATION_EXT:
    case VRS_CMD_SET_COLOR_WRITE_MASK_EXT: return check_slot_range(recording, command, VRS_LIMIT_COLOR_ATTACHMENTS);
    case VRS_CMD_SET_COLOR_WRITE_ENABLE_EXT:
        return check_slots(recording, command, 0, *first_argument, VRS_LIMIT_COLOR_ATTACHMENTS);
    case VRS_CMD_SET_SAMPLE_MASK_EXT:
        /* Newer registries let it be null, for an extension that the player does not enable. */
        if (!((const VrsCmdSetSampleMaskEXT *)command->arguments)->pSampleMask)
            return vrs_fail_in(recording->error, command->place, "needs \"pSampleMask\"");
        __attribute__((fallthrough));
    case VRS_CMD_SET_RASTERIZATION_SAMPLES_EXT:
        return *first_argument <= VRS_LIMIT_SAMPLES ||
               vrs_fail_in(recording->error, command->place, "has more than %d samples", VRS_LIMIT_SAMPLES);
    case VRS_CMD_SET_SAMPLE_LOCATIONS_EXT:
        return vrs_check_sample_locations(((VrsCmdSetSampleLocationsEXT *)command->arguments)->pSampleLocationsInfo,
                                          command->place, recording->error);
    default: return !vrs_command_draws(command->id) || check_draw(recording, command);
    }
}

static bool complete_command(Recording *recording, const VrsCommand *command) {
    switch (command->id) {
    case VRS_CMD_BIND_PIPELINE: {
        VrsCmdBindPipeline *bind = command->arguments;
        bind->pipelineBindPoint = bind_point(recording);
        recording->pipeline = VRS_OBJECT(bind->pipeline);
        return vrs_bind_pipeline(recording->loader, recording->pass, recording->subpass, command);
    }
    case VRS_CMD_BIND_DESCRIPTOR_SETS: {
        VrsCmdBindDescriptorSets *bind = command->arguments;
        bind->pipelineBindPoint = bind_point(recording);
        return default_layout(recording, command, &bind->layout) &&
               vrs_check_bound_sets(recording->pass, command, recording->error);
    }
    case VRS_CMD_PUSH_DESCRIPTOR_SET_KHR: {
        VrsCmdPushDescriptorSetKHR *push = command->arguments;
        push->pipelineBindPoint = bind_point(recording);
        return default_layout(recording, command, &push->layout) &&
               vrs_check_pushed_set(recording->pass, command, recording->error);
    }
    case VRS_CMD_PUSH_CONSTANTS: return check_push_constants(recording, command);
    case VRS_CMD_DISPATCH:
    case VRS_CMD_DISPATCH_INDIRECT: return check_dispatch(recording, command);
    case VRS_CMD_BEGIN_CONDITIONAL_RENDERING_EXT: {
        const VkConditionalRenderingBeginInfoEXT *info =
            ((VrsCmdBeginConditionalRenderingEXT *)command->arguments)->pConditionalRenderingBegin;
        return check_word(recording, command, info->buffer, info->offset) &&
               switch_scope(recording, command, &recording->is_conditional, true);
    }
    case VRS_CMD_END_CONDITIONAL_RENDERING_EXT:
        return switch_scope(recording, command, &recording->is_conditional, false);
    case VRS_CMD_PIPELINE_BARRIER:
    case VRS_CMD_PIPELINE_BARRIER_2: return true;
    default:
        if (vrs_command_transfers(command->id))
            return vrs_check_transfer(recording->pass, command, recording->error);
        return is_graphics(recording->pass) ? check_graphics_command(recording, command)
                                            : vrs_fail_in(recording->error, command->place,
                                                          "needs a pass with \"rendering\" or \"renderPassBegin\"");
    }
}

bool vrs_complete_commands(VrsLoader *loader, VrsScenePass *pass) {
    Recording recording = {loader, loader->reader.error, pass};
    for (uint32_t i = 0; i < pass->command_count; i++)
        if (!complete_command(&recording, &pass->commands[i]))
            return false;
    return recording.subpass + 1 == subpass_count(pass) ||
           vrs_fail_in(recording.error, VRS_AT_KEY(pass->place, "commands"),
                       "ends in subpass %u of %u; add vkCmdNextSubpass", recording.subpass, subpass_count(pass));
}
