/* The driver's own scenarios under the layer: their assertions show that a program's output does not change. */
#include "session.h"

START_TEST(scenario_is_unchanged_and_replays_exactly) {
    const Scenario *scenario = scenario_at(_i);
    Gpu gpu = {scenario->features};
    prepare_session(can_validate(scenario));
    gpu_open(&gpu);
    scenario->run(&gpu);
    const VrsScene *scene = finish_session(&gpu);
    for (uint32_t pass = 0; scene && pass < scene->pass_count; pass++)
        expect_exact_replay(scene, pass);
}

void vrs_add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, clean_up_session);
    for (int i = 0; scenario_at(i); i++)
        tcase_add_loop_test(tests, scenario_is_unchanged_and_replays_exactly, i, i + 1);
    add_address_tests(tests);
    add_attachment_tests(tests);
    add_choice_tests(tests);
    add_harm_tests(tests);
    add_input_tests(tests);
    add_limit_tests(tests);
    add_modern_tests(tests);
    add_multi_draw_tests(tests);
    add_other_work_tests(tests);
    add_size_tests(tests);
    add_submission_tests(tests);
}
