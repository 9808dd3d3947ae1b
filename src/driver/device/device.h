/* The logical device and its queues. */
#pragma once
#include "driver/device/addresses.h"
#include "driver/device/numbers.h"
#include "driver/instance/instance.h"

#include <stdatomic.h>

enum { VRS_NANOSECONDS = 1000000000 }; /* in a second */
enum { VRS_SHADER_LISTS = 1024, VRS_TEXEL_VIEW_LISTS = 256, VRS_MOST_RULES = 256 };

/* Runs its submissions on a thread of its own, which starts with the first one. The thread owns an OpenMP team. */
struct VkQueue_T {
    VrsObject object;
    VkDevice device;
    struct VrsSubmission *first, *last; /* the first is running */
    bool started, stopping;
    pthread_t thread;
    struct VrsExecutor *executor;
};

struct VkDevice_T {
    VrsObject object;
    VkInstance instance;
    const VrsRateDevice *profile;
    VrsIsa isa;
    int thread_count;
    VrsExtensionSet extensions;
    VrsFeatures features;
    _Atomic uint64_t private_slots;
    bool validates;                                     /* VRSREF_CHECK is set */
    _Atomic(const char *) broken_rules[VRS_MOST_RULES]; /* the VUIDs that have had their warning */

    /* Guards the members below, and every fence, semaphore, event and query result. */
    pthread_mutex_t lock;
    pthread_cond_t changed; /* is broadcast whenever one of them changes */
    bool lost;
    VrsAddressTable addresses;
    struct VrsShader *shaders[VRS_SHADER_LISTS]; /* those of all pipelines, by a hash */
    /* For descriptor buffers. */
    VrsNumbers textures, samplers;
    struct VrsTexelView *texel_views[VRS_TEXEL_VIEW_LISTS]; /* by a hash */
    struct VkQueue_T queues[VRS_QUEUE_FAMILIES][VRS_QUEUES_PER_FAMILY];
};

/* Frees a device whose queues have ended. */
void vrs_device_destroy(VkDevice device);

typedef bool VrsCondition(const void *subject);

/* Waits, for at most `timeout` nanoseconds, until the condition holds. It is tested with the lock held. */
VkResult vrs_device_wait(VkDevice device, VrsCondition *condition, const void *subject, uint64_t timeout);

/* Releases the lock after a change that another thread may be waiting for. */
void vrs_device_publish(VkDevice device);

/* Logs why work could not be finished. From then on every wait fails, so that no wrong picture is taken for good. */
void vrs_device_lose(VkDevice device, const char *reason);
