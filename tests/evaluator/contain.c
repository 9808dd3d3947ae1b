#include "contain.h"

#include "base/util.h"
#include "device.h"
#include "shader/jit/jit.h"
#include "support/test.h"
#include "world.h"

#include <math.h>
#include <stdlib.h>

enum { LANES = 2 * VRS_SUBGROUP_SIZE, MAX_INPUTS = 32, MAX_OUTPUTS = 32, MAX_VERTICES = 3 };

/* An output without a value has ends. */
typedef struct Range {
    uint32_t low, high, origin;
    bool is_present;
} Range;

typedef struct Vertex {
    uint32_t outputs[MAX_OUTPUTS];
} Vertex;

/* Inputs and outputs are in the order of the literal unit's. Other stages than geometry have one vertex. */
typedef struct Check {
    Containment *wanted;
    World *world;
    uint8_t *initial; /* the world's memory */
    LiteralUnit literal;
    uint64_t seed;
    uint8_t input_bounds[VRS_SLOT_COUNT];
    Range inputs[MAX_INPUTS][LANES];
    VrsLaneMask helpers;
    /* What the bounds program gives. */
    Range bounds[LANES][MAX_VERTICES][MAX_OUTPUTS];
    uint32_t bounded_vertices[LANES];
    VrsLaneMask may_discard, must_discard;
    /* What the last device gave. */
    Device device;
    Vertex vertices[LANES][MAX_VERTICES];
    uint32_t vertex_count[LANES];
    VrsLaneMask discarded;
    /* The least and the greatest that any gave, for the first vertex. */
    double least[LANES][MAX_OUTPUTS], greatest[LANES][MAX_OUTPUTS];
    FILE *trace; /* or NULL */
    uint32_t traced_lane;
} Check;

static void *zeros(size_t count, size_t size) {
    const size_t bytes = vrs_round_up(count * size + 1, sizeof(VrsRow));
    void *memory = aligned_alloc(_Alignof(VrsRow), bytes);
    ck_assert_ptr_nonnull(memory);
    return memset(memory, 0, bytes);
}

static uint32_t find(const VrsVariable *variables, uint32_t count, const VrsVariable *wanted) {
    uint32_t n = 0;
    while (n < count && (variables[n].slot != wanted->slot || variables[n].vertex != wanted->vertex))
        n++;
    return n;
}

static double number(const VrsVariable *variable, uint32_t bits) {
    return variable->is_float ? (double)as_float(bits) : (int32_t)bits;
}

/* ---- Data ---- */

/* Some lie where functions jump, or their precision changes. */
static float random_float(Check *c) {
    static const float special[] = {0,           -0.0f,         1,      -1,    0.5f,   -0.5f, 2, 1.5f, 3, 0.25f,
                                    (float)M_PI, (float)M_PI_2, 1e-39f, 3e-5f, 1e-20f, 100};
    if (test_random(&c->seed) % 8)
        return test_random_between(&c->seed, -2, 2);
    return special[test_random(&c->seed) % VRS_COUNT(special)];
}

static uint32_t random_count(Check *c) {
    return test_random(&c->seed) % 5;
}

/* The words of `Uniforms`, `Buffer` and `Push`. */
static void fill_memory(Check *c) {
    World *world = c->world;
    for (const VrsLayoutBinding *binding = world->layout; binding < world->layout + world->info.binding_count;
         binding++) {
        uint32_t *words = (uint32_t *)world->descriptors[binding->first].data;
        for (uint32_t n = 0; words && n < 128; n++)
            words[n] = (binding->binding == 0 ? n / 4 == 4 : n < 64) ? random_count(c) : float_bits(random_float(c));
    }
    const uint32_t pushed[] = {float_bits(random_float(c)), random_count(c)};
    memcpy(world->bindings->push_constants, pushed, sizeof pushed);
    c->initial = memcpy(zeros(world->bytes, 1), world->memory, world->bytes);
}

