#include "driver/commands/subpass.h"

#include "base/pass_area.h"
#include "driver/resource/validation.h"
#include "image/support.h"
#include "image/transfer.h"
#include "raster/played_step.h"
#include "rate/usage.h"

VrsSurface vrs_view_surface(VkImageView view, VkImageAspectFlagBits aspect) {
    if (!view)
        return (VrsSurface){0};
    return aspect == VK_IMAGE_ASPECT_COLOR_BIT   ? view->color
           : aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? view->depth
                                                 : view->stencil;
}

static VrsRateFeatures rate_features(const VrsFeatures *enabled) {
    return (VrsRateFeatures){
        enabled->rate.pipelineFragmentShadingRate,      enabled->rate.primitiveFragmentShadingRate,
        enabled->rate.attachmentFragmentShadingRate,    enabled->enums.fragmentShadingRateEnums,
        enabled->enums.supersampleFragmentShadingRates, enabled->enums.noInvocationFragmentShadingRates};
}

VrsPassRecording *vrs_pass_begin(VkCommandBuffer commands, const void *chain, VkRect2D area, uint32_t layers) {
    if (commands->recording.pass)
        vrs_command_refuse(commands, "a render pass begins inside another");
    VrsPassRecording *pass = commands->recording.pass = vrs_command_alloc(commands, 1, sizeof *pass);
    if (!pass)
        return NULL;
    VRS_RECORD_STATE(commands, dynamic.output.locations, 0);
    const VkDeviceGroupRenderPassBeginInfo *group =
        vrs_find_struct(chain, VRS_TYPE(DEVICE_GROUP_RENDER_PASS_BEGIN_INFO));
    const VrsPassControls *controls = vrs_find_struct(chain, VRS_STRUCTURE_TYPE_PASS_CONTROLS);
    pass->shared.area = group && group->deviceRenderAreaCount ? group->pDeviceRenderAreas[0] : area;
    pass->shared.layers = layers;
    pass->shared.device = commands->device->profile;
    pass->shared.features = rate_features(&commands->device->features);
    /* Vulkan asks for the feature too, but the conformance suite enables only the extension. */
    pass->shared.features.robust_attachment =
        commands->device->extensions.has[VRS_KHR_maintenance7] && commands->device->profile->robust_rate_attachment;
    if (controls)
        pass->shared.controls = *controls;
    const VrsDrawCounts *counts = vrs_find_struct(chain, VRS_STRUCTURE_TYPE_DRAW_COUNTS);
    if (counts)
        pass->shared.draw_counts = *counts;
    return pass;
}

void vrs_pass_use_density_map(VkCommandBuffer commands, VkImageView map, VkExtent2D framebuffer,
                              const VkImageView *attachments, uint32_t count) {
    const char *misuse = vrs_density_pass_misuse(commands->device, map, attachments, count);
    if (misuse)
        vrs_command_refuse(commands, "%s", misuse);
    else
        commands->recording.pass->density = vrs_density_begin(commands, map, framebuffer);
}

void vrs_pass_use_density_layers(VkCommandBuffer commands) {
    const VrsPassRecording *pass = commands->recording.pass;
    const VrsPassInfo *info = &pass->shared;
    const VrsRule rule = vrs_per_layer_density_usage(
        info->dynamic_rendering, commands->device->features.density_layered.fragmentDensityMapLayered,
        info->view_mask ? 0 : info->layers, info->device->max_density_layers);
    if (!rule.holds)
        vrs_command_refuse(commands, "%s (VUID-%s)", rule.demand, rule.vuid);
    else if (pass->density)
        pass->density->map.per_layer = true;
}

static bool fits(const VrsPassInfo *info, uint32_t width, uint32_t height, uint32_t layers) {
    const VkRect2D *area = &info->area;
    return vrs_range_fits((uint32_t)area->offset.x, area->extent.width, width) &&
           vrs_range_fits((uint32_t)area->offset.y, area->extent.height, height) &&
           vrs_layers_drawn(info->view_mask, info->layers) <= layers;
}

static void check_surface(VkCommandBuffer commands, const VrsPassInfo *info, const VrsSurface *surface,
                          VkFormatFeatureFlags2 feature) {
    if (!surface->data)
        return;
    if (!(vrs_format_image_features(surface->format) & feature))
        vrs_command_refuse(commands, "VkFormat %d is not supported for this kind of attachment", surface->format);
    if (!fits(info, surface->width, surface->height, surface->layers))
        vrs_command_refuse(
            commands, "a render area of %ux%u at %d,%d in %u layers does not fit an attachment of %ux%u with %u layers",
            info->area.extent.width, info->area.extent.height, info->area.offset.x, info->area.offset.y,
            vrs_layers_drawn(info->view_mask, info->layers), surface->width, surface->height, surface->layers);
}

static void check_attachment(VkCommandBuffer commands, const VrsPassInfo *info, const VrsAttachment *attachment,
                             VkFormatFeatureFlags2 feature) {
    check_surface(commands, info, &attachment->surface, feature);
    check_surface(commands, info, &attachment->resolve, feature);
}

