/* Shader objects and descriptor buffers, beyond the driver's scenarios. */
#include "session.h"

#include "base/capture_settings.h"
#include "base/chain.h"

#include <stdlib.h>

#define WORD_SHADER                                                                                                    \
    "layout(binding = 0) buffer B { uint word; }; layout(location = 0) out uint color; void main() { color = word; }"

static Gpu *start_modern_session(void) {
    static Gpu gpu;
    prepare_session(gpu_has_current_validation());
    gpu = (Gpu){GPU_MODERN};
    gpu_open(&gpu);
    return &gpu;
}

static Layout buffer_layout(Gpu *gpu) {
    return gpu_layout(
        gpu, (VkDescriptorSetLayoutCreateInfo){
                 .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT,
                 1,
                 &(VkDescriptorSetLayoutBinding){0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL}});
}

static Buffer descriptor_of(Gpu *gpu, Buffer buffer) {
    const Buffer descriptors = gpu_buffer(gpu, 0);
    gpu_get_descriptor(
        gpu, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        &(VkDescriptorAddressInfoEXT){TYPE(DESCRIPTOR_ADDRESS_INFO_EXT), NULL, gpu_address(gpu, buffer), 64},
        descriptors.words);
    return descriptors;
}

static void bind_compute(Gpu *gpu, Layout layout, Buffer descriptors, const char *source) {
    const VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
    vk.CmdBindShadersEXT(gpu->commands, 1, &stage,
                         (VkShaderEXT[]){gpu_shader(gpu, gpu_shader_info(stage, source, &layout))});
    gpu_bind_descriptor_buffer(gpu, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline, descriptors);
}

static void draw_pass(Gpu *gpu, const Image *target) {
    gpu_barrier(gpu->commands);
    gpu_begin_rendering(gpu->commands, target, 0, NULL);
    vk.CmdDraw(gpu->commands, 3, 1, 0, 0);
    vk.CmdEndRendering(gpu->commands);
    gpu_barrier(gpu->commands);
}

/* The layer reads a multisampled image with a compute pipeline and a set of its own. */
START_TEST(compute_shader_object_and_its_descriptors_outlast_a_readback) {
    if (_i)
        setenv(VRS_CAPTURE_WHOLE_FRAMES, "1", true);
    Gpu *gpu = start_modern_session();
    const Layout layout = buffer_layout(gpu);
    const Buffer word = gpu_buffer(gpu, 0);
    const Image target = gpu_image(gpu, (ImageInfo){.samples = 4});
    word.words[0] = 5;
    bind_compute(gpu, layout, descriptor_of(gpu, word),
                 "layout(binding = 0) buffer B { uint word; }; void main() { word *= 3; }");
    vk.CmdSetDescriptorBufferOffsetsEXT(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, 0, 1,
                                        &(uint32_t){0}, &(VkDeviceSize){0});
    gpu_bind_shaders(gpu, layout, NULL, WORD_SHADER);
    vk.CmdSetRasterizationSamplesEXT(gpu->commands, VK_SAMPLE_COUNT_4_BIT);
    draw_pass(gpu, &target);
    vk.CmdDispatch(gpu->commands, 1, 1, 1);
    draw_pass(gpu, &target);
    gpu_run(gpu);
    EXPECT_WORDS(word.words, 15);
    EXPECT_PASSES(finish_session(gpu), 5, 15);
}

START_TEST(descriptor_that_a_shader_writes_is_declined) {
    Gpu *gpu = start_modern_session();
    const Layout layout = buffer_layout(gpu);
    const Buffer first = gpu_buffer(gpu, 0), second = gpu_buffer(gpu, 0), descriptors = descriptor_of(gpu, first);
    const Image target = gpu_image(gpu, (ImageInfo){0});
    first.words[0] = 1;
    second.words[0] = 2;
    gpu_bind_shaders(gpu, layout, NULL, WORD_SHADER);
    gpu_bind_descriptor_buffer(gpu, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, descriptors);
    draw_pass(gpu, &target);
    bind_compute(gpu, layout, descriptor_of(gpu, descriptors),
                 "layout(binding = 0) buffer B { uvec4 old[2]; }; layout(push_constant) uniform P { uvec4 new[2]; };"
                 "void main() { old[0] = new[0]; old[1] = new[1]; }");
    vk.CmdPushConstants(gpu->commands, layout.pipeline, VK_SHADER_STAGE_ALL, 0, 32, descriptor_of(gpu, second).words);
    vk.CmdDispatch(gpu->commands, 1, 1, 1);
    gpu_bind_descriptor_buffer(gpu, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, descriptors);
    draw_pass(gpu, &target);
    ck_assert_uint_eq(gpu_read(gpu, &target)[0], 2);
    const VrsScene *scene = finish_session(gpu);
    ck_assert_uint_eq(expect_exact_replay(scene, 0), 1);
    expect_problem(scene, 1, "changed its descriptor buffer");
}

