/* The ways in which a pass can reach a queue. */
#include "session.h"

#include <pthread.h>
#include <stdlib.h>

START_TEST(secondaries_stay_valid_through_resubmission) {
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){0});
    Painter painter = make_painter(gpu, (PipelineInfo){0});
    gpu_run(gpu);
    VkCommandBufferInheritanceRenderingInfo rendering = {TYPE(COMMAND_BUFFER_INHERITANCE_RENDERING_INFO),
                                                         .colorAttachmentCount = 1, &target.info.format,
                                                         .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkCommandBuffer within =
        gpu_commands(gpu, &(VkCommandBufferInheritanceInfo){TYPE(COMMAND_BUFFER_INHERITANCE_INFO), &rendering},
                     VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT);
    VkCommandBuffer whole =
        gpu_commands(gpu, &(VkCommandBufferInheritanceInfo){TYPE(COMMAND_BUFFER_INHERITANCE_INFO)}, 0);
    paint(within, painter, 1);
    paint_pass(whole, &target, painter, 2);
    gpu_check(gpu, vk.EndCommandBuffer(within));
    gpu_check(gpu, vk.EndCommandBuffer(whole));
    gpu_begin_rendering(gpu->commands, &target, VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT, NULL);
    vk.CmdExecuteCommands(gpu->commands, 1, &within);
    vk.CmdEndRendering(gpu->commands);
    vk.CmdExecuteCommands(gpu->commands, 1, &whole);
    gpu_check(gpu, vk.EndCommandBuffer(gpu->commands));
    submit_to(gpu, gpu->queue, 1, &gpu->commands);
    submit_to(gpu, gpu->queue, 1, &gpu->commands);
    EXPECT_PASSES(finish_session(gpu), 1, 2, 1, 2);
}

START_TEST(suspended_rendering_is_one_pass) {
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){0});
    Painter painter = make_painter(gpu, (PipelineInfo){0});
    gpu_run(gpu);
    const VkRenderingFlags flags[] = {VK_RENDERING_SUSPENDING_BIT,
                                      VK_RENDERING_SUSPENDING_BIT | VK_RENDERING_RESUMING_BIT,
                                      VK_RENDERING_RESUMING_BIT};
    VkCommandBuffer parts[VRS_COUNT(flags)];
    for (uint32_t i = 0; i < VRS_COUNT(flags); i++) {
        parts[i] = gpu_commands(gpu, NULL, 0);
        gpu_begin_rendering(parts[i], &target, flags[i], NULL);
        if (i < 2)
            paint(parts[i], painter, 10 + i);
        vk.CmdEndRendering(parts[i]);
        gpu_check(gpu, vk.EndCommandBuffer(parts[i]));
    }
    submit_to(gpu, gpu->queue, VRS_COUNT(parts), parts);
    const VrsScene *scene = finish_session(gpu);
    EXPECT_PASSES(scene, 11);
    ck_assert_uint_eq(vrs_scene_draw_count(scene, 0), 2);
}

enum { THREADS = 2, PASSES_PER_THREAD = 6 };

typedef struct Worker {
    Gpu *gpu;
    VkQueue queue;
    VkCommandBuffer commands;
    Image target;
    Painter painter;
    uint32_t first_word;
} Worker;

static void *paint_passes(void *argument) {
    Worker *worker = argument;
    for (uint32_t i = 0; i < PASSES_PER_THREAD; i++) {
        paint_pass(worker->commands, &worker->target, worker->painter, worker->first_word + i);
        vk.EndCommandBuffer(worker->commands);
        submit_to(worker->gpu, worker->queue, 1, &worker->commands);
        vk.BeginCommandBuffer(worker->commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)});
    }
    return NULL;
}

START_TEST(threads_on_two_queues_lose_no_pass) {
    Gpu *gpu = start_session(0);
    Worker workers[THREADS];
    pthread_t threads[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        workers[i] = (Worker){gpu, .commands = gpu_commands(gpu, NULL, 0), gpu_image(gpu, (ImageInfo){0}),
                              make_painter(gpu, (PipelineInfo){0}), i * PASSES_PER_THREAD};
        vk.GetDeviceQueue(gpu->device, 0, i, &workers[i].queue);
    }
    gpu_run(gpu);
    for (uint32_t i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, paint_passes, &workers[i]), 0);
    for (uint32_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    const VrsScene *scene = finish_session(gpu);
    ck_assert_uint_eq(scene->pass_count, THREADS * PASSES_PER_THREAD);
    uint32_t seen = 0;
    for (uint32_t pass = 0; pass < scene->pass_count; pass++) {
        uint32_t *texels = captured_texels(scene, pass, 0);
        seen |= 1u << texels[0];
        free(texels);
        expect_exact_replay(scene, pass);
    }
    ck_assert_uint_eq(seen, (1u << THREADS * PASSES_PER_THREAD) - 1);
}

