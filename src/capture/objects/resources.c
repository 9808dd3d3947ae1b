#include "capture/objects/resources.h"

#include "base/array.h"
#include "capture/objects/usage.h"

#include <stdlib.h>
#include <string.h>

/* What a scene's image keeps: the rest concerns memory and other APIs. */
#define SCENE_IMAGE_FLAGS                                                                                              \
    (VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT |                                        \
     VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT | VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT |                       \
     VK_IMAGE_CREATE_EXTENDED_USAGE_BIT | VK_IMAGE_CREATE_SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_BIT_EXT |                  \
     VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT | VK_IMAGE_CREATE_FRAGMENT_DENSITY_MAP_OFFSET_BIT_QCOM)
#define SCENE_IMAGE_USAGE                                                                                              \
    (VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |                   \
     VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT |                               \
     VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT | VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR)

/* How long the destruction of resources waits for a job that copies from them. The program may go on to use their
 * memory for others, so it is best if the job ends first; but the job may be waiting for the program. */
#define GRACE (VRS_SECOND / 10)

VrsTracked *vrs_view_image(const VrsTracked *view) {
    const VkImageViewCreateInfo *info = view ? view->info : NULL;
    return info && VRS_TRACKED(info->image)->info ? VRS_TRACKED(info->image) : NULL;
}

static void bound(uint32_t *first, uint32_t *count, uint32_t limit) {
    *first = VRS_MIN(*first, limit - 1);
    *count = VRS_MIN(*count, limit - *first);
}

VkImageSubresourceRange vrs_bounded_range(const VrsTracked *image, VkImageSubresourceRange range) {
    const VkImageCreateInfo *info = image->info;
    range.aspectMask &= vrs_resource(image)->aspects;
    bound(&range.baseMipLevel, &range.levelCount, info->mipLevels);
    bound(&range.baseArrayLayer, &range.layerCount, info->arrayLayers);
    return range;
}

bool vrs_next_subresource(const VkImageSubresourceRange *range, VrsSubresource *at) {
    if (at->aspect && ++at->layer < range->baseArrayLayer + range->layerCount)
        return true;
    at->layer = range->baseArrayLayer;
    if (at->aspect && ++at->level < range->baseMipLevel + range->levelCount)
        return true;
    at->level = range->baseMipLevel;
    const VkImageAspectFlags later = at->aspect ? range->aspectMask & ~(2 * at->aspect - 1) : range->aspectMask;
    at->aspect = later & -later;
    return later;
}

bool vrs_resource_is_alive(const VrsTracked *object) {
    const VrsTracked *memory = vrs_resource(object)->memory;
    return object->creations && (!memory || memory->creations);
}

static void free_resource(void *detail) {
    VrsResource *resource = detail;
    free(resource->shared);
    free(resource->owners.items);
}

static VrsTracked *track_resource(VrsLayerDevice *device, VkObjectType type, uint64_t handle, size_t more_bytes) {
    VrsTracked *object = vrs_track(device, type, handle, sizeof(VrsResource) + more_bytes);
    if (object)
        object->free_detail = free_resource;
    return object;
}

/* A swapchain's image is not the program's to destroy. */
bool vrs_keep_for_job(VrsJob *job, VrsTracked *object) {
    VrsResource *resource = vrs_resource(object);
    if (object->link_in_owner)
        return true;
    if (!resource->shared && (resource->shared = malloc(sizeof *resource->shared)))
        *resource->shared = (VrsShared){1, object->type, object->handle};
    return resource->shared && vrs_share_with_job(job, resource->shared) &&
           (!resource->memory || vrs_keep_for_job(job, resource->memory));
}

