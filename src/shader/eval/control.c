/* Stepping through the nodes. Every invocation of the group computes every value, as its neighbours may read it, but
 * only the active ones have effects. */
#include "shader/eval/calls.h"
#include "shader/ir/doubles.h"

#include <stdlib.h>

/* The three lists run one after another. */
static void go_to(Group *group, const Node *node) {
    const Ir *ir = &group->unit->ir;
    while (!node && group->list != &ir->body) {
        group->list = group->list == &ir->per_draw ? &ir->entry : &ir->body;
        node = group->list->first;
    }
    group->next = node;
}

Group *vrs_group_create(const Unit *unit, const Surroundings *around, uint32_t first, uint32_t count) {
    VRS_ASSERT(unit->progress == UNIT_LISTED && count > 0);
    size_t words = unit->ir.node_count + unit->output_count + unit->private_bytes / sizeof(uint32_t);
    Group *group = calloc(1, sizeof *group + count * (sizeof(Invocation) + words * sizeof(uint32_t)));
    if (!group)
        return NULL;
    group->unit = unit;
    group->around = around;
    group->count = count;
    for (uint32_t n = 0; n < count; n++) {
        uint32_t *values = (uint32_t *)(group->invocations + count) + n * words,
                 *outputs = values + unit->ir.node_count;
        group->invocations[n] = (Invocation){first + n, values, outputs, outputs + unit->output_count};
    }
    group->list = &unit->ir.per_draw;
    go_to(group, group->list->first);
    return group;
}

static uint32_t call_value(const Group *group, Invocation *self, const Node *node) {
    if (node->op <= CALL_FENCE)
        return vrs_evaluate_memory(group, self, node);
    if (node->op <= CALL_IMAGE_ATOMIC)
        return vrs_evaluate_image(group, self, node);
    if (node->op == CALL_BOUND_LOOKUP)
        return vrs_evaluate_bound_lookup(group, self, node);
    if (node->op == CALL_DIVIDE_WIDE) {
        uint64_t dividend = (uint64_t)operand_value(self, node, 1) << 32 | operand_value(self, node, 0);
        uint64_t divisor = (uint64_t)operand_value(self, node, 3) << 32 | operand_value(self, node, 2);
        uint64_t quotient = divisor ? dividend / divisor : UINT64_MAX;
        self->results[1] = quotient >> 32;
        return self->results[0] = (uint32_t)quotient;
    }
    if (node->op == CALL_DOUBLE) {
        uint64_t operands[DOUBLE_OPERANDS] = {0};
        for (uint32_t n = 0; n < node->count; n++)
            operands[n / 2] |= (uint64_t)operand_value(self, node, n) << n % 2 * 32;
        const uint64_t result = vrs_double_op(node->detail, operands);
        self->results[1] = result >> 32;
        return self->results[0] = (uint32_t)result;
    }
    return node->op <= CALL_SCAN ? vrs_evaluate_between(group, self, node) : vrs_evaluate_stage(group, self, node);
}

static uint32_t value_of(const Group *group, Invocation *self, const Node *node) {
    switch (node->kind) {
    case NODE_CONSTANT: return node->immediate;
    case NODE_INPUT:
        return group->around->input(group->around->user, self->index, &group->unit->inputs[node->immediate]);
    case NODE_ARITHMETIC:
        return vrs_evaluate_op(node->op, node->width, operand_value(self, node, 0), operand_value(self, node, 1),
                               operand_value(self, node, 2));
    case NODE_CALL: {
        const uint32_t value = call_value(group, self, node);
        return group->around->revise ? group->around->revise(group->around->user, group, self, node, value) : value;
    }
    case NODE_RESULT: return self->results[node->immediate];
    default: return 0; /* a variable, until something is moved to it */
    }
}

static bool meets_condition(const Invocation *self, const Node *node) {
    return is_true(operand_value(self, node, 0)) != (node->immediate == 1);
}

/* What an action does to one invocation. group->depth counts the region that it begins or ends. */
static void act(const Group *group, Invocation *self, const Node *node) {
    bool stops = false;
    switch (node->kind) {
    case NODE_MOVE:
        if (node->op != MOVE_LEAVING || self->leaving)
            self->values[node->target->id] = operand_value(self, node, 0);
        break;
    case NODE_OUTPUT: self->outputs[node->immediate] = operand_value(self, node, 0); break;
    case NODE_MARK: break;
    case NODE_IF: stops = !meets_condition(self, node); break;
    case NODE_LOOP:
    case NODE_REPEAT: stops = self->killed; break;
    case NODE_BREAK: self->leaving = is_active(self) && meets_condition(self, node); break;
    case NODE_LEAVE: stops = self->leaving; break;
    default: /* an end */
        if (self->waits_for == group->depth)
            self->waits_for = 0;
    }
    if (stops && is_active(self))
        self->waits_for = group->depth;
}

void vrs_group_step(Group *group) {
    const Node *node = group->next, *next = node->next;
    if (node->kind == NODE_IF || node->kind == NODE_LOOP)
        group->open[++group->depth] = node;
    bool any_active = false;
    for (Invocation *self = group->invocations; self < group->invocations + group->count; self++) {
        if (has_value(node))
            self->values[node->id] = value_of(group, self, node);
        else
            act(group, self, node);
        any_active |= is_active(self);
    }
    if (node->kind == NODE_END)
        group->depth--;
    else if (!any_active)
        next = group->open[group->depth]->link;
    else if (node->kind == NODE_REPEAT)
        next = group->open[group->depth]->next;
    go_to(group, next);
}
