/* A rate or density decision, as lines of a report and as members of a JSON object.
 * The JSON functions follow vrs_json_put in how they report a lack of memory. */
#pragma once
#include <jansson.h>
#include <stdio.h>
#include <vrsref/rate.h>

/* `texel` says where the attachment's value was read, as "texel 3,4"; it may be NULL. */
void vrs_print_decision(FILE *out, const VrsRateDecision *decision, VrsRateSet legal, const char *texel);
/* Without a newline: the source whose rate won, and the last limit or condition that changed it. */
void vrs_print_decisive_steps(FILE *out, const VrsRateDecision *decision, const char *texel);
void vrs_put_decision(json_t **object, const VrsRateDecision *decision, VrsRateSet legal);

void vrs_print_density(FILE *out, const float density[2], VrsRate area, VrsRateSet legal, const char *texel);
void vrs_put_density(json_t **object, const float density[2], VrsRate area, VrsRateSet legal);

/* A number; or "inf", "-inf" or "nan", for which JSON has none. */
json_t *vrs_json_float(float value);
json_t *vrs_json_floats(const float *values, size_t count);
