/* Measured rates. The scenes are of one flat colour, so that no picture could tell their rates. */
#include "helpers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PIXELS = 32 * 32 };

#define WITH_STATE(state) "s/\"pStages\"/" state ", &/"
#define WITH_SAMPLES "s/\\[32, 32\\]/&, \"samples\": 4/; "
#define WITH_DENSITY                                                                                                      \
    "s/\"flat.frag\"\\}\\],/\"flat.frag\"}]/; /ShadingRateState/d; "                                                      \
    "s/\"images\": \\{/&\"map\": {\"format\": \"R8G8_UNORM\", \"extent\": [2, 2], \"data\": {\"uint8\": [63, 127]}}, /; " \
    "s/\"rendering\": \\{/&\"pNext\": {\"VkRenderingFragmentDensityMapAttachmentInfoEXT\": {\"imageView\": \"map\"}}, /; "

/* Each has the rate that the specification gives for what it sets. */
static const struct {
    const char *scene_edit, *shader_edit, *rate;
    uint32_t pixels, first_pixel;
} variants[] = {
    {WITH_SAMPLES, NULL, "2x2", PIXELS},
    {WITH_SAMPLES WITH_STATE("\"pMultisampleState\": {\"rasterizationSamples\": 4, \"sampleShadingEnable\": true, "
                             "\"minSampleShading\": 1, \"alphaToOneEnable\": true}"),
     NULL, "1x1", PIXELS},
    {WITH_SAMPLES "s/\"version\": 1,/& \"features\": {\"supersampleFragmentShadingRates\": true},/; "
                  "s/StateCreateInfoKHR.*\\]\\}/EnumStateCreateInfoNV\": {\"shadingRateType\": \"ENUMS\", "
                  "\"shadingRate\": \"2_INVOCATIONS_PER_PIXEL\"}/",
     NULL, "1x1x2", PIXELS},
    {"s/\\[32, 32\\]/&, \"arrayLayers\": 2/; s/\"rendering\": \\{/&\"viewMask\": 2, /", NULL, "2x2", PIXELS, PIXELS},
    {"s/\\{\"module\": \"flat.frag/{\"module\": \"flat.geom\"}, &/; s/\\[\"KEEP\"/[\"REPLACE\"/", NULL, "4x2", PIXELS},
    {WITH_STATE("\"pColorBlendState\": {\"logicOpEnable\": true, \"logicOp\": \"XOR\"}"), NULL, "2x2", PIXELS},
    {WITH_STATE("\"pColorBlendState\": {\"pAttachments\": [{\"blendEnable\": true, \"srcColorBlendFactor\": "
                "\"SRC1_COLOR\"}]}"),
     "s/void main.*/layout(location = 0, index = 1) out vec4 second; & second = vec4(1);/", "2x2", PIXELS},
    {NULL, "s/void main.*/& if (gl_FragCoord.x > 8.0) discard;/", "2x2", PIXELS / 4},
    {WITH_SAMPLES, "s/1.0\\);/gl_SampleID);/", "1x1", PIXELS},
    {WITH_DENSITY, NULL, "4x2", PIXELS},
    {WITH_DENSITY "s/\\[32, 32\\]/&, \"flags\": \"SUBSAMPLED\"/", NULL, "4x2", PIXELS},
};

START_TEST(each_kind_of_pass_is_measured_with_valid_vulkan) {
    if (variants[_i].scene_edit)
        derive("flat.json", "flat.json", variants[_i].scene_edit);
    if (variants[_i].shader_edit)
        derive("flat.frag", "flat.frag", variants[_i].shader_edit);
    const TestRun run = test_run("VK_DRIVER_FILES='" VRS_BUILD_DIR "/vrsref_icd.json' " TEST_VALIDATED TEST_VRSREF
                                 " capture -o flat.vrs -- " TEST_VRSREF " render flat.json --device gpu -o image.png");
    ck_assert_msg(run.status == 0 && !strstr(run.output, "Validation") && !strstr(run.output, "measur"), "%.1500s",
                  run.output);
    VrsVerdict *verdict = judge("flat.vrs", NULL);
    ck_assert_uint_eq(verdict->measured_pixels, variants[_i].pixels);
    ck_assert_uint_eq(verdict->revealing_pixels, verdict->coarse_pixels);
    const VrsRateName name = vrs_rate_name(verdict->measured_rates[variants[_i].first_pixel]);
    ck_assert_str_eq(name.text, variants[_i].rate);
    expect_passed(verdict, VRS_PIXEL_MATCHING, PIXELS);
}

