/* Images, image views and samplers. */
#include "driver/resource/resource.h"
#include "image/support.h"
#include "rate/usage.h"

static VkResult refuse(VkDevice device, const char *command, VrsRule broken) {
    return vrs_refuse(device->instance, "%s: %s (VUID-%s)", command, broken.demand, broken.vuid);
}

VkResult vkCreateImage(VkDevice device, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator,
                       VkImage *out) {
    VrsImage storage;
    if (!vrs_format(info->format))
        return vrs_refuse(device->instance, "vkCreateImage: VkFormat %d is not supported", info->format);
    if (!vrs_image_init(&storage, info))
        return vrs_report(device->instance, VK_ERROR_OUT_OF_DEVICE_MEMORY,
                          "vkCreateImage: %ux%ux%u with %u levels, %u layers and %u samples is beyond the limits",
                          info->extent.width, info->extent.height, info->extent.depth, info->mipLevels,
                          info->arrayLayers, info->samples);
    const VrsRule rule = vrs_subsampled_image_usage(info);
    if (!rule.holds)
        return refuse(device, "vkCreateImage", rule);
    VkImage image = *out = vrs_object_create(sizeof *image);
    if (image)
        *image = (struct VkImage_T){image->object, storage, info->usage,
                                    .subsampled = info->flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT};
    return vrs_allocated(image);
}

void vkDestroyImage(VkDevice device, VkImage image, const VkAllocationCallbacks *allocator) {
    vrs_object_destroy(image);
}

void vkGetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements *out) {
    VkMemoryRequirements2 requirements = {0};
    vrs_memory_requirements(image->storage.size, VRS_IMAGE_ALIGNMENT, &requirements);
    *out = requirements.memoryRequirements;
}

void vkGetImageMemoryRequirements2(VkDevice device, const VkImageMemoryRequirementsInfo2 *info,
                                   VkMemoryRequirements2 *out) {
    vrs_memory_requirements(info->image->storage.size, VRS_IMAGE_ALIGNMENT, out);
}

void vkGetDeviceImageMemoryRequirements(VkDevice device, const VkDeviceImageMemoryRequirements *info,
                                        VkMemoryRequirements2 *out) {
    VrsImage storage;
    vrs_memory_requirements(vrs_image_init(&storage, info->pCreateInfo) ? storage.size : 0, VRS_IMAGE_ALIGNMENT, out);
}

VkResult vkBindImageMemory2(VkDevice device, uint32_t count, const VkBindImageMemoryInfo *infos) {
    VkResult result = VK_SUCCESS;
    for (const VkBindImageMemoryInfo *info = infos; info < infos + count; info++) {
        const VkBindImageMemorySwapchainInfoKHR *alias = VRS_FIND(info, BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR);
        VkDeviceMemory memory = alias && alias->swapchain
                                    ? ((const VrsSwapchainHead *)alias->swapchain)->memories[alias->imageIndex]
                                    : info->memory;
        VrsImage *storage = &info->image->storage;
        VkResult own = vrs_memory_bind(device, memory, info->memoryOffset, storage->size, info->pNext, &storage->data);
        if (own != VK_SUCCESS)
            result = own;
    }
    return result;
}

VkResult vkBindImageMemory(VkDevice device, VkImage image, VkDeviceMemory memory, VkDeviceSize offset) {
    return vkBindImageMemory2(device, 1, &(VkBindImageMemoryInfo){.image = image, memory, offset});
}

void vkGetImageSubresourceLayout(VkDevice device, VkImage image, const VkImageSubresource *subresource,
                                 VkSubresourceLayout *out) {
    *out = vrs_image_subresource_layout(&image->storage, subresource);
}

void vkGetImageSubresourceLayout2KHR(VkDevice device, VkImage image, const VkImageSubresource2KHR *subresource,
                                     VkSubresourceLayout2KHR *out) {
    vkGetImageSubresourceLayout(device, image, &subresource->imageSubresource, &out->subresourceLayout);
}

