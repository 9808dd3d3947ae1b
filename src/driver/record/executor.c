#include "driver/record/executor.h"

#include "base/error.h"
#include "base/work_limits.h"

VrsExecutor *vrs_executor_create(VkDevice device) {
    VrsExecutor *executor = calloc(1, sizeof *executor);
    if (!executor)
        return NULL;
    executor->device = device;
    vrs_make_all_dynamic(&executor->shader_objects[VK_PIPELINE_BIND_POINT_GRAPHICS].state);
    executor->raster = vrs_raster_create(device->isa);
    if (executor->raster)
        return executor;
    free(executor);
    return NULL;
}

static void free_labels(VrsLabel **list) {
    while (*list) {
        VrsLabel *first = *list;
        *list = first->next;
        free(first);
    }
}

void vrs_executor_destroy(VrsExecutor *executor) {
    if (!executor)
        return;
    VRS_ASSERT(!executor->closed_labels); /* vrs_executor_stop frees them */
    free_labels(&executor->labels);
    vrs_addresses_free(&executor->addresses);
    vrs_raster_destroy(executor->raster);
    free(executor->rows);
    free(executor);
}

void vrs_executor_start(VrsExecutor *executor) {
    VkDevice device = executor->device;
    pthread_mutex_lock(&device->lock);
    bool mirrored = vrs_addresses_mirror(&executor->addresses, &device->addresses);
    pthread_mutex_unlock(&device->lock);
    if (!mirrored)
        vrs_executor_fail(executor, "out of memory");
    VRS_ASSERT(!executor->in_subpass); /* its draws would point to what is cleared here */
    executor->played = NULL;
    memset(&executor->bound, 0, sizeof executor->bound);
    memcpy(&executor->bound.dynamic, &vrs_default_state, sizeof vrs_default_state);
    executor->merged_is_current = executor->is_discarding = executor->feeds_back = false;
    for (int point = 0; point < VRS_BIND_POINTS; point++) {
        executor->bound.bindings[point].addresses = executor->addresses.ranges;
        executor->bound.bindings[point].address_count = executor->addresses.count;
    }
}

void vrs_executor_stop(VrsExecutor *executor) {
    vrs_executor_end_subpass(executor); /* one is left open after a failure */
    free_labels(&executor->closed_labels);
}

void vrs_executor_fail(VrsExecutor *executor, const char *reason) {
    if (!executor->failed)
        vrs_device_lose(executor->device, reason);
    executor->failed = true;
}

bool vrs_executor_afford(VrsExecutor *executor, uint64_t vertices, uint64_t workgroups) {
    if (!executor->played ||
        (vrs_spend(&executor->vertices_left, vertices) && vrs_spend(&executor->workgroups_left, workgroups)))
        return true;
    VrsError error;
    if (workgroups)
        vrs_fail(&error, "a dispatch takes the pass past its limit of %d workgroups", VRS_LIMIT_GROUPS);
    else
        vrs_fail(&error, "draw %u takes the pass past its limit of %d vertices", executor->draws + 1,
                 VRS_LIMIT_VERTICES);
    vrs_executor_fail(executor, error.message);
    return false;
}

VrsRow *vrs_executor_rows(VrsExecutor *executor, size_t count) {
    if (count > executor->row_count) {
        free(executor->rows);
        executor->rows = aligned_alloc(sizeof(VrsRow), count * sizeof(VrsRow));
        executor->row_count = executor->rows ? count : 0;
    }
    if (!executor->rows)
        vrs_executor_fail(executor, "out of memory");
    return executor->rows;
}

void vrs_executor_begin_subpass(VrsExecutor *executor, const VrsPassInfo *info) {
    vrs_executor_end_subpass(executor);
    vrs_raster_begin(executor->raster, info);
    executor->in_subpass = true;
    executor->renders_with_rates = info->dynamic_rendering && info->rate_attachment.data;
    executor->renders_with_density = info->dynamic_rendering && info->density.texels;
    executor->views = __builtin_popcount(info->view_mask);
}

void vrs_executor_end_subpass(VrsExecutor *executor) {
    VrsError error;
    if (executor->in_subpass && !vrs_raster_end(executor->raster, &error))
        vrs_executor_fail(executor, error.message);
    executor->in_subpass = false;
    executor->views = 0;
}

void vrs_executor_flush(VrsExecutor *executor) {
    if (executor->in_subpass)
        vrs_raster_flush(executor->raster);
}

void vrs_executor_push_label(VrsExecutor *executor, const char *name) {
    size_t size = strlen(name) + 1;
    VrsLabel *label = malloc(sizeof *label + size);
    if (!label) {
        vrs_executor_fail(executor, "out of memory");
        return;
    }
    memcpy(label->name, name, size);
    label->next = executor->labels;
    executor->labels = label;
}

void vrs_executor_pop_label(VrsExecutor *executor) {
    VrsLabel *label = executor->labels;
    if (!label)
        return;
    executor->labels = label->next;
    label->next = executor->closed_labels;
    executor->closed_labels = label;
}
