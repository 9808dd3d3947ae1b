/* Image instructions. */
#include "base/util.h"
#include "shader/spirv/translator.h"

enum { GATHER_TEXELS = 4, QUERIED_LAYERS = 3 };

typedef struct Lookup {
    const Type *image;
    uint32_t axes; /* coordinates before the layer */
    uint32_t detail;
    Node *args[IMAGE_OPERANDS];
    Node **gather_offsets; /* x and y for each texel, or NULL */
} Lookup;

static uint32_t count_axes(const Type *image, bool has_sampler) {
    switch (image->dim) {
    case SpvDim1D:
    case SpvDimBuffer: return 1;
    case SpvDim3D: return 3;
    case SpvDimCube: return has_sampler ? 3 : 2;
    default: return 2;
    }
}

static Lookup begin_lookup(Translator *t, Value image) {
    bool has_sampler = image.type->kind == SpvOpTypeSampledImage;
    Lookup lookup = {has_sampler ? image.type->element : image.type};
    if (lookup.image->kind != SpvOpTypeImage)
        INVALID(t, "an operand is not an image");
    lookup.axes = count_axes(lookup.image, has_sampler);
    lookup.detail = lookup.image->element->kind == SpvOpTypeFloat ? IMAGE_FLOAT_TEXELS : 0;
    lookup.args[IMAGE_TEXTURE] = image.scalars[0];
    lookup.args[IMAGE_SAMPLER] = has_sampler ? image.scalars[1] : NULL;
    return lookup;
}

static void take_axes(Translator *t, Lookup *lookup, ImageOperand first, Value value) {
    for (uint32_t n = 0; n < lookup->axes; n++)
        lookup->args[first + n] = vrs_widen(t->ir, scalar_of(t, value, n), vrs_scalar_type(value.type, n));
}

static void take_coordinates(Translator *t, Lookup *lookup, Value coordinates) {
    take_axes(t, lookup, IMAGE_COORD, coordinates);
    if (lookup->image->arrayed || (lookup->image->dim == SpvDimCube && !lookup->args[IMAGE_SAMPLER]))
        lookup->args[IMAGE_LAYER] = scalar_of(t, coordinates, lookup->axes);
}

static void take_image_operands(Translator *t, Lookup *lookup, uint32_t index) {
    uint32_t mask = index < length_of(t->at) ? word(t, index++) : 0;
    if (mask & (SpvImageOperandsBiasMask | SpvImageOperandsLodMask))
        lookup->args[IMAGE_LOD] = scalar_operand(t, index++);
    if (mask & SpvImageOperandsGradMask) {
        take_axes(t, lookup, IMAGE_DX, operand(t, index++));
        take_axes(t, lookup, IMAGE_DY, operand(t, index++));
    }
    if (mask & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask))
        take_axes(t, lookup, IMAGE_OFFSET, operand(t, index++));
    if (mask & SpvImageOperandsConstOffsetsMask)
        lookup->gather_offsets = scalars_of(t, operand(t, index++), 0, 2 * GATHER_TEXELS);
    if (mask & SpvImageOperandsSampleMask)
        lookup->args[IMAGE_SAMPLE] = scalar_operand(t, index++);
    if (mask & SpvImageOperandsMinLodMask)
        lookup->args[IMAGE_MIN_LOD] = scalar_operand(t, index++);
    index += !!(mask & SpvImageOperandsMakeTexelAvailableMask) + !!(mask & SpvImageOperandsMakeTexelVisibleMask);
    if (mask & SpvImageOperandsOffsetsMask)
        lookup->gather_offsets = scalars_of(t, operand(t, index), 0, 2 * GATHER_TEXELS);
}

static void look_up(Translator *t, Lookup *lookup, CallKind kind, uint32_t immediate, Node *results[]) {
    /* To the image kernels an absent operand is zero, and costs less. */
    for (uint32_t n = IMAGE_OFFSET; n <= IMAGE_LOD; n++)
        if (n != IMAGE_DREF && lookup->args[n] && has_bits(lookup->args[n], 0))
            lookup->args[n] = NULL;
    vrs_ir_results(t->ir, vrs_ir_call(t->ir, kind, lookup->detail, immediate, IMAGE_OPERANDS, lookup->args), results);
}

