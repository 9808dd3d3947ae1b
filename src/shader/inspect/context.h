/* Which calls, and which turns of which loops, an invocation is in as it passes its marks. That tells one execution of
 * an instruction from the others, alike in the plain shader and in its bounds, which may take more branches and turns.
 */
#pragma once
#include "shader/spirv/module.h"

typedef struct Level {
    const uint32_t *opener, *first, *end; /* a call or an OpLoopMerge, and the instructions inside */
    uint64_t key;
    uint32_t call; /* the caller's to set, for a new call; a loop takes it over */
} Level;

enum { MAX_LEVELS = 512 }; /* above the translator's limit on nesting */

typedef struct Context {
    const Module *module;
    uint32_t depth;
    Level levels[MAX_LEVELS]; /* the first stands for the entry point */
} Context;

/* Returns a hash of the mark and of where it was passed. The level of a call begins after its MARK_BEFORE. */
uint64_t vrs_pass_mark(Context *context, const uint32_t *at, const Node *mark);
