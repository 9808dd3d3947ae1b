/* The valid usage of VK_EXT_fragment_density_map, its second extension, and offsets. */
#include "player/rules.h"

#include <stdio.h>

#define EITHER(in_render_pass, in_rendering) (pass->render_pass ? (in_render_pass) : (in_rendering))
#define MAP_INFO(number) "VkRenderPassFragmentDensityMapCreateInfoEXT-fragmentDensityMapAttachment-" number
#define RENDERING_INFO(number) "VkRenderingFragmentDensityMapAttachmentInfoEXT-imageView-" number
#define OFFSET_INFO(tail) "VkSubpassFragmentDensityMapOffsetEndInfoQCOM-" tail

static bool all_targets_have(const VrsScenePass *pass, VkImageCreateFlags flag) {
    for (uint32_t i = 0; i < pass->target_count; i++)
        if (!(vrs_view_image(pass->targets[i].view)->info.flags & flag))
            return false;
    return true;
}

static bool has_density_per_layer(const VrsScenePass *pass) {
    if (pass->render_pass)
        return VRS_OBJECT(pass->render_pass->renderPass)->render_pass->flags &
               VK_RENDER_PASS_CREATE_PER_LAYER_FRAGMENT_DENSITY_BIT_VALVE;
    return pass->rendering && pass->rendering->flags & VK_RENDERING_PER_LAYER_FRAGMENT_DENSITY_BIT_VALVE;
}

static bool check_map(const VrsPlayer *player, const VrsScenePass *pass, VkImageLayout layout, const VrsPlace *place,
                      VrsError *error) {
    const VkImageViewCreateInfo *view = pass->density_view->view;
    const VkImageCreateInfo *image = &vrs_view_image(pass->density_view)->info;
    const uint32_t layers = view->subresourceRange.layerCount;
    const VrsRule rules[] = {
        {layout == VK_IMAGE_LAYOUT_GENERAL || layout == VK_IMAGE_LAYOUT_FRAGMENT_DENSITY_MAP_OPTIMAL_EXT,
         EITHER(MAP_INFO("02549"), RENDERING_INFO("06157")),
         "the layout must be GENERAL or FRAGMENT_DENSITY_MAP_OPTIMAL"},
        {image->usage & VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT, RENDERING_INFO("06158"),
         "the image's usage must include FRAGMENT_DENSITY_MAP"},
        {!vrs_is_target(pass, pass->density_view), EITHER(MAP_INFO("02548"), "VkRenderingInfo-imageView-06116"),
         "the density map must not also be a colour, depth or stencil attachment"},
        {vrs_device_format(player, view->format).optimalTilingFeatures & VK_FORMAT_FEATURE_FRAGMENT_DENSITY_MAP_BIT_EXT,
         "VkImageCreateInfo-imageCreateMaxMipLevels-02251",
         "a density map needs a format for densities, such as R8G8_UNORM"},
        {!(image->flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT),
         EITHER("VkFramebufferCreateInfo-pAttachments-02552", RENDERING_INFO("06159")),
         "the density map itself must not be SUBSAMPLED"},
        {image->imageType == VK_IMAGE_TYPE_2D, "VkImageCreateInfo-flags-02557", "a density map must be 2D"},
        {image->samples == VK_SAMPLE_COUNT_1_BIT, "VkImageCreateInfo-samples-02558", "a density map has one sample"},
        {view->subresourceRange.levelCount == 1, "VkImageViewCreateInfo-image-02571",
         "a density map's view has one level"},
        /* These two rules do not name VK_VALVE_fragment_density_map_layered, but "Fetch Density Value" does. */
        {pass->view_mask || has_density_per_layer(pass) || layers == 1,
         EITHER("VkFramebufferCreateInfo-renderPass-02747", "VkRenderingInfo-imageView-06109"),
         "without multiview or the flag PER_LAYER_FRAGMENT_DENSITY, a density map has one layer"},
        {layers == 1 || layers >= pass->layers,
         EITHER("VkFramebufferCreateInfo-renderPass-02746", "VkRenderingInfo-imageView-06108"),
         "the density map needs one layer, or one for each view or layer"},
        {player->device.enabled.density.fragmentDensityMapNonSubsampledImages ||
             all_targets_have(pass, VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT),
         EITHER("VkFramebufferCreateInfo-renderPass-02553", "VkRenderingInfo-imageView-06107"),
         "without the feature fragmentDensityMapNonSubsampledImages, each attachment's image needs the flag SUBSAMPLED"},
    };
    return vrs_enforce(rules, VRS_COUNT(rules), "", place, error);
}

