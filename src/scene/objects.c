/* The sections of named objects, and what a name stands for. */
#include "base/assert.h"
#include "base/stages.h"
#include "base/suggest.h"
#include "scene/loader.h"

#include <string.h>

typedef struct Section {
    VkObjectType type;
    const char *noun;
    /* Either a Vulkan struct with an optional check, or a function that reads the object. */
    const VrsStructType *info_type;
    bool (*complete)(VrsObject *object, VrsError *error);
    bool (*read)(VrsLoader *loader, const json_t *json, VrsObject *object);
} Section;

static bool read_shader(VrsLoader *loader, const json_t *json, VrsObject *object);

static const char *const section_keys[VRS_SECTION_COUNT] = {VRS_SECTION_KEYS};
static const Section sections[VRS_SECTION_COUNT] = {
    {VK_OBJECT_TYPE_BUFFER, "buffer", .read = vrs_read_buffer},
    {VK_OBJECT_TYPE_IMAGE, "image", .read = vrs_read_image},
    {VK_OBJECT_TYPE_SHADER_MODULE, "shader", .read = read_shader},
    {VK_OBJECT_TYPE_IMAGE_VIEW, "image or view", &vrs_type_VkImageViewCreateInfo, vrs_complete_image_view},
    {VK_OBJECT_TYPE_BUFFER_VIEW, "buffer view", &vrs_type_VkBufferViewCreateInfo, vrs_check_buffer_view},
    {VK_OBJECT_TYPE_SAMPLER, "sampler", &vrs_type_VkSamplerCreateInfo},
    {VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, "descriptor set layout", &vrs_type_VkDescriptorSetLayoutCreateInfo,
     vrs_check_set_layout},
    {VK_OBJECT_TYPE_PIPELINE_LAYOUT, "pipeline layout", &vrs_type_VkPipelineLayoutCreateInfo,
     vrs_check_pipeline_layout},
    {VK_OBJECT_TYPE_RENDER_PASS, "render pass", &vrs_type_VkRenderPassCreateInfo2, vrs_check_render_pass},
    {VK_OBJECT_TYPE_FRAMEBUFFER, "framebuffer", &vrs_type_VkFramebufferCreateInfo, vrs_complete_framebuffer},
    {VK_OBJECT_TYPE_PIPELINE, "pipeline", &vrs_type_VkGraphicsPipelineCreateInfo},
    {VK_OBJECT_TYPE_DESCRIPTOR_SET, "descriptor set", .read = vrs_read_descriptor_set},
};

/* Every handle in the struct table is of one of the sections' types. */
static const Section *section_of(VkObjectType type) {
    const Section *section = sections;
    while (section->type != type)
        section++;
    return section;
}

const char *vrs_section_key(VkObjectType type) {
    return section_keys[section_of(type) - sections];
}

static VkShaderStageFlagBits stage_of(const char *file, bool *is_glsl) {
    for (size_t i = 0; i < VRS_COUNT(vrs_stages); i++) {
        char glsl[sizeof ".vert"], spirv[sizeof ".vert.spv"];
        snprintf(glsl, sizeof glsl, ".%s", vrs_stages[i].suffix);
        snprintf(spirv, sizeof spirv, ".%s.spv", vrs_stages[i].suffix);
        if ((*is_glsl = vrs_name_ends_with(file, glsl)) || vrs_name_ends_with(file, spirv))
            return vrs_stages[i].stage;
    }
    return (VkShaderStageFlagBits)0;
}

/* From a file's name, or from an object that holds one. */
static bool read_shader(VrsLoader *loader, const json_t *json, VrsObject *object) {
    const bool is_bare = json_is_string(json);
    if (!is_bare && !vrs_check_keys(&loader->reader, json, object->place, NULL, (const char *[]){"file", NULL}))
        return false;
    VrsSceneShader *shader = object->shader = vrs_reader_alloc(&loader->reader, 1, sizeof *shader);
    if (!shader || !vrs_read_file_data(loader, is_bare ? json : json_object_get(json, "file"),
                                       is_bare ? object->place : VRS_AT_KEY(object->place, "file"), &shader->code))
        return false;
    shader->stage = stage_of(shader->code.file, &shader->is_glsl);
    return true;
}

static VrsObject *new_object(VrsLoader *loader, VkObjectType type, const VrsStructType *info_type,
                             const VrsPlace *place) {
    VrsObject *object = vrs_reader_alloc(&loader->reader, 1, sizeof *object);
    if (!object || !(object->place = vrs_keep_place(loader, place)) ||
        (info_type && !(object->info = vrs_reader_alloc(&loader->reader, 1, info_type->size))))
        return NULL;
    object->type = type;
    object->info_type = info_type;
    return object;
}

static VrsObject *enlist(VrsLoader *loader, VrsScope *scope, VrsObject *object) {
    VRS_ASSERT(scope == &loader->shared || scope == loader->scope);
    object->index = loader->scene->object_count++;
    object->is_shared = scope == &loader->shared;
    object->next = *scope->objects;
    return *scope->objects = object;
}

VrsObject *vrs_add_default_object(VrsLoader *loader, VrsScope *scope, const VrsStructType *type,
                                  const VrsPlace *place) {
    const Section *section = sections;
    for (; section->info_type != type; section++)
        VRS_ASSERT(section + 1 < sections + VRS_SECTION_COUNT);
    VrsObject *object = new_object(loader, section->type, type, place);
    if (!object)
        return NULL;
    memcpy(object->info, type->defaults, type->size);
    return enlist(loader, scope, object);
}

