/* X11 windows. libxcb is opened only when a program makes such a surface, so others do not need it. */
#pragma once
#include "driver/object.h"
#include "image/surface.h"

#include <X11/Xlib.h>
#include <xcb/xcb.h>

/* These need the two above. */
#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

VRS_DECLARE_COMMAND(CreateXcbSurfaceKHR)
VRS_DECLARE_COMMAND(CreateXlibSurfaceKHR)
VRS_DECLARE_COMMAND(GetPhysicalDeviceXcbPresentationSupportKHR)
VRS_DECLARE_COMMAND(GetPhysicalDeviceXlibPresentationSupportKHR)

typedef struct VrsWindow VrsWindow;

/* `display` is an Xlib one whose connection is to be used; else `connection` is. NULL if memory or a library is
 * lacking. */
VrsWindow *vrs_window_open(Display *display, xcb_connection_t *connection, xcb_window_t id);
void vrs_window_close(VrsWindow *window); /* accepts NULL */

/* Both return false if the window is gone, or if its pixels are not 24-bit colour. */
bool vrs_window_size(VrsWindow *window, VkExtent2D *size);
/* The image is B8G8R8A8. */
bool vrs_window_show(VrsWindow *window, const VrsSurface *image);