static Range random_range(Check *c, const VrsVariable *input) {
    static const float radii[] = {0, 0, 0, 0, 0, 0, 0, 0, 1e-7f, 1e-7f, 1e-6f, 1e-5f, 1e-4f, 1e-3f, 0.03f, 1};
    const uint32_t kind = c->input_bounds[input->slot];
    const uint32_t origin = kind & VRS_INPUT_HAS_ORIGIN && test_random(&c->seed) % 16 == 0 ? VRS_ORIGIN_WORD + 1 : 0;
    if (!input->is_float) {
        const uint32_t low = test_random(&c->seed) % 16 ? random_count(c) : test_random(&c->seed) & ~3u;
        return (Range){low, low + (kind & VRS_INPUT_HAS_ENDS && test_random(&c->seed) % 4 == 0 ? 2 : 0), origin};
    }
    const float middle = random_float(c),
                radius = kind & VRS_INPUT_HAS_ENDS ? radii[test_random(&c->seed) % VRS_COUNT(radii)] : 0;
    return (Range){float_bits(middle - radius), float_bits(radius ? middle + radius : middle), origin};
}

static void make_inputs(Check *c) {
    const Unit *unit = c->literal.unit;
    ck_assert(unit->input_count <= MAX_INPUTS && unit->output_count <= MAX_OUTPUTS &&
              unit->interface.geometry.max_vertices <= MAX_VERTICES);
    for (const VrsVariable *input = unit->inputs; input < unit->inputs + unit->input_count; input++) {
        const bool has_ends = (test_random(&c->seed) % 4 != 0) == input->is_float;
        c->input_bounds[input->slot] =
            has_ends * VRS_INPUT_HAS_ENDS | (test_random(&c->seed) % 16 ? 0 : VRS_INPUT_HAS_ORIGIN);
    }
    for (uint32_t n = 0; n < unit->input_count; n++)
        for (uint32_t lane = 0; lane < LANES; lane++)
            c->inputs[n][lane] = random_range(c, &unit->inputs[n]);
    for (uint32_t lane = 0; unit->interface.stage == VK_SHADER_STAGE_FRAGMENT_BIT && lane < LANES; lane++)
        c->helpers |= (VrsLaneMask)(test_random(&c->seed) % 16 == 0) << lane;
}

static const Range *input_ranges(const Check *c, const VrsVariable *input) {
    const uint32_t n = find(c->literal.unit->inputs, c->literal.unit->input_count, input);
    ck_assert_uint_lt(n, c->literal.unit->input_count);
    return c->inputs[n];
}

/* ---- The bounds program ---- */

typedef struct Batch {
    VrsBatch batch; /* first, so that it leads to the check */
    const Check *check;
} Batch;

/* An input has the same range wherever it is interpolated. */
static void give_part(VrsBatch *batch, const VrsVariable *input, VrsSampling where, const VrsRow *const arguments[2],
                      VrsRow *row) {
    const Range *ranges = input_ranges(((Batch *)batch)->check, input);
    for (uint32_t lane = 0; lane < LANES; lane++)
        row->u[lane] = input->part == VRS_PART_ORIGIN ? ranges[lane].origin
                       : input->part == VRS_PART_HIGH ? ranges[lane].high
                                                      : ranges[lane].low;
}

static void take_part(Check *c, uint32_t lane, uint32_t vertex, const VrsVariable *output, uint32_t bits) {
    const uint32_t n = find(c->literal.unit->outputs, c->literal.unit->output_count, output);
    if (output->slot == VRS_SLOT_MAY_DISCARD)
        c->may_discard |= (VrsLaneMask)(bits != 0) << lane;
    if (n == c->literal.unit->output_count)
        return;
    Range *range = &c->bounds[lane][vertex][n];
    range->is_present = true;
    if (output->part == VRS_PART_VALUE || output->part == VRS_PART_LOW)
        range->low = bits;
    if (output->part == VRS_PART_VALUE || output->part == VRS_PART_HIGH)
        range->high = bits;
    if (output->part == VRS_PART_ORIGIN)
        range->origin = bits;
}

