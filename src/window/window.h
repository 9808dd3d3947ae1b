/* X11 windows. */
#pragma once
#include <X11/Xlib.h>
#include <stdbool.h>
#include <vulkan/vulkan_core.h>
#include <xcb/xcb.h>

/* These need those above. */
#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

typedef struct VrsWindow VrsWindow;

/* `display` is an Xlib one whose connection is to be used; else `connection` is. NULL if memory or a library is
 * lacking. */
VrsWindow *vrs_window_open(Display *display, xcb_connection_t *connection, xcb_window_t id);
void vrs_window_close(VrsWindow *window); /* accepts NULL */

/* Both return false if the window is gone, or if its pixels are not 24-bit colour. */
bool vrs_window_size(VrsWindow *window, VkExtent2D *size);
/* The pixels are B8G8R8A8, and their rows are `row_pitch` bytes apart. */
bool vrs_window_show(VrsWindow *window, const uint8_t *pixels, size_t row_pitch, uint32_t height);
