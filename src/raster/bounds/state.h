/* What the files of this folder share: the bounds of a render pass, of its attachments' tiles, and each thread's work.
 * A function that returns false or NULL has called vrs_give_up(), unless it says otherwise. */
#pragma once
#include "raster/bounds/sources.h"
#include "raster/bounds_request.h"
#include "raster/shading/batch.h"
#include "simd/ranges.h"

/* One tile of one attachment. Any planes may have no rows. */
typedef struct VrsTileRanges {
    VrsPlanes low, high;
    VrsPlanes origins; /* a VrsSampleOrigin in two words; made when the first is needed */
    /* Of depth and stencil, where a fragment may or may not have written them: those samples, and there the lowest and
     * highest value that later tests may meet. Elsewhere the tests meet the reference's own. */
    VrsCellMasks *doubts;
    VrsPlanes tested[2];
} VrsTileRanges;

/* One aspect of an attachment, through all subpasses. */
typedef struct VrsKeptAttachment {
    struct VrsKeptAttachment *next;
    VrsSurface surface;
    VrsTileBounds name; /* all that is the same for each tile */
    bool starts_undefined, is_stored;
    uint32_t layers;       /* a bit for each view, or a count: see VrsPassBounds.has_views */
    VrsTileRanges **tiles; /* by layer and tile; NULL while memory has the exact values, and once it is given */
    bool *given;
    size_t tile_count;
} VrsKeptAttachment;

enum { VRS_BATCH_ORIGINS = 256 };

typedef struct VrsBoundsThread {
    VrsBatch shader; /* first, so that its callbacks find the rest */
    struct VrsPassBounds *pass;
    VrsRow *rows;
    uint32_t row_count;
    uint8_t *texels; /* for a VrsTileBounds */

    /* Of the tile that it draws. */
    const VrsTile *tile;
    VrsTileRanges *ranges[VRS_ATTACHMENT_COUNT];

    /* Of the batch. */
    VrsFragments *batch;
    const VrsBoundsProgram *program;
    const VrsVertexRange *vertices[VRS_BATCH_QUADS][3]; /* by run; see vertices.h */
    VrsLoosePrimitive primitives[VRS_BATCH_QUADS];
    /* Copies of its writes, with the samples that a device may write, and with those that it must. */
    VrsBlockWrite possible[VRS_BATCH_QUADS * VRS_CELL_BLOCKS], sure[VRS_BATCH_QUADS * VRS_CELL_BLOCKS];
    uint32_t origin_count;
    VrsSampleOrigin origins[VRS_BATCH_ORIGINS]; /* of what it read from input attachments */
} VrsBoundsThread;

typedef struct VrsPassBounds {
    VrsObserver observer;
    VrsBoundsRequest request;
    VrsSubpass *subpass;
    VrsError *refusal;
    const VrsRangeKernels *kernels;
    VrsKeptAttachment *kept; /* a list */
    bool has_views;
    VrsKeptAttachment *attachments[VRS_ATTACHMENT_COUNT], *resolves[VRS_ATTACHMENT_COUNT]; /* of the subpass */
    /* Whether a draw so far may have left doubts. In a doubtful sample the reference's depth is the one that passes
     * most under `compare`, which is VRS_PASS_LESS, VRS_PASS_GREATER or 0. */
    bool doubts_depth, doubts_stencil;
    uint32_t compare;
    uint32_t thread_count;
    VrsBoundsThread *threads;
} VrsPassBounds;

static inline VrsBoundsMode vrs_bounds_mode(const VrsPassBounds *pass) {
    return pass->request.widened ? VRS_BOUNDS_WITH_WIDENERS : VRS_BOUNDS;
}

/* The tags of a VrsOrigin that a shader did not make itself. The last one's word is an index into a thread's. */
typedef enum VrsOriginTag {
    VRS_TAG_VERTEX = VRS_ORIGIN_WORD + 1,
    VRS_TAG_GEOMETRY = (VRS_STAGE_GEOMETRY + 1) * VRS_TAG_VERTEX, /* and so for each stage before the fragment shader */
    VRS_TAG_MISSING_INPUT = VRS_FROM_MISSING_INPUT * VRS_TAG_VERTEX,
    VRS_TAG_MISSING_OUTPUT = VRS_FROM_MISSING_OUTPUT * VRS_TAG_VERTEX,
    VRS_TAG_UNREPRESENTABLE = VRS_FROM_UNREPRESENTABLE * VRS_TAG_VERTEX,
    VRS_TAG_ATTACHMENT = VRS_TAG_UNREPRESENTABLE + VRS_TAG_VERTEX,
} VrsOriginTag;

static inline VrsOriginTag vrs_stage_tag(VrsStage stage) {
    return (stage + 1) * VRS_TAG_VERTEX;
}

static inline uint32_t vrs_tagged(uint32_t origin, VrsOriginTag tag) {
    return origin && !(origin & VRS_ORIGIN_TAG) ? origin | tag : origin;
}

/* Of an input that the stage before does not write. */
static inline uint32_t vrs_missing_origin(uint32_t slot) {
    return slot < VRS_SLOT_BUILT_INS ? VRS_ORIGIN_UNDEFINED | VRS_TAG_MISSING_INPUT | slot : 0;
}

/* For a VrsOrigin of the thread's batch. */
VrsSampleOrigin vrs_sample_origin(const VrsBoundsThread *thread, uint32_t origin, uint32_t components);

/* These two are at a word of the planes' first row. */
VrsSampleOrigin vrs_load_origin(const uint32_t *words);
void vrs_store_origin(uint32_t *words, VrsSampleOrigin origin);

/* A stage's bounds program, with the draw's resources bound to it. */
typedef struct VrsBoundStage {
    const VrsBoundsProgram *program;
    void *uniforms;
} VrsBoundStage;

/* It lasts for the round. The thread's rows are then enough for it, and hold anything. */
bool vrs_bind_stage(VrsBoundsThread *thread, const VrsJob *job, VrsStage stage, VrsBoundStage *bound);
bool vrs_reserve_rows(VrsBoundsThread *thread, uint32_t count);
bool vrs_run_stage(VrsBoundsThread *thread, const VrsJob *job, const VrsBoundStage *bound, VrsBatch *batch);

static inline bool vrs_lacks_memory(const VrsPassBounds *pass) {
    return vrs_give_up(pass->subpass, VRS_OUT_OF_MEMORY, 0);
}
