#include "changes/inputs.h"

#include "base/util.h"
#include "changes/descriptors.h"
#include "changes/geometry.h"
#include "changes/objects.h"
#include "schema/copy.h"

#include <stdlib.h>
#include <string.h>

typedef struct Views {
    const VrsObject *items[2 * VRS_LIMIT_ATTACHMENTS];
    uint32_t count;
    const VrsScenePass *pass;
} Views;

static bool add_view(void *context, const VrsMember *member, void *element) {
    Views *views = context;
    const bool is_view = member->kind == VRS_MEMBER_HANDLE && member->object_type == VK_OBJECT_TYPE_IMAGE_VIEW;
    const VrsObject *view = is_view ? VRS_OBJECT(vrs_element_load(member, element)) : NULL;
    if (view && view != views->pass->rate_view && view != views->pass->density_view)
        views->items[views->count++] = view;
    return views->count < VRS_COUNT(views->items);
}

static Views list_attachments(const VrsScenePass *pass) {
    Views views = {.pass = pass};
    if (pass->rendering)
        vrs_struct_visit(&vrs_type_VkRenderingInfo, pass->rendering, add_view, &views);
    else if (pass->render_pass)
        vrs_struct_visit(&vrs_type_VkFramebufferCreateInfo, VRS_OBJECT(pass->render_pass->framebuffer)->framebuffer,
                         add_view, &views);
    return views;
}

static void compare_map(VrsStepPair *pair, const char *name, const VrsObject *ours, const VrsObject *theirs) {
    const VrsSubject subject = vrs_subject("rate-image", ours ? VRS_OBJECT(ours->view->image) : NULL, "the %s", name);
    vrs_compare_views(pair, &subject, ours, theirs);
}

static void compare_attachments(VrsStepPair *pair) {
    const VrsScenePass *ours = pair->steps[VRS_NEW], *theirs = pair->steps[VRS_OLD];
    compare_map(pair, "rate image", ours->rate_view, theirs->rate_view);
    compare_map(pair, "density map", ours->density_view, theirs->density_view);
    const VrsSubject state = vrs_subject("state", NULL, "the render pass");
    if (ours->rendering && theirs->rendering) {
        vrs_compare_structs(pair, &state, &vrs_type_VkRenderingInfo, ours->rendering, theirs->rendering);
    } else if (ours->render_pass && theirs->render_pass) {
        vrs_compare_structs(pair, &state, &vrs_type_VkRenderPassBeginInfo, ours->render_pass, theirs->render_pass);
        vrs_compare_infos(pair, &state, VRS_OBJECT(ours->render_pass->renderPass),
                          VRS_OBJECT(theirs->render_pass->renderPass));
    }
    for (uint32_t i = 0; i < VRS_MIN(ours->density_offset_count, theirs->density_offset_count); i++) {
        const VrsSubject offset = vrs_subject("rate-image", NULL, "the density map's offset in layer %u", i);
        vrs_compare_structs(pair, &offset, &vrs_type_VkOffset2D, &ours->density_offsets[i],
                            &theirs->density_offsets[i]);
    }
    const Views now = list_attachments(ours), before = list_attachments(theirs);
    for (uint32_t i = 0; i < VRS_MIN(now.count, before.count); i++) {
        const VrsSubject subject = vrs_subject("attachment", VRS_OBJECT(now.items[i]->view->image), "attachment %u", i);
        vrs_compare_views(pair, &subject, now.items[i], before.items[i]);
    }
}

static void compare_push_constants(VrsStepPair *pair, VrsBound bound[VRS_SIDES],
                                   const VkPipelineLayoutCreateInfo *layout) {
    uint32_t end = 0;
    for (uint32_t i = 0; i < layout->pushConstantRangeCount; i++)
        end = VRS_MAX(end, layout->pPushConstantRanges[i].offset + layout->pPushConstantRanges[i].size);
    vrs_keep_changed_bytes(pair,
                           &(VrsChangedBytes){.subject = vrs_subject("constant", NULL, "the push constants"),
                                              .size = end,
                                              .bytes = {bound[VRS_NEW].push_constants, bound[VRS_OLD].push_constants},
                                              .pushes = bound[VRS_NEW].pushes});
}

static void compare_states(VrsStepPair *pair, const VrsBound bound[VRS_SIDES]) {
    for (uint32_t id = 0; id < VRS_COMMAND_COUNT; id++)
        for (int face = 0; face < 2; face++) {
            const VrsCommand *ours = bound[VRS_NEW].states[id][face], *theirs = bound[VRS_OLD].states[id][face];
            if ((!ours && !theirs) || !vrs_is_first_sight(pair, ours, theirs, id + 1, 0))
                continue;
            const VrsStructType *type = vrs_command_types[id].arguments;
            const VrsSubject subject = vrs_subject("state", NULL, "%s", type->name);
            if (vrs_are_both_there(pair, &subject, ours, theirs))
                vrs_compare_structs(pair, &subject, type, ours->arguments, theirs->arguments);
        }
}

