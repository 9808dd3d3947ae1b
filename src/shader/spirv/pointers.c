/* Variables, access chains and the instructions that take pointers. */
#include "base/util.h"
#include "shader/spirv/translator.h"

#include <limits.h>

enum { MAX_CELL_VARIABLE_SCALARS = 4096, MAX_PRIVATE_BYTES = 64 * 1024, MAX_WORKGROUP_BYTES = 64 * 1024 };

/* ---- Layout ---- */

uint32_t vrs_enter_member(Place *place, const Type *type, uint32_t index) {
    const Member *member = &type->members[index];
    if (!has_explicit_layout(place))
        return member->first * WORD_BYTES;
    place->matrix_stride = decoration_of(member->decorations, SpvDecorationMatrixStride);
    place->row_major = place->matrix_stride && is_decorated(member->decorations, SpvDecorationRowMajor);
    return decoration_of(member->decorations, SpvDecorationOffset);
}

uint32_t vrs_stride(const Place *place, const Type *type) {
    if (has_explicit_layout(place) && type->kind == SpvOpTypeMatrix)
        return place->row_major ? width_bits(type->width) / CHAR_BIT << type->wide : place->matrix_stride;
    if (has_explicit_layout(place) && type->kind != SpvOpTypeVector)
        return type->stride;
    uint32_t scalar_bytes = has_explicit_layout(place) ? width_bits(type->width) / CHAR_BIT : WORD_BYTES;
    return place->row_major ? place->matrix_stride : type->element->scalars * scalar_bytes;
}

/* ---- Variables ---- */

static Node *bind_descriptor(Translator *t, const Id *variable, const Type *type, Place *place) {
    uint32_t set = decoration_of(variable->decorations, SpvDecorationDescriptorSet);
    uint32_t number = decoration_of(variable->decorations, SpvDecorationBinding);
    vrs_job_spend(t->job, t->info->binding_count);
    for (uint32_t n = 0; n < t->info->binding_count; n++) {
        const VrsLayoutBinding *binding = &t->info->bindings[n];
        if (binding->set != set || binding->binding != number || !binding->count ||
            binding->table >= VRS_DESCRIPTOR_TABLES || binding->first > DESCRIPTOR_INDEX_MASK)
            continue;
        if (type->kind == SpvOpTypeArray || type->kind == SpvOpTypeRuntimeArray)
            place->descriptors = VRS_MIN(binding->count, DESCRIPTOR_INDEX_MASK - binding->first + 1);
        return vrs_ir_constant(t->ir, binding->table << DESCRIPTOR_INDEX_BITS | binding->first);
    }
    place->unbound = true;
    return vrs_ir_constant(t->ir, 0);
}

/* Before SPIR-V 1.3, a storage buffer was of the Uniform class too. */
static bool is_buffer_block(Translator *t) {
    const Id *id = vrs_module_id(&t->module, vrs_module_id(&t->module, word(t, 1))->definition[3]);
    if (id->type->kind == SpvOpTypeArray || id->type->kind == SpvOpTypeRuntimeArray)
        id = vrs_module_id(&t->module, id->definition[2]);
    return is_decorated(id->decorations, SpvDecorationBufferBlock);
}

/* Here even a scalar of one byte takes a word, so a module that has narrow types gets four times the room. */
static uint32_t reserve_bytes(Translator *t, uint32_t *used, const Type *type, uint32_t limit, const char *what) {
    uint32_t offset = *used;
    limit *= t->has_narrow ? WORD_BYTES : 1;
    if (type->scalars > (limit - offset) / WORD_BYTES)
        INVALID(t, "the %s need over %u bytes", what, limit);
    *used += type->scalars * WORD_BYTES;
    return offset;
}