static void run_bounds_program(Check *c) {
    VrsProgramInfo info = c->world->info;
    info.bounds = test_random(&c->seed) % 8 ? VRS_BOUNDS : VRS_BOUNDS_WITH_WIDENERS;
    info.input_bounds = c->input_bounds;
    /* One draw on any processor, so that a seed gives the same devices on all. */
    info.isa = test_random(&c->seed) % VRS_ISA_COUNT;
    if (!vrs_isa_available(info.isa))
        info.isa = vrs_isa_best();
    VrsError error;
    VrsProgram *program = vrs_program_create(&info, &error);
    ck_assert_msg(program, "seed %lu: %s", c->wanted->seed, error.message);
    ck_assert(vrs_jit_generate(program) == vrs_jit_supports(info.isa));
    const VrsInterface *interface = vrs_program_interface(program);
    const uint32_t words = interface->output_count + 1, most = interface->geometry.max_vertices;
    void *uniforms = zeros(interface->uniform_bytes, 1);
    Batch run = {{zeros(interface->row_count, sizeof(VrsRow)), uniforms, vrs_first_lanes(LANES), c->helpers,
                  .emitted = zeros((size_t)VRS_LANES * most * words, sizeof(uint32_t)), .interpolate = give_part},
                 c};
    VrsBatch *batch = &run.batch;
    vrs_program_bind(program, c->world->bindings, batch->rows, uniforms);
    uint64_t garbage = c->seed; /* of its own, so that the devices stay when a rule changes the number of rows */
    for (uint32_t n = 0; n < interface->row_count * VRS_LANES; n++)
        batch->rows[n / VRS_LANES].u[n % VRS_LANES] = test_random(&garbage);
    for (const VrsVariable *input = interface->inputs; input < interface->inputs + interface->input_count; input++)
        give_part(batch, input, VRS_AT_CENTER, NULL, &batch->rows[input->row]);
    ck_assert_msg(vrs_program_run(program, batch), "seed %lu: the loop budget ran out", c->wanted->seed);
    ck_assert_msg(memcmp(c->initial, c->world->memory, c->world->bytes) == 0, "seed %lu: memory was written",
                  c->wanted->seed);
    c->must_discard = batch->discarded;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        c->bounded_vertices[lane] = most ? batch->emitted_count[lane] : 1;
        for (uint32_t vertex = 0; vertex < c->bounded_vertices[lane]; vertex++)
            for (uint32_t n = 0; n < interface->output_count; n++)
                take_part(c, lane, vertex, &interface->outputs[n],
                          most ? batch->emitted[(lane * most + vertex) * words + 1 + n]
                               : batch->rows[interface->outputs[n].row].u[lane]);
    }
    free(batch->rows);
    free(batch->emitted);
    free(uniforms);
    vrs_program_destroy(program);
}

/* ---- A device ---- */

static uint32_t give_input(void *check, uint32_t lane, const VrsVariable *input) {
    const Check *c = check;
    const Range range = input_ranges(c, input)[lane];
    const double key = (input->slot * 2 + input->vertex) * LANES + lane, low = number(input, range.low),
                 high = number(input, range.high);
    if (range.origin && is_free(&c->device, FREE_UNDEFINED))
        return device_any_value(&c->device, key);
    const uint32_t choice = device_choice(&c->device, FREE_INPUTS, key);
    const double share = !is_free(&c->device, FREE_INPUTS) ? 0.5 : choice % 4 ? choice >> 31 : choice * 0x1p-32;
    const double value = low * (1 - share) + high * share;
    return range.low == range.high ? range.low
           : input->is_float       ? float_bits((float)value)
                                   : (uint32_t)(int32_t)rint(value);
}

static uint32_t give_interpolated(void *check, uint32_t lane, const VrsVariable *input, VrsSampling where,
                                  const uint32_t arguments[2]) {
    return give_input(check, lane, input);
}

static void take_vertex(void *check, uint32_t lane, bool begins_strip, const uint32_t *outputs) {
    Check *c = check;
    memcpy(&c->vertices[lane][c->vertex_count[lane]++], outputs, c->literal.unit->output_count * sizeof *outputs);
}

static void trace_call(const Check *c, const Invocation *self, const Node *call, uint32_t value) {
    const Literal *literal = &c->literal.literals[call->immediate];
    if (literal->op == SpvOpUndef)
        return;
    fprintf(c->trace, "  %u: %s", call->origin, vrs_spirv_name("Op", literal->op).text);
    if (literal->extended)
        fprintf(c->trace, " %u", literal->extended);
    fprintf(c->trace, "%s[%u]",
            literal->relaxed               ? " relaxed"
            : literal->width == WIDTH_HALF ? " half"
                                           : "",
            call->detail);
    for (uint32_t n = 0; n <= call->count; n++) {
        const uint32_t bits = n < call->count ? operand_value(self, call, n) : value;
        fputs(n < call->count ? " " : " = ", c->trace);
        if (bits && bits <= UINT16_MAX)
            fprintf(c->trace, "%uu", bits);
        else
            fprintf(c->trace, "%.9g", as_float(bits));
    }
    fputc('\n', c->trace);
}

