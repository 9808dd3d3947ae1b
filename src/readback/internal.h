/* What the files of this folder share. */
#pragma once
#include "base/arena.h"
#include "readback/readback.h"

/* clang-format off */
#define VRS_READER_FUNCTIONS(X) \
    X(AllocateMemory) X(FreeMemory) X(MapMemory) \
    X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements) X(BindBufferMemory) \
    X(CreateImage) X(DestroyImage) X(GetImageMemoryRequirements) X(BindImageMemory) \
    X(CreateImageView) X(DestroyImageView) X(CreateSampler) X(DestroySampler) \
    X(CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout) X(CreatePipelineLayout) X(DestroyPipelineLayout) \
    X(CreateShaderModule) X(DestroyShaderModule) X(CreateComputePipelines) X(DestroyPipeline) \
    X(CreateDescriptorPool) X(DestroyDescriptorPool) X(AllocateDescriptorSets) X(UpdateDescriptorSets) \
    X(CmdPipelineBarrier) X(CmdCopyBuffer) X(CmdCopyImage) X(CmdBlitImage) X(CmdCopyImageToBuffer) \
    X(CmdCopyBufferToImage) X(CmdBindPipeline) X(CmdBindDescriptorSets) X(CmdPushConstants) X(CmdDispatch)
/* clang-format on */

/* One variant of fetch.comp, made when it is first needed. */
typedef struct VrsFetchPipeline {
    VkSampler sampler;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} VrsFetchPipeline;

struct VrsReader {
    VrsReaderDevice device;
    VkPhysicalDeviceMemoryProperties memory;
    VrsFetchPipeline fetchers[2][2]; /* by is_subsampled, then is_uint */
#define DECLARE(name) PFN_vk##name name;
    VRS_READER_FUNCTIONS(DECLARE)
#undef DECLARE
};

/* Vulkan objects that last as long as their readback. Any of them may be null. */
typedef struct VrsScratch {
    struct VrsScratch *older;
    VkDescriptorPool pool;
    VkImageView view;
    VkImage image;
    VkBuffer buffer;
    VkDeviceMemory memory;
} VrsScratch;

struct VrsReadback {
    VrsReader *reader;
    VrsArena arena;
    VrsScratch *scratch;
    VkBuffer chunk; /* the staging buffer that is being filled */
    char *chunk_bytes;
    VkDeviceSize chunk_used, chunk_size, total_size;
};

/* Planes of texels as the device leaves them, and how to turn them into tightly packed ones. */
struct VrsCopy {
    VkBuffer buffer;
    VkDeviceSize offset;
    char *bytes;
    size_t plane_count, plane_stride, plane_texels;
    size_t staged_texel_bytes, texel_bytes;
    uint32_t unorm_max;  /* if not 0, texels are floats to be scaled to it */
    uint32_t texel_mask; /* if not 0, the defined bits of a 4-byte texel */
};

/* Suits every texel size, and every device's storage buffer alignment. */
enum { VRS_STAGING_ALIGNMENT = 3 * 256 };

bool vrs_readback_check(VkResult result, const char *what, VrsError *error);
VrsScratch *vrs_add_scratch(VrsReadback *readback, VrsError *error);

/* Finds host memory for planes of the given shape. */
VrsCopy *vrs_stage(VrsReadback *readback, VrsCopy shape, VrsError *error);
VkImage vrs_scratch_image(VrsReadback *readback, const VkImageCreateInfo *info, VrsError *error);

/* A run of fetch.comp over every layer and sample of a view. */
typedef struct VrsFetch {
    VkImage image;
    VkFormat format;
    VkImageSubresourceLayers subresource;
    VkExtent3D extent;
    uint32_t samples; /* 1 means that the image is subsampled */
    bool is_uint;
    const VrsCopy *destination;
    /* Set by vrs_fetch_prepare. */
    const VrsFetchPipeline *pipeline;
    VkDescriptorSet set;
} VrsFetch;

bool vrs_fetch_prepare(VrsReadback *readback, VrsFetch *fetch, VrsError *error);
/* The image must be in the SHADER_READ_ONLY_OPTIMAL layout. */
void vrs_fetch_record(const VrsReader *reader, VkCommandBuffer commands, const VrsFetch *fetch);
void vrs_fetch_pipeline_finish(const VrsReader *reader, VrsFetchPipeline *pipeline);

static inline VkImageSubresourceRange vrs_range_of(VkImageSubresourceLayers layers) {
    return (VkImageSubresourceRange){layers.aspectMask, layers.mipLevel, 1, layers.baseArrayLayer, layers.layerCount};
}
