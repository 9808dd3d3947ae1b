/* Copies, blits, clears and resolves, one region per call. The part of a region that lies outside an image or a buffer
 * is dropped. Large ones start an OpenMP team, whose threads set their own floating-point modes. */
#pragma once
#include "image/image.h"

/* The two may overlap. */
void vrs_copy_memory(const uint8_t *source, uint8_t *target, uint64_t size);
void vrs_copy_buffer_to_image(const uint8_t *buffer, uint64_t size, const VrsImage *image,
                              const VkBufferImageCopy2 *region);
void vrs_copy_image_to_buffer(const VrsImage *image, uint8_t *buffer, uint64_t size, const VkBufferImageCopy2 *region);
void vrs_copy_image(const VrsImage *source, const VrsImage *target, const VkImageCopy2 *region);

void vrs_blit_image(VrsIsa isa, const VrsImage *source, const VrsImage *target, const VkImageBlit2 *region,
                    VkFilter filter);

void vrs_fill_words(uint8_t *target, uint64_t count, uint32_t word);
/* The range's aspects choose between value->color and value->depthStencil. */
void vrs_clear_image(const VrsImage *image, const VkImageSubresourceRange *range, const VkClearValue *value);
/* Every sample, on the calling thread. The surface's format chooses the member of `value`. */
void vrs_clear_surface(const VrsSurface *surface, const VkClearRect *rect, const VkClearValue *value);

void vrs_resolve_image(VrsIsa isa, const VrsImage *source, const VrsImage *target, const VkImageResolve2 *region);
/* On the calling thread, in any mode. Integer formats cannot be averaged, and give sample zero. */
void vrs_resolve_surface(VrsIsa isa, const VrsSurface *source, const VrsSurface *target, const VkClearRect *rect,
                         VkResolveModeFlagBits mode);
