#include "replay.h"

#include "driver/gpu.h"
#include "player/frame.h"
#include "player/stores.h"

#include <stdlib.h>
#include <string.h>
#include <vrsref/play.h>

VrsScene *open_capture(const char *path) {
    VrsError error;
    VrsScene *scene = vrs_scene_open(path, &error);
    ck_assert_msg(scene, "%s", error.message);
    return scene;
}

void *captured_texels(const VrsScene *scene, uint32_t pass, uint32_t target) {
    ck_assert_msg(!scene->passes[pass].problem, "pass %u: %s", pass, scene->passes[pass].problem);
    const VrsData *data = scene->passes[pass].targets[target].captured;
    ck_assert_ptr_nonnull(data);
    void *texels = malloc(data->size);
    VrsError error;
    ck_assert_msg(vrs_scene_read_data(scene, data, texels, &error), "%s", error.message);
    return texels;
}

uint32_t expect_exact_replay(const VrsScene *scene, uint32_t pass) {
    VrsError error;
    VrsPlayer *player = vrs_player_create(scene, NULL, &error);
    ck_assert_msg(player && vrs_player_play(player, pass, NULL, &error), "pass %u: %s", pass, error.message);
    uint32_t compared = 0;
    for (uint32_t i = 0; i < scene->passes[pass].target_count; i++) {
        const VrsSceneTarget *target = &scene->passes[pass].targets[i];
        if (target->store_op != VK_ATTACHMENT_STORE_OP_STORE)
            continue;
        const VrsPicture *picture = vrs_player_read(player, i, &error);
        ck_assert_msg(picture, "%s", error.message);
        void *captured = captured_texels(scene, pass, i);
        ck_assert_msg(memcmp(captured, picture->texels, picture->size) == 0, "pass %u: target %u differs", pass, i);
        free(captured);
        compared++;
    }
    vrs_player_destroy(player);
    return compared;
}

static void expect_stores(VrsPlayer *player, const VrsScene *scene, const VrsScenePass *step) {
    static uint32_t played[BUFFER_WORDS], captured[BUFFER_WORDS];
    ck_assert(step->store_count || step->kind == VRS_STEP_PASS);
    for (uint32_t i = 0; i < step->store_count; i++) {
        ck_assert(vrs_player_read_store(player, &step->stores[i], played, NULL));
        ck_assert(vrs_scene_read_data(scene, &step->stores[i].captured, captured, NULL));
        expect_words(played, captured, step->stores[i].captured.size / sizeof *played);
    }
}

void expect_steps_to_play_alone(const VrsScene *scene) {
    VrsError error;
    VrsPlayer *player = vrs_player_create(scene, NULL, &error);
    for (uint32_t step = scene->step_count; step-- > 0;) {
        ck_assert_msg(vrs_player_play_step(player, step, NULL, &error), "%s", error.message);
        expect_stores(player, scene, vrs_step(scene, step));
    }
    vrs_player_destroy(player);
}
