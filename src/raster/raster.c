/* Checking and queueing a subpass's draws and clears. */
#include "raster/raster.h"

#include "base/error.h"
#include "base/work_limits.h"
#include "raster/bounds/bounds.h"
#include "raster/geometry/mesh.h"
#include "raster/inspection/inspector.h"
#include "raster/observers/observers.h"
#include "raster/plan/rates.h"
#include "raster/seeds.h"
#include "raster/variations/variations.h"

#include <stdlib.h>
#include <string.h>

enum { QUEUE_BYTES = 16 << 20, RECENT_PLANS = 16 };

struct VrsRaster {
    VrsSubpass subpass;
    VrsTeam team;
    VrsObserverSettings observers;
    VrsPassBounds *bounds; /* while a render pass that has asked for them lasts */
    VrsPool pool;          /* jobs, plans and uniforms, until the queue is flushed */
    VrsSeeder seeder;
    const VrsPlan *plans[RECENT_PLANS];
    uint32_t plan_count;
    const VrsPlan *current_plan; /* of the last draw, unless the state has changed since */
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
    raster->seeder = (VrsSeeder){&raster->team, &raster->queue};
    vrs_subpass_init(&raster->subpass, isa);
    vrs_read_observer_settings(&raster->observers);
    return raster;
}

void vrs_raster_destroy(VrsRaster *raster) {
    if (!raster)
        return;
    vrs_bounds_destroy(raster->bounds);
    vrs_team_finish(&raster->team);
    vrs_pool_free(&raster->pool);
    vrs_pool_free(&raster->seeder.pool);
    vrs_subpass_finish(&raster->subpass);
    free(raster);
}

/* The cause is in raster->refusal. */
static bool refuse(VrsRaster *raster) {
    return vrs_give_up(&raster->subpass, VRS_REFUSED, 0);
}

static bool out_of_memory(VrsRaster *raster) {
    return vrs_give_up(&raster->subpass, VRS_OUT_OF_MEMORY, 0);
}

void vrs_raster_begin(VrsRaster *raster, const VrsPassInfo *pass) {
    VrsSubpass *subpass = &raster->subpass;
    raster->draw_count = pass->first_draw;
    if (vrs_subpass_begin(subpass, pass, &raster->refusal) &&
        !(vrs_attach_observers(subpass, &raster->observers, raster->team.size) && vrs_vary_subpass(subpass) &&
          vrs_attach_inspector(subpass) &&
          vrs_begin_bounds(&raster->bounds, subpass, raster->team.size, &raster->refusal)))
        out_of_memory(raster);
}

static void flush(VrsRaster *raster, bool last) {
    vrs_team_run(&raster->team, &raster->queue, last);
    vrs_pool_reset(&raster->pool);
    vrs_pool_reset(&raster->seeder.pool);
    raster->plan_count = 0;
    raster->current_plan = NULL;
    raster->vertex_buffers = NULL;
}

void vrs_raster_flush(VrsRaster *raster) {
    if (raster->queue.chunk_count || !raster->subpass.begun)
        flush(raster, false);
}

bool vrs_raster_end(VrsRaster *raster, VrsError *error) {
    VrsSubpass *subpass = &raster->subpass;
    flush(raster, true);
    vrs_end_bounds(&raster->bounds);
    vrs_subpass_end(subpass);
    switch ((VrsFailure)subpass->failure) {
    case VRS_OUT_OF_MEMORY: return vrs_fail_memory(error);
    case VRS_ENDLESS_SHADER:
        return vrs_fail(error, "draw %u: a shader ran past the loop budget; one of its loops may never end",
                        subpass->failed_draw);
    case VRS_TOO_MANY_WORKGROUPS:
        return vrs_fail(error, "draw %u: its task shader launches more workgroups than maxMeshWorkGroupTotalCount, %d",
                        subpass->failed_draw, VRS_MAX_MESH_WORKGROUPS);
    case VRS_PAST_WORK_LIMIT:
        return vrs_fail(
            error, "draw %u: what its task or control shader asks for takes the pass past its limit of %d vertices",
            subpass->failed_draw, VRS_LIMIT_VERTICES);
    case VRS_REFUSED: return vrs_fail(error, "%s", raster->refusal.message);
    default: return true;
    }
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
    vrs_queue_chunk(&raster->team, &raster->queue, (VrsChunk){job});
}

