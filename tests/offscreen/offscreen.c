/* The offscreen layer. The validation layer runs once above it, to see that its swapchains act as Vulkan's do, and once
 * beneath, to check its own calls. */
#include "driver/gpu.h"
#include "support/command.h"

#include <stdlib.h>

#define MANIFEST VRS_BUILD_DIR "/vrsref_offscreen_layer.json"
#define SYSTEM_LAYERS "/usr/share/vulkan/explicit_layer.d"
#define FOLDER VRS_BUILD_DIR "/tests/offscreen/work"
#define IN_NEW_FOLDER "rm -rf '" FOLDER "' && mkdir -p '" FOLDER "' && cd '" FOLDER "' && "

enum { IMAGES = 3 };

typedef struct Chain {
    VkSwapchainKHR handle;
    VkImage images[IMAGES];
} Chain;

static VkSurfaceKHR make_surface(Gpu *gpu) {
    VkSurfaceKHR surface;
    const VkHeadlessSurfaceCreateInfoEXT info = {TYPE(HEADLESS_SURFACE_CREATE_INFO_EXT)};
    gpu_check(gpu, vk.CreateHeadlessSurfaceEXT(gpu->instance, &info, NULL, &surface));
    return surface;
}

/* Some loaders order layers by name list, and others by search path. */
static void open_under_layer(Gpu *gpu, bool is_validation_above) {
    setenv("TEST_VALIDATE", "1", true);
    setenv("VK_DRIVER_FILES", VRS_BUILD_DIR "/vrsref_icd.json", true);
    setenv("VK_LAYER_PATH", is_validation_above ? SYSTEM_LAYERS ":" MANIFEST : MANIFEST ":" SYSTEM_LAYERS, true);
    setenv("VK_INSTANCE_LAYERS",
           is_validation_above ? "VK_LAYER_KHRONOS_validation:VK_LAYER_VRSREF_offscreen" : "VK_LAYER_VRSREF_offscreen",
           true);
    gpu_open(gpu);
    gpu->surface = make_surface(gpu);
    VkSurfaceCapabilitiesKHR offered;
    gpu_check(gpu, vk.GetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical, gpu->surface, &offered));
    ck_assert_msg(offered.maxImageCount == 16, "the surface is the driver's");
}

static Chain make_chain(Gpu *gpu, VkSurfaceKHR surface, uint32_t size, VkSwapchainKHR old) {
    Chain chain = {GPU_CREATE_WITH(gpu, SwapchainKHR, CreateSwapchainKHR, VkSwapchainCreateInfoKHR,
                                   TYPE(SWAPCHAIN_CREATE_INFO_KHR), NULL, 0, surface, IMAGES, VK_FORMAT_R8G8B8A8_UNORM,
                                   VK_COLOR_SPACE_SRGB_NONLINEAR_KHR, {size, size}, 1,
                                   VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                   .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                                   VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR, VK_PRESENT_MODE_FIFO_KHR, .oldSwapchain = old)};
    uint32_t count;
    gpu_check(gpu, vk.GetSwapchainImagesKHR(gpu->device, chain.handle, &count, NULL));
    ck_assert_uint_eq(count, IMAGES);
    gpu_check(gpu, vk.GetSwapchainImagesKHR(gpu->device, chain.handle, &count, chain.images));
    return chain;
}