/* How many buffers begin at or below the address. */
static size_t count_up_to(const VrsLayerDevice *device, VkDeviceAddress address) {
    size_t low = 0, high = device->addressed_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (vrs_resource(device->addressed[middle])->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Buffers that share memory may share addresses too. */
VrsTracked *vrs_buffer_at(const VrsLayerDevice *device, VkDeviceAddress address, VkDeviceSize size) {
    for (size_t i = count_up_to(device, address); i--;) {
        const VrsResource *buffer = vrs_resource(device->addressed[i]);
        if (size <= buffer->size && address - buffer->address <= buffer->size - size &&
            vrs_resource_is_alive(device->addressed[i]))
            return device->addressed[i];
    }
    return NULL;
}

static void list_address(VrsLayerDevice *device, VrsTracked *buffer, VkDeviceAddress address) {
    vrs_resource(buffer)->address = address;
    if (!VRS_RESERVE(&device->addressed, &device->addressed_capacity, device->addressed_count + 1)) {
        device->has_lost_address = true;
        return;
    }
    const size_t at = count_up_to(device, address);
    memmove(device->addressed + at + 1, device->addressed + at,
            (device->addressed_count++ - at) * sizeof(VrsTracked *));
    device->addressed[at] = buffer;
}

static void unlist_address(VrsLayerDevice *device, const VrsTracked *buffer) {
    size_t after = count_up_to(device, vrs_resource(buffer)->address);
    while (after && device->addressed[after - 1] != buffer)
        after--;
    if (after)
        memmove(device->addressed + after - 1, device->addressed + after,
                (device->addressed_count-- - after) * sizeof(VrsTracked *));
}

/* As the driver's object may outlast this call, it is made and destroyed without the program's allocator. */
static void destroy_resource(VkDevice owner, VkObjectType type, uint64_t handle) {
    VrsLayerDevice *device = vrs_layer_device(owner);
    pthread_mutex_lock(&device->lock);
    VrsTracked *object = vrs_find_tracked(device, type, handle);
    VrsShared *shared = object ? vrs_resource(object)->shared : NULL;
    const bool waits = shared && shared->users > 1 && shared->last_job > device->awaited_job;
    if (waits)
        device->awaited_job = shared->last_job;
    if (shared)
        vrs_resource(object)->shared = NULL;
    if (object && vrs_resource(object)->address)
        unlist_address(device, object);
    vrs_forget_tracked(device, object);
    pthread_mutex_unlock(&device->lock);
    if (waits)
        vrs_collect_jobs(device, GRACE);
    if (shared)
        vrs_let_go(device, shared);
    else
        vrs_destroy_resource(device, type, handle);
}

static VkResult allocate_memory(VkDevice handle, const VkMemoryAllocateInfo *info,
                                const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.AllocateMemory(handle, info, NULL, memory);
    if (result == VK_SUCCESS) {
        pthread_mutex_lock(&device->lock);
        const VrsTracked *object = track_resource(device, VK_OBJECT_TYPE_DEVICE_MEMORY, VRS_HANDLE_BITS(*memory), 0);
        if (object)
            *vrs_resource(object) = (VrsResource){.size = info->allocationSize,
                                                  .is_mappable = device->mappable_types >> info->memoryTypeIndex & 1};
        pthread_mutex_unlock(&device->lock);
    }
    return result;
}

static void free_memory(VkDevice handle, VkDeviceMemory memory, const VkAllocationCallbacks *allocator) {
    destroy_resource(handle, VK_OBJECT_TYPE_DEVICE_MEMORY, VRS_HANDLE_BITS(memory));
}

static void note_memory(VrsLayerDevice *device, VkObjectType type, uint64_t handle, VkDeviceMemory bound_to,
                        VkDeviceSize offset) {
    pthread_mutex_lock(&device->lock);
    VrsTracked *object = vrs_find_tracked(device, type, handle), *memory = VRS_LOOK_UP(device, DEVICE_MEMORY, bound_to);
    if (vrs_hold(object, memory)) {
        vrs_resource(object)->memory = memory;
        vrs_resource(object)->memory_offset = offset;
    }
    pthread_mutex_unlock(&device->lock);
}

static VkResult bind_buffer_memory(VkDevice handle, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    note_memory(device, VK_OBJECT_TYPE_BUFFER, VRS_HANDLE_BITS(buffer), memory, offset);
    return device->next.BindBufferMemory(handle, buffer, memory, offset);
}

static VkResult bind_buffer_memory2(VkDevice handle, uint32_t count, const VkBindBufferMemoryInfo *binds) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    for (uint32_t i = 0; i < count; i++)
        note_memory(device, VK_OBJECT_TYPE_BUFFER, VRS_HANDLE_BITS(binds[i].buffer), binds[i].memory,
                    binds[i].memoryOffset);
    return device->next.BindBufferMemory2(handle, count, binds);
}

static VkResult bind_image_memory(VkDevice handle, VkImage image, VkDeviceMemory memory, VkDeviceSize offset) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    note_memory(device, VK_OBJECT_TYPE_IMAGE, VRS_HANDLE_BITS(image), memory, offset);
    return device->next.BindImageMemory(handle, image, memory, offset);
}

