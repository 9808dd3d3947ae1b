/* Loops: unrolled if they are short and counted by constants, and otherwise kept. */
#include "base/util.h"
#include "shader/spirv/flow.h"

enum { MAX_UNROLLED_TURNS = 32, MAX_UNROLLED_TURNS_WITH_EXITS = 8, MAX_UNROLLED_NODES = 4000 };

/* Runs the entered header, the body and the continue construct. Leaves the back edge in the scope. */
static void run_turn(Translator *t, Block *header) {
    Block *next_turn = vrs_block(t, word_of(t->job, header->merge, 2));
    uint32_t header_earlier = vrs_defer(t, header), next_earlier = vrs_defer(t, next_turn);
    vrs_walk(t, vrs_run_block(t, header));
    next_turn->deferred = next_earlier;
    if (!next_turn->deferred)
        vrs_walk(t, next_turn);
    vrs_take_exits(t);
    header->deferred = header_earlier;
}

static bool try_to_unroll(Translator *t, Block *header, Block *merge) {
    const Scope *outer = t->scope;
    uint32_t first_node = t->ir->node_count;
    vrs_open_scope(t, REGION_PLAIN, NULL);
    const Scope *attempt = t->scope;
    for (uint32_t turn = 1;; turn++) {
        merge->counted = false;
        run_turn(t, header);
        vrs_close_scopes(t, attempt);
        Edge *back = vrs_join_edges(t, header);
        if (!back) {
            vrs_close_scopes(t, outer);
            return true;
        }
        uint32_t most_turns = attempt->edges ? MAX_UNROLLED_TURNS_WITH_EXITS : MAX_UNROLLED_TURNS;
        if (!merge->counted || turn > most_turns || t->ir->node_count - first_node > MAX_UNROLLED_NODES) {
            vrs_drop_edge(t, back);
            vrs_abandon_scope(t);
            return false;
        }
        if (attempt->edges)
            vrs_open_scope(t, REGION_IF, back->condition);
        vrs_restore_cells(t, back);
        vrs_drop_edge(t, back);
    }
}

static Node *new_variable(Ir *ir, Region *region) {
    Node *variable = vrs_ir_node(ir, NODE_VARIABLE, 0, NULL);
    variable->region = region;
    variable->partial = region->conditional || ir->has_killed;
    return variable;
}

static Node *cell_on(const Edge *edge, uint32_t cell) {
    return cell < edge->cell_count ? edge->cells[cell] : NULL;
}

/* Adds the cells that the turn changed to those that the loop carries, and says whether there were any. A cell that is
 * empty on entry is written in each turn before it is read. */
static bool find_carried(Block *header, const Edge *entry, const Edge *back) {
    bool found = false;
    for (uint32_t n = 0; back && n < entry->cell_count; n++) {
        if (!header->carried[n] && entry->cells[n] && cell_on(back, n) && back->cells[n] != entry->cells[n])
            found = header->carried[n] = true;
    }
    return found;
}

/* What an earlier visit found is kept, or nested loops would be translated exponentially often. */
static void prepare_carried(Translator *t, Block *header, uint32_t count) {
    bool *carried = JOB_NEW(t->job, bool, count);
    if (header->carried_frame == t->frame->serial)
        memcpy(carried, header->carried, VRS_MIN(count, header->carried_count) * sizeof *carried);
    header->carried = carried;
    header->carried_count = count;
    header->carried_frame = t->frame->serial;
}

static void carry(Translator *t, Node **variables, const Edge *entry, Edge *back) {
    Ir *ir = t->ir;
    Region *loop = ir->region;
    VRS_ASSERT(loop->kind == REGION_LOOP);
    for (uint32_t n = 0; n < entry->cell_count; n++) {
        if (!variables[n])
            continue;
        vrs_ir_append(loop->parent, variables[n]);
        vrs_ir_append(loop->parent, vrs_ir_move(ir, MOVE_ENTERING, variables[n], entry->cells[n]));
        /* The moves happen one after another, so none may read a variable that another writes. */
        Node *value = back ? cell_on(back, n) : NULL;
        if (value && value != variables[n] && value->kind == NODE_VARIABLE)
            back->cells[n] = OP1(COPY, value);
    }
    if (!back)
        return;
    for (uint32_t n = 0; n < entry->cell_count; n++)
        if (variables[n] && cell_on(back, n) && back->cells[n] != variables[n])
            vrs_ir_append(loop, vrs_ir_move(ir, MOVE_REPEATING, variables[n], back->cells[n]));
    vrs_ir_append(loop, vrs_ir_node(ir, NODE_REPEAT, 0, NULL));
}

