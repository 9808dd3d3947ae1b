/* What the layer remembers of each Vulkan object. A description outlives its object while others refer to it, as a
 * pipeline does to its shaders. Unless it says otherwise, each function here needs the device's lock held. */
#pragma once
#include "base/arena.h"
#include "capture/device/device.h"

#define VRS_HANDLE_BITS(handle) ((uint64_t)(handle))

/* In a tracked create info, each handle has been replaced by a pointer to its VrsTracked. */
#define VRS_TRACKED(handle) ((VrsTracked *)(uintptr_t)(handle))

typedef struct VrsTracked {
    VkObjectType type;
    uint64_t handle;
    uint64_t serial;    /* tells it from a later object with the same handle */
    uint32_t creations; /* drivers may give equal objects one handle; 0 once it is destroyed */
    uint32_t references;
    struct VrsTracked *next_in_bucket;
    struct VrsHold *holds;
    /* Pools and swapchains own objects, which go when they do. */
    struct VrsTracked *first_owned, *next_owned, **link_in_owner;
    /* Called when the last reference goes. If it is set, the handle can be found until then. */
    void (*finish)(VrsLayerDevice *device, struct VrsTracked *object);
    void (*free_detail)(void *detail); /* what that has outside the arena; or NULL */

    VrsArena arena;
    const VrsStructType *info_type;
    void *info;          /* NULL if there is a problem */
    void *detail;        /* what the file that tracks this type adds */
    char *name;          /* for debugging tools, or NULL */
    const char *problem; /* why a pass that uses it cannot be captured, or NULL */
    int32_t skipped;     /* the type of a chained struct that was left out and might matter, or 0 */
    struct VrsUse *use;  /* by the pass that is being described */
} VrsTracked;

typedef struct VrsHold {
    struct VrsHold *next;
    VrsTracked *object;
} VrsHold;

/* NULL for a handle that is null, destroyed or unknown. */
VrsTracked *vrs_find_tracked(const VrsLayerDevice *device, VkObjectType type, uint64_t handle);
#define VRS_LOOK_UP(device, type, handle) vrs_find_tracked(device, VK_OBJECT_TYPE_##type, VRS_HANDLE_BITS(handle))

/* A new description with `detail_size` zero bytes of detail. NULL if the handle has one already, or if memory runs
 * out: a pass that needs the object will then say so. */
VrsTracked *vrs_track(VrsLayerDevice *device, VkObjectType type, uint64_t handle, size_t detail_size);

/* A description of something that stands in a scene for what the program made. It has no handle, and lasts as long as
 * `holder`. NULL when memory runs out. */
VrsTracked *vrs_make_up(VrsTracked *holder, VkObjectType type, size_t detail_size);

/* Copies the create info, whose ignored pointers and handles the caller has cleared. Returns the copy, or sets
 * `problem`. Accepts NULL for `object`. */
void *vrs_describe(VrsLayerDevice *device, VrsTracked *object, const VrsStructType *type, const void *info);

/* Both of those, for objects that need no more. Takes the lock itself. */
void vrs_track_described(VrsLayerDevice *device, VkObjectType type, uint64_t handle, const VrsStructType *info_type,
                         const void *info);

/* Keeps `object` until `holder` goes. False if either is NULL or memory runs out. */
bool vrs_hold(VrsTracked *holder, VrsTracked *object);
/* Lets go of all that it holds, and empties its arena. */
void vrs_empty_tracked(VrsLayerDevice *device, VrsTracked *object);

/* Accepts NULL for either. */
void vrs_set_owner(VrsTracked *object, VrsTracked *owner);
void vrs_forget_owned(VrsLayerDevice *device, VrsTracked *owner);

/* The program has destroyed it. Accepts NULL. */
void vrs_forget_tracked(VrsLayerDevice *device, VrsTracked *object);
/* These two take the lock themselves. */
void vrs_forget(VrsLayerDevice *device, VkObjectType type, uint64_t handle);
void vrs_forget_all(VrsLayerDevice *device);

#define VRS_OUT_OF_MEMORY "the layer ran out of memory"

/* Defines the hook `function` for vkDestroyName. The handle is forgotten first, as another thread may get it next. */
#define VRS_DESTROY_HOOK(function, Name, TYPE)                                                                         \
    static void function(VkDevice handle, Vk##Name object, const VkAllocationCallbacks *allocator) {                   \
        VrsLayerDevice *device = vrs_layer_device(handle);                                                             \
        vrs_forget(device, VK_OBJECT_TYPE_##TYPE, VRS_HANDLE_BITS(object));                                            \
        device->next.Destroy##Name(handle, object, allocator);                                                         \
    }
