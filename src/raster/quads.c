/* Forming fragments and their quads from covered pixels, and gathering them into a batch. */
#include "raster/tile.h"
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

#define INLINE static inline __attribute__((always_inline))

INLINE void join_run(VrsFragments *batch, const VrsCellFragments *cell) {
    VrsRuns *runs = &batch->runs;
    if (runs->count && runs->items[runs->count - 1].primitive == cell->primitive)
        return;
    const float *vertices = cell->chunk->vertices;
    const uint16_t *at = cell->primitive->vertices;
    const size_t words = batch->job->plan->linkage.words;
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++)
        __builtin_prefetch(vertices + at[corner] * words);
    batch->chunks[runs->count] = cell->chunk;
    runs->items[runs->count++] =
        (VrsRun){cell->primitive,
                 {vertices + at[0] * words, vertices + at[1] * words, vertices + at[2] * words},
                 4 * batch->quad_count};
}

INLINE void put_quad(VrsFragments *batch, uint32_t quad, VrsQuad x, VrsQuad y, VrsFinalRate rate) {
    vrs_quad_store(batch->x.f + 4 * quad, x);
    vrs_quad_store(batch->y.f + 4 * quad, y);
    batch->quads[quad] = rate;
}

/* Its samples, and counting it, are left to the caller. */
INLINE VrsBlockWrite *start_write(VrsFragments *batch, const VrsBlockLayout *layout, uint32_t block,
                                  uint32_t first_quad, uint32_t run, uint32_t size) {
    VrsBlockWrite *write = &batch->writes[batch->write_count];
    write->lanes = layout->lanes;
    write->block = (uint8_t)block;
    write->first_lane = (uint8_t)(4 * first_quad);
    write->run = (uint8_t)run;
    write->size = (uint8_t)size;
    return write;
}

/* By their first pixels. */
INLINE VrsLaneMask fragments_of(const Invocations *from, const VrsSizeLayout *layout) {
    const uint32_t width = vrs_size_width(from->size), height = vrs_size_height(from->size);
    VrsLaneMask pixels = from->pixels;
    pixels |= pixels >> (width > 1 ? vrs_lane_at(1, 0) : 0);
    pixels |= pixels >> (width > 2 ? vrs_lane_at(2, 0) : 0);
    pixels |= pixels >> (height > 1 ? vrs_lane_at(0, 1) : 0);
    pixels |= pixels >> (height > 2 ? vrs_lane_at(0, 2) : 0);
    return pixels & layout->fragment_origins;
}

