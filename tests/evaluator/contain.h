/* Runs a module as a bounds program and on some legal devices, and checks that the bounds contain each result. */
#pragma once
#include "precision.h"
#include "support/glsl.h"

/* Of the outputs that are not merely an input or a constant, one for each invocation. */
typedef struct Census {
    uint64_t bounds;
    uint64_t finite;  /* and without an origin */
    uint64_t narrow;  /* of those: within 2% of their value, or 2/255 */
    uint64_t inexact; /* of the finite: with two different ends */
    uint64_t filled;  /* of those: the devices' results spread over at least half */
    uint64_t results; /* that were held to finite bounds */
    uint64_t discards, unsure_discards;
} Census;

typedef struct Containment {
    uint64_t seed;
    uint32_t freedoms, devices;
    double excess;
    Census *census; /* is added to */
    uint32_t idle;  /* freedoms that have not yet changed a result. Those that do here are cleared. */
    /* Set after an escape: as few freedoms as still give it, and an account that the caller frees. */
    uint32_t needed;
    char *account;
} Containment;

/* The module has the uniforms of random_program.h. Returns false if a result escapes. */
bool check_containment(TestSpirv spirv, Containment *containment);
