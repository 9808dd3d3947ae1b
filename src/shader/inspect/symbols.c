#include "shader/inspect/symbols.h"

#include "base/util.h"
#include "shader/spirv/translator.h"

#include <stdarg.h>

enum { RUNTIME_LENGTH = 1 << 24, DEBUG_OPERANDS = 5 };
#define MOST_SCALARS ((uint64_t)1 << 60)

__attribute__((format(printf, 2, 3))) static const char *format(VrsSymbols *s, const char *pattern, ...) {
    va_list arguments, again;
    va_start(arguments, pattern);
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, pattern, arguments) + 1;
    va_end(arguments);
    char *text = JOB_NEW(s->job, char, size);
    vsnprintf(text, size, pattern, again);
    va_end(again);
    return text;
}

/* ---- Names ---- */

/* Operand `index` of a debug instruction, or 0. */
static uint32_t debug_operand(const uint32_t *at, uint32_t index) {
    return at && DEBUG_OPERANDS + index < length_of(at) ? at[DEBUG_OPERANDS + index] : 0;
}

static const char *debug_string(const VrsSymbols *s, const uint32_t *at, uint32_t index) {
    return vrs_debug_string(s->module, debug_operand(at, index), SpvOpString);
}

static const uint32_t *debug_definition(const VrsSymbols *s, uint32_t id, uint32_t instruction) {
    const uint32_t *at = vrs_debug_definition(s->module, id, SpvOpExtInst, DEBUG_OPERANDS);
    return at && vrs_is_debug(s->module, at, instruction, DEBUG_OPERANDS) ? at : NULL;
}

#define DEBUG(name) NonSemanticShaderDebugInfo100Debug##name

static void give_name(VrsSymbols *s, uint32_t id, const char *name) {
    if (name && id < s->module->bound)
        s->names[id] = name;
}

/* DebugValue (variable, value, expression, indices): an optimiser splits a variable into its parts. */
static const char *name_of_value(VrsSymbols *s, const uint32_t *at) {
    enum { FIRST_INDEX = 3, FIRST_MEMBER = 9, MOST_INDICES = 8 };
    const uint32_t *holder = debug_definition(s, debug_operand(at, 0), DEBUG(LocalVariable));
    const char *name = debug_string(s, holder, 0);
    uint32_t type = debug_operand(holder, 1);
    for (uint32_t n = 0; name && n < MOST_INDICES && debug_operand(at, FIRST_INDEX + n); n++) {
        const uint32_t *index = vrs_debug_definition(s->module, debug_operand(at, FIRST_INDEX + n), SpvOpConstant, 4);
        if (!index)
            return NULL;
        const uint32_t *whole = debug_definition(s, type, DEBUG(TypeComposite));
        const uint32_t *member =
            debug_definition(s, debug_operand(whole, FIRST_MEMBER + (uint16_t)index[3]), DEBUG(TypeMember));
        const char *part = debug_string(s, member, 0);
        name = part ? format(s, "%.200s.%.200s", name, part) : format(s, "%.200s[%u]", name, index[3]);
        type = part ? debug_operand(member, 1) : debug_operand(debug_definition(s, type, DEBUG(TypeArray)), 0);
    }
    return name;
}

static void read_name(VrsSymbols *s, const uint32_t *at) {
    enum { GLOBAL_VARIABLE = 7 };
    const Module *module = s->module;
    if (opcode_of(at) == SpvOpName) {
        give_name(s, word_of(s->job, at, 1), vrs_module_string(module, at, 2));
    } else if (opcode_of(at) == SpvOpDecorate && length_of(at) > 3 && at[2] == SpvDecorationBuiltIn) {
        if (at[1] < module->bound && !s->names[at[1]])
            give_name(s, at[1], format(s, "%s", vrs_spirv_name("BuiltIn", at[3]).text));
    } else if (vrs_is_debug(module, at, DEBUG(GlobalVariable), DEBUG_OPERANDS)) {
        const uint32_t id = debug_operand(at, GLOBAL_VARIABLE);
        if (id < module->bound && !s->names[id])
            give_name(s, id, debug_string(s, at, 0));
    } else if (vrs_is_debug(module, at, DEBUG(Declare), DEBUG_OPERANDS)) {
        give_name(s, debug_operand(at, 1),
                  debug_string(s, debug_definition(s, debug_operand(at, 0), DEBUG(LocalVariable)), 0));
    } else if (vrs_is_debug(module, at, DEBUG(FunctionDefinition), DEBUG_OPERANDS)) {
        give_name(s, debug_operand(at, 1),
                  debug_string(s, debug_definition(s, debug_operand(at, 0), DEBUG(Function)), 0));
    } else if (vrs_is_debug(module, at, DEBUG(Value), DEBUG_OPERANDS)) {
        give_name(s, at[2], name_of_value(s, at));
    }
}

/* glslang appends the types of the parameters, and begins the name of an HLSL entry point with @. */
const char *vrs_function_name(VrsSymbols *s, uint32_t id) {
    const char *name = s->names[id];
    if (!name)
        return s->names[id] = format(s, "%%%u", id);
    return strchr(name, '(') ? s->names[id] = format(s, "%.*s", (int)strcspn(name, "("), name) : name;
}

