/* Opening a scene: its top level. */
#include "base/capture_settings.h"
#include "base/suggest.h"
#include "profile/json.h"
#include "scene/feature_names.h"
#include "scene/inputs.h"
#include "scene/loader.h"
#include "scene/outline.h"

#include <shaderc/shaderc.h>
#include <stdlib.h>
#include <string.h>

bool vrs_count_loaded_bytes(VrsLoader *loader, uint64_t bytes, const VrsPlace *place) {
    loader->loaded_bytes += bytes;
    return loader->loaded_bytes <= VRS_LIMIT_LOADED_BYTES ||
           vrs_fail_in(loader->reader.error, place, "the scene's JSON and PNG files unpack to more than %zu bytes",
                       (size_t)VRS_LIMIT_LOADED_BYTES);
}

const VrsPlace *vrs_keep_place(VrsLoader *loader, const VrsPlace *place) {
    const VrsPlace *kept = vrs_place_keep(loader->reader.arena, place);
    if (!kept)
        vrs_fail_memory(loader->reader.error);
    return kept;
}

/* The text stays with the scene, so that a later error can find its line. */
static json_t *load_document(VrsLoader *loader, const char *name, const VrsPlace **root) {
    VrsJsonReader *reader = &loader->reader;
    VrsSceneFiles *files = loader->scene->files;
    size_t size = 0;
    char *loaded = vrs_files_load(files, name, VRS_LIMIT_JSON_BYTES, &size, reader->error);
    if (!loaded)
        return NULL;
    const char *text = vrs_arena_copy(reader->arena, loaded, size + 1);
    free(loaded);
    char *path = vrs_arena_alloc(reader->arena, strlen(vrs_files_prefix(files)) + strlen(name) + 1, 1);
    if (!text || !path) {
        vrs_fail_memory(reader->error);
        return NULL;
    }
    stpcpy(stpcpy(path, vrs_files_prefix(files)), name);
    *root = vrs_keep_place(loader, &(VrsPlace){.key = path, .text = text});
    return *root && vrs_count_loaded_bytes(loader, size, *root) ? vrs_parse_outline(*root, size, reader->error) : NULL;
}

static bool is_builtin_profile(const char *name, VrsSuggestion *suggestion) {
    for (uint32_t i = 0; vrs_profile_builtin_name(i); i++) {
        if (strcmp(name, vrs_profile_builtin_name(i)) == 0)
            return true;
        vrs_suggestion_offer(suggestion, vrs_profile_builtin_name(i));
    }
    return false;
}

static bool read_profile(VrsLoader *loader, const json_t *root, const VrsPlace *place) {
    VrsError *error = loader->reader.error;
    const char *name = NULL;
    if (!vrs_read_key(&loader->reader, VRS_AS(STRING, char *), root, "profile", place, &name))
        return false;
    if (!name)
        return true;
    VrsSuggestion suggestion = {.given = name};
    if (vrs_name_ends_with(name, ".json")) {
        size_t size = 0;
        char *text = vrs_files_load(loader->scene->files, name, VRS_LIMIT_JSON_BYTES, &size, error);
        loader->scene->profile = text ? vrs_profile_parse(text, size, name, error) : NULL;
        free(text);
    } else if (is_builtin_profile(name, &suggestion)) {
        loader->scene->profile = vrs_profile_open(name, error);
    } else {
        vrs_fail(error, "\"%s\" is neither a built-in profile nor a .json file%s", name, suggestion.hint);
    }
    return loader->scene->profile || vrs_blame(error, VRS_AT_KEY(place, "profile"));
}

static bool read_features(VrsLoader *loader, const json_t *json, const VrsPlace *place) {
    VrsJsonReader *reader = &loader->reader;
    VrsScene *scene = loader->scene;
    const char *names[VRS_SCENE_FEATURE_COUNT + 1] = {0};
    for (size_t i = 0; i < VRS_SCENE_FEATURE_COUNT; i++)
        names[i] = vrs_scene_features[i].name;
    if (!vrs_check_keys(reader, json, place, NULL, names) ||
        !(scene->features = vrs_reader_alloc(reader, json_object_size(json), sizeof *scene->features)))
        return false;
    for (const char **name = names; *name; name++) {
        if (!json_object_get(json, *name))
            continue;
        VrsSceneFeature *feature = &scene->features[scene->feature_count++];
        *feature = (VrsSceneFeature){*name, .place = vrs_keep_place(loader, VRS_AT_KEY(place, *name))};
        if (!feature->place || !vrs_read_key(reader, VRS_AS(BOOL, bool), json, *name, place, &feature->enabled))
            return false;
    }
    return true;
}

