/* Images, image views and samplers. */
#include "driver/resource/validation.h"
#include "image/support.h"
#include "rate/usage.h"

static VkResult refuse(VkDevice device, const char *command, VrsRule broken) {
    return vrs_refuse(device->instance, "%s: %s (VUID-%s)", command, broken.demand, broken.vuid);
}

static bool lay_out(struct VkImage_T *image, const VkImageCreateInfo *info) {
    const VrsPlanarFormat *planar = vrs_planar_format(info->format);
    image->chroma_count = planar ? planar->planes - 1 : 0;
    for (uint32_t plane = 0; plane <= image->chroma_count; plane++) {
        const VkImageCreateInfo own = planar ? vrs_plane_info(info, plane) : *info;
        if (!vrs_image_init(plane ? &image->chroma[plane - 1] : &image->storage, &own))
            return false;
    }
    return true;
}

/* Where the first `count` chroma planes end. Each begins at the next multiple of the alignment. */
static VkDeviceSize end_of_chroma(const struct VkImage_T *image, uint32_t count) {
    VkDeviceSize end = image->storage.size;
    for (uint32_t n = 0; n < count; n++)
        end = vrs_round_up(end, VRS_IMAGE_ALIGNMENT) + image->chroma[n].size;
    return end;
}

static VkDeviceSize size_of(const struct VkImage_T *image) {
    return end_of_chroma(image, image->chroma_count);
}

static VkDeviceSize offset_of(const struct VkImage_T *image, const VrsImage *plane) {
    return plane == &image->storage ? 0
                                    : vrs_round_up(end_of_chroma(image, plane - image->chroma), VRS_IMAGE_ALIGNMENT);
}

const VrsImage *vrs_image_storage(const struct VkImage_T *image, VkImageAspectFlags *aspect) {
    for (uint32_t plane = 0; image->chroma_count && plane <= image->chroma_count; plane++)
        if (*aspect == (VkImageAspectFlags)VK_IMAGE_ASPECT_PLANE_0_BIT << plane) {
            *aspect = VK_IMAGE_ASPECT_COLOR_BIT;
            return plane ? &image->chroma[plane - 1] : &image->storage;
        }
    return &image->storage;
}

VkResult vkCreateImage(VkDevice device, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator,
                       VkImage *out) {
    struct VkImage_T described = {.usage = info->usage, .subsampled = info->flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT};
    if (!vrs_format(info->format) && !vrs_planar_format(info->format))
        return vrs_refuse(device->instance, "vkCreateImage: VkFormat %d is not supported", info->format);
    if (!lay_out(&described, info))
        return vrs_report(device->instance, VK_ERROR_OUT_OF_DEVICE_MEMORY,
                          "vkCreateImage: %ux%ux%u with %u levels, %u layers and %u samples is beyond the limits",
                          info->extent.width, info->extent.height, info->extent.depth, info->mipLevels,
                          info->arrayLayers, info->samples);
    const VrsRule rule = vrs_subsampled_image_usage(info);
    if (!rule.holds)
        return refuse(device, "vkCreateImage", rule);
    VkImage image = *out = vrs_object_create(sizeof *image);
    if (image) {
        described.facts = (VrsViewFacts){info->flags,
                                         info->usage,
                                         info->imageType,
                                         {info->extent.width, info->extent.height},
                                         .samples = info->samples};
        described.object = image->object;
        *image = described;
    }
    return vrs_allocated(image);
}

void vkDestroyImage(VkDevice device, VkImage image, const VkAllocationCallbacks *allocator) {
    vrs_object_destroy(image);
}

void vkGetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements *out) {
    VkMemoryRequirements2 requirements = {0};
    vrs_memory_requirements(size_of(image), VRS_IMAGE_ALIGNMENT, &requirements);
    *out = requirements.memoryRequirements;
}

void vkGetImageMemoryRequirements2(VkDevice device, const VkImageMemoryRequirementsInfo2 *info,
                                   VkMemoryRequirements2 *out) {
    vrs_memory_requirements(size_of(info->image), VRS_IMAGE_ALIGNMENT, out);
}

void vkGetDeviceImageMemoryRequirements(VkDevice device, const VkDeviceImageMemoryRequirements *info,
                                        VkMemoryRequirements2 *out) {
    struct VkImage_T image;
    vrs_memory_requirements(lay_out(&image, info->pCreateInfo) ? size_of(&image) : 0, VRS_IMAGE_ALIGNMENT, out);
}

