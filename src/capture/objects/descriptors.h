/* The contents of descriptor sets. Everything here needs the device's lock held. */
#pragma once
#include "base/descriptor_type.h"
#include "capture/objects/tracked.h"

/* Handles stay as the program gave them: it may destroy their objects and leave the descriptor unused. */
typedef struct VrsDescriptor {
    uint64_t written_at; /* the device's serial then, so a later object is not the one meant; 0 if never */
    VkDescriptorType type;
    bool has_pointers; /* to descriptions, in place of handles: it comes from a descriptor buffer */
    union {
        VkDescriptorImageInfo image;
        VkDescriptorBufferInfo buffer;
        VkBufferView texel_buffer;
    };
} VrsDescriptor;

typedef struct VrsBinding {
    uint32_t number;
    VkDescriptorType type;
    uint32_t count;
    VkDescriptorBindingFlags flags;
    bool has_immutable_samplers;
    size_t offset;          /* in a set's bytes, of its descriptors or of its inline uniform block */
    uint32_t first_dynamic; /* the index of its first dynamic offset */
    /* In a descriptor buffer. */
    uint32_t types; /* that it can hold, as bits */
    VkDeviceSize buffer_offset, stride;
} VrsBinding;

/* The detail of a tracked set layout. */
typedef struct VrsSetShape {
    uint32_t binding_count, dynamic_count;
    VrsBinding bindings[]; /* by number */
} VrsSetShape;

/* The detail of a tracked set. */
typedef struct VrsSetContents {
    VrsTracked *layout; /* NULL if the set has a problem */
    uint32_t variable_count;
    VrsTracked *buffer; /* the descriptor buffer that has its descriptors in place of `bytes`, or NULL */
    VkDeviceSize buffer_offset;
    size_t size;
    _Alignas(VrsDescriptor) char bytes[];
} VrsSetContents;

/* NULL if the layout has none of that number. */
const VrsBinding *vrs_find_binding(const VrsSetContents *set, uint32_t number);

/* Of descriptors, or of bytes for an inline uniform block. */
uint32_t vrs_binding_length(const VrsSetContents *set, const VrsBinding *binding);

/* What `bytes` must have room for, in a set of that layout. */
size_t vrs_set_size(const VrsTracked *layout, uint32_t variable_count);

void vrs_write_descriptors(const VrsLayerDevice *device, VrsSetContents *set, const VkWriteDescriptorSet *write);
