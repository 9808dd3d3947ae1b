/* Reading one pass. */
#include "base/suggest.h"
#include "scene/loader.h"
#include "scene/outline.h"

#include <string.h>

static bool find_command(const json_t *json, const VrsPlace *place, VrsCommandId *id, VrsError *error) {
    const char *name = json_string_value(json_object_get(json, "cmd"));
    if (!name)
        return vrs_fail_in(error, place, "must be an object with a \"cmd\", such as \"vkCmdDraw\"");
    for (*id = 0; *id < VRS_COMMAND_COUNT; ++*id)
        if (vrs_type_is_named(vrs_command_types[*id].arguments, name))
            return true;
    VrsSuggestion suggestion = {.given = name};
    for (size_t i = 0; i < VRS_COMMAND_COUNT; i++)
        vrs_suggestion_offer(&suggestion, vrs_command_types[i].arguments->name);
    return vrs_fail_in(error, VRS_AT_KEY(place, "cmd"), "a scene cannot hold \"%s\"%s", name, suggestion.hint);
}

static bool read_command(VrsLoader *loader, const json_t *json, const VrsPlace *place, VrsCommand *command) {
    VrsJsonReader *reader = &loader->reader;
    if (!find_command(json, place, &command->id, reader->error))
        return false;
    const VrsStructType *type = vrs_command_types[command->id].arguments;
    return (command->place = vrs_keep_place(loader, place)) &&
           (command->arguments = vrs_reader_alloc(reader, 1, type->size)) &&
           vrs_read_struct(reader, type, json, command->place, (const char *[]){"cmd", "label", NULL},
                           command->arguments) &&
           vrs_read_key(reader, VRS_AS(STRING, char *), json, "label", place, &command->label);
}

static bool read_commands(VrsLoader *loader, const json_t *json, VrsScenePass *pass) {
    VrsJsonReader *reader = &loader->reader;
    const VrsPlace *place = vrs_keep_place(loader, VRS_AT_KEY(pass->place, "commands"));
    VrsTextList list;
    if (!place || !vrs_open_list(json, place, &list, reader->error) ||
        !(pass->commands = vrs_reader_alloc(reader, list.count, sizeof *pass->commands)))
        return false;
    pass->command_count = list.count;
    bool is_read = true;
    for (uint32_t i = 0; is_read && i < list.count; i++) {
        json_t *item = vrs_next_item(&list, reader->error);
        is_read = item && read_command(loader, item, VRS_AT_INDEX(place, i), &pass->commands[i]);
        json_decref(item);
    }
    return is_read;
}

/* Reads the list under `key`, if there is one. Returns NULL on failure. */
static void *read_elements(VrsJsonReader *reader, const VrsMember *member, const json_t *owner, const char *key,
                           const VrsPlace *place, uint32_t *count) {
    const json_t *list = json_object_get(owner, key);
    char *elements = vrs_read_list(reader, list, VRS_AT_KEY(place, key), member->size, count);
    for (uint32_t i = 0; elements && i < *count; i++)
        if (!vrs_read_element(reader, member, json_array_get(list, i), VRS_AT_ITEM(place, key, i),
                              elements + (size_t)i * member->size))
            return NULL;
    return elements;
}

static bool read_begin(VrsJsonReader *reader, const VrsStructType *type, const json_t *pass, const char *key,
                       const VrsPlace *place, void **begin) {
    const json_t *json = json_object_get(pass, key);
    return !json || ((*begin = vrs_reader_alloc(reader, 1, type->size)) &&
                     vrs_read_struct(reader, type, json, VRS_AT_KEY(place, key), NULL, *begin));
}

