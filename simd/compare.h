/* A VkCompareOp is the set of outcomes that pass. */
#pragma once

typedef enum VrsCompare { VRS_PASS_LESS = 1, VRS_PASS_EQUAL = 2, VRS_PASS_GREATER = 4, VRS_PASS_ALWAYS = 7 } VrsCompare;
