/* Any bytes, as a scene's JSON or as a zip, are refused or play on the reference without a fault.
 * JSON may name the files of the folder in VRSREF_FUZZ_FOLDER, where the input is written too. */
#include "base/util.h"
#include "scene/model.h"

#include <jansson.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vrsref/play.h>

/* Larger scenes are read but not played, as they would only use up the fuzzer's time. */
enum { MOST_BYTES = 1 << 20, MOST_WORK = 1 << 12 };
enum { MOST_GUESSES = 200 };

static bool has_small_resources(const VrsObject *object) {
    for (; object; object = object->next)
        if ((object->type == VK_OBJECT_TYPE_BUFFER && object->buffer->size > MOST_BYTES) ||
            (object->type == VK_OBJECT_TYPE_IMAGE && vrs_image_bytes(&object->image->info) > MOST_BYTES))
            return false;
    return true;
}

static bool is_small(const VrsScene *scene, const VrsScenePass *pass) {
    for (uint32_t i = 0; i < pass->command_count; i++) {
        const VrsCommand *command = &pass->commands[i];
        const uint32_t *counts = command->arguments;
        const bool has_counts =
            command->id == VRS_CMD_DRAW || command->id == VRS_CMD_DRAW_INDEXED || command->id == VRS_CMD_DISPATCH;
        if (has_counts && (uint64_t)counts[0] * counts[1] > MOST_WORK)
            return false;
    }
    return has_small_resources(scene->objects) && has_small_resources(pass->objects);
}

static void play(const VrsScene *scene) {
    VrsError error;
    VrsPlayer *player = vrs_player_create(scene, NULL, &error);
    for (uint32_t pass = 0; player && pass < scene->pass_count && is_small(scene, &scene->passes[pass]); pass++)
        if (vrs_player_play(player, pass, NULL, &error))
            for (uint32_t target = 0; target < scene->passes[pass].target_count; target++)
                vrs_player_read(player, target, &error);
    vrs_player_destroy(player);
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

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
    switch (rand_r(seed) % 4) {
    case 0: return json_deep_copy(donor);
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
        json_object_set_new(slot.parent, slot.key, other_value(donor, seed));
    else
        json_array_set_new(slot.parent, slot.index, other_value(donor, seed));
}

/* Changing bytes seldom leaves a scene that opens, so most changes are to one JSON value. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    json_t *root = rand_r(&seed) % 8 ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    Slot slot = {0}, donor = {0};
    choose_slot(root, &seed, &(size_t){0}, &slot);
    choose_slot(root, &seed, &(size_t){0}, &donor);
    if (slot.parent) {
        mutate_value(slot, value_in(donor), &seed);
        size = VRS_MIN(json_dumpb(root, (char *)data, capacity, JSON_COMPACT), capacity);
    }
    json_decref(root);
    return slot.parent ? size : LLVMFuzzerMutate(data, size, capacity);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *folder = getenv("VRSREF_FUZZ_FOLDER");
    const bool is_zip = size >= 2 && memcmp(data, "PK", 2) == 0;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/fuzz-%d.%s", folder ? folder : ".", getpid(), is_zip ? "vrs" : "json");
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        abort();
    VrsError error;
    VrsScene *scene = vrs_scene_open(path, &error);
    if (scene)
        play(scene);
    vrs_scene_close(scene);
    unlink(path);
    return 0;
}