static void define_by_lookup(Translator *t, Lookup *lookup, CallKind kind, uint32_t immediate) {
    Node *results[MAX_CALL_RESULTS];
    look_up(t, lookup, kind, immediate, results);
    vrs_define_from(t, results, MAX_CALL_RESULTS);
}

static void use_implicit_lod(Translator *t, Lookup *lookup) {
    if (!is_stage(t, VK_SHADER_STAGE_FRAGMENT_BIT))
        return;
    add_trait(t, VRS_SHADER_USES_QUADS);
    lookup->detail |= IMAGE_IMPLICIT_LOD;
    for (uint32_t n = 0; n < lookup->axes; n++)
        lookup->args[IMAGE_COORD + n] = vrs_ir_for_quad(t->ir, lookup->args[IMAGE_COORD + n]);
}

/* The eight instructions are numbered by three bits. */
static void sample(Translator *t) {
    Ir *ir = t->ir;
    uint32_t variant = opcode_of(t->at) - SpvOpImageSampleImplicitLod;
    bool explicit_lod = variant & 1, compares = variant & 2, projects = variant & 4;
    Lookup lookup = begin_lookup(t, operand(t, 3));
    Value coordinates = operand(t, 4);
    take_coordinates(t, &lookup, coordinates);
    lookup.args[IMAGE_DREF] = compares ? scalar_operand(t, 5) : NULL;
    take_image_operands(t, &lookup, 5 + compares);
    for (uint32_t n = 0; projects && n < lookup.axes + compares; n++) {
        Node **value = &lookup.args[n < lookup.axes ? IMAGE_COORD + n : IMAGE_DREF];
        *value = OP2(FDIV, *value, scalar_of(t, coordinates, lookup.axes));
    }
    if (!explicit_lod)
        use_implicit_lod(t, &lookup);
    define_by_lookup(t, &lookup, CALL_SAMPLE, 0);
}

static void gather(Translator *t, bool compares) {
    Lookup lookup = begin_lookup(t, operand(t, 3));
    take_coordinates(t, &lookup, operand(t, 4));
    lookup.args[IMAGE_DREF] = compares ? scalar_operand(t, 5) : NULL;
    uint32_t component = compares ? 0 : vrs_constant_operand(t, 5) % MAX_VECTOR;
    take_image_operands(t, &lookup, 6);
    if (!lookup.gather_offsets) {
        define_by_lookup(t, &lookup, CALL_GATHER, component);
        return;
    }
    Node *texels[GATHER_TEXELS], *results[MAX_CALL_RESULTS];
    for (uint32_t n = 0; n < GATHER_TEXELS; n++) {
        memcpy(lookup.args + IMAGE_OFFSET, lookup.gather_offsets + 2 * n, 2 * sizeof *lookup.args);
        look_up(t, &lookup, CALL_GATHER, component, results);
        texels[n] = results[GATHER_TEXELS - 1];
    }
    vrs_define_from(t, texels, GATHER_TEXELS);
}

static void aim_at_fragment(Translator *t, Lookup *lookup) {
    Ir *ir = t->ir;
    require_stage(t, VK_SHADER_STAGE_FRAGMENT_BIT);
    add_trait(t, VRS_SHADER_READS_ATTACHMENTS);
    Node *texel[3];
    for (uint32_t n = 0; n < 3; n++)
        texel[n] = vrs_input(t, (VrsVariable){.slot = VRS_SLOT_ATTACHMENT_TEXEL + n, .interpolation = VRS_FLAT});
    for (uint32_t n = 0; n < 2; n++)
        lookup->args[IMAGE_COORD + n] = OP2(IADD, texel[n], lookup->args[IMAGE_COORD + n]);
    lookup->args[IMAGE_LAYER] = texel[2];
}

