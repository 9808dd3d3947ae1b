/* A target's real values in the HTML report, which src/report/values.js reads. */
#pragma once
#include "diff/plane.h"

#include <stdio.h>

/* Writes one hidden element. False for a lack of memory. */
bool vrs_write_html_values(FILE *out, const VrsDiffPlane *plane);
