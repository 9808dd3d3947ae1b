/* Which extensions exist, and which are offered or enabled. */
#pragma once
#include "driver/object/object.h"

typedef enum VrsExtension {
#define EXTENSION(name, revision) VRS_##name,
#include "driver/instance/extension_list.h"
#undef EXTENSION
    VRS_EXTENSION_COUNT,
    VRS_LAST_INSTANCE_EXTENSION = VRS_KHR_xlib_surface,
} VrsExtension;

typedef struct VrsExtensionSet {
    bool has[VRS_EXTENSION_COUNT];
} VrsExtensionSet;

const char *vrs_extension_name(VrsExtension extension);

/* Adds the named extensions to `enabled`. Returns the first name that is not offered, or NULL. */
const char *vrs_enable_extensions(VrsExtensionSet offered, const char *const *names, uint32_t count,
                                  VrsExtensionSet *enabled);

VkResult vrs_enumerate_extensions(VrsExtensionSet set, uint32_t density_revision, uint32_t *count,
                                  VkExtensionProperties *out);
