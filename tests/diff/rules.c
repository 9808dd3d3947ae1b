/* Rules that show only in a whole pass: which bits of a texel count, a rate image that is too small, and what a shader
 * declares against what it uses. Each scene is held to one that asks for the required rates outright. */
#include "base/file.h"
#include "base/util.h"
#include "helpers.h"

#include <stdio.h>

static void expect_same_picture(const char *scene, const char *other) {
    render(other);
    expect_passed(judge(scene, &(VrsDiffOptions)VRS_DIFF_OPTIONS(.against = "image.png", .exact = true)),
                  VRS_PIXEL_MATCHING, 1);
}

/* forced.json has 128x96 pixels and a pipeline rate of 2x2. This replaces that by texels of 32x32 pixels. */
static void derive_with_texels(const char *name, const char *extent, const char *bytes, const char *top) {
    char script[768];
    snprintf(
        script, sizeof script,
        "s/\"profile\".*/%s/; s/depth.frag/yard.frag/; "
        "s/\"fragmentSize\": \\[2, 2\\]/&, \"combinerOps\": [\"KEEP\", \"REPLACE\"]/; "
        "s/\"images\": \\{/& \"rates\": {\"format\": \"R8_UINT\", \"extent\": [%s], \"data\": {\"uint8\": [%s]}},/; "
        "s/\"rendering\": \\{/& \"pNext\": {\"VkRenderingFragmentShadingRateAttachmentInfoKHR\": "
        "{\"imageView\": \"rates\", \"shadingRateAttachmentTexelSize\": [32, 32]}},/",
        top, extent, bytes);
    derive("forced.json", name, script);
}

START_TEST(only_the_low_four_bits_of_a_texel_count) {
    derive_with_texels("plain.json", "4, 3", "5, 5, 5, 5, 10, 10, 10, 10, 5, 5, 0, 0", "");
    derive_with_texels("high.json", "4, 3", "21, 21, 21, 21, 250, 250, 250, 250, 133, 133, 16, 16", "");
    expect_same_picture("high.json", "plain.json");
    test_expect(test_run(TEST_VRSREF " check high.json"), 0, "");
    render("plain.json --force-rate 1x1");
    expect_failed(judge_image("high.json"), "attachment-ignored", "");
}

#define ROBUST "\"features\": {\"maintenance7\": true},"

START_TEST(a_robust_device_shades_past_the_rate_image_at_1x1) {
    derive_with_texels("small.json", "2, 2", "5, 10, 10, 5", ROBUST);
    derive_with_texels("padded.json", "4, 3", "5, 10, 0, 0, 10, 5, 0, 0, 0, 0, 0, 0", "");
    expect_same_picture("small.json", "padded.json");
    test_expect(test_run(TEST_VRSREF " check small.json"), 0, "");
    test_expect(test_run(TEST_VRSREF " explain small.json --pixel 100,80"), 0, "texel 3,2");
    derive_with_texels("repeated.json", "4, 3", "5, 10, 10, 10, 10, 5, 5, 5, 10, 5, 5, 5", "");
    render("repeated.json");
    expect_failed(judge_image("small.json"), "wrong-combiner", "2x2 where 1x1 is required");
}

START_TEST(a_small_rate_image_needs_the_feature_and_the_property) {
    static const char strict[] = "{\"profileVersion\": 1, \"base\": \"reference\", "
                                 "\"properties\": {\"robustFragmentShadingRateAttachmentAccess\": false}}";
    ck_assert(vrs_write_file("strict.json", strict, sizeof strict - 1, NULL));
    derive_with_texels("small.json", "2, 2", "5, 10, 10, 5", _i ? ROBUST " \"profile\": \"strict.json\"," : "");
    test_expect(test_run(TEST_VRSREF " render small.json -o image.png"), 2, "06119");
}

#define UNWRITTEN_DEPTH "layout(depth_any) out float gl_FragDepth; void uncalled() { gl_FragDepth = 0; }"

/* Whether the reference forces 1x1 on such a shader, and whether another driver may do otherwise. */
static const struct {
    const char *profile, *declaration, *statement;
    bool forced, may_be_other;
} shaders[] = {
    {"reference", "", "int unused = gl_SampleID;", true, false},
    {"reference", "layout(location = 2) sample in float more;", "float unused = more;", true, true},
    {"reference", "layout(location = 2) sample in float more;", "", false, true},
    {"reference", "layout(location = 2) sample in float more;", "float unused = more + gl_SampleID;", true, false},
    {"intel-arc", "", "gl_FragDepth = gl_FragCoord.z;", true, false},
    {"intel-arc", UNWRITTEN_DEPTH, "", true, true},
    {"reference", UNWRITTEN_DEPTH, "", false, false},
};

START_TEST(what_is_declared_decides_or_leaves_a_driver_free) {
    char script[256];
    snprintf(script, sizeof script, "s/^void main\\(\\) \\{/%s & %s/", shaders[_i].declaration, shaders[_i].statement);
    derive("yard.frag", "depth.frag", script);
    derive("yard.vert", "yard.vert", "s/^void main\\(\\) \\{/layout(location = 2) out float more; & more = 0;/");
    snprintf(script, sizeof script, "s/\"intel-arc\"/ \"%s\"/", shaders[_i].profile);
    derive("forced.json", "forced.json", script);
    derive("forced.json", "coarse.json", "s/depth.frag/yard.frag/");
    derive("coarse.json", "fine.json", "s/\\[2, 2\\]/[1, 1]/");
    expect_same_picture("forced.json", shaders[_i].forced ? "fine.json" : "coarse.json");
    render(shaders[_i].forced ? "coarse.json" : "fine.json");
    if (shaders[_i].may_be_other)
        expect_passed(judge_image("forced.json"), VRS_PIXEL_OTHER_RATE, 5000);
    else
        expect_failed(judge_image("forced.json"), shaders[_i].forced ? "not-forced" : "pipeline-ignored", "");
}

void vrs_add_tests(TCase *tests) {
    use_scene_folders(tests);
    tcase_add_test(tests, only_the_low_four_bits_of_a_texel_count);
    tcase_add_test(tests, a_robust_device_shades_past_the_rate_image_at_1x1);
    tcase_add_loop_test(tests, a_small_rate_image_needs_the_feature_and_the_property, 0, 2);
    tcase_add_loop_test(tests, what_is_declared_decides_or_leaves_a_driver_free, 0, VRS_COUNT(shaders));
}
