/* VK_KHR_maintenance5, in the order of its appendix. Debian 12's validation layer does not know it. */
#include "scenario.h"
#include "support/glsl.h"
#include "support/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <vrsref/play.h>

static Gpu gpu;
static VkPhysicalDeviceMaintenance5FeaturesKHR features = {TYPE(PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES_KHR), NULL,
                                                           true};

static void open_at(uint32_t api_version) {
    gpu = (Gpu){.extension = VK_KHR_MAINTENANCE_5_EXTENSION_NAME, &features, api_version};
    gpu_open(&gpu);
}

static void close_gpu(void) {
    gpu_close(&gpu);
    gpu = (Gpu){0};
}

static VkPhysicalDeviceMaintenance5PropertiesKHR properties(void) {
    VkPhysicalDeviceMaintenance5PropertiesKHR own = {TYPE(PHYSICAL_DEVICE_MAINTENANCE_5_PROPERTIES_KHR)};
    vk.GetPhysicalDeviceProperties2(gpu.physical,
                                    &(VkPhysicalDeviceProperties2){TYPE(PHYSICAL_DEVICE_PROPERTIES_2), &own});
    return own;
}

static uint32_t count_covered(PipelineInfo info) {
    const Image target = gpu_image(&gpu, (ImageInfo){0});
    gpu_begin_rendering(gpu.commands, &target, 0, NULL);
    gpu_cover(gpu.commands, gpu_pipeline(&gpu, info));
    vk.CmdEndRendering(gpu.commands);
    return count_equal(gpu_read(&gpu, &target), TARGET_PIXELS, 1);
}

START_TEST(a_scene_draws_to_the_new_formats_with_bounded_indices) {
    static const struct {
        const char *format;
        uint8_t texel[2];
        size_t bytes;
    } cases[] = {{"A8_UNORM", {0x66}, 1}, {"A1B5G5R5_UNORM_PACK16", {0x1f, 0x18}, 2}};
    char top[400];
    snprintf(top, sizeof top,
             "{'features': {'maintenance5': true}, 'images': {'color': {'format': '%s', 'extent': [32, 32]}},"
             "'buffers': {'indices': {'data': {'uint32': [0, 1, 2]}}}}",
             cases[_i / 2].format);
    char pass[400];
    snprintf(pass, sizeof pass,
             "{'commands': [{'cmd': 'vkCmdBindPipeline', 'pipeline': 'main'},"
             "{'cmd': 'vkCmdBindIndexBuffer2KHR', 'buffer': 'indices', 'size': %d, 'indexType': 'UINT32'},"
             "{'cmd': 'vkCmdDrawIndexed', 'indexCount': 3}]}",
             _i % 2 ? 12 : 8);
    const char *path = test_write_scene(top, pass);
    test_write_text("white.frag",
                    "#version 450\nlayout(location = 0) out vec4 color; void main() { color = vec4(1, 0, 0.2, 0.4); }");
    VrsError error;
    VrsScene *scene = test_open_scene(path);
    VrsPlayer *player = vrs_player_create(scene, NULL, &error);
    ck_assert_msg(player && vrs_player_play(player, 0, NULL, &error), "%s", error.message);
    const VrsPicture *picture = vrs_player_read(player, 0, &error);
    ck_assert_int_eq(memcmp(picture->texels, cases[_i / 2].texel, cases[_i / 2].bytes) == 0, _i % 2);
    vrs_player_destroy(player);
    vrs_scene_close(scene);
}

START_TEST(hiding_it_hides_its_formats) {
    setenv("VRSREF_WITHOUT", _i ? "VK_KHR_maintenance5" : "", true);
    gpu_open_instance(&gpu);
    VkFormatProperties support;
    vk.GetPhysicalDeviceFormatProperties(gpu.physical, VK_FORMAT_A8_UNORM_KHR, &support);
    ck_assert((support.optimalTilingFeatures == 0) == _i && (support.bufferFeatures == 0) == _i);
    unsetenv("VRSREF_WITHOUT");
}

static void mask_one_sample(VkGraphicsPipelineCreateInfo *create) {
    static const VkSampleMask mask = 0xe;
    ((VkPipelineMultisampleStateCreateInfo *)create->pMultisampleState)->pSampleMask = &mask;
}

