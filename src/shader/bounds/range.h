/* What the pass knows of each value of the shader, and the rules that make one such range from others. */
#pragma once
#include "base/util.h"
#include "shader/bounds/precision.h"
#include "shader/ir/formula.h"
#include "shader/ir/unit.h"

#include <math.h>

typedef enum RangeKind {
    RANGE_EXACT, /* `low` and `high` are the one word, of any type */
    RANGE_ENDS,  /* floats, of which neither is NaN. If one is infinite, the value may be anything. */
    RANGE_BALL,  /* a float as `middle` and `radius`, in which sums and products take fewer steps. NaN is unbounded. */
    RANGE_INTEGER, /* ends, ordered as signed */
    RANGE_BITS,    /* `low` has the bits that must be set, and `high` those that may: for fields packed into a word */
    RANGE_BOOLEAN, /* `low` says that it must be true, and `high` that it may. With an origin it can go both ways. */
} RangeKind;

enum { MAX_ORIGINS = 6 };

/* Values that are each 0 or a VrsOrigin. Their greatest is worked out only where it is needed, so most operations pass
 * them on for nothing. */
typedef struct Origins {
    uint32_t count;
    Node *at[MAX_ORIGINS];
} Origins;

typedef struct Range {
    RangeKind kind;
    bool is_half;     /* rounding it to a half leaves it in the range */
    bool often_exact; /* it came from exact values by steps that need not have rounded */
    bool is_flushed;  /* its ends reach zero if they hold a denormal */
    bool is_decided;  /* a boolean that goes only one way, unless it has an origin */
    uint32_t slack;   /* the radius may be too small by so many times FLT_EPSILON of itself */
    Node *low, *high;
    Node *middle, *radius;
    float least, most; /* of a float, in every run. This keeps signs that a ball would lose. */
    Origins origins;
    Node *widener; /* or NULL */
} Range;

/* What a float's users need of it. Ends keep a sign, and with more work an exact result; a ball keeps neither. */
typedef enum Need { NEED_WIDTH, NEED_EXACTNESS, NEED_SIGN } Need;

/* Of a node of the shader as it was written. */
typedef struct Facts {
    bool is_float, is_boolean; /* words have no types, so these are inferred. Either being false loses only width. */
    bool is_packed;            /* made by operations on bits */
    bool is_exact;             /* and has no origin */
    bool is_half;              /* or is chosen among halves */
    Need need;
    Range *range;
    Node *ends[2];                /* of an input: its parts */
    Node *is_computed;            /* of a select, unless NULL: the lanes in which it did not pick garbage */
    Node *width, *relative_width; /* of a float, for wideners */
} Facts;

/* What the shader has done so far, as words that flow through branches and loops as values do. */
typedef enum Effect {
    EFFECT_MAY_DISCARD,
    EFFECT_ORIGIN, /* of all outputs, where it is not known which effects took place */
    EFFECTS
} Effect;

typedef struct Bounder {
    Ir *ir;
    Unit *unit, *written;
    const VrsProgramInfo *info;
    Precision half; /* with the range of RelaxedPrecision, if the shader has any */
    Facts *facts;   /* by Node.id */
    const Node *at; /* the node of `written` that is being bounded */
    Node *sure;     /* a boolean: every legal run of the lane comes here, unless it was discarded */
    Node *effects[EFFECTS];
    bool has_killed;
    Node *whole_quads; /* a boolean: all four lanes surely come here. NULL until it is needed. */
    struct Loop *loop;
} Bounder;

/* ---- facts.c ---- */

void vrs_find_facts(Bounder *b);
/* VrsInputBounds. */
uint32_t vrs_input_bounds(const Bounder *b, const Node *input);

/* ---- range.c ---- */

Range vrs_range_of(Bounder *b, const Node *written);
Range vrs_exact_range(Node *word);
void vrs_add_origin(Bounder *b, Origins *origins, Node *origin);
void vrs_add_origins(Bounder *b, Origins *origins, const Origins *others);
/* These count only where there is no origin yet, as they were worked out from a range that then means nothing. */
void vrs_add_later_origins(Bounder *b, Origins *origins, const Origins *later);
/* Makes b->at an origin where `may` holds, and the shader's fault where `must` does too. `must` may be NULL. */
void vrs_lose_if(Bounder *b, Range *range, Node *may, Node *must);
/* A boolean: the float may be infinite or NaN. */
Node *vrs_is_unbounded(Bounder *b, Range x);
Node *vrs_greatest_origin(Bounder *b, const Origins *origins);
/* One word, with an origin where the range holds more. */
Range vrs_as_exact(Bounder *b, Range x);
Range vrs_as_integer(Bounder *b, Range x);
Range vrs_as_bits(Bounder *b, Range x);
Range vrs_as_boolean(Bounder *b, Range x);
/* An exact float stays so. */
Range vrs_as_ends(Bounder *b, Range x);
Range vrs_as_ball(Bounder *b, Range x);
/* As `kind`, which is not a ball. */
Range vrs_as_kind(Bounder *b, Range x, RangeKind kind);
/* The kind that holds any range of the node. */
RangeKind vrs_kind_for(const Bounder *b, const Node *written);

