/* One target of a pass, played up to some draw, with what shaded each of its pixels. */
#pragma once
#include "paint.h"

#include <vrsref/driver.h>
#include <vrsref/play.h>

typedef struct FrameChoice {
    uint32_t pass, target, layer;
    uint32_t skipped_draws; /* at the end of the pass */
} FrameChoice;

/* All zero when there is nothing to show. */
typedef struct Frame {
    char name[64];
    int width, height;
    uint32_t layers, samples;
    Color *colors;                 /* a plane of the samples' average, and with more than one sample a plane for each */
    VrsPixelRecord *pixels;        /* of the layers up to the chosen one */
    const VrsPixelRecord *records; /* those of the chosen layer */
    VrsPassStatistics statistics;
} Frame;

/* Replaces `frame`, which is left empty after a failure. A layer that the target lacks becomes its first. */
bool frame_play(Frame *frame, VrsPlayer *player, FrameChoice *choice, VrsError *error);
void frame_clear(Frame *frame);

static inline bool frame_has_pixel(const Frame *frame, int x, int y) {
    return x >= 0 && y >= 0 && x < frame->width && y < frame->height;
}

static inline size_t frame_pixel_count(const Frame *frame) {
    return (size_t)frame->width * (size_t)frame->height;
}

static inline size_t frame_index(const Frame *frame, int x, int y) {
    return (size_t)y * (size_t)frame->width + (size_t)x;
}

static inline Color frame_sample(const Frame *frame, int x, int y, uint32_t sample) {
    return frame->colors[(frame->samples > 1 ? 1 + sample : 0) * frame_pixel_count(frame) + frame_index(frame, x, y)];
}
