/* Forming fragments and their quads from covered pixels, and gathering them into a batch. */
#include "raster/tile.h"
#include "simd/quad.h"

enum { ALL_FOUR = 0x1111 }; /* the first pixels of a block's quads */

/* Where each quad of pixels lies in its cell. */
#define FOUR(value)                                                                                                    \
    { value, value, value, value }
static const VrsQuad QUAD_X[] = {FOUR(0), FOUR(2), FOUR(0), FOUR(2), FOUR(4), FOUR(6), FOUR(4), FOUR(6),
                                 FOUR(0), FOUR(2), FOUR(0), FOUR(2), FOUR(4), FOUR(6), FOUR(4), FOUR(6)};
static const VrsQuad QUAD_Y[] = {FOUR(0), FOUR(0), FOUR(2), FOUR(2), FOUR(0), FOUR(0), FOUR(2), FOUR(2),
                                 FOUR(4), FOUR(4), FOUR(6), FOUR(6), FOUR(4), FOUR(4), FOUR(6), FOUR(6)};

/* One invocation for each fragment that has any of `alive`. */
typedef struct Invocations {
    const VrsCellFragments *cell;
    const VrsCellMasks *alive;
    uint32_t samples;
    VrsFinalRate rate;
    const VrsSizeLayout *layout;
    VrsLaneMask fragments; /* by their first pixels */
    VrsQuad x, y;          /* where those of the cell's first quad are shaded */
} Invocations;

static inline VrsLaneMask fragments_with(VrsLaneMask pixels, uint32_t size, const VrsSizeLayout *layout) {
    const uint32_t width = vrs_size_width(size), height = vrs_size_height(size);
    pixels |= pixels >> (width > 1 ? vrs_lane_at(1, 0) : 0);
    pixels |= pixels >> (width > 2 ? vrs_lane_at(2, 0) : 0);
    pixels |= pixels >> (height > 1 ? vrs_lane_at(0, 1) : 0);
    pixels |= pixels >> (height > 2 ? vrs_lane_at(0, 2) : 0);
    return pixels & layout->fragment_origins;
}

