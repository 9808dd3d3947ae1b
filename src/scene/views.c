/* The shapes of images, and views that stay inside their image or buffer. */
#include "scene/loader.h"

enum { CUBE_FACES = 6 };

static bool has_valid_shape(const VkImageCreateInfo *info) {
    const bool is_cube = info->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    switch (info->imageType) {
    case VK_IMAGE_TYPE_1D: return !is_cube && info->extent.height == 1 && info->extent.depth == 1;
    case VK_IMAGE_TYPE_3D: return !is_cube && info->arrayLayers == 1;
    default:
        return info->extent.depth == 1 &&
               (!is_cube || (info->extent.width == info->extent.height && info->arrayLayers >= CUBE_FACES));
    }
}

bool vrs_check_image(const VkImageCreateInfo *info, const VrsPlace *place, VrsError *error) {
    const VkExtent3D extent = info->extent;
    if (!vrs_format_block(info->format))
        return vrs_fail_in(error, VRS_AT_KEY(place, "format"), "an image needs a format with one plane");
    if (!extent.width || !extent.height || !extent.depth || VRS_MAX(extent.width, extent.height) > VRS_LIMIT_EXTENT ||
        extent.depth > VRS_LIMIT_LAYERS)
        return vrs_fail_in(error, VRS_AT_KEY(place, "extent"), "is %ux%ux%u, but must be from 1x1x1 to %dx%dx%d",
                           extent.width, extent.height, extent.depth, VRS_LIMIT_EXTENT, VRS_LIMIT_EXTENT,
                           VRS_LIMIT_LAYERS);
    if (!info->arrayLayers || info->arrayLayers > VRS_LIMIT_LAYERS)
        return vrs_fail_in(error, VRS_AT_KEY(place, "arrayLayers"), "must be from 1 to %d", VRS_LIMIT_LAYERS);
    const uint32_t most_levels = vrs_log2(extent.width | extent.height | extent.depth) + 1;
    if (!info->mipLevels || info->mipLevels > most_levels)
        return vrs_fail_in(error, VRS_AT_KEY(place, "mipLevels"), "must be from 1 to %u at this size", most_levels);
    if (!has_valid_shape(info))
        return vrs_fail_in(error, place, "the extent and layers do not suit the imageType and flags");
    if (info->samples > VK_SAMPLE_COUNT_1_BIT &&
        ((int)info->samples > VRS_LIMIT_SAMPLES || info->imageType != VK_IMAGE_TYPE_2D || info->mipLevels > 1))
        return vrs_fail_in(error, VRS_AT_KEY(place, "samples"),
                           "a multisampled image is 2D, with one level and at most %d samples", VRS_LIMIT_SAMPLES);
    return vrs_image_bytes(info) <= VRS_LIMIT_RESOURCE_BYTES ||
           vrs_fail_in(error, place, "the image takes %zu bytes; the limit is %zu", (size_t)vrs_image_bytes(info),
                       (size_t)VRS_LIMIT_RESOURCE_BYTES);
}

static VkImageViewType default_view_type(const VkImageCreateInfo *image, uint32_t layers) {
    if (image->imageType == VK_IMAGE_TYPE_3D)
        return VK_IMAGE_VIEW_TYPE_3D;
    if (image->imageType == VK_IMAGE_TYPE_1D)
        return layers > 1 ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
    if (image->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT && layers % CUBE_FACES == 0)
        return layers > CUBE_FACES ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    return layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
}

/* A 2D view of a 3D image counts slices as its layers. */
static bool views_slices(const VkImageCreateInfo *image, VkImageViewType type) {
    return image->imageType == VK_IMAGE_TYPE_3D && image->flags & VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT &&
           (type == VK_IMAGE_VIEW_TYPE_2D || type == VK_IMAGE_VIEW_TYPE_2D_ARRAY);
}

static bool suits_image(const VkImageViewCreateInfo *view, const VkImageCreateInfo *image) {
    const uint32_t layers = view->subresourceRange.layerCount;
    const bool is_flat = image->imageType == VK_IMAGE_TYPE_2D ||
                         (views_slices(image, view->viewType) && view->subresourceRange.levelCount == 1);
    const bool is_cube = image->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    switch (view->viewType) {
    case VK_IMAGE_VIEW_TYPE_1D: return image->imageType == VK_IMAGE_TYPE_1D && layers == 1;
    case VK_IMAGE_VIEW_TYPE_1D_ARRAY: return image->imageType == VK_IMAGE_TYPE_1D;
    case VK_IMAGE_VIEW_TYPE_2D: return is_flat && layers == 1;
    case VK_IMAGE_VIEW_TYPE_2D_ARRAY: return is_flat;
    case VK_IMAGE_VIEW_TYPE_CUBE: return is_cube && layers == CUBE_FACES;
    case VK_IMAGE_VIEW_TYPE_CUBE_ARRAY: return is_cube && layers % CUBE_FACES == 0;
    default: return image->imageType == VK_IMAGE_TYPE_3D;
    }
}

