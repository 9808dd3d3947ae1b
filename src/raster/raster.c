/* Checking and queueing a subpass's draws and clears. */
#include "raster/raster.h"

#include "base/error.h"
#include "raster/choices.h"
#include "raster/team.h"
#include "raster/variations.h"

#include <stdlib.h>
#include <string.h>

enum { QUEUE_BYTES = 32 << 20, RECENT_PLANS = 16, CHUNK_PRIMITIVES = 4096 };

struct VrsRaster {
    VrsSubpass subpass;
    VrsTeam team;
    VrsPool pool; /* jobs, plans and uniforms, until the queue is flushed */
    const VrsPlan *plans[RECENT_PLANS];
    uint32_t plan_count;
    VrsRateTables rate_tables;
    const VrsBufferRange *vertex_buffers; /* of the last draw */
    uint32_t draw_count;
    VrsError refusal;
    VrsQueue queue;
};

VrsRaster *vrs_raster_create(VrsIsa isa) {
    VrsRaster *raster = calloc(1, sizeof *raster);
    if (!raster || !vrs_team_init(&raster->team, &raster->subpass)) {
        free(raster);
        return NULL;
    }
    VrsSubpass *subpass = &raster->subpass;
    subpass->isa = isa;
    subpass->vertex = vrs_vertex_kernels(isa);
    subpass->setup = vrs_setup_kernels(isa);
    subpass->cover = vrs_cover_kernels(isa);
    subpass->interpolate = vrs_interpolate_kernels(isa);
    subpass->output = vrs_output_kernels(isa);
    vrs_lay_out_sizes(subpass->sizes);
    vrs_watch_init(&subpass->watch);
    return raster;
}

void vrs_raster_destroy(VrsRaster *raster) {
    if (!raster)
        return;
    vrs_team_finish(&raster->team);
    vrs_pool_free(&raster->pool);
    free(raster->subpass.density.codes);
    free(raster);
}

/* The cause is in raster->refusal. */
static bool refuse(VrsRaster *raster) {
    return vrs_give_up(&raster->subpass, VRS_REFUSED, 0);
}

static bool out_of_memory(VrsRaster *raster) {
    return vrs_give_up(&raster->subpass, VRS_OUT_OF_MEMORY, 0);
}

static bool holds_render_area(const VrsSubpass *subpass, const VrsSurface *surface) {
    const VkRect2D area = subpass->info.area;
    return area.offset.x + area.extent.width <= surface->width &&
           area.offset.y + area.extent.height <= surface->height && subpass->layer_count <= surface->layers;
}

static const char *fault_of(const VrsSubpass *subpass, const VrsAttachment *attachment) {
    const VrsSurface *surface = &attachment->surface, *resolve = &attachment->resolve;
    const VrsFormat *format = vrs_format(surface->format);
    if (!format || format->decode_block || surface->texel_bytes > 16)
        return "has a format that cannot be drawn to";
    if (!holds_render_area(subpass, surface) || (resolve->data && !holds_render_area(subpass, resolve)))
        return "is smaller than the render area, or has fewer layers than the pass";
    if (surface->samples != subpass->samples || surface->samples > VRS_MAX_SAMPLES)
        return "has another sample count than the first";
    if (resolve->data && resolve->texel_bytes != surface->texel_bytes)
        return "has another format than its resolve attachment";
    return NULL;
}

static bool find_attachments(VrsRaster *raster) {
    VrsSubpass *subpass = &raster->subpass;
    const VrsPassInfo *info = &subpass->info;
    subpass->samples = 0;
    for (uint32_t index = 0; index < VRS_ATTACHMENT_COUNT; index++) {
        const VrsAttachment *attachment = index == VRS_DEPTH_INDEX     ? &info->depth
                                          : index == VRS_STENCIL_INDEX ? &info->stencil
                                          : index < info->color_count  ? &info->colors[index]
                                                                       : NULL;
        subpass->attachments[index] = attachment && attachment->surface.data ? attachment : NULL;
        if (!subpass->attachments[index])
            continue;
        subpass->samples = subpass->samples ? subpass->samples : attachment->surface.samples;
        const char *fault = fault_of(subpass, attachment);
        if (!fault && index >= VRS_DEPTH_INDEX && attachment->surface.texel_bytes > 4)
            fault = "has a colour format";
        if (!fault)
            continue;
        if (index < VRS_DEPTH_INDEX)
            vrs_fail(&raster->refusal, "colour attachment %u %s", index, fault);
        else
            vrs_fail(&raster->refusal, "the depth or stencil attachment %s", fault);
        return refuse(raster);
    }
    return true;
}

