#include "driver/device/sync.h"

static void store_flag(VkDevice device, bool *flag, bool value) {
    pthread_mutex_lock(&device->lock);
    *flag = value;
    vrs_device_publish(device);
}

static bool is_set(const void *flag) {
    return *(const bool *)flag;
}

VkResult vkCreateFence(VkDevice device, const VkFenceCreateInfo *info, const VkAllocationCallbacks *allocator,
                       VkFence *out) {
    VkFence fence = *out = vrs_object_create(sizeof *fence);
    if (fence)
        fence->signaled = info->flags & VK_FENCE_CREATE_SIGNALED_BIT;
    return vrs_allocated(fence);
}

void vkDestroyFence(VkDevice device, VkFence fence, const VkAllocationCallbacks *allocator) {
    vrs_object_destroy(fence);
}

VkResult vkResetFences(VkDevice device, uint32_t count, const VkFence *fences) {
    for (uint32_t i = 0; i < count; i++)
        store_flag(device, &fences[i]->signaled, false);
    return VK_SUCCESS;
}

VkResult vkGetFenceStatus(VkDevice device, VkFence fence) {
    VkResult result = vrs_device_wait(device, is_set, &fence->signaled, 0);
    return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

typedef struct FenceWait {
    const VkFence *fences;
    uint32_t count, needed;
} FenceWait;

static bool fences_are_signaled(const void *subject) {
    const FenceWait *wait = subject;
    uint32_t signaled = 0;
    for (uint32_t i = 0; i < wait->count; i++)
        signaled += wait->fences[i]->signaled;
    return signaled >= wait->needed;
}

VkResult vkWaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all, uint64_t timeout) {
    return vrs_device_wait(device, fences_are_signaled, &(FenceWait){fences, count, all ? count : 1}, timeout);
}

VkResult vkCreateSemaphore(VkDevice device, const VkSemaphoreCreateInfo *info, const VkAllocationCallbacks *allocator,
                           VkSemaphore *out) {
    const VkSemaphoreTypeCreateInfo *type = VRS_FIND(info, SEMAPHORE_TYPE_CREATE_INFO);
    VkSemaphore semaphore = *out = vrs_object_create(sizeof *semaphore);
    if (semaphore && type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE) {
        semaphore->timeline = true;
        semaphore->value = type->initialValue;
    }
    return vrs_allocated(semaphore);
}

void vkDestroySemaphore(VkDevice device, VkSemaphore semaphore, const VkAllocationCallbacks *allocator) {
    vrs_object_destroy(semaphore);
}

VkResult vkGetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t *value) {
    pthread_mutex_lock(&device->lock);
    *value = semaphore->value;
    VkResult result = device->lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
    pthread_mutex_unlock(&device->lock);
    return result;
}

static bool values_are_reached(const void *subject) {
    const VkSemaphoreWaitInfo *info = subject;
    uint32_t reached = 0;
    for (uint32_t i = 0; i < info->semaphoreCount; i++)
        reached += info->pSemaphores[i]->value >= info->pValues[i];
    return reached >= (info->flags & VK_SEMAPHORE_WAIT_ANY_BIT ? 1 : info->semaphoreCount);
}

VkResult vkWaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
    return vrs_device_wait(device, values_are_reached, info, timeout);
}

VkResult vrs_semaphore_wait(VkDevice device, const VrsSemaphoreValue *wait) {
    VkSemaphore semaphore = wait->semaphore;
    uint64_t value = semaphore->timeline ? wait->value : 1;
    VkResult result =
        vkWaitSemaphores(device, &(VkSemaphoreWaitInfo){.semaphoreCount = 1, &semaphore, &value}, UINT64_MAX);
    if (!semaphore->timeline) {
        pthread_mutex_lock(&device->lock);
        semaphore->value--;
        pthread_mutex_unlock(&device->lock);
    }
    return result;
}

void vrs_signal(VkDevice device, const VrsSemaphoreValue *signals, uint32_t count, VkFence fence) {
    pthread_mutex_lock(&device->lock);
    for (uint32_t i = 0; i < count; i++) {
        VkSemaphore semaphore = signals[i].semaphore;
        semaphore->value = semaphore->timeline ? signals[i].value : semaphore->value + 1;
    }
    if (fence)
        fence->signaled = true;
    vrs_device_publish(device);
}

VkResult vkSignalSemaphore(VkDevice device, const VkSemaphoreSignalInfo *info) {
    vrs_signal(device, &(VrsSemaphoreValue){info->semaphore, info->value}, 1, NULL);
    return VK_SUCCESS;
}

VkResult vkCreateEvent(VkDevice device, const VkEventCreateInfo *info, const VkAllocationCallbacks *allocator,
                       VkEvent *out) {
    *out = vrs_object_create(sizeof **out);
    return vrs_allocated(*out);
}

void vkDestroyEvent(VkDevice device, VkEvent event, const VkAllocationCallbacks *allocator) {
    vrs_object_destroy(event);
}

VkResult vkGetEventStatus(VkDevice device, VkEvent event) {
    VkResult result = vrs_device_wait(device, is_set, &event->signaled, 0);
    return result == VK_SUCCESS ? VK_EVENT_SET : result == VK_TIMEOUT ? VK_EVENT_RESET : result;
}

VkResult vkSetEvent(VkDevice device, VkEvent event) {
    store_flag(device, &event->signaled, true);
    return VK_SUCCESS;
}

VkResult vkResetEvent(VkDevice device, VkEvent event) {
    store_flag(device, &event->signaled, false);
    return VK_SUCCESS;
}

void vrs_event_wait(VkDevice device, VkEvent event) {
    vrs_device_wait(device, is_set, &event->signaled, UINT64_MAX);
}
