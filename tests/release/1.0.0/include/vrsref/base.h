/* What every other header needs: the export marker and the error record. docs/api.md states the conventions. */
#ifndef VRSREF_BASE_H
#define VRSREF_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define VRS_API extern "C" __attribute__((visibility("default")))
#else
#define VRS_API __attribute__((visibility("default")))
#endif

/* Filled by a function that fails, which then returns false or NULL. Pass NULL to do without it. */
typedef struct VrsError {
    bool out_of_memory;
    char message[1023]; /* the place, the cause and, where known, the cure */
} VrsError;

/* Only the diff writes the last two; other reports take them as text. */
typedef enum VrsReportFormat { VRS_REPORT_TEXT, VRS_REPORT_JSON, VRS_REPORT_JUNIT, VRS_REPORT_HTML } VrsReportFormat;

/* Of the library in use, as "1.0.0". */
VRS_API const char *vrs_version(void);

#endif
