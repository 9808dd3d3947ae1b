#include "helpers.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[sizeof VRS_BUILD_DIR "/tests/diff-XXXXXX"];

static void enter_folder(void) {
    strcpy(folder, VRS_BUILD_DIR "/tests/diff-XXXXXX");
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    test_expect(test_run("cp '" VRS_SOURCE_DIR "'/tests/diff/scenes/* ."), 0, "");
}

static void leave_folder(void) {
    ck_assert(chdir("/") == 0);
    test_expect(test_run("rm -r '%s'", folder), 0, "");
}

void use_scene_folders(TCase *tests) {
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
}

void derive(const char *from, const char *to, const char *script) {
    test_expect(test_run("sed -E '%s' %s > derived && ! cmp -s %s derived && mv derived %s", script, from, from, to), 0,
                "");
}

void render(const char *arguments) {
    test_expect(test_run(TEST_VRSREF " render -o image.png %s", arguments), 0, "");
}

void capture_on(const char *driver, const char *scene) {
    test_expect(test_run("%s VK_ADD_LAYER_PATH='" VRS_BUILD_DIR "/vrsref_capture_layer.json' "
                         "VK_INSTANCE_LAYERS=VK_LAYER_VRSREF_capture VRSREF_CAPTURE_FOLDER=\"$PWD/capture\" "
                         "VRSREF_CAPTURE_ALL_PASSES=1 " TEST_VRSREF " render %s --device gpu",
                         driver, scene),
                0, "");
}

void edit_pass(int pass, const char *statements) {
    test_expect(test_run("python3 -c \"import json, os; name = 'capture/passes/%08d.json'; p = json.load(open(name)); "
                         "%s; json.dump(p, open(name, 'w'))\"",
                         pass, statements),
                0, "");
}

void capture_faulty(const char *fault, const char *scene, const char *options) {
    test_expect(test_run(TEST_FAULTY TEST_VRSREF " capture -o faulty.vrs %s -- " TEST_VRSREF
                                                 " render %s.json --device gpu -o image.png",
                         fault, options, scene),
                0, "");
}

VrsVerdict *judge(const char *path, const VrsDiffOptions *options) {
    VrsError error;
    VrsScene *scene = vrs_scene_open(path, &error);
    VrsDiff *diff = scene ? vrs_diff_create(scene, options, &error) : NULL;
    VrsVerdict *verdict = diff ? vrs_diff_judge(diff, vrs_scene_pass_count(scene) - 1, &error) : NULL;
    ck_assert_msg(verdict, "%s", error.message);
    ck_assert_msg(!verdict->problem, "%s", verdict->problem);
    vrs_diff_destroy(diff);
    vrs_scene_close(scene);
    return verdict;
}

VrsVerdict *judge_image(const char *scene) {
    return judge(scene, &(VrsDiffOptions)VRS_DIFF_OPTIONS(.against = "image.png"));
}

void expect_passed(VrsVerdict *verdict, VrsPixelClass pixel_class, uint64_t least) {
    ck_assert_msg(verdict->outcome == VRS_OUTCOME_PASSED, "%s", verdict->regions[0]->message);
    ck_assert_uint_ge(verdict->targets[0]->counts[pixel_class], least);
    vrs_verdict_free(verdict);
}

void expect_failed(VrsVerdict *verdict, const char *cause, const char *message_part) {
    ck_assert_int_eq(verdict->outcome, VRS_OUTCOME_FAILED);
    const VrsWrongRegion *region = verdict->regions[0];
    ck_assert_msg(strcmp(region->cause, cause) == 0 && strstr(region->message, message_part), "%s: %s", region->cause,
                  region->message);
    vrs_verdict_free(verdict);
}
