/* Each freedom passes, and a step beyond it fails. The pictures come from edited scenes, not from the diff's hooks. */
#include "base/file.h"
#include "base/png.h"
#include "helpers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 128, HEIGHT = 96 };

/* A scene with only a pipeline rate. */
static void derive_plain(const char *name, const char *size) {
    char script[128];
    snprintf(script, sizeof script, "/\"profile\"/d; s/depth.frag/yard.frag/; s/\\[2, 2\\]/[%s]/", size);
    derive("forced.json", name, script);
}

static void shade_with(const char *color) {
    char script[256];
    snprintf(script, sizeof script, "s/texture\\(gravel, uv\\).rgb \\* tint/%s/", color);
    derive("yard.frag", "yard.frag", script);
}

static uint8_t *load_image(void) {
    size_t size;
    uint32_t width, height;
    char *file = vrs_read_file("image.png", 1 << 20, &size, NULL);
    uint8_t *rgba = file ? vrs_png_decode(file, size, WIDTH, &width, &height, NULL) : NULL;
    free(file);
    ck_assert(rgba && width == WIDTH && height == HEIGHT);
    return rgba;
}

static void save_image(uint8_t *rgba) {
    ck_assert(vrs_png_save("image.png", rgba, WIDTH, HEIGHT, NULL));
    free(rgba);
}

/* That profile lists no 4x1, which becomes 2x1 or, transposed, 1x2. */
static VrsVerdict *judge_4x1_on_nvidia(void) {
    derive_plain("wide.json", "4, 1");
    derive("wide.json", "wide.json", "s/\"version\": 1,/& \"profile\": \"nvidia\",/");
    return judge_image("wide.json");
}

START_TEST(another_legal_rate_passes) {
    render("yard.json --force-rate 1x2");
    expect_passed(judge_4x1_on_nvidia(), VRS_PIXEL_OTHER_RATE, 5000);
    render("yard.json --force-rate 2x2");
    expect_failed(judge_4x1_on_nvidia(), "wrong-rate", "shaded 2x2 where 2x1 is required");
}

START_TEST(two_legal_rates_for_one_decision_fail) {
    render("yard.json --force-rate 1x2");
    uint8_t *tall = load_image();
    render("yard.json --force-rate 2x1");
    uint8_t *mixed = load_image();
    memcpy(&mixed[4 * WIDTH * 64], &tall[4 * WIDTH * 64], 4 * WIDTH * (HEIGHT - 64));
    free(tall);
    save_image(mixed);
    expect_failed(judge_4x1_on_nvidia(), "wrong-rate", "1x2 where the same decision gave 2x1 elsewhere");
}

START_TEST(density_areas_may_be_smaller_but_not_larger) {
    derive("density.json", "finer.json", "s/63, 63/127, 255/g; s/127, 127/255, 127/");
    render("finer.json");
    expect_passed(judge_image("density.json"), VRS_PIXEL_OTHER_DENSITY_AREA, 2000);
    render("density.json");
    expect_failed(judge_image("finer.json"), "density-area-too-large", "where the density map asks for");
}

START_TEST(supersamples_may_lie_at_the_samples_or_at_the_centre) {
    static const char *const profiles[] = {"reference", "nvidia"};
    char command[64];
    snprintf(command, sizeof command, "supersampled.json --profile %s", profiles[_i]);
    render(command);
    test_expect(test_run(TEST_VRSREF " explain %s --pixel 64,80", command), 0,
                _i ? "at FragCoord 64.5, 80.5," : "at FragCoord 64.375, 80.125,");
    test_expect(test_run(TEST_VRSREF " diff supersampled.json --against image.png --profile %s", profiles[!_i]), 0,
                "sample-grouping");
}

START_TEST(level_of_detail_has_a_range) {
    derive("yard.json", "blurred.json", "s/\"mipmapMode\"/\"mipLodBias\": 0.4, &/");
    render("blurred.json");
    expect_passed(judge_image("yard.json"), VRS_PIXEL_LOD_RANGE, 1000);
    derive("yard.json", "sharp.json", "s/\"mipmapMode\"/\"mipLodBias\": -1.5, &/");
    render("sharp.json");
    VrsVerdict *verdict = judge_image("yard.json");
    ck_assert_uint_gt(verdict->wrong_pixels, 1000);
    vrs_verdict_free(verdict);
}

