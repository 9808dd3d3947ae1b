/* Reading a profile off a physical device. */
#pragma once
#include <vrsref/profile.h>

/* Of any driver. Its instance has Vulkan 1.1 or VK_KHR_get_physical_device_properties2. */
typedef struct VrsPhysicalDevice {
    VkPhysicalDevice handle;
    PFN_vkEnumerateDeviceExtensionProperties enumerate_extensions;
    PFN_vkGetPhysicalDeviceFeatures2 get_features;
    PFN_vkGetPhysicalDeviceProperties2 get_properties;
    PFN_vkGetPhysicalDeviceFragmentShadingRatesKHR get_rates; /* may be NULL */
} VrsPhysicalDevice;

typedef struct VrsExtensionList {
    VkExtensionProperties *list; /* the caller frees it, even after a failure */
    uint32_t count;
} VrsExtensionList;

/* `extensions` starts zeroed. */
bool vrs_list_extensions(const VrsPhysicalDevice *device, VrsExtensionList *extensions, VrsError *error);
/* 0 if the list lacks it. */
uint32_t vrs_extension_version(const VrsExtensionList *extensions, const char *name);

/* Vulkan cannot report a driver's choices: they are the measured ones for a known driver, and else the defaults. */
VrsProfile *vrs_profile_from_device(const VrsPhysicalDevice *device, VrsError *error);

/* Whether the profile was read off a device, as a capture's is, and that device is not the reference. */
bool vrs_profile_is_of_other_driver(const VrsProfile *profile);
