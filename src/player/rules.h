/* Valid-usage rules as lists. */
#pragma once
#include "player/player.h"
#include "rate/usage.h"

/* Fails with the first rule that does not hold. `facts` gives the values that the rules compare, and may be "". */
bool vrs_enforce(const VrsRule *rules, size_t count, const char *facts, const VrsPlace *place, VrsError *error);

/* Whether the pass draws into this view. */
bool vrs_is_target(const VrsScenePass *pass, const VrsObject *view);

/* The texels that a map needs to cover the framebuffer, or with dynamic rendering to the end of the render area. */
VkExtent2D vrs_needed_texels(const VrsScenePass *pass, VkExtent2D texel_size);

enum { VRS_FACTS_BYTES = 512 };
