/* The report on one fragment record. */
#pragma once
#include "debug/measured.h"

#include <jansson.h>
#include <stdio.h>
#include <vrsref/trace.h>

void vrs_print_fragment(FILE *out, const VrsFragmentRecord *record, const VrsMeasuredPixel *measured);

/* NULL when memory runs out. */
json_t *vrs_encode_fragment(const VrsFragmentRecord *record);
