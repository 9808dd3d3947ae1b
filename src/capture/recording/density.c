#include "capture/recording/density.h"

#include "capture/recording/queues.h"
#include "capture/store/job.h"

#include <string.h>
#include <time.h>

typedef struct Search {
    VrsDensityMoment moment;
    VrsAttachment map;
} Search;

VrsDensityMoment vrs_density_moment(const VrsTracked *view) {
    const VkImageViewCreateFlags flags = ((const VkImageViewCreateInfo *)view->info)->flags;
    if (flags & VK_IMAGE_VIEW_CREATE_FRAGMENT_DENSITY_MAP_DYNAMIC_BIT_EXT)
        return VRS_READ_WHEN_RUN;
    return flags & VK_IMAGE_VIEW_CREATE_FRAGMENT_DENSITY_MAP_DEFERRED_BIT_EXT ? VRS_READ_WHEN_ENDED
                                                                              : VRS_READ_WHEN_RECORDED;
}

static void find_map(void *context, const VrsAttachment *attachment) {
    Search *search = context;
    if (attachment->role == VRS_ATTACHMENT_DENSITY && vrs_density_moment(attachment->view) == search->moment &&
        !vrs_resource(attachment->image)->unreadable)
        search->map = *attachment;
}

typedef struct Reading {
    VkQueue queue;
    VrsJob *job;
    VkCommandBuffer commands;
    VrsCopy *copy;
    const VrsCall *stand_in;
} Reading;

static bool owns_map(const VrsRecording *recording, const VrsAttachment *map) {
    const uint64_t first = vrs_subresource_index(map->image->info, VK_IMAGE_ASPECT_COLOR_BIT, map->range.baseMipLevel,
                                                 map->range.baseArrayLayer);
    uint64_t end = first + map->range.layerCount;
    return vrs_may_copy(map->image, recording->family, false, first, &end) && end == first + map->range.layerCount;
}

/* With the device's lock. Leaves `stand_in` NULL if there is nothing to submit. */
static void prepare(VrsRecording *recording, const VrsCall *call, const VrsAttachment *map, Reading *reading) {
    VrsLayerDevice *device = recording->device;
    for (const VrsQueue *queue = device->queues; queue; queue = queue->next)
        if (queue->family == recording->family)
            reading->queue = queue->handle;
    const VrsImageRead read = vrs_plan_read(map->image, vrs_attachment_layers(map, VK_IMAGE_ASPECT_COLOR_BIT));
    if (!reading->queue || !read.layout || !owns_map(recording, map) ||
        !(reading->job = vrs_create_job(device, recording->family)) ||
        !(reading->commands = vrs_begin_job_commands(device, reading->job)) ||
        !vrs_keep_for_job(reading->job, map->image))
        return;
    vrs_readback_barrier(reading->job->readback, reading->commands);
    reading->copy = vrs_readback_image(reading->job->readback, reading->commands, &read, NULL);
    if (reading->copy)
        reading->stand_in = vrs_clone_density_map(recording, call, map, reading->commands, reading->copy);
    vrs_readback_barrier(reading->job->readback, reading->commands);
    if (device->next.EndCommandBuffer(reading->commands) != VK_SUCCESS)
        reading->stand_in = NULL;
}

/* Another thread may be waiting on a queue for what this one has yet to do, hence the deadline. */
static bool submit(VrsLayerDevice *device, const Reading *reading) {
    const VkSubmitInfo batch = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &reading->commands};
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    if (pthread_rwlock_timedwrlock(&device->queue_lock, &deadline) != 0)
        return false;
    const VkResult result = device->next.QueueSubmit(reading->queue, 1, &batch, reading->job->fence);
    pthread_rwlock_unlock(&device->queue_lock);
    return result == VK_SUCCESS;
}

static void keep_snapshot(VrsRecording *recording, const VrsCall *call, const Reading *reading) {
    size_t size;
    const void *bytes = vrs_copy_bytes(reading->copy, &size);
    VrsDensitySnapshot *snapshot = vrs_arena_alloc(&recording->object->arena, 1, sizeof *snapshot + size);
    if (!snapshot)
        return;
    *snapshot = (VrsDensitySnapshot){recording->snapshots, call, reading->stand_in, size};
    memcpy(snapshot->bytes, bytes, size);
    recording->snapshots = snapshot;
}

void vrs_snapshot_density_map(VrsRecording *recording, const VrsCall *call, VrsDensityMoment moment) {
    VrsLayerDevice *device = recording->device;
    if (recording->flaw || (!vrs_render_pass_begin(call) && !vrs_rendering_begin(call)))
        return;
    Search search = {moment};
    Reading reading = {0};
    pthread_mutex_lock(&device->lock);
    vrs_visit_attachments(device, call, find_map, &search);
    if (search.map.view)
        prepare(recording, call, &search.map, &reading);
    pthread_mutex_unlock(&device->lock);
    if (reading.stand_in && submit(device, &reading)) {
        if (!vrs_wait_for_job(device, reading.job))
            return;
        keep_snapshot(recording, call, &reading);
    }
    if (reading.job)
        vrs_abandon_job(device, reading.job, NULL);
}

static const VrsDensitySnapshot *find_in(const VrsRecording *recording, const VrsCall *call) {
    const VrsDensitySnapshot *snapshot = recording->snapshots;
    while (snapshot && snapshot->call != call)
        snapshot = snapshot->next;
    return snapshot;
}

const VrsDensitySnapshot *vrs_find_snapshot(const VrsRecording *primary, const VrsRecording *recording,
                                            const VrsCall *call) {
    const VrsDensitySnapshot *deferred = find_in(primary, call);
    return deferred ? deferred : find_in(recording, call);
}
