/* Swapchain images, which the layer describes as it does any other. */
#pragma once
#include "capture/objects/tracked.h"

/* NULL if it is not tracked. Needs the device's lock. */
VrsTracked *vrs_swapchain_image(const VrsLayerDevice *device, VkSwapchainKHR swapchain, uint32_t index);
