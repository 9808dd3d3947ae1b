/* Which passes are taken, and what they are called. */
#include "session.h"

#include "capture/settings.h"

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

START_TEST(objects_keep_their_debug_names) {
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){0});
    gpu_check(gpu,
              vk.SetDebugUtilsObjectNameEXT(gpu->device, &(VkDebugUtilsObjectNameInfoEXT){
                                                             TYPE(DEBUG_UTILS_OBJECT_NAME_INFO_EXT), NULL,
                                                             VK_OBJECT_TYPE_IMAGE, (uint64_t)target.handle, "albedo"}));
    paint_pass(gpu->commands, &target, make_painter(gpu, (PipelineInfo){0}), 1);
    gpu_run(gpu);
    ck_assert_str_eq(vrs_target_picture(&finish_session(gpu)->passes[0].targets[0]).name, "albedo");
}

void add_choice_tests(TCase *tests) {
    tcase_add_test(tests, by_default_only_passes_that_use_a_rate);
    tcase_add_test(tests, label_and_count_narrow_the_choice);
    tcase_add_test(tests, objects_keep_their_debug_names);
}
