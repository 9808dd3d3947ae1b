/* Each operation of the shader as steps. The results are those of simd/shader_ops.h, but for the bits of a NaN. */
#include "shader/jit/x86/block.h"

#include "shader/ir/unit.h"

#include <stdlib.h>

/* Room for the longest operation and a test. */
enum { SPARE_STEPS = 32 * MAX_GROUP_VECTORS };
enum { EQUAL = 0, LESS = 1, LESS_OR_EQUAL = 2 };     /* predicates */
enum { TO_NEAREST = 8, DOWNWARD = 9, TO_ZERO = 11 }; /* roundings that raise no exception */
enum { MASK_WORD_LANES = 16, SIGN_BIT = 31 };

/* ---- The pool: these, and then the program's own constants ---- */

// clang-format off
#define CONSTANTS(X)                                                                                                   \
    X(ZERO, 0) X(ONES, UINT32_MAX) X(SIGN, 0x80000000) X(MAGNITUDE, 0x7fffffff) X(QUIET_NAN, 0x7fc00000)               \
    X(SHIFT_MASK, 31) X(LOW_HALF, 0xffff) X(BIAS, 127) X(TWO_TO_16, 0x47800000) X(TWO_TO_31, 0x4f000000)               \
    X(FIRST_LANES_TO_SIGN, SIGN_BIT - element) X(LATER_LANES_TO_SIGN, SIGN_BIT - 8 - element)
// clang-format on

#define ENUMERATOR(name, bits) POOL_##name,
enum { CONSTANTS(ENUMERATOR) POOL_PROGRAM };

void *vrs_x86_make_pool(const VrsProgram *program) {
    const uint32_t bytes = row_vector_bytes(program), count = POOL_PROGRAM + program->constant_scalars;
    const uint32_t elements = bytes / sizeof(uint32_t);
    uint32_t *pool = aligned_alloc(bytes, count * bytes);
    for (uint32_t element = 0; pool && element < elements; element++) {
#define BITS(name, bits) bits,
        const uint32_t fixed[] = {CONSTANTS(BITS)};
        for (uint32_t n = 0; n < count; n++)
            pool[n * elements + element] = n < POOL_PROGRAM ? fixed[n] : program->constants[n - POOL_PROGRAM];
    }
    return pool;
}

/* ---- Values ---- */

static uint16_t add_vector(Block *block, Place place, uint32_t offset) {
    VRS_ASSERT(block->vector_count < MAX_BLOCK_VECTORS);
    block->vectors[block->vector_count] = (Vector){place, place != PLACE_NONE, .offset = offset};
    return block->vector_count++;
}

static Value repeated(uint16_t vector) {
    Value value;
    for (uint32_t n = 0; n < MAX_GROUP_VECTORS; n++)
        value.parts[n] = vector;
    return value;
}

static Value from_pool(Block *block, uint32_t number) {
    return repeated(add_vector(block, PLACE_POOL, number * row_vector_bytes(block->program)));
}

static bool is_constant_scalar(const Block *block, Operand operand) {
    return operand >= OPERAND_SCALAR + RESERVED_SCALARS && operand < OPERAND_SCALAR + block->program->constant_scalars;
}

static Binding *binding_of(Block *block, Operand operand) {
    return operand < OPERAND_SCALAR ? &block->rows[operand] : &block->scalars[operand - OPERAND_SCALAR];
}

static Vector home_of(const Block *block, Operand operand, uint32_t part) {
    if (operand < OPERAND_SCALAR)
        return (Vector){PLACE_ROW, .offset = operand * sizeof(VrsRow) + part * block->vector_bytes};
    return (Vector){PLACE_SCALAR, .offset = (operand - OPERAND_SCALAR) * sizeof(uint32_t)};
}

static Value read_operand(Block *block, Operand operand, bool for_the_last_time) {
    Binding *binding = binding_of(block, operand);
    if (binding->block != block->number && is_constant_scalar(block, operand)) {
        binding->value = from_pool(block, POOL_PROGRAM + operand - OPERAND_SCALAR);
    } else if (binding->block != block->number) {
        for (uint32_t n = 0; n < block->parts; n++) {
            const Vector home = home_of(block, operand, n);
            binding->value.parts[n] =
                n && home.place == PLACE_SCALAR ? binding->value.parts[0] : add_vector(block, home.place, home.offset);
        }
    }
    binding->block = block->number;
    for (uint32_t n = 0; for_the_last_time && n < block->parts; n++)
        block->vectors[binding->value.parts[n]].outlives = false;
    return binding->value;
}

