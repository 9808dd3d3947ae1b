/* Colours laid over the picture. Each overlay sorts the pixels into a few groups, which the legend lists. */
#pragma once
#include "frame.h"

#include <vrsref/diff.h>

/* The digit keys choose these by number. */
typedef enum OverlayKind {
    OVERLAY_NONE,
    OVERLAY_FINAL_RATE,
    OVERLAY_PIPELINE_RATE,
    OVERLAY_PRIMITIVE_RATE,
    OVERLAY_ATTACHMENT_RATE,
    OVERLAY_INVOCATIONS,
    OVERLAY_VERDICT,
    OVERLAY_MEASURED_RATE,
    OVERLAY_ERROR,
    OVERLAY_KIND_COUNT
} OverlayKind;

enum { OVERLAY_GROUPS = 32, NO_GROUP = OVERLAY_GROUPS };

typedef struct OverlayGroup {
    char name[32];
    Color color;
    size_t pixels;
} OverlayGroup;

typedef struct Overlay {
    uint8_t *pixels; /* the group of each; NULL if there is no overlay */
    OverlayGroup groups[OVERLAY_GROUPS];
} Overlay;

const char *overlay_name(OverlayKind kind);

/* What the diff says of each pixel of the frame. Each member may be NULL. */
typedef struct Judgement {
    const uint8_t *classes;
    const VrsRate *measured_rates;
} Judgement;

/* Replaces `overlay`. */
bool overlay_make(Overlay *overlay, OverlayKind kind, const Frame *frame, const Judgement *judgement, VrsError *error);
void overlay_clear(Overlay *overlay);
