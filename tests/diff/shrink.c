/* A shrunk capture keeps its pixel's verdict, and a faulty driver still draws that fault from it. */
#include "helpers.h"

static const struct {
    const char *fault, *scene, *cause;
} faults[] = {
    {"ignore-attachment", "yard", "attachment-ignored"},
    {"coarse-depth", "yard", "coarse-depth"},
    {"lod-ignores-rate", "yard", "lod-ignores-rate"},
    {"density-too-large", "density", "density-area-too-large"},
};

/* Runs the command that the diff prints. */
static TestRun shrink(const char *driver_fault, const char *options) {
    return test_run("command=$(" TEST_VRSREF
                    " diff faulty.vrs | sed -n 's/^ *vrsref shrink/shrink/p'); " TEST_FAULTY TEST_VRSREF " $command %s",
                    driver_fault, options);
}

static void expect_stripped(const char *large, const char *text) {
    test_expect(test_run("python3 -m zipfile -e %s large && grep -rq '%s' large", large, text), 0, "");
    test_expect(test_run("python3 -m zipfile -e small.vrs small && ! grep -r '%s' small", text), 0, "");
}

START_TEST(the_driver_repeats_its_fault) {
    capture_faulty(faults[_i].fault, faults[_i].scene, "");
    test_expect(shrink(faults[_i].fault, "--device gpu --strip"), 0, faults[_i].cause);
    expect_failed(judge("small.vrs", NULL), faults[_i].cause, "");
    expect_stripped("faulty.vrs", "gl_Position");
    test_expect(test_run(TEST_FAULTY TEST_VRSREF " diff small.vrs --device gpu", faults[_i].fault), 1, "FAILED");
    test_expect(test_run(TEST_FAULTY TEST_VRSREF " diff small.vrs --device gpu", "none"), 0, "1 passed");
}

/* The driver leaves out whichever draw comes second. */
START_TEST(an_empty_draw_stays_if_the_fault_needs_it) {
    derive("yard.json", "edited.json", "/ground/s/: 4/: 0/; /last plates/s/: 4/: 0/");
    capture_faulty("drop-draw", "edited", "");
    test_expect(shrink("drop-draw", "--device gpu"), 0, "with 2 of 3 draws");
    test_expect(test_run(TEST_FAULTY TEST_VRSREF " diff small.vrs --device gpu", "drop-draw"), 1, "FAILED");
    test_expect(test_run(TEST_FAULTY TEST_VRSREF " diff small.vrs --device gpu", "none"), 0, "1 passed");
}

START_TEST(a_device_without_the_fault_is_refused_and_the_output_spared) {
    capture_faulty("ignore-attachment", "yard", "");
    test_expect(test_run("echo earlier > small.vrs"), 0, "");
    test_expect(shrink("none", "--device gpu"), 2, "does not draw what the capture holds");
    test_expect(test_run("ls small* && cat small*"), 0, "small.vrs\nearlier\n");
    test_expect(test_run(TEST_VRSREF " shrink faulty.vrs --pixel 1,1 -o ./faulty.vrs"), 2, "would replace the input");
    test_expect(test_run(TEST_VRSREF " shrink faulty.vrs --pixel 128,1 -o x.vrs"), 2, "draws 128x96 pixels");
    test_expect(test_run(TEST_VRSREF " shrink yard.json --pixel 1,1 -o x.vrs"), 2, "no picture that a device drew");
}

START_TEST(an_engines_pass_loses_draws_texels_and_names) {
    test_expect(test_run("cp '" VRS_SOURCE_DIR "/tests/godot/mobile.vrs' . && " TEST_VRSREF
                         " shrink mobile.vrs --pass 2 --pixel 130,88 --strip -o small.vrs"),
                0, "with 2 of 6 draws");
    expect_passed(judge("small.vrs", NULL), VRS_PIXEL_MATCHING, 0);
    expect_stripped("mobile.vrs", "RenderBuffer");
    expect_stripped("mobile.vrs", "Command Graph");
    test_expect(test_run("test $(stat -c %%s small.vrs) -lt $(($(stat -c %%s mobile.vrs) / 4))"), 0, "");
}

void vrs_add_tests(TCase *tests) {
    use_scene_folders(tests);
    tcase_add_loop_test(tests, the_driver_repeats_its_fault, 0, sizeof faults / sizeof *faults);
    tcase_add_test(tests, an_empty_draw_stays_if_the_fault_needs_it);
    tcase_add_test(tests, a_device_without_the_fault_is_refused_and_the_output_spared);
    tcase_add_test(tests, an_engines_pass_loses_draws_texels_and_names);
}
