/* Subgroup instructions, from three calls: a ballot, a shuffle and a scan. Their operands follow the scope. */
#include "base/util.h"
#include "shader/spirv/translator.h"

#include <math.h>

enum { FIRST_OPERAND = 4, QUAD_MASK = 3, SUBGROUP_MASK = (1 << VRS_SUBGROUP_SIZE) - 1 };

static Node *ballot(Ir *ir, Node *condition) {
    return vrs_ir_call(ir, CALL_BALLOT, 0, 0, 1, &condition);
}

static Node *first_lane(Ir *ir) {
    return vrs_low_bit(ir, ballot(ir, WORD(ALL_ONES)));
}

static Node *read_lane(Ir *ir, Node *value, Node *lane, bool in_quad) {
    return vrs_ir_call(ir, CALL_SHUFFLE, in_quad, 0, 2, (Node *[]){in_quad ? vrs_ir_for_quad(ir, value) : value, lane});
}

static void shuffle(Translator *t, Node *lane, bool in_quad) {
    Value result = new_result(t), source = operand(t, FIRST_OPERAND);
    if (in_quad)
        add_trait(t, VRS_SHADER_USES_QUADS);
    for (uint32_t n = 0; n < result.type->scalars; n++)
        result.scalars[n] = read_lane(t->ir, scalar_of(t, source, n), lane, in_quad);
    define_result(t, result);
}

static Node *in_all_lanes(Ir *ir, Node *condition) {
    return OP2(IEQ, ballot(ir, OP1(NOT, condition)), WORD(0));
}

static Node *all_equal(Translator *t) {
    Ir *ir = t->ir;
    Value value = operand(t, FIRST_OPERAND);
    Node *first = first_lane(ir), *equal = WORD(ALL_ONES);
    for (uint32_t n = 0; value.type->is_double && n < value.type->scalars / 2; n++) {
        const Wide own = vrs_wide_component(t, value, n, false);
        const Wide other = {read_lane(ir, own.low, first, false), read_lane(ir, own.high, first, false)};
        equal = OP2(AND, equal, vrs_double_arithmetic(t, VRS_OP_FEQ, own, other).low);
    }
    for (uint32_t n = 0; !value.type->is_double && n < value.type->scalars; n++) {
        VrsOpcode compare = vrs_scalar_is_float(value.type, n) ? VRS_OP_FEQ : VRS_OP_IEQ;
        equal = OP2(AND, equal,
                    vrs_ir_op(ir, compare, value.scalars[n], read_lane(ir, value.scalars[n], first, false), NULL));
    }
    return in_all_lanes(ir, equal);
}

static Node *mask_operand(Translator *t, uint32_t index) {
    Ir *ir = t->ir;
    return OP2(AND, scalar_operand(t, index), WORD(SUBGROUP_MASK));
}

static Node *bit_of_mask(Translator *t, Node *lane) {
    Ir *ir = t->ir;
    return OP2(IEQ, OP2(AND, OP2(SHR, mask_operand(t, FIRST_OPERAND), lane), WORD(1)), WORD(1));
}

static uint32_t cluster_size(Translator *t) {
    const uint32_t size = vrs_constant_operand(t, FIRST_OPERAND + 2);
    return 1u << vrs_log2(VRS_CLAMP(size, 1, VRS_SUBGROUP_SIZE));
}

/* A Scan, for the group operation of t->at. */
static uint32_t group_operation(Translator *t) {
    switch (word(t, FIRST_OPERAND)) {
    case SpvGroupOperationReduce: return VRS_SUBGROUP_SIZE;
    case SpvGroupOperationInclusiveScan: return SCAN_INCLUSIVE;
    case SpvGroupOperationExclusiveScan: return SCAN_EXCLUSIVE;
    case SpvGroupOperationClusteredReduce: return cluster_size(t);
    default: vrs_spirv_unsupported(t->job, "GroupOperation", word(t, FIRST_OPERAND));
    }
}

/* The lanes of its subgroup whose values a lane's result takes in. */
static Node *lanes_scanned(Translator *t, uint32_t kind) {
    Ir *ir = t->ir;
    if (kind == SCAN_INCLUSIVE || kind == SCAN_EXCLUSIVE)
        return vrs_computed_built_in(t, kind == SCAN_INCLUSIVE ? SpvBuiltInSubgroupLeMask : SpvBuiltInSubgroupLtMask,
                                     0);
    return OP2(SHL, WORD((1u << kind) - 1), OP2(AND, vrs_subgroup_lane(ir), WORD(-kind)));
}

