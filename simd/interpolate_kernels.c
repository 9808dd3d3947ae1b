/* Primitives are transposed into tables with an entry per run, four runs at a time; each lane then looks its own up.
 * So a batch of sixteen tiny triangles costs little more than a batch from one. */
#include "simd/interpolate.h"
#include "simd/permute.h"
#include "simd/quad.h"

#include <stddef.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name being declared. */
#define EACH_VECTOR(lane) _Pragma("GCC unroll 8") for (int lane = 0; (lane) < VRS_LANES; (lane) += VEC_WIDTH)

/* As vrs_lane_x(). */
VEC_INLINE vi even_bits(vi lane) {
    return (lane & 1) | (lane >> 1 & 2) | (lane >> 2 & 4);
}

static void place_cell(int32_t left, int32_t top, int32_t width, int32_t height, VrsRow *x, VrsRow *y) {
    const float first_x = (float)left + 0.5f * (float)width, first_y = (float)top + 0.5f * (float)height;
    EACH_VECTOR (lane) {
        vf_store(x->f + lane, vf_from_int(even_bits(vi_iota() + lane) & -width) + first_x);
        vf_store(y->f + lane, vf_from_int(even_bits((vi_iota() + lane) >> 1) & -height) + first_y);
    }
}

VEC_INLINE void load_transposed(const void *const from[4], uint32_t word, VrsQuad out[4]) {
#pragma GCC unroll 4
    for (int n = 0; n < 4; n++)
        out[n] = vrs_quad_load((const float *)from[n] + word);
    vrs_quad_transpose(out);
}

VEC_INLINE VrsQuad difference(VrsQuad to, VrsQuad from) {
    return __builtin_convertvector((VrsQuadOfInts)to - (VrsQuadOfInts)from, VrsQuad);
}

VEC_INLINE void put_plane(VrsPlanePerRun *plane, uint32_t first, VrsQuad at, VrsQuad dx, VrsQuad dy) {
    vrs_quad_store(plane->at.of + first, at);
    vrs_quad_store(plane->dx.of + first, dx);
    vrs_quad_store(plane->dy.of + first, dy);
}

VEC_INLINE void prepare_triangles(VrsRuns *runs, uint32_t first, const void *const primitives[4], const VrsQuad w[3]) {
    _Static_assert(offsetof(VrsPrimitive, inverse_area) == 6 * sizeof(float), "x, y and inverse_area come first");
    VrsQuad word[8];
    load_transposed(primitives, 0, word);
    load_transposed(primitives, 4, word + 4);
    const VrsQuad *x = word, *y = word + 3, scale = word[6] * (float)VRS_SUBPIXELS, zero = {0};
    const VrsQuad dx1 = difference(y[2], y[0]) * scale, dy1 = difference(x[0], x[2]) * scale;
    const VrsQuad dx2 = difference(y[0], y[1]) * scale, dy2 = difference(x[1], x[0]) * scale;
    vrs_quad_store(runs->x.of + first, difference(x[0], zero) * (1.0f / VRS_SUBPIXELS));
    vrs_quad_store(runs->y.of + first, difference(y[0], zero) * (1.0f / VRS_SUBPIXELS));
    vrs_quad_store(runs->inverse_w2.of + first, w[1]);
    vrs_quad_store(runs->inverse_w3.of + first, w[2]);
    put_plane(&runs->second, first, zero, dx1 * w[1], dy1 * w[1]);
    put_plane(&runs->third, first, zero, dx2 * w[2], dy2 * w[2]);
    put_plane(&runs->inverse_w, first, w[0], dx1 * (w[1] - w[0]) + dx2 * (w[2] - w[0]),
              dy1 * (w[1] - w[0]) + dy2 * (w[2] - w[0]));
}

static void put_shape(VrsRuns *runs, uint32_t run, const VrsWeights *weights) {
    VrsPlanePerRun *const tables[] = {&runs->second, &runs->third, &runs->inverse_w};
    const VrsPlane planes[] = {weights->second, weights->third, weights->inverse_w};
    runs->x.of[run] = weights->x;
    runs->y.of[run] = weights->y;
    for (int n = 0; n < 3; n++) {
        tables[n]->at.of[run] = planes[n].at;
        tables[n]->dx.of[run] = planes[n].dx;
        tables[n]->dy.of[run] = planes[n].dy;
    }
}

