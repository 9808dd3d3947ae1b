/* Leaving the marks of ir/marks.h. They take no identifiers until the end, and make no other node, so that the rest is
 * translated exactly as it is without them: how far a loop is unrolled depends on the count of nodes. */
#include "shader/ir/marks.h"

#include "shader/spirv/translator.h"

static void leave_mark(Translator *t, MarkTime time, Value result, Value differentiated) {
    Ir *ir = t->ir;
    const uint32_t own = result.type && result.type->scalars <= MAX_MARKED_SCALARS ? result.type->scalars : 0;
    const uint32_t others =
        differentiated.type && differentiated.type->scalars <= MAX_VECTOR ? differentiated.type->scalars : 0;
    Node *mark = vrs_job_alloc(t->job, 1, sizeof *mark + (own + others) * sizeof(Node *));
    *mark = (Node){NODE_MARK,        .rate = RATE_UNIFORM,       .detail = time,      .count = own + others,
                   .immediate = own, .origin = t->at - ir->code, .region = ir->region};
    for (uint32_t n = 0; n < mark->count; n++)
        mark->args[n] = n < own ? result.scalars[n] : differentiated.scalars[n - own];
    vrs_ir_append(ir->region, mark);
}

void vrs_mark_before(Translator *t) {
    if (t->job->marks)
        leave_mark(t, MARK_BEFORE, (Value){0}, (Value){0});
}

static bool only_informs(Translator *t) {
    const SpvOp op = opcode_of(t->at);
    if (vrs_module_is_non_semantic(&t->module, t->at))
        return word(t, 4) != NonSemanticShaderDebugInfo100DebugValue;
    return op == SpvOpLine || op == SpvOpNoLine || op == SpvOpSelectionMerge || op == SpvOpNop;
}

static Value differentiated_operand(Translator *t) {
    switch (opcode_of(t->at)) {
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleProjImplicitLod:
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageQueryLod: return operand(t, 4);
    default: return opcode_of(t->at) >= SpvOpDPdx && opcode_of(t->at) <= SpvOpFwidthCoarse ? operand(t, 3) : (Value){0};
    }
}

/* An input variable's mark has what it holds. Other pointers have no value worth showing. */
void vrs_mark_after(Translator *t) {
    if (!t->job->marks || only_informs(t))
        return;
    bool has_result, has_type;
    SpvHasResultAndType(opcode_of(t->at), &has_result, &has_type);
    Value result = has_type ? vrs_module_id(&t->module, word(t, 2))->value : (Value){0};
    if (result.place && opcode_of(t->at) == SpvOpVariable && result.place->kind == PLACE_INPUTS)
        result = (Value){result.type->element, result.place->nodes};
    else if (result.place)
        result = (Value){0};
    leave_mark(t, MARK_AFTER, result, differentiated_operand(t));
}

void vrs_finish_marks(Translator *t) {
    if (!t->job->marks)
        return;
    for (Node *node = t->ir->body.first; node; node = node->next)
        if (node->kind == NODE_MARK)
            node->id = t->ir->node_count++;
    t->unit->module = memcpy(JOB_NEW(t->job, Module, 1), &t->module, sizeof t->module);
}
