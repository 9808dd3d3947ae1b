/* Runs each scenario with its first allocation failing, then its second, and so on until one run needs no more. */
#include "failing_allocator.h"
#include "scenario.h"

#include <stdio.h>

/* Returns the error that ended the scenario. */
static VkResult run_until_failure(const Scenario *scenario) {
    static jmp_buf escape;
    static Gpu gpu;
    gpu = (Gpu){scenario->features, .escape = &escape};
    if (!setjmp(escape)) {
        gpu_open(&gpu);
        scenario->run(&gpu);
    }
    gpu_close(&gpu);
    /* A queue has no other way to report it. */
    if (gpu.failure == VK_ERROR_DEVICE_LOST)
        ck_assert_msg(strstr(gpu.message, "out of memory"), "%s", gpu.message);
    return gpu.failure;
}

START_TEST(failed_allocation_is_reported_and_leaks_nothing) {
    const Scenario *scenario = scenario_at(_i);
    long faults = 0;
    for (;; faults++) {
        allocator_fail_after(faults);
        VkResult result = run_until_failure(scenario);
        ck_assert_msg(allocator_live_count() == 0, "%ld allocations leak when number %ld fails", allocator_live_count(),
                      faults);
        if (!allocator_has_failed()) {
            ck_assert_int_eq(result, VK_SUCCESS);
            break;
        }
        ck_assert_msg(result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
                          result == VK_ERROR_DEVICE_LOST,
                      "VkResult %d when allocation %ld fails", result, faults);
    }
    ck_assert_int_gt(faults, 0);
    printf("scenario %d: %ld faults injected\n", _i, faults);
}

void vrs_add_tests(TCase *tests) {
    for (int i = 0; scenario_at(i); i++)
        if (!scenario_at(i)->cannot_unwind)
            tcase_add_loop_test(tests, failed_allocation_is_reported_and_leaks_nothing, i, i + 1);
}
