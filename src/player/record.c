/* Preparing a pass for the device, and recording it. */
#include "player/counts.h"
#include "player/names.h"
#include "player/player.h"
#include "raster/choices.h"
#include "raster/draw_counts.h"
#include "raster/played_step.h"
#include "schema/copy.h"
#include "schema/transfer.h"

#include <vrsref/driver.h>

static void *translated_copy(VrsPlayer *player, VrsArena *arena, const VrsStructType *type, const void *source,
                             VrsError *error) {
    void *copy = vrs_struct_copy(arena, type, source, NULL);
    if (copy && vrs_adapt_info(player, arena, type, copy))
        return vrs_translate(player, type, copy, error) ? copy : NULL;
    vrs_fail_memory(error);
    return NULL;
}

static bool check_pass_limits(const VrsPlayer *player, const VrsScenePass *pass, VrsError *error) {
    const VrsPlayerDevice *device = &player->device;
    const uint32_t most = pass->view_mask ? device->max_views : device->properties.limits.maxFramebufferLayers;
    if (pass->layers > most)
        return vrs_fail_in(error, pass->place, "%s draws at most %u %s", device->properties.deviceName, most,
                           pass->view_mask ? "views" : "layers");
    for (uint32_t i = 0; i < pass->target_count; i++) {
        const VrsObject *view = pass->targets[i].view;
        if (!(vrs_device_format(player, view->view->format).optimalTilingFeatures &
              (VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)))
            return vrs_fail_in(error, view->place, "%s cannot draw into %s", device->properties.deviceName,
                               vrs_enum_name(&vrs_enum_VkFormat, view->view->format));
    }
    return true;
}

/* Shaders reach these without any handle. */
static bool realize_addressed_buffers(VrsPlayer *player, const VrsObject *objects, VrsError *error) {
    for (const VrsObject *object = objects; object; object = object->next)
        if (object->type == VK_OBJECT_TYPE_BUFFER && object->buffer->device_address &&
            !vrs_realize(player, object, error))
            return false;
    return true;
}

/* Outside a render pass the player's own barriers do the work, and dynamic rendering allows them only for
 * local reads. */
static bool is_left_out(const VrsPlayer *player, const VrsScenePass *pass, VrsCommandId id) {
    const bool is_barrier = id == VRS_CMD_PIPELINE_BARRIER || id == VRS_CMD_PIPELINE_BARRIER_2;
    const bool reads_locally =
        pass->rendering && vrs_has_extension(&player->device.enabled, "VK_KHR_dynamic_rendering_local_read");
    return (is_barrier && !pass->render_pass && !reads_locally) || vrs_drops_command(player, id);
}

static const char *missing_feature_hint(VrsCommandId id) {
    if (id == VRS_CMD_SET_RENDERING_ATTACHMENT_LOCATIONS_KHR ||
        id == VRS_CMD_SET_RENDERING_INPUT_ATTACHMENT_INDICES_KHR)
        return ", or the scene's \"features\" lack dynamicRenderingLocalRead";
    return id == VRS_CMD_BIND_INDEX_BUFFER_2_KHR ? ", or the scene's \"features\" lack maintenance5" : "";
}

static void **translate_commands(VrsPlayer *player, const VrsScenePass *pass, VrsArena *arena, VrsError *error) {
    void **arguments = vrs_arena_alloc(arena, pass->command_count, sizeof *arguments);
    if (!arguments)
        vrs_fail_memory(error);
    for (uint32_t i = 0; arguments && i < pass->command_count; i++) {
        const VrsCommand *command = &pass->commands[i];
        const VrsStructType *type = vrs_command_types[command->id].arguments;
        if (is_left_out(player, pass, command->id))
            continue;
        if (!player->device.scene_commands[command->id]) {
            vrs_fail_in(error, command->place, "%s lacks %s%s", player->device.properties.deviceName, type->name,
                        missing_feature_hint(command->id));
            return NULL;
        }
        if (!(arguments[i] = translated_copy(player, arena, type, command->arguments, error)))
            return NULL;
    }
    if (arguments)
        vrs_note_viewport_counts(player, pass);
    return arguments;
}

bool vrs_prepare_pass(VrsPlayer *player, uint32_t index, VrsError *error) {
    const VrsScenePass *pass = &player->scene->passes[index];
    VrsLivePass *live = &player->passes[index];
    if (pass->problem)
        return vrs_fail(error, "pass %u cannot be played: %s", index, pass->problem);
    if (!vrs_check_pass_usage(player, pass, error))
        return false;
    if (pass->kind == VRS_STEP_PRESENT)
        return vrs_realize(player, VRS_OBJECT(pass->targets->view->view->image), error) &&
               (live->arguments = translate_commands(player, pass, &live->arena, error));
    return check_pass_limits(player, pass, error) && realize_addressed_buffers(player, player->scene->objects, error) &&
           realize_addressed_buffers(player, pass->objects, error) &&
           (!pass->rendering || (live->rendering = translated_copy(player, &live->arena, &vrs_type_VkRenderingInfo,
                                                                   pass->rendering, error))) &&
           (!pass->render_pass ||
            (live->render_pass =
                 translated_copy(player, &live->arena, &vrs_type_VkRenderPassBeginInfo, pass->render_pass, error))) &&
           (live->arguments = translate_commands(player, pass, &live->arena, error));
}

