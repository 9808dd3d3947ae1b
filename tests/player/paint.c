/* Multisampled and subsampled images get their exact contents on devices that copy no buffer to them. Lavapipe is one,
 * and so is the reference when it is reached through the loader. */
#include "base/util.h"
#include "support/command.h"
#include "support/scene.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

#define LOADED_REFERENCE "VK_ICD_FILENAMES='" VRS_BUILD_DIR "/vrsref_icd.json'"

/* An odd plane, so that samples start anywhere in a word. */
enum { PLANE_TEXELS = 13 * 7, LAYERS = 3, MOST_BYTES = PLANE_TEXELS * LAYERS * 8 * 16, TEXT_BYTES = 1024 };

typedef struct Case {
    const char *device, *format;
    uint32_t samples; /* 1 stands for subsampled */
    uint32_t texel_bytes;
} Case;

static const Case colors[] = {
    {TEST_LAVAPIPE, "R8_SNORM", 4, 1},
    {TEST_LAVAPIPE, "R16_SINT", 4, 2},
    {TEST_LAVAPIPE, "B8G8R8A8_SRGB", 4, 4},
    {TEST_LAVAPIPE, "B10G11R11_UFLOAT_PACK32", 4, 4},
    {TEST_LAVAPIPE, "R16G16B16A16_SFLOAT", 4, 8},
    {TEST_LAVAPIPE, "R32G32B32A32_SFLOAT", 4, 16},
    {LOADED_REFERENCE, "A2B10G10R10_UNORM_PACK32", 8, 4},
    {LOADED_REFERENCE, "R8G8B8A8_UNORM", 1, 4},
};

static const Case depths[] = {
    {TEST_LAVAPIPE, "D32_SFLOAT_S8_UINT", 4, 4},
    /* Lavapipe's samplers misread 24-bit depth by a step, so its samples cannot be read back exactly. */
    {LOADED_REFERENCE, "D24_UNORM_S8_UINT", 4, 4},
    {LOADED_REFERENCE, "D16_UNORM_S8_UINT", 2, 2},
    {LOADED_REFERENCE, "D24_UNORM_S8_UINT", 1, 4},
};

static size_t image_texels(const Case *test) {
    return (size_t)PLANE_TEXELS * LAYERS * test->samples;
}

/* Each word is below `limit`, unless that is 0. */
static void write_random(const char *name, size_t size, uint32_t limit) {
    static uint32_t words[MOST_BYTES / sizeof(uint32_t)];
    uint64_t seed = size;
    for (size_t i = 0; i < VRS_COUNT(words); i++)
        words[i] = limit ? test_random(&seed) % limit : test_random(&seed);
    test_write_bytes(name, words, size);
}

static void write_depths(const Case *test) {
    static float values[MOST_BYTES / sizeof(float)] = {0, 1};
    uint64_t seed = 1;
    for (size_t i = 2; i < VRS_COUNT(values); i++)
        values[i] = test_random_between(&seed, 0, 1) * test_random_between(&seed, 0, 1);
    const size_t size = image_texels(test) * test->texel_bytes;
    if (strstr(test->format, "SFLOAT"))
        test_write_bytes("depth.raw", values, size);
    else
        write_random("depth.raw", size, strstr(test->format, "D24") ? 1 << 24 : 0);
}

/* The pass only loads and stores. */
static const char *write_scene(const Case *test, const char *contents, const char *attachments) {
    char top[TEXT_BYTES], pass[TEXT_BYTES];
    snprintf(top, sizeof top,
             "{'pipelines': false, 'features': {'fragmentDensityMap': %s}, 'images': {'color': {'format': '%s',"
             " 'extent': [13, 7], 'arrayLayers': %d, 'samples': %u, %s %s}}}",
             test->samples == 1 ? "true" : "false", test->format, LAYERS, test->samples,
             test->samples == 1 ? "'flags': 'SUBSAMPLED'," : "", contents);
    snprintf(pass, sizeof pass, "{'commands': [], 'rendering': {'layerCount': %d, %s}}", LAYERS, attachments);
    return test_write_scene(top, pass);
}

static void expect_contents(const Case *test, const char *scene, const char *image, const char *file) {
    const TestRun run = test_run(TEST_VALIDATED "%s " TEST_VRSREF " render '%s' --device gpu --image %s -o '%s'",
                                 test->device, scene, image, test_path("out.raw"));
    test_expect(run, 0, "");
    ck_assert_msg(!strstr(run.output, "Validation Error"), "%.2000s", run.output);
    test_expect(test_run("cmp '%s' '%s'", test_path(file), test_path("out.raw")), 0, "");
}

START_TEST(every_bit_of_a_colour_arrives) {
    const Case *test = &colors[_i];
    write_random("color.raw", image_texels(test) * test->texel_bytes, 0);
    const char *scene = write_scene(test, "'file': 'color.raw'", "'pColorAttachments': [{'imageView': 'color'}]");
    expect_contents(test, scene, "color", "color.raw");
}

START_TEST(depth_and_stencil_arrive_together) {
    const Case *test = &depths[_i];
    write_depths(test);
    write_random("stencil.raw", image_texels(test), 0);
    const char *scene = write_scene(test,
                                    "'contents': [{'aspectMask': 'STENCIL', 'layerCount': 3, 'file': 'stencil.raw'},"
                                    "             {'aspectMask': 'DEPTH', 'layerCount': 3, 'file': 'depth.raw'}]",
                                    "'pColorAttachments': [], 'pDepthAttachment': {'imageView': 'color'},"
                                    "'pStencilAttachment': {'imageView': 'color'}");
    expect_contents(test, scene, "color", "depth.raw");
    expect_contents(test, scene, "color:stencil", "stencil.raw");
}

START_TEST(a_layer_without_contents_is_zero) {
    const Case test = {TEST_LAVAPIPE, "R8_UINT", 4, 1};
    uint8_t expected[LAYERS][4 * PLANE_TEXELS] = {0};
    memset(expected[0], 7, sizeof expected[0]);
    memset(expected[2], 9, sizeof expected[2]);
    test_write_bytes("expected.raw", expected, sizeof expected);
    const char *scene = write_scene(&test,
                                    "'contents': [{'aspectMask': 'COLOR', 'baseArrayLayer': 2, 'data': {'uint8': 9}},"
                                    "             {'aspectMask': 'COLOR', 'data': {'uint8': 7}}]",
                                    "'pColorAttachments': [{'imageView': 'color'}]");
    expect_contents(&test, scene, "color", "expected.raw");
}

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_bit_of_a_colour_arrives, 0, VRS_COUNT(colors));
    tcase_add_loop_test(tests, depth_and_stencil_arrive_together, 0, VRS_COUNT(depths));
    tcase_add_test(tests, a_layer_without_contents_is_zero);
}
