/* `vrsref render`, on the reference and, under the validation layer, on lavapipe. */
#include "base/file.h"
#include "base/png.h"
#include "support/command.h"
#include "support/scene.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vrsref/picture.h>
#include <vrsref/rate.h>

#define RENDER TEST_VRSREF " render "
#define FROZEN "'" VRS_SOURCE_DIR "/tests/scene/format-1' "
#define ON_LAVAPIPE TEST_VALIDATED TEST_LAVAPIPE " " RENDER "--device gpu "

static char *read_output(const char *name, size_t *size) {
    char *bytes = vrs_read_file(test_path(name), SIZE_MAX, size, NULL);
    ck_assert_ptr_nonnull(bytes);
    return bytes;
}

static uint32_t png_pixel(const char *name, uint32_t x, uint32_t y, uint32_t *height) {
    size_t size = 0;
    uint32_t width = 0;
    char *file = read_output(name, &size);
    uint8_t *rgba = vrs_png_decode(file, size, UINT16_MAX, &width, height, NULL);
    ck_assert(rgba && x < width && y < *height);
    const uint8_t *pixel = rgba + ((size_t)y * width + x) * 4;
    const uint32_t color = pixel[0] << 16 | pixel[1] << 8 | pixel[2];
    free(rgba);
    free(file);
    return color;
}

START_TEST(the_summary_and_the_rate_map_show_each_rate) {
    const TestRun run = test_run(RENDER FROZEN "-o '%s' --rate-map '%s'", test_path("a.png"), test_path("map.png"));
    /* A quarter of the first subpass is at each rate, and all of the second at 1x1. */
    test_expect(run, 0, "1x1                  1280           1280  100.0%\n");
    test_expect(run, 0, "4x4                    16            256    6.2%\n");
    test_expect(run, 0, "all                  1488           2048   72.7%\n");
    uint32_t height;
    ck_assert_uint_eq(png_pixel("a.png", 2, 17, &height), 4 << 16 | 36 << 8 | 131);

    test_expect(test_run(RENDER "'%s' --force-rate 2x4 --json --rate-map '%s'", test_write_scene(NULL, NULL),
                         test_path("map.png")),
                0, "\"rate\": \"2x4\",\n      \"invocations\": 128,\n      \"invocationsAt1x1\": 1024");
    const uint32_t color = vrs_rate_color(vrs_rate_code((VrsRate){2, 4, 1}));
    ck_assert_uint_eq(png_pixel("map.png", 31, 31, &height), color);
    ck_assert_uint_eq(png_pixel("map.png", 6, 38, &height), color); /* the legend's swatch */
}

static const char *write_depth_scene(void) {
    return test_write_scene(
        "{'images': {'color': {'samples': 4, 'format': 'R16G16B16A16_SFLOAT'},"
        "            'z': {'format': 'D32_SFLOAT_S8_UINT', 'extent': [32, 32], 'samples': 4}},"
        " 'pipelines': {'main': {'pMultisampleState': {'rasterizationSamples': 4, 'pSampleMask': [2]}}}}",
        "{'rendering': {'pDepthAttachment': {'imageView': 'z', 'loadOp': 'CLEAR',"
        "                                    'clearValue': {'depthStencil': [0.75]}},"
        "               'pStencilAttachment': {'imageView': 'z', 'loadOp': 'CLEAR',"
        "                                      'clearValue': {'depthStencil': [0, 9]}}}}");
}

START_TEST(depth_and_float_targets_are_saved_raw_or_as_png) {
    const char *scene = write_depth_scene();
    test_expect(test_run(RENDER "'%s' --image z -o '%s'", scene, test_path("z.raw")), 0, "with 4 samples");
    size_t size = 0;
    float *depths = (float *)read_output("z.raw", &size);
    ck_assert_uint_eq(size, 32 * 32 * 4 * sizeof(float));
    ck_assert_float_eq(depths[size / sizeof(float) - 1], 0.75f);
    free(depths);
    static const struct {
        const char *image;
        uint32_t color;
    } pictures[] = {{"z", 0xbfbfbf}, {"z:stencil", 0x090909}, {"color", 0x404040}};
    test_expect(test_run(RENDER "'%s' --image %s -o '%s'", scene, pictures[_i].image, test_path("a.png")), 0, "");
    ck_assert_uint_eq(png_pixel("a.png", 5, 5, &(uint32_t){0}), pictures[_i].color);
}

static void expect_same_on_lavapipe(const char *scene) {
    test_expect(test_run(RENDER "'%s' --force-rate 1x1 -o '%s'", scene, test_path("ours.raw")), 0, "");
    const TestRun run = test_run(ON_LAVAPIPE "'%s' --force-rate 1x1 -o '%s'", scene, test_path("theirs.raw"));
    test_expect(run, 0, "llvmpipe");
    ck_assert_msg(!strstr(run.output, "Validation"), "%.2000s", run.output);
    test_expect(test_run("cmp '%s' '%s'", test_path("ours.raw"), test_path("theirs.raw")), 0, "");
}

START_TEST(lavapipe_draws_the_same_at_1x1) {
    expect_same_on_lavapipe(VRS_SOURCE_DIR "/tests/scene/format-1");
    expect_same_on_lavapipe(write_depth_scene());
}

