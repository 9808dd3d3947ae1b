#include "measure/copy.h"

#include "base/error.h"
#include "schema/copy.h"

#include <string.h>

bool vrs_copy_start(VrsSceneCopy *copy, uint32_t pass) {
    const VrsScene *original = copy->original;
    copy->scene = *original;
    if (!(copy->scene.passes = VRS_COPY_ITEMS(copy, original->passes, pass + 1, pass + 1)))
        return false;
    copy->scene.pass_count = pass + 1;
    copy->scene.other_count = copy->scene.step_count = 0;
    copy->pass = &copy->scene.passes[pass];
    return true;
}

void vrs_copy_finish(VrsSceneCopy *copy) {
    vrs_arena_free(&copy->arena);
}

void *vrs_copy_items(VrsSceneCopy *copy, const void *items, size_t kept, size_t count, size_t size) {
    void *result = vrs_arena_alloc(&copy->arena, count, size);
    if (!result)
        vrs_fail_memory(copy->error);
    else if (kept)
        memcpy(result, items, kept * size);
    return result;
}

VrsObject *vrs_copy_add_object(VrsSceneCopy *copy, const VrsObject *like) {
    VrsObject *object = VRS_COPY_ITEMS(copy, like, 1, 1);
    if (!object)
        return NULL;
    object->index = copy->scene.object_count++;
    object->place = like->place ? like->place : copy->pass->place;
    object->is_shared = false;
    object->next = copy->pass->objects;
    return copy->pass->objects = object;
}

VrsObject *vrs_copy_clone_object(VrsSceneCopy *copy, const VrsObject *object) {
    VrsObject like = *object;
    if ((like.info = vrs_struct_copy(&copy->arena, object->info_type, object->info, NULL)))
        return vrs_copy_add_object(copy, &like);
    vrs_fail_memory(copy->error);
    return NULL;
}
