/* Loops. A lane that may leave hands its values to the hull of the loop's results, and goes on until it must. */
#include "shader/bounds/range.h"

/* A lane that could have left this many turns ago gets no bounds, as it might otherwise never leave. */
enum { MAX_UNSURE_TURNS = 256 };

typedef enum Word { WORD_LOW, WORD_HIGH, WORD_ORIGIN, WORD_WIDENER, WORDS } Word;

/* A range as words. One that it does not have is NULL. */
typedef struct Words {
    Node *at[WORDS];
} Words;

/* A variable of the shader. */
typedef struct Variable {
    const Node *written;
    RangeKind kind;
    bool is_half;
    Words carried; /* from turn to turn. For a result: its hull over the exits that the lane may have taken. */
    Words now;     /* that hull at the present place */
    Words empty;   /* the hull of no exit */
    Words result;  /* if it is one */
} Variable;

typedef struct Loop {
    struct Loop *outer;
    Variable *variables;
    uint32_t count;
    bool is_unsure; /* some exit's condition may be */
    bool has_effects, uses_subgroups, repeats;
    Node *carried_effects[EFFECTS], *result_effects[EFFECTS];
    Node *carried_turns, *turns; /* begun since the lane first may have left, and that one */
    Node *outer_sure;
} Loop;

static Words words_of(Bounder *b, Range range, RangeKind kind) {
    range = vrs_as_kind(b, range, kind);
    VRS_ASSERT(kind != RANGE_EXACT || !range.origins.count);
    if (kind == RANGE_EXACT)
        return (Words){{range.low}};
    Node *widener = range.widener ? range.widener : vrs_ir_constant(b->ir, 0);
    const bool has_widener = kind == RANGE_ENDS && b->info->bounds == VRS_BOUNDS_WITH_WIDENERS;
    return (Words){{range.low, range.high, vrs_greatest_origin(b, &range.origins), has_widener ? widener : NULL}};
}

static Range range_from(Words words, RangeKind kind) {
    Range range = vrs_exact_range(words.at[WORD_LOW]);
    if (kind == RANGE_EXACT)
        return range;
    range.kind = kind;
    range.often_exact = false;
    range.high = words.at[WORD_HIGH];
    range.origins = (Origins){1, {words.at[WORD_ORIGIN]}};
    range.widener = words.at[WORD_WIDENER];
    return range;
}

static Words words_for(Bounder *b, const Variable *variable, const Node *value) {
    const Range range = vrs_range_of(b, value);
    return words_of(b, variable->is_half ? vrs_round_to_half_range(b, range) : range, variable->kind);
}

static void set_variable(Bounder *b, const Variable *variable, Words words, bool often_exact) {
    Range range = range_from(words, variable->kind);
    range.is_half = variable->is_half;
    range.often_exact |= often_exact;
    set_range(b, variable->written, range);
}

static Words empty_hull(Bounder *b, RangeKind kind) {
    Ir *ir = b->ir;
    Range empty = {kind,
                   .low = kind == RANGE_ENDS ? REAL(INFINITY) : WORD(kind == RANGE_INTEGER ? INT32_MAX : ALL_ONES),
                   .high = kind == RANGE_ENDS ? REAL(-INFINITY) : WORD(kind == RANGE_INTEGER ? INT32_MIN : 0)};
    return words_of(b, empty, kind);
}

/* In the open loop, which carries it if it has a first value, and else has it as a result. */
static Node *new_variable(Ir *ir, Node *first) {
    Region *outside = ir->region->parent;
    Node *variable = vrs_ir_append(outside, vrs_ir_node(ir, NODE_VARIABLE, 0, NULL));
    if (first)
        vrs_ir_append(outside, vrs_ir_move(ir, MOVE_ENTERING, variable, first));
    else
        variable->region = outside;
    return variable;
}

static Words new_variables(Ir *ir, Words first, bool is_carried) {
    for (uint32_t n = 0; n < WORDS; n++)
        first.at[n] = first.at[n] ? new_variable(ir, is_carried ? first.at[n] : NULL) : NULL;
    return first;
}

static bool is_effect(const Node *node) {
    return is_call(node, CALL_KILL) || is_call(node, CALL_DEMOTE) || is_call(node, CALL_EMIT_VERTEX) ||
           is_call(node, CALL_END_PRIMITIVE) || (is_call(node, CALL_STORE) && node->detail == SPACE_PRIVATE);
}

static void survey(Bounder *b, Loop *loop) {
    uint32_t depth = 0;
    for (const Node *node = b->at->next; node != b->at->link; node = node->next) {
        vrs_job_spend(b->ir->job, 1);
        depth += (node->kind == NODE_LOOP) - (node->kind == NODE_END && node->link->kind == NODE_LOOP);
        loop->is_unsure |= node->kind == NODE_BREAK && !depth && !facts_of(b, node)->is_exact;
        loop->has_effects |= is_effect(node);
        loop->uses_subgroups |= node->kind == NODE_CALL && node->op >= CALL_BALLOT && node->op <= CALL_SCAN;
        b->has_killed |= is_call(node, CALL_KILL);
    }
}

