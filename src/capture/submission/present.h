/* The present as the last step of a whole frame. */
#pragma once
#include "capture/store/job.h"

/* Stores each image that the program is about to present. Call it without the device's lock. */
void vrs_capture_present(VrsLayerDevice *device, VkQueue queue, const VkPresentInfoKHR *info);
