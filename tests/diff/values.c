/* What `explain` says of a pixel's value and what `diff` makes of it, on shaders whose bounds can be worked out by
 * hand. */
#include "helpers.h"

#include <stdio.h>

/* The colour is in line 6 of drawn.frag. Pixel 4,4 is shaded at 5,5. */
static void shade_with(const char *script) {
    derive("ramp.frag", "drawn.frag", script);
}

static void expect_in_json(const char *scene, const char *condition) {
    test_expect(test_run(TEST_VRSREF " explain %s --pixel 4,4 --json | python3 -c \"import json, sys; "
                                     "v, = json.load(sys.stdin)['values']; assert %s, v\"",
                         scene, condition),
                0, "");
}

/* A sine may be off by 2^-11, which 100 makes 12.45 steps either way. 0.5 + 100 * sin(0.001) is 153 steps. */
START_TEST(explain_gives_the_bounds_and_what_widened_them) {
    shade_with("s/RAMP/0.5 + 100.0 * sin(at.x * 0.0002), 0.2, 0.2/");
    test_expect(test_run(TEST_VRSREF " explain ramp.json --pixel 4,4"), 0,
                "widened by   R: Sin at drawn.frag:6, in the fragment shader of draw 1\n");
    expect_in_json("ramp.json", "[round(255 * v[k][0]) for k in ('lowest', 'reference', 'highest')] == [140, 153, 166] "
                                "and v['device'] is None and v['undefined'] is None");
}

START_TEST(explain_names_the_line_of_an_undefined_value) {
    shade_with("s/RAMP/0.2, pow(-at.x, at.y), 0.2/");
    test_expect(test_run(TEST_VRSREF " explain ramp.json --pixel 4,4"), 0,
                "undefined    G: Pow at drawn.frag:6, in the fragment shader of draw 1\n");
    expect_in_json("ramp.json", "[v['undefined'][k] for k in ('components', 'instruction', 'file', 'line')] == "
                                "['G', 'Pow', 'drawn.frag', 6]");
}

START_TEST(explain_gives_the_value_of_a_captured_device) {
    shade_with("s/RAMP/0.2, 0.4, 0.2/");
    capture_on(TEST_REFERENCE, "ramp.json");
    test_expect(test_run(TEST_VRSREF " explain capture --pixel 4,4"), 0, "device       (0.2, 0.4, 0.2, 1)\n");
    shade_with("s/RAMP/0.2, 0.6, 0.2/");
    test_expect(test_run("glslangValidator --quiet -V drawn.frag -o other.spv && cp other.spv "
                         "\"$(grep -lU -e color capture/data/*.spv)\""),
                0, "");
    test_expect(test_run(TEST_VRSREF " explain capture --pixel 4,4"), 0,
                "device       (0.2, 0.4, 0.2, 1), outside the bounds in G\n  reference    (0.2, 0.6, 0.2, 1)\n");
}

/* The scene with the first colour is judged against the picture of the second. */
static const struct {
    const char *judged, *drawn, *options;
    int status;
    const char *part;
} cases[] = {
    {"0.2, pow(-at.x, at.y), 0.2", "0.2, 0.7, 0.2", "", 0, "an undefined value comes from Pow at drawn.frag:6"},
    {"0.2, pow(-at.x, at.y), 0.2", "0.2, 0.7, 0.22", "", 1, "32768 wrong"},
    {"fract(sin(at.x) * 43758.5), 0.5, 0.5", "0.3, 0.5, 0.5", "", 0, "so values were hardly judged"},
    {"fract(sin(at.x) * 43758.5), 0.5, 0.5", "0.3, 0.485, 0.5", "", 1, "32768 wrong"},
    {"vec3(0.5)", "vec3(0.485)", "", 1, "sharp in 100% of the drawn pixels\n"},
    {"vec3(0.5)", "vec3(0.485)", "--tolerance 4", 0, "precision 32768"},
    {"vec3(floor(at.y \\/ 3.0) * 0.04)", "vec3(floor(at.y \\/ 3.0 - 0.00001) * 0.04)", "", 0, "PASSED"},
    {"vec3(floor(at.y \\/ 3.0) * 0.04)", "vec3(floor(at.y \\/ 3.0 - 0.4) * 0.04)", "", 1, "FAILED"},
};

static void shade_with_color(const char *color) {
    char script[128];
    snprintf(script, sizeof script, "s/RAMP/%s/", color);
    shade_with(script);
}

START_TEST(each_channel_is_judged_by_its_bounds) {
    shade_with_color(cases[_i].drawn);
    render("ramp.json");
    shade_with_color(cases[_i].judged);
    test_expect(test_run(TEST_VRSREF " diff ramp.json --against image.png %s", cases[_i].options), cases[_i].status,
                cases[_i].part);
}

void vrs_add_tests(TCase *tests) {
    use_scene_folders(tests);
    tcase_add_loop_test(tests, each_channel_is_judged_by_its_bounds, 0, sizeof cases / sizeof *cases);
    tcase_add_test(tests, explain_gives_the_bounds_and_what_widened_them);
    tcase_add_test(tests, explain_names_the_line_of_an_undefined_value);
    tcase_add_test(tests, explain_gives_the_value_of_a_captured_device);
}
