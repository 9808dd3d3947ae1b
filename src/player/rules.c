/* Holding a scene to the rules of rate/validator.h, and naming the place of each breach. */
#include "player/player.h"
#include "rate/validator.h"

typedef struct Review {
    VrsValidator rules;
    const VrsPlayer *player;
    const VrsPlace *place; /* of the struct at hand */
    VrsError *error;
    bool is_refused;
} Review;

static VrsViewFacts describe_view(void *user, VkImageView handle) {
    const Review *review = user;
    const VkImageViewCreateInfo *view = VRS_OBJECT(handle)->view;
    const VkImageCreateInfo *image = &vrs_view_image(VRS_OBJECT(handle))->info;
    const VkExtent3D extent = vrs_view_extent(VRS_OBJECT(handle));
    return (VrsViewFacts){
        .image_flags = image->flags,
        .image_usage = image->usage,
        .image_type = image->imageType,
        .image_extent = {image->extent.width, image->extent.height},
        .extent = {extent.width, extent.height},
        .samples = image->samples,
        .type = view->viewType,
        .format_features = vrs_device_format(review->player, view->format).optimalTilingFeatures,
        .first_level = view->subresourceRange.baseMipLevel,
        .levels = view->subresourceRange.levelCount,
        .layers = view->subresourceRange.layerCount,
        .components = view->components,
    };
}

static void report(void *user, const VrsBreach *breach) {
    Review *review = user;
    const VrsPlayer *player = review->player;
    const bool refuses = !breach->is_tolerated && !review->is_refused;
    if (!refuses && !player->note_breach)
        return;
    const VrsUsageSite *site = &breach->site;
    const VrsPlace *item = site->list ? VRS_AT_ITEM(review->place, site->list, site->index) : review->place;
    const VrsPlace *holder = site->chained ? VRS_AT_NEXT(item, site->chained) : item;
    const VrsPlace *place = site->member ? VRS_AT_KEY(holder, site->member) : holder;
    if (player->note_breach)
        player->note_breach(player->breach_user, breach->text, place, breach->is_tolerated);
    if (refuses && review->error)
        vrs_fail_in(review->error, place, "%s", breach->text);
    review->is_refused |= refuses;
}

static void begin_review(Review *review, const VrsPlayer *player, const VrsPlace *place, VrsError *error) {
    const VrsEnabled *on = &player->device.enabled;
    const VkPhysicalDeviceProperties *properties = &player->device.properties;
    const VrsUsageFeatures enabled = {
        .pipeline_rate = on->rates.pipelineFragmentShadingRate,
        .primitive_rate = on->rates.primitiveFragmentShadingRate,
        .attachment_rate = on->rates.attachmentFragmentShadingRate,
        .mesh_rate = on->mesh.primitiveFragmentShadingRateMeshShader,
        .enums = on->enums.fragmentShadingRateEnums,
        .supersample = on->enums.supersampleFragmentShadingRates,
        .no_invocation = on->enums.noInvocationFragmentShadingRates,
        .density = on->density.fragmentDensityMap,
        .non_subsampled = on->density.fragmentDensityMapNonSubsampledImages,
        .density_offsets = on->density_offsets,
        .layered_density = on->layered_density,
        .maintenance7 = on->maintenance7,
    };
    const VkExtent2D max_framebuffer = {properties->limits.maxFramebufferWidth,
                                        properties->limits.maxFramebufferHeight};
    *review = (Review){{vrs_profile_rate_device(player->profile), properties->deviceName, max_framebuffer, enabled,
                        describe_view, report, review},
                       player,
                       place,
                       error};
}

static bool fail_without_density(const VrsPlayer *player, const char *what, const VrsPlace *place, VrsError *error) {
    return vrs_fail_in(error, place, "%s needs the feature fragmentDensityMap, which is not enabled on %s", what,
                       player->device.properties.deviceName);
}

/* ---- Passes ---- */

static VrsPassFacts render_pass_facts(const VrsScenePass *pass, VrsPassView views[VRS_LIMIT_ATTACHMENTS]) {
    const VkRenderPassCreateInfo2 *info = VRS_OBJECT(pass->render_pass->renderPass)->render_pass;
    const VkFramebufferCreateInfo *framebuffer = VRS_OBJECT(pass->render_pass->framebuffer)->framebuffer;
    for (uint32_t i = 0; i < info->attachmentCount; i++)
        views[i] = (VrsPassView){framebuffer->pAttachments[i], vrs_attachment_roles(info, i)};
    return (VrsPassFacts){
        .has_density_per_layer = info->flags & VK_RENDER_PASS_CREATE_PER_LAYER_FRAGMENT_DENSITY_BIT_VALVE,
        .extent = {framebuffer->width, framebuffer->height},
        .view_mask = pass->view_mask,
        .layers = pass->layers,
        .view_count = info->attachmentCount,
        .views = views,
    };
}