/* Returns the offset. A variable in memory has one place for all calls of its function, as none is recursive. */
static uint32_t place_private(Translator *t, const Id *variable, const Type *type, Place *place) {
    if (!t->in_memory[place->variable] && type->scalars <= MAX_CELL_VARIABLE_SCALARS) {
        place->kind = PLACE_CELLS;
        place->cell = vrs_new_cells(t, type->scalars);
        memcpy(t->cells + place->cell, vrs_undefined_value(t, type).scalars, type->scalars * sizeof *t->cells);
        return 0;
    }
    place->space = SPACE_PRIVATE;
    if (variable->value.place && variable->value.place->space == SPACE_PRIVATE)
        return variable->value.scalars[POINTER_OFFSET]->immediate;
    return reserve_bytes(t, &t->unit->private_bytes, type, MAX_PRIVATE_BYTES, "private arrays");
}

/* Returns the offset. The copies for the workgroups of a batch lie side by side. */
static Node *place_shared(Translator *t, const Type *type) {
    Ir *ir = t->ir;
    const VrsInterface *interface = &t->unit->interface;
    const uint32_t first = reserve_bytes(t, &t->workgroup_bytes, type, MAX_WORKGROUP_BYTES, "workgroup variables");
    t->unit->workgroup_bytes = t->workgroup_bytes * interface->workgroups_per_run;
    return OP2(IADD, OP2(IMUL, vrs_workgroup_in_batch(ir, interface), WORD(t->workgroup_bytes - first)),
               WORD(first * interface->workgroups_per_run));
}

/* Returns the offset. */
static Node *place_interface(Translator *t, const Id *variable, const Type *type, VrsDirection direction,
                             Place *place) {
    Node *offset = vrs_place_in_record(t, variable, type, direction, place);
    if (!offset)
        (direction == VRS_INPUTS ? vrs_declare_input : vrs_declare_output)(t, variable, type, place);
    return offset ? offset : vrs_ir_constant(t->ir, 0);
}

void vrs_translate_variable(Translator *t) {
    Ir *ir = t->ir;
    const Id *variable = vrs_module_id(&t->module, word(t, 2));
    Value pointer = vrs_zero_value(t, result_type(t));
    Place *place = JOB_NEW(t->job, Place, 1);
    *place = (Place){.kind = PLACE_MEMORY, .variable = word(t, 2), .is_relaxed = vrs_is_relaxed(t, word(t, 2))};
    pointer.place = place;
    vrs_place(t, pointer);
    const Type *type = pointer.type->element;
    SpvStorageClass storage = word(t, 3);
    if ((storage == SpvStorageClassFunction) != (t->frame != NULL))
        INVALID(t, "the variables inside functions, and no others, have the Function storage class");
    switch (storage) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        pointer.scalars[POINTER_OFFSET] =
            place_interface(t, variable, type, storage == SpvStorageClassInput ? VRS_INPUTS : VRS_OUTPUTS, place);
        break;
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        pointer.scalars[POINTER_OFFSET] = vrs_place_payload(t, type, place);
        break;
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate: pointer.scalars[POINTER_OFFSET] = WORD(place_private(t, variable, type, place)); break;
    case SpvStorageClassPushConstant: place->space = SPACE_PUSH_CONSTANTS; break;
    case SpvStorageClassWorkgroup:
        place->space = SPACE_WORKGROUP;
        t->unit->clears_workgroup |= length_of(t->at) > 4;
        if (is_stage(t, VRS_WORKGROUP_STAGES))
            pointer.scalars[POINTER_OFFSET] = place_shared(t, type);
        break;
    case SpvStorageClassUniformConstant: place->kind = PLACE_DESCRIPTOR; __attribute__((fallthrough));
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        place->space =
            storage == SpvStorageClassUniform && !is_buffer_block(t) ? SPACE_UNIFORM_BUFFER : SPACE_STORAGE_BUFFER;
        pointer.scalars[POINTER_BASE] = bind_descriptor(t, variable, type, place);
        break;
    default: vrs_spirv_unsupported(t->job, "StorageClass", storage);
    }
    define_result(t, pointer);
    /* Workgroup memory always starts as zeros, which is the only initializer that it may have. */
    if (length_of(t->at) > 4 && storage != SpvStorageClassWorkgroup)
        vrs_store(t, pointer, operand(t, 4));
    /* Every invocation stores it, and none may do that over another's output. */
    if (length_of(t->at) > 4 && place->record && is_stage(t, VK_SHADER_STAGE_MESH_BIT_EXT))
        vrs_ir_call(ir, CALL_BARRIER, 0, 0, 0, NULL);
    if (!t->frame)
        vrs_mark_after(t);
}

