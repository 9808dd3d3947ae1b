#include "raster/coverage/lines.h"

#include "raster/plan/lines.h"

#include <math.h>

typedef struct Line {
    const VrsPlan *plan;
    const VrsPrimitive *primitive;
    uint32_t area;
    bool every;
} Line;

static bool is_near_side(const Line *line, const double point[2], double distance) {
    const VrsViewportTransform *viewport = &line->plan->viewports[line->primitive->viewport].transform;
    return fabs(point[0] - viewport->offset[0]) + distance > fabsf(viewport->scale[0]) ||
           fabs(point[1] - viewport->offset[1]) + distance > fabsf(viewport->scale[1]);
}

/* x and y are those of the lane's block. */
static bool keeps(const Line *line, const VrsBlockPositions *positions, uint32_t x, uint32_t y, uint32_t lane) {
    const VrsPlan *plan = line->plan;
    const VrsSegment *segment = vrs_segment_of(line->primitive);
    const double point[2] = {x + (double)positions->x[lane] / VRS_SAMPLE_STEPS,
                             y + (double)positions->y[lane] / VRS_SAMPLE_STEPS};
    if (plan->loose_lines) {
        const double reach = (double)plan->line_reach * vrs_longer_side(line->area) / VRS_SUBPIXELS;
        if (line->every && segment->leaves_view && is_near_side(line, point, segment->width / 2 + reach))
            return false;
        return !plan->stippled_lines || vrs_stipple_may_keep(plan, segment, point, reach, line->every);
    }
    if (plan->smooth_lines)
        return vrs_line_coverage(plan, line->primitive, x + vrs_lane_x(lane), y + vrs_lane_y(lane), line->area) > 0;
    return vrs_stipple_keeps(plan, segment, point);
}

/* Returns whether any sample is left. */
static bool narrow_cell(const Line *line, const VrsCoverJob *job, uint32_t cell, VrsCellMasks *masks) {
    VrsLaneMask any = 0;
    for (uint32_t sample = 0; sample < job->samples; sample++) {
        VRS_EACH_BIT(lane, masks->samples[sample]) {
            const uint32_t block = cell * VRS_CELL_BLOCKS + (uint32_t)lane / VRS_BLOCK_LANES;
            const bool is_kept = (line->plan->lines_by_pixel && any >> lane & 1) ||
                                 keeps(line, &job->positions[sample], job->x + vrs_block_x(block),
                                       job->y + vrs_block_y(block), lane % VRS_BLOCK_LANES);
            masks->samples[sample] &= ~((VrsLaneMask)!is_kept << lane);
        }
        any |= masks->samples[sample];
    }
    return any;
}

VrsCellSet vrs_cover_line(const VrsTile *tile, VrsCoverJob job, const VrsPlan *plan, const VrsPrimitive *primitive,
                          uint32_t area, VrsCellSet cells, bool every, VrsCellMasks *masks) {
    /* A Bresenham line that moves is left to the diff's rule for all lines, as any of its pixels may. */
    const bool by_diamonds = plan->state.pre_raster.rasterization.line_mode == VK_LINE_RASTERIZATION_MODE_BRESENHAM;
    const int32_t reach = !every ? plan->line_reach : by_diamonds ? 0 : -plan->line_reach;
    job.positions = plan->lines_by_pixel ? plan->pattern->centers[area] : plan->pattern->samples[area];
    VrsCellSet touched = tile->subpass->cover->cover(&job, primitive, cells, reach * vrs_longer_side(area), masks);
    const Line line = {plan, primitive, area, every};
    VRS_EACH_BIT(cell, touched) {
        touched &= ~((VrsCellSet)!narrow_cell(&line, &job, (uint32_t)cell, &masks[cell]) << cell);
    }
    return touched;
}
