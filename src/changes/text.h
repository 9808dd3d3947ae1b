/* The steps that differ, in words. */
#pragma once
#include "changes/frame_changes.h"

/* The caller frees it. */
char *vrs_changed_steps_text(const VrsFrameChanges *changes, VrsError *error);
