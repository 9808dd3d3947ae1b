/* VK_EXT_multi_draw, on a driver that makes an indirect draw of each. */
#include "mock.h"

#include <stdlib.h>

static Buffer indirect;

static void draw(VkCommandBuffer commands, uint32_t count, const VkMultiDrawInfoEXT *draws, uint32_t instances,
                 uint32_t first_instance, uint32_t stride) {
    VkDrawIndirectCommand *out = (void *)indirect.words;
    for (uint32_t i = 0; i < count; i++, draws = (const void *)((const char *)draws + stride))
        out[i] = (VkDrawIndirectCommand){draws->vertexCount, instances, draws->firstVertex, first_instance};
    BENEATH(CmdDrawIndirect)(commands, indirect.handle, 0, count, sizeof *out);
}

static void draw_indexed(VkCommandBuffer commands, uint32_t count, const VkMultiDrawIndexedInfoEXT *draws,
                         uint32_t instances, uint32_t first_instance, uint32_t stride, const int32_t *offset) {
    VkDrawIndexedIndirectCommand *out = (void *)indirect.words;
    for (uint32_t i = 0; i < count; i++, draws = (const void *)((const char *)draws + stride))
        out[i] = (VkDrawIndexedIndirectCommand){draws->indexCount, instances, draws->firstIndex,
                                                offset ? *offset : draws->vertexOffset, first_instance};
    BENEATH(CmdDrawIndexedIndirect)(commands, indirect.handle, 0, count, sizeof *out);
}

/* Triangle n covers the pixels from column n on. */
#define STRIPES(more)                                                                                                  \
    "layout(location = 0) flat out uint word; void main() { int i = gl_VertexIndex % 3, n = gl_VertexIndex / 3;"       \
    "gl_Position = vec4(i == 1 ? 4 : n / 16.0 - 1, i == 2 ? 4 : -1, 0, 1); word = 100 * n + gl_InstanceIndex" more     \
    "; }"

START_TEST(each_draw_of_a_multi_draw_keeps_its_vertices_and_index) {
    static const VrsHook mocks[] = {
        VRS_HOOK(CmdDrawMultiEXT, draw), VRS_HOOK(CmdDrawMultiIndexedEXT, draw_indexed), {0}};
    const bool reads_index = _i % 2;
    const int form = _i / 2;
    Gpu *gpu = start_mock_session((Gpu){0}, mocks, true);
    const Image target = gpu_image(gpu, (ImageInfo){0});
    const Buffer indices = gpu_buffer(gpu, 0);
    indirect = gpu_buffer(gpu, 0);
    for (uint32_t i = 0; i < 9; i++)
        indices.words[i] = i;
    /* They draw the triangles 1, 2 and 3, and lie further apart than they need. */
    const VkMultiDrawInfoEXT plain[][2] = {{{3, 3}}, {{6, 3}}, {{9, 3}}};
    const VkMultiDrawIndexedInfoEXT own[][2] = {{{0, 3, 3}}, {{6, 3, 0}}, {{3, 3, 6}}};
    const VkMultiDrawIndexedInfoEXT shared[][2] = {{{0, 3, 90}}, {{3, 3, 90}}, {{6, 3, 90}}};
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    vk.CmdBindPipeline(
        gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
        gpu_pipeline(
            gpu,
            (PipelineInfo){
                reads_index ? STRIPES(" + 10 * gl_DrawID") : STRIPES(""),
                "layout(location = 0) flat in uint word; layout(location = 0) out uint color; void main() { color = word; }"}));
    vk.CmdBindIndexBuffer(gpu->commands, indices.handle, 0, VK_INDEX_TYPE_UINT32);
    const PFN_vkCmdDrawMultiEXT multi = FUNCTION(gpu, CmdDrawMultiEXT);
    const PFN_vkCmdDrawMultiIndexedEXT multi_indexed = FUNCTION(gpu, CmdDrawMultiIndexedEXT);
    multi(gpu->commands, 0, NULL, 1, 0, 0);
    if (form == 0)
        multi(gpu->commands, 3, *plain, 2, 4, sizeof *plain);
    else
        multi_indexed(gpu->commands, 3, form == 1 ? *own : *shared, 2, 4, sizeof *own,
                      form == 1 ? NULL : &(int32_t){3});
    vk.CmdEndRendering(gpu->commands);
    gpu_run(gpu);
    const VrsScene *scene = finish_session(gpu);
    uint32_t *texels = captured_texels(scene, 0, 0);
    EXPECT_WORDS(texels, 0, 105, 205 + 10 * reads_index, 305 + 20 * reads_index);
    free(texels);
    ck_assert_uint_eq(expect_exact_replay(scene, 0), 1);
    ck_assert_uint_eq(scene->passes[0].draw_count, reads_index ? 1 : 3);
}

void add_multi_draw_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_draw_of_a_multi_draw_keeps_its_vertices_and_index, 0, 6);
}
