/* The objects of a pass: their names, and their JSON less any contents. */
#include "capture/pass/builder.h"

#include <stdarg.h>

typedef struct Section {
    VkObjectType type;
    const char *key, *noun;
} Section;

static const Section sections[] = {
    {VK_OBJECT_TYPE_BUFFER, "buffers", "buffer"},
    {VK_OBJECT_TYPE_IMAGE, "images", "image"},
    {VK_OBJECT_TYPE_SHADER_MODULE, "shaders", "shader"},
    {VK_OBJECT_TYPE_SHADER_EXT, "shaders", "shader"},
    {VK_OBJECT_TYPE_IMAGE_VIEW, "imageViews", "view"},
    {VK_OBJECT_TYPE_BUFFER_VIEW, "bufferViews", "buffer view"},
    {VK_OBJECT_TYPE_SAMPLER, "samplers", "sampler"},
    {VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, "descriptorSetLayouts", "set layout"},
    {VK_OBJECT_TYPE_PIPELINE_LAYOUT, "pipelineLayouts", "pipeline layout"},
    {VK_OBJECT_TYPE_RENDER_PASS, "renderPasses", "render pass"},
    {VK_OBJECT_TYPE_PIPELINE, "pipelines", "pipeline"},
    {VK_OBJECT_TYPE_DESCRIPTOR_SET, "descriptorSets", "set"},
};

static const Section *section_of(const VrsTracked *object) {
    const Section *section = sections;
    while (section->type != object->type)
        section++;
    return section;
}

bool vrs_set_member(json_t *object, const char *key, json_t *value) {
    return json_object_set_new(object, key, value) == 0;
}

bool vrs_append_member(json_t *object, const char *key, json_t *value) {
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    return json_array_append_new(json_object_get(object, key), value) == 0;
}

