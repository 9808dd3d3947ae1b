/* The reads to which subsampling gives undefined values: see VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT, and "Instruction/
 * Sampler/Image View Validation". */
#include "scene/loader.h"

static bool is_subsampled(const VrsObject *view) {
    return vrs_view_image(view)->info.flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT;
}

static bool samples_subsampled(VkSampler sampler) {
    return sampler && VRS_OBJECT(sampler)->sampler->flags & VK_SAMPLER_CREATE_SUBSAMPLED_BIT_EXT;
}

static bool add_read(VrsLoader *loader, VrsScenePass *pass, const VrsObject *view, VrsUndefinedReadKind kind) {
    VrsObject *image = VRS_OBJECT(view->view->image);
    for (const VrsUndefinedRead *read = pass->undefined_reads; read; read = read->next)
        if (read->image == image && read->kind == kind)
            return true;
    VrsUndefinedRead *read = vrs_reader_alloc(&loader->reader, 1, sizeof *read);
    if (!read)
        return false;
    *read = (VrsUndefinedRead){pass->undefined_reads, image, kind};
    pass->undefined_reads = read;
    image->is_written = true; /* the player overwrites it, to see what depends on it */
    return true;
}

static bool follow_write(VrsLoader *loader, VrsScenePass *pass, const VkWriteDescriptorSet *write,
                         VkDescriptorSetLayout layout) {
    const bool is_combined = write->descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    if (!is_combined && write->descriptorType != VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE)
        return true;
    const VkSampler *immutable =
        is_combined ? vrs_find_set_binding(VRS_OBJECT(layout)->set_layout, write->dstBinding)->pImmutableSamplers
                    : NULL;
    for (uint32_t i = 0; i < write->descriptorCount; i++) {
        const VrsObject *view = VRS_OBJECT(write->pImageInfo[i].imageView);
        const bool is_fit = immutable && samples_subsampled(immutable[write->dstArrayElement + i]);
        const bool is_unfit = immutable ? is_fit : is_combined && samples_subsampled(write->pImageInfo[i].sampler);
        if (view && (is_subsampled(view) ? !is_fit : is_unfit) &&
            !add_read(loader, pass, view, is_subsampled(view) ? VRS_READ_BY_PLAIN_SAMPLER : VRS_READ_OF_PLAIN_IMAGE))
            return false;
    }
    return true;
}

static bool follow_command(VrsLoader *loader, VrsScenePass *pass, const VrsCommand *command) {
    const VrsCmdBindDescriptorSets *bind = command->id == VRS_CMD_BIND_DESCRIPTOR_SETS ? command->arguments : NULL;
    const VrsCmdPushDescriptorSetKHR *push = command->id == VRS_CMD_PUSH_DESCRIPTOR_SET_KHR ? command->arguments : NULL;
    bool ok = true;
    for (uint32_t i = 0; bind && i < bind->descriptorSetCount; i++) {
        const VrsSceneDescriptorSet *set = VRS_OBJECT(bind->pDescriptorSets[i])->descriptor_set;
        for (uint32_t k = 0; ok && k < set->write_count; k++)
            ok = follow_write(loader, pass, &set->writes[k], set->layout);
    }
    for (uint32_t i = 0; push && ok && i < push->descriptorWriteCount; i++)
        ok = follow_write(loader, pass, &push->pDescriptorWrites[i],
                          VRS_OBJECT(push->layout)->pipeline_layout->pSetLayouts[push->set]);
    return ok;
}

static bool is_written_before(const VkRenderPassCreateInfo2 *info, uint32_t subpass, uint32_t attachment) {
    VkRenderPassCreateInfo2 earlier = *info;
    earlier.subpassCount = subpass;
    bool resolves;
    return vrs_attachment_usage(&earlier, attachment, &resolves) &
           (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
}

static bool follow_input_attachments(VrsLoader *loader, VrsScenePass *pass) {
    const VkRenderPassCreateInfo2 *info = VRS_OBJECT(pass->render_pass->renderPass)->render_pass;
    const VkImageView *views = VRS_OBJECT(pass->render_pass->framebuffer)->framebuffer->pAttachments;
    for (uint32_t subpass = 0; subpass < info->subpassCount; subpass++)
        for (uint32_t i = 0; i < info->pSubpasses[subpass].inputAttachmentCount; i++) {
            const uint32_t index = info->pSubpasses[subpass].pInputAttachments[i].attachment;
            if (index != VK_ATTACHMENT_UNUSED && is_subsampled(VRS_OBJECT(views[index])) &&
                !is_written_before(info, subpass, index) &&
                !add_read(loader, pass, VRS_OBJECT(views[index]), VRS_READ_AS_INPUT_ATTACHMENT))
                return false;
        }
    return true;
}

static bool has_subsampling(const VrsObject *objects) {
    for (const VrsObject *object = objects; object; object = object->next)
        if ((object->type == VK_OBJECT_TYPE_IMAGE && object->image->info.flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT) ||
            (object->type == VK_OBJECT_TYPE_SAMPLER && samples_subsampled(VRS_HANDLE(VkSampler, object))))
            return true;
    return false;
}

bool vrs_find_undefined_reads(VrsLoader *loader, VrsScenePass *pass) {
    if (!has_subsampling(pass->objects) && !has_subsampling(loader->scene->objects))
        return true;
    for (uint32_t i = 0; i < pass->command_count; i++)
        if (!follow_command(loader, pass, &pass->commands[i]))
            return false;
    for (uint32_t i = 0; i < pass->target_count; i++) {
        const VrsSceneTarget *target = &pass->targets[i];
        if (target->load_op == VK_ATTACHMENT_LOAD_OP_LOAD && !target->is_resolve && is_subsampled(target->view) &&
            !add_read(loader, pass, target->view, VRS_READ_BY_LOAD))
            return false;
    }
    return !pass->render_pass || follow_input_attachments(loader, pass);
}

bool vrs_read_is_undefined(const VrsUndefinedRead *read, const VrsRateDevice *device) {
    /* A device without VK_EXT_fragment_density_map2 has no layer limit, and its loads are defined. */
    const VkPhysicalDeviceFragmentDensityMap2PropertiesEXT *limits = &device->density2_properties;
    return read->kind != VRS_READ_BY_LOAD || (limits->maxSubsampledArrayLayers && !limits->subsampledLoads);
}

const char *vrs_undefined_read_text(VrsUndefinedReadKind kind) {
    static const char *const texts[] = {
        [VRS_READ_BY_PLAIN_SAMPLER] = "is subsampled, but is not read through an immutable subsampled sampler",
        [VRS_READ_OF_PLAIN_IMAGE] = "is not subsampled, but is read through a subsampled sampler",
        [VRS_READ_AS_INPUT_ATTACHMENT] = "is subsampled, and is an input attachment that no earlier subpass wrote",
        [VRS_READ_BY_LOAD] = "is subsampled, and is loaded on a device without subsampledLoads",
    };
    return texts[kind];
}
