/* Which passes are taken, and what they are called. */
#include "session.h"

#include "base/capture_settings.h"

#include <stdlib.h>

static void begin_label(VkCommandBuffer commands, const char *text) {
    vk.CmdBeginDebugUtilsLabelEXT(commands, &(VkDebugUtilsLabelEXT){TYPE(DEBUG_UTILS_LABEL_EXT), NULL, text});
}

START_TEST(by_default_only_passes_that_use_a_rate) {
    setenv(VRS_CAPTURE_ALL_PASSES, "0", true);
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){0});
    Painter dynamic =
        make_painter(gpu, (PipelineInfo){.dynamic = &(VkDynamicState){VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR},
                                         .dynamic_count = 1});
    const VkFragmentShadingRateCombinerOpKHR keep[2] = {0};
    paint_pass(gpu->commands, &target, make_painter(gpu, (PipelineInfo){.rate = {1, 1}}), 1);
    paint_pass(gpu->commands, &target, make_painter(gpu, (PipelineInfo){.rate = {2, 2}}), 2);
    vk.CmdSetFragmentShadingRateKHR(gpu->commands, &(VkExtent2D){1, 1}, keep);
    paint_pass(gpu->commands, &target, dynamic, 3);
    vk.CmdSetFragmentShadingRateKHR(gpu->commands, &(VkExtent2D){1, 2}, keep);
    paint_pass(gpu->commands, &target, dynamic, 4);
    paint_pass(gpu->commands, &target, make_painter(gpu, (PipelineInfo){0}), 5);
    gpu_run(gpu);
    EXPECT_PASSES(finish_session(gpu), 2, 4);
}

START_TEST(label_and_count_narrow_the_choice) {
    setenv(VRS_CAPTURE_LABEL, "light", true);
    setenv(VRS_CAPTURE_COUNT, "2", true);
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){0});
    Painter painter = make_painter(gpu, (PipelineInfo){0});
    vk.QueueBeginDebugUtilsLabelEXT(gpu->queue, &(VkDebugUtilsLabelEXT){TYPE(DEBUG_UTILS_LABEL_EXT), NULL, "frame"});
    paint_pass(gpu->commands, &target, painter, 1);
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    begin_label(gpu->commands, "spotlights");
    paint(gpu->commands, painter, 2);
    vk.CmdEndDebugUtilsLabelEXT(gpu->commands);
    vk.CmdEndRendering(gpu->commands);
    paint_pass(gpu->commands, &target, painter, 3);
    begin_label(gpu->commands, "\"light\" <script>\xff");
    gpu_run(gpu);
    paint_pass(gpu->commands, &target, painter, 4);
    paint_pass(gpu->commands, &target, painter, 5);
    gpu_run(gpu);
    const VrsScene *scene = finish_session(gpu);
    EXPECT_PASSES(scene, 2, 4);
    ck_assert_str_eq(scene->passes[0].name, "frame");
    ck_assert_str_eq(scene->passes[0].commands[scene->passes[0].command_count - 1].label, "spotlights");
    ck_assert_str_eq(scene->passes[1].name, "frame / \"light\" <script>?");
}

static void present_frames(Gpu *gpu, uint32_t count) {
    gpu_check(gpu, vk.CreateHeadlessSurfaceEXT(
                       gpu->instance, &(VkHeadlessSurfaceCreateInfoEXT){TYPE(HEADLESS_SURFACE_CREATE_INFO_EXT)}, NULL,
                       &gpu->surface));
    VkSwapchainKHR swapchain =
        GPU_CREATE_WITH(gpu, SwapchainKHR, CreateSwapchainKHR, VkSwapchainCreateInfoKHR,
                        TYPE(SWAPCHAIN_CREATE_INFO_KHR), .surface = gpu->surface, 2, VK_FORMAT_B8G8R8A8_UNORM,
                        .imageExtent = {1, 1}, 1, VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    for (uint32_t frame = 0, index; frame < count; frame++) {
        gpu_check(gpu, vk.AcquireNextImageKHR(gpu->device, swapchain, UINT64_MAX, NULL,
                                              GPU_CREATE(gpu, Fence, TYPE(FENCE_CREATE_INFO)), &index));
        gpu_check(gpu, vk.QueuePresentKHR(gpu->queue, &(VkPresentInfoKHR){TYPE(PRESENT_INFO_KHR), .swapchainCount = 1,
                                                                          &swapchain, &index}));
    }
}

START_TEST(late_frame_has_what_was_recorded_for_reuse_and_lists_the_rest) {
    setenv(VRS_CAPTURE_FRAMES, "20", true);
    Gpu gpu = {0};
    prepare_session(false); /* the frames are blank */
    gpu_open(&gpu);
    Image target = gpu_image(&gpu, (ImageInfo){0});
    Painter painter = make_painter(&gpu, (PipelineInfo){0});
    paint_pass(gpu.commands, &target, painter, 1);
    gpu_run(&gpu);
    VkCommandBuffer early[] = {gpu_commands(&gpu, NULL, 0),
                               gpu_commands(&gpu, NULL, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT)};
    for (uint32_t i = 0; i < VRS_COUNT(early); i++) {
        paint_pass(early[i], &target, painter, 2 + i);
        gpu_check(&gpu, vk.EndCommandBuffer(early[i]));
    }
    present_frames(&gpu, 20);
    submit_to(&gpu, gpu.queue, VRS_COUNT(early), early);
    ck_assert_uint_eq(gpu_read(&gpu, &target)[0], 3);
    const VrsScene *scene = finish_session(&gpu);
    ck_assert(scene->pass_count == 2 && scene->passes[0].frame == 20 && expect_exact_replay(scene, 0));
    expect_problem(scene, 1, "many frames before");
}

static void name_object(Gpu *gpu, VkObjectType type, uint64_t handle, const char *name) {
    const VkDebugUtilsObjectNameInfoEXT info = {TYPE(DEBUG_UTILS_OBJECT_NAME_INFO_EXT), NULL, type, handle, name};
    gpu_check(gpu, vk.SetDebugUtilsObjectNameEXT(gpu->device, &info));
}

START_TEST(objects_keep_their_debug_names) {
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){0});
    name_object(gpu, VK_OBJECT_TYPE_IMAGE, (uint64_t)target.handle, "albedo");
    paint_pass(gpu->commands, &target, make_painter(gpu, (PipelineInfo){0}), 1);
    gpu_run(gpu);
    ck_assert_str_eq(vrs_target_picture(&finish_session(gpu)->passes[0].targets[0]).name, "albedo");
}

