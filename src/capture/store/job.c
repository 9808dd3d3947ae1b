#include "capture/store/job.h"

#include "capture/store/history.h"

#include <stdlib.h>
#include <string.h>

/* So that a program whose submissions always wait for its later calls loses little time in all. */
enum { PATIENCE_DECAY = 4 };

VrsJob *vrs_create_job(VrsLayerDevice *device, uint32_t family) {
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                          VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, family};
    const VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VrsJob *job = calloc(1, sizeof *job);
    if (!job)
        return NULL;
    job->serial = ++device->serial;
    job->family = family;
    job->queue_flags = vrs_queue_flags(device, family);
    job->last_pass = &job->passes;
    job->readback = vrs_readback_create(device->reader, NULL);
    if (job->readback && device->next.CreateCommandPool(device->handle, &pool, NULL, &job->pool) == VK_SUCCESS &&
        device->next.CreateFence(device->handle, &fence, NULL, &job->fence) == VK_SUCCESS)
        return job;
    vrs_abandon_job(device, job, NULL);
    return NULL;
}

VkCommandBuffer vrs_begin_job_commands(const VrsLayerDevice *device, const VrsJob *job) {
    const VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, job->pool,
                                                    VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                            VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VkCommandBuffer commands;
    const bool is_begun = device->next.AllocateCommandBuffers(device->handle, &allocation, &commands) == VK_SUCCESS &&
                          device->set_loader_data(device->handle, commands) == VK_SUCCESS &&
                          device->next.BeginCommandBuffer(commands, &begin) == VK_SUCCESS;
    return is_begun ? commands : VK_NULL_HANDLE;
}

VrsPendingPass *vrs_add_pass(VrsJob *job, const VrsPassTitle *title) {
    VrsPendingPass *pass = vrs_arena_copy(&job->arena, &(VrsPendingPass){.title = *title}, sizeof *pass);
    if (!pass || (title->name && !(pass->title.name = vrs_arena_string(&job->arena, title->name))) ||
        !(pass->json = vrs_new_pass_json(title)))
        return NULL;
    *job->last_pass = pass;
    job->last_pass = &pass->next;
    return pass;
}

typedef struct VrsShare {
    struct VrsShare *next;
    VrsShared *shared;
} VrsShare;

bool vrs_share_with_job(VrsJob *job, VrsShared *shared) {
    if (shared->last_job == job->serial)
        return true;
    VrsShare *share = vrs_arena_copy(&job->arena, &(VrsShare){job->shares, shared}, sizeof *share);
    if (!share)
        return false;
    job->shares = share;
    shared->users++;
    shared->last_job = job->serial;
    return true;
}

void vrs_destroy_resource(const VrsLayerDevice *device, VkObjectType type, uint64_t handle) {
    if (type == VK_OBJECT_TYPE_BUFFER)
        device->next.DestroyBuffer(device->handle, (VkBuffer)handle, NULL);
    else if (type == VK_OBJECT_TYPE_IMAGE)
        device->next.DestroyImage(device->handle, (VkImage)handle, NULL);
    else
        device->next.FreeMemory(device->handle, (VkDeviceMemory)handle, NULL);
}

void vrs_let_go(const VrsLayerDevice *device, VrsShared *shared) {
    if (--shared->users)
        return;
    vrs_destroy_resource(device, shared->type, shared->handle);
    free(shared);
}

static void drop_json(VrsPendingPass *pass) {
    json_decref(pass->json);
    pass->json = NULL;
}

void vrs_give_up_pass(const VrsLayerDevice *device, VrsPendingPass *pass, const char *problem) {
    vrs_store_problem(device->store, &pass->title, problem);
    drop_json(pass);
}

static void lose_pass(const VrsLayerDevice *device, VrsPendingPass *pass, const char *problem) {
    vrs_store_loss(device->store, &pass->title, problem);
    drop_json(pass);
}

