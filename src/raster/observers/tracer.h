/* A watched cell's samples before and after one primitive, and what became of each. */
#pragma once
#include "raster/subpass/subpass.h"

/* For the pixels of the pass's VrsTrace, and those where a debugger stops. In the subpass's memory; NULL when that runs
 * out. */
VrsObserver *vrs_trace_observer(VrsSubpass *subpass, VkRect2D traced, VkRect2D stopped, bool stops_if_coarse);
