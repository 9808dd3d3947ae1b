/* Features and properties are each kept in one large struct. What a struct in a pNext chain holds after its sType
 * and pNext is a slice of that one. */
#pragma once
#include "driver/object/object.h"

typedef struct VrsSlice {
    VkStructureType type;
    const char *name;
    size_t offset, size;
} VrsSlice;

#define VRS_END_OF(Whole, member) (offsetof(Whole, member) + sizeof(((Whole *)0)->member))

/* For the struct VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_<type>, whose members are `first` to `last` of Whole. */
#define VRS_SLICE(Whole, type, first, last)                                                                            \
    {                                                                                                                  \
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type, "VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_" #type, offsetof(Whole, first),  \
            VRS_END_OF(Whole, last) - offsetof(Whole, first)                                                           \
    }

static inline void *vrs_struct_body(const void *link) {
    return (VkBaseOutStructure *)link + 1;
}

static inline void vrs_fill_chain(void *chain, const VrsSlice *slices, size_t count, const void *whole) {
    for (const VrsSlice *slice = slices; slice < slices + count; slice++) {
        void *link = vrs_find_struct(chain, slice->type);
        if (link)
            memcpy(vrs_struct_body(link), (const char *)whole + slice->offset, slice->size);
    }
}
