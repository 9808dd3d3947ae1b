#include "window/window.h"

#include "base/util.h"
#include "window/library.h"

#include <X11/Xlib-xcb.h>
#include <stdlib.h>

enum { PIXEL_BYTES = 4 };

#define XCB_FUNCTIONS(X)                                                                                               \
    X(xcb_get_geometry)                                                                                                \
    X(xcb_get_geometry_reply)                                                                                          \
    X(xcb_generate_id) X(xcb_create_gc) X(xcb_free_gc) X(xcb_get_maximum_request_length) X(xcb_put_image) X(xcb_flush)

struct VrsWindow {
    xcb_connection_t *connection;
    xcb_window_t id;
#define DECLARE(name) __typeof__(name) *(name);
    XCB_FUNCTIONS(DECLARE)
};

VrsWindow *vrs_window_open(Display *display, xcb_connection_t *connection, xcb_window_t id) {
    if (display) {
        __typeof__(XGetXCBConnection) *get_connection = vrs_find_symbol("libX11-xcb.so.1", "XGetXCBConnection");
        connection = get_connection ? get_connection(display) : NULL;
    }
    VrsWindow *window = connection ? malloc(sizeof *window) : NULL;
    if (!window)
        return NULL;
    *window = (VrsWindow){connection, id};
    bool complete = true;
#define LOAD(name) complete &= (window->name = vrs_find_symbol("libxcb.so.1", #name)) != NULL;
    XCB_FUNCTIONS(LOAD)
    if (complete)
        return window;
    free(window);
    return NULL;
}

void vrs_window_close(VrsWindow *window) {
    free(window);
}

/* Returns the window's depth in bits, or 0. */
static uint8_t query_geometry(VrsWindow *window, VkExtent2D *size) {
    xcb_generic_error_t *error = NULL;
    xcb_get_geometry_reply_t *reply = window->xcb_get_geometry_reply(
        window->connection, window->xcb_get_geometry(window->connection, window->id), &error);
    free(error);
    if (!reply)
        return 0;
    *size = (VkExtent2D){reply->width, reply->height};
    uint8_t depth = reply->depth;
    free(reply);
    return depth == 24 || depth == 32 ? depth : 0;
}

bool vrs_window_size(VrsWindow *window, VkExtent2D *size) {
    return query_geometry(window, size);
}

bool vrs_window_show(VrsWindow *window, const uint8_t *pixels, size_t row_pitch, uint32_t height) {
    VkExtent2D size;
    uint8_t depth = query_geometry(window, &size);
    if (!depth)
        return false;
    xcb_connection_t *connection = window->connection;
    xcb_gcontext_t context = window->xcb_generate_id(connection);
    window->xcb_create_gc(connection, context, window->id, 0, NULL);
    /* The padding of each row is sent as pixels, which fall outside the window. Requests are counted in words. */
    size_t request_bytes =
        (size_t)window->xcb_get_maximum_request_length(connection) * 4 - 2 * sizeof(xcb_put_image_request_t);
    uint32_t strip = VRS_CLAMP(request_bytes / row_pitch, 1, height);
    for (uint32_t y = 0; y < height; y += strip) {
        uint32_t rows = VRS_MIN(strip, height - y);
        window->xcb_put_image(connection, XCB_IMAGE_FORMAT_Z_PIXMAP, window->id, context, row_pitch / PIXEL_BYTES, rows,
                              0, (int16_t)y, 0, depth, rows * row_pitch, pixels + y * row_pitch);
    }
    window->xcb_free_gc(connection, context);
    return window->xcb_flush(connection) > 0;
}
