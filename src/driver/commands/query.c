/* Queries: occlusion, pipeline statistics, timestamps, and the primitives of meshes or of a vertex stream. */
#include "driver/record/record.h"
#include "driver/resource/resource.h"

#include <time.h>

/* The bits of VkQueryPipelineStatisticFlags. */
enum { STATISTICS = 13 };

typedef struct Query {
    bool available;
    uint64_t values[STATISTICS];
    VrsTotals at_begin;
} Query;

struct VkQueryPool_T {
    VrsObject object;
    VkQueryType type;
    VkQueryPipelineStatisticFlags statistics;
    uint32_t count, values_per_query;
    Query queries[];
};

typedef struct QueryRange {
    VkQueryPool pool;
    uint32_t first, count;
    uint32_t stream; /* of a query that begins or ends */
} QueryRange;

static QueryRange existing_queries(VkQueryPool pool, uint32_t first, uint32_t count) {
    first = VRS_MIN(first, pool->count);
    return (QueryRange){pool, first, VRS_MIN(count, pool->count - first)};
}

VkResult vkCreateQueryPool(VkDevice device, const VkQueryPoolCreateInfo *info, const VkAllocationCallbacks *allocator,
                           VkQueryPool *out) {
    const bool is_of_feedback = info->queryType == VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT;
    if (info->queryType > VK_QUERY_TYPE_TIMESTAMP && !is_of_feedback &&
        info->queryType != VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT &&
        info->queryType != VK_QUERY_TYPE_MESH_PRIMITIVES_GENERATED_EXT)
        return vrs_refuse(device->instance, "vkCreateQueryPool: VkQueryType %d is not supported", info->queryType);
    VkQueryPool pool = *out = vrs_object_create(sizeof *pool + info->queryCount * sizeof(Query));
    if (!pool)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    pool->type = info->queryType;
    pool->count = info->queryCount;
    pool->statistics = info->pipelineStatistics & ((1u << STATISTICS) - 1);
    pool->values_per_query = pool->type == VK_QUERY_TYPE_PIPELINE_STATISTICS ? __builtin_popcount(pool->statistics)
                             : is_of_feedback                                ? 2
                                                                             : 1;
    return VK_SUCCESS;
}

void vkDestroyQueryPool(VkDevice device, VkQueryPool pool, const VkAllocationCallbacks *allocator) {
    vrs_object_destroy(pool);
}

void vkResetQueryPool(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count) {
    QueryRange range = existing_queries(pool, first, count);
    pthread_mutex_lock(&device->lock);
    memset(&pool->queries[range.first], 0, range.count * sizeof(Query));
    pthread_mutex_unlock(&device->lock);
}

static void reset_queries(VrsExecutor *executor, const void *arguments) {
    const QueryRange *range = arguments;
    vkResetQueryPool(executor->device, range->pool, range->first, range->count);
}

void vkCmdResetQueryPool(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count) {
    VRS_RECORD(commands, reset_queries, QueryRange, pool, first, count);
}

static void list_totals(const QueryRange *query, const VrsTotals *totals, uint64_t values[STATISTICS]) {
    VkQueryPool pool = query->pool;
    const VrsCounters *graphics = &totals->graphics;
    if (pool->type == VK_QUERY_TYPE_OCCLUSION) {
        values[0] = graphics->samples_passed;
        return;
    }
    if (pool->type == VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT) {
        values[0] = graphics->streams[query->stream].generated;
        return;
    }
    if (pool->type == VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT) {
        values[0] = graphics->streams[query->stream].written;
        values[1] = graphics->streams[query->stream].needed;
        return;
    }
    if (pool->type == VK_QUERY_TYPE_MESH_PRIMITIVES_GENERATED_EXT) {
        values[0] = graphics->mesh_primitives;
        return;
    }
    /* In the order of the flag bits. */
    const uint64_t all[STATISTICS] = {
        graphics->input_vertices,         graphics->input_primitives,     graphics->vertex_invocations,
        graphics->geometry_invocations,   graphics->geometry_primitives,  graphics->clipping_invocations,
        graphics->clipping_primitives,    graphics->fragment_invocations, graphics->control_patches,
        graphics->evaluation_invocations, totals->compute_invocations,    graphics->task_invocations,
        graphics->mesh_invocations};
    for (int bit = 0; bit < STATISTICS; bit++)
        if (pool->statistics >> bit & 1)
            *values++ = all[bit];
}

/* Under multiview a query takes one slot per view. The first gets the whole result and the others zero. */
static void complete_query(VrsExecutor *executor, const QueryRange *query, const uint64_t values[STATISTICS]) {
    QueryRange range = existing_queries(query->pool, query->first, VRS_MAX(executor->views, 1));
    Query *slots = &range.pool->queries[range.first];
    pthread_mutex_lock(&executor->device->lock);
    for (uint32_t i = 0; i < range.count; i++)
        slots[i] = (Query){.available = true};
    memcpy(slots->values, values, sizeof slots->values);
    vrs_device_publish(executor->device);
}

static void begin_query(VrsExecutor *executor, const void *arguments) {
    const QueryRange *query = arguments;
    if (executor->active_queries++)
        vrs_executor_flush(executor); /* else no queued draw is being counted */
    query->pool->queries[query->first].at_begin = executor->totals;
}