/* `value` was just made. */
static void write_result(Block *block, Operand result, Value value) {
    *binding_of(block, result) = (Binding){block->number, value};
    for (uint32_t n = 0; n < block->parts; n++) {
        block->vectors[value.parts[n]] = home_of(block, result, n);
        block->vectors[value.parts[n]].outlives = true;
    }
}

static Value add_steps(Block *block, Shape shape, ZydisMnemonic mnemonic, uint8_t number, Value a, Value b, Value c) {
    Value result = {0};
    for (uint32_t n = 0; n < block->parts; n++) {
        VRS_ASSERT(block->step_count < MAX_BLOCK_STEPS);
        result.parts[n] = shape == SHAPE_TEST ? NO_VECTOR : add_vector(block, PLACE_NONE, 0);
        block->steps[block->step_count++] = (Step){mnemonic,
                                                   shape,
                                                   shape == SHAPE_TEST ? n * block->vector_bytes / 4 : number,
                                                   result.parts[n],
                                                   {a.parts[n], b.parts[n], c.parts[n]}};
    }
    return result;
}

/* Each needs `block` in scope. */
#define NONE ((Value){0})
#define STEP(shape, name, number, a, b, c) add_steps(block, SHAPE_##shape, ZYDIS_MNEMONIC_##name, number, a, b, c)
#define UNARY(name, a) STEP(UNARY, name, 0, a, NONE, NONE)
#define UNARY_WITH(name, a, number) STEP(UNARY_WITH, name, number, a, NONE, NONE)
#define SHIFT(name, a, count) STEP(SHIFT, name, count, a, NONE, NONE)
#define BINARY(name, a, b) STEP(BINARY, name, 0, a, b, NONE)
#define COMMUTING(name, a, b) STEP(COMMUTING, name, 0, a, b, NONE)
#define COMPARE(name, a, b) STEP(COMPARE, name, 0, a, b, NONE)
#define COMPARE_FLOATS(a, predicate, b) STEP(COMPARE_WITH, VCMPPS, predicate, a, b, NONE)
#define FUSED(name, a, b, c) STEP(FUSED, name, 0, a, b, c)
#define SELECT(a, b, c) STEP(SELECT, VBLENDVPS, 0, a, b, c)
#define ROUND_HALF(a) STEP(THROUGH_HALF, VCVTPH2PS, 0, a, NONE, NONE)
#define CONSTANT(name) from_pool(block, POOL_##name)

/* ---- Arithmetic ---- */

static Value canonical(Block *block, Value a) {
    return SELECT(COMPARE_FLOATS(a, EQUAL, a), a, CONSTANT(QUIET_NAN));
}

/* The processor gives the least integer for all that does not fit. */
static Value truncate_saturating(Block *block, Value a) {
    const Value too_large = COMPARE_FLOATS(CONSTANT(TWO_TO_31), LESS_OR_EQUAL, a);
    return COMMUTING(VXORPS, UNARY(VCVTTPS2DQ, a), too_large);
}

static Value to_unsigned(Block *block, Value a) {
    const Value high = COMPARE_FLOATS(CONSTANT(TWO_TO_31), LESS_OR_EQUAL, a);
    const Value fitting = BINARY(VSUBPS, a, COMMUTING(VANDPS, high, CONSTANT(TWO_TO_31)));
    const Value low = truncate_saturating(block, BINARY(VMAXPS, fitting, CONSTANT(ZERO)));
    return COMMUTING(VORPS, low, SHIFT(VPSLLD, high, SIGN_BIT));
}

static Value from_unsigned(Block *block, Value a) {
    const Value high = UNARY(VCVTDQ2PS, SHIFT(VPSRLD, a, 16));
    return FUSED(VFMADD231PS, high, CONSTANT(TWO_TO_16), UNARY(VCVTDQ2PS, COMMUTING(VANDPS, a, CONSTANT(LOW_HALF))));
}

static Value top_bit(Block *block, Value a) {
    const uint8_t fraction_bits = 23;
    const Value real = from_unsigned(block, BINARY(VANDNPS, SHIFT(VPSRLD, a, 1), a));
    return COMMUTING(VPMAXSD, BINARY(VPSUBD, SHIFT(VPSRLD, real, fraction_bits), CONSTANT(BIAS)), CONSTANT(ONES));
}

