/* Reading a profile from JSON: our own format, and the Vulkan Profiles format that vulkaninfo exports. */
#include "base/error.h"
#include "base/suggest.h"
#include "base/util.h"
#include "profile/json.h"
#include "profile/members.h"
#include "profile/profile.h"

#include <string.h>

static const char derived_rates_caveat[] =
    "the profile has no list of rates, so one was derived from its limits; a real driver may list fewer. "
    "`vrsref profile --device gpu --json` records the true list.";

/* ---- Our own format ---- */

static bool check_names(const json_t *json, VrsError *error) {
    static const char *const known[] = {"profileVersion", "name",    "description", "base",     "features",
                                        "properties",     "choices", "rates",       "vendorID", "deviceID"};
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)json, name, value) {
        VrsSuggestion suggestion = {.given = name};
        size_t i = 0;
        for (; i < VRS_COUNT(known) && strcmp(name, known[i]) != 0; i++)
            vrs_suggestion_offer(&suggestion, known[i]);
        if (i == VRS_COUNT(known))
            return vrs_fail(error, "unknown member \"%s\"%s", name, suggestion.hint);
    }
    return true;
}

static bool check_version(int64_t version, VrsError *error) {
    if (version > VRS_PROFILE_FORMAT_VERSION)
        return vrs_fail(error, "profileVersion: %u is newer than this vrsref, which reads %d", (uint32_t)version,
                        VRS_PROFILE_FORMAT_VERSION);
    return version > 0 || vrs_fail(error, "profileVersion: must be %d", VRS_PROFILE_FORMAT_VERSION);
}

static bool read_text(const json_t *json, const char *name, char *text, size_t capacity, VrsError *error) {
    const json_t *value = json_object_get(json, name);
    if (value && (!json_is_string(value) || json_string_length(value) >= capacity))
        return vrs_fail(error, "%s: must be text of at most %zu bytes", name, capacity - 1);
    if (value)
        snprintf(text, capacity, "%s", json_string_value(value));
    return true;
}

static bool read_id(const json_t *value, const char *name, uint32_t *id, VrsError *error) {
    if (value && vrs_read_whole_number(value) < 0)
        return vrs_fail(error, "%s: must be a whole number from 0 to 4294967295", name);
    if (value)
        *id = (uint32_t)vrs_read_whole_number(value);
    return true;
}

static bool read_base(const json_t *base, VrsProfile *profile, VrsError *error) {
    if (base && !json_is_string(base))
        return vrs_fail(error, "base: must be the name of a built-in profile");
    if (base && !vrs_find_builtin_profile(json_string_value(base), profile))
        return vrs_fail(error, "base: \"%s\" is not a built-in profile%s", json_string_value(base),
                        vrs_suggest_builtin_profile(json_string_value(base)).hint);
    strcpy(profile->name, "unnamed");
    profile->description[0] = '\0';
    return true;
}

static bool read_rate(const char *name, const json_t *counts, VrsRateDevice *device, VrsError *error) {
    VrsRate rate;
    if (!vrs_rate_parse(name, &rate) || rate.invocations != 1)
        return vrs_fail(error, "\"%s\" is not a size WxH with sides of 1, 2 or 4", name);
    VkSampleCountFlags flags = 0;
    bool valid = json_is_array(counts);
    for (size_t i = 0; i < json_array_size(counts); i++) {
        const uint32_t count = vrs_read_sample_count(json_array_get(counts, i));
        valid = valid && count != 0;
        flags |= count;
    }
    if (!valid)
        return vrs_fail(error, "%s: must be a list of sample counts, as [1, 2, 4]", name);
    if (flags)
        vrs_list_rate(device, (VkExtent2D){rate.width, rate.height}, flags);
    return true;
}

static bool read_rates(const json_t *rates, VrsRateDevice *device, VrsError *error) {
    if (!json_is_object(rates))
        return vrs_fail(error, "rates: must be an object, as {\"2x2\": [1, 2, 4]}");
    device->rate_count = 0;
    memset(device->rates, 0, sizeof device->rates);
    if (vrs_has_rates(device))
        vrs_list_rate(device, (VkExtent2D){1, 1}, ~0u);
    const char *name;
    json_t *counts;
    json_object_foreach ((json_t *)rates, name, counts)
        if (!read_rate(name, counts, device, error))
            return vrs_fail_at(error, "rates");
    return true;
}

static bool read_own_format(const json_t *json, VrsProfile *profile, VrsError *error) {
    if (!check_version(vrs_read_whole_number(json_object_get(json, "profileVersion")), error) ||
        !check_names(json, error) || !read_base(json_object_get(json, "base"), profile, error) ||
        !read_text(json, "name", profile->name, sizeof profile->name, error) ||
        !read_text(json, "description", profile->description, sizeof profile->description, error) ||
        !read_id(json_object_get(json, "vendorID"), "vendorID", &profile->vendor_id, error) ||
        !read_id(json_object_get(json, "deviceID"), "deviceID", &profile->device_id, error))
        return false;
    for (size_t i = 0; i < VRS_SECTION_COUNT; i++) {
        const json_t *section = json_object_get(json, vrs_profile_sections[i].name);
        if (section && !vrs_read_section(&vrs_profile_sections[i], section, &profile->device, error))
            return false;
    }
    const json_t *rates = json_object_get(json, "rates");
    return !rates || read_rates(rates, &profile->device, error);
}

