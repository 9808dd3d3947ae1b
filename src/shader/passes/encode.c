/* Picks the form of each node: which operands come from the accumulator and the spare, and whether the result needs a
 * row. */
#include "base/util.h"
#include "shader/passes/passes.h"

/* What is known of the node at one position. */
typedef struct Slot {
    const Node *held;     /* the operand that it takes from the accumulator */
    uint32_t held_reads;  /* of its own value */
    uint32_t clearings;   /* how many nodes so far leave no register as it was */
    uint32_t saved;       /* the most accesses to rows that the spare can save, up to here */
    const Node *expiring; /* the value that the spare holds until here, in order to save that many */
} Slot;

typedef struct Encoder {
    Unit *unit;
    const VrsShaderKernels *kernels;
    Slot *slots;
} Encoder;

static bool is_test(const Node *node) {
    return node->kind == NODE_IF || node->kind == NODE_BREAK;
}

static Encoding form_with(const Node *node, const Node *held, const Node *spare) {
    static const int rank[VRS_SOURCES] = {[VRS_FROM_SPARE] = 1, [VRS_FROM_ROW] = 2, [VRS_FROM_SCALAR] = 3};
    Encoding encoding = {0};
    VrsSource sources[3] = {0};
    for (uint32_t n = 0; n < node->count; n++) {
        Node *operand = encoding.operands[n] = node->args[n];
        sources[n] = operand == held       ? VRS_FROM_ACCUMULATOR
                     : operand == spare    ? VRS_FROM_SPARE
                     : is_varying(operand) ? VRS_FROM_ROW
                                           : VRS_FROM_SCALAR;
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

static bool has_handler(const Encoder *e, const Node *node, const Node *held, const Node *spare, VrsDestination to) {
    return is_row_arithmetic(node) && e->kernels->arithmetic(node->op, form_with(node, held, spare).form, to);
}

/* ---- The accumulator ---- */

static bool can_read(const Encoder *e, const Node *node, const Node *held) {
    bool uses = false;
    for (uint32_t n = 0; n < node->count; n++)
        uses |= node->args[n] == held;
    if (uses && is_test(node))
        return e->kernels->control[VRS_CONTROL_IF][VRS_FROM_ACCUMULATOR];
    return uses && has_handler(e, node, held, NULL, VRS_TO_BOTH);
}

static void follow_accumulator(Encoder *e) {
    Unit *unit = e->unit;
    const Node *held = NULL;
    for (uint32_t at = 0, clearings = 0; at < unit->order_count; at++) {
        const Node *node = unit->order[at], *next = at + 1 < unit->order_count ? unit->order[at + 1] : node;
        Slot *slot = &e->slots[at];
        if (held && can_read(e, node, held)) {
            slot->held = held;
            e->slots[held->position].held_reads++;
        }
        Encoding *encoding = &unit->encodings[at];
        if (is_row_arithmetic(node) || is_test(node))
            *encoding = form_with(node, slot->held, NULL);
        if (!has_handler(e, node, slot->held, NULL, VRS_TO_BOTH)) {
            encoding->destination = VRS_TO_ROW;
            held = NULL;
            clearings++;
        } else if (held && slot->held == held && !can_read(e, next, node) && can_read(e, next, held)) {
            encoding->destination = VRS_TO_ROW;
        } else {
            held = node;
        }
        slot->clearings = clearings;
    }
}

static void find_stored(Encoder *e) {
    for (uint32_t at = 0; at < e->unit->order_count; at++) {
        Node *node = e->unit->order[at];
        if (node->user_count && e->slots[at].held_reads == node->user_count)
            e->unit->encodings[at].destination = VRS_TO_ACCUMULATOR;
        else
            node->stored = has_value(node) && is_varying(node) && node->user_count &&
                           (node->kind != NODE_CALL || node->users[0]->kind != NODE_RESULT);
    }
}

/* ---- The spare ---- */

/* Whether the spare could stand in for a value's row from its making to its last use, which is at `last`. */
static bool fits_spare(const Encoder *e, const Node *value, uint32_t last) {
    const Slot *slot = &e->slots[value->position];
    if (!value->stored || slot->clearings != e->slots[last].clearings ||
        e->unit->encodings[value->position].destination != VRS_TO_BOTH ||
        !has_handler(e, value, slot->held, NULL, VRS_TO_SPARE))
        return false;
    for (uint32_t n = 0; n < value->user_count; n++) {
        const Node *user = value->users[n];
        if (!has_handler(e, user, e->slots[user->position].held, value, e->unit->encodings[user->position].destination))
            return false;
    }
    return true;
}

/* The values whose lives do not overlap and that save the most accesses: weighted interval scheduling. */
static void weigh_spare(Encoder *e) {
    Unit *unit = e->unit;
    uint32_t *last_use = JOB_NEW(unit->ir.job, uint32_t, unit->order_count);
    for (uint32_t at = 0; at < unit->order_count; at++)
        for (uint32_t n = 0; n < unit->order[at]->user_count; n++)
            last_use[at] = VRS_MAX(last_use[at], unit->order[at]->users[n]->position);
    for (uint32_t at = 1; at < unit->order_count; at++) {
        const Node *node = unit->order[at];
        Slot *slot = &e->slots[at];
        slot->saved = slot[-1].saved;
        for (uint32_t n = 0; is_row_arithmetic(node) && n < node->count; n++) {
            const Node *value = node->args[n];
            if (!is_row_arithmetic(value) || last_use[value->position] != at || !fits_spare(e, value, at))
                continue;
            const Slot *made = &e->slots[value->position];
            uint32_t saved = made->saved + 1 + value->user_count - made->held_reads;
            if (saved > slot->saved) {
                slot->saved = saved;
                slot->expiring = value;
            }
        }
    }
}

static void give_spare(Encoder *e, uint32_t position) {
    Node *value = e->unit->order[position];
    Encoding *encodings = e->unit->encodings;
    value->stored = false;
    encodings[position].destination = VRS_TO_SPARE;
    for (uint32_t n = 0; n < value->user_count; n++) {
        uint32_t at = value->users[n]->position;
        VrsDestination destination = encodings[at].destination;
        encodings[at] = form_with(value->users[n], e->slots[at].held, value);
        encodings[at].destination = destination;
    }
}

void vrs_pass_encode(Unit *unit) {
    unit->encodings = JOB_NEW(unit->ir.job, Encoding, unit->order_count);
    Encoder e = {unit, unit->kernels, JOB_NEW(unit->ir.job, Slot, unit->order_count + 1)};
    follow_accumulator(&e);
    find_stored(&e);
    weigh_spare(&e);
    for (uint32_t at = unit->order_count; at;) {
        const Node *value = e.slots[at].expiring;
        at = value ? value->position : at - 1;
        if (value)
            give_spare(&e, at);
    }
}
