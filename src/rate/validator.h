/* The valid usage of the rate and density extensions. The driver holds live programs to it, and the player scenes and
 * captures. docs/valid-usage.md lists the rules. */
#pragma once
#include "rate/usage.h"

#include <vrsref/rate.h>

/* Those that a device was created with. */
typedef struct VrsUsageFeatures {
    bool pipeline_rate, primitive_rate, attachment_rate, mesh_rate;
    bool enums, supersample, no_invocation;
    bool density, non_subsampled, density_offsets, layered_density;
    bool maintenance7;
} VrsUsageFeatures;

/* The way from the struct that is validated to the value at fault. Each step may be NULL. */
typedef struct VrsUsageSite {
    const char *list;
    uint32_t index;
    const char *chained, *member;
} VrsUsageSite;

typedef struct VrsBreach {
    const char *vuid; /* a literal */
    const char *text; /* what would be right, the facts, and the VUID */
    VrsUsageSite site;
    bool is_tolerated; /* the result is clear all the same, so a player goes on */
} VrsBreach;

/* An image view and its image. */
typedef struct VrsViewFacts {
    VkImageCreateFlags image_flags;
    VkImageUsageFlags image_usage;
    VkImageType image_type;
    VkExtent2D image_extent, extent; /* of the image's first level, and of the view's */
    uint32_t samples;
    VkImageViewType type;
    VkFormatFeatureFlags format_features;
    uint32_t first_level, levels, layers;
    VkComponentMapping components;
} VrsViewFacts;

typedef struct VrsValidator {
    const VrsRateDevice *device;
    const char *device_name;
    VkExtent2D max_framebuffer;
    VrsUsageFeatures enabled;
    VrsViewFacts (*describe)(void *user, VkImageView view);
    void (*report)(void *user, const VrsBreach *breach);
    void *user;
} VrsValidator;

/* ---- Objects ---- */

void vrs_validate_view(const VrsValidator *validator, const VrsViewFacts *view);
void vrs_validate_pipeline_layout(const VrsValidator *validator, uint32_t subsampled_samplers);
/* Its references must be in range. */
void vrs_validate_render_pass(const VrsValidator *validator, const VkRenderPassCreateInfo2 *info);

/* ---- Passes ---- */

typedef enum VrsRole {
    VRS_ROLE_COLOR = 1 << 0,
    VRS_ROLE_DEPTH = 1 << 1, /* or stencil */
    VRS_ROLE_RESOLVE = 1 << 2,
    VRS_ROLE_INPUT = 1 << 3,
    VRS_ROLE_PRESERVE = 1 << 4,
    VRS_ROLE_RATE = 1 << 5,
    VRS_ROLE_DENSITY = 1 << 6,
    VRS_ROLES_DRAWN = VRS_ROLE_COLOR | VRS_ROLE_DEPTH | VRS_ROLE_RESOLVE,
} VrsRole;

typedef struct VrsAttachmentRoles {
    uint32_t roles;             /* VrsRole bits, of all subpasses */
    VkExtent2D rate_texel_size; /* the largest */
    uint32_t rate_subpass;      /* the last that has it as its rate attachment */
} VrsAttachmentRoles;

VrsAttachmentRoles vrs_attachment_roles(const VkRenderPassCreateInfo2 *info, uint32_t attachment);

typedef struct VrsPassView {
    VkImageView view;
    VrsAttachmentRoles use;
} VrsPassView;

/* An instance of a render pass object, or of dynamic rendering. */
typedef struct VrsPassFacts {
    bool is_dynamic, has_density_per_layer;
    VkExtent2D extent; /* of the framebuffer, or to the end of the render area */
    uint32_t view_mask;
    uint32_t layers; /* up to the highest view, if there are views */
    uint32_t view_count;
    const VrsPassView *views;
} VrsPassFacts;

/* Eight colour attachments, depth and stencil, a resolve for each, a rate image and a density map. */
enum { VRS_MOST_RENDERING_VIEWS = 22 };

/* The result points to `views`. */
VrsPassFacts vrs_rendering_facts(const VkRenderingInfo *info, VrsPassView views[VRS_MOST_RENDERING_VIEWS]);

/* Dynamic rendering needs both of these. The sites of the second are in the VkRenderingInfo or the render pass. */
void vrs_validate_rendering(const VrsValidator *validator, const VkRenderingInfo *info);
void vrs_validate_pass(const VrsValidator *validator, const VrsPassFacts *pass);
void vrs_validate_offsets(const VrsValidator *validator, const VrsPassFacts *pass, uint32_t count,
                          const VkOffset2D *offsets);

/* ---- State and draws ---- */

/* Of a pipeline whose rate is static. */
void vrs_validate_pipeline_rate(const VrsValidator *validator, const VkGraphicsPipelineCreateInfo *info);
void vrs_validate_set_rate(const VrsValidator *validator, VkExtent2D size,
                           const VkFragmentShadingRateCombinerOpKHR combiners[2]);
void vrs_validate_set_rate_enum(const VrsValidator *validator, VkFragmentShadingRateNV rate,
                                const VkFragmentShadingRateCombinerOpKHR combiners[2]);

typedef struct VrsDrawUsage {
    VkPipelineCreateFlags pipeline_flags;
    bool renders_with_rates, renders_with_density; /* dynamic rendering has that attachment */
    bool has_dynamic_rate, discards;
    bool has_set_rate; /* in this command buffer, since it last bound a static rate or executed another */
} VrsDrawUsage;

void vrs_validate_draw(const VrsValidator *validator, const VrsDrawUsage *draw);

/* Stages before rasterization of which one writes PrimitiveShadingRateKHR. */
typedef struct VrsPrimitiveRateUsage {
    bool has_mesh_shader, writes_viewport, has_dynamic_viewport_count;
    uint32_t viewport_count;
} VrsPrimitiveRateUsage;

void vrs_validate_primitive_rate(const VrsValidator *validator, const VrsPrimitiveRateUsage *stages);