static const struct {
    const char *fault, *cause, *message;
} faults[] = {
    {"ignore-pipeline", "pipeline-ignored", "measured 1x1 where 2x2 is required"},
    {"misreport-finer", "rate-misreported", "ShadingRateKHR reports 2x2, but FragCoord shows fragments of 1x1"},
    {"misreport-coarser", "rate-misreported", "ShadingRateKHR reports 2x2, but FragCoord shows fragments of 4x4"},
};

START_TEST(a_wrong_rate_fails_on_flat_colour) {
    capture_faulty(faults[_i].fault, "flat", "--no-measure");
    test_expect(test_run(TEST_VRSREF " diff faulty.vrs"), 0, "this proves nothing about rates");
    capture_faulty(faults[_i].fault, "flat", "");
    VrsVerdict *verdict = judge("faulty.vrs", NULL);
    ck_assert_uint_eq(verdict->wrong_rate_pixels, PIXELS);
    expect_failed(verdict, faults[_i].cause, faults[_i].message);
    test_expect(test_run(TEST_FAULTY TEST_VRSREF " diff flat.json --device gpu", faults[_i].fault), 1,
                faults[_i].message);
    test_expect(test_run(TEST_VRSREF " diff faulty.vrs --against image.png"), 0, "this proves nothing about rates");
}

START_TEST(a_blended_draw_is_measured_below_another) {
    capture_faulty("none", "veils", "");
    test_expect(test_run(TEST_VRSREF " explain faulty.vrs --pixel 5,5"), 0,
                ": draw 1 at 1x1, draw 2 at 4x2, draw 3 at 1x1.");
    expect_passed(judge("faulty.vrs", NULL), VRS_PIXEL_MATCHING, PIXELS);
    capture_faulty("swap-axes", "veils", "");
    expect_failed(judge("faulty.vrs", NULL), "axes-swapped", "measured 2x4 where 4x2 is required");
}

/* The first command makes two draws, of which the first is empty. */
START_TEST(indirect_draws_are_numbered_as_explain_numbers_them) {
    derive("flat.json", "flat.json",
           "s/\\{\"cmd\": \"vkCmdDraw\"/{\"cmd\": \"vkCmdDrawIndirectCount\", \"buffer\": \"draws\", \"countBuffer\": "
           "\"draws\", \"countBufferOffset\": 48, \"maxDrawCount\": 3, \"stride\": 16}, &/; " WITH_STATE(
               "\"pColorBlendState\": {\"pAttachments\": [{\"colorWriteMask\": \"R\"}]}"));
    capture_faulty("none", "flat", "");
    test_expect(test_run(TEST_VRSREF " explain faulty.vrs --pixel 5,5"), 0, ": draw 1 at 2x2, draw 3 at 2x2.");
    expect_passed(judge("faulty.vrs", NULL), VRS_PIXEL_MATCHING, PIXELS);
}

/* MAX of 2x1 and 1x4 is 2x4, or 2x2 on a device that first clamps 1x4 to 1x2. */
START_TEST(the_reference_follows_a_legal_choice) {
    derive("yard.json", "yard.json", "s/\"1x2\"/\"1x4\"/g; s/\\[\"MAX\", \"MUL\"\\]/[\"KEEP\", \"MAX\"]/");
    test_expect(test_run("VRSREF_PROFILE=nvidia VK_DRIVER_FILES='" VRS_BUILD_DIR "/vrsref_icd.json' " TEST_VRSREF
                         " capture -o yard.vrs -- " TEST_VRSREF " render yard.json --device gpu -o image.png"),
                0, "");
    test_expect(
        test_run(
            TEST_VRSREF
            " profile nvidia --json | sed 's/firstResult/all/; /ClampCombinerInputs/s/true/false/' > clamping.json"),
        0, "");
    test_expect(test_run(TEST_VRSREF " diff yard.vrs --profile clamping.json"), 0, "legal in all");
    test_expect(test_run(TEST_VRSREF " diff yard.vrs --profile clamping.json"), 0, "allowed (other-rate");
}

START_TEST(explain_and_the_reports_show_both_rates) {
    capture_faulty("ignore-pipeline", "flat", "");
    const TestRun run = test_run(TEST_VRSREF " explain faulty.vrs --pixel 5,5 | tr -s ' '");
    test_expect(run, 0,
                " rate 2x2 (ShadingRateKHR is 5)\n also legal no other rate\n measured 1x1, which is not legal\n");
    test_expect(test_run(TEST_VRSREF " explain faulty.vrs --pixel 5,5 --json | tr -d ' \\n'"), 0,
                "\"measured\":[{\"pass\":0,\"draw\":1,\"reported\":\"1x1\",\"shaded\":\"1x1\",\"misplaced\":false}]");
    test_expect(test_run(TEST_VRSREF " diff faulty.vrs --json --report report.html"), 1,
                "\"measuredPixels\": 1024, \"wrongRatePixels\": 1024, \"notMeasured\": null");
    test_expect(test_run("grep -c -E '<figcaption>(Required|Measured) rate' report.html"), 0, "2");
}

