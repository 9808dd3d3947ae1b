/* Surfaces to present to: headless, or an X11 window. */
#pragma once
#include "driver/object/object.h"
#include "window/window.h"

VRS_DECLARE_COMMAND(CreateXcbSurfaceKHR)
VRS_DECLARE_COMMAND(CreateXlibSurfaceKHR)
VRS_DECLARE_COMMAND(GetPhysicalDeviceXcbPresentationSupportKHR)
VRS_DECLARE_COMMAND(GetPhysicalDeviceXlibPresentationSupportKHR)

enum { VRS_MIN_SWAPCHAIN_IMAGES = 2, VRS_MAX_SWAPCHAIN_IMAGES = 8 };

struct VkSurfaceKHR_T {
    VrsObject object;
    VrsWindow *window; /* NULL if it is headless */
};

bool vrs_surface_has_format(VkSurfaceKHR surface, VkFormat format);
