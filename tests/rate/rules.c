/* Single rules, with results worked out from the specification. */
#include "base/util.h"
#include "helpers.h"

static VrsRateQuery query_of(const char *pipeline, const char *primitive, const char *attachment, uint32_t op0,
                             uint32_t op1, uint32_t samples) {
    const char *const names[] = {pipeline, primitive, attachment};
    uint32_t codes[3];
    bool enums = false;
    for (int i = 0; i < 3; i++) {
        VrsRate rate;
        ck_assert(vrs_rate_parse(names[i], &rate));
        codes[i] = vrs_rate_code(rate);
        enums |= rate.invocations != 1;
    }
    return make_query(codes, (uint32_t[]){op0, op1}, samples, enums);
}

static VrsRateQuery pipeline_only(const char *rate, uint32_t samples) {
    return query_of(rate, "1x1", "1x1", KEEP, KEEP, samples);
}

static VrsRateDecision expect(const VrsRateDevice *device, VrsRateQuery query, const char *rate) {
    VrsRateDecision decision;
    vrs_rate_decide(device, &query, &decision);
    const VrsRateName name = vrs_rate_name(decision.rate);
    ck_assert_str_eq(name.text, rate);
    return decision;
}

static const struct {
    const char *profile, *pipeline, *primitive, *attachment;
    uint32_t op0, op1, samples;
    const char *rate, *legal;
} cases[] = {
    {"reference", "2x4", "4x1", "1x2", KEEP, KEEP, 1, "2x4", "2x4"},
    {"reference", "2x4", "4x1", "1x2", REPLACE, KEEP, 1, "4x1", "4x1"},
    {"reference", "2x4", "4x1", "1x2", KEEP, REPLACE, 1, "1x2", "1x2"},
    {"reference", "2x4", "4x1", "1x2", MIN, MAX, 1, "2x2", "2x2"},
    {"reference", "2x4", "4x1", "1x2", MAX, MIN, 1, "1x2", "1x2"},
    {"reference", "2x1", "1x2", "2x1", MUL, MUL, 1, "4x2", "4x2"},
    {"reference", "4x4", "4x4", "4x4", MUL, MUL, 1, "4x4", "4x4"},
    /* Clamping: the largest area, then the squarest, then either. */
    {"reference", "4x4", "1x1", "1x1", KEEP, KEEP, 4, "4x2", "2x4 4x2"},
    {"reference", "4x4", "1x1", "1x1", KEEP, KEEP, 8, "2x2", "2x2"},
    {"reference", "4x4", "1x1", "1x1", KEEP, KEEP, 16, "2x1", "1x2 2x1"},
    {"amd-rdna3", "4x1", "1x1", "1x1", KEEP, KEEP, 1, "2x1", "1x2 2x1"},
    {"amd-rdna3", "2x2", "1x1", "1x1", KEEP, KEEP, 8, "2x2", "2x2"},
    {"intel-arc", "2x2", "1x1", "1x1", KEEP, KEEP, 8, "1x1", "1x1"},
    {"adreno-7xx", "2x4", "1x1", "1x1", KEEP, KEEP, 1, "2x2", "2x2 4x2"},
    /* Whether the inputs are clamped: 4x1 is 2x1 to the combiner, or stays. */
    {"intel-arc", "4x1", "1x2", "1x1", MAX, KEEP, 1, "2x2", "1x2 2x2"},
    {"nvidia", "4x1", "1x2", "1x1", MAX, KEEP, 1, "4x2", "1x2 2x2 4x2"},
    /* Enums. */
    {"reference", "2x2", "1x1x4", "1x1", MIN, KEEP, 8, "1x1x4", "1x1x4"},
    {"reference", "2x2", "1x1x4", "1x1", MAX, KEEP, 8, "2x2", "2x2"},
    {"reference", "1x1x2", "1x1x4", "1x1", MUL, KEEP, 8, "1x1x8", "1x1x8"},
    {"reference", "1x1x16", "1x1", "1x1", KEEP, KEEP, 2, "1x1x2", "1x1x2"},
    {"reference", "2x2", "none", "2x2", MAX, MIN, 1, "none", "none"},
    {"reference", "none", "2x1", "none", REPLACE, KEEP, 1, "2x1", "2x1"},
    {"reference", "2x2", "1x1x2", "1x1", MUL, KEEP, 4, "2x1", "1x1 1x2 2x1"},
};

