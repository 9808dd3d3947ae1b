/* Puts the nodes that a run executes in an array, and finds the users of each. */
#include "shader/passes/passes.h"

enum { MAX_PROGRAM_NODES = 1 << 19 };

/* An invalid module may use a node that is in no list, or later in it. */
static void list_nodes(Unit *unit) {
    Ir *ir = &unit->ir;
    for (Node *node = ir->per_draw.first; node; node = node->next)
        node->listed = true;
    unit->order = JOB_NEW(ir->job, Node *, ir->node_count);
    for (Node *node = ir->entry.first; node; node = node->next)
        unit->order[unit->order_count++] = node;
    for (Node *node = ir->body.first; node; node = node->next)
        unit->order[unit->order_count++] = node;
    if (unit->order_count > (uint32_t)MAX_PROGRAM_NODES << ir->job->doublings)
        vrs_job_fail(ir->job, "the shader is too large: it has over %d operations on scalars",
                     MAX_PROGRAM_NODES << ir->job->doublings);
    for (uint32_t at = 0; at < unit->order_count; at++) {
        Node *node = unit->order[at];
        for (uint32_t n = 0; n < node->count; n++) {
            if (node->args[n] && !node->args[n]->listed)
                vrs_job_fail(ir->job, "a value is used where its definition does not dominate");
            if (node->args[n])
                node->args[n]->user_count++;
        }
        node->listed = true;
        node->position = at;
    }
}

static void find_users(Unit *unit) {
    for (uint32_t at = 0; at < unit->order_count; at++) {
        Node *node = unit->order[at];
        node->users = JOB_NEW(unit->ir.job, Node *, node->user_count);
        node->user_count = 0;
        for (uint32_t n = 0; n < node->count; n++)
            if (node->args[n] && node->args[n]->users)
                node->args[n]->users[node->args[n]->user_count++] = node;
    }
}

void vrs_pass_order(Unit *unit) {
    list_nodes(unit);
    find_users(unit);
    unit->progress = UNIT_ORDERED;
}
