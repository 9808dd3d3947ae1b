/* What the generated deep copies of commands are built on, and the copies that vk.xml does not describe. */
#include "capture/objects/objects.h"
#include "capture/recording/recording.h"

#include <vrsref/driver.h>

void vrs_keep_layout(VrsRecording *recording, VkPipelineLayout layout) {
    VrsLayerDevice *device = recording->device;
    if (layout == recording->kept_layout)
        return;
    recording->kept_layout = layout;
    pthread_mutex_lock(&device->lock);
    if (layout && !vrs_hold(recording->object, VRS_LOOK_UP(device, PIPELINE_LAYOUT, layout)))
        vrs_spoil(recording, VRS_OUT_OF_MEMORY);
    pthread_mutex_unlock(&device->lock);
}

void vrs_pass_over_struct(VrsRecording *recording, VkStructureType type) {
    if (!recording->device->is_familiar || type == VRS_STRUCTURE_TYPE_PASS_CONTROLS)
        vrs_spoil(recording, "a command has an unknown struct in its pNext chain");
}

void vrs_prepare_VkWriteDescriptorSet(VrsRecording *recording, VkWriteDescriptorSet *write) {
    const VrsDescriptorClass class = vrs_descriptor_class(write->descriptorType);
    if (class != VRS_DESCRIPTOR_IMAGE)
        write->pImageInfo = NULL;
    if (class != VRS_DESCRIPTOR_BUFFER)
        write->pBufferInfo = NULL;
    if (class != VRS_DESCRIPTOR_TEXEL_BUFFER)
        write->pTexelBufferView = NULL;
}

/* The state's command buffer must be recording (VUID-vkCmdPreprocessGeneratedCommandsEXT-stateCommandBuffer-11138). */
void vrs_prepare_vkCmdPreprocessGeneratedCommandsEXT(VrsRecording *recording,
                                                     VrsCmdPreprocessGeneratedCommandsEXT *command) {
    if ((uintptr_t)command->stateCommandBuffer != recording->object->handle)
        vrs_spoil(recording, "vkCmdPreprocessGeneratedCommandsEXT takes its state from another command buffer");
}

static const void *keep_strided(VrsRecording *recording, const void *items, uint32_t count, uint32_t stride,
                                size_t size) {
    return count ? vrs_keep(recording, items, 1, (size_t)(count - 1) * stride + size) : NULL;
}

void vrs_deepen_vkCmdDrawMultiEXT(VrsRecording *recording, void *arguments) {
    VrsCmdDrawMultiEXT *draw = arguments;
    draw->pVertexInfo =
        keep_strided(recording, draw->pVertexInfo, draw->drawCount, draw->stride, sizeof *draw->pVertexInfo);
}

void vrs_deepen_vkCmdDrawMultiIndexedEXT(VrsRecording *recording, void *arguments) {
    VrsCmdDrawMultiIndexedEXT *draw = arguments;
    draw->pIndexInfo =
        keep_strided(recording, draw->pIndexInfo, draw->drawCount, draw->stride, sizeof *draw->pIndexInfo);
    draw->pVertexOffset = vrs_keep(recording, draw->pVertexOffset, 1, sizeof *draw->pVertexOffset);
}
