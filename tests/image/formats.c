/* Conversion of texels, against the formulas of the chapters "Fundamentals" and "Formats". */
#include "fixture.h"
#include "image/support.h"

#include <math.h>
#include <string.h>

static VkClearColorValue decode(VkFormat format, uint64_t packed) {
    VkClearColorValue value;
    vrs_format_decode_one(vrs_format(format), &packed, &value);
    return value;
}

static uint64_t encode(VkFormat format, VkClearColorValue value) {
    uint64_t packed = 0;
    vrs_format_encode_one(vrs_format(format), &value, &packed);
    return packed;
}

static uint64_t encode_red(VkFormat format, float red) {
    return encode(format, (VkClearColorValue){.float32 = {red}});
}

START_TEST(components_lie_where_the_names_say) {
    static const struct {
        VkFormat format;
        uint64_t packed;
        VkClearColorValue value;
    } cases[] = {
        {VK_FORMAT_R8G8B8A8_UNORM, 0xff663300, {{0, 0.2f, 0.4f, 1}}},
        {VK_FORMAT_B8G8R8A8_UNORM, 0xff663300, {{0.4f, 0.2f, 0, 1}}},
        {VK_FORMAT_A8B8G8R8_SNORM_PACK32, 0x7f00817f, {{1, -1, 0, 1}}},
        {VK_FORMAT_B8G8R8_SSCALED, 0x80ff05, {{-128, -1, 5, 1}}},
        {VK_FORMAT_R4G4_UNORM_PACK8, 0xf3, {{1, 0.2f, 0, 1}}},
        {VK_FORMAT_R4G4B4A4_UNORM_PACK16, 0xf360, {{1, 0.2f, 0.4f, 0}}},
        {VK_FORMAT_B4G4R4A4_UNORM_PACK16, 0xf360, {{0.4f, 0.2f, 1, 0}}},
        {VK_FORMAT_A4R4G4B4_UNORM_PACK16, 0xf360, {{0.2f, 0.4f, 0, 1}}},
        {VK_FORMAT_A4B4G4R4_UNORM_PACK16, 0xf360, {{0, 0.4f, 0.2f, 1}}},
        {VK_FORMAT_R5G6B5_UNORM_PACK16, 0xfaa0, {{1, 1.0f / 3, 0, 1}}},
        {VK_FORMAT_B5G6R5_UNORM_PACK16, 0xfaa0, {{0, 1.0f / 3, 1, 1}}},
        {VK_FORMAT_R5G5B5A1_UNORM_PACK16, 0xf841, {{1, 1.0f / 31, 0, 1}}},
        {VK_FORMAT_B5G5R5A1_UNORM_PACK16, 0xf840, {{0, 1.0f / 31, 1, 0}}},
        {VK_FORMAT_A1R5G5B5_UNORM_PACK16, 0xfc20, {{1, 1.0f / 31, 0, 1}}},
        {VK_FORMAT_A1B5G5R5_UNORM_PACK16_KHR, 0xfc20, {{0, 1.0f / 31, 1, 1}}},
        {VK_FORMAT_A8_UNORM_KHR, 0x33, {{0, 0, 0, 0.2f}}},
        {VK_FORMAT_A2R10G10B10_USCALED_PACK32, 0x80300801, {{3, 2, 1, 2}}},
        {VK_FORMAT_A2B10G10R10_SINT_PACK32, 0x80300bff, {.int32 = {-1, 2, 3, -2}}},
        {VK_FORMAT_R16G16_UINT, 0xffff0002, {.uint32 = {2, 65535, 0, 1}}},
        {VK_FORMAT_R16G16B16_SFLOAT, 0x7bffc0003c00, {{1, -2, 65504, 1}}},
        {VK_FORMAT_R32G32_SFLOAT, 0xc00000003f000000, {{0.5f, -2, 0, 1}}},
        {VK_FORMAT_B10G11R11_UFLOAT_PACK32, 0x802003c0 | 1 << 11, {{1, 2.03125f, 2, 1}}},
        {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, 16u << 27 | 64 << 18 | 128 << 9 | 256, {{1, 0.5f, 0.25f, 1}}},
        {VK_FORMAT_X8_D24_UNORM_PACK32, 0xffffff, {{1, 0, 0, 1}}},
    };
    for (size_t n = 0; n < VRS_COUNT(cases); n++) {
        ck_assert_mem_eq(decode(cases[n].format, cases[n].packed).uint32, cases[n].value.uint32, 16);
        ck_assert_uint_eq(encode(cases[n].format, cases[n].value), cases[n].packed);
    }
}

