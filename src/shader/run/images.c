/* Calls on images. Lanes may name different descriptors; each distinct pair is then looked up in turn. */
#include "base/lane_counts.h"
#include "base/util.h"
#include "image/texture.h"
#include "shader/run/program.h"

#include <limits.h>
#include <spirv/unified1/spirv.h>
#include <string.h>

typedef struct ImageCall {
    VrsLookup lookup;
    const VrsRow *data[4];
    uint32_t texture, sampler; /* descriptors */
} ImageCall;

#define PLACE(member) offsetof(ImageCall, member)
#define PLACES(member) PLACE(member[0]), PLACE(member[1]), PLACE(member[2]) /* NOLINT(bugprone-macro-parentheses) */
static const uint8_t PLACE_OF_OPERAND[IMAGE_OPERANDS] = {[IMAGE_COORD] = PLACES(lookup.coord),
                                                         [IMAGE_LAYER] = PLACE(lookup.layer),
                                                         [IMAGE_OFFSET] = PLACES(lookup.offset),
                                                         [IMAGE_SAMPLE] = PLACE(lookup.sample),
                                                         [IMAGE_DREF] = PLACE(lookup.dref),
                                                         [IMAGE_LOD] = PLACE(lookup.lod),
                                                         [IMAGE_MIN_LOD] = PLACE(lookup.min_lod),
                                                         [IMAGE_DX] = PLACES(lookup.dx),
                                                         [IMAGE_DY] = PLACES(lookup.dy),
                                                         [IMAGE_DATA] = PLACES(data),
                                                         PLACE(data[3])};

/* A lookup is quicker without these, and has the same result. */
enum { ABSENT_IF_ZERO = 1 << IMAGE_LAYER | 1 << IMAGE_SAMPLE | 1 << IMAGE_LOD };

/* Most operands are absent, so only the others are visited. */
static void read_operands(const Run *run, const Call *call, ImageCall *image, VrsRow spares[IMAGE_OPERANDS]) {
    /* An initializer would become a string instruction, which takes longer to start than all of this. */
    static const VrsLookup absent, *volatile const blank = &absent;
    _Static_assert(sizeof absent <= 256, "a longer copy becomes one too");
    image->lookup = *blank;
    memset(image->data, 0, sizeof image->data);
    FOR_EACH_LANE(n, call->present >> IMAGE_COORD << IMAGE_COORD) {
        if (ABSENT_IF_ZERO >> n & 1 && call->operands[n] >= OPERAND_SCALAR &&
            !in_lane(lanes_of(run, call->operands[n]), 0))
            continue;
        *(const VrsRow **)((uint8_t *)image + PLACE_OF_OPERAND[n]) = row_of(run, call->operands[n], &spares[n]);
    }
    VrsLookup *lookup = &image->lookup;
    lookup->lod_source = call->detail & IMAGE_IMPLICIT_LOD ? VRS_LOD_IMPLICIT
                         : lookup->dx[0]                   ? VRS_LOD_GRADIENTS
                                                           : VRS_LOD_EXPLICIT;
    for (uint32_t axis = 0; axis < 2; axis++)
        lookup->derivative_scale[axis] = run->batch ? run->batch->lod_scale[axis] : NULL;
    lookup->bias = run->bindings->lod_bias;
}

static void report_lod(const Run *run, const ImageCall *image, const VrsRow *lod) {
    const VrsProgram *program = run->program;
    for (const VrsLayoutBinding *at = program->layout; at < program->layout + program->layout_count; at++)
        if (at->table == image->texture >> DESCRIPTOR_INDEX_BITS &&
            (image->texture & DESCRIPTOR_INDEX_MASK) - at->first < at->count)
            run->batch->observe_lod(run->batch, at->set, at->binding, image->lookup.lanes & lanes_alive(run), lod);
}

static void sample(const Run *run, const ImageCall *image, const VrsTexture *texture, const VrsSampler *sampler) {
    if (!run->batch || !run->batch->observe_lod || image->lookup.lod_source == VRS_LOD_EXPLICIT) {
        vrs_texture_sample(run->program->isa, texture, sampler, &image->lookup);
        return;
    }
    VrsRow lod = {0};
    VrsLookup observed = image->lookup;
    observed.observed_lod = &lod;
    vrs_texture_sample(run->program->isa, texture, sampler, &observed);
    report_lod(run, image, &lod);
}

static void apply_atomic(const Run *run, SpvOp op, const ImageCall *image, const VrsTexture *texture) {
    uint32_t *texels[VRS_LANES];
    VrsRow old = {0};
    FOR_EACH_LANE(lane, vrs_texture_locate(run->program->isa, texture, &image->lookup, texels) & image->lookup.lanes) {
        old.u[lane] = vrs_atomic(run, op, texels[lane], image->data[0] ? image->data[0]->u[lane] : 0,
                                 image->data[1] ? image->data[1]->u[lane] : 0);
    }
    if (image->lookup.result[0])
        *image->lookup.result[0] = old;
}

static void store(const Run *run, const ImageCall *image, const VrsTexture *texture) {
    vrs_texture_store(run->program->isa, texture, &image->lookup, image->data);
    if (!is_observed(run))
        return;
    VrsRow elements, words[VRS_TEXEL_WORDS];
    FOR_EACH_LANE(lane, vrs_texture_encode(run->program->isa, texture, &image->lookup, image->data, &elements, words)) {
        uint32_t texel[VRS_TEXEL_WORDS];
        for (uint32_t n = 0; n * sizeof *texel < texture->element_bytes; n++)
            texel[n] = words[n].u[lane];
        report_store(run, SpvOpStore, texture->data + (size_t)elements.u[lane] * texture->element_bytes, texel,
                     texture->element_bytes);
    }
}

