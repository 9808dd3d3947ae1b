/* What Vulkan 1.4 demands of a device, and the parts of newer features that no scene can hold. */
#include "driver/gpu.h"

/* From "Feature Requirements" and "Limit Requirements", as far as they go beyond Vulkan 1.3. */
START_TEST(the_device_has_what_1_4_requires) {
    Gpu gpu = {0};
    gpu_open_instance(&gpu);
    VkPhysicalDeviceVulkan14Features v14 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_4_FEATURES)};
    VkPhysicalDeviceVulkan11Features v11 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES), &v14};
    vk.GetPhysicalDeviceFeatures2(gpu.physical, &(VkPhysicalDeviceFeatures2){TYPE(PHYSICAL_DEVICE_FEATURES_2), &v11});
    ck_assert(v11.samplerYcbcrConversion && v11.variablePointers && v11.variablePointersStorageBuffer);
    ck_assert(v14.globalPriorityQuery && v14.shaderSubgroupRotate && v14.shaderSubgroupRotateClustered);
    ck_assert(v14.shaderFloatControls2 && v14.shaderExpectAssume && v14.bresenhamLines && v14.indexTypeUint8);
    ck_assert(v14.vertexAttributeInstanceRateDivisor && v14.maintenance5 && v14.maintenance6 && v14.pushDescriptor);
    ck_assert(v14.dynamicRenderingLocalRead && v14.pipelineRobustness);

    VkImageLayout layouts[2];
    VkPhysicalDeviceVulkan14Properties of_14 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_4_PROPERTIES), .copySrcLayoutCount = 2,
                                                layouts};
    VkPhysicalDeviceVulkan12Properties of_12 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES), &of_14};
    VkPhysicalDeviceProperties2 all = {TYPE(PHYSICAL_DEVICE_PROPERTIES_2), &of_12};
    vk.GetPhysicalDeviceProperties2(gpu.physical, &all);
    const VkPhysicalDeviceLimits *limits = &all.properties.limits;
    ck_assert_uint_eq(VK_API_VERSION_MINOR(all.properties.apiVersion), 4);
    ck_assert(of_12.shaderSignedZeroInfNanPreserveFloat16 && of_12.shaderSignedZeroInfNanPreserveFloat32);
    ck_assert(limits->maxPushConstantsSize >= 256 && limits->maxBoundDescriptorSets >= 7 &&
              of_14.maxPushDescriptors >= 32);
    ck_assert(limits->pointSizeRange[1] >= 256 && limits->subTexelPrecisionBits >= 8 &&
              limits->maxSamplerLodBias >= 14);
    ck_assert(of_14.pCopySrcLayouts == layouts && of_14.copySrcLayoutCount == 0);
    gpu_close(&gpu);
}

START_TEST(core_names_come_with_the_version) {
    Gpu gpu = {.api_version = _i ? VK_API_VERSION_1_4 : VK_API_VERSION_1_3};
    gpu_open(&gpu);
    const char *names[] = {"vkCmdPushDescriptorSet", "vkMapMemory2", "vkCmdSetRenderingAttachmentLocations",
                           "vkCopyMemoryToImage"};
    for (size_t n = 0; n < VRS_COUNT(names); n++)
        ck_assert_int_eq(vk.GetDeviceProcAddr(gpu.device, names[n]) != NULL, _i);
    gpu_close(&gpu);
}