VkResult vkBindImageMemory2(VkDevice device, uint32_t count, const VkBindImageMemoryInfo *infos) {
    VkResult result = VK_SUCCESS;
    for (const VkBindImageMemoryInfo *info = infos; info < infos + count; info++) {
        const VkBindImageMemorySwapchainInfoKHR *alias = VRS_FIND(info, BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR);
        VkDeviceMemory memory = alias && alias->swapchain
                                    ? ((const VrsSwapchainHead *)alias->swapchain)->memories[alias->imageIndex]
                                    : info->memory;
        VkImage image = info->image;
        VkResult own =
            vrs_memory_bind(device, memory, info->memoryOffset, size_of(image), info->pNext, &image->storage.data);
        for (uint32_t n = 0; own == VK_SUCCESS && n < image->chroma_count; n++)
            image->chroma[n].data = image->storage.data + offset_of(image, &image->chroma[n]);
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
    VkImageSubresource own = *subresource;
    const VrsImage *plane = vrs_image_storage(image, &own.aspectMask);
    *out = vrs_image_subresource_layout(plane, &own);
    out->offset += offset_of(image, plane);
}

void vkGetImageSubresourceLayout2KHR(VkDevice device, VkImage image, const VkImageSubresource2KHR *subresource,
                                     VkSubresourceLayout2KHR *out) {
    vkGetImageSubresourceLayout(device, image, &subresource->imageSubresource, &out->subresourceLayout);
}

void vkGetDeviceImageSubresourceLayoutKHR(VkDevice device, const VkDeviceImageSubresourceInfoKHR *info,
                                          VkSubresourceLayout2KHR *out) {
    struct VkImage_T image;
    out->subresourceLayout = (VkSubresourceLayout){0};
    if (lay_out(&image, info->pCreateInfo))
        vkGetImageSubresourceLayout2KHR(device, &image, info->pSubresource, out);
}

static void add_conversion(VkImageView view, VkImageViewCreateInfo info, VkSamplerYcbcrConversion conversion) {
    view->texture.ycbcr = &view->ycbcr;
    view->ycbcr.conversion = conversion->info;
    for (uint32_t n = 0; n < info.image->chroma_count; n++) {
        info.format = info.image->chroma[n].format;
        vrs_texture_from_image(&view->ycbcr.chroma[n], &info.image->chroma[n], &info);
    }
}

static VrsViewFacts facts_of(VkDevice device, VkImageView view, const VkImageViewCreateInfo *info) {
    const VkImageSubresourceRange *range = &info->subresourceRange;
    const VrsSurface *surface = view->color.data ? &view->color : view->depth.data ? &view->depth : &view->stencil;
    VkFormatProperties format;
    vkGetPhysicalDeviceFormatProperties(&device->instance->physical, info->format, &format);
    VrsViewFacts facts = info->image->facts;
    facts.extent = (VkExtent2D){surface->width, surface->height};
    facts.type = info->viewType;
    facts.format_features = format.optimalTilingFeatures;
    facts.first_level = range->baseMipLevel;
    facts.levels = VRS_MIN(range->levelCount, info->image->storage.levels - range->baseMipLevel);
    facts.layers = surface->layers;
    facts.components = info->components;
    return facts;
}

VkResult vkCreateImageView(VkDevice device, const VkImageViewCreateInfo *given, const VkAllocationCallbacks *allocator,
                           VkImageView *out) {
    VkImageViewCreateInfo of_plane = *given, *info = &of_plane;
    const VrsImage *storage = vrs_image_storage(info->image, &info->subresourceRange.aspectMask);
    const VkSamplerYcbcrConversionInfo *ycbcr = VRS_FIND(given, SAMPLER_YCBCR_CONVERSION_INFO);
    const VrsPlanarFormat *planar = vrs_planar_format(given->format);
    if (planar && planar->planes == info->image->chroma_count + 1)
        info->format = storage->format;
    if (ycbcr && ycbcr->conversion->info.format != given->format)
        return vrs_refuse(device->instance, "vkCreateImageView: the view and its Y'CbCr conversion differ in format");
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
    if (ycbcr)
        add_conversion(view, *info, ycbcr->conversion);
    view->color = vrs_image_view_surface(storage, info, VK_IMAGE_ASPECT_COLOR_BIT);
    view->depth = vrs_image_view_surface(storage, info, VK_IMAGE_ASPECT_DEPTH_BIT);
    view->stencil = vrs_image_view_surface(storage, info, VK_IMAGE_ASPECT_STENCIL_BIT);
    view->components = info->components;
    view->flags = info->flags;
    view->subsampled = info->image->subsampled;
    view->color.subsampled = view->depth.subsampled = view->stencil.subsampled = view->subsampled;
    if (device->validates) {
        view->facts = facts_of(device, view, info);
        vrs_validate_view(VRS_LIVE_RULES(device, __func__), &view->facts);
    }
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

/* A view and its sampler must have the same conversion, so only the view keeps it. */
VkResult vkCreateSamplerYcbcrConversion(VkDevice device, const VkSamplerYcbcrConversionCreateInfo *info,
                                        const VkAllocationCallbacks *allocator, VkSamplerYcbcrConversion *out) {
    if (!vrs_planar_format(info->format))
        return vrs_refuse(device->instance, "vkCreateSamplerYcbcrConversion: VkFormat %d is not supported",
                          info->format);
    VkSamplerYcbcrConversion conversion = *out = vrs_object_create(sizeof *conversion);
    if (conversion) {
        conversion->info = *info;
        conversion->info.pNext = NULL;
    }
    return vrs_allocated(conversion);
}

void vkDestroySamplerYcbcrConversion(VkDevice device, VkSamplerYcbcrConversion conversion,
                                     const VkAllocationCallbacks *allocator) {
    vrs_object_destroy(conversion);
}

const char *vrs_density_pass_misuse(VkDevice device, VkImageView map, const VkImageView *attachments, uint32_t count) {
    if (!device->features.density.fragmentDensityMap)
        return "a density map needs the feature fragmentDensityMap";
    if (!map->color.data ||
        !(vrs_format_image_features(map->color.format) & VK_FORMAT_FEATURE_2_FRAGMENT_DENSITY_MAP_BIT_EXT))
        return "the density map's format lacks VK_FORMAT_FEATURE_FRAGMENT_DENSITY_MAP_BIT_EXT; use R8G8_UNORM (VUID 12488)";
    if (map->subsampled)
        return "the density map must not be a subsampled image (VUIDs 02552 and 06159)";
    for (uint32_t i = 0; i < count && !device->features.density.fragmentDensityMapNonSubsampledImages; i++)
        if (attachments[i] && attachments[i] != map && !attachments[i]->subsampled)
            return "without the feature fragmentDensityMapNonSubsampledImages, every attachment of a pass with a density map needs VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT (VUIDs 02553 and 06107)";
    return NULL;
}
