#include "debug/follow/walk.h"

#include "base/array.h"
#include "base/error.h"

VrsHop *vrs_add_hop(VrsWalk *walk, VrsHopKind kind, VrsError *error) {
    VrsPixelPath *path = walk->path;
    if (!VRS_RESERVE(&path->hops, &path->hop_capacity, path->hop_count + 1)) {
        vrs_fail_memory(error);
        return NULL;
    }
    path->hops[path->hop_count] = (VrsHop){kind, walk->step, walk->texel};
    return &path->hops[path->hop_count++];
}

void vrs_leave_step(VrsWalk *walk, VrsTexel texel) {
    const uint32_t writer = vrs_texel_writer(texel);
    const char *problem = writer == VRS_NO_STEP ? NULL : vrs_step(walk->scene, writer)->problem;
    texel.image = writer == VRS_NO_STEP ? NULL : vrs_object_in_step(walk->scene, writer, texel.image);
    if (problem)
        vrs_fail(&walk->path->obstacle, "%s was not captured: %s", vrs_step_title(walk->scene, writer).text, problem);
    else if (!texel.image)
        vrs_fail(&walk->path->obstacle, "what step %u finds in texel %d,%d is older than the capture, or from the host",
                 walk->step, texel.at.x, texel.at.y);
    walk->has_ended = problem || !texel.image;
    walk->texel = texel;
    walk->step = writer;
    walk->subpasses = UINT32_MAX;
}
