/* `vrsref view` on scene/, whose last pass covers 32x32 pixels at 4 samples: with blue at a pipeline rate of 4x4, and
 * then up to x = 16.5 with red at 1x1. The primitive rate is 1x2 and the attachment's 2x1, both without effect. */
#include "screen.h"
#include "support/command.h"
#include "support/test.h"

#include <stdio.h>

#define SCENE "'" VRS_SOURCE_DIR "/tests/view/scene'"
#define PICTURE "'" VRS_BUILD_DIR "/tests/view-against.png'"
#define CAPTURE "'" VRS_BUILD_DIR "/tests/view-glow.vrs'"

/* The frame fits the canvas of 960x800 at this zoom, with a margin on its left. */
enum { ZOOM = 25, MARGIN = 80, PANEL = 960, PANEL_WIDTH = 548, ROW_HEIGHT = 12 };
enum { HEAT_UP_TO_16 = 0xf8702c, CHOSEN_ROW = 0x39405a };
enum { RED = 0xff0000, GREEN = 0x00ff00, WHITE = 0xffffff, TEXT = 0xe4e6eb, PROBLEM = 0xff7b72, MARK = 0xffd21f };
enum { RATE_1X1 = 0x2b5fd9, RATE_1X2 = 0x8fdcf0, RATE_2X1 = 0x12a5b8, RATE_4X2 = 0xf29322, RATE_4X4 = 0xdb2b2b };

static void expect_pixel(int x, int y, uint32_t color) {
    screen_expect(MARGIN + x * ZOOM + ZOOM / 2, y * ZOOM + ZOOM / 2, color);
}

/* Of a fragment that was shaded at this x. */
static uint32_t blue(double x) {
    return (uint32_t)(8 * x);
}

static uint32_t tinted(uint32_t color, uint32_t overlay) {
    uint32_t result = 0;
    for (int shift = 0; shift < 24; shift += 8)
        result |= (uint32_t)(0.453 * (color >> shift & 0xff) + 0.547 * (overlay >> shift & 0xff)) << shift;
    return result;
}

static int panel_count(uint32_t color) {
    return screen_count(PANEL, 0, PANEL_WIDTH, 700, color);
}

static void try_overlays(void) {
    screen_do("key 1", "final rate");
    expect_pixel(4, 4, tinted(RED, RATE_1X1));
    expect_pixel(20, 4, tinted(blue(22), RATE_4X2));
    screen_do("key 2", "pipeline rate");
    expect_pixel(20, 4, tinted(blue(22), RATE_4X4));
    screen_do("key 3", "primitive rate");
    expect_pixel(20, 4, tinted(blue(22), RATE_1X2));
    screen_do("key 4", "attachment rate");
    expect_pixel(20, 4, tinted(blue(22), RATE_2X1));
    screen_do("key 5", "invocations");
    expect_pixel(4, 4, tinted(RED, 0x1fa4c8));
    expect_pixel(20, 4, tinted(blue(22), 0x2c46b8));
    screen_do("key 6", "verdict");
    ck_assert_int_gt(panel_count(PROBLEM), 0); /* there is nothing to judge */

    screen_do("key 0 o", "no overlay, outlines");
    ck_assert_int_eq(screen_count(MARGIN + 20 * ZOOM, 4 * ZOOM, 4 * ZOOM + 1, 2 * ZOOM + 1, blue(22)),
                     (4 * ZOOM - 1) * (2 * ZOOM - 1));
    screen_do("key o", "no overlay$");
}

static void try_steps(void) {
    int text_before = panel_count(TEXT);
    screen_do("mousemove 190 110 click 1", "pixel 4,4, fragment 2/2 at 1x1");
    ck_assert_int_gt(panel_count(TEXT), text_before + 1000);
    screen_do("key shift+f", "draw 1/2, color, layer 0, zoom 25, no overlay, pixel 4,4, fragment 1/2 at 4x2");
    expect_pixel(9, 9, blue(10));
    screen_do("key shift+d", "draw 0/2");
    expect_pixel(9, 9, 0);
    screen_do("key d d d", "draw 2/2, color, layer 0, zoom 25, no overlay, pixel 4,4, fragment 2/2");
    screen_do("key shift+d shift+d f", "draw 2/2");
    expect_pixel(9, 9, RED);
    screen_do("key Escape", "no overlay$");
}

static void try_profiles_and_passes(void) {
    screen_do("key p", "nvidia, pass 1, draw 2/2, no picture"); /* its rate texels are 16x16 */
    ck_assert_int_gt(panel_count(PROBLEM), 0);
    screen_do("key p", "amd-rdna3");
    expect_pixel(20, 4, blue(21));
    screen_do("key shift+p shift+p n", "reference, pass 0, draw 0/0, small, layer 0, zoom 100");
    screen_expect(300, 300, GREEN);
    screen_do("key t l", "depth, layer 1");
    screen_expect(300, 300, WHITE);
    screen_do("key n", "pass 1");
}

static void try_moving(void) {
    screen_do("mousemove 300 300 mousedown 1 mousemove 400 300 mousemove 550 300 mouseup 1", "no overlay$");
    expect_pixel(20, 4, RED);
    screen_do("mousemove 593 112 click 4", "zoom 32");
    screen_do("click 1", "pixel 10,4");
    screen_do("key minus minus", "zoom 8");
    screen_do("key Home", "zoom 25");
}

