#include "shader/spirv/module.h"

#include "base/stages.h"

extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

enum {
    MAX_MODULE_MEBIBYTES = 16,
    MAX_BOUND = 1 << 22, /* SPIR-V's universal limit */
    NEWEST_VERSION = 0x10600,
};

typedef struct Reader {
    Module *module;
    Job *job;
    const VrsProgramInfo *info;
    Function *function;
    Block *block;
} Reader;

static Id *claim_id(Reader *reader, uint32_t id) {
    Module *module = reader->module;
    if (!id || id >= module->bound)
        vrs_job_fail(reader->job, "identifier %u is outside the module's bound of %u", id, module->bound);
    if (!module->ids[id])
        module->ids[id] = JOB_NEW(reader->job, Id, 1);
    return module->ids[id];
}

static Id *find_id(const Module *module, uint32_t id) {
    return id < module->bound ? module->ids[id] : NULL;
}

Id *vrs_module_id(const Module *module, uint32_t id) {
    Id *found = find_id(module, id);
    if (!found || !found->definition)
        vrs_job_fail(module->job, "%%%u is not defined", id);
    return found;
}

const char *vrs_module_string(const Module *module, const uint32_t *instruction, uint32_t index) {
    uint32_t length = length_of(instruction);
    if (index >= length || !memchr(instruction + index, 0, (length - index) * sizeof *instruction))
        vrs_job_fail(module->job, "a string has no end");
    return (const char *)(instruction + index);
}

bool vrs_module_is_non_semantic(const Module *module, const uint32_t *instruction) {
    if (opcode_of(instruction) != SpvOpExtInst && opcode_of(instruction) != OP_EXT_INST_WITH_FORWARD_REFS)
        return false;
    const uint32_t *import = vrs_module_id(module, word_of(module->job, instruction, 3))->definition;
    vrs_job_spend(module->job, length_of(import));
    return is_non_semantic_set(vrs_module_string(module, import, 2));
}

void vrs_decorations_add(Decorations *decorations, const uint32_t *operands, uint32_t count) {
    if (count && operands[0] == SpvDecorationPerPrimitiveEXT)
        decorations->present |= (uint64_t)1 << DECORATION_PER_PRIMITIVE;
    if (count && operands[0] < DECORATION_LIMIT) {
        decorations->present |= (uint64_t)1 << operands[0];
        decorations->value[operands[0]] = count > 1 ? operands[1] : 0;
    }
}

static void read_decoration(Reader *reader, const uint32_t *at) {
    uint32_t decoration = word_of(reader->job, at, 2);
    if (decoration >= DECORATION_LIMIT && decoration != SpvDecorationPerPrimitiveEXT)
        return;
    Id *id = claim_id(reader, at[1]);
    if (!id->decorations)
        id->decorations = JOB_NEW(reader->job, Decorations, 1);
    vrs_decorations_add(id->decorations, at + 2, length_of(at) - 2);
}

static void read_member_decoration(Reader *reader, const uint32_t *at) {
    word_of(reader->job, at, 3);
    Id *id = claim_id(reader, at[1]);
    InstructionList *item = JOB_NEW(reader->job, InstructionList, 1);
    *item = (InstructionList){at, id->member_decorations};
    id->member_decorations = item;
}

/* As if `decoration`, an OpDecorate of a group, named this target. `member` is NULL for the target itself. */
static void read_through_group(Reader *reader, const uint32_t *decoration, uint32_t target, const uint32_t *member) {
    const uint32_t operands = length_of(decoration) - 2, length = length_of(decoration) + (member != NULL);
    uint32_t *copy = JOB_NEW(reader->job, uint32_t, length);
    copy[0] = length << SpvWordCountShift | (member ? SpvOpMemberDecorate : SpvOpDecorate);
    copy[1] = target;
    memcpy(copy + length - operands, decoration + 2, operands * sizeof *copy);
    if (member) {
        copy[2] = *member;
        read_member_decoration(reader, copy);
    } else {
        read_decoration(reader, copy);
    }
}

