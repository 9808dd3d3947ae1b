#include "diff/blocks.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/util.h"
#include "rate/rules.h"

#include <stdlib.h>

enum {
    BORDER_STEPS_PER_EXCEPTION = 32, /* a tie may give a pixel to another primitive, and so put a step inside a block */
    STEPS_PER_ALTERNATION = 2,       /* the inner ones, which a coarser rate moves to borders */
    RELAXED_PRECISION_DROPS = 13,    /* of the 23 bits of a 32-bit float's mantissa */
    STEP_SET_BITS = 8,               /* of a step's hash */
};

/* How unlikely the steps of a window must be by chance: on both axes together, and on each that is named. */
static const double proving_chance = 1.0 / (1 << VRS_CHANCE_BITS), axis_chance = 0x1p-6;

/* "Along this axis, what must be shaded with one side is shaded with a longer one." The masks are of pairs. */
static const struct Coarsening {
    uint8_t axis, required, side;
    uint64_t inner, border;
} coarsenings[] = {
    {0, 1, 2, 0x5555555555555555u, 0x2a2a2a2a2a2a2a2au}, {1, 1, 2, 0x00ff00ff00ff00ffu, 0x0000ff00ff00ff00u},
    {0, 1, 4, 0x7777777777777777u, 0x0808080808080808u}, {1, 1, 4, 0x00ffffff00ffffffu, 0x00000000ff000000u},
    {0, 2, 4, 0x2222222222222222u, 0x0808080808080808u}, {1, 2, 4, 0x0000ff000000ff00u, 0x00000000ff000000u},
};

enum { COARSENINGS = VRS_COUNT(coarsenings) };

typedef struct CellPairs {
    uint64_t required[2][2]; /* by axis and required side less 1: pairs of one primitive that structure can judge */
    uint64_t steps[2];       /* by axis: pairs that differ in the version */
    uint64_t lost[2];        /* and pairs that differ only in the base */
} CellPairs;

typedef struct Search {
    const VrsComparison *comparison;
    const VrsDiffPlane *plane;
    const uint8_t *version;
    CellPairs *cells;
    uint64_t *found;
} Search;

/* An aligned square of cells, cut off at the picture's edge. */
typedef struct Window {
    uint32_t first;
    uint32_t size[2];
} Window;

/* Steps between the same values at the same place along an axis are one piece of evidence, however many rows repeat
 * them. A collision only loses a piece. */
typedef struct StepSet {
    uint64_t words[(1 << STEP_SET_BITS) / 64];
    uint32_t count;
} StepSet;

static uint32_t count(uint64_t mask) {
    return __builtin_popcountll(mask);
}

static void add_step(StepSet *set, uint32_t position, uint32_t component, uint32_t level) {
    const uint32_t key = ((position * VRS_COMPONENTS + component) * 0x85ebca6bu) ^ level;
    const uint32_t hash = key * 0x9e3779b1u >> (32 - STEP_SET_BITS);
    set->count += !(set->words[hash / 64] >> hash % 64 & 1);
    set->words[hash / 64] |= UINT64_C(1) << hash % 64;
}

/* A component's bits, without those that a shader need not compute. */
static uint32_t level_of(const uint8_t *texel, VrsField field, uint32_t bytes) {
    uint32_t word = 0;
    if (bytes >= sizeof word)
        memcpy(&word, texel + field.word * sizeof word, sizeof word);
    else
        memcpy(&word, texel, bytes);
    if (field.coding == VRS_CODING_FLOAT)
        return word >> RELAXED_PRECISION_DROPS;
    return (uint32_t)(word >> field.shift & ((UINT64_C(1) << field.bits) - 1));
}

