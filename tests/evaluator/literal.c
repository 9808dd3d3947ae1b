#include "literal.h"

#include "shader/spirv/translator.h"
#include "support/test.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <stdlib.h>

/* The translation that is under way. */
static struct {
    LiteralUnit made;
    Id **ids; /* tells one attempt from the next */
    bool is_nested;
} current;

static void translate_as_usual(Translator *t) {
    current.is_nested = true;
    vrs_translate_instruction(t);
    current.is_nested = false;
}

static const Id *id_at(Translator *t, uint32_t number) {
    return vrs_module_id(&t->module, number);
}

static bool is_relaxed(Translator *t, uint32_t number) {
    return is_decorated(id_at(t, number)->decorations, SpvDecorationRelaxedPrecision);
}

static bool is_numeric(const Type *type) {
    while (type->kind == SpvOpTypeVector || type->kind == SpvOpTypeMatrix || type->kind == SpvOpTypeArray)
        type = type->element;
    return type->kind == SpvOpTypeFloat || (type->kind == SpvOpTypeInt && !type->wide);
}

/* Gives a value of `type` whose scalars are calls with `args`, and then each one's scalar of `usual` if there is one.
 */
static Value make_calls(Translator *t, Literal literal, const Type *type, Node **args, uint32_t count, Node **usual) {
    const Type *scalar = vrs_scalar_type(type, 0);
    literal.width = scalar->width;
    literal.is_float = scalar->kind == SpvOpTypeFloat;
    literal.is_signed = scalar->is_signed;
    literal.is_checked = usual;
    LiteralUnit *made = &current.made;
    ck_assert_ptr_nonnull(made->literals = realloc(made->literals, (made->count + 1) * sizeof literal));
    made->literals[made->count] = literal;
    Value result = vrs_new_value(t, type);
    for (uint32_t n = 0; n < type->scalars; n++) {
        if (usual)
            args[count] = usual[n];
        result.scalars[n] = vrs_ir_call(t->ir, CALL_OPAQUE, n, made->count, count + !!usual, args);
    }
    made->count++;
    return result;
}

static Value unset_value(Translator *t, const Type *type) {
    return vrs_narrow(t, make_calls(t, (Literal){SpvOpUndef}, type, NULL, 0, NULL));
}

static Value relax(Translator *t, Value value) {
    return make_calls(t, (Literal){SpvOpCopyObject, .relaxed = true}, value.type, (Node *[1]){0}, 0, value.scalars);
}

/* Of an OpVariable or an OpUndef that has been translated. */
static void leave_unset(Translator *t, const uint32_t *at) {
    const Value value = id_at(t, at[2])->value;
    if (opcode_of(at) == SpvOpUndef && is_numeric(value.type))
        vrs_define(t, at[2], unset_value(t, value.type));
    if (opcode_of(at) == SpvOpVariable && length_of(at) == 4 && value.type && is_numeric(value.type->element) &&
        (at[3] == SpvStorageClassFunction || at[3] == SpvStorageClassPrivate || at[3] == SpvStorageClassOutput))
        vrs_store(t, value, unset_value(t, value.type->element));
}

static void leave_globals_unset(Translator *t) {
    current.ids = t->module.ids;
    for (const uint32_t *at = t->module.first; at < t->module.functions && !t->ir->region->parent; at += length_of(at))
        if (opcode_of(at) == SpvOpUndef || opcode_of(at) == SpvOpVariable)
            leave_unset(t, at);
}

/* ---- Memory ---- */

static bool is_chain(const uint32_t *definition) {
    return opcode_of(definition) == SpvOpAccessChain || opcode_of(definition) == SpvOpInBoundsAccessChain;
}

static bool points_to_relaxed(Translator *t, uint32_t pointer) {
    const uint32_t *chain = id_at(t, pointer)->definition;
    if (!is_chain(chain))
        return is_relaxed(t, pointer);
    const Type *base = vrs_value(t, chain[3]).type->element;
    if (base->kind == SpvOpTypeStruct && length_of(chain) > 4 &&
        is_decorated(base->members[vrs_value(t, chain[4]).scalars[0]->immediate].decorations,
                     SpvDecorationRelaxedPrecision))
        return true;
    return points_to_relaxed(t, chain[3]);
}

/* A load from outside an invocation's own array or vector becomes an OpVectorExtractDynamic of (length, index). */
static void check_index(Translator *t) {
    const uint32_t *chain = id_at(t, word(t, 3))->definition;
    const bool index_is_in_reach = id_at(t, word(t, 3))->block == id_at(t, word(t, 2))->block;
    if (!is_chain(chain) || length_of(chain) != 5 || !index_is_in_reach)
        return;
    const Type *pointer = vrs_value(t, chain[3]).type;
    Node *args[3] = {vrs_ir_constant(t->ir, pointer->element->length), vrs_value(t, chain[4]).scalars[0]};
    if (!is_constant(args[1]) &&
        (pointer->storage == SpvStorageClassFunction || pointer->storage == SpvStorageClassPrivate))
        define_result(t, make_calls(t, (Literal){SpvOpVectorExtractDynamic, .operand_count = 2, .sizes = {1, 1}},
                                    result_type(t), args, 2, operand(t, 2).scalars));
}

/* ---- Arithmetic ---- */

