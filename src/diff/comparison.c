#include "diff/comparison.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/util.h"
#include "simd/primitive.h"

#include <math.h>
#include <stdlib.h>

/* In a misfit, a pair of neighbours that is equal on one side only counts 1, and this many steps count the same. */
enum { STEPS_PER_MISFIT = 4, LARGEST_MISFIT_STEPS = 32 };

typedef struct Rendering {
    VrsComparison *comparison;
    const VrsVariant *variant;
} Rendering;

static void on_rate_attachment(void *user, const VrsRateAttachment *attachment) {
    vrs_decisions_note_attachment(&((Rendering *)user)->comparison->decisions, attachment);
}

static bool on_draw(void *user, uint32_t draw, uint32_t traits, const char *label) {
    const Rendering *rendering = user;
    vrs_decisions_note_draw(&rendering->comparison->decisions, draw, traits, label);
    return draw != rendering->variant->dropped_draw && !(traits & rendering->variant->dropped_traits);
}

static VrsRate slot_rate(const Rendering *rendering, const VrsRateSlot *slot, const VrsRateQuery *query,
                         VrsRate decided) {
    const VrsVariant *variant = rendering->variant;
    if (!slot)
        return decided;
    return variant->rate ? variant->rate(variant, &rendering->comparison->decisions, slot, query, decided)
                         : slot->chosen;
}

static VrsRate on_rate(void *user, uint32_t draw, const VrsRateQuery *query, VrsRate decided) {
    const Rendering *rendering = user;
    return slot_rate(rendering, vrs_decisions_note_rate(&rendering->comparison->decisions, draw, query, decided), query,
                     decided);
}

static VrsRate on_density(void *user, const VrsDensityRegion *region, VrsRate decided) {
    const Rendering *rendering = user;
    return slot_rate(rendering, vrs_decisions_note_region(&rendering->comparison->decisions, region, decided), NULL,
                     decided);
}

static uint64_t wanted_cells(void *user, VkRect2D tile) {
    const VrsComparison *comparison = ((const Rendering *)user)->comparison;
    const size_t right =
        VRS_MIN(vrs_divide_up(tile.offset.x + tile.extent.width, VRS_CELL_SIZE), comparison->grid.width);
    const size_t bottom =
        VRS_MIN(vrs_divide_up(tile.offset.y + tile.extent.height, VRS_CELL_SIZE), comparison->grid.height);
    uint64_t cells = 0, unwanted = 0;
    for (size_t layer = 0; layer < comparison->extent.depth; layer++)
        for (size_t y = tile.offset.y / VRS_CELL_SIZE; y < bottom; y++)
            for (size_t x = tile.offset.x / VRS_CELL_SIZE; x < right; x++) {
                const bool wanted =
                    comparison->wanted[(layer * comparison->grid.height + y) * comparison->grid.width + x];
                *(wanted ? &cells : &unwanted) |= UINT64_C(1)
                                                  << (y % VRS_CELLS_ACROSS * VRS_CELLS_ACROSS + x % VRS_CELLS_ACROSS);
            }
    /* Large density areas are compared with their surroundings. */
    return cells && (!unwanted || vrs_has_density_map(&comparison->decisions)) ? UINT64_MAX : cells;
}

VrsRate vrs_uniform_rate(const VrsVariant *variant, const VrsDecisions *decisions, const VrsRateSlot *slot,
                         const VrsRateQuery *query, VrsRate decided) {
    return *(const VrsRate *)variant->argument;
}

/* Moved vertices no longer give the depths of a pre-pass. If they failed the test, the variant would seem to show that
 * any value is within a driver's precision. One slack covers 4 subpixels along one axis. */
static uint8_t slack_for_moved_vertices(const VrsChoices *choices) {
    const float subpixels = fabsf(choices->vertex_shift[0]) * VRS_SUBPIXELS + (float)abs(choices->snap_noise);
    return subpixels > 0 ? (uint8_t)(2 + subpixels / 2) : 0;
}