static void render_moved(const char *pixels) {
    char script[160];
    snprintf(script, sizeof script, "s/^    gl_Position = .*/& gl_Position.xy += gl_Position.w * %s \\/ vec2(64, 48);/",
             pixels);
    derive("yard.glsl", "moved.glsl", script);
    derive("rated.vert", "moved.vert", "s/yard.glsl/moved.glsl/");
    derive("yard.json", "moved.json", "s/rated.vert/moved.vert/");
    render("moved.json");
}

START_TEST(edges_may_move_by_a_subpixel_step_only) {
    shade_with("tint");
    render_moved("0.0039");
    expect_passed(judge_image("yard.json"), VRS_PIXEL_TIE, 1);
    render_moved("0.1");
    expect_failed(judge_image("yard.json"), "unknown", "");
}

static void derive_touching(const char *name, const char *gap) {
    char script[192], file[32];
    snprintf(script, sizeof script, "s/GAP/%s/", gap);
    snprintf(file, sizeof file, "%s.vert", name);
    derive("touching.vert", file, script);
    snprintf(script, sizeof script,
             "s/ramp.vert/%s.vert/; s/: 3\\}/: 4, \"instanceCount\": 2}/; "
             "s/\"pStages\"/\"pInputAssemblyState\": {\"topology\": \"TRIANGLE_STRIP\"}, &/",
             name);
    snprintf(file, sizeof file, "%s.json", name);
    derive("ramp.json", file, script);
}

START_TEST(only_triangles_without_a_common_edge_may_crack) {
    derive("ramp.frag", "drawn.frag", "s/RAMP/vec3(1.0)/");
    derive_touching("cracked", "0.004");
    derive_touching("near", "0.0001");
    derive_touching("joined", "0.0");
    render("cracked.json");
    expect_passed(judge_image("near.json"), VRS_PIXEL_TIE, 32);
    expect_passed(judge_image("joined.json"), VRS_PIXEL_TIE, 32); /* its instances have other inputs */
    derive("joined.json", "apart.json",
           "s/\"instanceCount\": 2/\"firstInstance\": 1}, {\"cmd\": \"vkCmdDraw\", \"vertexCount\": 4/");
    expect_passed(judge_image("apart.json"), VRS_PIXEL_TIE, 32);
    derive("joined.vert", "joined.vert",
           "s/gl_InstanceIndex/(gl_VertexIndex >> 2)/g; s/gl_VertexIndex >> 1/(&) \\& 1/");
    derive("joined.json", "joined.json", "s/\"instanceCount\": 2/\"vertexCount\": 8/; s/\"vertexCount\": 4, //");
    expect_failed(judge_image("joined.json"), "unknown", "255 steps off");
}

/* Moving the vertices must not fail the test against the pre-pass, which would make every colour look like a tie. */
START_TEST(values_are_judged_after_a_depth_prepass) {
    char script[768];
    snprintf(
        script, sizeof script,
        "s/\"pipelines\": \\{/&\"again\": {\"layout\": {\"pSetLayouts\": [\"yard\"]}, "
        "\"pStages\": [{\"module\": \"yard.vert\"}, {\"module\": \"again.frag\"}], "
        "\"pInputAssemblyState\": {\"topology\": \"TRIANGLE_STRIP\"}, "
        "\"pDepthStencilState\": {\"depthTestEnable\": true, \"depthCompareOp\": \"%s\"}}, /; "
        "s/^  \\}\\]$/}, {\"rendering\": {\"pColorAttachments\": [{\"imageView\": \"color\", \"loadOp\": \"CLEAR\"}], "
        "\"pDepthAttachment\": {\"imageView\": \"depth\"}}, \"commands\": ["
        "{\"cmd\": \"vkCmdBindPipeline\", \"pipeline\": \"again\"}, "
        "{\"cmd\": \"vkCmdBindDescriptorSets\", \"pDescriptorSets\": [\"yard\"]}, "
        "{\"cmd\": \"vkCmdDraw\", \"vertexCount\": 4, \"instanceCount\": 7}]}]/",
        _i ? "EQUAL" : "LESS_OR_EQUAL");
    derive("yard.json", "yard.json", script);
    derive("yard.frag", "again.frag", "s/\\* tint/* tint * 0.5/");
    render("yard.json");
    derive("yard.frag", "again.frag", "s/\\* tint/* tint * 1.0/");
    VrsVerdict *verdict = judge_image("yard.json");
    ck_assert_uint_gt(verdict->wrong_pixels, 8000);
    vrs_verdict_free(verdict);
}

