/* Removes the nodes that no effect and no output depends on. */
#include "shader/passes/passes.h"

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
        push_work(work, node);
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

static void keep_live(Region *region) {
    region->last = NULL;
    for (Node **link = &region->first, *node; (node = *link);) {
        if (node->live) {
            node->live = false;
            region->last = node;
            link = &node->next;
        } else {
            *link = node->next;
        }
    }
}

void vrs_pass_remove_dead(Unit *unit) {
    Ir *ir = &unit->ir;
    mark_live(ir, vrs_unit_worklist(unit));
    keep_live(&ir->per_draw);
    keep_live(&ir->entry);
    keep_live(&ir->body);
}