/* ---- Vulkan Profiles exports ---- */

/* Member names are unique across the Vulkan structs that matter here, so which struct holds one, and under which of
 * its aliases, can be ignored. Returns NULL if none has it. */
static const json_t *find_exported(const json_t *json, const char *name) {
    const json_t *found = json_object_get(json, name);
    const char *key;
    json_t *child;
    json_object_foreach ((json_t *)json, key, child)
        if (!found)
            found = find_exported(child, name);
    return found;
}

/* The exports of gpuinfo.org name the device only in the label of their one profile. */
static const char *exported_name(const json_t *json) {
    const json_t *name = find_exported(json_object_get(json, "capabilities"), "deviceName");
    const json_t *profiles = json_object_get(json, "profiles");
    return json_string_value(name || json_object_size(profiles) != 1 ? name : find_exported(profiles, "label"));
}

static bool read_export(const json_t *json, VrsProfile *profile, VrsError *error) {
    const json_t *capabilities = json_object_get(json, "capabilities");
    if (!find_exported(capabilities, "features") && !find_exported(capabilities, "properties"))
        return vrs_fail(error, "capabilities: holds no device's features or properties");
    VrsRateDevice *device = &profile->device;
    for (size_t i = VRS_SECTION_FEATURES; i <= VRS_SECTION_PROPERTIES; i++)
        for (const VrsProfileMember *member = vrs_profile_sections[i].members; member->name; member++) {
            const json_t *value = find_exported(capabilities, member->name);
            if (value && !vrs_read_member(member, value, device, error))
                return false;
        }
    const int64_t density_version =
        vrs_read_whole_number(find_exported(capabilities, VK_EXT_FRAGMENT_DENSITY_MAP_EXTENSION_NAME));
    device->density_version = VRS_MAX(density_version, 0);

    const json_t *driver = find_exported(capabilities, "driverID");
    const bool is_nvidia = json_is_string(driver) && strstr(json_string_value(driver), "NVIDIA_PROPRIETARY");
    vrs_apply_known_choices(device, is_nvidia ? VK_DRIVER_ID_NVIDIA_PROPRIETARY : vrs_read_whole_number(driver));
    vrs_name_after_device(profile, exported_name(json), "From an export of",
                          json_string_value(find_exported(capabilities, "driverName")),
                          json_string_value(find_exported(capabilities, "driverInfo")));
    return read_id(find_exported(capabilities, "vendorID"), "vendorID", &profile->vendor_id, error) &&
           read_id(find_exported(capabilities, "deviceID"), "deviceID", &profile->device_id, error);
}

/* ---- Both ---- */

static bool check_texel_sizes(VkExtent2D low, VkExtent2D high, const char *name, VrsError *error) {
    if (!vrs_is_power_of_two(low.width) || !vrs_is_power_of_two(low.height) || high.width < low.width ||
        high.height < low.height)
        return vrs_fail(error,
                        "properties: min%s (%ux%u) must have powers of two for sides, and be within max%s (%ux%u)",
                        name, low.width, low.height, name, high.width, high.height);
    return true;
}

/* Only what rendering relies on. Real drivers' other limits do not always agree with each other. */
static bool check_limits(const VrsRateDevice *device, VrsError *error) {
    const VkPhysicalDeviceFragmentShadingRatePropertiesKHR *rates = &device->rate_properties;
    const VkPhysicalDeviceFragmentDensityMapPropertiesEXT *density = &device->density_properties;
    if (device->choices.density_filter_radius > VRS_LARGEST_FILTER_RADIUS)
        return vrs_fail(error, "choices: densityFilterRadius: must be at most %d", VRS_LARGEST_FILTER_RADIUS);
    if (device->density_features.fragmentDensityMap && device->density_version == 0)
        return vrs_fail(error, "properties: fragmentDensityMapSpecVersion: must be given with fragmentDensityMap");
    return (!device->rate_features.attachmentFragmentShadingRate ||
            check_texel_sizes(rates->minFragmentShadingRateAttachmentTexelSize,
                              rates->maxFragmentShadingRateAttachmentTexelSize,
                              "FragmentShadingRateAttachmentTexelSize", error)) &&
           (!device->density_features.fragmentDensityMap ||
            check_texel_sizes(density->minFragmentDensityTexelSize, density->maxFragmentDensityTexelSize,
                              "FragmentDensityTexelSize", error));
}

static bool read_either(const json_t *json, VrsProfile *profile, VrsError *error) {
    if (json_object_get(json, "profileVersion"))
        return read_own_format(json, profile, error);
    if (json_object_get(json, "capabilities"))
        return read_export(json, profile, error);
    return vrs_fail(error, "is not a profile: it has neither \"profileVersion\" nor the \"capabilities\" of "
                           "`vulkaninfo --json`");
}

VrsProfile *vrs_profile_decode(const json_t *json, VrsError *error) {
    VrsProfile profile = {0};
    if (!read_either(json, &profile, error))
        return NULL;
    vrs_fill_required_limits(&profile.device);
    if (!check_limits(&profile.device, error))
        return NULL;
    if (vrs_has_rates(&profile.device) && profile.device.rate_count == 0) {
        vrs_derive_rates(&profile.device);
        profile.caveat = derived_rates_caveat;
    }
    return vrs_profile_copy(&profile, error);
}
