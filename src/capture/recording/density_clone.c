/* The second image of a density map's snapshot, and the command that begins a pass with it. */
#include "capture/recording/density.h"

/* The detail of a tracked object that the recording holds. */
typedef struct Clone {
    VrsReadback *image_owner;
    VkImageView view;
    VkFramebuffer framebuffer;
} Clone;

static void finish_clone(VrsLayerDevice *device, VrsTracked *object) {
    const Clone *clone = object->detail;
    device->next.DestroyFramebuffer(device->handle, clone->framebuffer, NULL);
    device->next.DestroyImageView(device->handle, clone->view, NULL);
    vrs_readback_destroy(clone->image_owner);
}

static Clone *add_clone(VrsRecording *recording) {
    VrsLayerDevice *device = recording->device;
    VrsTracked *object = vrs_track(device, VK_OBJECT_TYPE_UNKNOWN, device->serial, sizeof(Clone));
    Clone *clone = vrs_hold(recording->object, object) ? object->detail : NULL;
    if (clone) {
        object->finish = finish_clone;
        clone->image_owner = vrs_readback_create(device->reader, NULL);
    }
    vrs_forget_tracked(device, object);
    return clone && clone->image_owner ? clone : NULL;
}

static bool make_view(const VrsLayerDevice *device, const VrsAttachment *map, VkCommandBuffer commands,
                      const VrsCopy *copy, Clone *clone) {
    VkImageCreateInfo image = *(const VkImageCreateInfo *)map->image->info;
    image.extent = vrs_level_extent(&image, map->range.baseMipLevel);
    image.mipLevels = 1;
    image.arrayLayers = map->range.layerCount;
    const VkImageLayout layout = map->before[0] ? map->before[0] : VK_IMAGE_LAYOUT_FRAGMENT_DENSITY_MAP_OPTIMAL_EXT;
    VkImageViewCreateInfo view = *(const VkImageViewCreateInfo *)map->view->info;
    view.image = vrs_readback_clone(clone->image_owner, commands, copy, image, layout, NULL);
    view.subresourceRange = (VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, image.arrayLayers};
    return view.image && device->next.CreateImageView(device->handle, &view, NULL, &clone->view) == VK_SUCCESS;
}

/* Changes `begin` to a framebuffer that has the clone, and that is not imageless. */
static bool swap_framebuffer(VrsRecording *recording, VkRenderPassBeginInfo *begin, const VrsAttachment *map,
                             Clone *clone) {
    const VrsLayerDevice *device = recording->device;
    VkFramebufferCreateInfo info =
        *(const VkFramebufferCreateInfo *)VRS_LOOK_UP(device, FRAMEBUFFER, begin->framebuffer)->info;
    VkImageView *views = vrs_arena_alloc(&recording->object->arena, info.attachmentCount, sizeof *views);
    for (uint32_t i = 0; views && i < info.attachmentCount; i++) {
        const VrsTracked *view = vrs_framebuffer_view(device, begin, &info, i);
        if (!view)
            return false;
        views[i] = view == map->view ? clone->view : (VkImageView)view->handle;
    }
    info.flags = 0;
    info.renderPass = begin->renderPass;
    info.pAttachments = views;
    if (!views || device->next.CreateFramebuffer(device->handle, &info, NULL, &clone->framebuffer) != VK_SUCCESS)
        return false;
    begin->framebuffer = clone->framebuffer;
    VkRenderPassAttachmentBeginInfo *imageless = VRS_FIND(begin, RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    if (imageless)
        imageless->attachmentCount = 0;
    return true;
}

static VrsCall *copy_begin(VrsRecording *recording, const VrsCall *call) {
    const size_t size = vrs_rendering_begin(call) ? sizeof(VrsCmdBeginRendering) : sizeof(VrsCmdBeginRenderPass);
    _Static_assert(sizeof(VrsCmdBeginRenderPass) == sizeof(VrsCmdBeginRenderPass2), "one size serves both");
    VrsCall *copy = vrs_keep(recording, call, 1, sizeof *call + size);
    if (copy)
        vrs_call_kinds[call->id].deepen(recording, copy->arguments);
    return recording->is_on ? copy : NULL;
}

const VrsCall *vrs_clone_density_map(VrsRecording *recording, const VrsCall *call, const VrsAttachment *map,
                                     VkCommandBuffer commands, const VrsCopy *copy) {
    const VrsCall *stand_in = copy_begin(recording, call);
    Clone *clone = stand_in ? add_clone(recording) : NULL;
    if (!clone || !make_view(recording->device, map, commands, copy, clone))
        return NULL;
    if (vrs_render_pass_begin(stand_in))
        return swap_framebuffer(recording, (VkRenderPassBeginInfo *)vrs_render_pass_begin(stand_in), map, clone)
                   ? stand_in
                   : NULL;
    VkRenderingFragmentDensityMapAttachmentInfoEXT *attachment =
        VRS_FIND(vrs_rendering_begin(stand_in), RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_INFO_EXT);
    attachment->imageView = clone->view;
    return stand_in;
}
