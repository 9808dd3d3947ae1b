/* What the files of the validator share. A list of rules is about one thing, and only its first breach is reported. */
#pragma once
#include "base/util.h"
#include "rate/validator.h"

/* The format gives the values that the rules compare, and may be NULL. Returns whether all hold. */
__attribute__((format(printf, 6, 7))) bool vrs_hold_to(const VrsValidator *validator, const VrsRule *rules,
                                                       size_t count, bool is_tolerated, VrsUsageSite site,
                                                       const char *format, ...);

#define VRS_REQUIRE(validator, rules, ...) vrs_hold_to(validator, rules, VRS_COUNT(rules), false, __VA_ARGS__)
#define VRS_TOLERATE(validator, rules, ...) vrs_hold_to(validator, rules, VRS_COUNT(rules), true, __VA_ARGS__)

#define VRS_HERE ((VrsUsageSite){0})

/* A rule has one VUID for render pass objects and one for dynamic rendering. */
#define VRS_EITHER(is_dynamic, in_render_pass, in_rendering) ((is_dynamic) ? (in_rendering) : (in_render_pass))

/* Whether the pass also draws into this view. */
static inline bool vrs_is_drawn_into(const VrsPassFacts *pass, VkImageView view) {
    for (uint32_t i = 0; i < pass->view_count; i++)
        if (pass->views[i].view == view && pass->views[i].use.roles & VRS_ROLES_DRAWN)
            return true;
    return false;
}

static inline bool vrs_is_unswizzled(VkComponentMapping map) {
    return (!map.r || map.r == VK_COMPONENT_SWIZZLE_R) && (!map.g || map.g == VK_COMPONENT_SWIZZLE_G) &&
           (!map.b || map.b == VK_COMPONENT_SWIZZLE_B) && (!map.a || map.a == VK_COMPONENT_SWIZZLE_A);
}
