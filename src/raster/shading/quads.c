#include "raster/shading/quads.h"

#include "raster/shading/cells.h"
#include "raster/shading/coverage_inputs.h"
#include "raster/shading/runs.h"
#include "raster/shading/shade.h"
#include "simd/quad.h"

/* Where each quad of pixels lies in its cell. */
#define FOUR(value)                                                                                                    \
    { value, value, value, value }
static const VrsQuad QUAD_X[] = {FOUR(0), FOUR(2), FOUR(0), FOUR(2), FOUR(4), FOUR(6), FOUR(4), FOUR(6),
                                 FOUR(0), FOUR(2), FOUR(0), FOUR(2), FOUR(4), FOUR(6), FOUR(4), FOUR(6)};
static const VrsQuad QUAD_Y[] = {FOUR(0), FOUR(0), FOUR(2), FOUR(2), FOUR(0), FOUR(0), FOUR(2), FOUR(2),
                                 FOUR(4), FOUR(4), FOUR(6), FOUR(6), FOUR(4), FOUR(4), FOUR(6), FOUR(6)};

/* One invocation for each fragment that has any of `alive`. The functions that take it are inlined into a caller for
 * each size and for one sample, where those are constants. */
typedef struct Invocations {
    const VrsCellFragments *cell;
    const VrsCellMasks *alive;
    VrsLaneMask pixels; /* that have any of `alive` */
    VrsFinalRate rate;
    uint32_t size, samples;
    bool is_plain; /* shaded at the centres, with no input that depends on coverage */
} Invocations;

INLINE void put_quad(VrsFragments *batch, uint32_t quad, VrsQuad x, VrsQuad y, VrsFinalRate rate) {
    vrs_quad_store((float *)&batch->x + 4 * quad, x);
    vrs_quad_store((float *)&batch->y + 4 * quad, y);
    batch->quads[quad] = rate;
}

/* The first pixels of the rectangles of this size that tile a cell. */
INLINE VrsLaneMask origins(uint32_t width, uint32_t height) {
    return (width > 1 ? 0x5555555555555555 : ~0ull) & (height > 1 ? 0x3333333333333333 : ~0ull) &
           (width > 2 ? 0x0f0f0f0f0f0f0f0f : ~0ull) & (height > 2 ? 0x00ff00ff00ff00ff : ~0ull) &
           (width > 4 ? 0x0000ffff0000ffff : ~0ull) & (height > 4 ? 0x00000000ffffffff : ~0ull);
}

INLINE VrsLaneMask quad_origins(uint32_t size) {
    return origins(2 * vrs_size_width(size), 2 * vrs_size_height(size));
}

/* By their first pixels. */
INLINE VrsLaneMask fragments_of(const Invocations *from) {
    const uint32_t width = vrs_size_width(from->size), height = vrs_size_height(from->size);
    VrsLaneMask pixels = from->pixels;
    pixels |= pixels >> (width > 1 ? vrs_lane_at(1, 0) : 0);
    pixels |= pixels >> (width > 2 ? vrs_lane_at(2, 0) : 0);
    pixels |= pixels >> (height > 1 ? vrs_lane_at(0, 1) : 0);
    pixels |= pixels >> (height > 2 ? vrs_lane_at(0, 2) : 0);
    return pixels & origins(width, height);
}

/* Where the fragments of the cell's first quad are shaded. */
INLINE void place_first_quad(const VrsFragments *batch, const Invocations *from, VrsQuad *x, VrsQuad *y) {
    const VrsPlan *plan = batch->job->plan;
    *x = (VrsQuad){0.5f, 1.5f, 0.5f, 1.5f};
    *y = (VrsQuad){0.5f, 0.5f, 1.5f, 1.5f};
    if (!from->is_plain && (from->rate.invocations > 1 || plan->moves_lone_sample) && !plan->whole_pixels)
        for (int lane = 0; lane < 4; lane++) {
            const uint8_t *location = plan->pattern->locations[lane][from->rate.sample];
            (*x)[lane] = (float)(lane & 1) + (float)location[0] / VRS_SAMPLE_STEPS;
            (*y)[lane] = (float)(lane >> 1) + (float)location[1] / VRS_SAMPLE_STEPS;
        }
    *x = *x * (float)vrs_size_width(from->size) + (float)(batch->tile->x + (int32_t)vrs_cell_x(from->cell->cell));
    *y = *y * (float)vrs_size_height(from->size) + (float)(batch->tile->y + (int32_t)vrs_cell_y(from->cell->cell));
}

/* `taken` has a bit for each quad that starts in `quarter` and went to the batch, from `first_quad` on. A quad of
 * fragments that are four pixels wide or high reaches into the next quarters too. */
