/* Batches whose lanes are the pixels of one cell: of one primitive that covers it, or of a crowd of tiny ones. */
#include "raster/batch.h"

static void shade_as_cell(VrsTile *tile, uint32_t cell, VrsLaneMask pixels) {
    VrsFragments *batch = &tile->fragments;
    const VrsBlockLayout *layout = &tile->subpass->sizes[0].blocks[0][(1 << VRS_BLOCK_QUADS) - 1];
#pragma GCC unroll 4
    for (uint32_t quarter = 0; quarter < VRS_CELL_BLOCKS; quarter++) {
        batch->write_count = quarter;
        start_write(batch, layout, cell * VRS_CELL_BLOCKS + quarter, quarter * VRS_BLOCK_QUADS, 0, 0)->samples[0] =
            (uint16_t)vrs_block_bits(pixels, quarter);
    }
    batch->write_count = VRS_CELL_BLOCKS;
    batch->quad_count = VRS_BATCH_QUADS;
    batch->live = pixels;
    vrs_shade_fragments(tile);
}

static void place_cell(VrsTile *tile, uint32_t cell, uint32_t size, VrsRow *x, VrsRow *y) {
    tile->subpass->interpolate->place_cell(tile->x + (int32_t)vrs_cell_x(cell), tile->y + (int32_t)vrs_cell_y(cell),
                                           (int32_t)vrs_size_width(size), (int32_t)vrs_size_height(size), x, y);
}

void vrs_shade_whole_cell(VrsTile *tile, const VrsCellFragments *cell, VrsFinalRate rate) {
    VrsFragments *batch = &tile->fragments;
    join_run(batch, cell);
    batch->runs.items->end_lane = VRS_LANES;
    place_cell(tile, cell->cell, 0, &batch->x, &batch->y);
    for (uint32_t quad = 0; quad < VRS_BATCH_QUADS; quad++)
        batch->quads[quad] = rate;
    shade_as_cell(tile, cell->cell, cell->pixels);
}

/* Primitives' own rates give the lanes of a crowd different sizes. */
static void place_each_lane(VrsTile *tile, uint32_t cell) {
    VrsFragments *batch = &tile->fragments;
    uint8_t sizes[VRS_LANES];
    uint32_t present = 0;
    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        sizes[lane] = rate_in_cell(tile, batch->job->plan, batch->runs.items[lane].primitive, cell).size;
        present |= 1u << sizes[lane];
    }
    VRS_EACH_BIT(size, present) {
        VrsRow x, y;
        place_cell(tile, cell, (uint32_t)size, &x, &y);
        for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
            batch->x.f[lane] = sizes[lane] == size ? x.f[lane] : batch->x.f[lane];
            batch->y.f[lane] = sizes[lane] == size ? y.f[lane] : batch->y.f[lane];
        }
    }
}

/* The pixels of a coarse fragment each work out the same colour, which is cheaper here than finding who shares it. */
void vrs_shade_crowd(VrsTile *tile, uint32_t cell, VrsLaneMask pixels) {
    VrsFragments *batch = &tile->fragments;
    const uint32_t *owners = tile->owners.rows[cell].u, stand_in = owners[__builtin_ctzll(pixels)];
    vrs_shade_fragments(tile);
    batch->job = tile->claim_chunks[stand_in - tile->first_claim]->job;
    const VrsPlan *plan = batch->job->plan;
    const size_t words = plan->linkage.words;
    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        const uint32_t claim = (pixels >> lane & 1 ? owners[lane] : stand_in) - tile->first_claim;
        start_run(&batch->runs.items[lane], tile->claims[claim].primitive, tile->claim_chunks[claim], words, lane);
    }
    batch->runs.count = VRS_LANES;
    if (plan->query.has_primitive)
        place_each_lane(tile, cell);
    else
        place_cell(tile, cell, rate_in_cell(tile, plan, batch->runs.items->primitive, cell).size, &batch->x, &batch->y);
    shade_as_cell(tile, cell, pixels);
}
