/* The valid usage of VK_KHR_fragment_shading_rate and VK_NV_fragment_shading_rate_enums. */
#include "player/rules.h"

#include <stdio.h>

enum { LARGEST_FRAGMENT = 4 };

/* A rate attachment, from either way of giving one. */
typedef struct Attachment {
    const VrsObject *view;
    VkImageLayout layout;
    VkExtent2D texel;
    const VrsPlace *place;
} Attachment;

static const VkPhysicalDeviceFragmentShadingRatePropertiesKHR *limits_of(const VrsPlayer *player) {
    return &vrs_profile_rate_device(player->profile)->rate_properties;
}

/* The same rule has one VUID for render passes and one for dynamic rendering. */
#define ATTACHMENT_VUID(in_render_pass, in_rendering)                                                                  \
    (pass->render_pass ? "VkFragmentShadingRateAttachmentInfoKHR-pFragmentShadingRateAttachment-" in_render_pass       \
                       : "VkRenderingFragmentShadingRateAttachmentInfoKHR-imageView-" in_rendering)

static bool check_texel_size(const VrsPlayer *player, const VrsScenePass *pass, const Attachment *attachment,
                             VrsError *error) {
    const VkExtent2D size = attachment->texel, least = limits_of(player)->minFragmentShadingRateAttachmentTexelSize,
                     most = limits_of(player)->maxFragmentShadingRateAttachmentTexelSize;
    const uint64_t ratio = limits_of(player)->maxFragmentShadingRateAttachmentTexelSizeAspectRatio;
    const VrsRule rules[] = {
        {vrs_is_power_of_two(size.width), ATTACHMENT_VUID("04525", "06149"), "the width must be a power of two"},
        {size.width <= most.width, ATTACHMENT_VUID("04526", "06150"), "the width is too large"},
        {size.width >= least.width, ATTACHMENT_VUID("04527", "06151"), "the width is too small"},
        {vrs_is_power_of_two(size.height), ATTACHMENT_VUID("04528", "06152"), "the height must be a power of two"},
        {size.height <= most.height, ATTACHMENT_VUID("04529", "06153"), "the height is too large"},
        {size.height >= least.height, ATTACHMENT_VUID("04530", "06154"), "the height is too small"},
        {size.width <= size.height * ratio, ATTACHMENT_VUID("04531", "06155"), "the texel is too wide for its height"},
        {size.height <= size.width * ratio, ATTACHMENT_VUID("04532", "06156"), "the texel is too tall for its width"},
    };
    char facts[VRS_FACTS_BYTES];
    snprintf(facts, sizeof facts, "it is %ux%u, and %s takes %ux%u to %ux%u with an aspect ratio up to %u", size.width,
             size.height, player->device.properties.deviceName, least.width, least.height, most.width, most.height,
             (uint32_t)ratio);
    return vrs_enforce(rules, VRS_COUNT(rules), facts, VRS_AT_KEY(attachment->place, "shadingRateAttachmentTexelSize"),
                       error);
}

