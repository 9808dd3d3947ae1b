/* The names that a program gives its objects. */
#include "capture/objects/tracked.h"

#include <stdlib.h>
#include <string.h>

static void keep_name(VrsLayerDevice *device, VkObjectType type, uint64_t handle, const char *name) {
    pthread_mutex_lock(&device->lock);
    VrsTracked *object = vrs_find_tracked(device, type, handle);
    if (object) {
        free(object->name);
        object->name = name && *name ? strndup(name, VRS_MAX_LABEL_BYTES) : NULL;
    }
    pthread_mutex_unlock(&device->lock);
}

static VkResult set_object_name(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT *info) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    keep_name(device, info->objectType, info->objectHandle, info->pObjectName);
    return device->next.SetDebugUtilsObjectNameEXT(handle, info);
}

/* The two enums agree on the objects of Vulkan 1.0, which are all that a capture names. */
static VkResult set_marker_name(VkDevice handle, const VkDebugMarkerObjectNameInfoEXT *info) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    if (info->objectType <= VK_DEBUG_REPORT_OBJECT_TYPE_COMMAND_POOL_EXT)
        keep_name(device, (VkObjectType)info->objectType, info->object, info->pObjectName);
    return device->next.DebugMarkerSetObjectNameEXT(handle, info);
}

const VrsHook vrs_name_hooks[] = {
    VRS_HOOK(SetDebugUtilsObjectNameEXT, set_object_name),
    VRS_HOOK(DebugMarkerSetObjectNameEXT, set_marker_name),
    {0},
};
