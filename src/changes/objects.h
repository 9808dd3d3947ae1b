/* Comparing Vulkan's structs and objects. Each function notes what differs. */
#pragma once
#include "changes/notes.h"

/* Member by member. Handles are not followed, and layouts and places in memory are left out. */
void vrs_compare_structs(VrsStepPair *pair, const VrsSubject *subject, const VrsStructType *type, const void *ours,
                         const void *theirs);

/* Each of the following may be NULL, and is compared only the first time. */
void vrs_compare_infos(VrsStepPair *pair, const VrsSubject *subject, const VrsObject *ours, const VrsObject *theirs);
/* With their images, and the texels that they show. */
void vrs_compare_views(VrsStepPair *pair, const VrsSubject *subject, const VrsObject *ours, const VrsObject *theirs);
/* With their shaders. */
void vrs_compare_pipelines(VrsStepPair *pair, const VrsObject *ours, const VrsObject *theirs);

/* Notes it if only one is there, and returns whether both are. */
bool vrs_are_both_there(VrsStepPair *pair, const VrsSubject *subject, const void *ours, const void *theirs);
