#include "capture/pass/steps.h"

#include "base/array.h"
#include "schema/transfer.h"

#include <stdlib.h>
#include <string.h>

static bool add_step(VrsSteps *steps, VrsStep step) {
    if (steps->count == steps->capacity && !VRS_RESERVE(&steps->items, &steps->capacity, steps->count + 1))
        return false;
    steps->items[steps->count++] = step;
    return true;
}

static bool add_call(const VrsLayerDevice *device, const VrsCall *call, VrsStep step, VrsSteps *steps) {
    VrsPiece piece = {0};
    do {
        piece = vrs_piece_of_call(device, call, piece.next, &steps->arena);
        step.call = piece.meaning;
        step.recorded = piece.recorded;
        if (!step.call || !add_step(steps, step))
            return false;
        step.starts_anew = false;
    } while (piece.next);
    return true;
}

static bool add_buffer(const VrsLayerDevice *device, VkCommandBuffer handle, VrsStep step, VrsSteps *steps) {
    const VrsTracked *object = VRS_LOOK_UP(device, COMMAND_BUFFER, (uintptr_t)handle);
    if (!object)
        return true;
    const VrsRecording *recording = object->detail;
    step.recording = recording;
    step.starts_anew = true;
    step.primary = step.primary ? step.primary : recording;
    if (object->problem || recording->flaw)
        steps->flaws[step.buffer] = object->problem ? object->problem : recording->flaw;
    VrsTapePlace place = {0};
    for (const VrsCall *call; (call = vrs_next_call(recording, steps->list, &place));) {
        if (call->id != VRS_CALL_EXECUTE_COMMANDS) {
            if (!add_call(device, call, step, steps))
                return false;
            step.starts_anew = false;
            continue;
        }
        step.starts_anew = true;
        const VrsCmdExecuteCommands *execute = VRS_ARGUMENTS(call, ExecuteCommands);
        for (uint32_t i = 0; i < execute->commandBufferCount; i++)
            if (!add_buffer(device, execute->pCommandBuffers[i], step, steps))
                return false;
    }
    return true;
}

bool vrs_list_steps(const VrsLayerDevice *device, VkCommandBuffer *const *buffers, uint32_t count, VrsSteps *steps) {
    steps->flaws = vrs_arena_alloc(&steps->arena, count, sizeof *steps->flaws);
    for (uint32_t i = 0; steps->flaws && i < count; i++) {
        if (device->has_unseen_calls)
            steps->flaws[i] = "the program has more unknown commands than the layer can watch";
        if (!add_buffer(device, *buffers[i], (VrsStep){.buffer = i}, steps))
            return false;
    }
    return steps->flaws;
}

void vrs_free_steps(VrsSteps *steps) {
    free(steps->items);
    vrs_arena_free(&steps->arena);
    *steps = (VrsSteps){0};
}

typedef struct Scan {
    const VrsLayerDevice *device;
    VrsSteps *steps;
    VrsLabels *labels;
    VrsPassSpan **link; /* for the next one that is chosen */
    /* The state that a draw would have. */
    const VrsPipelineTraits *pipeline;
    VrsRateUse shader_rate_use[VRS_STAGE_COUNT]; /* of shader objects */
    VrsRateUse dynamic_rate_use;
    /* The pass at hand, if `span.begin` is set. */
    VrsPassSpan span;
    bool is_suspending, has_label;
} Scan;

static void note_attachment(void *context, const VrsAttachment *attachment) {
    if (attachment->role != VRS_ATTACHMENT_PLAIN)
        ((Scan *)context)->span.rate_use = VRS_HAS_RATE;
}

static void begin_pass(Scan *scan, const VrsStep *step) {
    const VkRenderingInfo *rendering = vrs_rendering_begin(step->call);
    const char *wanted = scan->device->settings->label;
    scan->is_suspending = rendering && rendering->flags & VK_RENDERING_SUSPENDING_BIT;
    if (scan->span.begin)
        return;
    scan->span = (VrsPassSpan){.begin = step, .name = vrs_join_labels(scan->labels, &scan->steps->arena)};
    scan->has_label = !*wanted || vrs_labels_contain(scan->labels, wanted);
    vrs_visit_attachments(scan->device, step->call, note_attachment, scan);
}

