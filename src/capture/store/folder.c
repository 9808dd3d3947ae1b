#include "capture/store/folder.h"

#include "base/file.h"
#include "scene/bounds.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

enum { MAX_HEADER_BYTES = 1 << 20 };

typedef struct Path {
    char text[PATH_MAX + sizeof(VrsDataName)];
} Path;

struct VrsStore {
    VrsLayerDevice *device;
    uint32_t next_number, next_step;
    uint32_t first_step; /* of this device */
    bool has_header;
    bool is_other_device; /* than the one that the header describes */
    bool has_warned;
};

VrsStore *vrs_store_create(VrsLayerDevice *device) {
    VrsStore *store = calloc(1, sizeof *store);
    if (store)
        store->device = device;
    return store;
}

void vrs_store_destroy(VrsStore *store) {
    free(store);
}

static Path path_of(const VrsStore *store, const char *name) {
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s", store->device->settings->folder, name);
    return path;
}

static Path numbered_path(const VrsStore *store, const char *folder, uint32_t number) {
    VrsDataName name;
    snprintf(name.text, sizeof name.text, "%s/%08" PRIu32 ".json", folder, number);
    return path_of(store, name.text);
}

static bool exists(const Path *path) {
    return access(path->text, F_OK) == 0;
}

static bool make_folder(const VrsStore *store, const char *name, VrsError *error) {
    const Path path = path_of(store, name);
    return vrs_make_folders(path.text, error);
}

/* A second device of the same kind may add its passes. */
static bool are_alike(json_t *first, json_t *second) {
    json_object_del(first, "device");
    json_object_del(second, "device");
    return json_equal(first, second);
}

static bool compare_file(VrsStore *store, const Path *path, const char *text, VrsError *error) {
    size_t size;
    char *present = vrs_read_file(path->text, MAX_HEADER_BYTES, &size, error);
    json_t *theirs = present ? vrs_json_parse(present, size, path->text, error) : NULL;
    json_t *ours = theirs ? vrs_json_parse(text, strlen(text), path->text, error) : NULL;
    const bool is_compared = ours;
    store->is_other_device |= ours && !are_alike(ours, theirs);
    json_decref(ours);
    json_decref(theirs);
    free(present);
    return is_compared;
}

/* Writes the file, or compares it if it is there. Takes over `text`, which is NULL if making it failed. */
static bool settle_file(VrsStore *store, const char *name, char *text, VrsError *error) {
    const Path path = path_of(store, name);
    const bool is_settled = text && (exists(&path) ? compare_file(store, &path, text, error)
                                                   : vrs_write_file(path.text, text, strlen(text), error));
    free(text);
    return is_settled;
}

static char *scene_text(const VrsLayerDevice *device, VrsError *error) {
    json_t *scene = json_pack("{si so ss sO ss}", "version", VRS_FORMAT_VERSION, "device", vrs_describe_device(device),
                              "profile", "profile.json", "features", device->features, "passes", "passes");
    if (device->settings->whole_frames) {
        vrs_json_put(&scene, "steps", json_string("steps"));
        vrs_json_put(&scene, "engine", vrs_json_text(device->instance->engine));
    }
    return vrs_json_finish(scene, error);
}

static bool write_header(VrsStore *store, VrsError *error) {
    store->has_header = store->has_header ||
                        (make_folder(store, "passes", error) && make_folder(store, "data", error) &&
                         (!store->device->settings->whole_frames || make_folder(store, "steps", error)) &&
                         settle_file(store, "profile.json", vrs_device_profile_text(store->device, error), error) &&
                         settle_file(store, "scene.json", scene_text(store->device, error), error));
    return store->has_header;
}

json_t *vrs_new_pass_json(const VrsPassTitle *title) {
    if (title->kind != VRS_STEP_PASS)
        return json_pack("{ss so sI}", "kind", vrs_step_kind_name(title->kind), "name",
                         vrs_json_text(title->name ? title->name : ""), "frame", (json_int_t)title->frame);
    json_t *name = title->name ? vrs_json_text(title->name) : json_sprintf("pass %" PRIu32, title->number);
    return json_pack("{so sI}", "name", name, "frame", (json_int_t)title->frame);
}

/* Takes over `json`. */
static bool write_json(const VrsStore *store, const char *folder, uint32_t number, json_t *json, VrsError *error) {
    char *text = vrs_json_finish_compact(json, error);
    const Path path = numbered_path(store, folder, number);
    const bool is_stored = text && vrs_write_file(path.text, text, strlen(text), error);
    free(text);
    return is_stored;
}

bool vrs_store_pass(const VrsStore *store, const VrsPassTitle *title, json_t *pass, VrsError *error) {
    return title->kind == VRS_STEP_PASS ? write_json(store, "passes", title->number, json_incref(pass), error)
                                        : write_json(store, "steps", title->step, json_incref(pass), error);
}

static bool write_problem(const VrsStore *store, const VrsPassTitle *title, const char *problem, bool is_lost,
                          VrsError *error) {
    json_t *pass = vrs_new_pass_json(title);
    const bool is_stored = json_object_set_new(pass, "problem", vrs_json_text(problem)) == 0 &&
                                   (!is_lost || json_object_set_new(pass, "lost", json_true()) == 0)
                               ? vrs_store_pass(store, title, pass, error)
                               : vrs_fail_memory(error);
    json_decref(pass);
    return is_stored;
}

