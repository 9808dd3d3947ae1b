/* Merging the bounds of a batch's colours into those of an attachment: blending, logical operations and write masks. */
#pragma once
#include "raster/bounds/state.h"

enum { VRS_BLEND_SOURCES = 8 };

/* A batch on its way to one attachment. */
typedef struct VrsColorRanges {
    VrsRangeRow sources[VRS_BLEND_SOURCES];
    /* Where any lane has an origin: which sources have one, as bits, and a VrsSampleOrigin. */
    VrsRow undefined, origins[2], padding;
    bool has_origins;
    bool may_be_skipped; /* the shader has no output there, which devices take as no write */
    uint32_t source_count;
    const VrsBoundsThread *thread;
    const VrsTarget *target;
    VrsTileRanges *ranges;
} VrsColorRanges;

static inline bool vrs_has_field(const VrsFormat *format, uint32_t component) {
    return format->layout.fields[component].coding != VRS_CODING_ABSENT;
}

/* Where every sample is sure, and takes nothing from what was there. */
void vrs_replace_colors(const VrsColorRanges *color);
/* In any other case. */
void vrs_combine_colors(const VrsColorRanges *color);
