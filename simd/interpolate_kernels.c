#include "simd/interpolate.h"
#include "simd/quad.h"
#include "simd/vec.h"

/* A run is walked in whole vectors where it has them and in quads elsewhere. Both use plain products and sums in the
 * same order, so a fragment's inputs do not depend on its place in a batch. */
#define EACH_PIECE(run, lane, STEP)                                                                                    \
    for (uint32_t lane = (run)->first_lane, end = (run)->end_lane; (lane) < end;) {                                    \
        if ((lane) % VEC_WIDTH == 0 && (lane) + VEC_WIDTH <= end) {                                                    \
            STEP(vf, vf_load, vf_store);                                                                               \
            (lane) += VEC_WIDTH;                                                                                       \
        } else {                                                                                                       \
            STEP(VrsQuad, vrs_quad_load, vrs_quad_store);                                                              \
            (lane) += 4;                                                                                               \
        }                                                                                                              \
    }

#define PLANE_AT(plane, x, y) ((plane).at + ((plane).dx * (x) + (plane).dy * (y)))

VEC_INLINE VrsWeights weights_of(const VrsRun *run) {
    const VrsPrimitive *p = run->primitive;
    if (p->has_shape)
        return p->shape->weights;
    const float scale = p->inverse_area * VRS_SUBPIXELS;
    const float dx1 = (float)(p->y[2] - p->y[0]) * scale, dy1 = (float)(p->x[0] - p->x[2]) * scale;
    const float dx2 = (float)(p->y[0] - p->y[1]) * scale, dy2 = (float)(p->x[1] - p->x[0]) * scale;
    const float w0 = run->vertices[0][0], w1 = run->vertices[1][0], w2 = run->vertices[2][0];
    return (VrsWeights){(float)p->x[0] * (1.0f / VRS_SUBPIXELS),
                        (float)p->y[0] * (1.0f / VRS_SUBPIXELS),
                        {0, dx1 * w1, dy1 * w1},
                        {0, dx2 * w2, dy2 * w2},
                        {w0, dx1 * (w1 - w0) + dx2 * (w2 - w0), dy1 * (w1 - w0) + dy2 * (w2 - w0)}};
}

static void weigh(const VrsRuns *runs, const VrsRow *x, const VrsRow *y, bool perspective, VrsWeightRows *out) {
    for (const VrsRun *run = runs->items; run < runs->items + runs->count; run++) {
        const VrsWeights weights = weights_of(run);
#define STEP(Vector, load, store)                                                                                      \
    Vector dx = load(x->f + lane) - weights.x, dy = load(y->f + lane) - weights.y;                                     \
    Vector inverse_w = PLANE_AT(weights.inverse_w, dx, dy);                                                            \
    Vector second = PLANE_AT(weights.second, dx, dy), third = PLANE_AT(weights.third, dx, dy);                         \
    if (perspective) {                                                                                                 \
        Vector w = 1.0f / inverse_w;                                                                                   \
        second *= w;                                                                                                   \
        third *= w;                                                                                                    \
    } else {                                                                                                           \
        second /= run->vertices[1][0];                                                                                 \
        third /= run->vertices[2][0];                                                                                  \
    }                                                                                                                  \
    store(out->second.f + lane, second);                                                                               \
    store(out->third.f + lane, third);                                                                                 \
    store(out->inverse_w.f + lane, inverse_w)
        EACH_PIECE(run, lane, STEP)
#undef STEP
    }
}

static void interpolate(const VrsRuns *runs, const VrsWeightRows *weights, uint32_t first, uint32_t count, VrsRow *rows,
                        const uint32_t *targets) {
    for (const VrsRun *run = runs->items; run < runs->items + runs->count; run++) {
        const float *a = run->vertices[0] + first, *b = run->vertices[1] + first, *c = run->vertices[2] + first;
#define STEP(Vector, load, store)                                                                                      \
    const Vector second = load(weights->second.f + lane), third = load(weights->third.f + lane);                       \
    for (uint32_t n = 0; n < count; n++) {                                                                             \
        const Vector base = a[n] - (Vector){0};                                                                        \
        store(rows[targets[n]].f + lane, base + ((b[n] - base) * second + (c[n] - base) * third));                     \
    }
        EACH_PIECE(run, lane, STEP)
#undef STEP
    }
}

static void depth(const VrsRuns *runs, const VrsRow *x, const VrsRow *y, VrsRow *out) {
    for (const VrsRun *run = runs->items; run < runs->items + runs->count; run++) {
        const VrsPlane plane = run->primitive->depth;
        const float x0 = (float)run->primitive->x[0] * (1.0f / VRS_SUBPIXELS);
        const float y0 = (float)run->primitive->y[0] * (1.0f / VRS_SUBPIXELS);
#define STEP(Vector, load, store) store(out->f + lane, PLANE_AT(plane, load(x->f + lane) - x0, load(y->f + lane) - y0))
        EACH_PIECE(run, lane, STEP)
#undef STEP
    }
}

const VrsInterpolateKernels VRS_PER_ISA(vrs_interpolate_kernels) = {weigh, interpolate, depth};
