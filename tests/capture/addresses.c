/* VK_KHR_device_address_commands, on a driver that looks each address up among the test's buffers. */
#include "mock.h"

#include "base/capture_settings.h"

#include <stdlib.h>

#ifdef VK_KHR_device_address_commands

enum { BYTES = BUFFER_WORDS * sizeof(uint32_t) };

static struct {
    Buffer buffer;
    VkDeviceAddress address;
} known[3];

static size_t index_at(VkDeviceAddress address) {
    size_t i = 0;
    while (address - known[i].address >= BYTES)
        ck_assert_uint_lt(++i, VRS_COUNT(known));
    return i;
}

#define BUFFER(range) known[index_at((range).address)].buffer.handle
#define OFFSET(range) ((range).address - known[index_at((range).address)].address)
#define AT(range) BUFFER(range), OFFSET(range)
#define ONE_AT(range)                                                                                                  \
    &BUFFER(range), &(VkDeviceSize) {                                                                                  \
        OFFSET(range)                                                                                                  \
    }

/* ---- The driver ---- */

static void bind_indices(VkCommandBuffer commands, const VkBindIndexBuffer3InfoKHR *info) {
    BENEATH(CmdBindIndexBuffer)(commands, AT(info->addressRange), info->indexType);
}

static void bind_vertices(VkCommandBuffer commands, uint32_t first, uint32_t count,
                          const VkBindVertexBuffer3InfoKHR *infos) {
    const PFN_vkCmdBindVertexBuffers2 bind = BENEATH(CmdBindVertexBuffers2);
    for (const VkBindVertexBuffer3InfoKHR *info = infos; info < infos + count; info++)
        bind(commands, first++, 1, ONE_AT(info->addressRange), &info->addressRange.size,
             info->setStride ? &info->addressRange.stride : NULL);
}

#define DRAW(function, Name)                                                                                           \
    static void function(VkCommandBuffer commands, const VkDrawIndirect2InfoKHR *info) {                               \
        BENEATH(Name)(commands, AT(info->addressRange), info->drawCount, info->addressRange.stride);                   \
    }
#define DRAW_COUNTED(function, Name)                                                                                   \
    static void function(VkCommandBuffer commands, const VkDrawIndirectCount2InfoKHR *info) {                          \
        const PFN_vk##Name older = BENEATH(Name);                                                                      \
        older(commands, AT(info->addressRange), AT(info->countAddressRange), info->maxDrawCount,                       \
              info->addressRange.stride);                                                                              \
    }
DRAW(draw, CmdDrawIndirect)
DRAW(draw_indexed, CmdDrawIndexedIndirect)
DRAW(draw_meshes, CmdDrawMeshTasksIndirectEXT)
DRAW_COUNTED(draw_counted, CmdDrawIndirectCount)
DRAW_COUNTED(draw_indexed_counted, CmdDrawIndexedIndirectCount)
DRAW_COUNTED(draw_meshes_counted, CmdDrawMeshTasksIndirectCountEXT)

static void begin_condition(VkCommandBuffer commands, const VkConditionalRenderingBeginInfo2EXT *given) {
    const VkConditionalRenderingBeginInfoEXT info = {TYPE(CONDITIONAL_RENDERING_BEGIN_INFO_EXT), NULL,
                                                     AT(given->addressRange), given->flags};
    BENEATH(CmdBeginConditionalRenderingEXT)(commands, &info);
}

typedef const VkBindTransformFeedbackBuffer2InfoEXT *Feedback;

static void bind_feedback(VkCommandBuffer commands, uint32_t first, uint32_t count, Feedback info) {
    const PFN_vkCmdBindTransformFeedbackBuffersEXT bind = BENEATH(CmdBindTransformFeedbackBuffersEXT);
    bind(commands, first, 1, ONE_AT(info->addressRange), &info->addressRange.size);
}

