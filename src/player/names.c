#include "player/names.h"

#include "scene/steps.h"

static const char *color_name(const VrsScenePass *pass, uint32_t subpass, uint32_t index) {
    if (pass->rendering)
        return index < pass->rendering->colorAttachmentCount
                   ? vrs_view_name(VRS_OBJECT(pass->rendering->pColorAttachments[index].imageView))
                   : NULL;
    const VkSubpassDescription2 *info = &VRS_OBJECT(pass->render_pass->renderPass)->render_pass->pSubpasses[subpass];
    const uint32_t attachment =
        index < info->colorAttachmentCount ? info->pColorAttachments[index].attachment : VK_ATTACHMENT_UNUSED;
    const VkImageView *views = VRS_OBJECT(pass->render_pass->framebuffer)->framebuffer->pAttachments;
    return attachment == VK_ATTACHMENT_UNUSED ? NULL : vrs_view_name(VRS_OBJECT(views[attachment]));
}

static const char *map_name(const VrsScenePass *pass, uint32_t subpass) {
    if (pass->rendering || pass->density_view)
        return vrs_view_name(vrs_map_view(pass));
    const VkFragmentShadingRateAttachmentInfoKHR *rate =
        vrs_subpass_rate_attachment(&VRS_OBJECT(pass->render_pass->renderPass)->render_pass->pSubpasses[subpass]);
    const VkImageView *views = VRS_OBJECT(pass->render_pass->framebuffer)->framebuffer->pAttachments;
    return rate ? vrs_view_name(VRS_OBJECT(views[rate->pFragmentShadingRateAttachment->attachment])) : NULL;
}

static void name_fragment(void *user, const VrsFragmentRecord *traced) {
    const VrsNamedTrace *named = user;
    const VrsScenePass *pass = &named->scene->passes[named->pass];
    VrsFragmentRecord record = *traced;
    record.pass_name = vrs_given_pass_name(named->scene, named->pass);
    record.map_name = map_name(pass, record.subpass);
    for (uint32_t i = 0; i < VRS_TRACE_MAX_COLORS; i++)
        record.color_names[i] = color_name(pass, record.subpass, i);
    named->given.fragment(named->given.user, &record);
}

/* What is said of a whole pass is about its rate image or density map. */
static void name_warning(void *user, const VrsWarning *traced) {
    const VrsNamedTrace *named = user;
    const VrsScenePass *pass = &named->scene->passes[named->pass];
    VrsWarning warning = *traced;
    warning.pass_name = vrs_given_pass_name(named->scene, named->pass);
    if (!warning.draw)
        warning.image_name = vrs_view_name(vrs_map_view(pass));
    named->given.warning(named->given.user, &warning);
}

const VrsTrace *vrs_name_trace(VrsNamedTrace *named, const VrsTrace *given, const VrsScene *scene, uint32_t pass) {
    *named = (VrsNamedTrace){*given, *given, scene, pass};
    named->trace.fragment = given->fragment ? name_fragment : NULL;
    named->trace.warning = given->warning ? name_warning : NULL;
    named->trace.user = named;
    return &named->trace;
}