static void check_rate_attachment(VkCommandBuffer commands, const VrsPassInfo *info) {
    const VkPhysicalDeviceFragmentShadingRatePropertiesKHR *limits = &info->device->rate_properties;
    VkExtent2D size = info->rate_texel_size, min = limits->minFragmentShadingRateAttachmentTexelSize,
               max = limits->maxFragmentShadingRateAttachmentTexelSize;
    if (!(vrs_format_image_features(info->rate_attachment.format) &
          VK_FORMAT_FEATURE_2_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR))
        vrs_command_refuse(commands, "VkFormat %d cannot be a shading rate attachment; use R8_UINT",
                           info->rate_attachment.format);
    if (!vrs_is_power_of_two(size.width) || !vrs_is_power_of_two(size.height) || size.width < min.width ||
        size.height < min.height || size.width > max.width || size.height > max.height)
        vrs_command_refuse(
            commands,
            "shadingRateAttachmentTexelSize is %ux%u, but this profile takes powers of two from %ux%u to %ux%u",
            size.width, size.height, min.width, min.height, max.width, max.height);
}

/* What the rasterizer relies on to stay inside the attachments. */
static void check_subpass(VkCommandBuffer commands, const VrsPassInfo *info) {
    if (!fits(info, VRS_MAX_FRAMEBUFFER_SIZE, VRS_MAX_FRAMEBUFFER_SIZE, VRS_MAX_IMAGE_LAYERS))
        vrs_command_refuse(commands, "the render area is beyond maxFramebufferWidth, Height or Layers");
    for (uint32_t i = 0; i < info->color_count; i++)
        check_attachment(commands, info, &info->colors[i], VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT);
    check_attachment(commands, info, &info->depth, VK_FORMAT_FEATURE_2_DEPTH_STENCIL_ATTACHMENT_BIT);
    check_attachment(commands, info, &info->stencil, VK_FORMAT_FEATURE_2_DEPTH_STENCIL_ATTACHMENT_BIT);
    if (info->rate_attachment.data)
        check_rate_attachment(commands, info);
}

typedef struct Subpass {
    VrsPassInfo info;
    const VrsDensityRead *density; /* its offsets come with the end of the pass */
    bool continues;
} Subpass;

static void begin_subpass(VrsExecutor *executor, const void *arguments) {
    const Subpass *subpass = arguments;
    if (!subpass->continues) {
        executor->passes++;
        executor->draws = 0;
    }
    VrsPassInfo info = subpass->info;
    info.number = executor->passes - 1;
    info.shown_number = executor->played ? executor->played->pass : info.number;
    info.labels = executor->labels;
    info.first_draw = executor->draws;
    if (subpass->density)
        info.density = subpass->density->map;
    vrs_executor_begin_subpass(executor, &info);
}

void vrs_pass_add_subpass(VkCommandBuffer commands, const VrsPassInfo *info) {
    VrsPassRecording *pass = commands->recording.pass;
    VRS_ASSERT(pass && info->color_count <= VRS_MAX_COLOR_ATTACHMENTS);
    check_subpass(commands, info);
    VRS_RECORD(commands, begin_subpass, Subpass, *info, pass->density, pass->continues);
    pass->continues = true;
}

static void end_subpass(VrsExecutor *executor, const void *arguments) {
    vrs_executor_end_subpass(executor);
}

void vrs_pass_end(VkCommandBuffer commands, const void *chain) {
    VrsPassRecording *pass = commands->recording.pass;
    const VkSubpassFragmentDensityMapOffsetEndInfoQCOM *offsets =
        vrs_find_struct(chain, VRS_TYPE(SUBPASS_FRAGMENT_DENSITY_MAP_OFFSET_END_INFO_QCOM));
    if (pass && offsets && commands->device->validates)
        vrs_validate_offsets(VRS_LIVE_RULES(commands->device, "at the end of a pass"), &pass->facts,
                             offsets->fragmentDensityOffsetCount, offsets->pFragmentDensityOffsets);
    if (pass && pass->density)
        vrs_density_end(commands, pass->density, chain);
    vrs_record(commands, end_subpass, NULL, 0);
    commands->recording.pass = NULL;
}

typedef struct ViewClear {
    VrsAttachment attachment;
    VkRect2D area;
    uint32_t view_mask, layers;
} ViewClear;

static void clear_views(VrsExecutor *executor, const void *arguments) {
    const ViewClear *clear = arguments;
    vrs_executor_end_subpass(executor);
    if (!clear->view_mask)
        vrs_clear_surface(&clear->attachment.surface, &(VkClearRect){clear->area, 0, clear->layers},
                          &clear->attachment.clear_value);
    for (uint32_t views = clear->view_mask; views; views &= views - 1)
        vrs_clear_surface(&clear->attachment.surface, &(VkClearRect){clear->area, __builtin_ctz(views), 1},
                          &clear->attachment.clear_value);
}

void vrs_pass_clear_views(VkCommandBuffer commands, const VrsAttachment *attachment, uint32_t view_mask) {
    const VrsPassInfo *shared = &commands->recording.pass->shared;
    VRS_RECORD(commands, clear_views, ViewClear, *attachment, shared->area, view_mask, shared->layers);
}