static bool check_rate_image(const VrsPlayer *player, const VrsScenePass *pass, const Attachment *attachment,
                             VrsError *error) {
    const VkImageViewCreateInfo *view = attachment->view->view;
    const VkImageCreateInfo *image = &vrs_view_image(attachment->view)->info;
    const VrsRule rules[] = {
        {attachment->layout == VK_IMAGE_LAYOUT_GENERAL ||
             attachment->layout == VK_IMAGE_LAYOUT_FRAGMENT_SHADING_RATE_ATTACHMENT_OPTIMAL_KHR,
         ATTACHMENT_VUID("04524", "06147"), "the layout must be GENERAL or FRAGMENT_SHADING_RATE_ATTACHMENT_OPTIMAL"},
        {image->usage & VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR,
         pass->render_pass ? "VkFramebufferCreateInfo-flags-04548"
                           : "VkRenderingFragmentShadingRateAttachmentInfoKHR-imageView-06148",
         "the image's usage must include FRAGMENT_SHADING_RATE_ATTACHMENT"},
        {!vrs_is_target(pass, attachment->view),
         pass->render_pass ? "VkRenderPassCreateInfo2-pAttachments-04585" : "VkRenderingInfo-imageView-06125",
         "the rate image must not also be a colour, depth or stencil attachment"},
        {vrs_device_format(player, view->format).optimalTilingFeatures &
             VK_FORMAT_FEATURE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR,
         "VkImageViewCreateInfo-usage-04550", "a rate image needs a format for shading rates, such as R8_UINT"},
        {image->imageType == VK_IMAGE_TYPE_2D, "VkImageCreateInfo-imageType-02082", "a rate image must be 2D"},
        {image->samples == VK_SAMPLE_COUNT_1_BIT, "VkImageCreateInfo-samples-02083", "a rate image has one sample"},
        {view->viewType == VK_IMAGE_VIEW_TYPE_2D || view->viewType == VK_IMAGE_VIEW_TYPE_2D_ARRAY,
         "VkImageViewCreateInfo-image-02086", "a rate image's view must be 2D or 2D_ARRAY"},
        {view->subresourceRange.layerCount == 1 || limits_of(player)->layeredShadingRateAttachments,
         "VkImageViewCreateInfo-usage-04551",
         "without layeredShadingRateAttachments, a rate image's view has one layer"},
    };
    return vrs_enforce(rules, VRS_COUNT(rules), "", attachment->place, error);
}

static bool check_coverage(const VrsPlayer *player, const VrsScenePass *pass, const Attachment *attachment,
                           VrsError *error) {
    const VkExtent3D size = vrs_view_extent(attachment->view);
    const VkExtent2D needed = vrs_needed_texels(pass, attachment->texel);
    const uint32_t layers = attachment->view->view->subresourceRange.layerCount;
    const bool may_be_small = player->device.enabled.maintenance7 &&
                              vrs_profile_rate_device(player->profile)->robust_rate_attachment &&
                              attachment->view->view->subresourceRange.baseMipLevel == 0;
    static const char *const layer_vuids[2][2] = {
        {"VkRenderingInfo-imageView-06123", "VkRenderingInfo-imageView-06124"},
        {"VkFramebufferCreateInfo-flags-04538", "VkFramebufferCreateInfo-flags-04537"},
    };
    const VrsRule rules[] = {
        {may_be_small || size.width >= needed.width,
         pass->render_pass ? "VkFramebufferCreateInfo-flags-04539" : "VkRenderingInfo-pNext-06119",
         "the rate image is too narrow"},
        {may_be_small || size.height >= needed.height,
         pass->render_pass ? "VkFramebufferCreateInfo-flags-04540" : "VkRenderingInfo-pNext-06121",
         "the rate image is not tall enough"},
        {layers == 1 || layers >= pass->layers, layer_vuids[pass->render_pass != NULL][pass->view_mask != 0],
         "the rate image needs one layer, or one for each that is drawn"},
    };
    char facts[VRS_FACTS_BYTES];
    snprintf(facts, sizeof facts, "it is %ux%ux%u, and the pass needs %ux%ux%u", size.width, size.height, layers,
             needed.width, needed.height, pass->layers);
    return vrs_enforce(rules, VRS_COUNT(rules), facts, attachment->place, error);
}

static bool check_attachment(const VrsPlayer *player, const VrsScenePass *pass, const Attachment *attachment,
                             VrsError *error) {
    if (!player->device.enabled.rates.attachmentFragmentShadingRate)
        return vrs_fail_in(
            error, attachment->place,
            "a rate attachment needs the feature attachmentFragmentShadingRate, which is not enabled on %s",
            player->device.properties.deviceName);
    return check_texel_size(player, pass, attachment, error) && check_rate_image(player, pass, attachment, error) &&
           check_coverage(player, pass, attachment, error);
}

