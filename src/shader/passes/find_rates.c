/* Finds which values differ between lanes. Translation gave each the least rate that it can have. */
#include "shader/passes/passes.h"

static void make_varying(Worklist *work, Node *node) {
    if (!is_varying(node)) {
        node->rate = RATE_VARYING;
        push_work(work, node);
    }
}

/* Lanes that leave at different times carry different values out. */
static void make_divergent(Unit *unit, Worklist *work, const Node *exit) {
    Region *loop = exit->region;
    if (loop->divergent)
        return;
    loop->divergent = true;
    uint32_t at = exit->position, depth = 0;
    while (unit->order[at]->kind != NODE_LOOP || depth) {
        VRS_ASSERT(at > 0);
        NodeKind kind = unit->order[at--]->kind;
        depth += (kind == NODE_END) - (kind == NODE_IF || kind == NODE_LOOP);
    }
    const Node *end = unit->order[at]->link;
    vrs_job_spend(unit->ir.job, end->position - at);
    for (const Node *node = unit->order[at]; node != end; node = node->next)
        if (node->kind == NODE_MOVE && node->op == MOVE_LEAVING && node->region == loop)
            make_varying(work, node->target);
}

void vrs_pass_find_rates(Unit *unit) {
    Worklist *work = vrs_unit_worklist(unit);
    for (uint32_t at = 0; at < unit->order_count; at++)
        if (is_varying(unit->order[at]))
            push_work(work, unit->order[at]);
    while (work->count) {
        const Node *node = work->nodes[--work->count];
        for (uint32_t n = 0; n < node->user_count; n++) {
            Node *user = node->users[n];
            if (user->kind == NODE_BREAK)
                make_divergent(unit, work, user);
            else if (has_value(user) || user->kind == NODE_MOVE)
                make_varying(work, user->kind == NODE_MOVE ? user->target : user);
        }
    }
    unit->progress = UNIT_RATED;
}