static void begin_feedback(VkCommandBuffer commands, uint32_t first, uint32_t count, Feedback none) {
    BENEATH(CmdBeginTransformFeedbackEXT)(commands, first, 0, NULL, NULL);
}

static void end_feedback(VkCommandBuffer commands, uint32_t first, uint32_t count, Feedback counter) {
    BENEATH(CmdEndTransformFeedbackEXT)(commands, first, 1, ONE_AT(counter->addressRange));
}

static void draw_bytes(VkCommandBuffer commands, uint32_t instances, uint32_t first, Feedback counter, uint32_t offset,
                       uint32_t stride) {
    BENEATH(CmdDrawIndirectByteCountEXT)(commands, instances, first, AT(counter->addressRange), offset, stride);
}

static void dispatch(VkCommandBuffer commands, const VkDispatchIndirect2InfoKHR *info) {
    BENEATH(CmdDispatchIndirect)(commands, AT(info->addressRange));
}

static void copy(VkCommandBuffer commands, const VkCopyDeviceMemoryInfoKHR *info) {
    for (const VkDeviceMemoryCopyKHR *at = info->pRegions; at < info->pRegions + info->regionCount; at++) {
        const VkBufferCopy region = {OFFSET(at->srcRange), OFFSET(at->dstRange), at->srcRange.size};
        BENEATH(CmdCopyBuffer)(commands, BUFFER(at->srcRange), BUFFER(at->dstRange), 1, &region);
    }
}

static VkBufferImageCopy older_region(const VkDeviceMemoryImageCopyKHR *at) {
    return (VkBufferImageCopy){OFFSET(at->addressRange), at->addressRowLength, at->addressImageHeight,
                               at->imageSubresource,     at->imageOffset,      at->imageExtent};
}

static void upload(VkCommandBuffer commands, const VkCopyDeviceMemoryImageInfoKHR *info) {
    for (const VkDeviceMemoryImageCopyKHR *at = info->pRegions; at < info->pRegions + info->regionCount; at++) {
        const VkBufferImageCopy region = older_region(at);
        BENEATH(CmdCopyBufferToImage)(commands, BUFFER(at->addressRange), info->image, at->imageLayout, 1, &region);
    }
}

static void download(VkCommandBuffer commands, const VkCopyDeviceMemoryImageInfoKHR *info) {
    const VkDeviceMemoryImageCopyKHR *at = info->pRegions;
    const VkBufferImageCopy region = older_region(at);
    BENEATH(CmdCopyImageToBuffer)(commands, info->image, at->imageLayout, BUFFER(at->addressRange), 1, &region);
}

static void update(VkCommandBuffer commands, const VkDeviceAddressRangeKHR *range, VkAddressCommandFlagsKHR flags,
                   VkDeviceSize size, const void *data) {
    BENEATH(CmdUpdateBuffer)(commands, AT(*range), size, data);
}

static void fill(VkCommandBuffer commands, const VkDeviceAddressRangeKHR *range, VkAddressCommandFlagsKHR flags,
                 uint32_t word) {
    BENEATH(CmdFillBuffer)(commands, AT(*range), range->size, word);
}

static const VrsHook MOCKS[] = {
    VRS_HOOK(CmdBindIndexBuffer3KHR, bind_indices),
    VRS_HOOK(CmdBindVertexBuffers3KHR, bind_vertices),
    VRS_HOOK(CmdDrawIndirect2KHR, draw),
    VRS_HOOK(CmdDrawIndexedIndirect2KHR, draw_indexed),
    VRS_HOOK(CmdDrawMeshTasksIndirect2EXT, draw_meshes),
    VRS_HOOK(CmdDrawIndirectCount2KHR, draw_counted),
    VRS_HOOK(CmdDrawIndexedIndirectCount2KHR, draw_indexed_counted),
    VRS_HOOK(CmdDrawMeshTasksIndirectCount2EXT, draw_meshes_counted),
    VRS_HOOK(CmdBeginConditionalRendering2EXT, begin_condition),
    VRS_HOOK(CmdBindTransformFeedbackBuffers2EXT, bind_feedback),
    VRS_HOOK(CmdBeginTransformFeedback2EXT, begin_feedback),
    VRS_HOOK(CmdEndTransformFeedback2EXT, end_feedback),
    VRS_HOOK(CmdDrawIndirectByteCount2EXT, draw_bytes),
    VRS_HOOK(CmdDispatchIndirect2KHR, dispatch),
    VRS_HOOK(CmdCopyMemoryKHR, copy),
    VRS_HOOK(CmdCopyMemoryToImageKHR, upload),
    VRS_HOOK(CmdCopyImageToMemoryKHR, download),
    VRS_HOOK(CmdUpdateMemoryKHR, update),
    VRS_HOOK(CmdFillMemoryKHR, fill),
    {0},
};

