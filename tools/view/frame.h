/* One picture of a step, played up to some draw, with what shaded each of its pixels and what a device made of it. */
#pragma once
#include "contents/pictures.h"
#include "paint.h"

#include <vrsref/driver.h>

typedef struct FrameChoice {
    uint32_t pass; /* the index in the scene's `passes`, where other kinds of step follow the passes */
    uint32_t target, layer;
    uint32_t skipped_draws; /* at the end of the pass */
} FrameChoice;

/* All zero when there is nothing to show. */
typedef struct Frame {
    char name[64];
    int width, height;
    uint32_t layers, layer, samples;
    VrsPicture reference;
    VrsPicture device;             /* without texels if there is none. From a PNG, it is of one sample of RGBA8 */
    float *errors;                 /* in steps, of the layer: a plane for each of the device's samples; or NULL */
    Color *colors;                 /* a plane of the samples' average, and with more than one sample a plane for each */
    double black, white;           /* the values that those colours span */
    VrsPixelRecord *pixels;        /* of the layers up to the chosen one */
    const VrsPixelRecord *records; /* those of the chosen layer */
    VrsPassStatistics statistics;
} Frame;

/* Of an empty frame, whose `reference` has been set. A layer that the picture lacks becomes its first. */
bool frame_start(Frame *frame, FrameChoice *choice, VrsError *error);
/* Plays the pass again, for its records and statistics. */
bool frame_record(Frame *frame, VrsPlayer *player, const FrameChoice *choice, VrsError *error);
/* Once `device` has been set. `reference` has its format. */
bool frame_compare(Frame *frame, const VrsPicture *reference, VrsError *error);
void frame_clear(Frame *frame);

/* The sample in which the device differs most. The frame has errors. */
uint32_t frame_worst_sample(const Frame *frame, size_t index);

typedef struct ValueText {
    char text[96];
} ValueText;
/* Of `reference` or `device`, as "(1, 0.5, 0)". */
ValueText frame_value(const Frame *frame, const VrsPicture *picture, size_t index, uint32_t sample);

static inline bool frame_has_pixel(const Frame *frame, int x, int y) {
    return x >= 0 && y >= 0 && x < frame->width && y < frame->height;
}

static inline size_t frame_pixel_count(const Frame *frame) {
    return (size_t)frame->width * (size_t)frame->height;
}

static inline size_t frame_index(const Frame *frame, int x, int y) {
    return (size_t)y * (size_t)frame->width + (size_t)x;
}

/* Where a sample's plane of the frame's layer starts in `reference` or `device`. */
static inline size_t frame_first_texel(const Frame *frame, const VrsPicture *picture, uint32_t sample) {
    return ((size_t)frame->layer * picture->samples + sample % picture->samples) * frame_pixel_count(frame);
}

static inline float frame_error(const Frame *frame, size_t index, uint32_t sample) {
    return frame->errors[sample % frame->device.samples * frame_pixel_count(frame) + index];
}

static inline Color frame_sample(const Frame *frame, int x, int y, uint32_t sample) {
    return frame->colors[(frame->samples > 1 ? 1 + sample : 0) * frame_pixel_count(frame) + frame_index(frame, x, y)];
}
