#include "capture/submission/twins.h"

#include "capture/pass/pass.h"

/* A chosen pass that is to be captured. */
typedef struct Capture {
    struct Capture *next;
    const VrsPassSpan *span;
    VrsPendingPass *pass;
} Capture;

typedef struct Submission {
    VrsLayerDevice *device;
    uint32_t frame;
    VrsSteps steps;
    VrsJob *job;
    VkCommandBuffer *twins; /* by primary command buffer: the job's own that stands in for it, or a null handle */
    Capture *captures, **last_capture;
    const VrsStep *buffer_start;       /* the first step of the command buffer at hand */
    VrsBoundState *graphics, *compute; /* while twins are recorded: most submissions need nothing so large */
    VrsPassBuilder builder;
} Submission;

/* A twin has the commands of secondary command buffers inline: to execute those in a second primary would make the
 * program's own invalid. */
static void replay(const VrsLayerDevice *device, VkCommandBuffer twin, const VrsStep *step) {
    static const VkSubpassBeginInfo inline_contents = {VK_STRUCTURE_TYPE_SUBPASS_BEGIN_INFO};
    const VrsDensitySnapshot *snapshot = vrs_step_snapshot(step);
    const VrsCall *call = snapshot ? snapshot->stand_in : step->recorded;
    const VrsCallKind *kind = &vrs_call_kinds[call->id];
    if (call->id == VRS_CALL_BEGIN_RENDER_PASS) {
        kind->replay(device, twin, &(VrsCmdBeginRenderPass){vrs_render_pass_begin(call), VK_SUBPASS_CONTENTS_INLINE});
    } else if (call->id == VRS_CALL_BEGIN_RENDER_PASS_2) {
        kind->replay(device, twin, &(VrsCmdBeginRenderPass2){vrs_render_pass_begin(call), &inline_contents});
    } else if (call->id == VRS_CALL_NEXT_SUBPASS) {
        kind->replay(device, twin, &(VrsCmdNextSubpass){VK_SUBPASS_CONTENTS_INLINE});
    } else if (call->id == VRS_CALL_NEXT_SUBPASS_2) {
        kind->replay(device, twin,
                     &(VrsCmdNextSubpass2){&inline_contents, VRS_ARGUMENTS(call, NextSubpass2)->pSubpassEndInfo});
    } else if (call->id == VRS_CALL_BEGIN_RENDERING) {
        VkRenderingInfo info = *vrs_rendering_begin(call);
        info.flags &= ~VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT;
        kind->replay(device, twin, &(VrsCmdBeginRendering){&info});
    } else if (call->id == VRS_CALL_PREPROCESS_GENERATED_COMMANDS_EXT) {
        kind->replay(device, twin,
                     &(VrsCmdPreprocessGeneratedCommandsEXT){
                         VRS_ARGUMENTS(call, PreprocessGeneratedCommandsEXT)->pGeneratedCommandsInfo, twin});
    } else {
        kind->replay(device, twin, call->arguments);
    }
}

/* The layer's own dispatches bind a pipeline, push constants and a set. The last also ends all use of descriptor
 * buffers, so those are bound again for every bind point. */
static bool is_undone_by_dispatch(const VrsLayerDevice *device, const VrsCall *call) {
    /* Those that have a bind point have it first. */
    const VkPipelineBindPoint *point = (const VkPipelineBindPoint *)call->arguments;
    switch (call->id) {
    case VRS_CALL_PUSH_CONSTANTS:
    case VRS_CALL_BIND_DESCRIPTOR_BUFFERS_EXT:
    case VRS_CALL_SET_DESCRIPTOR_BUFFER_OFFSETS_EXT:
    case VRS_CALL_BIND_DESCRIPTOR_BUFFER_EMBEDDED_SAMPLERS_EXT: return true;
    case VRS_CALL_BIND_DESCRIPTOR_SETS:
    case VRS_CALL_PUSH_DESCRIPTOR_SET_KHR:
        return device->has_descriptor_buffers || *point == VK_PIPELINE_BIND_POINT_COMPUTE;
    case VRS_CALL_BIND_PIPELINE: return *point == VK_PIPELINE_BIND_POINT_COMPUTE;
    default: return false;
    }
}