/* Returns a bit for each component that steps from a pixel to the next, and gives their levels in the first. */
static uint32_t step_at(const VrsDiffPlane *plane, const uint8_t *version, size_t pixel, uint32_t axis,
                        uint32_t levels[VRS_COMPONENTS]) {
    const VrsFormat *format = plane->format;
    const uint8_t *a = vrs_plane_texel(plane, version, pixel, 0);
    const uint8_t *b = vrs_plane_texel(plane, version, pixel + (axis ? plane->extent.width : 1), 0);
    uint32_t stepping = 0;
    if (vrs_texels_equal(plane, a, b))
        return 0;
    for (uint32_t c = 0; c < VRS_COMPONENTS; c++) {
        levels[c] = level_of(a, format->layout.fields[c], format->bytes);
        stepping |= (uint32_t)(levels[c] != level_of(b, format->layout.fields[c], format->bytes)) << c;
    }
    return stepping;
}

static uint32_t cell_of(const Search *search, const Window *window, uint32_t x, uint32_t y) {
    return window->first + y * search->comparison->grid.width + x;
}

static uint64_t pairs_of(const Search *search, uint32_t cell, const struct Coarsening *coarsening) {
    return search->cells[cell].required[coarsening->axis][coarsening->required - 1];
}

static void add_border_steps(StepSet *set, const Search *search, const Window *window,
                             const struct Coarsening *coarsening) {
    const uint32_t axis = coarsening->axis;
    for (uint32_t i = 0; i < window->size[0] * window->size[1]; i++) {
        const uint32_t index = cell_of(search, window, i % window->size[0], i / window->size[0]);
        const VrsCell cell = vrs_nth_cell(search->comparison, index);
        VRS_EACH_BIT(bit, pairs_of(search, index, coarsening) & coarsening->border & search->cells[index].steps[axis]) {
            uint32_t levels[VRS_COMPONENTS];
            const uint32_t stepping =
                step_at(search->plane, search->version, vrs_cell_pixel(search->comparison, &cell, bit), axis, levels);
            const uint32_t position = axis ? cell.y + bit / VRS_CELL_SIZE : cell.x + bit % VRS_CELL_SIZE;
            if (stepping)
                add_step(set, position, __builtin_ctz(stepping), levels[__builtin_ctz(stepping)]);
        }
    }
}

/* A gradient whose steps are a block apart has them all on borders or all inside, as rounding decides. But no rounding
 * moves all of three steps onto borders if they lie inside, on a border and inside again. Counts those of a legal
 * rendering, up to `enough`. An inner step that the version has too was not moved, and so breaks the three. */
static uint32_t count_alternations(const Search *search, const Window *window, const struct Coarsening *coarsening,
                                   const uint8_t *legal, uint32_t enough) {
    const uint32_t axis = coarsening->axis;
    const uint64_t first_line = axis ? UINT64_C(0x0101010101010101) : 0xff;
    StepSet set = {0};
    for (uint32_t line = 0; line < window->size[!axis] * VRS_CELL_SIZE && set.count < enough; line++) {
        const uint64_t asked =
            first_line << line % VRS_CELL_SIZE * (axis ? 1 : VRS_CELL_SIZE) & (coarsening->inner | coarsening->border);
        uint32_t after_inner = 0, after_both = 0; /* a bit for each component */
        for (uint32_t along = 0; along < window->size[axis]; along++) {
            const uint32_t across = line / VRS_CELL_SIZE;
            const uint32_t index = cell_of(search, window, axis ? across : along, axis ? along : across);
            const VrsCell cell = vrs_nth_cell(search->comparison, index);
            VRS_EACH_BIT(bit, pairs_of(search, index, coarsening) & asked) {
                uint32_t levels[VRS_COMPONENTS];
                const uint32_t stepping =
                    step_at(search->plane, legal, vrs_cell_pixel(search->comparison, &cell, bit), axis, levels);
                if (coarsening->border >> bit & 1) {
                    after_both |= after_inner & stepping;
                    continue;
                }
                if (search->cells[index].steps[axis] >> bit & 1) {
                    after_inner = after_both = 0;
                    continue;
                }
                const uint32_t closing = stepping & after_both;
                if (closing)
                    add_step(&set, along * VRS_CELL_SIZE + (axis ? bit / VRS_CELL_SIZE : bit % VRS_CELL_SIZE),
                             __builtin_ctz(closing), levels[__builtin_ctz(closing)]);
                after_both &= ~stepping;
                after_inner |= stepping;
            }
        }
    }
    return VRS_MIN(set.count, enough);
}