/* Where the fragments of the cell's first quad are shaded. */
INLINE void place_first_quad(const VrsTile *tile, const Invocations *from, VrsQuad *x, VrsQuad *y) {
    const VrsPlan *plan = tile->fragments.job->plan;
    *x = (VrsQuad){0.5f, 1.5f, 0.5f, 1.5f};
    *y = (VrsQuad){0.5f, 0.5f, 1.5f, 1.5f};
    if (!from->is_plain && from->rate.invocations > 1 && !plan->whole_pixels)
        for (int lane = 0; lane < 4; lane++) {
            const uint8_t *location = plan->pattern->locations[lane][from->rate.sample];
            (*x)[lane] = (float)(lane & 1) + (float)location[0] / VRS_SAMPLE_STEPS;
            (*y)[lane] = (float)(lane >> 1) + (float)location[1] / VRS_SAMPLE_STEPS;
        }
    *x = *x * (float)vrs_size_width(from->size) + (float)(tile->x + (int32_t)vrs_cell_x(from->cell->cell));
    *y = *y * (float)vrs_size_height(from->size) + (float)(tile->y + (int32_t)vrs_cell_y(from->cell->cell));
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

/* The quads that start in one block stay together, which keeps the texture lookups of a vector close. */
INLINE void add_invocations(VrsTile *tile, Invocations from) {
    VrsFragments *batch = &tile->fragments;
    const VrsSizeLayout *layout = &tile->subpass->sizes[from.size];
    const uint32_t step_x = vrs_lane_at(vrs_size_width(from.size), 0),
                   step_y = vrs_lane_at(0, vrs_size_height(from.size));
    const VrsLaneMask fragments = fragments_of(&from, layout), pairs = fragments | fragments >> step_x;
    VrsQuad x, y;
    place_first_quad(tile, &from, &x, &y);
    for (VrsLaneMask quads = (pairs | pairs >> step_y) & layout->quad_origins; quads;) {
        const uint32_t quarter = (uint32_t)__builtin_ctzll(quads) / VRS_BLOCK_LANES,
                       present = vrs_block_bits(quads, quarter);
        const uint32_t taken = present * 0x1248 >> 12 & 15, count = present * 0x1111 >> 12 & 15; /* packed; summed */
        if (batch->quad_count + count > VRS_BATCH_QUADS)
            vrs_shade_fragments(tile);
        join_run(batch, from.cell);
        const uint32_t first_quad = batch->quad_count;
        uint32_t quad = first_quad;
        VrsLaneMask live = batch->live;
        VRS_EACH_BIT(lane, present) {
            const uint32_t origin = quarter * VRS_BLOCK_LANES + (uint32_t)lane;
            const VrsLaneMask upper = fragments >> origin, lower = upper >> step_y;
            put_quad(batch, quad, x + QUAD_X[origin / 4], y + QUAD_Y[origin / 4], from.rate);
            live |=
                (from.size ? (upper & 1) | (upper >> step_x & 1) << 1 | (lower & 1) << 2 | (lower >> step_x & 1) << 3
                           : upper & 15)
                << 4 * quad;
            if (!from.is_plain && batch->job->plan->needs_coverage)
                vrs_find_coverage_inputs(batch, from.cell, origin, quad);
            quad++;
        }
        batch->live = live;
        batch->quad_count = quad;
        batch->runs.items[batch->runs.count - 1].end_lane = 4 * quad;
        add_writes(batch, &from, layout, quarter, taken, first_quad);
        quads ^= (VrsLaneMask)present << quarter * VRS_BLOCK_LANES;
    }
}

INLINE void add_plain(VrsTile *tile, const VrsCellFragments *cell, VrsFinalRate rate, uint32_t size, uint32_t samples) {
    if (samples == 1)
        add_invocations(tile, (Invocations){cell, cell->alive, cell->pixels, rate, size, 1, true});
    else
        add_invocations(tile, (Invocations){cell, cell->alive, cell->pixels, rate, size, samples, true});
}

/* Neighbouring sample indices share an invocation, which is shaded at the first of them. */
static void add_each_invocation(VrsTile *tile, const VrsCellFragments *cell, VrsFinalRate rate, uint32_t samples) {
    for (uint32_t invocation = 0; invocation < rate.invocations; invocation++) {
        const uint32_t first = invocation * samples / rate.invocations;
        const uint32_t end = (invocation + 1) * samples / rate.invocations;
        VrsCellMasks own;
        VrsLaneMask pixels = 0;
        for (uint32_t sample = 0; sample < samples; sample++)
            pixels |= own.samples[sample] = sample >= first && sample < end ? cell->alive->samples[sample] : 0;
        rate.sample = (uint8_t)first;
        add_invocations(tile, (Invocations){cell, &own, pixels, rate, rate.size, samples, false});
        if (tile->fragments.job->plan->isolates)
            vrs_shade_fragments(tile);
    }
}

/* A whole cell is a whole batch. */
static void shade_whole_cell(VrsTile *tile, const VrsCellFragments *cell, VrsFinalRate rate) {
    VrsFragments *batch = &tile->fragments;
    const VrsBlockLayout *layout = &tile->subpass->sizes[0].blocks[0][(1 << VRS_BLOCK_QUADS) - 1];
    join_run(batch, cell);
    tile->subpass->interpolate->place_cell(tile->x + (int32_t)vrs_cell_x(cell->cell),
                                           tile->y + (int32_t)vrs_cell_y(cell->cell), &batch->x, &batch->y);
    for (uint32_t quad = 0; quad < VRS_BATCH_QUADS; quad++)
        batch->quads[quad] = rate;
#pragma GCC unroll 4
    for (uint32_t quarter = 0; quarter < VRS_CELL_BLOCKS; quarter++) {
        batch->write_count = quarter;
        start_write(batch, layout, cell->cell * VRS_CELL_BLOCKS + quarter, quarter * VRS_BLOCK_QUADS, 0, 0)
            ->samples[0] = UINT16_MAX;
    }
    batch->write_count = VRS_CELL_BLOCKS;
    batch->quad_count = VRS_BATCH_QUADS;
    batch->runs.items->end_lane = VRS_LANES;
    batch->live = cell->pixels;
    vrs_shade_fragments(tile);
}

void vrs_add_fragments(VrsTile *tile, const VrsCellFragments *cell) {
    const VrsJob *job = cell->chunk->job;
    if (tile->fragments.job != job) {
        vrs_shade_fragments(tile);
        tile->fragments.job = job;
    }
    const uint32_t samples = job->plan->state.multisample.samples;
    const VrsFinalRate rate =
        job->plan->rates[cell->primitive->rate][tile->rates.values[cell->cell] % VRS_RATE_CODE_COUNT];
    if (rate.invocations != 1 || job->plan->needs_coverage || job->plan->isolates) {
        add_each_invocation(tile, cell, rate, samples);
        return;
    }
    if (rate.size == 0 && samples == 1 && !~cell->pixels && !tile->fragments.quad_count) {
        shade_whole_cell(tile, cell, rate);
        return;
    }
    switch (rate.size) { /* by code: 1x1, 1x2, 1x4, then the same heights at widths 2 and 4 */
    case 0: add_plain(tile, cell, rate, 0, samples); break;
    case 1: add_plain(tile, cell, rate, 1, samples); break;
    case 2: add_plain(tile, cell, rate, 2, samples); break;
    case 4: add_plain(tile, cell, rate, 4, samples); break;
    case 5: add_plain(tile, cell, rate, 5, samples); break;
    case 6: add_plain(tile, cell, rate, 6, samples); break;
    case 8: add_plain(tile, cell, rate, 8, samples); break;
    case 9: add_plain(tile, cell, rate, 9, samples); break;
    default: add_plain(tile, cell, rate, 10, samples); break;
    }
}
