/* FLIP against its authors' program, and PSNR against its definition. */
#include "compare/quality.h"

#include "base/util.h"
#include "support/test.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* Two tiles each way, the second a part. */
enum { WIDTH = 100, HEIGHT = 140 };

typedef enum Change { COARSE_2, COARSE_4, NOISE, SHIFT, HUES, DARKER, NEGATIVE, ONE_STEP, DOTS, BORDER } Change;

/* The means are what `flip -r reference.png -t test.png -ppd N` printed, of NVlabs/flip 1.6. */
static const struct {
    Change change;
    float ppd;
    double mean;
} pairs[] = {
    {COARSE_2, VRS_DEFAULT_PPD, 0.329459}, {COARSE_4, VRS_DEFAULT_PPD, 0.485978}, {NOISE, VRS_DEFAULT_PPD, 0.138076},
    {SHIFT, VRS_DEFAULT_PPD, 0.685044},    {HUES, VRS_DEFAULT_PPD, 0.846002},     {DARKER, VRS_DEFAULT_PPD, 0.625632},
    {NEGATIVE, VRS_DEFAULT_PPD, 0.949143}, {ONE_STEP, VRS_DEFAULT_PPD, 0.039895}, {DOTS, VRS_DEFAULT_PPD, 0.009995},
    {BORDER, VRS_DEFAULT_PPD, 0.053995},   {COARSE_4, VRS_LOWEST_PPD, 0.423443},  {COARSE_2, 25, 0.320911},
    {SHIFT, VRS_HIGHEST_PPD, 0.326788},
};

/* Rings, a checkerboard and a ramp. */
static int original(int x, int y, int channel) {
    return channel == 0 ? (x * x + y * y) / 16 % 256 : channel == 1 ? (x / 7 + y / 11) % 2 * 200 : (x + y) % 256;
}

static int changed(Change change, int x, int y, int channel, uint64_t *seed) {
    const int value = original(x, y, channel);
    switch (change) {
    case COARSE_2: return original(x | 1, y | 1, channel);
    case COARSE_4: return original(x / 4 * 4 + 2, y / 4 * 4 + 2, channel);
    case NOISE: return value + (int)(test_random(seed) % 61) - 30;
    case SHIFT: return original(x + 3, y, channel);
    case HUES: return original(x, y, (channel + 1) % 3);
    case DARKER: return value * 3 / 4;
    case NEGATIVE: return 255 - value;
    case ONE_STEP: return value + 1;
    case DOTS: return x % 23 == 19 && y % 31 == 5 ? 255 : value;
    default: return x == 0 || y == HEIGHT - 1 ? 255 : value;
    }
}

static uint8_t bytes[2][HEIGHT][WIDTH][4];
static const VrsRgba reference = {WIDTH, HEIGHT, (uint8_t *)bytes[0]}, test = {WIDTH, HEIGHT, (uint8_t *)bytes[1]};

static void draw(Change change) {
    uint64_t seed = 1;
    memset(bytes, 0xff, sizeof bytes);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int channel = 0; channel < 3; channel++) {
                const int value = changed(change, x, y, channel, &seed);
                bytes[0][y][x][channel] = original(x, y, channel);
                bytes[1][y][x][channel] = VRS_CLAMP(value, 0, 255);
            }
}

START_TEST(flip_is_that_of_its_authors) {
    draw(pairs[_i].change);
    float *map = vrs_flip_map(&reference, &test, pairs[_i].ppd, vrs_isa_best(), NULL);
    ck_assert_double_eq_tol(vrs_sum_errors(map, vrs_rgba_pixels(&test)) / (WIDTH * HEIGHT), pairs[_i].mean, 0.00005);
    free(map);
}
END_TEST

START_TEST(flip_has_the_same_bits_everywhere) {
    draw(NOISE);
    omp_set_num_threads(1);
    float *plain = vrs_flip_map(&reference, &test, VRS_DEFAULT_PPD, VRS_ISA_SCALAR, NULL);
    omp_set_num_threads(3);
    for (VrsIsa isa = 0; isa < VRS_ISA_COUNT; isa++) {
        if (!vrs_isa_available(isa))
            continue;
        float *map = vrs_flip_map(&reference, &test, VRS_DEFAULT_PPD, isa, NULL);
        ck_assert(memcmp((void *)map, (void *)plain, sizeof(float[HEIGHT][WIDTH])) == 0);
        free(map);
    }
    free(plain);
}
END_TEST

/* Tiles without a change are skipped. */
START_TEST(an_error_spreads_into_the_next_tile) {
    draw(NOISE);
    memcpy(bytes[1], bytes[0], sizeof bytes[0]);
    bytes[1][127][63][1] ^= 0xff;
    float(*map)[WIDTH] = (void *)vrs_flip_map(&reference, &test, VRS_DEFAULT_PPD, vrs_isa_best(), NULL);
    ck_assert(map[130][66] > 0 && map[127][66] > 0 && map[130][63] > 0);
    ck_assert(map[127][74] == 0 && map[0][0] == 0);
    free(map);
}
END_TEST

START_TEST(psnr_follows_its_definition) {
    memset(bytes[0], 100, sizeof bytes[0]);
    memset(bytes[1], 105, sizeof bytes[1]);
    ck_assert_double_eq_tol(vrs_psnr(&reference, &test, vrs_rgba_pixels(&test)), 20 * log10(255.0 / 5), 1e-4);
    ck_assert(isinf(vrs_psnr(&test, &test, vrs_rgba_pixels(&test))));
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, flip_is_that_of_its_authors, 0, VRS_COUNT(pairs));
    tcase_add_test(tests, flip_has_the_same_bits_everywhere);
    tcase_add_test(tests, an_error_spreads_into_the_next_tile);
    tcase_add_test(tests, psnr_follows_its_definition);
}
