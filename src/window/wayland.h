/* Wayland surfaces. One has no size of its own, but takes that of what it is shown. */
#pragma once
#include <stdbool.h>
#include <vulkan/vulkan_core.h>

/* This needs the one above. */
#include <vulkan/vulkan_wayland.h>

typedef struct VrsWaylandWindow VrsWaylandWindow;

/* NULL if memory or libwayland-client is lacking. */
VrsWaylandWindow *vrs_wayland_open(struct wl_display *display, struct wl_surface *surface);
void vrs_wayland_close(VrsWaylandWindow *window); /* accepts NULL */

/* For each swapchain, before it shows anything. It reads what the compositor has sent, and some programs, such as
 * vkcube, rely on that to get their window's first configuration. False if the compositor is gone. */
bool vrs_wayland_connect(VrsWaylandWindow *window);
/* The pixels are B8G8R8A8, and their rows are `row_pitch` bytes apart. Returns when the compositor has them. False if
 * it is gone, or if memory cannot be shared with it. */
bool vrs_wayland_show(VrsWaylandWindow *window, const uint8_t *pixels, size_t row_pitch, VkExtent2D size);