/* ---- The program ---- */

#define RECORD(name, ...) FUNCTION(gpu, name)(gpu->commands, __VA_ARGS__)

/* The buffers lack the usages of extensions, which validation would mind. */
static Gpu *start(Gpu wanted) {
    Gpu *gpu = start_mock_session(wanted, MOCKS, !wanted.extension);
    for (size_t i = 0; i < VRS_COUNT(known); i++) {
        known[i].buffer = gpu_buffer(gpu, 0);
        known[i].address = gpu_address(gpu, known[i].buffer);
        memset(known[i].buffer.words, 0, BYTES);
    }
    return gpu;
}

static VkDeviceAddressRangeKHR words_at(size_t buffer, size_t first, size_t count) {
    return (VkDeviceAddressRangeKHR){known[buffer].address + first * sizeof(uint32_t), count * sizeof(uint32_t)};
}

static VkDeviceAddressRangeKHR put_words(size_t buffer, size_t first, const uint32_t *words, size_t count) {
    memcpy(known[buffer].buffer.words + first, words, count * sizeof *words);
    return words_at(buffer, first, count);
}
#define PUT(buffer, first, ...)                                                                                        \
    put_words(buffer, first, (uint32_t[]){__VA_ARGS__}, VRS_COUNT(((uint32_t[]){__VA_ARGS__})))

static VkStridedDeviceAddressRangeKHR strided(VkDeviceAddressRangeKHR range, uint32_t words) {
    return (VkStridedDeviceAddressRangeKHR){range.address, range.size, words * sizeof(uint32_t)};
}

#define COVER_WITH(declarations, value)                                                                                \
    declarations "layout(location = 0) flat out uint word; void main() { int i = gl_VertexIndex % 3;"                  \
                 "gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); word = " value "; }"
static const char SHOW[] =
    "layout(location = 0) flat in uint word; layout(location = 0) out uint color; void main() { color = word; }";