/* Draws nearest.json with an edited shader. */
static void render_edited(const char *script) {
    derive("yard.frag", "edited.frag", script);
    derive("nearest.json", "edited.json", "s/yard.frag/edited.frag/");
    render("edited.json");
}

static void derive_nearest(void) {
    derive_plain("nearest.json", "2, 2");
    derive("nearest.json", "nearest.json", "s/Filter\": \"LINEAR/Filter\": \"NEAREST/g");
}

static void expect_many_wrong(VrsVerdict *verdict) {
    ck_assert_uint_gt(verdict->wrong_pixels, 300);
    vrs_verdict_free(verdict);
}

/* As where a soft particle reads the depth buffer. */
START_TEST(the_centre_of_a_coarse_fragment_may_select_either_texel) {
    derive_nearest();
    shade_with("textureLod(gravel, (gl_FragCoord.xy - 0.0) \\/ vec2(textureSize(gravel, 0)), 0.0).rgb");
    render_edited("s/- 0.0/- 0.001/");
    expect_passed(judge_image("nearest.json"), VRS_PIXEL_MATCHING, 0);
    derive("yard.frag", "yard.frag", "s/- 0.0/+ 0.01/");
    expect_many_wrong(judge_image("nearest.json"));
}

START_TEST(anisotropy_may_probe_any_texel_of_the_footprint) {
    derive_nearest();
    render_edited("s/gravel, uv/& + 0.4 * dFdx(uv)/");
    expect_many_wrong(judge_image("nearest.json"));
    derive("nearest.json", "nearest.json", "s/\"mipmapMode\"/\"anisotropyEnable\": true, \"maxAnisotropy\": 16, &/");
    render_edited("s/gravel, uv/& + 0.4 * dFdx(uv)/");
    expect_passed(judge_image("nearest.json"), VRS_PIXEL_ANISOTROPY, 100);
}

START_TEST(a_hash_function_may_give_anything) {
    shade_with("vec3(fract(sin(dot(gl_FragCoord.xy, vec2(12.9898, 78.233))) * 43758.5453))");
    derive("yard.frag", "other.frag", "s/ \\* 43758/ * 1.0001&/");
    derive("yard.json", "other.json", "s/yard.frag/other.frag/");
    render("other.json");
    expect_passed(judge_image("yard.json"), VRS_PIXEL_PRECISION, 5000);
    render("other.json --force-rate 1x1");
    VrsVerdict *verdict = judge_image("yard.json");
    ck_assert_uint_gt(verdict->wrong_pixels, 5000);
    vrs_verdict_free(verdict);
}

/* No pixel is off by more than one step, whichever of the two rates is the wrong one. */
START_TEST(structure_shows_a_wrong_rate_below_any_threshold) {
    shade_with("vec3(dot(gl_FragCoord.xy, vec2(0.47, 0.31)) \\/ 255.0)");
    derive_plain("fine.json", "1, 1");
    derive_plain("coarse.json", "2, 2");
    render("fine.json");
    expect_failed(judge_image("coarse.json"), "pipeline-ignored", "shaded 1x1 where 2x2 is required");
    render("coarse.json");
    expect_failed(judge_image("fine.json"), "wrong-rate", "shaded 2x2 where 1x1 is required");
}

