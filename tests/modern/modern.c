/* program.c through the whole command: captured, measured, judged, explained and checked. */
#include "support/command.h"
#include "support/test.h"

#define FOLDER VRS_BUILD_DIR "/tests/modern/run"
#define IN_FOLDER "cd '" FOLDER "' && "
#define ON_REFERENCE "export VK_DRIVER_FILES='" VRS_BUILD_DIR "/vrsref_icd.json' VRSREF_PROFILE=nvidia && "
#define PROGRAM "'" VRS_BUILD_DIR "/tests/modern_program'"
#define ON_PLAIN_DEVICE                                                                                                \
    "VRSREF_WITHOUT=VK_KHR_pipeline_library,VK_EXT_shader_object,VK_EXT_descriptor_buffer,"                            \
    "VK_EXT_extended_dynamic_state3,VK_EXT_vertex_input_dynamic_state "

START_TEST(capture_is_judged_and_plays_without_the_extensions) {
    test_expect(test_run("rm -rf '" FOLDER "' && mkdir -p '" FOLDER "' && " IN_FOLDER ON_REFERENCE PROGRAM
                         " alone.ppm && " TEST_VRSREF " capture -o out.vrs -- " PROGRAM
                         " watched.ppm && cmp alone.ppm watched.ppm"),
                0, "captured 2 of 2");
    test_expect(test_run(IN_FOLDER ON_PLAIN_DEVICE TEST_VRSREF " diff out.vrs"), 0, "measured");
    test_expect(test_run(IN_FOLDER TEST_VRSREF " explain out.vrs --pass 0 --pixel 5,5"), 0, "2x2");
    test_expect(test_run(IN_FOLDER TEST_VRSREF " explain out.vrs --pass 1 --pixel 40,40"), 0, "4x4");
    test_expect(test_run(IN_FOLDER TEST_VRSREF " explain out.vrs --pass 1 --pixel 90,90"), 0, "2x1");
    test_expect(test_run(IN_FOLDER TEST_VRSREF " check out.vrs"), 0, "");
}

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, capture_is_judged_and_plays_without_the_extensions);
}
