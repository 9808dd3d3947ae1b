#include "compare.h"

#include "base/error.h"
#include "base/util.h"
#include "shader/compile.h"
#include "shader/eval/evaluator.h"
#include "shader/jit/jit.h"
#include "support/test.h"
#include "world.h"

#include <stdlib.h>

enum { MAX_STEPS = 1 << 18 }; /* of a group, beyond one for each node: seeded data may make a loop endless */

/* How a value is used, which says what data suits it. A later use counts for more. */
typedef enum Use { USE_COUNT, USE_BITS, USE_HALVES, USE_FLOAT } Use;

/* What a run leaves. A geometry shader's vertices are laid out as in VrsBatch.emitted. */
typedef struct Results {
    VrsRow *outputs;
    uint32_t *emitted;
    uint32_t emitted_count[VRS_LANES];
    VrsLaneMask discarded;
} Results;

typedef struct Comparison {
    Round *round;
    World *world;
    const Unit *unit;
    uint64_t seed;
    uint8_t *uses;    /* by Node.id */
    uint8_t *initial; /* the world's memory before the run */
    bool *settled;    /* for each word of it */
    VrsRow *inputs;   /* in the order of Unit.inputs */
    uint32_t invocations;
    VrsLaneMask helpers;
    uint8_t *evaluated; /* by origin */
    Results expected;
} Comparison;

static const uint32_t workgroup_id[] = {0, 1, 0}, workgroup_count[] = {VRS_LANES, 2, 1};

static void *zeros(size_t count, size_t size) {
    const size_t bytes = vrs_round_up(count * size + 1, sizeof(VrsRow));
    void *memory = aligned_alloc(_Alignof(VrsRow), bytes);
    ck_assert_ptr_nonnull(memory);
    return memset(memory, 0, bytes);
}

/* ---- Data ---- */

static Use use_of_operand(const Comparison *c, const Node *node, uint32_t index) {
    if (node->kind == NODE_MOVE)
        return c->uses[node->target->id];
    if (node->kind == NODE_CALL)
        return node->op >= CALL_SAMPLE && node->op <= CALL_QUERY_LOD && index >= IMAGE_COORD ? USE_FLOAT : USE_COUNT;
    if (node->kind != NODE_ARITHMETIC)
        return USE_COUNT;
    switch (node->op) {
    case VRS_OP_SELECT: return index ? c->uses[node->id] : USE_COUNT;
    case VRS_OP_FROM_HALF: return USE_HALVES;
    case VRS_OP_AND:
    case VRS_OP_XOR:
    case VRS_OP_SHL:
    case VRS_OP_SHR: return VRS_MAX(c->uses[node->id], USE_BITS);
    case VRS_OP_CANONICAL:
    case VRS_OP_FEQ:
    case VRS_OP_FLT:
    case VRS_OP_FLE:
    case VRS_OP_TO_INT:
    case VRS_OP_TO_UINT:
    case VRS_OP_TO_HALF: return USE_FLOAT;
    default: return node->op < VRS_OP_FIRST_EXACT ? USE_FLOAT : USE_COUNT;
    }
}

static void note_uses(void *comparison, Node *node) {
    Comparison *c = comparison;
    for (uint32_t n = 0; n < node->count; n++)
        if (node->args[n])
            c->uses[node->args[n]->id] = VRS_MAX(c->uses[node->args[n]->id], use_of_operand(c, node, n));
}

static uint32_t random_word(Comparison *c, Use use) {
    static const uint32_t extremes[] = {0,          0x80000000, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc12345,
                                        0x7f800001, 0x7f7fffff, 0x7fffffff, 0xffffffff, 0x3f800000, 0x80000001,
                                        0x007fffff, 0x4f000000, 0x4f800000, 0xcf000000, 0x477ff000, 0x33000000};
    const uint32_t bits = test_random(&c->seed), choice = test_random(&c->seed);
    if (c->round->has_extremes && choice % 4 == 0)
        return choice % 8 ? extremes[bits % VRS_COUNT(extremes)] : bits;
    switch (use) {
    case USE_FLOAT: return float_bits(test_random_between(&c->seed, c->round->seed % 2 ? -2 : 0, 2));
    case USE_HALVES: return (bits & 0x0fff0fff) | 0x30003000;
    case USE_BITS: return choice % 3 == 0 ? bits : choice % 3 == 1 ? bits & 0x00030007 : bits & test_random(&c->seed);
    default: return bits % 5;
    }
}

