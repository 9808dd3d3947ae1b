/* Writing the pass from its structs. An object is written when something names it, so the others are left behind. */
#include "base/capture_settings.h"
#include "base/json.h"
#include "schema/write.h"
#include "shrink/cut.h"
#include "shrink/strip.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <vrsref/profile.h>
#include <xxhash.h>
#include <zip.h>

typedef struct Writer {
    VrsCut *cut;
    zip_t *zip;
    json_t *pass;
    VrsHandleNamer namer;
    VrsError *error; /* untouched by a JSON value that could not be made, which means a lack of memory */
} Writer;

/* `bytes` must last until the zip is closed. */
static bool add_file(Writer *writer, const char *name, const void *bytes, size_t size) {
    zip_source_t *source = zip_source_buffer(writer->zip, bytes, size, 0);
    if (source && zip_file_add(writer->zip, name, source, ZIP_FL_OVERWRITE) >= 0)
        return true;
    zip_source_free(source);
    return false;
}

/* Takes over `text`, which may be NULL. */
static bool add_text(Writer *writer, const char *name, char *text) {
    const char *kept = text ? vrs_arena_string(&writer->cut->scene->arena, text) : NULL;
    free(text);
    return kept && add_file(writer, name, kept, strlen(kept));
}

/* Returns the file's name. */
static json_t *add_data(Writer *writer, const void *bytes, size_t size, const char *extension) {
    const XXH128_hash_t hash = XXH3_128bits(bytes, size);
    json_t *name = json_sprintf("data/%016" PRIx64 "%016" PRIx64 ".%s", hash.high64, hash.low64, extension);
    if (name && add_file(writer, json_string_value(name), bytes, size))
        return name;
    json_decref(name);
    return NULL;
}

static json_t *struct_json(Writer *writer, const VrsStructType *type, const void *value) {
    return vrs_struct_to_json(type, value, &writer->namer, writer->error);
}

/* The rest of a buffer is zero. A part of zeros keeps one, as a buffer without any would count as not captured. */
static json_t *buffer_part_json(Writer *writer, const VrsBufferPart *part) {
    const size_t size =
        vrs_is_all_zero(part->data.bytes, part->data.size) ? VRS_MIN(part->data.size, 1) : part->data.size;
    return json_pack("{sI so}", "offset", (json_int_t)part->offset, "file",
                     add_data(writer, part->data.bytes, size, "bin"));
}

static json_t *buffer_json(Writer *writer, const VrsSceneBuffer *buffer) {
    json_t *parts = json_array();
    for (const VrsBufferPart *part = buffer->parts; part < buffer->parts + buffer->part_count; part++)
        vrs_json_append(&parts, buffer_part_json(writer, part));
    json_t *json = json_pack("{sI so}", "size", (json_int_t)buffer->size, "contents", parts);
    if (buffer->device_address)
        vrs_json_put(&json, "deviceAddress", json_sprintf("0x%" PRIx64, buffer->device_address));
    return json;
}

static json_t *add_texels(Writer *writer, const VrsData *data, VrsRows rows) {
    if (vrs_is_all_zero(data->bytes, data->size))
        return add_data(writer, data->bytes, rows.texel_bytes, "bin");
    if (data->size < VRS_PLANES_LEAST_BYTES)
        return add_data(writer, data->bytes, data->size, "bin");
    void *file = vrs_cut_alloc(writer->cut, VRS_PLANES_HEADER_BYTES + data->size, 1);
    if (!file)
        return NULL;
    vrs_encode_planes(data->bytes, data->size, rows, file);
    return add_data(writer, file, VRS_PLANES_HEADER_BYTES + data->size, VRS_PLANES_EXTENSION);
}

static json_t *image_json(Writer *writer, VrsSceneImage *image) {
    json_t *json = struct_json(writer, &vrs_type_VkImageCreateInfo, &image->info), *parts = json_array();
    for (VrsImagePart *part = image->parts; parts && part < image->parts + image->part_count; part++) {
        json_t *entry = part->data.bytes || vrs_load_for_cutting(writer->cut, &part->data)
                            ? struct_json(writer, &vrs_type_VkImageSubresourceLayers, &part->subresource)
                            : NULL;
        if (entry)
            vrs_json_put(&entry, "file", add_texels(writer, &part->data, vrs_rows_of(&image->info, part)));
        vrs_json_append(&parts, entry);
    }
    vrs_json_put(&json, "contents", parts);
    return json;
}

