#include "player/rules.h"

#include "base/pass_area.h"

bool vrs_enforce(const VrsRule *rules, size_t count, const char *facts, const VrsPlace *place, VrsError *error) {
    const VrsRule rule = vrs_first_broken(rules, count);
    return rule.holds ||
           vrs_fail_in(error, place, "%s%s%s (VUID-%s)", rule.demand, *facts ? "; " : "", facts, rule.vuid);
}

bool vrs_is_target(const VrsScenePass *pass, const VrsObject *view) {
    for (uint32_t i = 0; i < pass->target_count; i++)
        if (pass->targets[i].view == view)
            return true;
    return false;
}

VkExtent2D vrs_needed_texels(const VrsScenePass *pass, VkExtent2D texel_size) {
    VkExtent2D covered = vrs_far_corner(pass->render_area);
    if (pass->render_pass) {
        const VkFramebufferCreateInfo *framebuffer = VRS_OBJECT(pass->render_pass->framebuffer)->framebuffer;
        covered = (VkExtent2D){framebuffer->width, framebuffer->height};
    }
    return vrs_texels_for(covered, texel_size);
}
