/* How a pass begins and ends. */
#include "capture/pass/pass.h"

/* In place, and with its views even if the program's is imageless. */
static json_t *describe_framebuffer(VrsPassBuilder *builder, const VkRenderPassBeginInfo *begin) {
    const VrsTracked *object = VRS_LOOK_UP(builder->device, FRAMEBUFFER, begin->framebuffer);
    if (!object || !object->info) {
        vrs_fail(&builder->error, "the layer has no description of its framebuffer");
        return NULL;
    }
    VkFramebufferCreateInfo info = *(const VkFramebufferCreateInfo *)object->info;
    VkImageView *views = vrs_arena_alloc(&builder->arena, info.attachmentCount, sizeof *views);
    if (!views)
        return NULL;
    for (uint32_t i = 0; i < info.attachmentCount; i++) {
        VrsTracked *view = vrs_framebuffer_view(builder->device, begin, &info, i);
        if (!vrs_use(builder, view))
            return NULL;
        views[i] = (VkImageView)(uintptr_t)view;
    }
    info.flags = 0;
    info.pAttachments = views;
    info.renderPass = (VkRenderPass)(uintptr_t)VRS_LOOK_UP(builder->device, RENDER_PASS, begin->renderPass);
    const VrsHandleNamer namer = vrs_pointer_namer(builder);
    return vrs_struct_to_json(&vrs_type_VkFramebufferCreateInfo, &info, &namer, &builder->error);
}

static bool describe_render_pass(VrsPassBuilder *builder, const VkRenderPassBeginInfo *begin) {
    VkRenderPassBeginInfo info = *begin;
    info.framebuffer = VK_NULL_HANDLE;
    const VrsHandleNamer namer = vrs_handle_namer(builder);
    json_t *json = vrs_struct_to_json(&vrs_type_VkRenderPassBeginInfo, &info, &namer, &builder->error);
    return vrs_set_member(builder->pass->json, "renderPassBegin", json) &&
           vrs_set_member(json, "framebuffer", describe_framebuffer(builder, begin));
}

/* Clears what Vulkan ignores, and returns `copy`. */
static const VkRenderingAttachmentInfo *trim_target(const VkRenderingAttachmentInfo *target,
                                                    VkRenderingAttachmentInfo *copy) {
    *copy = (VkRenderingAttachmentInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO};
    if (!target || !target->imageView)
        return NULL;
    *copy = *target;
    if (!target->resolveMode || !target->resolveImageView) {
        copy->resolveMode = VK_RESOLVE_MODE_NONE;
        copy->resolveImageView = VK_NULL_HANDLE;
        copy->resolveImageLayout = VK_IMAGE_LAYOUT_UNDEFINED;
    }
    if (target->loadOp != VK_ATTACHMENT_LOAD_OP_CLEAR)
        copy->clearValue = (VkClearValue){0};
    return copy;
}

static bool describe_rendering(VrsPassBuilder *builder, const VkRenderingInfo *given) {
    VkRenderingAttachmentInfo depth, stencil;
    VkRenderingAttachmentInfo *colors = vrs_arena_alloc(&builder->arena, given->colorAttachmentCount, sizeof *colors);
    if (!colors)
        return false;
    for (uint32_t i = 0; i < given->colorAttachmentCount; i++)
        trim_target(&given->pColorAttachments[i], &colors[i]);
    VkRenderingInfo info = *given;
    info.flags &= VK_RENDERING_PER_LAYER_FRAGMENT_DENSITY_BIT_VALVE;
    info.pColorAttachments = colors;
    info.pDepthAttachment = trim_target(given->pDepthAttachment, &depth);
    info.pStencilAttachment = trim_target(given->pStencilAttachment, &stencil);
    if (VRS_FIND(given, MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_INFO_EXT))
        return vrs_fail(&builder->error, "it uses VK_EXT_multisampled_render_to_single_sampled");
    const VrsHandleNamer namer = vrs_handle_namer(builder);
    return vrs_set_member(builder->pass->json, "rendering",
                          vrs_struct_to_json(&vrs_type_VkRenderingInfo, &info, &namer, &builder->error));
}

static bool describe_begin(VrsPassBuilder *builder) {
    const VrsCall *call = builder->span->begin->call;
    return vrs_rendering_begin(call) ? describe_rendering(builder, vrs_rendering_begin(call))
                                     : describe_render_pass(builder, vrs_render_pass_begin(call));
}

