#include "base/util.h"
#include "mutate.h"
#include "schema/tables.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_GUESSES = 200 };

/* A value's place: under `key` in an object, or else at `index` in a list. */
typedef struct Slot {
    json_t *parent;
    const char *key;
    size_t index;
} Slot;

static json_t *value_in(Slot slot) {
    return slot.key ? json_object_get(slot.parent, slot.key) : json_array_get(slot.parent, slot.index);
}

/* Leaves each of the values below `json` in `chosen` with the same chance. */
static void choose_slot(json_t *json, unsigned *seed, size_t *seen, Slot *chosen) {
    void *member = json_object_iter(json);
    for (size_t i = 0; member || i < json_array_size(json); i++, member = json_object_iter_next(json, member)) {
        const Slot slot = {json, json_object_iter_key(member), i};
        if (rand_r(seed) % ++*seen == 0)
            *chosen = slot;
        choose_slot(value_in(slot), seed, seen, chosen);
    }
}

static json_t *other_value(const json_t *donor, unsigned *seed) {
    static const json_int_t numbers[] = {-1, 0, 1, 2, 3, 4, 7, 8, 16, 31, 32, 33, 255, 65536, INT32_MAX, UINT32_MAX};
    switch (rand_r(seed) % 5) {
    case 0: return json_deep_copy(donor);
    case 2: return json_real((double[]){-1e30, -1, 1e-30, 0.5, 1e9, 1e30}[rand_r(seed) % 6]);
    case 1: return json_pack((const char *[]){"n", "{}", "[]", "[{}]"}[rand_r(seed) % 4]);
    default: return json_integer(numbers[rand_r(seed) % VRS_COUNT(numbers)]);
    }
}

static void add_member(json_t *object, const VrsStructType *type, const json_t *donor, unsigned *seed) {
    const VrsMember *member = &type->members[rand_r(seed) % type->member_count];
    const VrsEnumType *names = member->enum_type;
    json_object_set_new(object, member->name,
                        names && names->value_count ? json_string(names->values[rand_r(seed) % names->value_count].name)
                        : member->kind == VRS_MEMBER_BOOL ? json_true()
                                                          : other_value(donor, seed));
}

static bool describes(const VrsStructType *type, json_t *object) {
    size_t known = 0;
    for (uint32_t i = 0; i < type->member_count; i++)
        known += json_object_get(object, type->members[i].name) != NULL;
    return 2 * known >= json_object_size(object);
}

/* A random struct from the table that has most of the object's members, or NULL. */
static const VrsStructType *guess_type(json_t *object, unsigned *seed) {
    static const VrsStructType *const roots[] = {&vrs_type_VkImageCreateInfo,
                                                 &vrs_type_VkImageViewCreateInfo,
                                                 &vrs_type_VkSamplerCreateInfo,
                                                 &vrs_type_VkDescriptorSetLayoutCreateInfo,
                                                 &vrs_type_VkRenderPassCreateInfo2,
                                                 &vrs_type_VkFramebufferCreateInfo,
                                                 &vrs_type_VkGraphicsPipelineCreateInfo,
                                                 &vrs_type_VkRenderingInfo};
    for (int attempt = 0; json_is_object(object) && attempt < MOST_GUESSES; attempt++) {
        const VrsStructType *type = rand_r(seed) % 2 ? roots[rand_r(seed) % VRS_COUNT(roots)]
                                                     : vrs_command_types[rand_r(seed) % VRS_COMMAND_COUNT].arguments;
        while (type && type->member_count && !describes(type, object))
            type = type->members[rand_r(seed) % type->member_count].struct_type;
        if (type && type->member_count)
            return type;
    }
    return NULL;
}

static json_t *other_text(const json_t *text) {
    char bytes[256];
    const size_t length = VRS_MIN(json_string_length(text), sizeof bytes);
    memcpy(bytes, json_string_value(text), length);
    json_t *other = json_stringn(bytes, LLVMFuzzerMutate((uint8_t *)bytes, length, sizeof bytes));
    return other ? other : json_string("");
}

/* Mostly one that could stand there: a link's step beside the right one, or the name of another object. */
static json_t *replacement(const json_t *value, const json_t *donor, unsigned *seed) {
    if (json_is_integer(value) && rand_r(seed) % 2)
        return json_integer((json_int_t)((uint64_t)json_integer_value(value) + rand_r(seed) % 5 - 2));
    if (json_is_string(value) && rand_r(seed) % 4)
        return json_is_string(donor) ? json_deep_copy(donor) : other_text(value);
    return json_is_boolean(value) ? json_boolean(json_is_false(value)) : other_value(donor, seed);
}

static void mutate_value(Slot slot, const json_t *donor, unsigned *seed) {
    const VrsStructType *type = guess_type(value_in(slot), seed);
    const bool changes_size = rand_r(seed) % 4 == 0;
    if (changes_size && slot.key)
        json_object_del(slot.parent, slot.key);
    else if (changes_size && rand_r(seed) % 2)
        json_array_remove(slot.parent, slot.index);
    else if (changes_size)
        json_array_append_new(slot.parent, json_deep_copy(value_in(slot)));
    else if (type)
        add_member(value_in(slot), type, donor, seed);
    else if (slot.key)
        json_object_set_new(slot.parent, slot.key, replacement(value_in(slot), donor, seed));
    else
        json_array_set_new(slot.parent, slot.index, replacement(value_in(slot), donor, seed));
}

bool mutate_json(json_t *root, unsigned *seed) {
    Slot slot = {0}, donor = {0};
    choose_slot(root, seed, &(size_t){0}, &slot);
    choose_slot(root, seed, &(size_t){0}, &donor);
    if (slot.parent)
        mutate_value(slot, value_in(donor), seed);
    return slot.parent;
}

size_t mutate_json_text(uint8_t *data, size_t size, size_t capacity, unsigned *seed) {
    json_t *root = json_loadb((const char *)data, size, 0, NULL);
    size = mutate_json(root, seed) ? json_dumpb(root, (char *)data, capacity, JSON_COMPACT)
                                   : LLVMFuzzerMutate(data, size, capacity);
    json_decref(root);
    return VRS_MIN(size, capacity);
}
