/* Buffers, images and their memory. Everything here needs the device's lock held. */
#pragma once
#include "base/writers.h"
#include "capture/objects/tracked.h"
#include "capture/store/job.h"

/* The detail of a buffer, an image and an allocation of memory. */
typedef struct VrsResource {
    VrsTracked *memory;     /* NULL until it is bound, and for a sparse or swapchain resource */
    const char *unreadable; /* why the layer cannot copy from it, or NULL */
    VrsShared *shared;      /* once a job has copied from it, and until the program destroys it */
    bool is_concurrent;
    VrsWriters owners; /* see commands/ownership.h */

    VkDeviceSize size;          /* of a buffer, or of memory */
    VkDeviceSize memory_offset; /* of a buffer */
    VkDeviceAddress address;    /* of a buffer, once the program has asked */
    bool holds_descriptors;     /* it is a descriptor buffer */
    char *shadow;               /* of that: its bytes, as of the transfers submitted so far; or NULL */
    uint64_t shadow_job;        /* if the host can write it too, the one submission in which `shadow` holds */

    bool is_mappable; /* of memory */
    const char *mapped;
    VkDeviceSize mapped_offset, mapped_size;

    VkImageAspectFlags aspects;  /* of an image's format; 0 if a scene cannot hold that */
    VkImageUsageFlags usage;     /* that the image really has */
    VkImageLayout *layouts;      /* by vrs_subresource_index, as of the commands submitted so far */
    struct VrsImageCopy *copies; /* that are still true, if `copies_job` is the submission at hand */
    uint64_t copies_job;
} VrsResource;

static inline VrsResource *vrs_resource(const VrsTracked *object) {
    VRS_ASSERT(object->type == VK_OBJECT_TYPE_BUFFER || object->type == VK_OBJECT_TYPE_IMAGE ||
               object->type == VK_OBJECT_TYPE_DEVICE_MEMORY);
    return object->detail;
}

typedef struct VrsSubresource {
    VkImageAspectFlagBits aspect;
    uint32_t level, layer;
} VrsSubresource;

/* Steps from a zeroed `at` through a bounded range: by aspect, then level, then layer. False after the last. */
bool vrs_next_subresource(const VkImageSubresourceRange *range, VrsSubresource *at);

/* `info` is the program's, and `unreadable` as above. */
VrsTracked *vrs_track_image(VrsLayerDevice *device, VkImage handle, const VkImageCreateInfo *info,
                            const char *unreadable);

/* The image of a view, or NULL if either has no description. */
VrsTracked *vrs_view_image(const VrsTracked *view);

/* `range` as subresources that the image has: a 3D image's slices are not layers. */
VkImageSubresourceRange vrs_bounded_range(const VrsTracked *image, VkImageSubresourceRange range);

/* Whether neither the buffer or image nor its memory has been destroyed. */
bool vrs_resource_is_alive(const VrsTracked *object);

/* A buffer that holds all of that range, or NULL. */
VrsTracked *vrs_buffer_at(const VrsLayerDevice *device, VkDeviceAddress address, VkDeviceSize size);

/* To be called before the job records a copy from it. False if memory runs out. */
bool vrs_keep_for_job(VrsJob *job, VrsTracked *object);
