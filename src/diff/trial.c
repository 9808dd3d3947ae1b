#include "diff/trial.h"

#include "base/error.h"
#include "base/util.h"
#include "simd/primitive.h"

#include <math.h>
#include <stdlib.h>

/* In a misfit, a pair of neighbours that is equal on one side only counts 1, and this many steps count the same. */
enum { STEPS_PER_MISFIT = 4, LARGEST_MISFIT_STEPS = 32 };

typedef struct Rendering {
    VrsTrial *trial;
    const VrsVariant *variant;
} Rendering;

static void on_rate_attachment(void *user, const VrsRateAttachment *attachment) {
    vrs_ledger_note_attachment(&((Rendering *)user)->trial->ledger, attachment);
}

static bool on_draw(void *user, uint32_t draw, uint32_t traits, const char *label) {
    const Rendering *rendering = user;
    vrs_ledger_note_draw(&rendering->trial->ledger, draw, traits, label);
    return draw != rendering->variant->dropped_draw;
}

static VrsRate slot_rate(const Rendering *rendering, const VrsRateSlot *slot, const VrsRateQuery *query,
                         VrsRate decided) {
    const VrsVariant *variant = rendering->variant;
    if (!slot)
        return decided;
    return variant->rate ? variant->rate(variant, &rendering->trial->ledger, slot, query, decided) : slot->chosen;
}

static VrsRate on_rate(void *user, uint32_t draw, const VrsRateQuery *query, VrsRate decided) {
    const Rendering *rendering = user;
    return slot_rate(rendering, vrs_ledger_note_rate(&rendering->trial->ledger, draw, query, decided), query, decided);
}

static VrsRate on_density(void *user, const VrsDensityRegion *region, VrsRate decided) {
    const Rendering *rendering = user;
    return slot_rate(rendering, vrs_ledger_note_region(&rendering->trial->ledger, region, decided), NULL, decided);
}

static uint64_t wanted_cells(void *user, VkRect2D tile) {
    const VrsTrial *trial = ((const Rendering *)user)->trial;
    const size_t right = VRS_MIN(vrs_divide_up(tile.offset.x + tile.extent.width, VRS_CELL_SIZE), trial->grid.width);
    const size_t bottom = VRS_MIN(vrs_divide_up(tile.offset.y + tile.extent.height, VRS_CELL_SIZE), trial->grid.height);
    uint64_t cells = 0, unwanted = 0;
    for (size_t layer = 0; layer < trial->extent.depth; layer++)
        for (size_t y = tile.offset.y / VRS_CELL_SIZE; y < bottom; y++)
            for (size_t x = tile.offset.x / VRS_CELL_SIZE; x < right; x++) {
                const bool wanted = trial->wanted[(layer * trial->grid.height + y) * trial->grid.width + x];
                *(wanted ? &cells : &unwanted) |= UINT64_C(1)
                                                  << (y % VRS_CELLS_ACROSS * VRS_CELLS_ACROSS + x % VRS_CELLS_ACROSS);
            }
    /* Large density areas are compared with their surroundings. */
    return cells && (!unwanted || vrs_ledger_has_density(&trial->ledger)) ? UINT64_MAX : cells;
}

