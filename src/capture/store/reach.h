/* Which parts of a buffer a pass can read. Engines pool their meshes and constants in large buffers, of which a pass
 * reads little. The parts are blocks at fixed places, so that passes and frames which read the same share its files. */
#pragma once
#include "base/arena.h"

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

enum { VRS_BUFFER_BLOCK_BYTES = 256 << 10 };

/* Vertex n has the `span` bytes at `offset + n * stride`. */
typedef struct VrsVertexLayout {
    VkDeviceSize offset, stride, span;
} VrsVertexLayout;

/* The vertices that a draw's indices name, which are known only once the device has copied those. */
typedef struct VrsIndexedRead {
    struct VrsIndexedRead *next;
    VrsVertexLayout layout;
    const struct VrsPendingData *indices;
    VkDeviceSize index_offset; /* of the first, in their buffer */
    uint32_t index_bytes, index_count;
    int32_t vertex_offset;
} VrsIndexedRead;

typedef struct VrsReach {
    VkDeviceSize size; /* of the buffer */
    bool *blocks;
    VrsIndexedRead *reads;
} VrsReach;

/* What lies past the buffer's end is let be. */
void vrs_reach_range(VrsReach *reach, VkDeviceSize offset, VkDeviceSize size);
void vrs_reach_vertices(VrsReach *reach, VrsVertexLayout layout, uint32_t first, uint32_t count);
/* `indices` are those of `read`, or NULL if they are not known. */
void vrs_reach_indexed(VrsReach *reach, const VrsIndexedRead *read, const uint8_t *indices);