/* That the version's steps all fall on borders, if each could fall on any pair. */
static double chance_of(const Search *search, const Window *window, const struct Coarsening *coarsening) {
    uint64_t inner = 0, border = 0, inner_steps = 0, border_steps = 0, lost = 0;
    for (uint32_t y = 0; y < window->size[1]; y++)
        for (uint32_t x = 0; x < window->size[0]; x++) {
            const uint32_t index = cell_of(search, window, x, y);
            const uint64_t pairs = pairs_of(search, index, coarsening);
            if (!pairs)
                continue;
            const uint64_t steps = pairs & search->cells[index].steps[coarsening->axis];
            inner += count(pairs & coarsening->inner);
            border += count(pairs & coarsening->border);
            inner_steps += count(steps & coarsening->inner);
            border_steps += count(steps & coarsening->border);
            lost |= pairs & coarsening->inner & search->cells[index].lost[coarsening->axis];
        }
    if (!lost || !border_steps || inner_steps * BORDER_STEPS_PER_EXCEPTION > border_steps)
        return 1;
    StepSet distinct = {0};
    add_border_steps(&distinct, search, window, coarsening);
    uint32_t alternations = vrs_divide_up(distinct.count, STEPS_PER_ALTERNATION);
    alternations = count_alternations(search, window, coarsening, search->plane->base, alternations);
    if (search->plane->blockiest)
        alternations = count_alternations(search, window, coarsening, search->plane->blockiest, alternations);
    const uint32_t pieces = VRS_MIN(distinct.count, alternations * STEPS_PER_ALTERNATION);
    /* Drawn without replacement, from pairs that repeat as often as the steps do. */
    double chance = 1;
    for (uint32_t i = 0; i < pieces; i++) {
        const double taken = (double)border_steps * i / distinct.count;
        chance *= ((double)border - taken) / ((double)(border + inner) - taken);
    }
    return chance;
}

/* A density region chooses its area by itself, so any legal one that is as large will do. */
static bool is_legal_area(const VrsComparison *comparison, const VrsCell *cell, const uint32_t sides[2]) {
    const uint32_t slot =
        vrs_has_density_map(&comparison->decisions) ? vrs_cell_slot(comparison, cell, 0) : VRS_NO_SLOT;
    VRS_EACH_BIT(code, slot == VRS_NO_SLOT ? 0 : comparison->decisions.slots[slot].legal) {
        const VrsRate area = vrs_rate_decode(code, false);
        if (area.width >= sides[0] && area.height >= sides[1])
            return true;
    }
    return false;
}

static void mark_cell(const Search *search, uint32_t index, const double chances[COARSENINGS]) {
    uint32_t sides[2] = {1, 1};
    uint64_t pixels = 0;
    for (uint32_t i = 0; i < COARSENINGS; i++) {
        const struct Coarsening *coarsening = &coarsenings[i];
        const uint32_t axis = coarsening->axis;
        const uint64_t pairs = pairs_of(search, index, coarsening);
        if (chances[i] > axis_chance || !(pairs & coarsening->inner & search->cells[index].lost[axis]))
            continue;
        sides[axis] = VRS_MAX(sides[axis], coarsening->side);
        pixels |= pairs | pairs << (axis ? VRS_CELL_SIZE : 1);
    }
    const VrsCell cell = vrs_nth_cell(search->comparison, index);
    if (pixels && !is_legal_area(search->comparison, &cell, sides))
        search->found[index] |= pixels;
}

