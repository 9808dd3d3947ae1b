/* Each transfer command as a step, and in a scene. */
#include "game.h"

#include "base/capture_settings.h"
#include "player/frame.h"
#include "player/stores.h"
#include "support/scene.h"

#include <stdio.h>
#include <stdlib.h>

#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define LAYER(number)                                                                                                  \
    { VK_IMAGE_ASPECT_COLOR_BIT, 0, number, 1 }
#define STEP(command, ...) (vk.command(gpu->commands, __VA_ARGS__), gpu_barrier(gpu->commands))

/* Each takes what the one before has made, so the chain ends in `last`. */
static void record_chain(Gpu *gpu, VkBuffer last) {
    const VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
    const VkBuffer first = gpu_buffer(gpu, 0).handle, second = gpu_buffer(gpu, 0).handle;
    const Image a = gpu_image(gpu, (ImageInfo){format, .layers = 2}), b = gpu_image(gpu, (ImageInfo){format});
    const Image samples = gpu_image(gpu, (ImageInfo){format, .samples = 4});
    const Image drawn = gpu_image(gpu, (ImageInfo){0});
    gpu_clear(gpu, &a, (VkClearColorValue){{0.25f, 0.5f, 0.75f, 1}});
    gpu_clear(gpu, &samples, (VkClearColorValue){{1, 0, 1, 0}});
    paint_pass(gpu->commands, &drawn, make_painter(gpu, (PipelineInfo){0}), 0x01020304);
    STEP(CmdFillBuffer, first, 8, VK_WHOLE_SIZE, 0x10203040);
    STEP(CmdCopyImageToBuffer, drawn.handle, GENERAL, first, 1,
         &(VkBufferImageCopy){16, 5, 0, LAYER(0), {0}, {2, 3, 1}});
    STEP(CmdCopyBuffer2, &(VkCopyBufferInfo2){TYPE(COPY_BUFFER_INFO_2), NULL, first, second, 2,
                                              (VkBufferCopy2[]){{TYPE(BUFFER_COPY_2), NULL, 8, 128, 128},
                                                                {TYPE(BUFFER_COPY_2), NULL, 12, 0, 128}}});
    STEP(CmdCopyBufferToImage2,
         &(VkCopyBufferToImageInfo2){
             TYPE(COPY_BUFFER_TO_IMAGE_INFO_2), NULL, second, a.handle, GENERAL, 1,
             &(VkBufferImageCopy2){TYPE(BUFFER_IMAGE_COPY_2), NULL, 0, 0, 0, LAYER(1), {1, 2}, {8, 8, 1}}});
    STEP(
        CmdBlitImage2,
        &(VkBlitImageInfo2){
            TYPE(BLIT_IMAGE_INFO_2), NULL, a.handle, GENERAL, b.handle, GENERAL, 1,
            &(VkImageBlit2){
                TYPE(IMAGE_BLIT_2), NULL, LAYER(1), {{0}, {12, 12, 1}}, LAYER(0), {{TARGET_SIZE}, {0, TARGET_SIZE, 1}}},
            VK_FILTER_LINEAR});
    STEP(CmdResolveImage2,
         &(VkResolveImageInfo2){
             TYPE(RESOLVE_IMAGE_INFO_2), NULL, samples.handle, GENERAL, b.handle, GENERAL, 1,
             &(VkImageResolve2){TYPE(IMAGE_RESOLVE_2), NULL, LAYER(0), {0}, LAYER(0), {3, 3}, {4, 4, 1}}});
    STEP(CmdCopyImage2,
         &(VkCopyImageInfo2){TYPE(COPY_IMAGE_INFO_2), NULL, b.handle, GENERAL, a.handle, GENERAL, 1,
                             &(VkImageCopy2){TYPE(IMAGE_COPY_2), NULL, LAYER(0), {0}, LAYER(0), {0}, {32, 20, 1}}});
    STEP(CmdCopyImageToBuffer2,
         &(VkCopyImageToBufferInfo2){
             TYPE(COPY_IMAGE_TO_BUFFER_INFO_2), NULL, a.handle, GENERAL, last, 1,
             &(VkBufferImageCopy2){
                 TYPE(BUFFER_IMAGE_COPY_2), NULL, 0, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 2}, {0}, {32, 32, 1}}});
}

static bool expect_no_problem(void *user, uint32_t step, const char *problem, VrsError *error) {
    ck_assert_msg(!problem, "step %u: %s", step, problem);
    return true;
}

