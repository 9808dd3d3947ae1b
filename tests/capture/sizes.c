/* A capture holds little besides what its passes read, and still replays exactly. */
#include "session.h"

#include "support/command.h"

#include <stdlib.h>

enum { BLOCK = 256 << 10, BLOCK_WORDS = BLOCK / sizeof(uint32_t), BLOCKS = 16 };

/* One bit for each block that some buffer of the pass has. */
static uint32_t stored_blocks(uint32_t pass) {
    char *listed = (char *)test_run("grep -o '\"offset\": *[0-9]*, *\"file' '%s/passes/%08u.json' | tr -dc '0-9\\n'",
                                    session_folder(), pass)
                       .output;
    uint32_t blocks = 0;
    for (; *listed; listed++)
        blocks |= 1u << strtoul(listed, &listed, 10) / BLOCK;
    return blocks;
}

START_TEST(of_a_pool_only_the_blocks_that_draws_reach_are_stored) {
    Gpu *gpu = start_session(0);
    const Image target = gpu_image(gpu, (ImageInfo){0});
    const Buffer pool = gpu_buffer_of(gpu, (VkDeviceSize)BLOCKS * BLOCK, 0);
    memset(pool.words, 0, (size_t)BLOCKS * BLOCK);
    const VkPipelineVertexInputStateCreateInfo input = {
        TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO), .vertexBindingDescriptionCount = 2,
        (VkVertexInputBindingDescription[]){{0, 8}, {1, 4, VK_VERTEX_INPUT_RATE_INSTANCE}}, 2,
        (VkVertexInputAttributeDescription[]){{0, 0, VK_FORMAT_R32_UINT, 4}, {1, 1, VK_FORMAT_R32_UINT}}};
    PipelineInfo info = {
        "layout(location = 0) in uint corner; layout(location = 1) in uint word;"
        "layout(location = 0) out uint passed;"
        "void main() { gl_Position = vec4(corner == 2 ? 3 : -1, corner == 3 ? 3 : -1, corner < 1 ? -1 : 0, 1); passed = word; }",
        "layout(location = 0) flat in uint passed; layout(location = 0) out uint color;"
        "void main() { color = passed; }",
        .input = &input};
    const VkPipeline fixed = gpu_pipeline(gpu, info);
    info.dynamic = &(VkDynamicState){VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE};
    info.dynamic_count = 1;
    const VkPipeline strided = gpu_pipeline(gpu, info);

    /* Vertices are bound from block 1 on. Three lie across the border of blocks 2 and 3, and one more in block 9. */
    enum { FIRST = BLOCK_WORDS - 1, FAR = 4 * BLOCK_WORDS + 20, INSTANCE = 12 * BLOCK_WORDS + 20, SHIFT = 5 };
    uint32_t *vertices = pool.words + BLOCK_WORDS, *indices = pool.words + (size_t)6 * BLOCK_WORDS;
    for (size_t i = 0; i < 3; i++)
        vertices[2 * (FIRST + i) + 1] = i + 1;
    vertices[2 * FAR + 1] = 3;
    pool.words[INSTANCE] = 77;
    memcpy(indices, (uint32_t[]){FIRST + SHIFT, FIRST + 1 + SHIFT, FAR + SHIFT}, 3 * sizeof *indices);
    memcpy(pool.words, &(VkDrawIndirectCommand){3, 1, FIRST, INSTANCE}, sizeof(VkDrawIndirectCommand));
    for (size_t i = 0; i < 3; i++)
        vertices[4 * (FIRST + i) + 1] = i + 1;

    const VkBuffer buffers[] = {pool.handle, pool.handle};
    const VkDeviceSize offsets[] = {BLOCK, 0};
    for (int pass = 0; pass < 4; pass++) {
        gpu_begin_rendering(gpu->commands, &target, 0, NULL);
        vk.CmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pass == 3 ? strided : fixed);
        vk.CmdBindVertexBuffers2(gpu->commands, 0, 2, buffers, offsets, NULL,
                                 pass == 3 ? (VkDeviceSize[]){16, 4} : NULL);
        vk.CmdBindIndexBuffer(gpu->commands, pool.handle, (VkDeviceSize)5 * BLOCK, VK_INDEX_TYPE_UINT32);
        if (pass == 1)
            vk.CmdDrawIndexed(gpu->commands, 3, 1, BLOCK_WORDS, -SHIFT, INSTANCE);
        else if (pass == 2)
            vk.CmdDrawIndirect(gpu->commands, pool.handle, 0, 1, 0);
        else
            vk.CmdDraw(gpu->commands, 3, 1, FIRST, INSTANCE);
        vk.CmdEndRendering(gpu->commands);
        gpu_barrier(gpu->commands);
    }
    gpu_run(gpu);
    const VrsScene *scene = finish_session(gpu);
    EXPECT_PASSES(scene, 77, 77, 77, 77);
    ck_assert_uint_eq(stored_blocks(0), 1 << 2 | 1 << 3 | 1 << 12);
    ck_assert_uint_eq(stored_blocks(1), 1 << 2 | 1 << 3 | 1 << 6 | 1 << 9 | 1 << 12);
    ck_assert_uint_eq(stored_blocks(2), (1 << BLOCKS) - 1);
    ck_assert_uint_eq(stored_blocks(3), 1 << 4 | 1 << 5 | 1 << 12);
}

