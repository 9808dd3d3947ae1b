#include "capture/store/reach.h"

#include "base/util.h"

#include <string.h>

void vrs_reach_range(VrsReach *reach, VkDeviceSize offset, VkDeviceSize size) {
    if (offset >= reach->size || !size)
        return;
    const VkDeviceSize last = offset + VRS_MIN(size, reach->size - offset) - 1;
    for (size_t block = offset / VRS_BUFFER_BLOCK_BYTES; block <= last / VRS_BUFFER_BLOCK_BYTES; block++)
        reach->blocks[block] = true;
}

void vrs_reach_vertices(VrsReach *reach, VrsVertexLayout layout, uint32_t first, uint32_t count) {
    if (count)
        vrs_reach_range(reach, layout.offset + first * layout.stride, (count - 1) * layout.stride + layout.span);
}

/* An index that restarts a strip is taken for a vertex too, which at worst keeps one block more. */
void vrs_reach_indexed(VrsReach *reach, const VrsIndexedRead *read, const uint8_t *indices) {
    if (!indices)
        vrs_reach_range(reach, read->layout.offset, VK_WHOLE_SIZE);
    for (size_t i = 0; indices && i < read->index_count; i++) {
        uint32_t index = 0;
        memcpy(&index, indices + i * read->index_bytes, read->index_bytes);
        vrs_reach_vertices(reach, read->layout, index + (uint32_t)read->vertex_offset, 1);
    }
}
