/* The commands that give shaders their resources: pipelines, descriptors, push constants, vertices and indices. */
#include "base/stages.h"
#include "driver/descriptor/descriptor.h"
#include "driver/pipeline/pipeline.h"
#include "driver/record/compile.h"
#include "driver/record/draw_rules.h"
#include "driver/record/record.h"

static const VkShaderStageFlags STAGES[VRS_BIND_POINTS] = {
    [VK_PIPELINE_BIND_POINT_GRAPHICS] = VRS_GRAPHICS_STAGES,
    [VK_PIPELINE_BIND_POINT_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,
};

static bool check_place(VkCommandBuffer commands, VkPipelineBindPoint point, uint32_t first_set, uint32_t set_count) {
    if ((uint32_t)point >= VRS_BIND_POINTS)
        vrs_command_refuse(commands, "VkPipelineBindPoint %d is not supported", point);
    else if (!vrs_range_fits(first_set, set_count, VRS_MAX_DESCRIPTOR_SETS))
        vrs_command_refuse(commands, "a descriptor set is bound beyond maxBoundDescriptorSets, %d",
                           VRS_MAX_DESCRIPTOR_SETS);
    else
        return true;
    return false;
}

static void want_shader(VkCommandBuffer commands, VrsShader *shader) {
    if (shader && !vrs_shader_is_compiled(shader) &&
        !vrs_want_shader(&commands->recording.wanted_shaders, &commands->recording.arena, shader))
        vrs_command_fail(commands, VK_ERROR_OUT_OF_HOST_MEMORY);
}

void vkCmdBindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
    if (!check_place(commands, point, 0, 0))
        return;
    VRS_RECORD_STATE(commands, pipelines[point], pipeline);
    if (commands->device->validates && point == VK_PIPELINE_BIND_POINT_GRAPHICS && pipeline &&
        !vrs_has_dynamic_rate(pipeline))
        vrs_record_rate_is_set(commands, false);
    for (int i = 0; pipeline && i < VRS_PIPELINE_SHADERS; i++)
        want_shader(commands, pipeline->shaders[i]);
}

typedef struct ShaderBinding {
    int index;
    VkShaderEXT object; /* or NULL */
} ShaderBinding;

/* A pipeline that was bound since has unbound the other stages. */
static void bind_shader(VrsExecutor *executor, const void *arguments) {
    const ShaderBinding *bind = arguments;
    const VkPipelineBindPoint point =
        bind->index == VRS_COMPUTE_SHADER ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    VkPipeline objects = &executor->shader_objects[point];
    if (executor->bound.pipelines[point] != objects)
        memset(objects->shaders, 0, sizeof objects->shaders);
    objects->shaders[bind->index] = bind->object ? bind->object->shader : NULL;
    if (!objects->shaders[VRS_STAGE_FRAGMENT]) /* only that needs to allow an attachment */
        objects->state.fixed.pipeline_flags = vrs_shader_object_flags(~0u);
    else if (bind->index == VRS_STAGE_FRAGMENT && bind->object)
        objects->state.fixed.pipeline_flags = bind->object->flags;
    executor->bound.pipelines[point] = objects;
    executor->merged_is_current = false;
}

void vkCmdBindShadersEXT(VkCommandBuffer commands, uint32_t count, const VkShaderStageFlagBits *stages,
                         const VkShaderEXT *objects) {
    for (uint32_t i = 0; i < count; i++) {
        const ShaderBinding bind = {vrs_shader_index(stages[i]), objects ? objects[i] : NULL};
        if (bind.index != VRS_PIPELINE_SHADERS)
            vrs_record(commands, bind_shader, &bind, sizeof bind);
        want_shader(commands, bind.object ? bind.object->shader : NULL);
    }
}

/* Returns how many of the offsets the set takes. */
static uint32_t bind_dynamic_buffers(VkCommandBuffer commands, VkPipelineBindPoint point, uint32_t index,
                                     VkDescriptorSet set, uint32_t offset_count, const uint32_t *offsets) {
    uint32_t count = VRS_MIN(set->size.dynamic_buffers, offset_count);
    if (count < set->size.dynamic_buffers)
        vrs_command_refuse(commands, "vkCmdBindDescriptorSets: too few dynamic offsets for set %u", index);
    VrsDescriptor *table = vrs_command_alloc(commands, count, sizeof *table);
    if (!table)
        return count;
    for (uint32_t i = 0; i < count; i++) {
        const VrsDynamicBuffer *buffer = &set->dynamic_buffers[i];
        if (offsets[i] < buffer->rest.size)
            table[i] =
                (VrsDescriptor){buffer->rest.data + offsets[i], VRS_MIN(buffer->range, buffer->rest.size - offsets[i])};
    }
    VRS_RECORD_STATE(commands, bindings[point].tables[VRS_MAX_DESCRIPTOR_SETS + index], {table}, count);
    return count;
}

