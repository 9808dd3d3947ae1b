/* Presented frames, as binary PPM images appended to the file or pipe that VRSREF_FRAME_STREAM names. */
#pragma once
#include "image/surface.h"

#include <vrsref/base.h>

/* Does nothing unless the variable is set. The image is 8-bit RGBA or BGRA. */
bool vrs_frame_stream_append(const VrsSurface *image, VrsError *error);
