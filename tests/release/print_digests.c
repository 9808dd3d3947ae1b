/* print_digests SCENE: plays each pass, and prints a digest of the raw texels of each of its targets.
 * It uses only what release 1.0.0 offers, so that it also runs with that release's library. */
#include <inttypes.h>
#include <stdio.h>
#include <vrsref/play.h>
#include <xxhash.h>

static bool print_pass(const VrsScene *scene, VrsPlayer *player, uint32_t pass, VrsError *error) {
    if (!vrs_player_play(player, pass, NULL, error))
        return false;
    for (uint32_t target = 0; target < vrs_scene_target_count(scene, pass); target++) {
        const VrsPicture *picture = vrs_player_read(player, target, error);
        if (!picture)
            return false;
        printf("%u %u %016" PRIx64 "\n", pass, target, (uint64_t)XXH3_64bits(picture->texels, picture->size));
    }
    return true;
}

int main(int argc, char **argv) {
    VrsError error = {.message = "usage: print_digests SCENE"};
    VrsScene *scene = argc == 2 ? vrs_scene_open(argv[1], &error) : NULL;
    VrsPlayer *player = scene ? vrs_player_create(scene, NULL, &error) : NULL;
    bool printed = player != NULL;
    for (uint32_t pass = 0; printed && pass < vrs_scene_pass_count(scene); pass++)
        printed = vrs_scene_pass_problem(scene, pass) || print_pass(scene, player, pass, &error);
    if (!printed)
        fprintf(stderr, "%s\n", error.message);
    vrs_player_destroy(player);
    vrs_scene_close(scene);
    return printed ? 0 : 2;
}