static bool is_compatible_format(VkFormat format, const VkImageCreateInfo *image) {
    const VrsFormatBlock *ours = vrs_format_block(format), *theirs = vrs_format_block(image->format);
    return ours == theirs ||
           (ours && image->flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT &&
            (ours->aspects | theirs->aspects) == VK_IMAGE_ASPECT_COLOR_BIT && ours->bytes == theirs->bytes &&
            ours->width == theirs->width && ours->height == theirs->height);
}

static bool settle_count(uint32_t first, uint32_t *count, uint32_t available) {
    if (*count == VK_REMAINING_MIP_LEVELS)
        *count = available - first;
    return *count && vrs_range_fits(first, *count, available);
}

bool vrs_complete_image_view(VrsObject *object, VrsError *error) {
    VkImageViewCreateInfo *view = object->view;
    VkImageSubresourceRange *range = &view->subresourceRange;
    const VkImageCreateInfo *image = &vrs_view_image(object)->info;
    const VkImageAspectFlags aspects = vrs_format_block(image->format)->aspects;
    const VrsPlace *range_place = VRS_AT_KEY(object->place, "subresourceRange");
    if (!settle_count(range->baseMipLevel, &range->levelCount, image->mipLevels))
        return vrs_fail_in(error, range_place, "lies outside the image's %u levels", image->mipLevels);
    const uint32_t layers = views_slices(image, view->viewType) ? vrs_view_extent(object).depth : image->arrayLayers;
    if (!settle_count(range->baseArrayLayer, &range->layerCount, layers))
        return vrs_fail_in(error, range_place, "lies outside the image's %u layers", layers);
    if (!range->aspectMask)
        range->aspectMask = aspects;
    if (range->aspectMask & ~aspects)
        return vrs_fail_in(error, range_place, "has an aspect that the image's format lacks");
    if (view->viewType == VK_IMAGE_VIEW_TYPE_MAX_ENUM)
        view->viewType = default_view_type(image, range->layerCount);
    if (!suits_image(view, image))
        return vrs_fail_in(error, VRS_AT_KEY(object->place, "viewType"), "does not suit the image and %u layers",
                           range->layerCount);
    if (!view->format)
        view->format = image->format;
    return is_compatible_format(view->format, image) ||
           vrs_fail_in(error, VRS_AT_KEY(object->place, "format"),
                       "must be the image's, or with MUTABLE_FORMAT a colour format of the same block size");
}

bool vrs_check_buffer_range(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size, const VrsPlace *place,
                            VrsError *error) {
    if (!buffer)
        return true;
    const VkDeviceSize available = VRS_OBJECT(buffer)->buffer->size;
    return vrs_range_fits(offset, size == VK_WHOLE_SIZE ? 0 : size, available) ||
           vrs_fail_in(error, place, "reaches past the buffer's %zu bytes", (size_t)available);
}

bool vrs_check_buffer_view(VrsObject *object, VrsError *error) {
    const VkBufferViewCreateInfo *view = object->buffer_view;
    const VrsFormatBlock *block = vrs_format_block(view->format);
    if (!block || block->aspects != VK_IMAGE_ASPECT_COLOR_BIT || block->width > 1)
        return vrs_fail_in(error, VRS_AT_KEY(object->place, "format"), "must be an uncompressed colour format");
    return vrs_check_buffer_range(view->buffer, view->offset, view->range, object->place, error);
}

bool vrs_use_image(VkImageView view, VkImageUsageFlagBits usage, const VrsPlace *place, VrsError *error) {
    VrsSceneImage *image = VRS_OBJECT(VRS_OBJECT(view)->view->image)->image;
    image->is_used = true;
    if (image->derives_usage)
        image->info.usage |= usage;
    /* The rules of these two are the player's to check, which names their VUIDs. */
    const VkImageUsageFlags has_own_rules =
        VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR | VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT;
    return usage & (image->info.usage | has_own_rules) ||
           vrs_fail_in(error, place, "the image's usage lacks %s",
                       vrs_enum_name(&vrs_enum_VkImageUsageFlagBits, usage));
}
