/* Classing the pixels of a pass: the order in which evidence is gathered and freedoms are tried. */
#pragma once
#include "diff/structure.h"

/* Fills each plane's classes, and leaves in `convictions` what structure has proved. The caller frees its items. */
bool vrs_class_pixels(VrsTrial *trial, VrsSuspicions *convictions);

/* Classes each pixel as matching or wrong. */
void vrs_class_pixels_exactly(VrsTrial *trial);
