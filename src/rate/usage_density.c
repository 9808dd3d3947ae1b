/* VK_EXT_fragment_density_map, its second extension, and offsets. */
#include "rate/usage_density.h"

#include "base/pass_area.h"
#include "rate/usage_lists.h"

#define EITHER(in_render_pass, in_rendering) VRS_EITHER(pass->is_dynamic, in_render_pass, in_rendering)
#define MAP_INFO(number) "VkRenderPassFragmentDensityMapCreateInfoEXT-fragmentDensityMapAttachment-" number
#define RENDERING_INFO(number) "VkRenderingFragmentDensityMapAttachmentInfoEXT-imageView-" number
#define OFFSET_INFO(tail) "VkRenderPassFragmentDensityMapOffsetEndInfoEXT-" tail

/* Both limits are 0 on a device without VK_EXT_fragment_density_map2, which has neither rule. */
void vrs_validate_view(const VrsValidator *validator, const VrsViewFacts *view) {
    const uint32_t most = validator->device->density2_properties.maxSubsampledArrayLayers;
    const VrsRule rules[] = {
        {!most || !(view->image_flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT) ||
             !(view->image_usage & VK_IMAGE_USAGE_SAMPLED_BIT) || view->layers <= most,
         "VkImageViewCreateInfo-image-03569",
         "a view of a subsampled image that can be sampled has at most maxSubsampledArrayLayers layers"},
    };
    VRS_TOLERATE(validator, rules, VRS_HERE, "it has %u, and %s takes %u", view->layers, validator->device_name, most);
}

void vrs_validate_pipeline_layout(const VrsValidator *validator, uint32_t subsampled_samplers) {
    const uint32_t most = validator->device->density2_properties.maxDescriptorSetSubsampledSamplers;
    const VrsRule rules[] = {
        {!most || subsampled_samplers <= most, "VkPipelineLayoutCreateInfo-pImmutableSamplers-03566",
         "a pipeline layout has at most maxDescriptorSetSubsampledSamplers subsampled samplers"},
    };
    VRS_TOLERATE(validator, rules, VRS_HERE, "it has %u, and %s takes %u", subsampled_samplers, validator->device_name,
                 most);
}

void vrs_validate_density_layout(const VrsValidator *validator, bool is_dynamic, VkImageLayout layout,
                                 VrsUsageSite site) {
    const VrsRule rules[] = {
        {layout == VK_IMAGE_LAYOUT_GENERAL || layout == VK_IMAGE_LAYOUT_FRAGMENT_DENSITY_MAP_OPTIMAL_EXT,
         VRS_EITHER(is_dynamic, MAP_INFO("02549"), RENDERING_INFO("06157")),
         "a density map's layout must be GENERAL or FRAGMENT_DENSITY_MAP_OPTIMAL"},
    };
    VRS_REQUIRE(validator, rules, site, NULL);
}

void vrs_validate_density_reference(const VrsValidator *validator, const VkAttachmentDescription2 *attachment,
                                    const VkAttachmentReference *reference, uint32_t roles) {
    const VrsUsageSite site = {.chained = "VkRenderPassFragmentDensityMapCreateInfoEXT"};
    vrs_validate_density_layout(validator, false, reference->layout, site);
    const VrsRule operations[] = {
        {attachment->loadOp == VK_ATTACHMENT_LOAD_OP_LOAD || attachment->loadOp == VK_ATTACHMENT_LOAD_OP_DONT_CARE,
         MAP_INFO("02550"), "a density map's loadOp must be LOAD or DONT_CARE"},
        {attachment->storeOp == VK_ATTACHMENT_STORE_OP_DONT_CARE, MAP_INFO("02551"),
         "a density map's storeOp must be DONT_CARE"},
    };
    VRS_REQUIRE(validator, operations, (VrsUsageSite){"pAttachments", reference->attachment}, NULL);
    const VrsRule uses[] = {
        {!(roles & (VRS_ROLE_INPUT | VRS_ROLE_PRESERVE)), MAP_INFO("02548"),
         "the density map must not also be an input or a preserved attachment"},
    };
    VRS_TOLERATE(validator, uses, site, NULL);
}

/* Whether the image of each attachment with one of these roles has the flag. */
static bool all_have(const VrsValidator *validator, const VrsPassFacts *pass, uint32_t roles, VkImageCreateFlags flag) {
    for (uint32_t i = 0; i < pass->view_count; i++)
        if (pass->views[i].use.roles & roles &&
            !(validator->describe(validator->user, pass->views[i].view).image_flags & flag))
            return false;
    return true;
}

