#include "measure/attachments.h"

#include "base/error.h"
#include "measure/report.h"
#include "scene/bounds.h"

static const VkImageCreateFlags density_flags =
    VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT | VK_IMAGE_CREATE_FRAGMENT_DENSITY_MAP_OFFSET_BIT_QCOM;

typedef struct Reports {
    VrsSceneCopy *copy;
    VkExtent2D extent;
    VkImageCreateFlags flags;
    VrsSceneTarget *targets;
    uint32_t count;
} Reports;

static const VrsObject *add_view(const Reports *reports, VkSampleCountFlagBits samples) {
    VrsSceneCopy *copy = reports->copy;
    const uint32_t layers = copy->pass->layers;
    const VrsSceneImage image = {{VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, NULL, reports->flags, VK_IMAGE_TYPE_2D,
                                  VRS_REPORT_FORMAT, .extent = {reports->extent.width, reports->extent.height, 1},
                                  .mipLevels = 1, .arrayLayers = layers, .samples = samples,
                                  .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT},
                                 .is_replaced_first = true};
    VrsObject like = {VK_OBJECT_TYPE_IMAGE, .name = "report", .image = VRS_COPY_ITEMS(copy, &image, 1, 1)};
    const VrsObject *object = like.image ? vrs_copy_add_object(copy, &like) : NULL;
    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = VRS_HANDLE(VkImage, object),
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY, .format = VRS_REPORT_FORMAT,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, layers}};
    like = (VrsObject){VK_OBJECT_TYPE_IMAGE_VIEW, .info_type = &vrs_type_VkImageViewCreateInfo, .view = &view};
    return object ? vrs_copy_clone_object(copy, &like) : NULL;
}

static VkImageView add_report(Reports *reports, uint32_t subpass, const VrsSubpassShape *shape) {
    if (shape->color_count > reports->copy->layout.color_location) {
        vrs_fail(reports->copy->error, "the pass leaves no colour attachment free");
        return VK_NULL_HANDLE;
    }
    const VrsObject *view = add_view(reports, (VkSampleCountFlagBits)shape->samples);
    reports->targets[reports->count++] = (VrsSceneTarget){view, VK_IMAGE_ASPECT_COLOR_BIT, subpass,
                                                          VK_ATTACHMENT_LOAD_OP_CLEAR, VK_ATTACHMENT_STORE_OP_STORE};
    return VRS_HANDLE(VkImageView, view);
}

