/* What each attachment of a pass is for, and so which rules it has. */
#include "base/assert.h"
#include "base/chain.h"
#include "base/pass_area.h"
#include "rate/usage_density.h"
#include "rate/usage_lists.h"
#include "rate/usage_rate_image.h"

static const VrsUsageSite RENDERING_RATES = {.chained = "VkRenderingFragmentShadingRateAttachmentInfoKHR"};
static const VrsUsageSite RENDERING_DENSITY = {.chained = "VkRenderingFragmentDensityMapAttachmentInfoEXT"};

static VrsUsageSite subpass_rates(uint32_t subpass) {
    return (VrsUsageSite){"pSubpasses", subpass, "VkFragmentShadingRateAttachmentInfoKHR"};
}

/* ---- Render pass objects ---- */

static uint32_t role_in(const VkAttachmentReference2 *references, uint32_t count, uint32_t attachment, VrsRole role) {
    for (uint32_t i = 0; references && i < count; i++)
        if (references[i].attachment == attachment)
            return role;
    return 0;
}

VrsAttachmentRoles vrs_attachment_roles(const VkRenderPassCreateInfo2 *info, uint32_t attachment) {
    const VkRenderPassFragmentDensityMapCreateInfoEXT *density =
        VRS_FIND(info, RENDER_PASS_FRAGMENT_DENSITY_MAP_CREATE_INFO_EXT);
    VrsAttachmentRoles use = {
        density && density->fragmentDensityMapAttachment.attachment == attachment ? VRS_ROLE_DENSITY : 0};
    for (uint32_t i = 0; i < info->subpassCount; i++) {
        const VkSubpassDescription2 *s = &info->pSubpasses[i];
        const VkSubpassDescriptionDepthStencilResolve *resolve = VRS_FIND(s, SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
        const VkFragmentShadingRateAttachmentInfoKHR *rate = VRS_FIND(s, FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
        use.roles |=
            role_in(s->pColorAttachments, s->colorAttachmentCount, attachment, VRS_ROLE_COLOR) |
            role_in(s->pDepthStencilAttachment, 1, attachment, VRS_ROLE_DEPTH) |
            role_in(s->pResolveAttachments, s->colorAttachmentCount, attachment, VRS_ROLE_RESOLVE) |
            role_in(resolve ? resolve->pDepthStencilResolveAttachment : NULL, 1, attachment, VRS_ROLE_RESOLVE) |
            role_in(s->pInputAttachments, s->inputAttachmentCount, attachment, VRS_ROLE_INPUT);
        for (uint32_t n = 0; n < s->preserveAttachmentCount; n++)
            use.roles |= s->pPreserveAttachments[n] == attachment ? VRS_ROLE_PRESERVE : 0;
        if (rate && role_in(rate->pFragmentShadingRateAttachment, 1, attachment, VRS_ROLE_RATE))
            use =
                (VrsAttachmentRoles){use.roles | VRS_ROLE_RATE,
                                     {VRS_MAX(use.rate_texel_size.width, rate->shadingRateAttachmentTexelSize.width),
                                      VRS_MAX(use.rate_texel_size.height, rate->shadingRateAttachmentTexelSize.height)},
                                     i};
    }
    return use;
}

static void validate_subpass_rates(const VrsValidator *validator, const VkRenderPassCreateInfo2 *info,
                                   uint32_t subpass) {
    const VkFragmentShadingRateAttachmentInfoKHR *rate =
        VRS_FIND(&info->pSubpasses[subpass], FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
    const VkAttachmentReference2 *reference = rate ? rate->pFragmentShadingRateAttachment : NULL;
    if (!reference || reference->attachment == VK_ATTACHMENT_UNUSED)
        return;
    vrs_validate_rate_reference(validator, false, reference->layout, rate->shadingRateAttachmentTexelSize,
                                subpass_rates(subpass));
    const VrsRule rules[] = {
        {info->pAttachments[reference->attachment].loadOp != VK_ATTACHMENT_LOAD_OP_CLEAR,
         "VkRenderPassCreateInfo2-pAttachments-09387", "a rate image's loadOp must not be CLEAR"},
        /* To be preserved by another subpass is not a use. */
        {!(vrs_attachment_roles(info, reference->attachment).roles & VRS_ROLE_INPUT),
         "VkRenderPassCreateInfo2-pAttachments-04585", "the rate image must not also be an input attachment"},
    };
    VRS_TOLERATE(validator, rules, (VrsUsageSite){"pAttachments", reference->attachment}, NULL);
}

void vrs_validate_render_pass(const VrsValidator *validator, const VkRenderPassCreateInfo2 *info) {
    for (uint32_t i = 0; i < info->subpassCount; i++)
        validate_subpass_rates(validator, info, i);
    const VkRenderPassFragmentDensityMapCreateInfoEXT *density =
        VRS_FIND(info, RENDER_PASS_FRAGMENT_DENSITY_MAP_CREATE_INFO_EXT);
    const VkAttachmentReference *map = density ? &density->fragmentDensityMapAttachment : NULL;
    if (map && map->attachment != VK_ATTACHMENT_UNUSED)
        vrs_validate_density_reference(validator, &info->pAttachments[map->attachment], map,
                                       vrs_attachment_roles(info, map->attachment).roles);
}

/* ---- Dynamic rendering ---- */

/* The colour attachments, then depth and stencil. NULL for one without a view. */
static const VkRenderingAttachmentInfo *target_at(const VkRenderingInfo *info, uint32_t index) {
    const VkRenderingAttachmentInfo *target = index < info->colorAttachmentCount    ? &info->pColorAttachments[index]
                                              : index == info->colorAttachmentCount ? info->pDepthAttachment
                                                                                    : info->pStencilAttachment;
    return target && target->imageView ? target : NULL;
}

static bool resolves(const VkRenderingAttachmentInfo *target) {
    return target->resolveMode != VK_RESOLVE_MODE_NONE && target->resolveImageView;
}

VrsPassFacts vrs_rendering_facts(const VkRenderingInfo *info, VrsPassView views[VRS_MOST_RENDERING_VIEWS]) {
    VRS_ASSERT(2 * (info->colorAttachmentCount + 2) + 2 <= VRS_MOST_RENDERING_VIEWS);
    uint32_t count = 0;
    for (uint32_t i = 0; i < info->colorAttachmentCount + 2; i++) {
        const VkRenderingAttachmentInfo *target = target_at(info, i);
        if (target)
            views[count++] =
                (VrsPassView){target->imageView, {i < info->colorAttachmentCount ? VRS_ROLE_COLOR : VRS_ROLE_DEPTH}};
        if (target && resolves(target))
            views[count++] = (VrsPassView){target->resolveImageView, {VRS_ROLE_RESOLVE}};
    }
    const VkRenderingFragmentShadingRateAttachmentInfoKHR *rate =
        VRS_FIND(info, RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
    if (rate && rate->imageView)
        views[count++] = (VrsPassView){rate->imageView, {VRS_ROLE_RATE, rate->shadingRateAttachmentTexelSize}};
    const VkRenderingFragmentDensityMapAttachmentInfoEXT *density =
        VRS_FIND(info, RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_INFO_EXT);
    if (density && density->imageView)
        views[count++] = (VrsPassView){density->imageView, {VRS_ROLE_DENSITY}};
    const VkDeviceGroupRenderPassBeginInfo *group = VRS_FIND(info, DEVICE_GROUP_RENDER_PASS_BEGIN_INFO);
    return (VrsPassFacts){
        .is_dynamic = true,
        .has_density_per_layer = info->flags & VK_RENDERING_PER_LAYER_FRAGMENT_DENSITY_BIT_VALVE,
        .extent =
            vrs_far_corner(group && group->deviceRenderAreaCount ? group->pDeviceRenderAreas[0] : info->renderArea),
        .view_mask = info->viewMask,
        .layers = vrs_layers_drawn(info->viewMask, info->layerCount),
        .view_count = count,
        .views = views,
    };
}

static void validate_target_layouts(const VrsValidator *validator, const VkRenderingAttachmentInfo *target) {
    static const char demand[] =
        "a colour, depth, stencil or resolve attachment must not have the layout of a rate image or a density map";
    const VkImageLayout density = VK_IMAGE_LAYOUT_FRAGMENT_DENSITY_MAP_OPTIMAL_EXT,
                        rates = VK_IMAGE_LAYOUT_FRAGMENT_SHADING_RATE_ATTACHMENT_OPTIMAL_KHR;
    const VrsRule rules[] = {
        {target->imageLayout != density, "VkRenderingAttachmentInfo-imageView-06140", demand},
        {!resolves(target) || target->resolveImageLayout != density, "VkRenderingAttachmentInfo-imageView-06141",
         demand},
        {target->imageLayout != rates, "VkRenderingAttachmentInfo-imageView-06143", demand},
        {!resolves(target) || target->resolveImageLayout != rates, "VkRenderingAttachmentInfo-imageView-06144", demand},
    };
    VRS_TOLERATE(validator, rules, VRS_HERE, NULL);
}

void vrs_validate_rendering(const VrsValidator *validator, const VkRenderingInfo *info) {
    for (uint32_t i = 0; i < info->colorAttachmentCount + 2; i++)
        if (target_at(info, i))
            validate_target_layouts(validator, target_at(info, i));
    const VkRenderingFragmentShadingRateAttachmentInfoKHR *rate =
        VRS_FIND(info, RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
    if (rate && rate->imageView)
        vrs_validate_rate_reference(validator, true, rate->imageLayout, rate->shadingRateAttachmentTexelSize,
                                    RENDERING_RATES);
    const VkRenderingFragmentDensityMapAttachmentInfoEXT *density =
        VRS_FIND(info, RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_INFO_EXT);
    if (density && density->imageView)
        vrs_validate_density_layout(validator, true, density->imageLayout, RENDERING_DENSITY);
}

/* ---- Either ---- */

void vrs_validate_pass(const VrsValidator *validator, const VrsPassFacts *pass) {
    const VrsRule per_layer[] = {vrs_per_layer_density_usage(pass->is_dynamic, validator->enabled.layered_density,
                                                             pass->view_mask ? 0 : pass->layers,
                                                             validator->device->max_density_layers)};
    if (pass->has_density_per_layer)
        VRS_REQUIRE(validator, per_layer, VRS_HERE, NULL);
    const VrsUsageSite density = {.chained = "VkRenderPassFragmentDensityMapCreateInfoEXT"};
    for (uint32_t i = 0; i < pass->view_count; i++) {
        const VrsPassView *at = &pass->views[i];
        if (at->use.roles & VRS_ROLE_RATE)
            vrs_validate_rate_image(validator, pass, at->view, at->use.rate_texel_size,
                                    pass->is_dynamic ? RENDERING_RATES : subpass_rates(at->use.rate_subpass));
        if (at->use.roles & VRS_ROLE_DENSITY && validator->enabled.density)
            vrs_validate_density_map(validator, pass, at->view, pass->is_dynamic ? RENDERING_DENSITY : density);
    }
}
