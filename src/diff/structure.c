#include "diff/structure.h"

#include "base/array.h"
#include "base/assert.h"
#include "base/error.h"
#include "base/util.h"
#include "diff/blocks.h"
#include "rate/rules.h"

#include <stdlib.h>

enum {
    LEAST_SPLITS = 3,       /* beyond those that one line explains */
    LEAST_FAINT_SPLITS = 6, /* more than one fragment has */
    LEAST_MERGES = 2,       /* likewise, in fragments */
    SPLITS_PER_EXCEPTION = 4,
    MERGES_PER_EXCEPTION = 8,
    MERGES_PER_STEP = 8, /* a clear step on a border, where the merged differences must have gone */
};

/* Two roundings of values this many steps apart cannot be equal. */
static const float clear_steps = 1.5f;

/* The pairs that a fragment of 2 joins, and those that it takes one of 4 to join, by axis. */
static const uint64_t pairs_of_side[2][2] = {{0x5555555555555555u, 0x2222222222222222u},
                                             {0x00ff00ff00ff00ffu, 0x0000ff000000ff00u}};

/* And those that none joins. */
static const uint64_t border_pairs[2] = {0x0808080808080808u, 0x00000000ff000000u};

static uint32_t count(uint64_t mask) {
    return __builtin_popcountll(mask);
}

static uint32_t bits_to_next(uint32_t axis) {
    return axis ? VRS_CELL_SIZE : 1;
}

static uint32_t side_of(VrsRate rate, uint32_t axis) {
    return axis ? rate.height : rate.width;
}

static uint64_t clearly_apart(const VrsComparison *comparison, const VrsCell *cell, const VrsDiffPlane *plane,
                              const uint8_t *version, uint32_t axis, uint64_t pairs) {
    uint64_t clear = 0;
    VRS_EACH_BIT(bit, pairs) {
        const uint8_t *a = vrs_plane_texel(plane, version, vrs_cell_pixel(comparison, cell, bit), 0);
        const uint8_t *b =
            vrs_plane_texel(plane, version, vrs_cell_pixel(comparison, cell, bit + bits_to_next(axis)), 0);
        clear |= (uint64_t)(vrs_texel_distance(plane, a, b) > clear_steps) << bit;
    }
    return clear;
}

/* A straight line parts one pair in each row, be it an edge in the shader or the seam of a clipped triangle. */
static uint32_t count_beyond_a_line(uint64_t pairs, uint32_t axis) {
    const uint64_t first_row = axis ? UINT64_C(0x0101010101010101) : 0xff;
    uint32_t rows = 0;
    for (uint32_t i = 0; i < VRS_CELL_SIZE; i++)
        rows += (pairs & first_row << i * bits_to_next(!axis)) != 0;
    return count(pairs) - rows;
}

static bool is_split(const VrsMismatch *mismatch) {
    return mismatch->kind == VRS_SPLIT || mismatch->kind == VRS_FAINT_SPLIT;
}

static bool has_enough_pairs(const VrsMismatch *mismatch) {
    switch (mismatch->kind) {
    case VRS_SPLIT: return count_beyond_a_line(mismatch->evidence, mismatch->axis) >= LEAST_SPLITS;
    case VRS_FAINT_SPLIT: return count(mismatch->evidence) >= LEAST_FAINT_SPLITS;
    default: return count_beyond_a_line(mismatch->evidence, mismatch->axis) >= LEAST_MERGES * mismatch->repeat;
    }
}

/* Which pairs are equal along one axis of a cell. */
typedef struct Equalities {
    uint64_t same_primitive, base, actual;
} Equalities;

static Equalities equalities(const VrsComparison *comparison, const VrsCell *cell, const VrsDiffPlane *plane,
                             const uint8_t *actual, uint32_t axis) {
    return (Equalities){vrs_same_primitive_pairs(comparison, cell, axis),
                        vrs_cell_equal_pairs(comparison, cell, plane, plane->base, axis),
                        vrs_cell_equal_pairs(comparison, cell, plane, actual, axis)};
}

static bool find_split(const VrsComparison *comparison, const VrsCell *cell, const VrsDiffPlane *plane,
                       const uint8_t *version, Equalities equal, VrsMismatch *mismatch) {
    mismatch->kind = VRS_SPLIT;
    mismatch->evidence = mismatch->pairs & equal.base & ~equal.actual;
    if (!mismatch->evidence || count(mismatch->pairs & ~equal.base) * SPLITS_PER_EXCEPTION > count(mismatch->evidence))
        return false;
    if (!has_enough_pairs(mismatch) && !(comparison->decisions.traits & VRS_DRAW_CENTROID) &&
        !clearly_apart(comparison, cell, plane, version, mismatch->axis, mismatch->evidence))
        mismatch->kind = VRS_FAINT_SPLIT;
    return has_enough_pairs(mismatch);
}