/* ---- Access chains ---- */

typedef struct Chain {
    Place place;
    const Type *type;
    Node *pointer[POINTER_SCALARS];
} Chain;

static void advance(Translator *t, Chain *chain, Value index, uint32_t stride) {
    Ir *ir = t->ir;
    Node **offset = &chain->pointer[POINTER_OFFSET], **base = &chain->pointer[POINTER_BASE];
    if (chain->place.space != SPACE_ADDRESS) {
        *offset = OP2(IADD, *offset, OP2(IMUL, scalar_of(t, index, 0), WORD(stride)));
        return;
    }
    Wide distance = vrs_wide_op(ir, VRS_OP_IMUL, vrs_wide_component(t, index, 0, true), (Wide){WORD(stride), WORD(0)});
    Wide address = vrs_wide_op(ir, VRS_OP_IADD, (Wide){*offset, *base}, distance);
    *offset = address.low;
    *base = address.high;
}

static uint32_t common_divisor(uint32_t a, uint32_t b) {
    return b ? common_divisor(b, a % b) : a;
}

static const Type word_type = {.kind = SpvOpTypeInt, .scalars = 1};

static void step_to_member(Translator *t, Chain *chain, uint32_t index) {
    uint32_t first;
    const Type *part = vrs_type_part(t, chain->type, index, &first);
    Node *offset = vrs_ir_constant(t->ir, vrs_enter_member(&chain->place, chain->type, index));
    advance(t, chain, (Value){&word_type, &offset}, 1);
    chain->place.is_relaxed |= is_decorated(chain->type->members[index].decorations, SpvDecorationRelaxedPrecision);
    chain->place.first += first;
    chain->place.last += first;
    chain->type = part;
}

/* Outside buffers, which have their own bounds, an index is clamped to its array. */
static void step_to_element(Translator *t, Chain *chain, Value index) {
    Ir *ir = t->ir;
    Place *place = &chain->place;
    const Type *type = chain->type;
    if (!type->length && (type->kind != SpvOpTypeRuntimeArray || !(place->descriptors || has_explicit_layout(place))))
        INVALID(t, "there are more indices than the type has levels");
    chain->type = type->element;
    if (place->descriptors) {
        Node **base = &chain->pointer[POINTER_BASE];
        *base = OP2(IADD, *base, OP2(UMIN, scalar_of(t, index, 0), WORD(place->descriptors - 1)));
        place->descriptors = 0;
        return;
    }
    if (has_explicit_layout(place)) {
        place->array_stride = vrs_stride(place, type);
        advance(t, chain, index, place->array_stride);
        return;
    }
    Node *clamped = OP2(UMIN, scalar_of(t, index, 0), WORD(type->length - 1));
    if (!is_constant(clamped))
        clamped = UNDEFINED_IF(clamped, OP1(NOT, OP2(ULT, scalar_of(t, index, 0), WORD(type->length))));
    advance(t, chain, (Value){&word_type, &clamped}, vrs_stride(place, type));
    uint32_t size = type->element->scalars;
    place->first += is_constant(clamped) ? clamped->immediate * size : 0;
    place->last += (is_constant(clamped) ? clamped->immediate : type->length - 1) * size;
    place->step = is_constant(clamped) ? place->step : common_divisor(place->step, size);
}

