/* A lane that leaves a loop by another exit does not set this exit's variables. That lane never uses them, but its
 * neighbour may take a derivative, and would then read whatever the row held. Such variables start as zero. */
#include "shader/passes/passes.h"

static void reach(Worklist *work, Node *node) {
    if (node && !node->live && !is_call(node, CALL_ACTIVE_ONLY)) {
        node->live = true;
        push_work(work, node);
    }
}

static void reach_from_quads(Worklist *work, const Node *call) {
    if (call->op == CALL_DERIVATIVE || (call->op == CALL_SHUFFLE && call->detail))
        reach(work, call->args[0]);
    if ((call->op == CALL_SAMPLE || call->op == CALL_QUERY_LOD) && call->detail & IMAGE_IMPLICIT_LOD)
        for (uint32_t n = IMAGE_COORD; n < IMAGE_LAYER; n++)
            reach(work, call->args[n]);
}

static void clear(Ir *ir, Node *variable) {
    ir->job->instruction = ir->code + variable->origin;
    Node *move = vrs_ir_move(ir, MOVE_ENTERING, variable, WORD(0));
    ir->job->instruction = NULL;
    move->next = variable->next;
    variable->next = move;
}

void vrs_pass_clear_variables(Unit *unit) {
    if (!unit->ir.has_unset_variables || !(unit->interface.traits & VRS_SHADER_USES_QUADS))
        return;
    Worklist *work = vrs_unit_worklist(unit);
    for (const Node *node = unit->ir.body.first; node; node = node->next)
        if (node->kind == NODE_CALL)
            reach_from_quads(work, node);
    for (uint32_t at = 0; at < work->count; at++) {
        const Node *node = work->nodes[at];
        for (uint32_t n = 0; n < node->count; n++)
            reach(work, node->args[n]);
        for (const Node *move = node->kind == NODE_VARIABLE ? node->link : NULL; move; move = move->link)
            reach(work, move->args[0]);
    }
    while (work->count) {
        Node *node = work->nodes[--work->count];
        node->live = false;
        if (node->kind == NODE_VARIABLE && node->detail)
            clear(&unit->ir, node);
    }
}
