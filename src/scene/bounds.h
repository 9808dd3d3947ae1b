/* What a scene may ask for. docs/scenes.md lists these. */
#pragma once
#include "base/work_limits.h"

#define VRS_LIMIT_JSON_BYTES ((uint64_t)64 << 20)
#define VRS_LIMIT_LOADED_BYTES ((uint64_t)2 << 30) /* all JSON and decoded PNG files together */
#define VRS_LIMIT_PNG_BYTES ((uint64_t)256 << 20)
#define VRS_LIMIT_SHADER_BYTES ((uint64_t)16 << 20)
#define VRS_LIMIT_RESOURCE_BYTES ((uint64_t)4 << 30)
#define VRS_LIMIT_PLAYER_BYTES ((uint64_t)16 << 30) /* all buffers and images that exist at one time */

enum {
    VRS_LIMIT_PASSES = 1 << 16,
    VRS_LIMIT_CONTAINERS = 1 << 22, /* objects and lists in one JSON file */
    VRS_LIMIT_INCLUDES = 256,       /* in one shader */
    VRS_LIMIT_EXTENT = 16384,
    VRS_LIMIT_LAYERS = 2048,
    VRS_LIMIT_SAMPLES = 16,
    VRS_LIMIT_ATTACHMENTS = 64,
    VRS_LIMIT_SUBPASSES = 64,
    VRS_LIMIT_COLOR_ATTACHMENTS = 8,
    VRS_LIMIT_CLEARS = 1 << 24, /* attachments times rectangles, in one command */
    VRS_LIMIT_VIEWPORTS = 16,
    VRS_LIMIT_FEEDBACK_BUFFERS = 4,
    VRS_LIMIT_VERTEX_INPUTS = 32,
    VRS_LIMIT_MESH_GROUPS = 1 << 22, /* in one draw */
    VRS_LIMIT_PATCH_POINTS = 32,
    VRS_LIMIT_SETS = 32,
    VRS_LIMIT_BINDINGS = 1024,
    VRS_LIMIT_BINDING_NUMBER = 65535,
    VRS_LIMIT_DESCRIPTORS = 1 << 22, /* in one set */
    VRS_LIMIT_PUSH_CONSTANT_BYTES = 256,
    VRS_LIMIT_SAMPLE_LOCATIONS = 256,
};