static json_t *shader_json(Writer *writer, const VrsObject *object) {
    VrsCut *cut = writer->cut;
    VrsData code = object->shader->code;
    if (cut->options->strips || object->shader->is_glsl) {
        size_t count = 0;
        uint32_t *words = vrs_scene_read_shader(cut->scene, object, &count, writer->error);
        code.size = (words && cut->options->strips ? vrs_strip_shader(words, count) : count) * sizeof *words;
        code.bytes = words ? vrs_arena_copy(&cut->scene->arena, words, code.size) : NULL;
        free(words);
    } else if (!vrs_load_for_cutting(cut, &code)) {
        return NULL;
    }
    return code.bytes ? json_pack("{so}", "file", add_data(writer, code.bytes, code.size, "spv")) : NULL;
}

static json_t *name_object(void *context, VkObjectType type, uint64_t handle, VrsError *error);

static json_t *name_of(Writer *writer, const VrsObject *object) {
    return name_object(writer, object->type, (uintptr_t)object, writer->error);
}

static json_t *set_json(Writer *writer, const VrsSceneDescriptorSet *set) {
    json_t *writes = json_array();
    for (uint32_t i = 0; i < set->write_count; i++)
        vrs_json_append(&writes, struct_json(writer, &vrs_type_VkWriteDescriptorSet, &set->writes[i]));
    return json_pack("{so sI so}", "layout", name_of(writer, VRS_OBJECT(set->layout)), "variableDescriptorCount",
                     (json_int_t)set->variable_descriptor_count, "writes", writes);
}

static json_t *object_json(Writer *writer, const VrsObject *object) {
    switch (object->type) {
    case VK_OBJECT_TYPE_BUFFER: return buffer_json(writer, object->buffer);
    case VK_OBJECT_TYPE_IMAGE: return image_json(writer, object->image);
    case VK_OBJECT_TYPE_SHADER_MODULE: return shader_json(writer, object);
    case VK_OBJECT_TYPE_DESCRIPTOR_SET: return set_json(writer, object->descriptor_set);
    default: return struct_json(writer, object->info_type, object->info);
    }
}

static json_t *name_object(void *context, VkObjectType type, uint64_t handle, VrsError *error) {
    Writer *writer = context;
    const VrsObject *object = VRS_OBJECT(handle);
    const char *key = vrs_section_key(type);
    json_t *name = object->name && !writer->cut->options->strips ? json_string(object->name)
                                                                 : json_sprintf("%s[%u]", key, object->index);
    if (!json_object_get(writer->pass, key))
        json_object_set_new(writer->pass, key, json_object());
    json_t *section = json_object_get(writer->pass, key);
    if (name && (json_object_get(section, json_string_value(name)) ||
                 json_object_set_new(section, json_string_value(name), object_json(writer, object)) == 0))
        return name;
    json_decref(name);
    return NULL;
}

static json_t *commands_json(Writer *writer, const VrsScenePass *pass) {
    json_t *commands = json_array();
    for (const VrsCommand *command = pass->commands; commands && command < pass->commands + pass->command_count;
         command++) {
        json_t *json =
            vrs_command_to_json(&vrs_command_types[command->id], command->arguments, &writer->namer, writer->error);
        if (command->label && !writer->cut->options->strips)
            vrs_json_put(&json, "label", json_string(command->label));
        vrs_json_append(&commands, json);
    }
    return commands;
}

static json_t *results_json(Writer *writer, const VrsScenePass *pass) {
    json_t *results = json_array();
    for (const VrsSceneTarget *target = pass->targets; target < pass->targets + pass->target_count; target++)
        if (target->captured)
            vrs_json_append(&results,
                            json_pack("{so ss so}", "imageView", name_of(writer, target->view), "aspect",
                                      vrs_enum_name(&vrs_enum_VkImageAspectFlagBits, target->aspect), "file",
                                      add_data(writer, target->captured->bytes, target->captured->size, "bin")));
    return results;
}