/* The fault is there only while the program runs. */
START_TEST(a_pass_that_does_not_repeat_is_judged_by_its_picture) {
    test_expect(test_run(TEST_FAULTY TEST_VRSREF
                         " capture -o yard.vrs -- env VRSREF_FAULT=ignore-attachment " TEST_VRSREF
                         " render yard.json --device gpu -o image.png",
                         "none"),
                0, "the rates of 1 pass are not measured; pass 0: played again on the same device");
    VrsVerdict *verdict = judge("yard.vrs", NULL);
    ck_assert_ptr_nonnull(strstr(verdict->not_measured, "points at a race"));
    expect_failed(verdict, "attachment-ignored", "shaded ");
}

START_TEST(a_driver_that_crashes_while_it_is_measured_spares_the_capture) {
    test_expect(test_run(TEST_FAULTY TEST_VRSREF " capture -o flat.vrs -- env VRSREF_FAULT=none " TEST_VRSREF
                                                 " render flat.json --device gpu -o image.png",
                         "crash"),
                0, "measuring the rates was ended by a signal");
    test_expect(test_run(TEST_VRSREF " diff flat.vrs"), 0, "the rates are not measured: measuring was cut short");
}

START_TEST(a_verdict_says_when_blended_draws_shared_their_plays) {
    derive("flat.json", "flat.json",
           "s/\\{\"cmd\": \"vkCmdDraw\"[^}]*\\}/&, &, &, &, &, &, &, &, &, &, &, &, &, &, &, &/; " WITH_STATE(
               "\"pColorBlendState\": {\"pAttachments\": [{\"colorWriteMask\": \"R\"}]}"));
    capture_faulty("none", "flat", "");
    test_expect(test_run(TEST_VRSREF " diff faulty.vrs"), 0, "note: 16 draws blend");
}

START_TEST(a_program_under_run_is_measured_on_the_reference) {
    test_expect(test_run(TEST_VRSREF " capture -o flat.vrs -- " TEST_VRSREF " run --profile nvidia -- " TEST_VRSREF
                                     " render flat.json --device gpu -o image.png && " TEST_VRSREF " diff flat.vrs"),
                0, "measured in 1024 pixels, and is legal in all");
}

static const struct {
    const char *command, *message;
} damages[] = {
    {"truncate -s 17 $file", "has 17 bytes, but should have 32 runs of 16"},
    {"truncate -s 0 $file", "has 0 bytes, but should have 32 runs of 16"},
    {"printf '\\377' | dd of=$file bs=1 seek=6 conv=notrunc", "run 0 lies outside the pass"},
    {"printf '\\011' | dd of=$file bs=1 seek=8 conv=notrunc", "name draw 9"},
    {"rm $file", "measured-00000000.bin"},
};

START_TEST(a_damaged_measurement_is_not_judged) {
    capture_faulty("none", "flat", "");
    test_expect(test_run("python3 -m zipfile -e faulty.vrs open && file=open/data/measured-00000000.bin && %s",
                         damages[_i].command),
                0, "");
    test_expect(test_run(TEST_VRSREF " diff open --allow-skipped"), 2, damages[_i].message);
}

void vrs_add_tests(TCase *tests) {
    use_scene_folders(tests);
    tcase_add_loop_test(tests, each_kind_of_pass_is_measured_with_valid_vulkan, 0, sizeof variants / sizeof *variants);
    tcase_add_loop_test(tests, a_wrong_rate_fails_on_flat_colour, 0, sizeof faults / sizeof *faults);
    tcase_add_test(tests, a_blended_draw_is_measured_below_another);
    tcase_add_test(tests, indirect_draws_are_numbered_as_explain_numbers_them);
    tcase_add_test(tests, the_reference_follows_a_legal_choice);
    tcase_add_test(tests, explain_and_the_reports_show_both_rates);
    tcase_add_test(tests, a_pass_that_does_not_repeat_is_judged_by_its_picture);
    tcase_add_test(tests, a_driver_that_crashes_while_it_is_measured_spares_the_capture);
    tcase_add_test(tests, a_verdict_says_when_blended_draws_shared_their_plays);
    tcase_add_test(tests, a_program_under_run_is_measured_on_the_reference);
    tcase_add_loop_test(tests, a_damaged_measurement_is_not_judged, 0, sizeof damages / sizeof *damages);
}
