#include "device.h"

#include "base/util.h"
#include "image/texture.h"
#include "shader/eval/calls.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

/* One scalar of one instruction, in one invocation. */
typedef struct Step {
    Calculation c;
    const LiteralUnit *unit;
    const Group *group;
    const Invocation *self;
    const Node *call;
    const Literal *literal;
} Step;

uint32_t device_any_value(const Device *device, double key) {
    const uint32_t bits = device_choice(device, FREE_UNDEFINED, key);
    const uint32_t values[] = {
        0, 1, ALL_ONES, float_bits(INFINITY), float_bits(-1e30f), float_bits(bits * 0x1p-28f - 8), bits, bits >> 24};
    return values[bits / 3 % VRS_COUNT(values)];
}

/* The argument that has scalar n of an operand. A single scalar serves all. */
static uint32_t place_of(const Literal *literal, uint32_t operand, uint32_t n) {
    uint32_t first = 0;
    for (uint32_t k = 0; k < operand; k++)
        first += literal->sizes[k];
    return first + n % literal->sizes[operand];
}

static uint32_t bits_of(const Step *s, uint32_t operand, uint32_t n) {
    return operand_value(s->self, s->call, place_of(s->literal, operand, n));
}

static int32_t extend(uint32_t bits, Width width) {
    const uint32_t unused = 32 - width_bits(width);
    return (int32_t)(bits << unused) >> unused;
}

static double float_of(Step *s, uint32_t bits) {
    Calculation c = s->c;
    c.is_half = c.is_relaxed || s->literal->operand_width == WIDTH_HALF;
    const double x = legal_operand(&c, as_float(bits));
    s->c.is_undefined = c.is_undefined;
    return x;
}

/* ---- Derivatives ---- */

/* "Derivative Operations" need the whole quad. */
static bool is_quad_whole(const Group *group, const Invocation *self) {
    for (uint32_t corner = 0; corner < 4; corner++) {
        const Invocation *other = invocation_at(group, self->index / 4 * 4 + corner);
        if (!is_active(other) || other->killed)
            return false;
    }
    return true;
}

/* The invocation from which a difference along `axis`, 1 or 2, is taken. A coarse one only "should" use the first. */
static uint32_t difference_start(const Device *device, const Invocation *self, uint32_t axis, bool is_fine) {
    if (is_fine || device_chooses(device, FREE_DERIVATIVES, 0))
        return self->index & ~axis;
    return device_chooses(device, FREE_SECOND_ROW, 0) ? (self->index | 3) & ~axis : self->index & ~3u;
}

static double difference(Step *s, uint32_t argument, uint32_t axis, bool is_fine) {
    const uint32_t start = difference_start(s->c.device, s->self, axis, is_fine);
    double ends[2];
    for (uint32_t n = 0; n < 2; n++)
        ends[n] =
            legal_operand(&s->c, as_float(operand_value(invocation_at(s->group, start + n * axis), s->call, argument)));
    undefined_if(&s->c, FREE_UNDEFINED, !is_quad_whole(s->group, s->self));
    return legal_sum(&s->c, ends[1], -ends[0]);
}

/* The instructions come in threes: x, y and the width. */
static double derivative(Step *s) {
    const uint32_t which = (s->literal->op - SpvOpDPdx) % 3, n = s->call->detail;
    const bool is_fine = s->literal->op >= SpvOpDPdxFine && s->literal->op <= SpvOpFwidthFine;
    if (which < 2)
        return difference(s, n, which + 1, is_fine);
    return legal_sum(&s->c, fabs(difference(s, n, 1, is_fine)), fabs(difference(s, n, 2, is_fine)));
}

/* ---- Images. The filtering is the reference's own. ---- */

