/* The coarsest rate image or density map that keeps the error under a limit. */
#pragma once
#include "tune/candidate.h"

enum { VRS_PROPOSED_RATES = 7 }; /* 1x1 among them */

typedef struct VrsProposal {
    VrsRateImage image; /* of the attachment's size */
    VkExtent2D tile;    /* the pixels of one of its texels */
    double worst_tile;  /* the highest mean error of any */
    VrsCandidate candidate;
    VrsCandidate uniform[VRS_PROPOSED_RATES - 1]; /* what it chose from, without their pictures */
    uint32_t uniform_count;
} VrsProposal;

/* The limits are on the mean FLIP of each tile and of the picture; either may be negative, for none. The main pass has
 * a rate image or a density map. `proposal` starts as zero but for its encoding, and is finished even after a failure.
 */
bool vrs_propose(VrsTunedFrame *frame, VrsFramePlayer *player, const VrsCandidate *at_1x1, double tile_limit,
                 double frame_limit, VrsProposal *proposal, VrsError *error);
void vrs_proposal_finish(VrsProposal *proposal);