static bool check_map_size(const VrsPlayer *player, const VrsScenePass *pass, const VrsPlace *place, VrsError *error) {
    const VkExtent2D texel = vrs_profile_rate_device(player->profile)->density_properties.maxFragmentDensityTexelSize;
    const VkExtent2D needed = vrs_needed_texels(pass, texel);
    const VkExtent3D size = vrs_view_extent(pass->density_view);
    const VrsRule rules[] = {
        {size.width >= needed.width,
         EITHER("VkFramebufferCreateInfo-pAttachments-02555", "VkRenderingInfo-pNext-06112"),
         "the density map is too narrow"},
        {size.height >= needed.height,
         EITHER("VkFramebufferCreateInfo-pAttachments-02556", "VkRenderingInfo-pNext-06114"),
         "the density map is not tall enough"},
    };
    char facts[VRS_FACTS_BYTES];
    snprintf(facts, sizeof facts, "it is %ux%u, and with texels of at most %ux%u the pass needs %ux%u", size.width,
             size.height, texel.width, texel.height, needed.width, needed.height);
    return vrs_enforce(rules, VRS_COUNT(rules), facts, place, error);
}

static bool check_offsets(const VrsPlayer *player, const VrsScenePass *pass, VrsError *error) {
    const VkImageCreateFlags flag = VK_IMAGE_CREATE_FRAGMENT_DENSITY_MAP_OFFSET_BIT_QCOM;
    const VkExtent2D step =
        vrs_profile_rate_device(player->profile)->density_offset_properties.fragmentDensityOffsetGranularity;
    const VrsPlace *place = VRS_AT_KEY(pass->place, "fragmentDensityOffsets");
    const VrsObject *map = pass->density_view;
    bool x_fits = true, y_fits = true;
    for (uint32_t i = 0; i < pass->density_offset_count; i++) {
        x_fits &= pass->density_offsets[i].x % (int64_t)VRS_MAX(step.width, 1) == 0;
        y_fits &= pass->density_offsets[i].y % (int64_t)VRS_MAX(step.height, 1) == 0;
    }
    const VrsRule rules[] = {
        {map && player->device.enabled.density_offsets, OFFSET_INFO("fragmentDensityMapOffsets-06503"),
         "offsets need a density map and the feature fragmentDensityMapOffset"},
        {map && vrs_view_image(map)->info.flags & flag, OFFSET_INFO("fragmentDensityMapAttachment-06504"),
         "the density map's image needs the flag FRAGMENT_DENSITY_MAP_OFFSET"},
        {all_targets_have(pass, flag), "VkFramebufferCreateInfo-renderPass-06502",
         "each attachment's image needs the flag FRAGMENT_DENSITY_MAP_OFFSET"},
        {map && pass->density_offset_count == map->view->subresourceRange.layerCount,
         pass->view_mask ? OFFSET_INFO("fragmentDensityOffsetCount-06510")
                         : OFFSET_INFO("fragmentDensityOffsetCount-06511"),
         "there must be one offset for each layer of the density map"},
        {x_fits, OFFSET_INFO("x-06512"), "each x must be a multiple of fragmentDensityOffsetGranularity"},
        {y_fits, OFFSET_INFO("y-06513"), "each y must be a multiple of fragmentDensityOffsetGranularity"},
    };
    return vrs_enforce(rules, VRS_COUNT(rules), "", place, error) &&
           (pass->render_pass || player->device.CmdEndRendering2EXT ||
            vrs_fail_in(error, place, "with dynamic rendering these need VK_EXT_fragment_density_map_offset"));
}

static bool fail_without_density(const VrsPlayer *player, const char *what, const VrsPlace *place, VrsError *error) {
    return vrs_fail_in(error, place, "%s needs the feature fragmentDensityMap, which is not enabled on %s", what,
                       player->device.properties.deviceName);
}