static void sample_with_own_derivatives(Step *s, const VrsTexture *texture, uint32_t results[4]) {
    VrsRow rows[IMAGE_OPERANDS], texel[4];
    const VrsRow *given[IMAGE_OPERANDS] = {0};
    for (uint32_t n = IMAGE_COORD; n < IMAGE_DX; n++) {
        if (s->call->args[n]) {
            given[n] = memset(&rows[n], 0, sizeof *rows);
            rows[n].u[0] = operand_value(s->self, s->call, n);
        }
    }
    for (uint32_t n = 0; n < 6; n++) {
        if (given[IMAGE_COORD + n % 3]) {
            given[IMAGE_DX + n] = memset(&rows[IMAGE_DX + n], 0, sizeof *rows);
            const float slope = (float)difference(s, IMAGE_COORD + n % 3, 1 + n / 3, false);
            rows[IMAGE_DX + n].u[0] =
                s->c.is_undefined ? device_any_value(s->c.device, s->self->index) : float_bits(slope);
        }
    }
    s->c.is_undefined &= is_free(s->c.device, FREE_DIVERGENT_LOOKUPS);
    const VrsLookup lookup = {.lanes = 1,
                              .coord = {given[IMAGE_COORD], given[IMAGE_COORD + 1], given[IMAGE_COORD + 2]},
                              .layer = given[IMAGE_LAYER],
                              .offset = {given[IMAGE_OFFSET], given[IMAGE_OFFSET + 1], given[IMAGE_OFFSET + 2]},
                              .dref = given[IMAGE_DREF],
                              .lod_source = VRS_LOD_GRADIENTS,
                              .lod = given[IMAGE_LOD],
                              .min_lod = given[IMAGE_MIN_LOD],
                              .dx = {given[IMAGE_DX], given[IMAGE_DX + 1], given[IMAGE_DX + 2]},
                              .dy = {given[IMAGE_DY], given[IMAGE_DY + 1], given[IMAGE_DY + 2]},
                              .result = {&texel[0], &texel[1], &texel[2], &texel[3]}};
    const VrsSampler *sampler =
        vrs_evaluate_descriptor(s->group, operand_value(s->self, s->call, IMAGE_SAMPLER)).sampler;
    vrs_texture_sample(VRS_ISA_SCALAR, texture, sampler, &lookup);
    for (uint32_t n = 0; n < 4; n++)
        results[n] = texel[n].u[0];
}

static bool fetches_outside(const Step *s, const VrsTexture *texture) {
    VrsRow level = {0}, size[4];
    level.u[0] = operand_value(s->self, s->call, IMAGE_LOD);
    vrs_texture_query_size(texture,
                           &(VrsLookup){.lanes = 1, .lod = &level, .result = {size, size + 1, size + 2, size + 3}});
    return level.u[0] >= vrs_texture_levels(texture) || operand_value(s->self, s->call, IMAGE_COORD) >= size[0].u[0] ||
           operand_value(s->self, s->call, IMAGE_COORD + 1) >= size[1].u[0];
}

static void revise_lookup(Step *s, uint32_t results[4]) {
    const VrsTexture *texture =
        vrs_evaluate_descriptor(s->group, operand_value(s->self, s->call, IMAGE_TEXTURE)).texture;
    if (s->call->op == CALL_FETCH)
        undefined_if(&s->c, FREE_UNDEFINED, fetches_outside(s, texture));
    else if (s->call->detail & IMAGE_IMPLICIT_LOD)
        sample_with_own_derivatives(s, texture, results);
    for (uint32_t n = 0; n < 4 && s->c.is_undefined; n++)
        results[n] = device_any_value(s->c.device, s->self->index + n);
}

/* ---- Integers and booleans ---- */

static bool is_undefined_for_integers(const Step *s) {
    const Literal *literal = s->literal;
    const Width width = literal->operand_width;
    uint32_t x[LITERAL_OPERANDS] = {0};
    for (uint32_t n = 0; n < literal->operand_count; n++)
        x[n] = bits_of(s, n, s->call->detail);
    const int32_t a = extend(x[0], width), b = extend(x[1], width);
    switch (literal->op) {
    case SpvOpUDiv:
    case SpvOpUMod: return !b;
    case SpvOpSDiv: return !b || (b == -1 && x[0] == 1u << (width_bits(width) - 1));
    case SpvOpSRem:
    case SpvOpSMod: return a < 0 || b <= 0; /* without maintenance8 */
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
    case SpvOpShiftLeftLogical: return x[1] >= width_bits(width);
    case SpvOpBitFieldInsert: return (uint64_t)x[2] + x[3] > width_bits(width);
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract: return (uint64_t)x[1] + x[2] > width_bits(width);
    case SpvOpVectorExtractDynamic: return x[1] >= x[0];
    case SpvOpExtInst: return literal->extended == GLSLstd450UClamp ? x[1] > x[2] : b > extend(x[2], width);
    default: return false;
    }
}