/* With records, the whole pass is rendered. */
static bool render(VrsComparison *comparison, const VrsVariant *variant, VrsPixelRecord *records) {
    Rendering rendering = {comparison, variant};
    VrsChoices choices = variant->in_earlier_passes ? (VrsChoices){0} : variant->choices;
    if (comparison->loads_depth && !variant->choices.exact_depths)
        choices.more_depth_slack = slack_for_moved_vertices(&variant->choices);
    choices.bounds = variant->bounds;
    choices.user = &rendering;
    choices.rate_attachment = on_rate_attachment;
    choices.draw = on_draw;
    choices.resamples_loads = comparison->resamples_loads;
    choices.rate = on_rate;
    choices.density = on_density;
    choices.wants = records ? NULL : wanted_cells;
    const VrsPassControls controls = {.sType = VRS_STRUCTURE_TYPE_PASS_CONTROLS,
                                      .pixels = records,
                                      .pixel_extent = comparison->extent,
                                      .choices = &choices};
    const VrsPassControls earlier = {.sType = VRS_STRUCTURE_TYPE_PASS_CONTROLS, .choices = &variant->choices};
    const VrsPlayOptions options =
        VRS_PLAY_OPTIONS(.controls = &controls, .undefined_byte = choices.poison > 0 ? VRS_POISON_BYTE : 0,
                         .earlier_controls = variant->in_earlier_passes ? &earlier : NULL);
    if (!vrs_player_play(comparison->player, comparison->pass, &options, comparison->error))
        return false;
    if (comparison->decisions.out_of_memory)
        return vrs_fail_memory(comparison->error);
    for (uint32_t i = 0; i < comparison->plane_count && !variant->bounds; i++) {
        const VrsPicture *picture =
            vrs_player_read(comparison->player, comparison->planes[i].target, comparison->error);
        if (!picture || !vrs_plane_show(&comparison->planes[i], picture, comparison->error))
            return false;
    }
    return true;
}

bool vrs_render_variant(VrsComparison *comparison, const VrsVariant *variant) {
    return render(comparison, variant, NULL);
}

static bool render_base(VrsComparison *comparison) {
    if (!render(comparison, &(VrsVariant){0}, comparison->records))
        return false;
    for (VrsDiffPlane *plane = comparison->planes; plane < comparison->planes + comparison->plane_count; plane++) {
        if (plane->base != plane->reference)
            free(plane->base);
        if (!(plane->base = vrs_plane_keep(plane, comparison->error)))
            return false;
        if (!plane->reference)
            plane->reference = plane->base;
    }
    return true;
}

bool vrs_render_base(VrsComparison *comparison) {
    VRS_ASSERT(!comparison->plane_count || !comparison->planes->blockiest); /* it has the old rates */
    memset(comparison->records, 0, comparison->pixels * sizeof *comparison->records);
    if (!render_base(comparison))
        return false;
    vrs_decisions_complete(&comparison->decisions, comparison->records);
    return true;
}

bool vrs_comparison_start(VrsComparison *comparison, const VrsRateDevice *device) {
    const VkExtent3D extent = comparison->extent;
    comparison->grid =
        (VkExtent2D){vrs_divide_up(extent.width, VRS_CELL_SIZE), vrs_divide_up(extent.height, VRS_CELL_SIZE)};
    comparison->pixels = (size_t)extent.width * extent.height * extent.depth;
    comparison->cells = (size_t)comparison->grid.width * comparison->grid.height * extent.depth;
    comparison->decisions = (VrsDecisions){.device = device, .extent = extent};
    comparison->records = calloc(comparison->pixels, sizeof *comparison->records);
    comparison->wanted = malloc(comparison->cells);
    if (!comparison->records || !comparison->wanted)
        return vrs_fail_memory(comparison->error);
    if (!render_base(comparison))
        return false;
    vrs_decisions_complete(&comparison->decisions, comparison->records);
    for (VrsDiffPlane *plane = comparison->planes; plane < comparison->planes + comparison->plane_count; plane++)
        if (!(plane->classes = calloc(comparison->pixels, 1)))
            return vrs_fail_memory(comparison->error);
    return true;
}

