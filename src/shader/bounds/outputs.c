/* The parts of each output. */
#include "shader/bounds/range.h"
#include "shader/ir/marks.h"

static uint32_t add_output(Bounder *b, VrsVariable variable, VrsPart part) {
    variable.part = part;
    b->unit->outputs[b->unit->output_count] = variable;
    return b->unit->output_count++;
}

/* NULL for a part that the output does not have. With `all`, it has ends and an origin in any case. */
static void find_parts(Bounder *b, const VrsVariable *output, const Node *value, bool all, Node *parts[VRS_PARTS]) {
    Ir *ir = b->ir;
    Range x = vrs_range_of(b, value);
    vrs_add_origin(b, &x.origins, b->effects[EFFECT_ORIGIN]);
    memset(parts, 0, VRS_PARTS * sizeof *parts);
    if (x.kind == RANGE_EXACT && !all) {
        parts[VRS_PART_VALUE] = x.low;
    } else {
        x = vrs_as_kind(b, x, output->is_float ? RANGE_ENDS : RANGE_INTEGER);
        parts[VRS_PART_LOW] = x.low;
        parts[VRS_PART_HIGH] = x.high;
        if (b->info->bounds == VRS_BOUNDS_WITH_WIDENERS)
            parts[VRS_PART_WIDENER] = x.widener ? OP2(AND, x.widener, WORD(VRS_ORIGIN_WORD)) : WORD(0);
    }
    if (x.origins.count || all)
        parts[VRS_PART_ORIGIN] = vrs_greatest_origin(b, &x.origins);
}

/* Each vertex has the same parts. Once a lane is unsure of what it emitted, its later vertices may be any others. */
void vrs_bound_emit(Bounder *b) {
    Ir *ir = b->ir;
    b->effects[EFFECT_ORIGIN] = OP2(IMAX, b->effects[EFFECT_ORIGIN], OP2(AND, OP1(NOT, b->sure), WORD(b->at->origin)));
    Node **words = JOB_NEW(ir->job, Node *, VRS_PARTS * b->at->count), *parts[VRS_PARTS];
    if (b->at->op == CALL_EMIT_VERTEX)
        b->unit->output_count = 0;
    for (uint32_t n = 0; n < b->at->count; n++) {
        find_parts(b, &b->written->outputs[n], b->at->args[n], true, parts);
        for (VrsPart part = 0; part < VRS_PARTS; part++)
            if (parts[part])
                words[add_output(b, b->written->outputs[n], part)] = parts[part];
    }
    vrs_ir_call(ir, b->at->op, b->at->detail, 0, b->at->count ? b->unit->output_count : 0, words);
}

void vrs_bound_mark(Bounder *b) {
    Ir *ir = b->ir;
    const uint32_t count = b->at->immediate;
    Node **words = JOB_NEW(ir->job, Node *, MARK_PARTS * count);
    for (uint32_t n = 0; n < count; n++) {
        Range x = vrs_range_of(b, b->at->args[n]);
        const bool is_float = is_float_range(&x);
        x = is_float ? vrs_as_ends(b, x) : vrs_as_integer(b, x);
        Node *const parts[MARK_PARTS] = {x.low, x.high, vrs_greatest_origin(b, &x.origins), WORD(is_float)};
        memcpy(words + MARK_PARTS * n, parts, sizeof parts);
    }
    Node *mark = vrs_ir_append(ir->region, vrs_ir_node(ir, NODE_MARK, MARK_PARTS * count, words));
    mark->immediate = count;
    mark->detail = b->at->detail;
}

void vrs_bound_outputs(Bounder *b) {
    Ir *ir = b->ir;
    Node **words = JOB_NEW(ir->job, Node *, VRS_PARTS * b->written->output_count + 1), *parts[VRS_PARTS];
    if (b->written->interface.stage == VK_SHADER_STAGE_GEOMETRY_BIT)
        return;
    if (b->written->interface.stage == VK_SHADER_STAGE_MESH_BIT_EXT) {
        for (uint32_t n = 0; n < b->written->output_count; n++)
            for (VrsPart part = VRS_PART_LOW; part < VRS_PARTS; part++)
                add_output(b, b->written->outputs[n], part);
        return;
    }
    for (const Node *node = b->written->ir.body.first; node; node = node->next) {
        if (node->kind != NODE_OUTPUT)
            continue;
        b->at = node;
        const VrsVariable *output = &b->written->outputs[node->immediate];
        find_parts(b, output, node->args[0], false, parts);
        for (VrsPart part = 0; part < VRS_PARTS; part++)
            if (parts[part])
                words[add_output(b, *output, part)] = parts[part];
    }
    if (b->written->interface.traits & VRS_SHADER_DISCARDS)
        words[add_output(b, (VrsVariable){VRS_SLOT_MAY_DISCARD}, VRS_PART_VALUE)] = b->effects[EFFECT_MAY_DISCARD];
    for (uint32_t n = 0; n < b->unit->output_count; n++)
        vrs_ir_append(&ir->body, vrs_ir_node(ir, NODE_OUTPUT, 1, &words[n]))->immediate = n;
}
