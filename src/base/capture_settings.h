/* What to capture, as the environment says it. `vrsref capture` sets these variables, and the layer reads them. */
#pragma once
#include <limits.h>
#include <vrsref/base.h>

#define VRS_CAPTURE_LAYER_NAME "VK_LAYER_VRSREF_capture"

#define VRS_CAPTURE_FOLDER "VRSREF_CAPTURE_FOLDER"
#define VRS_CAPTURE_ALL_PASSES "VRSREF_CAPTURE_ALL_PASSES"
#define VRS_CAPTURE_WHOLE_FRAMES "VRSREF_CAPTURE_WHOLE_FRAMES"
#define VRS_CAPTURE_FRAMES "VRSREF_CAPTURE_FRAMES"
#define VRS_CAPTURE_LABEL "VRSREF_CAPTURE_LABEL"
#define VRS_CAPTURE_COUNT "VRSREF_CAPTURE_COUNT"

/* The version of the scene format that the layer writes, and the latest that the reader takes. */
enum { VRS_FORMAT_VERSION = 2 };

enum { VRS_MAX_FRAME_RANGES = 64, VRS_MAX_LABEL_BYTES = 256 };

typedef struct VrsFrameRange {
    uint32_t first, last;
} VrsFrameRange;

typedef struct VrsCaptureSettings {
    char folder[PATH_MAX]; /* empty when nothing is to be captured */
    bool all_passes;
    bool whole_frames;               /* which implies all passes */
    char label[VRS_MAX_LABEL_BYTES]; /* empty for any */
    uint32_t count;
    VrsFrameRange frames[VRS_MAX_FRAME_RANGES];
    uint32_t frame_range_count;
} VrsCaptureSettings;

bool vrs_read_capture_settings(VrsCaptureSettings *settings, VrsError *error);

/* Whether any frame from `first` to `last` is chosen. */
bool vrs_frames_are_chosen(const VrsCaptureSettings *settings, uint32_t first, uint32_t last);

static inline bool vrs_takes_whole_frame(const VrsCaptureSettings *settings, uint32_t frame) {
    return settings->whole_frames && vrs_frames_are_chosen(settings, frame, frame);
}