VrsRate vrs_uniform_rate(const VrsVariant *variant, const VrsLedger *ledger, const VrsRateSlot *slot,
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
static bool render(VrsTrial *trial, const VrsVariant *variant, VrsPixelRecord *records) {
    Rendering rendering = {trial, variant};
    VrsChoices choices = variant->in_earlier_passes ? (VrsChoices){0} : variant->choices;
    if (trial->loads_depth && !variant->choices.exact_depths)
        choices.more_depth_slack = slack_for_moved_vertices(&variant->choices);
    choices.user = &rendering;
    choices.rate_attachment = on_rate_attachment;
    choices.draw = on_draw;
    choices.resamples_loads = trial->resamples_loads;
    choices.rate = on_rate;
    choices.density = on_density;
    choices.wants = records ? NULL : wanted_cells;
    const VrsPassControls controls = {.sType = VRS_STRUCTURE_TYPE_PASS_CONTROLS,
                                      .pixels = records,
                                      .pixel_extent = trial->extent,
                                      .choices = &choices};
    const VrsPassControls earlier = {.sType = VRS_STRUCTURE_TYPE_PASS_CONTROLS, .choices = &variant->choices};
    const VrsPlayOptions options =
        VRS_PLAY_OPTIONS(.controls = &controls, .undefined_byte = choices.poison > 0 ? VRS_POISON_BYTE : 0,
                         .earlier_controls = variant->in_earlier_passes ? &earlier : NULL);
    if (!vrs_player_play(trial->player, trial->pass, &options, trial->error))
        return false;
    if (trial->ledger.out_of_memory)
        return vrs_fail_memory(trial->error);
    for (uint32_t i = 0; i < trial->plane_count; i++) {
        const VrsPicture *picture = vrs_player_read(trial->player, trial->planes[i].target, trial->error);
        if (!picture || !vrs_plane_show(&trial->planes[i], picture, trial->error))
            return false;
    }
    return true;
}

bool vrs_trial_render(VrsTrial *trial, const VrsVariant *variant) {
    return render(trial, variant, NULL);
}

static bool render_base(VrsTrial *trial) {
    if (!render(trial, &(VrsVariant){0}, trial->records))
        return false;
    for (VrsDiffPlane *plane = trial->planes; plane < trial->planes + trial->plane_count; plane++) {
        if (plane->base != plane->reference)
            free(plane->base);
        if (!(plane->base = vrs_plane_keep(plane, trial->error)))
            return false;
        if (!plane->reference)
            plane->reference = plane->base;
    }
    return true;
}

bool vrs_trial_rebase(VrsTrial *trial) {
    memset(trial->records, 0, trial->pixels * sizeof *trial->records);
    if (!render_base(trial))
        return false;
    vrs_ledger_complete(&trial->ledger, trial->records);
    return true;
}

bool vrs_trial_start(VrsTrial *trial, const VrsRateDevice *device) {
    const VkExtent3D extent = trial->extent;
    trial->grid = (VkExtent2D){vrs_divide_up(extent.width, VRS_CELL_SIZE), vrs_divide_up(extent.height, VRS_CELL_SIZE)};
    trial->pixels = (size_t)extent.width * extent.height * extent.depth;
    trial->cells = (size_t)trial->grid.width * trial->grid.height * extent.depth;
    trial->ledger = (VrsLedger){.device = device, .extent = extent};
    trial->records = calloc(trial->pixels, sizeof *trial->records);
    trial->wanted = malloc(trial->cells);
    if (!trial->records || !trial->wanted)
        return vrs_fail_memory(trial->error);
    if (!render_base(trial))
        return false;
    vrs_ledger_complete(&trial->ledger, trial->records);
    for (VrsDiffPlane *plane = trial->planes; plane < trial->planes + trial->plane_count; plane++)
        if (!(plane->classes = calloc(trial->pixels, 1)))
            return vrs_fail_memory(trial->error);
    return true;
}

void vrs_trial_finish(VrsTrial *trial) {
    vrs_planes_free(trial->planes, trial->plane_count);
    vrs_ledger_finish(&trial->ledger);
    free(trial->records);
    free(trial->wanted);
}

int64_t vrs_trial_neighbour(const VrsTrial *trial, uint32_t cell, int across, int down) {
    const int64_t width = trial->grid.width, height = trial->grid.height;
    const int64_t x = cell % width + across, y = cell / width % height + down;
    return x < 0 || x >= width || y < 0 || y >= height ? -1 : cell + down * width + across;
}

uint64_t vrs_slot_pixels(const VrsTrial *trial, const VrsCell *cell, uint32_t slot) {
    uint64_t pixels = 0;
    VRS_EACH_BIT(bit, vrs_cell_mask(cell)) {
        pixels |= (uint64_t)(vrs_cell_slot(trial, cell, bit) == slot) << bit;
    }
    return pixels;
}

uint64_t vrs_structured_pixels(const VrsTrial *trial, const VrsCell *cell, const VrsDiffPlane *plane) {
    const uint32_t loose = VRS_DRAW_LINES | VRS_DRAW_ALPHA_TO_COVERAGE;
    uint64_t pixels = 0;
    for (uint32_t y = 0; y < cell->height; y++) {
        const size_t first = vrs_cell_pixel(trial, cell, y * VRS_CELL_SIZE);
        for (uint32_t x = 0; x < cell->width; x++) {
            const uint8_t pixel_class = plane->classes[first + x];
            if (trial->ledger.traits & loose &&
                (pixel_class == VRS_PIXEL_LINE || pixel_class == VRS_PIXEL_ALPHA_TO_COVERAGE ||
                 vrs_ledger_traits(&trial->ledger, trial->records[first + x].draw) & loose))
                return 0;
            pixels |= (uint64_t)(pixel_class != VRS_PIXEL_UNDEFINED) << (y * VRS_CELL_SIZE + x);
        }
    }
    return pixels;
}

uint64_t vrs_same_primitive_pairs(const VrsTrial *trial, const VrsCell *cell, uint32_t axis) {
    const size_t next = axis ? trial->extent.width : 1;
    uint64_t pairs = 0;
    for (uint32_t y = 0; y < cell->height - axis; y++) {
        const VrsPixelRecord *a = &trial->records[vrs_cell_pixel(trial, cell, y * VRS_CELL_SIZE)], *b = a + next;
        for (uint32_t x = 0; x < cell->width - !axis; x++)
            pairs |= (uint64_t)(a[x].draw && a[x].draw == b[x].draw && a[x].primitive == b[x].primitive)
                     << (y * VRS_CELL_SIZE + x);
    }
    return pairs;
}

uint64_t vrs_coarse_pixels(const VrsTrial *trial, const VrsCell *cell) {
    uint64_t coarse = 0;
    VRS_EACH_BIT(bit, vrs_cell_mask(cell)) {
        const VrsPixelRecord *record = &trial->records[vrs_cell_pixel(trial, cell, bit)];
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

uint64_t vrs_cell_differences(const VrsTrial *trial, const VrsCell *cell, const VrsDiffPlane *plane, const uint8_t *a,
                              const uint8_t *b) {
    uint64_t differences = 0;
    for (uint32_t sample = 0; sample < plane->samples && a != b; sample++)
        for (uint32_t y = 0; y < cell->height; y++) {
            const size_t first = vrs_cell_pixel(trial, cell, y * VRS_CELL_SIZE);
            const uint32_t equal = equal_in_row(plane, vrs_plane_texel(plane, a, first, sample),
                                                vrs_plane_texel(plane, b, first, sample), cell->width);
            differences |= (uint64_t)(equal ^ ((1u << cell->width) - 1)) << y * VRS_CELL_SIZE;
        }
    return differences;
}

uint64_t vrs_cell_equal_pairs(const VrsTrial *trial, const VrsCell *cell, const VrsDiffPlane *plane,
                              const uint8_t *version, uint32_t axis) {
    const size_t next = (axis ? trial->extent.width : 1) * (size_t)plane->format->bytes;
    uint64_t pairs = 0;
    for (uint32_t y = 0; y < cell->height - axis; y++) {
        const uint8_t *row = vrs_plane_texel(plane, version, vrs_cell_pixel(trial, cell, y * VRS_CELL_SIZE), 0);
        pairs |= (uint64_t)equal_in_row(plane, row, row + next, cell->width - !axis) << y * VRS_CELL_SIZE;
    }
    return pairs;
}

void vrs_cell_misfit(const VrsTrial *trial, const VrsCell *cell, const VrsDiffPlane *plane, const uint8_t *version,
                     float misfit[VRS_CELL_PIXELS]) {
    const uint64_t differences = vrs_cell_differences(trial, cell, plane, plane->actual, version);
    VRS_EACH_BIT(bit, differences) {
        const float distance = vrs_pixel_distance(plane, version, vrs_cell_pixel(trial, cell, bit));
        misfit[bit] += (VRS_CLAMP(distance, 1, LARGEST_MISFIT_STEPS) - 1) / STEPS_PER_MISFIT;
    }
    for (uint32_t axis = 0; axis < 2 && differences; axis++)
        VRS_EACH_BIT(bit, vrs_cell_equal_pairs(trial, cell, plane, plane->actual, axis) ^
                              vrs_cell_equal_pairs(trial, cell, plane, version, axis)) {
            misfit[bit]++;
        }
}

float vrs_trial_misfit(const VrsTrial *trial, uint32_t cell_index, bool of_variant, uint64_t pixels) {
    const VrsCell cell = vrs_trial_cell(trial, cell_index);
    float misfit[VRS_CELL_PIXELS] = {0}, sum = 0;
    for (const VrsDiffPlane *plane = trial->planes; plane < trial->planes + trial->plane_count; plane++)
        vrs_cell_misfit(trial, &cell, plane, of_variant ? plane->variant : plane->base, misfit);
    VRS_EACH_BIT(bit, pixels) {
        sum += misfit[bit];
    }
    return sum;
}

double vrs_wanted_misfit(const VrsTrial *trial, bool of_variant) {
    double total = 0;
    for (uint32_t cell = 0; cell < trial->cells; cell++)
        total += trial->wanted[cell] ? vrs_trial_misfit(trial, cell, of_variant, UINT64_MAX) : 0;
    return total;
}