static void warn(const VrsPassTitle *title, const char *fate, const char *problem) {
    const bool is_pass = title->kind == VRS_STEP_PASS;
    vrs_layer_warn("%s %" PRIu32 " is %s: %s", is_pass ? "pass" : "step", is_pass ? title->number : title->step, fate,
                   problem);
}

void vrs_store_problem(const VrsStore *store, const VrsPassTitle *title, const char *problem) {
    if (!write_problem(store, title, problem, false, NULL))
        warn(title, "not captured", problem);
}

void vrs_store_loss(const VrsStore *store, const VrsPassTitle *title, const char *problem) {
    if (!write_problem(store, title, problem, true, NULL))
        warn(title, "lost", problem);
}

static uint32_t free_number(const VrsStore *store, const char *folder, uint32_t *next) {
    for (Path path; path = numbered_path(store, folder, *next), exists(&path);)
        ++*next;
    return *next;
}

static bool list_as_step(const VrsStore *store, const VrsPassTitle *title, VrsError *error) {
    return title->kind != VRS_STEP_PASS || !store->device->settings->whole_frames ||
           write_json(store, "steps", title->step,
                      json_pack("{sI sb}", "pass", (json_int_t)title->number, "usesRates", title->uses_rates), error);
}

static bool is_past_limit(const VrsPassTitle *title) {
    return VRS_MAX(title->number, title->step) >= VRS_LIMIT_PASSES;
}

/* With the folder locked. Succeeds also when the count has been reached. */
static bool list_pass(VrsStore *store, VrsPassTitle *title, VrsError *error) {
    title->number = free_number(store, "passes", &store->next_number);
    title->step = free_number(store, "steps", &store->next_step);
    if (!store->has_header)
        store->first_step = title->step;
    if (title->number >= store->device->settings->count || is_past_limit(title))
        return true;
    return write_header(store, error) &&
           write_problem(store, title,
                         store->is_other_device
                             ? "its device, or the features enabled on it, differ from those of the first pass"
                             : "the program ended, or the disk was full, before the pass could be stored",
                         !store->is_other_device, error) &&
           list_as_step(store, title, error);
}

static bool lock_and_list_pass(VrsStore *store, VrsPassTitle *title, VrsError *error) {
    const char *name = store->device->settings->folder;
    if (!make_folder(store, "", error))
        return false;
    const int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return vrs_fail(error, "cannot open %s: %s", name, strerror(errno));
    flock(folder, LOCK_EX);
    const bool is_listed = list_pass(store, title, error);
    close(folder);
    return is_listed;
}

bool vrs_store_reserve(VrsStore *store, VrsPassTitle *title) {
    VRS_ASSERT(vrs_is_locked(store->device));
    const uint32_t count = store->device->settings->count;
    VrsError error;
    if (!lock_and_list_pass(store, title, &error)) {
        if (!store->has_warned)
            vrs_layer_warn("passes are being lost: %s", error.message);
        store->has_warned = true;
        return false;
    }
    if (is_past_limit(title) && title->number < count && !store->device->has_enough)
        vrs_layer_warn("stops in frame %" PRIu32 ", as a capture holds at most %d passes or steps", title->frame,
                       VRS_LIMIT_PASSES);
    store->device->has_enough = title->number + 1 >= count || is_past_limit(title);
    return title->number < count && !is_past_limit(title) && !store->is_other_device;
}

uint64_t vrs_store_resource(const VrsStore *store, uint64_t serial) {
    return ((uint64_t)store->first_step << 32) + serial;
}

static Path name_data(const VrsStore *store, const void *bytes, size_t size, const char *extension, VrsDataName *name) {
    const XXH128_hash_t hash = XXH3_128bits(bytes, size);
    snprintf(name->text, sizeof name->text, "data/%016" PRIx64 "%016" PRIx64 ".%s", (uint64_t)hash.high64,
             (uint64_t)hash.low64, extension);
    return path_of(store, name->text);
}

bool vrs_store_data(const VrsStore *store, const void *bytes, size_t size, const char *extension, VrsDataName *name,
                    VrsError *error) {
    const Path path = name_data(store, bytes, size, extension, name);
    return exists(&path) || vrs_write_file(path.text, bytes, size, error);
}

bool vrs_store_has_texels(const VrsStore *store, const void *bytes, size_t size, VrsDataName *name) {
    const Path path = name_data(store, bytes, size, size < VRS_PLANES_LEAST_BYTES ? "bin" : VRS_PLANES_EXTENSION, name);
    return exists(&path);
}

bool vrs_store_texels(const VrsStore *store, const void *bytes, size_t size, VrsRows rows, VrsDataName *name,
                      VrsError *error) {
    if (vrs_store_has_texels(store, bytes, size, name))
        return true;
    const Path path = path_of(store, name->text);
    if (size < VRS_PLANES_LEAST_BYTES)
        return vrs_write_file(path.text, bytes, size, error);
    void *file = malloc(VRS_PLANES_HEADER_BYTES + size);
    if (!file)
        return vrs_fail_memory(error);
    vrs_encode_planes(bytes, size, rows, file);
    const bool is_written = vrs_write_file(path.text, file, VRS_PLANES_HEADER_BYTES + size, error);
    free(file);
    return is_written;
}
