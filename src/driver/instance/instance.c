#include "driver/instance/instance.h"

#include "base/environment.h"
#include "base/error.h"
#include "profile/profile.h"
#include "shader/jit/jit.h"

static bool choose_isa(VrsIsa *isa, VrsError *error) {
    const char *name = vrs_variable("VRSREF_ISA");
    *isa = vrs_isa_best();
    if (!name)
        return true;
    for (VrsIsa candidate = 0; candidate < VRS_ISA_COUNT; candidate++) {
        if (strcmp(vrs_isa_name(candidate), name) != 0)
            continue;
        if (!vrs_isa_available(candidate))
            return vrs_fail(error, "VRSREF_ISA: this processor lacks %s; its best is %s", name, vrs_isa_name(*isa));
        *isa = candidate;
        return true;
    }
    return vrs_fail(error, "VRSREF_ISA: \"%s\" is not one of scalar, avx2, avx512 and neon", name);
}

static bool choose_ids(VkInstance instance, const VrsProfile *profile, VrsError *error) {
    if (!vrs_switched_on("VRSREF_GPU_IDS"))
        return true;
    instance->vendor_id = profile->vendor_id;
    instance->device_id = profile->device_id;
    return profile->vendor_id ||
           vrs_fail(error,
                    "--gpu-ids or VRSREF_GPU_IDS: the profile \"%s\" has no vendorID; choose that of a GPU with "
                    "--profile or VRSREF_PROFILE",
                    profile->name);
}

static bool choose_profile(VkInstance instance, VrsError *error) {
    const VrsProfile *profile = instance->log.settings.profile;
    if (!profile) {
        profile = instance->own_profile = vrs_profile_open(NULL, error);
        if (!profile || !choose_ids(instance, profile, error))
            return false;
        if (vrs_profile_caveat(profile))
            vrs_log(instance, VRS_SEVERITY_WARNING, vrs_profile_caveat(profile));
    }
    instance->physical.profile_name = vrs_profile_name(profile);
    instance->physical.profile = vrs_profile_rate_device(profile);
    vrs_offer_limit(&instance->physical.offer, instance->physical.profile);
    return true;
}

static VkResult enable_extensions(VkInstance instance, const VkInstanceCreateInfo *info) {
    const char *missing =
        vrs_enable_extensions(instance->physical.offer.instance_extensions, info->ppEnabledExtensionNames,
                              info->enabledExtensionCount, &instance->extensions);
    return missing
               ? vrs_report(instance, VK_ERROR_EXTENSION_NOT_PRESENT, "vkCreateInstance: %s is not supported", missing)
               : VK_SUCCESS;
}

static VkResult configure(VkInstance instance, const VkInstanceCreateInfo *info) {
    VrsError error = {0};
    JitMode mode;
    if (vrs_offer_init(&instance->physical.offer, &error) && choose_isa(&instance->physical.isa, &error) &&
        vrs_jit_read_mode(&mode, &error) && choose_profile(instance, &error))
        return enable_extensions(instance, info);
    if (error.out_of_memory)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    /* Whoever set the variable is addressing the driver, and the loader would tell them only that there is none. */
    instance->log.to_stderr |= !instance->log.settings.log;
    return vrs_report(instance, VK_ERROR_INITIALIZATION_FAILED, "%s", error.message);
}

VkResult vkCreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator, VkInstance *out) {
    VkInstance instance = vrs_object_create(sizeof *instance);
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    vrs_object_init(&instance->physical.object);
    instance->physical.instance = instance;
    instance->api_version = info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0;

    const VrsInstanceSettings *settings = vrs_find_struct(info->pNext, VRS_STRUCTURE_TYPE_INSTANCE_SETTINGS);
    instance->has_settings = settings;
    instance->pretends_conformant = vrs_switched_on("VRSREF_PRETEND_CONFORMANT");
    if (settings)
        instance->log.settings = *settings;
    instance->log.to_stderr = vrs_switched_on("VRSREF_LOG") || vrs_switched_on("VRSREF_CHECK");
    pthread_mutex_init(&instance->log.lock, NULL);

    instance->log.creation_chain = info->pNext;
    VkResult result = configure(instance, info);
    instance->log.creation_chain = NULL;
    if (result == VK_SUCCESS)
        *out = instance;
    else
        vkDestroyInstance(instance, allocator);
    return result;
}

void vkDestroyInstance(VkInstance instance, const VkAllocationCallbacks *allocator) {
    if (!instance)
        return;
    pthread_mutex_destroy(&instance->log.lock);
    vrs_profile_free(instance->own_profile);
    vrs_object_destroy(instance);
}

VkResult vrs_refuse_unoffered(VkPhysicalDevice physical, VkResult result, const char *name) {
    const char *hidden = vrs_variable("VRSREF_WITHOUT");
    return vrs_report(physical->instance, result, "vkCreateDevice: %s is not offered with the profile %s%s%s", name,
                      physical->profile_name, hidden ? ", without " : "", hidden ? hidden : "");
}

VkResult vkEnumerateInstanceVersion(uint32_t *version) {
    *version = VRS_API_VERSION;
    return VK_SUCCESS;
}

VkResult vkEnumeratePhysicalDevices(VkInstance instance, uint32_t *count, VkPhysicalDevice *out) {
    VkPhysicalDevice physical = &instance->physical;
    return vrs_enumerate_array(&physical, 1, sizeof physical, count, out);
}

VkResult vkEnumeratePhysicalDeviceGroups(VkInstance instance, uint32_t *count, VkPhysicalDeviceGroupProperties *out) {
    VkResult result = vrs_enumerate(1, count, out);
    if (out && *count)
        *out = (VkPhysicalDeviceGroupProperties){out->sType, out->pNext, 1, {&instance->physical}};
    return result;
}

VkResult vkEnumerateInstanceExtensionProperties(const char *layer, uint32_t *count, VkExtensionProperties *out) {
    VrsOffer offer;
    vrs_offer_init(&offer, NULL); /* vkCreateInstance reports a bad name */
    return layer ? VK_ERROR_LAYER_NOT_PRESENT : vrs_enumerate_extensions(offer.instance_extensions, 0, count, out);
}

VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char *layer, uint32_t *count,
                                              VkExtensionProperties *out) {
    if (layer)
        return VK_ERROR_LAYER_NOT_PRESENT;
    return vrs_enumerate_extensions(physical->offer.device_extensions, physical->profile->density_version, count, out);
}

VkResult vkEnumerateInstanceLayerProperties(uint32_t *count, VkLayerProperties *out) {
    return vrs_enumerate(0, count, out);
}

VkResult vkEnumerateDeviceLayerProperties(VkPhysicalDevice physical, uint32_t *count, VkLayerProperties *out) {
    return vrs_enumerate(0, count, out);
}