/* ---- rounding.c. The results of these and of the rules have no origins but their own. ---- */

/* Clips the ends to `least` and `most`, which also replaces NaNs. */
Range vrs_ends(Bounder *b, Node *low, Node *high, float least, float most);
/* Moves an end outwards by `share` of itself, or to zero if it may be flushed. `side` is -1 or 1. */
Node *vrs_widen_end(Bounder *b, Node *end, float side, Node *share, bool is_positive);
/* Widens the ends by `ulps` of the precision and by a share of themselves, which has our own error. */
Range vrs_widen_ends(Bounder *b, const Precision *p, Range x, float ulps, float share);
/* For a result of half precision whose ends have its error, of `ulps`: allows for denormals and overflow. */
Range vrs_limit_to_half(Bounder *b, Range x, float ulps);
Range vrs_round_to_half_range(Bounder *b, Range x);
/* Ends that allow for a denormal being flushed. */
Range vrs_flushed_ends(Bounder *b, Range x);

/* ---- floats.c ---- */

Range vrs_bound_sum(Bounder *b, const Precision *p, Range x, Range y, bool subtract);
Range vrs_bound_product(Bounder *b, const Precision *p, Range x, Range y);
/* Here and below, `x` has the operands of b->at. */
Range vrs_bound_float(Bounder *b, const Precision *p, const Range *x);

/* ---- functions.c and formulas.c ---- */

Range vrs_bound_function(Bounder *b, const Precision *p, const Range *x);
Range vrs_bound_formula(Bounder *b, const Precision *p, const Range *x);

/* ---- integers.c ---- */

Range vrs_bound_word(Bounder *b, const Range *x);

/* ---- select.c. The results have the origins that they depend on. ---- */

/* `x` and `y` are its sides. */
Range vrs_bound_select(Bounder *b, Range x, Range y);
/* AND, OR, XOR, IEQ or NOT, of which the first operand is a boolean. */
Range vrs_bound_logic(Bounder *b, const Node *first, const Node *second);
/* Of two ranges of one kind, which is not a ball. */
Range vrs_hull(Bounder *b, Range x, Range y);

/* ---- narrowing.c ---- */

enum { MAX_NARROWED = 32 };

/* The values that have other ranges for now, and their own. */
typedef struct Narrowing {
    uint32_t count;
    struct {
        const Node *node;
        Range *range;
    } saved[MAX_NARROWED];
} Narrowing;

/* Until vrs_end_narrowing(), what the condition compares has only the values that give it that outcome. */
void vrs_narrow_by(Bounder *b, Narrowing *narrowing, const Node *condition, bool outcome);
void vrs_end_narrowing(Bounder *b, Narrowing *narrowing);
/* The range of one side of b->at, a select, in the runs that take it. `bound` gives b->at a range. */
Range vrs_range_if(Bounder *b, const Node *side, bool outcome, void (*bound)(Bounder *));

/* ---- calls.c, lanes.c, shared.c ---- */

void vrs_bound_call(Bounder *b);
Range vrs_bound_input(Bounder *b);
/* A load, a store or an atomic, in a space that is_shared_space(). */
Range vrs_bound_shared(Bounder *b);
Range vrs_bound_between_lanes(Bounder *b);
/* Of the subgroup. */
Node *vrs_in_any_lane(Ir *ir, Node *condition);
/* For a result that takes a derivative of a value with those origins. It is undefined unless the whole quad is here. */
void vrs_require_quad(Bounder *b, Range *result, const Origins *origins);

/* ---- loops.c. Each takes b->at. ---- */

/* `variables` is the first node after the previous loop's beginning. */
void vrs_bound_loop(Bounder *b, const Node *variables);
void vrs_bound_break(Bounder *b);
/* `first` is the first of the repeating moves, or the repeat. */
void vrs_bound_repeat(Bounder *b, const Node *first);
void vrs_bound_loop_end(Bounder *b);