INLINE void add_writes(VrsFragments *batch, const Invocations *from, const VrsSizeLayout *layouts, uint32_t quarter,
                       uint32_t taken, uint32_t first_quad) {
    const uint32_t span = (vrs_size_width(from->size) == 4) | (vrs_size_height(from->size) == 4) << 1;
#pragma GCC unroll 4
    for (uint32_t further = 0; further < VRS_CELL_BLOCKS; further++) {
        const uint32_t reached = quarter | further;
        if (further & ~span)
            continue;
        VrsBlockWrite *write =
            start_write(batch, &layouts->blocks[reached][taken], from->cell->cell * VRS_CELL_BLOCKS + reached,
                        first_quad, batch->runs.count - 1, from->size);
        for (uint32_t sample = 0; sample < from->samples; sample++)
            write->samples[sample] =
                (uint16_t)vrs_block_bits(from->samples == 1 ? from->pixels : from->alive->samples[sample], reached);
        batch->write_count += !span || vrs_block_bits(from->pixels, reached);
    }
}

/* Each quad that might start in the block is written, and only the present ones are kept: branches on them would be
 * mispredicted. */
INLINE void add_block(VrsFragments *batch, const Invocations *from, VrsLaneMask fragments, uint32_t quarter,
                      uint32_t present, VrsQuad x, VrsQuad y) {
    const uint32_t step_x = vrs_lane_at(vrs_size_width(from->size), 0);
    const uint32_t step_y = vrs_lane_at(0, vrs_size_height(from->size));
    const uint32_t first_quad = batch->quad_count;
    uint32_t quad = first_quad;
    VrsLaneMask live = batch->live;
#pragma GCC unroll 4
    for (uint32_t lane = 0; lane < VRS_BLOCK_LANES; lane += 4) {
        if (!(quad_origins(from->size) >> lane & 1))
            continue;
        const uint32_t origin = quarter * VRS_BLOCK_LANES + lane;
        const VrsLaneMask upper = fragments >> origin, lower = upper >> step_y;
        put_quad(batch, quad, x + QUAD_X[origin / 4], y + QUAD_Y[origin / 4], from->rate);
        live |= (from->size ? (upper & 1) | (upper >> step_x & 1) << 1 | (lower & 1) << 2 | (lower >> step_x & 1) << 3
                            : upper & 15)
                << 4 * quad % VRS_LANES;
        if (!from->is_plain && batch->job->plan->needs_coverage && present >> lane & 1)
            vrs_find_coverage_inputs(batch, from->cell, origin, quad);
        quad += present >> lane & 1;
    }
    VRS_ASSERT(quad <= VRS_BATCH_QUADS);
    batch->live = live;
    batch->quad_count = quad;
    batch->runs.items[batch->runs.count - 1].end_lane = 4 * quad;
    const uint32_t taken = present * 0x1248 >> 12 & 15; /* the four bits, side by side */
    add_writes(batch, from, &batch->subpass->sizes[from->size], quarter, taken, first_quad);
}

/* By their first pixels. */
INLINE VrsLaneMask quads_of(VrsLaneMask fragments, uint32_t size) {
    const VrsLaneMask pairs = fragments | fragments >> vrs_lane_at(vrs_size_width(size), 0);
    return (pairs | pairs >> vrs_lane_at(0, vrs_size_height(size))) & quad_origins(size);
}

INLINE uint32_t count_quads(VrsLaneMask quads) {
    const VrsLaneMask each_byte = 0x0101010101010101;
    return (uint32_t)(((quads & each_byte) + (quads >> 4 & each_byte)) * each_byte >> 56);
}

/* The quads that start in one block stay together, which keeps the texture lookups of a vector close. Isolated ones
 * all stay together, so that their subgroups are the same whatever came before. */
INLINE void add_invocations(VrsFragments *batch, Invocations from) {
    const VrsLaneMask fragments = fragments_of(&from);
    VrsLaneMask quads = quads_of(fragments, from.size);
    if (batch->job->plan->isolates && batch->quad_count + count_quads(quads) > VRS_BATCH_QUADS)
        vrs_shade_fragments(batch);
    VrsQuad x, y;
    place_first_quad(batch, &from, &x, &y);
    while (quads) {
        const uint32_t quarter = (uint32_t)__builtin_ctzll(quads) / VRS_BLOCK_LANES;
        const uint32_t present = vrs_block_bits(quads, quarter), count = present * 0x1111 >> 12 & 15;
        if (batch->quad_count + count > VRS_BATCH_QUADS)
            vrs_shade_fragments(batch);
        join_run(batch, from.cell);
        add_block(batch, &from, fragments, quarter, present, x, y);
        quads ^= (VrsLaneMask)present << quarter * VRS_BLOCK_LANES;
    }
}

