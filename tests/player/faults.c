/* Opens and plays a scene with the first allocation failing, then the second, and so on until none does. */
#include "../driver/failing_allocator.h"
#include "support/scene.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>
#include <vrsref/play.h>

#define FROZEN VRS_SOURCE_DIR "/tests/scene/format-1"

/* The attempt may succeed without an allocation that only made it faster; if it fails, it must say why. */
static void fail_each_allocation(bool (*attempt)(const void *input, VrsError *error), const void *input) {
    VrsError error;
    ck_assert_msg(attempt(input, &error), "%s", error.message); /* also lets libraries set up what they keep */
    const long live = allocator_live_count();
    for (long faults = 0;; faults++) {
        allocator_fail_after(faults);
        const bool has_succeeded = attempt(input, &error), was_reached = allocator_has_failed();
        allocator_fail_after(-1);
        ck_assert_msg(has_succeeded || strstr(error.message, "out of memory"), "allocation %ld: %s", faults,
                      error.message);
        ck_assert_msg(allocator_live_count() == live, "a leak when allocation %ld fails", faults);
        if (!was_reached) {
            ck_assert_int_gt(faults, 0);
            printf("%ld faults injected\n", faults);
            return;
        }
    }
}

static bool open_scene(const void *path, VrsError *error) {
    VrsScene *scene = vrs_scene_open(path, error);
    vrs_scene_close(scene);
    return scene;
}

static bool play_last_pass(const void *scene, VrsError *error) {
    VrsPlayer *player = vrs_player_create(scene, NULL, error);
    const bool has_played = player && vrs_player_play(player, vrs_scene_pass_count(scene) - 1, NULL, error) &&
                            vrs_player_read(player, 0, error);
    vrs_player_destroy(player);
    return has_played;
}

START_TEST(opening_survives) {
    fail_each_allocation(open_scene, FROZEN);
}

START_TEST(playing_survives) {
    VrsScene *scene = test_open_scene(FROZEN);
    fail_each_allocation(play_last_pass, scene);
    vrs_scene_close(scene);
}

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, opening_survives);
    tcase_add_test(tests, playing_survives);
}
