/* Translation of SPIR-V to nodes, by running the shader symbolically: calls are inlined, composites are taken apart,
 * variables are kept in cells that name their current node, and branches on constants are followed at once. */
#pragma once
#include "shader/ir/formula.h"
#include "shader/ir/unit.h"
#include "shader/spirv/module.h"

#include "base/stages.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

enum { WORD_BYTES = 4, WORD_BITS = 32, MAX_VECTOR = 4 };

typedef struct Member {
    const struct Type *type;
    uint32_t first; /* scalar */
    Decorations *decorations;
} Member;

typedef struct Type {
    SpvOp kind;
    uint32_t scalars; /* saturates, for types too large to be a value */
    uint32_t length;  /* components, columns, elements or members; zero for a runtime array */
    /* Also what a pointer points to, an image's texel and a sampled image's image. */
    const struct Type *element;
    Member *members;
    uint32_t stride, depth;
    Width width;     /* of a scalar, or of those of a vector or a matrix */
    bool wide;       /* a 64-bit number, or a vector or a matrix of them */
    bool is_double;  /* likewise. As it is moved like any two words, the `kind` of such a scalar is an integer's */
    bool is_signed;  /* an integer */
    bool has_narrow; /* it or a part of it has 8 or 16 bits */
    bool has_wide;   /* likewise, 64 bits */
    SpvStorageClass storage;
    SpvDim dim;
    bool arrayed;
} Type;

typedef enum PlaceKind { PLACE_CELLS, PLACE_INPUTS, PLACE_MEMORY, PLACE_DESCRIPTOR, PLACE_TEXEL } PlaceKind;

/* What is known of a pointer at compile time. Its two scalars are POINTER_OFFSET, in bytes, and POINTER_BASE. */
enum { POINTER_OFFSET, POINTER_BASE, POINTER_SCALARS };
enum { NULL_OFFSET = INT32_MAX }; /* past the end of all memory */

/* The scalars of one element of a variable that lies in a record. */
typedef struct RecordVariable {
    struct RecordVariable *next;
    VrsDirection direction;
    uint32_t count;
    VrsRecordField *fields;
    bool *is_used; /* read if it is an input, and else written */
} RecordVariable;

typedef struct Place {
    PlaceKind kind;
    Space space;
    uint32_t variable;          /* its identifier */
    uint32_t cell;              /* where the variable starts */
    Node **nodes;               /* the scalars of an input, or the image operands of a texel */
    uint32_t node_count;        /* of an input */
    uint32_t first, last, step; /* the scalars that a pointer into cells or inputs may point at */
    RecordVariable *record;     /* or NULL */
    uint32_t array_stride;      /* of the last array that was stepped into, in an explicit layout */
    uint32_t matrix_stride;
    bool row_major;
    bool is_relaxed;      /* the variable or a member on the way has RelaxedPrecision */
    uint32_t descriptors; /* if not zero, the pointer is to an array of this many */
    bool unbound;         /* the pipeline layout lacks the variable's binding */
} Place;

typedef struct Wide {
    Node *low, *high;
} Wide;

typedef struct Output {
    VrsVariable variable;
    const Type *type; /* a scalar */
    bool written;
} Output;

typedef struct Frame {
    uint32_t serial;
    uint32_t first_cell; /* the result comes first */
    const Type *result;
    Block exit;
    uint32_t repeats; /* loops and switches around the current block */
} Frame;

typedef struct Translator {
    Job *job;
    Ir *ir;
    Unit *unit;
    const VrsProgramInfo *info;
    Module module;
    const uint32_t *at; /* the current instruction */
    Node **cells;       /* NULL where nothing was stored. Output n is cell n. */
    uint32_t cell_count, cell_capacity;
    struct Edge *spare_edges;
    Frame *frame;
    uint32_t frame_count, nesting;
    struct Scope *scope;
    Output *outputs;
    uint32_t output_count;
    RecordVariable *record_variables;
    uint32_t table_capacity;
    uint32_t workgroup_bytes; /* of one of the workgroups that share a batch */
    bool *in_memory;          /* by identifier: variables that are indexed too freely for cells */
    bool has_narrow;          /* among the module's types */
    bool is_precise;          /* FPFastMathDefault allows no rearranging */
    bool feeds_back;          /* the entry point has the mode Xfb */
    bool must_restart;
} Translator;

/* ---- Instruction families. Each translates t->at and returns true if it is one of its own. ---- */

bool vrs_translate_type(Translator *t);
bool vrs_translate_constant(Translator *t);
bool vrs_translate_composite(Translator *t);
bool vrs_translate_arithmetic(Translator *t);
bool vrs_translate_wide(Translator *t);    /* whatever involves a 64-bit integer's arithmetic */
bool vrs_translate_double(Translator *t);  /* likewise for doubles, and their part of GLSL.std.450 */
bool vrs_translate_scaling(Translator *t); /* products of vectors that have a cheaper form */
bool vrs_translate_matrix(Translator *t);
bool vrs_translate_memory(Translator *t);
bool vrs_translate_image(Translator *t);
bool vrs_translate_subgroup(Translator *t);
bool vrs_translate_stage(Translator *t);
void vrs_translate_glsl(Translator *t);
void vrs_translate_variable(Translator *t);
/* Any but those of control flow. */
void vrs_translate_instruction(Translator *t);
/* Inlines the entry point. Returns false if no invocation reaches its end. */
bool vrs_translate_entry_point(Translator *t);

