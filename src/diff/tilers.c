#include "diff/tilers.h"

#include "base/error.h"
#include "base/rect.h"
#include "base/util.h"
#include "diff/alternatives.h"
#include "diff/deviations.h"
#include "rate/density.h"
#include "rate/rules.h"

#include <stdlib.h>

/* ---- Loads ---- */

static double whole_misfit(VrsComparison *comparison) {
    vrs_want_all(comparison, true);
    return vrs_wanted_misfit(comparison, false);
}

/* The specification lets a subsampled image be resampled as it is loaded, and Turnip does so with any attachment.
 * Pixels that nothing draws then show their areas too, so those are chosen again. */
static bool choose_resampled_loads(VrsComparison *comparison, bool *changed) {
    VrsDecisions *decisions = &comparison->decisions;
    VrsRate *before = malloc(decisions->slot_count * sizeof *before);
    if (!before)
        return vrs_fail_memory(comparison->error);
    const double misfit = whole_misfit(comparison);
    for (uint32_t i = 0; i < decisions->slot_count; i++) {
        before[i] = decisions->slots[i].chosen;
        if (!vrs_slot_is_measured(&decisions->slots[i]))
            decisions->slots[i].chosen = decisions->slots[i].decided;
    }
    comparison->resamples_loads = true;
    bool ok = vrs_render_base(comparison) && vrs_choose_legal_rates(comparison, changed);
    *changed = comparison->resamples_loads = ok && whole_misfit(comparison) < misfit;
    for (uint32_t i = 0; !*changed && i < decisions->slot_count; i++)
        decisions->slots[i].chosen = before[i];
    free(before);
    return ok && (*changed || vrs_render_base(comparison));
}

/* ---- Areas above 4x4 ---- */

/* The rasterizer cannot draw these, so they are found in the picture: a block of one value, which lies among those
 * that the reference has there. */
enum {
    LARGEST_SIDE = 32,  /* of Turnip's areas, which divide a bin */
    LEAST_TELLING = 8,  /* blocks, to say that a driver's area is larger still */
    PERCENT_EQUAL = 90, /* of them */
};

typedef struct Block {
    uint32_t x, y, layer;
    VkExtent2D area;
    VkRect2D pixels; /* its part of the render area */
} Block;

static Block block_at(const VrsComparison *comparison, VkExtent2D area, uint32_t x, uint32_t y, uint32_t layer) {
    x -= x % area.width;
    y -= y % area.height;
    const VkRect2D drawn = vrs_intersect_rects(
        comparison->render_area, (VkRect2D){.extent = {comparison->extent.width, comparison->extent.height}});
    return (Block){x, y, layer, area, vrs_intersect_rects((VkRect2D){{(int32_t)x, (int32_t)y}, area}, drawn)};
}

static size_t pixel_count(VkRect2D rect) {
    return (size_t)rect.extent.width * rect.extent.height;
}

static VkOffset2D place_in(VkRect2D rect, size_t n) {
    return (VkOffset2D){rect.offset.x + (int32_t)(n % rect.extent.width),
                        rect.offset.y + (int32_t)(n / rect.extent.width)};
}

static size_t pixel_in(const VrsComparison *comparison, VkRect2D rect, uint32_t layer, size_t n) {
    const VkOffset2D at = place_in(rect, n);
    return ((size_t)layer * comparison->extent.height + at.y) * comparison->extent.width + at.x;
}

/* A long, thin area such as 16x1 is legal wherever 4x4 is, but would allow any edge that has moved along it. It is
 * believed only where the density asks for nearly that side. */
static bool is_legal(const VrsComparison *comparison, const Block *block) {
    const VkExtent2D area = block->area;
    for (size_t n = 0; n < pixel_count(block->pixels); n++) {
        const VkOffset2D at = place_in(block->pixels, n);
        const float *density =
            comparison->decisions.slots[vrs_slot_at(&comparison->decisions, NULL, at.x, at.y, block->layer)].coarsest;
        const bool is_asked = area.width * area.height > VRS_MAX_RATE_SIDE * VRS_MAX_RATE_SIDE ||
                              density[area.height > area.width] * (float)(VRS_MAX(area.width, area.height) - 1) <= 1;
        if (!is_asked || !vrs_density_allows(density, area))
            return false;
    }
    return true;
}

