/* A shader is judged against what another one drew: a result that Vulkan allows it, or a fault. */
#include "base/util.h"
#include "helpers.h"

#include <stdio.h>

#define UNORM "R8G8B8A8_UNORM"
#define TEXTURED "o = texture(image, p);"

typedef struct Case {
    const char *format, *judged, *drawn;
    const char *part;        /* of the report */
    const char *drawn_scene; /* a sed script */
} Case;

static const Case legal[] = {
    {UNORM, "float x; if (p.x < 0.5) x = p.y; o = vec4(p, x, 1);",
     "float x = 0.7; if (p.x < 0.5) x = p.y; o = vec4(p, x, 1);", "480 undefined"},
    {UNORM, "o = vec4(p, pow(-p.x, p.y), 1);", "o = vec4(p, 0.7, 1);", "comes from Pow at drawn.frag:9"},
    {UNORM, "mediump float x = p.x; mediump float y = x * 37.0 + 200.0; o = vec4(p, fract(y), 1);",
     "o = vec4(p, fract(HALF(HALF(HALF(p.x) * 37.0) + 200.0)), 1);", "allowed (precision"},
    {UNORM, "o = vec4(p, floor(n.x / 3.0) * 0.05, 1);", "o = vec4(p, floor(n.x / 3.0 * 0.99999994) * 0.05, 1);",
     "precision 320"},
    {UNORM, "o = vec4(p, HASH(0.0), 1);", "o = vec4(p, HASH(2e-4), 1);", "so values were hardly judged"},
};

static const Case faults[] = {
    {UNORM, "o = vec4(p, 0.5, 1);", "o = vec4(vec3(p, 0.5) * 0.97, 1);", "sharp in 100% of the drawn pixels\n"},
    {"R16G16B16A16_SFLOAT", "o = vec4(p * 0.02, 9, 1);", "o = vec4(p * 0.02 * 0.97, 9, 1);", "1024 wrong"},
    {UNORM, "o = vec4(0.5, 0.5, HASH(0.0), 1);", "o = vec4(0.5, 0.485, HASH(2e-4), 1);", "1024 wrong"},
    {UNORM, "o = vec4(0.5, 0.5, pow(-p.x, p.y), 1);", "o = vec4(0.5, 0.485, 0.7, 1);", "1024 wrong"},
    {"R16G16_SFLOAT", "o = vec4(p * 0.002, 0, 0);", "o = vec4(p * -0.002, 0, 0);", "1024 wrong"},
    {UNORM, "o = vec4(p, fract(p.x * 17.3 + 40.0), 1);", "o = vec4(p, fract(HALF(p.x * 17.3 + 40.0)), 1);", ""},
    {UNORM, "o = vec4(p, floor(n.x / 3.0) * 0.05, 1);", "o = vec4(p, floor(n.x / 3.0 - 0.4) * 0.05, 1);", ""},
    {UNORM, "o = vec4(p, 0.5, 1);", "o = vec4(p, n.x == n.y \\&\\& int(n.x) % 7 == 1 ? 0.52 : 0.5, 1);", " 5 wrong"},
    {UNORM, TEXTURED, TEXTURED, "", "s/\"mipmapMode\"/\"mipLodBias\": 1, &/"},
    {UNORM, TEXTURED, TEXTURED, "", "s/\"imageView\": \"gravel\"/\"imageView\": \"grey\"/"},
    {UNORM, "o = vec4(p, 0.5, 0.9);", "o = vec4(p, 0.5, 0.9);", "1024 wrong", "s/SRC_ALPHA/ONE/"},
};

static void shade_with(const char *body) {
    char script[256];
    snprintf(script, sizeof script, "s#BODY#%s#", body);
    derive("planted.frag", "drawn.frag", script);
}

static void expect_status(const Case *entry, int status) {
    char script[256];
    snprintf(script, sizeof script, "/\"color\": /s/" UNORM "/%s/; s/\"version\": 2,/& /; %s", entry->format,
             entry->drawn_scene ? "s/false/true/" : "");
    derive("planted.json", "planted.json", script);
    if (entry->drawn_scene)
        derive("planted.json", "drawn.json", entry->drawn_scene);
    shade_with(entry->drawn);
    test_expect(test_run(TEST_VRSREF " render -q %s.json -o drawn.bin", entry->drawn_scene ? "drawn" : "planted"), 0,
                "");
    shade_with(entry->judged);
    derive(
        "planted.json", "planted.json",
        "s/\"commands\"/\"results\": [{\"imageView\": \"color\", \"aspect\": \"COLOR\", \"file\": \"drawn.bin\"}], &/");
    test_expect(test_run(TEST_VRSREF " diff planted.json"), status, entry->part);
}