START_TEST(queries_count_the_primitives_that_fit_and_those_that_do_not) {
    VkPhysicalDevicePrimitivesGeneratedQueryFeaturesEXT generated = {
        TYPE(PHYSICAL_DEVICE_PRIMITIVES_GENERATED_QUERY_FEATURES_EXT), NULL, true};
    Gpu gpu = {GPU_FEEDBACK_BUFFERS, .extension = "VK_EXT_transform_feedback",
               .second_extension = "VK_EXT_primitives_generated_query",
               .extension_features = &(VkPhysicalDeviceTransformFeedbackFeaturesEXT){
                   TYPE(PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT), &generated, true}};
    gpu_open(&gpu);
    const VkQueryPool pools[] = {
        GPU_CREATE(&gpu, QueryPool, TYPE(QUERY_POOL_CREATE_INFO), NULL, 0, VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT,
                   1),
        GPU_CREATE(&gpu, QueryPool, TYPE(QUERY_POOL_CREATE_INFO), NULL, 0, VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT, 1)};
    const Image target = gpu_image(&gpu, (ImageInfo){0});
    const Buffer out = gpu_buffer(&gpu, 0), results = gpu_buffer(&gpu, 0);
    VkPipeline pipeline = gpu_pipeline(
        &gpu,
        (PipelineInfo){"layout(location = 0, xfb_offset = 0) out uint n; void main() { n = 1; gl_Position = vec4(0); }",
                       "void main() {}"});
    for (size_t n = 0; n < VRS_COUNT(pools); n++)
        vk.CmdResetQueryPool(gpu.commands, pools[n], 0, 1);
    gpu_begin_rendering(gpu.commands, &target, 0, NULL);
    for (size_t n = 0; n < VRS_COUNT(pools); n++)
        vk.CmdBeginQueryIndexedEXT(gpu.commands, pools[n], 0, 0, 0);
    gpu_cover(gpu.commands, pipeline);
    vk.CmdBindTransformFeedbackBuffersEXT(gpu.commands, 0, 1, &out.handle, &(VkDeviceSize){0},
                                          &(VkDeviceSize){7 * sizeof(uint32_t)});
    vk.CmdBeginTransformFeedbackEXT(gpu.commands, 0, 0, NULL, NULL);
    vk.CmdDraw(gpu.commands, 15, 1, 0, 0);
    vk.CmdEndTransformFeedbackEXT(gpu.commands, 0, 1, &results.handle, &(VkDeviceSize){3 * sizeof(uint32_t)});
    for (size_t n = 0; n < VRS_COUNT(pools); n++)
        vk.CmdEndQueryIndexedEXT(gpu.commands, pools[n], 0, 0);
    vk.CmdEndRendering(gpu.commands);
    for (size_t n = 0; n < VRS_COUNT(pools); n++)
        vk.CmdCopyQueryPoolResults(gpu.commands, pools[n], 0, 1, results.handle, 8 * n, 0, VK_QUERY_RESULT_WAIT_BIT);
    gpu_run(&gpu);
    EXPECT_WORDS(results.words, 2, 5, 6, 6 * sizeof(uint32_t));
    ck_assert_uint_eq(count_equal(out.words, BUFFER_WORDS, 1), 6);
    gpu_close(&gpu);
}

