/* What one pixel holds after a pass, on the capturing device and on the reference, and what Vulkan allows there. */
#pragma once
#include <jansson.h>
#include <stdio.h>
#include <vrsref/explain.h>

/* `player` has just played the pass, and plays it again. The report goes to `out`, or if that is NULL to `list`. */
bool vrs_explain_values(VrsPlayer *player, const VrsScene *scene, uint32_t pass, VkOffset2D pixel, uint32_t layer,
                        FILE *out, json_t **list, VrsError *error);
