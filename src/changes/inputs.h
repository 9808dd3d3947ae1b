/* What differs in all that a step takes. */
#pragma once
#include "changes/notes.h"

/* For two steps of one kind whose results differ. Bytes are left on the pair's list: see words.h. */
void vrs_compare_inputs(VrsStepPair *pair);
