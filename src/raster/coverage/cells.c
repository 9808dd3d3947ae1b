#include "raster/coverage/cells.h"

#include "raster/coverage/lines.h"

static bool holds(const VrsPixelBounds *bounds, uint32_t x, uint32_t y) {
    return (int32_t)x >= bounds->left && (int32_t)x <= bounds->right && (int32_t)y >= bounds->top &&
           (int32_t)y <= bounds->bottom;
}

static VrsLaneMask lanes_inside(const VrsPixelBounds *bounds, uint32_t area, uint32_t cell_x, uint32_t cell_y) {
    const uint32_t width = vrs_size_width(area), height = vrs_size_height(area);
    VrsLaneMask inside = 0;
    for (uint32_t lane = 0; lane < VRS_LANES; lane++)
        inside |=
            (VrsLaneMask)holds(bounds, cell_x + (vrs_lane_x(lane) & -width), cell_y + (vrs_lane_y(lane) & -height))
            << lane;
    return inside;
}

/* The scissor test under a density map. Coverage is as coarse as colour there, so the scissor, and the sides of the
 * viewport, take or leave a fragment whole. Its top left pixel decides: two scissors that abut then share none.
 * Returns the cells that have any samples left. */
static VrsCellSet scissor_fragments(const VrsCoverJob *job, const VrsPlan *plan, const VrsPrimitive *primitive,
                                    uint32_t area, VrsCellSet cells, VrsCellMasks *masks) {
    const VrsViewportPlan *viewport = &plan->viewports[primitive->viewport];
    const VrsPixelBounds *bounds = primitive->has_four_corners ? &viewport->exact_scissor : &viewport->exact_polygons;
    VrsCellSet left = cells;
    VRS_EACH_BIT(cell, cells) {
        const uint32_t x = job->x + vrs_cell_x((uint32_t)cell), y = job->y + vrs_cell_y((uint32_t)cell);
        if (holds(bounds, x, y) && holds(bounds, x + VRS_CELL_SIZE - 1, y + VRS_CELL_SIZE - 1))
            continue;
        const VrsLaneMask inside = lanes_inside(bounds, area, x, y);
        VrsLaneMask any = 0;
        for (uint32_t sample = 0; sample < job->samples; sample++)
            any |= masks[cell].samples[sample] &= inside;
        left &= ~((VrsCellSet)!any << cell);
    }
    return left;
}

VrsCellSet vrs_cover_area(const VrsTile *tile, VrsCoverJob *job, const VrsPlan *plan, const VrsPrimitive *primitive,
                          uint32_t area, VrsCellSet cells, VrsCellMasks *masks) {
    job->positions =
        plan->dilation || plan->lines_by_pixel ? plan->pattern->centers[area] : plan->pattern->samples[area];
    const VrsCellSet touched =
        vrs_has_segments(plan)
            ? vrs_cover_line(tile, *job, plan, primitive, area, cells, false, masks)
            : tile->subpass->cover->cover(job, primitive, cells, plan->dilation * vrs_longer_side(area), masks);
    job->positions = plan->pattern->samples[area];
    return plan->scissors_fragments ? scissor_fragments(job, plan, primitive, area, touched, masks) : touched;
}