START_TEST(shader_from_a_binary_spoils_only_its_own_pass) {
    Gpu *gpu = start_modern_session();
    const Image target = gpu_image(gpu, (ImageInfo){0});
    const Layout layout = {0};
    VkShaderCreateInfoEXT info = gpu_shader_info(VK_SHADER_STAGE_FRAGMENT_BIT, ONE_SHADER, &layout);
    static _Alignas(16) char binary[4096];
    size_t size = sizeof binary;
    gpu_check(gpu, vk.GetShaderBinaryDataEXT(gpu->device, gpu_shader(gpu, info), &size, binary));
    info.codeSize = size;
    info.codeType = VK_SHADER_CODE_TYPE_BINARY_EXT;
    info.pCode = binary;
    gpu_bind_shaders(gpu, layout, NULL, ONE_SHADER);
    vk.CmdBindShadersEXT(gpu->commands, 1, &info.stage, (VkShaderEXT[]){gpu_shader(gpu, info)});
    draw_pass(gpu, &target);
    paint_pass(gpu->commands, &target, make_painter(gpu, (PipelineInfo){0}), 3);
    gpu_run(gpu);
    const VrsScene *scene = finish_session(gpu);
    expect_problem(scene, 0, "binary");
    ck_assert_uint_eq(expect_exact_replay(scene, 1), 1);
}

/* The maps that each pipeline of the pass states for its one attachment, as location + 10 * input index. */
static void expect_maps(const VrsScenePass *pass, const uint32_t *expected, uint32_t count) {
    uint32_t maps[4], found = 0;
    for (const VrsCommand *command = pass->commands; command < pass->commands + pass->command_count; command++) {
        if (command->id != VRS_CMD_BIND_PIPELINE)
            continue;
        const VkGraphicsPipelineCreateInfo *info =
            VRS_OBJECT(((VrsCmdBindPipeline *)command->arguments)->pipeline)->graphics;
        const VkRenderingAttachmentLocationInfo *locations = VRS_FIND(info, RENDERING_ATTACHMENT_LOCATION_INFO);
        const VkRenderingInputAttachmentIndexInfo *indices = VRS_FIND(info, RENDERING_INPUT_ATTACHMENT_INDEX_INFO);
        ck_assert_uint_lt(found, count);
        maps[found++] = (locations ? *locations->pColorAttachmentLocations : 0) +
                        (indices ? 10 * *indices->pColorAttachmentInputIndices : 0);
    }
    ck_assert_uint_eq(found, count);
    expect_words(maps, expected, count);
}

START_TEST(pipelines_for_shader_objects_state_the_maps_of_local_read) {
    Gpu gpu = {GPU_MODERN, .extension = "VK_KHR_dynamic_rendering_local_read",
               &(VkPhysicalDeviceDynamicRenderingLocalReadFeatures){
                   TYPE(PHYSICAL_DEVICE_DYNAMIC_RENDERING_LOCAL_READ_FEATURES), NULL, true}};
    prepare_session(false); /* one output is always unused, which validation warns of */
    gpu_open(&gpu);
    const Image target = gpu_image(&gpu, (ImageInfo){0});
    gpu_bind_shaders(&gpu, (Layout){0}, NULL,
                     "layout(location = 0) out uint a; layout(location = 1) out uint b; void main() { a = 5; b = 6; }");
    gpu_begin_rendering(gpu.commands, &target, 0, NULL);
    vk.CmdDraw(gpu.commands, 3, 1, 0, 0);
    vk.CmdSetRenderingAttachmentLocationsKHR(
        gpu.commands,
        &(VkRenderingAttachmentLocationInfo){TYPE(RENDERING_ATTACHMENT_LOCATION_INFO), NULL, 1, &(uint32_t){1}});
    vk.CmdDraw(gpu.commands, 3, 1, 0, 0);
    vk.CmdSetRenderingInputAttachmentIndicesKHR(
        gpu.commands,
        &(VkRenderingInputAttachmentIndexInfo){TYPE(RENDERING_INPUT_ATTACHMENT_INDEX_INFO), NULL, 1, &(uint32_t){2}});
    vk.CmdDraw(gpu.commands, 3, 1, 0, 0);
    vk.CmdEndRendering(gpu.commands);
    draw_pass(&gpu, &target);
    gpu_run(&gpu);
    const VrsScene *scene = finish_session(&gpu);
    EXPECT_PASSES(scene, 6, 5);
    expect_maps(&scene->passes[0], (uint32_t[]){0, 1, 21}, 3);
    expect_maps(&scene->passes[1], (uint32_t[]){0}, 1);
}

void add_modern_tests(TCase *tests) {
    tcase_add_test(tests, pipelines_for_shader_objects_state_the_maps_of_local_read);
    tcase_add_loop_test(tests, compute_shader_object_and_its_descriptors_outlast_a_readback, 0, 2);
    tcase_add_test(tests, descriptor_that_a_shader_writes_is_declined);
    tcase_add_test(tests, shader_from_a_binary_spoils_only_its_own_pass);
}