/* A group's decorations all come before it is applied. */
static void apply_group(Reader *reader, const uint32_t *at) {
    const uint32_t group = word_of(reader->job, at, 1), step = opcode_of(at) == SpvOpGroupMemberDecorate ? 2 : 1;
    vrs_job_spend(reader->job, at - reader->module->first);
    for (const uint32_t *earlier = reader->module->first; earlier < at; earlier += length_of(earlier)) {
        if (opcode_of(earlier) != SpvOpDecorate || length_of(earlier) < 3 || earlier[1] != group)
            continue;
        for (uint32_t n = 2; n + step <= length_of(at); n += step) {
            vrs_job_spend(reader->job, length_of(earlier));
            read_through_group(reader, earlier, at[n], step == 2 ? &at[n + 1] : NULL);
        }
    }
}

static SpvExecutionModel model_of(Job *job, VkShaderStageFlagBits stage) {
    if (!vrs_stage_names(stage).stage)
        vrs_job_fail(job, "stage %#x is not supported: only those of graphics and compute are", stage);
    return vrs_stage_names(stage).model;
}

static void read_entry_point(Reader *reader, const uint32_t *at) {
    Module *module = reader->module;
    const char *name = vrs_module_string(module, at, 3);
    if (at[1] != model_of(reader->job, reader->info->stage) || strcmp(name, reader->info->entry_point) != 0)
        return;
    module->entry_point = at;
    module->interface = at + 4 + strlen(name) / sizeof *at;
    module->interface_count = at + length_of(at) - module->interface;
}

static void mark_accessed(Reader *reader, const uint32_t *at, uint32_t first, uint32_t last) {
    for (uint32_t n = first; n <= last && n < length_of(at); n++) {
        Id *id = find_id(reader->module, at[n]);
        if (id)
            id->accessed = true;
    }
}

/* A literal that equals an identifier marks it too, which costs a little time and nothing else. */
static void mark_crossings(Reader *reader, const Function *function) {
    const Block *block = NULL;
    for (const uint32_t *at = function->first; at < function->end; at += length_of(at)) {
        if (opcode_of(at) == SpvOpLabel)
            block = reader->module->ids[at[1]]->block;
        if (vrs_module_is_non_semantic(reader->module, at))
            continue;
        for (uint32_t n = 1; n < length_of(at); n++) {
            Id *id = find_id(reader->module, at[n]);
            if (id && id->block != block)
                id->crosses_blocks = true;
        }
    }
}

static void read_in_block(Reader *reader, const uint32_t *at) {
    switch (opcode_of(at)) {
    case SpvOpLoopMerge: reader->function->repeats = true; __attribute__((fallthrough));
    case SpvOpSelectionMerge: reader->block->merge = at; return;
    case SpvOpSwitch: reader->function->repeats = true; break;
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpReturn:
    case SpvOpReturnValue:
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpEmitMeshTasksEXT:
    case SpvOpUnreachable: break;
    case SpvOpLoad:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCopyObject: mark_accessed(reader, at, 3, 3); return;
    case SpvOpStore:
    case SpvOpCopyMemory: mark_accessed(reader, at, 1, 2); return;
    case SpvOpFunctionCall: mark_accessed(reader, at, 4, UINT32_MAX); return;
    case SpvOpExtInst:
        if (!vrs_module_is_non_semantic(reader->module, at))
            mark_accessed(reader, at, 5, UINT32_MAX);
        return;
    default: return;
    }
    reader->block->terminator = at;
    reader->block = NULL;
}

static void read_in_function(Reader *reader, const uint32_t *at, Id *result) {
    Function *function = reader->function;
    SpvOp op = opcode_of(at);
    if (reader->block && (op == SpvOpLabel || op == SpvOpFunctionEnd))
        vrs_job_fail(reader->job, "block %%%u has no terminator", reader->block->id);
    if (op == SpvOpFunction)
        vrs_job_fail(reader->job, "function %%%u has no OpFunctionEnd", function->first[2]);
    if (op == SpvOpLabel) {
        reader->block = JOB_NEW(reader->job, Block, 1);
        *reader->block = (Block){.id = at[1], .first = at + length_of(at)};
        reader->module->block_count++;
        function->entry = function->entry ? function->entry : reader->block;
    }
    if (result)
        result->block = reader->block;
    if (reader->block) {
        read_in_block(reader, at);
    } else if (op == SpvOpFunctionEnd) {
        function->end = at;
        if (function->repeats)
            mark_crossings(reader, function);
        reader->function = NULL;
    }
}

