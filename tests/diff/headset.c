/* What a headset's program brings: a density map for each layer, and textures in ASTC and ETC2. */
#include "helpers.h"

START_TEST(each_layer_has_its_own_density_in_a_scene_and_in_its_capture) {
    capture_on(TEST_REFERENCE, "eyes.json");
    for (int n = 0; n < 2; n++) {
        const char *scene = n ? "capture" : "eyes.json";
        test_expect(test_run(TEST_VRSREF " explain %s --pixel 9,9 --layer 0", scene), 0, "2x1");
        test_expect(test_run(TEST_VRSREF " explain %s --pixel 9,9 --layer 1", scene), 0, "4x4");
    }
    expect_passed(judge("capture", NULL), VRS_PIXEL_MATCHING, 2 * 32 * 32);
}

void vrs_add_tests(TCase *tests) {
    use_scene_folders(tests);
    tcase_add_test(tests, each_layer_has_its_own_density_in_a_scene_and_in_its_capture);
}