static bool read_uuid(const char *text, uint8_t uuid[VK_UUID_SIZE]) {
    enum { DIGITS = 2 * VK_UUID_SIZE };
    if (strlen(text) != DIGITS || strspn(text, "0123456789abcdefABCDEF") != DIGITS)
        return false;
    for (size_t i = 0; i < VK_UUID_SIZE; i++)
        uuid[i] = (uint8_t)strtoul((char[]){text[2 * i], text[2 * i + 1], '\0'}, NULL, 16);
    return true;
}

static bool read_device(VrsLoader *loader, const json_t *json, const VrsPlace *place) {
    static const char *const keys[] = {"name", "vendorID", "deviceID", "driverVersion", "deviceUUID", NULL};
    VrsJsonReader *reader = &loader->reader;
    VrsSceneDevice *device = &loader->scene->device;
    const VrsMember *number = VRS_AS(UNSIGNED, uint32_t), *text = VRS_AS(STRING, char *);
    const char *uuid = NULL;
    device->name = "";
    return vrs_check_keys(reader, json, place, NULL, keys) &&
           vrs_read_key(reader, text, json, "name", place, &device->name) &&
           vrs_read_key(reader, number, json, "vendorID", place, &device->vendor_id) &&
           vrs_read_key(reader, number, json, "deviceID", place, &device->device_id) &&
           vrs_read_key(reader, number, json, "driverVersion", place, &device->driver_version) &&
           vrs_read_key(reader, text, json, "deviceUUID", place, &uuid) &&
           (!uuid || read_uuid(uuid, device->uuid) ||
            vrs_fail_in(reader->error, VRS_AT_KEY(place, "deviceUUID"), "must be 32 hexadecimal digits"));
}

/* Where no objects are shared, as in a capture, a faulty file spoils only its own pass. `step` is for the file
 * of a step, as vrs_read_step takes it. */
static bool read_pass_file(VrsLoader *loader, const char *name, VrsScenePass *pass, uint32_t *step) {
    VrsError *error = loader->reader.error;
    const VrsPlace *file;
    json_t *json = load_document(loader, name, &file);
    const bool is_read =
        json && (step ? vrs_read_step(loader, json, file, pass, step) : vrs_read_pass(loader, json, file, pass));
    json_decref(json);
    if (is_read || loader->scene->objects || error->out_of_memory || loader->loaded_bytes > VRS_LIMIT_LOADED_BYTES)
        return is_read;
    *pass = (VrsScenePass){pass->kind, .name = pass->name ? pass->name : "", .frame = pass->frame};
    return (pass->problem = vrs_arena_string(loader->reader.arena, error->message)) || vrs_fail_memory(error);
}

static bool read_pass_files(VrsLoader *loader, const char *folder, const VrsPlace *place) {
    VrsScene *scene = loader->scene;
    const char **names =
        vrs_files_list_json(scene->files, folder, &scene->arena, &scene->pass_count, loader->reader.error);
    if (!names)
        return vrs_blame(loader->reader.error, place);
    bool is_read = (scene->passes = vrs_reader_alloc(&loader->reader, scene->pass_count, sizeof *scene->passes));
    for (uint32_t i = 0; is_read && i < scene->pass_count; i++)
        is_read = read_pass_file(loader, names[i], &scene->passes[i], NULL);
    return is_read;
}

static bool read_pass_list(VrsLoader *loader, const json_t *list, const VrsPlace *place) {
    VrsScene *scene = loader->scene;
    bool is_read =
        (scene->passes = vrs_read_list(&loader->reader, list, place, sizeof *scene->passes, &scene->pass_count));
    for (uint32_t i = 0; is_read && i < scene->pass_count; i++)
        is_read = vrs_read_pass(loader, json_array_get(list, i), VRS_AT_INDEX(place, i), &scene->passes[i]);
    return is_read;
}

static bool read_passes(VrsLoader *loader, const json_t *json, const VrsPlace *place) {
    if (json_is_string(json) ? !read_pass_files(loader, json_string_value(json), place)
                             : !read_pass_list(loader, json, place))
        return false;
    return loader->scene->pass_count || vrs_fail_in(loader->reader.error, place, "a scene needs at least one pass");
}

