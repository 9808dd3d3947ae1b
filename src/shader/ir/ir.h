/* The compiler's form of a shader: a list of nodes, each of which is one value of up to 32 bits or one action.
 *
 * Arithmetic runs in all lanes, and values that meet after a branch are joined by a select. A conditional region only
 * narrows the lanes that have effects, and is skipped when none is left; its values are then garbage that no select
 * picks. A loop is the one real jump: values cross its back edge and its exits through variables. */
#pragma once
#include "base/assert.h"
#include "shader/ir/calls.h"
#include "shader/ir/job.h"
#include "simd/shader.h"

#include <string.h>

enum { MAX_REGION_DEPTH = 1024 };

typedef enum NodeKind {
    NODE_CONSTANT,   /* `immediate` has the bits */
    NODE_INPUT,      /* `immediate` is its number among the shader's inputs; `detail` is 1 unless it is interpolated */
    NODE_ARITHMETIC, /* `op` is a VrsOpcode; `immediate` is 1 if it must not be contracted; `link` is the variable whose
                        row it gets, if any */
    NODE_CALL,       /* `op` is a CallKind; an absent operand is NULL */
    NODE_RESULT,     /* (call): result number `immediate` of a call that has several. They follow it directly. */
    NODE_VARIABLE,   /* `link` is its latest move; `detail` is 1 if some exit of its loop does not set it */
    /* The rest have no value, and nothing is moved across them. */
    NODE_MOVE,  /* (value) to the variable `target`; `link` is that variable's previous move */
    NODE_IF,    /* (condition), or its opposite if `immediate` is 1, as in a break; `link` is its end */
    NODE_LOOP,  /* `link` is its end */
    NODE_BREAK, /* (condition); the moves for the lanes that leave follow, and then `link`, a NODE_LEAVE */
    NODE_LEAVE,
    NODE_REPEAT,
    NODE_END,    /* `link` is its beginning */
    NODE_OUTPUT, /* (value); `immediate` is its number among the shader's outputs */
    NODE_MARK,   /* only under Job.marks, and never in a program: see marks.h */
} NodeKind;

/* How often a value changes. A uniform one is the same in all active lanes. */
typedef enum Rate { RATE_CONSTANT, RATE_DRAW, RATE_UNIFORM, RATE_VARYING } Rate;

/* What a value's word holds. A narrow integer has zeros above it, whatever its sign, and a half is the float of the
 * same value. Arithmetic on floats with WIDTH_HALF rounds its result to a half. A load or a store moves that many bits.
 */
typedef enum Width { WIDTH_WORD, WIDTH_INT8, WIDTH_INT16, WIDTH_HALF } Width;

typedef enum MoveKind { MOVE_ENTERING, MOVE_REPEATING, MOVE_LEAVING } MoveKind;

typedef struct Region Region;
typedef struct Node Node;

struct Node {
    uint8_t kind, op, rate, width;
    bool partial;                            /* may be garbage in lanes that do not run, even beside one that does */
    bool stored;                             /* has a row */
    bool live, flattened, listed, scheduled; /* each belongs to one pass */
    uint16_t detail, count;
    uint32_t immediate;
    uint32_t id;     /* counts the nodes in the order of their making */
    uint32_t origin; /* the word at which its SPIR-V instruction starts; of a shared value, the first that needed it */
    Region *region;
    Node *next, *link;
    union {
        Node *same_hash;
        Node *target;
    };
    /* Filled by the passes that follow translation. */
    Node **users;
    uint32_t user_count;
    uint32_t position; /* in Unit.order */
    uint32_t last_use;
    uint32_t home; /* the number of its row or its scalar */
    uint32_t seen; /* the verifier's */
    Node *args[];
};

/* A plain region is an attempt: it is dropped, or becomes part of its parent. */
typedef enum RegionKind { REGION_PLAIN, REGION_IF, REGION_LOOP } RegionKind;

struct Region {
    RegionKind kind;
    Region *parent;
    Region *loop; /* the innermost that it is, or is in */
    Node *condition;
    Node *first, *last;
    uint32_t depth, loop_depth;
    bool conditional; /* it or an ancestor is not plain */
    bool closed;
    bool divergent; /* a loop that lanes may leave at different times */
};

