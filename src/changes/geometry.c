#include "changes/geometry.h"

#include "base/util.h"

#include <stdlib.h>
#include <string.h>

/* The vertices or the instances that a draw takes. */
typedef struct Span {
    uint64_t first, count;
} Span;

static Span indexed_span(VrsStepPair *pair, VrsBufferSlice indices, size_t size, int32_t vertex_offset) {
    uint8_t *bytes = vrs_read_slice(pair, VRS_NEW, &indices);
    uint32_t low = UINT32_MAX, high = 0;
    for (size_t at = 0; bytes && at + size <= indices.size; at += size) {
        uint32_t index = 0;
        memcpy(&index, bytes + at, size);
        if (index != UINT32_MAX >> (32 - 8 * size)) { /* which may restart a strip */
            low = VRS_MIN(low, index);
            high = VRS_MAX(high, index);
        }
    }
    free(bytes);
    return low > high ? (Span){0} : (Span){low + (uint32_t)vertex_offset, high - low + 1};
}

/* The new draw's part of each buffer, or all that is bound where an indirect draw or dynamic state hides that. */
static void compare_vertices(VrsStepPair *pair, const VrsBound bound[VRS_SIDES], const Span *spans) {
    const VkPipelineVertexInputStateCreateInfo *input = bound->pipeline->graphics->pVertexInputState;
    const bool is_dynamic = bound->states[VRS_CMD_SET_VERTEX_INPUT_EXT][0] != NULL;
    for (uint32_t i = 0; i < VRS_LIMIT_VERTEX_INPUTS; i++) {
        VrsBufferSlice slices[] = {bound[VRS_NEW].vertices[i], bound[VRS_OLD].vertices[i]};
        const VkVertexInputBindingDescription *binding = NULL;
        for (uint32_t n = 0; !is_dynamic && input && n < input->vertexBindingDescriptionCount; n++)
            binding =
                input->pVertexBindingDescriptions[n].binding == i ? &input->pVertexBindingDescriptions[n] : binding;
        if (!slices[VRS_NEW].buffer || !slices[VRS_OLD].buffer || (!binding && !is_dynamic))
            continue;
        const uint64_t stride = bound->strides[i] ? bound->strides[i] : binding ? binding->stride : 0;
        for (int side = 0; spans && binding && stride && side < VRS_SIDES; side++) {
            const Span span = spans[binding->inputRate == VK_VERTEX_INPUT_RATE_INSTANCE];
            slices[side].offset += span.first * stride;
            slices[side].size = span.count * stride;
        }
        const VrsSubject subject = vrs_subject("geometry", slices[VRS_NEW].buffer, "the vertices of binding %u", i);
        vrs_compare_slices(pair, &subject, slices);
    }
}

void vrs_compare_geometry(VrsStepPair *pair, const VrsBound bound[VRS_SIDES]) {
    const VrsCommandId id = bound->next->id;
    if (vrs_draws_mesh_tasks(id))
        return;
    const VrsCmdDraw *plain = bound->next->arguments;
    const VrsCmdDrawIndexed *indexed = bound->next->arguments;
    const size_t size = bound->index_type == VK_INDEX_TYPE_UINT32   ? 4
                        : bound->index_type == VK_INDEX_TYPE_UINT16 ? 2
                                                                    : 1;
    VrsBufferSlice indices[] = {bound[VRS_NEW].indices, bound[VRS_OLD].indices};
    const bool has_indices = indices[VRS_NEW].buffer && indices[VRS_OLD].buffer &&
                             (id == VRS_CMD_DRAW_INDEXED || id == VRS_CMD_DRAW_INDEXED_INDIRECT ||
                              id == VRS_CMD_DRAW_INDEXED_INDIRECT_COUNT);
    for (int side = 0; id == VRS_CMD_DRAW_INDEXED && side < VRS_SIDES; side++) {
        indices[side].offset += indexed->firstIndex * size;
        indices[side].size = indexed->indexCount * size;
    }
    const VrsSubject subject = vrs_subject("geometry", indices[VRS_NEW].buffer, "the indices");
    if (has_indices)
        vrs_compare_slices(pair, &subject, indices);
    if (id == VRS_CMD_DRAW)
        compare_vertices(
            pair, bound,
            (Span[]){{plain->firstVertex, plain->vertexCount}, {plain->firstInstance, plain->instanceCount}});
    else if (id == VRS_CMD_DRAW_INDEXED && has_indices)
        compare_vertices(pair, bound,
                         (Span[]){indexed_span(pair, indices[VRS_NEW], size, indexed->vertexOffset),
                                  {indexed->firstInstance, indexed->instanceCount}});
    else
        compare_vertices(pair, bound, NULL);
}
