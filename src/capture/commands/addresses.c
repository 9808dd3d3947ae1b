#include "capture/commands/addresses.h"

#ifdef VK_KHR_device_address_commands

#define NO_SUCH_BUFFER ((VkBuffer)UINT64_MAX)

typedef struct Translation {
    const VrsLayerDevice *device;
    VrsArena *arena;
    const VrsCall *call;
    uint32_t first;
    VrsPiece piece;
} Translation;

typedef struct Place {
    VkBuffer buffer;
    VkDeviceSize offset;
} Place;

/* A range lies within one buffer (VUID-VkDeviceAddressRangeKHR-address-11365). */
static Place find_place(const VrsLayerDevice *device, VkDeviceAddress address, VkDeviceSize size) {
    const VrsTracked *buffer = address ? vrs_buffer_at(device, address, size) : NULL;
    return buffer ? (Place){(VkBuffer)buffer->handle, address - vrs_resource(buffer)->address}
                  : (Place){NO_SUCH_BUFFER};
}

/* Of either kind of range. The second gives a null handle for an empty one. */
#define PLACE(range) find_place(t->device, (range).address, (range).size)
#define PLACE_OR_NONE(range) ((range).size ? PLACE(range) : (Place){0})

#define MAKE(ID, Name, ...) vrs_make_call(t->arena, VRS_CALL_##ID, &(VrsCmd##Name){__VA_ARGS__}, sizeof(VrsCmd##Name))
#define ARRAY(Type, count) ((Type *)vrs_arena_alloc(t->arena, count, sizeof(Type)))

/* The piece has `count` of the command's `total` items. */
static void cut_piece(Translation *t, uint32_t count, uint32_t total, const VrsCall *recorded) {
    t->piece.recorded = recorded;
    t->piece.next = t->first + count < total ? t->first + count : 0;
}

/* ---- Bindings ---- */

static const VrsCall *bind_indices(Translation *t) {
    const VkBindIndexBuffer3InfoKHR *info = VRS_ARGUMENTS(t->call, BindIndexBuffer3KHR)->pInfo;
    const Place at = PLACE_OR_NONE(info->addressRange);
    return MAKE(BIND_INDEX_BUFFER_2_KHR, BindIndexBuffer2KHR, at.buffer, at.offset, info->addressRange.size,
                info->indexType);
}

/* The older command sets the strides of all its bindings or of none. */
static const VrsCall *bind_vertices(Translation *t) {
    const VrsCmdBindVertexBuffers3KHR *bind = VRS_ARGUMENTS(t->call, BindVertexBuffers3KHR);
    const VkBindVertexBuffer3InfoKHR *infos = bind->pBindingInfos + t->first;
    const uint32_t left = bind->bindingCount - t->first, binding = bind->firstBinding + t->first;
    VkBuffer *buffers = ARRAY(VkBuffer, left);
    VkDeviceSize *offsets = ARRAY(VkDeviceSize, left), *sizes = ARRAY(VkDeviceSize, left),
                 *strides = ARRAY(VkDeviceSize, left);
    if (!buffers || !offsets || !sizes || !strides)
        return NULL;
    uint32_t count = 0;
    for (; count < left && infos[count].setStride == infos->setStride; count++) {
        const Place at = PLACE_OR_NONE(infos[count].addressRange);
        buffers[count] = at.buffer;
        offsets[count] = at.offset;
        sizes[count] = infos[count].addressRange.size;
        strides[count] = infos[count].addressRange.stride;
    }
    cut_piece(t, count, bind->bindingCount,
              MAKE(BIND_VERTEX_BUFFERS_3_KHR, BindVertexBuffers3KHR, binding, count, infos));
    return MAKE(BIND_VERTEX_BUFFERS_2, BindVertexBuffers2, binding, count, buffers, offsets, sizes,
                count && infos->setStride ? strides : NULL);
}