START_TEST(flat_layers_are_one_texel_and_the_others_are_filtered) {
    enum { SIZE = 128, LAYERS = 6, TEXELS = SIZE * SIZE };
    Gpu *gpu = start_session(0);
    const Image target = gpu_image(gpu, (ImageInfo){0});
    const Image array =
        gpu_image(gpu, (ImageInfo){.size = SIZE, .layers = LAYERS, .usage = VK_IMAGE_USAGE_STORAGE_BIT});
    const Buffer source = gpu_buffer_of(gpu, sizeof(uint32_t) * TEXELS * LAYERS, 0);
    static const uint32_t colors[LAYERS] = {5, 5, 0, 5, 60, 60};
    for (uint32_t i = 0; i < TEXELS * LAYERS; i++)
        source.words[i] = i / TEXELS == 2 ? i % TEXELS * 100 : colors[i / TEXELS];
    gpu_barrier(gpu->commands);
    vk.CmdCopyBufferToImage(gpu->commands, source.handle, array.handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                            &(VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, LAYERS},
                                                 .imageExtent = array.info.extent});
    gpu_barrier(gpu->commands);
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    const Layout layout = gpu_layout(
        gpu,
        (VkDescriptorSetLayoutCreateInfo){.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
                                          1,
                                          &(VkDescriptorSetLayoutBinding){0, type, 1, VK_SHADER_STAGE_FRAGMENT_BIT}});
    const VkDescriptorImageInfo view = {NULL, array.view, VK_IMAGE_LAYOUT_GENERAL};
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    vk.CmdPushDescriptorSetKHR(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, 0, 1,
                               &(VkWriteDescriptorSet){TYPE(WRITE_DESCRIPTOR_SET), .descriptorCount = 1, type, &view});
    gpu_cover(
        gpu->commands,
        gpu_pipeline(gpu, (PipelineInfo){.fragment = "layout(binding = 0, r32ui) readonly uniform uimage2DArray a;"
                                                     "layout(location = 0) out uint color;"
                                                     "void main() { color = 0; for (int i = 0; i < 6; i++)"
                                                     "color += imageLoad(a, ivec3(7, 100, i)).x; }",
                                         layout}));
    vk.CmdEndRendering(gpu->commands);
    gpu_run(gpu);
    EXPECT_PASSES(finish_session(gpu), 3 * 5 + 2 * 60 + (100 * SIZE + 7) * 100);
    ck_assert_str_eq(test_run("cd '%s/data' && stat -c %%s *.bin *.planes | sort -n", session_folder()).output,
                     "4\n4\n4096\n65548\n");

    test_expect(test_run("cd '%s' && printf X | dd conv=notrunc status=none of=$(echo data/*.planes) && " TEST_VRSREF
                         " render .",
                         session_folder()),
                2, ".planes: the header is damaged");
    test_expect(test_run("cd '%s' && truncate -s 5 data/*.planes && " TEST_VRSREF " render .", session_folder()), 2,
                ".planes: is shorter than its header");
}

void add_size_tests(TCase *tests) {
    tcase_add_test(tests, of_a_pool_only_the_blocks_that_draws_reach_are_stored);
    tcase_add_test(tests, flat_layers_are_one_texel_and_the_others_are_filtered);
}
