#include "shader/inspect/context.h"

#include "shader/ir/marks.h"

static uint64_t mix(uint64_t key, uint64_t value) {
    const uint64_t golden = 0x9e3779b97f4a7c15u;
    key = (key ^ key >> 29 ^ value << 1 ^ 1) * golden;
    return (key ^ key >> 32) * golden;
}

static void enter(Context *context, const uint32_t *opener, const uint32_t *first, const uint32_t *end, uint64_t key) {
    if (context->depth + 1 == MAX_LEVELS)
        return;
    const uint32_t call = context->levels[context->depth].call;
    context->levels[++context->depth] = (Level){opener, first, end, key, call};
}

uint64_t vrs_pass_mark(Context *context, const uint32_t *at, const Node *mark) {
    Level *level = &context->levels[context->depth];
    for (; context->depth && (at < level->first || at >= level->end); level--)
        context->depth--;
    const uint64_t key = mix(level->key, 2 * mark->origin + mark->detail);
    if (opcode_of(at) == SpvOpFunctionCall && mark->detail == MARK_BEFORE) {
        const Function *function = context->module->ids[at[3]]->function;
        enter(context, at, function->first, function->end, key);
    } else if (opcode_of(at) == SpvOpLoopMerge && level->opener == at) {
        level->key = key;
    } else if (opcode_of(at) == SpvOpLoopMerge) {
        /* All else that the loop's header leads to lies before its merge block, so only the end need be told. */
        const uint32_t *first = context->depth ? level->first : context->module->functions;
        enter(context, at, first, context->module->ids[at[1]]->definition, key);
    }
    return key;
}
