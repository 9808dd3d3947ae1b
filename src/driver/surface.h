/* Surfaces to present to: headless, or an X11 window. */
#pragma once
#include "driver/window.h"

enum { VRS_MIN_SWAPCHAIN_IMAGES = 2, VRS_MAX_SWAPCHAIN_IMAGES = 8 };

struct VkSurfaceKHR_T {
    VrsObject object;
    VrsWindow *window; /* NULL if it is headless */
};

bool vrs_surface_has_format(VkSurfaceKHR surface, VkFormat format);
