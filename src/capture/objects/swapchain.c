#include "capture/objects/swapchain.h"

#include "base/swapchain_image.h"
#include "capture/objects/resources.h"

typedef struct Swapchain {
    VkImageCreateInfo image;
    VkImageUsageFlags usage; /* that its images really have */
    const VkImage *images;
    uint32_t count;
} Swapchain;

static bool allows_copies(const VrsLayerDevice *device, const VkSwapchainCreateInfoKHR *info) {
    VkSurfaceCapabilitiesKHR surface;
    return !(info->flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR) &&
           device->instance->next.GetPhysicalDeviceSurfaceCapabilitiesKHR(device->physical, info->surface, &surface) ==
               VK_SUCCESS &&
           surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
}

static VkResult create_swapchain(VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                                 const VkAllocationCallbacks *allocator, VkSwapchainKHR *swapchain) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    VkSwapchainCreateInfoKHR readable = *info;
    if (allows_copies(device, info))
        readable.imageUsage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    const VkResult result = device->next.CreateSwapchainKHR(handle, &readable, allocator, swapchain);
    if (result != VK_SUCCESS)
        return result;
    pthread_mutex_lock(&device->lock);
    const VrsTracked *object =
        vrs_track(device, VK_OBJECT_TYPE_SWAPCHAIN_KHR, VRS_HANDLE_BITS(*swapchain), sizeof(Swapchain));
    if (object)
        *(Swapchain *)object->detail = (Swapchain){vrs_swapchain_image_info(info), readable.imageUsage};
    pthread_mutex_unlock(&device->lock);
    return VK_SUCCESS;
}

static void track_images(VrsLayerDevice *device, VrsTracked *owner, const VkImage *images, uint32_t count) {
    Swapchain *swapchain = owner->detail;
    const char *unreadable =
        swapchain->usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT ? NULL : "its surface does not allow copies";
    for (uint32_t i = 0; i < count; i++)
        if (!VRS_LOOK_UP(device, IMAGE, images[i]))
            vrs_set_owner(vrs_track_image(device, images[i], &swapchain->image, unreadable), owner);
    if (count > swapchain->count && (images = vrs_arena_copy(&owner->arena, images, count * sizeof *images))) {
        swapchain->images = images;
        swapchain->count = count;
    }
}

VrsTracked *vrs_swapchain_image(const VrsLayerDevice *device, VkSwapchainKHR swapchain, uint32_t index) {
    const VrsTracked *object = VRS_LOOK_UP(device, SWAPCHAIN_KHR, swapchain);
    const Swapchain *detail = object ? object->detail : NULL;
    return detail && index < detail->count ? VRS_LOOK_UP(device, IMAGE, detail->images[index]) : NULL;
}

static VkResult get_swapchain_images(VkDevice handle, VkSwapchainKHR swapchain, uint32_t *count, VkImage *images) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.GetSwapchainImagesKHR(handle, swapchain, count, images);
    pthread_mutex_lock(&device->lock);
    VrsTracked *owner = VRS_LOOK_UP(device, SWAPCHAIN_KHR, swapchain);
    if (owner && images && result >= VK_SUCCESS)
        track_images(device, owner, images, *count);
    pthread_mutex_unlock(&device->lock);
    return result;
}

VRS_DESTROY_HOOK(destroy_swapchain, SwapchainKHR, SWAPCHAIN_KHR)

const VrsHook vrs_swapchain_hooks[] = {
    VRS_HOOK(CreateSwapchainKHR, create_swapchain),
    VRS_HOOK(GetSwapchainImagesKHR, get_swapchain_images),
    VRS_HOOK(DestroySwapchainKHR, destroy_swapchain),
    {0},
};
