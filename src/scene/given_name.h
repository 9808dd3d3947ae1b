#pragma once
#include "scene/model.h"

#include <string.h>

/* Of an image, a pipeline or a shader. NULL for one that the program did not name: a capture calls that by its kind and
 * a number, which holds in one step only. */
static inline const char *vrs_given_name(const VrsObject *object) {
    const char *kind = object->type == VK_OBJECT_TYPE_IMAGE      ? "image "
                       : object->type == VK_OBJECT_TYPE_PIPELINE ? "pipeline "
                                                                 : "shader ";
    const char *number =
        object->name && strncmp(object->name, kind, strlen(kind)) == 0 ? object->name + strlen(kind) : "";
    return *number && !number[strspn(number, "0123456789")] ? NULL : object->name;
}