static bool read_steps(VrsLoader *loader, const json_t *root, const VrsPlace *place) {
    VrsScene *scene = loader->scene;
    VrsJsonReader *reader = &loader->reader;
    const char *folder = NULL, **names;
    uint32_t count = 0;
    if (!vrs_read_key(reader, VRS_AS(STRING, char *), root, "engine", place, &scene->engine) ||
        !vrs_read_key(reader, VRS_AS(STRING, char *), root, "steps", place, &folder))
        return false;
    if (!folder)
        return true;
    if (scene->objects)
        return vrs_fail_in(reader->error, VRS_AT_KEY(place, "steps"), "whole frames can have no shared objects");
    if (!(names = vrs_files_list_json(scene->files, folder, &scene->arena, &count, reader->error)))
        return vrs_blame(reader->error, VRS_AT_KEY(place, "steps"));
    VrsScenePass *all = vrs_reader_alloc(reader, scene->pass_count + count, sizeof *all);
    if (!all || !(scene->steps = vrs_reader_alloc(reader, count, sizeof *scene->steps)))
        return false;
    scene->passes = memcpy(all, scene->passes, scene->pass_count * sizeof *all);
    for (uint32_t *step = scene->steps; step < scene->steps + count; step++) {
        const uint32_t other = *step = scene->pass_count + scene->other_count;
        all[other].kind = VRS_STEP_TRANSFER; /* if its file does not say */
        if (!read_pass_file(loader, names[scene->step_count++], &all[other], step))
            return false;
        scene->other_count += *step == other;
    }
    return vrs_join_steps(scene, reader->error);
}

/* Comes first, as a later version may have other members. */
static bool check_version(VrsLoader *loader, const json_t *root, const VrsPlace *place) {
    uint32_t *version = &loader->scene->version;
    if (!json_object_get(root, "version"))
        return vrs_fail_in(loader->reader.error, place, "a scene needs \"version\": %d", VRS_FORMAT_VERSION);
    return vrs_read_key(&loader->reader, VRS_AS(UNSIGNED, uint32_t), root, "version", place, version) &&
           ((*version >= 1 && *version <= VRS_FORMAT_VERSION) ||
            vrs_fail_in(loader->reader.error, VRS_AT_KEY(place, "version"),
                        "this vrsref reads format versions 1 to %d, not %u%s", VRS_FORMAT_VERSION, *version,
                        *version ? "; open it with a later release" : ""));
}

static bool read_scene(VrsLoader *loader, const json_t *root, const VrsPlace *place) {
    static const char *const keys[] = {"version", "description", "device", "profile",        "features",
                                       "passes",  "steps",       "engine", VRS_SECTION_KEYS, NULL};
    const json_t *features = json_object_get(root, "features"), *device = json_object_get(root, "device");
    return check_version(loader, root, place) && vrs_check_keys(&loader->reader, root, place, NULL, keys) &&
           (!device || read_device(loader, device, VRS_AT_KEY(place, "device"))) && read_profile(loader, root, place) &&
           (!features || read_features(loader, features, VRS_AT_KEY(place, "features"))) &&
           vrs_read_sections(loader, root, place) &&
           read_passes(loader, json_object_get(root, "passes"), VRS_AT_KEY(place, "passes")) &&
           read_steps(loader, root, place);
}

static bool load(VrsScene *scene, VrsError *error) {
    VrsLoader loader = {{&scene->arena, error, vrs_resolve_handle}, scene, .shared.objects = &scene->objects};
    loader.scope = &loader.shared;
    const VrsPlace *place;
    json_t *root = load_document(&loader, vrs_files_main(scene->files), &place);
    const bool is_read = root && read_scene(&loader, root, place);
    json_decref(root);
    vrs_scope_finish(&loader.shared);
    vrs_files_settle(scene->files);
    return is_read;
}

VrsScene *vrs_scene_open(const char *path, VrsError *error) {
    VrsScene *scene = calloc(1, sizeof *scene);
    if (scene && (scene->compiler = vrs_arena_alloc(&scene->arena, 1, sizeof *scene->compiler))
            ? (scene->files = vrs_files_open(path, error)) && load(scene, error ? error : &(VrsError){0})
            : vrs_fail_memory(error))
        return scene;
    vrs_scene_close(scene);
    return NULL;
}

bool vrs_tool_scene_reads(const VrsScene *scene, const char *path) {
    return vrs_files_include(scene->files, path);
}

void vrs_scene_close(VrsScene *scene) {
    if (!scene)
        return;
    vrs_files_close(scene->files);
    if (scene->compiler)
        shaderc_compiler_release(*scene->compiler);
    vrs_profile_free(scene->profile);
    vrs_arena_free(&scene->arena);
    free(scene);
}
