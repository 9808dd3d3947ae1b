/* Dynamic state, indirect draws, secondary command buffers, threads and transfers. */
#include "scenario.h"

#include <pthread.h>

static const VkDynamicState SCISSOR = VK_DYNAMIC_STATE_SCISSOR;

static VkRect2D row(int32_t y) {
    return (VkRect2D){{0, y}, {TARGET_SIZE, 1}};
}

static void dynamic_state_counts_only_where_the_pipeline_says(Gpu *gpu) {
    static const char SHADER[] =
        "#extension GL_EXT_fragment_shading_rate : require\n"
        "layout(location = 0) out uint color; void main() { color = 100 + gl_ShadingRateEXT; }";
    const VkDynamicState states[] = {VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_CULL_MODE,
                                     VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR};
    VkPipeline fixed = gpu_pipeline(gpu, (PipelineInfo){.fragment = SHADER, .rate = {2, 1}});
    VkPipeline dynamic =
        gpu_pipeline(gpu, (PipelineInfo){.fragment = SHADER, .rate = {2, 1}, states, VRS_COUNT(states)});
    Image target = gpu_image(gpu, (ImageInfo){0});
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    vk.CmdSetScissor(gpu->commands, 0, 1, (VkRect2D[]){row(0)});
    gpu_cover(gpu->commands, fixed);
    vk.CmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, dynamic);
    for (int32_t y = 0; y < 3; y++) {
        vk.CmdSetScissor(gpu->commands, 0, 1, (VkRect2D[]){row(y)});
        vk.CmdSetCullMode(gpu->commands, y == 1 ? VK_CULL_MODE_FRONT_AND_BACK : VK_CULL_MODE_NONE);
        vk.CmdSetFragmentShadingRateKHR(gpu->commands, &(VkExtent2D){2, y ? 4 : 2},
                                        (VkFragmentShadingRateCombinerOpKHR[2]){0});
        vk.CmdDraw(gpu->commands, 3, 1, 0, 0);
    }
    vk.CmdEndRendering(gpu->commands);
    const uint32_t *pixels = gpu_read(gpu, &target);
    ck_assert_uint_eq(count_equal(pixels, TARGET_SIZE, 105), TARGET_SIZE);
    ck_assert_uint_eq(count_equal(pixels + 2 * TARGET_SIZE, TARGET_SIZE, 106), TARGET_SIZE);
    ck_assert_uint_eq(count_equal(pixels, TARGET_PIXELS, 104), TARGET_PIXELS - 2 * TARGET_SIZE);
}

static void indirect_draws_read_their_buffers_when_they_run(Gpu *gpu) {
    VkPipeline pipeline = gpu_pipeline(
        gpu,
        (PipelineInfo){
            .vertex =
                "layout(location = 0) flat out uint value;"
                "void main() { int i = gl_VertexIndex % 3; gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);"
                "value = 10000 * gl_DrawID + 100 * gl_InstanceIndex + gl_VertexIndex; }",
            .fragment =
                "layout(location = 0) flat in uint value; layout(location = 0) out uint color; void main() { color = value; }",
            .dynamic = &SCISSOR,
            1});
    Image target = gpu_image(gpu, (ImageInfo){0});
    Buffer plain = gpu_buffer(gpu, 0), indexed = gpu_buffer(gpu, 0), indices = gpu_buffer(gpu, 0),
           count = gpu_buffer(gpu, 0);
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    vk.CmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vk.CmdSetScissor(gpu->commands, 0, 1, (VkRect2D[]){row(0)});
    vk.CmdDrawIndirectCount(gpu->commands, plain.handle, 0, count.handle, 4, 3, 20);
    vk.CmdSetScissor(gpu->commands, 0, 1, (VkRect2D[]){row(1)});
    vk.CmdBindIndexBuffer(gpu->commands, indices.handle, 2, VK_INDEX_TYPE_UINT16);
    vk.CmdDrawIndexedIndirect(gpu->commands, indexed.handle, 4, 1, 0);
    vk.CmdEndRendering(gpu->commands);
    memcpy(plain.words, (uint32_t[]){3, 1, 0, 0, 0, 3, 2, 6, 4, 0, 3, 1, 0, 0}, 56);
    memcpy(indexed.words + 1, &(VkDrawIndexedIndirectCommand){3, 1, 1, 30, 7}, 20);
    memcpy(indices.words, (uint16_t[]){0, 0, 3, 4, 5}, 10);
    count.words[1] = 2;
    const uint32_t *pixels = gpu_read(gpu, &target);
    ck_assert_uint_eq(pixels[0], 10000 + 100 * 5 + 6);
    ck_assert_uint_eq(pixels[TARGET_SIZE], 100 * 7 + 33);
}

typedef struct RowJob {
    VkCommandBuffer commands;
    VkPipeline pipeline;
    VkPipelineLayout layout;
    int32_t y;
} RowJob;

