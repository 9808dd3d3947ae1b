/* The report on one fragment record. */
#pragma once
#include "debug/measured.h"

#include <jansson.h>
#include <stdio.h>
#include <vrsref/trace.h>

void vrs_print_fragment(FILE *out, const VrsFragmentRecord *record, const VrsMeasuredPixel *measured);
/* Its three parts: up to the rate; the coverage and the shader's inputs; the outputs and the samples. */
void vrs_print_decided(FILE *out, const VrsFragmentRecord *record, const VrsMeasuredPixel *measured);
void vrs_print_shaded(FILE *out, const VrsFragmentRecord *record);
void vrs_print_outcome(FILE *out, const VrsFragmentRecord *record);

/* As `draw 2 "label", primitive 7`. */
void vrs_print_draw(FILE *out, const VrsFragmentRecord *record);
/* As "4x2, as the attachment gives 4x2 (value 9 in texel 24,0)". */
void vrs_print_rate_reason(FILE *out, const VrsFragmentRecord *record);
/* One line: the draw, the rate, and why nothing is left of it. */
void vrs_print_hidden_fragment(FILE *out, const VrsFragmentRecord *record);

/* NULL when memory runs out. */
json_t *vrs_encode_fragment(const VrsFragmentRecord *record);