static void fetch(Translator *t) {
    Lookup lookup = begin_lookup(t, operand(t, 3));
    take_coordinates(t, &lookup, operand(t, 4));
    take_image_operands(t, &lookup, 5);
    if (lookup.image->dim == SpvDimSubpassData)
        aim_at_fragment(t, &lookup);
    define_by_lookup(t, &lookup, CALL_FETCH, 0);
}

static void store(Translator *t) {
    Lookup lookup = begin_lookup(t, operand(t, 1));
    take_coordinates(t, &lookup, operand(t, 2));
    take_image_operands(t, &lookup, 4);
    Value texel = operand(t, 3);
    for (uint32_t n = 0; n < VRS_MIN(texel.type->scalars, MAX_VECTOR); n++)
        lookup.args[IMAGE_DATA + n] =
            vrs_scalar_is_float(texel.type, n) ? vrs_ir_canonical(t->ir, texel.scalars[n]) : texel.scalars[n];
    add_trait(t, VRS_SHADER_WRITES_MEMORY);
    vrs_ir_call(t->ir, CALL_IMAGE_STORE, 0, 0, IMAGE_OPERANDS, lookup.args);
}

static void point_at_texel(Translator *t) {
    Lookup *lookup = JOB_NEW(t->job, Lookup, 1);
    *lookup = begin_lookup(t, vrs_load(t, operand(t, 3)));
    take_coordinates(t, lookup, operand(t, 4));
    lookup->args[IMAGE_SAMPLE] = scalar_operand(t, 5);
    Place *place = JOB_NEW(t->job, Place, 1);
    *place = (Place){.kind = PLACE_TEXEL, .nodes = lookup->args};
    Value pointer = vrs_zero_value(t, result_type(t));
    pointer.place = place;
    define_result(t, pointer);
}

static void query_size(Translator *t) {
    Lookup lookup = begin_lookup(t, operand(t, 3));
    Node *results[MAX_CALL_RESULTS];
    if (opcode_of(t->at) == SpvOpImageQuerySizeLod)
        lookup.args[IMAGE_LOD] = scalar_operand(t, 4);
    look_up(t, &lookup, CALL_QUERY_SIZE, 0, results);
    results[count_axes(lookup.image, false)] = results[QUERIED_LAYERS];
    vrs_define_from(t, results, MAX_CALL_RESULTS);
}

static void query_count(Translator *t, uint32_t which) {
    Lookup lookup = begin_lookup(t, operand(t, 3));
    Node *results[MAX_CALL_RESULTS];
    look_up(t, &lookup, CALL_QUERY_COUNTS, 0, results);
    vrs_define_from(t, results + which, 1);
}

static void query_lod(Translator *t) {
    Lookup lookup = begin_lookup(t, operand(t, 3));
    take_axes(t, &lookup, IMAGE_COORD, operand(t, 4));
    use_implicit_lod(t, &lookup);
    Node *results[MAX_CALL_RESULTS];
    look_up(t, &lookup, CALL_QUERY_LOD, 0, results);
    vrs_define_from(t, results, 2);
}

bool vrs_translate_image(Translator *t) {
    SpvOp op = opcode_of(t->at);
    switch (op) {
    case SpvOpImageFetch:
    case SpvOpImageRead: fetch(t); break;
    case SpvOpImageGather:
    case SpvOpImageDrefGather: gather(t, op == SpvOpImageDrefGather); break;
    case SpvOpImageWrite: store(t); break;
    case SpvOpImageTexelPointer: point_at_texel(t); break;
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod: query_size(t); break;
    case SpvOpImageQueryLod: query_lod(t); break;
    case SpvOpImageQueryLevels:
    case SpvOpImageQuerySamples: query_count(t, op == SpvOpImageQuerySamples); break;
    default:
        if (op < SpvOpImageSampleImplicitLod || op > SpvOpImageSampleProjDrefExplicitLod)
            return false;
        sample(t);
    }
    return true;
}