static Value shift(Block *block, ZydisMnemonic by_immediate, ZydisMnemonic by_vector, Value a, Value b, Operand count) {
    if (is_constant_scalar(block, count))
        return add_steps(block, SHAPE_SHIFT, by_immediate, block->program->constants[count - OPERAND_SCALAR] & SIGN_BIT,
                         a, NONE, NONE);
    return add_steps(block, SHAPE_BINARY, by_vector, 0, a, COMMUTING(VANDPS, b, CONSTANT(SHIFT_MASK)), NONE);
}

static Value prefer_number(Block *block, ZydisMnemonic mnemonic, Value a, Value b) {
    const Value chosen = add_steps(block, SHAPE_BINARY, mnemonic, 0, a, b, NONE);
    return SELECT(COMPARE_FLOATS(b, EQUAL, b), chosen, a);
}

/* Gives NONE, and adds no step, for the long operations. Their handlers work on all vectors of a row at once, which
 * hides more latency than a group could. */
static Value compute(Block *block, VrsOpcode op, const Value values[3], Operand second) {
    const Value a = values[0], b = values[1], c = values[2];
    switch (op) {
    case VRS_OP_FADD: return COMMUTING(VADDPS, a, b);
    case VRS_OP_FSUB: return BINARY(VSUBPS, a, b);
    case VRS_OP_FMUL: return COMMUTING(VMULPS, a, b);
    case VRS_OP_FDIV: return BINARY(VDIVPS, a, b);
    case VRS_OP_FMA: return FUSED(VFMADD231PS, a, b, c);
    case VRS_OP_FMS: return FUSED(VFMSUB231PS, a, b, c);
    case VRS_OP_FNMA: return FUSED(VFNMADD231PS, a, b, c);
    case VRS_OP_SQUARE: return COMMUTING(VMULPS, a, a);
    case VRS_OP_SQUARE_ADD: return FUSED(VFMADD231PS, a, a, b);
    case VRS_OP_FNEG: return COMMUTING(VXORPS, a, CONSTANT(SIGN));
    case VRS_OP_FABS: return COMMUTING(VANDPS, a, CONSTANT(MAGNITUDE));
    case VRS_OP_FMIN: return BINARY(VMINPS, a, b);
    case VRS_OP_FMAX: return BINARY(VMAXPS, a, b);
    case VRS_OP_CLAMP: return BINARY(VMINPS, BINARY(VMAXPS, a, b), c);
    case VRS_OP_NMIN: return prefer_number(block, ZYDIS_MNEMONIC_VMINPS, a, b);
    case VRS_OP_NMAX: return prefer_number(block, ZYDIS_MNEMONIC_VMAXPS, a, b);
    case VRS_OP_SQRT: return UNARY(VSQRTPS, a);
    case VRS_OP_FLOOR: return UNARY_WITH(VROUNDPS, a, DOWNWARD);
    case VRS_OP_FRACT: return BINARY(VSUBPS, a, UNARY_WITH(VROUNDPS, a, DOWNWARD));
    case VRS_OP_ROUND: return UNARY_WITH(VROUNDPS, a, TO_NEAREST);
    case VRS_OP_TRUNC: return UNARY_WITH(VROUNDPS, a, TO_ZERO);
    case VRS_OP_HALF_DIV: return ROUND_HALF(BINARY(VDIVPS, a, b));
    case VRS_OP_HALF_SQRT: return ROUND_HALF(UNARY(VSQRTPS, a));
    case VRS_OP_ROUND_HALF: return ROUND_HALF(a);
    case VRS_OP_COPY: return STEP(COPY, VMOVAPS, 0, a, NONE, NONE);
    case VRS_OP_SELECT: return SELECT(a, b, c);
    case VRS_OP_CANONICAL: return canonical(block, a);
    case VRS_OP_FEQ: return COMPARE_FLOATS(a, EQUAL, b);
    case VRS_OP_FLT: return COMPARE_FLOATS(a, LESS, b);
    case VRS_OP_FLE: return COMPARE_FLOATS(a, LESS_OR_EQUAL, b);
    case VRS_OP_IEQ: return COMPARE(VPCMPEQD, a, b);
    case VRS_OP_ILT: return COMPARE(VPCMPGTD, b, a);
    case VRS_OP_ULT: {
        const Value signed_a = COMMUTING(VXORPS, a, CONSTANT(SIGN));
        return COMPARE(VPCMPGTD, COMMUTING(VXORPS, b, CONSTANT(SIGN)), signed_a);
    }
    case VRS_OP_IADD: return COMMUTING(VPADDD, a, b);
    case VRS_OP_ISUB: return BINARY(VPSUBD, a, b);
    case VRS_OP_IMUL: return COMMUTING(VPMULLD, a, b);
    case VRS_OP_IMIN: return COMMUTING(VPMINSD, a, b);
    case VRS_OP_IMAX: return COMMUTING(VPMAXSD, a, b);
    case VRS_OP_UMIN: return COMMUTING(VPMINUD, a, b);
    case VRS_OP_UMAX: return COMMUTING(VPMAXUD, a, b);
    case VRS_OP_AND: return COMMUTING(VANDPS, a, b);
    case VRS_OP_OR: return COMMUTING(VORPS, a, b);
    case VRS_OP_XOR: return COMMUTING(VXORPS, a, b);
    case VRS_OP_NOT: return COMMUTING(VXORPS, a, CONSTANT(ONES));
    case VRS_OP_SHL: return shift(block, ZYDIS_MNEMONIC_VPSLLD, ZYDIS_MNEMONIC_VPSLLVD, a, b, second);
    case VRS_OP_SHR: return shift(block, ZYDIS_MNEMONIC_VPSRLD, ZYDIS_MNEMONIC_VPSRLVD, a, b, second);
    case VRS_OP_SAR: return shift(block, ZYDIS_MNEMONIC_VPSRAD, ZYDIS_MNEMONIC_VPSRAVD, a, b, second);
    case VRS_OP_TOP_BIT: return top_bit(block, a);
    case VRS_OP_TO_INT: {
        const Value is_number = COMPARE_FLOATS(a, EQUAL, a);
        return COMMUTING(VANDPS, truncate_saturating(block, a), is_number);
    }
    case VRS_OP_TO_UINT: return to_unsigned(block, a);
    case VRS_OP_FROM_INT: return UNARY(VCVTDQ2PS, a);
    case VRS_OP_FROM_UINT: return from_unsigned(block, a);
    case VRS_OP_TO_HALF: return STEP(THROUGH_HALF, VPMOVZXWD, 0, canonical(block, a), NONE, NONE);
    case VRS_OP_FROM_HALF:
        return canonical(block, STEP(FROM_HALF, VCVTPH2PS, 0, COMMUTING(VANDPS, a, CONSTANT(LOW_HALF)), NONE, NONE));
    default: return NONE;
    }
}

