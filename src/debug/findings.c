#include "debug/findings.h"

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "debug/text.h"

#include <string.h>

/* Bounds the search for repeats. A scene with more is not short of things to mend. */
enum { MOST_FINDINGS = 1000 };

static const char *text_of(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}

static uint32_t number_of(const json_t *object, const char *name) {
    return (uint32_t)json_integer_value(json_object_get(object, name));
}

static bool is_listed(const char *list, const char *word) {
    for (; list; list = strchr(list, ',') ? strchr(list, ',') + 1 : NULL)
        if (strcspn(list, ",") == strlen(word) && strncmp(list, word, strlen(word)) == 0)
            return true;
    return false;
}

/* A broken rule is one finding wherever it stands, and so is a warning about a pass's map, whose counts vary. */
static bool repeats(const json_t *earlier, const VrsWarning *warning) {
    const char *cause = text_of(earlier, "cause"), *image = text_of(earlier, "image");
    const char *rule = strstr(warning->cause, "(VUID-");
    if (rule)
        return strstr(cause, rule);
    const bool counts = strcmp(warning->id, "illegal-rate-texel") == 0 || strcmp(warning->id, "density-zero") == 0;
    if (counts && strcmp(text_of(earlier, "id"), warning->id) == 0)
        return strcmp(image ? image : "", warning->image_name ? warning->image_name : "") == 0;
    return strcmp(cause, warning->cause) == 0;
}

bool vrs_is_new_finding(VrsFindings *findings, const VrsWarning *warning) {
    if (is_listed(findings->ignored, warning->id))
        return false;
    size_t index;
    json_t *earlier;
    json_array_foreach (findings->list, index, earlier)
        if (repeats(earlier, warning)) {
            json_integer_set(json_object_get(earlier, "count"), number_of(earlier, "count") + 1);
            return false;
        }
    return json_array_size(findings->list) < MOST_FINDINGS;
}

void vrs_add_finding(VrsFindings *findings, const VrsWarning *warning) {
    if (vrs_is_new_finding(findings, warning))
        vrs_json_append(&findings->list,
                        json_pack("{sssIss?ss?sIss?sisoss}", "id", warning->id, "pass", (json_int_t)warning->pass,
                                  "passName", warning->pass_name, "image", warning->image_name, "draw",
                                  (json_int_t)warning->draw, "label", warning->label, "count", 1, "cause",
                                  vrs_json_text(warning->cause), "cure", warning->cure));
}

void vrs_add_comparison(VrsFindings *findings, const VrsProfileComparison *comparison) {
    const double share = comparison->pixels ? (double)comparison->differing / (double)comparison->pixels : 0;
    const char *refusal = comparison->refusal.message;
    vrs_json_append(&findings->profiles, json_pack("{sssoso}", "name", comparison->name, "differingShare",
                                                   comparison->compared ? json_real(share) : json_null(), "refusal",
                                                   refusal[0] ? vrs_json_text(refusal) : json_null()));
}

static void print_finding(FILE *out, const json_t *finding) {
    vrs_print_place(out, (VrsDrawPlace){number_of(finding, "pass"), 0, number_of(finding, "draw"),
                                        text_of(finding, "passName"), text_of(finding, "label")});
    fputs(text_of(finding, "image") ? ", image" : "", out);
    vrs_print_name(out, text_of(finding, "image"));
    if (number_of(finding, "count") > 1)
        fprintf(out, " and %u more", number_of(finding, "count") - 1);
    fprintf(out, ": %s\n  cause: ", text_of(finding, "id"));
    vrs_print_escaped(out, text_of(finding, "cause"));
    fprintf(out, "\n  cure:  %s\n\n", text_of(finding, "cure"));
}

static void print_comparison(FILE *out, const json_t *comparison) {
    const json_t *share = json_object_get(comparison, "differingShare");
    const char *refusal = text_of(comparison, "refusal");
    fprintf(out, "  %-16s", text_of(comparison, "name"));
    if (json_is_real(share)) {
        fprintf(out, "%6.1f%%%s", 100 * json_real_value(share), refusal ? "  if it took this texel size" : "");
    } else {
        fputs("      -  it cannot play the scene:\n      ", out);
        vrs_print_escaped(out, refusal);
    }
    fputc('\n', out);
}

static void print_findings(FILE *out, const VrsFindings *findings) {
    const size_t count = json_array_size(findings->list);
    for (size_t i = 0; i < count; i++)
        print_finding(out, json_array_get(findings->list, i));
    if (json_array_size(findings->profiles) > 0)
        fputs("The share of the frame that gets another rate on:\n", out);
    for (size_t i = 0; i < json_array_size(findings->profiles); i++)
        print_comparison(out, json_array_get(findings->profiles, i));
    fprintf(out, "%s%zu finding%s.\n", json_array_size(findings->profiles) ? "\n" : "", count, count == 1 ? "" : "s");
}

char *vrs_report_findings(const VrsFindings *findings, VrsReportFormat format, VrsError *error) {
    if (!findings->list || !findings->profiles) {
        vrs_fail_memory(error);
        return NULL;
    }
    if (format == VRS_REPORT_JSON)
        return vrs_json_finish(json_pack("{sOsO}", "findings", findings->list, "profiles", findings->profiles), error);
    VrsText text;
    if (!vrs_text_begin(&text, error))
        return NULL;
    print_findings(text.stream, findings);
    return vrs_text_finish(&text, error);
}