/* The three commands that have such ranges have their arguments alike, and the older ones begin alike. */
static const VrsCall *feed_back(Translation *t, VrsCallId older) {
    const VrsCmdBindTransformFeedbackBuffers2EXT *given = VRS_ARGUMENTS(t->call, BindTransformFeedbackBuffers2EXT);
    const uint32_t count = given->pBindingInfos ? given->bindingCount : 0;
    VkBuffer *buffers = ARRAY(VkBuffer, count);
    VkDeviceSize *offsets = ARRAY(VkDeviceSize, count), *sizes = ARRAY(VkDeviceSize, count);
    if (!buffers || !offsets || !sizes)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        const VkDeviceAddressRangeKHR range = given->pBindingInfos[i].addressRange;
        const Place at = older == VRS_CALL_BIND_TRANSFORM_FEEDBACK_BUFFERS_EXT ? PLACE(range) : PLACE_OR_NONE(range);
        buffers[i] = at.buffer;
        offsets[i] = at.offset;
        sizes[i] = range.size;
    }
    const VrsCmdBindTransformFeedbackBuffersEXT arguments = {given->firstBinding, count, buffers, offsets, sizes};
    return vrs_make_call(t->arena, older, &arguments, sizeof arguments);
}

static const VrsCall *begin_condition(Translation *t) {
    const VkConditionalRenderingBeginInfo2EXT *given =
        VRS_ARGUMENTS(t->call, BeginConditionalRendering2EXT)->pConditionalRenderingBegin;
    const Place at = PLACE(given->addressRange);
    VkConditionalRenderingBeginInfoEXT *info = ARRAY(VkConditionalRenderingBeginInfoEXT, 1);
    if (!info)
        return NULL;
    *info = (VkConditionalRenderingBeginInfoEXT){VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT, NULL,
                                                 at.buffer, at.offset, given->flags};
    return MAKE(BEGIN_CONDITIONAL_RENDERING_EXT, BeginConditionalRenderingEXT, info);
}

/* ---- Draws and dispatches. Plain, indexed and mesh draws have their arguments alike. ---- */

static const VrsCall *draw(Translation *t, VrsCallId older) {
    const VkDrawIndirect2InfoKHR *info = VRS_ARGUMENTS(t->call, DrawIndirect2KHR)->pInfo;
    const Place at = PLACE(info->addressRange);
    const VrsCmdDrawIndirect arguments = {at.buffer, at.offset, info->drawCount, (uint32_t)info->addressRange.stride};
    return vrs_make_call(t->arena, older, &arguments, sizeof arguments);
}

static const VrsCall *draw_counted(Translation *t, VrsCallId older) {
    const VkDrawIndirectCount2InfoKHR *info = VRS_ARGUMENTS(t->call, DrawIndirectCount2KHR)->pInfo;
    const Place at = PLACE(info->addressRange), count = PLACE(info->countAddressRange);
    const VrsCmdDrawIndirectCount arguments = {at.buffer,    at.offset,          count.buffer,
                                               count.offset, info->maxDrawCount, (uint32_t)info->addressRange.stride};
    return vrs_make_call(t->arena, older, &arguments, sizeof arguments);
}

static const VrsCall *draw_bytes(Translation *t) {
    const VrsCmdDrawIndirectByteCount2EXT *given = VRS_ARGUMENTS(t->call, DrawIndirectByteCount2EXT);
    const Place at = PLACE(given->pCounterInfo->addressRange);
    return MAKE(DRAW_INDIRECT_BYTE_COUNT_EXT, DrawIndirectByteCountEXT, given->instanceCount, given->firstInstance,
                at.buffer, at.offset, given->counterOffset, given->vertexStride);
}

static const VrsCall *dispatch(Translation *t) {
    const Place at = PLACE(VRS_ARGUMENTS(t->call, DispatchIndirect2KHR)->pInfo->addressRange);
    return MAKE(DISPATCH_INDIRECT, DispatchIndirect, at.buffer, at.offset);
}

/* ---- Transfers ---- */

