/* What the capturing device reported for one pixel of a pass. */
#pragma once
#include "measure/measurement.h"

#include <jansson.h>
#include <stdio.h>
#include <vrsref/trace.h>

/* All zero for a pass that was not measured. */
typedef struct VrsMeasuredPixel {
    const char *device;
    bool has_density_map;
    VrsMeasuredRun *fragments; /* each of another kind, by draw */
    size_t count;
} VrsMeasuredPixel;

/* The caller frees `fragments`. */
bool vrs_find_measured(VrsMeasuredPixel *measured, const VrsScene *scene, uint32_t pass, VkOffset2D pixel,
                       uint32_t layer, VrsError *error);

/* A line for each that has the draw and the primitive rate of the reference's fragment. */
void vrs_print_measured_beside(FILE *out, const VrsMeasuredPixel *measured, const VrsFragmentRecord *record);

/* One sentence about them all, or nothing. */
void vrs_print_measured(FILE *out, const VrsMeasuredPixel *measured);

void vrs_append_measured(json_t **list, const VrsMeasuredPixel *measured, uint32_t pass);
