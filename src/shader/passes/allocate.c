/* Gives each value a row or a scalar. Rows are reused as soon as they are free, latest first, to stay in cache. */
#include "base/util.h"
#include "shader/passes/passes.h"

enum { MAX_VALUE_ROWS = 1 << 14, MAX_RUN_SCALARS = UINT16_MAX };

static void allocate_scalars(Unit *unit) {
    uint32_t count = RESERVED_SCALARS;
    for (Node *node = unit->ir.per_draw.first; node; node = node->next)
        if (node->user_count && is_constant(node))
            node->home = count++;
    unit->constant_scalars = count;
    for (Node *node = unit->ir.per_draw.first; node; node = node->next)
        if (node->user_count && !is_constant(node))
            node->home = count++;
    unit->shared_scalars = count;
    for (uint32_t at = 0; at < unit->order_count; at++)
        if (has_value(unit->order[at]) && !is_varying(unit->order[at]))
            unit->order[at]->home = count++;
    unit->run_scalars = count;
    if (count > MAX_RUN_SCALARS)
        vrs_job_fail(unit->ir.job, "the shader is too large: it has over %d constants and uniform values",
                     MAX_RUN_SCALARS);
    for (Node *node = unit->ir.per_draw.first; node; node = node->next)
        if (!node->user_count)
            node->home = count++;
    unit->scalar_count = count;
}

/* A call with several results has no value itself. */
static void find_stored(Unit *unit) {
    for (uint32_t at = 0; at < unit->order_count; at++) {
        Node *node = unit->order[at];
        node->stored = has_value(node) && is_varying(node) && node->user_count &&
                       (node->kind != NODE_CALL || node->users[0]->kind != NODE_RESULT);
    }
}

/* A value from outside a loop is needed in every turn, and so until the loop's end. */
static void use(Node *value, uint32_t position, const uint32_t *loop_ends, uint32_t loop_depth) {
    if (!value || !value->stored)
        return;
    if (value->region->loop_depth < loop_depth)
        position = VRS_MAX(position, loop_ends[value->region->loop_depth]);
    value->last_use = VRS_MAX(value->last_use, position);
}

/* A call may write a result before it has read all its operands, so they last until the last result has its row. */
static uint32_t time_of_reading(const Unit *unit, uint32_t at) {
    if (unit->order[at]->kind == NODE_OUTPUT)
        return unit->order_count;
    if (unit->order[at]->kind == NODE_CALL)
        while (at + 1 < unit->order_count && unit->order[at + 1]->kind == NODE_RESULT)
            at++;
    return at;
}

static void find_last_uses(Unit *unit) {
    uint32_t *loop_ends = JOB_NEW(unit->ir.job, uint32_t, unit->order_count), depth = 0;
    for (uint32_t at = 0; at < unit->order_count; at++) {
        Node *node = unit->order[at];
        if (node->kind == NODE_LOOP)
            loop_ends[depth++] = node->link->position;
        depth -= node->kind == NODE_END && node->link->kind == NODE_LOOP;
        for (uint32_t n = 0; n < node->count; n++)
            use(node->args[n], time_of_reading(unit, at), loop_ends, depth);
    }
}

/* If a variable's old value is finished with by the time its next one is made, that is made in the variable's row. */
static void carry_in_place(Unit *unit) {
    for (uint32_t at = 0; at < unit->order_count; at++) {
        const Node *move = unit->order[at];
        if (move->kind != NODE_MOVE || move->op != MOVE_REPEATING)
            continue;
        Node *value = move->args[0], *variable = move->target;
        if (value->kind == NODE_ARITHMETIC && value->stored && !value->link && value->region->loop == move->region &&
            variable->last_use <= value->position)
            value->link = variable;
    }
}

/* A carried variable keeps its row through the whole loop, even if it is never assigned there. */
static void extend_variables(Unit *unit) {
    uint32_t loop_end = 0;
    for (uint32_t at = unit->order_count; at--;) {
        Node *node = unit->order[at];
        if (node->kind == NODE_LOOP)
            loop_end = node->link->position;
        if (node->kind == NODE_VARIABLE)
            node->last_use = VRS_MAX(node->last_use, loop_end);
    }
}

typedef struct Rows {
    uint32_t *free;
    uint32_t free_count, count;
    Node **expiring; /* by position; each list is linked through `next` */
} Rows;

static void release(Rows *rows, uint32_t position) {
    for (const Node *node = rows->expiring[position]; node; node = node->next)
        rows->free[rows->free_count++] = node->home;
    rows->expiring[position] = NULL;
}

static void take_row(Rows *rows, Node *node) {
    node->home = rows->free_count ? rows->free[--rows->free_count] : rows->count++;
    node->next = rows->expiring[node->last_use];
    rows->expiring[node->last_use] = node;
}

static void allocate_rows(Unit *unit) {
    Job *job = unit->ir.job;
    Rows rows = {JOB_NEW(job, uint32_t, unit->order_count), .expiring = JOB_NEW(job, Node *, unit->order_count + 1)};
    for (uint32_t at = 0; at < unit->order_count; at++) {
        Node *node = unit->order[at];
        if (node->kind == NODE_ARITHMETIC)
            release(&rows, at);
        if (node->kind == NODE_OUTPUT && is_varying(node->args[0])) {
            node->home = node->args[0]->home;
        } else if (node->kind == NODE_OUTPUT) {
            node->last_use = unit->order_count;
            take_row(&rows, node);
        } else if (node->kind == NODE_ARITHMETIC && node->link) {
            node->home = node->link->home;
        } else if (node->stored) {
            take_row(&rows, node);
        }
        release(&rows, at);
    }
    if (rows.count > MAX_VALUE_ROWS)
        vrs_job_fail(job, "the shader is too large: it keeps over %d values at once", MAX_VALUE_ROWS);
    unit->row_count = rows.count;
}

void vrs_pass_allocate(Unit *unit) {
    allocate_scalars(unit);
    find_stored(unit);
    find_last_uses(unit);
    carry_in_place(unit);
    extend_variables(unit);
    allocate_rows(unit);
    unit->progress = UNIT_ALLOCATED;
}
