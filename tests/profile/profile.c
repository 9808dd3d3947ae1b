#include "base/file.h"
#include "base/util.h"
#include "profile/json.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RECORDINGS VRS_BUILD_DIR "/tests/profile/"
#define HEAD "{\"profileVersion\": 1, "

enum { BUILT_IN_PROFILES = 6 };

static VrsRateDevice take_device(VrsProfile *profile, const VrsError *error) {
    ck_assert_msg(profile, "%s", error->message);
    const VrsRateDevice device = *vrs_profile_rate_device(profile);
    vrs_profile_free(profile);
    return device;
}

static VrsRateDevice open_device(const char *name) {
    VrsError error;
    return take_device(vrs_profile_open(name, &error), &error);
}

static VrsRateDevice parse_device(const char *text) {
    VrsError error;
    return take_device(vrs_profile_parse(text, strlen(text), "text", &error), &error);
}

START_TEST(built_ins_survive_json) {
    VrsProfile *profile = vrs_profile_open(vrs_profile_builtin_name(_i), NULL);
    char *text = vrs_profile_to_json(profile, NULL);
    const VrsRateDevice again = parse_device(text);
    ck_assert_mem_eq(&again, vrs_profile_rate_device(profile), sizeof again);
    free(text);
    vrs_profile_free(profile);
}
END_TEST

/* The rules that the specification gives for vkGetPhysicalDeviceFragmentShadingRatesKHR. */
START_TEST(built_in_rate_lists_are_valid_and_within_the_reference) {
    const VrsRateDevice device = open_device(vrs_profile_builtin_name(_i)), reference = open_device("reference");
    const VkPhysicalDeviceFragmentShadingRatePropertiesKHR *limits = &device.rate_properties;
    const VkPhysicalDeviceFragmentShadingRateKHR *last = &device.rates[device.rate_count - 1];
    ck_assert(last->fragmentSize.width == 1 && last->fragmentSize.height == 1 && last->sampleCounts == ~0u);
    for (const VkPhysicalDeviceFragmentShadingRateKHR *rate = device.rates; rate < last; rate++) {
        const VkExtent2D size = rate->fragmentSize, next = rate[1].fragmentSize;
        const uint32_t samples = 1u << vrs_log2(rate->sampleCounts);
        ck_assert(size.width > next.width || (size.width == next.width && size.height > next.height));
        ck_assert(size.width <= limits->maxFragmentSize.width && size.height <= limits->maxFragmentSize.height);
        ck_assert_uint_le(samples, limits->maxFragmentShadingRateRasterizationSamples);
        ck_assert_uint_le(size.width * size.height * samples, limits->maxFragmentShadingRateCoverageSamples);
    }
    ck_assert_uint_le(limits->maxFragmentShadingRateAttachmentTexelSize.width,
                      reference.rate_properties.maxFragmentShadingRateAttachmentTexelSize.width);
}
END_TEST

START_TEST(nvidia_is_what_the_gpu_reported) {
    const VrsRateDevice nvidia = open_device("nvidia");
    VrsProfile *export = vrs_profile_open(RECORDINGS "vulkaninfo.json", NULL);
    ck_assert_str_eq(vrs_profile_name(export), "NVIDIA H200");
    ck_assert_ptr_nonnull(strstr(vrs_profile_caveat(export), "derived"));
    const VrsRateDevice reported = take_device(export, NULL);
    ck_assert_mem_eq(&reported.rate_features, &nvidia.rate_features, sizeof nvidia.rate_features);
    ck_assert_mem_eq(&reported.rate_properties, &nvidia.rate_properties, sizeof nvidia.rate_properties);
    ck_assert_mem_eq(&reported.choices, &nvidia.choices, sizeof nvidia.choices);
    ck_assert_uint_eq(reported.subpixel_bits, nvidia.subpixel_bits);
    ck_assert(reported.sub_texel_bits == nvidia.sub_texel_bits && reported.mipmap_bits == nvidia.mipmap_bits);
    /* 16 coverage samples leave two for 4x2. The GPU lists fewer, as the caveat says it may. */
    ck_assert(reported.rate_count == nvidia.rate_count && reported.rates[1].sampleCounts == 3);

    size_t size;
    char *recorded = vrs_read_file(RECORDINGS "rates.txt", SIZE_MAX - 1, &size, NULL), listed[512], *end = listed;
    for (uint32_t i = 0; i < nvidia.rate_count; i++)
        end += sprintf(end, "%ux%u sampleCounts=0x%x\n", nvidia.rates[i].fragmentSize.width,
                       nvidia.rates[i].fragmentSize.height, nvidia.rates[i].sampleCounts);
    sprintf(end, "maxFragmentShadingRateInvocationCount=%d\n",
            nvidia.enum_properties.maxFragmentShadingRateInvocationCount);
    ck_assert_str_eq(strchr(recorded, '\n') + 1, listed);
    free(recorded);
}
END_TEST

