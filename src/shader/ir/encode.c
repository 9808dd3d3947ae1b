/* Picks the form of each node: which operand comes from the accumulator, and whether the result needs a row. */
#include "shader/ir/unit.h"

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
