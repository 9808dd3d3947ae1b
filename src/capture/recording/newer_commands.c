/* Newer forms of the commands that a pass is made of. Each is kept as the older commands that do the same. */
#include "capture/recording/recording.h"

/* Gives the first of the bind points that `stages` reach, and takes its stages out. */
static VkPipelineBindPoint take_bind_point(const VrsRecording *recording, VkShaderStageFlags *stages) {
    const VkShaderStageFlags graphics =
        VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT;
    if (*stages == VK_SHADER_STAGE_ALL) /* which must not name ray tracing on a device that has none */
        *stages = graphics | VK_SHADER_STAGE_COMPUTE_BIT |
                  (recording->device->calls[VRS_CALL_TRACE_RAYS_KHR] ? VK_SHADER_STAGE_RAYGEN_BIT_KHR : 0);
    if (*stages & graphics) {
        *stages &= ~graphics;
        return VK_PIPELINE_BIND_POINT_GRAPHICS;
    }
    if (*stages & VK_SHADER_STAGE_COMPUTE_BIT) {
        *stages &= ~VK_SHADER_STAGE_COMPUTE_BIT;
        return VK_PIPELINE_BIND_POINT_COMPUTE;
    }
    *stages = 0;
    return VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;
}

/* Whether the older command can say the same. */
static bool is_plain(VrsRecording *recording, const void *chain) {
    if (chain)
        vrs_spoil(recording, "a VK_KHR_maintenance6 command has a pNext chain");
    return !chain;
}

static void bind_descriptor_sets2(VkCommandBuffer commands, const VkBindDescriptorSetsInfoKHR *info) {
    VrsRecording *recording = vrs_recording(commands);
    recording->device->next.CmdBindDescriptorSets2KHR(commands, info);
    for (VkShaderStageFlags stages = info->stageFlags; stages && is_plain(recording, info->pNext);) {
        const VrsCmdBindDescriptorSets older = {take_bind_point(recording, &stages),
                                                info->layout,
                                                info->firstSet,
                                                info->descriptorSetCount,
                                                info->pDescriptorSets,
                                                info->dynamicOffsetCount,
                                                info->pDynamicOffsets};
        vrs_record_call(recording, VRS_CALL_BIND_DESCRIPTOR_SETS, &older, sizeof older);
    }
}

static void push_descriptor_set2(VkCommandBuffer commands, const VkPushDescriptorSetInfoKHR *info) {
    VrsRecording *recording = vrs_recording(commands);
    recording->device->next.CmdPushDescriptorSet2KHR(commands, info);
    for (VkShaderStageFlags stages = info->stageFlags; stages && is_plain(recording, info->pNext);) {
        const VrsCmdPushDescriptorSetKHR older = {take_bind_point(recording, &stages), info->layout, info->set,
                                                  info->descriptorWriteCount, info->pDescriptorWrites};
        vrs_record_call(recording, VRS_CALL_PUSH_DESCRIPTOR_SET_KHR, &older, sizeof older);
    }
}

static void set_descriptor_buffer_offsets2(VkCommandBuffer commands, const VkSetDescriptorBufferOffsetsInfoEXT *info) {
    VrsRecording *recording = vrs_recording(commands);
    recording->device->next.CmdSetDescriptorBufferOffsets2EXT(commands, info);
    for (VkShaderStageFlags stages = info->stageFlags; stages && is_plain(recording, info->pNext);) {
        const VrsCmdSetDescriptorBufferOffsetsEXT older = {take_bind_point(recording, &stages),
                                                           info->layout,
                                                           info->firstSet,
                                                           info->setCount,
                                                           info->pBufferIndices,
                                                           info->pOffsets};
        vrs_record_call(recording, VRS_CALL_SET_DESCRIPTOR_BUFFER_OFFSETS_EXT, &older, sizeof older);
    }
}

static void bind_embedded_samplers2(VkCommandBuffer commands,
                                    const VkBindDescriptorBufferEmbeddedSamplersInfoEXT *info) {
    VrsRecording *recording = vrs_recording(commands);
    recording->device->next.CmdBindDescriptorBufferEmbeddedSamplers2EXT(commands, info);
    for (VkShaderStageFlags stages = info->stageFlags; stages && is_plain(recording, info->pNext);) {
        const VrsCmdBindDescriptorBufferEmbeddedSamplersEXT older = {take_bind_point(recording, &stages), info->layout,
                                                                     info->set};
        vrs_record_call(recording, VRS_CALL_BIND_DESCRIPTOR_BUFFER_EMBEDDED_SAMPLERS_EXT, &older, sizeof older);
    }
}

