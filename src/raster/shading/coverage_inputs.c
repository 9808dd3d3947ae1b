#include "raster/shading/coverage_inputs.h"

typedef struct Fragment {
    uint32_t first_pixel; /* a lane of the cell */
    uint32_t width, height;
    uint32_t first_sample, end_sample; /* that its invocation shades */
} Fragment;

typedef struct Coverage {
    uint32_t mask, count;
    bool whole;     /* every pixel lies wholly inside the primitive */
    int32_t best;   /* the score of the sample that serves as centroid; lower is better */
    int32_t dx, dy; /* and its place, in sixteenths from the fragment's centre */
} Coverage;

/* The covered sample that is nearest the centre. */
static void offer_centroid(Coverage *coverage, int32_t dx, int32_t dy) {
    const int32_t score = dx * dx + dy * dy;
    if (score >= coverage->best)
        return;
    coverage->best = score;
    coverage->dx = dx;
    coverage->dy = dy;
}

static Coverage coverage_of(const VrsFragments *batch, const VrsCellFragments *cell, Fragment fragment, uint32_t size) {
    const VrsPlan *plan = batch->job->plan;
    const VrsSubpass *subpass = batch->subpass;
    const VrsBlockPositions *positions = plan->pattern->samples[plan->density ? size : 0];
    const uint32_t in_block = fragment.first_pixel % VRS_BLOCK_LANES;
    const int32_t center_x = (int32_t)(2 * vrs_lane_x(in_block) + fragment.width) * VRS_SAMPLE_STEPS / 2;
    const int32_t center_y = (int32_t)(2 * vrs_lane_y(in_block) + fragment.height) * VRS_SAMPLE_STEPS / 2;
    Coverage coverage = {.whole = true, .best = INT32_MAX};
    for (uint32_t y = 0; y < fragment.height; y++)
        for (uint32_t x = 0; x < fragment.width; x++) {
            const uint32_t pixel = fragment.first_pixel + vrs_lane_at(x, y), lane = pixel % VRS_BLOCK_LANES;
            /* The pixels of a density map's fragment share one set of samples. */
            const uint32_t first_bit = plan->density ? 0 : subpass->sizes[size].pixel_order[lane] * plan->samples;
            coverage.whole &= cell->inner >> pixel & 1;
            for (uint32_t sample = fragment.first_sample; sample < fragment.end_sample; sample++) {
                if (!(cell->covered->samples[sample] >> pixel & 1))
                    continue;
                coverage.count++;
                coverage.mask |= first_bit + sample < 32 ? 1u << (first_bit + sample) : 0;
                offer_centroid(&coverage, positions[sample].x[lane] - center_x, positions[sample].y[lane] - center_y);
            }
        }
    return coverage;
}

void vrs_find_coverage_inputs(VrsFragments *batch, const VrsCellFragments *cell, uint32_t origin, uint32_t quad) {
    const VrsFinalRate rate = batch->quads[quad];
    const VrsSizeLayout *layout = &batch->subpass->sizes[rate.size];
    const uint32_t samples = batch->job->plan->samples;
    const uint32_t invocation = (uint32_t)vrs_divide_up(rate.sample * rate.invocations, samples);
    const bool all_samples = rate.invocations == 1 || batch->job->plan->whole_pixels;
    Fragment fragment = {0, vrs_size_width(rate.size), vrs_size_height(rate.size), all_samples ? 0 : rate.sample,
                         all_samples ? samples : (invocation + 1) * samples / rate.invocations};
    for (uint32_t n = 0, lane = 4 * quad; n < 4; n++, lane++) {
        fragment.first_pixel = origin + n % 2 * layout->step_x + n / 2 * layout->step_y;
        const Coverage coverage = coverage_of(batch, cell, fragment, rate.size);
        const bool moves = all_samples && coverage.count < fragment.width * fragment.height * samples;
        batch->sample_mask.u[lane] = coverage.mask;
        batch->fully_covered.u[lane] = -(uint32_t)coverage.whole;
        batch->centroid_x.f[lane] = batch->x.f[lane] + (moves ? (float)coverage.dx / VRS_SAMPLE_STEPS : 0);
        batch->centroid_y.f[lane] = batch->y.f[lane] + (moves ? (float)coverage.dy / VRS_SAMPLE_STEPS : 0);
    }
}