static const VrsCall *copy_memory(Translation *t) {
    const VkCopyDeviceMemoryInfoKHR *whole = VRS_ARGUMENTS(t->call, CopyMemoryKHR)->pCopyMemoryInfo;
    const VkDeviceMemoryCopyKHR *given = whole->pRegions + t->first;
    const VkBuffer source = PLACE(given->srcRange).buffer, target = PLACE(given->dstRange).buffer;
    uint32_t count = 1;
    while (t->first + count < whole->regionCount && PLACE(given[count].srcRange).buffer == source &&
           PLACE(given[count].dstRange).buffer == target)
        count++;
    VkBufferCopy *regions = ARRAY(VkBufferCopy, count);
    VkCopyDeviceMemoryInfoKHR *part = ARRAY(VkCopyDeviceMemoryInfoKHR, 1);
    if (!regions || !part)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        regions[i] =
            (VkBufferCopy){PLACE(given[i].srcRange).offset, PLACE(given[i].dstRange).offset, given[i].srcRange.size};
    *part = (VkCopyDeviceMemoryInfoKHR){whole->sType, whole->pNext, count, given};
    cut_piece(t, count, whole->regionCount, MAKE(COPY_MEMORY_KHR, CopyMemoryKHR, part));
    return MAKE(COPY_BUFFER, CopyBuffer, source, target, count, regions);
}

/* In either direction. */
static const VrsCall *copy_texels(Translation *t) {
    const VkCopyDeviceMemoryImageInfoKHR *whole = VRS_ARGUMENTS(t->call, CopyMemoryToImageKHR)->pCopyMemoryInfo;
    const VkDeviceMemoryImageCopyKHR *given = whole->pRegions + t->first;
    const VkBuffer buffer = PLACE(given->addressRange).buffer;
    uint32_t count = 1;
    while (t->first + count < whole->regionCount && PLACE(given[count].addressRange).buffer == buffer &&
           given[count].imageLayout == given->imageLayout)
        count++;
    VkBufferImageCopy *regions = ARRAY(VkBufferImageCopy, count);
    VkCopyDeviceMemoryImageInfoKHR *part = ARRAY(VkCopyDeviceMemoryImageInfoKHR, 1);
    if (!regions || !part)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        regions[i] = (VkBufferImageCopy){
            PLACE(given[i].addressRange).offset, given[i].addressRowLength, given[i].addressImageHeight,
            given[i].imageSubresource,           given[i].imageOffset,      given[i].imageExtent};
    *part = (VkCopyDeviceMemoryImageInfoKHR){whole->sType, whole->pNext, whole->image, count, given};
    cut_piece(
        t, count, whole->regionCount,
        vrs_make_call(t->arena, t->call->id, &(VrsCmdCopyMemoryToImageKHR){part}, sizeof(VrsCmdCopyMemoryToImageKHR)));
    return t->call->id == VRS_CALL_COPY_MEMORY_TO_IMAGE_KHR
               ? MAKE(COPY_BUFFER_TO_IMAGE, CopyBufferToImage, buffer, whole->image, given->imageLayout, count, regions)
               : MAKE(COPY_IMAGE_TO_BUFFER, CopyImageToBuffer, whole->image, given->imageLayout, buffer, count,
                      regions);
}

static const VrsCall *update(Translation *t) {
    const VrsCmdUpdateMemoryKHR *given = VRS_ARGUMENTS(t->call, UpdateMemoryKHR);
    const Place at = PLACE(*given->pDstRange);
    return MAKE(UPDATE_BUFFER, UpdateBuffer, at.buffer, at.offset, given->dataSize, given->pData);
}

static const VrsCall *fill(Translation *t) {
    const VrsCmdFillMemoryKHR *given = VRS_ARGUMENTS(t->call, FillMemoryKHR);
    const Place at = PLACE(*given->pDstRange);
    return MAKE(FILL_BUFFER, FillBuffer, at.buffer, at.offset, given->pDstRange->size, given->data);
}

static const VrsCall *mark(Translation *t) {
    const VkMemoryMarkerInfoAMD *info = VRS_ARGUMENTS(t->call, WriteMarkerToMemoryAMD)->pInfo;
    const Place at = PLACE(info->dstRange);
    return MAKE(WRITE_BUFFER_MARKER_2_AMD, WriteBufferMarker2AMD, info->stage, at.buffer, at.offset, info->marker);
}

