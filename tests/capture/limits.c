/* What the layer does not know or cannot hold. */
#include "session.h"

#include "base/capture_settings.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

START_TEST(unknown_structs_are_noted_and_passed_over) {
    setenv("VK_LAYER_MESSAGE_ID_FILTER", "VUID-VkRenderingInfo-pNext-pNext:VUID-VkImageViewCreateInfo-pNext-pNext",
           true);
    Gpu *gpu = start_session(0);
    const VkBaseInStructure unknown = {(VkStructureType)1000999000};
    Image target = gpu_image(gpu, (ImageInfo){0});
    target.view = GPU_CREATE(gpu, ImageView, TYPE(IMAGE_VIEW_CREATE_INFO), &unknown, 0, target.handle,
                             VK_IMAGE_VIEW_TYPE_2D, target.info.format, {0}, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    gpu_begin_rendering(gpu->commands, &target, 0, &unknown);
    paint(gpu->commands, make_painter(gpu, (PipelineInfo){0}), 3);
    vk.CmdEndRendering(gpu->commands);
    gpu_run(gpu);
    const VrsScene *scene = finish_session(gpu);
    EXPECT_PASSES(scene, 3);
    ck_assert_uint_eq(scene->passes[0].note_count, 1);
    ck_assert_ptr_nonnull(strstr(scene->passes[0].notes[0], "1000999000"));
}

/* The size cuts off the third index, which leaves the second pass no triangle. */
START_TEST(maintenance5_index_size_is_kept) {
    Gpu gpu = {.extension = VK_KHR_MAINTENANCE_5_EXTENSION_NAME};
    prepare_session(false);
    gpu_open(&gpu);
    const Image target = gpu_image(&gpu, (ImageInfo){0});
    const Buffer indices = gpu_buffer(&gpu, 0);
    memcpy(indices.words, (uint32_t[]){0, 1, 2}, sizeof(uint32_t[3]));
    const Painter painter = make_painter(&gpu, (PipelineInfo){0});
    for (VkDeviceSize count = 3; count >= 2; count--) {
        gpu_begin_rendering(gpu.commands, &target, 0, NULL);
        paint(gpu.commands, painter, 5);
        vk.CmdPushConstants(gpu.commands, painter.layout.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof(uint32_t),
                            &(uint32_t){6});
        vk.CmdBindIndexBuffer(gpu.commands, indices.handle, 0, VK_INDEX_TYPE_UINT32);
        vk.CmdBindIndexBuffer2KHR(gpu.commands, indices.handle, 0, count * sizeof(uint32_t), VK_INDEX_TYPE_UINT32);
        vk.CmdDrawIndexed(gpu.commands, 3, 1, 0, 0, 0);
        vk.CmdEndRendering(gpu.commands);
    }
    gpu_run(&gpu);
    EXPECT_PASSES(finish_session(&gpu), 6, 5);
}

START_TEST(maintenance6_commands_are_kept_as_the_older_ones) {
    Gpu gpu = {.extension = VK_KHR_MAINTENANCE_6_EXTENSION_NAME};
    prepare_session(false);
    gpu_open(&gpu);
    Image target = gpu_image(&gpu, (ImageInfo){0});
    Buffer buffer = gpu_buffer(&gpu, 0);
    buffer.words[0] = 60;
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    Layout layout = gpu_layout(&gpu, (VkDescriptorSetLayoutCreateInfo){
                                         .flags = _i ? VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR : 0,
                                         1,
                                         &(VkDescriptorSetLayoutBinding){0, type, 1, VK_SHADER_STAGE_ALL}});
    VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .descriptorCount = 1, type,
                                  .pBufferInfo = &(VkDescriptorBufferInfo){buffer.handle, 0, VK_WHOLE_SIZE}};
    if (_i) {
        vk.CmdPushDescriptorSet2KHR(
            gpu.commands,
            &(VkPushDescriptorSetInfoKHR){.stageFlags = VK_SHADER_STAGE_ALL, layout.pipeline, 0, 1, &write});
    } else {
        write.dstSet = gpu_set(&gpu, layout, NULL);
        vk.UpdateDescriptorSets(gpu.device, 1, &write, 0, NULL);
        vk.CmdBindDescriptorSets2KHR(
            gpu.commands, &(VkBindDescriptorSetsInfoKHR){
                              .stageFlags = VK_SHADER_STAGE_FRAGMENT_BIT, layout.pipeline, 0, 1, &write.dstSet});
    }
    vk.CmdPushConstants2KHR(
        gpu.commands, &(VkPushConstantsInfoKHR){.layout = layout.pipeline, VK_SHADER_STAGE_ALL, 0, 4, &(uint32_t){6}});
    gpu_begin_rendering(gpu.commands, &target, 0, NULL);
    gpu_cover(
        gpu.commands,
        gpu_pipeline(
            &gpu,
            (PipelineInfo){
                .fragment =
                    "layout(push_constant) uniform P { uint value; }; layout(binding = 0) buffer B { uint word; };"
                    "layout(location = 0) out uint color; void main() { color = word + value; }",
                layout}));
    vk.CmdEndRendering(gpu.commands);
    gpu_run(&gpu);
    EXPECT_PASSES(finish_session(&gpu), 66);
}

