/* What the files of this folder share. */
#pragma once
#include "base/suggest.h"

#include <vrsref/profile.h>

enum { VRS_PROFILE_FORMAT_VERSION = 1, VRS_LARGEST_FILTER_RADIUS = 64 };

/* Holds no pointer to memory of its own, so assignment copies it. */
struct VrsProfile {
    char name[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
    char description[2 * VK_MAX_DESCRIPTION_SIZE + 128];
    const char *caveat;            /* a literal, or NULL */
    uint32_t vendor_id, device_id; /* of the GPU that it stands for; 0 if there is none */
    VrsRateDevice device;
};

/* False if there is no such built-in profile. */
bool vrs_find_builtin_profile(const char *name, VrsProfile *profile);
VrsSuggestion vrs_suggest_builtin_profile(const char *name);

/* Sets the name and the description from a driver's own strings, any of which may be NULL. */
void vrs_name_after_device(VrsProfile *profile, const char *device, const char *origin, const char *driver,
                           const char *version);

/* The choices of a real driver, as far as they are known. The device's features and properties are set before. */
void vrs_apply_known_choices(VrsRateDevice *device, VkDriverId driver);

/* Puts a rate at its place in Vulkan's order. False for a size that is no rate or is already listed. */
bool vrs_list_rate(VrsRateDevice *device, VkExtent2D size, VkSampleCountFlags sample_counts);

/* Gives each limit that is 0, of a feature that is on, the least that the specification requires. */
void vrs_fill_required_limits(VrsRateDevice *device);

/* Fills the list with every rate that the device's limits allow. */
void vrs_derive_rates(VrsRateDevice *device);

bool vrs_has_rates(const VrsRateDevice *device);

/* A program sizes its rate image for the device that it finds, so a scene's texel size should not keep it from being
 * tried on another. */
void vrs_accept_any_texel_size(VrsRateDevice *device);
