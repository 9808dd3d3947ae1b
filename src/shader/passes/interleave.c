/* Fills the wait for a result, such as a quotient, with later arithmetic that does not depend on it. The processor does
 * that too, but looks only a few dozen instructions ahead. */
#include "base/util.h"
#include "shader/passes/passes.h"

/* Times are in operations issued. They are longer than any processor's, as that measured best. */
enum { LOOKAHEAD = 64, LATENCY = 3, HALF_ROUNDING_LATENCY = 6, DIVIDER_LATENCY = 20, DIVIDER_INTERVAL = 3 };
/* From this cost on, an operation is mostly a call, which ends the run. */
enum { CALLED_COST = 6 };

typedef struct Interleaver {
    Node **order;
    uint32_t *ready; /* by position: the time at which its value is there, or 0 until it is placed */
    uint32_t first;  /* position of the run */
    uint32_t now, divider_free;
} Interleaver;

static bool divides(const Node *node) {
    return node->op == VRS_OP_FDIV || node->op == VRS_OP_HALF_DIV || node->op == VRS_OP_SQRT ||
           node->op == VRS_OP_HALF_SQRT;
}

static uint32_t latency(const Node *node) {
    return divides(node) ? DIVIDER_LATENCY : node->op == VRS_OP_ROUND_HALF ? HALF_ROUNDING_LATENCY : LATENCY;
}

/* UINT32_MAX if an operand is not placed yet. */
static uint32_t earliest_start(const Interleaver *s, const Node *node) {
    uint32_t start = divides(node) ? s->divider_free : 0;
    for (uint32_t n = 0; n < node->count; n++) {
        const Node *arg = node->args[n];
        if (is_varying(arg) && arg->position >= s->first)
            start = VRS_MAX(start, s->ready[arg->position] ? s->ready[arg->position] : UINT32_MAX);
    }
    return start;
}

static void place_next(Interleaver *s, uint32_t at, uint32_t end) {
    uint32_t chosen = at, start = earliest_start(s, s->order[at]);
    for (uint32_t n = at + 1; n < VRS_MIN(end, at + LOOKAHEAD) && start > s->now; n++) {
        const uint32_t other = earliest_start(s, s->order[n]);
        if (other < start) {
            chosen = n;
            start = other;
        }
    }
    Node *node = s->order[chosen];
    memmove(s->order + at + 1, s->order + at, (chosen - at) * sizeof *s->order);
    s->order[at] = node;
    start = VRS_MAX(start, s->now);
    s->ready[node->position] = start + latency(node);
    if (divides(node))
        s->divider_free = start + DIVIDER_INTERVAL;
    s->now = start + 1;
}

static bool is_inline(const Node *node) {
    return is_row_arithmetic(node) && (divides(node) || vrs_op_info[node->op].cost < CALLED_COST);
}

void vrs_pass_interleave(Unit *unit) {
    Interleaver s = {unit->order, JOB_NEW(unit->ir.job, uint32_t, unit->order_count)};
    for (uint32_t end = 0; s.first < unit->order_count; s.first = ++end) {
        while (end < unit->order_count && is_inline(unit->order[end]))
            end++;
        for (uint32_t at = s.first; at < end; at++)
            place_next(&s, at, end);
    }
    for (uint32_t at = 0; at < unit->order_count; at++)
        unit->order[at]->position = at;
}
