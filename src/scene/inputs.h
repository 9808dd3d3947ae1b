/* The files that a scene is read from. */
#pragma once
#include <vrsref/scene.h>

/* Whether `path` leads to one of them, so that a command must not write there. */
VRS_API bool vrs_tool_scene_reads(const VrsScene *scene, const char *path);
