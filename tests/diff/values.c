/* What `explain` says of a pixel's value and what `diff` makes of it, on shaders whose bounds can be worked out by
 * hand. */
#include "helpers.h"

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

START_TEST(the_tolerance_widens_the_bounds) {
    shade_with("s/RAMP/vec3(0.485)/");
    render("ramp.json");
    shade_with("s/RAMP/vec3(0.5)/");
    test_expect(test_run(TEST_VRSREF " diff ramp.json --against image.png --tolerance 2"), 1, "32768 wrong");
    test_expect(test_run(TEST_VRSREF " diff ramp.json --against image.png --tolerance 3"), 0, "precision 32768");
}

void vrs_add_tests(TCase *tests) {
    use_scene_folders(tests);
    tcase_add_test(tests, the_tolerance_widens_the_bounds);
    tcase_add_test(tests, explain_gives_the_bounds_and_what_widened_them);
    tcase_add_test(tests, explain_names_the_line_of_an_undefined_value);
    tcase_add_test(tests, explain_gives_the_value_of_a_captured_device);
}