/* In a render pass object, that includes inputs and attachments which no subpass uses. */
static bool all_others_are_subsampled(const VrsValidator *validator, const VrsPassFacts *pass) {
    for (uint32_t i = 0; i < pass->view_count; i++)
        if (!(pass->views[i].use.roles & (VRS_ROLE_DENSITY | VRS_ROLE_RATE)) &&
            !(validator->describe(validator->user, pass->views[i].view).image_flags &
              VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT))
            return false;
    return true;
}

static void validate_size(const VrsValidator *validator, const VrsPassFacts *pass, const VrsViewFacts *map,
                          VrsUsageSite site) {
    const VkPhysicalDeviceFragmentDensityMapPropertiesEXT *limits = &validator->device->density_properties;
    const VkExtent2D texel = limits->maxFragmentDensityTexelSize, needed = vrs_texels_for(pass->extent, texel);
    const VrsRule small[] = {
        {map->extent.width >= needed.width,
         EITHER("VkFramebufferCreateInfo-pAttachments-02555", "VkRenderingInfo-pNext-06112"),
         "the density map is too narrow"},
        {map->extent.height >= needed.height,
         EITHER("VkFramebufferCreateInfo-pAttachments-02556", "VkRenderingInfo-pNext-06114"),
         "the density map is not tall enough"},
    };
    VRS_REQUIRE(validator, small, site, "it is %ux%u, and with texels of at most %ux%u the pass needs %ux%u",
                map->extent.width, map->extent.height, texel.width, texel.height, needed.width, needed.height);
    const VkExtent2D most = vrs_texels_for(validator->max_framebuffer, limits->minFragmentDensityTexelSize);
    const VrsRule large[] = {
        {validator->enabled.density_offsets || map->image_extent.width <= most.width,
         "VkImageCreateInfo-fragmentDensityMapOffset-06514", "the density map is wider than any framebuffer needs"},
        {validator->enabled.density_offsets || map->image_extent.height <= most.height,
         "VkImageCreateInfo-fragmentDensityMapOffset-06515", "the density map is taller than any framebuffer needs"},
    };
    VRS_TOLERATE(validator, large, site, "it is %ux%u, and %s takes %ux%u without the feature fragmentDensityMapOffset",
                 map->image_extent.width, map->image_extent.height, validator->device_name, most.width, most.height);
}

void vrs_validate_density_map(const VrsValidator *validator, const VrsPassFacts *pass, VkImageView view,
                              VrsUsageSite site) {
    const VrsViewFacts map = validator->describe(validator->user, view);
    const VrsRule rules[] = {
        /* A framebuffer has no such rule of its own. */
        {map.image_usage & VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT, RENDERING_INFO("06158"),
         "a density map's usage must include FRAGMENT_DENSITY_MAP"},
        {!vrs_is_drawn_into(pass, view), EITHER(MAP_INFO("02548"), "VkRenderingInfo-imageView-06116"),
         "the density map must not also be a colour, depth or stencil attachment"},
        {map.format_features & VK_FORMAT_FEATURE_FRAGMENT_DENSITY_MAP_BIT_EXT, "VkImageViewCreateInfo-usage-12488",
         "a density map needs a format for densities, such as R8G8_UNORM"},
        {!(map.image_flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT),
         EITHER("VkFramebufferCreateInfo-pAttachments-02552", RENDERING_INFO("06159")),
         "the density map itself must not be SUBSAMPLED"},
        {map.image_type == VK_IMAGE_TYPE_2D, "VkImageCreateInfo-flags-02557", "a density map must be 2D"},
        {map.samples == 1, "VkImageCreateInfo-samples-02558", "a density map has one sample"},
        {map.levels == 1, "VkImageViewCreateInfo-image-02571", "a density map's view has one level"},
        /* These two rules do not name VK_VALVE_fragment_density_map_layered, but "Fetch Density Value" does. */
        {pass->view_mask || pass->has_density_per_layer || map.layers == 1,
         EITHER("VkFramebufferCreateInfo-renderPass-02746", "VkRenderingInfo-imageView-06109"),
         "without multiview or the flag PER_LAYER_FRAGMENT_DENSITY, a density map has one layer"},
        {map.layers == 1 || map.layers >= pass->layers,
         EITHER("VkFramebufferCreateInfo-renderPass-02746", "VkRenderingInfo-imageView-06108"),
         "the density map needs one layer, or one for each view or layer"},
        {validator->enabled.non_subsampled || all_others_are_subsampled(validator, pass),
         EITHER("VkFramebufferCreateInfo-renderPass-02553", "VkRenderingInfo-imageView-06107"),
         "without the feature fragmentDensityMapNonSubsampledImages, each attachment's image needs the flag SUBSAMPLED"},
    };
    VRS_REQUIRE(validator, rules, site, NULL);
    validate_size(validator, pass, &map, site);
    const VrsRule of_rendering[] = {
        {vrs_is_unswizzled(map.components), "VkRenderingInfo-imageView-09486",
         "a density map's view must have the identity swizzle"},
        {pass->view_mask <= 1 || map.layers > 1, "VkRenderingInfo-imageView-06108",
         "with dynamic rendering, the density map needs a layer for each view"},
    };
    if (pass->is_dynamic)
        VRS_TOLERATE(validator, of_rendering, site, NULL);
}

