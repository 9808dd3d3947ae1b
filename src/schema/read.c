/* Structs, their arrays and their pNext chains. */
#include "schema/read.h"

#include "base/suggest.h"

#include <string.h>

/* A struct being read. */
typedef struct Target {
    const VrsStructType *type;
    char *value;
    const VrsPlace *place;
    uint64_t settled_counts; /* by member index: those that the JSON has stated or implied so far */
} Target;

static const VrsMember *find_member(const VrsStructType *type, const char *name) {
    for (uint32_t i = 0; type && i < type->member_count; i++)
        if (strcmp(type->members[i].name, name) == 0)
            return &type->members[i];
    return NULL;
}

static bool is_known_key(const char *key, const VrsStructType *type, const char *const *other_keys) {
    for (; other_keys && *other_keys; other_keys++)
        if (strcmp(*other_keys, key) == 0)
            return true;
    return find_member(type, key) || (type && type->is_chained && strcmp(key, "pNext") == 0);
}

static bool fail_unknown_key(VrsJsonReader *reader, const char *key, const VrsPlace *place, const VrsStructType *type,
                             const char *const *other_keys) {
    if (strcmp(key, "sType") == 0)
        return vrs_fail_in(reader->error, VRS_AT_KEY(place, key), "leave it out: a scene implies each sType");
    VrsSuggestion suggestion = {.given = key};
    for (uint32_t i = 0; type && i < type->member_count; i++)
        vrs_suggestion_offer(&suggestion, type->members[i].name);
    if (type && type->is_chained)
        vrs_suggestion_offer(&suggestion, "pNext");
    for (; other_keys && *other_keys; other_keys++)
        vrs_suggestion_offer(&suggestion, *other_keys);
    return vrs_fail_in(reader->error, VRS_AT_KEY(place, key), "unknown member%s%s%s", type ? " of " : "",
                       type ? type->name : "", suggestion.hint);
}

bool vrs_check_keys(VrsJsonReader *reader, const json_t *json, const VrsPlace *place, const VrsStructType *type,
                    const char *const *other_keys) {
    if (!json_is_object(json) && type && !other_keys)
        return vrs_fail_in(reader->error, place, "must be an object or a list, with the members of %s", type->name);
    if (!json_is_object(json))
        return vrs_fail_in(reader->error, place, "must be an object");
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)json, key, value) {
        if (!is_known_key(key, type, other_keys))
            return fail_unknown_key(reader, key, place, type, other_keys);
    }
    return true;
}

bool vrs_check_list(bool is_list, size_t count, const VrsPlace *place, VrsError *error) {
    if (!is_list)
        return vrs_fail_in(error, place, "must be a list");
    return count <= VRS_LONGEST_LIST ||
           vrs_fail_in(error, place, "has %zu items; the limit is %d", count, VRS_LONGEST_LIST);
}

void *vrs_read_list(VrsJsonReader *reader, const json_t *json, const VrsPlace *place, size_t size, uint32_t *count) {
    if (!vrs_check_list(!json || json_is_array(json), json_array_size(json), place, reader->error))
        return NULL;
    *count = (uint32_t)json_array_size(json);
    return vrs_reader_alloc(reader, *count, size);
}

static bool read_items(VrsJsonReader *reader, const VrsMember *member, const json_t *list, const VrsPlace *place,
                       char *elements) {
    /* A null buffer is a null descriptor or vertex binding. No other list of handles has gaps. */
    const bool needs_handles = member->kind == VRS_MEMBER_HANDLE && member->object_type != VK_OBJECT_TYPE_BUFFER &&
                               member->object_type != VK_OBJECT_TYPE_BUFFER_VIEW;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        if (needs_handles && json_is_null(item))
            return vrs_fail_in(reader->error, VRS_AT_INDEX(place, i), "must not be null");
        if (!vrs_read_element(reader, member, item, VRS_AT_INDEX(place, i), elements + i * member->size))
            return false;
    }
    return true;
}

