#include "contents/stored.h"

#include "base/stages.h"

static bool visit_object(const VrsObject *object, VrsStoredVisitor *visit, void *user) {
    if (object->type == VK_OBJECT_TYPE_SHADER_MODULE)
        return visit(user, &(VrsStored){VRS_STORED_SHADER, false, object, &object->shader->code});
    for (uint32_t i = 0; object->type == VK_OBJECT_TYPE_IMAGE && i < object->image->part_count; i++) {
        const VrsImagePart *part = &object->image->parts[i];
        if (!visit(user, &(VrsStored){VRS_STORED_IMAGE, false, object, &part->data, .subresource = part->subresource}))
            return false;
    }
    for (uint32_t i = 0; object->type == VK_OBJECT_TYPE_BUFFER && i < object->buffer->part_count; i++) {
        const VrsBufferPart *part = &object->buffer->parts[i];
        if (!visit(user, &(VrsStored){VRS_STORED_BUFFER, false, object, &part->data, part->offset}))
            return false;
    }
    return true;
}

bool vrs_each_input(const VrsObject *objects, VrsStoredVisitor *visit, void *user) {
    for (const VrsObject *object = objects; object; object = object->next)
        if (!visit_object(object, visit, user))
            return false;
    return true;
}

static VrsStored stored_target(const VrsSceneTarget *target) {
    const VkImageViewCreateInfo *view = target->view->view;
    const VkImageSubresourceRange *range = &view->subresourceRange;
    return (VrsStored){VRS_STORED_IMAGE, true, VRS_OBJECT(view->image), target->captured,
                       .subresource = {target->aspect, range->baseMipLevel, range->baseArrayLayer, range->layerCount}};
}

bool vrs_each_result(const VrsScenePass *step, VrsStoredVisitor *visit, void *user) {
    for (uint32_t i = 0; i < step->target_count; i++) {
        const VrsStored stored = stored_target(&step->targets[i]);
        if (stored.data && !visit(user, &stored))
            return false;
    }
    for (uint32_t i = 0; i < step->store_count; i++) {
        const VrsSceneStore *store = &step->stores[i];
        const VrsStoredKind kind = store->object->type == VK_OBJECT_TYPE_IMAGE ? VRS_STORED_IMAGE : VRS_STORED_BUFFER;
        if (!visit(user, &(VrsStored){kind, true, store->object, &store->captured, store->offset, store->subresource}))
            return false;
    }
    return !step->measured.runs || visit(user, &(VrsStored){VRS_STORED_MEASUREMENT, true, NULL, step->measured.runs});
}

const VkPipelineShaderStageCreateInfo *vrs_pipeline_stages(const VrsObject *pipeline, uint32_t *count) {
    const bool is_compute = pipeline->info_type == &vrs_type_VkComputePipelineCreateInfo;
    *count = is_compute ? 1 : pipeline->graphics->stageCount;
    return is_compute ? &pipeline->compute->stage : pipeline->graphics->pStages;
}

static VkShaderStageFlags stages_among(const VrsObject *objects, const VrsObject *shader) {
    VkShaderStageFlags found = 0;
    for (const VrsObject *object = objects; object; object = object->next) {
        uint32_t count = 0;
        const VkPipelineShaderStageCreateInfo *stages =
            object->type == VK_OBJECT_TYPE_PIPELINE ? vrs_pipeline_stages(object, &count) : NULL;
        for (uint32_t i = 0; i < count; i++)
            found |= VRS_OBJECT(stages[i].module) == shader ? stages[i].stage : 0;
    }
    return found;
}

VkShaderStageFlags vrs_shader_stages(const VrsScene *scene, const VrsScenePass *step, const VrsObject *shader) {
    return shader->shader->stage | stages_among(scene->objects, shader) |
           (step ? stages_among(step->objects, shader) : 0);
}

const char *vrs_stage_suffix(VkShaderStageFlags stages) {
    return vrs_stage_names(stages & -stages).suffix;
}