/* ---- outputs.c ---- */

void vrs_bound_outputs(Bounder *b);
void vrs_bound_emit(Bounder *b);
void vrs_bound_mark(Bounder *b);

/* ---- widener.c ---- */

/* Of b->at, of one of its results or of a variable, once that has its range. */
void vrs_find_widener(Bounder *b, const Node *node);

static inline Facts *facts_of(const Bounder *b, const Node *written) {
    return &b->facts[written->id];
}

static inline void set_range(Bounder *b, const Node *written, Range range) {
    Facts *facts = facts_of(b, written);
    facts->range = JOB_NEW(b->ir->job, Range, 1);
    *facts->range = range;
    vrs_find_widener(b, written);
}

static inline bool is_float_range(const Range *x) {
    return x->kind == RANGE_ENDS || x->kind == RANGE_BALL;
}

static inline bool is_float_comparison(const Node *node) {
    return is_op(node, VRS_OP_FEQ) || is_op(node, VRS_OP_FLT) || is_op(node, VRS_OP_FLE);
}

/* Under RelaxedPrecision each use may or may not round the value, which has no node for that. */
static inline bool uses_may_differ(const Bounder *b, const Node *written) {
    return b->written->ir.has_relaxed && written->width == WIDTH_HALF;
}

/* Every legal run of the lane comes here. */
static inline Node *is_surely_here(Bounder *b) {
    Ir *ir = b->ir;
    return b->has_killed ? OP2(AND, b->sure, OP1(NOT, b->effects[EFFECT_MAY_DISCARD])) : b->sure;
}

static inline bool is_zero(const Node *node) {
    return is_constant(node) && constant_float(node) == 0;
}

/* Arithmetic that rounds once, where it is written. Each needs `ir` in scope. */
static inline Node *add_floats(Ir *ir, Node *x, Node *y) {
    return is_zero(y) ? x : is_zero(x) ? y : vrs_ir_precise_op(ir, VRS_OP_FADD, x, y);
}

static inline Node *multiply_add(Ir *ir, Node *x, Node *y, Node *z) {
    return is_zero(x) || is_zero(y) ? z : is_zero(z) ? vrs_ir_precise_op(ir, VRS_OP_FMUL, x, y) : OP3(FMA, x, y, z);
}

#define ADD(x, y) add_floats(ir, x, y)
#define SUB(x, y) vrs_ir_precise_op(ir, VRS_OP_FSUB, x, y)
#define MUL(x, y) vrs_ir_precise_op(ir, VRS_OP_FMUL, x, y)
#define DIV(x, y) vrs_ir_precise_op(ir, VRS_OP_FDIV, x, y)
#define MAD(x, y, z) multiply_add(ir, x, y, z) /* a constant factor of zero gives `z`, whatever the other is */
#define ABS(x) OP1(FABS, x)
#define LESS(x, y) OP2(FLT, x, y)

static inline Node *lesser(Ir *ir, Node *x, Node *y) {
    return x == y ? x : OP2(NMIN, x, y);
}

static inline Node *greater(Ir *ir, Node *x, Node *y) {
    return x == y ? x : OP2(NMAX, x, y);
}

/* Of a ball's middle. */
static inline Node *size_of(Ir *ir, const Range *ball) {
    return ball->least >= 0 ? ball->middle : ABS(ball->middle);
}

/* `amount`, unless `size` is zero or a denormal of single precision. */
static inline Node *unless_zero(Ir *ir, Node *size, float amount) {
    return OP2(FMIN, MUL(size, REAL(amount / FLT_MIN)), REAL(amount));
}

/* How far flushing may move a value of that size. Zero stays exact, and radii stay clear of the denormals, on which
 * processors are slow. */
static inline Node *flush_error(Ir *ir, Node *size) {
    return OP2(FMIN, size, REAL(FLT_MIN));
}

/* Of a half of that size or less, in the normal range. */
static inline Node *half_ulp(Ir *ir, Node *size) {
    return MUL(OP2(AND, size, REAL(INFINITY)), REAL(HALF.ulp));
}

/* The radius with its slack. */
static inline Node *full_radius(Ir *ir, const Range *ball) {
    return ball->slack ? MUL(ball->radius, REAL(1 + (float)(2 * ball->slack + 2) * FLT_EPSILON)) : ball->radius;
}

static inline Range new_ball(Node *middle, Node *radius, uint32_t slack) {
    return (Range){RANGE_BALL,       .slack = slack,     .middle = middle,
                   .radius = radius, .least = -INFINITY, .most = INFINITY};
}
