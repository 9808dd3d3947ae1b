/* Finding out which legal rates or density areas the driver under judgement chose. */
#pragma once
#include "diff/comparison.h"

/* Gives each slot the legal rate that fits all its pixels best. If that changes any, it renders the base again. */
bool vrs_choose_legal_rates(VrsComparison *comparison, bool *changed);