START_TEST(decides_and_lists_the_legal_rates) {
    const VrsRateDevice device = device_named(cases[_i].profile);
    const VrsRateQuery query = query_of(cases[_i].pipeline, cases[_i].primitive, cases[_i].attachment, cases[_i].op0,
                                        cases[_i].op1, cases[_i].samples);
    expect(&device, query, cases[_i].rate);
    ck_assert_str_eq(set_names(vrs_rate_legal(&device, &query)), cases[_i].legal);
}
END_TEST

START_TEST(follows_the_choices_of_the_profile) {
    VrsRateDevice device = device_named("reference");
    device.choices.prefers_tall = true;
    expect(&device, pipeline_only("4x4", 4), "2x4");
    device = device_named("adreno-7xx");
    device.choices.transposes = true;
    expect(&device, pipeline_only("2x4", 1), "4x2");
    expect(&device, pipeline_only("1x2", 1), "1x2");
    device = device_named("intel-arc");
    device.choices.input_clamp = VRS_INPUT_CLAMP_NONE;
    expect(&device, query_of("4x1", "1x2", "1x1", MAX, KEEP, 1), "4x2");
}
END_TEST

START_TEST(a_loose_multiply_makes_two_of_one_and_one) {
    VrsRateDevice device = device_named("reference");
    expect(&device, query_of("1x2", "1x1", "1x1", MUL, KEEP, 1), "1x2");
    device.rate_properties.fragmentShadingRateStrictMultiplyCombiner = VK_FALSE;
    expect(&device, query_of("1x2", "1x1", "1x1", MUL, KEEP, 1), "2x2");
    expect(&device, query_of("1x1", "1x1", "1x2", MUL, MUL, 1), "2x4");
}
END_TEST

START_TEST(the_type_selects_one_pipeline_struct) {
    const VrsRateDevice device = device_named("reference");
    ck_assert(expect(&device, (VrsRateQuery){0}, "1x1").steps[0].absent);
    VrsRateQuery query = {.size_state.fragmentSize = {2, 1},
                          .enum_state.shadingRate = VK_FRAGMENT_SHADING_RATE_1_INVOCATION_PER_2X4_PIXELS_NV,
                          .enum_state.combinerOps = {VK_FRAGMENT_SHADING_RATE_COMBINER_OP_MAX_KHR},
                          .has_primitive = true,
                          .primitive = 8};
    expect(&device, query, "2x1");
    query.enum_state.shadingRateType = VK_FRAGMENT_SHADING_RATE_TYPE_ENUMS_NV;
    expect(&device, query, "4x4");
}
END_TEST

#define PROPERTY(name) offsetof(VkPhysicalDeviceFragmentShadingRatePropertiesKHR, fragmentShadingRateWith##name)
static const struct {
    VrsRateCondition condition;
    size_t property;
} conditions[] = {
    {VRS_CONDITION_SAMPLE_MASK, PROPERTY(SampleMask)},
    {VRS_CONDITION_SHADER_SAMPLE_MASK, PROPERTY(ShaderSampleMask)},
    {VRS_CONDITION_DEPTH_STENCIL_WRITE, PROPERTY(ShaderDepthStencilWrites)},
    {VRS_CONDITION_CONSERVATIVE, PROPERTY(ConservativeRasterization)},
    {VRS_CONDITION_INTERLOCK, PROPERTY(FragmentShaderInterlock)},
    {VRS_CONDITION_SAMPLE_LOCATIONS, PROPERTY(CustomSampleLocations)},
};

START_TEST(a_condition_forces_1x1_only_without_its_own_property) {
    VrsRateDevice device = device_named("reference");
    *(VkBool32 *)((char *)&device.rate_properties + conditions[_i].property) = VK_FALSE;
    for (int i = 0; i < (int)VRS_COUNT(conditions); i++) {
        VrsRateQuery query = pipeline_only("2x2", 4);
        query.conditions = conditions[i].condition;
        const char *rate = i == _i ? "1x1" : "2x2";
        ck_assert_int_eq(expect(&device, query, rate).forced, i == _i);
        ck_assert_str_eq(set_names(vrs_rate_legal(&device, &query)), rate);
    }
}
END_TEST

START_TEST(sample_shading_forces_1x1_and_sets_the_invocations) {
    const VrsRateDevice device = device_named("reference");
    VrsRateQuery query = pipeline_only("2x2", 8);
    query.conditions = VRS_CONDITION_SAMPLE_SHADING;
    expect(&device, query, "1x1");
    query.min_sample_shading = 0.25f;
    expect(&device, query, "1x1x2");
    query.min_sample_shading = 0.3f;
    ck_assert_uint_eq(expect(&device, query, "1x1x4").built_in, 0);
    ck_assert_str_eq(set_names(vrs_rate_legal(&device, &query)), "1x1x4 1x1x8");
    query.conditions = VRS_CONDITION_SAMPLE_BUILT_IN;
    expect(&device, query, "1x1x8");

    query.supersample_rates = query.no_invocation_rates = true;
    ck_assert_uint_eq(expect(&device, query, "1x1x8").built_in, VK_FRAGMENT_SHADING_RATE_8_INVOCATIONS_PER_PIXEL_NV);
    query = pipeline_only("none", 8);
    query.conditions = VRS_CONDITION_SAMPLE_BUILT_IN;
    expect(&device, query, "none");
}
END_TEST