START_TEST(pass_that_waits_for_the_host_is_stored_once_it_is_seen_to_end) {
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){0});
    VkSemaphoreTypeCreateInfo timeline = {TYPE(SEMAPHORE_TYPE_CREATE_INFO), NULL, VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphore gate = GPU_CREATE(gpu, Semaphore, TYPE(SEMAPHORE_CREATE_INFO), &timeline);
    VkFence fence = GPU_CREATE(gpu, Fence, TYPE(FENCE_CREATE_INFO));
    paint_pass(gpu->commands, &target, make_painter(gpu, (PipelineInfo){0}), 5);
    gpu_check(gpu, vk.EndCommandBuffer(gpu->commands));
    VkSemaphoreSubmitInfo wait = {TYPE(SEMAPHORE_SUBMIT_INFO), NULL, gate, 1, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    VkCommandBufferSubmitInfo commands = {TYPE(COMMAND_BUFFER_SUBMIT_INFO), NULL, gpu->commands};
    gpu_check(gpu, vk.QueueSubmit2(gpu->queue, 1,
                                   &(VkSubmitInfo2){TYPE(SUBMIT_INFO_2), NULL, 0, 1, &wait, 1, &commands}, fence));
    VrsScene *before = peek_at_session();
    expect_problem(before, 0, "the program ended");
    vrs_scene_close(before);

    gpu_check(gpu,
              vk.SignalSemaphore(gpu->device, &(VkSemaphoreSignalInfo){TYPE(SEMAPHORE_SIGNAL_INFO), NULL, gate, 1}));
    gpu_check(gpu, vk.WaitForFences(gpu->device, 1, &fence, VK_TRUE, UINT64_MAX));
    VrsScene *after = peek_at_session();
    EXPECT_PASSES(after, 5);
    vrs_scene_close(after);
    finish_session(gpu);
}

START_TEST(layout_may_be_destroyed_before_submission) {
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){0});
    Painter painter = make_painter(gpu, (PipelineInfo){0});
    VkPipelineLayoutCreateInfo same = {TYPE(PIPELINE_LAYOUT_CREATE_INFO),
                                       NULL,
                                       0,
                                       1,
                                       &painter.layout.set,
                                       1,
                                       &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, 128}};
    gpu_check(gpu, vk.CreatePipelineLayout(gpu->device, &same, NULL, &painter.layout.pipeline));
    paint_pass(gpu->commands, &target, painter, 6);
    gpu_check(gpu, vk.EndCommandBuffer(gpu->commands));
    vk.DestroyPipelineLayout(gpu->device, painter.layout.pipeline, NULL);
    gpu_submit(gpu);
    EXPECT_PASSES(finish_session(gpu), 6);
}

START_TEST(state_from_before_the_pass_is_kept_but_not_what_no_draw_uses) {
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){0});
    Painter unused = make_painter(gpu, (PipelineInfo){.rate = {2, 2}}), painter = make_painter(gpu, (PipelineInfo){0});
    vk.CmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, unused.pipeline);
    vk.CmdBindVertexBuffers(gpu->commands, 0, 1, (VkBuffer[]){gpu_buffer(gpu, 0).handle}, &(VkDeviceSize){0});
    vk.CmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, painter.pipeline);
    for (uint32_t word = 7; word <= 8; word++)
        vk.CmdPushConstants(gpu->commands, painter.layout.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof word, &word);
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    vk.CmdDraw(gpu->commands, 3, 1, 0, 0);
    vk.CmdEndRendering(gpu->commands);
    gpu_run(gpu);
    const VrsScene *scene = finish_session(gpu);
    EXPECT_PASSES(scene, 8);
    ck_assert_uint_eq(scene->passes[0].command_count, 3);
}

/* Far more than a block of the layer's tape holds, in command buffers that are recorded in turn, and then again. */
START_TEST(long_and_short_recordings_keep_every_command) {
    static const uint32_t counts[] = {300, 1, 40};
    Gpu *gpu = start_session(0);
    const Image target = gpu_image(gpu, (ImageInfo){0});
    const Painter painter = make_painter(gpu, (PipelineInfo){0});
    gpu_run(gpu);
    const VkCommandBuffer buffers[] = {gpu_commands(gpu, NULL, 0), gpu_commands(gpu, NULL, 0)};
    for (size_t round = 0; round < VRS_COUNT(counts); round++) {
        for (uint32_t n = 0; n < 2; n++) {
            if (round)
                gpu_check(gpu, vk.BeginCommandBuffer(buffers[n],
                                                     &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
            gpu_begin_rendering(buffers[n], &target, 0, NULL);
            vk.CmdBindPipeline(buffers[n], VK_PIPELINE_BIND_POINT_GRAPHICS, painter.pipeline);
        }
        for (uint32_t i = 0; i < 2 * counts[round]; i++) {
            const uint32_t words[9] = {i}, count = 1 + i % VRS_COUNT(words);
            vk.CmdPushConstants(buffers[i % 2], painter.layout.pipeline, VK_SHADER_STAGE_ALL, 0, 4 * count, words);
            vk.CmdDraw(buffers[i % 2], 3, 1, 3 * i, 0);
        }
        for (uint32_t n = 0; n < 2; n++) {
            vk.CmdEndRendering(buffers[n]);
            gpu_barrier(buffers[n]);
            gpu_check(gpu, vk.EndCommandBuffer(buffers[n]));
        }
        submit_to(gpu, gpu->queue, 2, buffers);
    }
    const VrsScene *scene = finish_session(gpu);
    EXPECT_PASSES(scene, 598, 599, 0, 1, 78, 79);
    for (uint32_t pass = 0; pass < scene->pass_count; pass++)
        ck_assert_uint_eq(scene->passes[pass].draw_count, counts[pass / 2]);
}

void add_submission_tests(TCase *tests) {
    tcase_add_test(tests, long_and_short_recordings_keep_every_command);
    tcase_add_test(tests, secondaries_stay_valid_through_resubmission);
    tcase_add_test(tests, suspended_rendering_is_one_pass);
    tcase_add_test(tests, threads_on_two_queues_lose_no_pass);
    tcase_add_test(tests, pass_that_waits_for_the_host_is_stored_once_it_is_seen_to_end);
    tcase_add_test(tests, layout_may_be_destroyed_before_submission);
    tcase_add_test(tests, state_from_before_the_pass_is_kept_but_not_what_no_draw_uses);
}
