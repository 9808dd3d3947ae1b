#include "debug/decision.h"

#include "base/assert.h"
#include "base/json.h"
#include "base/util.h"
#include "debug/text.h"
#include "rate/rules.h"
#include "rate/words.h"

#include <math.h>

#define NAME(rate) (vrs_rate_name(rate).text)

static VrsRate lowest_rate(VrsRateSet rates) {
    VRS_ASSERT(rates);
    return vrs_rate_decode(__builtin_ctz(rates), true);
}

/* ---- Text ---- */

static void print_source(FILE *out, const VrsRateStep *step, const char *texel) {
    fputs(NAME(step->result), out);
    if (step->absent)
        fputs(" (absent)", out);
    else if (step->kind == VRS_STEP_ATTACHMENT && texel)
        fprintf(out, " (value %u in %s)", step->value, texel);
    else if (step->kind != VRS_STEP_PIPELINE)
        fprintf(out, " (value %u)", step->value);
    if (step->illegal)
        fputs(": not a legal value", out);
}

static void print_conditions(FILE *out, uint32_t conditions) {
    for (; conditions; conditions &= conditions - 1) {
        const VrsConditionWords *words = vrs_condition_words(conditions);
        fputs(words->cause, out);
        if (words->property)
            fprintf(out, ", and %s is false", words->property);
        if (conditions & (conditions - 1))
            fputs("; ", out);
    }
}

static void print_change(FILE *out, const VrsRateStep *step) {
    fprintf(out, "%s -> %s: ", NAME(step->input), NAME(step->result));
    switch (step->kind) {
    case VRS_STEP_CANCEL: fputs("pixels cancel against invocations", out); break;
    case VRS_STEP_CAP:
        fprintf(out, "the sample count and maxFragmentShadingRateInvocationCount allow %u", step->value);
        break;
    case VRS_STEP_FORCE:
    case VRS_STEP_SAMPLE_SHADING: print_conditions(out, step->value); break;
    default:
        fprintf(out, "vkGetPhysicalDeviceFragmentShadingRatesKHR lists no %s for %u sample%s", NAME(step->input),
                step->value, step->value == 1 ? "" : "s");
    }
}

static void print_step(FILE *out, const VrsRateStep *step, const char *texel) {
    vrs_print_heading(out, vrs_step_name(step->kind));
    if (step->kind <= VRS_STEP_ATTACHMENT)
        print_source(out, step, texel);
    else if (step->kind == VRS_STEP_COMBINE)
        fprintf(out, "%s(%s, %s) = %s", vrs_combiner_name(step->value), NAME(step->input), NAME(step->right),
                NAME(step->result));
    else
        print_change(out, step);
    fputc('\n', out);
}

static void print_other_legal_rates(FILE *out, VrsRate rate, VrsRateSet legal, bool undefined) {
    vrs_print_heading(out, "also legal");
    VrsRateSet others = legal & ~vrs_rate_bit(rate);
    if (undefined || !others)
        fputs(undefined ? "any rate: the result is undefined" : "no other rate", out);
    for (; others && !undefined; others &= others - 1)
        fprintf(out, "%s%s", NAME(lowest_rate(others)), others & (others - 1) ? ", " : "");
    fputc('\n', out);
}

void vrs_print_decision(FILE *out, const VrsRateDecision *decision, VrsRateSet legal, const char *texel) {
    VRS_ASSERT(decision->step_count <= VRS_COUNT(decision->steps));
    for (uint32_t i = 0; i < decision->step_count; i++)
        print_step(out, &decision->steps[i], texel);
    vrs_print_heading(out, "rate");
    if (decision->rate.invocations == 0)
        fputs("none: nothing is drawn\n", out);
    else
        fprintf(out, "%s (ShadingRateKHR is %u)\n", NAME(decision->rate), decision->built_in);
    print_other_legal_rates(out, decision->rate, legal, decision->illegal);
}

static bool is_same_rate(VrsRate a, VrsRate b) {
    return a.width == b.width && a.height == b.height && a.invocations == b.invocations;
}

void vrs_print_decisive_steps(FILE *out, const VrsRateDecision *decision, const char *texel) {
    const VrsRateStep *latest = decision->steps, *winner = decision->steps, *change = NULL;
    for (const VrsRateStep *step = decision->steps; step < decision->steps + decision->step_count; step++) {
        if (step->kind <= VRS_STEP_ATTACHMENT) {
            latest = step;
        } else if (step->kind != VRS_STEP_COMBINE) {
            change = step;
        } else {
            if (step->value == VK_FRAGMENT_SHADING_RATE_COMBINER_OP_REPLACE_KHR ||
                !is_same_rate(step->result, step->input))
                winner = is_same_rate(step->result, step->right) ? latest : step;
            /* What was done to the side that lost does not matter. */
            if (change && winner != step && (change < winner || !is_same_rate(change->result, step->result)))
                change = NULL;
        }
    }
    if (winner->kind == VRS_STEP_COMBINE) {
        fprintf(out, "from %s(%s, %s)", vrs_combiner_name(winner->value), NAME(winner->input), NAME(winner->right));
    } else if (winner->absent) {
        fprintf(out, "as the combiner takes the %s's rate, which is absent", vrs_step_name(winner->kind));
    } else {
        fprintf(out, "as the %s gives ", vrs_step_name(winner->kind));
        print_source(out, winner, texel);
    }
    if (change) {
        fputs("; ", out);
        print_change(out, change);
    }
}

