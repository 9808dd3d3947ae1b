/* What the files of this folder share: the place that the way back has reached. */
#pragma once
#include "debug/follow/follow.h"

typedef struct VrsWalk {
    VrsPixelPath *path;
    VrsPlayer *player;
    const VrsScene *scene;
    VrsTexel texel; /* of `step` */
    uint32_t step;
    uint32_t subpasses; /* in a pass, only so many count */
    bool has_ended;
} VrsWalk;

/* A hop at the present place, or NULL when memory runs out. */
VrsHop *vrs_add_hop(VrsWalk *walk, VrsHopKind kind, VrsError *error);
/* Goes on with what `texel` held before the present step. */
void vrs_leave_step(VrsWalk *walk, VrsTexel texel);

static inline uint32_t vrs_texel_writer(VrsTexel texel) {
    return vrs_image_writer(texel.image, texel.aspect, texel.level, texel.layer);
}
