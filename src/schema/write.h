/* Vulkan structs to JSON, as docs/scenes.md describes it. */
#pragma once
#include "schema/schema.h"

#include <jansson.h>
#include <vrsref/base.h>

/* `name` returns a new JSON value for a handle that is not null, or fills the error and returns NULL. */
typedef struct VrsHandleNamer {
    json_t *(*name)(void *context, VkObjectType type, uint64_t handle, VrsError *error);
    void *context;
} VrsHandleNamer;

/* A new JSON object without the members that have their defaults. Follows pointers and drops chained structs as
 * vrs_struct_copy does, and fails on an enum value that the table lacks. `namer` may be NULL if there are no handles.
 */
json_t *vrs_struct_to_json(const VrsStructType *type, const void *value, const VrsHandleNamer *namer, VrsError *error);

/* The same for a command's arguments, with "cmd" set to its name. */
json_t *vrs_command_to_json(const VrsCommandType *type, const void *arguments, const VrsHandleNamer *namer,
                            VrsError *error);