static void make_inputs(Comparison *c) {
    c->inputs = zeros(c->unit->input_count, sizeof(VrsRow));
    for (const Node *node = c->unit->ir.entry.first; node; node = node->next) {
        const uint32_t slot = c->unit->inputs[node->immediate].slot;
        const bool is_boolean = slot == VRS_SLOT_FRONT_FACING || slot == VRS_SLOT_FULLY_COVERED;
        const Use use = c->unit->inputs[node->immediate].interpolation == VRS_FLAT ? c->uses[node->id] : USE_FLOAT;
        for (uint32_t lane = 0; lane < VRS_LANES; lane++)
            c->inputs[node->immediate].u[lane] = is_boolean ? -(test_random(&c->seed) % 2) : random_word(c, use);
    }
}

/* A word of a buffer gets its first value when the evaluator first reaches it, as only then is its use known. */
static void settle_memory(Comparison *c, const Group *group) {
    const Node *node = group->next;
    if (node->kind != NODE_CALL || node->op > CALL_ATOMIC || node->detail == SPACE_TABLES ||
        node->detail >= SPACE_WORKGROUP)
        return;
    for (uint32_t n = 0; n < group->count; n++) {
        const uint8_t *at = vrs_evaluate_address(group, &group->invocations[n], node);
        const size_t word = at ? (at - c->world->memory) / sizeof(uint32_t) : 0;
        if (at && !c->settled[word]) {
            c->settled[word] = true;
            ((uint32_t *)c->world->memory)[word] = ((uint32_t *)c->initial)[word] = random_word(c, c->uses[node->id]);
        }
    }
}

static VrsRow *find_input(const Comparison *c, const VrsVariable *input) {
    uint32_t n = 0;
    while (c->unit->inputs[n].slot != input->slot || c->unit->inputs[n].vertex != input->vertex)
        n++;
    return &c->inputs[n];
}

/* A float from 1 to 2 that depends on everything but the bits of a NaN. */
static uint32_t interpolated(uint32_t lane, const VrsVariable *input, VrsSampling where, const uint32_t arguments[2]) {
    uint64_t seed = lane + VRS_LANES * (where + 4 * input->slot);
    for (uint32_t n = 0; n < 2; n++)
        seed = test_random(&seed) +
               (where == VRS_AT_OFFSET ? vrs_evaluate_op(VRS_OP_CANONICAL, 0, arguments[n], 0, 0) : arguments[n]);
    return float_bits(test_random_between(&seed, 1, 2));
}

static size_t vertex_words(const Unit *unit) {
    return unit->output_count + 1;
}

static size_t emitted_words(const Unit *unit) {
    return (size_t)VRS_LANES * unit->interface.geometry.max_vertices * vertex_words(unit);
}

/* ---- The evaluator ---- */

static uint32_t give_input(void *comparison, uint32_t lane, const VrsVariable *input) {
    return find_input(comparison, input)->u[lane];
}

static uint32_t give_interpolated(void *comparison, uint32_t lane, const VrsVariable *input, VrsSampling where,
                                  const uint32_t arguments[2]) {
    return interpolated(lane, input, where, arguments);
}

static void take_vertex(void *comparison, uint32_t lane, bool begins_strip, const uint32_t *outputs) {
    Comparison *c = comparison;
    const uint32_t number = lane * c->unit->interface.geometry.max_vertices + c->expected.emitted_count[lane]++;
    uint32_t *vertex = c->expected.emitted + number * vertex_words(c->unit);
    vertex[0] = begins_strip;
    memcpy(vertex + 1, outputs, c->unit->output_count * sizeof *outputs);
}

/* As few as the shader needs, which also shows that no invocation depends on the rest of its batch. Where stores may
 * race, only a whole batch has the back end's order. */
static uint32_t group_size(const Unit *unit) {
    const uint32_t traits = unit->interface.traits;
    if (traits & VRS_SHADER_WRITES_MEMORY || unit->workgroup_bytes)
        return VRS_LANES;
    return traits & VRS_SHADER_USES_SUBGROUPS ? VRS_SUBGROUP_SIZE : traits & VRS_SHADER_USES_QUADS ? 4 : 1;
}

/* The groups take turns, each up to its next barrier. */
static bool run_groups(Comparison *c, Group **groups, uint32_t count) {
    uint32_t steps[VRS_MAX_WORKGROUP_INVOCATIONS] = {0};
    for (bool waiting = true; waiting;) {
        waiting = false;
        for (Group **group = groups; group < groups + count; group++) {
            for (bool at_barrier = false; (*group)->next && !at_barrier; waiting |= at_barrier) {
                if (++steps[group - groups] > c->unit->ir.node_count + MAX_STEPS)
                    return false;
                at_barrier = is_call((*group)->next, CALL_BARRIER);
                c->evaluated[(*group)->next->origin] = WORD_EVALUATED;
                settle_memory(c, *group);
                vrs_group_step(*group);
            }
        }
    }
    return true;
}

