/* Vectors times scalars. Where a vector is scaled several times, the scalars are multiplied together first, which saves
 * work in each component. Vulkan lets operations be rearranged so unless they have NoContraction. Halves are left
 * alone, as a product of their scalars may well overflow. */
#include "shader/spirv/translator.h"

enum { FEWEST_COMPONENTS = 3 };

/* A vector as `parts` times `scale`. Either may be absent, and is then one. */
typedef struct Scaled {
    Node *parts[MAX_VECTOR];
    Node *scale;
} Scaled;

static bool is_splat(Value vector) {
    for (uint32_t n = 1; n < vector.type->scalars; n++)
        if (vector.scalars[n] != vector.scalars[0])
            return false;
    return true;
}

static Node *other_factor(const Node *product, const Node *factor) {
    if (!is_op(product, VRS_OP_FMUL) || product->immediate || product->width != WIDTH_WORD)
        return NULL;
    return product->args[1] == factor ? product->args[0] : product->args[0] == factor ? product->args[1] : NULL;
}

static Scaled take_apart(Translator *t, Value vector, uint32_t count, bool find_scale) {
    if (vector.type->scalars && is_splat(vector))
        return (Scaled){.scale = vector.scalars[0]};
    Node **scalars = scalars_of(t, vector, 0, count);
    for (uint32_t side = 2; find_scale && is_op(scalars[0], VRS_OP_FMUL) && side--;) {
        Scaled found = {.scale = scalars[0]->args[side]};
        uint32_t n = 0;
        while (n < count && (found.parts[n] = other_factor(scalars[n], found.scale)))
            n++;
        if (n == count)
            return found;
    }
    Scaled whole = {0};
    memcpy(whole.parts, scalars, count * sizeof *scalars);
    return whole;
}

static Node *times(Ir *ir, Node *a, Node *b) {
    return a && b ? OP2(FMUL, a, b) : a ? a : b;
}

/* Only the result of the arithmetic just before is taken apart: any other is likely to be needed as it is. */
static Scaled factor_operand(Translator *t, uint32_t index, uint32_t count) {
    SpvOp source = opcode_of(vrs_module_id(&t->module, word(t, index))->definition);
    return take_apart(t, operand(t, index), count,
                      source == SpvOpFMul || source == SpvOpFDiv || source == SpvOpVectorTimesScalar);
}

static void multiply(Translator *t, Scaled a, Scaled b, uint32_t count) {
    Ir *ir = t->ir;
    Node *scale = times(ir, a.scale, b.scale), *product[MAX_VECTOR];
    for (uint32_t n = 0; n < count; n++)
        product[n] = times(ir, times(ir, a.parts[n], b.parts[n]), scale);
    vrs_define_from(t, product, count);
}

/* Divisions by one value become products with its reciprocal, as on GPUs. */
static bool divide(Translator *t, uint32_t count) {
    Ir *ir = t->ir;
    Scaled divisor = take_apart(t, operand(t, 4), count, false);
    if (!divisor.scale || (is_constant(divisor.scale) && !vrs_ir_has_reciprocal(divisor.scale)))
        return false;
    Scaled dividend = factor_operand(t, 3, count);
    dividend.scale = OP2(FDIV, dividend.scale ? dividend.scale : REAL(1), divisor.scale);
    multiply(t, dividend, (Scaled){0}, count);
    return true;
}

/* A direction that was just normalized is often needed for nothing but its dot products. Which operand that is depends
 * on the rest of the shader, so the stages whose positions must be invariant do without this. */
static bool dot(Translator *t, uint32_t count) {
    Ir *ir = t->ir;
    Value a = operand(t, 3), b = operand(t, 4);
    bool a_is_newer = scalar_of(t, a, 0)->id > scalar_of(t, b, 0)->id;
    Scaled newer = take_apart(t, a_is_newer ? a : b, count, true);
    if (!is_stage(t, VK_SHADER_STAGE_FRAGMENT_BIT) || !newer.scale || !newer.parts[0] || a.scalars[0] == b.scalars[0] ||
        newer.parts[0]->rate <= RATE_DRAW)
        return false;
    Node *sum = vrs_dot(t, scalars_of(t, a_is_newer ? b : a, 0, count), 1, newer.parts, count);
    vrs_define_from(t, (Node *[]){OP2(FMUL, sum, newer.scale)}, 1);
    return true;
}

bool vrs_translate_scaling(Translator *t) {
    SpvOp op = opcode_of(t->at);
    if (op != SpvOpFMul && op != SpvOpVectorTimesScalar && op != SpvOpFDiv && op != SpvOpDot)
        return false;
    uint32_t count = operand(t, 3).type->scalars;
    if (t->ir->as_written || count < FEWEST_COMPONENTS || count > MAX_VECTOR || vrs_is_precise(t) ||
        result_type(t)->width == WIDTH_HALF)
        return false;
    if (op == SpvOpFDiv || op == SpvOpDot)
        return op == SpvOpDot ? dot(t, count) : divide(t, count);
    multiply(t, factor_operand(t, 3, count), factor_operand(t, 4, count), count);
    return true;
}
