/* Any bytes, as a scene's JSON or as a zip, are refused or play on the reference without a fault.
 * JSON may name the files of the folder in VRSREF_FUZZ_FOLDER, where the input is written too. */
#include "base/file.h"
#include "scene/model.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vrsref/play.h>

/* Larger scenes are read but not played, as they would only use up the fuzzer's time. */
enum { MOST_BYTES = 1 << 20, MOST_WORK = 1 << 12 };

static bool has_small_resources(const VrsObject *object) {
    for (; object; object = object->next)
        if ((object->type == VK_OBJECT_TYPE_BUFFER && object->buffer->size > MOST_BYTES) ||
            (object->type == VK_OBJECT_TYPE_IMAGE && vrs_image_bytes(&object->image->info) > MOST_BYTES))
            return false;
    return true;
}

static bool is_small(const VrsScene *scene, const VrsScenePass *pass) {
    for (const VrsCommand *command = pass->commands; command != pass->commands + pass->command_count; command++) {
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