VEC_INLINE void prepare_four(VrsRuns *runs, uint32_t first, uint32_t words) {
    const void *primitives[4], *vertices[3][4];
#pragma GCC unroll 4
    for (uint32_t n = 0; n < 4; n++) {
        const VrsRun *run = &runs->items[first + n < runs->count ? first + n : first];
        primitives[n] = run->primitive;
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++)
            vertices[corner][n] = run->vertices[corner];
    }
    VrsWordPerRun *const tables = runs->words;
    for (uint32_t word = 0; word < words; word += 4) {
        VrsQuad a[4], b[4], c[4];
        load_transposed(vertices[0], word, a);
        load_transposed(vertices[1], word, b);
        load_transposed(vertices[2], word, c);
        if (word == 0)
            prepare_triangles(runs, first, primitives, (VrsQuad[]){a[0], b[0], c[0]});
#pragma GCC unroll 4
        for (uint32_t n = 0; n < 4; n++) {
            vrs_quad_store(tables[word + n].first.of + first, a[n]);
            vrs_quad_store(tables[word + n].second.of + first, b[n] - a[n]);
            vrs_quad_store(tables[word + n].third.of + first, c[n] - a[n]);
        }
    }
}

static void prepare(VrsRuns *runs, uint32_t words) {
    const uint32_t count = runs->count;
    if (count == 1 && runs->prepared == runs->items->primitive)
        return;
    runs->prepared = count == 1 ? runs->items->primitive : NULL;
    for (uint32_t first = 0; first < count; first += 4)
        prepare_four(runs, first, words);
    uint32_t starts = 0;
    for (uint32_t run = 0; run < count; run++) {
        starts |= 1u << runs->items[run].first_lane / 4;
        if (runs->items[run].primitive->has_shape)
            put_shape(runs, run, &runs->items[run].primitive->shape->weights);
    }
    if (count == 1 || count == VRS_LANES)
        return;
    int32_t run = -1;
#pragma GCC unroll 16
    for (int quad = 0; quad < VRS_BATCH_QUADS; quad++) {
        run += starts >> quad & 1;
        vrs_quad_store(runs->run_of_lane.i + 4 * quad, (VrsQuad)(VrsQuadOfInts){run, run, run, run});
    }
}

typedef enum Spread { ONE_RUN, FOUR_RUNS, RUNS_OF_QUADS, RUN_PER_LANE } Spread;

VEC_INLINE Spread spread_of(const VrsRuns *runs) {
    return runs->count == 1                     ? ONE_RUN
           : VEC_WIDTH == 8 && runs->count <= 4 ? FOUR_RUNS
           : runs->count == VRS_LANES           ? RUN_PER_LANE
                                                : RUNS_OF_QUADS;
}

/* The entries of the vector's lanes. A vector of eight has two quads, and a narrower one lies within one. */
VEC_INLINE vf entries(const VrsRuns *runs, Spread spread, const VrsPerRun *table, int lane) {
    const int32_t *run = runs->run_of_lane.i + lane;
    if (spread == RUN_PER_LANE)
        return vf_load(table->of + lane);
    if (spread == ONE_RUN)
        return (vf)vi_splat(((const int32_t *)table->of)[0]);
    if (spread == FOUR_RUNS)
        return (vf)vi_lookup4(table->of, vi_load(run));
    if (VEC_WIDTH == VRS_BATCH_QUADS)
        return (vf)vi_lookup16(table->of, vi_load(run));
    return (vf)vi_select(vi_lt(vi_iota(), vi_splat(4)), vi_splat(((const int32_t *)table->of)[run[0]]),
                         vi_splat(((const int32_t *)table->of)[run[VEC_WIDTH - 1]]));
}

VEC_INLINE vf plane_at(const VrsRuns *runs, Spread spread, const VrsPlanePerRun *plane, int lane, vf dx, vf dy) {
    return vf_fma(entries(runs, spread, &plane->dx, lane), dx,
                  vf_fma(entries(runs, spread, &plane->dy, lane), dy, entries(runs, spread, &plane->at, lane)));
}

