/* Every rate that a correct driver could reach: the same steps as a decision, taken in every way allowed. */
#include "base/util.h"
#include "rate/rules.h"

/* Each of a rate's three factors is a power of two up to 128, and the invocations may also be 0. */
enum { FACTOR_COUNT = 8, MOST_RATES = FACTOR_COUNT * FACTOR_COUNT * (FACTOR_COUNT + 1) };

/* Unlike a VrsRateSet, this holds the large and mixed rates that arise between combiners. */
typedef struct Candidates {
    uint32_t count;
    uint64_t seen[FACTOR_COUNT + 1];
    VrsRate rates[MOST_RATES];
} Candidates;

static void add(Candidates *set, VrsRate rate) {
    uint64_t *word = &set->seen[rate.invocations ? vrs_log2(rate.invocations) : FACTOR_COUNT];
    const uint64_t bit = UINT64_C(1) << (vrs_log2(rate.width) * FACTOR_COUNT + vrs_log2(rate.height));
    if (!(*word & bit))
        set->rates[set->count++] = rate;
    *word |= bit;
}

/* "Combining the Fragment Shading Rates": step 1 of the clamp may keep transposed rates, and step 4 takes either. */
static VrsRateSet any_clamp(const VrsRateDevice *device, VrsRate rate, uint32_t samples) {
    return vrs_clamped_sizes(device, rate, samples, false) | vrs_clamped_sizes(device, rate, samples, true);
}

/* Adds each form in which a combiner may see `rate`: only fragmentShadingRateClampCombinerInputs makes the clamp of
 * its inputs a must. */
static void add_input(Candidates *set, const VrsRateDevice *device, VrsRate rate, uint32_t samples, bool is_result) {
    VrsRateSet sizes = any_clamp(device, rate, samples);
    if (!device->clamps_combiner_inputs) {
        add(set, rate);
        if (is_result)
            sizes |= any_clamp(device, rate, 1); /* VRS_INPUT_CLAMP_FIRST_RESULT */
    }
    for (; sizes; sizes &= sizes - 1) {
        const VrsRate size = vrs_rate_decode(__builtin_ctz(sizes), false);
        add(set, (VrsRate){size.width, size.height, rate.invocations});
        add(set, (VrsRate){size.width, size.height, VRS_MIN(rate.invocations, vrs_invocation_limit(device))});
    }
}

static bool is_mixed(VrsRate rate) {
    return vrs_rate_area(rate) > 1 && rate.invocations > 1;
}

/* "Extended Fragment Shading Rates": a rate with several pixels and several invocations may lose some of both, in no
 * set proportion. */
static void add_reductions(Candidates *set, VrsRate rate) {
    for (uint32_t width = 1; width <= rate.width; width *= 2)
        for (uint32_t height = 1; height <= rate.height; height *= 2)
            if (width * height < vrs_rate_area(rate))
                add(set, (VrsRate){width, height, 1});
    for (uint32_t invocations = 2; invocations < rate.invocations; invocations *= 2)
        add(set, (VrsRate){1, 1, invocations});
}

/* Replaces `left` by the results of combiner `slot`. */
static void combine_all(Candidates *left, const VrsRateDevice *device, const VrsRateInputs *inputs, uint32_t slot) {
    Candidates a = {0}, b = {0};
    for (uint32_t i = 0; i < left->count; i++)
        add_input(&a, device, left->rates[i], inputs->samples, slot > 0);
    add_input(&b, device, inputs->sources[slot + 1].result, inputs->samples, false);
    *left = (Candidates){0};
    for (uint32_t i = 0; i < a.count; i++)
        for (uint32_t j = 0; j < b.count; j++) {
            const VrsRate rate = vrs_combine(device, inputs->ops[slot], a.rates[i], b.rates[j]);
            add(left, rate);
            if (is_mixed(rate))
                add_reductions(left, rate);
        }
}

static VrsRateSet final_rates(const VrsRateDevice *device, const VrsRateInputs *inputs) {
    Candidates set = {0};
    add(&set, inputs->sources[VRS_STEP_PIPELINE].result);
    combine_all(&set, device, inputs, 0);
    combine_all(&set, device, inputs, 1);
    const uint32_t limit = VRS_MIN(inputs->samples, vrs_invocation_limit(device));
    VrsRateSet rates = 0;
    for (uint32_t i = 0; i < set.count; i++) {
        const VrsRate rate = set.rates[i];
        if (rate.invocations == 1)
            rates |= any_clamp(device, rate, inputs->samples);
        else if (!is_mixed(rate))
            rates |= vrs_rate_bit((VrsRate){1, 1, VRS_MIN(rate.invocations, limit)});
    }
    return rates;
}

/* "Combining the Fragment Shading Rates" sets the size to 1x1, which can be read to override the enums too, or not. */
static VrsRateSet forced_rates(VrsRateSet rates, const VrsRateQuery *query, uint32_t samples) {
    /* "Sample Shading" gives only the fewest invocations. */
    const uint32_t fewest = vrs_sample_shading_invocations(query, samples);
    VrsRateSet forced = (rates & vrs_rate_bit(VRS_RATE_NONE)) | vrs_rate_bit((VrsRate){1, 1, fewest});
    for (uint32_t count = fewest * 2; count <= samples; count *= 2)
        forced |= vrs_rate_bit((VrsRate){1, 1, count}) &
                  (query->conditions & VRS_SAMPLE_SHADING_CONDITIONS ? VRS_ALL_RATES : rates);
    return forced;
}

/* "Sample Shading": a Sample input may turn it on, and need not. For FragDepth, "Combining the Fragment Shading Rates"
 * says "declares", but fragmentShadingRateWithShaderDepthStencilWrites says "writing". */
static VrsRateSet under_any_conditions(const VrsRateDevice *device, VrsRateQuery query, VrsRateSet rates,
                                       uint32_t samples) {
    const uint32_t open = query.open_conditions | (query.conditions & VRS_CONDITION_SAMPLE_INPUT);
    const uint32_t certain = query.conditions & ~open;
    VrsRateSet legal = 0;
    /* Each open condition alone is enough: together they allow nothing that none of them does. */
    for (uint32_t left = open;; left &= left - 1) {
        query.conditions = certain | (left & -left);
        legal |= vrs_forcing_conditions(device, query.conditions) ? forced_rates(rates, &query, samples) : rates;
        if (!left)
            return legal;
    }
}

VrsRateSet vrs_rate_legal(const VrsRateDevice *device, const VrsRateQuery *query) {
    const VrsRateInputs inputs = vrs_rate_inputs(query);
    if (vrs_has_illegal_source(&inputs))
        return VRS_ALL_RATES;
    const VrsRateSet rates = under_any_conditions(device, *query, final_rates(device, &inputs), inputs.samples);
    /* A profile may describe a driver whose choices break the promise of its own properties. */
    VrsRateDecision own;
    vrs_rate_decide(device, query, &own);
    return rates | vrs_rate_bit(own.rate);
}
