/* Finds what is live, which branches are worth skipping, and which values differ between lanes. */
#include "shader/ir/unit.h"

enum { MAX_FLATTENED_COST = 10, MAX_PROGRAM_NODES = 1 << 19 };

/* Each node is pushed once at most. */
typedef struct Worklist {
    Node **nodes;
    uint32_t count;
} Worklist;

static bool has_effect(const Node *node) {
    if (node->kind != NODE_CALL)
        return !has_value(node) && node->kind != NODE_MOVE;
    switch (node->op) {
    case CALL_STORE:
    case CALL_ATOMIC:
    case CALL_FENCE:
    case CALL_IMAGE_STORE:
    case CALL_IMAGE_ATOMIC:
    case CALL_DEMOTE:
    case CALL_KILL:
    case CALL_EMIT_VERTEX:
    case CALL_END_PRIMITIVE:
    case CALL_BARRIER: return true;
    default: return false;
    }
}

static void revive(Worklist *work, Node *node) {
    if (node && !node->live) {
        node->live = true;
        work->nodes[work->count++] = node;
    }
}

static void mark_live(Ir *ir, Worklist *work) {
    for (Node *node = ir->body.first; node; node = node->next)
        if (has_effect(node))
            revive(work, node);
    while (work->count) {
        Node *node = work->nodes[--work->count];
        for (uint32_t n = 0; n < node->count; n++)
            revive(work, node->args[n]);
        for (Node *move = node->kind == NODE_VARIABLE ? node->link : NULL; move; move = move->link)
            revive(work, move);
    }
}

static void clear_live(Region *region) {
    for (Node *node = region->first; node; node = node->next)
        node->live = false;
}

static void absorb_negations(Ir *ir) {
    for (Node *node = ir->body.first; node; node = node->next) {
        if ((node->kind == NODE_IF || node->kind == NODE_BREAK) && is_op(node->args[0], VRS_OP_NOT)) {
            node->args[0] = node->args[0]->args[0];
            node->immediate = 1;
        }
    }
}

/* Whether an `if` holds only a little arithmetic. Any inside it that could go has gone. */
static bool is_short(Job *job, const Node *branch) {
    uint32_t cost = 0;
    for (const Node *node = branch->next; node != branch->link && cost <= MAX_FLATTENED_COST; node = node->next) {
        vrs_job_spend(job, 1);
        if (node->live && node->kind != NODE_ARITHMETIC)
            return false;
        cost += node->live ? vrs_op_info[node->op].cost : 0;
    }
    return cost <= MAX_FLATTENED_COST;
}

static void flatten(Ir *ir) {
    for (Node *node = ir->body.first; node; node = node->next)
        if (node->kind == NODE_END && node->link->kind == NODE_IF && is_short(ir->job, node->link))
            node->live = node->link->live = false;
}

static void unlink_dead(Region *region) {
    for (Node **link = &region->first; *link;) {
        if ((*link)->live)
            link = &(*link)->next;
        else
            *link = (*link)->next;
    }
}

static void sweep(Ir *ir, Worklist *work, bool flattening) {
    mark_live(ir, work);
    if (flattening)
        flatten(ir);
    Region *regions[] = {&ir->per_draw, &ir->entry, &ir->body};
    for (size_t n = 0; n < sizeof regions / sizeof *regions; n++) {
        unlink_dead(regions[n]);
        clear_live(regions[n]);
    }
}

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
    if (unit->order_count > MAX_PROGRAM_NODES)
        vrs_job_fail(ir->job, "the shader is too large: it has over %d operations on scalars", MAX_PROGRAM_NODES);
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

static void make_varying(Worklist *work, Node *node) {
    if (!is_varying(node)) {
        node->rate = RATE_VARYING;
        work->nodes[work->count++] = node;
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
        NodeKind kind = unit->order[at--]->kind;
        depth += (kind == NODE_END) - (kind == NODE_IF || kind == NODE_LOOP);
    }
    const Node *end = unit->order[at]->link;
    vrs_job_spend(unit->ir.job, end->position - at);
    for (const Node *node = unit->order[at]; node != end; node = node->next)
        if (node->kind == NODE_MOVE && node->op == MOVE_LEAVING && node->region == loop)
            make_varying(work, node->target);
}

static void find_varying(Unit *unit, Worklist *work) {
    for (uint32_t at = 0; at < unit->order_count; at++)
        if (is_varying(unit->order[at]))
            work->nodes[work->count++] = unit->order[at];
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
}

void vrs_unit_analyze(Unit *unit) {
    Ir *ir = &unit->ir;
    Worklist work = {JOB_NEW(ir->job, Node *, ir->node_count)};
    absorb_negations(ir);
    sweep(ir, &work, true);
    sweep(ir, &work, false);
    list_nodes(unit);
    find_users(unit);
    find_varying(unit, &work);
}
