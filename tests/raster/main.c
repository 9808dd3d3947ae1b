#include "shaders.h"
#include "suites.h"

void vrs_add_tests(TCase *tests) {
    tcase_add_unchecked_fixture(tests, compile_shaders, NULL);
    add_coverage_tests(tests);
    add_rate_tests(tests);
    add_recording_tests(tests);
    add_density_tests(tests);
    add_assembly_tests(tests);
    add_tessellator_tests(tests);
    add_operation_tests(tests);
    add_limit_tests(tests);
    add_tile_memory_tests(tests);
    add_geometry_bounds_tests(tests);
    add_output_bounds_tests(tests);
    add_random_bounds_tests(tests);
}
