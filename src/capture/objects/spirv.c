#include "capture/objects/spirv.h"

#include "base/util.h"

#include <stdlib.h>
#include <string.h>

enum { BOUND_WORD = 3, HEADER_WORDS = 5 };

typedef struct Id {
    size_t function_start; /* 0 unless it is a function */
    uint32_t set, binding;
    uint32_t inner;           /* the type of a variable, what a pointer points to, or an array's element */
    int64_t writable_members; /* of a struct */
    bool has_binding, is_used, is_non_writable, is_struct;
} Id;

typedef struct Module {
    const VrsSpirv *code;
    Id *ids;
    uint32_t bound;
} Module;

/* In words, of the instruction at `at`; 0 where none fits. */
static uint32_t length_at(const VrsSpirv *code, size_t at) {
    const uint32_t length = at < code->count ? code->words[at] >> SpvWordCountShift : 0;
    return at + length <= code->count ? length : 0;
}

static SpvOp opcode_at(const VrsSpirv *code, size_t at) {
    return code->words[at] & SpvOpCodeMask;
}

bool vrs_spirv_has_capability(const VrsSpirv *code, SpvCapability capability) {
    for (size_t at = HEADER_WORDS; length_at(code, at) == 2 && opcode_at(code, at) == SpvOpCapability; at += 2)
        if (code->words[at + 1] == capability)
            return true;
    return false;
}

static void index_writability(const Module *module, SpvOp opcode, const uint32_t *words, uint32_t length) {
    const uint32_t number = length < 3 ? module->bound : words[opcode == SpvOpVariable ? 2 : 1];
    if (number >= module->bound)
        return;
    Id *id = &module->ids[number];
    if (opcode == SpvOpDecorate)
        id->is_non_writable |= words[2] == SpvDecorationNonWritable;
    else if (opcode == SpvOpMemberDecorate)
        id->writable_members -= length > 3 && words[3] == SpvDecorationNonWritable;
    else if (opcode == SpvOpVariable)
        id->inner = words[1];
    else if (opcode == SpvOpTypeArray || opcode == SpvOpTypeRuntimeArray || opcode == SpvOpTypePointer)
        id->inner = words[opcode == SpvOpTypePointer ? length - 1 : 2];
    id->is_struct |= opcode == SpvOpTypeStruct;
    id->writable_members += opcode == SpvOpTypeStruct ? length - 2 : 0;
}

/* From a variable to its block are at most a pointer and an array. */
static bool is_read_only(const Module *module, const Id *variable) {
    const Id *id = variable;
    for (int depth = 0; depth < 3 && id->inner && id->inner < module->bound; depth++)
        id = &module->ids[id->inner];
    return variable->is_non_writable || (id->is_struct && !id->writable_members);
}

static void apply_group(const Module *module, const uint32_t *words, uint32_t length, bool to_members) {
    const Id group = module->ids[words[1]];
    for (uint32_t i = 2; i < length && words[i] < module->bound; i += 1 + to_members) {
        Id *id = &module->ids[words[i]];
        if (to_members) {
            id->writable_members -= group.is_non_writable;
        } else {
            id->set |= group.set; /* only one of them has each decoration */
            id->binding |= group.binding;
            id->has_binding |= group.has_binding;
            id->is_non_writable |= group.is_non_writable;
        }
    }
}

static void index_instruction(const Module *module, size_t at, uint32_t length) {
    const uint32_t *words = module->code->words + at;
    const SpvOp opcode = opcode_at(module->code, at);
    index_writability(module, opcode, words, length);
    if ((opcode == SpvOpGroupDecorate || opcode == SpvOpGroupMemberDecorate) && length > 2 && words[1] < module->bound)
        apply_group(module, words, length, opcode == SpvOpGroupMemberDecorate);
    if (length < 4)
        return;
    if (opcode == SpvOpFunction && words[2] < module->bound)
        module->ids[words[2]].function_start = at;
    if (opcode != SpvOpDecorate || words[1] >= module->bound)
        return;
    Id *id = &module->ids[words[1]];
    if (words[2] == SpvDecorationDescriptorSet)
        id->set = words[3];
    if (words[2] == SpvDecorationBinding) {
        id->binding = words[3];
        id->has_binding = true;
    }
}

typedef struct Operands {
    uint32_t first, last;
} Operands;

/* The words of an instruction that may name a descriptor's variable or a function. */
static Operands pointer_operands(SpvOp opcode) {
    switch (opcode) {
    case SpvOpStore:
    case SpvOpCopyMemory: return (Operands){1, 2};
    case SpvOpReturnValue: return (Operands){1, 1};
    case SpvOpLoad:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpImageTexelPointer:
    case SpvOpArrayLength:
    case SpvOpCopyObject: return (Operands){3, 3};
    case SpvOpFunctionCall:
    case SpvOpSelect:
    case SpvOpPhi: return (Operands){3, UINT32_MAX};
    default: return (Operands){1, 0};
    }
}

static void mark_used(const Module *module, uint32_t number) {
    if (number >= module->bound || module->ids[number].is_used)
        return;
    module->ids[number].is_used = true;
    const VrsSpirv *code = module->code;
    size_t at = module->ids[number].function_start;
    for (uint32_t length; at && (length = length_at(code, at)) && opcode_at(code, at) != SpvOpFunctionEnd;
         at += length) {
        const Operands operands = pointer_operands(opcode_at(code, at));
        for (uint32_t i = operands.first; i <= VRS_MIN(operands.last, length - 1); i++)
            mark_used(module, code->words[at + i]);
    }
}

static bool is_entry_point(const VrsSpirv *code, size_t at, uint32_t length, SpvExecutionModel model,
                           const char *name) {
    const uint32_t *words = code->words + at;
    return opcode_at(code, at) == SpvOpEntryPoint && length > 3 && words[1] == model &&
           strncmp((const char *)(words + 3), name, (length - 3) * sizeof *words) == 0;
}

static bool list_used(const Module *module, VrsArena *arena, VrsUsedBinding **list) {
    for (const Id *id = module->ids; id < module->ids + module->bound; id++) {
        if (!id->has_binding || !id->is_used)
            continue;
        VrsUsedBinding *used = vrs_arena_copy(
            arena, &(VrsUsedBinding){*list, id->set, id->binding, is_read_only(module, id)}, sizeof *used);
        if (!used)
            return false;
        *list = used;
    }
    return true;
}

bool vrs_spirv_list_bindings(const VrsSpirv *code, SpvExecutionModel model, const char *entry_point, VrsArena *arena,
                             VrsUsedBinding **list) {
    if (code->count < HEADER_WORDS)
        return true;
    const Module module = {code, calloc(code->words[BOUND_WORD], sizeof(Id)), code->words[BOUND_WORD]};
    if (!module.ids)
        return false;
    uint32_t entry = 0;
    for (size_t at = HEADER_WORDS, length; (length = length_at(code, at)); at += length) {
        index_instruction(&module, at, length);
        if (is_entry_point(code, at, length, model, entry_point))
            entry = code->words[at + 2];
    }
    mark_used(&module, entry);
    const bool is_listed = list_used(&module, arena, list);
    free(module.ids);
    return is_listed;
}
