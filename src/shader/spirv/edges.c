/* Edges and scopes: what happens to the cells where control flow parts and meets. */
#include "base/util.h"
#include "shader/spirv/flow.h"

/* Engines' shaders have thousands of cells and as many branches, so the cells of edges that are done with serve again.
 */
Edge *vrs_new_edge(Translator *t, Block *target, Node *condition, uint32_t cell_count) {
    Edge *edge = t->spare_edges;
    if (edge)
        t->spare_edges = edge->next;
    else
        edge = JOB_NEW(t->job, Edge, 1);
    if (!edge->cells || edge->capacity < cell_count) {
        edge->capacity = cell_count + cell_count / 4;
        edge->cells = JOB_NEW(t->job, Node *, edge->capacity);
    }
    vrs_job_spend(t->job, cell_count / 8);
    *edge = (Edge){.target = target,
                   .condition = condition,
                   .cells = memcpy(edge->cells, t->cells, cell_count * sizeof *t->cells),
                   .cell_count = cell_count,
                   .capacity = edge->capacity};
    return edge;
}

void vrs_drop_edge(Translator *t, Edge *edge) {
    if (!edge)
        return;
    edge->next = t->spare_edges;
    t->spare_edges = edge;
}

void vrs_drop_edges(Translator *t, Edge *first) {
    for (Edge *edge = first, *next; edge; edge = next) {
        next = edge->next;
        vrs_drop_edge(t, edge);
    }
}

void vrs_add_edge(Translator *t, Edge *edge) {
    edge->next = t->scope->edges;
    t->scope->edges = edge;
}

void vrs_restore_cells(Translator *t, const Edge *edge) {
    uint32_t count = VRS_MIN(edge->cell_count, t->cell_count);
    vrs_job_spend(t->job, t->cell_count / 8);
    memcpy(t->cells, edge->cells, count * sizeof *t->cells);
    memset(t->cells + count, 0, (t->cell_count - count) * sizeof *t->cells);
}

static Node *join_values(Translator *t, Node *condition, Node *met, Node *other) {
    if (!met || !other)
        return met ? met : other;
    Ir *ir = t->ir;
    Node *joined = OP3(SELECT, condition, met, other);
    if (is_op(joined, VRS_OP_SELECT) && joined->rate > RATE_DRAW) {
        bool all_lanes_meet = !ir->region->conditional && !t->scope->edges;
        joined->partial = !all_lanes_meet || (ir->has_killed && joined->partial);
    }
    return joined;
}

static Edge *join_pair(Translator *t, Edge *a, Edge *b) {
    if (a->cell_count < b->cell_count)
        return join_pair(t, b, a);
    Ir *ir = t->ir;
    vrs_job_spend(t->job, b->cell_count / 8);
    for (uint32_t n = 0; n < b->cell_count; n++)
        if (a->cells[n] != b->cells[n])
            a->cells[n] = join_values(t, b->condition, b->cells[n], a->cells[n]);
    a->condition = OP2(OR, a->condition, b->condition);
    vrs_drop_edge(t, b);
    return a;
}

Edge *vrs_join_edges(Translator *t, const Block *target) {
    Edge *taken = NULL;
    for (Edge **link = &t->scope->edges, **tail = &taken; *link;) {
        Edge *edge = *link;
        vrs_job_spend(t->job, 1);
        if (edge->target != target) {
            link = &edge->next;
            continue;
        }
        *link = edge->next;
        *tail = edge;
        tail = &edge->next;
        edge->next = NULL;
    }
    if (!taken)
        return NULL;
    Edge *joined = taken;
    for (Edge *edge = taken->next, *next; edge; edge = next) {
        next = edge->next;
        joined = join_pair(t, joined, edge);
    }
    if (!t->scope->edges)
        joined->condition = vrs_ir_constant(t->ir, ALL_ONES);
    return joined;
}

void vrs_take_exits(Translator *t) {
    Ir *ir = t->ir;
    if (ir->region->kind != REGION_LOOP)
        return;
    for (Edge **link = &t->scope->edges; *link;) {
        Edge *edge = *link;
        vrs_job_spend(t->job, 1);
        if (!edge->target->deferred || edge->target->deferred > ir->region->loop_depth) {
            link = &edge->next;
            continue;
        }
        *link = edge->next;
        edge->exit = vrs_ir_append(ir->region, vrs_ir_node(ir, NODE_BREAK, 1, &edge->condition));
        edge->exit->link = vrs_ir_append(ir->region, vrs_ir_node(ir, NODE_LEAVE, 0, NULL));
        edge->next = t->scope->exits;
        t->scope->exits = edge;
    }
}

bool vrs_enter_block(Translator *t, const Block *block) {
    vrs_take_exits(t);
    Edge *edge = vrs_join_edges(t, block);
    if (!edge)
        return false;
    if (t->scope->edges)
        vrs_open_scope(t, REGION_IF, edge->condition);
    vrs_restore_cells(t, edge);
    vrs_drop_edge(t, edge);
    return true;
}

void vrs_open_scope(Translator *t, RegionKind kind, Node *condition) {
    Scope *scope = JOB_NEW(t->job, Scope, 1);
    scope->parent = t->scope;
    t->scope = scope;
    vrs_ir_open(t->ir, kind, condition);
}

void vrs_abandon_scope(Translator *t) {
    vrs_drop_edges(t, t->scope->edges);
    vrs_drop_edges(t, t->scope->exits);
    t->scope = t->scope->parent;
    vrs_ir_abandon(t->ir);
}

/* Edges to one target are joined inside, so that skipping the region skips their selects too. */
static void close_scope(Translator *t) {
    Ir *ir = t->ir;
    Scope *scope = t->scope;
    uint32_t waiting = 0;
    for (const Edge *edge = scope->edges; edge; edge = edge->next)
        waiting++;
    /* Each joined edge goes back to the end of the list, where it still counts as another edge for the rest. */
    while (waiting) {
        const Block *target = scope->edges->target;
        for (const Edge *edge = scope->edges; edge; edge = edge->next)
            waiting -= edge->target == target;
        Edge *joined = vrs_join_edges(t, target), **tail = &scope->edges;
        while (*tail)
            tail = &(*tail)->next;
        joined->next = NULL;
        *tail = joined;
    }
    VRS_ASSERT(ir->region->kind != REGION_LOOP);
    Node *condition = ir->region->condition;
    vrs_ir_close(ir);
    t->scope = scope->parent;
    for (Edge *edge = scope->edges, *next; edge; edge = next) {
        next = edge->next;
        if (condition)
            edge->condition = OP2(AND, edge->condition, condition);
        vrs_add_edge(t, edge);
    }
}

void vrs_close_scopes(Translator *t, const Scope *outer) {
    while (t->scope != outer)
        close_scope(t);
}
