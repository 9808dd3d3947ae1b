/* How much of a scene another device would shade at another rate. */
#pragma once
#include <vrsref/play.h>
#include <vrsref/profile.h>

typedef struct VrsProfileComparison {
    const char *name;
    bool compared;
    uint64_t pixels, differing; /* of all passes and layers */
    VrsError refusal;           /* why that device cannot play the scene as it is; empty if it can */
} VrsProfileComparison;

/* `player` plays `scene`; `comparison->name` is a built-in profile. Fails only when memory runs out. */
bool vrs_compare_profile(VrsPlayer *player, const VrsScene *scene, VrsProfileComparison *comparison, VrsError *error);
