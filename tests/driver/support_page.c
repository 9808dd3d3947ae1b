/* Holds docs/support.md against what the driver reports. Names of features and limits come from vulkaninfo. */
#include "gpu.h"

#include "base/file.h"
#include "support/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <vrsref/profile.h>

enum { NAME_BYTES = 256 };

/* The text under a heading. The caller frees it. */
static char *section(const char *title) {
    size_t size;
    char heading[NAME_BYTES], *page = vrs_read_file(VRS_SOURCE_DIR "/docs/support.md", SIZE_MAX / 2, &size, NULL);
    snprintf(heading, sizeof heading, "\n## %s\n", title);
    const char *start = strstr(page, heading);
    ck_assert_msg(start, "there is no section %s", title);
    const char *end = strstr(start + 1, "\n## ");
    char *text = strndup(start, end ? (size_t)(end - start) : size);
    free(page);
    return text;
}

static const char *find_name(const char *text, const char *name) {
    char quoted[NAME_BYTES + 2];
    snprintf(quoted, sizeof quoted, "`%s`", name);
    return strstr(text, quoted);
}

/* Copies the next name in backticks, and returns what follows it, or NULL. */
static const char *next_name(const char *text, char name[NAME_BYTES]) {
    text = strchr(text, '`');
    return text && sscanf(text, "`%255[^`]", name) == 1 ? text + strlen(name) + 2 : NULL;
}

/* A name in a table belongs to the profiles that its row lists; any other to all. */
static bool is_listed_for(const char *text, const char *name, const char *profile) {
    const char *row = find_name(text, name);
    if (!row)
        return false;
    while (row[-1] != '\n')
        row--;
    return *row != '|' || memmem(row, strcspn(row, "\n"), profile, strlen(profile));
}

START_TEST(extensions_are_those_of_each_profile) {
    const char *profile_name = vrs_profile_builtin_name(_i);
    VrsProfile *profile = vrs_profile_open(profile_name, NULL);
    Gpu gpu = {.profile = profile};
    gpu_open_instance(&gpu);
    static VkExtensionProperties offered[256];
    uint32_t of_instance = VRS_COUNT(offered) / 2, of_device = of_instance, listed = 0;
    gpu_check(&gpu, vk.EnumerateInstanceExtensionProperties(NULL, &of_instance, offered));
    gpu_check(&gpu, vk.EnumerateDeviceExtensionProperties(gpu.physical, NULL, &of_device, offered + of_instance));
    char name[NAME_BYTES], *text = section("Extensions");
    for (uint32_t i = 0; i < of_instance + of_device; i++)
        ck_assert_msg(is_listed_for(text, offered[i].extensionName, profile_name), "%s is missing for %s",
                      offered[i].extensionName, profile_name);
    for (const char *rest = text; (rest = next_name(rest, name));)
        listed += is_listed_for(text, name, profile_name);
    ck_assert_uint_eq(listed, of_instance + of_device);
    free(text);
    gpu_close(&gpu);
    vrs_profile_free(profile);
}

/* Lines of "name = value", of the sections whose titles match. */
static const char *report(const char *titles) {
    TestRun run = test_run(
        TEST_VRSREF " run --profile reference -- " TEST_SYSTEM_PROGRAM "vulkaninfo | "
                    "awk 'BEGIN { print \"\" } /^[^\\t=-]/ { on = /%s/ } on && $2 == \"=\" { print $1, $2, $3 }'",
        titles);
    test_expect(run, 0, " = ");
    return run.output;
}

static bool has_line(const char *lines, const char *name, const char *value) {
    char line[2 * NAME_BYTES + 8];
    snprintf(line, sizeof line, "\n%s = %s\n", name, value);
    return strstr(lines, line);
}

START_TEST(features_are_those_of_the_reference_profile) {
    const char *lines = report("^VkPhysicalDevice.*Features");
    char name[NAME_BYTES], value[NAME_BYTES], *supported = section("Features"), *lacking = section("Not supported");
    for (const char *line = lines; sscanf(line, "%255s = %255s", name, value) == 2; line = strchr(line + 1, '\n')) {
        bool offered = strcmp(value, "true") == 0;
        ck_assert_msg(offered == (find_name(supported, name) != NULL), "%s is %s", name, value);
        ck_assert_msg(offered != (find_name(lacking, name) != NULL), "%s is %s", name, value);
    }
    free(supported);
    free(lacking);
}

START_TEST(limits_have_their_values) {
    const char *lines = report("^VkPhysicalDevice.*(Limits|Properties)");
    char name[NAME_BYTES], value[NAME_BYTES], *text = section("Limits");
    int rows = 0;
    for (const char *rest = text; (rest = next_name(rest, name)); rows++) {
        ck_assert_int_eq(sscanf(rest, " | %255s", value), 1);
        ck_assert_msg(has_line(lines, name, value), "%s is not %s", name, value);
    }
    ck_assert_int_gt(rows, 10);
    free(text);
}

void vrs_add_tests(TCase *tests) {
    int profiles = 0;
    while (vrs_profile_builtin_name(profiles))
        profiles++;
    tcase_add_loop_test(tests, extensions_are_those_of_each_profile, 0, profiles);
    tcase_add_test(tests, features_are_those_of_the_reference_profile);
    tcase_add_test(tests, limits_have_their_values);
}
