/* A scalar or a vector of a shader, and its bounds, as text and as JSON. */
#pragma once
#include "debug/invocation/view.h"

#include <jansson.h>

/* As "(0.5, 1)". A component that is not known is "-". */
void vrs_print_leaf(FILE *out, const VrsLeaf *leaf);

/* As "exact" or "in (0.49..0.51, any)". */
void vrs_print_leaf_bounds(FILE *out, const VrsRecording *recording, const VrsLeaf *leaf);

/* An array of its components. */
json_t *vrs_encode_leaf(const VrsLeaf *leaf);
/* The members `value`, `bits`, `lowest`, `highest` and `undefined`, as vrs_json_put adds them. */
void vrs_put_leaf(json_t **object, const VrsLeaf *leaf);