static void declare(Bounder *b, Loop *loop, const Node *written) {
    Ir *ir = b->ir;
    Variable *variable = &loop->variables[loop->count++];
    *variable = (Variable){written, vrs_kind_for(b, written)};
    variable->is_half = variable->kind == RANGE_ENDS && facts_of(b, written)->is_half;
    const Node *entering = written->next;
    if (entering->kind == NODE_MOVE && entering->target == written) {
        variable->carried = new_variables(ir, words_for(b, variable, entering->args[0]), true);
        set_variable(b, variable, variable->carried, vrs_range_of(b, entering->args[0]).often_exact);
        return;
    }
    Words empty = variable->kind == RANGE_EXACT ? (Words){{WORD(0)}} : empty_hull(b, variable->kind);
    variable->empty = empty;
    variable->result = new_variables(ir, empty, false);
    if (loop->is_unsure && variable->kind != RANGE_EXACT)
        variable->now = variable->carried = new_variables(ir, empty, true);
}

static void update_sureness(Bounder *b) {
    Ir *ir = b->ir;
    b->sure = OP2(AND, b->loop->outer_sure, OP2(IEQ, b->loop->turns, WORD(0)));
    b->whole_quads = NULL;
}

void vrs_bound_loop(Bounder *b, const Node *variables) {
    Ir *ir = b->ir;
    Loop *loop = JOB_NEW(ir->job, Loop, 1);
    *loop = (Loop){b->loop, .outer_sure = b->sure};
    b->loop = loop;
    survey(b, loop);
    uint32_t count = 0;
    for (const Node *node = variables; node != b->at; node = node->next)
        count += node->kind == NODE_VARIABLE;
    loop->variables = JOB_NEW(ir->job, Variable, count);
    vrs_ir_open(ir, REGION_LOOP, NULL);
    for (const Node *node = variables; node != b->at; node = node->next)
        if (node->kind == NODE_VARIABLE)
            declare(b, loop, node);
    for (uint32_t n = 0; loop->has_effects && n < EFFECTS; n++) {
        b->effects[n] = loop->carried_effects[n] = new_variable(ir, b->effects[n]);
        loop->result_effects[n] = new_variable(ir, NULL);
    }
    loop->turns = loop->carried_turns = loop->is_unsure ? new_variable(ir, WORD(0)) : WORD(0);
    update_sureness(b);
}

static Variable *find_variable(Bounder *b, const Node *written) {
    vrs_job_spend(b->ir->job, b->loop->count);
    for (Variable *variable = b->loop->variables; variable < b->loop->variables + b->loop->count; variable++)
        if (variable->written == written)
            return variable;
    vrs_job_fail(b->ir->job, "a move has no variable");
}

/* The lanes that meet `condition` leave with each result's `now`, where it has one. `origin` is added to them all. */
static void leave(Bounder *b, Node *condition, Node *origin) {
    Ir *ir = b->ir;
    Loop *loop = b->loop;
    Words *values = JOB_NEW(ir->job, Words, loop->count);
    for (uint32_t n = 0; n < loop->count; n++) {
        const Variable *variable = &loop->variables[n];
        values[n] = variable->now;
        if (!values[n].at[WORD_ORIGIN] || has_bits(origin, 0))
            continue;
        values[n].at[WORD_ORIGIN] = OP2(IMAX, values[n].at[WORD_ORIGIN], origin);
        if (variable->kind == RANGE_BOOLEAN) {
            values[n].at[WORD_LOW] = OP2(AND, values[n].at[WORD_LOW], OP2(IEQ, origin, WORD(0)));
            values[n].at[WORD_HIGH] = OP2(OR, values[n].at[WORD_HIGH], OP1(NOT, OP2(IEQ, origin, WORD(0))));
        }
    }
    Node *effects[EFFECTS] = {[EFFECT_MAY_DISCARD] = b->effects[EFFECT_MAY_DISCARD],
                              [EFFECT_ORIGIN] = OP2(IMAX, b->effects[EFFECT_ORIGIN], origin)};
    if (b->written->interface.traits & VRS_SHADER_DISCARDS)
        effects[EFFECT_MAY_DISCARD] = OP2(OR, effects[EFFECT_MAY_DISCARD], OP1(NOT, OP2(IEQ, origin, WORD(0))));
    if (loop->uses_subgroups && !has_bits(origin, 0)) { /* the others cannot know whether such a lane is still there */
        Node *is_lost = OP2(AND, condition, OP1(NOT, OP2(IEQ, origin, WORD(0))));
        loop->turns = OP2(OR, loop->turns, OP2(AND, vrs_in_any_lane(ir, is_lost), WORD(1)));
    }
    Node *exit = vrs_ir_append(ir->region, vrs_ir_node(ir, NODE_BREAK, 1, &condition));
    for (uint32_t n = 0; n < loop->count; n++)
        for (uint32_t k = 0; k < WORDS; k++)
            if (values[n].at[k])
                vrs_ir_append(ir->region,
                              vrs_ir_move(ir, MOVE_LEAVING, loop->variables[n].result.at[k], values[n].at[k]));
    for (uint32_t n = 0; loop->has_effects && n < EFFECTS; n++)
        vrs_ir_append(ir->region, vrs_ir_move(ir, MOVE_LEAVING, loop->result_effects[n], effects[n]));
    exit->link = vrs_ir_append(ir->region, vrs_ir_node(ir, NODE_LEAVE, 0, NULL));
}

