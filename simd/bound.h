/* Kernels for the bounds of lookups: the filter for the usual, narrow ranges, and the errors that every result gets.
 * src/image/bounds/ has the filter for any range. */
#pragma once
#include "simd/fixed_function.h"
#include "simd/sample.h"

/* One component of lookups with exact arithmetic. A texel that is NaN spans -infinity to infinity. */
typedef struct VrsFiltered {
    VrsRow low, high;   /* of the result */
    VrsRow least, most; /* of the texels that may be read */
} VrsFiltered;

/* How far a device may be off in one component of a format. 0 and 1 are read exactly. */
typedef struct VrsComponentError {
    float read_absolute, read_relative; /* of a texel */
    float step_absolute, step_relative; /* of one stage of a linear filter */
    float least, most;                  /* that the format holds; infinite for floats */
    bool rounds_to_nearest;             /* step_absolute is half the distance between codes */
    bool srgb;                          /* a texel may be off by half a code besides */
} VrsComponentError;

static inline float code_step(const VrsComponentError *component) {
    return component->step_absolute * (component->rounds_to_nearest ? 2.0f : 1.0f);
}

typedef struct VrsFilterError {
    const VrsRow *stages;     /* floats: how often the filter rounds. NULL is 0. */
    const VrsRow *off_center; /* with stages: see VrsNarrowLookup */
    float weight;             /* the share of the texels' span that rounded weights may move */
    bool exact_sum;           /* the weights add up to 1 */
} VrsFilterError;

/* Reads the ranges of the texels at x, y, layer and level. A component that is NULL is not wanted. */
typedef void VrsRangeReader(void *user, const VrsRow at[4], uint32_t lanes, VrsRow *const low[4],
                            VrsRow *const high[4]);

/* Isotropic lookups in a 2D texture or a cube, whose format has no integers. */
typedef struct VrsNarrowLookup {
    const VrsTexture *texture;
    const VrsSampler *sampler;
    const VrsLookup *low, *high; /* the ends of the coordinates, the layer and the offsets */
    const VrsRow *levels[2];     /* the ends of the level parameter; NULL is 0 */
    uint32_t sub_texel_bits;
    bool linear;
    bool weighs;          /* or else the result is any that the texels span */
    VrsRangeReader *read; /* NULL if the texels are exact and not compressed */
    void *user;
    /* Receives the sum, over the stages, of the most that the lesser of two weights may be. */
    VrsRow *off_center;
    VrsFiltered *results[4]; /* before the swizzle; NULL where not wanted */
} VrsNarrowLookup;

typedef struct VrsBoundKernels {
    /* Fills in and returns those of `lanes` that have one layer or face, few levels, at most three texels along each
     * axis, and no edge that mirrors or leads elsewhere. The results of other lanes stay. */
    VrsLaneMask (*filter)(const VrsNarrowLookup *lookup, VrsLaneMask lanes);
    void (*add_errors)(const VrsComponentError *component, const VrsFilterError *filter, const VrsFiltered *filtered,
                       VrsRow *low, VrsRow *high);
    /* "Depth Compare Operation": turns a range of depths into that of the outcome. A fixed-point format, whose `step`
     * is not 0, may first convert the reference to its own steps. `passing` has VRS_PASS_ bits. */
    void (*compare)(uint32_t passing, float step, const VrsRow *const references[2], VrsRow *low, VrsRow *high);
} VrsBoundKernels;

VRS_DECLARE_KERNELS(VrsBoundKernels, vrs_bound_kernels)
