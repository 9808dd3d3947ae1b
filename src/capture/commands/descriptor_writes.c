#include "capture/commands/descriptor_writes.h"

#include <string.h>

static char *find_target(const VrsLayerDevice *device, VkBuffer handle, uint64_t job, VkDeviceSize offset,
                         VkDeviceSize size) {
    VrsTracked *buffer = VRS_LOOK_UP(device, BUFFER, handle);
    char *shadow = vrs_shadow_to_write(device, buffer, job);
    return shadow && offset + size <= vrs_resource(buffer)->size ? shadow + offset : NULL;
}

/* What cannot be foreseen is left as it was: a pass that reads it finds that the device had something else. */
static void copy(const VrsLayerDevice *device, VkBuffer source, VkBuffer target, uint64_t job, VkBufferCopy region) {
    char *to = find_target(device, target, job, region.dstOffset, region.size);
    const VrsTracked *from = to ? VRS_LOOK_UP(device, BUFFER, source) : NULL;
    if (from && region.srcOffset + region.size <= vrs_resource(from)->size)
        vrs_foresee_bytes(device, from, job, region.srcOffset, region.size, to);
}

void vrs_follow_descriptor_writes(const VrsLayerDevice *device, const VrsCall *call, uint64_t job) {
    if (!vrs_may_write_descriptors(device, call->id))
        return;
    if (call->id == VRS_CALL_UPDATE_BUFFER) {
        const VrsCmdUpdateBuffer *update = VRS_ARGUMENTS(call, UpdateBuffer);
        char *to = find_target(device, update->dstBuffer, job, update->dstOffset, update->dataSize);
        if (to)
            memcpy(to, update->pData, update->dataSize);
    } else if (call->id == VRS_CALL_COPY_BUFFER) {
        const VrsCmdCopyBuffer *info = VRS_ARGUMENTS(call, CopyBuffer);
        for (uint32_t i = 0; i < info->regionCount; i++)
            copy(device, info->srcBuffer, info->dstBuffer, job, info->pRegions[i]);
    } else {
        const VkCopyBufferInfo2 *info = VRS_ARGUMENTS(call, CopyBuffer2)->pCopyBufferInfo;
        for (const VkBufferCopy2 *at = info->pRegions; at < info->pRegions + info->regionCount; at++)
            copy(device, info->srcBuffer, info->dstBuffer, job, (VkBufferCopy){at->srcOffset, at->dstOffset, at->size});
    }
}