/* The second draw of each shows its first vertex: 3, or by its index 6. The count leaves that draw out. */
START_TEST(draws_take_vertices_indices_and_arguments_by_address) {
    const bool is_indexed = _i % 2, is_counted = _i / 2;
    Gpu *gpu = start((Gpu){0});
    const Image target = gpu_image(gpu, (ImageInfo){0});
    const VkPipelineVertexInputStateCreateInfo input = {
        TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
        NULL,
        0,
        2,
        (VkVertexInputBindingDescription[]){{1, 4}, {2, 4}},
        2,
        (VkVertexInputAttributeDescription[]){{0, 1, VK_FORMAT_R32_UINT}, {1, 2, VK_FORMAT_R32_UINT}}};
    vk.CmdBindPipeline(
        gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
        gpu_pipeline(gpu,
                     (PipelineInfo){
                         COVER_WITH("layout(location = 0) in uint a; layout(location = 1) in uint b;", "a + 1000 * b"),
                         SHOW, .dynamic = &(VkDynamicState){VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE}, 1, &input}));
    for (uint32_t i = 0; i < 100; i++)
        known[0].buffer.words[i] = known[1].buffer.words[i] = i;
    VkBindVertexBuffer3InfoKHR bindings[] = {
        {TYPE(BIND_VERTEX_BUFFER_3_INFO_KHR), NULL, true, strided(words_at(0, 0, 50), 1)},
        {TYPE(BIND_VERTEX_BUFFER_3_INFO_KHR), NULL, true, strided(words_at(0, 0, 50), 3)}};
    RECORD(CmdBindVertexBuffers3KHR, 1, 2, bindings);
    bindings[0].addressRange = strided(words_at(0, 10, 50), 2);
    bindings[1] = (VkBindVertexBuffer3InfoKHR){bindings->sType, NULL, false, strided(words_at(1, 20, 50), 0)};
    RECORD(CmdBindVertexBuffers3KHR, 1, 2, bindings);
    RECORD(CmdBindIndexBuffer3KHR, &(VkBindIndexBuffer3InfoKHR){TYPE(BIND_INDEX_BUFFER_3_INFO_KHR), NULL,
                                                                PUT(2, 50, 0, 1, 2, 6, 7, 8), 0, VK_INDEX_TYPE_UINT32});
    const VkStridedDeviceAddressRangeKHR draws = strided(PUT(2, 4, 3, 1, 0, 0, 0, 0, 3, 1, 3, 0, 0, 0), 6);
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    if (is_counted)
        (is_indexed ? FUNCTION(gpu, CmdDrawIndexedIndirectCount2KHR) : FUNCTION(gpu, CmdDrawIndirectCount2KHR))(
            gpu->commands,
            &(VkDrawIndirectCount2InfoKHR){TYPE(DRAW_INDIRECT_COUNT_2_INFO_KHR), NULL, draws, 0, PUT(1, 200, 1), 0, 2});
    else
        (is_indexed ? FUNCTION(gpu, CmdDrawIndexedIndirect2KHR) : FUNCTION(gpu, CmdDrawIndirect2KHR))(
            gpu->commands, &(VkDrawIndirect2InfoKHR){TYPE(DRAW_INDIRECT_2_INFO_KHR), NULL, draws, 0, 2});
    vk.CmdEndRendering(gpu->commands);
    gpu_run(gpu);
    const uint32_t vertex = is_counted ? 0 : is_indexed ? 6 : 3;
    EXPECT_PASSES(finish_session(gpu), 10 + 2 * vertex + 1000 * (20 + 3 * vertex));
}

START_TEST(mesh_draws_take_their_arguments_by_address) {
    Gpu *gpu = start((Gpu){GPU_MESH});
    const Image target = gpu_image(gpu, (ImageInfo){0});
    vk.CmdBindPipeline(
        gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
        gpu_pipeline(
            gpu,
            (PipelineInfo){
                .fragment = SHOW,
                .mesh =
                    "#extension GL_EXT_mesh_shader : require\n"
                    "layout(triangles, max_vertices = 3, max_primitives = 1) out; layout(location = 0) flat out uint word[];"
                    "void main() { SetMeshOutputsEXT(3, 1); gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);"
                    "for (int i = 0; i < 3; i++) { word[i] = gl_NumWorkGroups.x;"
                    "gl_MeshVerticesEXT[i].gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); } }"}));
    const VkStridedDeviceAddressRangeKHR draws = strided(PUT(0, 4, 2, 1, 1, 3, 1, 1), 3);
    for (int is_counted = 0; is_counted < 2; is_counted++) {
        gpu_begin_rendering(gpu->commands, &target, 0, NULL);
        if (is_counted)
            RECORD(CmdDrawMeshTasksIndirectCount2EXT,
                   &(VkDrawIndirectCount2InfoKHR){TYPE(DRAW_INDIRECT_COUNT_2_INFO_KHR), NULL, draws, 0, PUT(1, 1, 1), 0,
                                                  2});
        else
            RECORD(CmdDrawMeshTasksIndirect2EXT,
                   &(VkDrawIndirect2InfoKHR){TYPE(DRAW_INDIRECT_2_INFO_KHR), NULL, draws, 0, 2});
        vk.CmdEndRendering(gpu->commands);
        gpu_barrier(gpu->commands);
    }
    gpu_run(gpu);
    EXPECT_PASSES(finish_session(gpu), 3, 2);
}

