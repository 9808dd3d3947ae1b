/* Descriptor set layouts, pipeline layouts and descriptor sets. */
#pragma once
#include "base/arena.h"
#include "base/descriptor_type.h"
#include "driver/resource/resource.h"
#include "shader/bindings.h"

typedef struct VrsSetBinding {
    uint32_t number;
    VkDescriptorType type;
    uint32_t count;        /* of array elements, or of bytes in an inline uniform block */
    uint32_t first;        /* among the set's dynamic buffers if it is one, and else among its other descriptors */
    uint32_t inline_first; /* among the bytes of the set's inline uniform blocks */
    VkSampler *samplers;   /* the immutable ones, or NULL */
    uint32_t subsampled_samplers; /* among those, which may since have been destroyed */
} VrsSetBinding;

typedef struct VrsSetSize {
    uint32_t descriptors, dynamic_buffers, inline_bytes;
} VrsSetSize;

/* Sets and pipeline layouts keep it alive after the program has destroyed it. */
struct VkDescriptorSetLayout_T {
    VrsObject object;
    atomic_uint references;
    VrsSetSize size;
    bool last_is_variable;
    uint32_t binding_count;
    VrsSetBinding bindings[]; /* sorted by number */
};

struct VkPipelineLayout_T {
    VrsObject object;
    VkDescriptorSetLayout sets[VRS_MAX_DESCRIPTOR_SETS];
    uint32_t binding_count;
    VrsLayoutBinding bindings[];
};

/* A dynamic buffer's offset is added when its set is bound. */
typedef struct VrsDynamicBuffer {
    VrsBytes rest; /* from the descriptor's own offset to the end of the buffer */
    VkDeviceSize range;
} VrsDynamicBuffer;

struct VkDescriptorSet_T {
    VrsPoolMember member;
    VkDescriptorSetLayout layout;
    VrsSetSize size;
    VrsDescriptor *descriptors;
    VrsDynamicBuffer *dynamic_buffers;
};

/* Each entry is a write whose elements lie at `offset + i * stride` in the data. */
struct VkDescriptorUpdateTemplate_T {
    VrsObject object;
    VkPipelineBindPoint bind_point; /* for push descriptors */
    uint32_t entry_count;
    VkDescriptorUpdateTemplateEntry entries[];
};

VkDescriptorSetLayout vrs_set_layout_retain(VkDescriptorSetLayout layout);
void vrs_set_layout_release(VkDescriptorSetLayout layout); /* accepts NULL */

void vrs_set_immutable_samplers(VkDescriptorSet set);
/* Ignores the write's dstSet. */
void vrs_set_write(VkDevice device, VkDescriptorSet set, const VkWriteDescriptorSet *write);

/* The set that lies at `address` of a descriptor buffer. It outlives the layout. NULL when memory runs out. */
const VrsDescriptorSource *vrs_descriptor_buffer_source(VkDevice device, VrsArena *arena, VkDescriptorSetLayout layout,
                                                        VkDeviceAddress address);
