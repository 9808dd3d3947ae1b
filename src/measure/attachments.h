/* Giving each subpass a report to draw into. */
#pragma once
#include "measure/copy.h"

/* Makes the reports the pass's targets. Each one's `attachment` is the number of its subpass; a subpass without
 * attachments gets none. */
bool vrs_attach_reports(VrsSceneCopy *copy);
