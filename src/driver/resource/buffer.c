/* Buffers and buffer views. */
#include "driver/resource/resource.h"

#include <inttypes.h>

/* A buffer's opaque capture address is its device address, so a replay can adopt those of any driver. */
static VkResult assign_address(VkDevice device, VkBuffer buffer, const VkBufferCreateInfo *info) {
    const VkBufferOpaqueCaptureAddressCreateInfo *capture = VRS_FIND(info, BUFFER_OPAQUE_CAPTURE_ADDRESS_CREATE_INFO);
    buffer->address = capture ? capture->opaqueCaptureAddress : 0;
    pthread_mutex_lock(&device->lock);
    VkResult result = vrs_addresses_reserve(&device->addresses, &buffer->address, VRS_MAX(buffer->size, 1));
    pthread_mutex_unlock(&device->lock);
    if (result == VK_ERROR_INVALID_OPAQUE_CAPTURE_ADDRESS)
        vrs_report(device->instance, result,
                   "vkCreateBuffer: the %" PRIu64 " bytes at address 0x%" PRIx64 " are not free", buffer->size,
                   buffer->address);
    return result;
}

VkResult vkCreateBuffer(VkDevice device, const VkBufferCreateInfo *info, const VkAllocationCallbacks *allocator,
                        VkBuffer *out) {
    if (info->size > VRS_MAX_ALLOCATION_BYTES)
        return vrs_report(device->instance, VK_ERROR_OUT_OF_DEVICE_MEMORY,
                          "vkCreateBuffer: %" PRIu64 " bytes are more than maxBufferSize, %d", info->size,
                          VRS_MAX_ALLOCATION_BYTES);
    VkBuffer buffer = vrs_object_create(sizeof *buffer);
    if (!buffer)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    buffer->size = info->size;
    const VkBufferUsageFlags2CreateInfoKHR *wide = VRS_FIND(info, BUFFER_USAGE_FLAGS_2_CREATE_INFO_KHR);
    const VkFlags64 usage = wide ? wide->usage : info->usage;
    VkResult result =
        usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT ? assign_address(device, buffer, info) : VK_SUCCESS;
    if (result == VK_SUCCESS)
        *out = buffer;
    else
        vrs_object_destroy(buffer);
    return result;
}

/* A descriptor buffer holds a texel buffer without a VkBufferView. */
typedef struct VrsTexelView {
    struct VrsTexelView *next;
    VkDeviceAddress address;
    VkDeviceSize range;
    VkFormat format;
    uint32_t number;
    VrsTexture texture;
} VrsTexelView;

uint32_t vrs_texel_view_number(VkDevice device, const VkDescriptorAddressInfoEXT *info) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15u;
    VrsTexelView **list = &device->texel_views[(info->address * golden_ratio >> 32) % VRS_TEXEL_VIEW_LISTS], *view;
    for (view = *list; view; view = view->next)
        if (view->address == info->address && view->range == info->range && view->format == info->format)
            return view->number;
    const VrsAddressRange rest = vrs_addresses_find(device->addresses.ranges, device->addresses.count, info->address);
    if (!rest.data || !vrs_format(info->format) || !(view = malloc(sizeof *view)))
        return 0;
    *view = (VrsTexelView){*list, info->address, info->range, info->format};
    vrs_texture_from_buffer(&view->texture, info->format, rest.data, VRS_MIN(info->range, rest.size));
    *list = view;
    return view->number = vrs_number_take(&device->textures, &view->texture);
}

static void destroy_texel_views(VkDevice device, VkBuffer buffer) {
    for (int list = 0; list < VRS_TEXEL_VIEW_LISTS; list++)
        for (VrsTexelView **link = &device->texel_views[list], *view; (view = *link);) {
            if (view->address - buffer->address >= buffer->size) {
                link = &view->next;
                continue;
            }
            *link = view->next;
            vrs_number_release(&device->textures, view->number);
            free(view);
        }
}

void vkDestroyBuffer(VkDevice device, VkBuffer buffer, const VkAllocationCallbacks *allocator) {
    if (buffer && buffer->address) {
        pthread_mutex_lock(&device->lock);
        destroy_texel_views(device, buffer);
        vrs_addresses_release(&device->addresses, buffer->address);
        pthread_mutex_unlock(&device->lock);
    }
    vrs_object_destroy(buffer);
}

void vkGetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *out) {
    VkMemoryRequirements2 requirements = {0};
    vrs_memory_requirements(buffer->size, VRS_BUFFER_ALIGNMENT, &requirements);
    *out = requirements.memoryRequirements;
}

void vkGetBufferMemoryRequirements2(VkDevice device, const VkBufferMemoryRequirementsInfo2 *info,
                                    VkMemoryRequirements2 *out) {
    vrs_memory_requirements(info->buffer->size, VRS_BUFFER_ALIGNMENT, out);
}

void vkGetDeviceBufferMemoryRequirements(VkDevice device, const VkDeviceBufferMemoryRequirements *info,
                                         VkMemoryRequirements2 *out) {
    vrs_memory_requirements(info->pCreateInfo->size, VRS_BUFFER_ALIGNMENT, out);
}

VkResult vkBindBufferMemory2(VkDevice device, uint32_t count, const VkBindBufferMemoryInfo *infos) {
    VkResult result = VK_SUCCESS;
    for (const VkBindBufferMemoryInfo *info = infos; info < infos + count; info++) {
        VkBuffer buffer = info->buffer;
        VkResult own =
            vrs_memory_bind(device, info->memory, info->memoryOffset, buffer->size, info->pNext, &buffer->data);
        if (own != VK_SUCCESS) {
            result = own;
        } else if (buffer->address) {
            pthread_mutex_lock(&device->lock);
            vrs_addresses_bind(&device->addresses, buffer->address, buffer->data);
            pthread_mutex_unlock(&device->lock);
        }
    }
    return result;
}

VkResult vkBindBufferMemory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
    return vkBindBufferMemory2(device, 1, &(VkBindBufferMemoryInfo){.buffer = buffer, memory, offset});
}

VkDeviceAddress vkGetBufferDeviceAddress(VkDevice device, const VkBufferDeviceAddressInfo *info) {
    return info->buffer->address;
}

uint64_t vkGetBufferOpaqueCaptureAddress(VkDevice device, const VkBufferDeviceAddressInfo *info) {
    return info->buffer->address;
}

VrsBytes vrs_buffer_bytes(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size) {
    if (!buffer || !buffer->data || offset >= buffer->size)
        return (VrsBytes){0};
    return (VrsBytes){buffer->data + offset, VRS_MIN(size, buffer->size - offset)};
}

VkResult vkCreateBufferView(VkDevice device, const VkBufferViewCreateInfo *info, const VkAllocationCallbacks *allocator,
                            VkBufferView *out) {
    if (!vrs_format(info->format) || vrs_format(info->format)->is_wide)
        return vrs_refuse(device->instance, "vkCreateBufferView: VkFormat %d is not supported", info->format);
    VkBufferView view = *out = vrs_object_create(sizeof *view);
    VrsBytes bytes = vrs_buffer_bytes(info->buffer, info->offset, info->range);
    if (view)
        vrs_texture_from_buffer(&view->texture, info->format, bytes.data, bytes.size);
    return vrs_allocated(view);
}

void vkDestroyBufferView(VkDevice device, VkBufferView view, const VkAllocationCallbacks *allocator) {
    vrs_object_destroy(view);
}