static bool has_open_cell(const Search *search, const Window *window) {
    for (uint32_t y = 0; y < window->size[1]; y++)
        for (uint32_t x = 0; x < window->size[0]; x++) {
            const uint32_t index = cell_of(search, window, x, y);
            if (search->cells[index].lost[0] | search->cells[index].lost[1] && !search->found[index])
                return true;
        }
    return false;
}

static void judge_window(const Search *search, const Window *window) {
    if (!has_open_cell(search, window))
        return;
    double chances[COARSENINGS], least[2] = {1, 1};
    for (uint32_t i = 0; i < COARSENINGS; i++) {
        chances[i] = chance_of(search, window, &coarsenings[i]);
        least[coarsenings[i].axis] = VRS_MIN(least[coarsenings[i].axis], chances[i]);
    }
    for (uint32_t y = 0; y < window->size[1] && least[0] * least[1] <= proving_chance; y++)
        for (uint32_t x = 0; x < window->size[0]; x++)
            mark_cell(search, cell_of(search, window, x, y), chances);
}

static CellPairs pairs_in_cell(const Search *search, uint32_t index) {
    const VrsComparison *comparison = search->comparison;
    const VrsCell cell = vrs_nth_cell(comparison, index);
    CellPairs result = {0};
    uint64_t with_side[2][2] = {{0}};
    for (uint64_t left = vrs_structured_pixels(comparison, &cell, search->plane); left;) {
        const uint32_t slot = vrs_cell_slot(comparison, &cell, __builtin_ctzll(left));
        const uint64_t pixels = vrs_slot_pixels(comparison, &cell, slot) & left;
        left &= ~pixels;
        if (slot == VRS_NO_SLOT || !comparison->decisions.slots[slot].legal ||
            comparison->decisions.slots[slot].undefined)
            continue;
        const VrsRate rate = comparison->decisions.slots[slot].chosen;
        for (uint32_t side = 1; side <= 2; side++) {
            with_side[0][side - 1] |= rate.width == side ? pixels : 0;
            with_side[1][side - 1] |= rate.height == side ? pixels : 0;
        }
    }
    for (uint32_t axis = 0; axis < 2; axis++) {
        if (!(with_side[axis][0] | with_side[axis][1]))
            continue;
        const uint64_t same = vrs_same_primitive_pairs(comparison, &cell, axis);
        for (uint32_t i = 0; i < 2; i++)
            result.required[axis][i] = same & with_side[axis][i] & with_side[axis][i] >> (axis ? VRS_CELL_SIZE : 1);
        const uint64_t equal = vrs_cell_equal_pairs(comparison, &cell, search->plane, search->version, axis);
        result.steps[axis] = same & ~equal;
        result.lost[axis] =
            same & equal & ~vrs_cell_equal_pairs(comparison, &cell, search->plane, search->plane->base, axis);
    }
    return result;
}

bool vrs_find_blocks(const VrsComparison *comparison, const VrsDiffPlane *plane, const uint8_t *version,
                     uint64_t *found) {
    VRS_ASSERT(plane->aspect == VK_IMAGE_ASPECT_COLOR_BIT);
    const Search search = {comparison, plane, version, malloc(comparison->cells * sizeof(CellPairs)), found};
    if (!search.cells)
        return vrs_fail_memory(comparison->error);
    for (uint32_t i = 0; i < comparison->cells; i++)
        search.cells[i] = pairs_in_cell(&search, i);
    const VkExtent2D grid = comparison->grid;
    for (uint32_t side = 1; side / 2 < VRS_MAX(grid.width, grid.height); side *= 2)
        for (uint32_t layer = 0; layer < comparison->extent.depth; layer++)
            for (uint32_t y = 0; y < grid.height; y += side)
                for (uint32_t x = 0; x < grid.width; x += side)
                    judge_window(&search, &(Window){(layer * grid.height + y) * grid.width + x,
                                                    {VRS_MIN(side, grid.width - x), VRS_MIN(side, grid.height - y)}});
    free(search.cells);
    return true;
}
