/* The values of identifiers, constants, and the instructions that only rearrange scalars. */
#include "base/util.h"
#include "shader/spirv/translator.h"

enum { MAX_VALUE_SCALARS = 1 << 16, MAX_CELLS = 1 << 18 };

const Type *vrs_type(Translator *t, uint32_t id) {
    const Type *type = vrs_module_id(&t->module, id)->type;
    if (!type)
        INVALID(t, "%%%u is not a type", id);
    return type;
}

Value vrs_new_value(Translator *t, const Type *type) {
    if (type->scalars > MAX_VALUE_SCALARS)
        INVALID(t, "a value has over %d scalars", MAX_VALUE_SCALARS);
    vrs_job_spend(t->job, (uint64_t)type->scalars * type->depth); /* for finding each scalar's type */
    return (Value){type, JOB_NEW(t->job, Node *, type->scalars)};
}

Value vrs_zero_value(Translator *t, const Type *type) {
    Value value = vrs_new_value(t, type);
    Node *zero = vrs_ir_constant(t->ir, 0);
    for (uint32_t n = 0; n < type->scalars; n++)
        value.scalars[n] = zero;
    return value;
}

Value vrs_undefined_value(Translator *t, const Type *type) {
    Value value = vrs_new_value(t, type);
    Node *scalar = undefined(t->ir);
    for (uint32_t n = 0; n < type->scalars; n++)
        value.scalars[n] = scalar;
    return value;
}

uint32_t vrs_new_cells(Translator *t, uint32_t count) {
    uint32_t first = t->cell_count;
    if (count > MAX_CELLS - first)
        INVALID(t, "the variables in scope have over %d scalars", MAX_CELLS);
    t->cell_count += count;
    if (!t->cells || t->cell_count > t->cell_capacity) {
        t->cell_capacity = 2 * t->cell_count;
        Node **cells = JOB_NEW(t->job, Node *, t->cell_capacity);
        t->cells = t->cells ? memcpy(cells, t->cells, first * sizeof *cells) : cells;
    }
    memset(t->cells + first, 0, count * sizeof *t->cells);
    return first;
}

static bool is_in_cells(const Translator *t, const Id *id) {
    return t->frame && id->frame == t->frame->serial;
}

Value vrs_value(Translator *t, uint32_t number) {
    const Id *id = vrs_module_id(&t->module, number);
    if (!id->value.type)
        INVALID(t, "%%%u is not a value at this point", number);
    if (!is_in_cells(t, id))
        return id->value;
    Value value = vrs_new_value(t, id->value.type);
    value.place = id->value.place;
    for (uint32_t n = 0; n < value.type->scalars; n++)
        value.scalars[n] = t->cells[id->cell + n] ? t->cells[id->cell + n] : vrs_ir_constant(t->ir, 0);
    return value;
}

/* After a loop, each lane must see what it computed in its own last turn. So a value that may be used there is kept in
 * cells, as a variable is. */
void vrs_define(Translator *t, uint32_t number, Value value) {
    Id *id = vrs_module_id(&t->module, number);
    uint32_t count = value.type->scalars;
    vrs_job_spend(t->job, count);
    for (uint32_t n = 0; n < count; n++)
        if (!value.scalars[n])
            INVALID(t, "the operands do not fill the result");
    if (is_in_cells(t, id) && count != id->value.type->scalars)
        INVALID(t, "the result's type does not match the operands");
    id->value = value = vrs_relax(t, vrs_is_relaxed(t, number), vrs_narrow(t, value));
    if (id->crosses_blocks && t->frame && t->frame->repeats && !is_in_cells(t, id)) {
        id->cell = vrs_new_cells(t, count);
        id->frame = t->frame->serial;
    }
    if (is_in_cells(t, id))
        memcpy(t->cells + id->cell, value.scalars, count * sizeof *t->cells);
}

void vrs_define_from(Translator *t, Node *const *scalars, uint32_t count) {
    Value result = new_result(t);
    memcpy(result.scalars, scalars, VRS_MIN(count, result.type->scalars) * sizeof *scalars);
    define_result(t, result);
}