static bool add_operation(Block *block, VrsOpcode op, const Operand operands[3], uint32_t last_reads, Operand result) {
    Value values[3] = {0};
    for (uint32_t n = 0; n < operand_count(op); n++)
        values[n] = read_operand(block, operands[n], false);
    const Value value = compute(block, op, values, operands[1]);
    if (value.parts[0] == NO_VECTOR)
        return false;
    for (uint32_t n = 0; n < operand_count(op); n++)
        read_operand(block, operands[n], last_reads >> n & 1);
    write_result(block, result, value);
    return true;
}

/* ---- Between lanes ---- */

static Value mask_words(Block *block, size_t offset) {
    Value words = {0};
    for (uint32_t n = 0; n < block->parts; n++)
        words.parts[n] = add_vector(block, PLACE_MASK, offset + n * block->vector_bytes / ZMM_BYTES * sizeof(uint16_t));
    return words;
}

/* Moves each lane's bit to its sign. */
static Value spread_mask(Block *block, Value words) {
    Value counts = CONSTANT(FIRST_LANES_TO_SIGN);
    for (uint32_t n = 1; block->vector_bytes == YMM_BYTES && n < block->parts; n += 2)
        counts.parts[n] = CONSTANT(LATER_LANES_TO_SIGN).parts[0];
    return BINARY(VPSLLVD, words, counts);
}

static Value active_only(Block *block, Value value) {
    const Value alive = BINARY(VANDNPS, mask_words(block, offsetof(VrsMachine, killed)),
                               mask_words(block, offsetof(VrsMachine, active)));
    return SELECT(spread_mask(block, alive), value, CONSTANT(ZERO));
}

#define QUAD(a, b, c, d) ((a) | (b) << 2 | (c) << 4 | (d) << 6)