static void widen_hull(Bounder *b, Variable *variable, Words value, Node *may_leave) {
    Ir *ir = b->ir;
    Words *now = &variable->now;
    Range hull = vrs_hull(b, range_from(*now, variable->kind), range_from(value, variable->kind));
    Node *const ends[] = {[WORD_LOW] = hull.low, [WORD_HIGH] = hull.high};
    for (uint32_t n = 0; n < WORDS; n++)
        if (now->at[n])
            now->at[n] =
                OP3(SELECT, may_leave, n <= WORD_HIGH ? ends[n] : OP2(IMAX, now->at[n], value.at[n]), now->at[n]);
}

void vrs_bound_break(Bounder *b) {
    Ir *ir = b->ir;
    Loop *loop = b->loop;
    Range condition = vrs_as_boolean(b, vrs_range_of(b, b->at->args[0]));
    for (uint32_t n = 0; !loop->is_unsure && n < loop->count; n++)
        loop->variables[n].now = loop->variables[n].empty;
    for (const Node *move = b->at->next; move->kind == NODE_MOVE; move = move->next) {
        Variable *variable = find_variable(b, move->target);
        Words value = words_for(b, variable, move->args[0]);
        if (loop->is_unsure)
            widen_hull(b, variable, value, condition.high);
        else
            variable->now = value;
    }
    Node *origin = vrs_greatest_origin(b, &condition.origins);
    leave(b, OP2(OR, condition.low, OP1(NOT, OP2(IEQ, origin, WORD(0)))), origin);
    if (condition.low != condition.high) {
        loop->turns = OP2(OR, loop->turns, OP2(AND, condition.high, WORD(1)));
        update_sureness(b);
    }
    b->whole_quads = NULL;
}

/* The moves happen one after another, so none may read a variable that another writes. */
static void carry(Ir *ir, Worklist *moves, Node *variable, Node *value) {
    if (value != variable)
        push_work(moves,
                  vrs_ir_move(ir, MOVE_REPEATING, variable, value->kind == NODE_VARIABLE ? OP1(COPY, value) : value));
}

static void carry_words(Ir *ir, Worklist *moves, Words variables, Words values) {
    for (uint32_t n = 0; n < WORDS; n++)
        if (variables.at[n])
            carry(ir, moves, variables.at[n], values.at[n]);
}

void vrs_bound_repeat(Bounder *b, const Node *first) {
    Ir *ir = b->ir;
    Loop *loop = b->loop;
    const uint32_t most = WORDS * loop->count + EFFECTS + 1;
    Worklist moves = {JOB_NEW(ir->job, Node *, most), .capacity = most};
    loop->repeats = true;
    if (loop->is_unsure) {
        /* The lowest bit says that the lane may have left, and the rest count. */
        leave(b, OP2(ILT, WORD(2 * MAX_UNSURE_TURNS), loop->turns), WORD(b->at->origin));
        carry(ir, &moves, loop->carried_turns,
              OP2(IADD, loop->turns, OP2(SHL, OP2(AND, loop->turns, WORD(1)), WORD(1))));
    }
    for (const Node *move = first; move->kind == NODE_MOVE; move = move->next) {
        const Variable *variable = find_variable(b, move->target);
        carry_words(ir, &moves, variable->carried, words_for(b, variable, move->args[0]));
    }
    for (const Variable *variable = loop->variables; variable < loop->variables + loop->count; variable++)
        if (variable->result.at[WORD_LOW])
            carry_words(ir, &moves, variable->carried, variable->now);
    for (uint32_t n = 0; loop->has_effects && n < EFFECTS; n++)
        carry(ir, &moves, loop->carried_effects[n], b->effects[n]);
    for (uint32_t n = 0; n < moves.count; n++)
        vrs_ir_append(ir->region, moves.nodes[n]);
    vrs_ir_append(ir->region, vrs_ir_node(ir, NODE_REPEAT, 0, NULL));
}

void vrs_bound_loop_end(Bounder *b) {
    Ir *ir = b->ir;
    Loop *loop = b->loop;
    if (!loop->repeats && loop->is_unsure)
        leave(b, WORD(ALL_ONES), WORD(0));
    vrs_ir_close(ir);
    for (const Variable *variable = loop->variables; variable < loop->variables + loop->count; variable++)
        if (variable->result.at[WORD_LOW])
            set_variable(b, variable, variable->result, false);
    if (loop->has_effects)
        memcpy(b->effects, loop->result_effects, sizeof b->effects);
    b->sure = loop->outer_sure;
    b->whole_quads = NULL;
    b->loop = loop->outer;
}
