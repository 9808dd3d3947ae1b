/* A shader between the two halves of the compiler: its nodes, and all else that its module said. */
#pragma once
#include "shader/ir/ir.h"
#include "shader/shader.h"

#include <stdio.h>

enum { MAX_INTERFACE_SCALARS = 2048 };

/* The first scalars hold the address of the draw's VrsBindings. */
enum { RESERVED_SCALARS = 2 };

/* Holds from `word` of the module up to that of the next. */
typedef struct SourceLine {
    uint32_t word;
    uint32_t line;
    const char *file; /* in the module's words; NULL where no line holds */
} SourceLine;

typedef struct Worklist {
    Node **nodes;
    uint32_t count, capacity;
} Worklist;

/* What the passes have filled so far. */
typedef enum Progress { UNIT_LISTED, UNIT_ORDERED, UNIT_RATED, UNIT_ALLOCATED } Progress;

typedef struct Unit {
    Ir ir;
    Progress progress;
    SourceLine *lines;
    uint32_t line_count;
    const struct Module *module; /* under Job.marks, with its types and constants */
    VrsInterface interface;      /* the stage, the traits and the geometry */
    VrsVariable *inputs, *outputs;
    uint32_t input_count, output_count;
    uint32_t workgroup_size[3];
    uint32_t workgroup_bytes, private_bytes;
    bool clears_workgroup; /* a workgroup variable has an initializer */
    uint32_t *tables;
    uint32_t table_words;
    Worklist work;
    uint32_t verified; /* the last Node.seen */
    /* The live nodes of ir.entry and ir.body. */
    Node **order;
    uint32_t order_count;
    uint32_t row_count;
    /* Each count includes those before it: the constants that runs read, all that a draw hands to its runs, those that
     * a run works out, and those that only binding needs. */
    uint32_t constant_scalars, shared_scalars, run_scalars, scalar_count;
} Unit;

/* Calls `visit` for each node, in the order of execution: those of ir.per_draw, and then those of a run. */
void vrs_unit_visit(const Unit *unit, void (*visit)(void *context, Node *node), void *context);
/* Empty, and with room for every node. The unit has one. */
Worklist *vrs_unit_worklist(Unit *unit);
/* The line of source that a node came from, or NULL if the module does not say. */
const SourceLine *vrs_unit_source_line(const Unit *unit, const Node *node);

/* print.c: one line for each node. */
void vrs_unit_print(const Unit *unit, FILE *file);
void vrs_node_print(const Unit *unit, const Node *node, FILE *file);

/* verify.c: NULL, or the first rule that is broken, by `*culprit`. */
const char *vrs_unit_verify(Unit *unit, const Node **culprit);

static inline void push_work(Worklist *work, Node *node) {
    VRS_ASSERT(work->count < work->capacity);
    work->nodes[work->count++] = node;
}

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

/* Whether they are loads that differ only in their displacements. */
static inline bool are_joined_loads(const Node *a, const Node *b) {
    return is_call(a, CALL_LOAD) && is_call(b, CALL_LOAD) && a->rate == b->rate && a->detail == b->detail &&
           a->width == b->width && a->args[0] == b->args[0] && a->args[1] == b->args[1];
}