START_TEST(draws_and_images_take_the_nearest_name) {
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){0});
    Painter painter = make_painter(gpu, (PipelineInfo){0});
    name_object(gpu, VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)target.view, "normals");
    name_object(gpu, VK_OBJECT_TYPE_PIPELINE, (uint64_t)painter.pipeline, "brick");
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    paint(gpu->commands, painter, 1);
    begin_label(gpu->commands, "walls");
    paint(gpu->commands, painter, 2);
    vk.CmdInsertDebugUtilsLabelEXT(gpu->commands, &(VkDebugUtilsLabelEXT){TYPE(DEBUG_UTILS_LABEL_EXT), NULL, "north"});
    paint(gpu->commands, painter, 3);
    vk.CmdEndDebugUtilsLabelEXT(gpu->commands);
    paint(gpu->commands, painter, 4);
    vk.CmdEndRendering(gpu->commands);
    gpu_run(gpu);
    const VrsScenePass *pass = finish_session(gpu)->passes;
    ck_assert_str_eq(vrs_target_picture(pass->targets).name, "normals");
    const char *const *label = (const char *const[]){"brick", "walls", "north", "brick"};
    ck_assert_uint_eq(pass->draw_count, 4);
    for (uint32_t i = 0; i < pass->command_count; i++)
        if (vrs_command_draws(pass->commands[i].id))
            ck_assert_str_eq(pass->commands[i].label, *label++);
}

START_TEST(debug_markers_name_things_too) {
    static Gpu gpu = {.extension = "VK_EXT_debug_marker"};
    prepare_session(true);
    gpu_open(&gpu);
#define MARKER(name) ((PFN_vk##name##EXT)vk.GetDeviceProcAddr(gpu.device, "vk" #name "EXT"))
    Image target = gpu_image(&gpu, (ImageInfo){0});
    const VkDebugMarkerObjectNameInfoEXT name = {TYPE(DEBUG_MARKER_OBJECT_NAME_INFO_EXT), NULL,
                                                 VK_DEBUG_REPORT_OBJECT_TYPE_IMAGE_EXT, (uint64_t)target.handle,
                                                 "albedo"};
    gpu_check(&gpu, MARKER(DebugMarkerSetObjectName)(gpu.device, &name));
    MARKER(CmdDebugMarkerBegin)
    (gpu.commands, &(VkDebugMarkerMarkerInfoEXT){TYPE(DEBUG_MARKER_MARKER_INFO_EXT), NULL, "sky"});
    paint_pass(gpu.commands, &target, make_painter(&gpu, (PipelineInfo){0}), 1);
    MARKER(CmdDebugMarkerEnd)(gpu.commands);
    gpu_run(&gpu);
    const VrsScenePass *pass = finish_session(&gpu)->passes;
    ck_assert_str_eq(pass->name, "sky");
    ck_assert_str_eq(vrs_target_picture(pass->targets).name, "albedo");
}

START_TEST(capture_names_its_device) {
    Gpu *gpu = start_session(0);
    VkPhysicalDeviceIDProperties id = {TYPE(PHYSICAL_DEVICE_ID_PROPERTIES)};
    VkPhysicalDeviceProperties2 all = {TYPE(PHYSICAL_DEVICE_PROPERTIES_2), &id};
    vk.GetPhysicalDeviceProperties2(gpu->physical, &all);
    Image target = gpu_image(gpu, (ImageInfo){0});
    paint_pass(gpu->commands, &target, make_painter(gpu, (PipelineInfo){0}), 1);
    gpu_run(gpu);
    const VrsScene *scene = finish_session(gpu);
    ck_assert_uint_eq(scene->version, 2);
    ck_assert_str_eq(scene->device.name, all.properties.deviceName);
    ck_assert_uint_eq(scene->device.vendor_id, all.properties.vendorID);
    ck_assert_uint_eq(scene->device.device_id, all.properties.deviceID);
    ck_assert_uint_eq(scene->device.driver_version, all.properties.driverVersion);
    ck_assert_mem_eq(scene->device.uuid, id.deviceUUID, VK_UUID_SIZE);
    ck_assert_mem_ne(scene->device.uuid, (uint8_t[VK_UUID_SIZE]){0}, VK_UUID_SIZE);
}

void add_choice_tests(TCase *tests) {
    tcase_add_test(tests, capture_names_its_device);
    tcase_add_test(tests, by_default_only_passes_that_use_a_rate);
    tcase_add_test(tests, label_and_count_narrow_the_choice);
    tcase_add_test(tests, late_frame_has_what_was_recorded_for_reuse_and_lists_the_rest);
    tcase_add_test(tests, objects_keep_their_debug_names);
    tcase_add_test(tests, draws_and_images_take_the_nearest_name);
    tcase_add_test(tests, debug_markers_name_things_too);
}