static Value differentiate(Block *block, Value value, uint32_t detail) {
    static const uint8_t lanes[2][2][2] = {
        {{QUAD(1, 1, 1, 1), QUAD(0, 0, 0, 0)}, {QUAD(2, 2, 2, 2), QUAD(0, 0, 0, 0)}},
        {{QUAD(1, 1, 3, 3), QUAD(0, 0, 2, 2)}, {QUAD(2, 3, 2, 3), QUAD(0, 1, 0, 1)}}};
    if (!(detail & (DERIVATIVE_FINE | DERIVATIVE_COARSE))) {
        const Value coarse = differentiate(block, value, detail | DERIVATIVE_COARSE);
        const Value fine = differentiate(block, value, detail | DERIVATIVE_FINE);
        return SELECT(mask_words(block, offsetof(Run, fine_derivatives)), fine, coarse);
    }
    const uint8_t *pair = lanes[(detail & DERIVATIVE_FINE) != 0][detail & DERIVATIVE_Y];
    const Value from = UNARY_WITH(VPERMILPS, value, pair[1]);
    return BINARY(VSUBPS, UNARY_WITH(VPERMILPS, value, pair[0]), from);
}

static bool add_call(Block *block, const Call *call, bool last_read) {
    if (call->kind != CALL_DERIVATIVE && call->kind != CALL_ACTIVE_ONLY)
        return false;
    const Value value = read_operand(block, call->operands[0], last_read);
    write_result(block, call->results[0],
                 call->kind == CALL_DERIVATIVE ? differentiate(block, value, call->detail) : active_only(block, value));
    return true;
}

/* ---- Blocks ---- */

static Operand operand_of(const VrsInstruction *instruction, uint32_t index) {
    return instruction->operands[index] | (instruction->form >> index & 1 ? OPERAND_SCALAR : 0);
}

static void add_move(Block *block, const VrsInstruction *move) {
    if (block->leaving.parts[0] == NO_VECTOR)
        block->leaving = spread_mask(block, mask_words(block, offsetof(VrsMachine, leaving)));
    const Value value = read_operand(block, operand_of(move, 0), move->last_reads);
    write_result(block, move->result, SELECT(block->leaving, value, read_operand(block, move->result, false)));
}

/* Four vectors leave registers for few values, and skip fewer lanes. They pay where results are rounded to halves,
 * which takes three times as long as making them. */
static uint32_t choose_parts(const VrsInstruction *first) {
    const uint32_t lookahead = 32, operations_per_rounding = 4;
    uint32_t count = 0, roundings = 0;
    for (; count < lookahead && first[count].control == VRS_CONTROL_NONE; count++)
        roundings += first[count].op == VRS_OP_ROUND_HALF;
    return roundings * operations_per_rounding > count ? MAX_GROUP_VECTORS : 2;
}

static bool is_full(const Block *block) {
    return block->step_count > MAX_BLOCK_STEPS - SPARE_STEPS;
}

void vrs_block_begin(Block *block, bool of_scalars) {
    block->number++;
    block->of_scalars = of_scalars;
    block->vector_bytes = of_scalars ? XMM_BYTES : row_vector_bytes(block->program);
    block->parts = 1;
    block->tests = false;
    block->leaving = NONE;
    block->step_count = 0;
    block->vector_count = NO_VECTOR + 1;
}

bool vrs_block_add_instruction(Block *block, const VrsInstruction *instruction) {
    if (is_full(block))
        return false;
    if (!block->step_count)
        block->parts = choose_parts(instruction);
    const Operand operands[] = {operand_of(instruction, 0), operand_of(instruction, 1), operand_of(instruction, 2)};
    switch (instruction->control) {
    case VRS_CONTROL_NONE:
        return add_operation(block, instruction->op, operands, instruction->last_reads, instruction->result);
    case VRS_CONTROL_MOVE: add_move(block, instruction); return true;
    case VRS_CONTROL_CALL: return add_call(block, &block->program->calls[instruction->call], instruction->last_reads);
    default: return false;
    }
}

bool vrs_block_add_scalar_step(Block *block, const ScalarStep *step) {
    const Operand operands[] = {step->operands[0] | OPERAND_SCALAR, step->operands[1] | OPERAND_SCALAR,
                                step->operands[2] | OPERAND_SCALAR};
    return step->evaluate && !is_full(block) &&
           add_operation(block, step->kind, operands, 0, step->result | OPERAND_SCALAR);
}

void vrs_block_add_test(Block *block, const VrsInstruction *instruction) {
    block->tests = true;
    STEP(TEST, VMOVMSKPS, 0, read_operand(block, instruction->condition, instruction->last_reads), NONE, NONE);
}
