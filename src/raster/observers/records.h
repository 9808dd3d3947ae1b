/* Each pixel's last fragment, for VrsPassControls.pixels. */
#pragma once
#include "raster/subpass/subpass.h"

/* In the subpass's memory; NULL when that runs out. */
VrsObserver *vrs_records_observer(VrsSubpass *subpass);