static uint32_t resampled_attachments(const VrsSubpass *subpass) {
    const VrsPassInfo *info = &subpass->info;
    const bool all = info->controls.choices && info->controls.choices->resamples_loads;
    uint32_t resampled = 0;
    for (uint32_t index = 0; info->density.texels && index < VRS_ATTACHMENT_COUNT; index++) {
        const VrsAttachment *attachment = subpass->attachments[index];
        if (attachment && attachment->reloaded &&
            (all || (attachment->surface.subsampled && info->device->density2_properties.subsampledLoads)))
            resampled |= 1u << index;
    }
    return resampled;
}

void vrs_raster_begin(VrsRaster *raster, const VrsPassInfo *pass) {
    VrsSubpass *subpass = &raster->subpass;
    VrsPassInfo *info = &subpass->info;
    *info = *pass;
    info->area =
        vrs_intersect_rects(pass->area, (VkRect2D){.extent = {VRS_MAX_FRAMEBUFFER_SIZE, VRS_MAX_FRAMEBUFFER_SIZE}});
    subpass->layer_count = pass->view_mask ? vrs_log2(pass->view_mask) + 1 : VRS_MIN(pass->layers, UINT16_MAX);
    subpass->tiles_across = (uint32_t)vrs_divide_up(info->area.offset.x + info->area.extent.width, VRS_TILE_SIZE);
    subpass->tiles_down = (uint32_t)vrs_divide_up(info->area.offset.y + info->area.extent.height, VRS_TILE_SIZE);
    subpass->begun = false;
    subpass->failure = VRS_NO_FAILURE;
    raster->draw_count = pass->first_draw;
    if (!find_attachments(raster))
        return;
    subpass->resampled = resampled_attachments(subpass);
    if (info->density.texels) {
        info->rate_attachment.data = NULL; /* a device enables one or the other */
        if (!vrs_find_density_areas(&subpass->density, info, subpass->layer_count))
            out_of_memory(raster);
    }
    if (!vrs_watch_begin(&subpass->watch, info))
        out_of_memory(raster);
    const VrsChoices *choices = info->controls.choices;
    if (choices)
        vrs_poison_attachments(info);
    if (choices && choices->rate_attachment && info->rate_attachment.data)
        choices->rate_attachment(choices->user,
                                 &(VrsRateAttachment){info->rate_texel_size,
                                                      {info->rate_attachment.width, info->rate_attachment.height},
                                                      info,
                                                      vrs_attachment_value_at});
}

static void flush(VrsRaster *raster, bool last) {
    vrs_team_run(&raster->team, &raster->queue, last);
    vrs_pool_reset(&raster->pool);
    raster->plan_count = 0;
    raster->vertex_buffers = NULL;
}

void vrs_raster_flush(VrsRaster *raster) {
    if (raster->queue.chunk_count || !raster->subpass.begun)
        flush(raster, false);
}

bool vrs_raster_end(VrsRaster *raster, VrsError *error) {
    VrsSubpass *subpass = &raster->subpass;
    flush(raster, true);
    vrs_watch_end(&subpass->watch);
    free(subpass->density.codes);
    subpass->density.codes = NULL;
    switch ((VrsFailure)subpass->failure) {
    case VRS_OUT_OF_MEMORY: return vrs_fail_memory(error);
    case VRS_ENDLESS_SHADER:
        return vrs_fail(error, "draw %u: a shader ran past the loop budget; one of its loops may never end",
                        subpass->failed_draw);
    case VRS_REFUSED: return vrs_fail(error, "%s", raster->refusal.message);
    default: return true;
    }
}

/* A draw that fills the queue goes on after it has been run, so its job stays in the pool. */
static void queue_chunk(VrsRaster *raster, VrsChunk chunk) {
    VrsQueue *queue = &raster->queue;
    queue->chunks[queue->chunk_count++] = chunk;
    if (queue->chunk_count == VRS_MAX_QUEUED)
        vrs_team_run(&raster->team, queue, false);
}

