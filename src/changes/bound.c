#include "changes/bound.h"

#include "base/descriptor_type.h"

#include <string.h>

uint32_t vrs_count_dynamic(const VrsSceneDescriptorSet *set, uint32_t end) {
    const VkDescriptorSetLayoutCreateInfo *layout = VRS_OBJECT(set->layout)->set_layout;
    uint32_t count = 0;
    for (uint32_t i = 0; i < layout->bindingCount; i++)
        if (layout->pBindings[i].binding < end && vrs_descriptor_is_dynamic(layout->pBindings[i].descriptorType))
            count += layout->pBindings[i].descriptorCount;
    return count;
}

static void bind_sets(VrsBound *bound, const VrsCmdBindDescriptorSets *bind) {
    for (uint32_t i = 0, used = 0; i < bind->descriptorSetCount; i++) {
        const VrsSceneDescriptorSet *set = VRS_OBJECT(bind->pDescriptorSets[i])->descriptor_set;
        bound->sets[bind->firstSet + i] =
            (VrsBoundSet){set, bind->pDynamicOffsets ? bind->pDynamicOffsets + used : NULL};
        used += vrs_count_dynamic(set, UINT32_MAX);
    }
}

static void bind_vertices(VrsBound *bound, const VrsCmdBindVertexBuffers2 *bind) {
    for (uint32_t i = 0; i < bind->bindingCount; i++) {
        bound->vertices[bind->firstBinding + i] =
            (VrsBufferSlice){VRS_OBJECT(bind->pBuffers[i]), bind->pOffsets[i], VK_WHOLE_SIZE};
        bound->strides[bind->firstBinding + i] = bind->pStrides ? bind->pStrides[i] : 0;
    }
}

static void push_constants(VrsBound *bound, const VrsCommand *command) {
    const VrsCmdPushConstants *push = command->arguments;
    memcpy(bound->push_constants + push->offset, push->pValues, push->size);
    for (uint32_t at = push->offset; at < push->offset + push->size; at += VRS_WORD)
        bound->pushes[at / VRS_WORD] = command;
}

static void set_state(VrsBound *bound, const VrsCommand *command) {
    const VrsStructType *type = vrs_command_types[command->id].arguments;
    if (strncmp(type->name, "vkCmdSet", strlen("vkCmdSet")) != 0)
        return;
    const bool has_faces = strcmp(type->members->name, "faceMask") == 0;
    for (int face = 0; face < 2; face++)
        if (has_faces ? *(const VkStencilFaceFlags *)command->arguments >> face & 1 : face == 0)
            bound->states[command->id][face] = command;
}

static void follow(VrsBound *bound, const VrsCommand *command) {
    const VrsCmdBindVertexBuffers *vertices = command->arguments;
    const VrsCmdBindIndexBuffer *indices = command->arguments;
    const VrsCmdBindIndexBuffer2KHR *sized = command->arguments;
    switch (command->id) {
    case VRS_CMD_BIND_PIPELINE:
        bound->pipeline = VRS_OBJECT(((VrsCmdBindPipeline *)command->arguments)->pipeline);
        break;
    case VRS_CMD_BIND_DESCRIPTOR_SETS: bind_sets(bound, command->arguments); break;
    case VRS_CMD_PUSH_DESCRIPTOR_SET_KHR:
        bound->sets[((VrsCmdPushDescriptorSetKHR *)command->arguments)->set] = (VrsBoundSet){0};
        break;
    case VRS_CMD_PUSH_CONSTANTS: push_constants(bound, command); break;
    case VRS_CMD_BIND_VERTEX_BUFFERS:
        bind_vertices(bound, &(VrsCmdBindVertexBuffers2){vertices->firstBinding, vertices->bindingCount,
                                                         vertices->pBuffers, vertices->pOffsets});
        break;
    case VRS_CMD_BIND_VERTEX_BUFFERS_2: bind_vertices(bound, command->arguments); break;
    case VRS_CMD_BIND_INDEX_BUFFER:
    case VRS_CMD_BIND_INDEX_BUFFER_2_KHR:
        bound->indices = (VrsBufferSlice){VRS_OBJECT(indices->buffer), indices->offset, VK_WHOLE_SIZE};
        bound->index_type = command->id == VRS_CMD_BIND_INDEX_BUFFER ? indices->indexType : sized->indexType;
        break;
    default: set_state(bound, command);
    }
}

void vrs_bind_until(VrsBound *bound, const VrsScenePass *step, const VrsCommand *command) {
    if (!bound->first)
        bound->first = bound->next = step->commands;
    for (; bound->next < command; bound->next++)
        follow(bound, bound->next);
}
