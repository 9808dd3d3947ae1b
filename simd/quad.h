/* Vectors of four, for work on one quad of fragments or on four words of a vertex. Every processor has them. */
#pragma once
#include <stdint.h>
#include <string.h>

typedef float VrsQuad __attribute__((vector_size(16)));

static inline __attribute__((always_inline)) VrsQuad vrs_quad_load(const void *from) {
    VrsQuad quad;
    memcpy(&quad, from, sizeof quad);
    return quad;
}

static inline __attribute__((always_inline)) void vrs_quad_store(void *to, VrsQuad quad) {
    memcpy(to, &quad, sizeof quad);
}

/* Moves bits only, so it serves integers too. */
static inline __attribute__((always_inline)) void vrs_quad_transpose(VrsQuad q[4]) {
    VrsQuad low01 = {q[0][0], q[1][0], q[0][1], q[1][1]}, high01 = {q[0][2], q[1][2], q[0][3], q[1][3]};
    VrsQuad low23 = {q[2][0], q[3][0], q[2][1], q[3][1]}, high23 = {q[2][2], q[3][2], q[2][3], q[3][3]};
    q[0] = (VrsQuad){low01[0], low01[1], low23[0], low23[1]};
    q[1] = (VrsQuad){low01[2], low01[3], low23[2], low23[3]};
    q[2] = (VrsQuad){high01[0], high01[1], high23[0], high23[1]};
    q[3] = (VrsQuad){high01[2], high01[3], high23[2], high23[3]};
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
