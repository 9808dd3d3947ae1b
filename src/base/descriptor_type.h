/* What follows from a VkDescriptorType. */
#pragma once
#include <stdbool.h>
#include <vulkan/vulkan_core.h>

/* Where a VkWriteDescriptorSet holds such descriptors. */
typedef enum VrsDescriptorClass {
    VRS_DESCRIPTOR_IMAGE, /* or a sampler */
    VRS_DESCRIPTOR_BUFFER,
    VRS_DESCRIPTOR_TEXEL_BUFFER,
    VRS_DESCRIPTOR_INLINE,
    VRS_DESCRIPTOR_OTHER,
} VrsDescriptorClass;

static inline VrsDescriptorClass vrs_descriptor_class(VkDescriptorType type) {
    switch (type) {
    case VK_DESCRIPTOR_TYPE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
    case VK_DESCRIPTOR_TYPE_SAMPLE_WEIGHT_IMAGE_QCOM:
    case VK_DESCRIPTOR_TYPE_BLOCK_MATCH_IMAGE_QCOM: return VRS_DESCRIPTOR_IMAGE;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC: return VRS_DESCRIPTOR_BUFFER;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER: return VRS_DESCRIPTOR_TEXEL_BUFFER;
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK: return VRS_DESCRIPTOR_INLINE;
    default: return VRS_DESCRIPTOR_OTHER;
    }
}

static inline bool vrs_descriptor_is_dynamic(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

static inline bool vrs_scenes_hold_descriptors(VkDescriptorType type) {
    return (uint32_t)type <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT || type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ||
           type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT;
}
