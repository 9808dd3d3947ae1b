/* A value, or what a variable holds at some time, and its parts. A time is the number of events that have happened. */
#pragma once
#include "shader/inspect/recording.h"

#include <stdio.h>

typedef struct VrsView {
    const VrsScalar *scalars;
    struct VrsCell *cells; /* those of a variable that are known, in order; NULL for a value, of which all are */
    size_t count;
} VrsView;

/* A part of a view, at any depth. */
typedef struct VrsViewPart {
    const VrsDataType *type;
    uint64_t offset;
} VrsViewPart;

/* A scalar or a vector. */
typedef struct VrsLeaf {
    VrsDataType element;
    uint32_t length;
    const VrsScalar *components[4]; /* NULL for one that is not known */
} VrsLeaf;

VrsView vrs_view_of_value(const VrsRecording *recording, VrsValue value);
/* `binding` declares the variable or passes the argument. False when memory runs out. The caller frees `cells`.
 * Of a buffer it has what the invocation reads or writes. */
bool vrs_view_variable(VrsView *view, const VrsRecording *recording, const VrsEvent *binding, uint32_t time);

bool vrs_knows_any(const VrsView *view, VrsViewPart part);
/* Moves `*index` on to the first member or element of `whole`, from that one, of which anything is known. */
bool vrs_next_part(const VrsView *view, VrsViewPart whole, uint32_t *index, VrsViewPart *part);

static inline bool vrs_is_leaf(const VrsDataType *type) {
    return type->kind <= VRS_DATA_VECTOR;
}

VrsLeaf vrs_leaf_at(const VrsView *view, VrsViewPart part);

/* The members and indices that lead from a `whole` to its part, as ".lights[2].color". */
void vrs_print_path(FILE *out, const VrsDataType *whole, VrsViewPart part);
