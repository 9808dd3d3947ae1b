/* `vrsref run --without`, and the variable VRSREF_WITHOUT behind it. */
#include "gpu.h"

#include "support/command.h"

#include <stdlib.h>

/* The lines of vulkaninfo that name an extension or a true feature, as " NAME" each. */
#define OFFERED(options)                                                                                               \
    TEST_VRSREF " run " options " -- " TEST_SYSTEM_PROGRAM                                                             \
                "vulkaninfo 2>/dev/null | awk '/^[^\\t=-]/ { on = /Features/ }"                                        \
                " $2 == \":\" && $3 == \"extension\" || on && $3 == \"true\" { print $1 }' | LC_ALL=C sort -u"

START_TEST(a_name_takes_what_depends_on_it_and_no_more) {
    static const char *const cases[][2] = {
        {"shaderInt64, ,wideLines,", "shaderInt64 wideLines"},
        {"VK_EXT_sample_locations", "VK_EXT_sample_locations"},
        {"attachmentFragmentShadingRate", "attachmentFragmentShadingRate"},
        {"pipelineFragmentShadingRate",
         "VK_KHR_fragment_shading_rate VK_NV_fragment_shading_rate_enums attachmentFragmentShadingRate "
         "pipelineFragmentShadingRate primitiveFragmentShadingRate primitiveFragmentShadingRateMeshShader"},
        {"VK_KHR_multiview",
         "VK_KHR_multiview multiview multiviewGeometryShader multiviewMeshShader multiviewTessellationShader"},
        {"runtimeDescriptorArray", "VK_EXT_descriptor_indexing descriptorIndexing runtimeDescriptorArray"},
        {"fragmentShaderPixelInterlock", "fragmentShaderPixelInterlock"},
        {"fragmentShaderPixelInterlock,fragmentShaderSampleInterlock",
         "VK_EXT_fragment_shader_interlock fragmentShaderPixelInterlock fragmentShaderSampleInterlock"},
        {"VK_KHR_xcb_surface", "VK_KHR_xcb_surface"},
    };
    const TestRun run = test_run("unset DISPLAY; all=$(%s); echo \"[$(echo \"$all\" | grep -vxF \"$(" OFFERED(
                                     "--without '%s'") ")\" | xargs)]\" | tr -d '\\n'",
                                 OFFERED(""), cases[_i][0]);
    ck_assert_int_eq(run.status, 0);
    ck_assert_msg(strlen(run.output) == strlen(cases[_i][1]) + 2 && strstr(run.output, cases[_i][1]), "%s hides %s",
                  cases[_i][0], run.output);
}

START_TEST(an_unknown_name_stops_the_run_before_it_starts) {
    const TestRun run = test_run(TEST_VRSREF " run --without logicOp,multiveiw -- echo started");
    test_expect(run, 2, "no extension or feature \"multiveiw\"; did you mean \"multiview\"?");
    ck_assert_ptr_null(strstr(run.output, "started"));
    test_expect(test_run("VRSREF_WITHOUT=VK_nothing " TEST_VRSREF " run -- true"), 2, "\"VK_nothing\"");
    test_expect(test_run(TEST_VRSREF " run --without logicOp --without wideLines -- true"), 2, "commas");
}

static VkResult create_device(Gpu *gpu, const void *features, const char *extension) {
    const VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), features, .enabledExtensionCount = extension != NULL,
                                     .ppEnabledExtensionNames = &extension};
    VkDevice device = NULL;
    const VkResult result = vk.CreateDevice(gpu->physical, &info, NULL, &device);
    vk.DestroyDevice(device, NULL);
    return result;
}

START_TEST(what_is_hidden_cannot_be_enabled_or_used) {
    setenv("VRSREF_WITHOUT", "VK_KHR_timeline_semaphore,VK_EXT_fragment_density_map,textureCompressionASTC_LDR", 1);
    Gpu gpu = {0};
    gpu_open_instance(&gpu);
    unsetenv("VRSREF_WITHOUT");
    VkPhysicalDeviceVulkan12Features core = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), .hostQueryReset = true};
    ck_assert_int_eq(create_device(&gpu, &core, "VK_KHR_swapchain"), VK_SUCCESS);
    core.timelineSemaphore = true;
    ck_assert_int_eq(create_device(&gpu, &core, NULL), VK_ERROR_FEATURE_NOT_PRESENT);
    ck_assert_ptr_nonnull(strstr(gpu.message, "timelineSemaphore is not offered"));
    ck_assert_int_eq(create_device(&gpu, NULL, "VK_EXT_fragment_density_map2"), VK_ERROR_EXTENSION_NOT_PRESENT);
    VkFormatProperties format;
    vk.GetPhysicalDeviceFormatProperties(gpu.physical, VK_FORMAT_R8G8_UNORM, &format);
    ck_assert(!(format.optimalTilingFeatures & VK_FORMAT_FEATURE_FRAGMENT_DENSITY_MAP_BIT_EXT));
    vk.GetPhysicalDeviceFormatProperties(gpu.physical, VK_FORMAT_ASTC_4x4_UNORM_BLOCK, &format);
    ck_assert(!format.optimalTilingFeatures);
    vk.GetPhysicalDeviceFormatProperties(gpu.physical, VK_FORMAT_EAC_R11G11_SNORM_BLOCK, &format);
    ck_assert(format.optimalTilingFeatures);
    gpu_close(&gpu);
}

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_name_takes_what_depends_on_it_and_no_more, 0, 9);
    tcase_add_test(tests, an_unknown_name_stops_the_run_before_it_starts);
    tcase_add_test(tests, what_is_hidden_cannot_be_enabled_or_used);
}
