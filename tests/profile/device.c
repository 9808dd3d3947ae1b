/* Reading a profile off a driver. */
#include "support/command.h"
#include "support/test.h"

#include <string.h>
#include <vrsref/play.h>
#include <vrsref/profile.h>

static const char *const sources[] = {
    "reference",       "nvidia",     "amd-rdna3", "intel-arc",
    "intel-tigerlake", "adreno-7xx", "quest-3",   (VRS_SOURCE_DIR "/tests/profile/format-1.json"),
};

/* Choices included, so that a capture made on the reference replays to the same bytes. */
START_TEST(the_reference_reports_its_whole_profile) {
    VrsError error;
    VrsProfile *given = vrs_profile_open(sources[_i], &error);
    VrsPlayer *player = vrs_player_create(NULL, &(VrsPlayerOptions)VRS_PLAYER_OPTIONS(.profile = given), &error);
    VrsProfile *read = player ? vrs_player_read_profile(player, &error) : NULL;
    ck_assert_msg(read, "%s", error.message);
    ck_assert_str_eq(vrs_profile_name(read), vrs_profile_name(given));
    /* A profile of release 1.0.0 does not state these, and a device must: the reference gives its own. */
    VrsRateDevice expected;
    memcpy(&expected, vrs_profile_rate_device(given), sizeof expected);
    expected.sub_texel_bits = expected.mipmap_bits = 8;
    ck_assert_mem_eq(vrs_profile_rate_device(read), &expected, sizeof expected);
    vrs_profile_free(read);
    vrs_player_destroy(player);
    vrs_profile_free(given);
}
END_TEST

START_TEST(a_driver_without_the_extensions_has_no_rates) {
    const TestRun run = test_run(TEST_LAVAPIPE " " TEST_VRSREF " profile --device gpu --json");
    test_expect(run, 0, "\"name\": \"llvmpipe");
    test_expect(run, 0, "\"pipelineFragmentShadingRate\": false");
    test_expect(run, 0, "\"rates\": {}");
}
END_TEST

#define RUN TEST_VRSREF " run "
#define READ_OFF " -- " TEST_VRSREF " profile --device gpu --json"

/* The H200's are those of its `vulkaninfo`. */
START_TEST(the_ids_of_a_gpu_are_reported_only_on_request) {
    test_expect(test_run(RUN "--profile nvidia --gpu-ids" READ_OFF), 0, "\"vendorID\": 4318,\n  \"deviceID\": 9013");
    const TestRun usual = test_run(RUN "--profile nvidia" READ_OFF);
    test_expect(usual, 0, "\"name\": \"nvidia\"");
    ck_assert_ptr_null(strstr(usual.output, "vendorID"));
    test_expect(test_run(RUN "--gpu-ids -- true"), 2, "the profile \"reference\" has no vendorID");
}
END_TEST

START_TEST(a_profile_file_states_its_own_ids) {
#define WITH_ID(id)                                                                                                    \
    "cd " VRS_BUILD_DIR "/tests && echo '{\"profileVersion\": 1, \"base\": \"amd-rdna3\", \"deviceID\": " id           \
    "}' > ids.json && " RUN "--profile ids.json --gpu-ids" READ_OFF
    test_expect(test_run(WITH_ID("7")), 0, "\"vendorID\": 4098,\n  \"deviceID\": 7,");
    test_expect(test_run(WITH_ID("-1")), 2, "ids.json: deviceID: must be a whole number");
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, the_ids_of_a_gpu_are_reported_only_on_request);
    tcase_add_test(tests, a_profile_file_states_its_own_ids);
    tcase_add_loop_test(tests, the_reference_reports_its_whole_profile, 0, sizeof sources / sizeof *sources);
    tcase_add_test(tests, a_driver_without_the_extensions_has_no_rates);
}
