/* Adding the usage that lets the layer read a resource. Each function changes a shallow copy of the program's create
 * info, taking copies of chained structs from `arena`. Those that return text say why it stays unreadable, or NULL. */
#pragma once
#include "base/arena.h"
#include "capture/device/device.h"

VkImageUsageFlags vrs_usage_to_read(VkImageCreateFlags flags);

const char *vrs_make_buffer_readable(VkBufferCreateInfo *info, VrsArena *arena);
const char *vrs_make_image_readable(const VrsLayerDevice *device, VkImageCreateInfo *info, VrsArena *arena);

/* The usage that a view or an imageless framebuffer states must go on matching the image's. */
void vrs_match_view_usage(VkImageViewCreateInfo *info, VkImageUsageFlags added, VkImageUsageFlags removed,
                          VrsArena *arena);
void vrs_match_framebuffer_usage(const VrsLayerDevice *device, VkFramebufferCreateInfo *info, VrsArena *arena);
