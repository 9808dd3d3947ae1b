#include "raster/subpass/subpass.h"

#include "base/error.h"
#include "base/pass_area.h"

void vrs_subpass_init(VrsSubpass *subpass, VrsIsa isa) {
    subpass->isa = isa;
    subpass->vertex = vrs_vertex_kernels(isa);
    subpass->setup = vrs_setup_kernels(isa);
    subpass->cover = vrs_cover_kernels(isa);
    subpass->interpolate = vrs_interpolate_kernels(isa);
    subpass->output = vrs_output_kernels(isa);
    vrs_lay_out_sizes(subpass->sizes);
}

void vrs_subpass_finish(VrsSubpass *subpass) {
    vrs_pool_free(&subpass->memory);
}

static bool holds_render_area(const VrsSubpass *subpass, const VrsSurface *surface) {
    const VkRect2D area = subpass->info.area;
    return area.offset.x + area.extent.width <= surface->width &&
           area.offset.y + area.extent.height <= surface->height && subpass->layer_count <= surface->layers;
}

static const char *fault_of(const VrsSubpass *subpass, const VrsAttachment *attachment) {
    const VrsSurface *surface = &attachment->surface, *resolve = &attachment->resolve;
    const VrsFormat *format = vrs_format(surface->format);
    if (!format || format->decode_block || format->is_wide || surface->texel_bytes > 16)
        return "has a format that cannot be drawn to";
    if (!holds_render_area(subpass, surface) || (resolve->data && !holds_render_area(subpass, resolve)))
        return "is smaller than the render area, or has fewer layers than the pass";
    if (surface->samples != subpass->samples || surface->samples > VRS_MAX_SAMPLES)
        return "has another sample count than the first";
    if (resolve->data && resolve->texel_bytes != surface->texel_bytes)
        return "has another format than its resolve attachment";
    return NULL;
}

static bool find_attachments(VrsSubpass *subpass, VrsError *refusal) {
    const VrsPassInfo *info = &subpass->info;
    subpass->samples = 0;
    for (uint32_t index = 0; index < VRS_ATTACHMENT_COUNT; index++) {
        const VrsAttachment *attachment = index == VRS_DEPTH_INDEX     ? &info->depth
                                          : index == VRS_STENCIL_INDEX ? &info->stencil
                                          : index < info->color_count  ? &info->colors[index]
                                                                       : NULL;
        subpass->attachments[index] = attachment && attachment->surface.data ? attachment : NULL;
        if (!subpass->attachments[index])
            continue;
        subpass->samples = subpass->samples ? subpass->samples : attachment->surface.samples;
        const char *fault = fault_of(subpass, attachment);
        if (!fault && index >= VRS_DEPTH_INDEX && attachment->surface.texel_bytes > 4)
            fault = "has a colour format";
        if (!fault)
            continue;
        if (index < VRS_DEPTH_INDEX)
            vrs_fail(refusal, "colour attachment %u %s", index, fault);
        else
            vrs_fail(refusal, "the depth or stencil attachment %s", fault);
        return vrs_give_up(subpass, VRS_REFUSED, 0);
    }
    return true;
}

uint32_t vrs_resampled_attachments(const VrsSubpass *subpass, bool all) {
    const VrsPassInfo *info = &subpass->info;
    uint32_t resampled = 0;
    for (uint32_t index = 0; info->density.texels && index < VRS_ATTACHMENT_COUNT; index++) {
        const VrsAttachment *attachment = subpass->attachments[index];
        if (attachment && attachment->reloaded &&
            (all || (attachment->surface.subsampled && info->device->density2_properties.subsampledLoads)))
            resampled |= 1u << index;
    }
    return resampled;
}

bool vrs_subpass_begin(VrsSubpass *subpass, const VrsPassInfo *pass, VrsError *refusal) {
    VrsPassInfo *info = &subpass->info;
    *info = *pass;
    info->area =
        vrs_intersect_rects(pass->area, (VkRect2D){.extent = {VRS_MAX_FRAMEBUFFER_SIZE, VRS_MAX_FRAMEBUFFER_SIZE}});
    subpass->layer_count = vrs_layers_drawn(pass->view_mask, VRS_MIN(pass->layers, UINT16_MAX));
    subpass->tiles_across = (uint32_t)vrs_divide_up(info->area.offset.x + info->area.extent.width, VRS_TILE_SIZE);
    subpass->tiles_down = (uint32_t)vrs_divide_up(info->area.offset.y + info->area.extent.height, VRS_TILE_SIZE);
    subpass->begun = false;
    subpass->failure = VRS_NO_FAILURE;
    if (!find_attachments(subpass, refusal))
        return false;
    subpass->resampled = vrs_resampled_attachments(subpass, false);
    if (!info->density.texels)
        return true;
    info->rate_attachment.data = NULL; /* a device enables one or the other */
    return vrs_find_density_areas(&subpass->density, &subpass->memory, info, subpass->layer_count, false) ||
           vrs_give_up(subpass, VRS_OUT_OF_MEMORY, 0);
}

void vrs_subpass_end(VrsSubpass *subpass) {
    for (VrsObserver *observer = subpass->observers; observer; observer = observer->next)
        if (observer->end)
            observer->end(observer);
    subpass->observers = NULL;
    subpass->hooks = NULL;
    subpass->density = (VrsDensityAreas){0};
    vrs_pool_trim(&subpass->memory, 1);
}