/* Fills in the kind and the evidence. Pairs on which the two sides agree speak for the base, and may be only few. */
static bool find_mismatch(const VrsComparison *comparison, const VrsCell *cell, const uint8_t *version,
                          Equalities equal, bool joined, VrsMismatch *mismatch) {
    const VrsDiffPlane *plane = &comparison->planes[mismatch->plane];
    const uint64_t pairs = mismatch->pairs;
    if (joined)
        return find_split(comparison, cell, plane, version, equal, mismatch);
    const uint64_t merged = pairs & ~equal.base & equal.actual, varying = pairs & ~equal.actual;
    /* Coarse shading gathers a cell's steps on the fragments' borders. A flat patch only loses them. */
    const uint64_t borders = border_pairs[mismatch->axis] & equal.same_primitive & mismatch->pixels;
    if (count(merged) < LEAST_MERGES || count(varying) * MERGES_PER_EXCEPTION > count(merged) ||
        2 * count(borders & ~equal.actual) < count(borders & ~equal.base))
        return false;
    mismatch->kind = VRS_MERGED;
    mismatch->evidence = clearly_apart(comparison, cell, plane, plane->base, mismatch->axis, merged);
    const uint64_t others = equal.same_primitive & mismatch->pixels & ~pairs;
    return has_enough_pairs(mismatch) &&
           MERGES_PER_STEP * count(clearly_apart(comparison, cell, plane, version, mismatch->axis, others)) >=
               count(mismatch->evidence);
}

static bool gather_slot(VrsMismatches *mismatches, const VrsComparison *comparison, const VrsCell *cell,
                        const uint8_t *version, const Equalities equal[2], VrsMismatch mismatch) {
    const VrsRateSlot *slot = &comparison->decisions.slots[mismatch.slot];
    if (!slot->legal || slot->undefined)
        return true;
    for (mismatch.axis = 0; mismatch.axis < 2; mismatch.axis++)
        for (mismatch.side = 2; mismatch.side <= VRS_MAX_RATE_SIDE; mismatch.side *= 2) {
            const uint32_t axis = mismatch.axis;
            const bool joined = side_of(slot->chosen, axis) >= mismatch.side;
            if (joined && vrs_has_density_map(&comparison->decisions))
                continue; /* a smaller area is always legal, and so is finer coverage */
            mismatch.repeat = side_of(slot->chosen, !axis);
            mismatch.pairs = pairs_of_side[axis][mismatch.side / 4] & equal[axis].same_primitive & mismatch.pixels;
            if (!find_mismatch(comparison, cell, version, equal[axis], joined, &mismatch))
                continue;
            if (!VRS_RESERVE(&mismatches->items, &mismatches->capacity, mismatches->count + 1))
                return false;
            mismatches->items[mismatches->count++] = mismatch;
        }
    return true;
}

static bool gather_cell(VrsMismatches *mismatches, const VrsComparison *comparison, uint32_t plane_index,
                        uint32_t cell_index, const uint8_t *version) {
    const VrsDiffPlane *plane = &comparison->planes[plane_index];
    const VrsCell cell = vrs_nth_cell(comparison, cell_index);
    if (!vrs_cell_differences(comparison, &cell, plane, version, plane->base))
        return true;
    const Equalities equal[2] = {equalities(comparison, &cell, plane, version, 0),
                                 equalities(comparison, &cell, plane, version, 1)};
    for (uint64_t left = vrs_cell_mask(&cell); left;) {
        const uint32_t slot = vrs_cell_slot(comparison, &cell, __builtin_ctzll(left));
        const VrsMismatch mismatch = {cell_index, slot, plane_index,
                                      .pixels = vrs_slot_pixels(comparison, &cell, slot)};
        left &= ~mismatch.pixels;
        if (mismatch.slot != VRS_NO_SLOT && !gather_slot(mismatches, comparison, &cell, version, equal, mismatch))
            return false;
    }
    return true;
}

