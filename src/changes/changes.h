/* What changed between two captures of whole frames. */
#pragma once
#include "changes/frame_changes.h"

typedef struct VrsChangeListener {
    bool (*frame)(void *user, const VrsFrameChanges *changes, VrsError *error);
    void (*progress)(void *user, const char *line);
    void *user;
} VrsChangeListener;

/* Tells of each frame that either has, in order. */
VRS_API bool vrs_tool_compare_captures(const char *const paths[2], const VrsChangeListener *listener, VrsError *error);
