/* A report keeps the text of each item, and joins them when asked. */
#include "diff/report.h"

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"
#include "base/util.h"
#include "diff/report_steps.h"

#include <stdlib.h>

enum { MOST_ITEMS_IN_FULL = 12 };

typedef struct Entry {
    char *text;
    VrsItemOutcome outcome;
    uint64_t wrong_pixels;
    uint32_t order;
    uint32_t pass; /* VRS_ANY_PASS without a verdict */
} Entry;

struct VrsReport {
    const VrsReportWriter *writer;
    VrsReportTotals totals;
    Entry *entries;
    size_t capacity, bytes;
    char **lists; /* of steps */
    size_t list_count, list_capacity;
    uint32_t listed_items; /* those that came before the last list */
};

VrsReport *vrs_report_create(VrsReportFormat format, VrsError *error) {
    static const VrsReportWriter *const writers[] = {[VRS_REPORT_TEXT] = &vrs_text_writer,
                                                     [VRS_REPORT_JSON] = &vrs_json_writer,
                                                     [VRS_REPORT_JUNIT] = &vrs_junit_writer,
                                                     [VRS_REPORT_HTML] = &vrs_html_writer};
    if ((size_t)format >= VRS_COUNT(writers)) {
        vrs_fail(error, "%d is not a VrsReportFormat", format);
        return NULL;
    }
    VrsReport *report = calloc(1, sizeof *report);
    if (report)
        report->writer = writers[format];
    else
        vrs_fail_memory(error);
    return report;
}

void vrs_report_destroy(VrsReport *report) {
    if (!report)
        return;
    for (uint32_t i = 0; i < report->totals.items; i++)
        free(report->entries[i].text);
    for (size_t i = 0; i < report->list_count; i++)
        free(report->lists[i]);
    free(report->lists);
    free(report->entries);
    free(report);
}

static char *finish_text(VrsText *text, bool complete, VrsError *error) {
    char *bytes = vrs_text_finish(text, error);
    if (complete)
        return bytes;
    free(bytes);
    vrs_fail_memory(error);
    return NULL;
}

static bool add_item(VrsReport *report, VrsReportItem item, VrsError *error) {
    VrsReportTotals *totals = &report->totals;
    VrsText text;
    if (!VRS_RESERVE(&report->entries, &report->capacity, totals->items + 1) || !vrs_text_begin(&text, error))
        return vrs_fail_memory(error);
    item.bytes_so_far = report->bytes;
    item.number = totals->items;
    Entry entry = {.text = finish_text(&text, report->writer->item(text.stream, &item), error),
                   .outcome = vrs_item_outcome(&item),
                   .order = totals->items,
                   .pass = item.verdict ? item.verdict->pass : VRS_ANY_PASS};
    if (!entry.text)
        return false;
    if (item.verdict && !item.problem) {
        entry.wrong_pixels = item.verdict->wrong_pixels;
        totals->coarse_pixels += item.verdict->coarse_pixels;
        totals->revealing_pixels += item.verdict->revealing_pixels;
    }
    report->bytes += text.size;
    report->entries[totals->items++] = entry;
    totals->outcomes[entry.outcome]++;
    return true;
}

bool vrs_report_add(VrsReport *report, const char *path, const VrsVerdict *verdict, VrsError *error) {
    return add_item(report, (VrsReportItem){path, verdict, verdict->problem}, error);
}

bool vrs_report_add_error(VrsReport *report, const char *path, const char *message, VrsError *error) {
    return add_item(report, (VrsReportItem){.path = path, .problem = message}, error);
}

bool vrs_tool_report_steps(VrsReport *report, const char *path, const VrsScene *scene, VrsError *error) {
    if (!report->writer->steps)
        return true;
    const uint32_t count = vrs_scene_pass_count(scene);
    VrsReportedPass *passes = calloc(count, sizeof *passes);
    VrsText text;
    if (!passes || !VRS_RESERVE(&report->lists, &report->list_capacity, report->list_count + 1) ||
        !vrs_text_begin(&text, error)) {
        free(passes);
        return vrs_fail_memory(error);
    }
    for (; report->listed_items < report->totals.items; report->listed_items++) {
        const Entry *entry = &report->entries[report->listed_items];
        if (entry->pass < count)
            passes[entry->pass] = (VrsReportedPass){true, entry->outcome, entry->order};
    }
    report->writer->steps(text.stream, path, scene, passes, !report->list_count);
    free(passes);
    char *list = vrs_text_finish(&text, error);
    if (list)
        report->lists[report->list_count++] = list;
    return list;
}

static int compare_badness(const void *first, const void *second) {
    static const int badness[VRS_ITEM_OUTCOMES] = {
        [VRS_ITEM_FAILED] = 3, [VRS_ITEM_NOT_JUDGED] = 2, [VRS_ITEM_PASSED] = 1};
    const Entry *a = first, *b = second;
    if (a->wrong_pixels != b->wrong_pixels)
        return a->wrong_pixels > b->wrong_pixels ? -1 : 1;
    if (badness[a->outcome] != badness[b->outcome])
        return badness[b->outcome] - badness[a->outcome];
    return a->order < b->order ? -1 : a->order > b->order;
}

static void write_report(FILE *out, const VrsReport *report) {
    const VrsReportWriter *writer = report->writer;
    const VrsReportTotals *totals = &report->totals;
    if (writer->begin)
        writer->begin(out, totals);
    for (size_t i = 0; i < report->list_count; i++)
        fputs(report->lists[i], out);
    for (uint32_t i = 0; i < totals->items; i++) {
        if (i > 0 && writer->separator)
            fputs(writer->separator, out);
        if (!writer->brief || totals->items <= MOST_ITEMS_IN_FULL || report->entries[i].outcome != VRS_ITEM_PASSED)
            fputs(report->entries[i].text, out);
    }
    writer->end(out, totals);
}

char *vrs_report_text(VrsReport *report, VrsError *error) {
    if (report->writer->worst_first && report->entries)
        qsort(report->entries, report->totals.items, sizeof *report->entries, compare_badness);
    VrsText text;
    if (!vrs_text_begin(&text, error))
        return NULL;
    write_report(text.stream, report);
    return vrs_text_finish(&text, error);
}