bool vrs_mismatches_gather(VrsMismatches *mismatches, const VrsComparison *comparison) {
    mismatches->count = 0;
    for (uint32_t plane = 0; plane < comparison->plane_count; plane++)
        for (uint32_t cell = 0;
             cell < comparison->cells && comparison->planes[plane].aspect == VK_IMAGE_ASPECT_COLOR_BIT; cell++)
            if (!gather_cell(mismatches, comparison, plane, cell, comparison->planes[plane].actual))
                return vrs_fail_memory(comparison->error);
    return true;
}

static void drop_too_few(VrsMismatches *mismatches) {
    size_t kept = 0;
    for (size_t i = 0; i < mismatches->count; i++)
        if (has_enough_pairs(&mismatches->items[i]))
            mismatches->items[kept++] = mismatches->items[i];
    mismatches->count = kept;
}

void vrs_mismatches_add_variant(VrsMismatches *mismatches, const VrsComparison *comparison, bool scrambled) {
    for (size_t i = 0; i < mismatches->count; i++) {
        VrsMismatch *mismatch = &mismatches->items[i];
        if (scrambled && !is_split(mismatch))
            continue;
        VRS_ASSERT(comparison->wanted[mismatch->cell]); /* a variant has no other cells */
        const VrsDiffPlane *plane = &comparison->planes[mismatch->plane];
        const VrsCell cell = vrs_nth_cell(comparison, mismatch->cell);
        const uint64_t equal = vrs_cell_equal_pairs(comparison, &cell, plane, plane->variant, mismatch->axis);
        mismatch->evidence &= is_split(mismatch) ? equal : ~equal;
    }
    drop_too_few(mismatches);
}

static void drop_pixels(VrsMismatch *mismatch, uint64_t pixels) {
    mismatch->evidence &= ~(pixels | pixels >> bits_to_next(mismatch->axis));
    mismatch->pixels &= ~pixels;
}

void vrs_mismatches_drop_ties(VrsMismatches *mismatches, const VrsComparison *comparison) {
    for (size_t i = 0; i < mismatches->count; i++) {
        VRS_ASSERT(comparison->wanted[mismatches->items[i].cell]);
        const VrsDiffPlane *plane = &comparison->planes[mismatches->items[i].plane];
        const VrsCell cell = vrs_nth_cell(comparison, mismatches->items[i].cell);
        drop_pixels(&mismatches->items[i],
                    vrs_cell_differences(comparison, &cell, plane, plane->scrambled, plane->variant));
    }
    drop_too_few(mismatches);
}

static bool same_subject(const VrsMismatch *a, const VrsMismatch *b) {
    return a->plane == b->plane && a->cell == b->cell && a->slot == b->slot;
}

VrsRate vrs_apparent_rate(const VrsMismatches *mismatches, const VrsComparison *comparison, size_t first) {
    VRS_ASSERT(first < mismatches->count && mismatches->items[first].slot < comparison->decisions.slot_count);
    const VrsMismatch *items = mismatches->items;
    VrsRate rate = comparison->decisions.slots[items[first].slot].chosen;
    for (size_t i = first; i < mismatches->count && same_subject(&items[i], &items[first]); i++) {
        uint8_t *side = items[i].axis ? &rate.height : &rate.width;
        *side = is_split(&items[i]) ? VRS_MIN(*side, items[i].side / 2) : VRS_MAX(*side, items[i].side);
    }
    rate.invocations = 1;
    return rate;
}

/* A density region chooses by itself, so an area that is legal there is no fault even if the base has another. */
static void drop_legal_areas(VrsMismatches *mismatches, const VrsComparison *comparison) {
    VrsMismatch *items = mismatches->items;
    bool legal = false;
    for (size_t i = 0; i < mismatches->count; i++) {
        if (i == 0 || !same_subject(&items[i], &items[i - 1]))
            legal = comparison->decisions.slots[items[i].slot].legal &
                    vrs_rate_bit(vrs_apparent_rate(mismatches, comparison, i));
        if (legal)
            items[i].evidence = 0;
    }
}

/* Leaves out what the classes of the pixels have allowed meanwhile, and what a legal rendering shows too. */
static void keep_proofs(VrsMismatches *mismatches, const VrsComparison *comparison) {
    for (size_t i = 0; i < mismatches->count; i++) {
        VrsMismatch *mismatch = &mismatches->items[i];
        const VrsDiffPlane *plane = &comparison->planes[mismatch->plane];
        const VrsCell cell = vrs_nth_cell(comparison, mismatch->cell);
        drop_pixels(mismatch, vrs_cell_mask(&cell) & ~vrs_structured_pixels(comparison, &cell, plane));
        if (!is_split(mismatch) && plane->blockiest)
            mismatch->evidence &= ~vrs_cell_equal_pairs(comparison, &cell, plane, plane->blockiest, mismatch->axis);
    }
    drop_too_few(mismatches);
    if (vrs_has_density_map(&comparison->decisions))
        drop_legal_areas(mismatches, comparison);
    drop_too_few(mismatches);
}

