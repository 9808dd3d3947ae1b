/* The state of a draw, in the four groups of VK_EXT_graphics_pipeline_library. A pipeline holds its static part in
 * this struct, a command buffer its dynamic part in another, and a draw gets the two merged. */
#pragma once
#include "simd/primitive.h"
#include "simd/tile.h"

#include <stdbool.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

enum {
    VRS_MAX_COLOR_ATTACHMENTS = 8,
    VRS_MAX_VIEWPORTS = 16,
    VRS_MAX_VERTEX_INPUTS = 32, /* both attributes and bindings */
    VRS_MAX_FRAMEBUFFER_SIZE = 16384,
    VRS_MAX_POINT_SIZE = 1024,
    VRS_MAX_LINE_WIDTH = 64,
    VRS_SAMPLE_GRID_SIZE = 2, /* custom sample locations repeat after at most this many pixels on each axis */
};

/* In the order in which they run. A draw has the task and mesh stages or the four before them. */
typedef enum VrsStage {
    VRS_STAGE_VERTEX,
    VRS_STAGE_CONTROL,    /* of tessellation */
    VRS_STAGE_EVALUATION, /* likewise */
    VRS_STAGE_GEOMETRY,
    VRS_STAGE_TASK,
    VRS_STAGE_MESH,
    VRS_STAGE_FRAGMENT,
    VRS_STAGE_COUNT
} VrsStage;

typedef struct VrsVertexInputState {
    struct {
        VkFormat format; /* UNDEFINED where the location has no attribute */
        uint32_t binding, offset;
    } attributes[VRS_MAX_VERTEX_INPUTS];
    struct {
        uint32_t stride;
        VkVertexInputRate rate;
        uint32_t repeats; /* the divisor less one, modulo 2^32: how many further instances share an element */
    } bindings[VRS_MAX_VERTEX_INPUTS];
    VkPrimitiveTopology topology;
    bool primitive_restart;
} VrsVertexInputState;

typedef enum VrsDepthClip { VRS_CLIP_UNLESS_CLAMPED, VRS_CLIP_DEPTH, VRS_KEEP_DEPTH } VrsDepthClip;

typedef struct VrsRasterizationState {
    bool provoking_vertex_last, discard, depth_clamp, depth_bias, line_stipple;
    VkPolygonMode polygon_mode;
    VkCullModeFlags cull_mode;
    VkFrontFace front_face;
    float depth_bias_constant, depth_bias_clamp, depth_bias_slope;
    float line_width;
    VkConservativeRasterizationModeEXT conservative;
    float extra_overestimation;
    VkLineRasterizationMode line_mode;
    uint16_t stipple_factor, stipple_pattern;
    VrsDepthClip depth_clip;
    uint32_t stream; /* the vertex stream that is rasterized */
} VrsRasterizationState;

typedef struct VrsMultisampleState {
    uint32_t samples;
    uint32_t mask;
    bool sample_shading, alpha_to_coverage, alpha_to_one, custom_locations;
    float min_sample_shading;
    VkExtent2D grid;
    VkSampleLocationEXT locations[VRS_SAMPLE_GRID_SIZE * VRS_SAMPLE_GRID_SIZE * VRS_MAX_SAMPLES];
} VrsMultisampleState;

typedef struct VrsDepthStencilState {
    bool depth_test, depth_write, depth_bounds_test, stencil_test;
    VkCompareOp depth_compare;
    float min_depth_bounds, max_depth_bounds;
    VkStencilOpState front, back;
} VrsDepthStencilState;

typedef struct VrsBlendState {
    VkPipelineColorBlendAttachmentState attachments[VRS_MAX_COLOR_ATTACHMENTS];
    VkBool32 is_unwritten[VRS_MAX_COLOR_ATTACHMENTS]; /* VK_EXT_color_write_enable has turned it off */
    float constants[4];
    bool logic_op_enable;
    VkLogicOp logic_op;
} VrsBlendState;

/* It has the specification's defaults where the pipeline has no such struct. */
typedef struct VrsPipelineRateState {
    VkFragmentShadingRateTypeNV type;
    VkExtent2D size;                 /* counts if the type is FRAGMENT_SIZE */
    VkFragmentShadingRateNV nv_rate; /* counts if it is ENUMS */
    VkFragmentShadingRateCombinerOpKHR combiners[2];
    VkBool32 dynamic; /* set by a command */
} VrsPipelineRateState;

typedef struct VrsPreRasterState {
    VrsRasterizationState rasterization;
    uint32_t patch_control_points;
    VkTessellationDomainOrigin domain_origin;
    uint32_t viewport_count;
    bool negative_one_to_one; /* the view volume's depth starts at -w */
    VkViewport viewports[VRS_MAX_VIEWPORTS];
    VkRect2D scissors[VRS_MAX_VIEWPORTS];
    VrsPipelineRateState rate; /* which Vulkan also counts to the fragment shader's group; the two must agree */
} VrsPreRasterState;

typedef struct VrsFragmentShaderState {
    VrsDepthStencilState depth_stencil;
} VrsFragmentShaderState;

/* Which output each colour attachment takes. All zero where each has that of its own number. */
typedef struct VrsAttachmentLocations {
    uint8_t unused;                           /* a bit for each that takes none */
    int8_t shifts[VRS_MAX_COLOR_ATTACHMENTS]; /* the location less the attachment's number */
} VrsAttachmentLocations;

typedef struct VrsFragmentOutputState {
    VrsMultisampleState multisample; /* which Vulkan also counts to the fragment shader's group; the two must agree */
    VrsBlendState blend;
    VrsAttachmentLocations locations; /* always those of the command, which a pipeline's must equal */
} VrsFragmentOutputState;

/* Compared with memcmp() to find a change, so start from one that is all zero. */
typedef struct VrsDrawState {
    VrsVertexInputState vertex_input;
    VrsPreRasterState pre_raster;
    VrsFragmentShaderState fragment;
    VrsFragmentOutputState output;
    VkPipelineCreateFlags pipeline_flags;
} VrsDrawState;
