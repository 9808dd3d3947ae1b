/* Classing the pixels of a pass: the order in which evidence is gathered and freedoms are tried. */
#pragma once
#include "diff/structure.h"
#include "diff/survey.h"

/* Fills each plane's classes, and leaves in `mismatches` what structure has proved. */
bool vrs_class_pixels(VrsComparison *comparison, VrsMismatches *mismatches, VrsSurvey *survey);
