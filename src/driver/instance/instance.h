/* The instance, its one physical device, and where messages go. */
#pragma once
#include "driver/instance/limits.h"
#include "driver/instance/offer.h"
#include "simd/isa.h"

#include <pthread.h>
#include <vrsref/driver.h>
#include <vrsref/profile.h>

#define VRS_API_VERSION VK_MAKE_API_VERSION(0, 1, 4, 341)

enum { VRS_QUEUE_FAMILIES = 3, VRS_QUEUES_PER_FAMILY = 2 };

struct VkPhysicalDevice_T {
    VrsObject object;
    VkInstance instance;
    const char *profile_name;
    const VrsRateDevice *profile;
    VrsOffer offer;
    VrsIsa isa;
};

typedef struct VrsLog {
    VrsInstanceSettings settings;
    bool to_stderr;
    const void *creation_chain; /* of the create info, while vkCreateInstance runs */
    pthread_mutex_t lock;
    VrsPoolMember *messengers;
} VrsLog;

struct VkInstance_T {
    VrsObject object;
    VrsExtensionSet extensions;
    uint32_t api_version; /* that the program asked for */
    VrsLog log;
    bool has_settings; /* VrsInstanceSettings was chained */
    VrsProfile *own_profile;
    uint32_t vendor_id, device_id; /* 0, unless VRSREF_GPU_IDS asks for those of that profile */
    bool pretends_conformant;
    struct VkPhysicalDevice_T physical;
};

/* Tells the log callback, the debug messengers and, with VRSREF_LOG or VRSREF_CHECK, standard error. */
void vrs_log(VkInstance instance, VrsSeverity severity, const char *message);

/* Logs an error and returns `result`. */
__attribute__((format(printf, 3, 4))) VkResult vrs_report(VkInstance instance, VkResult result, const char *format,
                                                          ...);

/* The same for invalid usage. */
#define vrs_refuse(instance, ...) vrs_report(instance, VK_ERROR_VALIDATION_FAILED_EXT, __VA_ARGS__)

/* The same for an extension or a feature that vkCreateDevice is asked for. */
VkResult vrs_refuse_unoffered(VkPhysicalDevice physical, VkResult result, const char *name);

/* Adds what `info` asks for to `enabled`, and refuses what is not offered or may not be combined. */
VkResult vrs_enable_features(VkPhysicalDevice physical, const VkDeviceCreateInfo *info, VrsFeatures *enabled);