START_TEST(keys_and_clicks_do_what_the_window_says) {
    screen_start(SCENE);
    screen_do("mousemove 0 0", "reference, pass 1, draw 2/2, color, layer 0, zoom 25, no overlay$");
    expect_pixel(4, 4, RED);
    expect_pixel(20, 4, blue(22));
    try_overlays();
    try_steps();
    try_profiles_and_passes();
    try_moving();
    screen_quit();
}

/* The pixel fills 64x64 in the middle of the canvas, and the red edge passes between its samples 0 and 1. */
START_TEST(a_pixel_shows_its_samples_and_the_frame_its_verdict) {
    const int left = 480 - 32, top = 400 - 32;
    test_expect(test_run(TEST_VRSREF " render " SCENE " --force-rate 1x1 -o " PICTURE), 0, "");
    screen_start(SCENE " --pixel 16,4 --against " PICTURE);
    screen_do("mousemove 0 0", "zoom 64, verdict, pixel 16,4, fragment 2/2");
    screen_expect(left + 24, top + 8, RED);
    screen_expect(left + 56, top + 24, blue(18));
    screen_expect(left + 24, top + 8 + 8, MARK);
    screen_do("key Home Escape", "zoom 25, verdict$");
    expect_pixel(4, 4, tinted(RED, 0x1e6b3a));
    expect_pixel(20, 4, tinted(blue(22), RED));
    /* At 1x1 the pixel is shaded at 20.5, which is 12 steps from the fragment's centre. */
    screen_do("key 8", "error$");
    expect_pixel(4, 4, 0);
    expect_pixel(20, 4, HEAT_UP_TO_16);
    screen_do("key 0 v", "no overlay, device's RGB");
    expect_pixel(20, 4, blue(20.5));
    screen_quit();
}

/* The example `glow` is 128x128, at a zoom of 6. Its flame's base is NaN, and its wall (0.25, 0.5, 1.785) in row 100.
 */
static void expect_glow(int x, int y, uint32_t color) {
    screen_expect(96 + 6 * x + 3, 16 + 6 * y + 3, color);
}

static void try_tones(void) {
    expect_glow(80, 100, 0xff00ff);
    expect_glow(4, 100, 0x88baff);
    screen_do("key g", "no overlay, pixel");
    expect_glow(4, 100, 0x4080ff);
    screen_do("key shift+e", "RGB from 0 to 2,");
    expect_glow(4, 100, 0x2040e4);
    screen_do("key c c", "G from 0 to 2,");
    expect_glow(4, 100, 0x404040);
    screen_do("key e shift+c a", "R from 0.25 to 4,");
    expect_glow(4, 100, 0);
}

static void click_step_above_the_chosen(int rows) {
    int y = 0;
    while (y < 700 && !screen_count(PANEL + 2, y, 1, 1, CHOSEN_ROW))
        y += ROW_HEIGHT / 2;
    char commands[64];
    snprintf(commands, sizeof commands, "mousemove %d %d click 1", PANEL + 50, y - rows * ROW_HEIGHT);
    screen_do(commands, "");
}

START_TEST(a_click_on_a_whole_frame_leads_to_the_pass_that_made_the_pixel) {
    test_expect(test_run("VK_DRIVER_FILES='" VRS_BUILD_DIR "/vrsref_icd.json' " TEST_VRSREF
                         " capture --whole-frames -o " CAPTURE " -- " TEST_VRSREF " render '" VRS_SOURCE_DIR
                         "/examples/glow' --device gpu"),
                0, "");
    screen_start(CAPTURE);
    screen_do("mousemove 471 643", "pass 1, draw 1/1");
    screen_do("click 1",
              "gamma, pixel 60,100, fragment 2/2 at 4x4, reference (4, nan, nan, 1), device (4, nan, nan, 1)");
    try_tones();
    screen_do("key BackSpace", "zoom 6, no overlay$");
    click_step_above_the_chosen(2);
    screen_do("mousemove 0 0", "step 2, dispatch");
    screen_quit();
}

START_TEST(bad_arguments_are_refused_before_any_window) {
    test_expect(test_run(TEST_VRSREF " view missing.json"), 2, "missing.json");
    test_expect(test_run(TEST_VRSREF " view " SCENE " --pixel 32,0"), 2, "outside the frame of 32x32");
    test_expect(test_run(TEST_VRSREF " view " SCENE " --pass 2"), 2, "no pass 2");
    test_expect(test_run(TEST_VRSREF " view " SCENE " --layer 1"), 2, "no layer 1");
    test_expect(test_run(TEST_VRSREF " view " SCENE " --profile nvidia"), 2, "VUID");
    test_expect(test_run("SDL_VIDEODRIVER=dummy " TEST_VRSREF " view " SCENE), 2, "no display");
}

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, keys_and_clicks_do_what_the_window_says);
    tcase_add_test(tests, a_pixel_shows_its_samples_and_the_frame_its_verdict);
    tcase_add_test(tests, a_click_on_a_whole_frame_leads_to_the_pass_that_made_the_pixel);
    tcase_add_test(tests, bad_arguments_are_refused_before_any_window);
}