static bool settle_count(VrsJsonReader *reader, Target *target, uint32_t index, uint64_t count, const VrsPlace *place) {
    const VrsMember *counter = &target->type->members[index];
    void *field = target->value + counter->offset;
    if (target->settled_counts >> index & 1 && vrs_element_load(counter, field) != count)
        return vrs_fail_in(reader->error, place, "makes %s %zu, but another member makes it %zu", counter->name,
                           (size_t)count, (size_t)vrs_element_load(counter, field));
    target->settled_counts |= (uint64_t)1 << index;
    vrs_element_store(counter, field, count);
    return true;
}

static bool read_array(VrsJsonReader *reader, Target *target, const VrsMember *member, const json_t *json,
                       const VrsPlace *place) {
    size_t count = 0;
    void *elements;
    if (member->kind == VRS_MEMBER_BYTES) {
        elements = vrs_read_data(reader, json, place, &count);
    } else {
        uint32_t length = 0;
        elements = vrs_read_list(reader, json, place, member->size, &length);
        if (elements && !read_items(reader, member, json, place, elements))
            return false;
        count = length;
    }
    *(void **)(target->value + member->offset) = count ? elements : NULL;
    return elements && settle_count(reader, target, member->length, count, place);
}

static bool update_struct(VrsJsonReader *reader, const VrsStructType *type, const json_t *json, const VrsPlace *place,
                          const char *const *other_keys, void *value);

static bool read_member(VrsJsonReader *reader, Target *target, const VrsMember *member, const json_t *json,
                        const VrsPlace *place) {
    void *field = target->value + member->offset;
    uint64_t count = 0;
    switch (member->shape) {
    case VRS_SHAPE_ARRAY: return json_is_null(json) || read_array(reader, target, member, json, place);
    case VRS_SHAPE_POINTER:
        /* pSampleMask is a list in Vulkan, of which up to 32 samples need one word. */
        if (member->kind != VRS_MEMBER_STRUCT && json_array_size(json) == 1)
            json = json_array_get(json, 0);
        return json_is_null(json) || ((*(void **)field = vrs_reader_alloc(reader, 1, member->size)) &&
                                      vrs_read_element(reader, member, json, place, *(void **)field));
    case VRS_SHAPE_FIXED_ARRAY:
        if (json_array_size(json) != member->length)
            return vrs_fail_in(reader->error, place, "must be a list of %u", member->length);
        return read_items(reader, member, json, place, field);
    default:
        if (member->is_count)
            return vrs_read_scalar(reader, member, json, place, &count) &&
                   settle_count(reader, target, (uint32_t)(member - target->type->members), count, place);
        /* A struct inside another starts from the outer one's defaults. */
        return member->kind == VRS_MEMBER_STRUCT ? update_struct(reader, member->struct_type, json, place, NULL, field)
                                                 : vrs_read_scalar(reader, member, json, place, field);
    }
}

static bool read_members_by_name(VrsJsonReader *reader, Target *target, const json_t *json) {
    const VrsStructType *type = target->type;
    for (const VrsMember *member = type->members; member < type->members + type->member_count; member++) {
        const json_t *value = json_object_get(json, member->name);
        if (value && !read_member(reader, target, member, value, VRS_AT_KEY(target->place, member->name)))
            return false;
    }
    return true;
}

static bool read_members_in_order(VrsJsonReader *reader, Target *target, const json_t *list) {
    const VrsStructType *type = target->type;
    if (json_array_size(list) > type->member_count)
        return vrs_fail_in(reader->error, target->place, "%s has only %u members", type->name, type->member_count);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read_member(reader, target, &type->members[i], json_array_get(list, i), VRS_AT_INDEX(target->place, i)))
            return false;
    return true;
}

static const VrsStructType *find_extension(VrsJsonReader *reader, const VrsStructType *type, const char *name,
                                           const VrsPlace *place) {
    VrsSuggestion suggestion = {.given = name};
    for (uint32_t i = 0; i < type->extension_count; i++)
        if (vrs_type_is_named(type->extensions[i], name))
            return type->extensions[i];
    for (uint32_t i = 0; i < type->extension_count; i++)
        vrs_suggestion_offer(&suggestion, type->extensions[i]->name);
    vrs_fail_in(reader->error, place, "is not a struct that a scene can chain to %s%s", type->name, suggestion.hint);
    return NULL;
}

