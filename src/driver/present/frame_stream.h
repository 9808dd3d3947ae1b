/* Presented frames, as binary PPM images appended to the file or pipe that VRSREF_FRAME_STREAM names. */
#pragma once
#include "image/surface.h"

#include <vrsref/base.h>

/* NULL unless the variable is set. */
const char *vrs_frame_stream_path(void);
/* The image is 8-bit RGBA or BGRA. */
bool vrs_frame_stream_append(const char *path, const VrsSurface *image, VrsError *error);
