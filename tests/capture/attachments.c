/* Attachments that a plain copy cannot read, and those that a pass starts from. */
#include "session.h"

#include <stdlib.h>

START_TEST(each_sample_is_read_and_compute_state_survives) {
    enum { SAMPLES = 4 };
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){.samples = SAMPLES, .has_no_transfers = true});
    Buffer buffer = gpu_buffer(gpu, 0);
    Layout layout = gpu_layout(
        gpu, (VkDescriptorSetLayoutCreateInfo){.bindingCount = 1,
                                               &(VkDescriptorSetLayoutBinding){0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                                               VK_SHADER_STAGE_COMPUTE_BIT}});
    VkDescriptorSet set = gpu_set(gpu, layout, NULL);
    VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET),
                                  NULL,
                                  set,
                                  0,
                                  0,
                                  1,
                                  VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .pBufferInfo = &(VkDescriptorBufferInfo){buffer.handle, 0, VK_WHOLE_SIZE}};
    vk.UpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    gpu_bind_compute(gpu, layout,
                     "layout(push_constant) uniform P { uint value; }; layout(binding = 0) buffer B { uint word; };"
                     "void main() { word = value; }");
    vk.CmdBindDescriptorSets(gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline, 0, 1, &set, 0, NULL);
    vk.CmdPushConstants(gpu->commands, layout.pipeline, VK_SHADER_STAGE_ALL, 0, 4, &(uint32_t){77});
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    gpu_cover(gpu->commands, gpu_pipeline(gpu, (PipelineInfo){.fragment = "layout(location = 0) out uint color;"
                                                                          "void main() { color = 50 + gl_SampleID; }",
                                                              layout,
                                                              .samples = SAMPLES}));
    vk.CmdEndRendering(gpu->commands);
    vk.CmdDispatch(gpu->commands, 1, 1, 1);
    gpu_run(gpu);
    ck_assert_uint_eq(buffer.words[0], 77);
    const VrsScene *scene = finish_session(gpu);
    EXPECT_PASSES(scene, 50);
    uint32_t *texels = captured_texels(scene, 0, 0);
    for (uint32_t sample = 0; sample < SAMPLES; sample++)
        ck_assert_uint_eq(count_equal(texels + sample * TARGET_PIXELS, TARGET_PIXELS, 50 + sample), TARGET_PIXELS);
    free(texels);
}

START_TEST(pass_over_part_of_an_attachment_keeps_the_rest) {
    const uint32_t samples = _i ? 4 : 1;
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){.samples = samples});
    gpu_clear(gpu, &target, (VkClearColorValue){.uint32 = {9}});
    VkRenderingAttachmentInfo color = {TYPE(RENDERING_ATTACHMENT_INFO), NULL, target.view, VK_IMAGE_LAYOUT_GENERAL,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    vk.CmdBeginRendering(gpu->commands,
                         &(VkRenderingInfo){TYPE(RENDERING_INFO), NULL, 0, {{4, 4}, {8, 8}}, 1, 0, 1, &color});
    vk.CmdEndRendering(gpu->commands);
    gpu_run(gpu);
    const VrsScene *scene = finish_session(gpu);
    uint32_t *texels = captured_texels(scene, 0, 0);
    ck_assert_uint_eq(count_equal(texels, samples * TARGET_PIXELS, 9), samples * (TARGET_PIXELS - 8 * 8));
    free(texels);
    expect_exact_replay(scene, 0);
}

START_TEST(transient_attachment_of_an_imageless_framebuffer) {
    Gpu *gpu = start_session(0);
    const VkImageUsageFlags usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    const VkImageLayout layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    Image target = gpu_image(gpu, (ImageInfo){.usage = usage, .has_no_transfers = true});
    VkRenderPass pass =
        GPU_CREATE(gpu, RenderPass, TYPE(RENDER_PASS_CREATE_INFO), NULL, 0, 1,
                   &(VkAttachmentDescription){0, target.info.format, 1, VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                              .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE, .finalLayout = layout},
                   1, &(VkSubpassDescription){.colorAttachmentCount = 1, &(VkAttachmentReference){0, layout}});
    VkFramebufferAttachmentImageInfo image = {
        TYPE(FRAMEBUFFER_ATTACHMENT_IMAGE_INFO), NULL, 0, usage, TARGET_SIZE, TARGET_SIZE, 1, 1, &target.info.format};
    VkFramebufferAttachmentsCreateInfo images = {TYPE(FRAMEBUFFER_ATTACHMENTS_CREATE_INFO), NULL, 1, &image};
    VkFramebuffer framebuffer =
        GPU_CREATE(gpu, Framebuffer, TYPE(FRAMEBUFFER_CREATE_INFO), &images, VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT, pass,
                   1, NULL, TARGET_SIZE, TARGET_SIZE, 1);
    VkRenderPassAttachmentBeginInfo views = {TYPE(RENDER_PASS_ATTACHMENT_BEGIN_INFO), NULL, 1, &target.view};
    vk.CmdBeginRenderPass(
        gpu->commands, &(VkRenderPassBeginInfo){TYPE(RENDER_PASS_BEGIN_INFO), &views, pass, framebuffer, TARGET_AREA},
        VK_SUBPASS_CONTENTS_INLINE);
    paint(gpu->commands, make_painter(gpu, (PipelineInfo){.pass = pass}), 13);
    vk.CmdEndRenderPass(gpu->commands);
    change_layout(gpu->commands, &target, layout, VK_IMAGE_LAYOUT_GENERAL); /* valid only if it was left as it was */
    gpu_run(gpu);
    EXPECT_PASSES(finish_session(gpu), 13);
}

