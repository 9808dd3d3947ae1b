/* The bounds of a chunk's vertices. They are worked out when a wanted fragment first needs them. */
#pragma once
#include "raster/bounds/state.h"
#include "raster/geometry/vertices.h"

#include <string.h>

/* A vertex is the four components of its position less the reference's, and then VrsLinkage.words from the second. */
static inline uint32_t vrs_range_of_word(uint32_t word) {
    return word + 3;
}

static inline uint32_t vrs_vertex_part(const VrsVertexRange *range, VrsPart part) {
    uint32_t words[4];
    memcpy(words, range, sizeof words);
    return words[part == VRS_PART_VALUE ? 0 : part - VRS_PART_LOW];
}

/* Keeps, in the chunk's note, what is needed to shade its vertices again. */
void vrs_note_chunk(const VrsGeometry *geometry, const VrsAssembled *input);

/* Fills the thread's `vertices` for its batch, and binds the fragment shader if `fragment` is not NULL. */
bool vrs_find_vertex_ranges(VrsBoundsThread *thread, VrsBoundStage *fragment);
