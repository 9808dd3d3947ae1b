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

static VkSwapchainKHR create_swapchain(Gpu *gpu, VkImage images[2]) {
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
    uint32_t count;
    gpu_check(gpu, vk.GetSwapchainImagesKHR(gpu->device, swapchain, &count, NULL));
    ck_assert_uint_eq(count, 2);
    gpu_check(gpu, vk.GetSwapchainImagesKHR(gpu->device, swapchain, &count, images));
    return swapchain;
}

static void headless_frames_reach_the_stream(Gpu *gpu) {
    static int file;
    if (!file)
        file = memfd_create("frames", MFD_CLOEXEC);
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    ck_assert(ftruncate(file, 0) == 0 && setenv("VRSREF_FRAME_STREAM", path, 1) == 0);

    VkImage images[2];
    VkSwapchainKHR swapchain = create_swapchain(gpu, images);
    for (uint32_t frame = 0; frame < 3; frame++)
        present_color(gpu, swapchain, images, frame % 2,
                      (VkClearColorValue){{'r' / 255.0f, 'g' / 255.0f, ('0' + frame) / 255.0f}});
    char stream[128] = {0};
    ck_assert_int_gt(pread(file, stream, sizeof stream - 1, 0), 0);
    ck_assert_str_eq(stream, "P6\n2 1\n255\nrg0rg0P6\n2 1\n255\nrg1rg1P6\n2 1\n255\nrg2rg2");
}

/* The queue is held up by a semaphore that only the host signals. */
static void an_image_comes_back_once_its_frame_is_drawn(Gpu *gpu) {
    ck_assert_int_eq(unsetenv("VRSREF_FRAME_STREAM"), 0);
    VkImage images[2];
    VkSwapchainKHR swapchain = create_swapchain(gpu, images);
    VkSemaphore gate = GPU_CREATE(
        gpu, Semaphore, TYPE(SEMAPHORE_CREATE_INFO),
        &(VkSemaphoreTypeCreateInfo){TYPE(SEMAPHORE_TYPE_CREATE_INFO), .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE});
    VkFence fences[3];
    for (size_t n = 0; n < VRS_COUNT(fences); n++)
        fences[n] = GPU_CREATE(gpu, Fence, TYPE(FENCE_CREATE_INFO));
    uint32_t index, other;
    gpu_check(gpu, vk.AcquireNextImageKHR(gpu->device, swapchain, 0, NULL, fences[0], &index));
    gpu_check(gpu, vk.AcquireNextImageKHR(gpu->device, swapchain, 0, NULL, fences[1], &other));
    gpu_check(gpu, vk.WaitForFences(gpu->device, 2, fences, VK_TRUE, UINT64_MAX));
    transition(gpu, images[index], VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    gpu_run(gpu);
    const VkSemaphoreSubmitInfo wait = {TYPE(SEMAPHORE_SUBMIT_INFO), .semaphore = gate, 1,
                                        VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    gpu_check(gpu, vk.QueueSubmit2(gpu->queue, 1,
                                   &(VkSubmitInfo2){TYPE(SUBMIT_INFO_2), .waitSemaphoreInfoCount = 1, &wait}, NULL));
    const VkResult presented = vk.QueuePresentKHR(
        gpu->queue, &(VkPresentInfoKHR){TYPE(PRESENT_INFO_KHR), .swapchainCount = 1, &swapchain, &index});
    const VkResult early = vk.AcquireNextImageKHR(gpu->device, swapchain, 0, NULL, fences[2], &other);
    vk.SignalSemaphore(gpu->device, &(VkSemaphoreSignalInfo){TYPE(SEMAPHORE_SIGNAL_INFO), .semaphore = gate, 1});
    gpu_check(gpu, presented);
    ck_assert_int_eq(early, VK_NOT_READY);
    gpu_check(gpu, vk.AcquireNextImageKHR(gpu->device, swapchain, UINT32_MAX, NULL, fences[2], &other));
    gpu_check(gpu, vk.WaitForFences(gpu->device, 1, &fences[2], VK_TRUE, UINT64_MAX));
    ck_assert_uint_eq(other, index);
}

const Scenario PRESENT_SCENARIOS[] = {
    {headless_frames_reach_the_stream}, {an_image_comes_back_once_its_frame_is_drawn}, {0}};