/* ---- Files ---- */

static VrsSourceFile *find_file(VrsSymbols *s, const char *name) {
    VrsSourceFile **link = &s->files;
    for (; *link && strcmp((*link)->name, name) != 0; link = &(*link)->next)
        vrs_job_spend(s->job, 1);
    if (!*link)
        (*link = JOB_NEW(s->job, VrsSourceFile, 1))->name = name;
    return *link;
}

const VrsSourceFile *vrs_source_file(VrsSymbols *s, const char *name) {
    return find_file(s, name);
}

/* Returns the file that a continuation would add to. */
static VrsSourceFile *read_source(VrsSymbols *s, const uint32_t *at, VrsSourceFile *last) {
    const char *name = NULL, *text = NULL;
    if (opcode_of(at) == SpvOpSource && length_of(at) > 4) {
        name = vrs_debug_string(s->module, at[3], SpvOpString);
        text = vrs_module_string(s->module, at, 4);
    } else if (vrs_is_debug(s->module, at, DEBUG(Source), DEBUG_OPERANDS)) {
        name = debug_string(s, at, 0);
        text = debug_string(s, at, 1);
    } else if (opcode_of(at) == SpvOpSourceContinued) {
        text = vrs_module_string(s->module, at, 1);
    } else if (vrs_is_debug(s->module, at, DEBUG(SourceContinued), DEBUG_OPERANDS)) {
        text = debug_string(s, at, 0);
    }
    if (name && text && *text)
        (last = find_file(s, name))->text = text;
    else if (text && last)
        last->text = format(s, "%s%s", last->text, text);
    return last;
}

/* ---- Types ---- */

static const char *number_name(VrsSymbols *s, const VrsDataType *type) {
    const char *word = type->kind == VRS_DATA_FLOAT ? "float" : type->kind == VRS_DATA_INT ? "int" : "uint";
    return type->bits == WORD_BITS ? word : format(s, "%s%u_t", word, type->bits);
}

static const VrsDataType *part_type(VrsSymbols *s, uint32_t id) {
    static const VrsDataType later_pointer = {VRS_DATA_OPAQUE, "pointer", .scalars = POINTER_SCALARS};
    return s->types[id] ? s->types[id] : &later_pointer;
}

static void read_sequence(VrsSymbols *s, VrsDataType *type, const Type *known, const uint32_t *at) {
    type->kind = known->kind == SpvOpTypeVector ? VRS_DATA_VECTOR : VRS_DATA_ARRAY;
    type->element = part_type(s, at[2]);
    type->length = known->length ? known->length : RUNTIME_LENGTH;
    type->scalars = VRS_MIN(type->element->scalars, MOST_SCALARS / type->length) * type->length;
    type->name = known->kind == SpvOpTypeVector ? format(s, "%s%u", type->element->name, type->length)
                 : known->length                ? format(s, "%.200s[%u]", type->element->name, type->length)
                                                : format(s, "%.200s[]", type->element->name);
}

static void read_struct(VrsSymbols *s, VrsDataType *type, const uint32_t *at) {
    *type = (VrsDataType){VRS_DATA_STRUCT, s->names[at[1]] ? s->names[at[1]] : "struct", .length = length_of(at) - 2};
    type->members = JOB_NEW(s->job, VrsDataMember, type->length + 1);
    for (uint32_t n = 0; n < type->length; n++) {
        type->members[n] = (VrsDataMember){format(s, "_%u", n), part_type(s, at[2 + n]), type->scalars};
        type->scalars = VRS_MIN(type->scalars + type->members[n].type->scalars, MOST_SCALARS);
    }
}

static void read_type(VrsSymbols *s, const uint32_t *at) {
    const bool is_type = opcode_of(at) >= SpvOpTypeVoid && opcode_of(at) <= SpvOpTypePointer;
    const Type *known = is_type ? vrs_module_id(s->module, at[1])->type : NULL;
    if (!known)
        return;
    VrsDataType *type = JOB_NEW(s->job, VrsDataType, 1);
    type->scalars = known->scalars;
    switch (known->kind) {
    case SpvOpTypeBool: *type = (VrsDataType){VRS_DATA_BOOL, "bool", .scalars = 1}; break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        type->kind = known->kind == SpvOpTypeFloat || known->is_double ? VRS_DATA_FLOAT
                     : known->is_signed                                ? VRS_DATA_INT
                                                                       : VRS_DATA_UINT;
        type->bits = at[2];
        type->name = number_name(s, type);
        break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: read_sequence(s, type, known, at); break;
    case SpvOpTypeStruct: read_struct(s, type, at); break;
    default:
        type->name = known->kind == SpvOpTypePointer   ? "pointer"
                     : known->kind == SpvOpTypeSampler ? "sampler"
                                                       : "image";
    }
    s->types[at[1]] = type;
}

