#include "changes/descriptors.h"

#include "base/chain.h"
#include "base/descriptor_type.h"
#include "base/util.h"
#include "changes/objects.h"

typedef struct Descriptor {
    const VkWriteDescriptorSet *write; /* NULL if there is none */
    uint32_t index;                    /* in its arrays */
} Descriptor;

static Descriptor find_among(const VkWriteDescriptorSet *writes, uint32_t count, uint32_t binding, uint32_t element) {
    for (uint32_t i = count; i-- > 0;)
        if (writes[i].dstBinding == binding && element - writes[i].dstArrayElement < writes[i].descriptorCount)
            return (Descriptor){&writes[i], element - writes[i].dstArrayElement};
    return (Descriptor){0};
}

static const VrsCmdPushDescriptorSetKHR *as_push(const VrsCommand *command, uint32_t set) {
    const VrsCmdPushDescriptorSetKHR *push = command->arguments;
    return command->id == VRS_CMD_PUSH_DESCRIPTOR_SET_KHR && push->set == set ? push : NULL;
}

static Descriptor find_descriptor(const VrsBound *bound, uint32_t set, uint32_t binding, uint32_t element) {
    const VrsSceneDescriptorSet *whole = bound->sets[set].set;
    if (whole)
        return find_among(whole->writes, whole->write_count, binding, element);
    Descriptor found = {0};
    for (const VrsCommand *command = bound->next; !found.write && command > bound->first; command--) {
        const VrsCmdPushDescriptorSetKHR *push = as_push(command - 1, set);
        if (push)
            found = find_among(push->pDescriptorWrites, push->descriptorWriteCount, binding, element);
    }
    return found;
}

static VrsBufferSlice slice_of(const VrsBoundSet *set, Descriptor descriptor) {
    const VkWriteDescriptorSet *write = descriptor.write;
    if (write->pTexelBufferView) {
        const VrsObject *view = VRS_OBJECT(write->pTexelBufferView[descriptor.index]);
        return view ? (VrsBufferSlice){VRS_OBJECT(view->buffer_view->buffer), view->buffer_view->offset,
                                       view->buffer_view->range}
                    : (VrsBufferSlice){0};
    }
    const VkDescriptorBufferInfo *info = &write->pBufferInfo[descriptor.index];
    VrsBufferSlice slice = {VRS_OBJECT(info->buffer), info->offset, info->range};
    if (vrs_descriptor_is_dynamic(write->descriptorType))
        slice.offset += set->dynamic_offsets[vrs_count_dynamic(set->set, write->dstBinding) + write->dstArrayElement +
                                             descriptor.index];
    return slice;
}

static const uint8_t *inline_bytes(const VkWriteDescriptorSet *write) {
    const VkWriteDescriptorSetInlineUniformBlock *block =
        vrs_find_struct(write->pNext, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK);
    return block->pData;
}

static void compare_descriptor(VrsStepPair *pair, const VrsBound bound[VRS_SIDES], uint32_t set, Descriptor ours,
                               Descriptor theirs) {
    const VkWriteDescriptorSet *write = ours.write;
    const VkDescriptorType type = write->descriptorType;
    const uint32_t element = write->dstArrayElement + ours.index;
    const VrsSubject place = vrs_subject("state", NULL, element ? "set %u, binding %u[%u]" : "set %u, binding %u", set,
                                         write->dstBinding, element);
    if (type != theirs.write->descriptorType) {
        if (vrs_is_first_sight(pair, write, theirs.write, 0, 0))
            vrs_note(pair, &place, VRS_NO_STEP, "it is of another type");
    } else if (write->pImageInfo) {
        const VkDescriptorImageInfo *now = &write->pImageInfo[ours.index],
                                    *before = &theirs.write->pImageInfo[theirs.index];
        const VrsObject *view = VRS_OBJECT(now->imageView);
        const VrsSubject image = vrs_subject(type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ? "storage-image" : "texture",
                                             view ? VRS_OBJECT(view->view->image) : NULL, "%s", place.what);
        const VrsSubject sampler = vrs_subject("state", NULL, "the sampler of %s", place.what);
        vrs_compare_views(pair, &image, view, VRS_OBJECT(before->imageView));
        vrs_compare_infos(pair, &sampler, VRS_OBJECT(now->sampler), VRS_OBJECT(before->sampler));
    } else if (type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) {
        const VrsSubject block = vrs_subject("constant", NULL, "%s", place.what);
        if (vrs_is_first_sight(pair, write, theirs.write, 0, 0))
            vrs_compare_bytes(pair, &block,
                              (const uint8_t *[]){inline_bytes(write), inline_bytes(theirs.write) + theirs.index},
                              VRS_MIN(write->descriptorCount, theirs.write->descriptorCount - theirs.index), element);
    } else {
        const VrsBufferSlice slices[] = {slice_of(&bound[VRS_NEW].sets[set], ours),
                                         slice_of(&bound[VRS_OLD].sets[set], theirs)};
        const bool is_uniform =
            type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
        const VrsSubject buffer =
            vrs_subject(is_uniform ? "constant" : "buffer", slices[VRS_NEW].buffer, "%s", place.what);
        if (vrs_are_both_there(pair, &buffer, slices[VRS_NEW].buffer, slices[VRS_OLD].buffer))
            vrs_compare_slices(pair, &buffer, slices);
    }
}

/* A capture has only the bindings that shaders use, so one that a side lacks follows from a change of shader. */
static void compare_writes(VrsStepPair *pair, const VrsBound bound[VRS_SIDES], uint32_t set,
                           const VkWriteDescriptorSet *writes, uint32_t count) {
    for (const VkWriteDescriptorSet *write = writes; write < writes + count; write++) {
        const bool is_inline = write->descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
        for (uint32_t i = 0; i < (is_inline ? 1 : write->descriptorCount); i++) {
            const Descriptor theirs =
                find_descriptor(&bound[VRS_OLD], set, write->dstBinding, write->dstArrayElement + i);
            if (theirs.write &&
                find_descriptor(&bound[VRS_NEW], set, write->dstBinding, write->dstArrayElement + i).write == write)
                compare_descriptor(pair, bound, set, (Descriptor){write, i}, theirs);
        }
    }
}

void vrs_compare_set(VrsStepPair *pair, const VrsBound bound[VRS_SIDES], uint32_t set) {
    const VrsBoundSet *ours = &bound[VRS_NEW].sets[set], *theirs = &bound[VRS_OLD].sets[set];
    if (ours->set) {
        if (!theirs->set || vrs_is_first_sight(pair, ours->set, theirs->set, (uintptr_t)ours->dynamic_offsets,
                                               (uintptr_t)theirs->dynamic_offsets))
            compare_writes(pair, bound, set, ours->set->writes, ours->set->write_count);
        return;
    }
    /* What was pushed before the previous draw has been compared for that. */
    for (const VrsCommand *command = bound->next; command > bound->first && !vrs_command_draws(command[-1].id);
         command--) {
        const VrsCmdPushDescriptorSetKHR *push = as_push(command - 1, set);
        if (push)
            compare_writes(pair, bound, set, push->pDescriptorWrites, push->descriptorWriteCount);
    }
}
