/* What the transfer commands share: cutting a region down to what exists, and working through its rows. */
#pragma once
#include "image/image.h"

/* The part of a level that starts at `offset` and at the subresource's first layer, and ends with the level or the last
 * of those layers. `offset` is in texels. Absent if there is no such part. */
VrsSurface vrs_region_surface(const VrsImage *image, const VkImageSubresourceLayers *subresource,
                              VkImageAspectFlags aspect, VkOffset3D offset);

/* Absent if nothing is left. */
VrsSurface vrs_surface_crop(const VrsSurface *surface, const VkClearRect *rect);
/* Shrinks the surface to at most this size. */
void vrs_surface_limit(VrsSurface *surface, uint32_t width, uint32_t height, uint32_t layers);

typedef void VrsRangeTask(const void *context, uint64_t first, uint64_t end);

/* Runs the task on ranges that make up 0 to `count`: on an OpenMP team if the work, which takes as long as copying
 * `cost` bytes, repays waking it. */
void vrs_share_work(uint64_t count, uint64_t cost, VrsRangeTask *task, const void *context);

typedef void VrsRowTask(const void *context, uint32_t y, uint32_t layer);

/* The same for each row of each layer, where a sample takes as long as copying `sample_cost` bytes. A cost of zero
 * keeps the work on the calling thread. */
void vrs_for_each_row(const VrsSurface *surface, uint32_t sample_cost, VrsRowTask *task, const void *context);