static uint32_t revise(void *check, const Group *group, Invocation *self, const Node *call, uint32_t value) {
    const Check *c = check;
    value = device_revise(&c->device, &c->literal, group, self, call, value);
    if (c->trace && self->index == c->traced_lane && is_active(self) && call->op == CALL_OPAQUE)
        trace_call(c, self, call, value);
    return value;
}

static void run_device(Check *c) {
    const Unit *unit = c->literal.unit;
    const Surroundings around = {c, c->world->bindings, give_input, give_interpolated, take_vertex, .revise = revise};
    const uint32_t size = device_chooses(&c->device, FREE_SUBGROUPS, 0) ? 4 : VRS_SUBGROUP_SIZE;
    memcpy(c->world->memory, c->initial, c->world->bytes);
    memset(c->vertices, 0, sizeof c->vertices);
    memset(c->vertex_count, 0, sizeof c->vertex_count);
    c->discarded = 0;
    for (uint32_t first = 0; first < LANES; first += size) {
        Group *group = vrs_group_create(unit, &around, first, size);
        ck_assert_ptr_nonnull(group);
        for (uint32_t n = 0; n < size; n++)
            group->invocations[n].helper = c->helpers >> (first + n) & 1;
        while (group->next)
            vrs_group_step(group);
        for (const Invocation *self = group->invocations; self < group->invocations + size; self++) {
            c->discarded |= (VrsLaneMask)self->discarded << self->index;
            if (!unit->interface.geometry.max_vertices)
                take_vertex(c, self->index, false, self->outputs);
        }
        free(group);
    }
}

/* ---- Judging ---- */

static bool is_finite(const VrsVariable *output, Range range) {
    if (!output->is_float)
        return !range.origin && (range.low != (uint32_t)INT32_MIN || range.high != INT32_MAX);
    return !range.origin && isfinite(as_float(range.low)) && isfinite(as_float(range.high));
}

static bool contains(const VrsVariable *output, Range range, uint32_t bits) {
    const double x = number(output, bits);
    return !range.is_present || !is_finite(output, range) ||
           (x >= number(output, range.low) && x <= number(output, range.high));
}

/* Says what escaped, if there is a trace. A geometry shader that emits other vertices is not judged. */
static bool lane_escapes(const Check *c, uint32_t lane) {
    const Unit *unit = c->literal.unit;
    const bool discarded = c->discarded >> lane & 1;
    if (c->helpers >> lane & 1 || c->vertex_count[lane] != c->bounded_vertices[lane])
        return false;
    if ((discarded ? ~(c->may_discard | c->must_discard) : c->must_discard) >> lane & 1) {
        if (c->trace)
            fprintf(c->trace, "lane %u %s\n", lane,
                    discarded ? "was discarded, but may not be" : "was kept, but must be discarded");
        return true;
    }
    for (uint32_t vertex = 0; !discarded && vertex < c->vertex_count[lane]; vertex++) {
        for (uint32_t n = 0; n < unit->output_count; n++) {
            const VrsVariable *output = &unit->outputs[n];
            const Range range = c->bounds[lane][vertex][n];
            const uint32_t bits = c->vertices[lane][vertex].outputs[n];
            if (contains(output, range, bits))
                continue;
            if (c->trace)
                fprintf(c->trace, "lane %u, location %u[%u]: %.10g is outside [%.10g, %.10g]\n", lane, output->slot / 4,
                        output->slot % 4, number(output, bits), number(output, range.low), number(output, range.high));
            return true;
        }
    }
    return false;
}

static void explain(Check *c, uint32_t lane) {
    for (Freedom freedom = FREEDOM_COUNT; freedom--;) {
        const uint32_t before = c->device.freedoms;
        c->device.freedoms &= ~(1u << freedom);
        run_device(c);
        if (!lane_escapes(c, lane))
            c->device.freedoms = before;
    }
    c->wanted->needed = c->device.freedoms;
    size_t size;
    ck_assert_ptr_nonnull(c->trace = open_memstream(&c->wanted->account, &size));
    const Unit *unit = c->literal.unit;
    for (uint32_t n = 0; n < unit->input_count; n++) {
        const VrsVariable *input = &unit->inputs[n];
        const Range range = c->inputs[n][lane];
        fprintf(c->trace, "  input %u[%u]: [%.10g, %.10g]%s\n", input->slot / 4, input->slot % 4,
                number(input, range.low), number(input, range.high), range.origin ? " or undefined" : "");
    }
    c->traced_lane = lane;
    run_device(c);
    lane_escapes(c, lane);
    fclose(c->trace);
}

