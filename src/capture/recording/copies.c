/* What the generated deep copies of commands are built on, and the copies that vk.xml does not describe. */
#include "capture/objects/objects.h"
#include "capture/recording/recording.h"

#include <vrsref/driver.h>

void vrs_hold_layout(VrsRecording *recording, VkPipelineLayout layout) {
    VrsLayerDevice *device = recording->device;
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

void vrs_trim_VkWriteDescriptorSet(VkWriteDescriptorSet *write) {
    const VrsDescriptorClass class = vrs_descriptor_class(write->descriptorType);
    if (class != VRS_DESCRIPTOR_IMAGE)
        write->pImageInfo = NULL;
    if (class != VRS_DESCRIPTOR_BUFFER)
        write->pBufferInfo = NULL;
    if (class != VRS_DESCRIPTOR_TEXEL_BUFFER)
        write->pTexelBufferView = NULL;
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

static void deepen_build(VrsRecording *recording, VkAccelerationStructureBuildGeometryInfoKHR *build) {
    const uint32_t count = build->geometryCount;
    const VkAccelerationStructureGeometryKHR **pointers =
        vrs_keep(recording, build->ppGeometries, count, sizeof *pointers);
    build->pGeometries = vrs_keep(recording, build->pGeometries, count, sizeof *build->pGeometries);
    build->ppGeometries = pointers;
    bool has_chain = build->pNext;
    for (uint32_t i = 0; i < count && recording->is_on; i++) {
        const VkAccelerationStructureGeometryKHR *geometry = pointers ? pointers[i] : &build->pGeometries[i];
        has_chain |= geometry->pNext || geometry->geometry.triangles.pNext;
        if (pointers)
            pointers[i] = vrs_keep(recording, geometry, 1, sizeof *geometry);
    }
    if (has_chain)
        vrs_spoil(recording, "an acceleration structure's build has a pNext chain");
}

void vrs_deepen_vkCmdBuildAccelerationStructuresKHR(VrsRecording *recording, void *arguments) {
    VrsCmdBuildAccelerationStructuresKHR *command = arguments;
    VkAccelerationStructureBuildGeometryInfoKHR *builds =
        vrs_keep(recording, command->pInfos, command->infoCount, sizeof *builds);
    const VkAccelerationStructureBuildRangeInfoKHR **ranges =
        vrs_keep(recording, command->ppBuildRangeInfos, command->infoCount, sizeof *ranges);
    command->pInfos = builds;
    command->ppBuildRangeInfos = ranges;
    for (uint32_t i = 0; builds && ranges && i < command->infoCount; i++) {
        ranges[i] = vrs_keep(recording, ranges[i], builds[i].geometryCount, sizeof *ranges[i]);
        deepen_build(recording, &builds[i]);
    }
}