/* For a pass without labels: what the program calls its framebuffer, or else its render pass. */
static const char *name_by_objects(const Scan *scan) {
    const VkRenderPassBeginInfo *begin = vrs_render_pass_begin(scan->span.begin->call);
    const VrsTracked *framebuffer = begin ? VRS_LOOK_UP(scan->device, FRAMEBUFFER, begin->framebuffer) : NULL;
    const VrsTracked *render_pass = begin ? VRS_LOOK_UP(scan->device, RENDER_PASS, begin->renderPass) : NULL;
    return framebuffer && framebuffer->name ? framebuffer->name : render_pass ? render_pass->name : NULL;
}

static bool choose(Scan *scan, const VrsPassSpan *span) {
    if (!(*scan->link = vrs_arena_copy(&scan->steps->arena, span, sizeof *span)))
        return false;
    scan->link = &(*scan->link)->next;
    return true;
}

static bool end_pass(Scan *scan, const VrsStep *step) {
    if (scan->is_suspending || !scan->span.begin)
        return true;
    scan->span.end = step;
    if (scan->has_label && (scan->span.rate_use || scan->device->settings->all_passes)) {
        scan->span.name = scan->span.name ? scan->span.name : name_by_objects(scan);
        if (!choose(scan, &scan->span))
            return false;
    }
    scan->span.begin = NULL;
    return true;
}

static void bind_pipeline(Scan *scan, const VrsCmdBindPipeline *bind) {
    if (bind->pipelineBindPoint != VK_PIPELINE_BIND_POINT_GRAPHICS)
        return;
    const VrsTracked *pipeline = VRS_LOOK_UP(scan->device, PIPELINE, bind->pipeline);
    scan->pipeline = pipeline ? pipeline->detail : NULL;
    memset(scan->shader_rate_use, 0, sizeof scan->shader_rate_use);
}

static void bind_shaders(Scan *scan, const VrsCmdBindShadersEXT *bind) {
    for (uint32_t i = 0; i < bind->stageCount; i++) {
        const VrsStage stage = vrs_stage_index(bind->pStages[i]);
        if (stage == VRS_STAGE_COUNT)
            continue;
        const VrsTracked *shader = bind->pShaders ? VRS_LOOK_UP(scan->device, SHADER_EXT, bind->pShaders[i]) : NULL;
        scan->shader_rate_use[stage] = shader ? ((const VrsShaderObject *)shader->detail)->traits.rate_use : 0;
        scan->pipeline = NULL;
    }
}

/* Without a pipeline, shader objects draw, whose state is all dynamic. */
static void note_draw(Scan *scan) {
    const VrsPipelineTraits *pipeline = scan->pipeline;
    if (pipeline)
        scan->span.rate_use |= pipeline->rate_use;
    for (int i = 0; !pipeline && i < VRS_STAGE_COUNT; i++)
        scan->span.rate_use |= scan->shader_rate_use[i];
    if (!pipeline || pipeline->has_dynamic_rate)
        scan->span.rate_use |= scan->dynamic_rate_use;
}

static void note_label(Scan *scan, const VrsCall *call) {
    const char *label = vrs_follow_label(scan->labels, call);
    if (label && scan->span.begin) {
        scan->has_label |= strstr(label, scan->device->settings->label) != NULL;
        scan->span.name = scan->span.name ? scan->span.name : label;
    }
}

