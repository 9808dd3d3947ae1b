/* Vectors of four, for work on one quad of fragments or on four words of a vertex. Every processor has them. */
#pragma once
#include <stdint.h>
#include <string.h>

typedef float VrsQuad __attribute__((vector_size(16)));
typedef int32_t VrsQuadOfInts __attribute__((vector_size(16)));

/* Elements of a and then b, by number. `Indices` is the integer vector of their shape. */
#ifdef __clang__
#define VRS_SHUFFLE(Indices, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define VRS_SHUFFLE(Indices, a, b, ...) __builtin_shuffle(a, b, (Indices){__VA_ARGS__})
#endif

static inline __attribute__((always_inline)) VrsQuad vrs_quad_load(const void *from) {
    VrsQuad quad;
    memcpy(&quad, from, sizeof quad);
    return quad;
}

static inline __attribute__((always_inline)) void vrs_quad_store(void *to, VrsQuad quad) {
    memcpy(to, &quad, sizeof quad);
}

/* The lanes of each quad that has any of these. */
static inline uint64_t vrs_whole_quads(uint64_t lanes) {
    const uint64_t first_of_quads = 0x1111111111111111u;
    lanes |= lanes >> 1;
    return ((lanes | lanes >> 2) & first_of_quads) * 0xf;
}

/* Moves bits only, so it serves integers too. */
static inline __attribute__((always_inline)) void vrs_quad_transpose(VrsQuad q[4]) {
    const VrsQuad low01 = VRS_SHUFFLE(VrsQuadOfInts, q[0], q[1], 0, 4, 1, 5),
                  high01 = VRS_SHUFFLE(VrsQuadOfInts, q[0], q[1], 2, 6, 3, 7);
    const VrsQuad low23 = VRS_SHUFFLE(VrsQuadOfInts, q[2], q[3], 0, 4, 1, 5),
                  high23 = VRS_SHUFFLE(VrsQuadOfInts, q[2], q[3], 2, 6, 3, 7);
    q[0] = VRS_SHUFFLE(VrsQuadOfInts, low01, low23, 0, 1, 4, 5);
    q[1] = VRS_SHUFFLE(VrsQuadOfInts, low01, low23, 2, 3, 6, 7);
    q[2] = VRS_SHUFFLE(VrsQuadOfInts, high01, high23, 0, 1, 4, 5);
    q[3] = VRS_SHUFFLE(VrsQuadOfInts, high01, high23, 2, 3, 6, 7);
}

/* Four lanes of four rows become four words in each of four records, which are `stride` words apart. */
static inline __attribute__((always_inline)) void vrs_quad_scatter(const float *const rows[4], uint32_t lane,
                                                                   float *records, uint32_t stride) {
    VrsQuad q[4] = {vrs_quad_load(rows[0] + lane), vrs_quad_load(rows[1] + lane), vrs_quad_load(rows[2] + lane),
                    vrs_quad_load(rows[3] + lane)};
    vrs_quad_transpose(q);
#pragma GCC unroll 4
    for (uint32_t n = 0; n < 4; n++)
        vrs_quad_store(records + (size_t)(lane + n) * stride, q[n]);
}
