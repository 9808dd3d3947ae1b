#include "raster/geometry/geometry.h"

#include "raster/geometry/geometry_shader.h"
#include "raster/geometry/mesh.h"
#include "raster/geometry/patches.h"
#include "raster/geometry/setup.h"

#include <string.h>

enum { CACHE_SLOTS = 8192 };

/* Numbers the vertices of some corners of one instance, reusing those that a direct-mapped cache still knows.
 * An entry is checked against the vertex that it names, so the cache needs no clearing between instances. */
static void number_vertices(VrsAssembled *out, uint16_t *cache, uint32_t cache_mask, const uint32_t *indices,
                            uint32_t count, uint16_t *corners, uint32_t instance_start) {
    uint32_t *known = out->vertex_indices;
    uint32_t next = out->vertex_count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = indices[i], cached = cache[index & cache_mask];
        known[next] = index;
        const uint32_t candidate = cached - instance_start < next - instance_start ? cached : next;
        const uint32_t number = known[candidate] == index ? candidate : next;
        next += number == next;
        corners[i] = cache[index & cache_mask] = (uint16_t)number;
    }
    out->vertex_count = next;
}

/* Where indices are dense it is cheaper to shade their whole range than to look each up. Nobody can tell that an unused
 * vertex was shaded, unless the shader writes memory or is being counted. */
static bool number_dense_vertices(const VrsGeometry *geometry, VrsAssembled *out, const uint32_t *indices,
                                  uint32_t count, uint16_t *corners) {
    const VrsDraw *draw = &geometry->chunk->job->draw;
    if (count < VRS_LANES || draw->counters ||
        vrs_program_interface(draw->stages[VRS_STAGE_VERTEX])->traits &
            (VRS_SHADER_WRITES_MEMORY | VRS_SHADER_USES_SUBGROUPS))
        return false;
    uint32_t lowest;
    const uint32_t range =
        geometry->worker->subpass->vertex->number_range(indices, count, out->vertex_count, &lowest, corners);
    if (range > (draw->index_bytes ? count / out->corner_count : count))
        return false;
    uint32_t *known = out->vertex_indices + out->vertex_count;
    for (uint32_t n = 0; n < range; n++)
        known[n] = lowest + n;
    out->vertex_count += range;
    return true;
}

static bool assemble(VrsGeometry *geometry, VrsAssembled *out) {
    const VrsChunk *chunk = geometry->chunk;
    const VrsDraw *draw = &chunk->job->draw;
    VrsPool *scratch = &geometry->worker->scratch;
    const uint32_t corner_count = vrs_corner_count(draw), total = chunk->primitive_count * corner_count;
    const uint32_t cache_slots = VRS_MIN(CACHE_SLOTS, 4u << vrs_log2(total));
    *out = (VrsAssembled){corner_count, VRS_POOL_NEW(scratch, uint16_t, total), 0,
                          VRS_POOL_NEW(scratch, uint32_t, total + VRS_LANES),
                          VRS_POOL_NEW(scratch, uint32_t, total + VRS_LANES)};
    uint32_t *indices = VRS_POOL_NEW(scratch, uint32_t, total);
    uint16_t *cache = VRS_POOL_NEW(scratch, uint16_t, cache_slots);
    if (!out->corners || !out->vertex_indices || !out->instance_indices || !indices || !cache)
        return vrs_out_of_memory(geometry);
    memset(cache, 0, cache_slots * sizeof *cache);

    VrsCursor cursor = chunk->cursor;
    uint32_t instance = cursor.instance, instance_start = 0;
    for (uint32_t done = 0; done < chunk->primitive_count;) {
        const uint32_t left = vrs_cursor_settle(&cursor, draw), count = VRS_MIN(left, chunk->primitive_count - done);
        const uint32_t first_new = out->vertex_count;
        if (cursor.instance != instance)
            instance_start = first_new;
        instance = cursor.instance;
        vrs_assemble(&cursor, draw, count, indices);
        uint16_t *corners = out->corners + done * corner_count;
        if (!number_dense_vertices(geometry, out, indices, count * corner_count, corners))
            number_vertices(out, cache, cache_slots - 1, indices, count * corner_count, corners, instance_start);
        uint32_t *instances = out->instance_indices;
        for (uint32_t vertex = first_new, end = out->vertex_count, value = draw->first_instance + instance;
             vertex < end; vertex++)
            instances[vertex] = value;
        cursor.done += count;
        done += count;
    }
    if (draw->counters)
        vrs_count(&draw->counters->vertex_invocations, out->vertex_count);
    return true;
}