START_TEST(pass_that_a_scene_cannot_hold_is_listed_and_the_next_captured) {
    Gpu gpu = {0};
    prepare_session(false); /* the reference passes over the struct, whose extension it lacks */
    gpu_open(&gpu);
    Image target = gpu_image(&gpu, (ImageInfo){0});
    VkMultisampledRenderToSingleSampledInfoEXT foreign = {TYPE(MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_INFO_EXT)};
    Painter painter = make_painter(&gpu, (PipelineInfo){0});
    gpu_begin_rendering(gpu.commands, &target, 0, &foreign);
    vk.CmdEndRendering(gpu.commands);
    paint_pass(gpu.commands, &target, painter, 2);
    gpu_run(&gpu);
    const VrsScene *scene = finish_session(&gpu);
    expect_problem(scene, 0, "VK_EXT_multisampled_render_to_single_sampled");
    ck_assert_uint_eq(expect_exact_replay(scene, 1), 1);
}

typedef VkResult FutureCommand(VkCommandBuffer, uint32_t, float, uint64_t, uint32_t, uint32_t, uint32_t, uint32_t,
                               uint32_t, uint32_t, float, char *);

START_TEST(unknown_command_reaches_the_driver_and_its_passes_are_listed) {
    setenv("VK_INSTANCE_LAYERS", VRS_CAPTURE_LAYER_NAME ":VK_LAYER_VRSREF_faulty", true);
    setenv("VRSREF_FAULT", "none", true);
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){0});
    Painter painter = make_painter(gpu, (PipelineInfo){0});
    FutureCommand *future = (FutureCommand *)vk.GetDeviceProcAddr(gpu->device, "vkCmdOfTheFuture");
    char text[64];
    ck_assert_int_eq(future(gpu->commands, 1, 2.5f, 1ull << 40, 4, 5, 6, 7, 8, 9, -10.25f, text), VK_INCOMPLETE);
    ck_assert_str_eq(text, "1 2.5 1099511627776 4 5 6 7 8 9 -10.25");
    paint_pass(gpu->commands, &target, painter, 1);
    ck_assert_uint_eq(gpu_read(gpu, &target)[0], 1);
    paint_pass(gpu->commands, &target, painter, 2);
    gpu_run(gpu);
    const VrsScene *scene = finish_session(gpu);
    expect_problem(scene, 0, "vkCmdOfTheFuture");
    ck_assert_uint_eq(expect_exact_replay(scene, 1), 1);
}

START_TEST(second_device_with_other_features_is_listed) {
    const VrsScene *scene = NULL;
    for (uint32_t i = 0; i < 3; i++) {
        Gpu *gpu = start_session(i == 1 ? GPU_ALL_DENSITY : 0);
        Image target = gpu_image(gpu, (ImageInfo){0});
        paint_pass(gpu->commands, &target, make_painter(gpu, (PipelineInfo){0}), i);
        gpu_run(gpu);
        if (i < 2)
            gpu_close(gpu);
        else
            scene = finish_session(gpu);
    }
    expect_problem(scene, 1, "differ from those of the first pass");
    ck_assert_uint_eq(expect_exact_replay(scene, 0) + expect_exact_replay(scene, 2), 2);
}

START_TEST(full_disk_costs_only_the_pass_that_does_not_fit) {
    enum { ROOM = TARGET_PIXELS * sizeof(uint32_t) * 2 };
    Gpu *gpu = start_session(0);
    Image small = gpu_image(gpu, (ImageInfo){0}), large = gpu_image(gpu, (ImageInfo){.size = 2 * TARGET_SIZE});
    Painter painter = make_painter(gpu, (PipelineInfo){0});
    paint_pass(gpu->commands, &small, painter, 1);
    paint_pass(gpu->commands, &large, painter, 2);
    paint_pass(gpu->commands, &small, painter, 3);
    gpu_check(gpu, vk.EndCommandBuffer(gpu->commands));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){ROOM, usual.rlim_max});
    const VkResult result = vk.QueueSubmit(
        gpu->queue, 1, &(VkSubmitInfo){TYPE(SUBMIT_INFO), .commandBufferCount = 1, &gpu->commands}, VK_NULL_HANDLE);
    vk.QueueWaitIdle(gpu->queue);
    setrlimit(RLIMIT_FSIZE, &usual);
    gpu_check(gpu, result);
    const VrsScene *scene = finish_session(gpu);
    expect_problem(scene, 1, "File too large");
    ck_assert_uint_eq(expect_exact_replay(scene, 0) + expect_exact_replay(scene, 2), 2);
}

void add_limit_tests(TCase *tests) {
    tcase_add_test(tests, unknown_structs_are_noted_and_passed_over);
    tcase_add_test(tests, maintenance5_index_size_is_kept);
    tcase_add_loop_test(tests, maintenance6_commands_are_kept_as_the_older_ones, 0, 2);
    tcase_add_test(tests, pass_that_a_scene_cannot_hold_is_listed_and_the_next_captured);
    tcase_add_test(tests, unknown_command_reaches_the_driver_and_its_passes_are_listed);
    tcase_add_test(tests, second_device_with_other_features_is_listed);
    tcase_add_test(tests, full_disk_costs_only_the_pass_that_does_not_fit);
}
