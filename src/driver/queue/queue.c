/* Submission. It returns at once, because a batch may wait for a semaphore that the host signals later. */
#include "driver/queue/queue.h"

#include "driver/device/sync.h"
#include "driver/record/record.h"

#include <omp.h>
#include <signal.h>

/* One batch, in one allocation. */
typedef struct VrsSubmission {
    struct VrsSubmission *next;
    uint32_t wait_count, buffer_count, signal_count;
    VrsSemaphoreValue *waits, *signals;
    VkCommandBuffer *buffers;
    VkFence fence;
    VrsQueueTask *task; /* or NULL */
    const void *subject;
} VrsSubmission;

static VrsSubmission *create_submission(uint32_t waits, uint32_t buffers, uint32_t signals) {
    VrsSubmission *batch =
        calloc(1, sizeof *batch + ((size_t)waits + signals) * sizeof *batch->waits + buffers * sizeof *batch->buffers);
    if (!batch)
        return NULL;
    *batch = (VrsSubmission){NULL, waits, buffers, signals, .waits = (VrsSemaphoreValue *)(batch + 1)};
    batch->signals = batch->waits + waits;
    batch->buffers = (VkCommandBuffer *)(batch->signals + signals);
    return batch;
}

static void run_submission(VkQueue queue, const VrsSubmission *batch) {
    VrsExecutor *executor = queue->executor;
    for (uint32_t i = 0; i < batch->wait_count; i++)
        executor->failed |= vrs_semaphore_wait(queue->device, &batch->waits[i]) != VK_SUCCESS;
    for (uint32_t i = 0; i < batch->buffer_count && !executor->failed; i++) {
        vrs_executor_start(executor);
        vrs_execute(executor, batch->buffers[i]);
        vrs_executor_stop(executor);
    }
    if (batch->task && !executor->failed)
        batch->task(batch->subject);
    if (!executor->failed)
        vrs_signal(queue->device, batch->signals, batch->signal_count, batch->fence);
}

static void *run_queue(void *argument) {
    VkQueue queue = argument;
    VkDevice device = queue->device;
    pthread_setname_np(pthread_self(), "vrsref queue");
    vrs_float_modes_enter();
    omp_set_num_threads(device->thread_count);
    pthread_mutex_lock(&device->lock);
    while (queue->first || !queue->stopping) {
        VrsSubmission *batch = queue->first;
        if (!batch) {
            pthread_cond_wait(&device->changed, &device->lock);
            continue;
        }
        bool lost = device->lost;
        pthread_mutex_unlock(&device->lock);
        if (!lost)
            run_submission(queue, batch);
        pthread_mutex_lock(&device->lock);
        VRS_ASSERT(queue->first == batch); /* submit() only appends */
        queue->first = batch->next;
        free(batch);
        pthread_cond_broadcast(&device->changed);
    }
    pthread_mutex_unlock(&device->lock);
    return NULL;
}

