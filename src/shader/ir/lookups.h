/* The operands of a call on an image, as src/image takes them. A row is NULL where the operand is absent. */
#pragma once
#include "image/bounds/lookup.h"
#include "shader/ir/calls.h"

/* Without lanes or results. */
static inline VrsLookup describe_lookup(const VrsRow *const rows[IMAGE_OPERANDS], uint32_t detail) {
    return (VrsLookup){
        .coord = {rows[IMAGE_COORD], rows[IMAGE_COORD + 1], rows[IMAGE_COORD + 2]},
        .layer = rows[IMAGE_LAYER],
        .offset = {rows[IMAGE_OFFSET], rows[IMAGE_OFFSET + 1], rows[IMAGE_OFFSET + 2]},
        .sample = rows[IMAGE_SAMPLE],
        .dref = rows[IMAGE_DREF],
        .lod_source = detail & IMAGE_IMPLICIT_LOD ? VRS_LOD_IMPLICIT
                      : rows[IMAGE_DX]            ? VRS_LOD_GRADIENTS
                                                  : VRS_LOD_EXPLICIT,
        .lod = rows[IMAGE_LOD],
        .min_lod = rows[IMAGE_MIN_LOD],
        .dx = {rows[IMAGE_DX], rows[IMAGE_DX + 1], rows[IMAGE_DX + 2]},
        .dy = {rows[IMAGE_DY], rows[IMAGE_DY + 1], rows[IMAGE_DY + 2]},
    };
}

/* The same for a CALL_BOUND_LOOKUP. */
static inline VrsLookupRange describe_range(const VrsRow *const rows[BOUND_OPERANDS], uint32_t detail,
                                            uint32_t immediate) {
    const VrsRow *high[IMAGE_OPERANDS];
    for (uint32_t n = 0; n < IMAGE_OPERANDS; n++)
        high[n] = rows[BOUND_HIGH_ENDS + n] ? rows[BOUND_HIGH_ENDS + n] : rows[n];
    const CallKind kind = immediate & BOUND_KIND_MASK;
    return (VrsLookupRange){.kind = kind == CALL_SAMPLE      ? VRS_LOOKUP_SAMPLE
                                    : kind == CALL_GATHER    ? VRS_LOOKUP_GATHER
                                    : kind == CALL_QUERY_LOD ? VRS_LOOKUP_LOD
                                                             : VRS_LOOKUP_FETCH,
                            .component = immediate >> BOUND_KIND_BITS,
                            .low = describe_lookup(rows, detail),
                            .high = describe_lookup(high, detail)};
}
