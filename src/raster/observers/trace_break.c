#include "raster/observers/trace_break.h"

#include <stdio.h>
#include <stdlib.h>

/* Only a debugger writes this, to choose a pixel in a program that is already running. */
static volatile VkOffset2D vrs_debug_pixel = {-1, -1};

#ifdef __clang__
#define NEVER_OPTIMISED __attribute__((noinline, optnone))
#else
#define NEVER_OPTIMISED __attribute__((noipa))
#endif

NEVER_OPTIMISED void vrs_debug_step(VrsDebugStage stage, const VrsFragmentRecord *record, const VrsRateStep *step) {
    __asm__ volatile("" : : "r"(stage), "r"(record), "r"(step) : "memory");
}

static bool parse_pixel(const char *text, VkOffset2D *pixel) {
    char *comma, *end = NULL;
    const long x = strtol(text, &comma, 10), y = *comma == ',' ? strtol(comma + 1, &end, 10) : -1;
    *pixel = (VkOffset2D){(int32_t)x, (int32_t)y};
    return x >= 0 && y >= 0 && x < INT32_MAX && y < INT32_MAX && comma != text && end != comma + 1 && !*end;
}

VkRect2D vrs_read_break_variable(void) {
    const char *text = getenv("VRSREF_BREAK");
    VkRect2D pixel = {.extent = {1, 1}};
    if (text && parse_pixel(text, &pixel.offset))
        return pixel;
    if (text && text[0])
        fprintf(stderr, "vrsref: VRSREF_BREAK takes a pixel as X,Y, not \"%s\"\n", text);
    return (VkRect2D){0};
}

VkRect2D vrs_debugger_pixel(void) {
    return vrs_debug_pixel.x < 0 ? (VkRect2D){0} : (VkRect2D){{vrs_debug_pixel.x, vrs_debug_pixel.y}, {1, 1}};
}

void vrs_debug_fragment(const VrsFragmentRecord *record) {
    vrs_debug_step(VRS_DEBUG_PRIMITIVE, record, NULL);
    for (uint32_t i = 0; i < record->decision.step_count; i++)
        vrs_debug_step(VRS_DEBUG_STEP, record, &record->decision.steps[i]);
    for (VrsDebugStage stage = VRS_DEBUG_RATE; stage <= VRS_DEBUG_OUTPUT; stage++)
        vrs_debug_step(stage, record, NULL);
}
