#include "driver/device/device.h"

#include "base/environment.h"

#include <errno.h>
#include <omp.h>
#include <time.h>

static VkResult configure(VkDevice device, VkPhysicalDevice physical, const VkDeviceCreateInfo *info) {
    const char *missing = vrs_enable_extensions(physical->offer.device_extensions, info->ppEnabledExtensionNames,
                                                info->enabledExtensionCount, &device->extensions);
    if (missing)
        return vrs_refuse_unoffered(physical, VK_ERROR_EXTENSION_NOT_PRESENT, missing);
    return vrs_enable_features(physical, info, &device->features);
}

VkResult vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkDevice *out) {
    VkDevice device = vrs_object_create(sizeof *device);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkResult result = configure(device, physical, info);
    if (result != VK_SUCCESS) {
        vrs_object_destroy(device);
        return result;
    }
    device->instance = physical->instance;
    device->profile = physical->profile;
    device->validates = vrs_switched_on("VRSREF_CHECK");
    device->isa = physical->isa;
    device->thread_count = omp_get_max_threads();
    pthread_mutex_init(&device->lock, NULL);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&device->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    for (int family = 0; family < VRS_QUEUE_FAMILIES; family++)
        for (int index = 0; index < VRS_QUEUES_PER_FAMILY; index++) {
            vrs_object_init(&device->queues[family][index].object);
            device->queues[family][index].device = device;
        }
    *out = device;
    return VK_SUCCESS;
}

void vrs_device_destroy(VkDevice device) {
    vrs_addresses_free(&device->addresses);
    vrs_numbers_free(&device->textures);
    vrs_numbers_free(&device->samplers);
    pthread_cond_destroy(&device->changed);
    pthread_mutex_destroy(&device->lock);
    vrs_object_destroy(device);
}

void vkGetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *out) {
    *out = family < VRS_QUEUE_FAMILIES && index < VRS_QUEUES_PER_FAMILY ? &device->queues[family][index] : NULL;
}

void vkGetDeviceQueue2(VkDevice device, const VkDeviceQueueInfo2 *info, VkQueue *out) {
    vkGetDeviceQueue(device, info->queueFamilyIndex, info->queueIndex, out);
}

/* A program frees its resources once it hears of the loss, so it hears only when no queue uses them any more.
 * A queue's own thread hears at once. */
static bool may_report_loss(VkDevice device) {
    bool in_use = false;
    for (int family = 0; family < VRS_QUEUE_FAMILIES; family++)
        for (int index = 0; index < VRS_QUEUES_PER_FAMILY; index++) {
            const struct VkQueue_T *queue = &device->queues[family][index];
            if (queue->first && pthread_equal(queue->thread, pthread_self()))
                return true;
            in_use |= queue->first != NULL;
        }
    return !in_use;
}

VkResult vrs_device_wait(VkDevice device, VrsCondition *condition, const void *subject, uint64_t timeout) {
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    uint64_t nanoseconds = (uint64_t)deadline.tv_nsec + timeout % VRS_NANOSECONDS;
    deadline.tv_sec += (time_t)(timeout / VRS_NANOSECONDS + nanoseconds / VRS_NANOSECONDS);
    deadline.tv_nsec = (long)(nanoseconds % VRS_NANOSECONDS);

    pthread_mutex_lock(&device->lock);
    bool expired = timeout == 0;
    while (!(device->lost ? may_report_loss(device) : condition(subject)) && !expired)
        expired = pthread_cond_timedwait(&device->changed, &device->lock, &deadline) == ETIMEDOUT;
    VkResult result = VK_TIMEOUT;
    if (device->lost && may_report_loss(device))
        result = VK_ERROR_DEVICE_LOST;
    else if (!device->lost && condition(subject))
        result = VK_SUCCESS;
    pthread_mutex_unlock(&device->lock);
    return result;
}

void vrs_device_publish(VkDevice device) {
    pthread_cond_broadcast(&device->changed);
    pthread_mutex_unlock(&device->lock);
}

void vrs_device_lose(VkDevice device, const char *reason) {
    vrs_report(device->instance, VK_ERROR_DEVICE_LOST, "%s", reason);
    pthread_mutex_lock(&device->lock);
    device->lost = true;
    vrs_device_publish(device);
}
