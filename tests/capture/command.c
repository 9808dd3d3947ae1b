/* `vrsref capture`, on programs of the system's and on the player. */
#include "replay.h"

#include "base/util.h"
#include "support/command.h"

#include <stdlib.h>
#include <string.h>

#define FOLDER VRS_BUILD_DIR "/tests/capture/command"
#define IN_NEW_FOLDER "rm -rf '" FOLDER "' && mkdir -p '" FOLDER "' && cd '" FOLDER "' && "
#define ON_REFERENCE "export VK_DRIVER_FILES='" VRS_BUILD_DIR "/vrsref_icd.json' && "
#define ON_LAVAPIPE "export " TEST_LAVAPIPE " && "
/* The player itself asks for properties that are newer than Debian 12's validation layer. */
#define VALIDATED                                                                                                      \
    "export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation "                                                           \
    "VK_LAYER_MESSAGE_ID_FILTER=VUID-VkPhysicalDeviceProperties2-pNext-pNext && "
#define CAPTURE TEST_VRSREF " capture -o out.vrs "
#define PLAY(scene) TEST_VRSREF " render -q --device gpu '" VRS_SOURCE_DIR "/" scene "'"
#define PLAY_TRIANGLE PLAY("examples/triangle/scene.json")

static void expect_clean(TestRun run, const char *part) {
    test_expect(run, 0, part);
    ck_assert_msg(!strstr(run.output, "Validation"), "%.2000s", run.output);
}

static void expect_triangles(uint32_t count) {
    VrsScene *scene = open_capture(FOLDER "/out.vrs");
    ck_assert_uint_eq(scene->pass_count, count);
    for (uint32_t pass = 0; pass < count; pass++)
        ck_assert_uint_eq(expect_exact_replay(scene, pass), 1);
    vrs_scene_close(scene);
}

/* The layer reads these through shaders; the replay reads the reference's memory directly. */
START_TEST(every_aspect_of_awkward_attachments_replays_exactly) {
    static const struct {
        const char *scene;
        uint32_t targets;
    } CASES[] = {{"multisampled", 4}, {"subsampled", 3}};
    expect_clean(test_run(IN_NEW_FOLDER ON_REFERENCE VALIDATED CAPTURE "-- " PLAY("tests/capture/scenes/%s.json"),
                          CASES[_i].scene),
                 "captured 1 of 1");
    VrsScene *scene = open_capture(FOLDER "/out.vrs");
    ck_assert_uint_eq(expect_exact_replay(scene, 0), CASES[_i].targets);
    vrs_scene_close(scene);
}

START_TEST(chosen_frames_of_vkcube_on_lavapipe_replay_there_exactly) {
    expect_clean(test_run(IN_NEW_FOLDER ON_LAVAPIPE VALIDATED TEST_XVFB CAPTURE
                          "--all-passes --frames 1,3-4 -- " TEST_VKCUBE_FAULT TEST_SYSTEM_PROGRAM
                          "vkcube --c 6 --width 120 --height 90 && ASAN_OPTIONS=detect_leaks=0 " TEST_VRSREF
                          " render -q out.vrs --device gpu --pass 2 -o replay.raw"),
                 "captured 3 of 3");
    VrsScene *scene = open_capture(FOLDER "/out.vrs");
    ck_assert(scene->passes[0].frame == 1 && scene->passes[1].frame == 3 && scene->passes[2].frame == 4);
    const VrsData *first = scene->passes[0].targets[0].captured, *last = scene->passes[2].targets[0].captured;
    ck_assert_str_ne(first->file, last->file);
    test_expect(test_run("cd '" FOLDER "' && python3 -m zipfile -e out.vrs out && cmp replay.raw out/%s", last->file),
                0, "");
    vrs_scene_close(scene);
}

START_TEST(killed_program_leaves_its_passes) {
    test_expect(
        test_run(IN_NEW_FOLDER ON_REFERENCE "echo \"" PLAY_TRIANGLE "\" > play && " CAPTURE
                                            "-- sh -c '. ./play; . ./play; kill -KILL $$'"),
        2,
        "ended by a signal: Killed\nvrsref: out.vrs is cut short: it holds what sh had finished when it failed\nout.vrs: captured 2 of 2");
    expect_triangles(2);
    ck_assert_str_eq(test_run("ls -A '" FOLDER "'").output, "out.vrs\nplay\n");
}

