/* Invalid usage is refused with its cause, and work that cannot be finished loses the device. */
#include "scenario.h"

static VkResult create_view(Gpu *gpu, const Image *image, VkImageViewCreateFlags flags) {
    VkImageViewCreateInfo info = {TYPE(IMAGE_VIEW_CREATE_INFO),
                                  NULL,
                                  flags,
                                  image->handle,
                                  VK_IMAGE_VIEW_TYPE_2D,
                                  image->info.format,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    VkImageView view = NULL;
    VkResult result = vk.CreateImageView(gpu->device, &info, NULL, &view);
    vk.DestroyImageView(gpu->device, view, NULL);
    return result;
}

static Image density_map(Gpu *gpu) {
    return gpu_image(gpu, (ImageInfo){VK_FORMAT_R8G8_UNORM, 4, .usage = VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT});
}

/* Ends the commands and begins them again. */
static VkResult end_commands(Gpu *gpu) {
    VkResult result = vk.EndCommandBuffer(gpu->commands);
    gpu_check(gpu, vk.BeginCommandBuffer(gpu->commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
    return result;
}

static VkResult render_with_map(Gpu *gpu, const Image *target, const Image *map) {
    VkRenderingFragmentDensityMapAttachmentInfoEXT attachment = {
        TYPE(RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_INFO_EXT), NULL, map->view};
    gpu_begin_rendering(gpu->commands, target, 0, &attachment);
    vk.CmdEndRendering(gpu->commands);
    return end_commands(gpu);
}

static VkResult create_pass(Gpu *gpu, uint32_t map, VkRenderPass *pass) {
    VkAttachmentDescription attachments[] = {{0, VK_FORMAT_R32_UINT, 1}, {0, VK_FORMAT_R8G8_UNORM, 1}};
    VkRenderPassFragmentDensityMapCreateInfoEXT uses_map = {
        TYPE(RENDER_PASS_FRAGMENT_DENSITY_MAP_CREATE_INFO_EXT), NULL, {map}};
    VkRenderPassCreateInfo info = {TYPE(RENDER_PASS_CREATE_INFO),
                                   &uses_map,
                                   0,
                                   2,
                                   attachments,
                                   1,
                                   &(VkSubpassDescription){.colorAttachmentCount = 1, &(VkAttachmentReference){0}}};
    VkResult result = vk.CreateRenderPass(gpu->device, &info, NULL, pass);
    if (result == VK_SUCCESS)
        gpu_own(gpu, result, (GpuDestroy *)vk.DestroyRenderPass, (void *const *)pass);
    return result;
}

START_TEST(map_needs_its_feature) {
    Gpu gpu = {0};
    gpu_open(&gpu);
    VkRenderPass pass;
    gpu_check(&gpu, create_pass(&gpu, VK_ATTACHMENT_UNUSED, &pass));
    gpu_expect_refusal(&gpu, create_pass(&gpu, 1, &pass), "must be VK_ATTACHMENT_UNUSED");
    gpu_expect_refusal(&gpu, create_pass(&gpu, 2, &pass), "does not exist");
    Image target = gpu_image(&gpu, (ImageInfo){0}), map = density_map(&gpu);
    gpu_expect_refusal(&gpu, render_with_map(&gpu, &target, &map), "needs the feature fragmentDensityMap");
    gpu_close(&gpu);
}

START_TEST(read_times_need_their_features) {
    const VkImageViewCreateFlags dynamic = VK_IMAGE_VIEW_CREATE_FRAGMENT_DENSITY_MAP_DYNAMIC_BIT_EXT;
    const VkImageViewCreateFlags deferred = VK_IMAGE_VIEW_CREATE_FRAGMENT_DENSITY_MAP_DEFERRED_BIT_EXT;
    const struct {
        uint32_t features;
        VkImageViewCreateFlags accepted, refused;
        const char *vuid;
    } cases[] = {{GPU_DENSITY | GPU_DEFERRED_MAP, deferred, dynamic, "02572"},
                 {GPU_DENSITY | GPU_DYNAMIC_MAP, dynamic, deferred, "03567"},
                 {GPU_ALL_DENSITY, 0, dynamic | deferred, "03568"}};
    Gpu gpu = {cases[_i].features};
    gpu_open(&gpu);
    Image map = density_map(&gpu);
    gpu_check(&gpu, create_view(&gpu, &map, cases[_i].accepted));
    gpu_expect_refusal(&gpu, create_view(&gpu, &map, cases[_i].refused), cases[_i].vuid);
    gpu_close(&gpu);
}

START_TEST(attachments_must_be_subsampled_without_that_feature) {
    Gpu gpu = {GPU_DENSITY};
    gpu_open(&gpu);
    Image plain = gpu_image(&gpu, (ImageInfo){0}),
          subsampled = gpu_image(&gpu, (ImageInfo){.flags = VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT}),
          map = density_map(&gpu);
    gpu_check(&gpu, render_with_map(&gpu, &subsampled, &map));
    gpu_expect_refusal(&gpu, render_with_map(&gpu, &plain, &map), "fragmentDensityMapNonSubsampledImages");
    gpu_expect_refusal(&gpu, render_with_map(&gpu, &subsampled, &plain), "use R8G8_UNORM");
    VkFramebufferCreateInfo info = {TYPE(FRAMEBUFFER_CREATE_INFO),         NULL,        0,           NULL, 2,
                                    (VkImageView[]){plain.view, map.view}, TARGET_SIZE, TARGET_SIZE, 1};
    gpu_check(&gpu, create_pass(&gpu, 1, &info.renderPass));
    gpu_expect_refusal(&gpu, vk.CreateFramebuffer(gpu.device, &info, NULL, &(VkFramebuffer){0}), "02553");
    gpu_close(&gpu);
}

START_TEST(subsampled_images_and_samplers_are_limited) {
    Gpu gpu = {GPU_ALL_DENSITY};
    gpu_open(&gpu);
    Image image = gpu_image(&gpu, (ImageInfo){.flags = VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT});
    VkBufferImageCopy texel = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {1, 1, 1}};
    vk.CmdCopyImageToBuffer(gpu.commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, gpu_buffer(&gpu, 0).handle, 1, &texel);
    gpu_expect_refusal(&gpu, end_commands(&gpu), "cannot be copied");
    image.info.mipLevels = 2;
    gpu_expect_refusal(&gpu, vk.CreateImage(gpu.device, &image.info, NULL, &(VkImage){0}), "has one level");
    VkSamplerCreateInfo repeats = {TYPE(SAMPLER_CREATE_INFO), .flags = VK_SAMPLER_CREATE_SUBSAMPLED_BIT_EXT};
    gpu_expect_refusal(&gpu, vk.CreateSampler(gpu.device, &repeats, NULL, &(VkSampler){0}), "02577");
    gpu_close(&gpu);
}

START_TEST(device_gets_only_what_is_offered) {
    Gpu gpu = {0};
    gpu_open_instance(&gpu);
    VkPhysicalDeviceFragmentShadingRateFeaturesKHR rates = {TYPE(PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_FEATURES_KHR),
                                                            .attachmentFragmentShadingRate = true};
    VkPhysicalDeviceFragmentDensityMapFeaturesEXT both = {TYPE(PHYSICAL_DEVICE_FRAGMENT_DENSITY_MAP_FEATURES_EXT),
                                                          &rates, true};
    const struct {
        VkDeviceCreateInfo info;
        const char *cause;
    } cases[] = {{{.pNext = &both}, "not both"},
                 {{.pEnabledFeatures = &(VkPhysicalDeviceFeatures){.sparseBinding = true}}, "number 45 of"},
                 {{.enabledExtensionCount = 1, (const char *[]){"VK_KHR_ray_query"}}, "VK_KHR_ray_query"}};
    for (size_t i = 0; i < VRS_COUNT(cases); i++)
        gpu_expect_refusal(&gpu, vk.CreateDevice(gpu.physical, &cases[i].info, NULL, &(VkDevice){0}), cases[i].cause);
    gpu_close(&gpu);
}

START_TEST(ranges_stay_inside_their_resources) {
    Gpu gpu = {0};
    gpu_open(&gpu);
    Image small = gpu_image(&gpu, (ImageInfo){.size = TARGET_SIZE - 1});
    gpu_begin_rendering(gpu.commands, &small, 0, NULL);
    vk.CmdEndRendering(gpu.commands);
    gpu_expect_refusal(&gpu, end_commands(&gpu), "does not fit an attachment of 31x31");
    vk.CmdPushConstants(gpu.commands, NULL, VK_SHADER_STAGE_ALL, UINT32_MAX - 3, 8, &gpu);
    gpu_expect_refusal(&gpu, end_commands(&gpu), "maxPushConstantsSize");

    Buffer buffer = gpu_buffer(&gpu, 0x10000);
    VkBufferOpaqueCaptureAddressCreateInfo taken = {TYPE(BUFFER_OPAQUE_CAPTURE_ADDRESS_CREATE_INFO), NULL, 0xff00};
    VkBufferCreateInfo overlaps = {TYPE(BUFFER_CREATE_INFO), &taken, 0, 0x101,
                                   VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    gpu_expect_refusal(&gpu, vk.CreateBuffer(gpu.device, &overlaps, NULL, &(VkBuffer){0}), "are not free");
    vk.CmdFillBuffer(gpu.commands, buffer.handle, 4 * (BUFFER_WORDS - 1), 1 << 20, 5);
    gpu_run(&gpu);
    ck_assert_uint_eq(count_equal(buffer.words, BUFFER_WORDS, 5), 1);
    gpu_close(&gpu);
}

START_TEST(unsupported_shader_is_named) {
    Gpu gpu = {0};
    gpu_open(&gpu);
    VkComputePipelineCreateInfo info = {
        TYPE(COMPUTE_PIPELINE_CREATE_INFO),
        .stage =
            gpu_stage(&gpu, VK_SHADER_STAGE_COMPUTE_BIT,
                      "#extension GL_EXT_shader_atomic_int64 : require\n#extension GL_ARB_gpu_shader_int64 : require\n"
                      "shared uint64_t f; void main() { atomicAdd(f, 1ul); }"),
        gpu_layout(&gpu, (VkDescriptorSetLayoutCreateInfo){0}).pipeline};
    gpu_expect_refusal(&gpu, vk.CreateComputePipelines(gpu.device, NULL, 1, &info, NULL, &(VkPipeline){0}),
                       "Int64Atomics");
    gpu_close(&gpu);
}

START_TEST(failed_work_loses_the_device) {
    Gpu gpu = {0};
    gpu_open(&gpu);
    VkFence fence = GPU_CREATE(&gpu, Fence, TYPE(FENCE_CREATE_INFO));
    vk.CmdDraw(gpu.commands, 3, 1, 0, 0);
    gpu_check(&gpu, vk.EndCommandBuffer(gpu.commands));
    gpu_check(&gpu, vk.QueueSubmit(gpu.queue, 1,
                                   &(VkSubmitInfo){TYPE(SUBMIT_INFO), .commandBufferCount = 1, &gpu.commands}, fence));
    gpu_expect_refusal(&gpu, vk.WaitForFences(gpu.device, 1, &fence, VK_TRUE, UINT64_MAX),
                       "a draw needs a render pass");
    ck_assert_int_eq(vk.QueueSubmit(gpu.queue, 0, NULL, NULL), VK_ERROR_DEVICE_LOST);
    gpu_close(&gpu);
}

static void take_attachment_rate(VkGraphicsPipelineCreateInfo *create) {
    VkPipelineFragmentShadingRateStateCreateInfoKHR *rate = (void *)((VkBaseOutStructure *)create->pNext)->pNext;
    rate->combinerOps[1] = VK_FRAGMENT_SHADING_RATE_COMBINER_OP_REPLACE_KHR;
    create->flags |= VK_PIPELINE_CREATE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR;
}

/* Invalid without the feature, but the conformance suite does it. */
START_TEST(the_extension_maintenance7_is_enough_for_a_small_rate_image) {
    enum { TEXEL = 8, RATE_2X2 = 5 };
    Gpu gpu = {.extension = "VK_KHR_maintenance7", .has_rate_attachments = true};
    gpu_open(&gpu);
    const Image target = gpu_image(&gpu, (ImageInfo){0});
    const Image rates = gpu_image(
        &gpu, (ImageInfo){VK_FORMAT_R8_UINT, 1, .usage = VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR});
    gpu_clear(&gpu, &rates, (VkClearColorValue){.uint32 = {RATE_2X2}});
    VkPipeline pipeline = gpu_pipeline(
        &gpu,
        (PipelineInfo){.fragment = "#extension GL_EXT_fragment_shading_rate : require\n"
                                   "layout(location = 0) out uint color; void main() { color = gl_ShadingRateEXT; }",
                       .rate = {1, 1},
                       .edit = take_attachment_rate});
    gpu_begin_rendering(
        gpu.commands, &target, 0,
        &(VkRenderingFragmentShadingRateAttachmentInfoKHR){TYPE(RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR),
                                                           NULL,
                                                           rates.view,
                                                           VK_IMAGE_LAYOUT_GENERAL,
                                                           {TEXEL, TEXEL}});
    vk.CmdBindPipeline(gpu.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vk.CmdDraw(gpu.commands, 3, 1, 0, 0);
    vk.CmdEndRendering(gpu.commands);
    ck_assert_uint_eq(count_equal(gpu_read(&gpu, &target), TARGET_PIXELS, RATE_2X2), TEXEL * TEXEL);
    gpu_close(&gpu);
}

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, the_extension_maintenance7_is_enough_for_a_small_rate_image);
    tcase_add_test(tests, map_needs_its_feature);
    tcase_add_loop_test(tests, read_times_need_their_features, 0, 3);
    tcase_add_test(tests, attachments_must_be_subsampled_without_that_feature);
    tcase_add_test(tests, subsampled_images_and_samplers_are_limited);
    tcase_add_test(tests, device_gets_only_what_is_offered);
    tcase_add_test(tests, ranges_stay_inside_their_resources);
    tcase_add_test(tests, unsupported_shader_is_named);
    tcase_add_test(tests, failed_work_loses_the_device);
}
