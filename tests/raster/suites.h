#pragma once
#include "support/test.h"

void add_assembly_tests(TCase *tests);
void add_coverage_tests(TCase *tests);
void add_density_tests(TCase *tests);
void add_limit_tests(TCase *tests);
void add_operation_tests(TCase *tests);
void add_rate_tests(TCase *tests);
void add_recording_tests(TCase *tests);
void add_tessellator_tests(TCase *tests);
void add_tile_memory_tests(TCase *tests);
void add_geometry_bounds_tests(TCase *tests);
void add_output_bounds_tests(TCase *tests);
void add_random_bounds_tests(TCase *tests);
