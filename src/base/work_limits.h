/* How much one pass of a scene may draw or dispatch: docs/scenes.md. A count is held to this where it first becomes
 * known: as the scene opens, before the pass plays, or in the reference. Live programs have no such limit. */
#pragma once
#include "base/util.h"

enum {
    VRS_LIMIT_VERTICES = 1 << 30,
    VRS_LIMIT_GROUPS = 1 << 26,
    VRS_LIMIT_GROUPS_PER_AXIS = 65535,
};

/* What other work counts as, in vertices. */
enum {
    VRS_MESH_WORKGROUP_COST = 256, /* as many as a mesh shader can make */
    VRS_INDIRECT_DRAW_COST = 64,   /* which bounds the number of empty ones */
};

static inline uint64_t vrs_draw_cost(uint32_t vertices, uint32_t instances) {
    return (uint64_t)VRS_MAX(vertices, 1) * instances;
}

/* Saturates, far past each limit. */
static inline uint64_t vrs_grid_size(uint32_t x, uint32_t y, uint32_t z) {
    return VRS_MIN(VRS_MIN((uint64_t)x * y, UINT32_MAX) * z, UINT32_MAX);
}

static inline uint64_t vrs_mesh_cost(uint32_t x, uint32_t y, uint32_t z) {
    return vrs_grid_size(x, y, z) * VRS_MESH_WORKGROUP_COST;
}

/* False, with nothing taken, if too little is left. */
static inline bool vrs_spend(uint64_t *left, uint64_t cost) {
    const bool fits = cost <= *left;
    *left -= fits ? cost : 0;
    return fits;
}
