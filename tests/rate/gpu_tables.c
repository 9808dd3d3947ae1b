/* The decision function against every row that a real GPU rendered. */
#include "helpers.h"

#include <stdio.h>
#include <stdlib.h>

enum { SAMPLE_COUNTS = 4, KHR_RATES = 9, NV_RATES = 12 };

typedef struct Row {
    uint32_t samples, ops[2], codes[3];
    int built_in; /* -1 where nothing was drawn */
} Row;

static uint32_t combiner_named(const char *name) {
    uint32_t op = 0;
    while (strcasecmp(name, vrs_combiner_name(op)) != 0)
        op++;
    return op;
}

static Row parse_row(char *line) {
    Row row = {.samples = strtoul(strsep(&line, ","), NULL, 10)};
    for (int i = 0; i < 2; i++)
        row.ops[i] = combiner_named(strsep(&line, ","));
    for (int i = 0; i < 3; i++)
        row.codes[i] = strtoul(strsep(&line, ","), NULL, 10);
    row.built_in = (int)strtol(line, NULL, 10);
    return row;
}

START_TEST(agrees_with_nvidia) {
    const bool enums = _i >= SAMPLE_COUNTS;
    const VrsRateDevice nvidia = device_named("nvidia");
    /* The legal set must hold the GPU's answer without being told the GPU's choices, once the promise to clamp every
     * input, which this GPU makes and does not keep, is set aside. */
    VrsRateDevice unknown = nvidia;
    unknown.choices = (VrsRateChoices){0};
    unknown.clamps_combiner_inputs = VK_FALSE;

    char text[1024];
    snprintf(text, sizeof text, VRS_BUILD_DIR "/tests/rate/table-%s-%d.csv", enums ? "nv" : "khr",
             1 << _i % SAMPLE_COUNTS);
    FILE *table = fopen(text, "r");
    ck_assert(table && fgets(text, sizeof text, table));
    int rows = 0;
    for (; fgets(text, sizeof text, table); rows++) {
        const Row row = parse_row(text);
        const VrsRateQuery query = make_query(row.codes, row.ops, row.samples, enums);
        VrsRateDecision decision;
        vrs_rate_decide(&nvidia, &query, &decision);
        const int built_in = decision.rate.invocations ? (int)decision.built_in : -1;
        if (built_in != row.built_in)
            ck_abort_msg("row %d: %d, but the GPU gave %d", rows + 1, built_in, row.built_in);
        if (!(vrs_rate_legal(&unknown, &query) >> decision.built_in & 1))
            ck_abort_msg("row %d: the GPU's %d is not among the legal rates", rows + 1, row.built_in);
    }
    fclose(table);
    const int rates = enums ? NV_RATES : KHR_RATES;
    ck_assert_int_eq(rows, COMBINER_COUNT * COMBINER_COUNT * rates * rates * rates);
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, agrees_with_nvidia, 0, 2 * SAMPLE_COUNTS);
}
