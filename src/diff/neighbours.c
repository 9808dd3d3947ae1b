#include "diff/neighbours.h"

#include "base/util.h"

/* In pixels. "Bresenham Line Segment Rasterization" lets a fragment deviate by one, and a line that comes out from
 * behind another has that twice. */
enum { LINE_DEVIATION = 1, LINE_RADIUS = 2 * LINE_DEVIATION };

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

/* Those of all samples of the pixel so far from the place, held against a texel. */
static VrsOutside outside_pixel(const Place *place, const VrsBounds *bounds, int32_t across, int32_t down,
                                const uint8_t *texel) {
    const size_t pixel = pixel_beside(place, across, down), row = pixel / place->comparison->extent.width;
    const VrsCell from_it = {pixel % place->comparison->extent.width, row % place->comparison->extent.height,
                             row / place->comparison->extent.height};
    VrsOutside outside = VRS_OUTSIDE_ALL;
    for (uint32_t sample = 0; sample < place->plane->samples; sample++)
        vrs_narrow_outside(&outside,
                           vrs_outside_bounds(place->comparison, place->plane, texel,
                                              vrs_sample_bounds(bounds, place->deviation->plane, &from_it, 0, sample)));
    return outside;
}

static bool shows_line(const Place *place, int32_t across, int32_t down) {
    const VrsComparison *comparison = place->comparison;
    return vrs_draw_traits(&comparison->decisions, comparison->records[pixel_beside(place, across, down)].draw) &
           VRS_DRAW_LINES;
}

/* Whether the sample lies in the hull of its own bounds and those of the pixels around, or of the lines among them. */
static bool is_borrowed(const Place *place, const VrsBounds *bounds, int32_t width, int32_t height, bool from_lines) {
    const uint8_t *actual = vrs_plane_texel(place->plane, place->plane->actual, place->pixel, place->deviation->sample);
    VrsOutside outside = place->deviation->outside;
    for (int32_t down = -height; down <= height; down++)
        for (int32_t across = -width; across <= width && vrs_is_outside(outside); across++)
            if (!from_lines || shows_line(place, across, down))
                vrs_narrow_outside(&outside, outside_pixel(place, bounds, across, down, actual));
    return !vrs_is_outside(outside);
}

/* Whether the device's values around reach the bounds of this pixel. */
static bool remains(const Place *place, const VrsBounds *bounds) {
    const uint8_t components = vrs_deviating_components(place->deviation);
    VrsOutside outside = {components, components};
    for (int32_t down = -LINE_RADIUS; down <= LINE_RADIUS; down++)
        for (int32_t across = -LINE_RADIUS; across <= LINE_RADIUS; across++)
            for (uint32_t sample = 0; sample < place->plane->samples && vrs_is_outside(outside); sample++)
                vrs_narrow_outside(&outside, outside_pixel(place, bounds, 0, 0,
                                                           vrs_plane_texel(place->plane, place->plane->actual,
                                                                           pixel_beside(place, across, down), sample)));
    return !vrs_is_outside(outside);
}

static bool is_near_line(const Place *place) {
    for (int32_t down = -LINE_RADIUS; down <= LINE_RADIUS; down++)
        for (int32_t across = -LINE_RADIUS; across <= LINE_RADIUS; across++)
            if (shows_line(place, across, down))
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

/* A line may move, and so hide another. It may not vanish otherwise. */
static bool has_moved_line(const Place *place, const VrsBounds *bounds) {
    return is_borrowed(place, bounds, LINE_RADIUS, LINE_RADIUS, true) ||
           (is_borrowed(place, bounds, LINE_RADIUS, LINE_RADIUS, false) && remains(place, bounds));
}

static bool may_be_line(const Place *place) {
    return place->comparison->decisions.traits & VRS_DRAW_LINES && is_near_line(place);
}

static bool may_be_coarse_edge(const Place *place) {
    return vrs_has_density_map(&place->comparison->decisions) && place->width * place->height > 1 &&
           is_near_edge(place);
}

static VrsPixelClass allow_coverage(const VrsComparison *comparison, const VrsDeviation *deviation,
                                    const void *bounds) {
    const Place place = place_of(comparison, deviation);
    if (may_be_line(&place) && has_moved_line(&place, bounds))
        return VRS_PIXEL_LINE;
    if (may_be_coarse_edge(&place) && is_borrowed(&place, bounds, place.width, place.height, false))
        return VRS_PIXEL_DENSITY_COVERAGE;
    return VRS_PIXEL_WRONG;
}

bool vrs_try_neighbours(VrsEvidence *evidence) {
    VrsComparison *comparison = evidence->comparison;
    VrsDeviations *deviations = &evidence->deviations;
    vrs_want_all(comparison, false);
    for (const VrsDeviation *deviation = deviations->items; deviation < deviations->items + deviations->count;
         deviation++) {
        const Place place = place_of(comparison, deviation);
        if (!may_be_line(&place) && !may_be_coarse_edge(&place))
            continue;
        for (int i = 0; i < 9; i++) {
            const int64_t cell = vrs_cell_neighbour(comparison, deviation->cell, i % 3 - 1, i / 3 - 1);
            if (cell >= 0)
                comparison->wanted[cell] = true;
        }
    }
    if (!vrs_wants_any(comparison))
        return true;
    if (!vrs_render_bounds(&evidence->bounds, (VrsVariant){0}))
        return false;
    vrs_deviations_classify(deviations, comparison, allow_coverage, &evidence->bounds);
    return true;
}
