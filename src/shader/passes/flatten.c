/* Removes the branches around work that is too short to be worth skipping. */
#include "shader/passes/passes.h"

enum { MAX_FLATTENED_COST = 10 };

/* Whether an `if` holds only a little arithmetic. Any inside it that could go is marked. */
static bool is_short(Job *job, const Node *branch) {
    uint32_t cost = 0;
    for (const Node *node = branch->next; node != branch->link && cost <= MAX_FLATTENED_COST; node = node->next) {
        vrs_job_spend(job, 1);
        if (node->flattened)
            continue;
        if (node->kind != NODE_ARITHMETIC)
            return false;
        cost += vrs_op_info[node->op].cost;
    }
    return cost <= MAX_FLATTENED_COST;
}

void vrs_pass_flatten(Unit *unit) {
    Region *body = &unit->ir.body;
    for (Node *node = body->first; node; node = node->next)
        if (node->kind == NODE_END && node->link->kind == NODE_IF && is_short(unit->ir.job, node->link))
            node->flattened = node->link->flattened = true;
    body->last = NULL;
    for (Node **link = &body->first, *node; (node = *link);) {
        if (node->flattened) {
            *link = node->next;
        } else {
            body->last = node;
            link = &node->next;
        }
    }
}