VrsCommandId vrs_transfer_command(VrsCallId id) {
    switch (id) {
    case VRS_CALL_COPY_BUFFER_2: return VRS_CMD_COPY_BUFFER;
    case VRS_CALL_COPY_IMAGE_2: return VRS_CMD_COPY_IMAGE;
    case VRS_CALL_BLIT_IMAGE_2: return VRS_CMD_BLIT_IMAGE;
    case VRS_CALL_RESOLVE_IMAGE_2: return VRS_CMD_RESOLVE_IMAGE;
    case VRS_CALL_COPY_BUFFER_TO_IMAGE_2: return VRS_CMD_COPY_BUFFER_TO_IMAGE;
    case VRS_CALL_COPY_IMAGE_TO_BUFFER_2: return VRS_CMD_COPY_IMAGE_TO_BUFFER;
    default:
        return vrs_command_transfers(vrs_call_kinds[id].scene_id) ? vrs_call_kinds[id].scene_id : VRS_COMMAND_COUNT;
    }
}

/* Work that a scene cannot hold is chosen too, so that the capture says what it lacks. */
static bool choose_other_work(Scan *scan, const VrsStep *step) {
    const VrsCallId id = step->call->id;
    const char *name = vrs_call_kinds[id].name;
    const bool dispatches = strstr(name, "Dispatch") || strstr(name, "TraceRays") || strstr(name, "codeVideo") ||
                            strstr(name, "ExecuteGenerated");
    if (!dispatches && vrs_transfer_command(id) == VRS_COMMAND_COUNT && !strstr(name, "CopyQueryPoolResults"))
        return true;
    return choose(scan, &(VrsPassSpan){NULL, step, step, vrs_join_labels(scan->labels, &scan->steps->arena),
                                       dispatches ? VRS_STEP_DISPATCH : VRS_STEP_TRANSFER});
}

static bool scan_step(Scan *scan, const VrsStep *step) {
    const VrsCall *call = step->call;
    const VrsCmdSetFragmentShadingRateKHR *size = VRS_ARGUMENTS(call, SetFragmentShadingRateKHR);
    const VrsCmdSetFragmentShadingRateEnumNV *rate = VRS_ARGUMENTS(call, SetFragmentShadingRateEnumNV);
    /* A command that is missing from the list may have been a draw. */
    if (vrs_call_kinds[call->id].draws || scan->steps->flaws[step->buffer])
        note_draw(scan);
    switch (call->id) {
    case VRS_CALL_BEGIN_RENDER_PASS:
    case VRS_CALL_BEGIN_RENDER_PASS_2:
    case VRS_CALL_BEGIN_RENDERING: begin_pass(scan, step); break;
    case VRS_CALL_END_RENDER_PASS:
    case VRS_CALL_END_RENDER_PASS_2:
    case VRS_CALL_END_RENDERING: return end_pass(scan, step);
    case VRS_CALL_BIND_PIPELINE: bind_pipeline(scan, VRS_ARGUMENTS(call, BindPipeline)); break;
    case VRS_CALL_BIND_SHADERS_EXT: bind_shaders(scan, VRS_ARGUMENTS(call, BindShadersEXT)); break;
    case VRS_CALL_SET_FRAGMENT_SHADING_RATE_KHR:
        scan->dynamic_rate_use =
            vrs_rate_use(*size->pFragmentSize, VK_FRAGMENT_SHADING_RATE_1_INVOCATION_PER_PIXEL_NV, size->combinerOps);
        break;
    case VRS_CALL_SET_FRAGMENT_SHADING_RATE_ENUM_NV:
        scan->dynamic_rate_use = vrs_rate_use((VkExtent2D){1, 1}, rate->shadingRate, rate->combinerOps);
        break;
    default: note_label(scan, call);
    }
    return scan->span.begin || !scan->device->settings->whole_frames || choose_other_work(scan, step);
}

bool vrs_choose_passes(const VrsLayerDevice *device, VrsSteps *steps, VrsLabels *labels, uint32_t frame) {
    Scan scan = {.device = device, .steps = steps, .labels = labels, .link = &steps->chosen};
    const bool is_chosen_frame = vrs_frames_are_chosen(device->settings, frame, frame);
    for (size_t i = 0; i < steps->count; i++)
        if (!is_chosen_frame)
            vrs_follow_label(labels, steps->items[i].call);
        else if (!scan_step(&scan, &steps->items[i]))
            return false;
    return true;
}
