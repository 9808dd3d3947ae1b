#include "driver/object/object.h"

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
    VRS_ASSERT(*member->link == member);
    *member->link = member->next;
    if (member->next)
        member->next->link = member->link;
}