static VrsObject *read_object(VrsLoader *loader, const Section *section, const json_t *json, const VrsPlace *place) {
    const bool is_compute = section->type == VK_OBJECT_TYPE_PIPELINE && json_object_get(json, "stage");
    const VrsStructType *type = is_compute ? &vrs_type_VkComputePipelineCreateInfo : section->info_type;
    VrsObject *object = new_object(loader, section->type, type, place);
    if (!object ||
        !(type ? vrs_read_struct(&loader->reader, type, json, object->place, NULL, object->info)
               : section->read(loader, json, object)) ||
        (section->complete && !section->complete(object, loader->reader.error)) ||
        (vrs_is_resource(object) && !vrs_read_links(loader, json, object)))
        return NULL;
    return enlist(loader, loader->scope, object);
}

static VrsObject *read_named_object(VrsLoader *loader, const Section *section, const char *name, const json_t *json,
                                    const VrsPlace *place) {
    VrsObject *object = read_object(loader, section, json, place);
    if (!object)
        return NULL;
    json_t **names = &loader->scope->names[section - sections];
    if (!*names)
        *names = json_object();
    if ((object->name = vrs_arena_string(loader->reader.arena, name)) &&
        json_object_set_new(*names, name, json_integer((intptr_t)object)) == 0)
        return object;
    vrs_fail_memory(loader->reader.error);
    return NULL;
}

bool vrs_read_sections(VrsLoader *loader, const json_t *owner, const VrsPlace *place) {
    for (size_t i = 0; i < VRS_SECTION_COUNT; i++) {
        json_t *objects = json_object_get(owner, section_keys[i]), *json;
        const VrsPlace *section_place = VRS_AT_KEY(place, section_keys[i]);
        if (objects && !json_is_object(objects))
            return vrs_fail_in(loader->reader.error, section_place, "must be an object, with each %s under its name",
                               sections[i].noun);
        const char *name;
        json_object_foreach (objects, name, json) {
            if (!read_named_object(loader, &sections[i], name, json, VRS_AT_KEY(section_place, name)))
                return false;
        }
    }
    return true;
}

void vrs_scope_finish(VrsScope *scope) {
    for (size_t i = 0; i < VRS_SECTION_COUNT; i++)
        json_decref(scope->names[i]);
}

static VrsObject *find_in(const VrsScope *scope, VkObjectType type, const char *name) {
    return VRS_OBJECT(json_integer_value(json_object_get(scope->names[section_of(type) - sections], name)));
}

static VrsObject *whole_view(VrsLoader *loader, VrsObject *image) {
    if (image->image->whole_view)
        return image->image->whole_view;
    VrsScope *scope = image->is_shared ? &loader->shared : loader->scope;
    VrsObject *view = vrs_add_default_object(loader, scope, &vrs_type_VkImageViewCreateInfo, image->place);
    if (!view)
        return NULL;
    view->view->image = VRS_HANDLE(VkImage, image);
    return vrs_complete_image_view(view, loader->reader.error) ? image->image->whole_view = view : NULL;
}

static VrsObject *fail_unknown_name(VrsLoader *loader, VkObjectType type, const char *name, const VrsPlace *place) {
    VrsSuggestion suggestion = {.given = name};
    for (const VrsScope *scope = loader->scope; scope; scope = scope == &loader->shared ? NULL : &loader->shared)
        for (const VrsObject *object = *scope->objects; object; object = object->next)
            if (object->name &&
                (object->type == type || (object->type == VK_OBJECT_TYPE_IMAGE && type == VK_OBJECT_TYPE_IMAGE_VIEW)))
                vrs_suggestion_offer(&suggestion, object->name);
    vrs_fail_in(loader->reader.error, place, "there is no %s named \"%s\"%s", section_of(type)->noun, name,
                suggestion.hint);
    return NULL;
}

static VrsObject *find_object(VrsLoader *loader, VkObjectType type, const json_t *json, const VrsPlace *place) {
    const char *name = json_string_value(json);
    for (const VrsScope *scope = loader->scope; scope; scope = scope == &loader->shared ? NULL : &loader->shared) {
        VrsObject *object = find_in(scope, type, name);
        if (object)
            return object;
        if (type == VK_OBJECT_TYPE_IMAGE_VIEW && (object = find_in(scope, VK_OBJECT_TYPE_IMAGE, name)))
            return whole_view(loader, object);
    }
    if (type == VK_OBJECT_TYPE_SHADER_MODULE && strchr(name, '.'))
        return read_named_object(loader, section_of(type), name, json, place);
    return fail_unknown_name(loader, type, name, place);
}

bool vrs_resolve_handle(VrsJsonReader *reader, VkObjectType type, const json_t *json, const VrsPlace *place,
                        uint64_t *handle) {
    VrsLoader *loader = (VrsLoader *)reader;
    if (json_is_string(json))
        *handle = (uintptr_t)find_object(loader, type, json, place);
    else if (json_is_object(json))
        *handle = (uintptr_t)read_object(loader, section_of(type), json, place);
    else
        return vrs_fail_in(reader->error, place, "must be the name of a %s, or the object itself",
                           section_of(type)->noun);
    return *handle != 0;
}