/* The bytes between what a pointer leads to and its neighbour in an array. */
static uint32_t pointer_stride(Translator *t, const Place *place, const Type *pointer) {
    if (place->kind != PLACE_MEMORY || place->space < SPACE_STORAGE_BUFFER || place->space > SPACE_WORKGROUP)
        INVALID(t, "the pointer's storage class does not allow the instruction");
    if (!has_explicit_layout(place))
        return pointer->element->scalars * WORD_BYTES;
    return pointer->stride ? pointer->stride : place->array_stride; /* OpPtrDiff needs no decoration */
}

/* The index may be negative. */
static void step_aside(Translator *t, Chain *chain, const Type *pointer, Value index) {
    const uint32_t stride = pointer_stride(t, &chain->place, pointer);
    Node *word = vrs_sign_extend(t->ir, scalar_of(t, index, 0), index.type->width);
    advance(t, chain, chain->place.space == SPACE_ADDRESS ? index : (Value){&word_type, &word}, stride);
}

static void compare_pointers(Translator *t, bool is_equal) {
    Ir *ir = t->ir;
    Node **a = scalars_of(t, operand(t, 3), 0, POINTER_SCALARS), **b = scalars_of(t, operand(t, 4), 0, POINTER_SCALARS);
    Node *same = OP2(AND, OP2(IEQ, a[0], b[0]), OP2(IEQ, a[1], b[1]));
    vrs_define_from(t, (Node *[]){is_equal ? same : OP1(NOT, same)}, 1);
}

/* In elements of the array that both point into. */
static void subtract_pointers(Translator *t) {
    Ir *ir = t->ir;
    const Value a = operand(t, 3);
    const uint32_t stride = pointer_stride(t, vrs_place(t, a), a.type);
    Node *bytes = OP2(ISUB, a.scalars[POINTER_OFFSET], scalar_of(t, operand(t, 4), POINTER_OFFSET));
    Node *sign = sign_mask(ir, bytes), *steps = OP2(UDIV, OP2(ISUB, OP2(XOR, bytes, sign), sign), WORD(stride));
    Node *elements = OP2(ISUB, OP2(XOR, steps, sign), sign);
    vrs_define_from(t, (Node *[]){elements, sign_mask(ir, elements)}, 2);
}

static void access_chain(Translator *t, bool has_element) {
    Value base = operand(t, 3);
    const Place *known = vrs_place(t, base);
    Chain chain = {*known, base.type->element, {base.scalars[0], base.scalars[1]}};
    if (has_element)
        step_aside(t, &chain, base.type, operand(t, 4));
    for (uint32_t n = 4 + has_element; n < length_of(t->at); n++) {
        if (chain.type->kind == SpvOpTypeStruct)
            step_to_member(t, &chain, vrs_constant_operand(t, n));
        else
            step_to_element(t, &chain, operand(t, n));
    }
    Value result = new_result(t);
    Place *place = JOB_NEW(t->job, Place, 1);
    *place = chain.place;
    result.place = place;
    memcpy(scalars_of(t, result, 0, POINTER_SCALARS), chain.pointer, sizeof chain.pointer);
    define_result(t, result);
}

static void array_length(Translator *t) {
    Ir *ir = t->ir;
    Value pointer = operand(t, 3);
    Place place = *vrs_place(t, pointer);
    const Type *block = pointer.type->element;
    uint32_t first;
    if (block->kind != SpvOpTypeStruct)
        INVALID(t, "the pointer is not to a block");
    uint32_t stride = vrs_type_part(t, block, word(t, 4), &first)->stride;
    Node *offset = WORD(vrs_enter_member(&place, block, word(t, 4)));
    Node shape = {NODE_CALL, CALL_BUFFER_SIZE, RATE_DRAW, .count = 1};
    Node *size = vrs_ir_pure(ir, &shape, &pointer.scalars[POINTER_BASE]);
    Node *length = OP2(UDIV, OP2(ISUB, OP2(UMAX, size, offset), offset), WORD(stride));
    vrs_define_from(t, &length, 1);
}