enum { DRAWS_PER_ROW = 50 };

static void *record_row(void *argument) {
    const RowJob *job = argument;
    vk.CmdBeginDebugUtilsLabelEXT(job->commands,
                                  &(VkDebugUtilsLabelEXT){TYPE(DEBUG_UTILS_LABEL_EXT), .pLabelName = "row"});
    vk.CmdSetScissor(job->commands, 0, 1, (VkRect2D[]){row(job->y)});
    for (uint32_t draw = 1; draw <= DRAWS_PER_ROW; draw++) {
        vk.CmdPushConstants(job->commands, job->layout, VK_SHADER_STAGE_ALL, 0, 4, &(uint32_t){1000 * job->y + draw});
        gpu_cover(job->commands, job->pipeline);
    }
    vk.CmdEndDebugUtilsLabelEXT(job->commands);
    return NULL;
}

static void threads_record_secondary_buffers(Gpu *gpu) {
    enum { THREADS = 4 };
    Layout layout = gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){0});
    VkPipeline pipeline =
        gpu_pipeline(gpu, (PipelineInfo){.fragment = CONSTANT_SHADER, layout, .dynamic = &SCISSOR, 1});
    VkCommandBufferInheritanceRenderingInfo rendering = {TYPE(COMMAND_BUFFER_INHERITANCE_RENDERING_INFO),
                                                         .colorAttachmentCount = 1, &(VkFormat){VK_FORMAT_R32_UINT},
                                                         .rasterizationSamples = 1};
    VkCommandBufferInheritanceInfo inheritance = {TYPE(COMMAND_BUFFER_INHERITANCE_INFO), &rendering};
    VkCommandBuffer secondaries[THREADS];
    RowJob jobs[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        secondaries[i] = gpu_commands(gpu, &inheritance, VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT);
        jobs[i] = (RowJob){secondaries[i], pipeline, layout.pipeline, i};
    }
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, record_row, &jobs[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++)
        gpu_check(gpu, vk.EndCommandBuffer(secondaries[i]));
    Image target = gpu_image(gpu, (ImageInfo){0});
    gpu_begin_rendering(gpu->commands, &target, VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT, NULL);
    vk.CmdExecuteCommands(gpu->commands, THREADS, secondaries);
    vk.CmdEndRendering(gpu->commands);
    const uint32_t *pixels = gpu_read(gpu, &target);
    for (int y = 0; y < THREADS; y++)
        ck_assert_uint_eq(count_equal(pixels + y * TARGET_SIZE, TARGET_SIZE, 1000 * y + DRAWS_PER_ROW), TARGET_SIZE);
}

static void transfers_pass_data_along(Gpu *gpu) {
    Buffer first = gpu_buffer(gpu, 0), second = gpu_buffer(gpu, 0);
    Image small = gpu_image(gpu, (ImageInfo){.size = 2}), large = gpu_image(gpu, (ImageInfo){0}),
          last = gpu_image(gpu, (ImageInfo){0});
    const VkImageSubresourceLayers color = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    vk.CmdFillBuffer(gpu->commands, first.handle, 8, VK_WHOLE_SIZE, 7);
    vk.CmdUpdateBuffer(gpu->commands, first.handle, 4, 4, &(uint32_t){5});
    gpu_barrier(gpu->commands);
    vk.CmdCopyBuffer(gpu->commands, first.handle, second.handle, 1, &(VkBufferCopy){4, 16, 16});
    gpu_barrier(gpu->commands);
    vk.CmdCopyBufferToImage(gpu->commands, second.handle, small.handle, general, 1,
                            &(VkBufferImageCopy){16, .imageSubresource = color, .imageExtent = {2, 2, 1}});
    gpu_clear(gpu, &last, (VkClearColorValue){0});
    vk.CmdBlitImage(gpu->commands, small.handle, general, large.handle, general, 1,
                    &(VkImageBlit){color, {{0}, {2, 2, 1}}, color, {{0}, {TARGET_SIZE, TARGET_SIZE, 1}}},
                    VK_FILTER_NEAREST);
    gpu_barrier(gpu->commands);
    vk.CmdCopyImage(gpu->commands, large.handle, general, last.handle, general, 1,
                    &(VkImageCopy){color, {14, 13}, color, {1, 0}, {4, 4, 1}});
    const uint32_t *pixels = gpu_read(gpu, &last);
    EXPECT_WORDS(pixels, 0, 5, 5, 7, 7, 0);
    ck_assert_uint_eq(count_equal(pixels, TARGET_PIXELS, 5), 2 * 3);
    ck_assert_uint_eq(count_equal(pixels, TARGET_PIXELS, 7), 16 - 2 * 3);
}

const Scenario DRAW_SCENARIOS[] = {
    {dynamic_state_counts_only_where_the_pipeline_says},
    {indirect_draws_read_their_buffers_when_they_run},
    {threads_record_secondary_buffers},
    {transfers_pass_data_along},
    {0},
};
