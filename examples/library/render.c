/* Renders a scene through the library, and tells how much shading its rates saved.
 * Against an installed vrsref: cc render.c $(pkg-config --cflags --libs vrsref) */
#include <inttypes.h>
#include <stdio.h>
#include <vrsref/driver.h>
#include <vrsref/play.h>

static void print_statistics(const VrsPassStatistics *statistics) {
    for (int x = 0; x < 3; x++) {
        for (int y = 0; y < 3; y++) {
            VrsRateCount count = statistics->sizes[x][y];
            if (count.invocations)
                printf("%dx%d: %" PRIu64 " invocations for %" PRIu64 " pixels\n", 1 << x, 1 << y, count.invocations,
                       count.pixels);
        }
    }
}

static bool render(const VrsScene *scene, VrsPlayer *player, const char *png_path, VrsError *error) {
    VrsPassStatistics statistics = {0};
    VrsPassControls controls = {.sType = VRS_STRUCTURE_TYPE_PASS_CONTROLS, .statistics = &statistics};
    VrsPlayOptions options = VRS_PLAY_OPTIONS(.controls = &controls);
    uint32_t pass = VRS_ANY_PASS, target;
    if (!vrs_scene_find_target(scene, NULL, &pass, &target, error) || !vrs_player_play(player, pass, &options, error))
        return false;
    print_statistics(&statistics);

    const VrsPicture *picture = vrs_player_read(player, target, error);
    return picture && vrs_picture_save_png(picture, png_path, error);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s SCENE OUT.png\n", argv[0]);
        return 2;
    }
    VrsError error;
    VrsScene *scene = vrs_scene_open(argv[1], &error);
    VrsPlayer *player = scene ? vrs_player_create(scene, NULL, &error) : NULL;
    bool rendered = player && render(scene, player, argv[2], &error);
    if (!rendered)
        fprintf(stderr, "%s\n", error.message);
    vrs_player_destroy(player);
    vrs_scene_close(scene);
    return rendered ? 0 : 2;
}
