/* What a draw reads of its index and vertex buffers. */
#include "capture/pass/builder.h"

/* Of R64G64B64A64_SFLOAT. */
enum { LARGEST_ATTRIBUTE_BYTES = 32 };

typedef struct Source {
    VrsUse *use; /* NULL if no buffer is bound */
    VkDeviceSize offset;
    const VkDeviceSize *stride; /* if a command gave one */
} Source;

typedef struct Draw {
    bool is_direct;
    VkDrawIndexedIndirectCommand counts; /* of vertices, where it has no indices */
    VrsIndexedRead indexed;              /* but for its layout; zero where it has no indices */
} Draw;

static VrsUse *use_of(const VrsPassBuilder *builder, VkBuffer buffer) {
    const VrsTracked *object = VRS_LOOK_UP(builder->device, BUFFER, buffer);
    return object ? object->use : NULL;
}

static Source find_source(const VrsPassBuilder *builder, const VrsBoundState *state, uint32_t binding) {
    Source source = {0};
    for (const VrsSetting *setting = state->settings; setting < state->settings + state->setting_count; setting++) {
        const VrsCallId id = setting->call->id;
        /* The first form's arguments begin the second's. */
        const VrsCmdBindVertexBuffers2 *bind = VRS_ARGUMENTS(setting->call, BindVertexBuffers2);
        if ((id != VRS_CALL_BIND_VERTEX_BUFFERS && id != VRS_CALL_BIND_VERTEX_BUFFERS_2) ||
            binding - bind->firstBinding >= bind->bindingCount)
            continue;
        const uint32_t i = binding - bind->firstBinding;
        source = (Source){use_of(builder, bind->pBuffers[i]), bind->pOffsets[i],
                          id == VRS_CALL_BIND_VERTEX_BUFFERS_2 && bind->pStrides ? &bind->pStrides[i] : source.stride};
    }
    return source;
}

static void reach_indices(const VrsPassBuilder *builder, const VrsBoundState *state, Draw *draw) {
    VrsCmdBindIndexBuffer2KHR bind = {0};
    for (uint32_t i = 0; i < state->setting_count; i++)
        vrs_binds_indices(state->settings[i].call, &bind);
    const VrsUse *use = use_of(builder, bind.buffer);
    draw->is_direct &= use != NULL;
    if (!use)
        return;
    const uint32_t bytes = bind.indexType == VK_INDEX_TYPE_UINT32 ? 4 : bind.indexType == VK_INDEX_TYPE_UINT16 ? 2 : 1;
    draw->indexed = (VrsIndexedRead){.indices = use->data,
                                     bind.offset + (VkDeviceSize)draw->counts.firstIndex * bytes,
                                     bytes,
                                     draw->counts.indexCount,
                                     draw->counts.vertexOffset};
    /* Indices past the bound size are not those of the buffer. */
    draw->is_direct &= ((VkDeviceSize)draw->counts.firstIndex + draw->counts.indexCount) * bytes <= bind.size;
    vrs_reach_range(&use->data->reach, draw->indexed.index_offset,
                    draw->is_direct ? (VkDeviceSize)draw->counts.indexCount * bytes : VK_WHOLE_SIZE);
}

static VkDeviceSize attribute_span(const VkPipelineVertexInputStateCreateInfo *input, uint32_t binding) {
    VkDeviceSize span = 0;
    for (uint32_t i = 0; i < input->vertexAttributeDescriptionCount; i++)
        if (input->pVertexAttributeDescriptions[i].binding == binding)
            span = VRS_MAX(span, (VkDeviceSize)input->pVertexAttributeDescriptions[i].offset + LARGEST_ATTRIBUTE_BYTES);
    return span;
}

static bool reach_binding(VrsPassBuilder *builder, const VrsBoundState *state, const Draw *draw,
                          const VkVertexInputBindingDescription *binding) {
    const VkGraphicsPipelineCreateInfo *pipeline = state->pipeline->info;
    const Source source = find_source(builder, state, binding->binding);
    if (!source.use)
        return true;
    VrsReach *reach = &source.use->data->reach;
    const bool is_stride_dynamic = vrs_pipeline_is_dynamic(pipeline, VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE);
    const VrsVertexLayout layout = {source.offset,
                                    is_stride_dynamic && source.stride ? *source.stride : binding->stride,
                                    attribute_span(pipeline->pVertexInputState, binding->binding)};
    if (!draw->is_direct || (is_stride_dynamic && !source.stride) || reach->size <= VRS_BUFFER_BLOCK_BYTES) {
        vrs_reach_range(reach, source.offset, VK_WHOLE_SIZE);
    } else if (binding->inputRate == VK_VERTEX_INPUT_RATE_INSTANCE) {
        /* A divisor only makes it fewer. */
        vrs_reach_vertices(reach, layout, draw->counts.firstInstance, draw->counts.instanceCount);
    } else if (!draw->indexed.indices) {
        vrs_reach_vertices(reach, layout, draw->counts.firstIndex, draw->counts.indexCount);
    } else {
        VrsIndexedRead read = draw->indexed;
        read.next = reach->reads;
        read.layout = layout;
        return (reach->reads = vrs_arena_copy(&builder->job->arena, &read, sizeof read));
    }
    return true;
}

static Draw read_draw(const VrsCall *call) {
    const VrsCmdDraw *plain = VRS_ARGUMENTS(call, Draw);
    const VrsCmdDrawIndexed *indexed = VRS_ARGUMENTS(call, DrawIndexed);
    if (call->id == VRS_CALL_DRAW)
        return (Draw){true, {plain->vertexCount, plain->instanceCount, plain->firstVertex, 0, plain->firstInstance}};
    if (call->id == VRS_CALL_DRAW_INDEXED)
        return (Draw){true,
                      {indexed->indexCount, indexed->instanceCount, indexed->firstIndex, indexed->vertexOffset,
                       indexed->firstInstance}};
    return (Draw){0};
}

bool vrs_reach_geometry(VrsPassBuilder *builder, const VrsBoundState *state, const VrsCall *call, bool is_indexed) {
    Draw draw = read_draw(call);
    if (is_indexed)
        reach_indices(builder, state, &draw);
    const VkPipelineVertexInputStateCreateInfo *input =
        ((const VkGraphicsPipelineCreateInfo *)state->pipeline->info)->pVertexInputState;
    for (uint32_t i = 0; input && i < input->vertexBindingDescriptionCount; i++)
        if (!reach_binding(builder, state, &draw, &input->pVertexBindingDescriptions[i]))
            return false;
    return true;
}
