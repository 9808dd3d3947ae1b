/* From a traced cell to the public records. */
#pragma once
#include "raster/observers/cell_trace.h"

/* Gives the listener and the debugger the records of pixels whose samples are complete. */
void vrs_report_pixels(const VrsCellTrace *trace, VrsLaneMask pixels);
