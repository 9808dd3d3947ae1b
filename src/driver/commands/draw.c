/* Draws, and clears inside a render pass. */
#include "base/work_limits.h"
#include "driver/pipeline/pipeline.h"
#include "driver/record/compile.h"
#include "driver/record/draw_rules.h"
#include "driver/record/record.h"
#include "driver/resource/resource.h"

typedef enum DrawKind { PLAIN, INDEXED, MESH } DrawKind;

typedef struct Draw {
    VkDrawIndexedIndirectCommand range; /* of vertices or indices: the layout of the indexed command serves both */
    DrawKind kind;
    uint32_t draw_index;
    VkDrawMeshTasksIndirectCommandEXT workgroups;
} Draw;

static uint64_t cost_of(const Draw *command) {
    const VkDrawMeshTasksIndirectCommandEXT *grid = &command->workgroups;
    return command->kind == MESH ? vrs_mesh_cost(grid->groupCountX, grid->groupCountY, grid->groupCountZ)
                                 : vrs_draw_cost(command->range.indexCount, command->range.instanceCount);
}

static void draw(VrsExecutor *executor, const void *arguments) {
    const Draw *command = arguments;
    const VrsBoundState *bound = &executor->bound;
    VkPipeline pipeline = bound->pipelines[VK_PIPELINE_BIND_POINT_GRAPHICS];
    if (!executor->in_subpass || !pipeline || (command->kind == INDEXED && !bound->index_bytes)) {
        vrs_executor_fail(executor,
                          "a draw needs a render pass, a graphics pipeline and, if it is indexed, an index buffer");
        return;
    }
    if (!pipeline->shaders[VRS_STAGE_VERTEX] != (command->kind == MESH) ||
        !pipeline->shaders[VRS_STAGE_MESH] == (command->kind == MESH)) {
        vrs_executor_fail(executor,
                          "a draw of mesh tasks needs a mesh shader, any other a vertex shader, and none both");
        return;
    }
    /* Shader objects and libraries have not been checked as a whole, and have no sources. */
    if (!pipeline->sources && !executor->merged_is_current && vrs_fault_of_pipeline(pipeline)) {
        vrs_executor_fail(executor, vrs_fault_of_pipeline(pipeline));
        return;
    }
    if (!executor->is_discarding && !vrs_executor_afford(executor, cost_of(command), 0))
        return;
    const bool has_same_state = executor->merged_is_current;
    if (!has_same_state)
        vrs_merge_state(&pipeline->state, &bound->dynamic, &executor->merged);
    executor->merged_is_current = true;
    executor->draws++;
    VrsDraw described = {
        .sources = pipeline->sources,
        .state = &executor->merged,
        .has_same_state = has_same_state,
        .bindings = &bound->bindings[VK_PIPELINE_BIND_POINT_GRAPHICS],
        .vertex_buffers = bound->vertex_buffers,
        .indices = bound->indices,
        .index_bytes = command->kind == INDEXED ? bound->index_bytes : 0,
        .first = command->range.firstIndex,
        .count = command->range.indexCount,
        .vertex_offset = command->range.vertexOffset,
        .first_instance = command->range.firstInstance,
        .instance_count = executor->is_discarding ? 0 : command->range.instanceCount, /* it keeps its number */
        .workgroups = {executor->is_discarding ? 0 : command->workgroups.groupCountX, command->workgroups.groupCountY,
                       command->workgroups.groupCountZ},
        .draw_index = command->draw_index,
        .label = executor->labels ? executor->labels->name : NULL,
        .counters = executor->active_queries ? &executor->totals.graphics : NULL,
        .feedback = executor->feeds_back ? &executor->feedback : NULL,
        .vertices_left = executor->played ? &executor->vertices_left : NULL,
    };
    for (int i = 0; i < VRS_STAGE_COUNT; i++)
        if (pipeline->shaders[i] && !(described.stages[i] = vrs_executor_program(executor, pipeline->shaders[i])))
            return;
    if (executor->device->validates)
        vrs_validate_executed_draw(executor, &described);
    vrs_raster_draw(executor->raster, &described);
}

void vkCmdDraw(VkCommandBuffer commands, uint32_t count, uint32_t instances, uint32_t first, uint32_t first_instance) {
    VRS_RECORD(commands, draw, Draw, {count, instances, first, 0, first_instance});
}

void vkCmdDrawIndexed(VkCommandBuffer commands, uint32_t count, uint32_t instances, uint32_t first,
                      int32_t vertex_offset, uint32_t first_instance) {
    VRS_RECORD(commands, draw, Draw, {count, instances, first, vertex_offset, first_instance}, INDEXED);
}

void vkCmdDrawMeshTasksEXT(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    VRS_RECORD(commands, draw, Draw, .kind = MESH, .workgroups = {x, y, z});
}

typedef struct IndirectDraws {
    VrsBytes source;
    uint32_t count, stride;
    DrawKind kind;
    bool counted;
    VrsBytes count_source; /* if `counted`, holds a second limit on the count */
} IndirectDraws;

