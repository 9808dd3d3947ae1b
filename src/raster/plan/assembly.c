#include "raster/plan/assembly.h"

#include "base/assert.h"
#include "base/util.h"
#include "raster/tessellator/tessellator.h"

#include <string.h>

static const struct Topology {
    uint8_t vertices; /* that the first primitive takes */
    uint8_t step;     /* that each further one adds */
    uint8_t corners;  /* without the adjacent ones */
} TOPOLOGIES[] = {
    [VK_PRIMITIVE_TOPOLOGY_POINT_LIST] = {1, 1, 1},
    [VK_PRIMITIVE_TOPOLOGY_LINE_LIST] = {2, 2, 2},
    [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP] = {2, 1, 2},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST] = {3, 3, 3},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP] = {3, 1, 3},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN] = {3, 1, 3},
    [VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY] = {4, 4, 2},
    [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY] = {4, 1, 2},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY] = {6, 6, 3},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY] = {6, 2, 3},
};

static struct Topology topology_of(const VrsDraw *draw) {
    const uint32_t topology = draw->state->vertex_input.topology;
    if (topology != VK_PRIMITIVE_TOPOLOGY_PATCH_LIST)
        return TOPOLOGIES[topology];
    const uint8_t points = (uint8_t)draw->state->pre_raster.patch_control_points;
    return (struct Topology){points, points, points};
}

uint32_t vrs_corner_count(const VrsDraw *draw) {
    const struct Topology topology = topology_of(draw);
    return draw->stages[VRS_STAGE_GEOMETRY] ? topology.vertices : topology.corners;
}

VrsTessellationModes vrs_tessellation_modes(const VrsDraw *draw) {
    const VrsTessellationModes *a = &vrs_program_interface(draw->stages[VRS_STAGE_CONTROL])->tessellation;
    const VrsTessellationModes *b = &vrs_program_interface(draw->stages[VRS_STAGE_EVALUATION])->tessellation;
    return (VrsTessellationModes){b->domain ? b->domain : a->domain,
                                  b->spacing ? b->spacing : VRS_MAX(a->spacing, VRS_EQUAL),
                                  a->clockwise || b->clockwise, a->points || b->points,
                                  a->output_vertices ? a->output_vertices : b->output_vertices};
}

uint32_t vrs_drawn_corner_count(const VrsDraw *draw) {
    const VrsProgram *last = draw->stages[draw->stages[VRS_STAGE_MESH] ? VRS_STAGE_MESH : VRS_STAGE_GEOMETRY];
    if (last)
        return vrs_program_interface(last)->geometry.output_corners;
    if (!draw->stages[VRS_STAGE_CONTROL])
        return vrs_corner_count(draw);
    const VrsTessellationModes modes = vrs_tessellation_modes(draw);
    return vrs_tessellated_corners(&modes);
}

/* An index past the end of its buffer is 0. */
static inline uint32_t index_at(const VrsDraw *draw, uint32_t position, uint32_t bytes) {
    const uint64_t offset = ((uint64_t)draw->first + position) * bytes;
    uint32_t index = 0;
    if (offset + bytes <= draw->indices.size)
        memcpy(&index, draw->indices.data + offset, bytes);
    return index;
}

static uint32_t any_index_at(const VrsDraw *draw, uint32_t position) {
    return draw->index_bytes == 4   ? index_at(draw, position, 4)
           : draw->index_bytes == 2 ? index_at(draw, position, 2)
                                    : index_at(draw, position, 1);
}

static uint32_t strip_length_from(const VrsDraw *draw, uint32_t start) {
    if (!draw->index_bytes || !draw->state->vertex_input.primitive_restart)
        return draw->count - start;
    const uint32_t restart = UINT32_MAX >> (32 - 8 * draw->index_bytes);
    uint32_t end = start;
    while (end < draw->count && any_index_at(draw, end) != restart)
        end++;
    return end - start;
}

static uint32_t primitives_in(const VrsDraw *draw, uint32_t length) {
    const struct Topology topology = topology_of(draw);
    return length < topology.vertices ? 0 : (length - topology.vertices) / topology.step + 1;
}

VrsCursor vrs_first_cursor(const VrsDraw *draw) {
    return (VrsCursor){.strip_length = strip_length_from(draw, 0)};
}

static void next_strip(VrsCursor *cursor, const VrsDraw *draw) {
    const uint32_t end = cursor->strip_start + cursor->strip_length;
    cursor->instance += end == draw->count;
    cursor->strip_start = end == draw->count ? 0 : end + 1;
    cursor->strip_length = strip_length_from(draw, cursor->strip_start);
    cursor->done = 0;
}

uint32_t vrs_primitives_per_instance(const VrsDraw *draw) {
    uint32_t count = 0;
    for (VrsCursor cursor = vrs_first_cursor(draw); !cursor.instance; next_strip(&cursor, draw))
        count += primitives_in(draw, cursor.strip_length);
    return count;
}

uint32_t vrs_cursor_settle(VrsCursor *cursor, const VrsDraw *draw) {
    while (cursor->done == primitives_in(draw, cursor->strip_length))
        next_strip(cursor, draw);
    return primitives_in(draw, cursor->strip_length) - cursor->done;
}