static const VrsCall *translate(Translation *t) {
    switch (t->call->id) {
    case VRS_CALL_BIND_INDEX_BUFFER_3_KHR: return bind_indices(t);
    case VRS_CALL_BIND_VERTEX_BUFFERS_3_KHR: return bind_vertices(t);
    case VRS_CALL_BIND_TRANSFORM_FEEDBACK_BUFFERS_2_EXT:
        return feed_back(t, VRS_CALL_BIND_TRANSFORM_FEEDBACK_BUFFERS_EXT);
    case VRS_CALL_BEGIN_TRANSFORM_FEEDBACK_2_EXT: return feed_back(t, VRS_CALL_BEGIN_TRANSFORM_FEEDBACK_EXT);
    case VRS_CALL_END_TRANSFORM_FEEDBACK_2_EXT: return feed_back(t, VRS_CALL_END_TRANSFORM_FEEDBACK_EXT);
    case VRS_CALL_BEGIN_CONDITIONAL_RENDERING_2_EXT: return begin_condition(t);
    case VRS_CALL_DRAW_INDIRECT_2_KHR: return draw(t, VRS_CALL_DRAW_INDIRECT);
    case VRS_CALL_DRAW_INDEXED_INDIRECT_2_KHR: return draw(t, VRS_CALL_DRAW_INDEXED_INDIRECT);
    case VRS_CALL_DRAW_MESH_TASKS_INDIRECT_2_EXT: return draw(t, VRS_CALL_DRAW_MESH_TASKS_INDIRECT_EXT);
    case VRS_CALL_DRAW_INDIRECT_COUNT_2_KHR: return draw_counted(t, VRS_CALL_DRAW_INDIRECT_COUNT);
    case VRS_CALL_DRAW_INDEXED_INDIRECT_COUNT_2_KHR: return draw_counted(t, VRS_CALL_DRAW_INDEXED_INDIRECT_COUNT);
    case VRS_CALL_DRAW_MESH_TASKS_INDIRECT_COUNT_2_EXT:
        return draw_counted(t, VRS_CALL_DRAW_MESH_TASKS_INDIRECT_COUNT_EXT);
    case VRS_CALL_DRAW_INDIRECT_BYTE_COUNT_2_EXT: return draw_bytes(t);
    case VRS_CALL_DISPATCH_INDIRECT_2_KHR: return dispatch(t);
    case VRS_CALL_COPY_MEMORY_KHR: return copy_memory(t);
    case VRS_CALL_COPY_MEMORY_TO_IMAGE_KHR:
    case VRS_CALL_COPY_IMAGE_TO_MEMORY_KHR: return copy_texels(t);
    case VRS_CALL_UPDATE_MEMORY_KHR: return update(t);
    case VRS_CALL_FILL_MEMORY_KHR: return fill(t);
    case VRS_CALL_WRITE_MARKER_TO_MEMORY_AMD: return mark(t);
    default: return t->call;
    }
}

VrsPiece vrs_piece_of_call(const VrsLayerDevice *device, const VrsCall *call, uint32_t first, VrsArena *arena) {
    Translation translation = {device, arena, call, first, {.recorded = call}};
    const VrsCall *meaning = translate(&translation);
    translation.piece.meaning = translation.piece.recorded ? meaning : NULL;
    return translation.piece;
}

void vrs_visit_range_barriers(const VrsLayerDevice *device, const VkDependencyInfo *dependency,
                              VrsRangeBarrierVisitor *visit, const void *context) {
    const VkMemoryRangeBarriersInfoKHR *ranges = VRS_FIND(dependency, MEMORY_RANGE_BARRIERS_INFO_KHR);
    for (uint32_t i = 0; ranges && i < ranges->memoryRangeBarrierCount; i++) {
        const VkMemoryRangeBarrierKHR *barrier = &ranges->pMemoryRangeBarriers[i];
        const Place at = find_place(device, barrier->addressRange.address, barrier->addressRange.size);
        visit(context, at.buffer, at.offset, barrier->addressRange.size, barrier->srcQueueFamilyIndex,
              barrier->dstQueueFamilyIndex);
    }
}

#else

VrsPiece vrs_piece_of_call(const VrsLayerDevice *device, const VrsCall *call, uint32_t first, VrsArena *arena) {
    return (VrsPiece){call, call};
}

void vrs_visit_range_barriers(const VrsLayerDevice *device, const VkDependencyInfo *dependency,
                              VrsRangeBarrierVisitor *visit, const void *context) {}

#endif