/* Returns false where the buffer ends. */
static bool read_draw(const IndirectDraws *draws, uint32_t index, Draw *out) {
    uint64_t offset = (uint64_t)index * draws->stride;
    size_t size = draws->kind == MESH      ? sizeof out->workgroups
                  : draws->kind == INDEXED ? sizeof out->range
                                           : sizeof(VkDrawIndirectCommand);
    if (!vrs_range_fits(offset, size, draws->source.size) || (index && !draws->stride))
        return false;
    *out = (Draw){.kind = draws->kind, .draw_index = index};
    memcpy(draws->kind == MESH ? (void *)&out->workgroups : &out->range, draws->source.data + offset, size);
    if (draws->kind == PLAIN) { /* its fourth member is firstInstance */
        out->range.firstInstance = out->range.vertexOffset;
        out->range.vertexOffset = 0;
    }
    return true;
}

static void draw_indirect(VrsExecutor *executor, const void *arguments) {
    const IndirectDraws *draws = arguments;
    uint32_t count = draws->counted ? 0 : draws->count;
    if (draws->count_source.size == sizeof count)
        memcpy(&count, draws->count_source.data, sizeof count);
    Draw next;
    for (uint32_t i = 0; i < VRS_MIN(count, draws->count) && !executor->failed && read_draw(draws, i, &next); i++)
        if (vrs_executor_afford(executor, VRS_INDIRECT_DRAW_COST, 0))
            draw(executor, &next);
}

static void record_indirect(VkCommandBuffer commands, DrawKind kind, VkBuffer buffer, VkDeviceSize offset,
                            VkBuffer count_buffer, VkDeviceSize count_offset, uint32_t count, uint32_t stride) {
    VRS_RECORD(commands, draw_indirect, IndirectDraws, vrs_buffer_bytes(buffer, offset, VK_WHOLE_SIZE), count, stride,
               kind, count_buffer != NULL, vrs_buffer_bytes(count_buffer, count_offset, sizeof count));
}

void vkCmdDrawIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, uint32_t count,
                       uint32_t stride) {
    record_indirect(commands, PLAIN, buffer, offset, NULL, 0, count, stride);
}

void vkCmdDrawIndexedIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, uint32_t count,
                              uint32_t stride) {
    record_indirect(commands, INDEXED, buffer, offset, NULL, 0, count, stride);
}

void vkCmdDrawIndirectCount(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkBuffer count_buffer,
                            VkDeviceSize count_offset, uint32_t max_count, uint32_t stride) {
    record_indirect(commands, PLAIN, buffer, offset, count_buffer, count_offset, max_count, stride);
}

void vkCmdDrawIndexedIndirectCount(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                                   VkBuffer count_buffer, VkDeviceSize count_offset, uint32_t max_count,
                                   uint32_t stride) {
    record_indirect(commands, INDEXED, buffer, offset, count_buffer, count_offset, max_count, stride);
}

void vkCmdDrawMeshTasksIndirectEXT(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, uint32_t count,
                                   uint32_t stride) {
    record_indirect(commands, MESH, buffer, offset, NULL, 0, count, stride);
}

void vkCmdDrawMeshTasksIndirectCountEXT(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                                        VkBuffer count_buffer, VkDeviceSize count_offset, uint32_t max_count,
                                        uint32_t stride) {
    record_indirect(commands, MESH, buffer, offset, count_buffer, count_offset, max_count, stride);
}

typedef struct CountedDraw {
    Draw draw;
    VrsBytes counter;
    uint32_t skipped_bytes, stride;
} CountedDraw;

static void draw_counted(VrsExecutor *executor, const void *arguments) {
    const CountedDraw *counted = arguments;
    uint32_t bytes = 0;
    if (counted->counter.size == sizeof bytes)
        memcpy(&bytes, counted->counter.data, sizeof bytes);
    Draw command = counted->draw;
    command.range.indexCount = (bytes - VRS_MIN(bytes, counted->skipped_bytes)) / counted->stride;
    draw(executor, &command);
}

void vkCmdDrawIndirectByteCountEXT(VkCommandBuffer commands, uint32_t instances, uint32_t first_instance,
                                   VkBuffer counter, VkDeviceSize offset, uint32_t skipped_bytes, uint32_t stride) {
    if (stride)
        VRS_RECORD(commands, draw_counted, CountedDraw, {{0, instances, 0, 0, first_instance}},
                   vrs_buffer_bytes(counter, offset, sizeof(uint32_t)), skipped_bytes, stride);
    else
        vrs_command_refuse(commands, "vkCmdDrawIndirectByteCountEXT: vertexStride must not be 0");
}

typedef struct Clear {
    VkClearAttachment what;
    VkClearRect where;
} Clear;

static void clear_attachment(VrsExecutor *executor, const void *arguments) {
    const Clear *clear = arguments;
    if (!executor->in_subpass)
        vrs_executor_fail(executor, "vkCmdClearAttachments needs a render pass");
    else if (!executor->is_discarding)
        vrs_raster_clear(executor->raster, &clear->what, &clear->where);
}

void vkCmdClearAttachments(VkCommandBuffer commands, uint32_t count, const VkClearAttachment *attachments,
                           uint32_t rect_count, const VkClearRect *rects) {
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t r = 0; r < rect_count; r++)
            VRS_RECORD(commands, clear_attachment, Clear, attachments[i], rects[r]);
}