/* A gradient with a regular pattern of steps, which rounding moves off the pixels that 2x2 would join. */
START_TEST(rounding_a_gradient_differently_passes) {
    shade_with("vec3((dot(gl_FragCoord.xy, vec2(0.25, 0.5)) + 0.0) \\/ 255.0)");
    derive_plain("fine.json", "1, 1");
    derive("fine.json", "biased.json", "s/yard.frag/biased.frag/");
    derive("yard.frag", "biased.frag", "s/\\+ 0.0/+ 0.25/");
    render("biased.json");
    expect_passed(judge_image("fine.json"), VRS_PIXEL_PRECISION, 1000);
    render("fine.json");
    expect_passed(judge_image("biased.json"), VRS_PIXEL_PRECISION, 1000);
}

START_TEST(flat_colour_is_not_taken_for_proof) {
    render("yard.json");
    VrsVerdict *verdict = judge_image("yard.json");
    ck_assert_uint_gt(verdict->revealing_pixels, verdict->coarse_pixels * 9 / 10);
    expect_passed(verdict, VRS_PIXEL_MATCHING, WIDTH * HEIGHT);
    shade_with("tint");
    render("yard.json --force-rate 1x1");
    verdict = judge_image("yard.json");
    ck_assert(verdict->coarse_pixels > 5000 && verdict->revealing_pixels == 0);
    expect_passed(verdict, VRS_PIXEL_MATCHING, WIDTH * HEIGHT);
}

START_TEST(undefined_contents_may_be_anything) {
    derive("yard.json", "red.json",
           "s/\"CLEAR\"\\}\\]/\"CLEAR\", \"clearValue\": {\"color\": {\"float32\": [1, 0, 0, 1]}}}]/");
    render("red.json");
    expect_failed(judge_image("yard.json"), "unknown", "255 steps off");
    derive("yard.json", "unset.json", _i ? "s/\"CLEAR\"\\}\\]/\"LOAD\"}]/" : "s/\"CLEAR\"\\}\\]/\"DONT_CARE\"}]/");
    expect_passed(judge_image("unset.json"), VRS_PIXEL_UNDEFINED, 500);
}

START_TEST(an_illegal_rate_value_may_give_any_rate) {
    derive("yard.json", "illegal.json", "s/\"rate\":/\"uint8\":/; s/\"[12]x[12]\"/15/g");
    render("yard.json --force-rate 1x1");
    expect_passed(judge_image("illegal.json"), VRS_PIXEL_UNDEFINED, 5000);
}

START_TEST(one_foreign_pixel_fails) {
    render("yard.json");
    uint8_t *rgba = load_image();
    memcpy(&rgba[4 * (WIDTH * 80 + 50)], (uint8_t[]){255, 0, 255}, 3);
    save_image(rgba);
    VrsVerdict *verdict = judge_image("yard.json");
    ck_assert(verdict->wrong_pixels == 1 && verdict->regions[0]->worst.x == 50 && verdict->regions[0]->worst.y == 80);
    ck_assert_int_eq(verdict->targets[0]->classes[WIDTH * 80 + 50], VRS_PIXEL_WRONG);
    expect_failed(verdict, "unknown", "");
}

START_TEST(exact_demands_equal_bytes) {
    render("yard.json");
    uint8_t *rgba = load_image();
    rgba[4 * WIDTH * 80] ^= 1;
    save_image(rgba);
    expect_passed(judge_image("yard.json"), VRS_PIXEL_PRECISION, 1);
    expect_failed(judge("yard.json", &(VrsDiffOptions)VRS_DIFF_OPTIONS(.against = "image.png", .exact = true)),
                  "unknown", "");
}

START_TEST(a_line_may_move_but_not_vanish) {
    shade_with("tint");
    derive("yard.json", "yard.json", "s/TRIANGLE_STRIP/LINE_STRIP/");
    render_moved("0.3");
    expect_passed(judge_image("yard.json"), VRS_PIXEL_LINE, 50);
    derive("yard.json", "fewer.json", "s/\"firstInstance\": 4, \"instanceCount\": 3/\"instanceCount\": 0/");
    render("fewer.json");
    expect_failed(judge_image("yard.json"), "draw-dropped", "draw 3 looks left out (\"last plates\")");
}

