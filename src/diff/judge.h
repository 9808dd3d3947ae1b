/* The steps from a pass's attachments to its verdict. */
#pragma once
#include "diff/verdict.h"

/* `comparison` is started, and `measured` has no more than its measurement. Fails with the reason where there is no
 * judgement. */
bool vrs_judge_planes(VrsComparison *comparison, VrsMeasuredRates *measured, VrsFullVerdict *verdict);
