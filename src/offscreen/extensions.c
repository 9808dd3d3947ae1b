/* The device extensions that a program is offered. */
#include "offscreen/offscreen.h"

static const VkExtensionProperties SWAPCHAIN = {VK_KHR_SWAPCHAIN_EXTENSION_NAME, VK_KHR_SWAPCHAIN_SPEC_VERSION};

/* Each promises something of a display, or would hand the driver a swapchain that is not its own. */
static const char *const HIDDEN[] = {
    "VK_AMD_display_native_hdr",
    "VK_EXT_display_control",
    "VK_EXT_image_compression_control_swapchain",
    "VK_EXT_multisampled_render_to_swapchain",
    "VK_EXT_present_timing",
    "VK_GOOGLE_display_timing",
    "VK_KHR_display_swapchain",
    "VK_KHR_present_id",
    "VK_KHR_present_id2",
    "VK_KHR_present_wait",
    "VK_KHR_present_wait2",
    "VK_KHR_shared_presentable_image",
    "VK_NV_low_latency2",
    "VK_NV_present_barrier",
};

static bool is_passed_on(const char *name) {
    for (size_t i = 0; i < VRS_COUNT(HIDDEN); i++)
        if (strcmp(name, HIDDEN[i]) == 0)
            return false;
    return strcmp(name, SWAPCHAIN.extensionName) != 0;
}

VkResult vrs_offscreen_extensions(VkPhysicalDevice physical, const char *layer, uint32_t *count,
                                  VkExtensionProperties *out) {
    const VrsOffscreenInstance *instance = vrs_find_dispatch(physical);
    if (layer && *layer) /* the loader answers from the manifests */
        return instance->next.EnumerateDeviceExtensionProperties(physical, layer, count, out);
    uint32_t total;
    VkResult result = instance->next.EnumerateDeviceExtensionProperties(physical, NULL, &total, NULL);
    if (result != VK_SUCCESS)
        return result;
    VkExtensionProperties *all = calloc(total + 1, sizeof *all);
    if (!all)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    result = instance->next.EnumerateDeviceExtensionProperties(physical, NULL, &total, all);
    if (result >= VK_SUCCESS) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < total; i++)
            if (is_passed_on(all[i].extensionName))
                all[kept++] = all[i];
        all[kept++] = SWAPCHAIN;
        result = vrs_enumerate_array(all, kept, sizeof *all, count, out);
    }
    free(all);
    return result;
}
