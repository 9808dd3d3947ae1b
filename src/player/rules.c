#include "player/rules.h"

bool vrs_enforce(const VrsRule *rules, size_t count, const char *facts, const VrsPlace *place, VrsError *error) {
    for (const VrsRule *rule = rules; rule < rules + count; rule++)
        if (!rule->holds)
            return vrs_fail_in(error, place, "%s%s%s (VUID-%s)", rule->demand, *facts ? "; " : "", facts, rule->vuid);
    return true;
}

bool vrs_is_target(const VrsScenePass *pass, const VrsObject *view) {
    for (uint32_t i = 0; i < pass->target_count; i++)
        if (pass->targets[i].view == view)
            return true;
    return false;
}

VkExtent2D vrs_needed_texels(const VrsScenePass *pass, VkExtent2D texel_size) {
    const VkRect2D area = pass->render_area;
    VkExtent2D covered = {area.offset.x + area.extent.width, area.offset.y + area.extent.height};
    if (pass->render_pass) {
        const VkFramebufferCreateInfo *framebuffer = VRS_OBJECT(pass->render_pass->framebuffer)->framebuffer;
        covered = (VkExtent2D){framebuffer->width, framebuffer->height};
    }
    return (VkExtent2D){vrs_divide_up(covered.width, VRS_MAX(texel_size.width, 1)),
                        vrs_divide_up(covered.height, VRS_MAX(texel_size.height, 1))};
}