/* As measured on an H200, with a shader that reads SampleId. */
START_TEST(nvidia_draws_none_per_sample_only_at_a_dynamic_rate) {
    const VrsRateDevice nvidia = device_named("nvidia"), reference = device_named("reference");
    VrsRateQuery query = pipeline_only("none", 8);
    query.conditions = VRS_CONDITION_SAMPLE_BUILT_IN;
    expect(&nvidia, query, "none");
    query.dynamic = true;
    ck_assert(expect(&nvidia, query, "1x1x8").forced);
    expect(&reference, query, "none");
    ck_assert_str_eq(set_names(vrs_rate_legal(&reference, &query)), "1x1x8 none");
    ck_assert_str_eq(set_names(vrs_rate_legal(&nvidia, &query)), "1x1x8 none");
    query.conditions = 0;
    expect(&nvidia, query, "none");
}
END_TEST

START_TEST(an_illegal_texel_is_clamped_and_flagged_if_it_counts) {
    const VrsRateDevice device = device_named("reference");
    VrsRateQuery query = query_of("1x1", "1x1", "1x1", KEEP, REPLACE, 1);
    query.attachment = 12; /* 8x1 */
    ck_assert(expect(&device, query, "4x1").illegal);
    query.attachment = 0x15; /* only the low four bits are read */
    ck_assert(!expect(&device, query, "2x2").illegal);
    ck_assert_str_eq(set_names(vrs_rate_legal(&device, &query)), "2x2");
    query.supersample_rates = true; /* but an enum is the whole value */
    ck_assert(expect(&device, query, "2x2").illegal);
    query.attachment = 15; /* without noInvocationFragmentShadingRates */
    ck_assert(expect(&device, query, "none").illegal);
    query.size_state.combinerOps[1] = VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR;
    ck_assert(!expect(&device, query, "1x1").illegal);
}
END_TEST

static const struct {
    uint32_t primitive, attachment, op0, op1;
    bool supersample, no_invocation, illegal;
} values[] = {
    {0x15, 0, REPLACE, KEEP, .illegal = true}, /* unlike a texel, it may have no other bits */
    {0x15, 0, KEEP, KEEP},
    {0x15, 0, MAX, REPLACE},
    {3, 0, MAX, MAX, .illegal = true},  /* 1x8 */
    {0, 7, KEEP, MIN, .illegal = true}, /* 2x8 */
    {0, 12, KEEP, REPLACE, .supersample = true},
    {0, 12, KEEP, REPLACE, .no_invocation = true, .illegal = true},
    {0, 15, KEEP, REPLACE, .no_invocation = true},
};

START_TEST(a_forbidden_value_that_counts_makes_any_rate_legal) {
    const VrsRateDevice device = device_named("reference");
    VrsRateQuery query = make_query((uint32_t[]){0, values[_i].primitive, values[_i].attachment},
                                    (uint32_t[]){values[_i].op0, values[_i].op1}, 1, false);
    query.supersample_rates = values[_i].supersample;
    query.no_invocation_rates = values[_i].no_invocation;
    VrsRateDecision decision;
    vrs_rate_decide(&device, &query, &decision);
    ck_assert_int_eq(decision.illegal, values[_i].illegal);
    ck_assert_int_eq(__builtin_popcount(vrs_rate_legal(&device, &query)), values[_i].illegal ? 14 : 1);
}
END_TEST

START_TEST(a_pipeline_size_has_sides_of_1_2_or_4) {
    const VrsRateDevice device = device_named("reference");
    ck_assert(expect(&device, (VrsRateQuery){.size_state.fragmentSize = {3, 2}}, "2x2").illegal);
    ck_assert(expect(&device, (VrsRateQuery){.size_state.fragmentSize = {2, 8}}, "2x4").illegal);
}
END_TEST

