/* Engines leave padding and unused constants unset, so those differ between any two runs. To tell them from a cause,
 * the new step is played on the reference with the old words put back. */
#pragma once
#include "changes/words.h"

#include <vrsref/play.h>

/* Makes the words on the pair's list that change no result equal on both sides. `player` is of the new capture. The
 * search takes at most `*plays`, which it lowers, beyond the first two; what it has not tried then stays. */
void vrs_drop_harmless_words(VrsStepPair *pair, VrsPlayer *player, uint32_t step, uint32_t *plays);
