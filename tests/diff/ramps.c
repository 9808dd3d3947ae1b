/* Smooth pictures in each kind of format: a wrong rate fails, another rounding passes, and the share that could reveal
 * a wrong rate tells which. One scene draws, and its texels become the captured result of another. */
#include "helpers.h"

#include <stdio.h>

enum { PIXELS = 512 * 64 };

static void edit_scene(const char *script) {
    derive("ramp.json", "ramp.json", script);
}

static void use_format(const char *format) {
    char script[96];
    snprintf(script, sizeof script, "s/\"R8G8B8A8_UNORM\"/ \"%s\"/", format);
    edit_scene(script);
}

static void write_shader(const char *file, const char *color) {
    char script[256];
    snprintf(script, sizeof script, "s|RAMP|%s|", color);
    derive("ramp.frag", file, script);
}

static VrsVerdict *judge_ramp(const char *required, const char *drawn, const char *options) {
    write_shader("required.frag", required);
    write_shader("drawn.frag", drawn);
    test_expect(test_run(TEST_VRSREF " render ramp.json --quiet -o result.raw %s", options), 0, "");
    derive(
        "ramp.json", "captured.json",
        "s/drawn.frag/required.frag/; "
        "s/\"commands\"/\"results\": [{\"imageView\": \"color\", \"aspect\": \"COLOR\", \"file\": \"result.raw\"}], &/");
    return judge("captured.json", NULL);
}

/* None moves by as much as a step from one 2x2 fragment to the next. */
static const struct {
    const char *format, *color;
} ramps[] = {
    {"R8G8B8A8_UNORM", "vec3(at / 640.0, 0.0)"},
    {"R8G8B8A8_UNORM", "vec3(at.x * 0.0011 + at.y * 0.0007)"},
    {"R8G8B8A8_SRGB", "vec3(0.3 + at / 900.0, 0.0)"},
    {"A2B10G10R10_UNORM_PACK32", "vec3(at / 2600.0, 0.0)"},
    {"R16G16B16A16_SFLOAT", "vec3(2.0 + at / 700.0, 0.0)"},
    {"R16G16B16A16_SFLOAT", "vec3(0.01 + at / 90000.0, 0.0)"},
    {"R32G32B32A32_SFLOAT", "vec3(1.0 + at / 2100.0, 0.0)"},
};

START_TEST(a_wrong_rate_fails_on_a_ramp) {
    const char *color = ramps[_i].color;
    use_format(ramps[_i].format);
    expect_failed(judge_ramp(color, color, "--force-rate 4x4"), "wrong-rate", "shaded 4x4 where 2x2 is required");
    expect_failed(judge_ramp(color, color, "--force-rate 4x2"), "wrong-rate", "shaded 4x2 where 2x2 is required");
    expect_failed(judge_ramp(color, color, "--force-rate 1x1"), "pipeline-ignored", "shaded 1x1 where 2x2 is required");
    VrsVerdict *verdict = judge_ramp(color, color, "");
    ck_assert_uint_gt(verdict->revealing_pixels, PIXELS / 2);
    expect_passed(verdict, VRS_PIXEL_MATCHING, PIXELS);
}

/* As when a pass tone-maps what another has shaded coarsely. The patch is rounded otherwise, and keeps its inner steps.
 */
START_TEST(a_fine_patch_among_a_shaders_own_blocks_passes) {
    const char *format =
        "at.x < 128.0 \\&\\& at.y < 4.0 ? at.x / vec3(1300, 1700, 2300) + at.y * 0.0131 + %s : vec3(fract(dot(floor(at / 4.0), vec2(0.37, 0.113))))";
    char required[200], drawn[200];
    snprintf(required, sizeof required, format, "0.0");
    snprintf(drawn, sizeof drawn, format, "0.0007");
    expect_passed(judge_ramp(required, drawn, ""), VRS_PIXEL_PRECISION, 1);
}

START_TEST(one_wrong_texel_fails_in_half_floats) {
    const char *color = "vec3(0.01 + dot(at, vec2(7e-6, 5e-6)))";
    use_format("R16G16B16A16_SFLOAT");
    VrsVerdict *verdict = judge_ramp(
        color, "vec3(0.01 + dot(floor(at / 16.0) == vec2(5, 2) ? floor(at / 4.0) * 4.0 + 2.0 : at, vec2(7e-6, 5e-6)))",
        "");
    ck_assert(verdict->region_count == 1 && verdict->regions[0]->area.offset.x == 80 &&
              verdict->regions[0]->area.offset.y == 32 && verdict->regions[0]->area.extent.width == 16);
    expect_failed(verdict, "wrong-rate", "shaded 4x4 where 2x2 is required");
}

/* Steps about one or two blocks apart, so that for long stretches rounding decides whether all lie on borders. */
START_TEST(a_ramp_in_step_with_the_blocks_may_round_otherwise) {
    static const char *const slopes[] = {"0.25, 0.0", "0.2525, 0.0", "0.125, 0.0", "0.1255, 0.25", "0.251, 0.5"};
    for (int eighths = -3; eighths <= 4; eighths += 2) {
        char required[96], drawn[96];
        snprintf(required, sizeof required, "vec3(dot(at, vec2(%s)) + 1.1) / 255.0", slopes[_i]);
        snprintf(drawn, sizeof drawn, "vec3(dot(at, vec2(%s)) + 1.1 + %d.0 / 8.0) / 255.0", slopes[_i], eighths);
        expect_passed(judge_ramp(required, drawn, ""), VRS_PIXEL_MATCHING, 0);
    }
}

