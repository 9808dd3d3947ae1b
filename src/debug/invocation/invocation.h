/* The recording of the invocation behind a fragment's record, and the report on it. */
#pragma once
#include "debug/invocation/sources.h"

#include <jansson.h>
#include <stdio.h>
#include <vrsref/play.h>
#include <vrsref/trace.h>

/* All zero is empty. */
typedef struct VrsInvocation {
    VrsRecording *recording;
    VrsSources sources;
    VrsError no_bounds; /* why there are none, unless its message is empty */
} VrsInvocation;

/* Plays record->pass again. The fragment was shaded. Free it even if that fails. */
bool vrs_find_invocation(VrsInvocation *invocation, VrsPlayer *player, const VrsScene *scene,
                         const VrsFragmentRecord *record, VrsError *error);
void vrs_free_invocation(VrsInvocation *invocation);

/* report.c. False or NULL when memory runs out. */
bool vrs_print_invocation(FILE *out, const VrsInvocation *invocation);
json_t *vrs_encode_invocation(const VrsInvocation *invocation);

/* As `lit.frag:12  vec3 n = normalize(normal);`, with a newline. */
void vrs_print_source_line(FILE *out, const VrsSource *source, uint32_t line);
/* A line with its tabs as spaces, and other control characters escaped. */
void vrs_print_source_text(FILE *out, const char *text);
/* One sentence on whether its outputs are the drawn ones. */
void vrs_print_agreement(FILE *out, const VrsRecording *recording);