/* ---- Atomics ---- */

/* `op` is the instruction to run, or SpvOpAtomicIAdd for its special cases. */
static Node *atomic(Translator *t, Value pointer, SpvOp op, Node *value, Node *comparator) {
    const Place *place = vrs_place(t, pointer);
    if (pointer.type->element->scalars != 1 || pointer.type->element->has_narrow)
        INVALID(t, "only atomics on 32-bit values are supported");
    if (place->kind == PLACE_TEXEL) {
        Node *args[IMAGE_OPERANDS];
        memcpy(args, place->nodes, sizeof args);
        args[IMAGE_DATA] = value;
        args[IMAGE_DATA + 1] = comparator;
        add_trait(t, VRS_SHADER_WRITES_MEMORY);
        return vrs_ir_call(t->ir, CALL_IMAGE_ATOMIC, 0, op, IMAGE_OPERANDS, args);
    }
    vrs_prepare_write(t, place);
    if (place->space == SPACE_PRIVATE)
        INVALID(t, "the pointer's storage class does not allow the instruction");
    Node *args[] = {pointer.scalars[POINTER_BASE], pointer.scalars[POINTER_OFFSET], value, comparator};
    return vrs_ir_call(t->ir, CALL_ATOMIC, place->space, op, VRS_COUNT(args), args);
}

static void atomic_result(Translator *t, SpvOp op, Node *value, Node *comparator) {
    Node *original = atomic(t, operand(t, 3), op, value, comparator);
    vrs_define_from(t, &original, 1);
}

static bool translate_atomic(Translator *t) {
    Ir *ir = t->ir;
    SpvOp op = opcode_of(t->at);
    switch (op) {
    case SpvOpAtomicLoad: atomic_result(t, op, NULL, NULL); break;
    case SpvOpAtomicStore: atomic(t, operand(t, 1), SpvOpAtomicExchange, scalar_operand(t, 4), NULL); break;
    case SpvOpAtomicCompareExchange: atomic_result(t, op, scalar_operand(t, 7), scalar_operand(t, 8)); break;
    case SpvOpAtomicIIncrement: atomic_result(t, SpvOpAtomicIAdd, WORD(1), NULL); break;
    case SpvOpAtomicIDecrement: atomic_result(t, SpvOpAtomicIAdd, WORD(-1), NULL); break;
    case SpvOpAtomicExchange:
    case SpvOpAtomicIAdd:
    case SpvOpAtomicISub:
    case SpvOpAtomicSMin:
    case SpvOpAtomicUMin:
    case SpvOpAtomicSMax:
    case SpvOpAtomicUMax:
    case SpvOpAtomicAnd:
    case SpvOpAtomicOr:
    case SpvOpAtomicXor: atomic_result(t, op, scalar_operand(t, 6), NULL); break;
    default: return false;
    }
    return true;
}

bool vrs_translate_memory(Translator *t) {
    switch (opcode_of(t->at)) {
    case SpvOpVariable: vrs_translate_variable(t); break;
    case SpvOpLoad:
        define_result(t, vrs_relax(t, vrs_place(t, operand(t, 3))->is_relaxed, vrs_load(t, operand(t, 3))));
        break;
    case SpvOpStore: vrs_store(t, operand(t, 1), operand(t, 2)); break;
    case SpvOpCopyMemory: vrs_store(t, operand(t, 1), vrs_load(t, operand(t, 2))); break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: access_chain(t, false); break;
    case SpvOpPtrAccessChain: access_chain(t, true); break;
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual: compare_pointers(t, opcode_of(t->at) == SpvOpPtrEqual); break;
    case SpvOpPtrDiff: subtract_pointers(t); break;
    case SpvOpArrayLength: array_length(t); break;
    default: return translate_atomic(t);
    }
    return true;
}
