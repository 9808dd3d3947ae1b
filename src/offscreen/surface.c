/* Surfaces of every kind, and what they offer. */
#include "offscreen/offscreen.h"
#include "window/window.h"

/* Every device can draw to, blend and sample these ("Required Format Support"). */
static const VkSurfaceFormatKHR FORMATS[] = {
    {VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_B8G8R8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_R8G8B8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_R8G8B8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
};

/* None of them waits for a display. */
static const VkPresentModeKHR PRESENT_MODES[] = {VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_FIFO_RELAXED_KHR,
                                                 VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR};

static const VkExtent2D ANY_EXTENT = {UINT32_MAX, UINT32_MAX};

static VkResult create_surface(VrsWindow *window, VkExtent2D extent, VkSurfaceKHR *out) {
    VkSurfaceKHR surface = malloc(sizeof *surface);
    if (!surface) {
        vrs_window_close(window);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    *surface = (struct VkSurfaceKHR_T){window, extent};
    *out = surface;
    return VK_SUCCESS;
}

static VkResult create_xcb_surface(VkInstance instance, const VkXcbSurfaceCreateInfoKHR *info,
                                   const VkAllocationCallbacks *allocator, VkSurfaceKHR *out) {
    return create_surface(vrs_window_open(NULL, info->connection, info->window), ANY_EXTENT, out);
}

static VkResult create_xlib_surface(VkInstance instance, const VkXlibSurfaceCreateInfoKHR *info,
                                    const VkAllocationCallbacks *allocator, VkSurfaceKHR *out) {
    return create_surface(vrs_window_open(info->dpy, NULL, info->window), ANY_EXTENT, out);
}

static VkResult create_display_surface(VkInstance instance, const VkDisplaySurfaceCreateInfoKHR *info,
                                       const VkAllocationCallbacks *allocator, VkSurfaceKHR *out) {
    return create_surface(NULL, info->imageExtent, out);
}

/* For the kinds that take the swapchain's size. Nothing of `info` matters, so their headers are not needed. */
static VkResult create_sizeless_surface(VkInstance instance, const void *info, const VkAllocationCallbacks *allocator,
                                        VkSurfaceKHR *out) {
    return create_surface(NULL, ANY_EXTENT, out);
}

static void destroy_surface(VkInstance instance, VkSurfaceKHR surface, const VkAllocationCallbacks *allocator) {
    if (surface)
        vrs_window_close(surface->window);
    free(surface);
}

/* VK_GOOGLE_surfaceless_query lets the surface of a query be null. */
VkExtent2D vrs_offscreen_extent(VkSurfaceKHR surface) {
    VkExtent2D size;
    if (surface && surface->window && vrs_window_size(surface->window, &size))
        return size;
    return surface ? surface->extent : ANY_EXTENT;
}

static VkBool32 can_present(VkPhysicalDevice physical, uint32_t family) {
    enum { MAX_FAMILIES = 32 };
    const VrsOffscreenInstance *instance = vrs_find_dispatch(physical);
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count;
    instance->next.GetPhysicalDeviceQueueFamilyProperties(physical, &count, NULL);
    count = VRS_MIN(count, MAX_FAMILIES);
    instance->next.GetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    return family < count && families[family].queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT);
}

static VkBool32 xcb_support(VkPhysicalDevice physical, uint32_t family, xcb_connection_t *connection,
                            xcb_visualid_t visual) {
    return can_present(physical, family);
}

static VkBool32 xlib_support(VkPhysicalDevice physical, uint32_t family, Display *display, VisualID visual) {
    return can_present(physical, family);
}

static VkBool32 other_support(VkPhysicalDevice physical, uint32_t family, void *display) {
    return can_present(physical, family);
}

static VkResult surface_support(VkPhysicalDevice physical, uint32_t family, VkSurfaceKHR surface, VkBool32 *out) {
    *out = can_present(physical, family);
    return VK_SUCCESS;
}

static VkResult capabilities(VkPhysicalDevice physical, VkSurfaceKHR surface, VkSurfaceCapabilitiesKHR *out) {
    const VrsOffscreenInstance *instance = vrs_find_dispatch(physical);
    VkPhysicalDeviceProperties properties;
    instance->next.GetPhysicalDeviceProperties(physical, &properties);
    const VkExtent2D size = vrs_offscreen_extent(surface);
    const VkExtent2D largest = {properties.limits.maxImageDimension2D, properties.limits.maxImageDimension2D};
    const bool is_sized = size.width != UINT32_MAX;
    *out = (VkSurfaceCapabilitiesKHR){
        .minImageCount = VRS_OFFSCREEN_MIN_IMAGES,
        .maxImageCount = VRS_OFFSCREEN_MAX_IMAGES,
        .currentExtent = size,
        .minImageExtent = is_sized ? size : (VkExtent2D){1, 1},
        .maxImageExtent = is_sized ? size : largest,
        .maxImageArrayLayers = 1,
        .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .supportedCompositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR | VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR |
                                   VK_COMPOSITE_ALPHA_POST_MULTIPLIED_BIT_KHR | VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR,
        /* The program must still ask whether its format has each usage (VUID 01778). */
        .supportedUsageFlags = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                               VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
    };
    return VK_SUCCESS;
}

/* Instance extensions cannot be hidden, so the structs of those that the driver has are answered too. */
static VkResult capabilities2(VkPhysicalDevice physical, const VkPhysicalDeviceSurfaceInfo2KHR *info,
                              VkSurfaceCapabilities2KHR *out) {
    capabilities(physical, info->surface, &out->surfaceCapabilities);
    VkSurfaceProtectedCapabilitiesKHR *protection = VRS_FIND(out, SURFACE_PROTECTED_CAPABILITIES_KHR);
    if (protection)
        protection->supportsProtected = VK_FALSE;
    VkSurfacePresentScalingCapabilitiesEXT *scaling = VRS_FIND(out, SURFACE_PRESENT_SCALING_CAPABILITIES_EXT);
    if (scaling)
        *scaling = (VkSurfacePresentScalingCapabilitiesEXT){
            scaling->sType, scaling->pNext, .minScaledImageExtent = out->surfaceCapabilities.minImageExtent,
            .maxScaledImageExtent = out->surfaceCapabilities.maxImageExtent};
    VkSurfacePresentModeCompatibilityEXT *compatible = VRS_FIND(out, SURFACE_PRESENT_MODE_COMPATIBILITY_EXT);
    const VkSurfacePresentModeEXT *mode = VRS_FIND(info, SURFACE_PRESENT_MODE_EXT);
    if (compatible && mode)
        vrs_enumerate_array(&mode->presentMode, 1, sizeof mode->presentMode, &compatible->presentModeCount,
                            compatible->pPresentModes);
    return VK_SUCCESS;
}

static VkResult capabilities_with_counters(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                           VkSurfaceCapabilities2EXT *out) {
    VkSurfaceCapabilitiesKHR plain;
    capabilities(physical, surface, &plain);
    /* The two structs have these members in the same order. */
    memcpy((char *)out + offsetof(VkSurfaceCapabilities2EXT, minImageCount), &plain, sizeof plain);
    out->supportedSurfaceCounters = 0;
    return VK_SUCCESS;
}

static VkResult formats(VkPhysicalDevice physical, VkSurfaceKHR surface, uint32_t *count, VkSurfaceFormatKHR *out) {
    return vrs_enumerate_array(FORMATS, VRS_COUNT(FORMATS), sizeof *out, count, out);
}

static VkResult formats2(VkPhysicalDevice physical, const VkPhysicalDeviceSurfaceInfo2KHR *info, uint32_t *count,
                         VkSurfaceFormat2KHR *out) {
    const VkResult result = vrs_enumerate(VRS_COUNT(FORMATS), count, out);
    for (uint32_t i = 0; out && i < *count; i++)
        out[i].surfaceFormat = FORMATS[i];
    return result;
}

static VkResult present_modes(VkPhysicalDevice physical, VkSurfaceKHR surface, uint32_t *count, VkPresentModeKHR *out) {
    return vrs_enumerate_array(PRESENT_MODES, VRS_COUNT(PRESENT_MODES), sizeof *out, count, out);
}

static VkResult present_rectangles(VkPhysicalDevice physical, VkSurfaceKHR surface, uint32_t *count, VkRect2D *out) {
    VkSurfaceCapabilitiesKHR offered;
    capabilities(physical, surface, &offered);
    return vrs_enumerate_array(&(VkRect2D){.extent = offered.maxImageExtent}, 1, sizeof *out, count, out);
}

/* The loader withholds those whose extension the program has not enabled. */
const VrsHook vrs_offscreen_surface_hooks[] = {
    VRS_HOOK(CreateXcbSurfaceKHR, create_xcb_surface),
    VRS_HOOK(CreateXlibSurfaceKHR, create_xlib_surface),
    VRS_HOOK(CreateDisplayPlaneSurfaceKHR, create_display_surface),
    {"vkCreateHeadlessSurfaceEXT", (PFN_vkVoidFunction)create_sizeless_surface},
    {"vkCreateWaylandSurfaceKHR", (PFN_vkVoidFunction)create_sizeless_surface},
    {"vkCreateDirectFBSurfaceEXT", (PFN_vkVoidFunction)create_sizeless_surface},
    VRS_HOOK(DestroySurfaceKHR, destroy_surface),
    VRS_HOOK(GetPhysicalDeviceXcbPresentationSupportKHR, xcb_support),
    VRS_HOOK(GetPhysicalDeviceXlibPresentationSupportKHR, xlib_support),
    {"vkGetPhysicalDeviceWaylandPresentationSupportKHR", (PFN_vkVoidFunction)other_support},
    {"vkGetPhysicalDeviceDirectFBPresentationSupportEXT", (PFN_vkVoidFunction)other_support},
    VRS_HOOK(GetPhysicalDeviceSurfaceSupportKHR, surface_support),
    VRS_HOOK(GetPhysicalDeviceSurfaceCapabilitiesKHR, capabilities),
    VRS_HOOK(GetPhysicalDeviceSurfaceCapabilities2KHR, capabilities2),
    VRS_HOOK(GetPhysicalDeviceSurfaceCapabilities2EXT, capabilities_with_counters),
    VRS_HOOK(GetPhysicalDeviceSurfaceFormatsKHR, formats),
    VRS_HOOK(GetPhysicalDeviceSurfaceFormats2KHR, formats2),
    VRS_HOOK(GetPhysicalDeviceSurfacePresentModesKHR, present_modes),
    VRS_HOOK(GetPhysicalDevicePresentRectanglesKHR, present_rectangles),
    {0},
};