static bool attach_to_rendering(Reports *reports) {
    VrsSceneCopy *copy = reports->copy;
    const VrsSubpassShape shape = vrs_pass_shape(copy->pass, 0);
    const VkRect2D area = copy->pass->render_area;
    const uint32_t location = copy->layout.color_location;
    reports->extent = (VkExtent2D){area.offset.x + area.extent.width, area.offset.y + area.extent.height};
    VkImageView view = add_report(reports, 0, &shape);
    VkRenderingInfo *info = view ? VRS_COPY_ITEMS(copy, copy->pass->rendering, 1, 1) : NULL;
    VkRenderingAttachmentInfo *colors =
        info ? VRS_COPY_ITEMS(copy, info->pColorAttachments, shape.color_count, location + 1) : NULL;
    if (!colors)
        return false;
    for (uint32_t i = shape.color_count; i <= location; i++)
        colors[i] = (VkRenderingAttachmentInfo){VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                                .imageView = i == location ? view : VK_NULL_HANDLE,
                                                .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    info->pColorAttachments = colors;
    info->colorAttachmentCount = location + 1;
    copy->pass->rendering = info;
    return true;
}

/* Lengthens a subpass's list of colour or resolve attachments up to the report's location, and puts `last` there. */
static bool extend_references(VrsSceneCopy *copy, const VkAttachmentReference2 **list, uint32_t count, uint32_t last) {
    const uint32_t location = copy->layout.color_location;
    VkAttachmentReference2 *references = VRS_COPY_ITEMS(copy, *list, count, location + 1);
    for (uint32_t i = count; references && i <= location; i++)
        references[i] = (VkAttachmentReference2){VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2,
                                                 .attachment = i == location ? last : VK_ATTACHMENT_UNUSED};
    return (*list = references);
}

static bool attach_to_subpass(VrsSceneCopy *copy, VkSubpassDescription2 *subpass, uint32_t attachment) {
    const uint32_t count = subpass->colorAttachmentCount;
    subpass->colorAttachmentCount = copy->layout.color_location + 1;
    return extend_references(copy, &subpass->pColorAttachments, count, attachment) &&
           (!subpass->pResolveAttachments ||
            extend_references(copy, &subpass->pResolveAttachments, count, VK_ATTACHMENT_UNUSED));
}

static bool attach_to_subpasses(Reports *reports, VkRenderPassCreateInfo2 *info, VkFramebufferCreateInfo *framebuffer) {
    VrsSceneCopy *copy = reports->copy;
    const uint32_t most = info->attachmentCount + info->subpassCount;
    VkAttachmentDescription2 *descriptions = VRS_COPY_ITEMS(copy, info->pAttachments, info->attachmentCount, most);
    VkImageView *views =
        vrs_copy_items(copy, framebuffer->pAttachments, info->attachmentCount, most, sizeof(VkImageView));
    if (!descriptions || !views)
        return false;
    info->pAttachments = descriptions;
    framebuffer->pAttachments = views;
    for (uint32_t i = 0; i < info->subpassCount; i++) {
        const VrsSubpassShape shape = vrs_pass_shape(copy->pass, i);
        if (!shape.samples)
            continue;
        const uint32_t attachment = info->attachmentCount;
        framebuffer->attachmentCount = ++info->attachmentCount;
        descriptions[attachment] = (VkAttachmentDescription2){
            VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2, .format = VRS_REPORT_FORMAT,
            .samples = (VkSampleCountFlagBits)shape.samples, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
        if (!(views[attachment] = add_report(reports, i, &shape)) ||
            !attach_to_subpass(copy, (VkSubpassDescription2 *)&info->pSubpasses[i], attachment))
            return false;
    }
    return true;
}

static bool attach_to_render_pass(Reports *reports) {
    VrsSceneCopy *copy = reports->copy;
    VkRenderPassBeginInfo *begin = VRS_COPY_ITEMS(copy, copy->pass->render_pass, 1, 1);
    VrsObject *render_pass = begin ? vrs_copy_clone_object(copy, VRS_OBJECT(begin->renderPass)) : NULL;
    VrsObject *framebuffer = render_pass ? vrs_copy_clone_object(copy, VRS_OBJECT(begin->framebuffer)) : NULL;
    if (!framebuffer)
        return false;
    reports->extent = (VkExtent2D){framebuffer->framebuffer->width, framebuffer->framebuffer->height};
    if (!attach_to_subpasses(reports, render_pass->render_pass, framebuffer->framebuffer))
        return false;
    const uint32_t count = render_pass->render_pass->attachmentCount;
    if (!(begin->pClearValues = VRS_COPY_ITEMS(copy, begin->pClearValues, begin->clearValueCount, count)))
        return false;
    begin->clearValueCount = count;
    begin->renderPass = framebuffer->framebuffer->renderPass = VRS_HANDLE(VkRenderPass, render_pass);
    begin->framebuffer = VRS_HANDLE(VkFramebuffer, framebuffer);
    copy->pass->render_pass = begin;
    return true;
}

bool vrs_attach_reports(VrsSceneCopy *copy) {
    VrsScenePass *pass = copy->pass;
    Reports reports = {copy, .flags = vrs_view_image(pass->targets->view)->info.flags & density_flags,
                       .targets = VRS_COPY_ITEMS(copy, pass->targets, 0, VRS_LIMIT_SUBPASSES)};
    if (!reports.targets || !(pass->rendering ? attach_to_rendering(&reports) : attach_to_render_pass(&reports)))
        return false;
    pass->targets = reports.targets;
    pass->target_count = reports.count;
    return true;
}
