/* Evidence from structure. A fragment gives all its pixels the very same value, on any driver. So neighbours that
 * differ inside a required fragment prove a finer rate, and neighbours that are always equal where the base varies
 * prove a coarser one, however small the differences are. */
#pragma once
#include "diff/comparison.h"

typedef enum VrsMismatchKind {
    VRS_SPLIT,       /* pairs that share a fragment differ */
    VRS_FAINT_SPLIT, /* and only by one step, which no seam does all along */
    VRS_MERGED,      /* pairs that are clearly apart in the base are equal */
} VrsMismatchKind;

/* About the pairs of neighbours, in one cell and slot, that a fragment of `side` pixels along `axis` would join and one
 * of half that would not. A mask has the bit of each pair's first pixel. */
typedef struct VrsMismatch {
    uint32_t cell, slot;
    uint16_t plane;
    uint8_t kind, axis, side;
    uint8_t repeat;    /* the fragment's size on the other axis: so many pairs are one piece of evidence */
    uint64_t pixels;   /* of the slot */
    uint64_t pairs;    /* all those that the question is about */
    uint64_t evidence; /* those that tell against the base, and against each legal variant so far */
} VrsMismatch;

/* Sorted by plane, then cell, then slot. */
typedef struct VrsMismatches {
    VrsMismatch *items;
    size_t count, capacity;
    bool *has_blocks; /* for each cell, once they are marked: whether only a larger area proves its rate wrong */
} VrsMismatches;

/* After the pixels have been classed. */
bool vrs_mismatches_gather(VrsMismatches *mismatches, const VrsComparison *comparison);

/* Drops the evidence that the latest variant, a legal one, shows too. A scrambled one bears only on splits. */
void vrs_mismatches_add_variant(VrsMismatches *mismatches, const VrsComparison *comparison, bool scrambled);

/* Drops the pixels that the latest variant, a scrambled one, gives to other fragments than `scrambled` does. */
void vrs_mismatches_drop_ties(VrsMismatches *mismatches, const VrsComparison *comparison);

/* Drops what is not proof, and makes the rest wrong, with the blocks that show only over larger areas. */
bool vrs_mismatches_mark_wrong(VrsMismatches *mismatches, VrsComparison *comparison);

void vrs_mismatches_finish(VrsMismatches *mismatches);

/* The fragment size that the mismatches about one cell and slot point to. `first` is the first of them. */
VrsRate vrs_apparent_rate(const VrsMismatches *mismatches, const VrsComparison *comparison, size_t first);

/* Gives each plane its `blockiest`, once the base is final. Changes which cells are wanted. */
bool vrs_render_blockiest(VrsComparison *comparison);

/* Adds to `failing`, a mask for each cell, the pixels that structure would prove wrong if a driver had drawn the latest
 * variant. One with `coarser` rates than the base must be whole, and come after the blockiest rendering. */
bool vrs_structure_of_variant(const VrsComparison *comparison, bool coarser, uint64_t *failing);