uint32_t vrs_constant_operand(Translator *t, uint32_t index) {
    const Node *node = scalar_operand(t, index);
    if (!is_constant(node))
        INVALID(t, "%%%u is not a constant", word(t, index));
    return node->immediate;
}

static void copy_into(Translator *t, Value to, uint32_t first, Value from) {
    memcpy(scalars_of(t, to, first, from.type->scalars), from.scalars, from.type->scalars * sizeof *from.scalars);
}

static void construct(Translator *t) {
    Value result = new_result(t);
    for (uint32_t n = 3, first = 0; n < length_of(t->at); n++) {
        Value part = operand(t, n);
        copy_into(t, result, first, part);
        first += part.type->scalars;
    }
    define_result(t, result);
}

/* Replaces the default in `words` with what the pipeline gives, if anything. */
static void specialize(Translator *t, uint32_t words[2]) {
    const Decorations *decorations = vrs_module_id(&t->module, word(t, 2))->decorations;
    const VkSpecializationInfo *given = t->info->specialization;
    if (!given || !is_decorated(decorations, SpvDecorationSpecId))
        return;
    vrs_job_spend(t->job, given->mapEntryCount);
    for (uint32_t n = 0; n < given->mapEntryCount; n++) {
        const VkSpecializationMapEntry *entry = &given->pMapEntries[n];
        if (entry->constantID != decoration_of(decorations, SpvDecorationSpecId) || !entry->size)
            continue;
        if (entry->offset > given->dataSize || entry->size > given->dataSize - entry->offset)
            INVALID(t, "specialization constant %u lies outside the %zu bytes of data", entry->constantID,
                    given->dataSize);
        words[0] = words[1] = 0;
        memcpy(words, (const char *)given->pData + entry->offset, VRS_MIN(entry->size, 2 * sizeof *words));
    }
}

static void scalar_constant(Translator *t, uint32_t low) {
    Ir *ir = t->ir;
    const Type *type = result_type(t);
    uint32_t words[2] = {low, type->wide ? word(t, 4) : 0};
    specialize(t, words);
    if (type->kind == SpvOpTypeBool)
        words[0] = words[0] ? ALL_ONES : 0;
    vrs_define_from(t, (Node *[]){vrs_from_bits(ir, WORD(words[0]), type), WORD(words[1])}, 2);
}

/* Without word 3, the instruction reads as the one that it names. */
static void constant_operation(Translator *t) {
    const uint32_t *original = t->at;
    uint32_t op = word(t, 3), length = length_of(original) - 1;
    uint32_t *words = JOB_NEW(t->job, uint32_t, length);
    memcpy(words, original, 3 * sizeof *words);
    memcpy(words + 3, original + 4, (length - 3) * sizeof *words);
    words[0] = length << SpvWordCountShift | (op & SpvOpCodeMask);
    t->at = words;
    if (!vrs_translate_composite(t) && !vrs_translate_double(t) && !vrs_translate_wide(t) &&
        !vrs_translate_arithmetic(t))
        vrs_spirv_unsupported(t->job, "Op", op);
    t->at = original;
}

/* A variable pointer of zeros would lead to the first word of the first buffer. */
static void null_constant(Translator *t) {
    const Value value = vrs_zero_value(t, result_type(t));
    if (value.type->kind == SpvOpTypePointer && value.type->storage != SpvStorageClassPhysicalStorageBuffer)
        value.scalars[POINTER_OFFSET] = vrs_ir_constant(t->ir, NULL_OFFSET);
    define_result(t, value);
}

bool vrs_translate_constant(Translator *t) {
    switch (opcode_of(t->at)) {
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue: scalar_constant(t, 1); break;
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse: scalar_constant(t, 0); break;
    case SpvOpConstant:
    case SpvOpSpecConstant: scalar_constant(t, word(t, 3)); break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: construct(t); break;
    case SpvOpConstantNull: null_constant(t); break;
    case SpvOpUndef: define_result(t, vrs_undefined_value(t, result_type(t))); break;
    case SpvOpSpecConstantOp: constant_operation(t); break;
    default: return false;
    }
    return true;
}

