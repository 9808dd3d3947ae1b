/* What must hold for any device and any query, on seeded random ones. */
#include "helpers.h"
#include "rate/rules.h"

enum { ROUNDS = 20000, BUILT_IN_PROFILES = 6 };

/* ck_assert reports to the parent process even on success, which is too slow for these loops. */
#define REQUIRE(condition) ((condition) ? (void)0 : ck_abort_msg("round %d: %s", round, #condition))

static VrsRateChoices random_choices(uint64_t *seed, const VrsRateDevice *device) {
    return (VrsRateChoices){.input_clamp = device->clamps_combiner_inputs ? VRS_INPUT_CLAMP_ALL : test_random(seed) % 3,
                            .transposes = test_random(seed) & 1,
                            .prefers_tall = test_random(seed) & 1,
                            .forces_dynamic_none = test_random(seed) & 1};
}

static VrsRateDevice random_device(uint64_t *seed, VrsRateDevice device) {
    for (uint32_t i = 0; i + 1 < device.rate_count; i++)
        if (test_random(seed) % 4 == 0)
            device.rates[i].sampleCounts = test_random(seed);
    device.rate_properties.fragmentShadingRateStrictMultiplyCombiner = test_random(seed) % 4 != 0;
    device.clamps_combiner_inputs = test_random(seed) & 1;
    device.choices = random_choices(seed, &device);
    return device;
}

static VrsRateQuery random_query(uint64_t *seed) {
    const bool enums = test_random(seed) & 1;
    uint32_t codes[3], ops[2];
    for (int i = 0; i < 3; i++)
        do
            codes[i] = test_random(seed) % VRS_RATE_CODE_COUNT;
        while (!((enums ? VRS_ALL_RATES : VRS_ALL_SIZES) >> codes[i] & 1));
    for (int i = 0; i < 2; i++)
        ops[i] = test_random(seed) % COMBINER_COUNT;
    VrsRateQuery query = make_query(codes, ops, 1u << test_random(seed) % 5, enums);
    query.conditions = test_random(seed) % 4 ? 0 : 1u << test_random(seed) % 9;
    query.dynamic = test_random(seed) & 1;
    query.min_sample_shading = test_random_between(seed, 0, 1);
    return query;
}

static bool is_supported(const VrsRateDevice *device, VrsRate rate, uint32_t samples) {
    if (rate.invocations != 1)
        return vrs_rate_area(rate) == 1 && rate.invocations <= samples;
    for (const VkPhysicalDeviceFragmentShadingRateKHR *listed = device->rates;
         listed < device->rates + device->rate_count; listed++)
        if (listed->fragmentSize.width == rate.width && listed->fragmentSize.height == rate.height)
            return listed->sampleCounts & samples;
    return false;
}

/* Each step starts from the results that the earlier ones left, and one result remains. */
static bool steps_connect(const VrsRateDecision *decision) {
    VrsRate stack[VRS_MAX_RATE_STEPS];
    int depth = 0;
    for (const VrsRateStep *step = decision->steps; step < decision->steps + decision->step_count; step++) {
        if (step->kind == VRS_STEP_COMBINE && (depth == 0 || !vrs_rate_equal(stack[--depth], step->right)))
            return false;
        if (step->kind > VRS_STEP_ATTACHMENT && (depth == 0 || !vrs_rate_equal(stack[--depth], step->input)))
            return false;
        stack[depth++] = step->result;
    }
    return depth == 1 && vrs_rate_equal(stack[0], decision->rate);
}

START_TEST(decisions_are_supported_recorded_and_legal_under_any_choices) {
    const VrsRateDevice base = device_named(vrs_profile_builtin_name(_i));
    uint64_t seed = _i;
    for (int round = 0; round < ROUNDS; round++) {
        VrsRateDevice device = random_device(&seed, base);
        const VrsRateQuery query = random_query(&seed);
        const VrsRateSet legal = vrs_rate_legal(&device, &query);
        for (uint32_t code = 0; code < VRS_RATE_CODE_COUNT; code++)
            REQUIRE(!(legal >> code & 1) || is_supported(&device, vrs_rate_decode(code, true), query.samples));

        device.choices = random_choices(&seed, &device);
        VrsRateDecision decision;
        vrs_rate_decide(&device, &query, &decision);
        REQUIRE(is_supported(&device, decision.rate, query.samples));
        REQUIRE(legal & vrs_rate_bit(decision.rate));
        REQUIRE(steps_connect(&decision));
        REQUIRE(!decision.illegal);
    }
}
END_TEST

START_TEST(any_bits_give_a_supported_rate) {
    const VrsRateDevice device = device_named("nvidia");
    VrsRateDevice other = device;
    other.choices = (VrsRateChoices){.transposes = true, .prefers_tall = true};
    other.clamps_combiner_inputs = VK_FALSE;
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        VrsRateQuery query = random_query(&seed);
        query.size_state.fragmentSize = (VkExtent2D){test_random(&seed) >> round % 32, test_random(&seed) % 9};
        query.size_state.combinerOps[1] = query.enum_state.combinerOps[0] = test_random(&seed) % 7;
        query.enum_state.shadingRate = test_random(&seed) % 40;
        query.primitive = test_random(&seed);
        query.attachment = test_random(&seed) % 20;
        query.conditions = test_random(&seed) >> round % 32;
        VrsRateDecision decision;
        vrs_rate_decide(&device, &query, &decision);
        REQUIRE(is_supported(&device, decision.rate, query.samples));
        /* A device's own rate always counts as legal, so one with other choices is asked. */
        REQUIRE(vrs_rate_legal(&other, &query) & vrs_rate_bit(decision.rate));
        REQUIRE(steps_connect(&decision));
    }
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, decisions_are_supported_recorded_and_legal_under_any_choices, 0, BUILT_IN_PROFILES);
    tcase_add_test(tests, any_bits_give_a_supported_rate);
}