static bool evaluate(Comparison *c) {
    const Unit *unit = c->unit;
    Surroundings around = {c,           c->world->bindings,
                           give_input,  give_interpolated,
                           take_vertex, .workgroup_memory = zeros(unit->workgroup_bytes, 1)};
    memcpy(around.workgroup_id, workgroup_id, sizeof workgroup_id);
    memcpy(around.workgroup_count, workgroup_count, sizeof workgroup_count);
    const uint32_t size = group_size(unit), count = vrs_divide_up(c->invocations, size);
    Group **groups = zeros(count, sizeof(Group *));
    for (uint32_t n = 0; n < count; n++)
        ck_assert((groups[n] = vrs_group_create(unit, &around, n * size, VRS_MIN(size, c->invocations - n * size))));
    const uint32_t lanes = unit->interface.stage == VK_SHADER_STAGE_COMPUTE_BIT ? 0 : c->invocations;
    for (uint32_t lane = 0; lane < lanes; lane++)
        groups[lane / size]->invocations[lane % size].helper = c->helpers >> lane & 1;
    const bool ended = run_groups(c, groups, count);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        const Invocation *invocation = &groups[lane / size]->invocations[lane % size];
        c->expected.discarded |= (VrsLaneMask)invocation->discarded << lane;
        for (uint32_t n = 0; n < unit->output_count; n++)
            c->expected.outputs[n].u[lane] = invocation->outputs[n];
    }
    for (uint32_t n = 0; n < count; n++)
        free(groups[n]);
    free(groups);
    free(around.workgroup_memory);
    return ended;
}

/* ---- The vector back end ---- */

static void interpolate_row(VrsBatch *batch, const VrsVariable *input, VrsSampling where,
                            const VrsRow *const arguments[2], VrsRow *result) {
    for (uint32_t lane = 0; lane < VRS_LANES; lane++)
        result->u[lane] = interpolated(
            lane, input, where,
            (uint32_t[]){arguments[0] ? arguments[0]->u[lane] : 0, arguments[1] ? arguments[1]->u[lane] : 0});
}

static bool has_expected_outputs(const Comparison *c, const VrsInterface *interface, const VrsBatch *batch) {
    const Results *expected = &c->expected;
    VrsError *why = &c->round->why;
    if ((batch->discarded ^ expected->discarded) & ~c->helpers)
        return vrs_fail(why, "other lanes are discarded");
    if (interface->stage == VK_SHADER_STAGE_GEOMETRY_BIT)
        return (memcmp(batch->emitted_count, expected->emitted_count, sizeof expected->emitted_count) == 0 &&
                memcmp(batch->emitted, expected->emitted, emitted_words(c->unit) * sizeof *batch->emitted) == 0) ||
               vrs_fail(why, "other vertices are emitted");
    for (uint32_t n = 0; n < interface->output_count; n++) {
        for (uint32_t lane = 0; lane < c->invocations; lane++) {
            const uint32_t got = batch->rows[interface->outputs[n].row].u[lane], wanted = expected->outputs[n].u[lane];
            if (got != wanted && !((c->helpers | expected->discarded) >> lane & 1))
                return vrs_fail(why, "output slot %u of lane %u is %#x, and the evaluator's is %#x",
                                interface->outputs[n].slot, lane, got, wanted);
        }
    }
    return true;
}

static bool has_expected_memory(const Comparison *c, const uint32_t *expected) {
    const uint32_t *got = (const uint32_t *)c->world->memory;
    for (size_t n = 0; n < c->world->bytes / sizeof *got; n++)
        if (got[n] != expected[n])
            return vrs_fail(&c->round->why, "word %zu of memory is %#x, and the evaluator's is %#x", n, got[n],
                            expected[n]);
    return true;
}

static void fill_with_noise(Comparison *c, VrsRow *rows, uint32_t count) {
    for (uint32_t n = 0; n < count * VRS_LANES; n++)
        rows[n / VRS_LANES].u[n % VRS_LANES] = test_random(&c->seed);
}

static bool run_program(Comparison *c, const VrsProgram *program) {
    const VrsInterface *interface = vrs_program_interface(program);
    void *uniforms = zeros(interface->uniform_bytes, 1);
    VrsBatch batch = {zeros(interface->row_count, sizeof(VrsRow)),
                      uniforms,
                      vrs_first_lanes(c->invocations),
                      c->helpers,
                      .emitted = zeros(emitted_words(c->unit), sizeof(uint32_t)),
                      .interpolate = interpolate_row};
    vrs_program_bind(program, c->world->bindings, batch.rows, uniforms);
    fill_with_noise(c, batch.rows, interface->row_count);
    for (uint32_t n = 0; n < interface->input_count; n++)
        batch.rows[interface->inputs[n].row] = *find_input(c, &interface->inputs[n]);
    const bool computes = interface->stage == VK_SHADER_STAGE_COMPUTE_BIT;
    const bool ended = computes ? vrs_program_run_workgroup(program, uniforms, batch.rows, workgroup_id,
                                                            interface->workgroups_per_run, workgroup_count)
                                : vrs_program_run(program, &batch);
    const bool equal = ended ? computes || has_expected_outputs(c, interface, &batch)
                             : vrs_fail(&c->round->why, "the loop budget ran out");
    free(batch.rows);
    free(batch.emitted);
    free(uniforms);
    return equal;
}

