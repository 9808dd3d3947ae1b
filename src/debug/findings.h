/* What a check has found. It is kept as the JSON of the report, from which the text is printed too. */
#pragma once
#include "debug/compare_profiles.h"

#include <jansson.h>
#include <vrsref/explain.h>

typedef struct VrsFindings {
    const char *ignored; /* ids with commas between them, or NULL */
    json_t *list, *profiles;
} VrsFindings;

/* A warning that repeats an earlier one is only counted. A lack of memory shows in vrs_report_findings. */
void vrs_add_finding(VrsFindings *findings, const VrsWarning *warning);
/* Whether that would list it. If not, this has done all that that would. */
bool vrs_is_new_finding(VrsFindings *findings, const VrsWarning *warning);
void vrs_add_comparison(VrsFindings *findings, const VrsProfileComparison *comparison);

char *vrs_report_findings(const VrsFindings *findings, VrsReportFormat format, VrsError *error);
