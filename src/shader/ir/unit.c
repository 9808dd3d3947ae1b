#include "shader/ir/unit.h"

static void visit_list(const Region *region, void (*visit)(void *context, Node *node), void *context) {
    for (Node *node = region->first; node; node = node->next)
        visit(context, node);
}

void vrs_unit_visit(const Unit *unit, void (*visit)(void *context, Node *node), void *context) {
    visit_list(&unit->ir.per_draw, visit, context);
    if (unit->progress == UNIT_LISTED) {
        visit_list(&unit->ir.entry, visit, context);
        visit_list(&unit->ir.body, visit, context);
    }
    for (uint32_t at = 0; at < unit->order_count; at++)
        visit(context, unit->order[at]);
}

Worklist *vrs_unit_worklist(Unit *unit) {
    VRS_ASSERT(unit->work.count == 0);
    if (unit->work.capacity < unit->ir.node_count)
        unit->work = (Worklist){JOB_NEW(unit->ir.job, Node *, unit->ir.node_count), .capacity = unit->ir.node_count};
    return &unit->work;
}

const SourceLine *vrs_unit_source_line(const Unit *unit, const Node *node) {
    uint32_t low = 0, high = unit->line_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (unit->lines[middle].word <= node->origin)
            low = middle + 1;
        else
            high = middle;
    }
    return low && unit->lines[low - 1].file ? &unit->lines[low - 1] : NULL;
}