START_TEST(condition_is_read_by_address) {
    Gpu *gpu = start((Gpu){.extension = "VK_EXT_conditional_rendering",
                           &(VkPhysicalDeviceConditionalRenderingFeaturesEXT){
                               TYPE(PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT), NULL, true}});
    const Image target = gpu_image(gpu, (ImageInfo){0});
    const Painter painter = make_painter(gpu, (PipelineInfo){0});
    for (VkConditionalRenderingFlagsEXT inverted = 0; inverted < 2; inverted++) {
        gpu_begin_rendering(gpu->commands, &target, 0, NULL);
        paint(gpu->commands, painter, 1);
        RECORD(CmdBeginConditionalRendering2EXT,
               &(VkConditionalRenderingBeginInfo2EXT){TYPE(CONDITIONAL_RENDERING_BEGIN_INFO_2_EXT), NULL, PUT(1, 9, 1),
                                                      0, inverted});
        paint(gpu->commands, painter, 2);
        vk.CmdEndConditionalRenderingEXT(gpu->commands);
        vk.CmdEndRendering(gpu->commands);
    }
    gpu_run(gpu);
    EXPECT_PASSES(finish_session(gpu), 2, 1);
}

/* Six of the nine vertices fit, and the draw by their bytes ends with the triangle that begins at 3. */
START_TEST(transform_feedback_goes_by_address) {
    Gpu *gpu = start((Gpu){.extension = "VK_EXT_transform_feedback",
                           &(VkPhysicalDeviceTransformFeedbackFeaturesEXT){
                               TYPE(PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT), NULL, true}});
    const Image target = gpu_image(gpu, (ImageInfo){0});
    const VkBindTransformFeedbackBuffer2InfoEXT none = {TYPE(BIND_TRANSFORM_FEEDBACK_BUFFER_2_INFO_EXT)},
                                                out = {none.sType, NULL, words_at(0, 8, 7)},
                                                counter = {none.sType, NULL, words_at(1, 5, 1)};
    vk.CmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                       gpu_pipeline(gpu, (PipelineInfo){COVER_WITH("layout(location = 1, xfb_offset = 0) out uint fed;",
                                                                   "fed = gl_VertexIndex"),
                                                        SHOW}));
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    RECORD(CmdBindTransformFeedbackBuffers2EXT, 0, 1, &out);
    RECORD(CmdBeginTransformFeedback2EXT, 0, 1, &none);
    vk.CmdDraw(gpu->commands, 9, 1, 0, 0);
    RECORD(CmdEndTransformFeedback2EXT, 0, 1, &counter);
    gpu_barrier(gpu->commands);
    RECORD(CmdDrawIndirectByteCount2EXT, 1, 0, &counter, 0, sizeof(uint32_t));
    vk.CmdEndRendering(gpu->commands);
    gpu_run(gpu);
    EXPECT_WORDS(known[0].buffer.words + 8, 0, 1, 2, 3, 4, 5, 0);
    EXPECT_PASSES(finish_session(gpu), 3);
}

