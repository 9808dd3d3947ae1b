/* Private data slots. */
#include "driver/device/device.h"

struct VkPrivateDataSlot_T {
    VrsObject object;
    uint64_t number; /* never reused, unlike the slot's address */
};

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
