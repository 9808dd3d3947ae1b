#include "raster/shading/cells.h"

#include "raster/shading/runs.h"
#include "raster/shading/shade.h"

static void shade_as_cell(VrsFragments *batch, uint32_t cell, VrsLaneMask pixels, const VrsLaneMask *samples) {
    const VrsBlockLayout *layout = &batch->subpass->sizes[0].blocks[0][(1 << VRS_BLOCK_QUADS) - 1];
#pragma GCC unroll 4
    for (uint32_t quarter = 0; quarter < VRS_CELL_BLOCKS; quarter++) {
        batch->write_count = quarter;
        VrsBlockWrite *write =
            start_write(batch, layout, cell * VRS_CELL_BLOCKS + quarter, quarter * VRS_BLOCK_QUADS, 0, 0);
        for (uint32_t sample = 0; sample < batch->job->plan->samples; sample++)
            write->samples[sample] = (uint16_t)vrs_block_bits(samples[sample], quarter);
    }
    batch->write_count = VRS_CELL_BLOCKS;
    batch->quad_count = VRS_BATCH_QUADS;
    batch->live = pixels;
    vrs_shade_fragments(batch);
}

static void place_cell(VrsFragments *batch, uint32_t cell, uint32_t size, VrsRow *x, VrsRow *y) {
    batch->subpass->interpolate->place_cell(batch->tile->x + (int32_t)vrs_cell_x(cell),
                                            batch->tile->y + (int32_t)vrs_cell_y(cell), (int32_t)vrs_size_width(size),
                                            (int32_t)vrs_size_height(size), x, y);
}

void vrs_shade_whole_cell(VrsFragments *batch, const VrsCellFragments *cell, VrsFinalRate rate) {
    VRS_ASSERT(!batch->quad_count && rate.size == 0);
    join_run(batch, cell);
    batch->runs.items->end_lane = VRS_LANES;
    place_cell(batch, cell->cell, 0, &batch->x, &batch->y);
    for (uint32_t quad = 0; quad < VRS_BATCH_QUADS; quad++)
        batch->quads[quad] = rate;
    shade_as_cell(batch, cell->cell, cell->pixels,
                  batch->job->plan->samples == 1 ? &cell->pixels : cell->alive->samples);
}

/* Primitives' own rates give the lanes different sizes. */
static void place_each_lane(VrsFragments *batch, uint32_t cell) {
    uint8_t sizes[VRS_LANES];
    uint32_t present = 0;
    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        sizes[lane] = vrs_rate_in_cell(batch->tile, batch->job->plan, batch->runs.items[lane].primitive, cell).size;
        present |= 1u << sizes[lane];
    }
    VRS_EACH_BIT(size, present) {
        VrsRow x, y;
        place_cell(batch, cell, (uint32_t)size, &x, &y);
        for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
            batch->x.f[lane] = sizes[lane] == size ? x.f[lane] : batch->x.f[lane];
            batch->y.f[lane] = sizes[lane] == size ? y.f[lane] : batch->y.f[lane];
        }
    }
}

/* The pixels of a coarse fragment each work out the same colour, which is cheaper here than finding who shares it. */
void vrs_shade_by_pixel(VrsFragments *batch, uint32_t cell, VrsLaneMask pixels, VrsPixelOwners owners) {
    const uint32_t stand_in = owners.numbers[__builtin_ctzll(pixels)];
    vrs_shade_fragments(batch);
    batch->job = owners.chunks[stand_in - owners.first]->job;
    const VrsPlan *plan = batch->job->plan;
    VRS_ASSERT(plan->shades_by_pixel);
    const size_t words = plan->linkage.words;
    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        const uint32_t claim = (pixels >> lane & 1 ? owners.numbers[lane] : stand_in) - owners.first;
        start_run(&batch->runs.items[lane], owners.claims[claim].primitive, owners.chunks[claim], words, lane);
    }
    batch->runs.count = VRS_LANES;
    if (plan->query.has_primitive)
        place_each_lane(batch, cell);
    else
        place_cell(batch, cell, vrs_rate_in_cell(batch->tile, plan, batch->runs.items->primitive, cell).size, &batch->x,
                   &batch->y);
    shade_as_cell(batch, cell, pixels, &pixels);
}
