/* How much each texel that a shader reads weighs in one of its results: the change in the result's red, green and blue
 * for a change in the texel's. That holds through arithmetic, loops, subgroups and workgroup memory. */
#pragma once
#include "shader/inspect/rerun.h"

typedef struct VrsWeighedTexel {
    const uint8_t *address;
    float direct;   /* through its value */
    float indirect; /* also through the coordinates of later lookups, as in a colour table */
} VrsWeighedTexel;

/* All zero is empty. Free `texels`. */
typedef struct VrsTexelWeights {
    VrsWeighedTexel *texels; /* each once. Only those of images with one or two dimensions count. */
    size_t count, capacity;
} VrsTexelWeights;

/* The result is the fragment's colour at `location`, or what a workgroup last stores to `texel`. */
bool vrs_weigh_texels(VrsTexelWeights *weights, const struct Unit *unit, const VrsShaderRun *run, uint32_t location,
                      const uint8_t *texel, VrsError *error);
