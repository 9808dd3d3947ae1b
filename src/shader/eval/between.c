/* What reads other invocations: derivatives and subgroup operations. */
#include "shader/eval/calls.h"

static bool takes_part(const Invocation *invocation) {
    return invocation && is_active(invocation) && !invocation->killed;
}

static uint32_t first_operand_of(const Group *group, uint32_t index, const Node *node) {
    const Invocation *other = invocation_at(group, index);
    return other ? operand_value(other, node, 0) : 0;
}

/* "Derivative Operations": in a quad, bit 0 of the index is x and bit 1 is y. A fine derivative is the difference in
 * the invocation's own row or column, and a coarse one that in the first. */
static uint32_t derivative(const Group *group, const Invocation *self, const Node *node) {
    const uint32_t axis = node->detail & DERIVATIVE_Y ? 2 : 1;
    const uint32_t from = self->index & ~(node->detail & DERIVATIVE_FINE ? axis : 3);
    return vrs_evaluate_op(VRS_OP_FSUB, WIDTH_WORD, first_operand_of(group, from + axis, node),
                           first_operand_of(group, from, node), 0);
}

static uint32_t ballot(const Group *group, uint32_t first, const Node *node) {
    uint32_t bits = 0;
    for (uint32_t n = 0; n < VRS_SUBGROUP_SIZE; n++)
        if (takes_part(invocation_at(group, first + n)) && is_true(first_operand_of(group, first + n, node)))
            bits |= 1u << n;
    return bits;
}

/* The values are combined from the lowest invocation up, starting with the identity. */
static uint32_t scan(const Group *group, const Invocation *self, const Node *node) {
    const bool reduces = node->immediate != SCAN_INCLUSIVE && node->immediate != SCAN_EXCLUSIVE;
    const uint32_t size = reduces ? node->immediate : VRS_SUBGROUP_SIZE, first = self->index / size * size;
    const uint32_t end = reduces ? first + size : self->index + (node->immediate == SCAN_INCLUSIVE);
    uint32_t total = operand_value(self, node, 1);
    for (uint32_t index = first; index < end; index++)
        if (takes_part(invocation_at(group, index)))
            total = vrs_evaluate_op(node->detail, WIDTH_WORD, total, first_operand_of(group, index, node), 0);
    return total;
}

uint32_t vrs_evaluate_between(const Group *group, const Invocation *self, const Node *node) {
    const uint32_t first = self->index / VRS_SUBGROUP_SIZE * VRS_SUBGROUP_SIZE;
    switch (node->op) {
    case CALL_DERIVATIVE: return derivative(group, self, node);
    case CALL_ACTIVE_ONLY: return takes_part(self) ? operand_value(self, node, 0) : 0;
    case CALL_BALLOT: return ballot(group, first, node);
    case CALL_SHUFFLE: {
        const uint32_t source = first + operand_value(self, node, 1) % VRS_SUBGROUP_SIZE;
        return node->detail || takes_part(invocation_at(group, source)) ? first_operand_of(group, source, node) : 0;
    }
    default: VRS_ASSERT(node->op == CALL_SCAN); return scan(group, self, node);
    }
}
