/* A branch on the opposite of a condition tests the condition itself, the other way round. */
#include "shader/passes/passes.h"

void vrs_pass_absorb_negations(Unit *unit) {
    for (Node *node = unit->ir.body.first; node; node = node->next) {
        if ((node->kind == NODE_IF || node->kind == NODE_BREAK) && is_op(node->args[0], VRS_OP_NOT)) {
            node->args[0] = node->args[0]->args[0];
            node->immediate ^= 1;
        }
    }
}
