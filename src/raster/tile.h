/* The second half of the pipeline, for one tile of one layer on one thread: from binned primitives to attachments. */
#pragma once
#include "raster/context.h"

enum { VRS_MAX_CLAIMS = 8192 };

/* Quads of fragments of one draw that wait to be shaded together. */
typedef struct VrsFragments {
    VrsBatch shader;             /* first, so that its callbacks find the rest */
    VrsRow x, past_x, y, past_y; /* where each fragment is shaded, and room to write one quad too many */
    /* Filled only if the plan needs coverage. */
    VrsRow centroid_x, centroid_y, sample_mask, fully_covered;
    VrsRow lod_scale[2]; /* only for the diff */
    struct VrsTile *tile;
    const VrsJob *job;
    uint32_t quad_count;
    VrsFinalRate quads[VRS_BATCH_QUADS + 1];
    VrsLaneMask live; /* those that are not helpers */
    VrsRuns runs;
    const VrsChunk *chunks[VRS_BATCH_QUADS]; /* by run */
    uint32_t write_count;
    VrsBlockWrite writes[VRS_BATCH_QUADS * VRS_CELL_BLOCKS];
} VrsFragments;

typedef struct VrsTile {
    VrsFragments fragments;
    VrsWorker *worker;
    const VrsSubpass *subpass;
    int32_t x, y;
    uint32_t layer;
    VkRect2D area; /* its part of the render area */
    VrsPlanes planes[VRS_ATTACHMENT_COUNT];
    uint32_t changed; /* a bit per attachment */
    VrsTileRates rates;
    VrsCellSet watched;
    struct VrsCellTrace *trace;   /* only while a watched cell is being drawn */
    VrsPassStatistics statistics; /* of all tiles that this thread has drawn */

    /* Each sample holds the number of the last claim to it. Numbers only rise, so old ones need no clearing. */
    VrsPlanes owners;
    VrsHorizon horizon;
    uint32_t first_claim, claim_count;
    VrsClaim claims[VRS_MAX_CLAIMS]; /* the primitives on the visibility path that have not been shaded */
    const VrsChunk *claim_chunks[VRS_MAX_CLAIMS];

    VrsWordPerRun words[VRS_MAX_VERTEX_WORDS];                   /* for fragments.runs */
    VrsCellMasks covered[VRS_TILE_CELLS], inner[VRS_TILE_CELLS]; /* of the primitive on the ordered path */
} VrsTile;

/* Samples of one primitive in one cell, on their way to the shader. */
typedef struct VrsCellFragments {
    const VrsChunk *chunk;
    const VrsPrimitive *primitive;
    uint32_t cell;
    VrsLaneMask pixels;          /* that have any of `alive` */
    const VrsCellMasks *alive;   /* those that passed the early tests */
    const VrsCellMasks *covered; /* and those before them; only on the ordered path */
    VrsLaneMask inner;           /* the pixels that it covers whole, if the shader asks */
} VrsCellFragments;

/* tile.c */
/* In the worker's scratch pool. NULL when memory runs out. */
VrsTile *vrs_tile_create(VrsWorker *worker);
/* `readers` has the tile's bins. `last` is set when the subpass ends with these primitives. */
void vrs_draw_tile(VrsTile *tile, uint32_t index, uint32_t layer, VrsBinReader *readers, uint32_t reader_count,
                   const VrsChunk *chunks, bool last);

/* Covers `cells` with the sample positions of a density map's area, or of 1x1, and leaves `job` at those. */
VrsCellSet vrs_cover_area(const VrsTile *tile, VrsCoverJob *job, const VrsPlan *plan, const VrsPrimitive *primitive,
                          uint32_t area, VrsCellSet cells, VrsCellMasks *masks);
/* Removes the density fragments of this area that lie outside the scissor. Returns the cells that have any left. */
VrsCellSet vrs_scissor_fragments(const VrsCoverJob *job, const VrsPlan *plan, const VrsPrimitive *primitive,
                                 uint32_t area, VrsCellSet cells, VrsCellMasks *masks);

/* attachments.c */
void vrs_load_attachments(VrsTile *tile);
void vrs_clear_attachments(VrsTile *tile, const VkClearAttachment *what, VkRect2D rect);
void vrs_store_attachments(VrsTile *tile, bool last);

/* quads.c: adds to the batch, and shades it whenever it is full or holds another draw. */
void vrs_add_fragments(VrsTile *tile, const VrsCellFragments *cell);

/* cells.c */
/* At 1x1 and one sample, into an empty batch. */
void vrs_shade_whole_cell(VrsTile *tile, const VrsCellFragments *cell, VrsFinalRate rate);
/* Shades these pixels of a cell, whose claims are of one draw, with a lane each. */
void vrs_shade_crowd(VrsTile *tile, uint32_t cell, VrsLaneMask pixels);

/* coverage.c: the inputs that depend on coverage, for the quad that starts at lane `origin` of the cell. */
void vrs_find_coverage_inputs(VrsFragments *batch, const VrsCellFragments *cell, uint32_t origin, uint32_t quad);

/* inputs.c */
void vrs_fill_inputs(VrsFragments *batch);

/* shade.c: runs the batch through the shader and the late tests to the attachments, and leaves it empty. */
void vrs_shade_fragments(VrsTile *tile);

/* colors.c */
void vrs_write_colors(VrsTile *tile);

/* observe.c: queries, statistics and pixel records. */
void vrs_observe_invocations(VrsTile *tile);
void vrs_report_statistics(const VrsTile *tile);
void vrs_observe_writes(const VrsTile *tile);
void vrs_count_samples(const VrsJob *job, const VrsCellMasks *masks);

static inline VrsCoverJob vrs_cover_job(const VrsTile *tile, const VrsPlan *plan, const VrsSampleTests *tests) {
    return (VrsCoverJob){.x = tile->x,
                         .y = tile->y,
                         .samples = plan->state.output.multisample.samples,
                         .sample_mask = plan->state.output.multisample.mask,
                         .positions = plan->pattern->samples[0],
                         .tests = tests,
                         .depth = tile->planes[VRS_DEPTH_INDEX],
                         .stencil = tile->planes[VRS_STENCIL_INDEX]};
}

/* A fragment shader's output, or NULL if it has none there. */
static inline const VrsRow *vrs_output_row(const VrsFragments *batch, uint32_t slot) {
    const int32_t row = batch->job->plan->linkage.output_rows[slot];
    return row == VRS_ABSENT ? NULL : &batch->shader.rows[row];
}
