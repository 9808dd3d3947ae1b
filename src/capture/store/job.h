/* The door of this folder. The layer's own work on a queue: its command buffers, the copies that they make, and the
 * passes that wait for them.
 *
 * The layer has no thread. A submission waits a while for its job; if that is held up, as by a semaphore that the
 * program has yet to signal, the job is collected by a later call. */
#pragma once
#include "capture/store/pending.h"

#define VRS_SECOND UINT64_C(1000000000)

/* Bytes of a descriptor buffer, from which a pass was described before it ran. */
typedef struct VrsForeseen {
    struct VrsForeseen *next;
    struct VrsTracked *buffer; /* until the copy is recorded */
    VkDeviceSize offset, size;
    bool is_array; /* so the program may change those that the pass does not reach */
    VrsCopy *copy;
    char bytes[];
} VrsForeseen;

typedef struct VrsPendingPass {
    struct VrsPendingPass *next;
    VrsPassTitle title;
    json_t *json; /* NULL once it has been given up */
    VrsPendingFile *files;
    VrsForeseen *foreseen;
} VrsPendingPass;

/* A buffer, an image or memory that the layer has copied from. It copies all that a pass may read, but the program need
 * keep only what the pass does read. So whichever of the program and the jobs is the last to let go destroys it. */
typedef struct VrsShared {
    atomic_uint users;
    VkObjectType type;
    uint64_t handle;
    uint64_t last_job; /* its serial. The device's lock guards it */
} VrsShared;

typedef struct VrsJob {
    struct VrsJob *next;
    uint64_t serial;
    VrsArena arena;
    VkCommandPool pool;
    VkFence fence;
    VrsReadback *readback;
    uint32_t family;
    VkQueueFlags queue_flags;
    struct VrsShare *shares;
    VrsPendingPass *passes, **last_pass; /* in the order in which they run */
} VrsJob;

/* Needs the device's lock. NULL if the host or the device is out of memory. */
VrsJob *vrs_create_job(VrsLayerDevice *device, uint32_t family);

/* A primary command buffer in the recording state, or a null handle. */
VkCommandBuffer vrs_begin_job_commands(const VrsLayerDevice *device, const VrsJob *job);

/* For a pass or other step that is reserved. NULL if memory runs out. */
VrsPendingPass *vrs_add_pass(VrsJob *job, const VrsPassTitle *title);

/* Makes the job a user. Needs the device's lock. False if memory runs out. */
bool vrs_share_with_job(VrsJob *job, VrsShared *shared);
void vrs_let_go(const VrsLayerDevice *device, VrsShared *shared);
/* What the last user does. */
void vrs_destroy_resource(const VrsLayerDevice *device, VkObjectType type, uint64_t handle);

/* Lists the pass as one that the layer declines. */
void vrs_give_up_pass(const VrsLayerDevice *device, VrsPendingPass *pass, const char *problem);

/* Frees a job that is not running, and lists any passes that it has as lost. */
void vrs_abandon_job(const VrsLayerDevice *device, VrsJob *job, const char *problem);

/* The rest must be called without the device's lock. */

/* Takes over a job that has been submitted with its fence. */
void vrs_await_job(VrsLayerDevice *device, VrsJob *job);

/* Stores and frees the jobs that are done, having waited up to `timeout` nanoseconds for the first that is not. */
void vrs_collect_jobs(VrsLayerDevice *device, uint64_t timeout);

/* Waits for a job that the caller has submitted. If that times out, takes it over and returns false. */
bool vrs_wait_for_job(VrsLayerDevice *device, VrsJob *job);
