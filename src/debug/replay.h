/* Playing a pass for the sake of one pixel. */
#pragma once
#include "base/arena.h"
#include "raster/inspection.h"

#include <vrsref/play.h>
#include <vrsref/trace.h>

struct VrsBoundsRequest;

/* Records that outlive their callbacks, but not the player. All zero is empty. */
typedef struct VrsFragmentList {
    VrsFragmentRecord *records; /* their `pass` is the scene's */
    size_t count, capacity;
    VrsArena arena;
} VrsFragmentList;

/* Appends the pass's fragments on the pixel, whose z is the layer. With an `inspection` only its cell is drawn. */
bool vrs_trace_pixel(VrsFragmentList *list, VrsPlayer *player, uint32_t pass, VkOffset3D pixel,
                     const VrsInspection *inspection, VrsError *error);
void vrs_free_fragments(VrsFragmentList *list);

/* Whether it was the last in its pass to write some sample. */
bool vrs_is_visible(const VrsFragmentList *list, size_t index);
/* Whether it left nothing in the pixel: it wrote no sample, or later fragments replaced all that it wrote. */
bool vrs_is_hidden(const VrsFragmentList *list, size_t index);

/* Aims `inspection` at the record's invocation, and plays its pass up to that draw: in the pixel's cell, unless
 * `whole`. `bounds` may be NULL. */
bool vrs_inspect_fragment(VrsPlayer *player, const VrsFragmentRecord *record, VrsInspection inspection,
                          const struct VrsBoundsRequest *bounds, bool whole, VrsError *error);

/* For VrsInspection.shaded: whether the run gave the record's colours. */
bool vrs_drew_record(const VrsShaderRun *run, const VrsFragmentRecord *record);
