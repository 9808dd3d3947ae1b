/* What differs in one frame. */
#pragma once
#include "compare/quality.h"

#include <jansson.h>

/* It lasts as long as the call that is given it. Its arrays have the new capture first. */
typedef struct VrsFrameChanges {
    uint32_t frame;
    bool is_there[2];
    VrsRgba pictures[2];         /* presented; without bytes where there is none */
    bool has_changed_step;       /* a pass, a dispatch or a present has another result, or is only in one capture */
    uint32_t harmless_transfers; /* which differ, but were not found behind any other step's difference */
    const char *text;            /* lines for a report */
    json_t *steps;               /* those that differ */
    json_t *lost_steps;          /* those that a capture lacks */
} VrsFrameChanges;