/* A derivative that is neither fine nor coarse may be the same in a whole quad. */
START_TEST(coarse_derivatives_are_no_coarser_rate) {
    use_format("R16G16B16A16_SFLOAT");
    const char *const colors[] = {"vec3(1.0 + dFdx(at.x * at.y) / 4000.0)",
                                  "vec3(1.0 + dFdxCoarse(at.x * at.y) / 4000.0)",
                                  "vec3(1.0 + dFdxFine(at.x * at.y) / 4000.0)"};
    expect_passed(judge_ramp(colors[0], colors[1], ""), VRS_PIXEL_MATCHING, 0);
    expect_passed(judge_ramp(colors[0], colors[2], ""), VRS_PIXEL_MATCHING, 0);
}

/* At 2x2 and at 4x4 each fragment lies in one stripe, and has its colour. At 1x1 they differ. */
START_TEST(a_picture_that_shows_only_a_finer_rate_reveals_nothing) {
    const char *color = "vec3(floor(at / 4.0) / 128.0, fract(at.x) * fract(at.x / 2.0))";
    expect_failed(judge_ramp(color, color, "--force-rate 1x1"), "pipeline-ignored", "");
    VrsVerdict *verdict = judge_ramp(color, color, "--force-rate 4x4");
    ck_assert(verdict->coarse_pixels == PIXELS && verdict->revealing_pixels == 0);
    expect_passed(verdict, VRS_PIXEL_MATCHING, PIXELS);
}

START_TEST(an_undefined_rate_reveals_nothing) {
    derive("yard.json", "illegal.json", "s/\"rate\":/\"uint8\":/; s/\"[12]x[12]\"/5/g; /\"uint8\"/,+3s/5/15/g");
    render("illegal.json");
    VrsVerdict *verdict = judge_image("illegal.json");
    ck_assert_uint_gt(verdict->revealing_pixels, 1000);
    ck_assert_uint_le(verdict->revealing_pixels, 128 * 48);
    ck_assert_uint_gt(verdict->coarse_pixels, 128 * 48 + 1000);
    vrs_verdict_free(verdict);
}

static const char too_large[] = "vec3(1e5, 7e4, 0.0) * (1.0 + at.x)", infinite[] = "vec3(vec2(at.x / 0.0), 0.0)";

START_TEST(overflow_gives_the_largest_value_or_infinity) {
    use_format(_i ? "B10G11R11_UFLOAT_PACK32" : "R16G16B16A16_SFLOAT");
    expect_passed(judge_ramp(too_large, infinite, ""), VRS_PIXEL_MATCHING, 0);
    expect_passed(judge_ramp(too_large, "vec3(vec2(65504.0), 0.0)", ""), VRS_PIXEL_MATCHING, 0);
    expect_failed(judge_ramp("vec3(vec2(5e4), 0.0)", infinite, ""), "unknown", "");
    expect_failed(judge_ramp(too_large, "vec3(vec2(5e4), 0.0)", ""), "unknown", "");
}

/* A second triangle halves what the first one stored. */
START_TEST(blending_keeps_an_overflow_to_infinity) {
    use_format("R16G16B16A16_SFLOAT");
    edit_scene(
        "s/\\{\"cmd\": \"vkCmdDraw\", \"vertexCount\": 3\\}/&, {\"cmd\": \"vkCmdBindPipeline\", \"pipeline\": \"half\"}, &/; "
        "s/\"pipelines\": \\{/&\"half\": {\"pStages\": [{\"module\": \"ramp.vert\"}, {\"module\": \"half.frag\"}], "
        "\"pColorBlendState\": {\"pAttachments\": [{\"blendEnable\": true, \"dstColorBlendFactor\": \"SRC_COLOR\"}]}}, /");
    write_shader("half.frag", "vec3(0.5)");
    expect_passed(judge_ramp(too_large, infinite, ""), VRS_PIXEL_MATCHING, 0);
    expect_failed(judge_ramp("vec3(vec2(5e4), 0.0)", infinite, ""), "unknown", "");
}

void vrs_add_tests(TCase *tests) {
    use_scene_folders(tests);
    tcase_add_loop_test(tests, a_wrong_rate_fails_on_a_ramp, 0, sizeof ramps / sizeof *ramps);
    tcase_add_test(tests, a_fine_patch_among_a_shaders_own_blocks_passes);
    tcase_add_test(tests, one_wrong_texel_fails_in_half_floats);
    tcase_add_loop_test(tests, a_ramp_in_step_with_the_blocks_may_round_otherwise, 0, 5);
    tcase_add_test(tests, coarse_derivatives_are_no_coarser_rate);
    tcase_add_test(tests, a_picture_that_shows_only_a_finer_rate_reveals_nothing);
    tcase_add_test(tests, an_undefined_rate_reveals_nothing);
    tcase_add_loop_test(tests, overflow_gives_the_largest_value_or_infinity, 0, 2);
    tcase_add_test(tests, blending_keeps_an_overflow_to_infinity);
}
