/* The rows of the tables in the generated "capture/calls.h", which includes this after it has defined VrsCallId.
 *
 *   VRS_CALL_COPY_BUFFER   a VrsCallId for each vkCmd function whose arguments can be copied
 *   VrsCmdCopyBuffer       those arguments, less the command buffer
 *   vrs_call_kinds         by VrsCallId
 *   vrs_call_names         every name of each; an extension's name follows the core one
 *   vrs_known_extensions   the names of all extensions that the headers have
 */
#pragma once

struct VrsLayerDevice;
struct VrsRecording;

typedef struct VrsCallKind {
    const char *name;
    VrsCommandId scene_id; /* VRS_COMMAND_COUNT if a scene cannot hold it */
    bool draws;
    PFN_vkVoidFunction hook;
    /* Replaces what the arguments point to with copies. NULL if they point to nothing. */
    void (*deepen)(struct VrsRecording *recording, void *arguments);
    void (*replay)(const struct VrsLayerDevice *device, VkCommandBuffer commands, const void *arguments);
} VrsCallKind;

typedef struct VrsCallName {
    const char *name;
    VrsCallId id;
} VrsCallName;
