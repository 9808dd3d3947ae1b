/* Image instructions, each a lookup of its own in the scalar form of src/image. */
#include "image/texture.h"
#include "shader/eval/calls.h"
#include "shader/ir/lookups.h"

/* The invocation's quad is in the first four lanes, as an implicit level of detail needs it. */
static void describe(const Group *group, const Invocation *self, const Node *node, VrsRow *rows, const VrsRow **given) {
    for (uint32_t n = 0; n < node->count; n++) {
        if (!node->args[n])
            continue;
        given[n] = memset(&rows[n], 0, sizeof *rows);
        for (uint32_t corner = 0; corner < 4; corner++) {
            const Invocation *neighbour = invocation_at(group, self->index / 4 * 4 + corner);
            rows[n].u[corner] = neighbour ? operand_value(neighbour, node, n) : 0;
        }
    }
}

uint32_t vrs_evaluate_bound_lookup(const Group *group, Invocation *self, const Node *node) {
    const uint32_t lane = self->index % 4;
    VrsRow rows[BOUND_OPERANDS], results[BOUND_UNDEFINED];
    const VrsRow *given[BOUND_OPERANDS] = {0};
    describe(group, self, node, rows, given);
    VrsLookupRange range = describe_range(given, node->detail, node->immediate);
    range.low.lanes = 1u << lane;
    for (uint32_t n = 0; n < MAX_CALL_RESULTS; n++) {
        range.low.result[n] = memset(&results[BOUND_LOW + n], 0, sizeof *results);
        range.high.result[n] = memset(&results[BOUND_HIGH + n], 0, sizeof *results);
    }
    const VrsTexture *texture = vrs_evaluate_descriptor(group, operand_value(self, node, IMAGE_TEXTURE)).texture;
    const VrsSampler *sampler = vrs_evaluate_descriptor(group, operand_value(self, node, IMAGE_SAMPLER)).sampler;
    self->results[BOUND_UNDEFINED] =
        truth(vrs_bound_lookup(group->around->bindings->lookup_bounds, VRS_ISA_SCALAR, texture, sampler, &range));
    for (uint32_t n = 0; n < BOUND_UNDEFINED; n++)
        self->results[n] = results[n].u[lane];
    return self->results[0];
}

uint8_t *vrs_evaluate_texel(const Group *group, const Invocation *self, const Node *node, uint32_t *size) {
    const uint32_t lane = self->index % 4;
    const VrsTexture *texture = vrs_evaluate_descriptor(group, operand_value(self, node, IMAGE_TEXTURE)).texture;
    VrsRow rows[IMAGE_OPERANDS], elements, words[VRS_TEXEL_WORDS];
    const VrsRow *given[IMAGE_OPERANDS] = {0};
    describe(group, self, node, rows, given);
    VrsLookup lookup = describe_lookup(given, node->detail);
    lookup.lanes = 1u << lane;
    if (!(vrs_texture_encode(VRS_ISA_SCALAR, texture, &lookup, given + IMAGE_DATA, &elements, words) & lookup.lanes))
        return NULL;
    *size = texture->element_bytes;
    return texture->data + (size_t)elements.u[lane] * texture->element_bytes;
}

float vrs_evaluate_lod(const Group *group, const Invocation *self, const Node *node) {
    const uint32_t lane = self->index % 4;
    VrsRow rows[IMAGE_OPERANDS], lod = {0}, texel;
    const VrsRow *given[IMAGE_OPERANDS] = {0};
    describe(group, self, node, rows, given);
    VrsLookup lookup = describe_lookup(given, node->detail);
    lookup.lanes = 1u << lane;
    lookup.result[0] = &texel;
    lookup.observed_lod = &lod;
    vrs_texture_sample(VRS_ISA_SCALAR, vrs_evaluate_descriptor(group, operand_value(self, node, IMAGE_TEXTURE)).texture,
                       vrs_evaluate_descriptor(group, operand_value(self, node, IMAGE_SAMPLER)).sampler, &lookup);
    return lod.f[lane];
}

uint32_t vrs_evaluate_image(const Group *group, Invocation *self, const Node *node) {
    const VrsIsa isa = VRS_ISA_SCALAR;
    const uint32_t lane = self->index % 4;
    const VrsTexture *texture = vrs_evaluate_descriptor(group, operand_value(self, node, IMAGE_TEXTURE)).texture;
    const VrsSampler *sampler = vrs_evaluate_descriptor(group, operand_value(self, node, IMAGE_SAMPLER)).sampler;
    VrsRow rows[IMAGE_OPERANDS], results[MAX_CALL_RESULTS] = {0};
    const VrsRow *given[IMAGE_OPERANDS] = {0};
    describe(group, self, node, rows, given);
    VrsLookup lookup = describe_lookup(given, node->detail);
    lookup.lanes = 1u << lane;
    for (uint32_t n = 0; n < MAX_CALL_RESULTS; n++)
        lookup.result[n] = &results[n];
    switch (node->op) {
    case CALL_SAMPLE: vrs_texture_sample(isa, texture, sampler, &lookup); break;
    case CALL_GATHER: vrs_texture_gather(isa, texture, sampler, &lookup, node->immediate); break;
    case CALL_QUERY_LOD: vrs_texture_query_lod(isa, texture, sampler, &lookup); break;
    case CALL_FETCH: vrs_texture_fetch(isa, texture, &lookup); break;
    case CALL_QUERY_SIZE: vrs_texture_query_size(texture, &lookup); break;
    case CALL_QUERY_COUNTS:
        results[0].u[lane] = vrs_texture_levels(texture);
        results[1].u[lane] = vrs_texture_samples(texture);
        break;
    case CALL_IMAGE_STORE:
        if (has_effects(self))
            vrs_texture_store(isa, texture, &lookup, given + IMAGE_DATA);
        break;
    default: {
        uint32_t *texels[VRS_LANES];
        bool exists = vrs_texture_locate(isa, texture, &lookup, texels) & lookup.lanes;
        results[0].u[lane] =
            vrs_evaluate_atomic(self, node, exists ? texels[lane] : NULL, operand_value(self, node, IMAGE_DATA),
                                operand_value(self, node, IMAGE_DATA + 1));
    }
    }
    for (uint32_t n = 0; n < MAX_CALL_RESULTS; n++)
        self->results[n] = results[n].u[lane];
    return self->results[0];
}
