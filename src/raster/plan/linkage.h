/* How the stages of a pipeline meet: what a vertex keeps for the fragment shader, and where each value goes. */
#pragma once
#include "pipeline/state.h"
#include "shader/shader.h"

enum {
    VRS_ABSENT = -1,
    /* 1 / w, every location, the distances, three built-ins, and padding to a multiple of four. */
    VRS_MAX_VERTEX_WORDS = VRS_SLOT_BUILT_INS + 2 * VRS_MAX_CLIP_DISTANCES + 4,
};

/* Inputs are interpolated in groups. Those before the flat one are sums of these. */
enum { VRS_GROUP_LINEAR = 1, VRS_GROUP_CENTROID = 2, VRS_GROUP_SAMPLE = 4, VRS_GROUP_FLAT = 6, VRS_GROUP_COUNT };

typedef struct VrsWordRange {
    uint32_t first, count;
} VrsWordRange;

typedef struct VrsLinkage {
    const VrsProgram *vertex; /* the last stage that runs once for each vertex; NULL before a mesh shader */
    const VrsProgram *geometry, *fragment;
    const VrsInterface *last; /* of the last stage before rasterization */
    uint32_t fragment_traits;
    uint32_t row_count; /* that serves every stage */

    /* By slot, or VRS_ABSENT: an index into last->outputs, and rows of the fragment shader. */
    int32_t outputs[VRS_SLOT_COUNT], input_rows[VRS_SLOT_COUNT], output_rows[VRS_SLOT_COUNT];
    uint32_t clip_distances, cull_distances; /* a bit for each that is written */
    bool has_extras;                         /* anything of VrsVertexExtras is */
    uint64_t rare_built_ins;                 /* a bit for each that the fragment shader reads, but for FragCoord */

    uint32_t words; /* of a vertex */
    VrsWordRange groups[VRS_GROUP_COUNT];
    uint32_t weighed_groups; /* a bit for each but the flat one that has words */
    uint16_t word_slots[VRS_MAX_VERTEX_WORDS];
    uint32_t word_rows[VRS_MAX_VERTEX_WORDS];
    const VrsProgram *stages[VRS_STAGE_COUNT];
} VrsLinkage;

/* `wider` is NULL, or the fragment shader's interface with further inputs to fill. */
void vrs_link(VrsLinkage *linkage, const VrsProgram *const stages[VRS_STAGE_COUNT], const VrsInterface *wider);

/* Whether the fragment shader has an input in VRS_GROUP_CENTROID or in VRS_GROUP_SAMPLE. */
static inline bool vrs_has_inputs_at(const VrsLinkage *linkage, uint32_t group) {
    return linkage->groups[group].count || linkage->groups[group | VRS_GROUP_LINEAR].count;
}

static inline bool vrs_reads(const VrsLinkage *linkage, VrsSlot slot) {
    return linkage->input_rows[slot] != VRS_ABSENT;
}

static inline bool vrs_exports(const VrsLinkage *linkage, VrsSlot slot) {
    return linkage->output_rows[slot] != VRS_ABSENT;
}
