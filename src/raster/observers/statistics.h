/* Counting invocations and pixels by rate, for VrsPassControls.statistics. */
#pragma once
#include "raster/subpass/subpass.h"

/* In the subpass's memory; NULL when that runs out. */
VrsObserver *vrs_statistics_observer(VrsSubpass *subpass, uint32_t thread_count);
/* The same for each draw, into VrsPassInfo.draw_counts. */
VrsObserver *vrs_draw_counts_observer(VrsSubpass *subpass);
