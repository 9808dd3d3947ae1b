#include "capture/recording/queues.h"

VrsQueue *vrs_find_queue(const VrsLayerDevice *device, VkQueue queue) {
    const VrsTracked *object = VRS_LOOK_UP(device, QUEUE, (uintptr_t)queue);
    return object ? object->detail : NULL;
}

VrsLayerDevice *vrs_enter_queue(const void *dispatchable) {
    VrsLayerDevice *device = vrs_layer_device(dispatchable);
    pthread_rwlock_rdlock(&device->queue_lock);
    return device;
}

void vrs_leave_queue(VrsLayerDevice *device) {
    pthread_rwlock_unlock(&device->queue_lock);
}

static void track_queue(VrsLayerDevice *device, VkQueue handle, uint32_t family) {
    pthread_mutex_lock(&device->lock);
    const VrsTracked *object =
        handle ? vrs_track(device, VK_OBJECT_TYPE_QUEUE, (uintptr_t)handle, sizeof(VrsQueue)) : NULL;
    if (object) {
        VrsQueue *queue = object->detail;
        *queue = (VrsQueue){device->queues, handle, family};
        device->queues = queue;
    }
    pthread_mutex_unlock(&device->lock);
}

static void get_queue(VkDevice handle, uint32_t family, uint32_t index, VkQueue *queue) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    device->next.GetDeviceQueue(handle, family, index, queue);
    track_queue(device, *queue, family);
}

static void get_queue2(VkDevice handle, const VkDeviceQueueInfo2 *info, VkQueue *queue) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    device->next.GetDeviceQueue2(handle, info, queue);
    track_queue(device, *queue, info->queueFamilyIndex);
}

/* Opens a label on a queue, or closes one if `label` is NULL. */
static void change_queue_labels(VrsLayerDevice *device, VkQueue queue, const VkDebugUtilsLabelEXT *label) {
    pthread_mutex_lock(&device->lock);
    VrsQueue *tracked = vrs_find_queue(device, queue);
    if (tracked && label)
        vrs_open_label(&tracked->labels, label->pLabelName);
    else if (tracked)
        vrs_close_label(&tracked->labels);
    pthread_mutex_unlock(&device->lock);
}

static void begin_queue_label(VkQueue queue, const VkDebugUtilsLabelEXT *label) {
    VrsLayerDevice *device = vrs_enter_queue(queue);
    device->next.QueueBeginDebugUtilsLabelEXT(queue, label);
    vrs_leave_queue(device);
    change_queue_labels(device, queue, label);
}

static void end_queue_label(VkQueue queue) {
    VrsLayerDevice *device = vrs_enter_queue(queue);
    device->next.QueueEndDebugUtilsLabelEXT(queue);
    vrs_leave_queue(device);
    change_queue_labels(device, queue, NULL);
}

static void insert_queue_label(VkQueue queue, const VkDebugUtilsLabelEXT *label) {
    VrsLayerDevice *device = vrs_enter_queue(queue);
    device->next.QueueInsertDebugUtilsLabelEXT(queue, label);
    vrs_leave_queue(device);
}

const VrsHook vrs_queue_hooks[] = {
    VRS_HOOK(GetDeviceQueue, get_queue),
    VRS_HOOK(GetDeviceQueue2, get_queue2),
    VRS_HOOK(QueueBeginDebugUtilsLabelEXT, begin_queue_label),
    VRS_HOOK(QueueEndDebugUtilsLabelEXT, end_queue_label),
    VRS_HOOK(QueueInsertDebugUtilsLabelEXT, insert_queue_label),
    {0},
};
