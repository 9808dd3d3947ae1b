/* Recording what happens to watched pixels.
 *
 * A watched cell is drawn by the ordinary ordered path, but for one primitive at a time. The tracer looks on, and
 * then makes a VrsFragmentRecord of each invocation at each watched pixel. */
#pragma once
#include "raster/shading/batch.h"

#include <vrsref/trace.h>

enum { VRS_MAX_TRACED_LOOKUPS = 32 };

/* One run of the fragment shader. */
typedef struct VrsTracedInvocation {
    float position[4];
    uint32_t input_count, lookup_count;
    VrsInputRecord inputs[VRS_SLOT_BUILT_INS];
    VrsLookupRecord lookups[VRS_MAX_TRACED_LOOKUPS];
    VkClearColorValue colors[VRS_MAX_COLOR_ATTACHMENTS];
    float depth;
    uint32_t stencil;
    bool discarded;
} VrsTracedInvocation;

typedef struct VrsCellTrace {
    VrsObserver observer;
    const VrsTrace *listener;
    VkRect2D traced, stopped; /* the pixels for the listener, and for the debugger */
    bool stops_if_coarse;

    const VrsTile *tile;
    const VrsChunk *chunk;
    const VrsPrimitive *primitive;
    uint32_t cell;
    VrsFinalRate rate;

    /* The samples that are left after each stage. */
    VrsCellMasks covered, after_early_tests, after_shader, after_late_tests;
    VrsSampleRecord samples[VRS_LANES][VRS_MAX_SAMPLES]; /* by pixel */

    /* By the first sample that an invocation shades, then by its fragment's first pixel. */
    VrsLaneMask shaded[VRS_MAX_SAMPLES];
    VrsTracedInvocation invocations[VRS_MAX_SAMPLES][VRS_LANES];
    VrsTracedInvocation *by_lane[VRS_LANES]; /* of the batch being shaded */

    /* For the kernels, which work on whole tiles. */
    VrsCellMasks tile_masks[VRS_TILE_CELLS];
    VrsRow tile_depths[VRS_TILE_CELLS * VRS_MAX_SAMPLES];
} VrsCellTrace;

static inline VkOffset2D vrs_traced_pixel(const VrsCellTrace *trace, uint32_t lane) {
    return (VkOffset2D){trace->tile->x + (int32_t)(vrs_cell_x(trace->cell) + vrs_lane_x(lane)),
                        trace->tile->y + (int32_t)(vrs_cell_y(trace->cell) + vrs_lane_y(lane))};
}

static inline bool vrs_rect_holds(VkRect2D rect, VkOffset2D pixel) {
    return (uint32_t)(pixel.x - rect.offset.x) < rect.extent.width &&
           (uint32_t)(pixel.y - rect.offset.y) < rect.extent.height;
}

static inline bool vrs_stops_at(const VrsCellTrace *trace, VkOffset2D pixel) {
    return vrs_rect_holds(trace->stopped, pixel) && (!trace->stops_if_coarse || trace->rate.size);
}

/* The lane of the first pixel of the fragment that holds `lane`. */
static inline uint32_t vrs_fragment_origin(VrsFinalRate rate, uint32_t lane) {
    return vrs_lane_at(vrs_lane_x(lane) & -vrs_size_width(rate.size), vrs_lane_y(lane) & -vrs_size_height(rate.size));
}

/* How many neighbouring samples share an invocation. */
static inline uint32_t vrs_samples_per_invocation(const VrsCellTrace *trace) {
    return trace->chunk->job->plan->samples / VRS_MAX(trace->rate.invocations, 1);
}

/* NULL if the shader did not run for that sample's fragment. */
static inline const VrsTracedInvocation *vrs_traced_invocation(const VrsCellTrace *trace, uint32_t lane,
                                                               uint32_t sample) {
    const uint32_t first = sample - sample % vrs_samples_per_invocation(trace),
                   origin = vrs_fragment_origin(trace->rate, lane);
    return trace->shaded[first] >> origin & 1 ? &trace->invocations[first][origin] : NULL;
}