static void move_on_exit(Ir *ir, const Edge *exit, Node *variable, Node *value) {
    Node *move = vrs_ir_move(ir, MOVE_LEAVING, variable, value);
    move->next = exit->exit->next;
    exit->exit->next = move;
}

/* What a cell holds after the loop, in the lanes that left for `target`. */
static Node *cell_after(Translator *t, const Edge *entry, const Block *target, uint32_t cell) {
    Ir *ir = t->ir;
    Node *common = NULL;
    bool invariant = true;
    for (const Edge *exit = t->scope->exits; exit; exit = exit->next) {
        Node *value = exit->target == target ? cell_on(exit, cell) : NULL;
        vrs_job_spend(t->job, 1);
        if (!value)
            continue;
        invariant &= (!common || value == common) &&
                     (value == cell_on(entry, cell) || value->region->loop_depth < ir->region->loop_depth);
        common = value;
    }
    if (invariant)
        return common;
    Node *variable = vrs_ir_append(ir->region->parent, new_variable(ir, ir->region->parent));
    for (const Edge *exit = t->scope->exits; exit; exit = exit->next) {
        if (exit->target == target && cell_on(exit, cell))
            move_on_exit(ir, exit, variable, exit->cells[cell]);
        else
            variable->detail = ir->has_unset_variables = true;
    }
    return variable;
}

static Edge *edge_after(Translator *t, const Edge *entry, Block *target) {
    Ir *ir = t->ir;
    Node *taken = vrs_ir_append(ir->region->parent, new_variable(ir, ir->region->parent));
    uint32_t cell_count = 0;
    for (const Edge *exit = t->scope->exits; exit; exit = exit->next) {
        move_on_exit(ir, exit, taken, WORD(exit->target == target ? ALL_ONES : 0));
        if (exit->target == target)
            cell_count = VRS_MAX(cell_count, exit->cell_count);
    }
    Edge *edge = vrs_new_edge(t, target, taken, VRS_MIN(cell_count, t->cell_count));
    for (uint32_t n = 0; n < edge->cell_count; n++)
        edge->cells[n] = cell_after(t, entry, target, n);
    return edge;
}

static void close_loop(Translator *t, const Edge *entry) {
    Scope *outer = t->scope->parent;
    for (const Edge *exit = t->scope->exits; exit; exit = exit->next) {
        const Edge *known = outer->edges;
        while (known && known->target != exit->target)
            known = known->next;
        if (!known) {
            Edge *edge = edge_after(t, entry, exit->target);
            edge->next = outer->edges;
            outer->edges = edge;
        }
    }
    vrs_drop_edges(t, t->scope->exits);
    vrs_ir_close(t->ir);
    t->scope = outer;
}

/* Assumes that no cell changes, and translates again for as long as that proves wrong. */
static void keep_loop(Translator *t, Block *header, const Edge *entry) {
    Node **variables = JOB_NEW(t->job, Node *, entry->cell_count);
    prepare_carried(t, header, entry->cell_count);
    for (;;) {
        vrs_open_scope(t, REGION_LOOP, NULL);
        vrs_restore_cells(t, entry);
        for (uint32_t n = 0; n < entry->cell_count; n++)
            if (header->carried[n] && entry->cells[n])
                t->cells[n] = variables[n] = new_variable(t->ir, t->ir->region);
        run_turn(t, header);
        Edge *back = vrs_join_edges(t, header);
        if (header->carried_count != entry->cell_count)
            INVALID(t, "the loop at %%%u is entered again from inside", header->id);
        if (!find_carried(header, entry, back)) {
            carry(t, variables, entry, back);
            vrs_drop_edge(t, back);
            close_loop(t, entry);
            return;
        }
        vrs_drop_edge(t, back);
        vrs_abandon_scope(t);
    }
}

Block *vrs_run_loop(Translator *t, Block *header) {
    Block *merge = vrs_block(t, word_of(t->job, header->merge, 1));
    uint32_t earlier = vrs_defer(t, merge);
    Edge *entry = vrs_new_edge(t, header, NULL, t->cell_count);
    t->frame->repeats++;
    if (header->rolled || !try_to_unroll(t, header, merge)) {
        header->rolled = true;
        keep_loop(t, header, entry);
    }
    vrs_drop_edge(t, entry);
    t->frame->repeats--;
    merge->deferred = earlier;
    return earlier ? NULL : merge;
}