/* The first scalar of the part that the literals from word `index` on lead to. */
static uint32_t follow_literals(Translator *t, const Type *type, uint32_t index) {
    uint32_t first = 0;
    for (; index < length_of(t->at); index++) {
        uint32_t offset;
        type = vrs_type_part(t, type, word(t, index), &offset);
        first += offset;
    }
    return first;
}

static void view(Translator *t, Value whole, uint32_t first) {
    const Type *type = result_type(t);
    define_result(t, (Value){type, scalars_of(t, whole, first, type->scalars), whole.place});
}

static void insert(Translator *t) {
    Value result = new_result(t);
    copy_into(t, result, 0, operand(t, 4));
    copy_into(t, result, follow_literals(t, result.type, 5), operand(t, 3));
    define_result(t, result);
}

static void shuffle(Translator *t) {
    Value result = new_result(t), a = operand(t, 3), b = operand(t, 4);
    uint32_t width = 1 + result.type->wide;
    for (uint32_t n = 0; n < result.type->scalars; n++) {
        uint32_t component = word(t, 5 + n / width);
        uint32_t from = (component == UINT32_MAX ? 0 : component) * width + n % width;
        result.scalars[n] = from < a.type->scalars ? a.scalars[from] : scalar_of(t, b, from - a.type->scalars);
        if (component == UINT32_MAX && t->ir->as_written)
            result.scalars[n] = undefined(t->ir);
    }
    define_result(t, result);
}

static Node *index_operand(Translator *t, uint32_t index, Value vector) {
    Ir *ir = t->ir;
    Node *value = scalar_operand(t, index);
    return UNDEFINED_IF(value, OP1(NOT, OP2(ULT, value, WORD(vector.type->length))));
}

static void extract_dynamic(Translator *t) {
    Ir *ir = t->ir;
    Value result = new_result(t), vector = operand(t, 3);
    Node *index = index_operand(t, 4, vector);
    uint32_t width = 1 + result.type->wide;
    for (uint32_t n = 0; n < vector.type->scalars; n++) {
        Node **to = scalars_of(t, result, n % width, 1);
        *to = *to ? OP3(SELECT, OP2(IEQ, index, WORD(n / width)), vector.scalars[n], *to) : vector.scalars[n];
    }
    define_result(t, result);
}

static void insert_dynamic(Translator *t) {
    Ir *ir = t->ir;
    Value result = new_result(t), vector = operand(t, 3), component = operand(t, 4);
    Node *index = index_operand(t, 5, vector);
    uint32_t width = 1 + result.type->wide;
    for (uint32_t n = 0; n < result.type->scalars; n++)
        result.scalars[n] =
            OP3(SELECT, OP2(IEQ, index, WORD(n / width)), scalar_of(t, component, n % width), scalar_of(t, vector, n));
    define_result(t, result);
}

static void select_parts(Translator *t) {
    Ir *ir = t->ir;
    Value result = new_result(t), condition = operand(t, 3), a = operand(t, 4), b = operand(t, 5);
    for (uint32_t n = 0; n < result.type->scalars; n++) {
        Node *test = scalar_of(t, condition, condition.type->scalars > 1 ? n >> result.type->wide : 0);
        result.scalars[n] = OP3(SELECT, test, scalar_of(t, a, n), scalar_of(t, b, n));
    }
    define_result(t, result);
}

bool vrs_translate_composite(Translator *t) {
    switch (opcode_of(t->at)) {
    case SpvOpCompositeConstruct:
    case SpvOpSampledImage: construct(t); break;
    case SpvOpCompositeExtract: view(t, operand(t, 3), follow_literals(t, operand(t, 3).type, 4)); break;
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case SpvOpExpectKHR:
    case SpvOpImage: view(t, operand(t, 3), 0); break;
    case SpvOpCompositeInsert: insert(t); break;
    case SpvOpVectorShuffle: shuffle(t); break;
    case SpvOpVectorExtractDynamic: extract_dynamic(t); break;
    case SpvOpVectorInsertDynamic: insert_dynamic(t); break;
    case SpvOpSelect: select_parts(t); break;
    case SpvOpBitcast: vrs_translate_bitcast(t); break;
    default: return false;
    }
    return true;
}
