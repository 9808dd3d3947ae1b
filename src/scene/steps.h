/* Whole frames: the steps of a capture in their order, and the links between them.
 *
 * A step is a VrsScenePass of any kind, with objects and stored inputs of its own, so each plays alone. Its results are
 * `targets[].captured` and `stores`. A present has no commands, and the presented picture is its one target. */
#pragma once
#include "base/writers.h"
#include "scene/model.h"

static inline const VrsScenePass *vrs_step(const VrsScene *scene, uint32_t step) {
    return &scene->passes[scene->steps[step]];
}

/* The rate image or the density map, or NULL. No valid pass has both. */
static inline const VrsObject *vrs_map_view(const VrsScenePass *pass) {
    return pass->rate_view ? pass->rate_view : pass->density_view;
}

/* What messages call a step: `step 12 (pass 3, "Render Opaque")`, `step 13 (dispatch)`. */
typedef struct VrsStepTitle {
    char text[160];
} VrsStepTitle;
VrsStepTitle vrs_step_title(const VrsScene *scene, uint32_t step);

/* VRS_NO_STEP if the pass is in no whole frame. */
uint32_t vrs_step_of_pass(const VrsScene *scene, uint32_t pass);

typedef struct VrsFrameSteps {
    uint32_t frame;
    uint32_t first_linked; /* the first step of the frames that were captured in a row up to this one */
    uint32_t first;
    /* The step and its target that hold the frame's picture: the first present, or where the program presents nothing,
     * the last colour target of a pass. */
    uint32_t last, target;
} VrsFrameSteps;

/* The error says how to capture some. */
bool vrs_check_whole_frames(const VrsScene *scene, VrsError *error);

/* Checks that too. The error lists the frames that there are. */
#define VRS_LAST_FRAME UINT32_MAX
bool vrs_find_frame(const VrsScene *scene, uint32_t frame, VrsFrameSteps *steps, VrsError *error);

/* A frame whose present or last passes were not captured has only an earlier picture. This gives the last such step,
 * and says so in `why`; or VRS_NO_STEP. */
uint32_t vrs_find_lost_picture(const VrsScene *scene, const VrsFrameSteps *steps, VrsError *why);

/* The subresources of an attachment. Those of a 3D image have all its slices. */
VkImageSubresourceLayers vrs_attached_layers(const VrsObject *view, VkImageAspectFlagBits aspect);

VrsWrite vrs_layers_range(const VrsObject *image, VkImageSubresourceLayers layers, uint32_t step);
VrsWrite vrs_linked_range(const VrsObject *object, const VrsLink *link);

/* A part of a buffer or image that a step may change, counted as a VrsWrite is. */
typedef struct VrsStepResult {
    const VrsObject *object;
    uint64_t first, end;
} VrsStepResult;

/* Goes through its attachments and stores, from `*at` = 0. False after the last. */
bool vrs_next_result(const VrsScenePass *step, uint32_t *at, VrsStepResult *result);

/* The step that last wrote what a step's image or buffer holds there before it. VRS_NO_STEP: it came from outside. */
uint32_t vrs_image_writer(const VrsObject *image, VkImageAspectFlagBits aspect, uint32_t level, uint32_t layer);
uint32_t vrs_buffer_writer(const VrsObject *buffer, VkDeviceSize offset);

/* The same buffer or image among the objects of another step, or NULL. */
const VrsObject *vrs_object_in_step(const VrsScene *scene, uint32_t step, const VrsObject *object);
