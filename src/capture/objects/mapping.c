/* Memory has one mapping at a time. So the layer uses the program's, or else makes one under the device's lock, which
 * the hooks here hold too. */
#include "capture/objects/mapping.h"

#include <string.h>

bool vrs_read_from_host(const VrsLayerDevice *device, const VrsTracked *buffer, VkDeviceSize offset, size_t size,
                        void *out) {
    if (!vrs_is_mappable(buffer) || !vrs_resource_is_alive(buffer))
        return false;
    const VkDeviceMemory handle = (VkDeviceMemory)vrs_resource(buffer)->memory->handle;
    const VrsResource *memory = vrs_resource(vrs_resource(buffer)->memory);
    offset += vrs_resource(buffer)->memory_offset;
    if (memory->mapped) {
        if (offset < memory->mapped_offset || offset + size > memory->mapped_offset + memory->mapped_size)
            return false;
        memcpy(out, memory->mapped + (offset - memory->mapped_offset), size);
        return true;
    }
    void *bytes;
    if (device->next.MapMemory(device->handle, handle, offset, size, 0, &bytes) != VK_SUCCESS)
        return false;
    memcpy(out, bytes, size);
    device->next.UnmapMemory(device->handle, handle);
    return true;
}

static VrsLayerDevice *enter(VkDevice handle) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    pthread_mutex_lock(&device->lock);
    return device;
}

/* `bytes` is NULL for the end of a mapping. */
static VkResult leave(VrsLayerDevice *device, VkResult result, VkDeviceMemory handle, VkDeviceSize offset,
                      VkDeviceSize size, void *const *bytes) {
    const VrsTracked *object = result == VK_SUCCESS ? VRS_LOOK_UP(device, DEVICE_MEMORY, handle) : NULL;
    if (object) {
        VrsResource *memory = vrs_resource(object);
        memory->mapped = bytes ? *bytes : NULL;
        memory->mapped_offset = offset;
        memory->mapped_size = VRS_MIN(size, memory->size - offset);
    }
    pthread_mutex_unlock(&device->lock);
    return result;
}

static VkResult map_memory(VkDevice handle, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                           VkMemoryMapFlags flags, void **bytes) {
    VrsLayerDevice *device = enter(handle);
    return leave(device, device->next.MapMemory(handle, memory, offset, size, flags, bytes), memory, offset, size,
                 bytes);
}

static VkResult map_memory2(VkDevice handle, const VkMemoryMapInfo *info, void **bytes) {
    VrsLayerDevice *device = enter(handle);
    return leave(device, device->next.MapMemory2(handle, info, bytes), info->memory, info->offset, info->size, bytes);
}

static void unmap_memory(VkDevice handle, VkDeviceMemory memory) {
    VrsLayerDevice *device = enter(handle);
    device->next.UnmapMemory(handle, memory);
    leave(device, VK_SUCCESS, memory, 0, 0, NULL);
}

static VkResult unmap_memory2(VkDevice handle, const VkMemoryUnmapInfo *info) {
    VrsLayerDevice *device = enter(handle);
    return leave(device, device->next.UnmapMemory2(handle, info), info->memory, 0, 0, NULL);
}

const VrsHook vrs_mapping_hooks[] = {
    VRS_HOOK(MapMemory, map_memory),
    VRS_HOOK(MapMemory2, map_memory2),
    VRS_HOOK(UnmapMemory, unmap_memory),
    VRS_HOOK(UnmapMemory2, unmap_memory2),
    {0},
};
