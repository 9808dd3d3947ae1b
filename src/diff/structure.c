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

static uint64_t clearly_apart(const VrsTrial *trial, const VrsCell *cell, const VrsDiffPlane *plane,
                              const uint8_t *version, uint32_t axis, uint64_t pairs) {
    uint64_t clear = 0;
    VRS_EACH_BIT(bit, pairs) {
        const uint8_t *a = vrs_plane_texel(plane, version, vrs_cell_pixel(trial, cell, bit), 0);
        const uint8_t *b = vrs_plane_texel(plane, version, vrs_cell_pixel(trial, cell, bit + bits_to_next(axis)), 0);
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

static bool is_split(const VrsSuspicion *suspicion) {
    return suspicion->kind == VRS_SPLIT || suspicion->kind == VRS_FAINT_SPLIT;
}

static bool has_weight(const VrsSuspicion *suspicion) {
    switch (suspicion->kind) {
    case VRS_SPLIT: return count_beyond_a_line(suspicion->evidence, suspicion->axis) >= LEAST_SPLITS;
    case VRS_FAINT_SPLIT: return count(suspicion->evidence) >= LEAST_FAINT_SPLITS;
    default: return count_beyond_a_line(suspicion->evidence, suspicion->axis) >= LEAST_MERGES * suspicion->repeat;
    }
}

/* Which pairs are equal along one axis of a cell. */
typedef struct Equalities {
    uint64_t same_primitive, base, actual;
} Equalities;

static Equalities equalities(const VrsTrial *trial, const VrsCell *cell, const VrsDiffPlane *plane,
                             const uint8_t *actual, uint32_t axis) {
    return (Equalities){vrs_same_primitive_pairs(trial, cell, axis),
                        vrs_cell_equal_pairs(trial, cell, plane, plane->base, axis),
                        vrs_cell_equal_pairs(trial, cell, plane, actual, axis)};
}

static bool suspect_split(const VrsTrial *trial, const VrsCell *cell, const VrsDiffPlane *plane, const uint8_t *version,
                          Equalities equal, VrsSuspicion *suspicion) {
    suspicion->kind = VRS_SPLIT;
    suspicion->evidence = suspicion->pairs & equal.base & ~equal.actual;
    if (!suspicion->evidence ||
        count(suspicion->pairs & ~equal.base) * SPLITS_PER_EXCEPTION > count(suspicion->evidence))
        return false;
    if (!has_weight(suspicion) && !(trial->ledger.traits & VRS_DRAW_CENTROID) &&
        !clearly_apart(trial, cell, plane, version, suspicion->axis, suspicion->evidence))
        suspicion->kind = VRS_FAINT_SPLIT;
    return has_weight(suspicion);
}

/* Fills in the kind and the evidence. Pairs on which the two sides agree speak for the base, and may be only few. */
static bool suspect(const VrsTrial *trial, const VrsCell *cell, const uint8_t *version, Equalities equal, bool joined,
                    VrsSuspicion *suspicion) {
    const VrsDiffPlane *plane = &trial->planes[suspicion->plane];
    const uint64_t pairs = suspicion->pairs;
    if (joined)
        return suspect_split(trial, cell, plane, version, equal, suspicion);
    const uint64_t merged = pairs & ~equal.base & equal.actual, varying = pairs & ~equal.actual;
    /* Coarse shading gathers a cell's steps on the fragments' borders. A flat patch only loses them. */
    const uint64_t borders = border_pairs[suspicion->axis] & equal.same_primitive & suspicion->pixels;
    if (count(merged) < LEAST_MERGES || count(varying) * MERGES_PER_EXCEPTION > count(merged) ||
        2 * count(borders & ~equal.actual) < count(borders & ~equal.base))
        return false;
    suspicion->kind = VRS_MERGED;
    suspicion->evidence = clearly_apart(trial, cell, plane, plane->base, suspicion->axis, merged);
    const uint64_t others = equal.same_primitive & suspicion->pixels & ~pairs;
    return has_weight(suspicion) &&
           MERGES_PER_STEP * count(clearly_apart(trial, cell, plane, version, suspicion->axis, others)) >=
               count(suspicion->evidence);
}

static bool gather_slot(VrsSuspicions *suspicions, const VrsTrial *trial, const VrsCell *cell, const uint8_t *version,
                        const Equalities equal[2], VrsSuspicion suspicion) {
    const VrsRateSlot *slot = &trial->ledger.slots[suspicion.slot];
    if (!slot->legal || slot->undefined)
        return true;
    for (suspicion.axis = 0; suspicion.axis < 2; suspicion.axis++)
        for (suspicion.side = 2; suspicion.side <= VRS_MAX_RATE_SIDE; suspicion.side *= 2) {
            const uint32_t axis = suspicion.axis;
            const bool joined = side_of(slot->chosen, axis) >= suspicion.side;
            if (joined && vrs_ledger_has_density(&trial->ledger))
                continue; /* a smaller area is always legal, and so is finer coverage */
            suspicion.repeat = side_of(slot->chosen, !axis);
            suspicion.pairs = pairs_of_side[axis][suspicion.side / 4] & equal[axis].same_primitive & suspicion.pixels;
            if (!suspect(trial, cell, version, equal[axis], joined, &suspicion))
                continue;
            if (!VRS_RESERVE(&suspicions->items, &suspicions->capacity, suspicions->count + 1))
                return false;
            suspicions->items[suspicions->count++] = suspicion;
        }
    return true;
}

static bool gather_cell(VrsSuspicions *suspicions, const VrsTrial *trial, uint32_t plane_index, uint32_t cell_index,
                        const uint8_t *version) {
    const VrsDiffPlane *plane = &trial->planes[plane_index];
    const VrsCell cell = vrs_trial_cell(trial, cell_index);
    if (!vrs_cell_differences(trial, &cell, plane, version, plane->base))
        return true;
    const Equalities equal[2] = {equalities(trial, &cell, plane, version, 0),
                                 equalities(trial, &cell, plane, version, 1)};
    for (uint64_t left = vrs_cell_mask(&cell); left;) {
        const uint32_t slot = vrs_cell_slot(trial, &cell, __builtin_ctzll(left));
        const VrsSuspicion suspicion = {cell_index, slot, plane_index, .pixels = vrs_slot_pixels(trial, &cell, slot)};
        left &= ~suspicion.pixels;
        if (suspicion.slot != VRS_NO_SLOT && !gather_slot(suspicions, trial, &cell, version, equal, suspicion))
            return false;
    }
    return true;
}

bool vrs_suspicions_gather(VrsSuspicions *suspicions, const VrsTrial *trial) {
    suspicions->count = 0;
    for (uint32_t plane = 0; plane < trial->plane_count; plane++)
        for (uint32_t cell = 0; cell < trial->cells && trial->planes[plane].aspect == VK_IMAGE_ASPECT_COLOR_BIT; cell++)
            if (!gather_cell(suspicions, trial, plane, cell, trial->planes[plane].actual))
                return vrs_fail_memory(trial->error);
    return true;
}

static void drop_weightless(VrsSuspicions *suspicions) {
    size_t kept = 0;
    for (size_t i = 0; i < suspicions->count; i++)
        if (has_weight(&suspicions->items[i]))
            suspicions->items[kept++] = suspicions->items[i];
    suspicions->count = kept;
}

void vrs_suspicions_weigh(VrsSuspicions *suspicions, const VrsTrial *trial, bool scrambled) {
    for (size_t i = 0; i < suspicions->count; i++) {
        VrsSuspicion *suspicion = &suspicions->items[i];
        if (scrambled && !is_split(suspicion))
            continue;
        const VrsDiffPlane *plane = &trial->planes[suspicion->plane];
        const VrsCell cell = vrs_trial_cell(trial, suspicion->cell);
        const uint64_t equal = vrs_cell_equal_pairs(trial, &cell, plane, plane->variant, suspicion->axis);
        suspicion->evidence &= is_split(suspicion) ? equal : ~equal;
    }
    drop_weightless(suspicions);
}

static void drop_pixels(VrsSuspicion *suspicion, uint64_t pixels) {
    suspicion->evidence &= ~(pixels | pixels >> bits_to_next(suspicion->axis));
    suspicion->pixels &= ~pixels;
}

void vrs_suspicions_drop_ties(VrsSuspicions *suspicions, const VrsTrial *trial) {
    for (size_t i = 0; i < suspicions->count; i++) {
        const VrsDiffPlane *plane = &trial->planes[suspicions->items[i].plane];
        const VrsCell cell = vrs_trial_cell(trial, suspicions->items[i].cell);
        drop_pixels(&suspicions->items[i], vrs_cell_differences(trial, &cell, plane, plane->scrambled, plane->variant));
    }
    drop_weightless(suspicions);
}

static bool same_subject(const VrsSuspicion *a, const VrsSuspicion *b) {
    return a->plane == b->plane && a->cell == b->cell && a->slot == b->slot;
}

VrsRate vrs_suspected_rate(const VrsSuspicions *suspicions, const VrsTrial *trial, size_t first) {
    const VrsSuspicion *items = suspicions->items;
    VrsRate rate = trial->ledger.slots[items[first].slot].chosen;
    for (size_t i = first; i < suspicions->count && same_subject(&items[i], &items[first]); i++) {
        uint8_t *side = items[i].axis ? &rate.height : &rate.width;
        *side = is_split(&items[i]) ? VRS_MIN(*side, items[i].side / 2) : VRS_MAX(*side, items[i].side);
    }
    rate.invocations = 1;
    return rate;
}

/* A density region chooses by itself, so an area that is legal there is no fault even if the base has another. */
static void drop_legal_areas(VrsSuspicions *suspicions, const VrsTrial *trial) {
    VrsSuspicion *items = suspicions->items;
    bool legal = false;
    for (size_t i = 0; i < suspicions->count; i++) {
        if (i == 0 || !same_subject(&items[i], &items[i - 1]))
            legal = trial->ledger.slots[items[i].slot].legal & vrs_rate_bit(vrs_suspected_rate(suspicions, trial, i));
        if (legal)
            items[i].evidence = 0;
    }
}

/* Leaves out what the classes of the pixels have excused meanwhile, and what a legal rendering shows too. */
static void keep_proofs(VrsSuspicions *suspicions, const VrsTrial *trial) {
    for (size_t i = 0; i < suspicions->count; i++) {
        VrsSuspicion *suspicion = &suspicions->items[i];
        const VrsDiffPlane *plane = &trial->planes[suspicion->plane];
        const VrsCell cell = vrs_trial_cell(trial, suspicion->cell);
        drop_pixels(suspicion, vrs_cell_mask(&cell) & ~vrs_structured_pixels(trial, &cell, plane));
        if (!is_split(suspicion) && plane->blockiest)
            suspicion->evidence &= ~vrs_cell_equal_pairs(trial, &cell, plane, plane->blockiest, suspicion->axis);
    }
    drop_weightless(suspicions);
    if (vrs_ledger_has_density(&trial->ledger))
        drop_legal_areas(suspicions, trial);
    drop_weightless(suspicions);
}

bool vrs_render_blockiest(VrsTrial *trial) {
    if (trial->planes->blockiest)
        return true;
    vrs_trial_want_all(trial, true);
    const VrsChoices choices = {.lod_bias = VRS_HIGHEST_LOD_BIAS, .other_derivatives = true, .shader_error = 1};
    if (!vrs_trial_render(trial, &(VrsVariant){.choices = choices}))
        return false;
    for (VrsDiffPlane *plane = trial->planes; plane < trial->planes + trial->plane_count; plane++)
        if (!(plane->blockiest = vrs_plane_keep(plane, trial->error)))
            return false;
    return true;
}

static void make_wrong(const VrsTrial *trial, const VrsDiffPlane *plane, uint32_t cell_index, uint64_t pixels) {
    const VrsCell cell = vrs_trial_cell(trial, cell_index);
    VRS_EACH_BIT(bit, pixels ? pixels & vrs_cell_differences(trial, &cell, plane, plane->actual, plane->base) : 0) {
        plane->classes[vrs_cell_pixel(trial, &cell, bit)] = VRS_PIXEL_WRONG;
    }
}

/* The blockiest rendering can only take evidence away, so it is not made before there is some. */
static bool convict_blocks(VrsTrial *trial, const VrsDiffPlane *plane, uint64_t *found) {
    if (plane->aspect != VK_IMAGE_ASPECT_COLOR_BIT || memcmp(plane->actual, plane->base, vrs_plane_size(plane)) == 0)
        return true;
    for (bool again = true; again;) {
        memset(found, 0, trial->cells * sizeof *found);
        if (!vrs_find_blocks(trial, plane, plane->actual, found))
            return false;
        again = false;
        for (uint32_t i = 0; i < trial->cells && !plane->blockiest; i++)
            again |= found[i] != 0;
        if (again && !vrs_render_blockiest(trial))
            return false;
    }
    for (uint32_t i = 0; i < trial->cells; i++)
        make_wrong(trial, plane, i, found[i]);
    return true;
}

bool vrs_suspicions_convict(VrsSuspicions *suspicions, VrsTrial *trial) {
    if (suspicions->count && !vrs_render_blockiest(trial))
        return false;
    keep_proofs(suspicions, trial);
    uint64_t *found = malloc(trial->cells * sizeof *found);
    bool ok = found || vrs_fail_memory(trial->error);
    for (uint32_t i = 0; found && ok && i < trial->plane_count; i++)
        ok = convict_blocks(trial, &trial->planes[i], found);
    free(found);
    for (size_t i = 0; i < suspicions->count; i++)
        make_wrong(trial, &trial->planes[suspicions->items[i].plane], suspicions->items[i].cell,
                   suspicions->items[i].pixels);
    return ok;
}

bool vrs_structure_of_variant(const VrsTrial *trial, bool coarser, uint64_t *failing) {
    VrsSuspicions suspicions = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < trial->plane_count; i++) {
        const VrsDiffPlane *plane = &trial->planes[i];
        if (plane->aspect != VK_IMAGE_ASPECT_COLOR_BIT)
            continue;
        VRS_ASSERT(!coarser || plane->blockiest);
        for (uint32_t cell = 0; ok && cell < trial->cells; cell++) {
            suspicions.count = 0;
            if (trial->wanted[cell] && failing[cell] != UINT64_MAX)
                ok = gather_cell(&suspicions, trial, i, cell, plane->variant) || vrs_fail_memory(trial->error);
            keep_proofs(&suspicions, trial);
            for (size_t j = 0; j < suspicions.count; j++)
                failing[cell] |= suspicions.items[j].pixels;
        }
        ok = ok && (!coarser || vrs_find_blocks(trial, plane, plane->variant, failing));
    }
    free(suspicions.items);
    return ok;
}
