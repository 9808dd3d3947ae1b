#include "diff/neighbours.h"

#include "base/util.h"

#include <math.h>

/* In pixels: a line may move by one, and so come out from behind another. */
enum { LINE_RADIUS = 2 };

/* Of the neighbours' range: a value between two fragments may overshoot both. */
static const double range_margin = 0.25;

typedef struct Place {
    const VrsComparison *comparison;
    const VrsDiffPlane *plane;
    const VrsDeviation *deviation;
    size_t pixel;
    int32_t x, y;
    int32_t width, height; /* of its fragment */
} Place;

static Place place_of(const VrsComparison *comparison, const VrsDeviation *deviation) {
    const VrsCell cell = vrs_nth_cell(comparison, deviation->cell);
    const size_t pixel = vrs_cell_pixel(comparison, &cell, deviation->bit);
    const uint32_t slot = vrs_cell_slot(comparison, &cell, deviation->bit);
    const VrsRate rate = slot == VRS_NO_SLOT ? (VrsRate){0} : comparison->decisions.slots[slot].chosen;
    return (Place){comparison,
                   &comparison->planes[deviation->plane],
                   deviation,
                   pixel,
                   cell.x + deviation->bit % VRS_CELL_SIZE,
                   cell.y + deviation->bit / VRS_CELL_SIZE,
                   VRS_MAX(rate.width, 1),
                   VRS_MAX(rate.height, 1)};
}

/* Clamped to the picture. */
static size_t pixel_beside(const Place *place, int32_t across, int32_t down) {
    const int64_t width = place->comparison->extent.width, height = place->comparison->extent.height;
    return place->pixel + (VRS_CLAMP(place->y + down, 0, height - 1) - place->y) * width +
           (VRS_CLAMP(place->x + across, 0, width - 1) - place->x);
}

/* Whether the deviating sample of one version lies among the values that another has within `radius` fragments. */
static bool lies_among(const Place *place, const uint8_t *version, const uint8_t *other, int32_t radius) {
    const VrsDiffPlane *plane = place->plane;
    const VrsSteps value =
        vrs_plane_steps(plane, vrs_plane_texel(plane, version, place->pixel, place->deviation->sample));
    VrsSteps low = {{INFINITY, INFINITY, INFINITY, INFINITY}}, high = {{-INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    const int32_t across = radius * place->width, down = radius * place->height;
    const int32_t columns = 2 * across + 1, area = columns * (2 * down + 1);
    for (int32_t i = 0; i < area * (int32_t)plane->samples; i++) {
        const size_t pixel = pixel_beside(place, i % columns - across, i % area / columns - down);
        const VrsSteps steps = vrs_plane_steps(plane, vrs_plane_texel(plane, other, pixel, i / area));
        for (int c = 0; c < VRS_COMPONENTS; c++) {
            low.at[c] = VRS_MIN(low.at[c], steps.at[c]);
            high.at[c] = VRS_MAX(high.at[c], steps.at[c]);
        }
    }
    for (int c = 0; c < VRS_COMPONENTS; c++) {
        const double margin = place->comparison->tolerance + range_margin * (high.at[c] - low.at[c]);
        if (vrs_deviating_components(place->deviation) >> c & 1 &&
            (value.at[c] < low.at[c] - margin || value.at[c] > high.at[c] + margin))
            return false;
    }
    return true;
}

static bool is_borrowed(const Place *place, int32_t radius) {
    return lies_among(place, place->plane->actual, place->plane->base, radius);
}

/* Something may move by so many pixels, but not vanish. */
static bool has_moved(Place place, int32_t radius) {
    place.width = place.height = 1;
    return is_borrowed(&place, radius) && lies_among(&place, place.plane->base, place.plane->actual, radius);
}

static bool is_near_line(const Place *place) {
    const VrsComparison *comparison = place->comparison;
    for (int32_t down = -LINE_RADIUS; down <= LINE_RADIUS; down++)
        for (int32_t across = -LINE_RADIUS; across <= LINE_RADIUS; across++)
            if (vrs_draw_traits(&comparison->decisions, comparison->records[pixel_beside(place, across, down)].draw) &
                VRS_DRAW_LINES)
                return true;
    return false;
}

static bool is_near_edge(const Place *place) {
    const VrsPixelRecord *records = place->comparison->records, *own = &records[place->pixel];
    for (int32_t i = 0; i < 9; i++) {
        const VrsPixelRecord *other =
            &records[pixel_beside(place, (i % 3 - 1) * place->width, (i / 3 - 1) * place->height)];
        if (other->draw != own->draw || other->primitive != own->primitive)
            return true;
    }
    return false;
}

static VrsPixelClass allow_coverage(const VrsComparison *comparison, const VrsDeviation *deviation,
                                    const void *unused) {
    const Place place = place_of(comparison, deviation);
    if (comparison->decisions.traits & VRS_DRAW_LINES && is_near_line(&place) && has_moved(place, LINE_RADIUS))
        return VRS_PIXEL_LINE;
    const bool coarse = place.width * place.height > 1;
    if (vrs_has_density_map(&comparison->decisions) && coarse && is_near_edge(&place) && is_borrowed(&place, 1))
        return VRS_PIXEL_DENSITY_COVERAGE;
    return VRS_PIXEL_WRONG;
}

void vrs_allow_by_neighbours(VrsDeviations *deviations, VrsComparison *comparison) {
    if (comparison->decisions.traits & VRS_DRAW_LINES || vrs_has_density_map(&comparison->decisions))
        vrs_deviations_classify(deviations, comparison, allow_coverage, NULL);
}