VEC_INLINE void weigh_runs(const VrsRuns *restrict runs, Spread spread, const VrsRow *x, const VrsRow *y,
                           bool perspective, VrsWeightRows *restrict out) {
    EACH_VECTOR (lane) {
        const vf dx = vf_load(x->f + lane) - entries(runs, spread, &runs->x, lane);
        const vf dy = vf_load(y->f + lane) - entries(runs, spread, &runs->y, lane);
        const vf inverse_w = plane_at(runs, spread, &runs->inverse_w, lane, dx, dy);
        vf second = plane_at(runs, spread, &runs->second, lane, dx, dy);
        vf third = plane_at(runs, spread, &runs->third, lane, dx, dy);
        if (perspective) {
            const vf w = 1.0f / inverse_w;
            second *= w;
            third *= w;
        } else {
            second /= entries(runs, spread, &runs->inverse_w2, lane);
            third /= entries(runs, spread, &runs->inverse_w3, lane);
        }
        vf_store(out->second.f + lane, second);
        vf_store(out->third.f + lane, third);
        vf_store(out->inverse_w.f + lane, inverse_w);
    }
}

static void weigh(const VrsRuns *runs, const VrsRow *x, const VrsRow *y, bool perspective, VrsWeightRows *out) {
    switch (spread_of(runs)) {
    case ONE_RUN: weigh_runs(runs, ONE_RUN, x, y, perspective, out); break;
    case FOUR_RUNS: weigh_runs(runs, FOUR_RUNS, x, y, perspective, out); break;
    case RUNS_OF_QUADS: weigh_runs(runs, RUNS_OF_QUADS, x, y, perspective, out); break;
    default: weigh_runs(runs, RUN_PER_LANE, x, y, perspective, out); break;
    }
}

VEC_INLINE void interpolate_runs(const VrsRuns *restrict runs, Spread spread, const VrsWeightRows *restrict weights,
                                 const VrsWordPerRun *restrict words, uint32_t count, VrsRow *restrict rows,
                                 const uint32_t *restrict targets) {
    for (uint32_t n = 0; n < count; n++) {
        vf values[VRS_LANES / VEC_WIDTH]; /* stored last, so that the tables are read once */
        EACH_VECTOR (lane) {
            vf value = entries(runs, spread, &words[n].first, lane);
            if (weights) {
                value = vf_fma(entries(runs, spread, &words[n].second, lane), vf_load(weights->second.f + lane), value);
                value = vf_fma(entries(runs, spread, &words[n].third, lane), vf_load(weights->third.f + lane), value);
            }
            values[lane / VEC_WIDTH] = value;
        }
        float *row = rows[targets[n]].f;
        EACH_VECTOR (lane)
            vf_store(row + lane, values[lane / VEC_WIDTH]);
    }
}

static void interpolate(const VrsRuns *runs, const VrsWeightRows *weights, uint32_t first, uint32_t count, VrsRow *rows,
                        const uint32_t *targets) {
    const VrsWordPerRun *words = runs->words + first;
#define INTERPOLATE(spread)                                                                                            \
    case spread:                                                                                                       \
        if (weights)                                                                                                   \
            interpolate_runs(runs, spread, weights, words, count, rows, targets);                                      \
        else                                                                                                           \
            interpolate_runs(runs, spread, NULL, words, count, rows, targets);                                         \
        break
    switch (spread_of(runs)) {
        INTERPOLATE(ONE_RUN);
        INTERPOLATE(FOUR_RUNS);
        INTERPOLATE(RUNS_OF_QUADS);
        INTERPOLATE(RUN_PER_LANE);
    }
}

/* With the same operations as the depth test, so that FragCoord.z at a sample is what the test sees there. */
static void depth(const VrsRuns *runs, const VrsRow *x, const VrsRow *y, VrsRow *out) {
    for (const VrsRun *run = runs->items; run < runs->items + runs->count; run++) {
        const VrsPlane plane = run->primitive->depth;
        const float x0 = (float)run->primitive->x[0] * (1.0f / VRS_SUBPIXELS);
        const float y0 = (float)run->primitive->y[0] * (1.0f / VRS_SUBPIXELS);
        if (runs->count == VRS_LANES) {
            const uint32_t lane = run->first_lane;
            out->f[lane] = plane.at + (plane.dx * (x->f[lane] - x0) + plane.dy * (y->f[lane] - y0));
            continue;
        }
        for (uint32_t lane = run->first_lane; lane < run->end_lane; lane += 4) {
            const VrsQuad dx = vrs_quad_load(x->f + lane) - x0, dy = vrs_quad_load(y->f + lane) - y0;
            vrs_quad_store(out->f + lane, plane.at + (plane.dx * dx + plane.dy * dy));
        }
    }
}

const VrsInterpolateKernels VRS_PER_ISA(vrs_interpolate_kernels) = {place_cell, prepare, weigh, interpolate, depth};