void vrs_print_density(FILE *out, const float density[2], VrsRate area, VrsRateSet legal, const char *texel) {
    const bool defined = vrs_density_is_defined(density[0], density[1]);
    vrs_print_heading(out, "density");
    fprintf(out, "%.4g, %.4g%s%s\n", density[0], density[1], texel ? " in " : "", texel ? texel : "");
    vrs_print_heading(out, "requested");
    if (defined)
        fprintf(out, "%.4g x %.4g pixels, each side then rounded down to 1, 2 or 4\n", 1 / density[0], 1 / density[1]);
    else
        fputs("undefined, as a density must be above 0\n", out);
    vrs_print_heading(out, "rate");
    fprintf(out, "%s\n", NAME(area));
    print_other_legal_rates(out, area, legal, !defined);
}

/* ---- JSON ---- */

json_t *vrs_json_float(float value) {
    return isfinite(value) ? json_real(value) : json_string(isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
}

json_t *vrs_json_floats(const float *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        vrs_json_append(&list, vrs_json_float(values[i]));
    return list;
}

static json_t *encode_conditions(uint32_t conditions) {
    json_t *list = json_array();
    for (; conditions; conditions &= conditions - 1) {
        const VrsConditionWords *words = vrs_condition_words(conditions);
        vrs_json_append(&list, json_pack("{ssss?}", "condition", words->name, "property", words->property));
    }
    return list;
}

static json_t *encode_step_details(const VrsRateStep *step) {
    const json_int_t value = step->value;
    switch (step->kind) {
    case VRS_STEP_COMBINE:
        return json_pack("{ssssss}", "op", vrs_combiner_name(step->value), "left", NAME(step->input), "right",
                         NAME(step->right));
    case VRS_STEP_CANCEL: return json_pack("{ss}", "input", NAME(step->input));
    case VRS_STEP_CLAMP_INPUT:
    case VRS_STEP_CLAMP: return json_pack("{sssI}", "input", NAME(step->input), "samples", value);
    case VRS_STEP_CAP: return json_pack("{sssI}", "input", NAME(step->input), "limit", value);
    case VRS_STEP_FORCE:
    case VRS_STEP_SAMPLE_SHADING:
        return json_pack("{ssso}", "input", NAME(step->input), "conditions", encode_conditions(step->value));
    default: return json_pack("{sbsIsb}", "present", !step->absent, "value", value, "illegal", step->illegal);
    }
}

static json_t *encode_step(const VrsRateStep *step) {
    json_t *json = json_pack("{ssss}", "step", vrs_step_name(step->kind), "result", NAME(step->result));
    if (json_object_update_new(json, encode_step_details(step)) == 0)
        return json;
    json_decref(json);
    return NULL;
}

static void put_outcome(json_t **object, VrsRate rate, VrsRateSet legal, bool undefined) {
    json_t *names = json_array();
    for (; legal; legal &= legal - 1)
        vrs_json_append(&names, json_string(NAME(lowest_rate(legal))));
    vrs_json_put(object, "rate", json_string(NAME(((VrsRate){rate.width, rate.height, 1}))));
    vrs_json_put(object, "invocations", json_integer(rate.invocations));
    vrs_json_put(object, "legal", names);
    vrs_json_put(object, "undefined", json_boolean(undefined));
}

void vrs_put_decision(json_t **object, const VrsRateDecision *decision, VrsRateSet legal) {
    put_outcome(object, decision->rate, legal, decision->illegal);
    vrs_json_put(object, "builtIn", json_integer(decision->built_in));
    vrs_json_put(object, "clamped", json_boolean(decision->clamped));
    vrs_json_put(object, "forced", json_boolean(decision->forced));
    json_t *steps = json_array();
    for (uint32_t i = 0; i < decision->step_count; i++)
        vrs_json_append(&steps, encode_step(&decision->steps[i]));
    vrs_json_put(object, "steps", steps);
}

void vrs_put_density(json_t **object, const float density[2], VrsRate area, VrsRateSet legal) {
    put_outcome(object, area, legal, !vrs_density_is_defined(density[0], density[1]));
    vrs_json_put(object, "density", vrs_json_floats(density, 2));
    vrs_json_put(object, "requested", vrs_json_floats((float[]){1 / density[0], 1 / density[1]}, 2));
}
