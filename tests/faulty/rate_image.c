/* The driver reads an edited copy of a rate image, so that the capture layer still finds the program's own. */
#include "faulty.h"

#include <stdlib.h>

enum { MAX_IMAGES = 256 };

typedef struct RateImage {
    VkDevice device;
    VkImage image;
    VkImageView view;
    VkDeviceMemory memory; /* of one that the layer made */
    VkImageCreateInfo info;
} RateImage;

static RateImage images[MAX_IMAGES];
static size_t image_count;

static RateImage *add_image(const VkImageCreateInfo *info) {
    if (image_count == MAX_IMAGES)
        abort();
    images[image_count] = (RateImage){faulty_device, .info = *info};
    images[image_count].info.pNext = NULL;
    return &images[image_count++];
}

void note_image(VkImage image, const VkImageCreateInfo *info) {
    if (info->usage & VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR)
        add_image(info)->image = image;
}

void note_view(VkImageView view, const VkImageViewCreateInfo *info) {
    for (size_t i = 0; i < image_count; i++)
        if (images[i].image == info->image)
            images[i].view = view;
}

static const VkImageSubresourceRange FIRST_LAYER = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

static const RateImage *make_twin(const RateImage *original) {
    RateImage *twin = add_image(&original->info);
    twin->info.usage |= VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    VkMemoryRequirements needs;
    NEXT(CreateImage)(faulty_device, &twin->info, NULL, &twin->image);
    NEXT(GetImageMemoryRequirements)(faulty_device, twin->image, &needs);
    const VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size};
    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = twin->image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = twin->info.format,
                                        .subresourceRange = FIRST_LAYER};
    NEXT(AllocateMemory)(faulty_device, &allocation, NULL, &twin->memory);
    NEXT(BindImageMemory)(faulty_device, twin->image, twin->memory, 0);
    NEXT(CreateImageView)(faulty_device, &view, NULL, &twin->view);
    return twin;
}

/* The reference runs commands in order and has no layouts, so this needs no barriers. */
static void copy_texels(VkCommandBuffer commands, const RateImage *original, VkImage twin, TexelSource *source) {
    const VkExtent3D size = original->info.extent;
    const VkImageSubresourceLayers layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    VkClearColorValue other_rate = {0};
    source(size, &(VkOffset3D){0}, other_rate.uint32);
    NEXT(CmdClearColorImage)(commands, twin, general, &other_rate, 1, &FIRST_LAYER);
    const PFN_vkCmdCopyImage copy = NEXT(CmdCopyImage);
    for (int32_t y = 0; y < (int32_t)size.height; y++)
        for (int32_t x = 0; x < (int32_t)size.width; x++) {
            VkImageCopy texel = {layer, {x, y, 0}, layer, {x, y, 0}, {1, 1, 1}};
            if (source(size, &texel.srcOffset, other_rate.uint32))
                copy(commands, original->image, general, twin, general, 1, &texel);
        }
}

VkImageView edit_rate_image(VkCommandBuffer commands, VkImageView view, TexelSource *source) {
    for (size_t i = image_count; i-- > 0;)
        if (images[i].view == view) {
            const RateImage *twin = make_twin(&images[i]);
            copy_texels(commands, &images[i], twin->image, source);
            return twin->view;
        }
    abort();
}

void destroy_edited_images(void) {
    while (image_count && images[image_count - 1].device == faulty_device) {
        const RateImage *image = &images[--image_count];
        if (image->memory) {
            NEXT(DestroyImageView)(faulty_device, image->view, NULL);
            NEXT(DestroyImage)(faulty_device, image->image, NULL);
            NEXT(FreeMemory)(faulty_device, image->memory, NULL);
        }
    }
}