void vrs_comparison_finish(VrsComparison *comparison) {
    vrs_planes_free(comparison->planes, comparison->plane_count);
    vrs_decisions_finish(&comparison->decisions);
    free(comparison->records);
    free(comparison->wanted);
}

int64_t vrs_cell_neighbour(const VrsComparison *comparison, uint32_t cell, int across, int down) {
    const int64_t width = comparison->grid.width, height = comparison->grid.height;
    const int64_t x = cell % width + across, y = cell / width % height + down;
    return x < 0 || x >= width || y < 0 || y >= height ? -1 : cell + down * width + across;
}

uint64_t vrs_slot_pixels(const VrsComparison *comparison, const VrsCell *cell, uint32_t slot) {
    uint64_t pixels = 0;
    VRS_EACH_BIT(bit, vrs_cell_mask(cell)) {
        pixels |= (uint64_t)(vrs_cell_slot(comparison, cell, bit) == slot) << bit;
    }
    return pixels;
}

uint64_t vrs_structured_pixels(const VrsComparison *comparison, const VrsCell *cell, const VrsDiffPlane *plane) {
    const uint32_t loose =
        VRS_DRAW_LINES | VRS_DRAW_STIPPLED_LINES | VRS_DRAW_SMOOTH_LINES | VRS_DRAW_ALPHA_TO_COVERAGE;
    uint64_t pixels = 0;
    for (uint32_t y = 0; y < cell->height; y++) {
        const size_t first = vrs_cell_pixel(comparison, cell, y * VRS_CELL_SIZE);
        for (uint32_t x = 0; x < cell->width; x++) {
            const uint8_t pixel_class = plane->classes[first + x];
            if (comparison->decisions.traits & loose &&
                (pixel_class == VRS_PIXEL_LINE || pixel_class == VRS_PIXEL_ALPHA_TO_COVERAGE ||
                 vrs_draw_traits(&comparison->decisions, comparison->records[first + x].draw) & loose))
                return 0;
            pixels |= (uint64_t)(pixel_class != VRS_PIXEL_UNDEFINED) << (y * VRS_CELL_SIZE + x);
        }
    }
    return pixels;
}

uint64_t vrs_same_primitive_pairs(const VrsComparison *comparison, const VrsCell *cell, uint32_t axis) {
    const size_t next = axis ? comparison->extent.width : 1;
    uint64_t pairs = 0;
    for (uint32_t y = 0; y < cell->height - axis; y++) {
        const VrsPixelRecord *a = &comparison->records[vrs_cell_pixel(comparison, cell, y * VRS_CELL_SIZE)],
                             *b = a + next;
        for (uint32_t x = 0; x < cell->width - !axis; x++)
            pairs |= (uint64_t)(a[x].draw && a[x].draw == b[x].draw && a[x].primitive == b[x].primitive)
                     << (y * VRS_CELL_SIZE + x);
    }
    return pairs;
}

uint64_t vrs_coarse_pixels(const VrsComparison *comparison, const VrsCell *cell) {
    uint64_t coarse = 0;
    VRS_EACH_BIT(bit, vrs_cell_mask(cell)) {
        const VrsPixelRecord *record = &comparison->records[vrs_cell_pixel(comparison, cell, bit)];
        coarse |= (uint64_t)(record->width * record->height > 1) << bit;
    }
    return coarse;
}

static inline uint32_t equal_texels(const uint8_t *a, const uint8_t *b, uint32_t count, size_t bytes) {
    uint32_t equal = 0;
#pragma GCC unroll 8
    for (uint32_t x = 0; x < count; x++)
        equal |= (uint32_t)(memcmp(a + x * bytes, b + x * bytes, bytes) == 0) << x;
    return equal;
}

