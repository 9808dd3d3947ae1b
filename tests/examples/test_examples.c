/* The examples give the same bytes everywhere, and at 1x1 the picture that lavapipe draws. */
#include "base/file.h"
#include "base/png.h"
#include "base/util.h"
#include "support/command.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OUTPUT VRS_BUILD_DIR "/tests/example.png"

enum { MAX_FILE_SIZE = 1 << 26, MAX_SIDE = 4096, CHANNELS = 4 };

/* What filtering and rounding explain, as shares of the pixels that are more than 2/255 and 16/255 apart. */
static const double MAX_SHARE_OVER_2 = 0.01, MAX_SHARE_OVER_16 = 0.0001;

static const char *const SCENES[] = {"triangle", "combiners", "nv-enums", "foveated", "foveated/two-eyes.json"};

typedef struct Picture {
    uint8_t *rgba;
    size_t pixels;
} Picture;

static Picture take_output(void) {
    VrsError error;
    size_t size;
    uint32_t width, height;
    char *file = vrs_read_file(OUTPUT, MAX_FILE_SIZE, &size, &error);
    ck_assert_msg(file, "%s", error.message);
    uint8_t *rgba = vrs_png_decode(file, size, MAX_SIDE, &width, &height, &error);
    ck_assert_msg(rgba, "%s", error.message);
    free(file);
    remove(OUTPUT);
    return (Picture){rgba, (size_t)width * height};
}

static Picture render(const char *scene, const char *environment, const char *options) {
    test_expect(test_run("%s " TEST_VRSREF " render '" VRS_SOURCE_DIR "/examples/%s' %s -o '" OUTPUT "'", environment,
                         scene, options),
                0, "");
    return take_output();
}

/* The share of pixels with a channel that differs by more than `tolerance`. */
static double share_apart(Picture a, Picture b, int tolerance) {
    ck_assert_uint_eq(a.pixels, b.pixels);
    size_t apart = 0;
    for (size_t pixel = 0; pixel < a.pixels; pixel++) {
        bool is_apart = false;
        for (size_t i = pixel * CHANNELS; i < (pixel + 1) * CHANNELS; i++)
            is_apart |= abs(a.rgba[i] - b.rgba[i]) > tolerance;
        apart += is_apart;
    }
    return (double)apart / (double)a.pixels;
}

START_TEST(bytes_do_not_depend_on_instruction_set_or_threads) {
    static const char *const others[] = {
        "VRSREF_ISA=scalar OMP_NUM_THREADS=2",
#ifdef __x86_64__
        "VRSREF_ISA=$(grep -qw avx2 /proc/cpuinfo && echo avx2 || echo scalar) OMP_NUM_THREADS=7",
#else
        "OMP_NUM_THREADS=7",
#endif
    };
    /* Counting invocations takes the ordered path, and -q the one that shades after visibility. */
    Picture best = render(SCENES[_i], "env -u VRSREF_ISA OMP_NUM_THREADS=1", "");
    for (size_t i = 0; i < VRS_COUNT(others); i++) {
        Picture other = render(SCENES[_i], others[i], "-q");
        ck_assert_msg(share_apart(best, other, 0) == 0, "%s changes with %s", SCENES[_i], others[i]);
        free(other.rgba);
    }
    free(best.rgba);
}
END_TEST

/* Lavapipe 22.3 leaves the sky out of the second eye. */
static Picture render_first_view(const char *scene, const char *environment, const char *options) {
    Picture picture = render(scene, environment, options);
    if (strstr(scene, "two-eyes"))
        picture.pixels /= 2;
    return picture;
}

START_TEST(at_1x1_lavapipe_draws_the_same) {
    Picture ours = render_first_view(SCENES[_i], "", "-q --force-rate 1x1");
    Picture theirs = render_first_view(SCENES[_i], TEST_LAVAPIPE, "--force-rate 1x1 --device gpu");
    ck_assert_double_lt(share_apart(ours, theirs, 2), MAX_SHARE_OVER_2);
    ck_assert_double_lt(share_apart(ours, theirs, 16), MAX_SHARE_OVER_16);

    /* The bounds are tight enough to tell the example's own rates from 1x1. */
    Picture coarse = render_first_view(SCENES[_i], "", "-q");
    ck_assert_double_gt(share_apart(coarse, theirs, 2), MAX_SHARE_OVER_2);
    free(coarse.rgba);
    free(theirs.rgba);
    free(ours.rgba);
}
END_TEST

START_TEST(the_library_example_draws_what_the_command_draws) {
    test_expect(test_run("'" VRS_BUILD_DIR "/example_render' '" VRS_SOURCE_DIR "/examples/triangle' '" OUTPUT "'"), 0,
                "2x2: ");
    Picture linked = take_output(), commanded = render("triangle", "", "");
    ck_assert(share_apart(linked, commanded, 0) == 0);
    free(commanded.rgba);
    free(linked.rgba);
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, bytes_do_not_depend_on_instruction_set_or_threads, 0, VRS_COUNT(SCENES));
    tcase_add_loop_test(tests, at_1x1_lavapipe_draws_the_same, 0, VRS_COUNT(SCENES));
    tcase_add_test(tests, the_library_example_draws_what_the_command_draws);
}
