#include "harness.h"

#include <stdlib.h>

/* Each test runs in a process of its own, which inherits the tables that glslang builds on first use. */
static void warm_up_glslang(void) {
    free(test_compile_glsl(VK_SHADER_STAGE_COMPUTE_BIT, "#version 450\nvoid main() {}", false).words);
}

void vrs_add_tests(TCase *tests) {
    tcase_add_unchecked_fixture(tests, warm_up_glslang, NULL);
    add_flow_tests(tests);
    add_arithmetic_tests(tests);
    add_narrow_tests(tests);
    add_form_tests(tests);
    add_machine_code_tests(tests);
    add_ir_tests(tests);
    add_memory_tests(tests);
    add_lane_tests(tests);
    add_stage_tests(tests);
    add_limit_tests(tests);
    add_bounds_tests(tests);
}
