/* The frame that is being tuned, and where the pixels of its passes lie in the presented picture. */
#pragma once
#include "compare/quality.h"
#include "scene/steps.h"
#include "tune/options.h"

typedef struct VrsTunedFrame {
    const VrsScene *scene;
    const VrsTuneOptions *options;
    VrsArena arena; /* for all that lasts as long as the tuning */
    VrsFrameSteps steps;
    uint32_t *first_draws; /* for each step from `steps.first`, and one more: its place among the frame's draws */
    bool *uses_rates;      /* for each of those steps, once the captured rates have been played: see
                              vrs_find_passes_with_rates */
    /* The largest pass with a rate image or a density map, else the largest with rates; NULL if there is none. It is
     * taken to fill the presented picture. */
    const VrsScenePass *main_pass;
    VkExtent2D main_extent;
} VrsTunedFrame;

/* `scene` and `options` are set before. */
bool vrs_find_tuned_frame(VrsTunedFrame *frame, VrsError *error);

/* Each draw of an indirect command counts. */
uint32_t vrs_most_draws(const VrsCommand *command);

static inline uint32_t vrs_first_draw(const VrsTunedFrame *frame, uint32_t step) {
    return frame->first_draws[step - frame->steps.first];
}

static inline bool vrs_uses_rates(const VrsTunedFrame *frame, uint32_t step) {
    return frame->uses_rates[step - frame->steps.first];
}

/* The end of its render area. */
VkExtent2D vrs_drawn_extent(const VrsScenePass *pass);

/* The pixel of the main pass that a pixel of the presented picture shows. */
VkOffset2D vrs_main_pixel(const VrsTunedFrame *frame, const VrsRgba *picture, size_t pixel, bool upside_down);

/* Programs that come from OpenGL draw upside down, and turn the picture last. That shows in where the errors lie, for
 * the rates' codes at each pixel of the main pass. */
bool vrs_is_upside_down(const VrsTunedFrame *frame, const VrsRgba *picture, const float *errors, const uint8_t *rates);
