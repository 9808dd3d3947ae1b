/* Random lookups, for testing their bounds against a model and against a driver. */
#pragma once
#include "image/bounds/lookup.h"
#include "model.h"

/* It points into itself, so it stays where it was made. */
typedef struct Trial {
    VrsImage image;
    Model model;
    VrsTexture texture;
    VrsIsa isa; /* of its bounds */
    VrsLodSource lod_source;
    VrsRow coord[3], layer, dx[3], dy[3], lod, dref; /* the same derivatives throughout a quad */
    int32_t offset[3];
} Trial;

typedef struct Bounds {
    VrsRow low[4], high[4];
    VrsLaneMask undefined;
} Bounds;

enum { TRIAL_VIEW_TYPES = 4 };

/* Any sampler that suits the format, without anisotropy or a reduction. Free the image's data. */
void trial_init(Trial *trial, uint64_t *seed, VkFormat format, uint32_t view_type, uint32_t largest_side);
void trial_aim(Trial *trial, uint64_t *seed, VrsLodSource lod_source);

/* The operands of `low` and `high` are the two ends; the texture and the sampler are those of `low`. */
Bounds trial_bound(VrsLookupBounds *bounds, const Trial *low, const Trial *high, VrsLookupKind kind,
                   uint32_t component);
/* With the reference's kernels. */
void trial_look_up(const Trial *trial, VrsLookupKind kind, uint32_t component, VrsRow results[4]);

static inline bool is_within(const Bounds *bounds, int c, int lane, double value) {
    return value >= bounds->low[c].f[lane] && value <= bounds->high[c].f[lane];
}