static VkResult bind_image_memory2(VkDevice handle, uint32_t count, const VkBindImageMemoryInfo *binds) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    for (uint32_t i = 0; i < count; i++)
        note_memory(device, VK_OBJECT_TYPE_IMAGE, VRS_HANDLE_BITS(binds[i].image), binds[i].memory,
                    binds[i].memoryOffset);
    return device->next.BindImageMemory2(handle, count, binds);
}

static VkResult create_buffer(VkDevice handle, const VkBufferCreateInfo *info, const VkAllocationCallbacks *allocator,
                              VkBuffer *buffer) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    VrsArena arena = {0};
    VkBufferCreateInfo readable = *info;
    const char *unreadable = vrs_make_buffer_readable(&readable, &arena);
    const VkResult result = device->next.CreateBuffer(handle, &readable, NULL, buffer);
    vrs_arena_free(&arena);
    if (result != VK_SUCCESS)
        return result;
    pthread_mutex_lock(&device->lock);
    const VrsTracked *object = track_resource(device, VK_OBJECT_TYPE_BUFFER, VRS_HANDLE_BITS(*buffer), 0);
    const VkBufferUsageFlags2CreateInfo *wide = VRS_FIND(info, BUFFER_USAGE_FLAGS_2_CREATE_INFO);
    const bool holds_descriptors =
        (wide ? wide->usage : info->usage) &
        (VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT | VK_BUFFER_USAGE_SAMPLER_DESCRIPTOR_BUFFER_BIT_EXT);
    if (object)
        *vrs_resource(object) = (VrsResource){.size = info->size,
                                              .unreadable = unreadable,
                                              .holds_descriptors = holds_descriptors,
                                              .is_concurrent = info->sharingMode == VK_SHARING_MODE_CONCURRENT};
    pthread_mutex_unlock(&device->lock);
    return VK_SUCCESS;
}

static void destroy_buffer(VkDevice handle, VkBuffer buffer, const VkAllocationCallbacks *allocator) {
    destroy_resource(handle, VK_OBJECT_TYPE_BUFFER, VRS_HANDLE_BITS(buffer));
}

static VkDeviceAddress get_buffer_address(VkDevice handle, const VkBufferDeviceAddressInfo *info) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkDeviceAddress address = device->next.GetBufferDeviceAddress(handle, info);
    pthread_mutex_lock(&device->lock);
    VrsTracked *buffer = VRS_LOOK_UP(device, BUFFER, info->buffer);
    if (buffer && address && !vrs_resource(buffer)->address)
        list_address(device, buffer, address);
    pthread_mutex_unlock(&device->lock);
    return address;
}

static void get_buffer_requirements(VkDevice handle, const VkDeviceBufferMemoryRequirements *query,
                                    VkMemoryRequirements2 *requirements) {
    VrsArena arena = {0};
    VkBufferCreateInfo readable = *query->pCreateInfo;
    vrs_make_buffer_readable(&readable, &arena);
    const VkDeviceBufferMemoryRequirements changed = {query->sType, query->pNext, &readable};
    vrs_layer_device(handle)->next.GetDeviceBufferMemoryRequirements(handle, &changed, requirements);
    vrs_arena_free(&arena);
}

