#include "driver/present/surface.h"

#include "driver/instance/instance.h"
#include "image/image.h"

/* A window takes the first two, which are the byte order of X11 and Wayland. */
static const VkSurfaceFormatKHR FORMATS[] = {
    {VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_B8G8R8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_R8G8B8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_R8G8B8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
};

/* Every mode shows each frame at once. */
static const VkPresentModeKHR PRESENT_MODES[] = {VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_FIFO_RELAXED_KHR,
                                                 VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR};

static uint32_t format_count(VkSurfaceKHR surface) {
    return surface->window || surface->wayland ? 2 : VRS_COUNT(FORMATS);
}

bool vrs_surface_has_format(VkSurfaceKHR surface, VkFormat format) {
    for (uint32_t i = 0; i < format_count(surface); i++)
        if (FORMATS[i].format == format)
            return true;
    return false;
}

VkResult vkCreateHeadlessSurfaceEXT(VkInstance instance, const VkHeadlessSurfaceCreateInfoEXT *info,
                                    const VkAllocationCallbacks *allocator, VkSurfaceKHR *out) {
    *out = vrs_object_create(sizeof **out);
    return vrs_allocated(*out);
}

static VkResult create_for_window(VkInstance instance, VrsWindow *window, VkSurfaceKHR *out) {
    if (!window)
        return vrs_report(instance, VK_ERROR_OUT_OF_HOST_MEMORY,
                          "an X11 surface needs memory, libxcb.so.1 and, for Xlib, libX11-xcb.so.1");
    VkSurfaceKHR surface = *out = vrs_object_create(sizeof *surface);
    if (surface)
        surface->window = window;
    else
        vrs_window_close(window);
    return vrs_allocated(surface);
}

VkResult vkCreateXcbSurfaceKHR(VkInstance instance, const VkXcbSurfaceCreateInfoKHR *info,
                               const VkAllocationCallbacks *allocator, VkSurfaceKHR *out) {
    return create_for_window(instance, vrs_window_open(NULL, info->connection, info->window), out);
}

VkResult vkCreateXlibSurfaceKHR(VkInstance instance, const VkXlibSurfaceCreateInfoKHR *info,
                                const VkAllocationCallbacks *allocator, VkSurfaceKHR *out) {
    return create_for_window(instance, vrs_window_open(info->dpy, NULL, info->window), out);
}

VkResult vkCreateWaylandSurfaceKHR(VkInstance instance, const VkWaylandSurfaceCreateInfoKHR *info,
                                   const VkAllocationCallbacks *allocator, VkSurfaceKHR *out) {
    VrsWaylandWindow *window = vrs_wayland_open(info->display, info->surface);
    if (!window)
        return vrs_report(instance, VK_ERROR_OUT_OF_HOST_MEMORY,
                          "a Wayland surface needs memory, and libwayland-client.so.0 of version 1.20 or later");
    VkSurfaceKHR surface = *out = vrs_object_create(sizeof *surface);
    if (surface)
        surface->wayland = window;
    else
        vrs_wayland_close(window);
    return vrs_allocated(surface);
}

void vkDestroySurfaceKHR(VkInstance instance, VkSurfaceKHR surface, const VkAllocationCallbacks *allocator) {
    if (surface) {
        vrs_window_close(surface->window);
        vrs_wayland_close(surface->wayland);
    }
    vrs_object_destroy(surface);
}

VkBool32 vkGetPhysicalDeviceWaylandPresentationSupportKHR(VkPhysicalDevice physical, uint32_t family,
                                                          struct wl_display *display) {
    return VK_TRUE;
}

VkBool32 vkGetPhysicalDeviceXcbPresentationSupportKHR(VkPhysicalDevice physical, uint32_t family,
                                                      xcb_connection_t *connection, xcb_visualid_t visual) {
    return VK_TRUE;
}

VkBool32 vkGetPhysicalDeviceXlibPresentationSupportKHR(VkPhysicalDevice physical, uint32_t family, Display *display,
                                                       VisualID visual) {
    return VK_TRUE;
}

VkResult vkGetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice physical, uint32_t family, VkSurfaceKHR surface,
                                              VkBool32 *supported) {
    *supported = VK_TRUE;
    return VK_SUCCESS;
}

