#include "diff/faults.h"

#include "base/util.h"
#include "rate/rules.h"

#define OP(name) VK_FRAGMENT_SHADING_RATE_COMBINER_OP_##name##_KHR

enum {
    PIPELINE = 1 << VRS_STEP_PIPELINE,
    PRIMITIVE = 1 << VRS_STEP_PRIMITIVE,
    ATTACHMENT = 1 << VRS_STEP_ATTACHMENT,
    FIRST = 1,
    SECOND = 2,
    ANY_OP = 0xff,
};

/* clang-format off */
#define ACTS_AS(which, name) {.combiners = (which), .from = ANY_OP, .to = OP(name)}
#define MISTAKEN(given, taken) \
    {"wrong-combiner", #given " acts as " #taken, {.combiners = FIRST | SECOND, .from = 1 << OP(given), .to = OP(taken)}}
#define SHIFTED(x, y, where) {"map-shifted", "the rate image looks shifted one texel " where, .choices.map_shift = {x, y}}

const VrsFault vrs_faults[] = {
    {"not-forced", "the draw's state must force the rate to 1x1", {.unforced = true}},
    {"attachment-ignored", "the attachment looks ignored", {.ignored = ATTACHMENT}},
    {"attachment-ignored", "the attachment looks ignored", ACTS_AS(SECOND, KEEP)},
    {"primitive-ignored", "the primitive rate looks ignored", {.ignored = PRIMITIVE}},
    {"primitive-ignored", "the primitive rate looks ignored", ACTS_AS(FIRST, KEEP)},
    {"pipeline-ignored", "the pipeline rate looks ignored", {.ignored = PIPELINE}},
    {"rates-ignored", "all rates look ignored", {.ignored = PIPELINE | PRIMITIVE | ATTACHMENT}},
    {"axes-swapped", "width and height look swapped", {.transposed = PIPELINE | PRIMITIVE | ATTACHMENT}},
    {"axes-swapped", "width and height look swapped", {.transposed_result = true}},
    {"axes-swapped", "width and height look swapped in the attachment", {.transposed = ATTACHMENT}},
    {"axes-swapped", "width and height look swapped in the primitive rate", {.transposed = PRIMITIVE}},
    {"axes-swapped", "width and height look swapped in the pipeline rate", {.transposed = PIPELINE}},
    {"axes-swapped", "width and height look swapped in the pipeline rate and the attachment",
     {.transposed = PIPELINE | ATTACHMENT}},
    MISTAKEN(MAX, MIN), MISTAKEN(MIN, MAX),
    {"combiners-swapped", "the two combiners look swapped", {.swapped_combiners = true}},
    MISTAKEN(MUL, MAX), MISTAKEN(MAX, MUL),
    {"wrong-combiner", "the first combiner acts as REPLACE", ACTS_AS(FIRST, REPLACE)},
    {"wrong-combiner", "the first combiner acts as MIN", ACTS_AS(FIRST, MIN)},
    {"wrong-combiner", "the first combiner acts as MAX", ACTS_AS(FIRST, MAX)},
    {"wrong-combiner", "the first combiner acts as MUL", ACTS_AS(FIRST, MUL)},
    {"wrong-combiner", "the second combiner acts as REPLACE", ACTS_AS(SECOND, REPLACE)},
    {"wrong-combiner", "the second combiner acts as MIN", ACTS_AS(SECOND, MIN)},
    {"wrong-combiner", "the second combiner acts as MAX", ACTS_AS(SECOND, MAX)},
    {"wrong-combiner", "the second combiner acts as MUL", ACTS_AS(SECOND, MUL)},
    {"not-clamped", "the rate is not clamped to those listed for the sample count", {.unclamped = true}},
    SHIFTED(-1, 0, "to the right"), SHIFTED(1, 0, "to the left"), SHIFTED(0, -1, "down"), SHIFTED(0, 1, "up"),
    SHIFTED(-1, -1, "down and to the right"), SHIFTED(1, 1, "up and to the left"),
    SHIFTED(1, -1, "down and to the left"), SHIFTED(-1, 1, "up and to the right"),
    {"map-flipped", "the rate image looks upside down", .choices.map_flip = {false, true}},
    {"map-flipped", "the rate image looks mirrored left to right", .choices.map_flip = {true, false}},
    {"lod-ignores-rate", "the level of detail does not follow the rate", .choices.lod_ignores_rate = true},
    {"coarse-coverage", "coverage is taken once per coarse fragment, not per sample",
     .choices.coverage = VRS_COVERAGE_AT_CENTER},
    {"coarse-coverage", "a partly covered coarse fragment covers all its pixels",
     .choices.coverage = VRS_COVERAGE_IF_ANY},
    {"coarse-depth", "depth is taken once per coarse fragment, not per sample", .choices.coarse_depth = true},
};
/* clang-format on */

const uint32_t vrs_fault_count = VRS_COUNT(vrs_faults);

static VrsRate transposed(VrsRate rate) {
    return (VrsRate){rate.height, rate.width, rate.invocations};
}

static uint32_t transposed_code(uint32_t code) {
    return code < VRS_RATE_CODE_COUNT && VRS_ALL_SIZES >> code & 1
               ? vrs_rate_code(transposed(vrs_rate_decode(code, false)))
               : code;
}

static void mistake_combiners(const VrsRateMistake *mistake, VkFragmentShadingRateCombinerOpKHR ops[2]) {
    const VkFragmentShadingRateCombinerOpKHR given[2] = {ops[mistake->swapped_combiners],
                                                         ops[!mistake->swapped_combiners]};
    for (int i = 0; i < 2; i++)
        ops[i] = mistake->combiners >> i & 1 && given[i] <= OP(MUL) && mistake->from >> given[i] & 1 ? mistake->to
                                                                                                     : given[i];
}

static VrsRateQuery mistaken_query(const VrsRateMistake *mistake, VrsRateQuery query) {
    VkExtent2D *size = &query.size_state.fragmentSize;
    if (mistake->transposed & PIPELINE) {
        *size = (VkExtent2D){size->height, size->width};
        query.enum_state.shadingRate = transposed_code(query.enum_state.shadingRate);
    }
    if (mistake->transposed & PRIMITIVE)
        query.primitive = transposed_code(query.primitive);
    if (mistake->transposed & ATTACHMENT)
        query.attachment = transposed_code(query.attachment);
    if (mistake->ignored & PIPELINE) {
        *size = (VkExtent2D){1, 1};
        query.enum_state.shadingRate = VK_FRAGMENT_SHADING_RATE_1_INVOCATION_PER_PIXEL_NV;
    }
    query.has_primitive &= !(mistake->ignored & PRIMITIVE);
    query.has_attachment &= !(mistake->ignored & ATTACHMENT);
    if (mistake->unforced)
        query.conditions = 0;
    mistake_combiners(mistake, query.size_state.combinerOps);
    mistake_combiners(mistake, query.enum_state.combinerOps);
    return query;
}

static VrsRateDevice mistaken_device(const VrsRateMistake *mistake, VrsRateDevice device) {
    for (uint32_t i = 0; i < VRS_MAX_DEVICE_RATES && mistake->unclamped; i++)
        device.rates[i].sampleCounts = UINT32_MAX;
    return device;
}

VrsRateSet vrs_fault_legal(const VrsFault *fault, const VrsRateDevice *device, const VrsRateQuery *query) {
    const VrsRateDevice mistaken = mistaken_device(&fault->mistake, *device);
    const VrsRateQuery changed = mistaken_query(&fault->mistake, *query);
    VrsRateSet legal = 0;
    VRS_EACH_BIT(code, vrs_rate_legal(&mistaken, &changed)) {
        legal |= 1u << (fault->mistake.transposed_result ? transposed_code(code) : code);
    }
    return legal;
}

static VrsRate mistaken_rate(const VrsRateMistake *mistake, const VrsRateDevice *device, const VrsRateQuery *query) {
    const VrsRateDevice mistaken = mistaken_device(mistake, *device);
    const VrsRateQuery changed = mistaken_query(mistake, *query);
    VrsRateDecision decision;
    vrs_rate_decide(&mistaken, &changed, &decision);
    return decision.rate;
}

static bool moves_map(const VrsChoices *choices) {
    return choices->map_shift[0] || choices->map_shift[1] || choices->map_flip[0] || choices->map_flip[1];
}

static VrsRate faulty_rate(const VrsVariant *variant, const VrsDecisions *decisions, const VrsRateSlot *slot,
                           const VrsRateQuery *query, VrsRate decided) {
    const VrsFault *fault = variant->argument;
    VrsRate rate = query ? mistaken_rate(&fault->mistake, decisions->device, query) : decided;
    if (fault->mistake.transposed_result)
        rate = transposed(rate);
    /* The areas chosen for density regions were fitted to where the map should have been. */
    return vrs_rate_equal(rate, decided) && (query || !moves_map(&fault->choices)) ? slot->chosen : rate;
}

VrsVariant vrs_fault_variant(const VrsFault *fault) {
    return (VrsVariant){.choices = fault->choices, .rate = faulty_rate, .argument = fault};
}

VrsRate vrs_fault_rate(const VrsFault *fault, const VrsDecisions *decisions, uint32_t slot) {
    const VrsVariant variant = vrs_fault_variant(fault);
    const VrsRateSlot *entry = &decisions->slots[slot];
    if (vrs_has_density_map(decisions))
        return moves_map(&fault->choices) ? entry->chosen
                                          : faulty_rate(&variant, decisions, entry, NULL, entry->decided);
    const VrsRateQuery query = vrs_slot_query(decisions, slot);
    return faulty_rate(&variant, decisions, entry, &query, entry->decided);
}

uint64_t vrs_fault_signature(const VrsFault *fault, const VrsDecisions *decisions) {
    const VrsChoices *choices = &fault->choices;
    const uint64_t unique = fault - vrs_faults + 1;
    const bool density = vrs_has_density_map(decisions);
    if (moves_map(choices))
        return density || decisions->rate_texel.width ? unique : 0;
    if (choices->lod_ignores_rate)
        return unique;
    if (choices->coverage || choices->coarse_depth)
        return density ? 0 : unique;
    /* A polynomial in the changed slots and their rates. A collision would cost one cause its test. */
    uint64_t signature = 0;
    for (uint32_t slot = 0; slot < decisions->slot_count; slot++) {
        if (!vrs_slot_is_used(decisions, slot))
            continue;
        const VrsRate rate = vrs_fault_rate(fault, decisions, slot);
        if (!vrs_rate_equal(rate, decisions->slots[slot].chosen))
            signature =
                (signature + (uint64_t)slot * VRS_RATE_CODE_COUNT + vrs_rate_code(rate) + 1) * 0x9e3779b97f4a7c15u;
    }
    return signature;
}