static Id *read_result(Reader *reader, const uint32_t *at) {
    bool has_result, has_type;
    SpvHasResultAndType(opcode_of(at), &has_result, &has_type);
    if (!has_result)
        return NULL;
    Id *id = claim_id(reader, word_of(reader->job, at, 1 + has_type));
    if (id->definition)
        vrs_job_fail(reader->job, "%%%u is defined twice", at[1 + has_type]);
    id->definition = at;
    return id;
}

static void read_instruction(Reader *reader, const uint32_t *at) {
    Id *result = read_result(reader, at);
    if (reader->function) {
        read_in_function(reader, at, result);
    } else if (result && opcode_of(at) == SpvOpFunction) {
        reader->function = result->function = JOB_NEW(reader->job, Function, 1);
        reader->function->first = at;
        reader->module->functions = reader->module->functions ? reader->module->functions : at;
    } else {
        switch (opcode_of(at)) {
        case SpvOpCapability: vrs_spirv_check_capability(reader->job, word_of(reader->job, at, 1)); break;
        case SpvOpString: reader->module->string_count++; break;
        case SpvOpEntryPoint: read_entry_point(reader, at); break;
        case SpvOpDecorate: read_decoration(reader, at); break;
        case SpvOpMemberDecorate: read_member_decoration(reader, at); break;
        case SpvOpGroupDecorate:
        case SpvOpGroupMemberDecorate: apply_group(reader, at); break;
        default: break;
        }
    }
}

static void check_header(Job *job, const VrsProgramInfo *info) {
    const uint32_t *code = info->code;
    if (info->code_bytes < HEADER_WORDS * sizeof *code || info->code_bytes % sizeof *code || code[0] != SpvMagicNumber)
        vrs_job_fail(job, "not a SPIR-V module");
    if (info->code_bytes > (size_t)MAX_MODULE_MEBIBYTES << 20)
        vrs_job_fail(job, "the module is larger than %d MiB", MAX_MODULE_MEBIBYTES);
    if (code[1] > NEWEST_VERSION)
        vrs_job_fail(job, "SPIR-V %u.%u is not supported: the newest is 1.6", code[1] >> 16, code[1] >> 8 & UINT8_MAX);
    if (code[3] > MAX_BOUND)
        vrs_job_fail(job, "the bound on identifiers is %u, and the limit is %d", code[3], MAX_BOUND);
}

void vrs_module_read(Module *module, Job *job, const VrsProgramInfo *info, ModulePart part) {
    check_header(job, info);
    model_of(job, info->stage);
    const uint32_t *end = info->code + info->code_bytes / sizeof *info->code;
    *module = (Module){.job = job, .bound = info->code[3], .first = info->code + HEADER_WORDS};
    module->ids = JOB_NEW(job, Id *, module->bound);
    Reader reader = {module, job, info};
    for (const uint32_t *at = module->first; at < end; at += length_of(at)) {
        job->instruction = at;
        if (!length_of(at) || length_of(at) > (size_t)(end - at))
            vrs_job_fail(job, "the instruction's length of %u words does not fit the module", length_of(at));
        if (part == MODULE_DECLARATIONS && opcode_of(at) == SpvOpFunction && !module->functions)
            module->functions = at;
        if (part == MODULE_WHOLE || !module->functions)
            read_instruction(&reader, at);
    }
    job->instruction = NULL;
    module->end = end;
    vrs_job_spend(job, end - info->code);
    if (reader.function || !module->functions)
        vrs_job_fail(job, "the module is cut short");
    if (!module->entry_point)
        vrs_job_fail(job, "the module has no entry point \"%.100s\" for this stage", info->entry_point);
}
