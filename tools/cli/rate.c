#include "base/suggest.h"
#include "base/util.h"
#include "cli.h"

#include <stdio.h>
#include <string.h>

typedef struct Words {
    const char *option, *kind;
    const char *(*name)(uint32_t index); /* NULL past the last */
} Words;

static const char *combiner_name(uint32_t index) {
    return vrs_combiner_name(index);
}

static const char *condition_name(uint32_t index) {
    return vrs_condition_name(1u << index);
}

/* Takes the next word of a comma-separated list, and sets `*list` to NULL after the last. */
static bool take_word(const Words *words, const char **list, uint32_t *index) {
    char word[64];
    const size_t length = strcspn(*list, ",");
    snprintf(word, sizeof word, "%.*s", (int)length, *list);
    *list = (*list)[length] ? *list + length + 1 : NULL;
    VrsSuggestion suggestion = {.given = word};
    for (*index = 0; words->name(*index); ++*index) {
        if (strcasecmp(word, words->name(*index)) == 0)
            return true;
        vrs_suggestion_offer(&suggestion, words->name(*index));
    }
    cli_error("--%s: unknown %s \"%s\"%s", words->option, words->kind, word,
              suggestion.hint[0] ? suggestion.hint : "; see `vrsref rate --help`");
    return false;
}

static bool read_ops(const CliArguments *arguments, VkFragmentShadingRateCombinerOpKHR ops[2]) {
    const char *list = cli_value(arguments, "ops");
    if (!list)
        return true;
    size_t count = 0;
    for (uint32_t op; list && count < 2; ops[count++] = op)
        if (!take_word(&(Words){"ops", "combiner", combiner_name}, &list, &op))
            return false;
    if (count < 2 || list)
        cli_error("--ops takes two combiners, as max,mul");
    return count == 2 && !list;
}

static bool read_conditions(const CliArguments *arguments, uint32_t *conditions) {
    uint32_t bit;
    for (const char *list = cli_value(arguments, "with"); list; *conditions |= 1u << bit)
        if (!take_word(&(Words){"with", "condition", condition_name}, &list, &bit))
            return false;
    return true;
}

static bool read_samples(const CliArguments *arguments, uint32_t *samples) {
    if (!cli_number(arguments, "samples", 1, VK_SAMPLE_COUNT_16_BIT, samples))
        return false;
    if (__builtin_popcount(*samples) != 1)
        cli_error("--samples takes 1, 2, 4, 8 or 16, not %u", *samples);
    return __builtin_popcount(*samples) == 1;
}

/* Naming a rate that only an enum has turns its feature on. */
static uint32_t adopt_rate(VrsRateQuery *query, VrsRate rate) {
    query->supersample_rates |= rate.invocations > 1;
    query->no_invocation_rates |= rate.invocations == 0;
    return vrs_rate_code(rate);
}

static bool read_source(const CliArguments *arguments, const char *option, VrsRateQuery *query, uint32_t *value) {
    const char *text = cli_value(arguments, option);
    if (!text || (text[0] && !text[strspn(text, "0123456789")]))
        return cli_number(arguments, option, 0, UINT32_MAX, value);
    VrsRate rate;
    if (!cli_rate_value(arguments, option, &rate))
        return false;
    *value = adopt_rate(query, rate);
    return true;
}

static bool read_pipeline(const CliArguments *arguments, VrsRateQuery *query) {
    VrsRate rate = {1, 1, 1};
    if (!cli_rate_value(arguments, "pipeline", &rate))
        return false;
    if (rate.invocations == 1) {
        query->size_state.fragmentSize = (VkExtent2D){rate.width, rate.height};
        return read_ops(arguments, query->size_state.combinerOps);
    }
    query->enum_state.shadingRateType = VK_FRAGMENT_SHADING_RATE_TYPE_ENUMS_NV;
    query->enum_state.shadingRate = adopt_rate(query, rate);
    return read_ops(arguments, query->enum_state.combinerOps);
}

static CliStatus explain_rate(const CliArguments *arguments, const VrsProfile *profile) {
    VrsRateQuery query = {
        .has_primitive = cli_flag(arguments, "primitive"),
        .has_attachment = cli_flag(arguments, "attachment"),
        .supersample_rates = cli_flag(arguments, "enums"),
        .no_invocation_rates = cli_flag(arguments, "enums"),
        .samples = 1,
        .min_sample_shading = 1,
    };
    if (!read_pipeline(arguments, &query) || !read_source(arguments, "primitive", &query, &query.primitive) ||
        !read_source(arguments, "attachment", &query, &query.attachment) || !read_samples(arguments, &query.samples) ||
        !read_conditions(arguments, &query.conditions))
        return CLI_ERROR;
    VrsError error;
    return cli_print_report(vrs_explain_rate(profile, &query, cli_format(arguments), &error), &error);
}

static CliStatus explain_density(const CliArguments *arguments, const VrsProfile *profile) {
    static const char *const rate_options[] = {"pipeline", "primitive", "attachment", "ops", "enums", "with"};
    for (size_t i = 0; i < VRS_COUNT(rate_options); i++)
        if (cli_flag(arguments, rate_options[i]))
            return cli_error("--density excludes --%s: a device uses density maps or shading rates, never both",
                             rate_options[i]);
    uint32_t bytes[2], samples = 1;
    if (!cli_pair(arguments, "density", ',', UINT8_MAX, bytes) || !read_samples(arguments, &samples))
        return CLI_ERROR;
    VrsError error;
    const float x = (float)bytes[0] / UINT8_MAX, y = (float)bytes[1] / UINT8_MAX;
    return cli_print_report(vrs_explain_density(profile, x, y, cli_format(arguments), &error), &error);
}

static CliStatus run(const CliArguments *arguments) {
    VrsProfile *profile = cli_open_profile(cli_value(arguments, "profile"));
    if (!profile)
        return CLI_ERROR;
    const CliStatus status = (cli_flag(arguments, "density") ? explain_density : explain_rate)(arguments, profile);
    vrs_profile_free(profile);
    return status;
}

const CliCommand cli_rate = {
    .name = "rate",
    .summary = "show one shading-rate or density decision, step by step",
    .usage = "[OPTION...]",
    .options = {{"pipeline", "RATE", "the pipeline's rate (default 1x1)"},
                {"primitive", "RATE|VALUE", "the primitive's rate, or the raw value that the shader writes"},
                {"attachment", "RATE|VALUE", "the attachment's rate, or its raw texel"},
                {"ops", "OP,OP", "the combiners: keep, replace, min, max or mul (default keep,keep)"},
                {"samples", "N", "the rasterization samples (default 1)"},
                {"with", "CONDITION,...", "state that may force 1x1"},
                {"enums", NULL, "read raw values as VkFragmentShadingRateNV"},
                {"density", "X,Y", "instead: the two bytes of a density map's texel"},
                CLI_OPTION_PROFILE,
                CLI_OPTION_JSON},
    .details = "A RATE is WxH with sides of 1, 2 or 4; 1x1xN for N invocations per pixel; or none.\n"
               "The conditions are sample-shading, sample-id, sample-input, sample-mask, shader-sample-mask,\n"
               "depth-export, conservative, interlock and sample-locations.\n\n"
               "Example: vrsref rate --pipeline 4x4 --primitive 1x2 --attachment 2x1 --ops max,mul --samples 4",
    .run = run,
};