/* False for a block outside the render area. */
static bool is_uniform(const VrsComparison *comparison, const Block *block) {
    if (!pixel_count(block->pixels))
        return false;
    for (const VrsDiffPlane *plane = comparison->planes; plane < comparison->planes + comparison->plane_count; plane++)
        for (uint32_t sample = 0; sample < plane->samples; sample++) {
            const uint8_t *first =
                vrs_plane_texel(plane, plane->actual, pixel_in(comparison, block->pixels, block->layer, 0), sample);
            for (size_t n = 1; n < pixel_count(block->pixels); n++)
                if (!vrs_texels_equal(plane, first,
                                      vrs_plane_texel(plane, plane->actual,
                                                      pixel_in(comparison, block->pixels, block->layer, n), sample)))
                    return false;
        }
    return true;
}

/* Whether any pixel differs from the base's: at all, or `clearly`, by more than a rounding. */
static bool differs(const VrsComparison *comparison, const Block *block, bool clearly) {
    for (const VrsDiffPlane *plane = comparison->planes; plane < comparison->planes + comparison->plane_count; plane++)
        for (size_t n = 0; n < pixel_count(block->pixels); n++) {
            const size_t pixel = pixel_in(comparison, block->pixels, block->layer, n);
            if (vrs_pixels_equal(plane, plane->actual, plane->base, pixel))
                continue;
            VrsOutside outside = VRS_OUTSIDE_ALL;
            if (clearly)
                vrs_admit_pixel(&outside, comparison, plane, vrs_plane_texel(plane, plane->actual, pixel, 0),
                                plane->base, pixel);
            if (vrs_is_outside(outside))
                return true;
        }
    return false;
}

/* A lookup takes its level from the fragment's longer side, so a linear filter reaches that far on both axes. The
 * variant is at 1x1. */
static bool has_likely_value(const VrsComparison *comparison, const VrsDiffPlane *plane, const Block *block) {
    const VkExtent2D area = block->area;
    const uint32_t reach = VRS_MAX(area.width, area.height);
    const VkRect2D around =
        vrs_intersect_rects((VkRect2D){{(int32_t)(block->x - reach), (int32_t)(block->y - reach)},
                                       {area.width + 2 * reach, area.height + 2 * reach}},
                            (VkRect2D){.extent = {comparison->extent.width, comparison->extent.height}});
    const size_t own = pixel_in(comparison, block->pixels, block->layer, 0);
    for (uint32_t sample = 0; sample < plane->samples; sample++) {
        const uint8_t *value = vrs_plane_texel(plane, plane->actual, own, sample);
        VrsOutside outside = VRS_OUTSIDE_ALL;
        for (size_t n = 0; n < pixel_count(around) && vrs_is_outside(outside); n++) {
            const size_t pixel = pixel_in(comparison, around, block->layer, n);
            vrs_admit_pixel(&outside, comparison, plane, value, plane->variant, pixel);
            vrs_admit_pixel(&outside, comparison, plane, value, plane->reference, pixel);
        }
        if (vrs_is_outside(outside))
            return false;
    }
    return true;
}

static size_t block_count(const VrsComparison *comparison, VkExtent2D area) {
    return vrs_divide_up(comparison->extent.width, area.width) * vrs_divide_up(comparison->extent.height, area.height) *
           comparison->extent.depth;
}

static Block nth_block(const VrsComparison *comparison, VkExtent2D area, size_t n) {
    const size_t across = vrs_divide_up(comparison->extent.width, area.width),
                 down = vrs_divide_up(comparison->extent.height, area.height);
    return block_at(comparison, area, n % across * area.width, n / across % down * area.height, n / across / down);
}

/* Whether nearly all halves of the illegal blocks of an area, where they tell anything, equal the other half. */
static bool halves_agree(const VrsComparison *comparison, VkExtent2D area, VkExtent2D half) {
    size_t telling = 0, equal = 0;
    for (size_t n = 0; n < block_count(comparison, half); n++) {
        const Block block = nth_block(comparison, half, n),
                    whole = block_at(comparison, area, block.x, block.y, block.layer);
        if (!is_uniform(comparison, &block) || !differs(comparison, &block, true) || is_legal(comparison, &whole))
            continue;
        telling++;
        equal += is_uniform(comparison, &whole);
    }
    return telling >= LEAST_TELLING && 100 * equal >= PERCENT_EQUAL * telling;
}

static size_t cell_of(const VrsComparison *comparison, const Block *block, size_t n) {
    const VkOffset2D at = place_in(block->pixels, n);
    return ((size_t)block->layer * comparison->grid.height + at.y / VRS_CELL_SIZE) * comparison->grid.width +
           at.x / VRS_CELL_SIZE;
}