typedef struct Ir {
    Job *job;
    const uint32_t *code; /* the module */
    Region per_draw;      /* constants, and what depends only on them and on uniform memory */
    Region entry;         /* inputs */
    Region body;
    Region *region; /* where new nodes go */
    Node **buckets;
    uint32_t bucket_mask;
    uint32_t node_count;
    Width float_width; /* of the arithmetic on floats that is being made */
    bool has_killed, has_halves, has_relaxed, has_unset_variables;
    bool keeps_signed_zeros;
    /* For bounds: no rounding is added, dropped or moved, what is undefined says so, and WIDTH_HALF also stands for
     * RelaxedPrecision. */
    bool as_written;
} Ir;

void vrs_ir_init(Ir *ir, Job *job, const uint32_t *code);

/* A node in no list. */
Node *vrs_ir_node(Ir *ir, NodeKind kind, uint32_t count, Node *const *args);
Node *vrs_ir_append(Region *region, Node *node);
/* A node without effects: an equal one if that is in reach, or else a new one, placed outside any loop that it does
 * not depend on. `shape` gives the kind, op, width, detail, immediate and count, and the least rate. */
Node *vrs_ir_pure(Ir *ir, const Node *shape, Node *const *args);
Node *vrs_ir_constant(Ir *ir, uint32_t bits);
/* Folds, simplifies and fuses. What it does to floats depends on the expression alone, which keeps positions
 * invariant. Unused operands are NULL. */
Node *vrs_ir_op(Ir *ir, VrsOpcode op, Node *a, Node *b, Node *c);
/* The same for NoContraction. */
Node *vrs_ir_precise_op(Ir *ir, VrsOpcode op, Node *a, Node *b);
/* Whether a division by this is to be a product. */
bool vrs_ir_has_reciprocal(const Node *divisor);
/* A float whose NaNs have the same bits on every instruction set. */
Node *vrs_ir_canonical(Ir *ir, Node *value);

/* Whether the word is known to be a value of that width. */
bool vrs_ir_fits(const Node *value, Width width);
/* Rounds a float, or drops an integer's high bits. */
Node *vrs_ir_narrow(Ir *ir, Node *value, Width width);
/* From the low 16 bits. */
Node *vrs_ir_half_from_bits(Ir *ir, Node *bits);

/* A call that stays where it is. */
Node *vrs_ir_call(Ir *ir, CallKind kind, uint32_t detail, uint32_t immediate, uint32_t count, Node *const *args);
/* MAX_CALL_RESULTS of them, or BOUND_RESULTS. */
void vrs_ir_results(Ir *ir, Node *call, Node *results[]);
/* A value that the other lanes of a quad may read. */
Node *vrs_ir_for_quad(Ir *ir, Node *value);

void vrs_ir_open(Ir *ir, RegionKind kind, Node *condition);
void vrs_ir_close(Ir *ir);
/* Leaves the open region and forgets what is in it. */
void vrs_ir_abandon(Ir *ir);
/* A move in no list. */
Node *vrs_ir_move(Ir *ir, MoveKind kind, Node *variable, Node *value);

static inline uint32_t operand_count(VrsOpcode op) {
    VrsOpShape shape = vrs_op_info[op].shape;
    return shape < VRS_SHAPE_BINARY ? 1 : shape < VRS_SHAPE_TERNARY ? 2 : 3;
}

static inline uint32_t width_bits(Width width) {
    return width == WIDTH_WORD ? 32 : width == WIDTH_INT8 ? 8 : 16;
}

static inline uint32_t width_mask(Width width) {
    return UINT32_MAX >> (32 - width_bits(width));
}

static inline bool is_constant(const Node *node) {
    return node->kind == NODE_CONSTANT;
}

static inline bool has_bits(const Node *node, uint32_t bits) {
    return is_constant(node) && node->immediate == bits;
}

static inline bool is_op(const Node *node, VrsOpcode op) {
    return node->kind == NODE_ARITHMETIC && node->op == op;
}

static inline bool is_call(const Node *node, CallKind kind) {
    return node->kind == NODE_CALL && node->op == kind;
}

static inline uint32_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float constant_float(const Node *node) {
    float value;
    memcpy(&value, &node->immediate, sizeof value);
    return value;
}

/* Shorthand for building expressions. Each needs `ir` in scope. */
#define OP1(op, a) vrs_ir_op(ir, VRS_OP_##op, a, NULL, NULL)
#define OP2(op, a, b) vrs_ir_op(ir, VRS_OP_##op, a, b, NULL)
#define OP3(op, a, b, c) vrs_ir_op(ir, VRS_OP_##op, a, b, c)
#define WORD(bits) vrs_ir_constant(ir, (uint32_t)(bits))
#define REAL(value) vrs_ir_constant(ir, float_bits(value))
#define ALL_ONES UINT32_MAX