static void push_with_template2(VkCommandBuffer commands, const VkPushDescriptorSetWithTemplateInfoKHR *info) {
    VrsRecording *recording = vrs_recording(commands);
    if (is_plain(recording, info->pNext))
        vrs_record_template_push(recording, info->descriptorUpdateTemplate, info->layout, info->set, info->pData);
    /* Last, since the validation layer (1.4.341) overwrites `info` with handles of its own. */
    recording->device->next.CmdPushDescriptorSetWithTemplate2KHR(commands, info);
}

static void push_constants2(VkCommandBuffer commands, const VkPushConstantsInfoKHR *info) {
    VrsRecording *recording = vrs_recording(commands);
    recording->device->next.CmdPushConstants2KHR(commands, info);
    const VrsCmdPushConstants older = {info->layout, info->stageFlags, info->offset, info->size, info->pValues};
    if (is_plain(recording, info->pNext))
        vrs_record_call(recording, VRS_CALL_PUSH_CONSTANTS, &older, sizeof older);
}

static void end_rendering(VkCommandBuffer commands) {
    VrsRecording *recording = vrs_recording(commands);
    const VrsCmdEndRendering end = {0};
    vrs_replay_vkCmdEndRendering(recording->device, commands, &end);
    vrs_record_call(recording, VRS_CALL_END_RENDERING, &end, sizeof end);
}

static void end_rendering2(VkCommandBuffer commands, const VkRenderingEndInfoEXT *info) {
    VrsRecording *recording = vrs_recording(commands);
    recording->device->next.CmdEndRendering2EXT(commands, info);
    VrsCmdEndRendering end = {0};
    for (const VkBaseInStructure *next = info ? info->pNext : NULL; next; next = next->pNext) {
        const VkSubpassFragmentDensityMapOffsetEndInfoQCOM *offsets = (const void *)next;
        if (next->sType == VK_STRUCTURE_TYPE_SUBPASS_FRAGMENT_DENSITY_MAP_OFFSET_END_INFO_QCOM)
            end = (VrsCmdEndRendering){offsets->fragmentDensityOffsetCount, offsets->pFragmentDensityOffsets};
        else
            vrs_pass_over_struct(recording, next->sType);
    }
    vrs_record_call(recording, VRS_CALL_END_RENDERING, &end, sizeof end);
}

void vrs_deepen_vkCmdEndRendering(VrsRecording *recording, void *arguments) {
    VrsCmdEndRendering *end = arguments;
    end->density_offsets = vrs_keep(recording, end->density_offsets, end->offset_count, sizeof *end->density_offsets);
}

void vrs_replay_vkCmdEndRendering(const VrsLayerDevice *device, VkCommandBuffer commands, const void *arguments) {
    const VrsCmdEndRendering *end = arguments;
    const VkSubpassFragmentDensityMapOffsetEndInfoQCOM offsets = {
        VK_STRUCTURE_TYPE_SUBPASS_FRAGMENT_DENSITY_MAP_OFFSET_END_INFO_QCOM, NULL, end->offset_count,
        end->density_offsets};
    const VkRenderingEndInfoEXT info = {VK_STRUCTURE_TYPE_RENDERING_END_INFO_EXT, &offsets};
    if (end->offset_count)
        device->next.CmdEndRendering2EXT(commands, &info);
    else
        ((PFN_vkCmdEndRendering)device->calls[VRS_CALL_END_RENDERING])(commands);
}

const VrsHook vrs_newer_command_hooks[] = {
    VRS_HOOK(CmdBindDescriptorSets2KHR, bind_descriptor_sets2),
    VRS_HOOK(CmdPushDescriptorSet2KHR, push_descriptor_set2),
    VRS_HOOK(CmdPushDescriptorSetWithTemplate2KHR, push_with_template2),
    VRS_HOOK(CmdPushConstants2KHR, push_constants2),
    VRS_HOOK(CmdSetDescriptorBufferOffsets2EXT, set_descriptor_buffer_offsets2),
    VRS_HOOK(CmdBindDescriptorBufferEmbeddedSamplers2EXT, bind_embedded_samplers2),
    VRS_HOOK(CmdEndRendering, end_rendering),
    VRS_HOOK(CmdEndRendering2EXT, end_rendering2),
    {0},
};