/* Bit x is set where texel x of two rows is the same. Constant sizes turn the usual cases into plain comparisons. */
static inline uint32_t equal_in_row(const VrsDiffPlane *plane, const uint8_t *a, const uint8_t *b, uint32_t count) {
    const size_t bytes = plane->format->bytes;
    if (bytes == 4 && count == VRS_CELL_SIZE)
        return memcmp(a, b, 4 * VRS_CELL_SIZE) == 0 ? UINT8_MAX : equal_texels(a, b, VRS_CELL_SIZE, 4);
    return bytes == 4   ? equal_texels(a, b, count, 4)
           : bytes == 8 ? equal_texels(a, b, count, 8)
                        : equal_texels(a, b, count, bytes);
}

uint64_t vrs_cell_differences(const VrsComparison *comparison, const VrsCell *cell, const VrsDiffPlane *plane,
                              const uint8_t *a, const uint8_t *b) {
    uint64_t differences = 0;
    for (uint32_t sample = 0; sample < plane->samples && a != b; sample++)
        for (uint32_t y = 0; y < cell->height; y++) {
            const size_t first = vrs_cell_pixel(comparison, cell, y * VRS_CELL_SIZE);
            const uint32_t equal = equal_in_row(plane, vrs_plane_texel(plane, a, first, sample),
                                                vrs_plane_texel(plane, b, first, sample), cell->width);
            differences |= (uint64_t)(equal ^ ((1u << cell->width) - 1)) << y * VRS_CELL_SIZE;
        }
    return differences;
}

uint64_t vrs_cell_equal_pairs(const VrsComparison *comparison, const VrsCell *cell, const VrsDiffPlane *plane,
                              const uint8_t *version, uint32_t axis) {
    const size_t next = (axis ? comparison->extent.width : 1) * (size_t)plane->format->bytes;
    uint64_t pairs = 0;
    for (uint32_t y = 0; y < cell->height - axis; y++) {
        const uint8_t *row = vrs_plane_texel(plane, version, vrs_cell_pixel(comparison, cell, y * VRS_CELL_SIZE), 0);
        pairs |= (uint64_t)equal_in_row(plane, row, row + next, cell->width - !axis) << y * VRS_CELL_SIZE;
    }
    return pairs;
}

void vrs_cell_misfit(const VrsComparison *comparison, const VrsCell *cell, const VrsDiffPlane *plane,
                     const uint8_t *version, float misfit[VRS_CELL_PIXELS]) {
    const uint64_t differences = vrs_cell_differences(comparison, cell, plane, plane->actual, version);
    VRS_EACH_BIT(bit, differences) {
        const float distance = vrs_pixel_distance(plane, version, vrs_cell_pixel(comparison, cell, bit));
        misfit[bit] += (VRS_CLAMP(distance, 1, LARGEST_MISFIT_STEPS) - 1) / STEPS_PER_MISFIT;
    }
    for (uint32_t axis = 0; axis < 2 && differences; axis++)
        VRS_EACH_BIT(bit, vrs_cell_equal_pairs(comparison, cell, plane, plane->actual, axis) ^
                              vrs_cell_equal_pairs(comparison, cell, plane, version, axis)) {
            misfit[bit]++;
        }
}

float vrs_total_misfit(const VrsComparison *comparison, uint32_t cell_index, bool of_variant, uint64_t pixels) {
    const VrsCell cell = vrs_nth_cell(comparison, cell_index);
    float misfit[VRS_CELL_PIXELS] = {0}, sum = 0;
    for (const VrsDiffPlane *plane = comparison->planes; plane < comparison->planes + comparison->plane_count; plane++)
        vrs_cell_misfit(comparison, &cell, plane, of_variant ? plane->variant : plane->base, misfit);
    VRS_EACH_BIT(bit, pixels) {
        sum += misfit[bit];
    }
    return sum;
}

double vrs_wanted_misfit(const VrsComparison *comparison, bool of_variant) {
    double total = 0;
    for (uint32_t cell = 0; cell < comparison->cells; cell++)
        total += comparison->wanted[cell] ? vrs_total_misfit(comparison, cell, of_variant, UINT64_MAX) : 0;
    return total;
}