/* SPIR-V's "Relaxed Precision": such a value "can be truncated". */
static uint32_t checked_result(Step *s) {
    const uint32_t usual = operand_value(s->self, s->call, s->call->count - 1);
    undefined_if(&s->c, FREE_UNDEFINED, is_undefined_for_integers(s));
    if (!s->c.is_relaxed)
        return usual;
    if (s->literal->is_float)
        return float_bits((float)legal_rounding(&s->c, as_float(usual)));
    if (!is_free(s->c.device, FREE_RELAXED_INTEGERS))
        return usual;
    return s->literal->is_signed ? (uint32_t)(int16_t)usual : (uint16_t)usual;
}

/* The instructions come in pairs, ordered and unordered. */
static bool compare(SpvOp op, double x, double y) {
    const bool outcomes[] = {x == y, islessgreater(x, y), (x < y), (x > y), x <= y, x >= y};
    return isunordered(x, y) ? (op - SpvOpFOrdEqual) % 2 : outcomes[(op - SpvOpFOrdEqual) / 2];
}

static uint32_t to_integer(Step *s, double x) {
    const bool is_signed = s->literal->op == SpvOpConvertFToS;
    const double end = ldexp(1, (int)width_bits(s->literal->width) - is_signed), start = is_signed ? -end : 0;
    undefined_if(&s->c, FREE_UNDEFINED, !(trunc(x) >= start && x < end));
    return isnan(x) ? 0 : (uint32_t)(int64_t)fmin(fmax(x, start), end - 1);
}

static uint32_t pack_halves(Step *s) {
    uint32_t packed = 0;
    for (uint32_t n = 0; n < 2; n++) {
        Calculation half = {s->c.device, .is_half = true};
        const float rounded = (float)legal_rounding(&half, float_of(s, bits_of(s, 0, n)));
        packed |= vrs_evaluate_op(VRS_OP_TO_HALF, WIDTH_WORD, float_bits(rounded), 0, 0) << 16 * n;
        s->c.is_undefined |= half.is_undefined;
    }
    return packed;
}

static uint32_t pack_bytes(Step *s) {
    uint32_t packed = 0;
    for (uint32_t n = 0; n < 4; n++) {
        const double scaled = legal_rounding(&s->c, fmin(fmax(float_of(s, bits_of(s, 0, n)), 0), 1) * UINT8_MAX);
        const Operands operands = {{{scaled}}, &(Literal){SpvOpExtInst, GLSLstd450Round}};
        packed |= (uint32_t)legal_result(&s->c, &operands) << 8 * n;
    }
    return packed;
}

static uint32_t integer_result(Step *s) {
    const SpvOp op = s->literal->op;
    if (op == SpvOpExtInst)
        return s->literal->extended == GLSLstd450PackHalf2x16 ? pack_halves(s) : pack_bytes(s);
    const double x = float_of(s, bits_of(s, 0, s->call->detail));
    if (op == SpvOpConvertFToU || op == SpvOpConvertFToS)
        return to_integer(s, x);
    const bool holds = op == SpvOpIsNan   ? isnan(x)
                       : op == SpvOpIsInf ? isinf(x)
                                          : compare(op, x, float_of(s, bits_of(s, 1, s->call->detail)));
    const bool lies = s->c.is_undefined && device_choice(s->c.device, FREE_UNDEFINED, s->self->index) % 2;
    s->c.is_undefined = false;
    return truth(holds != lies);
}

/* ---- Floats ---- */

/* If the operand is a product that may be fused into this sum, gives it unrounded. */
static void fuse(const Step *s, uint32_t operand, double *value) {
    const Node *source = s->call->args[place_of(s->literal, operand, s->call->detail)];
    source = is_op(source, VRS_OP_ROUND_HALF) ? source->args[0] : source;
    const Literal *product = is_call(source, CALL_OPAQUE) ? &s->unit->literals[source->immediate] : NULL;
    if (!product || (product->op != SpvOpFMul && product->op != SpvOpVectorTimesScalar) || product->no_contraction ||
        s->literal->no_contraction || !device_chooses(s->c.device, FREE_FUSING, s->call->origin))
        return;
    const double exact = (double)as_float(operand_value(s->self, source, place_of(product, 0, source->detail))) *
                         as_float(operand_value(s->self, source, place_of(product, 1, source->detail)));
    *value = isfinite(exact) ? exact : *value;
}

static bool works_on_whole_vectors(const Literal *literal) {
    return (literal->op >= SpvOpVectorTimesMatrix && literal->op <= SpvOpDot) ||
           (literal->extended >= GLSLstd450Length && literal->extended <= GLSLstd450Refract);
}