START_TEST(the_device_limits_the_invocations) {
    VrsRateDevice device = device_named("reference");
    device.enum_properties.maxFragmentShadingRateInvocationCount = VK_SAMPLE_COUNT_4_BIT;
    const VrsRateQuery query = query_of("1x1", "1x1", "1x1x16", KEEP, REPLACE, 8);
    expect(&device, query, "1x1x4");
    ck_assert_str_eq(set_names(vrs_rate_legal(&device, &query)), "1x1x4");
}
END_TEST

static const struct {
    const char *pipeline;
    uint32_t conditions, open;
    const char *rate, *legal;
} uses[] = {
    {"2x2", VRS_CONDITION_SAMPLE_INPUT, 0, "1x1x4", "2x2 1x1x4"},
    {"2x2", 0, VRS_CONDITION_SAMPLE_INPUT, "2x2", "2x2 1x1x4"},
    {"2x2", VRS_CONDITION_SAMPLE_INPUT | VRS_CONDITION_SAMPLE_BUILT_IN, 0, "1x1x4", "1x1x4"},
    {"2x2", VRS_CONDITION_DEPTH_STENCIL_WRITE, 0, "1x1", "1x1"},
    {"2x2", VRS_CONDITION_DEPTH_STENCIL_WRITE, VRS_CONDITION_DEPTH_STENCIL_WRITE, "1x1", "1x1 2x2"},
    {"1x1x2", VRS_CONDITION_DEPTH_STENCIL_WRITE, 0, "1x1x2", "1x1 1x1x2"},
};

START_TEST(some_conditions_leave_a_driver_free) {
    VrsRateDevice device = device_named("reference");
    device.rate_properties.fragmentShadingRateWithShaderDepthStencilWrites = VK_FALSE;
    VrsRateQuery query = pipeline_only(uses[_i].pipeline, 4);
    query.conditions = uses[_i].conditions;
    query.open_conditions = uses[_i].open;
    expect(&device, query, uses[_i].rate);
    ck_assert_str_eq(set_names(vrs_rate_legal(&device, &query)), uses[_i].legal);
}
END_TEST

START_TEST(a_forced_size_may_keep_any_legal_count) {
    VrsRateDevice forcing = device_named("reference");
    forcing.rate_properties.fragmentShadingRateWithSampleMask = VK_FALSE;
    VrsRateQuery query = query_of("1x1x8", "2x1", "1x1", MUL, KEEP, 8);
    query.conditions = VRS_CONDITION_SAMPLE_MASK;
    ck_assert_str_eq(set_names(vrs_rate_legal(&forcing, &query)), "1x1 1x1x2 1x1x4");
}
END_TEST

START_TEST(only_a_clamp_that_shows_counts_as_one) {
    const VrsRateDevice device = device_named("amd-rdna3");
    ck_assert(expect(&device, pipeline_only("4x4", 1), "2x2").clamped);
    ck_assert(!expect(&device, query_of("4x4", "2x1", "1x1", MIN, KEEP, 1), "2x1").clamped);
}
END_TEST

START_TEST(refuses_what_is_no_rate) {
    static const char *const names[] = {"", "2", "3x3", "8x1", "2x2x2", "1x1x32", "2X2", "2x2 ", "0x0"};
    VrsRate rate;
    for (size_t i = 0; i < VRS_COUNT(names); i++)
        ck_assert_msg(!vrs_rate_parse(names[i], &rate), "%s", names[i]);
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, decides_and_lists_the_legal_rates, 0, VRS_COUNT(cases));
    tcase_add_test(tests, follows_the_choices_of_the_profile);
    tcase_add_test(tests, a_loose_multiply_makes_two_of_one_and_one);
    tcase_add_test(tests, the_type_selects_one_pipeline_struct);
    tcase_add_loop_test(tests, a_condition_forces_1x1_only_without_its_own_property, 0, VRS_COUNT(conditions));
    tcase_add_test(tests, sample_shading_forces_1x1_and_sets_the_invocations);
    tcase_add_test(tests, nvidia_draws_none_per_sample_only_at_a_dynamic_rate);
    tcase_add_test(tests, an_illegal_texel_is_clamped_and_flagged_if_it_counts);
    tcase_add_loop_test(tests, a_forbidden_value_that_counts_makes_any_rate_legal, 0, VRS_COUNT(values));
    tcase_add_test(tests, a_pipeline_size_has_sides_of_1_2_or_4);
    tcase_add_test(tests, the_device_limits_the_invocations);
    tcase_add_loop_test(tests, some_conditions_leave_a_driver_free, 0, VRS_COUNT(uses));
    tcase_add_test(tests, a_forced_size_may_keep_any_legal_count);
    tcase_add_test(tests, only_a_clamp_that_shows_counts_as_one);
    tcase_add_test(tests, refuses_what_is_no_rate);
}