static void query_counts(const VrsTexture *texture, const VrsLookup *lookup) {
    if (lookup->result[0])
        fill_row(lookup->result[0], vrs_texture_levels(texture));
    if (lookup->result[1])
        fill_row(lookup->result[1], vrs_texture_samples(texture));
}

static void look_up(const Run *run, const Call *call, const ImageCall *image) {
    VrsIsa isa = run->program->isa;
    const VrsTexture *texture = find_descriptor(run, image->texture).texture;
    const VrsSampler *sampler = find_descriptor(run, image->sampler).sampler;
    const VrsLookup *lookup = &image->lookup;
    switch (call->kind) {
    case CALL_SAMPLE: sample(run, image, texture, sampler); break;
    case CALL_GATHER: vrs_texture_gather(isa, texture, sampler, lookup, call->immediate); break;
    case CALL_QUERY_LOD: vrs_texture_query_lod(isa, texture, sampler, lookup); break;
    case CALL_FETCH: vrs_texture_fetch(isa, texture, lookup); break;
    case CALL_QUERY_SIZE: vrs_texture_query_size(texture, lookup); break;
    case CALL_QUERY_COUNTS: query_counts(texture, lookup); break;
    case CALL_IMAGE_STORE: store(run, image, texture); break;
    default: apply_atomic(run, call->immediate, image, texture);
    }
}

static inline VrsLaneMask lanes_with(Lanes descriptors, uint32_t descriptor) {
    uint32_t changes = 0;
    if (descriptors.mask)
        for (uint32_t lane = 0; lane < VRS_LANES; lane++)
            changes |= descriptors.words[lane] ^ descriptor;
    VrsLaneMask others = 0;
    for (uint32_t lane = 0; changes && lane < VRS_LANES; lane++)
        others |= (VrsLaneMask)(descriptors.words[lane] != descriptor) << lane;
    return ~others;
}

/* Takes the descriptors of the first of `lanes`, and returns the lanes that share them. */
static VrsLaneMask pick_descriptors(const Run *run, const Call *call, VrsLaneMask lanes, ImageCall *image) {
    Lanes textures = lanes_of(run, call->operands[IMAGE_TEXTURE]),
          samplers = lanes_of(run, call->operands[IMAGE_SAMPLER]);
    image->texture = in_lane(textures, __builtin_ctzll(lanes));
    image->sampler = in_lane(samplers, __builtin_ctzll(lanes));
    return lanes & lanes_with(textures, image->texture) & lanes_with(samplers, image->sampler);
}

static void keep_lanes(const Run *run, const Call *call, const VrsLookup *lookup) {
    for (uint32_t n = 0; n < MAX_CALL_RESULTS; n++) {
        FOR_EACH_LANE(lane, lookup->result[n] ? lookup->lanes : 0) {
            result_of(run, call, n)->u[lane] = lookup->result[n]->u[lane];
        }
    }
}

static void count_lanes(CallKind kind, VrsLaneMask lanes, VrsLaneMask scalar) {
    if (kind == CALL_IMAGE_ATOMIC) {
        VRS_COUNT_MASK(VRS_WORK_ATOMICS, VRS_SCALAR_PATH, lanes);
    } else if (kind == CALL_SAMPLE || kind == CALL_GATHER || kind == CALL_FETCH || kind == CALL_IMAGE_STORE) {
        const VrsLaneWork work = kind == CALL_IMAGE_STORE ? VRS_WORK_IMAGE_STORES : VRS_WORK_LOOKUPS;
        VRS_COUNT_MASK(work, VRS_VECTOR_PATH, lanes & ~scalar);
        VRS_COUNT_MASK(work, VRS_SCALAR_PATH, scalar);
    }
}

void vrs_call_image(Run *run, const Call *call) {
    VrsRow spares[IMAGE_OPERANDS], later_results[MAX_CALL_RESULTS];
    ImageCall image;
    read_operands(run, call, &image, spares);
    bool writes =
        call->kind == CALL_IMAGE_STORE || (call->kind == CALL_IMAGE_ATOMIC && call->immediate != SpvOpAtomicLoad);
    const VrsLaneMask all = writes ? lanes_with_effects(run) : lanes_reading(run);
    VrsLaneMask lanes = all, scalar = 0;
    image.lookup.scalar_lanes = &scalar;
    /* Helpers get zero from an atomic, whoever shares their batch. */
    if (writes && result_of(run, call, 0))
        fill_row(result_of(run, call, 0), 0);
    for (bool first = true; lanes; first = false, lanes &= ~image.lookup.lanes) {
        image.lookup.lanes = pick_descriptors(run, call, lanes, &image);
#pragma GCC unroll 4
        for (uint32_t n = 0; n < MAX_CALL_RESULTS; n++)
            image.lookup.result[n] = first || !result_of(run, call, n) ? result_of(run, call, n) : &later_results[n];
        look_up(run, call, &image);
        if (!first) {
            keep_lanes(run, call, &image.lookup);
            scalar |= image.lookup.lanes;
        }
    }
    if (vrs_counts_lanes)
        count_lanes(call->kind, all, scalar);
    if (call->kind == CALL_IMAGE_ATOMIC && result_of(run, call, 0))
        run->seen |= VRS_SEEN_ATOMIC;
}
