/* Task, mesh and tessellation shaders: the commands, views, queries and rates. */
#include "scenario.h"

#define MESH "#extension GL_EXT_mesh_shader : require\n"
#define RATES "#extension GL_EXT_fragment_shading_rate : require\n"
#define VIEWS "#extension GL_EXT_multiview : require\n"
#define PRIMITIVE_VALUE                                                                                                \
    MESH "layout(location = 0) perprimitiveEXT flat in uint value; layout(location = 0) out uint color;"

static VkQueryPool begin_query(Gpu *gpu, VkQueryType type, VkQueryPipelineStatisticFlags statistics) {
    VkQueryPool pool = GPU_CREATE(gpu, QueryPool, TYPE(QUERY_POOL_CREATE_INFO), NULL, 0, type, 1, statistics);
    vk.ResetQueryPool(gpu->device, pool, 0, 1);
    vk.CmdBeginQuery(gpu->commands, pool, 0, 0);
    return pool;
}

static void read_query(Gpu *gpu, VkQueryPool pool, uint32_t count, uint32_t *values) {
    gpu_check(gpu, vk.GetQueryPoolResults(gpu->device, pool, 0, 1, count * sizeof *values, values,
                                          count * sizeof *values, VK_QUERY_RESULT_WAIT_BIT));
}

/* Task workgroup x of draw d launches x mesh workgroups, which put a point each in row 4d + x. Only the counts
 * of a workgroup's first invocation count. */
static void tasks_launch_meshes_from_every_kind_of_draw(Gpu *gpu) {
    VkPipeline pipeline = gpu_pipeline(
        gpu,
        (PipelineInfo){
            .task = MESH
            "layout(local_size_x = 2) in; taskPayloadSharedEXT uint row;"
            "void main() { row = 4 * gl_DrawID + gl_WorkGroupID.x; EmitMeshTasksEXT(1 + gl_LocalInvocationIndex, gl_WorkGroupID.x, 1); }",
            .mesh = MESH
            "layout(local_size_x = 3) in; layout(points, max_vertices = 1, max_primitives = 1) out;"
            "taskPayloadSharedEXT uint row; layout(push_constant) uniform P { uint left; };"
            "layout(location = 0) perprimitiveEXT flat out uint value[];"
            "void main() { SetMeshOutputsEXT(1, gl_LocalInvocationIndex == 0 ? 1 : 0); gl_PrimitivePointIndicesEXT[0] = 0;"
            "gl_MeshVerticesEXT[0].gl_Position = vec4((vec2(left + gl_WorkGroupID.y, row) + 0.5) / 16 - 1, 0, 1);"
            "gl_MeshVerticesEXT[0].gl_PointSize = 1; value[0] = 10 * gl_NumWorkGroups.y + gl_WorkGroupID.y; }",
            .fragment = PRIMITIVE_VALUE "void main() { color = value; }"});
    const Layout layout = gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){0});
    Buffer draws = gpu_buffer(gpu, 0);
    memcpy(draws.words, (uint32_t[]){2, 1, 1, 9, 3, 1, 1, 9, 1}, 9 * sizeof *draws.words);
    Image target = gpu_image(gpu, (ImageInfo){0});
    VkQueryPool statistics = begin_query(gpu, VK_QUERY_TYPE_PIPELINE_STATISTICS,
                                         VK_QUERY_PIPELINE_STATISTIC_TASK_SHADER_INVOCATIONS_BIT_EXT |
                                             VK_QUERY_PIPELINE_STATISTIC_MESH_SHADER_INVOCATIONS_BIT_EXT);
    VkQueryPool primitives = begin_query(gpu, VK_QUERY_TYPE_MESH_PRIMITIVES_GENERATED_EXT, 0);
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    vk.CmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    for (uint32_t left = 0; left < 9; left += 3) {
        vk.CmdPushConstants(gpu->commands, layout.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof left, &left);
        if (left == 0)
            vk.CmdDrawMeshTasksEXT(gpu->commands, 4, 1, 1);
        else if (left == 3)
            vk.CmdDrawMeshTasksIndirectEXT(gpu->commands, draws.handle, 0, 2, 16);
        else
            vk.CmdDrawMeshTasksIndirectCountEXT(gpu->commands, draws.handle, 0, draws.handle, 32, 2, 16);
    }
    vk.CmdEndRendering(gpu->commands);
    vk.CmdEndQuery(gpu->commands, primitives, 0);
    vk.CmdEndQuery(gpu->commands, statistics, 0);
    const uint32_t *pixels = gpu_read(gpu, &target), tasks = 4 + 5 + 2, points = 6 + 4 + 1;
    EXPECT_WORDS(pixels + 1 * TARGET_SIZE, 10, 0, 0, 10, 0, 0, 10, 0);
    EXPECT_WORDS(pixels + 3 * TARGET_SIZE, 30, 31, 32, 0);
    EXPECT_WORDS(pixels + 6 * TARGET_SIZE, 0, 0, 0, 20, 21, 0, 0);
    ck_assert_uint_eq(count_equal(pixels, TARGET_PIXELS, 0), TARGET_PIXELS - points);
    uint32_t counts[3];
    read_query(gpu, statistics, 2, counts);
    read_query(gpu, primitives, 1, counts + 2);
    EXPECT_WORDS(counts, 2 * tasks, 3 * points, points);
}

static void take_primitive_rate(VkGraphicsPipelineCreateInfo *create) {
    const VkBaseInStructure *rendering = create->pNext;
    ((VkPipelineFragmentShadingRateStateCreateInfoKHR *)rendering->pNext)->combinerOps[0] =
        VK_FRAGMENT_SHADING_RATE_COMBINER_OP_REPLACE_KHR;
}