void vrs_cursor_skip(VrsCursor *cursor, const VrsDraw *draw, uint32_t primitives) {
    while (primitives) {
        const uint32_t left = vrs_cursor_settle(cursor, draw), taken = VRS_MIN(left, primitives);
        cursor->done += taken;
        primitives -= taken;
    }
}

static void adjacent_strip_positions(uint32_t n, bool is_last, uint32_t *at) {
    const uint32_t v = 2 * n, before = n ? v - 2 : v + 1, after = is_last ? v + 5 : v + 6;
    const uint32_t even[] = {v, before, v + 2, after, v + 4, v + 3}, odd[] = {v, v + 3, v + 4, after, v + 2, before};
    memcpy(at, n % 2 ? odd : even, sizeof even);
}

/* The places in its strip of primitive n's vertices, adjacent ones included. The provoking vertex comes first, or
 * last of those that are not adjacent. */
static void positions_of(const VrsDrawState *state, uint32_t n, bool is_last, uint32_t *at) {
    const struct Topology topology = TOPOLOGIES[state->vertex_input.topology];
    uint32_t plain[VRS_MAX_CORNERS];
    for (uint32_t corner = 0; corner < topology.vertices; corner++)
        plain[corner] = n * topology.step + corner;
    bool turned = topology.corners == 3 && topology.step < topology.vertices && n % 2;
    if (state->vertex_input.topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN) {
        memcpy(plain, (uint32_t[]){n + 1, n + 2, 0}, 3 * sizeof *plain);
        turned = true;
    } else if (state->vertex_input.topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY) {
        adjacent_strip_positions(n, is_last, plain);
    } else if (turned) {
        memcpy(plain, (uint32_t[]){n, n + 2, n + 1}, 3 * sizeof *plain);
    }
    uint32_t from = turned && state->pre_raster.rasterization.provoking_vertex_last ? topology.vertices / 3 * 2 : 0;
    for (uint32_t corner = 0; corner < topology.vertices; corner++) {
        at[corner] = plain[from];
        from = from + 1 == topology.vertices ? 0 : from + 1;
    }
}

static void strip_positions(const VrsCursor *cursor, const VrsDraw *draw, uint32_t count, uint32_t *positions) {
    const struct Topology topology = TOPOLOGIES[draw->state->vertex_input.topology];
    const uint32_t corners = vrs_corner_count(draw), total = primitives_in(draw, cursor->strip_length);
    const bool drops_adjacent = corners < topology.vertices;
    const uint32_t first = drops_adjacent && corners == 2, step = drops_adjacent && corners == 3 ? 2 : 1;
    for (uint32_t n = cursor->done; n < cursor->done + count; n++) {
        uint32_t at[VRS_MAX_CORNERS] = {0};
        positions_of(draw->state, n, n + 1 == total, at);
        for (uint32_t corner = 0; corner < corners; corner++)
            *positions++ = cursor->strip_start + at[first + corner * step];
    }
}

static uint32_t vertex_index_at(const VrsDraw *draw, uint32_t position) {
    return draw->index_bytes ? any_index_at(draw, position) + (uint32_t)draw->vertex_offset : draw->first + position;
}

/* `bytes` is a constant, and the indices lie within their buffer, so that the compiler can use vectors. */
static inline void widen_indices(const uint8_t *restrict from, uint32_t bytes, uint32_t offset, uint32_t count,
                                 uint32_t *restrict indices) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        uint16_t half;
        uint32_t word;
        memcpy(bytes == 2 ? (void *)&half : &word, from + i * bytes, bytes);
        indices[i] = (bytes == 2 ? half : word) + offset;
    }
}

static void assemble_list(const VrsDraw *draw, uint32_t start, uint32_t count, uint32_t *indices) {
    const uint64_t offset = ((uint64_t)draw->first + start) * draw->index_bytes;
    if (draw->index_bytes < 2 || offset + (uint64_t)count * draw->index_bytes > draw->indices.size) {
        for (uint32_t i = 0; i < count; i++)
            indices[i] = vertex_index_at(draw, start + i);
    } else if (draw->index_bytes == 2) {
        widen_indices(draw->indices.data + offset, 2, (uint32_t)draw->vertex_offset, count, indices);
    } else {
        widen_indices(draw->indices.data + offset, 4, (uint32_t)draw->vertex_offset, count, indices);
    }
}

void vrs_assemble(const VrsCursor *cursor, const VrsDraw *draw, uint32_t count, uint32_t *indices) {
    VRS_ASSERT(cursor->done + count <= primitives_in(draw, cursor->strip_length));
    const uint32_t corners = vrs_corner_count(draw), total = count * corners;
    if (topology_of(draw).step == corners) {
        assemble_list(draw, cursor->strip_start + cursor->done * corners, total, indices);
        return;
    }
    strip_positions(cursor, draw, count, indices);
    for (uint32_t i = 0; i < total; i++)
        indices[i] = vertex_index_at(draw, indices[i]);
}
