/* The way back from step to step, and through transfers. */
#include "base/error.h"
#include "base/util.h"
#include "debug/follow/passes.h"
#include "debug/follow/shaders.h"
#include "schema/transfer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The last region that writes the texel, and its source. */
typedef struct Region {
    VrsTexel texel;
    VrsTransferSide read, source, target;
    bool is_found;
} Region;

static bool holds(const VrsTransferSide *side, VrsTexel texel) {
    const VkImageSubresourceRange range = side->range;
    const int64_t at[] = {texel.at.x, texel.at.y};
    bool inside = VRS_OBJECT(side->image) == texel.image && range.aspectMask & texel.aspect &&
                  texel.level >= range.baseMipLevel && texel.level - range.baseMipLevel < range.levelCount &&
                  texel.layer >= range.baseArrayLayer && texel.layer - range.baseArrayLayer < range.layerCount;
    for (int axis = 0; axis < 2 && !side->is_whole; axis++)
        inside &= (at[axis] < side->corners[0][axis]) != (at[axis] < side->corners[1][axis]);
    return inside;
}

/* A region's source comes before its target. */
static bool visit_side(void *context, const VrsTransferSide *side) {
    Region *region = context;
    if (!side->is_written)
        region->read = *side;
    else if (!side->buffer && holds(side, region->texel))
        *region = (Region){region->texel, .source = region->read, *side, true};
    return true;
}

/* Where the middle of the texel lies in the source. */
static int32_t map_back(const Region *region, int axis, int32_t at) {
    const int64_t(*from)[3] = region->source.corners, (*to)[3] = region->target.corners;
    const double share = (at + 0.5 - (double)to[0][axis]) / (double)(to[1][axis] - to[0][axis]);
    return (int32_t)floor((double)from[0][axis] + share * (double)(from[1][axis] - from[0][axis]));
}

static bool follow_transfer(VrsWalk *walk, VrsError *error) {
    const VrsCommand *command = vrs_step(walk->scene, walk->step)->commands;
    const VrsTexel texel = walk->texel;
    Region region = {texel};
    vrs_visit_transfer(command->id, command->arguments, visit_side, &region);
    if (!region.is_found) {
        vrs_leave_step(walk, texel);
        return true;
    }
    const VrsHopKind kind = region.target.is_whole                        ? VRS_HOP_CLEAR
                            : command->id == VRS_CMD_COPY_BUFFER_TO_IMAGE ? VRS_HOP_UPLOAD
                            : command->id == VRS_CMD_BLIT_IMAGE           ? VRS_HOP_BLIT
                            : command->id == VRS_CMD_RESOLVE_IMAGE        ? VRS_HOP_RESOLVE
                                                                          : VRS_HOP_COPY;
    if (!vrs_add_hop(walk, kind, error))
        return false;
    const VkImageSubresourceRange source = region.source.range;
    if (!(walk->has_ended = kind >= VRS_HOP_CLEAR))
        vrs_leave_step(walk, (VrsTexel){VRS_OBJECT(region.source.image),
                                        source.aspectMask & texel.aspect ? texel.aspect : source.aspectMask,
                                        source.baseMipLevel,
                                        source.baseArrayLayer + texel.layer - region.target.range.baseArrayLayer,
                                        kind == VRS_HOP_RESOLVE ? VRS_ANY_SAMPLE : texel.sample,
                                        {map_back(&region, 0, texel.at.x), map_back(&region, 1, texel.at.y)}});
    return true;
}

static bool follow_dispatch(VrsWalk *walk, VrsError *error) {
    VrsReads reads = {0};
    if (!vrs_weigh_dispatch(&reads, walk, error))
        return false;
    if (!reads.is_written) {
        vrs_leave_step(walk, walk->texel);
        return true;
    }
    VrsHop *hop = vrs_add_hop(walk, VRS_HOP_DISPATCH, error);
    if (!hop)
        return false;
    memcpy(hop->reads, reads.images, sizeof hop->reads);
    if (!(walk->has_ended = !reads.heaviest.image))
        vrs_leave_step(walk, reads.heaviest);
    return true;
}

static bool follow_step(VrsWalk *walk, VrsError *error) {
    switch (vrs_step(walk->scene, walk->step)->kind) {
    case VRS_STEP_PASS: return vrs_follow_pass(walk, error);
    case VRS_STEP_DISPATCH: return follow_dispatch(walk, error);
    case VRS_STEP_TRANSFER: return follow_transfer(walk, error);
    default:
        if (!vrs_add_hop(walk, VRS_HOP_PRESENT, error))
            return false;
        vrs_leave_step(walk, walk->texel);
        return true;
    }
}

bool vrs_tool_follow_pixel(VrsPixelPath *path, VrsPlayer *player, const VrsScene *scene, uint32_t frame,
                           VkOffset3D pixel, VrsError *error) {
    VrsFrameSteps steps;
    if (!vrs_find_frame(scene, frame, &steps, error))
        return false;
    const VrsSceneTarget *target = &vrs_step(scene, steps.last)->targets[steps.target];
    const VkImageSubresourceRange range = target->view->view->subresourceRange;
    const VkExtent3D extent = vrs_view_extent(target->view);
    if ((uint32_t)pixel.x >= extent.width || (uint32_t)pixel.y >= extent.height ||
        (uint32_t)pixel.z >= range.layerCount)
        return vrs_fail(error, "pixel %d,%d of layer %d is outside the frame of %ux%u pixels and %u layer%s", pixel.x,
                        pixel.y, pixel.z, extent.width, extent.height, range.layerCount,
                        range.layerCount == 1 ? "" : "s");
    path->frame = steps.frame;
    vrs_find_lost_picture(scene, &steps, &path->picture_problem);
    const VrsTexel texel = {VRS_OBJECT(target->view->view->image),    target->aspect, range.baseMipLevel,
                            range.baseArrayLayer + (uint32_t)pixel.z, VRS_ANY_SAMPLE, {pixel.x, pixel.y}};
    /* Each turn leads to an earlier step, or an earlier subpass. */
    for (VrsWalk walk = {path, player, scene, texel, steps.last, UINT32_MAX}; !walk.has_ended;)
        if (!follow_step(&walk, &path->obstacle))
            return !path->obstacle.out_of_memory || vrs_fail_memory(error);
    return true;
}

void vrs_tool_free_path(VrsPixelPath *path) {
    free(path->hops);
    vrs_free_fragments(&path->fragments);
    vrs_arena_free(&path->arena);
    *path = (VrsPixelPath){0};
}