/* A shader can reach these without a descriptor. */
static bool add_addressed_buffers(Writer *writer, const VrsScenePass *pass) {
    for (const VrsObject *object = pass->objects; object; object = object->next) {
        if (object->type != VK_OBJECT_TYPE_BUFFER || !object->buffer->device_address)
            continue;
        json_t *name = name_of(writer, object);
        if (!name)
            return false;
        json_decref(name);
    }
    return true;
}

static bool fill_pass(Writer *writer, const VrsScenePass *pass) {
    json_t *members = json_pack("{sI so so}", "frame", (json_int_t)pass->frame, "commands", commands_json(writer, pass),
                                "results", results_json(writer, pass));
    if (pass->rendering)
        vrs_json_put(&members, "rendering", struct_json(writer, &vrs_type_VkRenderingInfo, pass->rendering));
    else
        vrs_json_put(&members, "renderPassBegin",
                     struct_json(writer, &vrs_type_VkRenderPassBeginInfo, pass->render_pass));
    json_t *offsets = json_array(), *notes = json_array();
    for (uint32_t i = 0; i < pass->density_offset_count; i++)
        vrs_json_append(&offsets, struct_json(writer, &vrs_type_VkOffset2D, &pass->density_offsets[i]));
    for (uint32_t i = 0; !writer->cut->options->strips && i < pass->note_count; i++)
        vrs_json_append(&notes, json_string(pass->notes[i]));
    vrs_json_put(&members, "fragmentDensityOffsets", offsets);
    vrs_json_put(&members, "notes", notes);
    if (!writer->cut->options->strips)
        vrs_json_put(&members, "name", json_string(pass->name));
    const VrsData *runs = pass->measured.runs;
    if (runs)
        vrs_json_put(&members, "measured", json_pack("{so}", "file", add_data(writer, runs->bytes, runs->size, "bin")));
    return json_object_update_new(writer->pass, members) == 0 && add_addressed_buffers(writer, pass);
}

static json_t *scene_json(Writer *writer) {
    const VrsScene *scene = writer->cut->scene;
    const VrsSceneDevice *device = &scene->device;
    json_t *features = json_object();
    for (uint32_t i = 0; i < scene->feature_count; i++)
        vrs_json_put(&features, scene->features[i].name, json_boolean(scene->features[i].enabled));
    json_t *json = json_pack("{si ss so s[O]}", "version", VRS_FORMAT_VERSION, "profile", "profile.json", "features",
                             features, "passes", writer->pass);
    if (device->name)
        vrs_json_put(&json, "device",
                     json_pack("{ss sI sI sI}", "name", device->name, "vendorID", (json_int_t)device->vendor_id,
                               "deviceID", (json_int_t)device->device_id, "driverVersion",
                               (json_int_t)device->driver_version));
    return json;
}

bool vrs_save_cut(VrsCut *cut, const char *path) {
    const VrsProfile *profile = cut->options->player.profile ? cut->options->player.profile
                                : cut->scene->profile        ? cut->scene->profile
                                                             : cut->reference->profile;
    int code = 0;
    Writer writer = {
        cut, zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, &code), json_object(), {name_object, &writer}, cut->error};
    vrs_fail_memory(cut->error);
    const bool is_filled = writer.zip && fill_pass(&writer, cut->pass) &&
                           add_text(&writer, "profile.json", vrs_profile_to_json(profile, cut->error)) &&
                           add_text(&writer, "scene.json", vrs_json_finish(scene_json(&writer), cut->error));
    json_decref(writer.pass);
    if (is_filled && zip_close(writer.zip) == 0)
        return true;
    if (is_filled || !writer.zip)
        vrs_fail(cut->error, "%s: cannot write: %s", cut->options->output,
                 writer.zip ? zip_strerror(writer.zip) : "not a file");
    if (writer.zip)
        zip_discard(writer.zip);
    return false;
}
