/* What the layer does with command buffers as they are submitted. */
#pragma once
#include "capture/store/job.h"

/* Follows their layouts and labels. If they hold passes to capture, makes a job, and replaces some of the handles that
 * `buffers` point to with the job's own. Returns false only when memory runs out before the passes can be listed. */
bool vrs_examine_submission(VrsLayerDevice *device, VkQueue queue, VkCommandBuffer *const *buffers, uint32_t count,
                            VrsJob **job);
