#include "scenario.h"

static const VkQueryResultFlags WAIT_64 = VK_QUERY_RESULT_WAIT_BIT | VK_QUERY_RESULT_64_BIT;

static VkQueryPool query_pool(Gpu *gpu, VkQueryType type, uint32_t count, VkQueryPipelineStatisticFlags statistics) {
    VkQueryPool pool = GPU_CREATE(gpu, QueryPool, TYPE(QUERY_POOL_CREATE_INFO), NULL, 0, type, count, statistics);
    vk.CmdResetQueryPool(gpu->commands, pool, 0, count);
    return pool;
}

static void coarse_rate_saves_invocations_but_not_samples(Gpu *gpu) {
    VkQueryPool occlusion = query_pool(gpu, VK_QUERY_TYPE_OCCLUSION, 1, 0);
    VkQueryPool statistics = query_pool(gpu, VK_QUERY_TYPE_PIPELINE_STATISTICS, 2,
                                        VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT |
                                            VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT |
                                            VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT);
    VkPipeline pipelines[] = {gpu_pipeline(gpu, (PipelineInfo){.fragment = ONE_SHADER}),
                              gpu_pipeline(gpu, (PipelineInfo){.fragment = ONE_SHADER, .rate = {2, 2}})};
    Image target = gpu_image(gpu, (ImageInfo){0});
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    gpu_cover(gpu->commands, pipelines[0]);
    vk.CmdBeginQuery(gpu->commands, occlusion, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    gpu_cover(gpu->commands, pipelines[0]);
    for (uint32_t i = 0; i < 2; i++) {
        vk.CmdBeginQuery(gpu->commands, statistics, i, 0);
        gpu_cover(gpu->commands, pipelines[i]);
        vk.CmdEndQuery(gpu->commands, statistics, i);
    }
    vk.CmdEndQuery(gpu->commands, occlusion, 0);
    gpu_cover(gpu->commands, pipelines[0]);
    vk.CmdEndRendering(gpu->commands);
    gpu_run(gpu);
    uint64_t samples;
    uint32_t counts[6];
    gpu_check(gpu,
              vk.GetQueryPoolResults(gpu->device, occlusion, 0, 1, sizeof samples, &samples, sizeof samples, WAIT_64));
    gpu_check(gpu, vk.GetQueryPoolResults(gpu->device, statistics, 0, 2, sizeof counts, counts, sizeof counts / 2,
                                          VK_QUERY_RESULT_WAIT_BIT));
    ck_assert_uint_eq(samples, 3 * TARGET_PIXELS);
    EXPECT_WORDS(counts, 3, 1, TARGET_PIXELS, 3, 1, TARGET_PIXELS / 4);
}

static void multiview_query_fills_a_slot_per_view(Gpu *gpu) {
    VkQueryPool pool = query_pool(gpu, VK_QUERY_TYPE_OCCLUSION, 3, 0);
    Image target = gpu_image(gpu, (ImageInfo){.layers = 2});
    Buffer results = gpu_buffer(gpu, 0);
    results.words[4] = results.words[5] = 77;
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    vk.CmdBeginQuery(gpu->commands, pool, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    gpu_cover(gpu->commands, gpu_pipeline(gpu, (PipelineInfo){.fragment = ONE_SHADER, .view_mask = 3}));
    vk.CmdEndQuery(gpu->commands, pool, 0);
    vk.CmdEndRendering(gpu->commands);
    vk.CmdCopyQueryPoolResults(gpu->commands, pool, 0, 3, results.handle, 0, 8, VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
    gpu_run(gpu);
    ck_assert_uint_eq(results.words[0] + results.words[2], 2 * TARGET_PIXELS);
    ck_assert(results.words[1] && results.words[3] && !results.words[5]);
    ck_assert_uint_eq(results.words[4], 77);
}

static void compute_invocations_and_timestamps(Gpu *gpu) {
    VkQueryPool times = query_pool(gpu, VK_QUERY_TYPE_TIMESTAMP, 2, 0);
    VkQueryPool statistics = query_pool(gpu, VK_QUERY_TYPE_PIPELINE_STATISTICS, 1,
                                        VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT);
    gpu_bind_compute(gpu, gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){0}),
                     "layout(local_size_x = 5, local_size_y = 3) in; void main() {}");
    vk.CmdWriteTimestamp(gpu->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, times, 0);
    vk.CmdBeginQuery(gpu->commands, statistics, 0, 0);
    vk.CmdDispatch(gpu->commands, 2, 1, 7);
    vk.CmdEndQuery(gpu->commands, statistics, 0);
    vk.CmdWriteTimestamp2(gpu->commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, times, 1);
    gpu_run(gpu);
    uint64_t invocations, stamps[2];
    gpu_check(gpu, vk.GetQueryPoolResults(gpu->device, statistics, 0, 1, sizeof invocations, &invocations, 8, WAIT_64));
    gpu_check(gpu, vk.GetQueryPoolResults(gpu->device, times, 0, 2, sizeof stamps, stamps, 8, WAIT_64));
    ck_assert_uint_eq(invocations, 15 * 14);
    ck_assert_uint_lt(stamps[0], stamps[1]);
    vk.ResetQueryPool(gpu->device, times, 1, 1);
    ck_assert_int_eq(vk.GetQueryPoolResults(gpu->device, times, 0, 2, sizeof stamps, stamps, 8, VK_QUERY_RESULT_64_BIT),
                     VK_NOT_READY);
}

const Scenario QUERY_SCENARIOS[] = {
    {coarse_rate_saves_invocations_but_not_samples},
    {multiview_query_fills_a_slot_per_view},
    {compute_invocations_and_timestamps},
    {0},
};