void vrs_abandon_job(const VrsLayerDevice *device, VrsJob *job, const char *problem) {
    for (VrsPendingPass *pass = job->passes; pass; pass = pass->next)
        if (pass->json)
            lose_pass(device, pass, problem);
    device->next.DestroyCommandPool(device->handle, job->pool, NULL);
    device->next.DestroyFence(device->handle, job->fence, NULL);
    vrs_readback_destroy(job->readback);
    for (const VrsShare *share = job->shares; share; share = share->next)
        vrs_let_go(device, share->shared);
    vrs_arena_free(&job->arena);
    free(job);
}

static bool add_note(json_t *pass, const char *text) {
    if (!json_object_get(pass, "notes"))
        json_object_set_new(pass, "notes", json_array());
    return json_array_append_new(json_object_get(pass, "notes"), json_string(text)) == 0;
}

static bool was_foreseen(const VrsPendingPass *pass) {
    bool has_changed_array = false;
    for (const VrsForeseen *foreseen = pass->foreseen; foreseen; foreseen = foreseen->next) {
        size_t size;
        if (memcmp(vrs_copy_bytes(foreseen->copy, &size), foreseen->bytes, foreseen->size) == 0)
            continue;
        if (!foreseen->is_array)
            return false;
        has_changed_array = true;
    }
    return !has_changed_array ||
           add_note(
               pass->json,
               "an array in a descriptor buffer changed after the pass was submitted, and is stored as it was then");
}

static void store_pass(const VrsLayerDevice *device, VrsJob *job, VrsPendingPass *pass) {
    if (!was_foreseen(pass)) {
        vrs_give_up_pass(device, pass, "a shader or the host changed its descriptor buffer after it was submitted");
        return;
    }
    VrsError error;
    const VrsPendingFile *file = pass->files;
    while (file && vrs_store_file(device->store, file, &job->arena, &error))
        file = file->next;
    if (!file &&
        (!device->settings->whole_frames || vrs_link_step(device->history, &pass->title, pass->files, &error)) &&
        vrs_store_pass(device->store, &pass->title, pass->json, &error))
        drop_json(pass);
    else
        lose_pass(device, pass, error.message);
}

static VkResult wait_for(const VrsLayerDevice *device, const VrsJob *job, uint64_t timeout) {
    return device->next.WaitForFences(device->handle, 1, &job->fence, VK_TRUE, timeout);
}

static void finish_job(const VrsLayerDevice *device, VrsJob *job, VkResult result) {
    for (VrsPendingPass *pass = job->passes; pass && result == VK_SUCCESS; pass = pass->next)
        if (pass->json)
            store_pass(device, job, pass);
    vrs_abandon_job(device, job, "the device was lost");
}

void vrs_collect_jobs(VrsLayerDevice *device, uint64_t timeout) {
    if (!device->has_jobs)
        return;
    pthread_mutex_lock(&device->job_lock);
    for (VrsJob **link = &device->jobs, *job; (job = *link);) {
        const VkResult result = wait_for(device, job, timeout);
        if (result == VK_TIMEOUT) {
            timeout = 0;
            link = &job->next;
        } else {
            *link = job->next;
            finish_job(device, job, result);
        }
    }
    device->has_jobs = device->jobs != NULL;
    pthread_mutex_unlock(&device->job_lock);
}

static void put_off(VrsLayerDevice *device, VrsJob *job) {
    device->patience /= PATIENCE_DECAY;
    pthread_mutex_lock(&device->job_lock);
    VrsJob **link = &device->jobs;
    while (*link)
        link = &(*link)->next;
    *link = job;
    device->has_jobs = true;
    pthread_mutex_unlock(&device->job_lock);
}

void vrs_await_job(VrsLayerDevice *device, VrsJob *job) {
    const VkResult result = wait_for(device, job, device->patience);
    if (result == VK_TIMEOUT) {
        put_off(device, job);
        return;
    }
    vrs_collect_jobs(device, 0); /* earlier ones first, as this one's links may lead to them */
    finish_job(device, job, result);
}

bool vrs_wait_for_job(VrsLayerDevice *device, VrsJob *job) {
    const bool is_done = wait_for(device, job, VRS_SECOND) == VK_SUCCESS;
    if (!is_done)
        put_off(device, job);
    return is_done;
}
