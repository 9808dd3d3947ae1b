/* `run` and `capture` own every process that their program starts. */
#include "support/command.h"
#include "support/test.h"

#include <string.h>

#define FOLDER VRS_BUILD_DIR "/tests/cli/processes"
#define IN_NEW_FOLDER "rm -rf '" FOLDER "' && mkdir -p '" FOLDER "' && cd '" FOLDER "' && export V=" TEST_VRSREF "; "
#define PRESENTS "printf \"P6\\n1 1\\n255\\nabc\" >> \"$VRSREF_FRAME_STREAM\""
#define PLAYS "\"$V\" render -q --device gpu \"" VRS_SOURCE_DIR "/examples/triangle\""
#define UNTIL(condition) "for i in $(seq 400); do " condition " && break; sleep 0.05; done; "
#define REPORTS_ON(file) "; kill -0 $(cat " file ") 2>/dev/null && echo alive || echo gone"

/* `game` is what a wrapper script starts, without exec. */
static TestRun run_wrapped(const char *game) {
    return test_run(IN_NEW_FOLDER "cat > game <<'E'\necho $$ > pid; %s; while " PRESENTS "; do sleep 0.02; done\nE\n"
                                  "\"$V\" run -o out --frames 2 -- sh -c 'sh game; echo after'" REPORTS_ON("pid"),
                    game);
}

START_TEST(a_wrapped_program_is_asked_to_stop) {
    const TestRun run = run_wrapped("trap 'echo asked; exit' TERM");
    test_expect(run, 0, "asked\n2 frames saved in out\ngone");
}

START_TEST(a_program_that_will_not_stop_is_killed) {
    test_expect(run_wrapped("trap '' TERM"), 0, "2 frames saved in out\ngone");
}

START_TEST(the_program_does_not_outlive_a_killed_command) {
    const TestRun run = test_run(IN_NEW_FOLDER "\"$V\" run -- sh -c 'setsid sleep 100 & echo $! > pid; wait' & " UNTIL(
        "test -s pid") "kill -KILL $!; " UNTIL("! kill -0 $(cat pid) 2>/dev/null") "true" REPORTS_ON("pid"));
    test_expect(run, 0, "gone");
}

START_TEST(what_a_launcher_leaves_is_captured_to_its_end) {
    const TestRun run = test_run(IN_NEW_FOLDER "\"$V\" run -- \"$V\" capture --all-passes -o out.vrs -- sh -c '%s'",
                                 "{ sleep 0.3; " PLAYS "; " PLAYS "; } &");
    test_expect(run, 0, "captured 2 of 2");
    ck_assert_ptr_null(strstr(run.output, "cut short"));
}

START_TEST(a_server_that_is_left_behind_is_stopped) {
    const TestRun run =
        test_run(IN_NEW_FOLDER "\"$V\" run -- sh -c 'sleep 100 & echo $! > pid'; echo $?" REPORTS_ON("pid"));
    test_expect(run, 0, "stopping sleep, which was left running and has not used Vulkan for 5 s\n0\ngone");
}

START_TEST(a_capture_that_is_cut_short_says_so) {
    const TestRun run =
        test_run(IN_NEW_FOLDER "\"$V\" run -o out --frames 1 -- \"$V\" capture --all-passes -o out.vrs -- sh -c '%s'",
                 "trap \"exit 0\" TERM; " PLAYS "; " PRESENTS "; sleep 100 & wait");
    test_expect(run, 0, "out.vrs is cut short: it holds what sh had finished when it was stopped");
    test_expect(run, 0, "captured 1 of 1");
}

START_TEST(a_hangup_is_ignored_under_nohup) {
    const TestRun run = test_run(
        IN_NEW_FOLDER "nohup \"$V\" run -- env --default-signal sh -c 'touch on; sleep 0.5; echo lived' & " UNTIL(
            "test -e on") "kill -HUP $!; wait $!");
    test_expect(run, 0, "lived");
}

START_TEST(frames_of_an_earlier_run_are_set_aside) {
    const TestRun run = test_run(IN_NEW_FOLDER "mkdir out && touch out/frame-0000.png out/frame-0001.png "
                                               "out/frame-1.png && \"$V\" run -o out -- sh -c '%s' && find out | sort",
                                 PRESENTS);
    test_expect(run, 0,
                "1 frame of an earlier run moved to out/earlier\n"
                "out\nout/earlier\nout/earlier/frame-0001.png\nout/frame-0000.png\nout/frame-1.png\n");
}

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, a_wrapped_program_is_asked_to_stop);
    tcase_add_test(tests, a_program_that_will_not_stop_is_killed);
    tcase_add_test(tests, the_program_does_not_outlive_a_killed_command);
    tcase_add_test(tests, what_a_launcher_leaves_is_captured_to_its_end);
    tcase_add_test(tests, a_server_that_is_left_behind_is_stopped);
    tcase_add_test(tests, a_capture_that_is_cut_short_says_so);
    tcase_add_test(tests, a_hangup_is_ignored_under_nohup);
    tcase_add_test(tests, frames_of_an_earlier_run_are_set_aside);
}
