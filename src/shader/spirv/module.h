/* An index of a SPIR-V module: its identifiers, decorations, functions and blocks. Nothing here trusts the words. */
#pragma once
#include "shader/ir/ir.h"
#include "shader/ir/spirv_name.h"
#include "shader/shader.h"

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.h>

/* Of SPV_KHR_relaxed_extended_instruction, which older headers lack. Only non-semantic instructions may have it. */
#define OP_EXT_INST_WITH_FORWARD_REFS ((SpvOp)4433)

/* Of SPV_KHR_float_controls2, likewise. */
#define CAPABILITY_FLOAT_CONTROLS_2 ((SpvCapability)6029)
#define EXECUTION_MODE_FP_FAST_MATH_DEFAULT ((SpvExecutionMode)6028)
enum {
    FAST_MATH_REARRANGES = SpvFPFastMathModeAllowRecipMask | 0x10000 /* AllowContract */ | 0x20000 /* AllowReassoc */
};

enum { HEADER_WORDS = 5 };

/* Those that matter to us are all below this. */
enum { DECORATION_LIMIT = SpvDecorationInputAttachmentIndex };

/* PerPrimitiveEXT is kept as Patch, which means the same to other stages. */
#define DECORATION_PER_PRIMITIVE SpvDecorationPatch

typedef struct Decorations {
    uint64_t present;
    uint32_t value[DECORATION_LIMIT];
} Decorations;

typedef struct InstructionList {
    const uint32_t *words;
    struct InstructionList *next;
} InstructionList;

typedef struct Block {
    uint32_t id;
    const uint32_t *first; /* the instruction after its label */
    const uint32_t *merge; /* its OpSelectionMerge or OpLoopMerge, or NULL */
    const uint32_t *terminator;
    /* The translator's. */
    uint32_t deferred; /* if not zero, a construct waits to run it; one more than the loops around that construct */
    uint32_t phi_cell, phi_frame;
    bool counted; /* a branch that could lead here was decided by a computed constant */
    bool rolled;  /* a loop header whose loop could not be unrolled */
    bool *carried;
    uint32_t carried_count, carried_frame;
} Block;

typedef struct Function {
    const uint32_t *first, *end; /* its OpFunction and OpFunctionEnd */
    Block *entry;
    bool repeats; /* has a loop or a switch, so that translation may pass a block more than once */
    bool running;
} Function;

/* The scalars of a composite are in order, a matrix by columns. A 64-bit number is two, the low one first. */
typedef struct Value {
    const struct Type *type;
    Node **scalars;
    const struct Place *place; /* of a pointer */
} Value;

typedef struct Id {
    const uint32_t *definition;
    Decorations *decorations;
    InstructionList *member_decorations;
    Block *block; /* that it is, or is defined in */
    Function *function;
    bool accessed;       /* a variable that some function uses */
    bool crosses_blocks; /* may be used outside its block, in a function that repeats */
    /* The translator's. */
    struct Type *type;
    Value value;
    uint32_t cell, frame;
} Id;

typedef struct Module {
    Job *job;
    Id **ids;
    uint32_t bound;
    const uint32_t *first, *functions; /* what lies between is global */
    const uint32_t *end;
    const uint32_t *entry_point;
    const uint32_t *interface; /* the identifiers that end entry_point */
    uint32_t interface_count;
    uint32_t block_count;
    uint32_t string_count; /* without an OpString, no line has a file */
} Module;

/* The declarations are all that comes before the first function. */
typedef enum ModulePart { MODULE_WHOLE, MODULE_DECLARATIONS } ModulePart;

void vrs_module_read(Module *module, Job *job, const VrsProgramInfo *info, ModulePart part);
/* Fails unless the module defines it. */
Id *vrs_module_id(const Module *module, uint32_t id);
/* Takes the operands of OpDecorate or OpMemberDecorate from the decoration on. */
void vrs_decorations_add(Decorations *decorations, const uint32_t *operands, uint32_t count);
/* The literal string at word `index`. */
const char *vrs_module_string(const Module *module, const uint32_t *instruction, uint32_t index);

/* Whether it is an extended instruction that changes nothing, such as debug information. */
bool vrs_module_is_non_semantic(const Module *module, const uint32_t *instruction);

_Noreturn void vrs_spirv_unsupported(Job *job, const char *family, uint32_t value);
void vrs_spirv_check_capability(Job *job, SpvCapability capability);
/* Whether all that a valid module may do with this capability is supported. */
bool vrs_spirv_supports_all_of(SpvCapability capability);

static inline SpvOp opcode_of(const uint32_t *instruction) {
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

static inline uint32_t length_of(const uint32_t *instruction) {
    return *instruction >> SpvWordCountShift;
}

static inline uint32_t word_of(Job *job, const uint32_t *instruction, uint32_t index) {
    if (index >= length_of(instruction))
        vrs_job_fail(job, "the instruction lacks operands");
    return instruction[index];
}

static inline bool is_non_semantic_set(const char *name) {
    static const char prefix[] = "NonSemantic.";
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static inline bool is_decorated(const Decorations *decorations, SpvDecoration decoration) {
    return decorations && (decorations->present >> decoration & 1);
}

/* Zero if it is absent. */
static inline uint32_t decoration_of(const Decorations *decorations, SpvDecoration decoration) {
    return decorations ? decorations->value[decoration] : 0;
}