bool vrs_render_blockiest(VrsComparison *comparison) {
    if (comparison->planes->blockiest)
        return true;
    vrs_want_all(comparison, true);
    const VrsChoices choices = {.lod_bias = VRS_HIGHEST_LOD_BIAS, .other_derivatives = true};
    if (!vrs_render_variant(comparison, &(VrsVariant){.choices = choices}))
        return false;
    for (VrsDiffPlane *plane = comparison->planes; plane < comparison->planes + comparison->plane_count; plane++)
        if (!(plane->blockiest = vrs_plane_keep(plane, comparison->error)))
            return false;
    return true;
}

static void make_wrong(const VrsComparison *comparison, const VrsDiffPlane *plane, uint32_t cell_index,
                       uint64_t pixels) {
    const VrsCell cell = vrs_nth_cell(comparison, cell_index);
    VRS_EACH_BIT(bit,
                 pixels ? pixels & vrs_cell_differences(comparison, &cell, plane, plane->actual, plane->base) : 0) {
        plane->classes[vrs_cell_pixel(comparison, &cell, bit)] = VRS_PIXEL_WRONG;
    }
}

/* The blockiest rendering can only take evidence away, so it is not made before there is some. */
static bool mark_blocks(VrsComparison *comparison, const VrsDiffPlane *plane, uint64_t *found, bool *has_blocks) {
    if (plane->aspect != VK_IMAGE_ASPECT_COLOR_BIT || memcmp(plane->actual, plane->base, vrs_plane_size(plane)) == 0)
        return true;
    for (bool again = true; again;) {
        memset(found, 0, comparison->cells * sizeof *found);
        if (!vrs_find_blocks(comparison, plane, plane->actual, found))
            return false;
        again = false;
        for (uint32_t i = 0; i < comparison->cells && !plane->blockiest; i++)
            again |= found[i] != 0;
        if (again && !vrs_render_blockiest(comparison))
            return false;
    }
    for (uint32_t i = 0; i < comparison->cells; i++) {
        make_wrong(comparison, plane, i, found[i]);
        has_blocks[i] |= found[i] != 0;
    }
    return true;
}

bool vrs_mismatches_mark_wrong(VrsMismatches *mismatches, VrsComparison *comparison) {
    if (mismatches->count && !vrs_render_blockiest(comparison))
        return false;
    keep_proofs(mismatches, comparison);
    uint64_t *found = malloc(comparison->cells * sizeof *found);
    if (!found || !(mismatches->has_blocks = calloc(comparison->cells, sizeof *mismatches->has_blocks))) {
        free(found);
        return vrs_fail_memory(comparison->error);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < comparison->plane_count; i++)
        ok = mark_blocks(comparison, &comparison->planes[i], found, mismatches->has_blocks);
    free(found);
    for (size_t i = 0; i < mismatches->count; i++)
        make_wrong(comparison, &comparison->planes[mismatches->items[i].plane], mismatches->items[i].cell,
                   mismatches->items[i].pixels);
    return ok;
}

void vrs_mismatches_finish(VrsMismatches *mismatches) {
    free(mismatches->items);
    free(mismatches->has_blocks);
}

bool vrs_structure_of_variant(const VrsComparison *comparison, bool coarser, uint64_t *failing) {
    VrsMismatches mismatches = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < comparison->plane_count; i++) {
        const VrsDiffPlane *plane = &comparison->planes[i];
        if (plane->aspect != VK_IMAGE_ASPECT_COLOR_BIT)
            continue;
        VRS_ASSERT(!coarser || plane->blockiest);
        for (uint32_t cell = 0; ok && cell < comparison->cells; cell++) {
            mismatches.count = 0;
            if (comparison->wanted[cell] && failing[cell] != UINT64_MAX)
                ok =
                    gather_cell(&mismatches, comparison, i, cell, plane->variant) || vrs_fail_memory(comparison->error);
            keep_proofs(&mismatches, comparison);
            for (size_t j = 0; j < mismatches.count; j++)
                failing[cell] |= mismatches.items[j].pixels;
        }
        ok = ok && (!coarser || vrs_find_blocks(comparison, plane, plane->variant, failing));
    }
    free(mismatches.items);
    return ok;
}