static bool has_dynamic_rate(const VkGraphicsPipelineCreateInfo *pipeline) {
    return vrs_pipeline_is_dynamic(pipeline, VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR);
}

static void review_commands(Review *review, const VrsScenePass *pass) {
    VrsDrawUsage draw = {.renders_with_rates = pass->rendering && pass->rate_view,
                         .renders_with_density = pass->rendering && pass->density_view};
    for (uint32_t i = 0; i < pass->command_count; i++) {
        const VrsCommand *command = &pass->commands[i];
        const VrsCmdSetFragmentShadingRateKHR *size = command->arguments;
        const VrsCmdSetFragmentShadingRateEnumNV *enums = command->arguments;
        review->place = command->place;
        if (command->id == VRS_CMD_BIND_PIPELINE) {
            const VrsObject *pipeline = VRS_OBJECT(((const VrsCmdBindPipeline *)command->arguments)->pipeline);
            draw.pipeline_flags = pipeline->graphics->flags;
            draw.discards = vrs_pipeline_may_discard(pipeline->graphics);
            draw.has_dynamic_rate = has_dynamic_rate(pipeline->graphics);
            draw.has_set_rate &= draw.has_dynamic_rate;
            review->place = pipeline->place;
            if (!draw.has_dynamic_rate)
                vrs_validate_pipeline_rate(&review->rules, pipeline->graphics);
        } else if (command->id == VRS_CMD_SET_FRAGMENT_SHADING_RATE_KHR) {
            vrs_validate_set_rate(&review->rules, *size->pFragmentSize, size->combinerOps);
        } else if (command->id == VRS_CMD_SET_FRAGMENT_SHADING_RATE_ENUM_NV) {
            vrs_validate_set_rate_enum(&review->rules, enums->shadingRate, enums->combinerOps);
        } else if (vrs_command_draws(command->id)) {
            vrs_validate_draw(&review->rules, &draw);
        }
        draw.has_set_rate |= vrs_command_sets_rate(command->id);
    }
}

bool vrs_check_pass_usage(const VrsPlayer *player, const VrsScenePass *pass, VrsError *error) {
    _Static_assert((int)VRS_MOST_RENDERING_VIEWS <= (int)VRS_LIMIT_ATTACHMENTS, "one array serves both kinds of pass");
    if (vrs_forces_rate(player) || (!pass->rendering && !pass->render_pass))
        return true;
    const VrsObject *render_pass = pass->render_pass ? VRS_OBJECT(pass->render_pass->renderPass) : NULL;
    const VrsPlace *begin = render_pass ? render_pass->place : VRS_AT_KEY(pass->place, "rendering");
    const VrsPlace *offsets = VRS_AT_KEY(pass->place, "fragmentDensityOffsets");
    if (pass->density_view && !player->device.enabled.density.fragmentDensityMap)
        return fail_without_density(player, "a density map", begin, error);
    Review review;
    begin_review(&review, player, begin, error);
    VrsPassView views[VRS_LIMIT_ATTACHMENTS];
    const VrsPassFacts facts =
        render_pass ? render_pass_facts(pass, views) : vrs_rendering_facts(pass->rendering, views);
    if (render_pass)
        vrs_validate_render_pass(&review.rules, render_pass->render_pass);
    else
        vrs_validate_rendering(&review.rules, pass->rendering);
    vrs_validate_pass(&review.rules, &facts);
    review_commands(&review, pass);
    review.place = offsets;
    vrs_validate_offsets(&review.rules, &facts, pass->density_offset_count, pass->density_offsets);
    return !review.is_refused &&
           (!pass->density_offset_count || render_pass || player->device.CmdEndRendering2EXT ||
            vrs_fail_in(error, offsets, "with dynamic rendering these need VK_EXT_fragment_density_map_offset"));
}

/* ---- Shaders that write the primitive rate ---- */

/* False if none of its stages does. */
static bool find_primitive_rate(const VrsPlayer *player, const VkGraphicsPipelineCreateInfo *info,
                                VrsPrimitiveRateUsage *stages) {
    bool writes_rate = false;
    *stages = (VrsPrimitiveRateUsage){.has_mesh_shader = vrs_stages_of(info) & VK_SHADER_STAGE_MESH_BIT_EXT,
                                      .has_dynamic_viewport_count =
                                          vrs_pipeline_is_dynamic(info, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT)};
    for (uint32_t i = 0; i < info->stageCount; i++) {
        const VrsLiveObject *shader = &player->objects[VRS_OBJECT(info->pStages[i].module)->index];
        if (info->pStages[i].stage != VK_SHADER_STAGE_FRAGMENT_BIT) {
            writes_rate |= shader->writes_primitive_rate;
            stages->writes_viewport |= shader->writes_viewport_index;
        }
    }
    return writes_rate && !vrs_forces_rate(player);
}