static bool check_subpass_attachments(const VrsPlayer *player, const VrsScenePass *pass, VrsError *error) {
    const VrsObject *render_pass = VRS_OBJECT(pass->render_pass->renderPass);
    const VkImageView *views = VRS_OBJECT(pass->render_pass->framebuffer)->framebuffer->pAttachments;
    for (uint32_t i = 0; i < render_pass->render_pass->subpassCount; i++) {
        const VkFragmentShadingRateAttachmentInfoKHR *info =
            vrs_subpass_rate_attachment(&render_pass->render_pass->pSubpasses[i]);
        if (!info)
            continue;
        const Attachment attachment = {
            VRS_OBJECT(views[info->pFragmentShadingRateAttachment->attachment]),
            info->pFragmentShadingRateAttachment->layout, info->shadingRateAttachmentTexelSize,
            VRS_AT_NEXT(VRS_AT_ITEM(render_pass->place, "pSubpasses", i), "VkFragmentShadingRateAttachmentInfoKHR")};
        if (!check_attachment(player, pass, &attachment, error))
            return false;
    }
    return true;
}

bool vrs_check_rate_attachments(const VrsPlayer *player, const VrsScenePass *pass, VrsError *error) {
    if (!pass->rate_view)
        return true;
    if (pass->render_pass)
        return check_subpass_attachments(player, pass, error);
    const VkRenderingFragmentShadingRateAttachmentInfoKHR *info =
        VRS_FIND(pass->rendering, RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
    const Attachment attachment = {
        pass->rate_view, info->imageLayout, info->shadingRateAttachmentTexelSize,
        VRS_AT_NEXT(VRS_AT_KEY(pass->place, "rendering"), "VkRenderingFragmentShadingRateAttachmentInfoKHR")};
    return check_attachment(player, pass, &attachment, error);
}

/* The VUIDs of one way to set the pipeline's rate. */
typedef struct StateVuids {
    const char *first_keeps, *second_keeps, *trivial_combiners;
    const char *wide_at_1, *tall_at_1, *width[3], *height[3]; /* sizes: at least 1, a power of two, at most 4 */
    const char *enums, *supersample, *no_invocation;          /* enums, which use `wide_at_1` too */
} StateVuids;

#define PIPELINE(tail) "VkGraphicsPipelineCreateInfo-" tail
#define STATIC(number) PIPELINE("pDynamicState-" number)
#define SIZE_COMMAND(tail) "vkCmdSetFragmentShadingRateKHR-" tail
#define SIZE(number) SIZE_COMMAND("pFragmentSize-" number)
#define ENUM_COMMAND(tail) "vkCmdSetFragmentShadingRateEnumNV-" tail

static const StateVuids static_size = {
    .first_keeps = STATIC("04501"),
    .second_keeps = STATIC("04502"),
    .trivial_combiners = PIPELINE("fragmentShadingRateNonTrivialCombinerOps-04506"),
    .wide_at_1 = STATIC("04500"),
    .tall_at_1 = STATIC("04500"),
    .width = {STATIC("04494"), STATIC("04496"), STATIC("04498")},
    .height = {STATIC("04495"), STATIC("04497"), STATIC("04499")},
};
static const StateVuids dynamic_size = {
    .first_keeps = SIZE_COMMAND("primitiveFragmentShadingRate-04510"),
    .second_keeps = SIZE_COMMAND("attachmentFragmentShadingRate-04511"),
    .trivial_combiners = SIZE_COMMAND("fragmentSizeNonTrivialCombinerOps-04512"),
    .wide_at_1 = SIZE_COMMAND("pipelineFragmentShadingRate-04507"),
    .tall_at_1 = SIZE_COMMAND("pipelineFragmentShadingRate-04508"),
    .width = {SIZE("04513"), SIZE("04515"), SIZE("04517")},
    .height = {SIZE("04514"), SIZE("04516"), SIZE("04518")},
};
static const StateVuids static_enum = {
    .first_keeps = STATIC("04571"),
    .second_keeps = STATIC("04572"),
    .trivial_combiners = PIPELINE("fragmentShadingRateNonTrivialCombinerOps-04573"),
    .wide_at_1 = STATIC("04570"),
    .enums = STATIC("04569"),
    .supersample = PIPELINE("None-04574"),
    .no_invocation = PIPELINE("None-04575"),
};
static const StateVuids dynamic_enum = {
    .first_keeps = ENUM_COMMAND("primitiveFragmentShadingRate-04581"),
    .second_keeps = ENUM_COMMAND("attachmentFragmentShadingRate-04582"),
    .trivial_combiners = ENUM_COMMAND("fragmentSizeNonTrivialCombinerOps-04583"),
    .wide_at_1 = ENUM_COMMAND("pipelineFragmentShadingRate-04576"),
    .enums = ENUM_COMMAND("fragmentShadingRateEnums-04579"),
    .supersample = ENUM_COMMAND("supersampleFragmentShadingRates-04577"),
    .no_invocation = ENUM_COMMAND("noInvocationFragmentShadingRates-04578"),
};

static bool enforce_on_device(const VrsPlayer *player, const VrsRule *rules, size_t count, const VrsPlace *place,
                              VrsError *error) {
    char facts[VRS_FACTS_BYTES];
    snprintf(facts, sizeof facts, "the device is %s", player->device.properties.deviceName);
    return vrs_enforce(rules, count, facts, place, error);
}

static bool check_combiners(const VrsPlayer *player, const VkFragmentShadingRateCombinerOpKHR ops[2],
                            const StateVuids *vuids, const VrsPlace *place, VrsError *error) {
    const VkPhysicalDeviceFragmentShadingRateFeaturesKHR *on = &player->device.enabled.rates;
    const VrsRule rules[] = {
        {on->primitiveFragmentShadingRate || ops[0] == VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR,
         vuids->first_keeps, "without the feature primitiveFragmentShadingRate, the first must be KEEP"},
        {on->attachmentFragmentShadingRate || ops[1] == VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR,
         vuids->second_keeps, "without the feature attachmentFragmentShadingRate, the second must be KEEP"},
        {limits_of(player)->fragmentShadingRateNonTrivialCombinerOps ||
             VRS_MAX(ops[0], ops[1]) <= VK_FRAGMENT_SHADING_RATE_COMBINER_OP_REPLACE_KHR,
         vuids->trivial_combiners, "without fragmentShadingRateNonTrivialCombinerOps, each must be KEEP or REPLACE"},
    };
    return enforce_on_device(player, rules, VRS_COUNT(rules), VRS_AT_KEY(place, "combinerOps"), error);
}

static bool check_size(const VrsPlayer *player, VkExtent2D size, const StateVuids *vuids, const VrsPlace *place,
                       VrsError *error) {
    static const char width[] = "the fragment's width must be 1, 2 or 4",
                      height[] = "the fragment's height must be 1, 2 or 4";
    static const char feature[] = "without the feature pipelineFragmentShadingRate, the size must be 1x1";
    const bool is_enabled = player->device.enabled.rates.pipelineFragmentShadingRate;
    const VrsRule sizes[] = {
        {size.width >= 1, vuids->width[0], width},
        {size.height >= 1, vuids->height[0], height},
        {vrs_is_power_of_two(size.width), vuids->width[1], width},
        {vrs_is_power_of_two(size.height), vuids->height[1], height},
        {size.width <= LARGEST_FRAGMENT, vuids->width[2], width},
        {size.height <= LARGEST_FRAGMENT, vuids->height[2], height},
    };
    const VrsRule features[] = {
        {is_enabled || size.width == 1, vuids->wide_at_1, feature},
        {is_enabled || size.height == 1, vuids->tall_at_1, feature},
    };
    return vrs_enforce(sizes, VRS_COUNT(sizes), "", place, error) &&
           enforce_on_device(player, features, VRS_COUNT(features), place, error);
}

static bool check_enum(const VrsPlayer *player, bool counts, VkFragmentShadingRateNV rate, const StateVuids *vuids,
                       const VrsPlace *place, VrsError *error) {
    const VrsEnabled *on = &player->device.enabled;
    const bool is_none = rate == VK_FRAGMENT_SHADING_RATE_NO_INVOCATIONS_NV;
    const VrsRule rules[] = {
        {!counts || on->enums.fragmentShadingRateEnums, vuids->enums,
         "this needs the feature fragmentShadingRateEnums"},
        {on->rates.pipelineFragmentShadingRate || rate == VK_FRAGMENT_SHADING_RATE_1_INVOCATION_PER_PIXEL_NV,
         vuids->wide_at_1, "this rate needs the feature pipelineFragmentShadingRate"},
        {on->enums.supersampleFragmentShadingRates || is_none ||
             rate < VK_FRAGMENT_SHADING_RATE_2_INVOCATIONS_PER_PIXEL_NV,
         vuids->supersample, "this rate needs supersampleFragmentShadingRates in the scene's \"features\""},
        {on->enums.noInvocationFragmentShadingRates || !is_none, vuids->no_invocation,
         "this rate needs noInvocationFragmentShadingRates in the scene's \"features\""},
    };
    return enforce_on_device(player, rules, VRS_COUNT(rules), place, error);
}

static bool has_dynamic_rate(const VkGraphicsPipelineCreateInfo *pipeline) {
    return vrs_pipeline_is_dynamic(pipeline, VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR);
}

static bool check_pipeline(const VrsPlayer *player, const VrsObject *pipeline, VrsError *error) {
    const VkGraphicsPipelineCreateInfo *info = pipeline->graphics;
    if (has_dynamic_rate(info))
        return true;
    const VkPipelineFragmentShadingRateStateCreateInfoKHR *size =
        VRS_FIND(info, PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR);
    const VkPipelineFragmentShadingRateEnumStateCreateInfoNV *enums =
        VRS_FIND(info, PIPELINE_FRAGMENT_SHADING_RATE_ENUM_STATE_CREATE_INFO_NV);
    const VrsPlace *size_place = VRS_AT_NEXT(pipeline->place, "VkPipelineFragmentShadingRateStateCreateInfoKHR");
    const VrsPlace *enum_place = VRS_AT_NEXT(pipeline->place, "VkPipelineFragmentShadingRateEnumStateCreateInfoNV");
    return (!size ||
            (check_size(player, size->fragmentSize, &static_size, VRS_AT_KEY(size_place, "fragmentSize"), error) &&
             check_combiners(player, size->combinerOps, &static_size, size_place, error))) &&
           (!enums || (check_enum(player, enums->shadingRateType == VK_FRAGMENT_SHADING_RATE_TYPE_ENUMS_NV,
                                  enums->shadingRate, &static_enum, enum_place, error) &&
                       check_combiners(player, enums->combinerOps, &static_enum, enum_place, error)));
}

static bool check_rate_command(const VrsPlayer *player, const VrsCommand *command, VrsError *error) {
    const VkPhysicalDeviceFragmentShadingRateFeaturesKHR *on = &player->device.enabled.rates;
    const bool is_size = command->id == VRS_CMD_SET_FRAGMENT_SHADING_RATE_KHR;
    const VrsRule has_rates = {
        on->pipelineFragmentShadingRate || on->primitiveFragmentShadingRate || on->attachmentFragmentShadingRate,
        is_size ? SIZE_COMMAND("pipelineFragmentShadingRate-04509") : ENUM_COMMAND("pipelineFragmentShadingRate-04580"),
        "this needs a shading-rate feature"};
    if (!enforce_on_device(player, &has_rates, 1, command->place, error))
        return false;
    if (is_size) {
        const VrsCmdSetFragmentShadingRateKHR *set = command->arguments;
        return check_size(player, *set->pFragmentSize, &dynamic_size, VRS_AT_KEY(command->place, "pFragmentSize"),
                          error) &&
               check_combiners(player, set->combinerOps, &dynamic_size, command->place, error);
    }
    const VrsCmdSetFragmentShadingRateEnumNV *set = command->arguments;
    return check_enum(player, true, set->shadingRate, &dynamic_enum, command->place, error) &&
           check_combiners(player, set->combinerOps, &dynamic_enum, command->place, error);
}

/* `has_set_rate`: a command has set the rate, and no pipeline with a static one has been bound since. */
static bool check_draw(const VrsPlayer *player, const VrsScenePass *pass, const VkGraphicsPipelineCreateInfo *pipeline,
                       bool has_set_rate, const VrsPlace *place, VrsError *error) {
    const VrsRule rules[] = {
        {has_set_rate || !has_dynamic_rate(pipeline) || vrs_pipeline_may_discard(pipeline) ||
             !player->device.enabled.rates.pipelineFragmentShadingRate,
         "vkCmdDraw-pipelineFragmentShadingRate-09238",
         "the pipeline's rate is dynamic, so vkCmdSetFragmentShadingRateKHR must come before the draw"},
        {!has_set_rate || has_dynamic_rate(pipeline), "vkCmdDraw-None-08608",
         "a command has set the rate, so the pipeline needs FRAGMENT_SHADING_RATE in its pDynamicStates"},
        {!pass->rendering || !pass->rate_view ||
             pipeline->flags & VK_PIPELINE_CREATE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR,
         "vkCmdDraw-imageView-06183",
         "the pass has a rate attachment, so the pipeline needs the flag RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT"},
        {!pass->rendering || !pass->density_view ||
             pipeline->flags & VK_PIPELINE_CREATE_RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_BIT_EXT,
         "vkCmdDraw-imageView-06184",
         "the pass has a density map, so the pipeline needs the flag RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT"},
    };
    return vrs_enforce(rules, VRS_COUNT(rules), "", place, error);
}

bool vrs_check_rate_commands(const VrsPlayer *player, const VrsScenePass *pass, VrsError *error) {
    const VrsObject *pipeline = NULL;
    bool is_valid = true, has_set_rate = false;
    for (uint32_t i = 0; is_valid && (pass->rendering || pass->render_pass) && i < pass->command_count; i++) {
        const VrsCommand *command = &pass->commands[i];
        if (command->id == VRS_CMD_BIND_PIPELINE) {
            pipeline = VRS_OBJECT(((const VrsCmdBindPipeline *)command->arguments)->pipeline);
            is_valid = check_pipeline(player, pipeline, error);
            has_set_rate &= has_dynamic_rate(pipeline->graphics);
        } else if (vrs_command_sets_rate(command->id)) {
            is_valid = check_rate_command(player, command, error);
            has_set_rate = true;
        } else if (pipeline && vrs_command_draws(command->id)) {
            is_valid = check_draw(player, pass, pipeline->graphics, has_set_rate, command->place, error);
        }
    }
    return is_valid;
}

bool vrs_check_primitive_rate(const VrsPlayer *player, const VrsObject *pipeline, VrsError *error) {
    const VkGraphicsPipelineCreateInfo *info = pipeline->graphics;
    bool writes_rate = false, writes_viewport = false;
    for (uint32_t i = 0; i < info->stageCount; i++) {
        const VrsLiveObject *shader = &player->objects[VRS_OBJECT(info->pStages[i].module)->index];
        if (info->pStages[i].stage != VK_SHADER_STAGE_FRAGMENT_BIT) {
            writes_rate |= shader->writes_primitive_rate;
            writes_viewport |= shader->writes_viewport_index;
        }
    }
    if (vrs_forces_rate(player) || !writes_rate)
        return true;
    const VrsRule in_mesh = {
        !(vrs_stages_of(info) & VK_SHADER_STAGE_MESH_BIT_EXT) ||
            player->device.enabled.mesh.primitiveFragmentShadingRateMeshShader,
        "PrimitiveShadingRateKHR-PrimitiveShadingRateKHR-12275",
        "a mesh shader that declares the primitive rate needs the feature primitiveFragmentShadingRateMeshShader"};
    if (!enforce_on_device(player, &in_mesh, 1, pipeline->place, error))
        return false;
    if (limits_of(player)->primitiveFragmentShadingRateWithMultipleViewports)
        return true;
    static const char demand[] = "without primitiveFragmentShadingRateWithMultipleViewports, a shader that writes the "
                                 "primitive rate must have one viewport and not choose it";
    const VrsRule rules[] = {
        {info->pViewportState->viewportCount <= 1, PIPELINE("primitiveFragmentShadingRateWithMultipleViewports-04503"),
         demand},
        {!writes_viewport, PIPELINE("primitiveFragmentShadingRateWithMultipleViewports-04504"), demand},
    };
    return enforce_on_device(player, rules, VRS_COUNT(rules), pipeline->place, error);
}