static bool read_result(VrsLoader *loader, const json_t *json, const VrsPlace *place, VrsScenePass *pass) {
    VrsJsonReader *reader = &loader->reader;
    uint64_t view = 0;
    VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT;
    VrsData *data = vrs_reader_alloc(reader, 1, sizeof *data);
    if (!data || !vrs_check_keys(reader, json, place, NULL, (const char *[]){"imageView", "aspect", "file", NULL}) ||
        !vrs_read_key(reader, VRS_AS(HANDLE, uint64_t, .object_type = VK_OBJECT_TYPE_IMAGE_VIEW), json, "imageView",
                      place, &view) ||
        !vrs_read_key(reader, VRS_AS(FLAGS, VkFlags, .enum_type = &vrs_enum_VkImageAspectFlagBits), json, "aspect",
                      place, &aspect) ||
        !vrs_read_file_data(loader, json_object_get(json, "file"), VRS_AT_KEY(place, "file"), data))
        return false;
    size_t size = 0;
    for (uint32_t i = 0; i < pass->target_count; i++) {
        VrsSceneTarget *target = &pass->targets[i];
        if (target->view == VRS_OBJECT(view) && target->aspect == aspect) {
            target->captured = data;
            size = vrs_target_picture(target).size;
        }
    }
    if (!size)
        return vrs_fail_in(reader->error, place, "the pass does not draw into this aspect of this view");
    return data->size == size ||
           vrs_fail_in(reader->error, data->place, "has %zu bytes, but the view takes %zu", (size_t)data->size, size);
}

static bool read_results(VrsLoader *loader, const json_t *list, VrsScenePass *pass) {
    const VrsPlace *place = VRS_AT_KEY(pass->place, "results");
    uint32_t count = 0;
    bool is_read = vrs_read_list(&loader->reader, list, place, 0, &count);
    for (uint32_t i = 0; is_read && i < count; i++)
        is_read = read_result(loader, json_array_get(list, i), VRS_AT_INDEX(place, i), pass);
    return is_read;
}

static bool read_measured(VrsLoader *loader, const json_t *json, VrsScenePass *pass) {
    VrsJsonReader *reader = &loader->reader;
    VrsSceneMeasurement *measured = &pass->measured;
    const VrsPlace *place = VRS_AT_KEY(pass->place, "measured");
    if (!json)
        return true;
    if (!vrs_check_keys(reader, json, place, NULL, (const char *[]){"file", "runs", "plays", "problem", NULL}) ||
        !vrs_read_key(reader, VRS_AS(STRING, char *), json, "problem", place, &measured->problem))
        return false;
    if (measured->problem)
        return true;
    VrsData *runs = vrs_reader_alloc(reader, 1, sizeof *runs);
    if (!runs || !vrs_read_file_data(loader, json_object_get(json, "file"), VRS_AT_KEY(place, "file"), runs))
        return false;
    measured->runs = runs;
    uint64_t count = runs->size / VRS_MEASURED_RUN_BYTES;
    if (!vrs_read_key(reader, VRS_AS(UNSIGNED, uint64_t), json, "runs", place, &count))
        return false;
    if (count > VRS_LIMIT_RESOURCE_BYTES / VRS_MEASURED_RUN_BYTES)
        return vrs_fail_in(reader->error, place, "has more than 4 GiB of runs");
    return runs->size == count * VRS_MEASURED_RUN_BYTES ||
           vrs_fail_in(reader->error, runs->place, "has %zu bytes, but should have %zu runs of %d", (size_t)runs->size,
                       (size_t)count, VRS_MEASURED_RUN_BYTES);
}

/* A shader can write through any device address. */
static void note_addressed_buffers(const VrsObject *objects, VrsScenePass *pass) {
    for (const VrsObject *object = objects; object; object = object->next) {
        if (object->type == VK_OBJECT_TYPE_BUFFER && object->buffer->device_address) {
            pass->accumulates = true;
            pass->writes_shared |= object->is_shared;
        }
    }
}

