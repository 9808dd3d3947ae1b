/* Types, and where each part of a composite lies among its scalars. */
#include "base/util.h"
#include "shader/spirv/translator.h"

enum { MAX_TYPE_DEPTH = 64, SCALARS_CEILING = 1 << 28 };

static uint32_t saturate_scalars(uint64_t scalars) {
    return VRS_MIN(scalars, SCALARS_CEILING);
}

/* A pointer type may be used before its definition. */
static Type *declare(Translator *t, SpvOp kind) {
    Id *id = vrs_module_id(&t->module, word(t, 1));
    if (opcode_of(id->definition) != kind)
        INVALID(t, "%%%u is not a pointer type", word(t, 1));
    if (!id->type) {
        id->type = JOB_NEW(t->job, Type, 1);
        *id->type = (Type){.kind = kind, .stride = decoration_of(id->decorations, SpvDecorationArrayStride)};
    }
    return id->type;
}

static const Type *contain(Translator *t, Type *type, uint32_t index) {
    const Type *part = vrs_type(t, word(t, index));
    if (part == type || part->depth >= MAX_TYPE_DEPTH)
        INVALID(t, "types are nested over %d deep", MAX_TYPE_DEPTH);
    type->depth = VRS_MAX(type->depth, part->depth + 1);
    return part;
}

static void number_type(Translator *t, Type *type) {
    uint32_t bits = word(t, 2);
    type->wide = type->has_wide = bits == 64;
    type->is_double = type->wide && type->kind == SpvOpTypeFloat;
    type->is_signed = type->kind == SpvOpTypeInt && word(t, 3);
    if (type->kind == SpvOpTypeInt)
        type->width = bits == 8 ? WIDTH_INT8 : bits == 16 ? WIDTH_INT16 : WIDTH_WORD;
    else if (length_of(t->at) > 3)
        INVALID(t, "floats in another encoding than IEEE 754's are not supported");
    else
        type->width = bits == 16 ? WIDTH_HALF : WIDTH_WORD;
    type->has_narrow = type->width != WIDTH_WORD;
    t->has_narrow |= type->has_narrow;
    if (bits != 32 && !type->wide && !type->has_narrow)
        INVALID(t, "%u-bit %s are not supported", bits, type->kind == SpvOpTypeInt ? "integers" : "floats");
    type->scalars = 1 + type->wide;
    if (type->is_double)
        type->kind = SpvOpTypeInt;
}

static void sequence_type(Translator *t, Type *type, uint32_t length) {
    type->element = contain(t, type, 2);
    type->length = length;
    type->scalars = saturate_scalars((uint64_t)length * type->element->scalars);
    type->has_narrow = type->element->has_narrow;
    type->has_wide = type->element->has_wide;
}

static void vector_or_matrix_type(Translator *t, Type *type) {
    sequence_type(t, type, word(t, 3));
    SpvOp part = type->element->kind;
    bool of_numbers = part == SpvOpTypeBool || part == SpvOpTypeInt || part == SpvOpTypeFloat;
    bool of_columns =
        part == SpvOpTypeVector && (type->element->element->kind == SpvOpTypeFloat || type->element->is_double);
    if (type->length < 2 || type->length > MAX_VECTOR || !(type->kind == SpvOpTypeVector ? of_numbers : of_columns))
        INVALID(t, "a vector has 2 to 4 scalars, and a matrix 2 to 4 vectors of floats");
    type->wide = type->element->wide;
    type->is_double = type->element->is_double;
    type->width = type->element->width;
}

static void struct_type(Translator *t, Type *type) {
    type->length = length_of(t->at) - 2;
    type->members = JOB_NEW(t->job, Member, type->length);
    for (uint32_t n = 0; n < type->length; n++) {
        type->members[n] = (Member){contain(t, type, 2 + n), type->scalars};
        type->scalars = saturate_scalars((uint64_t)type->scalars + type->members[n].type->scalars);
        type->has_narrow |= type->members[n].type->has_narrow;
        type->has_wide |= type->members[n].type->has_wide;
    }
    for (InstructionList *item = vrs_module_id(&t->module, word(t, 1))->member_decorations; item; item = item->next) {
        if (item->words[2] >= type->length)
            INVALID(t, "member %u is decorated, but does not exist", item->words[2]);
        Member *member = &type->members[item->words[2]];
        if (!member->decorations)
            member->decorations = JOB_NEW(t->job, Decorations, 1);
        vrs_decorations_add(member->decorations, item->words + 3, length_of(item->words) - 3);
    }
}

static void pointer_type(Translator *t, Type *type) {
    type->storage = word(t, 2);
    type->scalars = POINTER_SCALARS;
    if (opcode_of(t->at) == SpvOpTypePointer)
        type->element = vrs_type(t, word(t, 3));
}

/* An image or a sampler is its descriptor, and a sampled image is one of each. */
static void image_type(Translator *t, Type *type) {
    type->element = contain(t, type, 2);
    type->scalars = type->kind == SpvOpTypeImage ? 1 : 2;
    if (type->kind == SpvOpTypeImage) {
        type->dim = word(t, 3);
        type->arrayed = word(t, 5);
    }
}

bool vrs_translate_type(Translator *t) {
    SpvOp op = opcode_of(t->at);
    switch (op) {
    case SpvOpTypeVoid:
    case SpvOpTypeFunction: declare(t, op); break;
    case SpvOpTypeBool:
    case SpvOpTypeSampler: declare(t, op)->scalars = 1; break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat: number_type(t, declare(t, op)); break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: vector_or_matrix_type(t, declare(t, op)); break;
    case SpvOpTypeArray: sequence_type(t, declare(t, op), vrs_constant_operand(t, 3)); break;
    case SpvOpTypeRuntimeArray: sequence_type(t, declare(t, op), 0); break;
    case SpvOpTypeStruct: struct_type(t, declare(t, op)); break;
    case SpvOpTypeForwardPointer:
    case SpvOpTypePointer: pointer_type(t, declare(t, SpvOpTypePointer)); break;
    case SpvOpTypeImage:
    case SpvOpTypeSampledImage: image_type(t, declare(t, op)); break;
    default: return false;
    }
    return true;
}

const Type *vrs_type_part(Translator *t, const Type *type, uint32_t index, uint32_t *first) {
    if (index >= type->length)
        INVALID(t, "index %u is outside a type of %u parts", index, type->length);
    if (type->kind == SpvOpTypeStruct) {
        *first = type->members[index].first;
        return type->members[index].type;
    }
    *first = saturate_scalars((uint64_t)index * type->element->scalars);
    return type->element;
}

static const Member *member_holding(const Type *type, uint32_t scalar) {
    uint32_t low = 0, high = type->length;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(type->members[middle].first <= scalar ? &low : &high) = middle;
    }
    return &type->members[low];
}

const Type *vrs_scalar_type(const Type *type, uint32_t scalar) {
    while (type->length && scalar < type->scalars) {
        if (type->kind == SpvOpTypeStruct) {
            const Member *member = member_holding(type, scalar);
            scalar -= member->first;
            type = member->type;
        } else {
            type = type->element;
            scalar %= type->scalars;
        }
    }
    return type;
}

bool vrs_scalar_is_float(const Type *type, uint32_t scalar) {
    return vrs_scalar_type(type, scalar)->kind == SpvOpTypeFloat;
}