/* ---- lines.c ---- */

void vrs_read_source_lines(const Module *module, Unit *unit);
/* For debug information, which nothing has validated. Identifier `number`, if it is an instruction of that kind with at
 * least `words`; the text of an OpString or an OpExtInstImport; and whether `at` is that instruction of DebugInfo. */
const uint32_t *vrs_debug_definition(const Module *module, uint32_t number, SpvOp op, uint32_t words);
const char *vrs_debug_string(const Module *module, uint32_t number, SpvOp op);
bool vrs_is_debug(const Module *module, const uint32_t *at, uint32_t instruction, uint32_t words);

/* ---- marks.c. These do nothing without Job.marks. ---- */

/* For t->at: before a call or a terminator, and after any other instruction or a call. */
void vrs_mark_before(Translator *t);
void vrs_mark_after(Translator *t);
void vrs_finish_marks(Translator *t);

/* ---- values.c ---- */

const Type *vrs_type(Translator *t, uint32_t id);
Value vrs_value(Translator *t, uint32_t number);
/* Its scalars are NULL. */
Value vrs_new_value(Translator *t, const Type *type);
Value vrs_zero_value(Translator *t, const Type *type);
void vrs_define(Translator *t, uint32_t number, Value value);
/* Defines the result of t->at from as many scalars as its type has, which is `count` or fewer. */
void vrs_define_from(Translator *t, Node *const *scalars, uint32_t count);
Value vrs_undefined_value(Translator *t, const Type *type);
uint32_t vrs_new_cells(Translator *t, uint32_t count);
uint32_t vrs_constant_operand(Translator *t, uint32_t index);

/* ---- types.c ---- */

/* Element or member `index` of a composite, and its first scalar. */
const Type *vrs_type_part(Translator *t, const Type *type, uint32_t index, uint32_t *first);
const Type *vrs_scalar_type(const Type *type, uint32_t scalar);
bool vrs_scalar_is_float(const Type *type, uint32_t scalar);

/* ---- narrow.c ---- */

/* With each scalar rounded or cut to its type's width. */
Value vrs_narrow(Translator *t, Value value);
/* Whether bounds are wanted, and the identifier has RelaxedPrecision. */
bool vrs_is_relaxed(Translator *t, uint32_t id);
/* With each float at half precision, if it is relaxed and bounds are wanted. */
Value vrs_relax(Translator *t, bool is_relaxed, Value value);
Node *vrs_sign_extend(Ir *ir, Node *value, Width width);
/* As the 32-bit type of the same sign has it. */
Node *vrs_widen(Ir *ir, Node *value, const Type *scalar);
/* Between a value and its bits in memory. */
Node *vrs_to_bits(Ir *ir, Node *value, const Type *scalar);
Node *vrs_from_bits(Ir *ir, Node *bits, const Type *scalar);
/* Where the module says how. */
Node *vrs_round_to_half(Ir *ir, Node *value, SpvFPRoundingMode mode);
void vrs_translate_bitcast(Translator *t);

/* ---- access.c ---- */

Value vrs_load(Translator *t, Value pointer);
void vrs_store(Translator *t, Value pointer, Value value);
/* Fails unless `pointer` is one that can be followed. */
const Place *vrs_place(Translator *t, Value pointer);
/* The scalars that a pointer into cells or inputs leads to. `read` may stand in for each scalar that is a candidate. */
typedef Node *ScalarReader(Translator *t, Node *scalar);
Value vrs_load_scalars(Translator *t, Value pointer, ScalarReader *read);

/* Fails unless the shader may write there. Returns whether the write is seen outside the workgroup. */
bool vrs_prepare_write(Translator *t, const Place *place);

/* ---- pointers.c ---- */

static inline bool has_explicit_layout(const Place *place) {
    return place->kind == PLACE_MEMORY && place->space < SPACE_WORKGROUP;
}

/* Returns the offset of a struct's member, and notes in `place` how its matrices lie. */
uint32_t vrs_enter_member(Place *place, const Type *type, uint32_t index);
/* The bytes between the elements of an array, a matrix or a vector. */
uint32_t vrs_stride(const Place *place, const Type *type);

/* ---- interface.c ---- */

