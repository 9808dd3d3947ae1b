/* Drives gdb, with our script, on the optimised build. */
#include "patched_scene.h"
#include "support/command.h"
#include "support/test.h"

#include <string.h>

/* Draw 1 is 1x2 and written; draw 2 asks for 4x1, is clamped to 2x1, and is hidden. */
static TestRun debug(const char *commands) {
    const char *scene = PATCHED_SCENE("gdb", SHADERS("rated", "plain"), RATE("1, 1", "REPLACE", "KEEP"), DEPTH_TEST,
                                      COMMANDS(DRAW("1") "," DRAW("8")));
    /* LeakSanitizer cannot work under a debugger. */
    return test_run("ASAN_OPTIONS=detect_leaks=0 gdb -batch -nx -x '" VRS_SOURCE_DIR
                    "/tools/gdb/vrsref.py' %s --args " TEST_VRSREF " render '%s' --profile intel-arc -o '%s.png'",
                    commands, scene, scene);
}

static void expect_in_order(TestRun run, const char *const parts[]) {
    for (; *parts; parts++) {
        test_expect(run, 0, *parts);
        run.output = strstr(run.output, *parts) + strlen(*parts);
    }
}

#define STEP " -ex 'vrs step'"

START_TEST(steps_through_each_stage_of_a_pixel) {
    expect_in_order(debug("-ex 'vrs break 5,9' -ex run" STEP STEP STEP STEP STEP STEP STEP STEP STEP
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
        debug("-ex 'vrs break 0,0' -ex 'set breakpoint pending on' -ex 'tbreak vrs_raster_begin' -ex run"
              " -ex 'vrs break 30,2 if clamped' -ex continue -ex 'vrs print' -ex continue");
    expect_in_order(run, (const char *const[]){"pixel 30,2, layer 0: pass 0, draw 2",
                                               "clamp input: 4x1 -> 2x1 for 1 samples", "rate: 2x1; legal: 1x2, 2x1",
                                               "exited normally", NULL});
    ck_assert_ptr_null(strstr(run.output, "draw 1,"));
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, steps_through_each_stage_of_a_pixel);
    tcase_add_test(tests, stops_on_a_condition_and_moves_to_another_pixel);
}