static void begin_label(const VrsPlayerDevice *device, const char *text) {
    if (text && *text)
        device->CmdBeginDebugUtilsLabelEXT(
            device->commands, &(VkDebugUtilsLabelEXT){VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = text});
}

static void end_label(const VrsPlayerDevice *device, const char *text) {
    if (text && *text)
        device->CmdEndDebugUtilsLabelEXT(device->commands);
}

typedef struct ChainedControls {
    VrsPassControls controls;
    VrsDrawCounts counts;
} ChainedControls;

static const void *chain_controls(const VrsPlayerDevice *device, const VrsPassControls *controls, ChainedControls *copy,
                                  const void *chain) {
    if (!device->is_reference || !controls)
        return chain;
    const VrsDrawCounts *counts = vrs_find_struct(controls->pNext, VRS_STRUCTURE_TYPE_DRAW_COUNTS);
    if (counts) {
        copy->counts = *counts;
        copy->counts.pNext = chain;
    }
    copy->controls = *controls;
    copy->controls.sType = VRS_STRUCTURE_TYPE_PASS_CONTROLS;
    copy->controls.pNext = counts ? &copy->counts : chain;
    return &copy->controls;
}

static void begin_pass(const VrsPlayerDevice *device, const VrsLivePass *live, const VrsPassControls *controls) {
    ChainedControls copy;
    if (live->rendering) {
        VkRenderingInfo info = *live->rendering;
        info.pNext = chain_controls(device, controls, &copy, info.pNext);
        device->CmdBeginRendering(device->commands, &info);
    } else if (live->render_pass) {
        VkRenderPassBeginInfo info = *live->render_pass;
        info.pNext = chain_controls(device, controls, &copy, info.pNext);
        device->CmdBeginRenderPass(device->commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    }
}

static void end_pass(const VrsPlayer *player, const VrsScenePass *pass) {
    const VrsPlayerDevice *device = &player->device;
    const VkSubpassFragmentDensityMapOffsetEndInfoQCOM offsets = {
        VK_STRUCTURE_TYPE_SUBPASS_FRAGMENT_DENSITY_MAP_OFFSET_END_INFO_QCOM, NULL, pass->density_offset_count,
        pass->density_offsets};
    const void *chain = pass->density_offset_count && !vrs_forces_rate(player) ? &offsets : NULL;
    if (pass->render_pass)
        device->CmdEndRenderPass2(device->commands, &(VkSubpassEndInfo){VK_STRUCTURE_TYPE_SUBPASS_END_INFO, chain});
    else if (pass->rendering && chain)
        device->CmdEndRendering2EXT(device->commands,
                                    &(VkRenderingEndInfoEXT){VK_STRUCTURE_TYPE_RENDERING_END_INFO_EXT, chain});
    else if (pass->rendering)
        device->CmdEndRendering(device->commands);
}

/* Until the pass sets its own, dynamic viewports and scissors are the render area. */
typedef struct AreaDefaults {
    VkRect2D area;
    bool has_viewport, has_scissor;
} AreaDefaults;

static void set_area_defaults(const VrsPlayerDevice *device, const AreaDefaults *defaults,
                              const VkGraphicsPipelineCreateInfo *pipeline) {
    const VkRect2D area = defaults->area;
    const VkViewport viewport = {(float)area.offset.x, (float)area.offset.y, (float)area.extent.width,
                                 (float)area.extent.height, .maxDepth = 1};
    if (!defaults->has_viewport && vrs_pipeline_is_dynamic(pipeline, VK_DYNAMIC_STATE_VIEWPORT))
        for (uint32_t i = 0; i < pipeline->pViewportState->viewportCount; i++)
            device->CmdSetViewport(device->commands, i, 1, &viewport);
    if (!defaults->has_scissor && vrs_pipeline_is_dynamic(pipeline, VK_DYNAMIC_STATE_SCISSOR))
        for (uint32_t i = 0; i < pipeline->pViewportState->scissorCount; i++)
            device->CmdSetScissor(device->commands, i, 1, &area);
}

static void follow_command(const VrsPlayerDevice *device, const VrsCommand *command, AreaDefaults *defaults) {
    const VrsCommandId id = command->id;
    const VrsCmdBindPipeline *bind = id == VRS_CMD_BIND_PIPELINE ? command->arguments : NULL;
    defaults->has_viewport |= id == VRS_CMD_SET_VIEWPORT || id == VRS_CMD_SET_VIEWPORT_WITH_COUNT;
    defaults->has_scissor |= id == VRS_CMD_SET_SCISSOR || id == VRS_CMD_SET_SCISSOR_WITH_COUNT;
    if (bind && bind->pipelineBindPoint == VK_PIPELINE_BIND_POINT_GRAPHICS)
        set_area_defaults(device, defaults, VRS_OBJECT(bind->pipeline)->graphics);
    if (id == VRS_CMD_DISPATCH || id == VRS_CMD_DISPATCH_INDIRECT || vrs_command_transfers(id))
        vrs_device_barrier(device);
}

/* What has begun, and must end even where the pass stops early or leaves that out. */
typedef struct Scopes {
    bool is_conditional, feeds_back;
} Scopes;

static bool ends_scope(const Scopes *scopes, VrsCommandId id) {
    return (id == VRS_CMD_END_CONDITIONAL_RENDERING_EXT && scopes->is_conditional) ||
           (id == VRS_CMD_END_TRANSFORM_FEEDBACK_EXT && scopes->feeds_back);
}

static void follow_scopes(Scopes *scopes, VrsCommandId id) {
    scopes->is_conditional ^=
        id == VRS_CMD_BEGIN_CONDITIONAL_RENDERING_EXT || id == VRS_CMD_END_CONDITIONAL_RENDERING_EXT;
    scopes->feeds_back ^= id == VRS_CMD_BEGIN_TRANSFORM_FEEDBACK_EXT || id == VRS_CMD_END_TRANSFORM_FEEDBACK_EXT;
}

static void end_scopes(const VrsPlayerDevice *device, const Scopes *scopes) {
    const PFN_vkVoidFunction *functions = device->scene_commands;
    if (scopes->feeds_back)
        ((PFN_vkCmdEndTransformFeedbackEXT)functions[VRS_CMD_END_TRANSFORM_FEEDBACK_EXT])(device->commands, 0, 0, NULL,
                                                                                          NULL);
    if (scopes->is_conditional)
        ((PFN_vkCmdEndConditionalRenderingEXT)functions[VRS_CMD_END_CONDITIONAL_RENDERING_EXT])(device->commands);
}

/* Both commands set the same state, but VUID-vkCmdDraw-pipelineFragmentShadingRate-09238 asks for this one by name. */
static void precede_rate_enum(const VrsPlayerDevice *device) {
    ((PFN_vkCmdSetFragmentShadingRateKHR)device->scene_commands[VRS_CMD_SET_FRAGMENT_SHADING_RATE_KHR])(
        device->commands, &(VkExtent2D){1, 1},
        (VkFragmentShadingRateCombinerOpKHR[]){VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR,
                                               VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR});
}

static void record_commands(const VrsPlayerDevice *device, const VrsScenePass *pass, void *const *arguments,
                            uint32_t skipped_draws) {
    AreaDefaults defaults = {pass->render_area};
    uint32_t draws_left = pass->draw_count - VRS_MIN(skipped_draws, pass->draw_count);
    bool has_stopped = false;
    Scopes scopes = {0};
    for (uint32_t i = 0; i < pass->command_count; i++) {
        const VrsCommand *command = &pass->commands[i];
        if (vrs_command_draws(command->id) && !has_stopped)
            has_stopped = draws_left-- == 0;
        if (!arguments[i] || (has_stopped && command->id != VRS_CMD_NEXT_SUBPASS && !ends_scope(&scopes, command->id)))
            continue;
        if (command->id == VRS_CMD_SET_FRAGMENT_SHADING_RATE_ENUM_NV)
            precede_rate_enum(device);
        begin_label(device, command->label);
        vrs_command_types[command->id].call(device->scene_commands[command->id], device->commands, arguments[i]);
        end_label(device, command->label);
        follow_command(device, command, &defaults);
        follow_scopes(&scopes, command->id);
    }
    end_scopes(device, &scopes);
}

bool vrs_run_pass(VrsPlayer *player, uint32_t index, const VrsPlayOptions *options, VrsError *error) {
    VrsPlayerDevice *device = &player->device;
    const VrsScenePass *pass = &player->scene->passes[index];
    VrsPassControls controls = options->controls ? *options->controls : (VrsPassControls){0};
    VrsChoices choices = controls.choices ? *controls.choices : (VrsChoices){0};
    /* The reference's depths differ from those of another driver's pre-pass, and would fail the test here and there. */
    choices.nearly_equal_depths =
        !choices.exact_depths && !player->has_own_depth && vrs_loads_foreign_depth(player->scene, pass);
    if (choices.nearly_equal_depths)
        controls.choices = &choices;
    VrsNamedTrace named;
    if (controls.trace)
        controls.trace = vrs_name_trace(&named, controls.trace, player->scene, index);
    VRS_ASSERT(player->prepared == index && player->passes[index].arguments);
    const VrsPlayedStep played = {VRS_STRUCTURE_TYPE_PLAYED_STEP, NULL, index, choices.inspection};
    if (!vrs_check_buffered_counts(player, pass, error) ||
        !vrs_device_begin_with(device, device->is_reference ? &played : NULL, error))
        return false;
    begin_label(device, pass->name);
    begin_pass(device, &player->passes[index], options->controls || controls.choices ? &controls : NULL);
    record_commands(device, pass, player->passes[index].arguments, options->skipped_draws);
    end_pass(player, pass);
    end_label(device, pass->name);
    return vrs_device_finish(device, error) || vrs_blame(error, pass->place);
}
