/* Who watches a subpass: VrsPassControls, a debugger through VRSREF_BREAK, or the user through VRSREF_CHECK. */
#pragma once
#include "raster/observers/trace_break.h"
#include "raster/observers/warner.h"
#include "raster/subpass/subpass.h"

/* What the environment asks for, for the life of the rasterizer. */
typedef struct VrsObserverSettings {
    VrsBreak stop;
    VrsPrintedWarnings warnings;
} VrsObserverSettings;

void vrs_read_observer_settings(VrsObserverSettings *settings);

/* Adds those that are asked for to a subpass that has begun. They live in its memory. False when that runs out. */
bool vrs_attach_observers(VrsSubpass *subpass, VrsObserverSettings *settings, uint32_t thread_count);