START_TEST(transfers_play_alone_and_linked) {
    static uint32_t expected[2 * TARGET_PIXELS], played[2 * TARGET_PIXELS];
    setenv(VRS_CAPTURE_WHOLE_FRAMES, "1", true);
    Gpu *gpu = start_session(0);
    const Buffer last = gpu_buffer(gpu, 0);
    record_chain(gpu, last.handle);
    gpu_run(gpu);
    memcpy(expected, last.words, sizeof expected);
    const VrsScene *scene = finish_session(gpu);
    ck_assert_uint_eq(scene->step_count, 11);
    expect_steps_to_play_alone(scene);

    /* Every input has a link, so the chain needs no stored data. */
    const VrsSceneStore *result = vrs_step(scene, scene->step_count - 1)->stores;
    for (uint32_t step = 0; step < scene->step_count; step++)
        for (const VrsObject *object = vrs_step(scene, step)->objects; object; object = object->next) {
            for (uint32_t i = 0; object->type == VK_OBJECT_TYPE_IMAGE && i < object->image->part_count; i++)
                object->image->parts[i].data.file = "gone";
            for (uint32_t i = 0;
                 object->type == VK_OBJECT_TYPE_BUFFER && object != result->object && i < object->buffer->part_count;
                 i++)
                object->buffer->parts[i].data.file = "gone";
        }
    VrsError error;
    VrsFramePlayer *linked = vrs_frame_player_create(scene, NULL, &error);
    ck_assert(vrs_play_steps(linked, &(VrsFrameOptions){0, scene->step_count - 1, .after = expect_no_problem}, &error));
    ck_assert(result->captured.size == sizeof played &&
              vrs_player_read_store(vrs_frame_player_base(linked), result, played, NULL));
    expect_words(played, expected, VRS_COUNT(played));
    vrs_frame_player_destroy(linked);
}

START_TEST(a_transfer_must_stay_inside_its_objects) {
#define COLOR "{'aspectMask': 'COLOR'}"
#define COPY(command, from, to, rest)                                                                                  \
    "'cmd': '" command "', 'srcImage': '" from "', 'dstImage': '" to "', 'pRegions': [{'srcSubresource': " COLOR       \
    ", 'dstSubresource': " COLOR ", " rest "}]"
#define UPLOAD(rest)                                                                                                   \
    "'cmd': 'vkCmdCopyBufferToImage', 'srcBuffer': 'b', 'dstImage': 'small', 'pRegions': [{'imageSubresource': " COLOR \
    ", " rest "}]"
    static const char *const cases[][2] = {
        {UPLOAD("'imageExtent': [4, 4]"), NULL},
        {UPLOAD("'imageExtent': [4, 4], 'bufferRowLength': 5"), "reaches past the buffer's 64 bytes"},
        {UPLOAD("'imageExtent': [4, 4], 'imageOffset': [1, 0, 0]"), "lies outside"},
        {UPLOAD("'imageExtent': [1, 1], 'imageOffset': [-1, 0, 0]"), "lies outside"},
        {"'cmd': 'vkCmdFillBuffer', 'dstBuffer': null", "dstBuffer"},
        {"'cmd': 'vkCmdFillBuffer', 'dstBuffer': 'b', 'dstOffset': 2", "whole words"},
        {"'cmd': 'vkCmdCopyBuffer', 'srcBuffer': 'b', 'dstBuffer': 'b', 'pRegions': [[0, 60, 8]]", "reaches past"},
        {COPY("vkCmdCopyImage", "blocks", "small", "'extent': [16, 16]"), "do not suit"},
        {COPY("vkCmdCopyImage", "blocks", "wide", "'extent': [16, 16]"), NULL},
        {COPY("vkCmdCopyImage", "wide", "blocks", "'extent': [4, 4], 'dstOffset': [4, 0, 0]"), "lies outside"},
        {COPY("vkCmdResolveImage", "small", "small", "'extent': [1, 1]"), "do not suit"},
        {"'cmd': 'vkCmdClearColorImage', 'image': 'small', 'pColor': {}, 'pRanges': [{'aspectMask': 'COLOR', 'baseMipLevel': 1}]",
         "lies outside"},
        {"'cmd': 'vkCmdClearColorImage', 'image': 'small', 'pRanges': [" COLOR "]", "needs \"pColor\""},
        {"'cmd': 'vkCmdClearDepthStencilImage', 'image': 'small', 'pDepthStencil': {}, 'pRanges': [" COLOR "]",
         "cannot clear"},
    };
    for (size_t i = 0; i < VRS_COUNT(cases); i++) {
        char pass[1024];
        snprintf(
            pass, sizeof pass,
            "{'rendering': false, 'buffers': {'b': {'size': 64}}, 'images': {"
            "'small': {'format': 'R32_UINT', 'extent': [4, 4]}, 'wide': {'format': 'R32G32_UINT', 'extent': [4, 4]},"
            "'blocks': {'format': 'BC1_RGB_UNORM_BLOCK', 'extent': [16, 16]}}, 'commands': [{%s}]}",
            cases[i][0]);
        VrsError error;
        VrsScene *scene = vrs_scene_open(test_write_scene(NULL, pass), &error);
        ck_assert_msg(!scene == !!cases[i][1], "case %zu: %s", i, scene ? "opens" : error.message);
        if (!scene)
            test_expect_error(&error, cases[i][1]);
        vrs_scene_close(scene);
    }
}

void add_transfer_tests(TCase *tests) {
    tcase_add_test(tests, transfers_play_alone_and_linked);
    tcase_add_test(tests, a_transfer_must_stay_inside_its_objects);
}