static void compare_bound(VrsStepPair *pair, VrsBound bound[VRS_SIDES]) {
    const VrsObject *pipeline = bound[VRS_NEW].pipeline;
    vrs_compare_pipelines(pair, pipeline, bound[VRS_OLD].pipeline);
    if (!pipeline)
        return;
    const bool computes = pipeline->info_type == &vrs_type_VkComputePipelineCreateInfo;
    const VrsObject *layout = VRS_OBJECT(computes ? pipeline->compute->layout : pipeline->graphics->layout);
    if (layout)
        compare_push_constants(pair, bound, layout->pipeline_layout);
    for (uint32_t set = 0; layout && set < layout->pipeline_layout->setLayoutCount; set++)
        vrs_compare_set(pair, bound, set);
    if (computes)
        return;
    compare_states(pair, bound);
    vrs_compare_geometry(pair, bound);
}

static bool runs_shaders(VrsCommandId id) {
    return vrs_command_draws(id) || id == VRS_CMD_DISPATCH || id == VRS_CMD_DISPATCH_INDIRECT;
}

static bool mix_number(void *key, const VrsMember *member, void *element) {
    if (member->kind != VRS_MEMBER_HANDLE && strcmp(member->name, "firstInstance") != 0)
        *(uint64_t *)key = vrs_mix_key(*(uint64_t *)key, vrs_element_load(member, element));
    return true;
}

/* The draws, dispatches and clears of a step. */
typedef struct Actions {
    const VrsCommand **commands[VRS_SIDES];
    uint64_t *keys[VRS_SIDES];
    uint32_t counts[VRS_SIDES];
} Actions;

static uint64_t key_of_shaders(const VrsObject *pipeline) {
    uint64_t key = 0;
    for (uint32_t i = 0;
         pipeline->info_type == &vrs_type_VkGraphicsPipelineCreateInfo && i < pipeline->graphics->stageCount; i++)
        key = vrs_mix_text(key, VRS_OBJECT(pipeline->graphics->pStages[i].module)->shader->code.file);
    return key;
}

/* Draws are known by their shaders and arguments. But engines number their objects by firstInstance, so an added one
 * changes that in all later draws. */
static bool list_actions(Actions *actions, int side, const VrsScenePass *step) {
    actions->commands[side] = calloc(step->command_count + 1, sizeof(VrsCommand *));
    actions->keys[side] = calloc(step->command_count + 1, sizeof(uint64_t));
    if (!actions->commands[side] || !actions->keys[side])
        return false;
    uint64_t shaders = 0;
    for (const VrsCommand *command = step->commands; command < step->commands + step->command_count; command++) {
        if (command->id == VRS_CMD_BIND_PIPELINE)
            shaders = key_of_shaders(VRS_OBJECT(((const VrsCmdBindPipeline *)command->arguments)->pipeline));
        if (!runs_shaders(command->id) && command->id != VRS_CMD_CLEAR_ATTACHMENTS)
            continue;
        uint64_t *key = &actions->keys[side][actions->counts[side]];
        *key = vrs_mix_key(shaders, command->id);
        vrs_struct_visit(vrs_command_types[command->id].arguments, command->arguments, mix_number, key);
        actions->commands[side][actions->counts[side]++] = command;
    }
    return true;
}

static void compare_actions(VrsStepPair *pair, VrsBound bound[VRS_SIDES], const VrsCommand *ours,
                            const VrsCommand *theirs) {
    const VrsStructType *type = vrs_command_types[ours->id].arguments;
    const VrsSubject subject = vrs_subject(runs_shaders(ours->id) ? "command" : "state", NULL, "%s", type->name);
    if (ours->id != theirs->id) {
        vrs_note(pair, &subject, VRS_NO_STEP, "it was %s", vrs_command_types[theirs->id].arguments->name);
        return;
    }
    vrs_compare_structs(pair, &subject, type, ours->arguments, theirs->arguments);
    if (!runs_shaders(ours->id))
        return;
    if (type->members->kind == VRS_MEMBER_HANDLE) { /* each indirect command starts with its buffer and offset */
        const VrsCmdDispatchIndirect *now = ours->arguments, *before = theirs->arguments;
        const VrsSubject arguments = vrs_subject("command", VRS_OBJECT(now->buffer), "the indirect arguments");
        vrs_compare_slices(pair, &arguments,
                           (VrsBufferSlice[]){{VRS_OBJECT(now->buffer), now->offset, VK_WHOLE_SIZE},
                                              {VRS_OBJECT(before->buffer), before->offset, VK_WHOLE_SIZE}});
    }
    vrs_bind_until(&bound[VRS_NEW], pair->steps[VRS_NEW], ours);
    vrs_bind_until(&bound[VRS_OLD], pair->steps[VRS_OLD], theirs);
    compare_bound(pair, bound);
}