void vrs_validate_offsets(const VrsValidator *validator, const VrsPassFacts *pass, uint32_t count,
                          const VkOffset2D *offsets) {
    const VkImageCreateFlags flag = VK_IMAGE_CREATE_FRAGMENT_DENSITY_MAP_OFFSET_BIT_QCOM;
    const VkExtent2D step = validator->device->density_offset_properties.fragmentDensityOffsetGranularity;
    uint32_t map_layers = 0;
    for (uint32_t i = 0; i < pass->view_count; i++)
        if (pass->views[i].use.roles & VRS_ROLE_DENSITY)
            map_layers = validator->describe(validator->user, pass->views[i].view).layers;
    const VrsRule feature[] = {
        {map_layers && validator->enabled.density_offsets, OFFSET_INFO("fragmentDensityMapOffsets-06503"),
         "offsets need a density map and the feature fragmentDensityMapOffset"},
    };
    if (!count || !VRS_REQUIRE(validator, feature, VRS_HERE, NULL))
        return;
#define NEEDS_FLAG(role, vuid, what)                                                                                   \
    {                                                                                                                  \
        all_have(validator, pass, role, flag), OFFSET_INFO(vuid),                                                      \
            "with offsets, the image of " what " needs the flag FRAGMENT_DENSITY_MAP_OFFSET"                           \
    }
    const VrsRule images[] = {
        NEEDS_FLAG(VRS_ROLE_DENSITY, "fragmentDensityMapAttachment-06504", "the density map"),
        NEEDS_FLAG(VRS_ROLE_DEPTH, "pDepthStencilAttachment-06505", "a depth or stencil attachment"),
        NEEDS_FLAG(VRS_ROLE_COLOR, "pColorAttachments-06507", "a colour attachment"),
        NEEDS_FLAG(VRS_ROLE_RESOLVE, "pResolveAttachments-06508", "a resolve attachment"),
    };
    const VrsRule undrawn[] = {
        NEEDS_FLAG(VRS_ROLE_INPUT, "pInputAttachments-06506", "an input attachment"),
        NEEDS_FLAG(VRS_ROLE_PRESERVE, "pPreserveAttachments-06509", "a preserved attachment"),
    };
    if (VRS_REQUIRE(validator, images, VRS_HERE, NULL))
        VRS_TOLERATE(validator, undrawn, VRS_HERE, NULL);
    bool x_fits = true, y_fits = true;
    for (uint32_t i = 0; i < count; i++) {
        x_fits &= offsets[i].x % (int64_t)VRS_MAX(step.width, 1) == 0;
        y_fits &= offsets[i].y % (int64_t)VRS_MAX(step.height, 1) == 0;
    }
    const VrsRule values[] = {
        /* 06511 asks for one offset even with a density for each layer, where "Fetch Density Value" reads more. */
        {count == map_layers || (count == 1 && !pass->view_mask),
         pass->view_mask ? OFFSET_INFO("fragmentDensityOffsetCount-06510")
                         : OFFSET_INFO("fragmentDensityOffsetCount-06511"),
         "there must be one offset for each layer of the density map"},
        {x_fits, OFFSET_INFO("x-06512"), "each offset's x must be a multiple of fragmentDensityOffsetGranularity"},
        {y_fits, OFFSET_INFO("y-06513"), "each offset's y must be a multiple of fragmentDensityOffsetGranularity"},
    };
    VRS_REQUIRE(validator, values, VRS_HERE, NULL);
}