bool vrs_add_note(VrsPassBuilder *builder, const char *format, ...) {
    char text[2 * sizeof(VrsError)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return vrs_append_member(builder->pass->json, "notes", vrs_json_text(text));
}

/* The program's name for it where that is free, else that or its kind with a number. */
static json_t *new_name(const VrsTracked *object, const char *text, const json_t *section) {
    json_t *given = vrs_json_text(text ? text : section_of(object)->noun);
    if (!given || (text && !json_object_get(section, json_string_value(given))))
        return given;
    json_t *name = NULL;
    for (size_t number = json_object_size(section);; number++) {
        name = json_sprintf("%s %zu", json_string_value(given), number);
        if (!name || !json_object_get(section, json_string_value(name)))
            break;
        json_decref(name);
    }
    json_decref(given);
    return name;
}

static json_t *describe_shader(VrsPassBuilder *builder, const VrsSpirv *code) {
    VrsDataName file;
    if (!vrs_store_data(builder->device->store, code->words, code->count * sizeof *code->words, "spv", &file,
                        &builder->error))
        return NULL;
    return json_pack("{ss}", "file", file.text);
}

static json_t *describe_set(VrsPassBuilder *builder, const VrsSetContents *set) {
    const VrsUse *layout = vrs_use(builder, set->layout);
    return layout ? json_pack("{sO sI}", "layout", layout->name, "variableDescriptorCount",
                              (json_int_t)set->variable_count)
                  : NULL;
}

static json_t *describe(VrsPassBuilder *builder, const VrsTracked *object) {
    const VrsHandleNamer namer = vrs_pointer_namer(builder);
    switch (object->type) {
    case VK_OBJECT_TYPE_BUFFER: return json_pack("{sI}", "size", (json_int_t)vrs_resource(object)->size);
    case VK_OBJECT_TYPE_SHADER_EXT:
    case VK_OBJECT_TYPE_SHADER_MODULE: return describe_shader(builder, object->detail);
    case VK_OBJECT_TYPE_DESCRIPTOR_SET: return describe_set(builder, object->detail);
    default: return vrs_struct_to_json(object->info_type, object->info, &namer, &builder->error);
    }
}

static size_t mark_count(const VrsTracked *object) {
    if (object->type == VK_OBJECT_TYPE_DESCRIPTOR_SET)
        return ((const VrsSetShape *)((const VrsSetContents *)object->detail)->layout->detail)->binding_count;
    return object->type == VK_OBJECT_TYPE_IMAGE ? vrs_subresource_count(object->info) : 0;
}

static json_t *section_json(const VrsPassBuilder *builder, const VrsTracked *object) {
    const char *key = section_of(object)->key;
    if (!json_object_get(builder->pass->json, key))
        json_object_set_new(builder->pass->json, key, json_object());
    return json_object_get(builder->pass->json, key);
}

static VrsPendingData *new_buffer_data(VrsJob *job, VkDeviceSize size) {
    VrsPendingData *data = vrs_arena_alloc(&job->arena, 1, sizeof *data + vrs_divide_up(size, VRS_BUFFER_BLOCK_BYTES));
    if (data)
        data->reach = (VrsReach){size, (bool *)(data + 1)};
    return data;
}

static VrsUse *add_use(VrsPassBuilder *builder, VrsTracked *object) {
    VRS_ASSERT(!object->use && !object->problem);
    VrsUse *use = vrs_arena_alloc(&builder->arena, 1, sizeof *use + mark_count(object));
    const char *name = !object->name && object->type == VK_OBJECT_TYPE_IMAGE ? builder->view_name : object->name;
    builder->view_name = object->type == VK_OBJECT_TYPE_IMAGE_VIEW ? object->name : NULL;
    json_t *json = use ? describe(builder, object) : NULL;
    builder->view_name = NULL;
    if (!json)
        return NULL;
    json_t *section = section_json(builder, object);
    *use =
        (VrsUse){builder->uses, object, new_name(object, name, section), json, VK_WHOLE_SIZE, 0, (uint8_t *)(use + 1)};
    builder->uses = object->use = use;
    if (!vrs_set_member(section, json_string_value(use->name), json))
        return NULL;
    if (object->type == VK_OBJECT_TYPE_BUFFER &&
        !(use->data = new_buffer_data(builder->job, vrs_resource(object)->size)))
        return NULL;
    const bool is_resource = object->type == VK_OBJECT_TYPE_BUFFER || object->type == VK_OBJECT_TYPE_IMAGE;
    if (is_resource && builder->device->settings->whole_frames &&
        !vrs_set_member(json, "resource",
                        json_integer((json_int_t)vrs_store_resource(builder->device->store, object->serial))))
        return NULL;
    if (object->skipped && !vrs_add_note(builder, "%s: a struct of type %d in its pNext chain is left out",
                                         json_string_value(use->name), object->skipped))
        return NULL;
    return use;
}

VrsUse *vrs_use(VrsPassBuilder *builder, VrsTracked *object) {
    if (!object)
        vrs_fail(&builder->error, "it uses an object that the layer has no description of");
    else if (object->problem && object->name)
        vrs_fail(&builder->error, "%s \"%s\": %s", section_of(object)->noun, object->name, object->problem);
    else if (object->problem)
        vrs_fail(&builder->error, "one %s: %s", section_of(object)->noun, object->problem);
    else
        return object->use ? object->use : add_use(builder, object);
    return NULL;
}

static bool add_range(VrsPassBuilder *builder, VrsTracked *buffer, VkDeviceSize offset, VkDeviceSize size) {
    VrsUse *use = vrs_use(builder, buffer);
    if (!use)
        return false;
    const VkDeviceSize whole = vrs_resource(buffer)->size;
    if (offset < whole) {
        use->first = VRS_MIN(use->first, offset);
        use->end = VRS_MAX(use->end, offset + VRS_MIN(size, whole - offset));
    }
    return true;
}

bool vrs_bind_buffer_range(VrsPassBuilder *builder, VrsTracked *buffer, VkDeviceSize offset, VkDeviceSize size) {
    return add_range(builder, buffer, offset, size) && (buffer->use->is_certain = true);
}

bool vrs_offer_buffer_range(VrsPassBuilder *builder, VrsTracked *buffer, VkDeviceSize offset, VkDeviceSize size) {
    if (!add_range(builder, buffer, offset, size))
        return false;
    vrs_reach_range(&buffer->use->data->reach, offset, size);
    return true;
}

bool vrs_use_buffer_range(VrsPassBuilder *builder, VrsTracked *buffer, VkDeviceSize offset, VkDeviceSize size) {
    return vrs_offer_buffer_range(builder, buffer, offset, size) && (buffer->use->is_certain = true);
}

static json_t *name_pointer(void *context, VkObjectType type, uint64_t handle, VrsError *error) {
    const VrsUse *use = vrs_use(context, VRS_TRACKED(handle));
    return use ? json_incref(use->name) : NULL;
}

static json_t *name_handle(void *context, VkObjectType type, uint64_t handle, VrsError *error) {
    const VrsPassBuilder *builder = context;
    return name_pointer(context, type, (uintptr_t)vrs_find_tracked(builder->device, type, handle), error);
}

VrsHandleNamer vrs_handle_namer(VrsPassBuilder *builder) {
    return (VrsHandleNamer){name_handle, builder};
}

VrsHandleNamer vrs_pointer_namer(VrsPassBuilder *builder) {
    return (VrsHandleNamer){name_pointer, builder};
}
