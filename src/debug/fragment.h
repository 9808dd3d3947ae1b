/* The report on one fragment record. */
#pragma once
#include <jansson.h>
#include <stdio.h>
#include <vrsref/trace.h>

void vrs_print_fragment(FILE *out, const VrsFragmentRecord *record);

/* NULL when memory runs out. */
json_t *vrs_encode_fragment(const VrsFragmentRecord *record);
