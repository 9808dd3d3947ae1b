/* The resources that a draw or a dispatch gives its shaders. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

enum {
    VRS_MAX_DESCRIPTOR_SETS = 8,
    /* Table n is set n. Table VRS_MAX_DESCRIPTOR_SETS + n has set n's dynamic buffers, their offsets applied. */
    VRS_DESCRIPTOR_TABLES = 2 * VRS_MAX_DESCRIPTOR_SETS,
    VRS_MAX_PUSH_CONSTANT_BYTES = 256,
};

/* All zero when it was never written: reads then give zero and writes are dropped. */
typedef struct VrsDescriptor {
    uint8_t *data; /* of a uniform or storage buffer, or of an inline uniform block */
    uint64_t size;
    const struct VrsTexture *texture; /* an image view or a buffer view */
    const struct VrsSampler *sampler;
} VrsDescriptor;

struct VrsBindings;

/* Descriptors that lie in the program's own memory, and are checked each time that they are read. */
typedef struct VrsDescriptorSource {
    VrsDescriptor (*read)(const struct VrsDescriptorSource *source, const struct VrsBindings *bindings, uint32_t index);
} VrsDescriptorSource;

typedef struct VrsDescriptorTable {
    union {
        const VrsDescriptor *descriptors;
        const VrsDescriptorSource *source;
    };
    uint32_t count; /* bounds every index into `descriptors`, whatever the layout says */
    bool has_source;
} VrsDescriptorTable;

/* Where a binding of the pipeline layout is found. */
typedef struct VrsLayoutBinding {
    uint32_t set, binding;
    VkDescriptorType type;
    uint32_t table, first, count;
} VrsLayoutBinding;

typedef struct VrsAddressRange {
    VkDeviceAddress address;
    uint64_t size;
    uint8_t *data;
} VrsAddressRange;

/* What the pointers lead to stays valid and unchanged until the pass or the dispatch has ended. */
typedef struct VrsBindings {
    VrsDescriptorTable tables[VRS_DESCRIPTOR_TABLES];
    const VrsAddressRange *addresses; /* sorted, and not overlapping */
    uint32_t address_count;
    /* Other results that Vulkan allows. Each is zero in the reference's own picture. */
    float lod_bias;         /* added to each level of detail that comes from derivatives */
    bool other_derivatives; /* a derivative that is neither fine nor coarse is fine */
    int8_t poison;          /* if not zero, atomic counters return other values, as they may in another order */
    const struct VrsStoreObserver *stores; /* or NULL */
    struct VrsLookupBounds *lookup_bounds; /* for bounds programs; may be NULL */
    _Alignas(8) uint8_t push_constants[VRS_MAX_PUSH_CONSTANT_BYTES];
} VrsBindings;

static inline VrsDescriptor vrs_read_descriptor(const VrsBindings *bindings, uint32_t number, uint32_t index) {
    const VrsDescriptorTable *table = &bindings->tables[number % VRS_DESCRIPTOR_TABLES];
    if (index < table->count)
        return table->descriptors[index];
    return table->has_source ? table->source->read(table->source, bindings, index) : (VrsDescriptor){0};
}