static inline __attribute__((always_inline)) void join_run(VrsFragments *batch, const VrsCellFragments *cell) {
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

static inline void put_quad(VrsFragments *batch, uint32_t quad, VrsQuad x, VrsQuad y, VrsFinalRate rate) {
    vrs_quad_store(batch->x.f + 4 * quad, x);
    vrs_quad_store(batch->y.f + 4 * quad, y);
    batch->quads[quad] = rate;
}

/* Its samples, and counting it, are left to the caller. */
static inline VrsBlockWrite *start_write(VrsFragments *batch, const VrsBlockLayout *layout, uint32_t block,
                                         uint32_t first_quad, uint32_t run, uint32_t size) {
    VrsBlockWrite *write = &batch->writes[batch->write_count];
    write->lanes = layout->lanes;
    write->block = (uint8_t)block;
    write->first_lane = (uint8_t)(4 * first_quad);
    write->run = (uint8_t)run;
    write->size = (uint8_t)size;
    return write;
}

static inline void add_quad(VrsFragments *batch, const Invocations *from, uint32_t origin, uint32_t quad) {
    put_quad(batch, quad, from->x + QUAD_X[origin / 4], from->y + QUAD_Y[origin / 4], from->rate);
    const VrsLaneMask upper = from->fragments >> origin;
    VrsLaneMask live = upper & 15;
    if (from->rate.size) {
        const VrsLaneMask lower = upper >> from->layout->step_y;
        const uint32_t step = from->layout->step_x;
        live = (upper & 1) | (upper >> step & 1) << 1 | (lower & 1) << 2 | (lower >> step & 1) << 3;
    }
    batch->live |= live << 4 * quad;
}

/* `taken` has a bit for each quad that starts in `quarter` and went to the batch, from `first_quad` on. A quad of
 * fragments that are four pixels wide or high reaches into the next quarters too. */
static inline void add_writes(VrsFragments *batch, const Invocations *from, uint32_t quarter, uint32_t taken,
                              uint32_t first_quad) {
    const uint32_t size = from->rate.size;
    const uint32_t span = (vrs_size_width(size) == 4) | (vrs_size_height(size) == 4) << 1;
    uint32_t further = 0;
    do {
        const VrsBlockLayout *layout = &from->layout->blocks[quarter | further][taken];
        VrsBlockWrite *write = start_write(batch, layout, from->cell->cell * VRS_CELL_BLOCKS + (quarter | further),
                                           first_quad, batch->runs.count - 1, size);
        uint32_t any = 0;
        for (uint32_t sample = 0; sample < from->samples; sample++)
            any |= write->samples[sample] =
                vrs_block_bits(from->alive->samples[sample], quarter | further) & layout->pixels;
        batch->write_count += any != 0;
        further = (further - span) & span;
    } while (further);
}

static inline void place_first_quad(Invocations *from, const VrsTile *tile, const VrsPlan *plan) {
    VrsQuad x = {0.5f, 1.5f, 0.5f, 1.5f}, y = {0.5f, 0.5f, 1.5f, 1.5f};
    if (from->rate.invocations > 1 && !plan->whole_pixels)
        for (int lane = 0; lane < 4; lane++) {
            const uint8_t *location = plan->pattern->locations[lane][from->rate.sample];
            x[lane] = (float)(lane & 1) + (float)location[0] / VRS_SAMPLE_STEPS;
            y[lane] = (float)(lane >> 1) + (float)location[1] / VRS_SAMPLE_STEPS;
        }
    from->x = x * (float)vrs_size_width(from->rate.size) + (float)(tile->x + (int32_t)vrs_cell_x(from->cell->cell));
    from->y = y * (float)vrs_size_height(from->rate.size) + (float)(tile->y + (int32_t)vrs_cell_y(from->cell->cell));
}

static void add_invocations(VrsTile *tile, const VrsCellFragments *cell, const VrsCellMasks *alive, VrsLaneMask pixels,
                            VrsFinalRate rate, uint32_t samples) {
    VrsFragments *batch = &tile->fragments;
    const VrsPlan *plan = batch->job->plan;
    const VrsSizeLayout *layout = &tile->subpass->sizes[rate.size];
    Invocations from = {cell, alive, samples, rate, layout, fragments_with(pixels, rate.size, layout)};
    place_first_quad(&from, tile, plan);
    VrsLaneMask quads = from.fragments | from.fragments >> layout->step_x;
    quads = (quads | quads >> layout->step_y) & layout->quad_origins;
    while (quads) {
        const uint32_t quarter = (uint32_t)__builtin_ctzll(quads) / VRS_BLOCK_LANES;
        uint32_t left = vrs_block_bits(quads, quarter), taken = 0;
        /* A whole block stays together, which keeps the texture lookups of a vector close. */
        if (batch->quad_count + (left == ALL_FOUR ? VRS_BLOCK_QUADS : 1) > VRS_BATCH_QUADS)
            vrs_shade_fragments(tile);
        join_run(batch, cell);
        const uint32_t first_quad = batch->quad_count;
        uint32_t quad = first_quad;
        do {
            const uint32_t lane = (uint32_t)__builtin_ctz(left), origin = quarter * VRS_BLOCK_LANES + lane;
            add_quad(batch, &from, origin, quad);
            if (plan->needs_coverage)
                vrs_find_coverage_inputs(batch, cell, origin, quad);
            taken |= 1u << lane / 4;
            left &= left - 1;
            quads &= quads - 1;
        } while (++quad < VRS_BATCH_QUADS && left);
        batch->quad_count = quad;
        batch->runs.items[batch->runs.count - 1].end_lane = 4 * quad;
        add_writes(batch, &from, quarter, taken, first_quad);
    }
    if (plan->isolates)
        vrs_shade_fragments(tile);
}

/* The commonest case by far, which needs none of the tables: each pixel is a fragment, and each quad lies in a block.
 */
static inline __attribute__((always_inline)) void add_pixels(VrsTile *tile, const VrsCellFragments *cell,
                                                             VrsFinalRate rate, uint32_t samples) {
    VrsFragments *batch = &tile->fragments;
    const VrsBlockLayout *layouts = tile->subpass->sizes[0].blocks[0];
    const uint32_t first_block = cell->cell * VRS_CELL_BLOCKS;
    const VrsQuad x = (VrsQuad){0.5f, 1.5f, 0.5f, 1.5f} + (float)(tile->x + (int32_t)vrs_cell_x(cell->cell));
    const VrsQuad y = (VrsQuad){0.5f, 0.5f, 1.5f, 1.5f} + (float)(tile->y + (int32_t)vrs_cell_y(cell->cell));
    VrsLaneMask pixels = cell->pixels;
    do {
        const uint32_t quarter = (uint32_t)__builtin_ctzll(pixels) / VRS_BLOCK_LANES,
                       bits = vrs_block_bits(pixels, quarter);
        const uint32_t pairs = bits | bits >> 1, present = (pairs | pairs >> 2) & ALL_FOUR;
        const uint32_t taken = present * 0x1248 >> 12 & 15, count = present * ALL_FOUR >> 12 & 15; /* packed; summed */
        if (batch->quad_count + count > VRS_BATCH_QUADS)
            vrs_shade_fragments(tile);
        join_run(batch, cell);
        const uint32_t first = batch->quad_count, run = batch->runs.count - 1;
        const VrsQuad *offsets_x = QUAD_X + VRS_BLOCK_QUADS * quarter, *offsets_y = QUAD_Y + VRS_BLOCK_QUADS * quarter;
        VrsLaneMask live = bits;
        if (present == ALL_FOUR) {
#pragma GCC unroll 4
            for (uint32_t n = 0; n < VRS_BLOCK_QUADS; n++)
                put_quad(batch, first + n, x + offsets_x[n], y + offsets_y[n], rate);
        } else {
            uint32_t added = 0;
            live = 0;
            VRS_EACH_BIT(n, taken) {
                put_quad(batch, first + added, x + offsets_x[n], y + offsets_y[n], rate);
                live |= (bits >> 4 * n & 15) << 4 * added++;
            }
        }
        batch->live |= live << 4 * first;
        batch->quad_count = first + count;
        batch->runs.items[run].end_lane = 4 * (first + count);
        VrsBlockWrite *write = start_write(batch, &layouts[taken], first_block + quarter, first, run, 0);
        for (uint32_t sample = 0; sample < samples; sample++)
            write->samples[sample] =
                (uint16_t)(samples == 1 ? bits : vrs_block_bits(cell->alive->samples[sample], quarter));
        batch->write_count++;
        pixels ^= (VrsLaneMask)bits << quarter * VRS_BLOCK_LANES;
    } while (pixels);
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
        add_invocations(tile, cell, &own, pixels,
                        (VrsFinalRate){rate.size, rate.invocations, rate.built_in, (uint8_t)first}, samples);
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
    const bool plain = rate.size == 0 && !job->plan->needs_coverage && !job->plan->isolates;
    if (rate.invocations != 1)
        add_each_invocation(tile, cell, rate, samples);
    else if (plain && samples == 1 && !~cell->pixels && !tile->fragments.quad_count)
        shade_whole_cell(tile, cell, rate);
    else if (plain && samples == 1)
        add_pixels(tile, cell, rate, 1);
    else if (plain)
        add_pixels(tile, cell, rate, samples);
    else
        add_invocations(tile, cell, cell->alive, cell->pixels, rate, samples);
}