/* The same for a cell that is covered whole, where all but its place is a constant. */
INLINE void add_whole_cell(VrsFragments *batch, Invocations from) {
    if (batch->quad_count + VRS_BATCH_QUADS / vrs_size_width(from.size) / vrs_size_height(from.size) > VRS_BATCH_QUADS)
        vrs_shade_fragments(batch);
    join_run(batch, from.cell);
    VrsQuad x, y;
    place_first_quad(batch, &from, &x, &y);
#pragma GCC unroll 4
    for (uint32_t quarter = 0; quarter < VRS_CELL_BLOCKS; quarter++) {
        const uint32_t present = vrs_block_bits(quad_origins(from.size), quarter);
        if (present)
            add_block(batch, &from, fragments_of(&from), quarter, present, x, y);
    }
}

INLINE void add_plain(VrsFragments *batch, const VrsCellFragments *cell, VrsFinalRate rate, uint32_t size,
                      uint32_t samples) {
    if (samples > 1)
        add_invocations(batch, (Invocations){cell, cell->alive, cell->pixels, rate, size, samples, true});
    else if (size && !~cell->pixels)
        add_whole_cell(batch, (Invocations){cell, cell->alive, ~(VrsLaneMask)0, rate, size, 1, true});
    else
        add_invocations(batch, (Invocations){cell, cell->alive, cell->pixels, rate, size, 1, true});
}

/* What is added next starts a subgroup. The quads that are skipped have no live lane. */
static void isolate(VrsFragments *batch) {
    if (batch->job->plan->isolates_batches)
        vrs_shade_fragments(batch);
    batch->quad_count = (uint32_t)vrs_round_up(batch->quad_count, VRS_SUBGROUP_SIZE / 4);
}

/* Neighbouring sample indices share an invocation, which is shaded at the first of them. */
static void add_each_invocation(VrsFragments *batch, const VrsCellFragments *cell, VrsFinalRate rate,
                                uint32_t samples) {
    for (uint32_t invocation = 0; invocation < rate.invocations; invocation++) {
        const uint32_t first = invocation * samples / rate.invocations;
        const uint32_t end = (invocation + 1) * samples / rate.invocations;
        VrsCellMasks own;
        VrsLaneMask pixels = 0;
        for (uint32_t sample = 0; sample < samples; sample++)
            pixels |= own.samples[sample] = sample >= first && sample < end ? cell->alive->samples[sample] : 0;
        rate.sample = (uint8_t)first;
        add_invocations(batch, (Invocations){cell, &own, pixels, rate, rate.size, samples, false});
        if (batch->job->plan->isolates)
            isolate(batch);
    }
}

void vrs_add_fragments(VrsFragments *batch, const VrsCellFragments *cell) {
    const VrsJob *job = cell->chunk->job;
    if (batch->job != job) {
        vrs_shade_fragments(batch);
        batch->job = job;
    }
    const uint32_t samples = job->plan->samples;
    const VrsFinalRate rate = vrs_rate_in_cell(batch->tile, job->plan, cell->primitive, cell->cell);
    VRS_ASSERT(vrs_is_size(rate.size) && rate.invocations <= samples);
    if (rate.invocations != 1 || job->plan->needs_coverage) {
        add_each_invocation(batch, cell, rate, samples);
        return;
    }
    if (rate.size == 0 && quads_of(cell->pixels, 0) == quad_origins(0) && (!batch->quad_count || job->plan->isolates)) {
        vrs_shade_fragments(batch);
        vrs_shade_whole_cell(batch, cell, rate);
        return;
    }
    switch (rate.size) { /* by code: 1x1, 1x2, 1x4, then the same heights at widths 2 and 4 */
    case 0: add_plain(batch, cell, rate, 0, samples); break;
    case 1: add_plain(batch, cell, rate, 1, samples); break;
    case 2: add_plain(batch, cell, rate, 2, samples); break;
    case 4: add_plain(batch, cell, rate, 4, samples); break;
    case 5: add_plain(batch, cell, rate, 5, samples); break;
    case 6: add_plain(batch, cell, rate, 6, samples); break;
    case 8: add_plain(batch, cell, rate, 8, samples); break;
    case 9: add_plain(batch, cell, rate, 9, samples); break;
    default: add_plain(batch, cell, rate, 10, samples); break;
    }
    if (job->plan->isolates)
        isolate(batch);
}
