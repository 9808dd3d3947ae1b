/* Compute dispatches. The queue's OpenMP team shares out the workgroups. */
#include "base/error.h"
#include "driver/pipeline/pipeline.h"
#include "driver/record/compile.h"
#include "driver/record/record.h"
#include "driver/resource/resource.h"
#include "raster/inspection.h"
#include "raster/played_step.h"

#include <omp.h>

/* Workgroups are handed out in about this many runs per thread: few enough to be cheap, enough to balance. */
enum { RUNS_PER_THREAD = 64 };

typedef struct Dispatch {
    uint32_t base[3], count[3];
} Dispatch;

/* A span is as many workgroups of one row as the program runs at once. */
static uint64_t spans_per_row(const VrsProgram *program, const Dispatch *grid) {
    return vrs_divide_up(grid->count[0], vrs_program_interface(program)->workgroups_per_run);
}

static bool run_span(const VrsProgram *program, const void *uniforms, VrsRow *rows, const Dispatch *grid,
                     uint64_t index) {
    uint32_t span = vrs_program_interface(program)->workgroups_per_run;
    uint64_t row = index / spans_per_row(program, grid);
    uint32_t x = index % spans_per_row(program, grid) * span;
    uint32_t id[3] = {grid->base[0] + x, grid->base[1] + row % grid->count[1], grid->base[2] + row / grid->count[1]};
    return vrs_program_run_workgroup(program, uniforms, rows, id, VRS_MIN(span, grid->count[0] - x), grid->count);
}

/* Returns false if the loop budget ended a shader. */
static bool run_workgroups(const VrsProgram *program, const void *uniforms, VrsRow *scratch, const Dispatch *grid,
                           int threads) {
    size_t row_count = vrs_program_interface(program)->row_count;
    uint64_t total = spans_per_row(program, grid) * grid->count[1] * grid->count[2];
    uint64_t run = vrs_divide_up(total, (uint64_t)threads * RUNS_PER_THREAD);
    atomic_bool finished = true;
#pragma omp parallel num_threads(threads)
    {
        vrs_float_modes_enter();
        VrsRow *rows = scratch + omp_get_thread_num() * row_count;
#pragma omp for schedule(dynamic) nowait
        for (uint64_t first = 0; first < total; first += run)
            for (uint64_t i = first; i < VRS_MIN(first + run, total) && finished; i++)
                if (!run_span(program, uniforms, rows, grid, i))
                    finished = false;
    }
    return finished;
}

static void dispatch(VrsExecutor *executor, const void *arguments) {
    const Dispatch *grid = arguments;
    VkPipeline pipeline = executor->bound.pipelines[VK_PIPELINE_BIND_POINT_COMPUTE];
    if (!pipeline || !pipeline->shaders[VRS_COMPUTE_SHADER]) {
        vrs_executor_fail(executor, "a dispatch needs a compute pipeline");
        return;
    }
    if ((grid->count[0] | grid->count[1] | grid->count[2]) > VRS_MAX_WORKGROUPS && !executor->is_discarding) {
        VrsError error;
        vrs_fail(&error, "a dispatch has %ux%ux%u groups; maxComputeWorkGroupCount is %d each way", grid->count[0],
                 grid->count[1], grid->count[2], VRS_MAX_WORKGROUPS);
        vrs_executor_fail(executor, error.message);
        return;
    }
    uint64_t total = (uint64_t)grid->count[0] * grid->count[1] * grid->count[2];
    const VrsProgram *program = vrs_executor_program(executor, pipeline->shaders[VRS_COMPUTE_SHADER]);
    if (!total || !program || executor->is_discarding)
        return;
    if (!vrs_executor_afford(executor, 0, total))
        return;
    const VrsInspection *inspection = executor->played ? executor->played->inspection : NULL;
    if (inspection && inspection->dispatch) {
        inspection->dispatch(inspection->user,
                             &(VrsDispatch){vrs_shader_info(pipeline->shaders[VRS_COMPUTE_SHADER]), program,
                                            &executor->bound.bindings[VK_PIPELINE_BIND_POINT_COMPUTE], grid->base,
                                            grid->count});
        return;
    }
    const VrsInterface *interface = vrs_program_interface(program);
    /* A team that changed its size from one dispatch to the next would start threads anew. */
    int threads = spans_per_row(program, grid) * grid->count[1] * grid->count[2] > 1 ? omp_get_max_threads() : 1;
    size_t scratch_rows = (size_t)threads * interface->row_count;
    VrsRow *scratch = vrs_executor_rows(executor, scratch_rows + interface->uniform_bytes / sizeof(VrsRow) + 1);
    if (!scratch)
        return;
    void *uniforms = scratch + scratch_rows;
    vrs_program_bind(program, &executor->bound.bindings[VK_PIPELINE_BIND_POINT_COMPUTE], scratch, uniforms);
    if (!run_workgroups(program, uniforms, scratch, grid, threads))
        vrs_executor_fail(executor, "a compute shader ran past the loop budget: it may never end");
    executor->totals.compute_invocations += total * interface->workgroup_invocations;
}

void vkCmdDispatchBase(VkCommandBuffer commands, uint32_t base_x, uint32_t base_y, uint32_t base_z, uint32_t x,
                       uint32_t y, uint32_t z) {
    VRS_RECORD(commands, dispatch, Dispatch, {base_x, base_y, base_z}, {x, y, z});
}

void vkCmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    vkCmdDispatchBase(commands, 0, 0, 0, x, y, z);
}

static void dispatch_indirect(VrsExecutor *executor, const void *arguments) {
    const VrsBytes *source = arguments;
    Dispatch grid = {0};
    if (source->size == sizeof grid.count)
        memcpy(grid.count, source->data, sizeof grid.count);
    dispatch(executor, &grid);
}

void vkCmdDispatchIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset) {
    VrsBytes source = vrs_buffer_bytes(buffer, offset, sizeof(VkDispatchIndirectCommand));
    vrs_record(commands, dispatch_indirect, &source, sizeof source);
}
