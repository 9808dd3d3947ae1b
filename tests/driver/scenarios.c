#include "scenario.h"

START_TEST(scenario_holds) {
    const Scenario *scenario = scenario_at(_i);
    Gpu gpu = {scenario->features};
    gpu_open(&gpu);
    gpu.message[0] = '\0'; /* the loader may have had its say */
    scenario->run(&gpu);
    ck_assert_str_eq(gpu.message, "");
    gpu_close(&gpu);
}

void vrs_add_tests(TCase *tests) {
    for (int i = 0; scenario_at(i); i++)
        if (!gpu_validates() || can_validate(scenario_at(i)))
            tcase_add_loop_test(tests, scenario_holds, i, i + 1);
}
