/* Input assembly: which vertices make each primitive of a draw. */
#pragma once
#include "raster/raster.h"

enum { VRS_MAX_CORNERS = 6 };

/* A place in a draw's primitives. A strip is what lies between two restarts, whatever the topology. */
typedef struct VrsCursor {
    uint32_t instance; /* counted from the draw's first */
    uint32_t strip_start, strip_length;
    uint32_t done; /* primitives of the strip */
} VrsCursor;

/* Of each primitive or patch. Adjacent vertices count only for a geometry shader. */
uint32_t vrs_corner_count(const VrsDraw *draw);

/* Of each that reaches the rasterizer. */
uint32_t vrs_drawn_corner_count(const VrsDraw *draw);
/* Of both its tessellation shaders together. */
VrsTessellationModes vrs_tessellation_modes(const VrsDraw *draw);

uint32_t vrs_primitives_per_instance(const VrsDraw *draw);
VrsCursor vrs_first_cursor(const VrsDraw *draw);

/* Moves to a strip that has primitives left, and returns how many. The draw must have some left. */
uint32_t vrs_cursor_settle(VrsCursor *cursor, const VrsDraw *draw);
void vrs_cursor_skip(VrsCursor *cursor, const VrsDraw *draw, uint32_t primitives);

/* Writes the VertexIndex of each corner of `count` primitives of the strip, in the specification's order. */
void vrs_assemble(const VrsCursor *cursor, const VrsDraw *draw, uint32_t count, uint32_t *indices);
