/* A case is one pass of 32x32 pixels with a draw, written as its differences from a valid one. */
#pragma once
#include <stdbool.h>
#include <vulkan/vulkan_core.h>

typedef enum Feature {
    PIPELINE_RATE = 1 << 0,
    PRIMITIVE_RATE = 1 << 1,
    ATTACHMENT_RATE = 1 << 2,
    ENUMS = 1 << 3,
    DENSITY = 1 << 4,
    MORE_DENSITY = 1 << 5, /* every other feature of density maps */
} Feature;

typedef struct ImageShape {
    VkFormat format;
    VkExtent2D extent;
    uint32_t layers, levels, samples;
    VkImageUsageFlags usage;
    VkImageCreateFlags flags;
    bool is_3d, is_swizzled, has_cube_view;
    VkImageViewCreateFlags view_flags;
} ImageShape;

typedef enum Map { NO_MAP, RATE_IMAGE, DENSITY_MAP } Map;
typedef enum Role { NO_ROLE, COLOR, DEPTH, RESOLVE, INPUT, PRESERVE } Role;
typedef enum Shader { PLAIN, WRITES_RATE, WRITES_VIEWPORT_TOO, MESH } Shader;

typedef struct Case {
    const char *rule; /* the number of the VUID that it breaks, or "valid" */
    Map map;
    ImageShape image, target;
    VkExtent2D texel;
    VkImageLayout layout, target_layout, resolve_layout;
    bool has_render_pass, clears_map, stores_map, has_density_per_layer;
    Role map_is_also, extra; /* the second is an attachment without flags */
    uint32_t layers, view_mask;
    uint32_t offset_count;
    VkOffset2D offset;
    VkSamplerCreateInfo sampler; /* if it has flags, the pipeline's layout has two of it */

    /* Those before ':' precede the pass. B binds a pipeline with a static rate, b one with a dynamic rate; S sets the
     * rate; D draws; and a secondary command buffer holds what is in parentheses. NULL for ":BD". */
    const char *commands;
    const VkExtent2D *size; /* the rate, unless it is an enum */
    bool has_enum, enum_is_ignored;
    VkFragmentShadingRateNV rate;
    VkFragmentShadingRateCombinerOpKHR combiners[2];
    bool lacks_pipeline_flag, has_dynamic_viewports;
    Shader shader;
    uint32_t viewports;
} Case;

/* A device says each rule once, so a rule has at most one case on it, and valid cases come first. */
typedef struct Device {
    const char *profile; /* "strict" is strict.json */
    uint32_t features;
    const Case *cases; /* up to one without a rule */
} Device;

/* Up to one without a profile. */
extern const Device DEVICES[];
