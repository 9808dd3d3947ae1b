/* Orders the nodes between one branch and the next, and picks the form of each, so that as many values as possible
 * pass through the accumulator and never touch memory. */
#include "shader/ir/unit.h"

/* ---- Order ---- */

typedef struct Scheduler {
    Node **from, **to;
    uint32_t first, end; /* of the stretch being ordered */
    uint32_t count;
    bool memory_is_constant;
} Scheduler;

static bool is_movable(const Scheduler *s, const Node *node) {
    return is_pure(node) || (s->memory_is_constant && is_call(node, CALL_LOAD) && node->detail < SPACE_WORKGROUP);
}

static bool is_in_stretch(const Scheduler *s, const Node *node) {
    return node && node->rate > RATE_DRAW && node->position >= s->first && node->position < s->end;
}

static void place(Scheduler *s, Node *node) {
    node->scheduled = true;
    s->to[s->count++] = node;
    for (uint32_t n = 0; n < node->user_count; n++)
        node->users[n]->waiting -= is_in_stretch(s, node->users[n]);
}

/* Searches from user `*next` on. */
static Node *ready_user(const Scheduler *s, const Node *node, uint32_t *next) {
    for (; *next < node->user_count; ++*next) {
        Node *user = node->users[*next];
        if (is_in_stretch(s, user) && !user->scheduled && !user->waiting && user->kind == NODE_ARITHMETIC)
            return user;
    }
    return NULL;
}

/* Follows a value to a user that needs nothing else, and so on from there. Where that ends at once, the accumulator
 * can still hold the value for its next user. */
static void place_chain(Scheduler *s, Node *node) {
    place(s, node);
    uint32_t next = 0;
    for (Node *user; (user = ready_user(s, node, &next));) {
        place(s, user);
        uint32_t onward = 0;
        if (ready_user(s, user, &onward)) {
            node = user;
            next = onward;
        }
    }
}

static void order_stretch(Scheduler *s) {
    for (uint32_t at = s->first; at < s->end; at++)
        for (uint32_t n = 0; n < s->from[at]->count; n++)
            s->from[at]->waiting += is_in_stretch(s, s->from[at]->args[n]);
    /* Scalar work goes first, so that one call does it all. */
    for (uint32_t at = s->first; at < s->end; at++)
        if (!is_varying(s->from[at]) && !s->from[at]->waiting && is_movable(s, s->from[at]))
            place(s, s->from[at]);
    for (uint32_t at = s->first; at < s->end; at++) {
        Node *node = s->from[at];
        if (!node->scheduled && node->kind == NODE_ARITHMETIC && is_varying(node))
            place_chain(s, node);
        else if (!node->scheduled)
            place(s, node);
    }
}

void vrs_unit_schedule(Unit *unit) {
    Scheduler s = {unit->order, JOB_NEW(unit->ir.job, Node *, unit->order_count),
                   .memory_is_constant = !(unit->interface.traits & VRS_SHADER_WRITES_MEMORY)};
    while (s.count < unit->order_count) {
        s.first = s.end = s.count;
        while (s.end < unit->order_count && has_value(s.from[s.end]))
            s.end++;
        order_stretch(&s);
        if (s.end < unit->order_count)
            s.to[s.count++] = s.from[s.end];
    }
    unit->order = s.to;
    for (uint32_t at = 0; at < unit->order_count; at++)
        unit->order[at]->position = at;
}

/* ---- Forms ---- */

static bool is_row_arithmetic(const Node *node) {
    return node->kind == NODE_ARITHMETIC && is_varying(node);
}

static bool is_test(const Node *node) {
    return node->kind == NODE_IF || node->kind == NODE_BREAK;
}

static Encoding form_with(const Node *node, const Node *held) {
    static const int rank[VRS_SOURCES] = {[VRS_FROM_ACCUMULATOR] = 0, [VRS_FROM_ROW] = 1, [VRS_FROM_SCALAR] = 2};
    Encoding encoding = {0};
    VrsSource sources[3] = {0};
    for (uint32_t n = 0; n < node->count; n++) {
        Node *operand = encoding.operands[n] = node->args[n];
        sources[n] = operand == held ? VRS_FROM_ACCUMULATOR : is_varying(operand) ? VRS_FROM_ROW : VRS_FROM_SCALAR;
        held = operand == held ? NULL : held;
    }
    VrsOpShape shape = is_test(node) ? VRS_SHAPE_UNARY : vrs_op_info[node->op].shape;
    bool swap = (shape == VRS_SHAPE_COMMUTING || shape == VRS_SHAPE_FUSED) && rank[sources[1]] < rank[sources[0]];
    if (swap) {
        encoding.operands[0] = node->args[1];
        encoding.operands[1] = node->args[0];
    }
    encoding.form = VRS_FORM(sources[swap], sources[!swap], sources[2]);
    return encoding;
}

static bool can_read(const VrsShaderKernels *kernels, const Node *node, const Node *held) {
    bool uses = false;
    for (uint32_t n = 0; held && n < node->count; n++)
        uses |= node->args[n] == held;
    if (uses && is_test(node))
        return kernels->control[VRS_CONTROL_IF][VRS_FROM_ACCUMULATOR];
    return uses && is_row_arithmetic(node) && kernels->arithmetic[node->op][form_with(node, held).form][VRS_TO_BOTH];
}

void vrs_unit_encode(Unit *unit, const VrsShaderKernels *kernels) {
    unit->encodings = JOB_NEW(unit->ir.job, Encoding, unit->order_count);
    uint32_t *held_reads = JOB_NEW(unit->ir.job, uint32_t, unit->order_count);
    const Node *held = NULL;
    for (uint32_t at = 0; at < unit->order_count; at++) {
        const Node *node = unit->order[at], *next = at + 1 < unit->order_count ? unit->order[at + 1] : node;
        bool reads = can_read(kernels, node, held);
        if (reads)
            held_reads[held->position]++;
        Encoding *encoding = &unit->encodings[at];
        if (is_row_arithmetic(node) || is_test(node))
            *encoding = form_with(node, reads ? held : NULL);
        if (!is_row_arithmetic(node) || !kernels->arithmetic[node->op][encoding->form][VRS_TO_BOTH]) {
            encoding->destination = VRS_TO_ROW;
            held = NULL;
        } else if (reads && !can_read(kernels, next, node) && can_read(kernels, next, held)) {
            encoding->destination = VRS_TO_ROW;
        } else {
            held = node;
        }
    }
    for (uint32_t at = 0; at < unit->order_count; at++) {
        Node *node = unit->order[at];
        if (held_reads[at] && held_reads[at] == node->user_count)
            unit->encodings[at].destination = VRS_TO_ACCUMULATOR;
        else
            node->stored = has_value(node) && is_varying(node) && node->user_count &&
                           (node->kind != NODE_CALL || node->users[0]->kind != NODE_RESULT);
    }
}
