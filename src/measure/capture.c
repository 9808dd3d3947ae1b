/* Adding measured rates to a capture that the layer has just written. */
#include "base/file.h"
#include "base/json.h"
#include "measure/measure.h"
#include "measure/repeat.h"
#include "player/player.h"
#include "scene/files.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Capture {
    const char *folder;
    VrsScene *scene;
    VrsPlayer *player;
    VrsError no_device; /* why there is no player */
    uint32_t missed;    /* passes */
    VrsError first_miss;
} Capture;

static bool is_same_device(const VrsSceneDevice *wanted, const VkPhysicalDeviceProperties *found) {
    return strcmp(wanted->name, found->deviceName) == 0 && wanted->vendor_id == found->vendorID &&
           wanted->device_id == found->deviceID && wanted->driver_version == found->driverVersion;
}

static void try_device(Capture *capture, bool through_loader, VrsError *error) {
    const VrsSceneDevice *device = &capture->scene->device;
    const VrsPlayerOptions options = VRS_PLAYER_OPTIONS(.use_gpu = through_loader, .device_name = device->name);
    capture->player = vrs_player_create(capture->scene, &options, error);
    if (capture->player && !is_same_device(device, &capture->player->device.properties)) {
        vrs_fail(error, "the Vulkan loader now offers another device or driver than the program's %s", device->name);
        vrs_player_destroy(capture->player);
        capture->player = NULL;
    }
}

/* A program under `vrsref run` has drawn on the reference, which the loader here need not know. */
static void open_device(Capture *capture) {
    try_device(capture, true, &capture->no_device);
    if (!capture->player)
        try_device(capture, false, NULL);
}

static json_t *store_runs(const Capture *capture, uint32_t pass, const VrsMeasurement *measurement, VrsError *error) {
    char name[NAME_MAX], path[PATH_MAX + NAME_MAX];
    snprintf(name, sizeof name, "data/measured-%08u.bin", pass);
    snprintf(path, sizeof path, "%s/%s", capture->folder, name);
    const void *bytes = measurement->count ? (const void *)measurement->runs : "";
    if (!vrs_write_file(path, bytes, measurement->count * sizeof *measurement->runs, error))
        return NULL;
    json_t *member = json_pack("{ss sI}", "file", name, "runs", (json_int_t)measurement->count);
    if (!member)
        vrs_fail_memory(error);
    return member;
}

/* The pass's "measured" member, which says what went wrong if anything did. NULL when memory runs out. */
static json_t *measure(Capture *capture, uint32_t pass) {
    VrsError problem = capture->no_device;
    VrsMeasurement measurement = {0};
    json_t *member = NULL;
    if (capture->player && vrs_check_repeats(capture->player, pass, &problem) &&
        vrs_measure_pass(capture->player, pass, &measurement, &problem))
        member = store_runs(capture, pass, &measurement, &problem);
    free(measurement.runs);
    if (!member && capture->missed++ == 0)
        vrs_fail(&capture->first_miss, "pass %u: %s", pass, problem.message);
    return member ? member : json_pack("{so}", "problem", vrs_json_text(problem.message));
}

/* Takes over `member`. */
static bool add_to_pass_file(const Capture *capture, const char *name, json_t *member, VrsError *error) {
    char path[PATH_MAX + NAME_MAX];
    snprintf(path, sizeof path, "%s/%s", capture->folder, name);
    size_t size;
    char *text = vrs_read_file(path, VRS_LIMIT_JSON_BYTES, &size, error);
    json_t *pass = text ? vrs_json_parse(text, size, path, error) : NULL;
    const bool is_read = pass;
    free(text);
    vrs_json_put(&pass, "measured", member);
    text = is_read ? vrs_json_finish_compact(pass, error) : NULL;
    const bool is_written = text && vrs_write_file(path, text, strlen(text), error);
    free(text);
    return is_written;
}

static bool measure_passes(Capture *capture, VrsArena *arena, VrsError *error) {
    const VrsScene *scene = capture->scene;
    uint32_t count = 0;
    const char **names = vrs_files_list_json(scene->files, "passes", arena, &count, NULL);
    if (!names || count != scene->pass_count || !scene->device.name)
        return vrs_fail(error, "%s is not a folder that the capture layer has filled", capture->folder);
    /* This stays where the driver crashes, or the user interrupts. */
    bool has_any = false;
    for (uint32_t pass = 0; pass < count; pass++) {
        const bool is_measurable = vrs_is_measurable(&scene->passes[pass]);
        has_any |= is_measurable;
        if (is_measurable &&
            !add_to_pass_file(capture, names[pass], json_pack("{ss}", "problem", "measuring was cut short"), error))
            return false;
    }
    if (has_any)
        open_device(capture);
    for (uint32_t pass = 0; pass < count; pass++)
        if (vrs_is_measurable(&scene->passes[pass]) &&
            !add_to_pass_file(capture, names[pass], measure(capture, pass), error))
            return false;
    return !capture->missed || vrs_fail(error, "the rates of %u %s not measured; %s", capture->missed,
                                        capture->missed == 1 ? "pass are" : "passes are", capture->first_miss.message);
}

bool vrs_measure_capture(const char *folder, VrsError *error) {
    Capture capture = {folder, vrs_scene_open(folder, error)};
    VrsArena arena = {0};
    const bool ok = capture.scene && measure_passes(&capture, &arena, error);
    vrs_arena_free(&arena);
    vrs_player_destroy(capture.player);
    vrs_scene_close(capture.scene);
    return ok;
}
