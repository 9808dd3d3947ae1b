#include "diff/survey.h"

#include "base/error.h"
#include "base/util.h"
#include "diff/ranks.h"

/* So many give a share with a standard error of 3% at most. */
enum { SAMPLED_CELLS = 256 };

static bool is_sampled(const VrsComparison *comparison, uint32_t cell) {
    /* The golden ratio spreads them evenly. */
    return cell * 0x9e3779b9u <= UINT32_MAX / vrs_divide_up(comparison->cells, SAMPLED_CELLS);
}

static void note_source(VrsSurvey *survey, const VrsBounds *bounds, VrsSampleOrigin origin, VkOffset3D pixel) {
    if (survey->source_count == VRS_MAX_UNDEFINED_SOURCES)
        return;
    for (const VrsUndefinedSource *known = survey->sources; known < survey->sources + survey->source_count; known++)
        if (known->origin.kind == origin.kind && known->origin.word == origin.word)
            return;
    survey->sources[survey->source_count++] =
        (VrsUndefinedSource){origin, vrs_describe_origin(&bounds->shaders, origin), pixel};
}

static void survey_pixel(VrsSurvey *survey, const VrsBounds *bounds, const VrsCell *cell, uint32_t bit, bool counts) {
    const VrsComparison *comparison = bounds->comparison;
    const size_t pixel = vrs_cell_pixel(comparison, cell, bit);
    if (!comparison->records[pixel].draw)
        return;
    bool is_sharp = counts;
    for (uint32_t i = 0; i < comparison->plane_count; i++) {
        const VrsDiffPlane *plane = &comparison->planes[i];
        for (uint32_t sample = 0; sample < plane->samples; sample++) {
            const VrsSampleBounds ends = vrs_sample_bounds(bounds, i, cell, bit, sample);
            is_sharp = is_sharp && !ends.origin.components &&
                       vrs_ends_are_sharp(plane->format, vrs_plane_texel(plane, plane->base, pixel, sample), ends.low,
                                          ends.high);
            if (!ends.origin.components || !ends.origin.is_undefined || ends.origin.kind == VRS_FROM_LOAD_OP)
                continue;
            for (uint32_t c = 0; c < VRS_COMPONENTS; c++)
                survey->is_partly_defined |=
                    plane->format->layout.fields[c].coding != VRS_CODING_ABSENT && !(ends.origin.components >> c & 1);
            note_source(survey, bounds, ends.origin,
                        (VkOffset3D){(int32_t)(cell->x + bit % VRS_CELL_SIZE), (int32_t)(cell->y + bit / VRS_CELL_SIZE),
                                     (int32_t)cell->layer});
        }
    }
    survey->pixels += counts;
    survey->sharp_pixels += is_sharp;
}

bool vrs_survey_bounds(VrsSurvey *survey, VrsBounds *bounds) {
    VrsComparison *comparison = bounds->comparison;
    const bool is_needed = vrs_wants_any(comparison);
    for (uint32_t i = 0; i < comparison->cells; i++)
        comparison->wanted[i] |= is_sampled(comparison, i);
    if (!vrs_render_bounds(bounds, (VrsVariant){0})) {
        if (is_needed || comparison->error->out_of_memory)
            return false;
        vrs_fail(&survey->problem, "no value needed its bounds, and their sharpness is unknown: %s",
                 comparison->error->message);
        return true;
    }
    for (uint32_t i = 0; i < comparison->cells; i++) {
        const VrsCell cell = vrs_nth_cell(comparison, i);
        const bool counts = is_sampled(comparison, i);
        VRS_EACH_BIT(bit, comparison->wanted[i] ? vrs_cell_mask(&cell) : 0) {
            survey_pixel(survey, bounds, &cell, bit, counts);
        }
    }
    return true;
}
