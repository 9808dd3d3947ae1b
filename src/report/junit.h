/* What stands around the test cases of a JUnit report. */
#pragma once
#include <stdint.h>
#include <stdio.h>

void vrs_junit_begin(FILE *out, uint32_t tests, uint32_t failures, uint32_t errors, uint32_t skipped);
void vrs_junit_end(FILE *out);