START_TEST(normalized_codes_are_exact_quotients_and_come_back) {
    int wrong = 0;
    for (int code = 0; code <= UINT16_MAX; code++) {
        float unorm = decode(VK_FORMAT_R16_UNORM, code).float32[0],
              snorm = decode(VK_FORMAT_R16_SNORM, code).float32[0];
        wrong += unorm != (float)(code / 65535.0) || snorm != (float)fmax((int16_t)code / 32767.0, -1);
        wrong += encode_red(VK_FORMAT_R16_UNORM, unorm) != (uint64_t)code;
        wrong += encode_red(VK_FORMAT_R16_SNORM, snorm) != (uint64_t)(code == 0x8000 ? 0x8001 : code);
        wrong += decode(VK_FORMAT_R8_UNORM, code).float32[0] != (float)(code % 256 / 255.0);
        uint64_t depth = (uint64_t)code * 256 + code % 256;
        wrong += encode(VK_FORMAT_X8_D24_UNORM_PACK32, decode(VK_FORMAT_X8_D24_UNORM_PACK32, depth)) != depth;
    }
    ck_assert_int_eq(wrong, 0);
}

START_TEST(srgb_follows_its_curve) {
    for (int code = 0; code < 256; code++) {
        double x = code / 255.0, exact = x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
        VkClearColorValue value = decode(VK_FORMAT_R8G8B8A8_SRGB, code * 0x01010101u);
        ck_assert_double_le(fabs(value.float32[0] - exact), 1.1e-5 * exact);
        ck_assert_float_eq(value.float32[3], (float)x);
        ck_assert_uint_eq(encode(VK_FORMAT_R8G8B8A8_SRGB, value), code * 0x01010101u);
    }
    ck_assert_float_eq(decode(VK_FORMAT_R8_SRGB, 255).float32[0], 1);
    double worst = 0;
    for (int n = 0; n <= 100000; n++) {
        float x = powf((float)n / 100000, 2);
        double exact = x <= 0.0031308 ? x * 12.92 : 1.055 * pow(x, 1 / 2.4) - 0.055;
        worst = fmax(worst, fabs((double)encode_red(VK_FORMAT_R8_SRGB, x) - 255 * exact));
    }
    ck_assert_double_lt(worst, 0.51);
}

static float small_float(int code, int mantissa_bits) {
    int exponent = code >> mantissa_bits, mantissa = code & ((1 << mantissa_bits) - 1);
    return ldexpf((float)(exponent ? mantissa + (1 << mantissa_bits) : mantissa),
                  VRS_MAX(exponent, 1) - 15 - mantissa_bits);
}