/* Every release must open this file as it is. */
START_TEST(opens_format_1) {
    const VrsRateDevice device = open_device(VRS_SOURCE_DIR "/tests/profile/format-1.json");
    ck_assert(device.rate_count == 6 && device.rates[1].sampleCounts == 3 && device.rates[1].fragmentSize.height == 2);
    ck_assert(device.density_features.fragmentDensityMap && !device.density_features.fragmentDensityMapDynamic);
    ck_assert_uint_eq(device.density_properties.minFragmentDensityTexelSize.height, 32);
    ck_assert(device.choices.input_clamp == VRS_INPUT_CLAMP_NONE && device.choices.density_filter_radius == 2);
}
END_TEST

START_TEST(a_file_changes_only_what_it_names_in_its_base) {
    VrsRateDevice expected = open_device("intel-arc");
    expected.rate_properties.fragmentShadingRateWithShaderSampleMask = VK_TRUE;
    expected.choices.prefers_tall = true;
    const VrsRateDevice device =
        parse_device("\xef\xbb\xbf" HEAD "\"base\": \"intel-arc\",\r\n\"choices\": {\"prefersTall\": true},\r\n"
                     "\"properties\": {\"fragmentShadingRateWithShaderSampleMask\": true}}\r\n");
    ck_assert_mem_eq(&device, &expected, sizeof device);
}
END_TEST

/* The values are those of the table "Required Limits". */
START_TEST(a_feature_without_limits_gets_the_least_that_are_required) {
    const VrsRateDevice device = parse_device(
        "{\"capabilities\": {\"features\": {\"pipelineFragmentShadingRate\": true, \"attachmentFragmentShadingRate\": true,"
        "\"minFragmentShadingRateAttachmentTexelSize\": {\"width\": 16, \"height\": 4}}}}");
    const VkPhysicalDeviceFragmentShadingRatePropertiesKHR *limits = &device.rate_properties;
    ck_assert(limits->maxFragmentSize.width == 2 && limits->maxFragmentSize.height == 2);
    ck_assert_uint_eq(limits->maxFragmentShadingRateCoverageSamples, 16);
    ck_assert_uint_eq(limits->maxFragmentShadingRateRasterizationSamples, VK_SAMPLE_COUNT_4_BIT);
    ck_assert_uint_eq(limits->maxFragmentShadingRateAttachmentTexelSize.width, 16);
    ck_assert_uint_eq(limits->maxFragmentShadingRateAttachmentTexelSize.height, 8);
    ck_assert_uint_eq(device.rate_count, 4);
}

START_TEST(an_export_without_a_device_name_takes_its_label) {
    static const char text[] =
        "{\"capabilities\": {\"features\": {}}, \"profiles\": {\"VP_A\": {\"label\": \"Card 9\"}}}";
    VrsProfile *profile = vrs_profile_parse(text, strlen(text), "text", NULL);
    ck_assert_str_eq(vrs_profile_name(profile), "Card 9");
    vrs_profile_free(profile);
}

