#include "raster/observers/trace_break.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Only a debugger writes these, to choose anew in a program that is already running. They are as the two variables of
 * the environment, and count once it has set a pixel or `vrs_debug_coarse`. */
static volatile VkOffset2D vrs_debug_pixel = {-1, -1};
static volatile bool vrs_debug_coarse;
static volatile char vrs_debug_pass[VRS_BREAK_PASS_BYTES];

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

static const VkRect2D ALL_PIXELS = {.extent = {INT32_MAX, INT32_MAX}};

VrsBreak vrs_read_break_variables(void) {
    const char *text = getenv("VRSREF_BREAK"), *pass = getenv("VRSREF_BREAK_PASS");
    VrsBreak where = {.pixels.extent = {1, 1}, .coarse = text && strcmp(text, "coarse") == 0};
    snprintf(where.pass, sizeof where.pass, "%s", pass ? pass : "");
    if (where.coarse)
        where.pixels = ALL_PIXELS;
    if (where.coarse || (text && parse_pixel(text, &where.pixels.offset)))
        return where;
    if (text && text[0])
        fprintf(stderr, "vrsref: VRSREF_BREAK takes a pixel as X,Y, or \"coarse\", not \"%s\"\n", text);
    return (VrsBreak){0};
}

static bool is_chosen(const char *text, const VrsPassInfo *pass) {
    if (!text[strspn(text, "0123456789")])
        return !*text || strtoull(text, NULL, 10) == pass->shown_number;
    const VrsLabel *label = pass->labels;
    while (label && !strstr(label->name, text))
        label = label->next;
    return label;
}

VrsBreak vrs_break_in_pass(const VrsBreak *from_variables, const VrsPassInfo *pass) {
    VrsBreak where = *from_variables;
    if (vrs_debug_coarse || vrs_debug_pixel.x >= 0) {
        where = (VrsBreak){vrs_debug_coarse ? ALL_PIXELS : (VkRect2D){{vrs_debug_pixel.x, vrs_debug_pixel.y}, {1, 1}},
                           vrs_debug_coarse};
        for (size_t n = 0; n + 1 < sizeof where.pass; n++)
            where.pass[n] = vrs_debug_pass[n];
    }
    return where.pixels.extent.width && is_chosen(where.pass, pass) ? where : (VrsBreak){0};
}

void vrs_debug_fragment(const VrsFragmentRecord *record) {
    vrs_debug_step(VRS_DEBUG_PRIMITIVE, record, NULL);
    for (uint32_t i = 0; i < record->decision.step_count; i++)
        vrs_debug_step(VRS_DEBUG_STEP, record, &record->decision.steps[i]);
    for (VrsDebugStage stage = VRS_DEBUG_RATE; stage <= VRS_DEBUG_OUTPUT; stage++)
        vrs_debug_step(stage, record, NULL);
}
