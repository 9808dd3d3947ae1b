/* JUnit XML: a test case for each pass. */
#include "diff/report.h"
#include "report/junit.h"

static void write_begin(FILE *out, const VrsReportTotals *totals) {
    vrs_junit_begin(out, totals->items, totals->outcomes[VRS_ITEM_FAILED], totals->outcomes[VRS_ITEM_NOT_JUDGED],
                    totals->outcomes[VRS_ITEM_EMPTY]);
}

static bool write_item(FILE *out, const VrsReportItem *item) {
    static const char *const elements[] = {"system-out", "failure", "error", "skipped"};
    const VrsItemOutcome outcome = vrs_item_outcome(item);
    fputs("  <testcase classname=\"", out);
    vrs_write_markup(out, item->path);
    fputs("\" name=\"", out);
    if (item->verdict)
        vrs_write_pass_name(out, vrs_write_markup, item->verdict);
    else
        fputs("open", out);
    fprintf(out, "\">\n    <%s", elements[outcome]);
    if (outcome != VRS_ITEM_PASSED) {
        const VrsWrongRegion *worst = outcome == VRS_ITEM_FAILED ? item->verdict->regions[0] : NULL;
        fprintf(out, " type=\"%s\" message=\"", worst ? worst->cause : vrs_outcome_name(outcome));
        vrs_write_markup(out, worst ? worst->message : item->problem);
        fputc('"', out);
    }
    fputs(">\n", out);
    vrs_write_details(out, vrs_write_markup, item);
    fprintf(out, "    </%s>\n  </testcase>\n", elements[outcome]);
    return true;
}

static void write_end(FILE *out, const VrsReportTotals *totals) {
    vrs_junit_end(out);
}

const VrsReportWriter vrs_junit_writer = {.begin = write_begin, .item = write_item, .end = write_end};
