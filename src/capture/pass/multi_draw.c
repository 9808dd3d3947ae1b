/* A scene has no multi-draws. They become plain draws, or one indirect draw where a shader may read DrawIndex. */
#include "capture/pass/builder.h"

static VrsMultiDraw read_plain(VrsArena *arena, const VrsCmdDrawMultiEXT *all) {
    VkDrawIndirectCommand *draws = vrs_arena_alloc(arena, all->drawCount, sizeof *draws);
    for (size_t i = 0; draws && i < all->drawCount; i++) {
        const VkMultiDrawInfoEXT *one = (const void *)((const char *)all->pVertexInfo + i * all->stride);
        draws[i] = (VkDrawIndirectCommand){one->vertexCount, all->instanceCount, one->firstVertex, all->firstInstance};
    }
    return (VrsMultiDraw){false, all->drawCount, sizeof *draws, (const char *)draws};
}

static VrsMultiDraw read_indexed(VrsArena *arena, const VrsCmdDrawMultiIndexedEXT *all) {
    VkDrawIndexedIndirectCommand *draws = vrs_arena_alloc(arena, all->drawCount, sizeof *draws);
    for (size_t i = 0; draws && i < all->drawCount; i++) {
        const VkMultiDrawIndexedInfoEXT *one = (const void *)((const char *)all->pIndexInfo + i * all->stride);
        draws[i] = (VkDrawIndexedIndirectCommand){one->indexCount, all->instanceCount, one->firstIndex,
                                                  all->pVertexOffset ? *all->pVertexOffset : one->vertexOffset,
                                                  all->firstInstance};
    }
    return (VrsMultiDraw){true, all->drawCount, sizeof *draws, (const char *)draws};
}

VrsMultiDraw vrs_read_multi_draw(VrsPassBuilder *builder, const VrsCall *call) {
    return call->id == VRS_CALL_DRAW_MULTI_EXT
               ? read_plain(&builder->arena, VRS_ARGUMENTS(call, DrawMultiEXT))
               : read_indexed(&builder->arena, VRS_ARGUMENTS(call, DrawMultiIndexedEXT));
}

/* An indirect command has the arguments of the direct one, in their order. */
const VrsCall *vrs_one_draw(VrsPassBuilder *builder, const VrsMultiDraw *multi, uint32_t index) {
    return vrs_make_call(&builder->arena, multi->is_indexed ? VRS_CALL_DRAW_INDEXED : VRS_CALL_DRAW,
                         multi->commands + (size_t)index * multi->stride, multi->stride);
}

VrsTracked *vrs_make_up_indirect_buffer(VrsPassBuilder *builder, const VrsMultiDraw *multi) {
    const size_t size = (size_t)multi->count * multi->stride;
    VrsTracked *buffer = vrs_make_up(&builder->made_up, VK_OBJECT_TYPE_BUFFER, sizeof(VrsResource));
    if (!buffer || !(buffer->name = strdup("multi-draw")))
        return NULL;
    buffer->serial = ++builder->device->serial;
    vrs_resource(buffer)->size = size;
    VrsDataName file;
    return vrs_use(builder, buffer) &&
                   vrs_store_data(builder->device->store, multi->commands, size, "bin", &file, &builder->error) &&
                   vrs_append_member(buffer->use->json, "contents",
                                     json_pack("{si ss}", "offset", 0, "file", file.text))
               ? buffer
               : NULL;
}
