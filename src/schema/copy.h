/* Deep copies of Vulkan structs, and walks over them. */
#pragma once
#include "base/arena.h"
#include "schema/schema.h"

/* Copies `source` and all that it points to into `arena`. Returns NULL when memory runs out.
 *
 * Every pointer that is not null is followed, so the caller first clears those that Vulkan ignores and a program may
 * leave dangling. A chained struct that the table does not list is left out: `skipped`, unless NULL, hears of it. */
typedef struct VrsSkipListener {
    void (*notify)(void *context, const VkBaseInStructure *skipped);
    void *context;
} VrsSkipListener;
void *vrs_struct_copy(VrsArena *arena, const VrsStructType *type, const void *source, const VrsSkipListener *skipped);

/* Calls `visit` for each element that is not itself a struct, all the way down and along pNext, until it returns
 * false. The visitor may change the element, if the caller owns the memory. */
typedef bool VrsElementVisitor(void *context, const VrsMember *member, void *element);
bool vrs_struct_visit(const VrsStructType *type, const void *value, VrsElementVisitor *visit, void *context);