static const VrsPlan *recent_plan(const VrsRaster *raster, const VrsDraw *draw) {
    if (raster->current_plan && raster->current_plan->counted == (draw->counters != NULL))
        return raster->current_plan;
    for (uint32_t age = 1; age <= VRS_MIN(raster->plan_count, RECENT_PLANS); age++) {
        const VrsPlan *plan = raster->plans[(raster->plan_count - age) % RECENT_PLANS];
        if (vrs_plan_serves(plan, draw))
            return plan;
    }
    return NULL;
}

/* NULL if the draw is left out, or memory runs out. Each draw may be varied in its own way, and then shares no plan. */
static const VrsPlan *find_plan(VrsRaster *raster, const VrsDraw *draw) {
    const VrsSubpass *subpass = &raster->subpass;
    const VrsPlan *recent = subpass->hooks ? NULL : recent_plan(raster, draw);
    if (recent)
        return recent;
    VrsPlan *plan = vrs_plan_create(&raster->pool, &subpass->info, draw);
    if (plan && subpass->hooks)
        vrs_vary_state(subpass, plan);
    if (!plan || !vrs_inspect_draw(subpass, plan, &raster->pool, draw, raster->draw_count) ||
        !vrs_plan_derive(plan, &raster->pool, subpass, draw, raster->plan_count ? raster->plans[0] : NULL)) {
        out_of_memory(raster);
        return NULL;
    }
    vrs_plan_rates(plan, &subpass->info, &raster->rate_tables);
    if (subpass->hooks && !vrs_vary_plan(subpass, plan, draw, raster->draw_count))
        return NULL;
    if (raster->bounds) {
        vrs_tell_shaders(raster->bounds, draw, raster->draw_count);
        vrs_plan_bounds(raster->bounds, plan);
    }
    raster->queue.row_count = VRS_MAX(raster->queue.row_count, plan->linkage.row_count);
    return raster->plans[raster->plan_count++ % RECENT_PLANS] = plan;
}