static void transition(VkCommandBuffer commands, VkImage image, VkImageLayout layout) {
    const VkImageMemoryBarrier2 barrier = {
        TYPE(IMAGE_MEMORY_BARRIER_2), .newLayout = layout, .image = image, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vk.CmdPipelineBarrier2(commands,
                           &(VkDependencyInfo){TYPE(DEPENDENCY_INFO), .imageMemoryBarrierCount = 1, &barrier});
}

static uint32_t acquire_and_wait(Gpu *gpu, const Chain *chain) {
    const VkFence fence = GPU_CREATE(gpu, Fence, TYPE(FENCE_CREATE_INFO));
    uint32_t index;
    gpu_check(gpu, vk.AcquireNextImageKHR(gpu->device, chain->handle, 1000000000, NULL, fence, &index));
    gpu_check(gpu, vk.WaitForFences(gpu->device, 1, &fence, VK_TRUE, UINT64_MAX));
    return index;
}

/* One frame of two swapchains, which waits for `gate` if there is one. The second queue draws and presents it. */
static void show_both(Gpu *gpu, const Chain chains[2], const uint32_t expected[2], VkEvent gate) {
    VkQueue queue;
    vk.GetDeviceQueue(gpu->device, 0, 1, &queue);
    const VkCommandBuffer commands = gpu_commands(gpu, NULL, 0);
    VkSemaphore acquired[2];
    uint32_t indices[2];
    for (int i = 0; i < 2; i++) {
        acquired[i] = GPU_CREATE(gpu, Semaphore, TYPE(SEMAPHORE_CREATE_INFO));
        const VkAcquireNextImageInfoKHR info = {
            TYPE(ACQUIRE_NEXT_IMAGE_INFO_KHR), NULL, chains[i].handle, UINT64_MAX, acquired[i], .deviceMask = 1};
        gpu_check(gpu, vk.AcquireNextImage2KHR(gpu->device, &info, &indices[i]));
        ck_assert_uint_eq(indices[i], expected[i]);
        transition(commands, chains[i].images[indices[i]], VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    }
    if (gate)
        vk.CmdWaitEvents(commands, 1, &gate, VK_PIPELINE_STAGE_HOST_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, NULL, 0,
                         NULL, 0, NULL);
    gpu_check(gpu, vk.EndCommandBuffer(commands));
    const VkSemaphore drawn = GPU_CREATE(gpu, Semaphore, TYPE(SEMAPHORE_CREATE_INFO));
    const VkPipelineStageFlags stages[] = {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT};
    const VkSubmitInfo batch = {TYPE(SUBMIT_INFO), NULL, 2, acquired, stages, 1, &commands, 1, &drawn};
    gpu_check(gpu, vk.QueueSubmit(queue, 1, &batch, NULL));
    VkResult results[] = {VK_ERROR_UNKNOWN, VK_ERROR_UNKNOWN};
    const VkSwapchainKHR handles[] = {chains[0].handle, chains[1].handle};
    gpu_check(gpu, vk.QueuePresentKHR(queue, &(VkPresentInfoKHR){TYPE(PRESENT_INFO_KHR), NULL, 1, &drawn, 2, handles,
                                                                 indices, results}));
    ck_assert(results[0] == VK_SUCCESS && results[1] == VK_SUCCESS);
}

START_TEST(two_swapchains_take_turns_and_one_is_made_again) {
    Gpu gpu = {0};
    open_under_layer(&gpu, _i);
    const VkSurfaceKHR second = make_surface(&gpu);
    Chain chains[] = {make_chain(&gpu, gpu.surface, 8, NULL), make_chain(&gpu, second, 4, NULL)};
    for (uint32_t frame = 0; frame < 4; frame++)
        show_both(&gpu, chains, (uint32_t[]){frame % IMAGES, frame % IMAGES}, NULL);
    chains[1] = make_chain(&gpu, second, 16, chains[1].handle);
    for (uint32_t frame = 0; frame < 4; frame++)
        show_both(&gpu, chains, (uint32_t[]){(frame + 4) % IMAGES, frame % IMAGES}, NULL);
    gpu_check(&gpu, vk.DeviceWaitIdle(gpu.device));
    while (gpu.owned_count--)
        gpu.owned[gpu.owned_count].destroy(gpu.device, gpu.owned[gpu.owned_count].handle, NULL);
    gpu.owned_count = 0;
    vk.DestroySurfaceKHR(gpu.instance, second, NULL);
    gpu_close(&gpu);
}

START_TEST(an_image_comes_back_only_when_its_frame_is_drawn) {
    /* Vulkan gives the host no valid way to hold back a frame that it has presented. */
    setenv("VK_LAYER_MESSAGE_ID_FILTER", "VUID-vkSetEvent-event-09543", true);
    Gpu gpu = {0};
    open_under_layer(&gpu, false);
    const Chain chains[] = {make_chain(&gpu, gpu.surface, 8, NULL), make_chain(&gpu, gpu.surface, 8, NULL)};
    const VkEvent gate = GPU_CREATE(&gpu, Event, TYPE(EVENT_CREATE_INFO));
    show_both(&gpu, chains, (uint32_t[]){0, 0}, gate);
    const VkFence fence = GPU_CREATE(&gpu, Fence, TYPE(FENCE_CREATE_INFO));
    uint32_t index;
    for (int i = 0; i < 2; i++) {
        ck_assert_uint_eq(acquire_and_wait(&gpu, &chains[i]), 1);
        ck_assert_uint_eq(acquire_and_wait(&gpu, &chains[i]), 2);
        ck_assert_int_eq(vk.AcquireNextImageKHR(gpu.device, chains[i].handle, 0, NULL, fence, &index), VK_NOT_READY);
        ck_assert_int_eq(vk.AcquireNextImageKHR(gpu.device, chains[i].handle, 1000, NULL, fence, &index), VK_TIMEOUT);
    }
    gpu_check(&gpu, vk.SetEvent(gpu.device, gate));
    ck_assert_uint_eq(acquire_and_wait(&gpu, &chains[0]), 0);
    ck_assert_int_eq(vk.AcquireNextImageKHR(gpu.device, chains[0].handle, 0, NULL, fence, &index), VK_NOT_READY);
    gpu_close(&gpu);
}

START_TEST(an_alias_shares_its_image_and_a_swapchain_keeps_private_data) {
    Gpu gpu = {0};
    open_under_layer(&gpu, false);
    const Chain chain = make_chain(&gpu, gpu.surface, TARGET_SIZE, NULL);
    acquire_and_wait(&gpu, &chain);
    const uint32_t index = acquire_and_wait(&gpu, &chain);
    const VkImageSwapchainCreateInfoKHR owner = {TYPE(IMAGE_SWAPCHAIN_CREATE_INFO_KHR), NULL, chain.handle};
    const VkImage alias = GPU_CREATE(&gpu, Image, TYPE(IMAGE_CREATE_INFO), &owner, 0, VK_IMAGE_TYPE_2D,
                                     VK_FORMAT_R8G8B8A8_UNORM, {TARGET_SIZE, TARGET_SIZE, 1}, 1, 1, 1,
                                     .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    const VkBindImageMemorySwapchainInfoKHR memory = {TYPE(BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR), NULL, chain.handle,
                                                      index};
    gpu_check(&gpu, vk.BindImageMemory2(gpu.device, 1,
                                        &(VkBindImageMemoryInfo){TYPE(BIND_IMAGE_MEMORY_INFO), &memory, alias}));
    transition(gpu.commands, alias, VK_IMAGE_LAYOUT_GENERAL);
    transition(gpu.commands, chain.images[index], VK_IMAGE_LAYOUT_GENERAL);
    gpu_clear(&gpu, &(Image){alias}, (VkClearColorValue){{1, 0, 1, 0}});
    const Image original = {chain.images[index], .info = {.extent = {TARGET_SIZE, TARGET_SIZE, 1}, .arrayLayers = 1}};
    ck_assert_uint_eq(count_equal(gpu_read(&gpu, &original), TARGET_PIXELS, 0xff00ff), TARGET_PIXELS);

    const VkObjectType type = VK_OBJECT_TYPE_SWAPCHAIN_KHR;
    const VkPrivateDataSlot slot = GPU_CREATE(&gpu, PrivateDataSlot, TYPE(PRIVATE_DATA_SLOT_CREATE_INFO));
    gpu_check(&gpu, vk.SetPrivateData(gpu.device, type, (uint64_t)chain.handle, slot, 77));
    uint64_t data;
    vk.GetPrivateData(gpu.device, type, (uint64_t)chain.handle, slot, &data);
    ck_assert_uint_eq(data, 77);
    VkDebugUtilsObjectNameInfoEXT name = {TYPE(DEBUG_UTILS_OBJECT_NAME_INFO_EXT), NULL, type, (uint64_t)chain.handle,
                                          "chain"};
    gpu_check(&gpu, vk.SetDebugUtilsObjectNameEXT(gpu.device, &name));
    gpu_close(&gpu);
}

/* The reference writes to the frame stream all that it is given to present. The last has no surfaces or swapchains. */
START_TEST(vkcube_is_captured_at_its_window_size_and_presents_nothing) {
    static const char *const drivers[] = {"VK_DRIVER_FILES='" VRS_BUILD_DIR "/vrsref_icd.json'", TEST_LAVAPIPE,
                                          "VRSREF_WITHOUT=VK_KHR_surface VK_DRIVER_FILES='" VRS_BUILD_DIR
                                          "/vrsref_icd.json'"};
    const TestRun run =
        test_run(IN_NEW_FOLDER "export %s VRSREF_FRAME_STREAM=frames && touch frames && " TEST_XVFB TEST_VRSREF
                               " capture --offscreen --all-passes --frames 1,4 -o out.vrs -- " TEST_SYSTEM_PROGRAM
                               "vkcube --validate --c 6 --width 120 --height 90 && ! test -s frames && " TEST_VRSREF
                               " render out.vrs",
                 drivers[_i]);
    test_expect(run, 0, "captured 2 of 2");
    test_expect(run, 0, "120x90");
    ck_assert_msg(!strstr(run.output, "Validation"), "%.2000s", run.output);
}

START_TEST(surfaces_that_the_driver_lacks_are_offered) {
#define LIST_EXTENSIONS TEST_SYSTEM_PROGRAM "vulkaninfo --summary 2>&1 | grep -c '^VK_KHR_wayland_surface '"
    setenv("VK_DRIVER_FILES", VRS_BUILD_DIR "/vrsref_icd.json", true);
    setenv("VRSREF_WITHOUT", "VK_KHR_wayland_surface", true);
    ck_assert_str_eq(test_run(IN_NEW_FOLDER TEST_VRSREF " capture -o out.vrs -- " LIST_EXTENSIONS).output, "0\n");
    ck_assert_str_eq(test_run(IN_NEW_FOLDER TEST_VRSREF " capture --offscreen -o out.vrs -- " LIST_EXTENSIONS).output,
                     "1\n");
}

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, two_swapchains_take_turns_and_one_is_made_again, 0, 2);
    tcase_add_test(tests, an_image_comes_back_only_when_its_frame_is_drawn);
    tcase_add_test(tests, an_alias_shares_its_image_and_a_swapchain_keeps_private_data);
    tcase_add_loop_test(tests, vkcube_is_captured_at_its_window_size_and_presents_nothing, 0, 3);
    tcase_add_test(tests, surfaces_that_the_driver_lacks_are_offered);
}
