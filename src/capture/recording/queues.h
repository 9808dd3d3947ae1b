/* Queues and their labels. */
#pragma once
#include "capture/commands/commands.h"

/* The detail of a tracked queue. */
typedef struct VrsQueue {
    struct VrsQueue *next; /* of the device */
    VkQueue handle;
    uint32_t family;
    VrsLabels labels; /* which stay open from one submission to the next */
} VrsQueue;

/* Needs the device's lock. NULL if it is not tracked. */
VrsQueue *vrs_find_queue(const VrsLayerDevice *device, VkQueue queue);

/* Around each of the program's calls on a queue, or on all queues of a device. */
VrsLayerDevice *vrs_enter_queue(const void *dispatchable);
void vrs_leave_queue(VrsLayerDevice *device);
