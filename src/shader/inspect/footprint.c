#include "shader/inspect/footprint.h"

#include "base/util.h"
#include "image/texture.h"
#include "shader/eval/calls.h"

#include <math.h>

static int64_t side_of(const VrsTexture *texture, uint32_t level, uint32_t axis) {
    return VRS_MAX(texture->size[axis] >> level, 1);
}

static const uint8_t *texel_at(const VrsTexture *texture, uint32_t level, uint32_t layer, uint32_t sample, int64_t x,
                               int64_t y) {
    if (level >= texture->levels || layer >= texture->layers || sample >= texture->samples || x < 0 || y < 0 ||
        x >= side_of(texture, level, 0) || y >= side_of(texture, level, 1))
        return NULL;
    const size_t element = texture->first[level] + (size_t)layer * texture->layer_pitch[level] +
                           (size_t)sample * texture->sample_pitch + (size_t)y * texture->row_pitch[level] + (size_t)x;
    return texture->data + element * texture->element_bytes;
}

/* "Wrapping Operation". */
static int64_t wrap(int64_t i, int64_t size, VrsAddressMode mode) {
    const int64_t period = mode == VRS_ADDRESS_REPEAT ? size : 2 * size, within = (i % period + period) % period;
    switch (mode) {
    case VRS_ADDRESS_REPEAT: return within;
    case VRS_ADDRESS_MIRRORED_REPEAT: return VRS_MIN(within, period - 1 - within);
    case VRS_ADDRESS_CLAMP_TO_BORDER: return i;
    case VRS_ADDRESS_MIRROR_CLAMP_TO_EDGE: return VRS_MIN(i < 0 ? -1 - i : i, size - 1);
    default: return VRS_CLAMP(i, 0, size - 1);
    }
}

/* NaN gives `low`. */
static float within(float value, float low, float high) {
    return fminf(fmaxf(value, low), high);
}

static Footprint filtered(const Group *group, const Invocation *self, const Node *lookup, const VrsTexture *texture,
                          const VrsSampler *sampler) {
    static const uint8_t steps[FOOTPRINT_TEXELS][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    const bool gathers = lookup->op == CALL_GATHER;
    const float lod = gathers ? 0 : vrs_evaluate_lod(group, self, lookup);
    const uint32_t level = (uint32_t)within(lod + 0.5f, 0, (float)texture->levels - 1);
    const uint32_t layer =
        (uint32_t)within(operand_float(self, lookup, IMAGE_LAYER) + 0.5f, 0, (float)texture->layers - 1);
    const bool is_linear = gathers || (lod > 0 ? sampler->linear_min : sampler->linear_mag);
    int64_t first[2];
    float fractions[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        const float scale = sampler->unnormalized ? 1 : (float)side_of(texture, level, axis);
        const bool blends = is_linear && axis < texture->dimensions;
        const float place =
            within(operand_float(self, lookup, IMAGE_COORD + axis) * scale - (blends ? 0.5f : 0), -0x1p30f, 0x1p30f);
        first[axis] = (int64_t)floorf(place) + (int32_t)operand_value(self, lookup, IMAGE_OFFSET + axis);
        fractions[axis] = blends ? place - floorf(place) : 0;
    }
    Footprint footprint;
    for (uint32_t n = 0; n < FOOTPRINT_TEXELS; n++) {
        int64_t at[2];
        footprint.shares[n] = 1;
        for (uint32_t axis = 0; axis < 2; axis++) {
            at[axis] = wrap(first[axis] + steps[n][axis], side_of(texture, level, axis), sampler->address[axis]);
            footprint.shares[n] *= gathers ? 1 : steps[n][axis] ? fractions[axis] : 1 - fractions[axis];
        }
        footprint.texels[n] = texel_at(texture, level, layer, 0, at[0], at[1]);
    }
    return footprint;
}

Footprint vrs_find_footprint(const Group *group, const Invocation *self, const Node *lookup) {
    const VrsTexture *texture = vrs_evaluate_descriptor(group, operand_value(self, lookup, IMAGE_TEXTURE)).texture;
    const VrsSampler *sampler = vrs_evaluate_descriptor(group, operand_value(self, lookup, IMAGE_SAMPLER)).sampler;
    if (!vrs_texture_levels(texture) || !texture->data || texture->cube || texture->decode_block ||
        texture->dimensions - 1 > 1)
        return (Footprint){0};
    if (lookup->op != CALL_FETCH)
        return sampler ? filtered(group, self, lookup, texture, sampler) : (Footprint){0};
    int64_t at[2];
    for (uint32_t axis = 0; axis < 2; axis++)
        at[axis] = (int32_t)(operand_value(self, lookup, IMAGE_COORD + axis) +
                             operand_value(self, lookup, IMAGE_OFFSET + axis));
    return (Footprint){
        {texel_at(texture, operand_value(self, lookup, IMAGE_LOD), operand_value(self, lookup, IMAGE_LAYER),
                  operand_value(self, lookup, IMAGE_SAMPLE), at[0], at[1])},
        {1}};
}
