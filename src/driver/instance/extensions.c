#include "driver/instance/extensions.h"

static const struct {
    const char *name;
    uint32_t revision;
} EXTENSIONS[] = {
#define EXTENSION(name, revision) {"VK_" #name, revision},
#include "driver/instance/extension_list.h"
#undef EXTENSION
};

const char *vrs_extension_name(VrsExtension extension) {
    return EXTENSIONS[extension].name;
}

const char *vrs_enable_extensions(VrsExtensionSet offered, const char *const *names, uint32_t count,
                                  VrsExtensionSet *enabled) {
    for (uint32_t n = 0; n < count; n++) {
        int i = 0;
        while (i < VRS_EXTENSION_COUNT && !(offered.has[i] && strcmp(EXTENSIONS[i].name, names[n]) == 0))
            i++;
        if (i == VRS_EXTENSION_COUNT)
            return names[n];
        enabled->has[i] = true;
    }
    return NULL;
}

VkResult vrs_enumerate_extensions(VrsExtensionSet set, uint32_t density_revision, uint32_t *count,
                                  VkExtensionProperties *out) {
    VkExtensionProperties list[VRS_EXTENSION_COUNT] = {0};
    uint32_t total = 0;
    for (int i = 0; i < VRS_EXTENSION_COUNT; i++) {
        if (!set.has[i])
            continue;
        strncpy(list[total].extensionName, EXTENSIONS[i].name, VK_MAX_EXTENSION_NAME_SIZE - 1);
        list[total++].specVersion = i == VRS_EXT_fragment_density_map ? density_revision : EXTENSIONS[i].revision;
    }
    return vrs_enumerate_array(list, total, sizeof *list, count, out);
}
