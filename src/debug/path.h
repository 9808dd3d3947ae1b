/* The report on a pixel's way back through a frame. */
#pragma once
#include "debug/follow/follow.h"

#include <jansson.h>
#include <stdio.h>

VRS_API void vrs_tool_print_path(FILE *out, const VrsScene *scene, const VrsPixelPath *path);
/* The members `frame`, `surface`, `path`, `obstacle` and `pictureProblem`, as vrs_json_put adds them. */
void vrs_put_pixel_path(json_t **object, const VrsScene *scene, const VrsPixelPath *path);
