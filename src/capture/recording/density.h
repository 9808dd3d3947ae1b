/* A density map that is not dynamic is read by the host while its pass is recorded, and may change before the pass
 * runs. So the layer copies it at that moment too, with a submission of its own: to the host for the capture, and to a
 * second image, which the driver reads in place of the map when the layer records the pass again. */
#pragma once
#include "capture/recording/command_buffer.h"

typedef enum VrsDensityMoment { VRS_READ_WHEN_RECORDED, VRS_READ_WHEN_ENDED, VRS_READ_WHEN_RUN } VrsDensityMoment;

typedef struct VrsDensitySnapshot {
    struct VrsDensitySnapshot *next;
    const VrsCall *call;
    const VrsCall *stand_in; /* begins the same pass with the second image */
    size_t size;
    char bytes[]; /* of the level and layers of the map's view */
} VrsDensitySnapshot;

VrsDensityMoment vrs_density_moment(const VrsTracked *view);

/* Takes a snapshot, if the call begins a pass whose map is read at `moment` and a queue can be had. */
void vrs_snapshot_density_map(VrsRecording *recording, const VrsCall *call, VrsDensityMoment moment);

/* Of a call in `recording`, which `primary` is or executes. NULL if there is none. */
const VrsDensitySnapshot *vrs_find_snapshot(const VrsRecording *primary, const VrsRecording *recording,
                                            const VrsCall *call);

/* From density_clone.c: makes the second image, records filling it from `copy`, and returns the stand-in for `call`,
 * or NULL. All of it lasts as long as the recording. Needs the device's lock. */
const VrsCall *vrs_clone_density_map(VrsRecording *recording, const VrsCall *call, const VrsAttachment *map,
                                     VkCommandBuffer commands, const VrsCopy *copy);