/* The last plates are drawn again with their own depths, in other colours. */
static void overlay_plates(void) {
    derive("yard.glsl", "yard.glsl",
           "s/float\\(gl_InstanceIndex\\)/float(gl_InstanceIndex % 10)/; "
           "s/tint = .*/& if (gl_InstanceIndex > 10) tint = tint.gbr * 0.5;/");
    derive("yard.json", "yard.json",
           "s/\"last plates\"\\}/&, {\"cmd\": \"vkCmdDraw\", \"vertexCount\": 4, \"firstInstance\": 15}/");
}

START_TEST(equal_depths_may_go_either_way_but_drop_no_draw) {
    overlay_plates();
    derive("yard.json", "later.json", "s/\"LESS\"/\"LESS_OR_EQUAL\"/");
    render("later.json");
    expect_passed(judge_image("yard.json"), VRS_PIXEL_TIE, 100);
    render("yard.json");
    expect_failed(judge_image("later.json"), "draw-dropped", "draw 4");
}

static void derive_without_prepass(void) {
    derive("prepass.json", "alone.json",
           "/\"passes\"/{n; N; N; d}; "
           "s/\"depthCompareOp\": \"EQUAL\"/\"depthWriteEnable\": true, \"depthCompareOp\": \"LESS_OR_EQUAL\"/; "
           "s/\"imageView\": \"depth\"/&, \"loadOp\": \"CLEAR\", \"clearValue\": {\"depthStencil\": {\"depth\": 1}}/");
}

START_TEST(the_middle_one_of_three_equal_depths_may_win) {
    derive_without_prepass();
    derive("alone.json", "alone.json", "s/\"vertexCount\": 3/\"vertexCount\": 9/");
    derive("prepass.vert", "prepass.vert", "s/2e-6/0.0/");
    derive("ramp.frag", "drawn.frag",
           _i ? "s/RAMP/vec3(at.x < 2.0 ? 1.0 : 0.3)/" : "s/RAMP/vec3(at.x < 2.0 ? 0.9 : 0.3)/");
    render("alone.json");
    derive("ramp.frag", "drawn.frag", "s/RAMP/vec3(float[](0.1, 0.9, 0.3)[gl_PrimitiveID])/");
    if (_i)
        expect_failed(judge_image("alone.json"), "unknown", "");
    else
        expect_passed(judge_image("alone.json"), VRS_PIXEL_TIE, 64);
}

/* A sky meets the cleared depth, and is there or not. */
START_TEST(equal_depths_excuse_no_other_colour) {
    derive_without_prepass();
    derive("prepass.vert", "prepass.vert", "s/0.31 .*3\\)/1.0/");
    derive("ramp.frag", "drawn.frag",
           _i ? "s/RAMP/vec3(at == vec2(4.5) ? 0.4 : 0.5)/" : "s/RAMP/vec3(at == vec2(4.5) ? 0.6 : 0.5)/");
    render("alone.json");
    derive("ramp.frag", "drawn.frag", "s/RAMP/vec3(0.5)/");
    expect_failed(judge_image("alone.json"), "unknown", "");
}

START_TEST(an_opaque_image_says_nothing_of_alpha) {
    derive("yard.json", "opaque.json",
           "s/\"CLEAR\"\\}\\]/\"CLEAR\", \"clearValue\": {\"color\": {\"float32\": [0, 0, 0, 1]}}}]/");
    render("opaque.json");
    expect_passed(judge_image("yard.json"), VRS_PIXEL_MATCHING, WIDTH * HEIGHT);
    render("yard.json");
    expect_failed(judge_image("opaque.json"), "unknown", "255 steps off");
}

/* The second pass draws nothing, so all that differs in it comes from the first. */
START_TEST(a_pass_inherits_the_freedoms_of_those_before) {
    derive("yard.json", "yard.json",
           "s/^  \\}\\]$/}, {\"rendering\": {\"pColorAttachments\": [{\"imageView\": \"color\"}]}}]/");
    derive("yard.json", "blurred.json", "s/\"mipmapMode\"/\"mipLodBias\": 0.4, &/");
    render("blurred.json");
    expect_passed(judge_image("yard.json"), VRS_PIXEL_LOD_RANGE, 1000);
}

