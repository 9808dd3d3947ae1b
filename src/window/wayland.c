/* Each frame goes to the compositor in shared memory of its own, so none has to be waited for. The inline functions of
 * the protocol's header would need the library at link time; its opcodes are used directly instead. */
#include "window/wayland.h"

#include "window/library.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wayland-client.h>

// clang-format off
#define WAYLAND_SYMBOLS(X)                                                                                             \
    X(wl_display_create_queue) X(wl_display_roundtrip_queue) X(wl_event_queue_destroy) X(wl_proxy_add_listener)        \
    X(wl_proxy_create_wrapper) X(wl_proxy_destroy) X(wl_proxy_marshal_flags) X(wl_proxy_set_queue)                     \
    X(wl_proxy_wrapper_destroy) X(wl_buffer_interface) X(wl_registry_interface) X(wl_shm_interface)                    \
    X(wl_shm_pool_interface)
// clang-format on

struct VrsWaylandWindow {
    struct wl_display *display;
    struct wl_proxy *surface;
    struct wl_event_queue *queue; /* keeps our events from the program's, and its events from this thread */
    struct wl_proxy *shm, *shown; /* NULL at first */
#define DECLARE(name) __typeof__(name) *(name);
    WAYLAND_SYMBOLS(DECLARE)
};

/* The first version of each interface has all that is needed. `made` is that of the object that the request makes. */
#define REQUEST(window, proxy, opcode, made, ...)                                                                      \
    (window)->wl_proxy_marshal_flags(proxy, opcode, made, 1, 0, __VA_ARGS__)

static void destroy(const VrsWaylandWindow *window, struct wl_proxy *proxy, uint32_t opcode) {
    if (proxy)
        window->wl_proxy_marshal_flags(proxy, opcode, NULL, 1, WL_MARSHAL_FLAG_DESTROY);
}

VrsWaylandWindow *vrs_wayland_open(struct wl_display *display, struct wl_surface *surface) {
    VrsWaylandWindow *window = malloc(sizeof *window);
    if (!window)
        return NULL;
    *window = (VrsWaylandWindow){display, (struct wl_proxy *)surface};
    bool complete = true;
#define LOAD(name) complete &= (window->name = vrs_find_symbol("libwayland-client.so.0", #name)) != NULL;
    WAYLAND_SYMBOLS(LOAD)
    window->queue = complete ? window->wl_display_create_queue(display) : NULL;
    if (window->queue)
        return window;
    free(window);
    return NULL;
}

void vrs_wayland_close(VrsWaylandWindow *window) {
    if (!window)
        return;
    destroy(window, window->shown, WL_BUFFER_DESTROY);
    if (window->shm)
        window->wl_proxy_destroy(window->shm);
    window->wl_event_queue_destroy(window->queue);
    free(window);
}

static void add_global(void *data, struct wl_registry *registry, uint32_t name, const char *interface,
                       uint32_t version) {
    VrsWaylandWindow *window = data;
    if (!window->shm && strcmp(interface, window->wl_shm_interface->name) == 0)
        window->shm = REQUEST(window, (struct wl_proxy *)registry, WL_REGISTRY_BIND, window->wl_shm_interface, name,
                              interface, 1, NULL);
}

static void remove_global(void *data, struct wl_registry *registry, uint32_t name) {}

/* What is made through the wrapper is on our queue from the start, whatever the program's other threads do. */
bool vrs_wayland_connect(VrsWaylandWindow *window) {
    static const struct wl_registry_listener listener = {add_global, remove_global};
    struct wl_proxy *wrapper = window->wl_proxy_create_wrapper(window->display);
    if (!wrapper)
        return false;
    window->wl_proxy_set_queue(wrapper, window->queue);
    struct wl_proxy *registry = REQUEST(window, wrapper, WL_DISPLAY_GET_REGISTRY, window->wl_registry_interface, NULL);
    window->wl_proxy_wrapper_destroy(wrapper);
    if (!registry)
        return false;
    window->wl_proxy_add_listener(registry, (void (**)(void))(void *)&listener, window);
    const bool is_alive = window->wl_display_roundtrip_queue(window->display, window->queue) >= 0;
    window->wl_proxy_destroy(registry);
    return is_alive && window->shm;
}

static struct wl_proxy *create_buffer(const VrsWaylandWindow *window, const uint8_t *pixels, size_t row_pitch,
                                      VkExtent2D size) {
    const size_t bytes = row_pitch * size.height;
    const int file = memfd_create("vrsref", MFD_CLOEXEC);
    if (file < 0)
        return NULL;
    struct wl_proxy *pool = NULL, *buffer = NULL;
    if (write(file, pixels, bytes) == (ssize_t)bytes)
        pool =
            REQUEST(window, window->shm, WL_SHM_CREATE_POOL, window->wl_shm_pool_interface, NULL, file, (int32_t)bytes);
    close(file);
    if (pool)
        buffer = REQUEST(window, pool, WL_SHM_POOL_CREATE_BUFFER, window->wl_buffer_interface, NULL, 0,
                         (int32_t)size.width, (int32_t)size.height, (int32_t)row_pitch, WL_SHM_FORMAT_XRGB8888);
    destroy(window, pool, WL_SHM_POOL_DESTROY);
    return buffer;
}

bool vrs_wayland_show(VrsWaylandWindow *window, const uint8_t *pixels, size_t row_pitch, VkExtent2D size) {
    struct wl_proxy *buffer = create_buffer(window, pixels, row_pitch, size);
    if (!buffer)
        return false;
    REQUEST(window, window->surface, WL_SURFACE_ATTACH, NULL, buffer, 0, 0);
    REQUEST(window, window->surface, WL_SURFACE_DAMAGE, NULL, 0, 0, INT32_MAX, INT32_MAX);
    window->wl_proxy_marshal_flags(window->surface, WL_SURFACE_COMMIT, NULL, 1, 0);
    destroy(window, window->shown, WL_BUFFER_DESTROY);
    window->shown = buffer;
    return window->wl_display_roundtrip_queue(window->display, window->queue) >= 0;
}
