/* Warnings about invalid usage, which a live program can commit but the player refuses before the driver sees it. */
#include "raster/observers/warnings.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>
#include <vrsref/profile.h>

static char reported[1024];

static void remember(void *user, const VrsWarning *warning) {
    const size_t length = strlen(reported);
    snprintf(reported + length, sizeof reported - length, "%s;", warning->id);
}

/* 32x32 pixels under a rate image of 2x2 texels. */
static VrsPassInfo valid_pass(void) {
    static uint8_t texels[16] = {5, 5, 5, 5};
    return (VrsPassInfo){
        .area.extent = {32, 32},
        .layers = 1,
        .rate_attachment = {texels, VK_FORMAT_R8_UINT, 2, 2, 1, 1, 1, .row_pitch = 2, .layer_pitch = 4},
        .rate_texel_size = {16, 16}};
}

static const char *warnings_of(VrsPassInfo pass) {
    VrsProfile *profile = vrs_profile_open("reference", NULL);
    pass.device = vrs_profile_rate_device(profile);
    reported[0] = '\0';
    VrsWarner warner = {&pass, remember};
    vrs_warn_about_pass(&warner);
    vrs_warn_about_draw(&warner, &(VrsDrawFacts){.number = 1});
    vrs_profile_free(profile);
    return reported;
}

START_TEST(a_rate_image_too_small) {
    VrsPassInfo pass = valid_pass();
    ck_assert_str_eq(warnings_of(pass), "");
    pass.area.offset.y = 1;
    ck_assert_str_eq(warnings_of(pass), "rate-image-too-small;");
}
END_TEST

START_TEST(a_rate_image_with_too_few_layers) {
    VrsPassInfo pass = valid_pass();
    pass.view_mask = 7;
    ck_assert_str_eq(warnings_of(pass), "");
    pass.rate_attachment.layers = 2;
    ck_assert_str_eq(warnings_of(pass), "rate-image-too-small;");
}
END_TEST

START_TEST(a_rate_image_that_is_a_colour_attachment) {
    VrsPassInfo pass = valid_pass();
    pass.color_count = 2;
    pass.colors[1].surface = pass.rate_attachment;
    ck_assert_str_eq(warnings_of(pass), "rate-image-is-color;");
}
END_TEST

START_TEST(a_pipeline_without_its_flag) {
    VrsPassInfo pass = valid_pass();
    pass.dynamic_rendering = true;
    ck_assert_str_eq(warnings_of(pass), "pipeline-flag-missing;");
    static const float halves[1][2] = {{0.5f, 0.5f}};
    pass.rate_attachment = (VrsSurface){0};
    pass.density = (VrsDensityMap){halves, 1, 1, 1, {32, 32}};
    ck_assert_str_eq(warnings_of(pass), "pipeline-flag-missing;");
    pass.dynamic_rendering = false;
    ck_assert_str_eq(warnings_of(pass), "");
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, a_rate_image_too_small);
    tcase_add_test(tests, a_rate_image_with_too_few_layers);
    tcase_add_test(tests, a_rate_image_that_is_a_colour_attachment);
    tcase_add_test(tests, a_pipeline_without_its_flag);
}