static Node *count_bits(Translator *t) {
    Ir *ir = t->ir;
    return OP1(BIT_COUNT, OP2(AND, mask_operand(t, FIRST_OPERAND + 1), lanes_scanned(t, group_operation(t))));
}

/* Rare enough to be spelt out lane by lane. */
static Wide scan_wide(Translator *t, VrsOpcode op, uint32_t identity, Wide value) {
    Ir *ir = t->ir;
    uint32_t low = op == VRS_OP_IMIN ? ALL_ONES : op == VRS_OP_IMAX ? 0 : identity;
    const bool of_doubles = op < VRS_OP_FIRST_EXACT;
    Wide total = of_doubles ? vrs_double_constant(ir, constant_float(WORD(identity)))
                            : (Wide){WORD(low), WORD(op == VRS_OP_IMUL ? 0 : identity)};
    Node *lanes = OP2(AND, ballot(ir, WORD(ALL_ONES)), lanes_scanned(t, group_operation(t)));
    for (uint32_t lane = 0; lane < VRS_SUBGROUP_SIZE; lane++) {
        Wide other = {read_lane(ir, value.low, WORD(lane), false), read_lane(ir, value.high, WORD(lane), false)};
        Wide next = of_doubles ? vrs_double_arithmetic(t, op, total, other) : vrs_wide_op(ir, op, total, other);
        Node *skipped = OP2(IEQ, OP2(AND, lanes, WORD(1u << lane)), WORD(0));
        total = (Wide){OP3(SELECT, skipped, total.low, next.low), OP3(SELECT, skipped, total.high, next.high)};
    }
    return total;
}

static void scan(Translator *t, VrsOpcode op, uint32_t identity) {
    Ir *ir = t->ir;
    Value result = new_result(t), source = operand(t, FIRST_OPERAND + 1);
    bool is_signed = op == VRS_OP_IMIN || op == VRS_OP_IMAX;
    if (is_signed)
        identity = (uint32_t)((int32_t)identity >> (WORD_BITS - width_bits(result.type->width)));
    for (uint32_t n = 0; n < result.type->scalars >> result.type->wide; n++) {
        if (result.type->wide) {
            Wide total = scan_wide(t, op, identity, vrs_wide_component(t, source, n, false));
            memcpy(result.scalars + 2 * n, (Node *[]){total.low, total.high}, 2 * sizeof *result.scalars);
        } else {
            Node *value = scalar_of(t, source, n);
            Node *args[] = {is_signed ? vrs_sign_extend(ir, value, source.type->width) : value, WORD(identity)};
            result.scalars[n] = vrs_ir_call(ir, CALL_SCAN, op, group_operation(t), VRS_COUNT(args), args);
        }
    }
    define_result(t, result);
}

static void translate_scan(Translator *t) {
    switch (opcode_of(t->at)) {
    case SpvOpGroupNonUniformIAdd: scan(t, VRS_OP_IADD, 0); break;
    case SpvOpGroupNonUniformFAdd: scan(t, VRS_OP_FADD, 0); break;
    case SpvOpGroupNonUniformIMul: scan(t, VRS_OP_IMUL, 1); break;
    case SpvOpGroupNonUniformFMul: scan(t, VRS_OP_FMUL, float_bits(1)); break;
    case SpvOpGroupNonUniformSMin: scan(t, VRS_OP_IMIN, INT32_MAX); break;
    case SpvOpGroupNonUniformUMin: scan(t, VRS_OP_UMIN, UINT32_MAX); break;
    case SpvOpGroupNonUniformFMin: scan(t, VRS_OP_NMIN, float_bits(INFINITY)); break;
    case SpvOpGroupNonUniformSMax: scan(t, VRS_OP_IMAX, (uint32_t)INT32_MIN); break;
    case SpvOpGroupNonUniformUMax: scan(t, VRS_OP_UMAX, 0); break;
    case SpvOpGroupNonUniformFMax: scan(t, VRS_OP_NMAX, float_bits(-INFINITY)); break;
    case SpvOpGroupNonUniformBitwiseAnd:
    case SpvOpGroupNonUniformLogicalAnd: scan(t, VRS_OP_AND, ALL_ONES); break;
    case SpvOpGroupNonUniformBitwiseOr:
    case SpvOpGroupNonUniformLogicalOr: scan(t, VRS_OP_OR, 0); break;
    default: scan(t, VRS_OP_XOR, 0);
    }
}