static VrsJob *new_job(VrsRaster *raster) {
    if (vrs_pool_used(&raster->pool) > QUEUE_BYTES)
        flush(raster, false);
    return VRS_POOL_NEW(&raster->pool, VrsJob, 1);
}

void vrs_raster_clear(VrsRaster *raster, const VkClearAttachment *what, const VkClearRect *where) {
    const VkRect2D rect = vrs_intersect_rects(where->rect, raster->subpass.info.area);
    if (!rect.extent.width || vrs_has_failed(&raster->subpass))
        return;
    VrsJob *job = new_job(raster);
    if (!job) {
        out_of_memory(raster);
        return;
    }
    *job = (VrsJob){.clear = {*what, {rect, where->baseArrayLayer, where->layerCount}}};
    queue_chunk(raster, (VrsChunk){job});
}

static uint32_t choice_traits(const VrsPlan *plan, const VrsDraw *draw) {
    const uint32_t corners =
        draw->stages[VRS_STAGE_GEOMETRY] ? plan->linkage.last->geometry.output_corners : vrs_corner_count(draw);
    const bool lines =
        corners == 2 || (corners == 3 && plan->state.pre_raster.rasterization.polygon_mode == VK_POLYGON_MODE_LINE);
    const bool centroid = vrs_has_inputs_at(&plan->linkage, VRS_GROUP_CENTROID) ||
                          plan->linkage.fragment_traits & VRS_SHADER_INTERPOLATES;
    return (lines ? VRS_DRAW_LINES : 0) |
           (plan->state.output.multisample.alpha_to_coverage ? VRS_DRAW_ALPHA_TO_COVERAGE : 0) |
           (centroid ? VRS_DRAW_CENTROID : 0) |
           (plan->state.output.multisample.samples > 1 ? VRS_DRAW_MULTISAMPLED : 0);
}

/* NULL if the draw is left out, or memory runs out. The diff may choose each draw's rates, so it shares no plans. */
static const VrsPlan *find_plan(VrsRaster *raster, const VrsDraw *draw) {
    const VrsPassInfo *info = &raster->subpass.info;
    const VrsChoices *choices = info->controls.choices;
    const uint32_t recent = VRS_MIN(raster->plan_count, RECENT_PLANS);
    for (uint32_t age = 1; !choices && age <= recent; age++) {
        const VrsPlan *plan = raster->plans[(raster->plan_count - age) % RECENT_PLANS];
        if (vrs_plan_serves(plan, draw))
            return plan;
    }
    VrsPlan *plan = vrs_plan_create(&raster->pool, info, draw, recent ? raster->plans[0] : NULL);
    if (!plan) {
        out_of_memory(raster);
        return NULL;
    }
    if (choices && choices->draw &&
        !choices->draw(choices->user, raster->draw_count, choice_traits(plan, draw), draw->label))
        return NULL;
    vrs_plan_rates(plan, info, raster->draw_count, &raster->rate_tables);
    raster->queue.row_count = VRS_MAX(raster->queue.row_count, plan->linkage.row_count);
    return raster->plans[raster->plan_count++ % RECENT_PLANS] = plan;
}

static bool keep_inputs(VrsRaster *raster, VrsJob *job) {
    VrsDraw *draw = &job->draw;
    const size_t buffer_bytes = VRS_MAX_VERTEX_INPUTS * sizeof *draw->vertex_buffers;
    if (!raster->vertex_buffers || memcmp(raster->vertex_buffers, draw->vertex_buffers, buffer_bytes) != 0)
        raster->vertex_buffers = vrs_pool_copy(&raster->pool, draw->vertex_buffers, buffer_bytes);
    VrsBindings *bindings = vrs_pool_copy(&raster->pool, draw->bindings, sizeof *bindings);
    const VrsChoices *choices = raster->subpass.info.controls.choices;
    if (bindings && choices) {
        bindings->lod_bias = choices->lod_bias;
        bindings->shader_error = choices->shader_error;
        bindings->seed = choices->seed;
        bindings->poison = choices->poison;
        bindings->stores = choices->stores;
        bindings->anisotropy = choices->anisotropy;
        bindings->probe_shift = choices->probe_shift;
        bindings->other_derivatives = choices->other_derivatives;
    }
    draw->state = &job->plan->state;
    draw->vertex_buffers = raster->vertex_buffers;
    draw->bindings = bindings;
    bool kept = bindings && draw->vertex_buffers;
    const VrsProgram *const *programs = draw->stages;
    for (int stage = 0; kept && stage < VRS_STAGE_COUNT; stage++)
        if (programs[stage])
            kept = (job->uniforms[stage] =
                        vrs_pool_alloc(&raster->pool, vrs_program_interface(programs[stage])->uniform_bytes, 64));
    return kept || out_of_memory(raster);
}