static const char WRITES_SIZE[] =
    "#extension GL_EXT_fragment_invocation_density : require\n"
    "layout(location = 0) out uint color; void main() { color = 10 * gl_FragSizeEXT.x + gl_FragSizeEXT.y; }";

/* It asks for fragments of 2x4. */
static Image make_density_map(Gpu *gpu) {
    Image map = gpu_image(
        gpu, (ImageInfo){VK_FORMAT_R8G8_UNORM, TARGET_SIZE / 8, .usage = VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT});
    gpu_clear(gpu, &map, (VkClearColorValue){{0.4f, 0.2f}});
    gpu_run(gpu);
    return map;
}

START_TEST(density_map_stays_as_its_render_pass_was_recorded) {
    Gpu *gpu = start_session(GPU_ALL_DENSITY);
    Image target = gpu_image(gpu, (ImageInfo){0}), map = make_density_map(gpu);
    const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    VkAttachmentDescription attachments[] = {
        {0, target.info.format, 1, .initialLayout = general, general},
        {0, map.info.format, 1, .storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE, .initialLayout = general, general}};
    VkRenderPassFragmentDensityMapCreateInfoEXT uses_map = {
        TYPE(RENDER_PASS_FRAGMENT_DENSITY_MAP_CREATE_INFO_EXT), NULL, {1, general}};
    VkRenderPass pass =
        GPU_CREATE(gpu, RenderPass, TYPE(RENDER_PASS_CREATE_INFO), &uses_map, 0, 2, attachments, 1,
                   &(VkSubpassDescription){.colorAttachmentCount = 1, &(VkAttachmentReference){0, general}});
    VkFramebuffer framebuffer = GPU_CREATE(gpu, Framebuffer, TYPE(FRAMEBUFFER_CREATE_INFO), NULL, 0, pass, 2,
                                           (VkImageView[]){target.view, map.view}, TARGET_SIZE, TARGET_SIZE, 1);
    VkCommandBuffer early = gpu_commands(gpu, NULL, 0);
    vk.CmdBeginRenderPass(early,
                          &(VkRenderPassBeginInfo){TYPE(RENDER_PASS_BEGIN_INFO), NULL, pass, framebuffer, TARGET_AREA},
                          VK_SUBPASS_CONTENTS_INLINE);
    gpu_cover(early, gpu_pipeline(gpu, (PipelineInfo){.fragment = WRITES_SIZE, .pass = pass}));
    vk.CmdEndRenderPass(early);
    gpu_check(gpu, vk.EndCommandBuffer(early));
    submit_to(gpu, gpu->queue, 1, &early);
    gpu_clear(gpu, &map, (VkClearColorValue){{1, 1}});
    gpu_run(gpu);
    submit_to(gpu, gpu->queue, 1, &early);
    EXPECT_PASSES(finish_session(gpu), 24, 24);
}

START_TEST(subsampled_attachment_is_read_through_a_sampler) {
    Gpu *gpu = start_session(GPU_DENSITY);
    Image target = gpu_image(gpu, (ImageInfo){.flags = VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT, .has_no_transfers = true});
    Image map = make_density_map(gpu);
    VkRenderingFragmentDensityMapAttachmentInfoEXT density = {TYPE(RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_INFO_EXT),
                                                              NULL, map.view, VK_IMAGE_LAYOUT_GENERAL};
    gpu_begin_rendering(gpu->commands, &target, 0, &density);
    gpu_cover(gpu->commands,
              gpu_pipeline(
                  gpu, (PipelineInfo){.fragment = WRITES_SIZE,
                                      .flags = VK_PIPELINE_CREATE_RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_BIT_EXT}));
    vk.CmdEndRendering(gpu->commands);
    gpu_run(gpu);
    EXPECT_PASSES(finish_session(gpu), 24);
}

void add_attachment_tests(TCase *tests) {
    tcase_add_test(tests, each_sample_is_read_and_compute_state_survives);
    tcase_add_loop_test(tests, pass_over_part_of_an_attachment_keeps_the_rest, 0, 2);
    tcase_add_test(tests, transient_attachment_of_an_imageless_framebuffer);
    tcase_add_test(tests, density_map_stays_as_its_render_pass_was_recorded);
    tcase_add_test(tests, subsampled_attachment_is_read_through_a_sampler);
}
