/* A shader between the two halves of the compiler: its nodes, and all else that its module said. */
#pragma once
#include "shader/ir/ir.h"
#include "shader/shader.h"

enum { MAX_INTERFACE_SCALARS = 2048 };

/* The first scalars hold the address of the draw's VrsBindings. */
enum { RESERVED_SCALARS = 2 };

/* How a node that works on rows is run. */
typedef struct Encoding {
    Node *operands[3];
    uint8_t form;        /* VRS_FORM; of a branch, the VrsSource of its condition */
    uint8_t destination; /* VrsDestination */
} Encoding;

typedef struct Unit {
    Ir ir;
    VrsInterface interface; /* the stage, the traits and the geometry */
    VrsVariable *inputs, *outputs;
    uint32_t input_count, output_count;
    uint32_t workgroup_size[3];
    uint32_t workgroup_bytes, private_bytes;
    uint32_t *tables;
    uint32_t table_words;
    /* The live nodes of ir.entry and ir.body, and an encoding for each. */
    Node **order;
    Encoding *encodings;
    uint32_t order_count;
    uint32_t row_count;
    /* Each count includes those before it: the scalars that a draw hands to its runs, those that a run works out, and
     * those that only binding needs. */
    uint32_t shared_scalars, run_scalars, scalar_count;
} Unit;

/* In this order. */
void vrs_unit_translate(Unit *unit, Job *job, const VrsProgramInfo *info);
void vrs_unit_lower_halves(Unit *unit);
/* Removes dead nodes and branches too short to be worth skipping, and finds each node's users and rate. */
void vrs_unit_analyze(Unit *unit);
void vrs_unit_schedule(Unit *unit);
/* Decides what passes through the accumulator and the spare. */
void vrs_unit_encode(Unit *unit, const VrsShaderKernels *kernels);
/* Gives each value its row or its scalar. */
void vrs_unit_allocate(Unit *unit);

static inline bool has_value(const Node *node) {
    return node->kind <= NODE_VARIABLE;
}

static inline bool is_varying(const Node *node) {
    return node->rate == RATE_VARYING;
}

static inline bool is_row_arithmetic(const Node *node) {
    return node->kind == NODE_ARITHMETIC && is_varying(node);
}

/* Whether its result depends on its operands alone. */
static inline bool is_pure(const Node *node) {
    return node->kind == NODE_ARITHMETIC || is_call(node, CALL_BUFFER_SIZE) || is_call(node, CALL_SYSTEM_VALUE) ||
           (is_call(node, CALL_LOAD) && node->detail <= SPACE_UNIFORM_BUFFER);
}
