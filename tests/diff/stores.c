/* Passes without attachments, which are judged by what they store to buffers and images. */
#include "helpers.h"

#include <stdio.h>

#define DIFF TEST_VRSREF " diff "

static void store_with(const char *statements) {
    char script[512];
    snprintf(script, sizeof script, "s|STORES|%s|", statements);
    derive("stores.frag", "stores.frag", script);
}

#define PAINT "if (instance == 0) imageStore(canvas, at, vec4(shade, sin(shade), 0, 1));"
#define MARK_TILES "atomicOr(words[tile], 1u << instance);"

/* As an engine bins its lights: one invocation of a subgroup marks each tile, and adds what the others have seen. */
#define BIN_LIGHTS                                                                                                     \
    "uvec4 same; while (true) { uint first = subgroupBroadcastFirst(tile); same = subgroupBallot(first == tile);"      \
    "if (first == tile) break; } bool leads = subgroupBallotExclusiveBitCount(same) == 0;"                             \
    "if (leads) atomicOr(words[tile + 24 * instance], 1u);"                                                            \
    "uint depths = subgroupOr(1u << uint(shade * 32)); if (leads) atomicOr(words[100 + tile], depths);"

static const struct {
    const char *statements, *outcome;
} shaders[] = {
    {PAINT, "PASSED"},
    {"words[pixel * 2 + instance] = floatBitsToUint(exp(shade));", "PASSED"},
    {"atomicAdd(count, 1u);", "PASSED"},
    {"atomicMax(words[tile], pixel);", "PASSED"},
    {MARK_TILES, "PASSED"},
    {BIN_LIGHTS, "PASSED"},
    {"words[pixel] = instance + 1;", "PASSED"}, /* undefined only where both triangles store */
    {"count = pixel;", "NOTHING TO COMPARE"},
    {"atomicExchange(count, pixel);", "NOTHING TO COMPARE"},
    {"atomicAdd(count, 1u); atomicXor(count, pixel);", "NOTHING TO COMPARE"},
    {"if (subgroupElect()) atomicAdd(count, 1u);", "NOTHING TO COMPARE"},
    {"words[atomicAdd(count, 1u)] = pixel;", "PASSED"}, /* by the count alone, as the next is */
    {"if (atomicOr(count, 1u) == 0) words[pixel] = 1;", "PASSED"},
    {"", "NOTHING TO COMPARE"},
};

/* Lavapipe has other subgroups, and another order. */
START_TEST(another_driver_raises_no_false_alarm) {
    store_with(shaders[_i].statements);
    derive("stores.json", "stores.json", "/ShadingRateState/d; s/stores.frag\"\\}\\],/stores.frag\"}]/");
    char line[64];
    snprintf(line, sizeof line, "%s capture, pass 0", shaders[_i].outcome);
    capture_on(TEST_LAVAPIPE, "stores.json");
    test_expect(test_run(DIFF "capture"), 0, line);
}

START_TEST(a_live_device_is_judged_too) {
    store_with(PAINT MARK_TILES);
    derive("stores.json", "stores.json", "/ShadingRateState/d; s/stores.frag\"\\}\\],/stores.frag\"}]/");
    const TestRun run = test_run(TEST_LAVAPIPE " " DIFF "stores.json --device gpu");
    test_expect(run, 0, "tally, in words: 4096 matching");
    test_expect(run, 0, "canvas, in texels: ");
}

static const struct {
    const char *statements, *wrong, *message;
} faults[] = {
    {PAINT, "if (instance == 0) imageStore(canvas, at, vec4(shade, sin(shade), at == ivec2(9, 7), 1));",
     "stored a wrong value at texel 9,7"},
    {MARK_TILES, "if (tile != 7) " MARK_TILES, "left 0x00000000 at byte 32 where 0x00000001 is required"},
    {MARK_TILES, MARK_TILES "words[99] = 5;", "left 0x00000005 at byte 400 where 0x00000000 is required"},
    {BIN_LIGHTS, BIN_LIGHTS "atomicOr(words[7], 2u);", "left 0x00000003 at byte 32 where 0x00000001 is required"},
    {"words[pixel] = 7;", "words[pixel] = 8;", "left 0x00000008"},
};

