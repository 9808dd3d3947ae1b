#include "driver/object.h"

#include "driver/device.h"

typedef struct VrsPrivateValue {
    struct VrsPrivateValue *next;
    uint64_t slot, value;
} VrsPrivateValue;

struct VkPrivateDataSlot_T {
    VrsObject object;
    uint64_t number; /* never reused, unlike the slot's address */
};

void vrs_object_init(VrsObject *object) {
    *object = (VrsObject){.loader.loaderMagic = ICD_LOADER_MAGIC};
}

void vrs_object_finish(VrsObject *object) {
    while (object->private_values) {
        VrsPrivateValue *first = object->private_values;
        object->private_values = first->next;
        free(first);
    }
}

void *vrs_object_create(size_t size) {
    VrsObject *object = calloc(1, size);
    if (object)
        vrs_object_init(object);
    return object;
}

void vrs_object_destroy(void *object) {
    if (object)
        vrs_object_finish(object);
    free(object);
}

void vrs_pool_add(VrsPoolMember **pool, VrsPoolMember *member) {
    member->next = *pool;
    member->link = pool;
    if (member->next)
        member->next->link = &member->next;
    *pool = member;
}

void vrs_pool_remove(VrsPoolMember *member) {
    *member->link = member->next;
    if (member->next)
        member->next->link = member->link;
}

VkResult vkCreatePrivateDataSlot(VkDevice device, const VkPrivateDataSlotCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkPrivateDataSlot *slot) {
    *slot = vrs_object_create(sizeof **slot);
    if (*slot)
        (*slot)->number = device->private_slots++;
    return vrs_allocated(*slot);
}

void vkDestroyPrivateDataSlot(VkDevice device, VkPrivateDataSlot slot, const VkAllocationCallbacks *allocator) {
    vrs_object_destroy(slot);
}

/* The pointer that leads to the object's value for this slot, or that would. */
static VrsPrivateValue **find_private_value(uint64_t handle, VkPrivateDataSlot slot) {
    VrsPrivateValue **link = &((VrsObject *)(uintptr_t)handle)->private_values;
    while (*link && (*link)->slot != slot->number)
        link = &(*link)->next;
    return link;
}

VkResult vkSetPrivateData(VkDevice device, VkObjectType type, uint64_t handle, VkPrivateDataSlot slot, uint64_t value) {
    pthread_mutex_lock(&device->lock);
    VrsPrivateValue **link = find_private_value(handle, slot);
    if (!*link)
        *link = calloc(1, sizeof **link);
    VrsPrivateValue *entry = *link;
    if (entry)
        *entry = (VrsPrivateValue){entry->next, slot->number, value};
    pthread_mutex_unlock(&device->lock);
    return vrs_allocated(entry);
}

void vkGetPrivateData(VkDevice device, VkObjectType type, uint64_t handle, VkPrivateDataSlot slot, uint64_t *value) {
    pthread_mutex_lock(&device->lock);
    const VrsPrivateValue *entry = *find_private_value(handle, slot);
    *value = entry ? entry->value : 0;
    pthread_mutex_unlock(&device->lock);
}