/* The thread and its team block the host program's signals, but not those of their own faults. */
static bool start_thread(VkQueue queue) {
    if (!queue->executor)
        queue->executor = vrs_executor_create(queue->device);
    if (!queue->executor)
        return false;
    sigset_t blocked, before;
    sigfillset(&blocked);
    static const int KEPT[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF};
    for (size_t i = 0; i < VRS_COUNT(KEPT); i++)
        sigdelset(&blocked, KEPT[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    queue->started = pthread_create(&queue->thread, NULL, run_queue, queue) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return queue->started;
}

/* Lets the queue's thread finish what was submitted, and frees what it used. */
static void finish_queue(VkQueue queue) {
    if (queue->started) {
        pthread_mutex_lock(&queue->device->lock);
        queue->stopping = true;
        vrs_device_publish(queue->device);
        pthread_join(queue->thread, NULL);
    }
    VRS_ASSERT(!queue->first);
    vrs_executor_destroy(queue->executor);
    vrs_object_finish(&queue->object);
}

static VrsSubmission *from_submit_info(const void *infos, uint32_t index) {
    const VkSubmitInfo *info = (const VkSubmitInfo *)infos + index;
    VrsSubmission *batch =
        create_submission(info->waitSemaphoreCount, info->commandBufferCount, info->signalSemaphoreCount);
    if (!batch)
        return NULL;
    const VkTimelineSemaphoreSubmitInfo *values = VRS_FIND(info, TIMELINE_SEMAPHORE_SUBMIT_INFO);
    for (uint32_t i = 0; i < batch->wait_count; i++) {
        VkSemaphore semaphore = info->pWaitSemaphores[i];
        batch->waits[i] =
            (VrsSemaphoreValue){semaphore, values && semaphore->timeline ? values->pWaitSemaphoreValues[i] : 0};
    }
    for (uint32_t i = 0; i < batch->buffer_count; i++)
        batch->buffers[i] = info->pCommandBuffers[i];
    for (uint32_t i = 0; i < batch->signal_count; i++) {
        VkSemaphore semaphore = info->pSignalSemaphores[i];
        batch->signals[i] =
            (VrsSemaphoreValue){semaphore, values && semaphore->timeline ? values->pSignalSemaphoreValues[i] : 0};
    }
    return batch;
}

static VrsSubmission *from_submit_info2(const void *infos, uint32_t index) {
    const VkSubmitInfo2 *info = (const VkSubmitInfo2 *)infos + index;
    VrsSubmission *batch =
        create_submission(info->waitSemaphoreInfoCount, info->commandBufferInfoCount, info->signalSemaphoreInfoCount);
    if (!batch)
        return NULL;
    for (uint32_t i = 0; i < batch->wait_count; i++)
        batch->waits[i] =
            (VrsSemaphoreValue){info->pWaitSemaphoreInfos[i].semaphore, info->pWaitSemaphoreInfos[i].value};
    for (uint32_t i = 0; i < batch->buffer_count; i++)
        batch->buffers[i] = info->pCommandBufferInfos[i].commandBuffer;
    for (uint32_t i = 0; i < batch->signal_count; i++)
        batch->signals[i] =
            (VrsSemaphoreValue){info->pSignalSemaphoreInfos[i].semaphore, info->pSignalSemaphoreInfos[i].value};
    return batch;
}

static VrsSubmission *from_template(const void *template, uint32_t index) {
    VrsSubmission *batch = create_submission(0, 0, 0);
    if (batch)
        *batch = *(const VrsSubmission *)template;
    return batch;
}

static void free_submissions(VrsSubmission *list) {
    for (VrsSubmission *next; list; list = next) {
        next = list->next;
        free(list);
    }
}

/* Queues all of the batches or none. An empty one stands in where there is only a fence. */
static VkResult submit(VkQueue queue, VrsSubmission *(*convert)(const void *, uint32_t), const void *infos,
                       uint32_t count, VkFence fence) {
    if (!queue->started && !start_thread(queue))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VrsSubmission *first = NULL, *last = NULL;
    uint32_t index = 0;
    do {
        VrsSubmission *batch = count ? convert(infos, index) : create_submission(0, 0, 0);
        if (!batch) {
            free_submissions(first);
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        }
        *(last ? &last->next : &first) = batch;
        last = batch;
    } while (++index < count);
    last->fence = fence;

    VkDevice device = queue->device;
    pthread_mutex_lock(&device->lock);
    *(queue->first ? &queue->last->next : &queue->first) = first;
    queue->last = last;
    bool lost = device->lost;
    vrs_device_publish(device);
    return lost ? vkQueueWaitIdle(queue) : VK_SUCCESS;
}

VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence) {
    return submit(queue, from_submit_info, infos, count, fence);
}

VkResult vkQueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *infos, VkFence fence) {
    return submit(queue, from_submit_info2, infos, count, fence);
}

VkResult vrs_queue_submit_task(VkQueue queue, VrsQueueTask *task, const void *subject, VkFence fence) {
    return submit(queue, from_template, &(VrsSubmission){.task = task, subject}, 1, fence);
}

static bool is_idle(const void *queue) {
    return !((const struct VkQueue_T *)queue)->first;
}

VkResult vkQueueWaitIdle(VkQueue queue) {
    return vrs_device_wait(queue->device, is_idle, queue, UINT64_MAX);
}

VkResult vkDeviceWaitIdle(VkDevice device) {
    VkResult result = VK_SUCCESS;
    for (int family = 0; family < VRS_QUEUE_FAMILIES; family++)
        for (int index = 0; index < VRS_QUEUES_PER_FAMILY; index++)
            result = vkQueueWaitIdle(&device->queues[family][index]);
    return result;
}

void vkDestroyDevice(VkDevice device, const VkAllocationCallbacks *allocator) {
    if (!device)
        return;
    for (int family = 0; family < VRS_QUEUE_FAMILIES; family++)
        for (int index = 0; index < VRS_QUEUES_PER_FAMILY; index++)
            finish_queue(&device->queues[family][index]);
    vrs_device_destroy(device);
}
