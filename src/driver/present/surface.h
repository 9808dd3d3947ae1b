/* Surfaces to present to: headless, or a window of X11 or Wayland. */
#pragma once
#include "driver/object/object.h"
#include "window/wayland.h"
#include "window/window.h"

VRS_DECLARE_COMMAND(CreateWaylandSurfaceKHR)
VRS_DECLARE_COMMAND(CreateXcbSurfaceKHR)
VRS_DECLARE_COMMAND(CreateXlibSurfaceKHR)
VRS_DECLARE_COMMAND(GetPhysicalDeviceWaylandPresentationSupportKHR)
VRS_DECLARE_COMMAND(GetPhysicalDeviceXcbPresentationSupportKHR)
VRS_DECLARE_COMMAND(GetPhysicalDeviceXlibPresentationSupportKHR)

enum { VRS_MIN_SWAPCHAIN_IMAGES = 2, VRS_MAX_SWAPCHAIN_IMAGES = 8 };

struct VkSurfaceKHR_T {
    VrsObject object;
    VrsWindow *window; /* of X11; both are NULL if it is headless */
    VrsWaylandWindow *wayland;
};

bool vrs_surface_has_format(VkSurfaceKHR surface, VkFormat format);
