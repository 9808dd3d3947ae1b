/* Runs a module in the plain evaluator and in the vector back end of each instruction set, on the same seeded data. */
#pragma once
#include "support/glsl.h"

#include <vrsref/base.h>

typedef enum Outcome { OUTCOME_EQUAL, OUTCOME_DIFFERENT, OUTCOME_REFUSED, OUTCOME_TOO_LONG } Outcome;

/* Flags for each word of the module: whether an instruction that starts there gave a node, and whether one ran. */
enum { WORD_TRANSLATED = 1, WORD_EVALUATED = 2 };

typedef struct Round {
    uint64_t seed;
    bool specializes;
    bool has_extremes;           /* NaNs, infinities and denormals among the data */
    uint8_t *words;              /* flags, which a round that ends adds to */
    VkShaderStageFlagBits stage; /* set by the round */
    VrsError why;                /* unless the outcome is OUTCOME_EQUAL */
} Round;

Outcome compare_round(TestSpirv spirv, Round *round);
