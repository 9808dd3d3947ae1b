/* Render passes and framebuffers. */
#include "base/render_pass.h"
#include "capture/objects/tracked.h"
#include "capture/objects/usage.h"

static VkResult create_render_pass(VkDevice handle, const VkRenderPassCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkRenderPass *pass) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.CreateRenderPass(handle, info, allocator, pass);
    VrsArena arena = {0};
    if (result == VK_SUCCESS)
        vrs_track_described(device, VK_OBJECT_TYPE_RENDER_PASS, VRS_HANDLE_BITS(*pass),
                            &vrs_type_VkRenderPassCreateInfo2, vrs_upgrade_render_pass(&arena, info));
    vrs_arena_free(&arena);
    return result;
}

static VkResult create_render_pass2(VkDevice handle, const VkRenderPassCreateInfo2 *info,
                                    const VkAllocationCallbacks *allocator, VkRenderPass *pass) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.CreateRenderPass2(handle, info, allocator, pass);
    if (result == VK_SUCCESS)
        vrs_track_described(device, VK_OBJECT_TYPE_RENDER_PASS, VRS_HANDLE_BITS(*pass),
                            &vrs_type_VkRenderPassCreateInfo2, info);
    return result;
}

static VkResult create_framebuffer(VkDevice handle, const VkFramebufferCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkFramebuffer *framebuffer) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    VrsArena arena = {0};
    VkFramebufferCreateInfo matched = *info, described = *info;
    if (info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT) {
        vrs_match_framebuffer_usage(device, &matched, &arena);
        described.pAttachments = NULL;
    }
    const VkResult result = device->next.CreateFramebuffer(handle, &matched, allocator, framebuffer);
    vrs_arena_free(&arena);
    if (result == VK_SUCCESS)
        vrs_track_described(device, VK_OBJECT_TYPE_FRAMEBUFFER, VRS_HANDLE_BITS(*framebuffer),
                            &vrs_type_VkFramebufferCreateInfo, &described);
    return result;
}

VRS_DESTROY_HOOK(destroy_render_pass, RenderPass, RENDER_PASS)
VRS_DESTROY_HOOK(destroy_framebuffer, Framebuffer, FRAMEBUFFER)

const VrsHook vrs_render_pass_hooks[] = {
    VRS_HOOK(CreateRenderPass, create_render_pass),    VRS_HOOK(CreateRenderPass2, create_render_pass2),
    VRS_HOOK(DestroyRenderPass, destroy_render_pass),  VRS_HOOK(CreateFramebuffer, create_framebuffer),
    VRS_HOOK(DestroyFramebuffer, destroy_framebuffer), {0},
};