static bool set_up_stippled_strips(VrsGeometry *geometry, const VrsAssembled *input) {
    VrsCursor cursor = geometry->chunk->cursor;
    for (uint32_t n = 0; n < geometry->chunk->primitive_count; n++, cursor.done++) {
        vrs_cursor_settle(&cursor, &geometry->chunk->job->draw);
        geometry->continues_strip = cursor.done;
        if (!vrs_set_up_primitives(geometry, input->corners + 2 * n, 2, 1, n))
            return false;
    }
    return true;
}

static bool run_without_geometry_shader(VrsGeometry *geometry, const VrsAssembled *input) {
    const VrsInterface *stage = geometry->plan->linkage.last;
    const VrsRow **outputs = VRS_POOL_NEW(&geometry->worker->scratch, const VrsRow *, stage->output_count);
    if (!outputs)
        return vrs_out_of_memory(geometry);
    for (uint32_t i = 0; i < stage->output_count; i++)
        outputs[i] = &geometry->worker->rows[stage->outputs[i].row];
    if (!vrs_reserve_vertices(geometry, input->vertex_count))
        return false;
    geometry->instances = input->instance_indices;
    for (uint32_t first = 0; first < input->vertex_count; first += VRS_LANES) {
        const uint32_t lanes = VRS_MIN(VRS_LANES, input->vertex_count - first);
        if (!geometry->shade(geometry, input, first, lanes))
            return false;
        vrs_keep_vertices(geometry, outputs, lanes);
    }
    if (geometry->plan->stippled_strips)
        return set_up_stippled_strips(geometry, input);
    return vrs_set_up_primitives(geometry, input->corners, input->corner_count, geometry->chunk->primitive_count, 0);
}

static bool run_vertex_stages(VrsGeometry *geometry, VrsAssembled *input) {
    if (!(geometry->chunk->seeds ? vrs_tessellate_chunk(geometry, input) : assemble(geometry, input)))
        return false;
    return geometry->plan->linkage.geometry ? vrs_run_geometry_shader(geometry, input)
                                            : run_without_geometry_shader(geometry, input);
}

/* A clear travels through the bins as a primitive that has only bounds. */
static bool bin_clear(VrsWorker *worker, VrsBins *bins, const VrsJob *job) {
    const VkRect2D rect = job->clear.where.rect;
    VrsPrimitive *primitive = VRS_POOL_NEW(bins->pool, VrsPrimitive, 1);
    if (primitive)
        *primitive = (VrsPrimitive){.left = (uint16_t)rect.offset.x,
                                    .top = (uint16_t)rect.offset.y,
                                    .right = (uint16_t)(rect.offset.x + rect.extent.width - 1),
                                    .bottom = (uint16_t)(rect.offset.y + rect.extent.height - 1)};
    return (primitive && vrs_bins_add(bins, primitive)) || vrs_give_up(worker->subpass, VRS_OUT_OF_MEMORY, 0);
}

bool vrs_process_chunk(VrsWorker *worker, VrsBins *bins, VrsChunk *chunk) {
    const VrsJob *job = chunk->job;
    if (!job->plan)
        return bin_clear(worker, bins, job);
    vrs_pool_reset(&worker->scratch);
    VrsGeometry geometry = {worker, bins, chunk, job->plan, .shade = vrs_shade_vertices};
    VrsAssembled input;
    const bool done =
        job->plan->linkage.vertex ? run_vertex_stages(&geometry, &input) : vrs_run_mesh_shader(&geometry, &input);
    VRS_TELL_OBSERVERS(done ? worker->subpass->observers : NULL, chunk, &geometry, &input);
    if (job->draw.counters)
        vrs_count(&job->draw.counters->clipping_primitives, geometry.clipped_primitives);
    return done;
}

bool vrs_make_seeds(VrsWorker *worker, VrsChunk *piece, VrsSeed *seeds) {
    vrs_pool_reset(&worker->scratch);
    VrsGeometry geometry = {worker, NULL, piece, piece->job->plan, .shade = vrs_shade_vertices};
    if (piece->job->draw.stages[VRS_STAGE_TASK])
        return vrs_run_task_shader(&geometry, seeds);
    VrsAssembled input;
    return assemble(&geometry, &input) && vrs_run_control_shader(&geometry, &input, seeds);
}