START_TEST(termination_is_passed_on_and_the_capture_written) {
    test_expect(test_run(IN_NEW_FOLDER ON_REFERENCE "echo \"" PLAY_TRIANGLE "\" > play && " CAPTURE
                                                    "-- sh -c '. ./play; kill -TERM $PPID; exec sleep 60'"),
                2, "Terminated");
    expect_triangles(1);
}

START_TEST(failure_to_zip_keeps_the_folder) {
    test_expect(test_run(IN_NEW_FOLDER ON_REFERENCE "echo \"" PLAY_TRIANGLE "\" > play && " CAPTURE
                                                    "-- sh -c '. ./play; mkdir out.vrs'"),
                2, "the passes are kept in");
    test_expect(test_run("cd '" FOLDER "' && rmdir out.vrs && mv out.vrs.partial-* out.vrs"), 0, "");
    expect_triangles(1);
}

START_TEST(moved_install_finds_its_layer) {
    test_expect(test_run(IN_NEW_FOLDER ON_REFERENCE
                         "mkdir -p 'a b/bin' 'a b/share/vrsref' && cp " TEST_VRSREF " 'a b/bin' && cp '" VRS_BUILD_DIR
                         "'/*vrsref_capture_layer.* 'a b/share/vrsref' && LD_LIBRARY_PATH='" VRS_BUILD_DIR
                         "' VK_LAYER_PATH=/nowhere 'a b/bin/vrsref' "
                         "capture -o out.vrs -- " PLAY_TRIANGLE),
                0, "captured 1 of 1");
    expect_triangles(1);
}

START_TEST(errors_leave_an_earlier_capture_alone) {
    static const char *const CASES[][2] = {
        {"-- true", "--all-passes takes the others"},
        {"--all-passes --frames 7 -- true", "no pass that the options choose"},
        {"-- no-such-program", "cannot run no-such-program"},
        {"--frames 5-3 -- true", "frames \"5-3\": expected"},
        {"--count 0 -- true", "count \"0\": expected"},
        {"-o missing/out.vrs -- true", "cannot write missing/out.vrs"},
        {"-o . -- true", "not a regular file"},
    };
    for (size_t i = 0; i < VRS_COUNT(CASES); i++) {
        test_expect(test_run(IN_NEW_FOLDER "echo earlier > out.vrs && " CAPTURE "%s", CASES[i][0]), 2, CASES[i][1]);
        ck_assert_str_eq(test_run("cd '" FOLDER "' && ls -A && cat out.vrs").output, "out.vrs\nearlier\n");
    }
}

START_TEST(layer_is_a_light_guest) {
    const char *library = VRS_BUILD_DIR "/libvrsref_capture_layer.so";
    ck_assert_str_eq(test_run("nm -D --defined-only --format=just-symbols '%s'", library).output,
                     "vkNegotiateLoaderLayerInterfaceVersion\n");
    test_expect(test_run("ldd '%s'", library), 0, "libjansson");
    ck_assert_str_eq(test_run("(ldd '%s'; nm '%s') | grep -E 'libzip| zip_|shaderc'", library, library).output, "");
}

/* No later release may need to change this file or this test. */
START_TEST(capture_of_format_version_1_opens_and_plays) {
    const char *path = VRS_SOURCE_DIR "/tests/capture/fixtures/format-1.vrs";
    test_expect(test_run(TEST_VRSREF " render '%s'", path), 0, "NVIDIA H200");
    test_expect(test_run(TEST_VRSREF " diff '%s'", path), 0, "");
}

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_aspect_of_awkward_attachments_replays_exactly, 0, 2);
    tcase_add_test(tests, chosen_frames_of_vkcube_on_lavapipe_replay_there_exactly);
    tcase_add_test(tests, killed_program_leaves_its_passes);
    tcase_add_test(tests, termination_is_passed_on_and_the_capture_written);
    tcase_add_test(tests, failure_to_zip_keeps_the_folder);
    tcase_add_test(tests, moved_install_finds_its_layer);
    tcase_add_test(tests, errors_leave_an_earlier_capture_alone);
    tcase_add_test(tests, layer_is_a_light_guest);
    tcase_add_test(tests, capture_of_format_version_1_opens_and_plays);
}