static bool check_map_at(const VrsPlayer *player, const VrsScenePass *pass, VkImageLayout layout, const VrsPlace *place,
                         VrsError *error) {
    if (!player->device.enabled.density.fragmentDensityMap)
        return fail_without_density(player, "a density map", place, error);
    return check_map(player, pass, layout, place, error) && check_map_size(player, pass, place, error);
}

static bool check_render_pass_map(const VrsPlayer *player, const VrsScenePass *pass, VrsError *error) {
    const VrsObject *render_pass = VRS_OBJECT(pass->render_pass->renderPass);
    const VkAttachmentReference *reference = vrs_density_reference(render_pass->render_pass);
    const VkAttachmentDescription2 *attachment = &render_pass->render_pass->pAttachments[reference->attachment];
    const VrsRule rules[] = {
        {attachment->loadOp == VK_ATTACHMENT_LOAD_OP_LOAD || attachment->loadOp == VK_ATTACHMENT_LOAD_OP_DONT_CARE,
         MAP_INFO("02550"), "a density map's loadOp must be LOAD or DONT_CARE"},
        {attachment->storeOp == VK_ATTACHMENT_STORE_OP_DONT_CARE, MAP_INFO("02551"),
         "a density map's storeOp must be DONT_CARE"},
    };
    return check_map_at(player, pass, reference->layout,
                        VRS_AT_NEXT(render_pass->place, "VkRenderPassFragmentDensityMapCreateInfoEXT"), error) &&
           vrs_enforce(rules, VRS_COUNT(rules), "",
                       VRS_AT_ITEM(render_pass->place, "pAttachments", reference->attachment), error);
}

static bool check_rendering_map(const VrsPlayer *player, const VrsScenePass *pass, VrsError *error) {
    const VkRenderingFragmentDensityMapAttachmentInfoEXT *info =
        VRS_FIND(pass->rendering, RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_INFO_EXT);
    return check_map_at(
        player, pass, info->imageLayout,
        VRS_AT_NEXT(VRS_AT_KEY(pass->place, "rendering"), "VkRenderingFragmentDensityMapAttachmentInfoEXT"), error);
}

bool vrs_check_density_pass(const VrsPlayer *player, const VrsScenePass *pass, VrsError *error) {
    const VrsRule per_layer = vrs_per_layer_density_usage(pass->rendering, player->device.enabled.layered_density,
                                                          pass->view_mask ? 0 : pass->layers,
                                                          vrs_profile_rate_device(player->profile)->max_density_layers);
    return (!has_density_per_layer(pass) || vrs_enforce(&per_layer, 1, "", pass->place, error)) &&
           (!pass->density_view || EITHER(check_render_pass_map, check_rendering_map)(player, pass, error)) &&
           (!pass->density_offset_count || check_offsets(player, pass, error));
}

static bool enforce(VrsRule rule, const char *facts, const VrsPlace *place, VrsError *error) {
    return vrs_enforce(&rule, 1, facts, place, error);
}

static bool check_image(const VrsPlayer *player, const VkImageCreateInfo *info, const VrsPlace *place,
                        VrsError *error) {
    if (!(info->flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT))
        return true;
    if (!player->device.enabled.density.fragmentDensityMap)
        return fail_without_density(player, "a subsampled image", place, error);
    return enforce(vrs_subsampled_image_usage(info), "", place, error);
}

bool vrs_check_density_object(const VrsPlayer *player, const VrsObject *object, VrsError *error) {
    const VrsEnabled *on = &player->device.enabled;
    if (vrs_forces_rate(player))
        return true;
    switch (object->type) {
    case VK_OBJECT_TYPE_IMAGE: return check_image(player, &object->image->info, object->place, error);
    case VK_OBJECT_TYPE_IMAGE_VIEW:
        return enforce(
            vrs_density_view_usage(object->view->flags, on->density.fragmentDensityMapDynamic, on->deferred_density),
            "", VRS_AT_KEY(object->place, "flags"), error);
    case VK_OBJECT_TYPE_SAMPLER:
        return enforce(vrs_subsampled_sampler_usage(object->sampler), "the sampler is SUBSAMPLED", object->place,
                       error);
    default: return true;
    }
}