VkResult vkGetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                                   VkSurfaceCapabilitiesKHR *out) {
    *out = (VkSurfaceCapabilitiesKHR){
        .minImageCount = VRS_MIN_SWAPCHAIN_IMAGES,
        .maxImageCount = VRS_MAX_SWAPCHAIN_IMAGES,
        .currentExtent = {UINT32_MAX, UINT32_MAX},
        .minImageExtent = {1, 1},
        .maxImageExtent = {VRS_MAX_IMAGE_SIZE, VRS_MAX_IMAGE_SIZE},
        .maxImageArrayLayers = 1,
        .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .supportedCompositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR | VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR,
        .supportedUsageFlags = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                               VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
    };
    if (!surface->window)
        return VK_SUCCESS;
    if (!vrs_window_size(surface->window, &out->currentExtent))
        return vrs_report(physical->instance, VK_ERROR_SURFACE_LOST_KHR,
                          "the window is gone, or does not have 24-bit colour");
    out->minImageExtent = out->maxImageExtent = out->currentExtent;
    return VK_SUCCESS;
}

VkResult vkGetPhysicalDeviceSurfaceCapabilities2KHR(VkPhysicalDevice physical,
                                                    const VkPhysicalDeviceSurfaceInfo2KHR *info,
                                                    VkSurfaceCapabilities2KHR *out) {
    return vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical, info->surface, &out->surfaceCapabilities);
}

VkResult vkGetPhysicalDeviceSurfaceFormatsKHR(VkPhysicalDevice physical, VkSurfaceKHR surface, uint32_t *count,
                                              VkSurfaceFormatKHR *out) {
    return vrs_enumerate_array(FORMATS, format_count(surface), sizeof *out, count, out);
}

VkResult vkGetPhysicalDeviceSurfaceFormats2KHR(VkPhysicalDevice physical, const VkPhysicalDeviceSurfaceInfo2KHR *info,
                                               uint32_t *count, VkSurfaceFormat2KHR *out) {
    VkResult result = vrs_enumerate(format_count(info->surface), count, out);
    for (uint32_t i = 0; out && i < *count; i++)
        out[i].surfaceFormat = FORMATS[i];
    return result;
}

VkResult vkGetPhysicalDeviceSurfacePresentModesKHR(VkPhysicalDevice physical, VkSurfaceKHR surface, uint32_t *count,
                                                   VkPresentModeKHR *out) {
    return vrs_enumerate_array(PRESENT_MODES, VRS_COUNT(PRESENT_MODES), sizeof *out, count, out);
}

VkResult vkGetPhysicalDevicePresentRectanglesKHR(VkPhysicalDevice physical, VkSurfaceKHR surface, uint32_t *count,
                                                 VkRect2D *out) {
    VkSurfaceCapabilitiesKHR capabilities;
    vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical, surface, &capabilities);
    return vrs_enumerate_array(&(VkRect2D){.extent = capabilities.maxImageExtent}, 1, sizeof *out, count, out);
}

VkResult vkGetDeviceGroupPresentCapabilitiesKHR(VkDevice device, VkDeviceGroupPresentCapabilitiesKHR *out) {
    *out =
        (VkDeviceGroupPresentCapabilitiesKHR){out->sType, out->pNext, {1}, VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR};
    return VK_SUCCESS;
}

VkResult vkGetDeviceGroupSurfacePresentModesKHR(VkDevice device, VkSurfaceKHR surface,
                                                VkDeviceGroupPresentModeFlagsKHR *modes) {
    *modes = VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR;
    return VK_SUCCESS;
}