static void read_member_name(VrsSymbols *s, const uint32_t *at) {
    const VrsDataType *type =
        opcode_of(at) == SpvOpMemberName && word_of(s->job, at, 1) < s->module->bound ? s->types[at[1]] : NULL;
    if (type && type->members && word_of(s->job, at, 2) < type->length)
        type->members[at[2]].name = vrs_module_string(s->module, at, 3);
}

uint32_t vrs_part_holding(const VrsDataType *type, uint64_t offset) {
    if (!type->members)
        return (uint32_t)VRS_MIN(offset / VRS_MAX(type->element->scalars, 1), type->length - 1);
    uint32_t index = type->length - 1;
    while (index && type->members[index].first > offset)
        index--;
    return index;
}

/* ---- Variables ---- */

static VrsSymbolKind kind_of(const uint32_t *definition) {
    switch (opcode_of(definition) == SpvOpVariable ? definition[3] : SpvStorageClassFunction) {
    case SpvStorageClassFunction: return VRS_LOCAL;
    case SpvStorageClassInput: return VRS_INPUT;
    case SpvStorageClassOutput: return VRS_OUTPUT;
    case SpvStorageClassPrivate: return VRS_GLOBAL;
    default: return VRS_RESOURCE;
    }
}

VrsSymbol *vrs_symbol(VrsSymbols *s, uint32_t id, const VrsDataType *type) {
    if (!s->symbols[id]) {
        const char *name = s->names[id];
        const VrsSymbolKind kind = kind_of(vrs_module_id(s->module, id)->definition);
        const bool holds_argument = name && (strcmp(name, "param") == 0 || strncmp(name, "param.var.", 10) == 0);
        s->symbols[id] = JOB_NEW(s->job, VrsSymbol, 1);
        *s->symbols[id] =
            (VrsSymbol){name ? name : format(s, "%%%u", id), .kind = kind,
                        .is_temporary = kind == VRS_LOCAL && (!name || holds_argument), .scope_end = UINT32_MAX};
    }
    s->symbols[id]->type = type;
    return s->symbols[id];
}

static uint32_t word_at(const VrsSymbols *s, const uint32_t *at) {
    return at - s->module->first + HEADER_WORDS;
}

static void note_use(VrsSymbols *s, const uint32_t *at, uint32_t index) {
    VrsSymbol *symbol = index < length_of(at) && at[index] < s->module->bound ? s->symbols[at[index]] : NULL;
    if (!symbol)
        return;
    symbol->last_use = word_at(s, at);
    symbol->first_use = symbol->first_use ? symbol->first_use : symbol->last_use;
}

static void note_uses(VrsSymbols *s, const uint32_t *at) {
    switch (opcode_of(at)) {
    case SpvOpVariable: vrs_symbol(s, at[2], NULL); break;
    case SpvOpCopyMemory: note_use(s, at, 2); __attribute__((fallthrough));
    case SpvOpStore: note_use(s, at, 1); break;
    case SpvOpLoad:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: note_use(s, at, 3); break;
    case SpvOpFunctionCall:
        for (uint32_t n = 4; n < length_of(at); n++)
            note_use(s, at, n);
        break;
    default: break;
    }
}

/* SPIR-V declares all locals at the top. Compilers keep the blocks in the source's order, which shows their scopes. */
static void find_scopes(VrsSymbols *s, const Function *function) {
    uint32_t count = 0;
    for (const uint32_t *at = function->first; at < function->end; at += length_of(at)) {
        note_uses(s, at);
        count += opcode_of(at) == SpvOpVariable;
    }
    VrsSymbol **locals = JOB_NEW(s->job, VrsSymbol *, count);
    count = 0;
    for (const uint32_t *at = function->first; at < function->end; at += length_of(at)) {
        if (opcode_of(at) == SpvOpVariable)
            locals[count++] = s->symbols[at[2]];
        if (opcode_of(at) != SpvOpSelectionMerge && opcode_of(at) != SpvOpLoopMerge)
            continue;
        const uint32_t end = word_at(s, vrs_module_id(s->module, word_of(s->job, at, 1))->definition);
        vrs_job_spend(s->job, count);
        for (uint32_t n = 0; n < count; n++)
            if (locals[n]->first_use > word_at(s, at) && locals[n]->last_use < end)
                locals[n]->scope_end = VRS_MIN(locals[n]->scope_end, end);
    }
}

void vrs_read_symbols(VrsSymbols *s, Job *job, const Module *module) {
    *s = (VrsSymbols){job, module, JOB_NEW(job, const char *, module->bound),
                      JOB_NEW(job, VrsDataType *, module->bound), JOB_NEW(job, VrsSymbol *, module->bound)};
    VrsSourceFile *last = NULL;
    for (const uint32_t *at = module->first; at < module->end; at += length_of(at)) {
        read_name(s, at);
        last = read_source(s, at, last);
    }
    for (const uint32_t *at = module->first; at < module->functions; at += length_of(at))
        read_type(s, at);
    for (const uint32_t *at = module->first; at < module->end; at += length_of(at)) {
        read_member_name(s, at);
        if (opcode_of(at) == SpvOpFunction)
            find_scopes(s, vrs_module_id(module, at[2])->function);
    }
}
