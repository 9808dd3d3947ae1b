/* Which texel to follow from a fragment or a dispatch. */
#pragma once
#include "debug/follow/walk.h"

/* Start from zero. */
typedef struct VrsReads {
    bool is_written;   /* the dispatch stores to the walk's texel */
    VrsTexel heaviest; /* without an image if it reads nothing that the capture has made */
    struct VrsHopRead images[VRS_HOP_READS];
} VrsReads;

bool vrs_weigh_fragment(VrsReads *reads, const VrsWalk *walk, const VrsFragmentRecord *record, uint32_t location,
                        VrsError *error);
bool vrs_weigh_dispatch(VrsReads *reads, const VrsWalk *walk, VrsError *error);
