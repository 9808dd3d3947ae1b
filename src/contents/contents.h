/* What a scene or capture holds: as a list, and as files that other tools open. */
#pragma once
#include <vrsref/scene.h>

/* Each member narrows the choice of steps, unless it is VRS_ALL. */
#define VRS_ALL UINT32_MAX
typedef struct VrsSelection {
    uint32_t frame, pass, step;
} VrsSelection;

/* The caller frees the report. */
VRS_API char *vrs_tool_info(const VrsScene *scene, VrsSelection selection, VrsReportFormat format, VrsError *error);

typedef struct VrsExtraction {
    VrsSelection selection;
    const char *folder;                                                /* new or empty */
    void (*progress)(void *user, uint32_t steps_done, uint32_t steps); /* may be NULL */
    void (*warn)(const char *message);                                 /* of each step that is left out; may be NULL */
    void *user;
    uint32_t files; /* the result */
} VrsExtraction;

VRS_API bool vrs_tool_extract(const VrsScene *scene, VrsExtraction *extraction, VrsError *error);
