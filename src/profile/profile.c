#include "profile/profile.h"

#include "base/environment.h"
#include "base/error.h"
#include "base/file.h"
#include "base/json.h"
#include "profile/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_FILE = 16 << 20 }; /* vulkaninfo writes about 400 kB for a device */

VrsProfile *vrs_profile_parse(const char *text, size_t size, const char *name, VrsError *error) {
    json_t *json = vrs_json_parse_reals(text, size, name, error); /* vulkaninfo prints UINT64_MAX */
    VrsProfile *profile = json ? vrs_profile_decode(json, error) : NULL;
    if (json && !profile)
        vrs_fail_at(error, "%s", name);
    json_decref(json);
    return profile;
}

static VrsProfile *refuse_name(const char *name, VrsError *error) {
    const VrsSuggestion suggestion = vrs_suggest_builtin_profile(name);
    vrs_fail(error, "\"%s\" is neither a built-in profile nor a file%s", name,
             suggestion.hint[0] ? suggestion.hint : "; `vrsref profile` lists the built-in ones");
    return NULL;
}

static VrsProfile *open_named(const char *name, VrsError *error) {
    VrsProfile builtin;
    if (vrs_find_builtin_profile(name, &builtin))
        return vrs_profile_copy(&builtin, error);
    if (!strpbrk(name, "./") && access(name, F_OK) != 0)
        return refuse_name(name, error);
    size_t size = 0;
    char *text = vrs_read_file(name, LARGEST_FILE, &size, error);
    VrsProfile *profile = text ? vrs_profile_parse(text, size, name, error) : NULL;
    free(text);
    return profile;
}

VrsProfile *vrs_profile_open(const char *name_or_path, VrsError *error) {
    if (name_or_path)
        return open_named(name_or_path, error);
    const char *variable = vrs_variable("VRSREF_PROFILE");
    if (!variable)
        return open_named(vrs_profile_builtin_name(0), error);
    VrsProfile *profile = open_named(variable, error);
    if (!profile)
        vrs_fail_at(error, "VRSREF_PROFILE");
    return profile;
}

/* A driver's bytes need not be UTF-8, nor stay so when cut short, but JSON must. */
static void keep_ascii(char *text) {
    for (; *text; text++)
        if (*text < ' ' || *text > '~')
            *text = '?';
}

void vrs_name_after_device(VrsProfile *profile, const char *device, const char *origin, const char *driver,
                           const char *version) {
    snprintf(profile->name, sizeof profile->name, "%s", device ? device : "unnamed");
    snprintf(profile->description, sizeof profile->description, "%s %s %s.", origin,
             driver && driver[0] ? driver : "an unnamed", version && version[0] ? version : "driver");
    keep_ascii(profile->name);
    keep_ascii(profile->description);
}

void vrs_accept_any_texel_size(VrsRateDevice *device) {
    enum { LARGEST_TEXEL = 256 };
    VkPhysicalDeviceFragmentShadingRatePropertiesKHR *limits = &device->rate_properties;
    limits->minFragmentShadingRateAttachmentTexelSize = (VkExtent2D){8, 8};
    limits->maxFragmentShadingRateAttachmentTexelSize = (VkExtent2D){LARGEST_TEXEL, LARGEST_TEXEL};
    limits->maxFragmentShadingRateAttachmentTexelSizeAspectRatio = LARGEST_TEXEL;
}

VrsProfile *vrs_profile_copy(const VrsProfile *profile, VrsError *error) {
    VrsProfile *copy = malloc(sizeof *copy);
    if (copy)
        *copy = *profile;
    else
        vrs_fail_memory(error);
    return copy;
}

void vrs_profile_free(VrsProfile *profile) {
    free(profile);
}

const char *vrs_profile_name(const VrsProfile *profile) {
    return profile->name;
}

const char *vrs_profile_description(const VrsProfile *profile) {
    return profile->description;
}

const char *vrs_profile_caveat(const VrsProfile *profile) {
    return profile->caveat;
}

const VrsRateDevice *vrs_profile_rate_device(const VrsProfile *profile) {
    return &profile->device;
}

char *vrs_profile_to_json(const VrsProfile *profile, VrsError *error) {
    return vrs_json_finish(vrs_profile_encode(profile), error);
}