static void rebind_compute_shader(const VrsLayerDevice *device, VkCommandBuffer twin,
                                  const VrsCmdBindShadersEXT *bind) {
    for (uint32_t i = 0; i < bind->stageCount; i++)
        if (bind->pStages[i] == VK_SHADER_STAGE_COMPUTE_BIT)
            vrs_call_kinds[VRS_CALL_BIND_SHADERS_EXT].replay(
                device, twin,
                &(VrsCmdBindShadersEXT){1, &bind->pStages[i], bind->pShaders ? &bind->pShaders[i] : NULL});
}

static void restore_compute_state(Submission *submission, const VrsStep *now) {
    const VkCommandBuffer twin = submission->twins[now->buffer];
    for (const VrsStep *step = submission->buffer_start; submission->builder.has_dispatched && step < now; step++)
        if (step->call->id == VRS_CALL_BIND_SHADERS_EXT)
            rebind_compute_shader(submission->device, twin, VRS_ARGUMENTS(step->call, BindShadersEXT));
        else if (is_undone_by_dispatch(submission->device, step->call))
            replay(submission->device, twin, step);
    submission->builder.has_dispatched = false;
}

/* What a submitted command does to buffers and images. */
static void follow_resources(const Submission *submission, const VrsStep *step) {
    vrs_follow_barriers(submission->device, step->call, step->recording->family);
    vrs_follow_descriptor_writes(submission->device, step->call, submission->job ? submission->job->serial : 0);
}

static void begin_capture(Submission *submission, const Capture *capture, const VrsStep *step) {
    VRS_ASSERT(!submission->builder.pass && submission->twins[step->buffer]);
    VrsPassBuilder *builder = &submission->builder;
    *builder = (VrsPassBuilder){submission->device, submission->job, capture->pass, capture->span};
    if (!vrs_capture_inputs(builder,
                            capture->span->kind == VRS_STEP_DISPATCH ? submission->compute : submission->graphics,
                            submission->twins[step->buffer]))
        vrs_give_up_pass(submission->device, capture->pass, builder->error.message);
    restore_compute_state(submission, step);
}

static void end_capture(Submission *submission, const VrsStep *step) {
    VrsPassBuilder *builder = &submission->builder;
    if (builder->pass->json && !vrs_capture_results(builder, submission->twins[step->buffer]))
        vrs_give_up_pass(submission->device, builder->pass, builder->error.message);
    restore_compute_state(submission, step);
    vrs_finish_builder(builder);
}

static void record_twins(Submission *submission) {
    const VrsSteps *steps = &submission->steps;
    const Capture *capture = submission->captures;
    for (const VrsStep *step = steps->items; step < steps->items + steps->count; step++) {
        if (!submission->buffer_start || step->buffer != submission->buffer_start->buffer) {
            submission->buffer_start = step;
            *submission->graphics = (VrsBoundState){VK_PIPELINE_BIND_POINT_GRAPHICS};
            *submission->compute = (VrsBoundState){VK_PIPELINE_BIND_POINT_COMPUTE};
        }
        if (step->starts_anew)
            vrs_forget_rate(submission->graphics);
        if (capture && step == capture->span->begin)
            begin_capture(submission, capture, step);
        if (submission->twins[step->buffer])
            replay(submission->device, submission->twins[step->buffer], step);
        vrs_follow_state(submission->device, submission->graphics, step->call, &submission->steps.arena);
        if (submission->device->settings->whole_frames)
            vrs_follow_state(submission->device, submission->compute, step->call, &submission->steps.arena);
        follow_resources(submission, step);
        if (capture && step == capture->span->end) {
            end_capture(submission, step);
            capture = capture->next;
        }
    }
}

static bool make_twin(Submission *submission, const VrsStep *step) {
    if (!submission->job)
        submission->job = vrs_create_job(submission->device, step->recording->family);
    VkCommandBuffer *twin = &submission->twins[step->buffer];
    if (submission->job && !*twin)
        *twin = vrs_begin_job_commands(submission->device, submission->job);
    return *twin;
}

static bool add_capture(Submission *submission, const VrsPassSpan *span, VrsPassTitle title) {
    if (!make_twin(submission, span->begin) || !make_twin(submission, span->end))
        return false;
    Capture *capture = vrs_arena_alloc(&submission->steps.arena, 1, sizeof *capture);
    VrsPendingPass *pass = capture ? vrs_add_pass(submission->job, &title) : NULL;
    if (!pass)
        return false;
    *capture = (Capture){.span = span, .pass = pass};
    *submission->last_capture = capture;
    submission->last_capture = &capture->next;
    return true;
}

