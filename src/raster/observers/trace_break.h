/* Stopping in a debugger at a pixel: docs/debugging.md. The names here are what tools/gdb/vrsref.py and users'
 * own scripts rely on, so they are kept like a public interface. */
#pragma once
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

/* Each gives one pixel, or an empty rectangle: that of VRSREF_BREAK, and that which a debugger has set since. */
VkRect2D vrs_read_break_variable(void);
VkRect2D vrs_debugger_pixel(void);

/* Calls vrs_debug_step for each stage of a finished record. */
void vrs_debug_fragment(const VrsFragmentRecord *record);