START_TEST(early_tests_count_samples_after_the_mask_and_before_the_shader) {
    open_at(0);
    ck_assert(properties().earlyFragmentMultisampleCoverageAfterSampleCounting &&
              properties().earlyFragmentSampleMaskTestBeforeSampleCounting);
    const Image target = gpu_image(&gpu, (ImageInfo){.samples = 4});
    const VkQueryPool pool = GPU_CREATE(&gpu, QueryPool, TYPE(QUERY_POOL_CREATE_INFO), .queryCount = 1);
    vk.CmdResetQueryPool(gpu.commands, pool, 0, 1);
    gpu_begin_rendering(gpu.commands, &target, 0, NULL);
    vk.CmdBeginQuery(gpu.commands, pool, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    gpu_cover(
        gpu.commands,
        gpu_pipeline(
            &gpu, (PipelineInfo){.fragment = "layout(early_fragment_tests) in; void main() { gl_SampleMask[0] = 2; }",
                                 .samples = 4,
                                 .edit = mask_one_sample}));
    vk.CmdEndQuery(gpu.commands, pool, 0);
    vk.CmdEndRendering(gpu.commands);
    gpu_run(&gpu);
    uint32_t count;
    gpu_check(&gpu, vk.GetQueryPoolResults(gpu.device, pool, 0, 1, sizeof count, &count, sizeof count, 0));
    ck_assert_uint_eq(count, 3 * TARGET_PIXELS);
}

START_TEST(core_commands_end_at_the_version_asked_for) {
    static const char *const since[] = {"vkCmdDraw", "vkGetDeviceQueue2", "vkCmdDrawIndirectCount", "vkQueueSubmit2"};
    open_at(VK_MAKE_API_VERSION(0, 1, _i, 0));
    for (int minor = 0; minor < 4; minor++)
        ck_assert_int_eq(vk.GetDeviceProcAddr(gpu.device, since[minor]) != NULL, minor <= _i);
    ck_assert(vk.GetDeviceProcAddr(gpu.device, "vkCmdBindIndexBuffer2KHR"));
}

static void as_points(VkGraphicsPipelineCreateInfo *create) {
    ((VkPipelineInputAssemblyStateCreateInfo *)create->pInputAssemblyState)->topology =
        VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
}

static void as_corners(VkGraphicsPipelineCreateInfo *create) {
    ((VkPipelineRasterizationStateCreateInfo *)create->pRasterizationState)->polygonMode = VK_POLYGON_MODE_POINT;
}

START_TEST(points_have_size_one_unless_it_is_written) {
#define CORNERS "gl_Position = vec4(gl_VertexIndex == 1 ? 0.51 : 0.01, gl_VertexIndex == 2 ? 0.51 : 0.01, 0, 1);"
    open_at(0);
    ck_assert_uint_eq(count_covered((PipelineInfo){"void main() {" CORNERS "}", ONE_SHADER, .edit = as_points}), 3);
    ck_assert(properties().polygonModePointSize);
    ck_assert_uint_eq(
        count_covered((PipelineInfo){"void main() { gl_PointSize = 2;" CORNERS "}", ONE_SHADER, .edit = as_corners}),
        3 * 4);
}

static VkShaderModuleCreateInfo chained_code = {TYPE(SHADER_MODULE_CREATE_INFO)};

static void chain_the_fragment_code(VkGraphicsPipelineCreateInfo *create) {
    VkPipelineShaderStageCreateInfo *stage = (VkPipelineShaderStageCreateInfo *)&create->pStages[1];
    stage->module = VK_NULL_HANDLE;
    stage->pNext = &chained_code;
}

START_TEST(code_may_be_chained_in_place_of_a_module) {
    open_at(0);
    const TestSpirv code = test_compile_glsl(VK_SHADER_STAGE_FRAGMENT_BIT, "#version 450\n" ONE_SHADER, false);
    chained_code.pCode = code.words;
    chained_code.codeSize = code.bytes;
    ck_assert_uint_eq(count_covered((PipelineInfo){.fragment = "void main() {}", .edit = chain_the_fragment_code}),
                      TARGET_PIXELS);
    free(code.words);
}

START_TEST(swizzle_one_of_depth_and_stencil_is_one) {
    open_at(0);
    ck_assert(properties().depthStencilSwizzleOneSupport);
    const Image image = gpu_image(&gpu, (ImageInfo){VK_FORMAT_D24_UNORM_S8_UINT, .usage = VK_IMAGE_USAGE_SAMPLED_BIT});
    const VkDescriptorImageInfo texture = {
        GPU_CREATE(&gpu, Sampler, TYPE(SAMPLER_CREATE_INFO)),
        GPU_CREATE(&gpu, ImageView, TYPE(IMAGE_VIEW_CREATE_INFO), .image = image.handle, VK_IMAGE_VIEW_TYPE_2D,
                   image.info.format, {.g = VK_COMPONENT_SWIZZLE_ONE},
                   {_i ? VK_IMAGE_ASPECT_STENCIL_BIT : VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1}),
        VK_IMAGE_LAYOUT_GENERAL};
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    const Layout layout = gpu_layout(
        &gpu,
        (VkDescriptorSetLayoutCreateInfo){.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
                                          1,
                                          &(VkDescriptorSetLayoutBinding){0, type, 1, VK_SHADER_STAGE_FRAGMENT_BIT}});
    vk.CmdPushDescriptorSetKHR(
        gpu.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, 0, 1,
        &(VkWriteDescriptorSet){TYPE(WRITE_DESCRIPTOR_SET), .descriptorCount = 1, type, &texture});
#define READS_GREEN(sampler)                                                                                           \
    "layout(binding = 0) uniform " sampler " s; layout(location = 0) out uint color;"                                  \
    "void main() { color = uint(texture(s, vec2(0)).g == 1); }"
    ck_assert_uint_eq(
        count_covered((PipelineInfo){.fragment = _i ? READS_GREEN("usampler2D") : READS_GREEN("sampler2D"), layout}),
        TARGET_PIXELS);
}

START_TEST(queries_need_no_object) {
    open_at(0);
    VkExtent2D granularity = {0};
    vk.GetRenderingAreaGranularityKHR(gpu.device, &(VkRenderingAreaInfoKHR){TYPE(RENDERING_AREA_INFO_KHR)},
                                      &granularity);
    ck_assert(granularity.width == 1 && granularity.height == 1);
    const Image image = gpu_image(&gpu, (ImageInfo){.layers = 3});
    const VkImageSubresource2KHR last = {TYPE(IMAGE_SUBRESOURCE_2_EXT), NULL, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 2}};
    VkSubresourceLayout2KHR of_image = {TYPE(SUBRESOURCE_LAYOUT_2_EXT)}, of_info = of_image;
    vk.GetImageSubresourceLayout2KHR(gpu.device, image.handle, &last, &of_image);
    vk.GetDeviceImageSubresourceLayoutKHR(
        gpu.device,
        &(VkDeviceImageSubresourceInfoKHR){TYPE(DEVICE_IMAGE_SUBRESOURCE_INFO_KHR), NULL, &image.info, &last},
        &of_info);
    ck_assert_uint_ge(of_image.subresourceLayout.offset, sizeof(uint32_t[2][TARGET_PIXELS]));
    ck_assert_mem_eq(&of_info.subresourceLayout, &of_image.subresourceLayout, sizeof(VkSubresourceLayout));
    if (gpu_validates()) /* the older query is meant for linear images */
        return;
    VkSubresourceLayout older;
    vk.GetImageSubresourceLayout(gpu.device, image.handle, &last.imageSubresource, &older);
    ck_assert_mem_eq(&of_image.subresourceLayout, &older, sizeof older);
}

