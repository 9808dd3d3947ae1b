/* The reports of `diff` on pairs of pictures, or of captured frames. */
#pragma once
#include "base/json.h"
#include "base/text.h"
#include "compare/difference.h"

typedef enum VrsPairOutcome { VRS_PAIR_PASSED, VRS_PAIR_FAILED, VRS_PAIR_NOT_JUDGED, VRS_PAIR_OUTCOMES } VrsPairOutcome;

typedef struct VrsPair {
    const char *path, *against;
    const char *part; /* of both files, as "frame 4"; or NULL */
    VrsPairOutcome outcome;
    const char *cause;   /* one word for programs, as docs/goldens.md lists them */
    const char *message; /* NULL if the difference says all */
    /* Each may be NULL. A difference comes with both pictures. */
    const VrsRgba *picture, *golden, *mask;
    const VrsDifference *difference;
    const char *details; /* further lines, or NULL */
    json_t *members;     /* further ones for the JSON, or NULL */
} VrsPair;

typedef struct VrsPairReport {
    bool has_html;             /* pictures cost time */
    VrsText lines[2], html[2]; /* of the other pairs, and of those that passed */
    VrsText junit;
    json_t *pairs;
    uint32_t outcomes[VRS_PAIR_OUTCOMES];
} VrsPairReport;

/* It is finished even after a failure. */
bool vrs_pair_report_init(VrsPairReport *report, bool has_html, VrsError *error);
void vrs_pair_report_finish(VrsPairReport *report);

bool vrs_pair_report_add(VrsPairReport *report, const VrsPair *pair, VrsError *error);

/* The caller frees it. */
char *vrs_pair_report_text(VrsPairReport *report, VrsReportFormat format, VrsError *error);

/* "FLIP 0.0123, PSNR 41.2 dB". */
void vrs_write_quality(FILE *out, double flip, double psnr);
/* Puts `flip` and `psnr`, which is null where it is infinite. */
void vrs_put_quality(json_t **object, double flip, double psnr);