static void compare_matches(VrsStepPair *pair, const Actions *actions, const VrsMatch *matches, uint32_t count) {
    VrsBound bound[VRS_SIDES] = {0};
    uint32_t draws[VRS_SIDES] = {0};
    for (const VrsMatch *match = matches; match < matches + count && !pair->has_failed; match++) {
        const VrsCommand *commands[VRS_SIDES];
        for (int side = 0; side < VRS_SIDES; side++) {
            commands[side] = match->index[side] == VRS_UNPAIRED ? NULL : actions->commands[side][match->index[side]];
            draws[side] += commands[side] && vrs_command_draws(commands[side]->id);
        }
        const int side = commands[VRS_NEW] ? VRS_NEW : VRS_OLD;
        pair->draw = vrs_command_draws(commands[side]->id) ? draws[side] : 0;
        pair->label = commands[side]->label;
        const VrsSubject subject =
            vrs_subject("command", NULL, "%s", vrs_command_types[commands[side]->id].arguments->name);
        if (vrs_are_both_there(pair, &subject, commands[VRS_NEW], commands[VRS_OLD]))
            compare_actions(pair, bound, commands[VRS_NEW], commands[VRS_OLD]);
    }
}

static void compare_commands(VrsStepPair *pair) {
    Actions actions = {0};
    uint32_t count;
    VrsMatch *matches =
        list_actions(&actions, VRS_NEW, pair->steps[VRS_NEW]) && list_actions(&actions, VRS_OLD, pair->steps[VRS_OLD])
            ? vrs_align(actions.keys, actions.counts, &count)
            : NULL;
    if (matches)
        compare_matches(pair, &actions, matches, count);
    else
        vrs_pair_lacks_memory(pair);
    free(matches);
    for (int side = 0; side < VRS_SIDES; side++) {
        free(actions.commands[side]);
        free(actions.keys[side]);
    }
}

static void compare_whole_images(VrsStepPair *pair, const char *role, const VrsObject *ours, const VrsObject *theirs) {
    const VrsSubject subject = vrs_subject("texture", ours, "the %s", role);
    const VrsObject *const images[] = {ours, theirs};
    VkImageSubresourceRange ranges[VRS_SIDES];
    for (int side = 0; side < VRS_SIDES; side++) {
        const VkImageCreateInfo *info = &images[side]->image->info;
        ranges[side] = (VkImageSubresourceRange){vrs_format_block(info->format)->aspects, 0, info->mipLevels, 0,
                                                 info->arrayLayers};
    }
    vrs_compare_infos(pair, &subject, ours, theirs);
    vrs_compare_images(pair, &subject, images, ranges);
}

static const VrsObject *named_object(const VrsCommand *command, const char *name) {
    const VrsStructType *type = vrs_command_types[command->id].arguments;
    for (const VrsMember *member = type->members; member < type->members + type->member_count; member++)
        if (strcmp(member->name, name) == 0)
            return VRS_OBJECT(vrs_element_load(member, (const char *)command->arguments + member->offset));
    return NULL;
}

/* Bytes are copied as they are. So if all else is equal, they are what differs, as the result has shown. */
static void compare_transfer(VrsStepPair *pair) {
    static const char *const images[][2] = {
        {"srcImage", "source"}, {"dstImage", "destination"}, {"image", "destination"}};
    const VrsCommand *ours = pair->steps[VRS_NEW]->commands, *theirs = pair->steps[VRS_OLD]->commands;
    compare_actions(pair, NULL, ours, theirs);
    if (ours->id != theirs->id)
        return;
    for (size_t i = 0; i < VRS_COUNT(images); i++)
        if (named_object(ours, images[i][0]) && !json_array_size(pair->notes))
            compare_whole_images(pair, images[i][1], named_object(ours, images[i][0]),
                                 named_object(theirs, images[i][0]));
    const VrsObject *source = named_object(ours, "srcBuffer");
    if (json_array_size(pair->notes) || (!source && ours->id != VRS_CMD_UPDATE_BUFFER))
        return;
    const VrsSubject subject = vrs_subject(named_object(ours, "dstImage") ? "texture" : "buffer", NULL, "the source");
    const uint32_t writer = source && source->link_count ? source->links->step : VRS_NO_STEP;
    vrs_note(pair, &subject, writer, writer == VRS_NO_STEP ? "the program uploads other data" : "it holds other data");
}

void vrs_compare_inputs(VrsStepPair *pair) {
    const VrsScenePass *ours = pair->steps[VRS_NEW], *theirs = pair->steps[VRS_OLD];
    if (ours->kind == VRS_STEP_TRANSFER) {
        compare_transfer(pair);
    } else if (ours->kind != VRS_STEP_PRESENT) {
        compare_attachments(pair);
        compare_commands(pair);
    } else if (ours->target_count && theirs->target_count) {
        const VrsSubject subject = vrs_subject("attachment", NULL, "the presented image");
        vrs_compare_views(pair, &subject, ours->targets->view, theirs->targets->view);
    }
}
