/* What lasts for a stretch of a pass: conditional rendering, transform feedback and the maps of local reads. The
 * first two begin in the scene just before the first command that they bear on. */
#pragma once
#include "capture/pass/builder.h"

typedef struct VrsScopes {
    VrsPassBuilder *builder;
    const VrsCall *condition, *feedback; /* which have begun in the scene */
    const VrsCall *begun_feedback;       /* by the program, last */
    const VrsCall *locations, *indices;  /* the latest of each map */
} VrsScopes;

/* For each call, once `state` has followed it and before it is written. */
bool vrs_follow_scopes(VrsScopes *scopes, const VrsBoundState *state, const VrsCall *call);
/* Before a draw or dispatch, once its pipeline is written. */
bool vrs_open_scopes(VrsScopes *scopes, VrsBoundState *state);
