/* What all of the driver shares.
 *
 * Each object is defined under the tag that Vulkan's handle type points to, such as `struct VkBuffer_T`, so a handle
 * needs no cast. Allocation callbacks are not used. */
#pragma once
#include "base/assert.h"
#include "base/chain.h"
#include "base/enumerate.h"
#include "base/util.h"
#include "driver/object/entry_points.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_icd.h>

#define VRS_TYPE(name) VK_STRUCTURE_TYPE_##name

/* What the program keeps on an object, in one private data slot. */
typedef struct VrsPrivateValue {
    struct VrsPrivateValue *next;
    uint64_t slot, value;
} VrsPrivateValue;

/* The first member of every object. */
typedef struct VrsObject {
    VK_LOADER_DATA loader; /* the loader overwrites it in dispatchable objects */
    VrsPrivateValue *private_values;
} VrsObject;

/* A zeroed object of `size` bytes, or NULL. */
void *vrs_object_create(size_t size);
void vrs_object_destroy(void *object); /* accepts NULL */

/* The same for an object that lives inside another. */
void vrs_object_init(VrsObject *object);
void vrs_object_finish(VrsObject *object);

/* The result of a function whose only way to fail is to allocate `object`. */
static inline VkResult vrs_allocated(const void *object) {
    return object ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

/* Whether [offset, offset + size) lies within [0, limit), for any values. */
static inline bool vrs_range_fits(uint64_t offset, uint64_t size, uint64_t limit) {
    return offset <= limit && size <= limit - offset;
}

/* Objects that a pool frees along with itself. A VrsPoolMember is the first member of each. */
typedef struct VrsPoolMember {
    VrsObject object;
    struct VrsPoolMember *next, **link; /* `link` is the pointer that leads here */
} VrsPoolMember;

void vrs_pool_add(VrsPoolMember **pool, VrsPoolMember *member);
void vrs_pool_remove(VrsPoolMember *member);