void vkGetDeviceImageSubresourceLayoutKHR(VkDevice device, const VkDeviceImageSubresourceInfoKHR *info,
                                          VkSubresourceLayout2KHR *out) {
    VrsImage storage;
    out->subresourceLayout = vrs_image_init(&storage, info->pCreateInfo)
                                 ? vrs_image_subresource_layout(&storage, &info->pSubresource->imageSubresource)
                                 : (VkSubresourceLayout){0};
}

VkResult vkCreateImageView(VkDevice device, const VkImageViewCreateInfo *info, const VkAllocationCallbacks *allocator,
                           VkImageView *out) {
    const VrsImage *storage = &info->image->storage;
    if (!vrs_format(info->format))
        return vrs_refuse(device->instance, "vkCreateImageView: VkFormat %d is not supported", info->format);
    if (!storage->data)
        return vrs_refuse(device->instance, "vkCreateImageView: the image has no memory");
    const VrsRule rule = vrs_density_view_usage(info->flags, device->features.density.fragmentDensityMapDynamic,
                                                device->features.density2.fragmentDensityMapDeferred);
    if (!rule.holds)
        return refuse(device, "vkCreateImageView", rule);
    VkImageView view = *out = vrs_object_create(sizeof *view);
    if (!view)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    vrs_texture_from_image(&view->texture, storage, info);
    view->color = vrs_image_view_surface(storage, info, VK_IMAGE_ASPECT_COLOR_BIT);
    view->depth = vrs_image_view_surface(storage, info, VK_IMAGE_ASPECT_DEPTH_BIT);
    view->stencil = vrs_image_view_surface(storage, info, VK_IMAGE_ASPECT_STENCIL_BIT);
    view->components = info->components;
    view->flags = info->flags;
    view->subsampled = info->image->subsampled;
    view->color.subsampled = view->depth.subsampled = view->stencil.subsampled = view->subsampled;
    return VK_SUCCESS;
}

static void release_number(VkDevice device, VrsNumbers *numbers, uint32_t number) {
    pthread_mutex_lock(&device->lock);
    vrs_number_release(numbers, number);
    pthread_mutex_unlock(&device->lock);
}

void vkDestroyImageView(VkDevice device, VkImageView view, const VkAllocationCallbacks *allocator) {
    if (view && view->number)
        release_number(device, &device->textures, view->number);
    vrs_object_destroy(view);
}

VkResult vkCreateSampler(VkDevice device, const VkSamplerCreateInfo *info, const VkAllocationCallbacks *allocator,
                         VkSampler *out) {
    const VrsRule rule = vrs_subsampled_sampler_usage(info);
    if (!rule.holds)
        return refuse(device, "vkCreateSampler", rule);
    VkSampler sampler = *out = vrs_object_create(sizeof *sampler);
    if (!sampler)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    vrs_sampler_init(&sampler->state, info);
    sampler->subsampled = info->flags & VK_SAMPLER_CREATE_SUBSAMPLED_BIT_EXT;
    return VK_SUCCESS;
}

void vkDestroySampler(VkDevice device, VkSampler sampler, const VkAllocationCallbacks *allocator) {
    if (sampler && sampler->number)
        release_number(device, &device->samplers, sampler->number);
    vrs_object_destroy(sampler);
}

const char *vrs_density_pass_misuse(VkDevice device, VkImageView map, const VkImageView *attachments, uint32_t count) {
    if (!device->features.density.fragmentDensityMap)
        return "a density map needs the feature fragmentDensityMap";
    if (!map->color.data ||
        !(vrs_format_image_features(map->color.format) & VK_FORMAT_FEATURE_2_FRAGMENT_DENSITY_MAP_BIT_EXT))
        return "the density map's format lacks VK_FORMAT_FEATURE_FRAGMENT_DENSITY_MAP_BIT_EXT; use R8G8_UNORM";
    if (map->subsampled)
        return "the density map must not be a subsampled image (VUIDs 02552 and 06159)";
    for (uint32_t i = 0; i < count && !device->features.density.fragmentDensityMapNonSubsampledImages; i++)
        if (attachments[i] && attachments[i] != map && !attachments[i]->subsampled)
            return "without the feature fragmentDensityMapNonSubsampledImages, every attachment of a pass with a density map needs VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT (VUIDs 02553 and 06107)";
    return NULL;
}
