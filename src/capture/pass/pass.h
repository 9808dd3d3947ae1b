/* The door of this folder: choosing the passes of a submission (steps.h), and describing each. */
#pragma once
#include "capture/pass/builder.h"

/* Describes the pass, which has `state` as it begins, and records the copies of its inputs. */
bool vrs_capture_inputs(VrsPassBuilder *builder, const VrsBoundState *state, VkCommandBuffer commands);
/* Records the copies of its attachments, once their layouts have been followed. If it keeps none, or in whole
 * frames, also of the buffers and images that it may have stored to. */
bool vrs_capture_results(VrsPassBuilder *builder, VkCommandBuffer commands);
/* Both of those, for the image of a present. */
bool vrs_capture_presented(VrsPassBuilder *builder, VrsTracked *image, VkCommandBuffer commands);
void vrs_finish_builder(VrsPassBuilder *builder);
