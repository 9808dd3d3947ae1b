/* Workgroup memory and records, which hold all parts of each value side by side: see shader.h. */
#include "shader/bounds/range.h"

#include <spirv/unified1/spirv.h>

enum { WORD_BYTES = 4, VALUE_BYTES = VRS_RECORD_PARTS * WORD_BYTES };

typedef struct Pointer {
    Node *offset;
    Origins origins;
} Pointer;

static uint32_t part_bytes(VrsPart part) {
    return (part - VRS_PART_LOW) * WORD_BYTES;
}

static Pointer find_pointer(Bounder *b) {
    Ir *ir = b->ir;
    const Range offset = vrs_as_exact(b, vrs_range_of(b, b->at->args[1]));
    return (Pointer){OP2(IMUL, offset.low, WORD(VRS_RECORD_PARTS)), offset.origins};
}

static uint32_t displacement(const Bounder *b, VrsPart part) {
    return (is_call(b->at, CALL_ATOMIC) ? 0 : b->at->immediate * VRS_RECORD_PARTS) + part_bytes(part) +
           (b->at->detail == SPACE_OUTPUT_RECORDS ? VALUE_BYTES : 0);
}

static Node *load_part(Bounder *b, const Pointer *pointer, VrsPart part) {
    Ir *ir = b->ir;
    return vrs_ir_call(ir, CALL_LOAD, b->at->detail, displacement(b, part), 2, (Node *[]){WORD(0), pointer->offset});
}

static void store_part(Bounder *b, const Pointer *pointer, VrsPart part, Node *value) {
    Ir *ir = b->ir;
    vrs_ir_call(ir, CALL_STORE, b->at->detail, displacement(b, part), 3, (Node *[]){WORD(0), pointer->offset, value});
}

static Node *update_part(Bounder *b, const Pointer *pointer, VrsPart part, SpvOp op, Node *value, Node *comparator) {
    Ir *ir = b->ir;
    Node *args[] = {WORD(0), OP2(IADD, pointer->offset, WORD(displacement(b, part))), value, comparator};
    return vrs_ir_call(ir, CALL_ATOMIC, b->at->detail, op, VRS_COUNT(args), args);
}

/* A store at an unsure index may hit any word. */
static void spoil_all(Bounder *b, const Pointer *pointer) {
    Ir *ir = b->ir;
    if (!pointer->origins.count)
        return;
    Node *origin = vrs_greatest_origin(b, &pointer->origins);
    vrs_ir_open(ir, REGION_IF, OP1(NOT, OP2(IEQ, origin, WORD(0))));
    Node *args[] = {WORD(0), WORD(part_bytes(VRS_PART_ORIGIN)), origin, NULL};
    vrs_ir_call(ir, CALL_ATOMIC, SPACE_OUTPUT_RECORDS, SpvOpAtomicUMax, VRS_COUNT(args), args);
    vrs_ir_close(ir);
}

/* Gives the range the origins of the pointer, or else those that go with the word `stored`. */
static Range with_origins(Bounder *b, Range range, const Pointer *pointer, Node *stored) {
    Ir *ir = b->ir;
    Origins found = {0};
    if (b->at->detail != SPACE_INPUT_RECORDS) {
        const bool is_cleared = b->at->detail == SPACE_WORKGROUP && b->written->clears_workgroup;
        Node *unwritten = WORD(is_cleared ? 0 : b->at->origin | VRS_ORIGIN_UNDEFINED);
        stored = OP3(SELECT, OP2(IEQ, stored, WORD(0)), unwritten, OP2(ISUB, stored, WORD(1)));
        Node *spoiled = vrs_ir_call(ir, CALL_LOAD, SPACE_OUTPUT_RECORDS, part_bytes(VRS_PART_ORIGIN), 2,
                                    (Node *[]){WORD(0), WORD(0)});
        stored = OP3(SELECT, OP2(IEQ, spoiled, WORD(0)), stored, spoiled);
    }
    vrs_add_origin(b, &found, stored);
    vrs_add_later_origins(b, &found, &range.origins);
    range.origins = pointer->origins;
    vrs_add_later_origins(b, &range.origins, &found);
    return range;
}

static Range load(Bounder *b, const Pointer *pointer) {
    Node *low = load_part(b, pointer, VRS_PART_LOW), *high = load_part(b, pointer, VRS_PART_HIGH);
    Node *stored = load_part(b, pointer, VRS_PART_ORIGIN);
    const Range range = facts_of(b, b->at)->is_float
                            ? vrs_ends(b, low, high, -INFINITY, INFINITY)
                            : vrs_as_exact(b, (Range){RANGE_INTEGER, .low = low, .high = high});
    return with_origins(b, range, pointer, stored);
}

/* A store that may not happen leaves no bounds in its word. */
static void store(Bounder *b, const Pointer *pointer) {
    Ir *ir = b->ir;
    Range value = vrs_range_of(b, b->at->args[2]);
    value = is_float_range(&value) ? vrs_as_ends(b, value) : vrs_as_exact(b, value);
    vrs_add_origin(b, &value.origins, b->effects[EFFECT_ORIGIN]);
    vrs_lose_if(b, &value, OP1(NOT, is_surely_here(b)), NULL);
    store_part(b, pointer, VRS_PART_LOW, value.low);
    store_part(b, pointer, VRS_PART_HIGH, value.high);
    store_part(b, pointer, VRS_PART_ORIGIN, OP2(IADD, vrs_greatest_origin(b, &value.origins), WORD(1)));
    if (b->info->bounds == VRS_BOUNDS_WITH_WIDENERS)
        store_part(b, pointer, VRS_PART_WIDENER,
                   value.widener ? OP2(AND, value.widener, WORD(VRS_ORIGIN_WORD)) : WORD(0));
}

/* The invocations come in the reference's order. */
static Range update(Bounder *b, const Pointer *pointer) {
    Ir *ir = b->ir;
    Range own = vrs_exact_range(WORD(0));
    Node *operands[2] = {0};
    for (uint32_t n = 0; n < 2 && b->at->args[2 + n]; n++) {
        const Range operand = vrs_as_exact(b, vrs_range_of(b, b->at->args[2 + n]));
        operands[n] = operand.low;
        vrs_add_origins(b, &own.origins, &operand.origins);
    }
    vrs_lose_if(b, &own, OP1(NOT, is_surely_here(b)), NULL);
    Node *old = update_part(b, pointer, VRS_PART_LOW, b->at->immediate, operands[0], operands[1]);
    update_part(b, pointer, VRS_PART_HIGH, b->at->immediate, operands[0], operands[1]);
    Node *origin = OP2(IADD, vrs_greatest_origin(b, &own.origins), WORD(1));
    return with_origins(b, vrs_exact_range(old), pointer,
                        update_part(b, pointer, VRS_PART_ORIGIN, SpvOpAtomicUMax, origin, NULL));
}

Range vrs_bound_shared(Bounder *b) {
    const Pointer pointer = find_pointer(b);
    if (is_call(b->at, CALL_LOAD))
        return load(b, &pointer);
    spoil_all(b, &pointer);
    if (is_call(b->at, CALL_ATOMIC))
        return update(b, &pointer);
    store(b, &pointer);
    return vrs_exact_range(vrs_ir_constant(b->ir, 0));
}