/* ---- Counting ---- */

static void note_results(Check *c, bool is_first) {
    const Unit *unit = c->literal.unit;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        for (uint32_t n = 0; n < unit->output_count; n++) {
            const bool exists = c->vertex_count[lane] && !(c->discarded >> lane & 1);
            const double x = exists ? number(&unit->outputs[n], c->vertices[lane][0].outputs[n]) : NAN;
            c->least[lane][n] = is_first ? x : fmin(c->least[lane][n], x);
            c->greatest[lane][n] = is_first ? x : fmax(c->greatest[lane][n], x);
        }
    }
}

static bool is_trivial(const Node *value) {
    return is_op(value, VRS_OP_CANONICAL) ? is_trivial(value->args[0]) : value->kind <= NODE_INPUT;
}

static void count_bounds(const Check *c) {
    Census *census = c->wanted->census;
    const Unit *unit = c->literal.unit;
    const VrsLaneMask judged = vrs_first_lanes(LANES) & ~c->helpers;
    census->discards += __builtin_popcountll(judged & (c->may_discard | c->must_discard));
    census->unsure_discards += __builtin_popcountll(judged & c->may_discard & ~c->must_discard);
    bool trivial[MAX_OUTPUTS] = {0};
    for (const Node *node = unit->ir.body.first; node; node = node->next)
        if (node->kind == NODE_OUTPUT)
            trivial[node->immediate] = is_trivial(node->args[0]);
    for (uint32_t lane = 0; lane < LANES; lane++) {
        for (uint32_t n = 0; (judged & ~c->must_discard) >> lane & 1 && n < unit->output_count; n++) {
            const Range range = c->bounds[lane][0][n];
            census->bounds += range.is_present && !trivial[n];
            if (!range.is_present || trivial[n] || !is_finite(&unit->outputs[n], range))
                continue;
            const double low = number(&unit->outputs[n], range.low), high = number(&unit->outputs[n], range.high);
            census->finite++;
            census->results += c->wanted->devices;
            census->narrow += high - low <= fmax(0.02 * fmin(fabs(low), fabs(high)), 2.0 / 255);
            census->inexact += low < high;
            census->filled += low < high && c->greatest[lane][n] - c->least[lane][n] >= (high - low) / 2;
        }
    }
}

static void find_effects(Check *c) {
    Vertex *with_all = memcpy(zeros(1, sizeof c->vertices), c->vertices, sizeof c->vertices);
    for (uint32_t rest = c->wanted->idle; rest; rest &= rest - 1) {
        const uint32_t freedom = rest & -rest;
        c->device.freedoms = c->wanted->freedoms & ~freedom;
        run_device(c);
        if (memcmp(with_all, c->vertices, sizeof c->vertices) != 0)
            c->wanted->idle &= ~freedom;
    }
    free(with_all);
}

static bool try_devices(Check *c) {
    for (uint32_t n = 0; n < c->wanted->devices; n++) {
        c->device = (Device){test_random(&c->seed), c->wanted->freedoms, n % LEANS, c->wanted->excess};
        run_device(c);
        for (uint32_t lane = 0; lane < LANES; lane++) {
            if (lane_escapes(c, lane)) {
                explain(c, lane);
                return false;
            }
        }
        note_results(c, n == 0);
        find_effects(c);
    }
    count_bounds(c);
    return true;
}

bool check_containment(TestSpirv spirv, Containment *containment) {
    Check *c = zeros(1, sizeof *c);
    c->wanted = containment;
    c->seed = ~containment->seed;
    c->world = world_create(spirv, containment->seed, false);
    c->literal = literal_unit_create(c->world->info, containment->seed);
    fill_memory(c);
    make_inputs(c);
    run_bounds_program(c);
    const bool contained = try_devices(c);
    literal_unit_destroy(&c->literal);
    world_destroy(c->world);
    free(c->initial);
    free(c);
    return contained;
}
