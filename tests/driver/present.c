#include "scenario.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void transition(Gpu *gpu, VkImage image, VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier2 barrier = {
        TYPE(IMAGE_MEMORY_BARRIER_2), .oldLayout = from, to, .image = image, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vk.CmdPipelineBarrier2(gpu->commands,
                           &(VkDependencyInfo){TYPE(DEPENDENCY_INFO), .imageMemoryBarrierCount = 1, &barrier});
}

static void present_color(Gpu *gpu, VkSwapchainKHR swapchain, const VkImage *images, uint32_t expected_index,
                          VkClearColorValue color) {
    VkFence fence = GPU_CREATE(gpu, Fence, TYPE(FENCE_CREATE_INFO));
    uint32_t index;
    gpu_check(gpu, vk.AcquireNextImageKHR(gpu->device, swapchain, UINT64_MAX, NULL, fence, &index));
    gpu_check(gpu, vk.WaitForFences(gpu->device, 1, &fence, VK_TRUE, UINT64_MAX));
    ck_assert_uint_eq(index, expected_index);
    transition(gpu, images[index], VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    gpu_clear(gpu, &(Image){images[index]}, color);
    transition(gpu, images[index], VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    gpu_run(gpu);
    gpu_check(gpu, vk.QueuePresentKHR(gpu->queue, &(VkPresentInfoKHR){TYPE(PRESENT_INFO_KHR), .swapchainCount = 1,
                                                                      &swapchain, &index}));
}

static void headless_frames_reach_the_stream(Gpu *gpu) {
    static int file;
    if (!file)
        file = memfd_create("frames", MFD_CLOEXEC);
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    ck_assert(ftruncate(file, 0) == 0 && setenv("VRSREF_FRAME_STREAM", path, 1) == 0);

    VkSurfaceKHR surface;
    gpu_check(gpu, vk.CreateHeadlessSurfaceEXT(
                       gpu->instance, &(VkHeadlessSurfaceCreateInfoEXT){TYPE(HEADLESS_SURFACE_CREATE_INFO_EXT)}, NULL,
                       &surface));
    gpu->surface = surface;
    VkSwapchainKHR swapchain = GPU_CREATE_WITH(
        gpu, SwapchainKHR, CreateSwapchainKHR, VkSwapchainCreateInfoKHR, TYPE(SWAPCHAIN_CREATE_INFO_KHR), NULL, 0,
        surface, 2, VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR, {2, 1}, 1,
        VK_IMAGE_USAGE_TRANSFER_DST_BIT, .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR, VK_PRESENT_MODE_FIFO_KHR);
    VkImage images[2];
    uint32_t count;
    gpu_check(gpu, vk.GetSwapchainImagesKHR(gpu->device, swapchain, &count, NULL));
    ck_assert_uint_eq(count, VRS_COUNT(images));
    gpu_check(gpu, vk.GetSwapchainImagesKHR(gpu->device, swapchain, &count, images));
    for (uint32_t frame = 0; frame < 3; frame++)
        present_color(gpu, swapchain, images, frame % 2,
                      (VkClearColorValue){{'r' / 255.0f, 'g' / 255.0f, ('0' + frame) / 255.0f}});
    char stream[128] = {0};
    ck_assert_int_gt(pread(file, stream, sizeof stream - 1, 0), 0);
    ck_assert_str_eq(stream, "P6\n2 1\n255\nrg0rg0P6\n2 1\n255\nrg1rg1P6\n2 1\n255\nrg2rg2");
}

const Scenario PRESENT_SCENARIOS[] = {{headless_frames_reach_the_stream}, {0}};