/* The table is the set's own, so that updates after binding are seen. */
void vkCmdBindDescriptorSets(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout,
                             uint32_t first, uint32_t count, const VkDescriptorSet *sets, uint32_t offset_count,
                             const uint32_t *offsets) {
    if (!check_place(commands, point, first, count))
        return;
    uint32_t taken = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!sets[i])
            continue;
        VRS_RECORD_STATE(commands, bindings[point].tables[first + i], {sets[i]->descriptors},
                         sets[i]->size.descriptors);
        if (sets[i]->size.dynamic_buffers)
            taken += bind_dynamic_buffers(commands, point, first + i, sets[i], offset_count - taken, offsets + taken);
    }
}

void vkCmdBindDescriptorSets2KHR(VkCommandBuffer commands, const VkBindDescriptorSetsInfoKHR *info) {
    for (int point = 0; point < VRS_BIND_POINTS; point++)
        if (info->stageFlags & STAGES[point])
            vkCmdBindDescriptorSets(commands, point, info->layout, info->firstSet, info->descriptorSetCount,
                                    info->pDescriptorSets, info->dynamicOffsetCount, info->pDynamicOffsets);
}

/* Presents it as a set to write to. */
static bool bind_new_table(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t index,
                           struct VkDescriptorSet_T *set) {
    if (!check_place(commands, point, index, 1))
        return false;
    VkDescriptorSetLayout set_layout = layout->sets[index];
    if (!set_layout || set_layout->size.dynamic_buffers || set_layout->size.inline_bytes) {
        vrs_command_refuse(commands,
                           "set %u of the pipeline layout is not one for push descriptors or embedded samplers", index);
        return false;
    }
    uint32_t count = set_layout->size.descriptors;
    *set = (struct VkDescriptorSet_T){
        .layout = set_layout, set_layout->size, vrs_command_alloc(commands, count, sizeof *set->descriptors)};
    VRS_RECORD_STATE(commands, bindings[point].tables[index], .descriptors = set->descriptors, .count = count);
    return set->descriptors;
}

/* The new table starts as a copy of the last one pushed. */
static bool begin_push(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t index,
                       struct VkDescriptorSet_T *set) {
    if (!bind_new_table(commands, point, layout, index, set))
        return false;
    const uint32_t count = set->size.descriptors;
    VrsDescriptorTable *pushed = &commands->recording.pushed[point];
    if (pushed->count)
        memcpy(set->descriptors, pushed->descriptors, VRS_MIN(count, pushed->count) * sizeof *set->descriptors);
    vrs_set_immutable_samplers(set);
    *pushed = (VrsDescriptorTable){{set->descriptors}, count};
    return true;
}

void vkCmdPushDescriptorSetKHR(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout,
                               uint32_t index, uint32_t count, const VkWriteDescriptorSet *writes) {
    struct VkDescriptorSet_T set;
    if (begin_push(commands, point, layout, index, &set))
        for (uint32_t i = 0; i < count; i++)
            vrs_set_write(commands->device, &set, &writes[i]);
}

void vkCmdPushDescriptorSet2KHR(VkCommandBuffer commands, const VkPushDescriptorSetInfoKHR *info) {
    for (int point = 0; point < VRS_BIND_POINTS; point++)
        if (info->stageFlags & STAGES[point])
            vkCmdPushDescriptorSetKHR(commands, point, info->layout, info->set, info->descriptorWriteCount,
                                      info->pDescriptorWrites);
}

void vkCmdPushDescriptorSetWithTemplateKHR(VkCommandBuffer commands, VkDescriptorUpdateTemplate update,
                                           VkPipelineLayout layout, uint32_t index, const void *data) {
    struct VkDescriptorSet_T set;
    if (begin_push(commands, update->bind_point, layout, index, &set))
        vkUpdateDescriptorSetWithTemplate(commands->device, &set, update, data);
}

void vkCmdPushDescriptorSetWithTemplate2KHR(VkCommandBuffer commands,
                                            const VkPushDescriptorSetWithTemplateInfoKHR *info) {
    vkCmdPushDescriptorSetWithTemplateKHR(commands, info->descriptorUpdateTemplate, info->layout, info->set,
                                          info->pData);
}

void vkCmdBindDescriptorBuffersEXT(VkCommandBuffer commands, uint32_t count,
                                   const VkDescriptorBufferBindingInfoEXT *infos) {
    if (count > VRS_MAX_DESCRIPTOR_SETS)
        vrs_command_refuse(commands, "more descriptor buffers are bound than maxDescriptorBufferBindings, %d",
                           VRS_MAX_DESCRIPTOR_SETS);
    for (uint32_t i = 0; i < VRS_MAX_DESCRIPTOR_SETS; i++)
        commands->recording.descriptor_buffers[i] = i < count ? infos[i].address : 0;
}