/* The capture has the right shader, and the stores of the wrong one. */
START_TEST(a_wrong_store_fails) {
    test_expect(test_run("cp stores.frag template.frag"), 0, "");
    store_with(faults[_i].wrong);
    capture_on(TEST_REFERENCE, "stores.json");
    test_expect(test_run("mv capture wrong && cp template.frag stores.frag"), 0, "");
    store_with(faults[_i].statements);
    capture_on(TEST_REFERENCE, "stores.json");
    test_expect(test_run(DIFF "capture && cp wrong/data/* capture/data"), 0, "2 passed");
    edit_pass(0, "p['stores'] = json.load(open('wrong/passes/00000000.json'))['stores']");
    test_expect(test_run(DIFF "capture --report out.html --junit out.xml"), 1, faults[_i].message);
    test_expect(test_run("grep -l '%s' out.html out.xml | xargs", faults[_i].message), 0, "out.html out.xml");
}

/* A face that passes the eye covers the left or the right half, by the sign of its x. */
START_TEST(a_face_through_the_eye_may_pass_it_on_either_side) {
    store_with(MARK_TILES);
    derive("stores.json", "stores.json", "s/\"pStages\"/\"pRasterizationState\": {\"depthClampEnable\": true}, &/");
    derive("stores.vert", "stores.vert",
           "s/gl_Position = .*/gl_Position = vec4(-1e-6, vec3[](vec3(-4, 1, 2), vec3(4, 1, 2), vec3(0, 1, -2))"
           "[gl_VertexIndex]);/");
    if (_i)
        derive("stores.vert", "stores.vert", "s/1e-6/1e-3/");
    capture_on(TEST_REFERENCE, "stores.json");
    test_expect(test_run("mv capture other"), 0, "");
    derive("stores.vert", "stores.vert", "s/-1e/1e/");
    capture_on(TEST_REFERENCE, "stores.json");
    test_expect(test_run("cp other/data/* capture/data"), 0, "");
    edit_pass(0, "p['stores'] = json.load(open('other/passes/00000000.json'))['stores']");
    test_expect(test_run(DIFF "capture --pass 0"), _i, _i ? " 24 wrong" : "24 allowed (tie");
}

START_TEST(an_ignored_rate_shows_in_a_count) {
    store_with("atomicAdd(count, 1u);");
    capture_on(TEST_REFERENCE, "stores.json");
    edit_pass(0, "[*p['pipelines'].values()][0]['pNext'] = "
                 "{'VkPipelineFragmentShadingRateStateCreateInfoKHR': {'fragmentSize': [2, 2]}}");
    test_expect(test_run(DIFF "capture --json"), 1, "\"cause\": \"rates-ignored\"");
}

START_TEST(stores_that_the_capture_lacks_are_not_judged) {
    store_with(PAINT MARK_TILES);
    capture_on(TEST_REFERENCE, "stores.json");
    edit_pass(0, "p['stores'].pop()");
    test_expect(test_run(DIFF "capture --allow-skipped"), 2, "lacks what a buffer or image held");
    edit_pass(0, "del p['stores']");
    derive("capture/scene.json", "capture/scene.json", "s/\"version\": 2/\"version\": 1/");
    test_expect(test_run(DIFF "capture"), 0, "1 passed, 0 failed, 0 not judged, 1 with nothing to compare");
}

START_TEST(nothing_to_compare_is_listed_in_every_report_and_alone_is_no_pass) {
    store_with("");
    capture_on(TEST_REFERENCE, "stores.json");
    test_expect(test_run(DIFF "capture --json --junit out.xml --report out.html"), 0, "\"nothingToCompare\": 1");
    test_expect(test_run("grep '<skipped' out.xml"), 0, "stores to no buffer or image");
    test_expect(test_run("grep '<details' out.html"), 0, "nothing-to-compare");
    test_expect(test_run(DIFF "capture --pass 0"), 2, "no pass has anything to compare");
}

void vrs_add_tests(TCase *tests) {
    use_scene_folders(tests);
    tcase_add_loop_test(tests, another_driver_raises_no_false_alarm, 0, sizeof shaders / sizeof *shaders);
    tcase_add_test(tests, a_live_device_is_judged_too);
    tcase_add_loop_test(tests, a_wrong_store_fails, 0, sizeof faults / sizeof *faults);
    tcase_add_loop_test(tests, a_face_through_the_eye_may_pass_it_on_either_side, 0, 2);
    tcase_add_test(tests, an_ignored_rate_shows_in_a_count);
    tcase_add_test(tests, stores_that_the_capture_lacks_are_not_judged);
    tcase_add_test(tests, nothing_to_compare_is_listed_in_every_report_and_alone_is_no_pass);
}