static bool keep_inputs(VrsRaster *raster, VrsJob *job) {
    VrsDraw *draw = &job->draw;
    const size_t buffer_bytes = VRS_MAX_VERTEX_INPUTS * sizeof *draw->vertex_buffers;
    if (!raster->vertex_buffers || memcmp(raster->vertex_buffers, draw->vertex_buffers, buffer_bytes) != 0)
        raster->vertex_buffers = vrs_pool_copy(&raster->pool, draw->vertex_buffers, buffer_bytes);
    VrsBindings *bindings = vrs_pool_copy(&raster->pool, draw->bindings, sizeof *bindings);
    if (bindings && raster->subpass.hooks)
        vrs_vary_bindings(&raster->subpass, bindings);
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

/* How many input primitives, tessellated ones or mesh workgroups a chunk may have; 0 if a geometry shader emits too
 * much from one. */
static uint32_t chunk_capacity(const VrsDraw *draw) {
    if (draw->stages[VRS_STAGE_MESH])
        return vrs_mesh_capacity(vrs_program_interface(draw->stages[VRS_STAGE_MESH]));
    uint64_t vertices = draw->stages[VRS_STAGE_CONTROL] ? 3 : vrs_corner_count(draw);
    if (draw->stages[VRS_STAGE_GEOMETRY]) {
        const VrsInterface *stage = vrs_program_interface(draw->stages[VRS_STAGE_GEOMETRY]);
        vertices = VRS_MAX(vertices, (uint64_t)stage->geometry.invocations * VRS_MAX(stage->geometry.max_vertices, 1));
    }
    return (uint32_t)VRS_MIN(VRS_CHUNK_PRIMITIVES, VRS_CHUNK_VERTICES / vertices);
}

static const char *fault_of_patches(const VrsDraw *draw) {
    if (draw->state->vertex_input.topology != VK_PRIMITIVE_TOPOLOGY_PATCH_LIST || !draw->stages[VRS_STAGE_EVALUATION])
        return "tessellation needs both its shaders, and the topology PATCH_LIST";
    if (draw->state->pre_raster.patch_control_points - 1 >= VRS_MAX_PATCH_SIZE)
        return "patchControlPoints is 0, or above maxTessellationPatchSize";
    const VrsTessellationModes modes = vrs_tessellation_modes(draw);
    return modes.domain && modes.output_vertices ? NULL
                                                 : "its tessellation shaders state no domain, or no OutputVertices";
}

static const char *fault_of_draw(const VrsSubpass *subpass, const VrsDraw *draw) {
    const uint32_t samples = draw->state->output.multisample.samples;
    if (!samples || samples > VRS_MAX_SAMPLES ||
        (subpass->samples && samples != subpass->samples && !draw->state->pre_raster.rasterization.discard))
        return "rasterizationSamples is not the sample count of the attachments";
    if (draw->stages[VRS_STAGE_MESH])
        return vrs_workgroup_total(draw->workgroups) > VRS_MAX_MESH_WORKGROUPS
                   ? "it has more workgroups than maxTaskWorkGroupTotalCount and maxMeshWorkGroupTotalCount"
                   : NULL;
    const char *fault = draw->stages[VRS_STAGE_CONTROL] ? fault_of_patches(draw)
                        : (uint32_t)draw->state->vertex_input.topology >= VK_PRIMITIVE_TOPOLOGY_PATCH_LIST ||
                                draw->stages[VRS_STAGE_EVALUATION]
                            ? "its topology is not supported without tessellation"
                            : NULL;
    if (fault)
        return fault;
    if (!chunk_capacity(draw))
        return "its geometry shader may emit more vertices than the device's limits allow";
    if ((uint64_t)draw->count * draw->instance_count > UINT32_MAX)
        return "it has more than 2^32 vertices through all its instances";
    return NULL;
}

static bool has_seeds(const VrsDraw *draw) {
    return draw->stages[VRS_STAGE_CONTROL] || draw->stages[VRS_STAGE_MESH];
}

static void queue_primitives(VrsRaster *raster, const VrsJob *job, uint32_t view) {
    const VrsDraw *draw = &job->draw;
    const uint32_t total = job->primitives_per_instance * draw->instance_count, capacity = chunk_capacity(draw);
    VrsChunk chunk = {job, vrs_first_cursor(draw), .view = view};
    for (; chunk.first_primitive < total && !vrs_has_failed(&raster->subpass);
         chunk.first_primitive += chunk.primitive_count) {
        vrs_cursor_skip(&chunk.cursor, draw, chunk.primitive_count);
        chunk.primitive_count = VRS_MIN(capacity, total - chunk.first_primitive);
        vrs_queue_chunk(&raster->team, &raster->queue, chunk);
    }
}

static void queue_view(VrsRaster *raster, const VrsJob *job, uint32_t view) {
    const VrsDraw *draw = &job->draw;
    if (has_seeds(draw))
        vrs_queue_seeds(&raster->seeder, job, view, chunk_capacity(draw));
    else
        queue_primitives(raster, job, view);
    if (draw->counters && !draw->stages[VRS_STAGE_MESH]) {
        draw->counters->input_vertices += (uint64_t)draw->count * draw->instance_count;
        draw->counters->input_primitives += (uint64_t)job->primitives_per_instance * draw->instance_count;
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
    if (!draw->has_same_state)
        raster->current_plan = NULL;
    if (vrs_has_failed(subpass) || !check_draw(raster, draw))
        return;
    const uint32_t primitives = draw->stages[VRS_STAGE_MESH] ? (uint32_t)vrs_workgroup_total(draw->workgroups)
                                : draw->instance_count       ? vrs_primitives_per_instance(draw)
                                                             : 0;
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
    raster->current_plan = job->plan;
    if (!job->plan || !keep_inputs(raster, job))
        return;
    VRS_ASSERT(raster->queue.job_count <= raster->queue.chunk_count); /* each has a chunk, so there is room */
    if (has_seeds(draw))
        vrs_team_bind(&raster->team, job);
    else
        raster->queue.jobs[raster->queue.job_count++] = job;
    VRS_EACH_BIT(view, subpass->info.view_mask ? subpass->info.view_mask : 1) {
        queue_view(raster, job, (uint32_t)view);
    }
}
