/* A density map that is not dynamic is read by the host while its pass is recorded, and may change before the pass
 * runs. So the layer copies it at that moment too, with a submission of its own. */
#pragma once
#include "capture/recording.h"

typedef enum VrsDensityMoment { VRS_READ_WHEN_RECORDED, VRS_READ_WHEN_ENDED, VRS_READ_WHEN_RUN } VrsDensityMoment;

/* The level and layers of the map's view. */
typedef struct VrsDensitySnapshot {
    struct VrsDensitySnapshot *next;
    const VrsCall *call;
    size_t size;
    char bytes[];
} VrsDensitySnapshot;

VrsDensityMoment vrs_density_moment(const VrsTracked *view);

/* Takes a snapshot, if the call begins a pass whose map is read at `moment` and a queue can be had. */
void vrs_snapshot_density_map(VrsRecording *recording, const VrsCall *call, VrsDensityMoment moment);

/* NULL if there is none. */
const VrsDensitySnapshot *vrs_find_snapshot(const VrsRecording *recording, const VrsCall *call);
