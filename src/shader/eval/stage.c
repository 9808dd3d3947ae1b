/* The calls that concern one stage. */
#include "shader/eval/calls.h"

static uint32_t system_value(const Surroundings *around, const Invocation *self, SystemValue value) {
    if (value == SYSTEM_INVOCATION)
        return self->index;
    return value >= SYSTEM_WORKGROUP_COUNT ? around->workgroup_count[value - SYSTEM_WORKGROUP_COUNT]
                                           : around->workgroup_id[value - SYSTEM_WORKGROUP_ID];
}

static void emit_vertex(const Group *group, Invocation *self, const Node *node) {
    if (self->emitted == group->unit->interface.geometry.max_vertices)
        return;
    for (uint32_t n = 0; n < node->count; n++)
        self->outputs[n] = operand_value(self, node, n);
    group->around->emit_vertex(group->around->user, self->index, !self->in_strip, self->outputs);
    self->emitted++;
    self->in_strip = true;
}

static void have_effect(const Group *group, Invocation *self, const Node *node) {
    switch (node->op) {
    case CALL_DEMOTE: self->helper = self->discarded = true; break;
    case CALL_KILL: self->helper = self->discarded = self->killed = true; break;
    case CALL_EMIT_VERTEX: emit_vertex(group, self, node); break;
    case CALL_END_PRIMITIVE: self->in_strip = false; break;
    default: VRS_ASSERT(node->op == CALL_BARRIER);
    }
}

uint32_t vrs_evaluate_stage(const Group *group, Invocation *self, const Node *node) {
    const Surroundings *around = group->around;
    switch (node->op) {
    case CALL_SYSTEM_VALUE: return system_value(around, self, node->detail);
    case CALL_OPAQUE: return 0;
    case CALL_WIDEN_ATTACHMENT: /* by nothing, unless Surroundings.revise does */
        self->results[1] = operand_value(self, node, 3);
        self->results[2] = 0;
        return self->results[0] = operand_value(self, node, 2);
    case CALL_IS_HELPER: return truth(self->helper);
    case CALL_INTERPOLATE:
        return around->interpolate(around->user, self->index, &group->unit->inputs[node->immediate], node->detail,
                                   (uint32_t[]){operand_value(self, node, 1), operand_value(self, node, 2)});
    default:
        if (is_active(self))
            have_effect(group, self, node);
        return 0;
    }
}
