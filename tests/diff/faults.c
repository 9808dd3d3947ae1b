/* No miss: a layer below the capture layer plays a driver with one fault, which must fail with the right cause.
 * The table that this prints is the one in docs/diff.md. */
#include "diff/verdict.h"
#include "helpers.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *fault, *scene, *cause, *message_part;
} faults[] = {
    {"ignore-pipeline", "yard", "pipeline-ignored", " is required: the pipeline rate looks ignored"},
    {"ignore-primitive", "yard", "primitive-ignored", " is required"},
    {"ignore-attachment", "yard", "attachment-ignored", " is required"},
    {"swap-combiners", "yard", "combiners-swapped", " is required"},
    {"min-for-max", "yard", "wrong-combiner", "MAX acts as MIN"},
    {"swap-axes", "yard", "axes-swapped", " is required"},
    {"shift-image", "yard", "map-shifted", "to the left"},
    {"flip-image", "yard", "map-flipped", "upside down"},
    {"wrong-texel", "yard", "wrong-texel", "texel 4,3"},
    {"not-forced", "forced", "not-forced", " 2x2 where 1x1 is required"},
    {"density-too-large", "density", "density-area-too-large", " 4x4 where"},
    {"coarse-coverage", "yard", "coarse-coverage", ""},
    {"coarse-depth", "yard", "coarse-depth", ""},
    {"lod-ignores-rate", "yard", "lod-ignores-rate", ""},
    {"drop-draw", "yard", "draw-dropped", "draw 2"},
};
enum { FAULTS_OF_RATES = 11 }; /* the others leave the rates right */

static VrsVerdict *judge_driver(const char *fault, const char *scene, bool measures, const VrsDiffOptions *options) {
    capture_faulty(fault, scene, measures ? "" : "--no-measure");
    return judge("faulty.vrs", options);
}

/* What a plain comparison of the colours would go by. */
static void print_row(const char *name, const VrsVerdict *verdict) {
    const VrsDiffPlane *color = vrs_full_verdict(verdict)->planes;
    static const int thresholds[] = {2, 8, 32};
    printf("| %s | %s |", name, verdict->region_count ? verdict->regions[0]->cause : "passes");
    for (size_t t = 0; t < sizeof thresholds / sizeof *thresholds; t++) {
        size_t count = 0;
        for (size_t i = 0; i < 4 * color->pixels; i += 4) {
            bool over = false;
            for (size_t c = i; c < i + 4; c++)
                over |= abs(color->actual[c] - color->reference[c]) > thresholds[t];
            count += over;
        }
        printf(" %.2f%% |", 100.0 * (double)count / (double)color->pixels);
    }
    puts("");
}

START_TEST(each_fault_fails_with_its_cause) {
    VrsVerdict *verdict = judge_driver(faults[_i].fault, faults[_i].scene, false, NULL);
    print_row(faults[_i].fault, verdict);
    expect_failed(verdict, faults[_i].cause, faults[_i].message_part);
}

START_TEST(each_has_the_same_cause_with_measured_rates) {
    VrsVerdict *verdict = judge_driver(faults[_i].fault, faults[_i].scene, true, NULL);
    ck_assert_uint_gt(verdict->measured_pixels, 0);
    ck_assert_int_eq(verdict->wrong_rate_pixels > 0, _i < FAULTS_OF_RATES);
    expect_failed(verdict, faults[_i].cause, faults[_i].message_part);
}

START_TEST(a_capture_of_the_reference_replays_to_the_same_bytes) {
    VrsVerdict *verdict =
        judge_driver("none", _i ? "density" : "yard", true, &(VrsDiffOptions)VRS_DIFF_OPTIONS(.exact = true));
    ck_assert_uint_eq(verdict->target_count, 2);
    expect_passed(verdict, VRS_PIXEL_MATCHING, 128 * 96);
}

/* No false alarm on the same scene. */
START_TEST(a_real_gpu_passes) {
    VrsVerdict *verdict = judge(TEST_FIXTURES "yard.vrs", NULL);
    print_row("none, on a real GPU", verdict);
    expect_passed(verdict, VRS_PIXEL_LOD_RANGE, 100);
}

void vrs_add_tests(TCase *tests) {
    use_scene_folders(tests);
    tcase_add_test(tests, a_real_gpu_passes);
    tcase_add_loop_test(tests, each_fault_fails_with_its_cause, 0, sizeof faults / sizeof *faults);
    tcase_add_loop_test(tests, each_has_the_same_cause_with_measured_rates, 0, sizeof faults / sizeof *faults);
    tcase_add_loop_test(tests, a_capture_of_the_reference_replays_to_the_same_bytes, 0, 2);
}