START_TEST(transfers_take_the_remaining_layers) {
    open_at(0);
    const Image source = gpu_image(&gpu, (ImageInfo){.layers = 3}), target = gpu_image(&gpu, (ImageInfo){.layers = 4});
    gpu_clear(&gpu, &source, (VkClearColorValue){.uint32 = {7}});
    gpu_clear(&gpu, &target, (VkClearColorValue){0});
    const VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
    const VkImageSubresourceLayers from = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, VK_REMAINING_ARRAY_LAYERS},
                                   to = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 2, VK_REMAINING_ARRAY_LAYERS};
    const VkOffset3D end = {TARGET_SIZE, TARGET_SIZE, 1};
    if (_i)
        vk.CmdBlitImage(gpu.commands, source.handle, layout, target.handle, layout, 1,
                        &(VkImageBlit){from, {{0}, end}, to, {{0}, end}}, VK_FILTER_NEAREST);
    else
        vk.CmdCopyImage(gpu.commands, source.handle, layout, target.handle, layout, 1,
                        &(VkImageCopy){from, {0}, to, {0}, source.info.extent});
    const uint32_t *texels = gpu_read(&gpu, &target);
    ck_assert_uint_eq(count_equal(texels, 2 * TARGET_PIXELS, 0), 2 * TARGET_PIXELS);
    ck_assert_uint_eq(count_equal(texels, 4 * TARGET_PIXELS, 7), 2 * TARGET_PIXELS);
}