/* Three triangles share their vertices. The last is culled, and in view 1 the second too. */
static void a_primitive_has_its_own_rate_and_id_in_each_view(Gpu *gpu) {
    VkPipeline pipeline = gpu_pipeline(
        gpu,
        (PipelineInfo){
            .mesh = MESH RATES VIEWS
            "layout(local_size_x = 3) in; layout(triangles, max_vertices = 3, max_primitives = 3) out;"
            "layout(location = 0) perprimitiveEXT flat out uint value[];"
            /* With views, the block must not have gl_Layer. */
            "perprimitiveEXT out gl_MeshPerPrimitiveEXT { int gl_PrimitiveID; bool gl_CullPrimitiveEXT;"
            "int gl_PrimitiveShadingRateEXT; } gl_MeshPrimitivesEXT[];"
            "void main() { int i = int(gl_LocalInvocationIndex); SetMeshOutputsEXT(3, 3);"
            "gl_MeshVerticesEXT[i].gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);"
            "gl_PrimitiveTriangleIndicesEXT[i] = uvec3(0, 1, 2); value[i] = 1000 * (i + 1);"
            "gl_MeshPrimitivesEXT[i].gl_PrimitiveID = 7 + i; gl_MeshPrimitivesEXT[i].gl_PrimitiveShadingRateEXT = 4 + i;"
            "gl_MeshPrimitivesEXT[i].gl_CullPrimitiveEXT = i + gl_ViewIndex >= 2; }",
            .fragment =
                RATES PRIMITIVE_VALUE "void main() { color = value + 10 * gl_PrimitiveID + gl_ShadingRateEXT; }",
            .view_mask = 3,
            .rate = {1, 1},
            .edit = take_primitive_rate});
    Image target = gpu_image(gpu, (ImageInfo){.layers = 2});
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    vk.CmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vk.CmdDrawMeshTasksEXT(gpu->commands, 1, 1, 1);
    vk.CmdEndRendering(gpu->commands);
    const uint32_t *pixels = gpu_read(gpu, &target);
    ck_assert_uint_eq(count_equal(pixels, TARGET_PIXELS, 2085), TARGET_PIXELS);
    ck_assert_uint_eq(count_equal(pixels + TARGET_PIXELS, TARGET_PIXELS, 1074), TARGET_PIXELS);
}

/* Patch 1 is discarded, so patch 0 shows. The vertex shader is not the last stage, and its rate does not count. */
static void patches_are_counted_and_have_no_rate(Gpu *gpu) {
    VkPipeline pipeline = gpu_pipeline(
        gpu,
        (PipelineInfo){
            .vertex = RATES
            "layout(location = 0) out uint index; void main() { index = gl_VertexIndex; gl_PrimitiveShadingRateEXT = 5; }",
            .control =
                "layout(vertices = 2) out; layout(location = 0) in uint index[]; layout(location = 0) out uint sums[];"
                "layout(location = 1) patch out uint total;"
                "void main() { sums[gl_InvocationID] = index[gl_InvocationID] + index[2]; barrier();"
                "total = sums[0] * sums[1] + gl_PatchVerticesIn; float level = gl_PrimitiveID == 1 ? 0 : 2;"
                "gl_TessLevelOuter = float[](level, 2, 2, 2); gl_TessLevelInner = float[](2, 2); }",
            .evaluation =
                VIEWS "layout(quads) in; layout(location = 0) in uint sums[]; layout(location = 1) patch in uint total;"
                      "layout(location = 0) flat out uint value;"
                      "void main() { gl_Position = vec4(gl_TessCoord.xy * 2 - 1, 0, 1);"
                      "value = 1000 * total + 100 * sums[gl_ViewIndex] + 10 * gl_PatchVerticesIn; }",
            .fragment = RATES "layout(location = 0) flat in uint value; layout(location = 0) out uint color;"
                              "void main() { color = value + gl_ShadingRateEXT; }",
            .view_mask = 3,
            .rate = {2, 2},
            .edit = take_primitive_rate});
    Image target = gpu_image(gpu, (ImageInfo){.layers = 2});
    VkQueryPool statistics =
        begin_query(gpu, VK_QUERY_TYPE_PIPELINE_STATISTICS,
                    VK_QUERY_PIPELINE_STATISTIC_CLIPPING_INVOCATIONS_BIT |
                        VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_CONTROL_SHADER_PATCHES_BIT |
                        VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_EVALUATION_SHADER_INVOCATIONS_BIT);
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    vk.CmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vk.CmdDraw(gpu->commands, 8, 1, 0, 0);
    vk.CmdEndRendering(gpu->commands);
    vk.CmdEndQuery(gpu->commands, statistics, 0);
    const uint32_t *pixels = gpu_read(gpu, &target), views = 2;
    ck_assert_uint_eq(count_equal(pixels, TARGET_PIXELS, 9220), TARGET_PIXELS);
    ck_assert_uint_eq(count_equal(pixels + TARGET_PIXELS, TARGET_PIXELS, 9320), TARGET_PIXELS);
    uint32_t counts[3];
    read_query(gpu, statistics, 3, counts);
    EXPECT_WORDS(counts, 8 * views, 2 * views, 9 * views);
}

const Scenario STAGE_SCENARIOS[] = {
    {tasks_launch_meshes_from_every_kind_of_draw, GPU_MESH},
    {a_primitive_has_its_own_rate_and_id_in_each_view, GPU_MESH},
    {patches_are_counted_and_have_no_rate, GPU_MESH},
    {0},
};
