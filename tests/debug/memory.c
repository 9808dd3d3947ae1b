/* A JSON report is whole, or says that memory ran out, whichever allocation fails; and nothing leaks. */
#include "support/test.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <vrsref/explain.h>

static long successes_left = -1, live;

static void *failing_malloc(size_t size) {
    if (successes_left-- == 0)
        return NULL;
    live++;
    return malloc(size);
}

static void counting_free(void *memory) {
    live -= memory != NULL;
    free(memory);
}

static const VrsRateQuery query = {
    .size_state.fragmentSize = {4, 4}, .samples = 4, .conditions = VRS_CONDITION_SAMPLE_BUILT_IN};

static char *report_rate(const VrsProfile *profile, VrsError *error) {
    return vrs_explain_rate(profile, &query, VRS_REPORT_JSON, error);
}

static char *report_density(const VrsProfile *profile, VrsError *error) {
    return vrs_explain_density(profile, 0, 0.5f, VRS_REPORT_JSON, error);
}

static char *report_fragment(const VrsProfile *profile, VrsError *error) {
    VrsFragmentRecord record = {.label = "label",
                                .query.has_attachment = true,
                                .rectangle.extent = {2, 2},
                                .sample_count = 2,
                                .shaded = true,
                                .input_count = 1,
                                .lookup_count = 1,
                                .inputs = &(VrsInputRecord){.interpolation = "flat"},
                                .lookups = &(VrsLookupRecord){0},
                                .samples[0].fate = VRS_FATE_WRITTEN,
                                .targets[0] = {VK_FORMAT_R8_UNORM, .outputs = VK_COLOR_COMPONENT_R_BIT},
                                .has_depth = true,
                                .has_stencil = true};
    vrs_rate_decide(vrs_profile_rate_device(profile), &query, &record.decision);
    return vrs_explain_fragment(&record, VRS_REPORT_JSON, error);
}

static char *(*const reports[])(const VrsProfile *, VrsError *) = {vrs_profile_to_json, report_rate, report_density,
                                                                   report_fragment};

START_TEST(any_allocation_may_fail) {
    VrsProfile *profile = vrs_profile_open("reference", NULL);
    char *whole = reports[_i](profile, NULL);
    json_set_alloc_funcs(failing_malloc, counting_free);
    for (long successes = 0; successes_left < 0; successes++) {
        VrsError error = {0};
        successes_left = successes;
        char *report = reports[_i](profile, &error);
        ck_assert_msg(report ? strcmp(report, whole) == 0 : error.out_of_memory, "allocation %ld: %.300s", successes,
                      report);
        free(report);
        ck_assert_msg(live == 0, "allocation %ld leaks", successes);
    }
    free(whole);
    vrs_profile_free(profile);
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, sizeof reports / sizeof *reports);
}