static bool read_chain(VrsJsonReader *reader, const Target *target, const json_t *chain) {
    const VrsPlace *place = VRS_AT_KEY(target->place, "pNext");
    if (!json_is_object(chain))
        return vrs_fail_in(reader->error, place, "must be an object, with each struct under its type's name");
    VkBaseOutStructure *last = (VkBaseOutStructure *)target->value;
    const char *name;
    json_t *json;
    json_object_foreach ((json_t *)chain, name, json) {
        const VrsStructType *type = find_extension(reader, target->type, name, VRS_AT_KEY(place, name));
        if (type && strcmp(name, type->name) != 0 && json_object_get(chain, type->name))
            return vrs_fail_in(reader->error, VRS_AT_KEY(place, name), "is the same struct as %s beside it",
                               type->name);
        if (!type || !(last->pNext = vrs_reader_alloc(reader, 1, type->size)))
            return false;
        if (json_object_get(json, "pNext"))
            return vrs_fail_in(reader->error, VRS_AT_KEY(place, name),
                               "a chain is flat: put the next struct beside it");
        if (!vrs_read_struct(reader, type, json, VRS_AT_KEY(place, name), NULL, last->pNext))
            return false;
        last = last->pNext;
    }
    return true;
}

/* A list of offsets that is left out is all zero. Pipeline layouts have defaults that the scene fills in. */
static bool require_member(VrsJsonReader *reader, const Target *target, const VrsMember *member) {
    void *field = target->value + member->offset;
    bool is_missing = member->shape == VRS_SHAPE_POINTER && !*(void **)field;
    if (member->shape == VRS_SHAPE_VALUE && member->kind == VRS_MEMBER_HANDLE)
        is_missing = member->object_type != VK_OBJECT_TYPE_PIPELINE_LAYOUT && !vrs_element_load(member, field);
    if (member->shape == VRS_SHAPE_ARRAY && !*(void **)field) {
        const VrsMember *counter = &target->type->members[member->length];
        const uint64_t count = vrs_element_load(counter, target->value + counter->offset);
        if (count && count <= VRS_LONGEST_LIST && strcmp(member->name, "pOffsets") == 0)
            return (*(void **)field = vrs_reader_alloc(reader, count, member->size));
        is_missing = count > 0;
    }
    return !is_missing ||
           vrs_fail_in(reader->error, target->place, "%s needs \"%s\"", target->type->name, member->name);
}

static bool update_struct(VrsJsonReader *reader, const VrsStructType *type, const json_t *json, const VrsPlace *place,
                          const char *const *other_keys, void *value) {
    Target target = {type, value, place};
    if (type->is_union && (!json_is_object(json) || json_object_size(json) > 1))
        return vrs_fail_in(reader->error, place, "must be an object with one member of %s, such as \"%s\"", type->name,
                           type->members[0].name);
    const bool is_listed = json_is_array(json) && !other_keys;
    if (is_listed
            ? !read_members_in_order(reader, &target, json)
            : !vrs_check_keys(reader, json, place, type, other_keys) || !read_members_by_name(reader, &target, json))
        return false;
    for (uint32_t i = 0; i < type->member_count; i++)
        if (!type->members[i].optional && !require_member(reader, &target, &type->members[i]))
            return false;
    const json_t *chain = json_object_get(json, "pNext");
    return !chain || read_chain(reader, &target, chain);
}

bool vrs_read_struct(VrsJsonReader *reader, const VrsStructType *type, const json_t *json, const VrsPlace *place,
                     const char *const *other_keys, void *value) {
    memcpy(value, type->defaults, type->size);
    return update_struct(reader, type, json, place, other_keys, value);
}

bool vrs_read_element(VrsJsonReader *reader, const VrsMember *member, const json_t *json, const VrsPlace *place,
                      void *element) {
    return member->kind == VRS_MEMBER_STRUCT ? vrs_read_struct(reader, member->struct_type, json, place, NULL, element)
                                             : vrs_read_scalar(reader, member, json, place, element);
}

bool vrs_read_key(VrsJsonReader *reader, const VrsMember *member, const json_t *object, const char *key,
                  const VrsPlace *object_place, void *element) {
    const json_t *json = json_object_get(object, key);
    return !json || vrs_read_element(reader, member, json, VRS_AT_KEY(object_place, key), element);
}