static bool read_work(VrsLoader *loader, const json_t *json, VrsScenePass *pass) {
    VrsJsonReader *reader = &loader->reader;
    const VrsPlace *place = pass->place;
    if (!vrs_read_sections(loader, json, place) ||
        !read_begin(reader, &vrs_type_VkRenderingInfo, json, "rendering", place, (void **)&pass->rendering) ||
        !read_begin(reader, &vrs_type_VkRenderPassBeginInfo, json, "renderPassBegin", place,
                    (void **)&pass->render_pass) ||
        !(pass->density_offsets = read_elements(reader, VRS_AS(STRUCT, VkOffset2D, .struct_type = &vrs_type_VkOffset2D),
                                                json, "fragmentDensityOffsets", place, &pass->density_offset_count)) ||
        !read_commands(loader, json_object_get(json, "commands"), pass))
        return false;
    note_addressed_buffers(pass->objects, pass);
    note_addressed_buffers(loader->scene->objects, pass);
    return (pass->kind != VRS_STEP_PRESENT || vrs_read_presented(loader, json, pass)) &&
           vrs_complete_attachments(loader, pass) && vrs_complete_commands(loader, pass) &&
           vrs_find_undefined_reads(loader, pass) && read_results(loader, json_object_get(json, "results"), pass) &&
           read_measured(loader, json_object_get(json, "measured"), pass) &&
           vrs_read_stores(loader, json_object_get(json, "stores"), pass);
}

/* Format 1 has no "lost", and tells such passes only by these words. */
static bool names_a_loss(const VrsScene *scene, const char *problem) {
    static const char *const losses[] = {"the program ended", "the device was lost", "its submission failed",
                                         "the driver failed"};
    for (size_t i = 0; scene->version == 1 && i < VRS_COUNT(losses); i++)
        if (strncmp(problem, losses[i], strlen(losses[i])) == 0)
            return true;
    return false;
}

bool vrs_read_pass(VrsLoader *loader, const json_t *json, const VrsPlace *place, VrsScenePass *pass) {
    static const char *const pass_keys[] = {"name",           "frame",
                                            "problem",        "notes",
                                            "rendering",      "renderPassBegin",
                                            "commands",       "fragmentDensityOffsets",
                                            "results",        "stores",
                                            "lost",           "measured",
                                            VRS_SECTION_KEYS, NULL};
    static const char *const work_keys[] = {"kind",  "name",     "frame",  "problem",        "lost",
                                            "notes", "commands", "stores", VRS_SECTION_KEYS, NULL};
    static const char *const present_keys[] = {"kind",  "name",  "frame",  "problem", "lost",
                                               "notes", "image", "images", "results", NULL};
    const char *const *keys = pass->kind == VRS_STEP_PASS      ? pass_keys
                              : pass->kind == VRS_STEP_PRESENT ? present_keys
                                                               : work_keys;
    VrsJsonReader *reader = &loader->reader;
    const VrsMember *text = VRS_AS(STRING, char *);
    bool is_lost = false;
    pass->name = "";
    if (!(pass->place = vrs_keep_place(loader, place)) || !vrs_check_keys(reader, json, place, NULL, keys) ||
        !vrs_read_key(reader, text, json, "name", place, &pass->name) ||
        !vrs_read_key(reader, text, json, "problem", place, &pass->problem) ||
        !vrs_read_key(reader, VRS_AS(BOOL, bool), json, "lost", place, &is_lost) ||
        !vrs_read_key(reader, VRS_AS(UNSIGNED, uint32_t), json, "frame", place, &pass->frame) ||
        !(pass->notes = read_elements(reader, text, json, "notes", place, &pass->note_count)))
        return false;
    pass->is_declined = pass->problem && !is_lost && !names_a_loss(loader->scene, pass->problem);
    if (pass->problem)
        return true;
    VrsScope scope = {.objects = &pass->objects};
    loader->scope = &scope;
    const bool is_read = read_work(loader, json, pass);
    loader->scope = &loader->shared;
    vrs_scope_finish(&scope);
    return is_read;
}