void vrs_read_execution_modes(Translator *t);
/* Fill `place` for a variable of the entry point's interface. */
void vrs_declare_input(Translator *t, const Id *variable, const Type *type, Place *place);
void vrs_declare_output(Translator *t, const Id *variable, const Type *type, Place *place);
/* Gives each scalar of `type`, which is the variable's or its element's, its slot. */
void vrs_describe_fields(Translator *t, const Id *variable, const Type *type, VrsRecordField *fields);
Node *vrs_input(Translator *t, VrsVariable input);
Node *vrs_output_value(Translator *t, uint32_t output);
void vrs_finish_outputs(Translator *t, bool reached);
/* Scalar `index` of a built-in that the shader works out itself, or NULL if `built_in` is not one. */
Node *vrs_computed_built_in(Translator *t, SpvBuiltIn built_in, uint32_t index);
Node *vrs_subgroup_lane(Ir *ir);
/* Counted among the workgroups that share the batch, which follow each other along x. */
Node *vrs_workgroup_in_batch(Ir *ir, const VrsInterface *interface);

/* ---- records.c ---- */

/* Returns whether the execution mode at t->at is one of the tessellation or mesh stages alone. */
bool vrs_read_record_mode(Translator *t);
void vrs_begin_records(Translator *t);
/* Each returns the pointer's offset. The first gives NULL for a variable that lies in no record. */
Node *vrs_place_in_record(Translator *t, const Id *variable, const Type *type, VrsDirection direction, Place *place);
Node *vrs_place_payload(Translator *t, const Type *type, Place *place);
void vrs_note_record_access(Translator *t, const Place *place, const Type *type, VrsDirection direction);
/* For OpSetMeshOutputsEXT and OpEmitMeshTasksEXT. */
void vrs_store_counts(Translator *t, uint32_t count);
void vrs_finish_records(Translator *t);

/* ---- Arithmetic that several families share ---- */

/* Defines the result of t->at, one scalar at a time. `x` has that scalar of each of four operands, which start at
 * `first_word`; an operand that is one scalar serves all. With `is_signed`, narrow integers are extended. */
typedef Node *ComponentRule(Translator *t, Node *const x[]);
void vrs_map_components(Translator *t, uint32_t first_word, bool is_signed, ComponentRule *rule);
bool vrs_is_componentwise(SpvOp op);
Node *vrs_dot(Translator *t, Node *const *a, uint32_t a_stride, Node *const *b, uint32_t count);
/* Whether the result of t->at has NoContraction, or a fast-math mode that allows no rearranging. */
bool vrs_is_precise(Translator *t);
/* FADD, FSUB, FMUL or FDIV, for the result of t->at. */
Node *vrs_float_op(Translator *t, VrsOpcode op, Node *a, Node *b);
Node *vrs_low_bit(Ir *ir, Node *value);

/* IADD, IMUL, a minimum or maximum of integers, AND, OR or XOR. */
Wide vrs_wide_op(Ir *ir, VrsOpcode op, Wide a, Wide b);
/* FADD, FMUL, NMIN, NMAX, or FEQ, whose result is the low word. */
Wide vrs_double_arithmetic(Translator *t, VrsOpcode op, Wide a, Wide b);
Wide vrs_double_constant(Ir *ir, double value);
/* Component `index` of an integer of any width, extended to 64 bits. */
Wide vrs_wide_component(Translator *t, Value value, uint32_t index, bool is_signed);
void vrs_translate_determinant(Translator *t, Value matrix);
void vrs_translate_inverse(Translator *t, Value matrix);
/* The GLSL.std.450 instructions that take 64-bit integers. */
void vrs_translate_wide_glsl(Translator *t);
void vrs_translate_wide_extended(Translator *t, SpvOp op); /* a carry, a borrow, or a product's high part */

/* All ones if `value` is negative, and else zero. */
static inline Node *sign_mask(Ir *ir, Node *value) {
    return OP2(SAR, value, WORD(WORD_BITS - 1));
}

/* ---- The current instruction ---- */

#define INVALID(t, ...) vrs_job_fail((t)->job, __VA_ARGS__)

static inline uint32_t word(Translator *t, uint32_t index) {
    return word_of(t->job, t->at, index);
}

static inline Value operand(Translator *t, uint32_t index) {
    return vrs_value(t, word(t, index));
}

static inline const Type *result_type(Translator *t) {
    return vrs_type(t, word(t, 1));
}

static inline Value new_result(Translator *t) {
    return vrs_new_value(t, result_type(t));
}

static inline void define_result(Translator *t, Value value) {
    vrs_define(t, word(t, 2), value);
}

/* The `count` scalars from `first` on. */
static inline Node **scalars_of(Translator *t, Value value, uint32_t first, uint32_t count) {
    if ((uint64_t)first + count > value.type->scalars)
        INVALID(t, "an operand or the result has too few components");
    return value.scalars + first;
}

static inline Node *scalar_of(Translator *t, Value value, uint32_t index) {
    return *scalars_of(t, value, index, 1);
}

static inline Node *scalar_operand(Translator *t, uint32_t index) {
    return scalar_of(t, operand(t, index), 0);
}

/* Whether it is one of those. */
static inline bool is_stage(const Translator *t, VkShaderStageFlags stages) {
    return t->info->stage & stages;
}

static inline void require_stage(Translator *t, VkShaderStageFlagBits stage) {
    if (!is_stage(t, stage))
        INVALID(t, "this stage does not allow the instruction");
}

static inline void add_trait(Translator *t, VrsShaderTrait trait) {
    t->unit->interface.traits |= trait;
}