static const char *const refusals[][2] = {
    {"{\n  \"profileVersion\": 1,\n}", "text:3:1: invalid JSON"},
    {"\xff\xfe{", "UTF-16"},
    {"[]", "JSON object"},
    {"{}", "is not a profile"},
    {"{\"capabilities\": {}}", "holds no device"},
    {"{\"profileVersion\": 2}", "2 is newer"},
    {"{\"profileVersion\": \"1\"}", "must be 1"},
    {HEAD "\"choises\": {}}", "did you mean \"choices\""},
    {HEAD "\"base\": \"nvidai\"}", "did you mean \"nvidia\""},
    {HEAD "\"name\": 3}", "name: must be text"},
    {HEAD "\"features\": []}", "features: must be an object"},
    {HEAD "\"features\": {\"fragmentDensityMp\": true}}", "did you mean \"fragmentDensityMap\""},
    {HEAD "\"features\": {\"transposes\": true}}", "belongs in \"choices\""},
    {HEAD "\"features\": {\"fragmentDensityMap\": 1}}", "features: fragmentDensityMap: must be true or false"},
    {HEAD
     "\"base\": \"nvidia\", \"properties\": {\"minFragmentShadingRateAttachmentTexelSize\": {\"width\": 12, \"height\": 8}}}",
     "minFragmentShadingRateAttachmentTexelSize (12x8)"},
    {HEAD "\"properties\": {\"maxFragmentSize\": [4, 4]}}", "maxFragmentSize: must be {\"width\""},
    {HEAD "\"properties\": {\"subPixelPrecisionBits\": 1.5}}", "whole number"},
    {HEAD "\"choices\": {\"inputClamp\": \"some\"}}", "\"firstResult\""},
    {HEAD "\"rates\": {\"8x8\": [1]}}", "rates: \"8x8\" is not a size"},
    {HEAD "\"rates\": {\"2x2\": [3]}}", "rates: 2x2: must be a list of sample counts"},
};

START_TEST(refuses_a_bad_file_and_says_why) {
    VrsError error;
    ck_assert_ptr_null(vrs_profile_parse(refusals[_i][0], strlen(refusals[_i][0]), "text", &error));
    ck_assert_msg(strstr(error.message, refusals[_i][1]), "%s", error.message);
}
END_TEST

START_TEST(the_variable_names_the_default) {
    unsetenv("VRSREF_PROFILE");
    ck_assert_uint_eq(open_device(NULL).rate_count, 9);
    setenv("VRSREF_PROFILE", "amd-rdna3", 1);
    ck_assert_uint_eq(open_device(NULL).rate_count, 4);
    setenv("VRSREF_PROFILE", "amd", 1);
    VrsError error;
    ck_assert_ptr_null(vrs_profile_open(NULL, &error));
    ck_assert_str_eq(error.message,
                     "VRSREF_PROFILE: \"amd\" is neither a built-in profile nor a file; did you mean \"amd-rdna3\"?");
    unsetenv("VRSREF_PROFILE");
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, built_ins_survive_json, 0, BUILT_IN_PROFILES + 1); /* the last has no rates */
    ;
    tcase_add_loop_test(tests, built_in_rate_lists_are_valid_and_within_the_reference, 0, BUILT_IN_PROFILES);
    tcase_add_test(tests, nvidia_is_what_the_gpu_reported);
    tcase_add_test(tests, opens_format_1);
    tcase_add_test(tests, a_file_changes_only_what_it_names_in_its_base);
    tcase_add_loop_test(tests, refuses_a_bad_file_and_says_why, 0, VRS_COUNT(refusals));
    tcase_add_test(tests, a_feature_without_limits_gets_the_least_that_are_required);
    tcase_add_test(tests, an_export_without_a_device_name_takes_its_label);
    tcase_add_test(tests, the_variable_names_the_default);
}
