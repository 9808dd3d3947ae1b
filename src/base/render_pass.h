/* The first form of a render pass's description, restated in the second, so that only one needs handling. */
#pragma once
#include "base/arena.h"

#include <vulkan/vulkan_core.h>

/* Folds in the multiview and input-aspect structs; an input attachment with no stated aspect gets a mask of 0.
 * The result lives in `arena` but shares the pNext chain and the preserve lists of `info`. NULL when memory runs out.
 */
VkRenderPassCreateInfo2 *vrs_upgrade_render_pass(VrsArena *arena, const VkRenderPassCreateInfo *info);