static VkImage planar_image(Gpu *gpu, VkFormat format) {
    VkImage image = GPU_CREATE(gpu, Image, TYPE(IMAGE_CREATE_INFO), NULL, 0, VK_IMAGE_TYPE_2D, format, {4, 2, 1}, 1, 1,
                               1, .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    VkMemoryRequirements needs;
    vk.GetImageMemoryRequirements(gpu->device, image, &needs);
    VkDeviceMemory memory;
    gpu_own(gpu,
            vk.AllocateMemory(gpu->device, &(VkMemoryAllocateInfo){TYPE(MEMORY_ALLOCATE_INFO), NULL, needs.size}, NULL,
                              &memory),
            (GpuDestroy *)vk.FreeMemory, (void *const *)&memory);
    gpu_check(gpu, vk.BindImageMemory(gpu->device, image, memory, 0));
    gpu_make_general(gpu, image, VK_IMAGE_ASPECT_COLOR_BIT);
    return image;
}

/* Red on the left and blue on the right, with the codes that ITU-R BT.709 gives them. */
START_TEST(planes_are_converted_to_rgb) {
    static const uint8_t PLANES[2][3][8] = {{{63, 63, 32, 32, 63, 63, 32, 32}, {102, 240, 240, 118}},
                                            {{63, 63, 32, 32, 63, 63, 32, 32}, {102, 240}, {240, 118}}};
    const VkFormat format = _i ? VK_FORMAT_G8_B8_R8_3PLANE_420_UNORM : VK_FORMAT_G8_B8R8_2PLANE_420_UNORM;
    Gpu gpu = {0};
    gpu_open(&gpu);
    const Buffer buffer = gpu_buffer(&gpu, 0);
    memcpy(buffer.words, PLANES[_i], sizeof PLANES[_i]);
    VkImage image = planar_image(&gpu, format);
    for (uint32_t plane = 0; plane < 2u + _i; plane++)
        vk.CmdCopyBufferToImage(
            gpu.commands, buffer.handle, image, VK_IMAGE_LAYOUT_GENERAL, 1,
            &(VkBufferImageCopy){8ul * plane, .imageSubresource = {VK_IMAGE_ASPECT_PLANE_0_BIT << plane, 0, 0, 1},
                                 .imageExtent = {plane ? 2 : 4, plane ? 1 : 2, 1}});
    gpu_barrier(gpu.commands);
    const VkSamplerYcbcrConversionInfo conversion = {
        TYPE(SAMPLER_YCBCR_CONVERSION_INFO), NULL,
        GPU_CREATE(&gpu, SamplerYcbcrConversion, TYPE(SAMPLER_YCBCR_CONVERSION_CREATE_INFO), NULL, format,
                   VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_709, VK_SAMPLER_YCBCR_RANGE_ITU_NARROW,
                   .xChromaOffset = VK_CHROMA_LOCATION_MIDPOINT, VK_CHROMA_LOCATION_MIDPOINT)};
    VkSampler sampler = GPU_CREATE(&gpu, Sampler, TYPE(SAMPLER_CREATE_INFO), &conversion,
                                   .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                   VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE);
    VkImageView view =
        GPU_CREATE(&gpu, ImageView, TYPE(IMAGE_VIEW_CREATE_INFO), &conversion, 0, image, VK_IMAGE_VIEW_TYPE_2D, format,
                   .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_ALL, &sampler},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL}};
    const Layout layout = gpu_layout(
        &gpu,
        (VkDescriptorSetLayoutCreateInfo){.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT, 2, bindings});
    gpu_bind_compute(
        &gpu, layout,
        "layout(binding = 0) uniform sampler2D planes; layout(binding = 1) buffer B { vec4 colors[]; };"
        "void main() { colors[gl_WorkGroupID.x] = textureLod(planes, vec2((gl_WorkGroupID.x + 0.5) / 4, 0.75), 0); }");
    const VkWriteDescriptorSet writes[] = {
        {TYPE(WRITE_DESCRIPTOR_SET), .descriptorCount = 1, bindings[0].descriptorType,
         &(VkDescriptorImageInfo){NULL, view, VK_IMAGE_LAYOUT_GENERAL}},
        {TYPE(WRITE_DESCRIPTOR_SET), .dstBinding = 1, 0, 1, bindings[1].descriptorType, NULL,
         &(VkDescriptorBufferInfo){buffer.handle, 0, VK_WHOLE_SIZE}}};
    vk.CmdPushDescriptorSetKHR(gpu.commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline, 0, 2, writes);
    vk.CmdDispatch(gpu.commands, 4, 1, 1);
    gpu_run(&gpu);
    float colors[4][4];
    memcpy(colors, buffer.words, sizeof colors);
    for (int x = 0; x < 4; x++)
        for (int c = 0; c < 4; c++)
            ck_assert_float_eq_tol(colors[x][c], c == 3 || c == (x < 2 ? 0 : 2), 0.005f);
    gpu_close(&gpu);
}