bool vrs_check_primitive_rate(const VrsPlayer *player, const VrsObject *pipeline, VrsError *error) {
    VrsPrimitiveRateUsage stages;
    if (!find_primitive_rate(player, pipeline->graphics, &stages))
        return true;
    if (!stages.has_dynamic_viewport_count)
        stages.viewport_count = pipeline->graphics->pViewportState->viewportCount;
    Review review;
    begin_review(&review, player, pipeline->place, error);
    vrs_validate_primitive_rate(&review.rules, &stages);
    return !review.is_refused;
}

void vrs_note_viewport_counts(const VrsPlayer *player, const VrsScenePass *pass) {
    const VkGraphicsPipelineCreateInfo *pipeline = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; player->note_breach && (pass->rendering || pass->render_pass) && i < pass->command_count;
         i++) {
        const VrsCommand *command = &pass->commands[i];
        VrsPrimitiveRateUsage stages;
        if (command->id == VRS_CMD_BIND_PIPELINE) {
            pipeline = VRS_OBJECT(((const VrsCmdBindPipeline *)command->arguments)->pipeline)->graphics;
        } else if (command->id == VRS_CMD_SET_VIEWPORT_WITH_COUNT) {
            count = ((const VrsCmdSetViewportWithCount *)command->arguments)->viewportCount;
        } else if (pipeline && vrs_command_draws(command->id) && find_primitive_rate(player, pipeline, &stages) &&
                   stages.has_dynamic_viewport_count) {
            Review review;
            begin_review(&review, player, command->place, NULL);
            stages.viewport_count = count;
            vrs_validate_primitive_rate(&review.rules, &stages);
        }
    }
}

/* ---- Other objects ---- */

static uint32_t count_subsampled_samplers(const VkPipelineLayoutCreateInfo *layout) {
    uint32_t count = 0;
    for (uint32_t s = 0; s < layout->setLayoutCount; s++) {
        const VkDescriptorSetLayoutCreateInfo *set =
            layout->pSetLayouts[s] ? VRS_OBJECT(layout->pSetLayouts[s])->set_layout : NULL;
        for (uint32_t b = 0; set && b < set->bindingCount; b++)
            for (uint32_t i = 0; set->pBindings[b].pImmutableSamplers && i < set->pBindings[b].descriptorCount; i++) {
                const VrsObject *sampler = VRS_OBJECT(set->pBindings[b].pImmutableSamplers[i]);
                count += sampler && sampler->sampler->flags & VK_SAMPLER_CREATE_SUBSAMPLED_BIT_EXT;
            }
    }
    return count;
}

bool vrs_check_object_usage(const VrsPlayer *player, const VrsObject *object, VrsError *error) {
    const VrsEnabled *on = &player->device.enabled;
    if (vrs_forces_rate(player))
        return true;
    Review review;
    begin_review(&review, player, object->place, error);
    VrsRule rule = {true};
    if (object->type == VK_OBJECT_TYPE_IMAGE) {
        if (object->image->info.flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT && !on->density.fragmentDensityMap)
            return fail_without_density(player, "a subsampled image", object->place, error);
        rule = vrs_subsampled_image_usage(&object->image->info);
    } else if (object->type == VK_OBJECT_TYPE_IMAGE_VIEW) {
        const VrsViewFacts view = describe_view(&review, VRS_HANDLE(VkImageView, object));
        vrs_validate_view(&review.rules, &view);
        rule = vrs_density_view_usage(object->view->flags, on->density.fragmentDensityMapDynamic, on->deferred_density);
    } else if (object->type == VK_OBJECT_TYPE_SAMPLER) {
        rule = vrs_subsampled_sampler_usage(object->sampler);
    } else if (object->type == VK_OBJECT_TYPE_PIPELINE_LAYOUT) {
        vrs_validate_pipeline_layout(&review.rules, count_subsampled_samplers(object->pipeline_layout));
    }
    return rule.holds ||
           vrs_fail_in(error,
                       object->type == VK_OBJECT_TYPE_IMAGE_VIEW ? VRS_AT_KEY(object->place, "flags") : object->place,
                       "%s%s (VUID-%s)", rule.demand,
                       object->type == VK_OBJECT_TYPE_SAMPLER ? "; the sampler is SUBSAMPLED" : "", rule.vuid);
}