VrsTracked *vrs_track_image(VrsLayerDevice *device, VkImage handle, const VkImageCreateInfo *info,
                            const char *unreadable) {
    const size_t layouts_size = vrs_subresource_count(info) * sizeof(VkImageLayout);
    VrsTracked *image = track_resource(device, VK_OBJECT_TYPE_IMAGE, VRS_HANDLE_BITS(handle), layouts_size);
    if (!image)
        return NULL;
    const VrsFormatBlock *block = vrs_format_block(info->format);
    VrsResource *resource = vrs_resource(image);
    *resource = (VrsResource){.unreadable = unreadable,
                              .aspects = block ? block->aspects : 0,
                              .usage = info->usage,
                              .is_concurrent = info->sharingMode == VK_SHARING_MODE_CONCURRENT,
                              .layouts = (VkImageLayout *)(resource + 1)};
    const VkImageStencilUsageCreateInfo *stencil = VRS_FIND(info, IMAGE_STENCIL_USAGE_CREATE_INFO);
    VkImageCreateInfo described = *info;
    described.flags &= SCENE_IMAGE_FLAGS;
    described.usage = (info->usage | (stencil ? stencil->stencilUsage : 0)) & SCENE_IMAGE_USAGE;
    vrs_describe(device, image, &vrs_type_VkImageCreateInfo, &described);
    if (!block)
        image->problem = "its format is unknown or has several planes";
    return image;
}

static VkResult create_image(VkDevice handle, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator,
                             VkImage *image) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    VrsArena arena = {0};
    VkImageCreateInfo readable = *info;
    const char *unreadable = vrs_make_image_readable(device, &readable, &arena);
    const VkResult result = device->next.CreateImage(handle, &readable, NULL, image);
    vrs_arena_free(&arena);
    if (result != VK_SUCCESS)
        return result;
    pthread_mutex_lock(&device->lock);
    const VrsTracked *object = vrs_track_image(device, *image, info, unreadable);
    if (object)
        vrs_resource(object)->usage = readable.usage;
    pthread_mutex_unlock(&device->lock);
    return VK_SUCCESS;
}

static void destroy_image(VkDevice handle, VkImage image, const VkAllocationCallbacks *allocator) {
    destroy_resource(handle, VK_OBJECT_TYPE_IMAGE, VRS_HANDLE_BITS(image));
}

static void get_image_requirements(VkDevice handle, const VkDeviceImageMemoryRequirements *query,
                                   VkMemoryRequirements2 *requirements) {
    const VrsLayerDevice *device = vrs_layer_device(handle);
    VrsArena arena = {0};
    VkImageCreateInfo readable = *query->pCreateInfo;
    vrs_make_image_readable(device, &readable, &arena);
    const VkDeviceImageMemoryRequirements changed = {query->sType, query->pNext, &readable, query->planeAspect};
    device->next.GetDeviceImageMemoryRequirements(handle, &changed, requirements);
    vrs_arena_free(&arena);
}

static void match_image_usage(VrsLayerDevice *device, VkImageViewCreateInfo *info, VrsArena *arena) {
    pthread_mutex_lock(&device->lock);
    const VrsTracked *image = VRS_LOOK_UP(device, IMAGE, info->image);
    if (image && image->info && !vrs_resource(image)->unreadable) {
        const VkImageCreateFlags flags = ((const VkImageCreateInfo *)image->info)->flags;
        vrs_match_view_usage(info, vrs_usage_to_read(flags),
                             ~vrs_resource(image)->usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT, arena);
        /* Sampled usage limits the count, which validation layers compare even when it is VK_REMAINING_ARRAY_LAYERS. */
        if (flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT)
            info->subresourceRange.layerCount = vrs_bounded_range(image, info->subresourceRange).layerCount;
    }
    pthread_mutex_unlock(&device->lock);
}

