#include "definition.h"

#include <math.h>
#include <stdlib.h>

/* One lane of a lookup, on its face if the texture is a cube. */
typedef struct Lane {
    const VrsTexture *texture;
    const VrsSampler *sampler;
    const float *dref;
    float coord[3];
    int offset[3], layer, face;
} Lane;

/* NaN gives `low`. */
static float clamp(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

static int clamp_index(int value, int low, int high) {
    return VRS_MIN(VRS_MAX(value, low), high);
}

static int size_of(const VrsTexture *texture, int axis, int level) {
    return VRS_MAX((int)texture->size[axis] >> level, 1);
}

static VkClearColorValue texel_at(const VrsTexture *texture, int level, const int at[3], int sample) {
    const int width = VRS_MAX(texture->block[0], 1), height = VRS_MAX(texture->block[1], 1);
    const size_t element = texture->first[level] + at[2] * texture->layer_pitch[level] +
                           sample * texture->sample_pitch + at[1] / height * texture->row_pitch[level] + at[0] / width;
    const uint8_t *bytes = texture->data + element * texture->element_bytes;
    uint8_t decoded[VRS_MAX_DECODED_BLOCK_BYTES];
    if (texture->decode_block) {
        texture->decode_block(bytes, decoded);
        bytes = decoded + (at[1] % height * width + at[0] % width) * texture->layout.bytes;
    }
    VkClearColorValue value;
    vrs_format_decode_one(&(VrsFormat){.layout = texture->layout}, bytes, &value);
    return value;
}

static VkClearColorValue replaced(const VrsTexture *texture, const uint32_t border[4]) {
    VkClearColorValue value;
    for (int c = 0; c < 4; c++)
        value.uint32[c] = texture->layout.fields[c].bits ? border[c] : c == 3 ? texture->layout.one : 0;
    return value;
}

static uint32_t swizzled(const VrsTexture *texture, VkClearColorValue value, int c) {
    const int source = texture->swizzle[c];
    return source < 4 ? value.uint32[source] : source == VRS_SWIZZLE_ONE ? texture->layout.one : 0;
}

/* ---- Cubes. For each face, which of x, y and z (from 1, with a sign) are sc, tc and the major axis. ---- */

static const int face_axes[VRS_CUBE_FACES][3] = {{-3, -2, 1}, {3, -2, -1}, {1, 3, 2},
                                                 {1, -3, -2}, {1, -2, 3},  {-1, -2, -3}};

static float along(const float direction[3], int axis) {
    return axis < 0 ? -direction[-axis - 1] : direction[axis - 1];
}

static int project(const float direction[3], float coord[2]) {
    const float x = fabsf(direction[0]), y = fabsf(direction[1]), z = fabsf(direction[2]);
    const int major = y < x && z < x ? 0 : z < y ? 1 : 2, face = 2 * major + (direction[major] < 0);
    for (int k = 0; k < 2; k++)
        coord[k] =
            clamp(along(direction, face_axes[face][k]) / along(direction, face_axes[face][2]) * 0.5f + 0.5f, 0, 1);
    return face;
}

/* Gives the face that the centre of a texel past an edge points at, and moves `at` onto it. */
static int cross_edge(int face, int size, int at[2]) {
    if (at[0] < 0 || at[0] >= size)
        at[1] = clamp_index(at[1], 0, size - 1);
    const int centre[3] = {2 * at[0] + 1 - size, 2 * at[1] + 1 - size, size};
    float direction[3], coord[2];
    for (int k = 0; k < 3; k++)
        direction[abs(face_axes[face][k]) - 1] = (float)(face_axes[face][k] < 0 ? -centre[k] : centre[k]);
    face = project(direction, coord);
    for (int k = 0; k < 2; k++)
        at[k] = (int)(coord[k] * (float)size);
    return face;
}

/* ---- One level ---- */

static VrsAddressMode mode_of(const Lane *lane, int axis) {
    return lane->texture->cube ? VRS_ADDRESS_CLAMP_TO_BORDER : lane->sampler->address[axis];
}

/* Gives the first texel, and the weight of the next. */
static int first_texel(const Lane *lane, int axis, int level, bool linear, float *weight) {
    const float size = (float)size_of(lane->texture, axis, level), coord = lane->coord[axis];
    float u = clamp(lane->sampler->unnormalized ? coord : coord * size, -size - 64, size + 64);
    if (mode_of(lane, axis) == VRS_ADDRESS_REPEAT)
        u = clamp(coord - floorf(coord), 0, 1) * size;
    else if (mode_of(lane, axis) == VRS_ADDRESS_MIRRORED_REPEAT)
        u = clamp(coord - 2 * floorf(coord / 2), 0, 2) * size;
    if (linear)
        u = rintf(u * 256) / 256 - 0.5f;
    else if (lane->texture->cube)
        u = fminf(u, size - 1);
    *weight = linear ? u - floorf(u) : 0;
    return (int)floorf(u) + lane->offset[axis];
}

static int wrap(VrsAddressMode mode, int index, int size) {
    const int twice = (index % (2 * size) + 2 * size) % (2 * size);
    switch (mode) {
    case VRS_ADDRESS_REPEAT: return twice % size;
    case VRS_ADDRESS_MIRRORED_REPEAT: return twice < size ? twice : 2 * size - 1 - twice;
    case VRS_ADDRESS_CLAMP_TO_EDGE: return clamp_index(index, 0, size - 1);
    case VRS_ADDRESS_MIRROR_CLAMP_TO_EDGE: return VRS_MIN(index < 0 ? -1 - index : index, size - 1);
    default: return index;
    }
}

static bool passes(const Lane *lane, float depth) {
    const float reference = lane->texture->fixed_point_depth ? clamp(*lane->dref, 0, 1) : *lane->dref;
    switch (lane->sampler->compare) {
    case VK_COMPARE_OP_NEVER: return false;
    case VK_COMPARE_OP_LESS: return reference < depth;
    case VK_COMPARE_OP_EQUAL: return reference == depth;
    case VK_COMPARE_OP_LESS_OR_EQUAL: return reference <= depth;
    case VK_COMPARE_OP_GREATER: return reference > depth;
    case VK_COMPARE_OP_NOT_EQUAL: return reference != depth;
    case VK_COMPARE_OP_GREATER_OR_EQUAL: return reference >= depth;
    default: return true;
    }
}

/* Bit n of `tap` steps along axis n. `outside` gets the number of axes on which it is past an edge. */
static VkClearColorValue read_tap(const Lane *lane, int level, const int first[3], int tap, int *outside) {
    const VrsTexture *texture = lane->texture;
    int at[3] = {0, 0, lane->layer + lane->face};
    *outside = 0;
    for (uint32_t axis = 0; axis < texture->dimensions; axis++) {
        at[axis] = wrap(mode_of(lane, axis), first[axis] + (tap >> axis & 1), size_of(texture, axis, level));
        *outside += at[axis] < 0 || at[axis] >= size_of(texture, axis, level);
    }
    if (*outside && texture->cube)
        at[2] = lane->layer + cross_edge(lane->face, size_of(texture, 0, level), at);
    VkClearColorValue value =
        *outside && !texture->cube ? replaced(texture, lane->sampler->border) : texel_at(texture, level, at, 0);
    if (lane->dref)
        value.float32[0] = passes(lane, value.float32[0]);
    return value;
}

static void reduce(VrsReduction reduction, float weight, VkClearColorValue value, VkClearColorValue *totals) {
    for (int c = 0; weight > 0 && c < 4; c++) {
        float *total = &totals->float32[c];
        if (reduction == VRS_REDUCE_AVERAGE)
            *total = fmaf(weight, value.float32[c], *total);
        else if (reduction == VRS_REDUCE_MIN ? value.float32[c] < *total : value.float32[c] > *total)
            *total = value.float32[c];
    }
}

static VkClearColorValue neutral(VrsReduction reduction) {
    const float value = reduction == VRS_REDUCE_AVERAGE ? -0.0f : reduction == VRS_REDUCE_MIN ? INFINITY : -INFINITY;
    return (VkClearColorValue){{value, value, value, value}};
}

static void filter_level(const Lane *lane, int level, float level_weight, bool linear, VkClearColorValue *totals) {
    const int dimensions = (int)lane->texture->dimensions;
    int first[3], corner = -1;
    float next[3], weights[8];
    VkClearColorValue values[8];
    for (int axis = 0; axis < dimensions; axis++)
        first[axis] = first_texel(lane, axis, level, linear, &next[axis]);
    for (int tap = 0, outside; tap < 1 << dimensions; tap++) {
        values[tap] = read_tap(lane, level, first, tap, &outside);
        weights[tap] = level_weight;
        for (int axis = 0; axis < dimensions; axis++)
            weights[tap] *= tap >> axis & 1 ? next[axis] : 1 - next[axis];
        corner = lane->texture->cube && outside == 2 ? tap : corner;
    }
    for (int tap = 0; tap < 1 << dimensions; tap++)
        if (tap != corner)
            reduce(lane->sampler->reduction, weights[tap] + (corner < 0 ? 0 : weights[corner] / 3), values[tap],
                   totals);
}

/* ---- Instructions ---- */

static VkClearColorValue filter(const Lane *lane, float lod) {
    const VrsSampler *sampler = lane->sampler;
    const float steps = rintf(clamp(lod, 0, (float)lane->texture->levels - 1) * 256) / 256;
    const int level = (int)(sampler->linear_mip ? floorf(steps) : ceilf(steps - 0.5f));
    if (lane->texture->layout.one == 1 || !(sampler->linear_mag || sampler->linear_min || sampler->linear_mip)) {
        int first[3], outside;
        float unused;
        for (uint32_t axis = 0; axis < lane->texture->dimensions; axis++)
            first[axis] = first_texel(lane, axis, level, false, &unused);
        return read_tap(lane, level, first, 0, &outside);
    }
    const bool linear = lod > 0 ? sampler->linear_min : sampler->linear_mag;
    const float next = sampler->linear_mip ? steps - (float)level : 0;
    VkClearColorValue totals = neutral(sampler->reduction);
    filter_level(lane, level, 1 - next, linear, &totals);
    if (next > 0)
        filter_level(lane, level + 1, next, linear, &totals);
    return totals;
}

/* With gradients, and not on a cube. */
static VkClearColorValue filter_anisotropically(const Lane *lane, const VrsLookup *lookup, int number, float lod) {
    float squares[2] = {0};
    for (uint32_t axis = 0; axis < lane->texture->dimensions; axis++) {
        for (int k = 0; k < 2; k++) {
            const float texels = (k ? lookup->dy : lookup->dx)[axis]->f[number] * (float)lane->texture->size[axis];
            squares[k] = fmaf(texels, texels, squares[k]);
        }
    }
    const int major = squares[0] < squares[1];
    const float most = lane->sampler->anisotropy;
    const float ratio = clamp(squares[major] / clamp(squares[!major], 1, INFINITY), 1, most * most);
    const float count = ceilf(sqrtf(ratio) - 1.0f / 256);
    VkClearColorValue totals = neutral(lane->sampler->reduction);
    for (int index = 0; index < (int)count; index++) {
        Lane probe = *lane;
        for (uint32_t axis = 0; axis < lane->texture->dimensions; axis++)
            probe.coord[axis] = fmaf(((float)index + 0.5f) * (1 / count) - 0.5f,
                                     (major ? lookup->dy : lookup->dx)[axis]->f[number], lane->coord[axis]);
        reduce(lane->sampler->reduction, 1, filter(&probe, lod), &totals);
    }
    for (int c = 0; lane->sampler->reduction == VRS_REDUCE_AVERAGE && c < 4; c++)
        totals.float32[c] /= count;
    return totals;
}

static Lane lane_of(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup, int number) {
    Lane lane = {texture, sampler, lookup->dref ? &lookup->dref->f[number] : NULL};
    float coord[3];
    for (int axis = 0; axis < 3; axis++) {
        lane.coord[axis] = coord[axis] = lookup->coord[axis]->f[number];
        if (lookup->offset[axis] && !texture->cube)
            lane.offset[axis] = clamp_index(lookup->offset[axis]->i[number], -32, 31);
    }
    if (texture->cube)
        lane.face = project(coord, lane.coord);
    const int step = texture->cube ? VRS_CUBE_FACES : 1, last = (int)texture->layers / step - 1;
    if (lookup->layer)
        lane.layer = step * (int)rintf(clamp(lookup->layer->f[number], 0, (float)last));
    return lane;
}

void define_sample(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup, int lane, float lod,
                   VkClearColorValue *result) {
    const Lane one = lane_of(texture, sampler, lookup, lane);
    const bool probes = sampler->anisotropy > 1 && lookup->lod_source != VRS_LOD_EXPLICIT && texture->layout.one != 1;
    const VkClearColorValue value = probes ? filter_anisotropically(&one, lookup, lane, lod) : filter(&one, lod);
    for (int c = 0; c < 4; c++)
        result->uint32[c] = swizzled(texture, value, c);
}

void define_gather(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup, int lane,
                   int component, VkClearColorValue *result) {
    const Lane one = lane_of(texture, sampler, lookup, lane);
    int first[3] = {0}, outside;
    float unused;
    for (int axis = 0; axis < 2; axis++)
        first[axis] = first_texel(&one, axis, 0, true, &unused);
    for (int k = 0; k < 4; k++)
        result->uint32[k] = swizzled(texture, read_tap(&one, 0, first, (int[]){2, 3, 1, 0}[k], &outside), component);
}

static uint32_t integer(const VrsRow *row, int lane) {
    return row ? row->u[lane] : 0;
}

void define_fetch(const VrsTexture *texture, const VrsLookup *lookup, int lane, VkClearColorValue *result) {
    const uint32_t level = integer(lookup->lod, lane), sample = integer(lookup->sample, lane);
    int at[3] = {0, 0, (int)integer(lookup->layer, lane)};
    bool exists = level < texture->levels && sample < texture->samples && (uint32_t)at[2] < texture->layers;
    for (int axis = 0; exists && axis < (texture->dimensions == 3 ? 3 : 2); axis++) {
        at[axis] = (int)(integer(lookup->coord[axis], lane) + integer(lookup->offset[axis], lane));
        exists = at[axis] >= 0 && at[axis] < size_of(texture, axis, (int)level);
    }
    const VkClearColorValue value =
        exists ? texel_at(texture, (int)level, at, (int)sample) : replaced(texture, (uint32_t[4]){0});
    for (int c = 0; c < 4; c++)
        result->uint32[c] = swizzled(texture, value, c);
}
