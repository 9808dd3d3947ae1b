/* Fences, semaphores and events. The device's lock guards their values. */
#pragma once
#include "driver/device/device.h"

struct VkFence_T {
    VrsObject object;
    bool signaled;
};

struct VkSemaphore_T {
    VrsObject object;
    bool timeline;
    uint64_t value; /* of a binary one: the signals that no wait has taken yet */
};

struct VkEvent_T {
    VrsObject object;
    bool signaled;
};

/* The value counts for a timeline semaphore only. */
typedef struct VrsSemaphoreValue {
    VkSemaphore semaphore;
    uint64_t value;
} VrsSemaphoreValue;

/* Waits as a queue does: without a limit, and taking the signal of a binary semaphore. */
VkResult vrs_semaphore_wait(VkDevice device, const VrsSemaphoreValue *wait);

/* Signals all at once. The fence may be NULL. */
void vrs_signal(VkDevice device, const VrsSemaphoreValue *signals, uint32_t count, VkFence fence);

/* Waits, without a limit, until it is set or the device is lost. */
void vrs_event_wait(VkDevice device, VkEvent event);