START_TEST(a_line_of_texels_is_copied_between_images_of_any_type) {
    open_at(0);
    const Image source = gpu_image(&gpu, (ImageInfo){0}), target = gpu_image(&gpu, (ImageInfo){0});
    gpu_clear(&gpu, &source, (VkClearColorValue){.uint32 = {7}});
    gpu_clear(&gpu, &target, (VkClearColorValue){0});
    const VkImage line =
        GPU_CREATE(&gpu, Image, TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_1D, VK_FORMAT_R32_UINT, {8, 1, 1},
                   1, 1, 1, .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    VkDeviceMemory memory;
    gpu_own(&gpu,
            vk.AllocateMemory(gpu.device, &(VkMemoryAllocateInfo){TYPE(MEMORY_ALLOCATE_INFO), NULL, 1 << 16}, NULL,
                              &memory),
            (GpuDestroy *)vk.FreeMemory, (void *const *)&memory);
    gpu_check(&gpu, vk.BindImageMemory(gpu.device, line, memory, 0));
    gpu_make_general(&gpu, line, VK_IMAGE_ASPECT_COLOR_BIT);
    const VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
    const VkImageSubresourceLayers all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    vk.CmdCopyImage(gpu.commands, source.handle, layout, line, layout, 1,
                    &(VkImageCopy){all, {1, 2}, all, {0}, {8, 1, 1}});
    vk.CmdCopyImage(gpu.commands, line, layout, target.handle, layout, 1,
                    &(VkImageCopy){all, {0}, all, {0, 1}, {8, 1, 1}});
    const uint32_t *texels = gpu_read(&gpu, &target);
    ck_assert(count_equal(texels + TARGET_SIZE, 8, 7) == 8 && count_equal(texels, TARGET_PIXELS, 7) == 8);
}

START_TEST(a_lost_device_stays_lost) {
    open_at(0);
    gpu_check(&gpu, vk.CreateHeadlessSurfaceEXT(
                        gpu.instance, &(VkHeadlessSurfaceCreateInfoEXT){TYPE(HEADLESS_SURFACE_CREATE_INFO_EXT)}, NULL,
                        &gpu.surface));
    const VkSwapchainKHR swapchain = GPU_CREATE_WITH(&gpu, SwapchainKHR, CreateSwapchainKHR, VkSwapchainCreateInfoKHR,
                                                     TYPE(SWAPCHAIN_CREATE_INFO_KHR), .surface = gpu.surface, 2,
                                                     VK_FORMAT_B8G8R8A8_UNORM, 0, {2, 1}, 1);
    const VkFence fence = GPU_CREATE(&gpu, Fence, TYPE(FENCE_CREATE_INFO), .flags = VK_FENCE_CREATE_SIGNALED_BIT);
    const VkEvent event = GPU_CREATE(&gpu, Event, TYPE(EVENT_CREATE_INFO));
    const VkQueryPool pool = GPU_CREATE(&gpu, QueryPool, TYPE(QUERY_POOL_CREATE_INFO), .queryCount = 1);
    vk.CmdDraw(gpu.commands, 3, 1, 0, 0); /* outside a pass */
    gpu_check(&gpu, vk.EndCommandBuffer(gpu.commands));
    vk.QueueSubmit(gpu.queue, 1, &(VkSubmitInfo){TYPE(SUBMIT_INFO), .commandBufferCount = 1, &gpu.commands}, NULL);
    ck_assert_int_eq(vk.QueueWaitIdle(gpu.queue), VK_ERROR_DEVICE_LOST);
    uint32_t word = 0;
    const VkResult results[] = {
        vk.GetFenceStatus(gpu.device, fence),
        vk.WaitForFences(gpu.device, 1, &fence, true, 0),
        vk.GetEventStatus(gpu.device, event),
        vk.GetQueryPoolResults(gpu.device, pool, 0, 1, sizeof word, &word, sizeof word, 0),
        vk.AcquireNextImageKHR(gpu.device, swapchain, 0, NULL, fence, &word),
        vk.QueuePresentKHR(gpu.queue,
                           &(VkPresentInfoKHR){TYPE(PRESENT_INFO_KHR), .swapchainCount = 1, &swapchain, &word}),
        vk.QueueSubmit(gpu.queue, 0, NULL, NULL),
        vk.DeviceWaitIdle(gpu.device)};
    for (size_t i = 0; i < VRS_COUNT(results); i++)
        ck_assert_msg(results[i] == VK_ERROR_DEVICE_LOST, "call %zu gave %d", i, results[i]);
}

START_TEST(wide_flags_replace_the_narrow_ones) {
    open_at(0);
    const VkBufferUsageFlags2CreateInfoKHR usage = {TYPE(BUFFER_USAGE_FLAGS_2_CREATE_INFO_KHR), NULL,
                                                    VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    const VkBuffer buffer = GPU_CREATE(&gpu, Buffer, TYPE(BUFFER_CREATE_INFO), &usage, .size = 64);
    const VkMemoryAllocateFlagsInfo addressed = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO), NULL,
                                                 VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo room = {TYPE(MEMORY_ALLOCATE_INFO), &addressed, 1 << 16};
    VkDeviceMemory memory;
    gpu_own(&gpu, vk.AllocateMemory(gpu.device, &room, NULL, &memory), (GpuDestroy *)vk.FreeMemory,
            (void *const *)&memory);
    gpu_check(&gpu, vk.BindBufferMemory(gpu.device, buffer, memory, 0));
    ck_assert(vk.GetBufferDeviceAddress(gpu.device,
                                        &(VkBufferDeviceAddressInfo){TYPE(BUFFER_DEVICE_ADDRESS_INFO), NULL, buffer}));
    const VkPipelineCreateFlags fail = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    const VkPipelineCreateFlags2CreateInfoKHR flags = {TYPE(PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR), NULL,
                                                       _i ? fail : 0};
    const VkComputePipelineCreateInfo info = {
        TYPE(COMPUTE_PIPELINE_CREATE_INFO), &flags, _i ? 0 : fail,
        gpu_stage(&gpu, VK_SHADER_STAGE_COMPUTE_BIT, "layout(local_size_x = 1) in; void main() {}"),
        gpu_layout(&gpu, (VkDescriptorSetLayoutCreateInfo){0}).pipeline};
    VkPipeline pipeline;
    ck_assert_int_eq(vk.CreateComputePipelines(gpu.device, NULL, 1, &info, NULL, &pipeline),
                     _i ? VK_PIPELINE_COMPILE_REQUIRED : VK_SUCCESS);
    vk.DestroyPipeline(gpu.device, pipeline, NULL);
}

START_TEST(unknown_values_are_unsupported) {
    gpu_open_instance(&gpu);
    enum { UNKNOWN = 1 << 30 };
    VkImageFormatProperties limits;
    const VkResult result = vk.GetPhysicalDeviceImageFormatProperties(
        gpu.physical, _i == 1 ? UNKNOWN : VK_FORMAT_R8_UNORM, _i == 2 ? UNKNOWN : VK_IMAGE_TYPE_2D,
        _i == 3 ? UNKNOWN : VK_IMAGE_TILING_OPTIMAL, _i == 4 ? UNKNOWN : VK_IMAGE_USAGE_SAMPLED_BIT,
        _i == 5 ? UNKNOWN : 0, &limits);
    ck_assert_int_eq(result, _i ? VK_ERROR_FORMAT_NOT_SUPPORTED : VK_SUCCESS);
}

void vrs_add_tests(TCase *tests) {
    gpu_skip_old_validation();
    tcase_add_checked_fixture(tests, NULL, close_gpu);
    tcase_add_loop_test(tests, a_scene_draws_to_the_new_formats_with_bounded_indices, 0, 4);
    tcase_add_test(tests, early_tests_count_samples_after_the_mask_and_before_the_shader);
    tcase_add_test(tests, points_have_size_one_unless_it_is_written);
    tcase_add_test(tests, code_may_be_chained_in_place_of_a_module);
    tcase_add_loop_test(tests, swizzle_one_of_depth_and_stencil_is_one, 0, 2);
    tcase_add_test(tests, queries_need_no_object);
    tcase_add_loop_test(tests, transfers_take_the_remaining_layers, 0, 2);
    tcase_add_test(tests, a_line_of_texels_is_copied_between_images_of_any_type);
    tcase_add_loop_test(tests, wide_flags_replace_the_narrow_ones, 1, 2);
    tcase_add_loop_test(tests, unknown_values_are_unsupported, 0, 6);
    if (gpu_validates()) /* the rest break a rule or earn a warning on purpose */
        return;
    tcase_add_loop_test(tests, hiding_it_hides_its_formats, 0, 2);
    tcase_add_loop_test(tests, core_commands_end_at_the_version_asked_for, 0, 4);
    tcase_add_test(tests, a_lost_device_stays_lost);
    tcase_add_loop_test(tests, wide_flags_replace_the_narrow_ones, 0, 1);
}
