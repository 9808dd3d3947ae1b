/* Drives gdb, with our script, on the optimised build. */
#include "patched_scene.h"
#include "support/command.h"
#include "support/test.h"

#include <string.h>

/* Draw 1 is 1x2 and written; draw 2 asks for 4x1, is clamped to 2x1, and is hidden. */
static const char *two_draws(void) {
    return PATCHED_SCENE("gdb", SHADERS("rated", "plain"), RATE("1, 1", "REPLACE", "KEEP"), DEPTH_TEST,
                         COMMANDS(DRAW("1") "," DRAW("8")));
}

static TestRun debug(const char *scene, const char *commands) {
    /* LeakSanitizer cannot work under a debugger. */
    return test_run("ASAN_OPTIONS=detect_leaks=0 gdb -batch -nx -x '" VRS_SOURCE_DIR
                    "/tools/gdb/vrsref.py' %s --args " TEST_VRSREF " render '%s' --profile intel-arc -o '" VRS_BUILD_DIR
                    "/tests/debug/gdb.png'",
                    commands, scene);
}

static void expect_in_order(TestRun run, const char *const parts[]) {
    for (; *parts; parts++) {
        test_expect(run, 0, *parts);
        run.output = strstr(run.output, *parts) + strlen(*parts);
    }
}

#define STEP " -ex 'vrs step'"

START_TEST(steps_through_each_stage_of_a_pixel) {
    expect_in_order(debug(two_draws(), "-ex 'vrs break 5,9' -ex run" STEP STEP STEP STEP STEP STEP STEP STEP STEP
                                       " -ex 'vrs next' -ex 'print record->rate' -ex 'vrs until hidden' -ex continue"),
                    (const char *const[]){"pixel 5,9, layer 0: pass 0, draw 1, primitive 0", "pipeline: 1x1",
                                          "primitive: 1x2 (value 1)", "combine: REPLACE(1x1, 1x2) = 1x2",
                                          "attachment: 1x1 (absent)", "combine: KEEP(1x2, 1x1) = 1x2",
                                          "rate: 1x2; legal: 1x2", "coverage of the fragment at 5,8:\n  #\n  #\n",
                                          "shader: at 5.5, 9, 0.5, 1",
                                          "sample 0: written; depth 0.5 against 1; colour 0 (5.5, 9, 0, 0.5)", "draw 2",
                                          "$1 = 2x1", "sample 0: failed depth", "exited normally", NULL});
}
END_TEST

START_TEST(stops_on_a_condition_and_moves_to_another_pixel) {
    const TestRun run =
        debug(two_draws(), "-ex 'vrs break 0,0' -ex 'set breakpoint pending on' -ex 'tbreak vrs_raster_begin' -ex run"
                           " -ex 'vrs break 30,2 if clamped' -ex continue -ex 'vrs print' -ex continue");
    expect_in_order(run, (const char *const[]){"pixel 30,2, layer 0: pass 0, draw 2",
                                               "clamp input: 4x1 -> 2x1 for 1 samples", "rate: 2x1; legal: 1x2, 2x1",
                                               "exited normally", NULL});
    ck_assert_ptr_null(strstr(run.output, "draw 1,"));
}
END_TEST

#define GLOW VRS_SOURCE_DIR "/examples/glow"

/* The scene's pass 2 is the queue's second render pass. */
START_TEST(stops_in_one_pass_only) {
    static const char *const commands[] = {
        "-ex 'vrs break 64,60 pass 2' -ex run -ex continue",
        "-ex 'vrs break coarse' -ex 'set breakpoint pending on' -ex 'tbreak vrs_raster_begin' -ex run"
        " -ex 'vrs break 64,60 pass \"ne ma\"' -ex continue -ex continue"};
    const TestRun run = debug(GLOW, commands[_i]);
    expect_in_order(run, (const char *const[]){"pixel 64,60, layer 0: pass 2, draw 1", "exited normally", NULL});
    ck_assert_ptr_null(strstr(run.output, "pass 0, draw"));
}
END_TEST

/* The flame's tip is at 64,21, between two of its fragments, and the wall is 1x1. */
START_TEST(stops_once_at_each_coarse_fragment) {
    const TestRun run =
        debug(GLOW, "-ex 'vrs break coarse' -ex run -ex 'print record->rectangle.offset' -ex 'vrs until coarse'"
                    " -ex continue -ex 'print record->rectangle.offset'");
    expect_in_order(run, (const char *const[]){"pixel 63,22, layer 0: pass 0, draw 2 'flame'", "{x = 60, y = 20}",
                                               "rate: 4x4", "{x = 60, y = 24}", NULL});
    ck_assert_ptr_null(strstr(run.output, "'wall'"));
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, stops_in_one_pass_only, 0, 2);
    tcase_add_test(tests, stops_once_at_each_coarse_fragment);
    tcase_add_test(tests, steps_through_each_stage_of_a_pixel);
    tcase_add_test(tests, stops_on_a_condition_and_moves_to_another_pixel);
}
