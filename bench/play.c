/* Plays a scene again and again on the loader's device, and prints each frame's wall and CPU milliseconds. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <vrsref/play.h>

static const char USAGE[] = "usage: bench_play [-n FRAMES] [-w] [-r SIZE] [-o OUT.raw] SCENE\n"
                            "  -n  how many frames to play\n"
                            "  -w  instead, play one for each line of input\n"
                            "  -r  force square fragments of this size\n"
                            "  -o  save the last frame's texels\n"
                            "VK_ICD_FILENAMES chooses the driver.\n";

typedef struct Arguments {
    unsigned long frames;
    bool waits;
    uint32_t fragment_size;
    const char *output, *scene;
} Arguments;

static bool parse_arguments(int argc, char **argv, Arguments *arguments) {
    for (int option; (option = getopt(argc, argv, "n:wr:o:")) != -1;) {
        switch (option) {
        case 'n': arguments->frames = strtoul(optarg, NULL, 10); break;
        case 'w': arguments->waits = true; break;
        case 'r': arguments->fragment_size = strtoul(optarg, NULL, 10); break;
        case 'o': arguments->output = optarg; break;
        default: return false;
        }
    }
    arguments->scene = argv[optind];
    return optind + 1 == argc;
}

static double milliseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static bool play_frames(const VrsScene *scene, VrsPlayer *player, const Arguments *arguments, VrsError *error) {
    uint32_t pass = VRS_ANY_PASS, target;
    if (!vrs_scene_find_target(scene, NULL, &pass, &target, error) || !vrs_player_prepare(player, pass, error))
        return false;

    const VrsPicture *picture = NULL;
    for (unsigned long frame = 0; arguments->waits ? getchar() != EOF : frame < arguments->frames; frame++) {
        double wall = milliseconds(CLOCK_MONOTONIC), cpu = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
        picture = vrs_player_play(player, pass, NULL, error) ? vrs_player_read(player, target, error) : NULL;
        if (!picture)
            return false;
        printf("%.3f %.3f\n", milliseconds(CLOCK_MONOTONIC) - wall, milliseconds(CLOCK_PROCESS_CPUTIME_ID) - cpu);
        fflush(stdout);
    }
    return !picture || !arguments->output || vrs_picture_save_raw(picture, arguments->output, error);
}

int main(int argc, char **argv) {
    Arguments arguments = {.frames = 1};
    if (!parse_arguments(argc, argv, &arguments)) {
        fputs(USAGE, stderr);
        return 2;
    }
    VrsError error;
    VrsPlayerOptions options =
        VRS_PLAYER_OPTIONS(.use_gpu = true, .forced_rate = {arguments.fragment_size, arguments.fragment_size});
    VrsScene *scene = vrs_scene_open(arguments.scene, &error);
    VrsPlayer *player = scene ? vrs_player_create(scene, &options, &error) : NULL;
    bool played = player && play_frames(scene, player, &arguments, &error);
    if (!played)
        fprintf(stderr, "bench_play: %s\n", error.message);
    vrs_player_destroy(player);
    vrs_scene_close(scene);
    return played ? 0 : 2;
}
