/* Who watches a subpass: a VrsTrace, a debugger through VRSREF_BREAK, or the user through VRSREF_CHECK. */
#pragma once
#include "raster/job.h"
#include "raster/warnings.h"
#include "simd/tile.h"

enum { VRS_PRINTED_BYTES = 16384 };

typedef struct VrsWatch {
    /* For the life of the rasterizer. */
    VkRect2D break_variable;
    bool prints_warnings;
    char printed[VRS_PRINTED_BYTES]; /* each warning is printed once, and none after this has filled */

    /* For one subpass. */
    const VrsTrace *trace;
    VkRect2D traced, broken; /* the pixels for the trace's callback, and for the debugger */
    /* The records come from several tiles, so only a single thread gives them one at a time and in a fixed order. */
    bool needs_one_thread;
    struct VrsCellTrace *cell; /* NULL if no pixel is watched */
    VrsWarner warner;          /* without a `report` if nobody listens */
} VrsWatch;

void vrs_watch_init(VrsWatch *watch);

/* False when memory runs out. `pass` stays valid until vrs_watch_end(). */
bool vrs_watch_begin(VrsWatch *watch, const VrsPassInfo *pass);
void vrs_watch_end(VrsWatch *watch);

/* The cells that hold a watched pixel, in the tile whose corner is x, y. */
VrsCellSet vrs_watched_cells(const VrsWatch *watch, int32_t x, int32_t y);

/* Warns about the draws of chunks that have been run. */
void vrs_watch_draws(const VrsWatch *watch, const VrsChunk *chunks, uint32_t count);