static VkResult create_image_view(VkDevice handle, const VkImageViewCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkImageView *view) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    VrsArena arena = {0};
    VkImageViewCreateInfo matched = *info;
    match_image_usage(device, &matched, &arena);
    const VkResult result = device->next.CreateImageView(handle, &matched, allocator, view);
    vrs_arena_free(&arena);
    if (result != VK_SUCCESS)
        return result;
    pthread_mutex_lock(&device->lock);
    VrsTracked *object = vrs_track(device, VK_OBJECT_TYPE_IMAGE_VIEW, VRS_HANDLE_BITS(*view), 0);
    const VkImageViewCreateInfo *copy = vrs_describe(device, object, &vrs_type_VkImageViewCreateInfo, info);
    VkImageViewUsageCreateInfo *stated = copy ? VRS_FIND(copy, IMAGE_VIEW_USAGE_CREATE_INFO) : NULL;
    if (stated)
        stated->usage &= SCENE_IMAGE_USAGE;
    pthread_mutex_unlock(&device->lock);
    return VK_SUCCESS;
}

static VkResult create_buffer_view(VkDevice handle, const VkBufferViewCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkBufferView *view) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.CreateBufferView(handle, info, allocator, view);
    if (result == VK_SUCCESS)
        vrs_track_described(device, VK_OBJECT_TYPE_BUFFER_VIEW, VRS_HANDLE_BITS(*view),
                            &vrs_type_VkBufferViewCreateInfo, info);
    return result;
}

static VkResult create_sampler(VkDevice handle, const VkSamplerCreateInfo *info, const VkAllocationCallbacks *allocator,
                               VkSampler *sampler) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.CreateSampler(handle, info, allocator, sampler);
    VkSamplerCreateInfo described = *info;
    if (!info->compareEnable)
        described.compareOp = VK_COMPARE_OP_NEVER;
    if (result == VK_SUCCESS)
        vrs_track_described(device, VK_OBJECT_TYPE_SAMPLER, VRS_HANDLE_BITS(*sampler), &vrs_type_VkSamplerCreateInfo,
                            &described);
    return result;
}

VRS_DESTROY_HOOK(destroy_image_view, ImageView, IMAGE_VIEW)
VRS_DESTROY_HOOK(destroy_buffer_view, BufferView, BUFFER_VIEW)
VRS_DESTROY_HOOK(destroy_sampler, Sampler, SAMPLER)

const VrsHook vrs_resource_hooks[] = {
    VRS_HOOK(AllocateMemory, allocate_memory),
    VRS_HOOK(FreeMemory, free_memory),
    VRS_HOOK(BindBufferMemory, bind_buffer_memory),
    VRS_HOOK(BindBufferMemory2, bind_buffer_memory2),
    VRS_HOOK(BindImageMemory, bind_image_memory),
    VRS_HOOK(BindImageMemory2, bind_image_memory2),
    VRS_HOOK(CreateBuffer, create_buffer),
    VRS_HOOK(DestroyBuffer, destroy_buffer),
    VRS_HOOK(GetBufferDeviceAddress, get_buffer_address),
    VRS_HOOK(GetDeviceBufferMemoryRequirements, get_buffer_requirements),
    VRS_HOOK(CreateImage, create_image),
    VRS_HOOK(DestroyImage, destroy_image),
    VRS_HOOK(GetDeviceImageMemoryRequirements, get_image_requirements),
    VRS_HOOK(CreateImageView, create_image_view),
    VRS_HOOK(DestroyImageView, destroy_image_view),
    VRS_HOOK(CreateBufferView, create_buffer_view),
    VRS_HOOK(DestroyBufferView, destroy_buffer_view),
    VRS_HOOK(CreateSampler, create_sampler),
    VRS_HOOK(DestroySampler, destroy_sampler),
    {0},
};
