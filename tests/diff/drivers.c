/* No false alarm on other drivers: captures of a real GPU, and lavapipe as it draws now. */
#include "helpers.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *file;
    VrsPixelClass needed; /* a freedom without which it would not pass */
} captures[] = {
    {"forced.vrs", VRS_PIXEL_LOD_RANGE},
    {"court-msaa-2x2.vrs", VRS_PIXEL_PRECISION},
    {"depth-prepass-2x2.vrs", VRS_PIXEL_LOD_RANGE},
    {"centroid-4x4.vrs", VRS_PIXEL_INPUT_POSITION},
};

START_TEST(a_real_gpu_passes) {
    char path[sizeof TEST_FIXTURES + 32];
    snprintf(path, sizeof path, TEST_FIXTURES "%s", captures[_i].file);
    VrsVerdict *verdict = judge(path, NULL);
    ck_assert_uint_gt(verdict->revealing_pixels, verdict->coarse_pixels / 2);
    expect_passed(verdict, captures[_i].needed, 10);
}

static const char *const newer_pipelines[] = {"meshlets.vrs", "hills.vrs", "domains.vrs", "modern.vrs"};

START_TEST(a_real_gpu_has_the_rates_and_tessellation_of_its_profile) {
    const TestRun run = test_run(TEST_VRSREF " diff '" TEST_FIXTURES "%s' --profile nvidia", newer_pipelines[_i]);
    test_expect(run, 0, "(precision ");
    for (const char *freedom = run.output; (freedom = strstr(freedom, "(precision ")); freedom++)
        ck_assert_msg(freedom[strcspn(freedom, ",)")] == ')', "%s", run.output);
}

START_TEST(lavapipe_passes_live) {
    derive("forced.json", "plain.json", "/\"profile\"/d; s/\"LESS\"\\},/\"LESS\"}/; /ShadingRateState/d");
    test_expect(test_run(TEST_LAVAPIPE " " TEST_VRSREF " diff plain.json --device gpu"), 0, "allowed (precision");
}

START_TEST(lavapipe_passes_with_narrow_types) {
    test_expect(test_run(TEST_LAVAPIPE " " TEST_VRSREF " diff halves.json --device gpu"), 0, "allowed (precision");
}

START_TEST(half_precision_does_not_excuse_a_darker_result) {
    derive("halves.json", "halves.json", "s/R16G16B16A16_SFLOAT/R8G8B8A8_UNORM/");
    derive("halves.json", "dark.json", "s/250, 140, 30/230, 129, 28/");
    render("dark.json");
    VrsVerdict *verdict = judge_image("halves.json");
    ck_assert_int_eq(verdict->outcome, VRS_OUTCOME_FAILED);
    vrs_verdict_free(verdict);
}

START_TEST(debug_information_changes_nothing_on_any_device) {
    derive("halves.json", "debug.json", "s/halves.frag\"/halves.spv\", \"stage\": \"FRAGMENT\"/");
    render("halves.json");
    test_expect(test_run(TEST_VRSREF " render debug.json -o debug.png && cmp image.png debug.png"), 0, "");
    test_expect(
        test_run("VRSREF_DUMP=ir " TEST_VRSREF " render debug.json -o debug.png 2>&1 | grep -m1 'f16 = half_sin'"), 0,
        "halves.frag:19");
    test_expect(test_run(TEST_LAVAPIPE " " TEST_VRSREF " diff debug.json --device gpu"), 0, "allowed (precision");
}

/* Both triangles have nearly the depth of the pre-pass, so the reference shows the second. Lavapipe shows the first. */
START_TEST(either_of_two_nearly_equal_depths_may_be_that_of_a_prepass) {
    derive("ramp.frag", "drawn.frag", "s/RAMP/vec3(gl_PrimitiveID == 0 ? 0.9 : 0.3)/");
    derive("prepass.json", "prepass.json", "s/\"vertexCount\": 3/\"vertexCount\": 6/");
    capture_on(TEST_LAVAPIPE, "prepass.json");
    expect_passed(judge("capture", NULL), VRS_PIXEL_TIE, 32 * 32);
}

/* A fragment that misses the loaded depth leaves the background, and no colour between that and its own. */
START_TEST(a_prepass_does_not_excuse_darker_pixels) {
    derive("ramp.frag", "drawn.frag", "s/RAMP/vec3(at.y < 4.0 ? 0.7 : 0.9)/");
    capture_on(TEST_LAVAPIPE, "prepass.json");
    test_expect(test_run("mv capture wrong"), 0, "");
    derive("ramp.frag", "drawn.frag", "s/RAMP/vec3(0.9)/");
    capture_on(TEST_LAVAPIPE, "prepass.json");
    test_expect(test_run("cp wrong/data/* capture/data"), 0, "");
    edit_pass(1, "p['results'] = json.load(open('wrong/passes/00000001.json'))['results']");
    test_expect(test_run(TEST_VRSREF " diff capture --pass 1"), 1, " 128 wrong");
}

void vrs_add_tests(TCase *tests) {
    use_scene_folders(tests);
    tcase_add_loop_test(tests, a_real_gpu_has_the_rates_and_tessellation_of_its_profile, 0,
                        sizeof newer_pipelines / sizeof *newer_pipelines);
    tcase_add_loop_test(tests, a_real_gpu_passes, 0, sizeof captures / sizeof *captures);
    tcase_add_test(tests, lavapipe_passes_live);
    tcase_add_test(tests, either_of_two_nearly_equal_depths_may_be_that_of_a_prepass);
    tcase_add_test(tests, a_prepass_does_not_excuse_darker_pixels);
    tcase_add_test(tests, lavapipe_passes_with_narrow_types);
    tcase_add_test(tests, half_precision_does_not_excuse_a_darker_result);
    tcase_add_test(tests, debug_information_changes_nothing_on_any_device);
}