/* How many input primitives a chunk may have; 0 if a geometry shader emits too much from one. */
static uint32_t chunk_capacity(const VrsDraw *draw) {
    uint64_t vertices = vrs_corner_count(draw);
    if (draw->stages[VRS_STAGE_GEOMETRY]) {
        const VrsInterface *stage = vrs_program_interface(draw->stages[VRS_STAGE_GEOMETRY]);
        vertices = VRS_MAX(vertices, (uint64_t)stage->geometry.invocations * VRS_MAX(stage->geometry.max_vertices, 1));
    }
    return (uint32_t)VRS_MIN(CHUNK_PRIMITIVES, VRS_CHUNK_VERTICES / vertices);
}

static const char *fault_of_draw(const VrsSubpass *subpass, const VrsDraw *draw) {
    const uint32_t samples = draw->state->output.multisample.samples;
    if ((uint32_t)draw->state->vertex_input.topology >= VK_PRIMITIVE_TOPOLOGY_PATCH_LIST)
        return "its topology is not supported";
    if (!samples || samples > VRS_MAX_SAMPLES || (subpass->samples && samples != subpass->samples))
        return "rasterizationSamples is not the sample count of the attachments";
    if (!chunk_capacity(draw))
        return "its geometry shader may emit more vertices than the device's limits allow";
    if ((uint64_t)draw->count * draw->instance_count > UINT32_MAX)
        return "it has more than 2^32 vertices through all its instances";
    return NULL;
}

static void queue_view(VrsRaster *raster, const VrsJob *job, uint32_t view) {
    const VrsDraw *draw = &job->draw;
    const uint32_t total = job->primitives_per_instance * draw->instance_count, capacity = chunk_capacity(draw);
    VrsChunk chunk = {job, vrs_first_cursor(draw), .view = view};
    for (; chunk.first_primitive < total && !vrs_has_failed(&raster->subpass);
         chunk.first_primitive += chunk.primitive_count) {
        vrs_cursor_skip(&chunk.cursor, draw, chunk.primitive_count);
        chunk.primitive_count = VRS_MIN(capacity, total - chunk.first_primitive);
        queue_chunk(raster, chunk);
    }
    if (draw->counters) {
        draw->counters->input_vertices += (uint64_t)draw->count * draw->instance_count;
        draw->counters->input_primitives += total;
    }
}

static bool check_draw(VrsRaster *raster, const VrsDraw *draw) {
    const char *fault = fault_of_draw(&raster->subpass, draw);
    if (!fault)
        return true;
    vrs_fail(&raster->refusal, "draw %u: %s", raster->draw_count, fault);
    return refuse(raster);
}

void vrs_raster_draw(VrsRaster *raster, const VrsDraw *draw) {
    VrsSubpass *subpass = &raster->subpass;
    raster->draw_count++;
    if (vrs_has_failed(subpass) || !check_draw(raster, draw))
        return;
    const uint32_t primitives = draw->instance_count ? vrs_primitives_per_instance(draw) : 0;
    if (!primitives)
        return;
    /* An input attachment is read from memory, where this subpass's own clears must have arrived. */
    if (!subpass->begun && draw->stages[VRS_STAGE_FRAGMENT] &&
        vrs_program_interface(draw->stages[VRS_STAGE_FRAGMENT])->traits & VRS_SHADER_READS_ATTACHMENTS)
        flush(raster, false);
    VrsJob *job = new_job(raster);
    if (!job) {
        out_of_memory(raster);
        return;
    }
    *job = (VrsJob){find_plan(raster, draw), .draw = *draw, .number = raster->draw_count,
                    .primitives_per_instance = primitives};
    if (!job->plan || !keep_inputs(raster, job))
        return;
    raster->queue.jobs[raster->queue.job_count++] = job;
    VRS_EACH_BIT(view, subpass->info.view_mask ? subpass->info.view_mask : 1) {
        queue_view(raster, job, (uint32_t)view);
    }
}