static bool runs_as_evaluated(Comparison *c, const VrsProgram *program, const uint32_t *expected) {
    memcpy(c->world->memory, c->initial, c->world->bytes);
    return run_program(c, program) && has_expected_memory(c, expected);
}

static bool runs_as_machine_code(Comparison *c, const VrsProgram *program, const uint32_t *expected) {
    if (!vrs_jit_supports(c->world->info.isa))
        return true;
    return vrs_jit_generate(program) ? runs_as_evaluated(c, program, expected)
                                     : vrs_fail(&c->round->why, "none was generated");
}

static Outcome run_everywhere(Comparison *c) {
    World *world = c->world;
    uint32_t *expected = memcpy(zeros(world->bytes, 1), world->memory, world->bytes);
    Outcome outcome = OUTCOME_EQUAL;
    for (VrsIsa isa = 0; isa < VRS_ISA_COUNT && outcome == OUTCOME_EQUAL; isa++) {
        if (!vrs_isa_available(isa))
            continue;
        world->info.isa = isa;
        VrsProgram *program = vrs_program_create(&world->info, &c->round->why);
        const bool interpreted = program && runs_as_evaluated(c, program, expected);
        if (!interpreted || !runs_as_machine_code(c, program, expected)) {
            outcome = program ? OUTCOME_DIFFERENT : OUTCOME_REFUSED;
            vrs_fail_at(&c->round->why, "%s%s", vrs_isa_name(isa), interpreted ? " machine code" : "");
        }
        vrs_program_destroy(program);
    }
    free(expected);
    return outcome;
}

/* ---- A round ---- */

static void note_coverage(void *comparison, Node *node) {
    const Comparison *c = comparison;
    c->round->words[node->origin] |= WORD_TRANSLATED | c->evaluated[node->origin];
}

static void choose_invocations(Comparison *c) {
    const VrsInterface *interface = &c->unit->interface;
    c->invocations = test_random(&c->seed) % 2 ? VRS_LANES : 4 + test_random(&c->seed) % (VRS_LANES / 4) * 4;
    if (interface->stage == VK_SHADER_STAGE_COMPUTE_BIT)
        c->invocations = interface->workgroup_invocations * interface->workgroups_per_run;
    for (uint32_t lane = 0; interface->stage == VK_SHADER_STAGE_FRAGMENT_BIT && lane < c->invocations; lane++)
        c->helpers |= (VrsLaneMask)(test_random(&c->seed) % 8 == 0) << lane;
}

static Outcome compare_unit(Round *round, World *world, const Unit *unit) {
    Comparison c = {
        round,
        world,
        unit,
        round->seed,
        .uses = zeros(unit->ir.node_count, 1),
        .initial = memcpy(zeros(world->bytes, 1), world->memory, world->bytes),
        .settled = zeros(world->bytes / sizeof(uint32_t), sizeof(bool)),
        .evaluated = zeros(world->info.code_bytes / sizeof(uint32_t), 1),
        .expected = {zeros(unit->output_count, sizeof(VrsRow)), zeros(emitted_words(unit), sizeof(uint32_t))}};
    const uint32_t steps_from_load_to_use = 4;
    for (uint32_t n = 0; n < steps_from_load_to_use; n++)
        vrs_unit_visit(unit, note_uses, &c);
    choose_invocations(&c);
    make_inputs(&c);
    vrs_fail(&round->why, "the evaluator took over %d steps", MAX_STEPS);
    const Outcome outcome = evaluate(&c) ? run_everywhere(&c) : OUTCOME_TOO_LONG;
    if (outcome == OUTCOME_EQUAL)
        vrs_unit_visit(unit, note_coverage, &c);
    void *owned[] = {c.uses, c.initial, c.settled, c.evaluated, c.inputs, c.expected.outputs, c.expected.emitted};
    for (size_t n = 0; n < VRS_COUNT(owned); n++)
        free(owned[n]);
    return outcome;
}

Outcome compare_round(TestSpirv spirv, Round *round) {
    World *world = world_create(spirv, round->seed, round->specializes);
    round->stage = world->info.stage;
    Unit *unit = vrs_unit_create(&world->info, &round->why);
    const Outcome outcome = unit ? compare_unit(round, world, unit) : OUTCOME_REFUSED;
    vrs_unit_destroy(unit);
    world_destroy(world);
    return outcome;
}
