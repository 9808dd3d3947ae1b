/* The lifetimes of readers and readbacks. */
#include "base/error.h"
#include "readback/internal.h"

#include <stdlib.h>

VrsReader *vrs_reader_create(const VrsReaderDevice *device, VrsError *error) {
    VrsReader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        vrs_fail_memory(error);
        return NULL;
    }
    reader->device = *device;
    device->get_memory_properties(device->physical, &reader->memory);
#define LOAD(name) reader->name = (PFN_vk##name)device->get_proc_addr(device->handle, "vk" #name);
    VRS_READER_FUNCTIONS(LOAD)
#undef LOAD
    return reader;
}

void vrs_reader_destroy(VrsReader *reader) {
    for (int is_subsampled = 0; reader && is_subsampled < 2; is_subsampled++)
        for (int is_uint = 0; is_uint < 2; is_uint++)
            vrs_fetch_pipeline_finish(reader, &reader->fetchers[is_subsampled][is_uint]);
    free(reader);
}

VrsReadback *vrs_readback_create(VrsReader *reader, VrsError *error) {
    VrsReadback *readback = calloc(1, sizeof *readback);
    if (readback)
        readback->reader = reader;
    else
        vrs_fail_memory(error);
    return readback;
}

void vrs_readback_destroy(VrsReadback *readback) {
    if (!readback)
        return;
    const VrsReader *reader = readback->reader;
    const VkDevice device = reader->device.handle;
    for (const VrsScratch *scratch = readback->scratch; scratch; scratch = scratch->older) {
        reader->DestroyDescriptorPool(device, scratch->pool, NULL);
        reader->DestroyImageView(device, scratch->view, NULL);
        reader->DestroyImage(device, scratch->image, NULL);
        reader->DestroyBuffer(device, scratch->buffer, NULL);
        reader->FreeMemory(device, scratch->memory, NULL);
    }
    vrs_arena_free(&readback->arena);
    free(readback);
}

VrsScratch *vrs_add_scratch(VrsReadback *readback, VrsError *error) {
    VrsScratch *scratch = vrs_arena_alloc(&readback->arena, 1, sizeof *scratch);
    if (!scratch) {
        vrs_fail_memory(error);
        return NULL;
    }
    scratch->older = readback->scratch;
    return readback->scratch = scratch;
}

bool vrs_readback_check(VkResult result, const char *what, VrsError *error) {
    return result == VK_SUCCESS || vrs_fail(error, "the device cannot make %s to read it (VkResult %d)", what, result);
}

void vrs_readback_barrier(const VrsReadback *readback, VkCommandBuffer commands) {
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    readback->reader->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                                         &barrier, 0, NULL, 0, NULL);
}
