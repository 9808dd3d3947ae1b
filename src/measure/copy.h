/* A copy of a scene in which one pass is being instrumented. It shares all that it does not change. */
#pragma once
#include "measure/shaders.h"
#include "scene/model.h"

typedef struct VrsSceneCopy {
    const VrsScene *original;
    VrsScene scene;
    VrsScenePass *pass; /* in `scene`. Its targets are the reports. */
    VrsReportLayout layout;
    VrsArena arena;
    VrsError *error;
    struct VrsEditedShader *shaders;
} VrsSceneCopy;

/* These fill the copy's error when they return false or NULL. */

/* `copy` has its original, layout and error, and is finished even after a failure. */
bool vrs_copy_start(VrsSceneCopy *copy, uint32_t pass);
void vrs_copy_finish(VrsSceneCopy *copy);

/* `count` zeroed items, of which the first `kept` are then copied from `items`. */
void *vrs_copy_items(VrsSceneCopy *copy, const void *items, size_t kept, size_t count, size_t size);
#define VRS_COPY_ITEMS(copy, items, kept, count) vrs_copy_items(copy, items, kept, count, sizeof *(items))

/* A new object of the pass, that is as `like` says but for its number and its owner. */
VrsObject *vrs_copy_add_object(VrsSceneCopy *copy, const VrsObject *like);
/* The same, with a deep copy of its Vulkan struct. */
VrsObject *vrs_copy_clone_object(VrsSceneCopy *copy, const VrsObject *object);
