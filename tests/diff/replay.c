/* Every command sees the picture that the diff sees, in a GPU's capture of a pass after a depth pre-pass. */
#include "helpers.h"

#define PREPASS TEST_FIXTURES "depth-prepass-2x2.vrs"

/* Python, in which `ours` is what `render` saves and `theirs` what the GPU drew, each as a list of RGBA texels. */
#define WITH_PICTURES(script)                                                                                          \
    TEST_VRSREF " render capture --pass 1 -o ours.raw --quiet && python3 -c '"                                         \
                "import json; load = lambda name: list(zip(*[iter(open(name, \"rb\").read())] * 4));"                  \
                "result = json.load(open(\"capture/passes/00000001.json\"))[\"results\"][0];"                          \
                "ours, theirs = load(\"ours.raw\"), load(\"capture/\" + result[\"file\"]);" script "'"

/* A pixel that kept the clear colour, where the GPU drew something. */
#define COUNT_HOLES "print(\"holes:\", sum(a == theirs[0] != b for a, b in zip(ours, theirs)))"

static void unpack(void) {
    test_expect(test_run("python3 -m zipfile -e '" PREPASS "' capture"), 0, "");
}

START_TEST(render_leaves_no_holes) {
    unpack();
    test_expect(test_run("%s", WITH_PICTURES(COUNT_HOLES)), 0, "holes: 0\n");
}

START_TEST(explain_names_the_fragment_of_each_covered_pixel) {
    for (int x = 200; x < 208; x++)
        test_expect(test_run(TEST_VRSREF " explain '" PREPASS "' --pass 1 --pixel %d,250", x), 0,
                    "last written by fragment");
}

/* As behind a leaf that the pre-pass cut out, and that the colour pass draws whole. */
START_TEST(a_depth_that_is_far_from_the_stored_one_is_not_equal) {
    unpack();
    test_expect(test_run("python3 -c 'import json, struct; p = json.load(open(\"capture/passes/00000001.json\"));"
                         "open(\"capture/\" + p[\"images\"][\"image 1\"][\"contents\"][0][\"file\"], \"wb\")"
                         ".write(struct.pack(\"f\", %d) * 512 * 288)'",
                         _i),
                0, "");
    test_expect(test_run("%s", WITH_PICTURES("print(\"colours:\", len(set(ours)))")), 0, "colours: 1\n");
}

/* The same depths, said to be the reference's own, are taken at their word. */
START_TEST(the_references_own_depths_are_tested_exactly) {
    unpack();
    derive("capture/profile.json", "capture/profile.json", "s/Read off NVIDIA/Read off vrsref/");
    test_expect(test_run("%s", WITH_PICTURES("print(\"holes:\", ours.count(theirs[0]) > 2 * theirs.count(theirs[0]))")),
                0, "holes: True\n");
}

void vrs_add_tests(TCase *tests) {
    use_scene_folders(tests);
    tcase_add_test(tests, render_leaves_no_holes);
    tcase_add_test(tests, explain_names_the_fragment_of_each_covered_pixel);
    tcase_add_loop_test(tests, a_depth_that_is_far_from_the_stored_one_is_not_equal, 0, 2);
    tcase_add_test(tests, the_references_own_depths_are_tested_exactly);
}
