/* A layer that turns the reference into a driver with one bug, to test that the diff finds it. It serves one recording
 * thread, and the newer of at most two devices. Faults in a rate image need dynamic rendering. */
#pragma once
#include "base/chain.h"
#include "raster/choices.h"

/* Where texel x, y of a rate image is read from. Returns false to have `rate` there instead. */
typedef bool TexelSource(VkExtent3D size, VkOffset3D *texel, uint32_t *rate);

/* Each member may be NULL or zero. */
typedef struct Fault {
    const char *name;
    void (*edit_state)(VkExtent2D *size, VkFragmentShadingRateCombinerOpKHR operations[2]);
    TexelSource *edit_rate_image;
    uint32_t dropped_draw;  /* counts from 1 in each pass */
    uint32_t reported_rate; /* what ShadingRateKHR always holds */
    bool denies_coarse_depth_writes;
    const VrsChoices *choices; /* for what only the rasterizer itself can get wrong */
} Fault;

/* NULL for an unknown name. */
const Fault *find_fault(const char *name);

extern VkDevice faulty_device;
extern PFN_vkGetDeviceProcAddr next_device_proc_addr;
#define NEXT(name) ((PFN_vk##name)next_device_proc_addr(faulty_device, "vk" #name))

void note_image(VkImage image, const VkImageCreateInfo *info);
void note_view(VkImageView view, const VkImageViewCreateInfo *info);
/* Records the making of an edited copy of a rate image that is in the GENERAL layout, and returns a view of it. */
VkImageView edit_rate_image(VkCommandBuffer commands, VkImageView view, TexelSource *source);
void destroy_edited_images(void);

/* Points `info` to a copy of its code, which the caller frees, in which ShadingRateKHR reads as `rate`. */
uint32_t *report_fixed_rate(VkShaderModuleCreateInfo *info, uint32_t rate);