/* The instructions whose result is one scalar, followed by zeros in a ballot. */
static Node *vote(Translator *t) {
    Ir *ir = t->ir;
    switch (opcode_of(t->at)) {
    case SpvOpGroupNonUniformElect: return OP2(IEQ, first_lane(ir), vrs_subgroup_lane(ir));
    case SpvOpGroupNonUniformAll: return in_all_lanes(ir, scalar_operand(t, FIRST_OPERAND));
    case SpvOpGroupNonUniformAny: return OP1(NOT, in_all_lanes(ir, OP1(NOT, scalar_operand(t, FIRST_OPERAND))));
    case SpvOpGroupNonUniformAllEqual: return all_equal(t);
    case SpvOpGroupNonUniformBallot: return ballot(ir, scalar_operand(t, FIRST_OPERAND));
    case SpvOpGroupNonUniformInverseBallot: return bit_of_mask(t, vrs_subgroup_lane(ir));
    case SpvOpGroupNonUniformBallotBitExtract: return bit_of_mask(t, scalar_operand(t, FIRST_OPERAND + 1));
    case SpvOpGroupNonUniformBallotBitCount: return count_bits(t);
    case SpvOpGroupNonUniformBallotFindLSB: return vrs_low_bit(ir, mask_operand(t, FIRST_OPERAND));
    case SpvOpGroupNonUniformBallotFindMSB: return OP1(TOP_BIT, mask_operand(t, FIRST_OPERAND));
    default: return NULL;
    }
}

static Node *source_lane(Translator *t) {
    Ir *ir = t->ir;
    if (opcode_of(t->at) == SpvOpGroupNonUniformBroadcastFirst)
        return first_lane(ir);
    Node *own = vrs_subgroup_lane(ir), *given = scalar_operand(t, FIRST_OPERAND + 1);
    switch (opcode_of(t->at)) {
    case SpvOpGroupNonUniformShuffleXor: return OP2(XOR, own, given);
    case SpvOpGroupNonUniformShuffleUp: return OP2(ISUB, own, given);
    case SpvOpGroupNonUniformShuffleDown: return OP2(IADD, own, given);
    case SpvOpGroupNonUniformRotateKHR: {
        const bool is_clustered = length_of(t->at) > FIRST_OPERAND + 2;
        const uint32_t last = (is_clustered ? cluster_size(t) : VRS_SUBGROUP_SIZE) - 1;
        return OP2(OR, OP2(AND, own, WORD(~last)), OP2(AND, OP2(IADD, own, given), WORD(last)));
    }
    case SpvOpGroupNonUniformQuadBroadcast:
        return OP2(OR, OP2(AND, own, WORD(~QUAD_MASK)), OP2(AND, given, WORD(QUAD_MASK)));
    case SpvOpGroupNonUniformQuadSwap: return OP2(XOR, own, OP2(AND, OP2(IADD, given, WORD(1)), WORD(QUAD_MASK)));
    default: return given;
    }
}

bool vrs_translate_subgroup(Translator *t) {
    Ir *ir = t->ir;
    SpvOp op = opcode_of(t->at);
    if ((op < SpvOpGroupNonUniformElect || op > SpvOpGroupNonUniformQuadSwap) && op != SpvOpGroupNonUniformRotateKHR)
        return false;
    add_trait(t, VRS_SHADER_USES_SUBGROUPS);
    Node *outcome = vote(t);
    if (outcome)
        vrs_define_from(t, (Node *[]){outcome, WORD(0), WORD(0), WORD(0)}, MAX_VECTOR);
    else if (op >= SpvOpGroupNonUniformIAdd && op <= SpvOpGroupNonUniformLogicalXor)
        translate_scan(t);
    else
        shuffle(t, source_lane(t), op == SpvOpGroupNonUniformQuadBroadcast || op == SpvOpGroupNonUniformQuadSwap);
    return true;
}