static VrsCmdEndRendering density_offsets(const VrsCall *call) {
    if (call->id == VRS_CALL_END_RENDERING)
        return *VRS_ARGUMENTS(call, EndRendering);
    const VkSubpassFragmentDensityMapOffsetEndInfoQCOM *offsets =
        call->id == VRS_CALL_END_RENDER_PASS_2 ? VRS_FIND(VRS_ARGUMENTS(call, EndRenderPass2)->pSubpassEndInfo,
                                                          SUBPASS_FRAGMENT_DENSITY_MAP_OFFSET_END_INFO_QCOM)
                                               : NULL;
    return offsets ? (VrsCmdEndRendering){offsets->fragmentDensityOffsetCount, offsets->pFragmentDensityOffsets}
                   : (VrsCmdEndRendering){0};
}

static bool describe_end(VrsPassBuilder *builder) {
    const VrsCmdEndRendering end = density_offsets(builder->span->end->call);
    for (uint32_t i = 0; i < end.offset_count; i++)
        if (!vrs_append_member(builder->pass->json, "fragmentDensityOffsets",
                               json_pack("[ii]", end.density_offsets[i].x, end.density_offsets[i].y)))
            return false;
    return true;
}

/* A shader may reach any buffer whose address the program has asked for. */
static bool use_addressed_buffers(VrsPassBuilder *builder) {
    for (size_t i = 0; builder->uses_addresses && i < builder->device->addressed_count; i++) {
        VrsTracked *object = builder->device->addressed[i];
        if (!vrs_resource_is_alive(object))
            continue;
        if (!vrs_offer_buffer_range(builder, object, 0, VK_WHOLE_SIZE) ||
            !vrs_set_member(object->use->json, "deviceAddress",
                            json_sprintf("0x%llx", (unsigned long long)vrs_resource(object)->address)))
            return false;
        object->use->is_storage = true;
    }
    return !builder->device->has_lost_address;
}

static bool describe(VrsPassBuilder *builder, const VrsBoundState *state) {
    switch (builder->span->kind) {
    case VRS_STEP_TRANSFER: return vrs_describe_transfer(builder);
    case VRS_STEP_DISPATCH: return vrs_describe_commands(builder, state);
    default:
        return describe_begin(builder) && vrs_use_attachments(builder) && vrs_describe_commands(builder, state) &&
               describe_end(builder);
    }
}

bool vrs_capture_inputs(VrsPassBuilder *builder, const VrsBoundState *state, VkCommandBuffer commands) {
    /* The cause of each failure that says nothing else. */
    vrs_fail(&builder->error, VRS_OUT_OF_MEMORY);
    if (!describe(builder, state) || !use_addressed_buffers(builder))
        return false;
    vrs_readback_barrier(builder->job->readback, commands);
    const bool are_copied = vrs_copy_inputs(builder, commands);
    vrs_readback_barrier(builder->job->readback, commands);
    return are_copied;
}

bool vrs_capture_results(VrsPassBuilder *builder, VkCommandBuffer commands) {
    vrs_readback_barrier(builder->job->readback, commands);
    const bool are_copied = vrs_copy_results(builder, commands);
    vrs_readback_barrier(builder->job->readback, commands);
    return are_copied;
}

bool vrs_capture_presented(VrsPassBuilder *builder, VrsTracked *image, VkCommandBuffer commands) {
    if (!(builder->job->queue_flags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT)))
        return vrs_fail(&builder->error, "its queue can do nothing but present");
    vrs_fail(&builder->error, VRS_OUT_OF_MEMORY);
    builder->view_name = "swapchain";
    const VrsUse *use = vrs_use(builder, image);
    if (!use || json_object_set(builder->pass->json, "image", use->name) != 0)
        return false;
    vrs_readback_barrier(builder->job->readback, commands);
    const bool is_copied = vrs_copy_presented(builder, commands, use);
    vrs_readback_barrier(builder->job->readback, commands);
    return is_copied;
}

void vrs_finish_builder(VrsPassBuilder *builder) {
    for (const VrsUse *use = builder->uses; use; use = use->next) {
        use->object->use = NULL;
        json_decref(use->name);
    }
    vrs_forget_variants(builder);
    vrs_empty_tracked(builder->device, &builder->made_up);
    vrs_arena_free(&builder->arena);
    *builder = (VrsPassBuilder){0};
}
