/* The names that a program gives its objects. */
#include "capture/objects/tracked.h"

#include <stdlib.h>
#include <string.h>

static VkResult set_object_name(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT *info) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    pthread_mutex_lock(&device->lock);
    VrsTracked *object = vrs_find_tracked(device, info->objectType, info->objectHandle);
    if (object) {
        free(object->name);
        object->name = info->pObjectName && *info->pObjectName ? strndup(info->pObjectName, VRS_MAX_LABEL_BYTES) : NULL;
    }
    pthread_mutex_unlock(&device->lock);
    return device->next.SetDebugUtilsObjectNameEXT(handle, info);
}

const VrsHook vrs_name_hooks[] = {VRS_HOOK(SetDebugUtilsObjectNameEXT, set_object_name), {0}};
