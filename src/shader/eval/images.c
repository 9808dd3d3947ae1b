/* Image instructions, each a lookup of its own in the scalar form of src/image. */
#include "image/texture.h"
#include "shader/eval/calls.h"

/* The invocation's quad is in the first four lanes, as an implicit level of detail needs it. */
static void describe(const Group *group, const Invocation *self, const Node *node, VrsRow rows[IMAGE_OPERANDS],
                     const VrsRow *given[IMAGE_OPERANDS]) {
    for (uint32_t n = 0; n < IMAGE_OPERANDS; n++) {
        if (!node->args[n])
            continue;
        given[n] = memset(&rows[n], 0, sizeof *rows);
        for (uint32_t corner = 0; corner < 4; corner++) {
            const Invocation *neighbour = invocation_at(group, self->index / 4 * 4 + corner);
            rows[n].u[corner] = neighbour ? operand_value(neighbour, node, n) : 0;
        }
    }
}

uint32_t vrs_evaluate_image(const Group *group, Invocation *self, const Node *node) {
    const VrsIsa isa = VRS_ISA_SCALAR;
    const uint32_t lane = self->index % 4;
    const VrsTexture *texture = vrs_evaluate_descriptor(group, operand_value(self, node, IMAGE_TEXTURE)).texture;
    const VrsSampler *sampler = vrs_evaluate_descriptor(group, operand_value(self, node, IMAGE_SAMPLER)).sampler;
    VrsRow rows[IMAGE_OPERANDS], results[MAX_CALL_RESULTS] = {0};
    const VrsRow *given[IMAGE_OPERANDS] = {0};
    describe(group, self, node, rows, given);
    const VrsLookup lookup = {
        .lanes = 1u << lane,
        .coord = {given[IMAGE_COORD], given[IMAGE_COORD + 1], given[IMAGE_COORD + 2]},
        .layer = given[IMAGE_LAYER],
        .offset = {given[IMAGE_OFFSET], given[IMAGE_OFFSET + 1], given[IMAGE_OFFSET + 2]},
        .sample = given[IMAGE_SAMPLE],
        .dref = given[IMAGE_DREF],
        .lod_source = node->detail & IMAGE_IMPLICIT_LOD ? VRS_LOD_IMPLICIT
                      : given[IMAGE_DX]                 ? VRS_LOD_GRADIENTS
                                                        : VRS_LOD_EXPLICIT,
        .lod = given[IMAGE_LOD],
        .min_lod = given[IMAGE_MIN_LOD],
        .dx = {given[IMAGE_DX], given[IMAGE_DX + 1], given[IMAGE_DX + 2]},
        .dy = {given[IMAGE_DY], given[IMAGE_DY + 1], given[IMAGE_DY + 2]},
        .result = {&results[0], &results[1], &results[2], &results[3]},
    };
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
