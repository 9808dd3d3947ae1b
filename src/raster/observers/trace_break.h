/* Stopping in a debugger at a pixel: docs/tracing.md. The names here are what tools/gdb/vrsref.py and users'
 * own scripts rely on, so they are kept like a public interface. */
#pragma once
#include "raster/raster.h"

#include <vrsref/trace.h>

typedef enum VrsDebugStage {
    VRS_DEBUG_PRIMITIVE,
    VRS_DEBUG_STEP, /* once for each step of the rate's decision */
    VRS_DEBUG_RATE,
    VRS_DEBUG_COVERAGE,
    VRS_DEBUG_SHADER,
    VRS_DEBUG_OUTPUT,
} VrsDebugStage;

/* Does nothing: it is there to break on. `step` is NULL except at VRS_DEBUG_STEP. */
void vrs_debug_step(VrsDebugStage stage, const VrsFragmentRecord *record, const VrsRateStep *step);

enum { VRS_BREAK_PASS_BYTES = 256 };

/* All zero stops nowhere. */
typedef struct VrsBreak {
    VkRect2D pixels;
    bool coarse;                     /* only at fragments of several pixels, and at one pixel of each */
    char pass[VRS_BREAK_PASS_BYTES]; /* a number, a part of a label, or nothing for any */
} VrsBreak;

/* VRSREF_BREAK and VRSREF_BREAK_PASS. */
VrsBreak vrs_read_break_variables(void);
/* That, or what a debugger has set since, if it concerns the pass. */
VrsBreak vrs_break_in_pass(const VrsBreak *from_variables, const VrsPassInfo *pass);

/* Calls vrs_debug_step for each stage of a finished record. */
void vrs_debug_fragment(const VrsFragmentRecord *record);