static void end_query(VrsExecutor *executor, const void *arguments) {
    const QueryRange *query = arguments;
    vrs_executor_flush(executor);
    executor->active_queries--;
    uint64_t before[STATISTICS] = {0}, values[STATISTICS] = {0};
    list_totals(query, &query->pool->queries[query->first].at_begin, before);
    list_totals(query, &executor->totals, values);
    for (int i = 0; i < STATISTICS; i++)
        values[i] -= before[i];
    complete_query(executor, query, values);
}

static void write_timestamp(VrsExecutor *executor, const void *arguments) {
    vrs_executor_flush(executor);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    complete_query(executor, arguments, (uint64_t[STATISTICS]){(uint64_t)now.tv_sec * VRS_NANOSECONDS + now.tv_nsec});
}

static void record_query(VkCommandBuffer commands, VrsExecute *execute, VkQueryPool pool, uint32_t query,
                         uint32_t stream) {
    if (query >= pool->count)
        vrs_command_refuse(commands, "there is no query %u in a pool of %u", query, pool->count);
    else if (stream >= VRS_VERTEX_STREAMS)
        vrs_command_refuse(commands, "a query's stream is beyond maxTransformFeedbackStreams, %d", VRS_VERTEX_STREAMS);
    else
        VRS_RECORD(commands, execute, QueryRange, pool, query, 1, stream);
}

void vkCmdBeginQueryIndexedEXT(VkCommandBuffer commands, VkQueryPool pool, uint32_t query, VkQueryControlFlags flags,
                               uint32_t stream) {
    record_query(commands, begin_query, pool, query, stream);
}

void vkCmdBeginQuery(VkCommandBuffer commands, VkQueryPool pool, uint32_t query, VkQueryControlFlags flags) {
    record_query(commands, begin_query, pool, query, 0);
}

void vkCmdEndQueryIndexedEXT(VkCommandBuffer commands, VkQueryPool pool, uint32_t query, uint32_t stream) {
    record_query(commands, end_query, pool, query, stream);
}

void vkCmdEndQuery(VkCommandBuffer commands, VkQueryPool pool, uint32_t query) {
    record_query(commands, end_query, pool, query, 0);
}

void vkCmdWriteTimestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage, VkQueryPool pool, uint32_t query) {
    record_query(commands, write_timestamp, pool, query, 0);
}

void vkCmdWriteTimestamp2(VkCommandBuffer commands, VkPipelineStageFlags2 stage, VkQueryPool pool, uint32_t query) {
    record_query(commands, write_timestamp, pool, query, 0);
}

typedef struct ResultCopy {
    QueryRange range;
    VrsBytes target;
    VkDeviceSize stride;
    VkQueryResultFlags flags;
} ResultCopy;

static bool are_available(const void *subject) {
    const QueryRange *range = subject;
    for (uint32_t i = 0; i < range->count; i++)
        if (!range->pool->queries[range->first + i].available)
            return false;
    return true;
}

static void store_result(const ResultCopy *copy, uint32_t query, uint32_t index, uint64_t value) {
    size_t size = copy->flags & VK_QUERY_RESULT_64_BIT ? sizeof(uint64_t) : sizeof(uint32_t);
    uint64_t offset = query * copy->stride + index * size;
    if (vrs_range_fits(offset, size, copy->target.size))
        memcpy(copy->target.data + offset, &value, size); /* little-endian, so this keeps the low half */
}

static VkResult copy_results(VkDevice device, const ResultCopy *copy) {
    VkResult result =
        vrs_device_wait(device, are_available, &copy->range, copy->flags & VK_QUERY_RESULT_WAIT_BIT ? UINT64_MAX : 0);
    if (result == VK_ERROR_DEVICE_LOST)
        return result;
    VkQueryPool pool = copy->range.pool;
    pthread_mutex_lock(&device->lock);
    for (uint32_t i = 0; i < copy->range.count; i++) {
        const Query *query = &pool->queries[copy->range.first + i];
        if (query->available || (copy->flags & VK_QUERY_RESULT_PARTIAL_BIT))
            for (uint32_t index = 0; index < pool->values_per_query; index++)
                store_result(copy, i, index, query->values[index]);
        if (copy->flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT)
            store_result(copy, i, pool->values_per_query, query->available);
    }
    result = are_available(&copy->range) ? VK_SUCCESS : VK_NOT_READY;
    pthread_mutex_unlock(&device->lock);
    return result;
}

VkResult vkGetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count, size_t size,
                               void *data, VkDeviceSize stride, VkQueryResultFlags flags) {
    return copy_results(device, &(ResultCopy){existing_queries(pool, first, count), {data, size}, stride, flags});
}

static void copy_results_to_buffer(VrsExecutor *executor, const void *arguments) {
    copy_results(executor->device, arguments);
}

void vkCmdCopyQueryPoolResults(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count,
                               VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride, VkQueryResultFlags flags) {
    VRS_RECORD(commands, copy_results_to_buffer, ResultCopy, existing_queries(pool, first, count),
               vrs_buffer_bytes(buffer, offset, VK_WHOLE_SIZE), stride, flags);
}