static void list_pass(Submission *submission, const VrsPassSpan *span) {
    VrsStore *store = submission->device->store;
    VrsPassTitle title = {span->kind, .frame = submission->frame, .uses_rates = span->rate_use == VRS_HAS_RATE,
                          .name = span->name};
    if (!vrs_store_reserve(store, &title))
        return;
    for (uint32_t buffer = span->begin->buffer; buffer <= span->end->buffer; buffer++)
        if (submission->steps.flaws[buffer]) {
            VrsError error;
            vrs_fail(&error, "its command buffer cannot be recorded again: %s", submission->steps.flaws[buffer]);
            vrs_store_problem(store, &title, error.message);
            return;
        }
    if (!add_capture(submission, span, title))
        vrs_store_loss(store, &title, VRS_OUT_OF_MEMORY);
}

/* Puts the twins in place of the program's command buffers, or else drops the job. */
static void substitute_twins(Submission *submission, VkCommandBuffer *const *buffers, uint32_t count) {
    bool are_recorded = true, has_pass = false;
    for (uint32_t i = 0; i < count; i++)
        are_recorded &=
            !submission->twins[i] || submission->device->next.EndCommandBuffer(submission->twins[i]) == VK_SUCCESS;
    for (const Capture *capture = submission->captures; capture; capture = capture->next)
        has_pass |= capture->pass->json != NULL;
    if (!are_recorded || !has_pass) {
        vrs_abandon_job(submission->device, submission->job, "the driver failed to record the layer's commands");
        submission->job = NULL;
    }
    for (uint32_t i = 0; submission->job && i < count; i++)
        if (submission->twins[i])
            *buffers[i] = submission->twins[i];
}

/* Lists all calls only if their outline shows a pass to capture, or in a whole frame. */
static bool choose_passes(Submission *submission, VrsLabels *labels, VkCommandBuffer *const *buffers, uint32_t count) {
    const VrsLayerDevice *device = submission->device;
    VrsSteps *steps = &submission->steps;
    VrsLabels at_start;
    vrs_copy_labels(&at_start, labels);
    steps->list = VRS_OUTLINE;
    if (!vrs_list_steps(device, buffers, count, steps) || !vrs_choose_passes(device, steps, labels, submission->frame))
        return false;
    if (!steps->chosen && !vrs_takes_whole_frame(device->settings, submission->frame))
        return true;
    vrs_free_steps(steps);
    steps->list = VRS_ALL_CALLS;
    return vrs_list_steps(device, buffers, count, steps) &&
           vrs_choose_passes(device, steps, &at_start, submission->frame);
}

static bool examine(Submission *submission, VkQueue handle, VkCommandBuffer *const *buffers, uint32_t count) {
    VrsLayerDevice *device = submission->device;
    VrsSteps *steps = &submission->steps;
    VrsQueue *queue = vrs_find_queue(device, handle);
    if (!queue || !choose_passes(submission, &queue->labels, buffers, count) ||
        !(submission->twins = vrs_arena_alloc(&steps->arena, count, sizeof *submission->twins)))
        return false;
    submission->last_capture = &submission->captures;
    for (const VrsPassSpan *span = steps->chosen; span && !device->has_enough; span = span->next)
        list_pass(submission, span);
    if (submission->job) {
        VrsBoundState graphics, compute;
        submission->graphics = &graphics;
        submission->compute = &compute;
        record_twins(submission);
        submission->graphics = submission->compute = NULL;
        substitute_twins(submission, buffers, count);
    } else {
        for (size_t i = 0; i < steps->count; i++)
            follow_resources(submission, &steps->items[i]);
    }
    return true;
}

bool vrs_examine_submission(VrsLayerDevice *device, VkQueue queue, VkCommandBuffer *const *buffers, uint32_t count,
                            VrsJob **job) {
    Submission submission = {.device = device, .frame = device->frame};
    pthread_mutex_lock(&device->lock);
    const bool is_examined = examine(&submission, queue, buffers, count);
    pthread_mutex_unlock(&device->lock);
    vrs_free_steps(&submission.steps);
    *job = submission.job;
    return is_examined;
}
