#pragma once
#include "driver/device/device.h"

typedef void VrsQueueTask(const void *subject);

/* Has the queue's thread do the task after what was submitted, and then signal the fence. A lost device does neither.
 */
VkResult vrs_queue_submit_task(VkQueue queue, VrsQueueTask *task, const void *subject, VkFence fence);