START_TEST(small_floats_round_to_the_nearest_even) {
    VkFormat format = _i ? VK_FORMAT_R16_SFLOAT : VK_FORMAT_B10G11R11_UFLOAT_PACK32;
    int bits = _i ? 10 : 6, infinity = 31 << bits, wrong = 0;
    for (int code = 0; code + 1 < infinity; code++) {
        float middle = (small_float(code, bits) + small_float(code + 1, bits)) / 2;
        wrong += decode(format, code).float32[0] != small_float(code, bits);
        wrong += (int)encode_red(format, nextafterf(middle, 0)) != code;
        wrong += (int)encode_red(format, middle) != code + code % 2;
        wrong += (int)encode_red(format, nextafterf(middle, INFINITY)) != code + 1;
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_uint_eq(encode_red(format, INFINITY), infinity);
    ck_assert_uint_eq(encode_red(format, 1e9f), infinity - 1);
    ck_assert_uint_eq(encode_red(format, 65520), infinity - 1);
    ck_assert_uint_eq(encode_red(format, -1e9f), _i ? 0x8000 | (infinity - 1) : 0);
    ck_assert_uint_eq(encode_red(format, -INFINITY), _i ? 0x8000 | infinity : 0);
    ck_assert_uint_eq(encode_red(format, -0.0f), _i ? 0x8000 : 0);
    ck_assert_uint_eq(encode_red(format, -NAN), infinity | 1 << (bits - 1));
    ck_assert_float_nan(decode(format, infinity + 1).float32[0]);
}

START_TEST(values_out_of_range_are_clamped) {
    VkClearColorValue floats = {{NAN, -INFINITY, INFINITY, 7}};
    ck_assert_uint_eq(encode(VK_FORMAT_R8G8B8A8_UNORM, floats), 0xffff0000);
    ck_assert_uint_eq(encode(VK_FORMAT_R8G8B8A8_SRGB, floats), 0xffff0000);
    ck_assert_uint_eq(encode(VK_FORMAT_R8G8B8A8_SNORM, floats), 0x7f7f8100);
    ck_assert_uint_eq(encode(VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, floats), 0xfffc0000);
    ck_assert_uint_eq(encode_red(VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, 0.9999f), 16u << 27 | 256);
    ck_assert_uint_eq(encode_red(VK_FORMAT_B10G11R11_UFLOAT_PACK32, -1), 0);
    ck_assert_uint_eq(encode_red(VK_FORMAT_R32_SFLOAT, -NAN), 0x7fc00000);
    VkClearColorValue integers = {.int32 = {-200, 300, -1, 5}};
    ck_assert_uint_eq(encode(VK_FORMAT_R8G8B8A8_UINT, integers), 0x05ffffff);
    ck_assert_uint_eq(encode(VK_FORMAT_R8G8B8A8_SINT, integers), 0x05ff7f80);
    ck_assert_uint_eq(encode(VK_FORMAT_A2B10G10R10_SINT_PACK32, (VkClearColorValue){.int32 = {[3] = -31}}), 2u << 30);
}

static void convert_both_ways(VrsIsa isa, const VrsFormat *format, const VrsRow input[4], VrsRow output[8]) {
    VrsRow *words = output + 4;
    memset(output, 0, 8 * sizeof *output);
    vrs_format_decode(isa, format, input, (VrsRow *const[])VRS_FOUR_ROWS(output), VRS_LANES);
    vrs_format_encode(isa, format, (const VrsRow *const[])VRS_FOUR_ROWS(input), words, VRS_LANES);
}

START_TEST(every_instruction_set_converts_alike) {
    uint64_t seed = 1;
    for (int n = 0; n < 20 * VK_FORMAT_BC1_RGB_UNORM_BLOCK; n++) {
        const VrsFormat *format = vrs_format(n % VK_FORMAT_BC1_RGB_UNORM_BLOCK);
        VrsRow input[4], expected[8], actual[8];
        if (!format)
            continue;
        for (int k = 0; k < 4 * VRS_LANES; k++)
            input[k % 4].u[k / 4] = test_extreme(&seed);
        convert_both_ways(VRS_ISA_SCALAR, format, input, expected);
        EACH_ISA (isa) {
            convert_both_ways(isa, format, input, actual);
            ck_assert_msg(!memcmp((void *)expected, (void *)actual, sizeof actual), "format %d on %s", format->format,
                          vrs_isa_name(isa));
        }
    }
}

START_TEST(features_fit_the_kind_of_format) {
    ck_assert_ptr_null(vrs_format(VK_FORMAT_UNDEFINED));
    ck_assert_ptr_null(vrs_format((VkFormat)-1));
    ck_assert(!vrs_format_image_features(VK_FORMAT_R64_SFLOAT));
    ck_assert(vrs_format_image_features(VK_FORMAT_B8G8R8A8_SRGB) & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT);
    ck_assert(!(vrs_format_image_features(VK_FORMAT_R8_UINT) & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT));
    ck_assert(vrs_format_buffer_features(VK_FORMAT_R32G32B32_SFLOAT) & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT);
    ck_assert(!vrs_format_buffer_features(VK_FORMAT_D32_SFLOAT));

    VkImageFormatProperties properties;
    VkPhysicalDeviceImageFormatInfo2 info = {
        .format = VK_FORMAT_R8G8B8A8_UNORM, .type = VK_IMAGE_TYPE_2D, .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    ck_assert_int_eq(vrs_image_format_properties(&info, &properties), VK_SUCCESS);
    ck_assert_uint_eq(properties.sampleCounts, 31);
    ck_assert_uint_eq(properties.maxMipLevels, 15);
    info.format = VK_FORMAT_BC7_UNORM_BLOCK;
    ck_assert_int_eq(vrs_image_format_properties(&info, &properties), VK_ERROR_FORMAT_NOT_SUPPORTED);
}

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, components_lie_where_the_names_say);
    tcase_add_test(tests, normalized_codes_are_exact_quotients_and_come_back);
    tcase_add_test(tests, srgb_follows_its_curve);
    tcase_add_loop_test(tests, small_floats_round_to_the_nearest_even, 0, 2);
    tcase_add_test(tests, values_out_of_range_are_clamped);
    tcase_add_test(tests, every_instruction_set_converts_alike);
    tcase_add_test(tests, features_fit_the_kind_of_format);
}