/* Whether scalar n of the result is made from scalar k of the operand. */
static bool is_used(const Literal *literal, uint32_t n, uint32_t operand, uint32_t k) {
    if (literal->extended == GLSLstd450FaceForward)
        return operand > 0 || k == n;
    if (literal->op < SpvOpVectorTimesMatrix || literal->op > SpvOpMatrixTimesMatrix)
        return literal->extended != GLSLstd450Cross || k != n;
    const uint32_t rows = literal->rows ? literal->rows : 1, inner = literal->sizes[0] / rows;
    return operand == 0 ? k % rows == n % rows : k / inner == n / rows;
}

static double float_result(Step *s) {
    const Literal *literal = s->literal;
    const uint32_t n = s->call->detail, first = bits_of(s, 0, n);
    if (literal->op >= SpvOpDPdx)
        return derivative(s);
    if (literal->op == SpvOpConvertSToF || literal->op == SpvOpConvertUToF)
        return legal_rounding(&s->c,
                              literal->op == SpvOpConvertUToF ? (double)first : extend(first, literal->operand_width));
    if (literal->extended == GLSLstd450UnpackHalf2x16) {
        const uint32_t bits = vrs_evaluate_op(VRS_OP_FROM_HALF, WIDTH_WORD, first >> 16 * n & UINT16_MAX, 0, 0);
        s->c.is_half = true;
        return legal_operand(&s->c, as_float(bits));
    }
    if (literal->extended == GLSLstd450UnpackUnorm4x8)
        return legal_result(&s->c, &(Operands){{{first >> 8 * n & UINT8_MAX}, {UINT8_MAX}}, &(Literal){SpvOpFDiv}});
    Operands operands = {.literal = literal, .n = n};
    const bool is_whole = works_on_whole_vectors(literal);
    for (uint32_t operand = 0; operand < literal->operand_count; operand++) {
        const bool is_exponent = literal->extended == GLSLstd450Ldexp && operand == 1;
        for (uint32_t k = is_whole ? 0 : n; k < (is_whole ? literal->sizes[operand] : n + 1); k++)
            operands.at[operand][k] = !is_used(literal, n, operand, k) ? 0
                                      : is_exponent                    ? (int32_t)bits_of(s, operand, k)
                                                                       : float_of(s, bits_of(s, operand, k));
        if (literal->op == SpvOpFAdd || literal->op == SpvOpFSub)
            fuse(s, operand, &operands.at[operand][n]);
    }
    return legal_result(&s->c, &operands);
}

/* Whether it only compares, picks or cuts off its operands. */
static bool needs_no_rounding(const Literal *literal) {
    const uint32_t op = literal->extended;
    return !literal->is_float || literal->op == SpvOpFNegate || (op >= GLSLstd450Round && op <= GLSLstd450Fract) ||
           (op >= GLSLstd450FMin && op <= GLSLstd450FClamp) || op == GLSLstd450Step;
}

uint32_t device_revise(const Device *device, const LiteralUnit *unit, const Group *group, Invocation *self,
                       const Node *call, uint32_t value) {
    Step s = {{device}, unit, group, self, call};
    if (call->op == CALL_SAMPLE || call->op == CALL_FETCH) {
        revise_lookup(&s, self->results);
        return self->results[0];
    }
    if (call->op != CALL_OPAQUE)
        return value;
    s.literal = &unit->literals[call->immediate];
    /* Three quarters of the instructions, so that whole chains often are. */
    s.c.is_relaxed =
        s.literal->relaxed && is_free(device, FREE_RELAXING) && device_choice(device, FREE_RELAXING, call->origin) % 4;
    s.c.is_half = s.c.is_relaxed || s.literal->width == WIDTH_HALF;
    s.c.keeps_denormals = needs_no_rounding(s.literal) && !s.c.is_half && !is_free(device, FREE_EXACT_FLUSHING);
    if (s.literal->op == SpvOpUndef)
        undefined_if(&s.c, FREE_UNDEFINED, true);
    else if (s.literal->is_checked)
        value = checked_result(&s);
    else
        value = s.literal->is_float ? float_bits((float)float_result(&s)) : integer_result(&s);
    return s.c.is_undefined ? device_any_value(device, call->id * VRS_LANES + self->index) : value;
}