/* By a store, by blending and by a clear. */
START_TEST(a_value_too_large_for_a_half_becomes_the_largest) {
    static const char *const changes[][2] = {
        {"{}", NULL},
        {"{'pAttachments': [{'blendEnable': true, 'srcColorBlendFactor': 'ONE', 'dstColorBlendFactor': 'ONE',"
         "                   'srcAlphaBlendFactor': 'ONE'}]}",
         "{'rendering': {'pColorAttachments': [{'imageView': 'color', 'loadOp': 'CLEAR',"
         "                                      'clearValue': {'color': {'float32': [6e4, -6e4, 0, 0]}}}]}}"},
        {"{}", "{'commands': [], 'rendering': {'pColorAttachments': [{'imageView': 'color', 'loadOp': 'CLEAR',"
               "                                'clearValue': {'color': {'float32': [7e4, -1e30, 65520, 1]}}}]}}"},
    };
    test_write_text("huge.frag", "#version 450\nlayout(location = 0) out vec4 c;\n"
                                 "void main() { c = vec4(7e4, -1e30, 65520, 1); }");
    char top[512];
    snprintf(top, sizeof top,
             "{'images': {'color': {'format': 'R16G16B16A16_SFLOAT'}}, 'pipelines': {'main': {'pColorBlendState': %s,"
             " 'pStages': [{'module': 'cover.vert'}, {'module': 'huge.frag'}]}}}",
             changes[_i][0]);
    expect_same_on_lavapipe(test_write_scene(top, changes[_i][1]));
    char *halves = read_output("ours.raw", &(size_t){0});
    ck_assert_mem_eq(halves, ((uint16_t[]){0x7bff, 0xfbff, 0x7bff, 0x3c00}), 8);
    free(halves);
}

START_TEST(a_device_without_the_extensions_plays_only_at_a_forced_1x1) {
    test_write_text("rate.frag", "#version 450\n#extension GL_EXT_fragment_shading_rate : require\n"
                                 "layout(location = 0) out vec4 c;\nvoid main() { c = vec4(gl_ShadingRateEXT + 1); }");
    const char *scene = test_write_scene(
        "{'pipelines': {'main': {'pStages': [{'module': 'cover.vert'}, {'module': 'rate.frag'}]}}}", NULL);
    test_expect(test_run(ON_LAVAPIPE "'%s'", scene), 2, "needs a shading-rate feature");
    test_expect(test_run(ON_LAVAPIPE "'%s' --force-rate 2x2", scene), 2, "only 1x1 can be forced");
    expect_same_on_lavapipe(scene);
}

START_TEST(the_calls_for_rates_and_density_maps_are_valid) {
    const char *const scenes[] = {
        VRS_SOURCE_DIR "/tests/scene/format-1", VRS_SOURCE_DIR "/examples/nv-enums",
        test_write_scene(
            "{'images': {'color': {'flags': 'SUBSAMPLED'},"
            "            'map': {'format': 'R8G8_UNORM', 'extent': [4, 4], 'data': {'uint8': [127, 63]}}}}",
            "{'rendering': {'pNext': {'VkRenderingFragmentDensityMapAttachmentInfoEXT': {'imageView': 'map'}}}}")};
    const TestRun run =
        test_run(TEST_VALIDATED "VK_ICD_FILENAMES='" VRS_BUILD_DIR "/vrsref_icd.json' " RENDER "'%s' --device vrsref",
                 scenes[_i]);
    test_expect(run, 0, "on vrsref");
    ck_assert_msg(!strstr(run.output, "Validation"), "%.2000s", run.output);
}

START_TEST(a_failure_leaves_the_old_picture) {
    test_write_text("golden.png", "old");
    const char *scene =
        test_write_scene("{'profile': 'nvidia', 'pipelines': {'main': {'pNext': "
                         "{'VkPipelineFragmentShadingRateStateCreateInfoKHR': {'fragmentSize': [3, 1]}}}}}",
                         NULL);
    test_expect(test_run(RENDER "'%s' -o '%s'", scene, test_path("golden.png")), 2, "pDynamicState-04496");
    test_expect(test_run("cat '%s'", test_path("golden.png")), 0, "old");
    test_expect(test_run(RENDER "'%s'", test_path("absent.json")), 2, "absent.json: cannot open");
    test_expect(test_run(RENDER FROZEN "--pass 2"), 2, "there is no pass 2");
    test_expect(test_run(RENDER FROZEN "--force-rate none"), 2, "takes a fragment size");
}

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, the_summary_and_the_rate_map_show_each_rate);
    tcase_add_loop_test(tests, depth_and_float_targets_are_saved_raw_or_as_png, 0, 3);
    tcase_add_test(tests, lavapipe_draws_the_same_at_1x1);
    tcase_add_loop_test(tests, a_value_too_large_for_a_half_becomes_the_largest, 0, 3);
    tcase_add_test(tests, a_device_without_the_extensions_plays_only_at_a_forced_1x1);
    tcase_add_loop_test(tests, the_calls_for_rates_and_density_maps_are_valid, 0, 3);
    tcase_add_test(tests, a_failure_leaves_the_old_picture);
}
