/* The fragments that a whole pass puts on one pixel. */
#pragma once
#include "frame.h"

#include <vrsref/trace.h>

typedef struct Fragment {
    char *explanation;
    uint32_t draw; /* from 1 */
    VrsRate rate;
    VkRect2D rectangle;
    uint32_t samples;
    uint32_t coverage[VRS_TRACE_MAX_SIDE][VRS_TRACE_MAX_SIDE];
    bool shaded, wrote;
    float position[2];
} Fragment;

typedef struct History {
    Fragment *fragments; /* in primitive order */
    size_t count, capacity;
} History;

/* Replaces `history`, which is left empty after a failure. */
bool history_trace(History *history, VrsPlayer *player, const FrameChoice *choice, SDL_Point pixel, VrsError *error);
void history_clear(History *history);

/* The one to look at after so many draws: the last that wrote the pixel, else the last, else the first to come. */
size_t history_latest(const History *history, uint32_t draws);