static bool is_computed_extended(enum GLSLstd450 op) {
    return (op >= GLSLstd450Round && op <= GLSLstd450InverseSqrt && op != GLSLstd450SAbs && op != GLSLstd450SSign) ||
           op == GLSLstd450FMin || op == GLSLstd450FMax || op == GLSLstd450FClamp ||
           (op >= GLSLstd450FMix && op <= GLSLstd450Fma) || op == GLSLstd450Ldexp || op == GLSLstd450PackHalf2x16 ||
           op == GLSLstd450PackUnorm4x8 || op == GLSLstd450UnpackUnorm4x8 || op == GLSLstd450UnpackHalf2x16 ||
           (op >= GLSLstd450Length && op <= GLSLstd450Refract);
}

/* Whether the device works the result out by itself. */
static bool is_computed(Translator *t, SpvOp op) {
    if (op == SpvOpExtInst)
        return is_computed_extended(word(t, 4));
    return (op >= SpvOpConvertFToU && op <= SpvOpConvertUToF) || op == SpvOpFConvert || op == SpvOpFNegate ||
           op == SpvOpFAdd || op == SpvOpFSub || op == SpvOpFMul || op == SpvOpFDiv ||
           (op >= SpvOpFRem && op <= SpvOpDot) || op == SpvOpIsNan || op == SpvOpIsInf ||
           (op >= SpvOpFOrdEqual && op <= SpvOpFUnordGreaterThanEqual) || (op >= SpvOpDPdx && op <= SpvOpFwidthCoarse);
}

/* Whether it is exact, but undefined for some operands. */
static bool is_checked(Translator *t, SpvOp op) {
    if (op == SpvOpExtInst)
        return word(t, 4) == GLSLstd450UClamp || word(t, 4) == GLSLstd450SClamp;
    return op == SpvOpUDiv || op == SpvOpSDiv || (op >= SpvOpUMod && op <= SpvOpSMod) ||
           (op >= SpvOpShiftRightLogical && op <= SpvOpShiftLeftLogical) ||
           (op >= SpvOpBitFieldInsert && op <= SpvOpBitFieldUExtract) || op == SpvOpVectorExtractDynamic;
}

/* Instructions on 64-bit integers are left as usual. */
static bool translate_arithmetic(Translator *t, SpvOp op) {
    const uint32_t first = op == SpvOpExtInst ? 5 : 3;
    const Type *leading = operand(t, first).type;
    Literal literal = {op,
                       op == SpvOpExtInst ? word(t, 4) : 0,
                       length_of(t->at) - first,
                       .rows = leading->kind == SpvOpTypeMatrix ? leading->element->length : 0,
                       .operand_width = leading->width,
                       .relaxed = is_relaxed(t, word(t, 2)),
                       .no_contraction = vrs_is_precise(t)};
    Node *args[LITERAL_OPERANDS * LITERAL_SCALARS + 1];
    uint32_t count = 0;
    for (uint32_t n = 0; n < literal.operand_count; n++) {
        const Value value = operand(t, first + n);
        if (value.type->wide || result_type(t)->wide)
            return false;
        literal.sizes[n] = value.type->scalars;
        memcpy(args + count, value.scalars, value.type->scalars * sizeof *args);
        count += value.type->scalars;
    }
    if (op == SpvOpVectorExtractDynamic) {
        args[1] = args[count - 1];
        args[0] = vrs_ir_constant(t->ir, literal.sizes[0]);
        literal.sizes[0] = 1;
        count = 2;
    }
    if (op >= SpvOpDPdx && op <= SpvOpFwidthCoarse)
        add_trait(t, VRS_SHADER_USES_QUADS);
    if (is_checked(t, op))
        translate_as_usual(t);
    define_result(
        t, make_calls(t, literal, result_type(t), args, count, is_checked(t, op) ? operand(t, 2).scalars : NULL));
    return true;
}

static bool intercept(Translator *t) {
    if (current.is_nested)
        return false;
    if (current.ids != t->module.ids)
        leave_globals_unset(t);
    const SpvOp op = opcode_of(t->at);
    if (op == SpvOpStore && is_numeric(operand(t, 2).type) && points_to_relaxed(t, word(t, 1))) {
        vrs_store(t, operand(t, 1), relax(t, operand(t, 2)));
        return true;
    }
    if ((is_computed(t, op) || is_checked(t, op)) && translate_arithmetic(t, op))
        return true;
    translate_as_usual(t);
    bool has_result, has_type;
    SpvHasResultAndType(op, &has_result, &has_type);
    if (op == SpvOpVariable || op == SpvOpUndef)
        leave_unset(t, t->at);
    if (!has_type || !is_numeric(result_type(t)))
        return true;
    if (op == SpvOpLoad)
        check_index(t);
    if (is_relaxed(t, word(t, 2)) || (op == SpvOpLoad && points_to_relaxed(t, word(t, 3))))
        define_result(t, relax(t, operand(t, 2)));
    return true;
}

LiteralUnit literal_unit_create(VrsProgramInfo info, uint64_t seed) {
    memset(&current, 0, sizeof current);
    VrsError error;
    info.intercept = intercept;
    current.made.unit = vrs_unit_create(&info, &error);
    ck_assert_msg(current.made.unit, "seed %lu: %s", seed, error.message);
    return current.made;
}

void literal_unit_destroy(LiteralUnit *unit) {
    vrs_unit_destroy(unit->unit);
    free(unit->literals);
}
