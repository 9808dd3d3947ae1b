#include "schema/copy.h"

typedef struct Copier {
    VrsArena *arena;
    const VrsSkipListener *skipped;
} Copier;

static bool deepen(const Copier *copier, const VrsStructType *type, void *value);

/* Each of the deepen functions takes a shallow copy, and replaces what it points to with copies. */
static bool deepen_member(const Copier *copier, const VrsStructType *type, const VrsMember *member, char *value) {
    size_t count;
    char *elements = vrs_member_elements(type, member, value, &count);
    if (member->shape == VRS_SHAPE_POINTER || member->shape == VRS_SHAPE_ARRAY) {
        if (elements && !(elements = vrs_arena_copy(copier->arena, elements, count * member->size)))
            return false;
        *(void **)(value + member->offset) = elements;
    }
    if (member->kind == VRS_MEMBER_STRING) {
        char **text = (char **)(value + member->offset);
        return !*text || (*text = vrs_arena_string(copier->arena, *text));
    }
    for (size_t i = 0; member->kind == VRS_MEMBER_STRUCT && i < count; i++)
        if (!deepen(copier, member->struct_type, elements + i * member->size))
            return false;
    return true;
}

static bool deepen_members(const Copier *copier, const VrsStructType *type, void *value) {
    for (uint32_t i = 0; i < type->member_count; i++)
        if (!deepen_member(copier, type, &type->members[i], value))
            return false;
    return true;
}

static bool deepen_chain(const Copier *copier, const VrsStructType *type, VkBaseInStructure *last) {
    for (const VkBaseInStructure *next = last->pNext; next; next = next->pNext) {
        const VrsStructType *extension = vrs_extension_type(type, next);
        if (extension) {
            VkBaseInStructure *copy = vrs_arena_copy(copier->arena, next, extension->size);
            if (!copy || !deepen_members(copier, extension, copy))
                return false;
            last->pNext = copy;
            last = copy;
        } else if (copier->skipped) {
            copier->skipped->notify(copier->skipped->context, next);
        }
    }
    last->pNext = NULL;
    return true;
}

static bool deepen(const Copier *copier, const VrsStructType *type, void *value) {
    return deepen_members(copier, type, value) && (!type->is_chained || deepen_chain(copier, type, value));
}

void *vrs_struct_copy(VrsArena *arena, const VrsStructType *type, const void *source, const VrsSkipListener *skipped) {
    void *copy = vrs_arena_copy(arena, source, type->size);
    return copy && deepen(&(Copier){arena, skipped}, type, copy) ? copy : NULL;
}

static bool visit_members(const VrsStructType *type, const void *value, VrsElementVisitor *visit, void *context) {
    for (const VrsMember *member = type->members; member < type->members + type->member_count; member++) {
        size_t count;
        char *element = vrs_member_elements(type, member, value, &count);
        for (size_t i = 0; i < count; i++, element += member->size)
            if (member->kind == VRS_MEMBER_STRUCT ? !vrs_struct_visit(member->struct_type, element, visit, context)
                                                  : !visit(context, member, element))
                return false;
    }
    return true;
}

bool vrs_struct_visit(const VrsStructType *type, const void *value, VrsElementVisitor *visit, void *context) {
    const VkBaseInStructure *next = type->is_chained ? ((const VkBaseInStructure *)value)->pNext : NULL;
    for (; next; next = next->pNext) {
        const VrsStructType *extension = vrs_extension_type(type, next);
        if (extension && !visit_members(extension, next, visit, context))
            return false;
    }
    return visit_members(type, value, visit, context);
}
