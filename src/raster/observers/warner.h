/* Giving a subpass's warnings to a VrsTrace, and printing them for VRSREF_CHECK. */
#pragma once
#include "raster/subpass/subpass.h"

enum { VRS_PRINTED_BYTES = 16384 };

typedef struct VrsPrintedWarnings {
    bool enabled;
    char keys[VRS_PRINTED_BYTES]; /* each warning is printed once, and none after this has filled */
} VrsPrintedWarnings;

/* Warns about the pass at once. In the subpass's memory; NULL when that runs out. */
VrsObserver *vrs_warning_observer(VrsSubpass *subpass, VrsPrintedWarnings *printed);