START_TEST(anisotropy_does_not_hide_a_fixed_level_of_detail) {
    derive_plain("fine.json", "2, 2");
    derive("fine.json", "fine.json", "s/\"mipmapMode\"/\"anisotropyEnable\": true, \"maxAnisotropy\": 16, &/");
    derive("fine.json", "other.json", "s/16, /16, \"mipLodBias\": 1.5, /");
    render("other.json");
    expect_passed(judge_image("fine.json"), VRS_PIXEL_ANISOTROPY, 10);
    derive("yard.frag", "sharp.frag",
           "s/texture\\(gravel, uv/textureGrad(gravel, uv, dFdxFine(uv) * 0.5, dFdyFine(uv) * 0.5/");
    derive("fine.json", "other.json", "s/yard.frag/sharp.frag/");
    render("other.json");
    expect_failed(judge_image("fine.json"), "lod-ignores-rate", "");
}

START_TEST(what_an_atomic_counter_returns_is_undefined) {
    derive(
        "yard.json", "yard.json",
        "s/\\[\\{\"descriptorType\": \"COMBINED_IMAGE_SAMPLER\"\\}/&, {\"binding\": 1, \"descriptorType\": \"STORAGE_BUFFER\"}/; "
        "s/\"writes\": \\[/&{\"dstBinding\": 1, \"descriptorType\": \"STORAGE_BUFFER\", \"pBufferInfo\": [{\"buffer\": {\"size\": 4}}]}, /");
    render("yard.json");
    shade_with("vec3(atomicAdd(count, 1u) % 256u) \\/ 255.0");
    derive("yard.frag", "yard.frag", "s/^void main/layout(binding = 1) buffer Counter { uint count; }; &/");
    expect_passed(judge_image("yard.json"), VRS_PIXEL_UNDEFINED, 5000);
}

void vrs_add_tests(TCase *tests) {
    use_scene_folders(tests);
    tcase_add_test(tests, another_legal_rate_passes);
    tcase_add_test(tests, two_legal_rates_for_one_decision_fail);
    tcase_add_test(tests, density_areas_may_be_smaller_but_not_larger);
    tcase_add_loop_test(tests, supersamples_may_lie_at_the_samples_or_at_the_centre, 0, 2);
    tcase_add_test(tests, level_of_detail_has_a_range);
    tcase_add_test(tests, edges_may_move_by_a_subpixel_step_only);
    tcase_add_test(tests, only_triangles_without_a_common_edge_may_crack);
    tcase_add_loop_test(tests, values_are_judged_after_a_depth_prepass, 0, 2);
    tcase_add_test(tests, the_centre_of_a_coarse_fragment_may_select_either_texel);
    tcase_add_test(tests, anisotropy_may_probe_any_texel_of_the_footprint);
    tcase_add_test(tests, a_hash_function_may_give_anything);
    tcase_add_test(tests, structure_shows_a_wrong_rate_below_any_threshold);
    tcase_add_test(tests, rounding_a_gradient_differently_passes);
    tcase_add_test(tests, flat_colour_is_not_taken_for_proof);
    tcase_add_loop_test(tests, undefined_contents_may_be_anything, 0, 2);
    tcase_add_test(tests, an_illegal_rate_value_may_give_any_rate);
    tcase_add_test(tests, one_foreign_pixel_fails);
    tcase_add_test(tests, exact_demands_equal_bytes);
    tcase_add_test(tests, equal_depths_may_go_either_way_but_drop_no_draw);
    tcase_add_loop_test(tests, the_middle_one_of_three_equal_depths_may_win, 0, 2);
    tcase_add_loop_test(tests, equal_depths_excuse_no_other_colour, 0, 2);
    tcase_add_test(tests, an_opaque_image_says_nothing_of_alpha);
    tcase_add_test(tests, a_pass_inherits_the_freedoms_of_those_before);
    tcase_add_test(tests, anisotropy_does_not_hide_a_fixed_level_of_detail);
    tcase_add_test(tests, what_an_atomic_counter_returns_is_undefined);
    tcase_add_test(tests, a_line_may_move_but_not_vanish);
}
