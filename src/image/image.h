/* How an image lies in memory. Both tilings have the same layout, and so do subsampled images. */
#pragma once
#include "image/format.h"
#include "image/surface.h"

enum {
    VRS_MAX_IMAGE_SIZE = 16384, /* 1D, 2D and cube */
    VRS_MAX_IMAGE_SIZE_3D = 2048,
    VRS_MAX_IMAGE_LAYERS = 2048,
    VRS_MAX_IMAGE_LEVELS = 15,
    VRS_MAX_IMAGE_SAMPLES = 16,
    VRS_IMAGE_ALIGNMENT = 64,
};

/* Counted in elements, which are texels or compressed blocks. */
typedef struct VrsImageLevel {
    uint32_t first, row_pitch, sample_pitch, layer_pitch;
} VrsImageLevel;

/* Colour, depth or stencil. */
typedef struct VrsImagePlane {
    VkImageAspectFlags aspect; /* zero if there is no such plane */
    const VrsFormat *format;
    uint64_t offset;
    VrsImageLevel levels[VRS_MAX_IMAGE_LEVELS];
} VrsImagePlane;

/* Needs no clean-up. */
typedef struct VrsImage {
    uint8_t *data; /* set by whoever binds `size` bytes of memory; until then every access is dropped */
    uint64_t size;
    VkImageType type;
    VkFormat format;
    VkExtent3D extent;
    uint32_t levels, layers, samples;
    VrsImagePlane planes[2];
} VrsImage;

/* False if the format is not supported or the image is beyond the limits. */
bool vrs_image_init(VrsImage *image, const VkImageCreateInfo *info);

VkExtent3D vrs_image_level_extent(const VrsImage *image, uint32_t level);
/* The first plane that has one of the aspects, or NULL. */
const VrsImagePlane *vrs_image_plane(const VrsImage *image, VkImageAspectFlags aspects);
VkSubresourceLayout vrs_image_subresource_layout(const VrsImage *image, const VkImageSubresource *subresource);

/* All layers or slices of a level, absent if there is no such aspect or level. A compressed one counts blocks. */
VrsSurface vrs_image_surface(const VrsImage *image, VkImageAspectFlags aspect, uint32_t level);
/* What a view gives as an attachment: its first level, its layers or slices and its format. It is absent if the image
 * lacks the aspect; the view's own aspect mask and info->image are not read. */
VrsSurface vrs_image_view_surface(const VrsImage *image, const VkImageViewCreateInfo *info, VkImageAspectFlags aspect);

/* The format in which a view sees a plane. NULL if the two are not compatible. */
const VrsFormat *vrs_image_view_format(const VrsImagePlane *plane, VkFormat view_format);

/* How many of `count` levels or layers from `first` on exist among `total`; VK_REMAINING_ counts work too. */
static inline uint32_t vrs_count_within(uint32_t first, uint32_t count, uint32_t total) {
    return first >= total ? 0 : count < total - first ? count : total - first;
}