/* In sRGB, one half is 187.5/255. */
START_TEST(a_swapchain_is_drawn_to_in_another_format) {
    Gpu gpu = {.extension = "VK_KHR_swapchain_mutable_format"};
    gpu_open(&gpu);
    const VkHeadlessSurfaceCreateInfoEXT headless = {TYPE(HEADLESS_SURFACE_CREATE_INFO_EXT)};
    gpu_check(&gpu, vk.CreateHeadlessSurfaceEXT(gpu.instance, &headless, NULL, &gpu.surface));
    const VkFormat formats[] = {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB};
    const VkImageFormatListCreateInfo list = {TYPE(IMAGE_FORMAT_LIST_CREATE_INFO), NULL, VRS_COUNT(formats), formats};
    const VkSwapchainKHR swapchain = GPU_CREATE_WITH(
        &gpu, SwapchainKHR, CreateSwapchainKHR, VkSwapchainCreateInfoKHR, TYPE(SWAPCHAIN_CREATE_INFO_KHR), &list,
        VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR, gpu.surface, 2, formats[0], VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
        {TARGET_SIZE, TARGET_SIZE}, 1, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
        .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR, VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        VK_PRESENT_MODE_FIFO_KHR);
    VkImage images[2];
    uint32_t count, index;
    gpu_check(&gpu, vk.GetSwapchainImagesKHR(gpu.device, swapchain, &count, NULL));
    ck_assert_uint_eq(count, VRS_COUNT(images));
    gpu_check(&gpu, vk.GetSwapchainImagesKHR(gpu.device, swapchain, &count, images));
    const VkFence fence = GPU_CREATE(&gpu, Fence, TYPE(FENCE_CREATE_INFO));
    gpu_check(&gpu, vk.AcquireNextImageKHR(gpu.device, swapchain, 0, NULL, fence, &index));
    gpu_check(&gpu, vk.WaitForFences(gpu.device, 1, &fence, VK_TRUE, UINT64_MAX));

    const VkImageView view =
        GPU_CREATE(&gpu, ImageView, TYPE(IMAGE_VIEW_CREATE_INFO), .image = images[index], VK_IMAGE_VIEW_TYPE_2D,
                   formats[1], .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    gpu_make_general(&gpu, images[index], VK_IMAGE_ASPECT_COLOR_BIT);
    const VkRenderingAttachmentInfo color = {
        TYPE(RENDERING_ATTACHMENT_INFO),  NULL, view, VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .clearValue = {{{0.5f, 0, 0, 1}}}};
    vk.CmdBeginRendering(gpu.commands, &(VkRenderingInfo){TYPE(RENDERING_INFO), NULL, 0, TARGET_AREA, 1, 0, 1, &color});
    vk.CmdEndRendering(gpu.commands);
    const Image shown = {images[index], .info = {.extent = {TARGET_SIZE, TARGET_SIZE, 1}, .arrayLayers = 1}};
    ck_assert_uint_eq(count_equal(gpu_read(&gpu, &shown), TARGET_PIXELS, 0xffu << 24 | 188 << 16), TARGET_PIXELS);
    gpu_close(&gpu);
}

START_TEST(extended_usage_lends_an_image_what_its_views_can_do) {
    Gpu gpu = {0};
    gpu_open_instance(&gpu);
    const VkImageCreateFlags extended = VK_IMAGE_CREATE_EXTENDED_USAGE_BIT | VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
    const VkResult result = vk.GetPhysicalDeviceImageFormatProperties(
        gpu.physical, VK_FORMAT_R8_SNORM, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_LINEAR,
        VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR, _i ? extended : 0, &(VkImageFormatProperties){0});
    ck_assert_int_eq(result, _i ? VK_SUCCESS : VK_ERROR_FORMAT_NOT_SUPPORTED);
    gpu_close(&gpu);
}

void vrs_add_tests(TCase *tests) {
    gpu_skip_old_validation();
    tcase_add_loop_test(tests, extended_usage_lends_an_image_what_its_views_can_do, 0, 2);
    tcase_add_test(tests, the_device_has_what_1_4_requires);
    tcase_add_loop_test(tests, core_names_come_with_the_version, 0, 2);
    tcase_add_test(tests, queries_count_the_primitives_that_fit_and_those_that_do_not);
    tcase_add_loop_test(tests, planes_are_converted_to_rgb, 0, 2);
    tcase_add_test(tests, a_swapchain_is_drawn_to_in_another_format);
}