/* An area that is too large is made of legal blocks too. Where the driver has used one, no cell stays wanted. */
static void rule_out_area(VrsComparison *comparison, VkExtent2D area) {
    if ((area.width > 1 && !halves_agree(comparison, area, (VkExtent2D){area.width / 2, area.height})) ||
        (area.height > 1 && !halves_agree(comparison, area, (VkExtent2D){area.width, area.height / 2})))
        return;
    for (size_t n = 0; n < block_count(comparison, area); n++) {
        const Block block = nth_block(comparison, area, n);
        if (is_uniform(comparison, &block) && !is_legal(comparison, &block))
            for (size_t pixel = 0; pixel < pixel_count(block.pixels); pixel++)
                comparison->wanted[cell_of(comparison, &block, pixel)] = false;
    }
}

static bool adopt(VrsComparison *comparison, const Block *block) {
    for (VrsDiffPlane *plane = comparison->planes; plane < comparison->planes + comparison->plane_count; plane++) {
        if (plane->base == plane->reference) {
            uint8_t *own = malloc(vrs_plane_size(plane));
            if (!own)
                return vrs_fail_memory(comparison->error);
            plane->base = memcpy(own, plane->reference, vrs_plane_size(plane));
        }
        for (size_t n = 0; n < pixel_count(block->pixels); n++)
            for (uint32_t sample = 0; sample < plane->samples; sample++) {
                const uint8_t *texel =
                    vrs_plane_texel(plane, plane->actual, pixel_in(comparison, block->pixels, block->layer, n), sample);
                memcpy(plane->base + (texel - plane->actual), texel, plane->format->bytes);
            }
    }
    return true;
}

static bool adopt_area(VrsComparison *comparison, VkExtent2D area, bool *changed) {
    for (size_t n = 0; n < block_count(comparison, area); n++) {
        const Block block = nth_block(comparison, area, n);
        bool fits = is_uniform(comparison, &block) && comparison->wanted[cell_of(comparison, &block, 0)] &&
                    differs(comparison, &block, false) && is_legal(comparison, &block);
        for (uint32_t i = 0; fits && i < comparison->plane_count; i++)
            fits = has_likely_value(comparison, &comparison->planes[i], &block);
        if (fits && !adopt(comparison, &block))
            return false;
        *changed |= fits;
    }
    return true;
}

/* Whether is_legal() can let any side pass 4. */
static bool may_have_large_areas(const VrsDecisions *decisions) {
    const VkExtent2D twice_the_largest = {2 * VRS_MAX_RATE_SIDE, VRS_MAX_RATE_SIDE};
    for (const VrsRateSlot *slot = decisions->slots; slot < decisions->slots + decisions->slot_count; slot++)
        if (slot->legal && !slot->undefined &&
            (vrs_density_allows(slot->coarsest, twice_the_largest) ||
             VRS_MIN(slot->coarsest[0], slot->coarsest[1]) * (2 * VRS_MAX_RATE_SIDE - 1) <= 1))
            return true;
    return false;
}

static bool adopt_large_areas(VrsComparison *comparison, bool *changed) {
    vrs_want_all(comparison, true);
    if (!vrs_render_variant(comparison, &(VrsVariant){.rate = vrs_uniform_rate, .argument = &VRS_RATE_1X1}))
        return false;
    for (uint32_t width = 1; width <= LARGEST_SIDE; width *= 2)
        for (uint32_t height = 1; height <= LARGEST_SIDE; height *= 2)
            if (width * height > VRS_MAX_RATE_SIDE * VRS_MAX_RATE_SIDE)
                rule_out_area(comparison, (VkExtent2D){width, height});
    for (uint32_t width = LARGEST_SIDE; width; width /= 2)
        for (uint32_t height = LARGEST_SIDE; height; height /= 2)
            if (VRS_MAX(width, height) > VRS_MAX_RATE_SIDE &&
                !adopt_area(comparison, (VkExtent2D){width, height}, changed))
                return false;
    return true;
}

bool vrs_fit_tiler(VrsComparison *comparison, bool *changed) {
    *changed = false;
    return !vrs_has_density_map(&comparison->decisions) ||
           ((!comparison->loads || choose_resampled_loads(comparison, changed)) &&
            (!may_have_large_areas(&comparison->decisions) || adopt_large_areas(comparison, changed)));
}
