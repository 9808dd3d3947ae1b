/* Prints the CPU milliseconds of drawing and of judging each pass of a capture that passes. Each is done once before it
 * is timed, so neither time has reading the inputs or compiling the shaders. */
#include <stdio.h>
#include <time.h>
#include <vrsref/diff.h>
#include <vrsref/play.h>

static double processor_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static bool time_pass(VrsPlayer *player, VrsDiff *diff, uint32_t pass, VrsError *error) {
    double drawing = 0, judging = 0;
    for (int round = 0; round < 2; round++) {
        const double start = processor_ms();
        VrsVerdict *verdict = vrs_diff_judge(diff, pass, error);
        judging = processor_ms() - start;
        if (!verdict)
            return false;
        const bool passes = verdict->outcome == VRS_OUTCOME_PASSED;
        vrs_verdict_free(verdict);
        if (!passes)
            return true;
    }
    for (int round = 0; round < 2; round++) {
        const double start = processor_ms();
        if (!vrs_player_play(player, pass, NULL, error))
            return false;
        drawing = processor_ms() - start;
    }
    printf("%u %.3f %.3f\n", pass, drawing, judging);
    return true;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: bench_judge CAPTURE\n", stderr);
        return 2;
    }
    VrsError error;
    VrsScene *scene = vrs_scene_open(argv[1], &error);
    VrsPlayer *player = scene ? vrs_player_create(scene, NULL, &error) : NULL;
    VrsDiff *diff = player ? vrs_diff_create(scene, NULL, &error) : NULL;
    bool ok = diff;
    for (uint32_t pass = 0; ok && pass < vrs_scene_pass_count(scene); pass++)
        ok = time_pass(player, diff, pass, &error);
    if (!ok)
        fprintf(stderr, "bench_judge: %s\n", error.message);
    vrs_diff_destroy(diff);
    vrs_player_destroy(player);
    vrs_scene_close(scene);
    return !ok;
}
