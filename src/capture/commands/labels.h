/* Debug labels. */
#pragma once
#include "capture/commands/call.h"

enum { VRS_MAX_LABEL_DEPTH = 16 };

/* The labels that are open, outermost first. Those past the limit are only counted, and long ones are cut. */
typedef struct VrsLabels {
    uint32_t depth;
    char text[VRS_MAX_LABEL_DEPTH][VRS_MAX_LABEL_BYTES];
} VrsLabels;

/* Only those that are open. */
void vrs_copy_labels(VrsLabels *copy, const VrsLabels *labels);

/* Returns `text`. */
const char *vrs_open_label(VrsLabels *labels, const char *text);
void vrs_close_label(VrsLabels *labels);

/* Opens or closes a label, if the call does. Returns the text of one that it opens or inserts, else NULL. */
const char *vrs_follow_label(VrsLabels *labels, const VrsCall *call);

/* NULL if none is open. */
const char *vrs_innermost_label(const VrsLabels *labels);
bool vrs_labels_contain(const VrsLabels *labels, const char *part);
/* With " / " between them. NULL if none is open, or memory runs out. */
const char *vrs_join_labels(const VrsLabels *labels, VrsArena *arena);
