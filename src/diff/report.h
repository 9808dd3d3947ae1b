/* What the report formats share. */
#pragma once
#include "report/markup.h"

#include <vrsref/diff.h>

/* One pass, or one scene that could not be opened. */
typedef struct VrsReportItem {
    const char *path;
    const VrsVerdict *verdict; /* NULL for such a scene */
    const char *problem;       /* why there is no judgement, or NULL */
    uint32_t number;           /* in the order of adding */
    size_t bytes_so_far;       /* in the report's earlier items */
} VrsReportItem;

/* A VrsOutcome, except that reports tell a pass with nothing to compare from one that is not judged. */
typedef enum VrsItemOutcome {
    VRS_ITEM_PASSED,
    VRS_ITEM_FAILED,
    VRS_ITEM_NOT_JUDGED,
    VRS_ITEM_EMPTY,
    VRS_ITEM_OUTCOMES
} VrsItemOutcome;

typedef struct VrsReportTotals {
    uint32_t outcomes[VRS_ITEM_OUTCOMES];
    uint32_t items;
    uint64_t coarse_pixels, revealing_pixels;
} VrsReportTotals;

/* Where a report has a pass. */
typedef struct VrsReportedPass {
    bool is_reported;
    VrsItemOutcome outcome;
    uint32_t number; /* of its item */
} VrsReportedPass;

typedef struct VrsReportWriter {
    void (*begin)(FILE *out, const VrsReportTotals *totals);
    bool (*item)(FILE *out, const VrsReportItem *item); /* false for a lack of memory */
    void (*end)(FILE *out, const VrsReportTotals *totals);
    /* May be NULL. It lists a scene's steps ahead of all items; `passes` has one for each of its passes. */
    void (*steps)(FILE *out, const char *path, const VrsScene *scene, const VrsReportedPass *passes, bool is_first);
    const char *separator; /* between items, or NULL */
    bool worst_first;
    bool brief; /* passes that passed are left out where there are many */
} VrsReportWriter;

extern const VrsReportWriter vrs_text_writer, vrs_json_writer, vrs_junit_writer, vrs_html_writer;

static inline VrsItemOutcome vrs_item_outcome(const VrsReportItem *item) {
    const VrsVerdict *verdict = item->verdict;
    if (!verdict || verdict->outcome == VRS_OUTCOME_NOT_JUDGED)
        return verdict && verdict->has_nothing_to_compare ? VRS_ITEM_EMPTY : VRS_ITEM_NOT_JUDGED;
    return verdict->outcome == VRS_OUTCOME_PASSED ? VRS_ITEM_PASSED : VRS_ITEM_FAILED;
}

/* "passed", "failed", "not-judged" or "nothing-to-compare". */
const char *vrs_outcome_name(VrsItemOutcome outcome);

/* Whether the targets are buffers and images that shaders store to, which have no pixel to explain. */
bool vrs_is_of_stores(const VrsVerdict *verdict);

/* Whether the bounds were wide in most of its pixels. */
static inline bool vrs_is_hardly_judged(const VrsVerdict *verdict) {
    return 2 * verdict->sharp_pixels < verdict->surveyed_pixels;
}

/* The first pixel of an undefined source, as a region for vrs_write_explain_command. */
VrsWrongRegion vrs_source_region(const VrsVerdict *verdict, uint32_t source);

/* What a target's counts are of: "pixels", "texels" or "words". */
const char *vrs_target_units(const VrsTargetVerdict *target);

uint64_t vrs_allowed_pixels(const VrsTargetVerdict *target);

/* Each of these writes one phrase, with no newline. */
void vrs_write_pass_name(FILE *out, VrsEscape *escape, const VrsVerdict *verdict);
void vrs_write_totals(FILE *out, const VrsReportTotals *totals);
void vrs_write_revealing(FILE *out, uint64_t coarse_pixels, uint64_t revealing_pixels);
void vrs_write_worst_place(FILE *out, VrsEscape *escape, const VrsVerdict *verdict, const VrsWrongRegion *region);
void vrs_write_rate_evidence(FILE *out, VrsEscape *escape, const VrsVerdict *verdict);
void vrs_write_sharpness(FILE *out, const VrsVerdict *verdict); /* of one that has surveyed pixels */
void vrs_write_explain_command(FILE *out, VrsEscape *escape, const VrsReportItem *item, const VrsWrongRegion *region);

/* Two lines for each source of undefined values: where it is, and the command that explains it. */
void vrs_write_undefined(FILE *out, VrsEscape *escape, const VrsReportItem *item);

/* The lines that the text report has under an item's title. */
void vrs_write_details(FILE *out, VrsEscape *escape, const VrsReportItem *item);