void vkCmdSetDescriptorBufferOffsetsEXT(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout,
                                        uint32_t first, uint32_t count, const uint32_t *indices,
                                        const VkDeviceSize *offsets) {
    if (!check_place(commands, point, first, count))
        return;
    for (uint32_t i = 0; i < count; i++) {
        const VkDeviceAddress buffer =
            indices[i] < VRS_MAX_DESCRIPTOR_SETS ? commands->recording.descriptor_buffers[indices[i]] : 0;
        if (!buffer) {
            vrs_command_refuse(commands, "vkCmdSetDescriptorBufferOffsetsEXT: no descriptor buffer %u is bound",
                               indices[i]);
        } else if (layout->sets[first + i]) {
            const VrsDescriptorSource *source = vrs_descriptor_buffer_source(
                commands->device, &commands->recording.arena, layout->sets[first + i], buffer + offsets[i]);
            if (!source)
                vrs_command_fail(commands, VK_ERROR_OUT_OF_HOST_MEMORY);
            VRS_RECORD_STATE(commands, bindings[point].tables[first + i], .source = source, .has_source = true);
        }
    }
}

void vkCmdSetDescriptorBufferOffsets2EXT(VkCommandBuffer commands, const VkSetDescriptorBufferOffsetsInfoEXT *info) {
    for (int point = 0; point < VRS_BIND_POINTS; point++)
        if (info->stageFlags & STAGES[point])
            vkCmdSetDescriptorBufferOffsetsEXT(commands, point, info->layout, info->firstSet, info->setCount,
                                               info->pBufferIndices, info->pOffsets);
}

void vkCmdBindDescriptorBufferEmbeddedSamplersEXT(VkCommandBuffer commands, VkPipelineBindPoint point,
                                                  VkPipelineLayout layout, uint32_t index) {
    struct VkDescriptorSet_T set;
    if (bind_new_table(commands, point, layout, index, &set))
        vrs_set_immutable_samplers(&set);
}

void vkCmdBindDescriptorBufferEmbeddedSamplers2EXT(VkCommandBuffer commands,
                                                   const VkBindDescriptorBufferEmbeddedSamplersInfoEXT *info) {
    for (int point = 0; point < VRS_BIND_POINTS; point++)
        if (info->stageFlags & STAGES[point])
            vkCmdBindDescriptorBufferEmbeddedSamplersEXT(commands, point, info->layout, info->set);
}

void vkCmdPushConstants(VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags stages, uint32_t offset,
                        uint32_t size, const void *values) {
    if (!vrs_range_fits(offset, size, VRS_MAX_PUSH_CONSTANT_BYTES)) {
        vrs_command_refuse(commands, "vkCmdPushConstants: %u bytes at offset %u go beyond maxPushConstantsSize, %d",
                           size, offset, VRS_MAX_PUSH_CONSTANT_BYTES);
        return;
    }
    for (int point = 0; point < VRS_BIND_POINTS; point++)
        if (stages & STAGES[point])
            vrs_record_state(commands, offsetof(VrsBoundState, bindings[point].push_constants) + offset, values, size);
}

void vkCmdPushConstants2KHR(VkCommandBuffer commands, const VkPushConstantsInfoKHR *info) {
    vkCmdPushConstants(commands, info->layout, info->stageFlags, info->offset, info->size, info->pValues);
}

void vkCmdBindVertexBuffers2(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkBuffer *buffers,
                             const VkDeviceSize *offsets, const VkDeviceSize *sizes, const VkDeviceSize *strides) {
    if (!vrs_range_fits(first, count, VRS_MAX_VERTEX_INPUTS)) {
        vrs_command_refuse(commands, "a vertex buffer is bound beyond maxVertexInputBindings, %d",
                           VRS_MAX_VERTEX_INPUTS);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        VrsBytes bytes = vrs_buffer_bytes(buffers[i], offsets[i], sizes ? sizes[i] : VK_WHOLE_SIZE);
        VRS_RECORD_STATE(commands, vertex_buffers[first + i], bytes.data, bytes.size);
        if (strides)
            VRS_RECORD_STATE(commands, dynamic.vertex_input.bindings[first + i].stride, strides[i]);
    }
}

void vkCmdBindVertexBuffers(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkBuffer *buffers,
                            const VkDeviceSize *offsets) {
    vkCmdBindVertexBuffers2(commands, first, count, buffers, offsets, NULL, NULL);
}

void vkCmdBindIndexBuffer2KHR(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                              VkIndexType type) {
    if (type != VK_INDEX_TYPE_UINT8 && type != VK_INDEX_TYPE_UINT16 && type != VK_INDEX_TYPE_UINT32)
        vrs_command_refuse(commands, "vkCmdBindIndexBuffer: VkIndexType %d is not supported", type);
    VrsBytes bytes = vrs_buffer_bytes(buffer, offset, size);
    VRS_RECORD_STATE(commands, indices, bytes.data, bytes.size);
    VRS_RECORD_STATE(commands, index_bytes, type == VK_INDEX_TYPE_UINT8 ? 1 : type == VK_INDEX_TYPE_UINT16 ? 2 : 4);
}

void vkCmdBindIndexBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkIndexType type) {
    vkCmdBindIndexBuffer2KHR(commands, buffer, offset, VK_WHOLE_SIZE, type);
}