static VkDeviceMemoryImageCopyKHR row_of(VkDeviceAddressRangeKHR range, int32_t x) {
    return (VkDeviceMemoryImageCopyKHR){TYPE(DEVICE_MEMORY_IMAGE_COPY_KHR),
                                        NULL,
                                        range,
                                        0,
                                        0,
                                        0,
                                        {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                        VK_IMAGE_LAYOUT_GENERAL,
                                        {x, 1},
                                        {range.size / sizeof(uint32_t), 1, 1}};
}

#define STEP(...) (RECORD(__VA_ARGS__), gpu_barrier(gpu->commands))

/* A copy between several buffers is a step for each run of regions that have the same. */
START_TEST(transfers_and_dispatches_by_address_are_steps) {
    setenv(VRS_CAPTURE_WHOLE_FRAMES, "1", true);
    Gpu *gpu = start((Gpu){0});
    const Image image = gpu_image(gpu, (ImageInfo){0});
    gpu_clear(gpu, &image, (VkClearColorValue){0});
    STEP(CmdFillMemoryKHR, (VkDeviceAddressRangeKHR[]){words_at(0, 2, 3)}, 0, 7);
    STEP(CmdUpdateMemoryKHR, (VkDeviceAddressRangeKHR[]){words_at(0, 5, 9)}, 0, 8, (uint32_t[]){8, 9});
    const VkDeviceMemoryCopyKHR copies[] = {
        {TYPE(DEVICE_MEMORY_COPY_KHR), NULL, words_at(0, 4, 2), 0, words_at(1, 1, 5)},
        {TYPE(DEVICE_MEMORY_COPY_KHR), NULL, words_at(0, 6, 1), 0, words_at(1, 0, 1)},
        {TYPE(DEVICE_MEMORY_COPY_KHR), NULL, words_at(0, 5, 2), 0, words_at(2, 3, 2)}};
    STEP(CmdCopyMemoryKHR, &(VkCopyDeviceMemoryInfoKHR){TYPE(COPY_DEVICE_MEMORY_INFO_KHR), NULL, 3, copies});
    const VkDeviceMemoryImageCopyKHR rows[] = {row_of(words_at(1, 0, 3), 2), row_of(words_at(2, 3, 2), 0),
                                               row_of(words_at(0, 20, 5), 0)};
    STEP(CmdCopyMemoryToImageKHR,
         &(VkCopyDeviceMemoryImageInfoKHR){TYPE(COPY_DEVICE_MEMORY_IMAGE_INFO_KHR), NULL, image.handle, 2, rows});
    STEP(CmdCopyImageToMemoryKHR,
         &(VkCopyDeviceMemoryImageInfoKHR){TYPE(COPY_DEVICE_MEMORY_IMAGE_INFO_KHR), NULL, image.handle, 1, rows + 2});
    const Layout layout = gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){0});
    gpu_bind_compute(gpu, layout,
                     "#extension GL_EXT_buffer_reference : require\n"
                     "layout(buffer_reference) buffer W { uint w[32]; }; layout(push_constant) uniform P { W words; };"
                     "void main() { atomicAdd(words.w[25], 1); }");
    vk.CmdPushConstants(gpu->commands, layout.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof known->address, &known->address);
    STEP(CmdDispatchIndirect2KHR,
         &(VkDispatchIndirect2InfoKHR){TYPE(DISPATCH_INDIRECT_2_INFO_KHR), NULL, PUT(2, 40, 2, 3, 1)});
    gpu_begin_rendering(gpu->commands, &image, 0, NULL); /* a whole frame must have a pass */
    vk.CmdEndRendering(gpu->commands);
    gpu_run(gpu);
    EXPECT_WORDS(known[0].buffer.words + 20, 8, 9, 9, 7, 8, 6);
    const VrsScene *scene = finish_session(gpu);
    ck_assert_uint_eq(scene->step_count, 10);
    expect_steps_to_play_alone(scene);
}

void add_address_tests(TCase *tests) {
    tcase_add_loop_test(tests, draws_take_vertices_indices_and_arguments_by_address, 0, 4);
    tcase_add_test(tests, mesh_draws_take_their_arguments_by_address);
    tcase_add_test(tests, condition_is_read_by_address);
    tcase_add_test(tests, transform_feedback_goes_by_address);
    tcase_add_test(tests, transfers_and_dispatches_by_address_are_steps);
}

#else

void add_address_tests(TCase *tests) {}

#endif