START_TEST(a_legal_result_passes) {
    expect_status(&legal[_i], 0);
}

START_TEST(a_planted_fault_fails) {
    expect_status(&faults[_i], 1);
}

/* The second pass magnifies the error of the first one's sine, which is legal up to 2^-11 and here 12 steps. */
START_TEST(a_pass_inherits_the_bounds_of_those_before) {
    derive("planted.frag", "second.frag", "s#BODY#o = texelFetch(image, ivec2(n), 0) * 4.0 - 1.5;#");
    derive(
        "planted.json", "planted.json",
        "s/\"imageView\": \"gravel\"/\"imageView\": \"color\"/; "
        "s/\"grey\":/\"last\": {\"format\": \"" UNORM "\", \"extent\": [32, 32]}, &/; "
        "/\"layout\": \\{/d; /BindDescriptorSets/d; "
        "s/\"pipelines\": \\{/&\"second\": {\"layout\": {\"pSetLayouts\": [\"one\"]}, "
        "\"pStages\": [{\"module\": \"ramp.vert\"}, {\"module\": \"second.frag\"}]}, /; "
        "s/^  \\}\\]$/}, {\"rendering\": {\"pColorAttachments\": [{\"imageView\": \"last\", \"loadOp\": \"CLEAR\"}]}, "
        "\"commands\": [{\"cmd\": \"vkCmdBindPipeline\", \"pipeline\": \"second\"}, "
        "{\"cmd\": \"vkCmdBindDescriptorSets\", \"pDescriptorSets\": [\"one\"]}, "
        "{\"cmd\": \"vkCmdDraw\", \"vertexCount\": 3}]}]/");
    shade_with(_i ? "o = vec4(vec3(0.5 + 100.0 * 0.0007), 1);" : "o = vec4(vec3(0.5 + 100.0 * 0.0004), 1);");
    render("planted.json");
    shade_with("o = vec4(vec3(0.5 + 100.0 * sin(p.x * 1e-6)), 1);");
    test_expect(test_run(TEST_VRSREF " diff planted.json --against image.png"), _i,
                _i ? "1024 wrong" : "precision 1024");
}

/* The hash may give anything, but the second subpass must halve what it gave. */
START_TEST(a_subpass_is_judged_from_the_input_that_the_device_drew) {
    shade_with("o = vec4(vec3(0.5 + 0.5 * HASH(2e-4)), 1);");
    if (_i)
        derive("subpass.frag", "subpass.frag", "s/0.5/vec4(0.47, 0.5, 0.5, 0.5)/");
    test_expect(
        test_run("for n in first second; do " TEST_VRSREF " render -q subpasses.json --image $n -o $n.bin; done"), 0,
        "");
    if (_i)
        derive("subpass.frag", "subpass.frag", "s/0.47/0.5/");
    shade_with("o = vec4(vec3(0.5 + 0.5 * HASH(0.0)), 1);");
    derive("subpasses.json", "subpasses.json",
           "s/\"commands\"/\"results\": [{\"imageView\": \"first\", \"aspect\": \"COLOR\", \"file\": \"first.bin\"}, "
           "{\"imageView\": \"second\", \"aspect\": \"COLOR\", \"file\": \"second.bin\"}], &/");
    test_expect(test_run(TEST_VRSREF " diff subpasses.json"), _i, _i ? "worst in second" : "PASSED");
    if (_i)
        test_expect(test_run(TEST_VRSREF " explain subpasses.json --pixel 4,4"), 0, "outside the bounds in R\n");
}

void vrs_add_tests(TCase *tests) {
    use_scene_folders(tests);
    tcase_add_loop_test(tests, a_legal_result_passes, 0, VRS_COUNT(legal));
    tcase_add_loop_test(tests, a_planted_fault_fails, 0, VRS_COUNT(faults));
    tcase_add_loop_test(tests, a_subpass_is_judged_from_the_input_that_the_device_drew, 0, 2);
    tcase_add_loop_test(tests, a_pass_inherits_the_bounds_of_those_before, 0, 2);
}
