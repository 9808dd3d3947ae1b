/* Each rule of bounds programs. The expected ends are the true result in double precision, and the error of Vulkan's
 * "Precision of Individual Operations". tests/evaluator checks on random programs that nothing legal lies outside. */
#include "base/util.h"
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define ULP 0x1p-23
#define HALF_ULP 0x1p-10

/* `x` and `y` have ends; `e` and `f` are their low ends, exactly. */
static const char prelude[] = "#version 450\n"
                              "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                              "#extension GL_KHR_shader_subgroup_arithmetic : require\n"
                              "#define H float16_t\n"
                              "layout(location = 0) in float x; layout(location = 1) in float y;"
                              "layout(location = 2) in float e; layout(location = 3) in float f;"
                              "layout(binding = 0) buffer B { uint count; float data[]; };"
                              "layout(location = 0) out float r;\n";

typedef struct Inputs {
    float x[2], y[2];
    float step; /* added to x from lane to lane */
} Inputs;

typedef struct Bounds {
    double low, high;
    uint32_t origin, line, widener_line; /* lines count from the body's first */
    bool is_exact, may_discard, must_discard;
    uint32_t stored;
} Bounds;

static uint32_t line_of(const VrsProgramInfo *info, uint32_t word) {
    enum { LINES_OF_PRELUDE = 5 };
    const char *file;
    return word ? vrs_shader_source_line(info, word & VRS_ORIGIN_WORD, &file) - LINES_OF_PRELUDE : 0;
}

static void fill_inputs(TestShader *shader, Inputs given) {
    for (uint32_t n = 0; n < shader->interface->input_count; n++) {
        const VrsVariable *input = &shader->interface->inputs[n];
        const bool is_y = input->slot / 4 % 2;
        for (uint32_t lane = 0; lane < VRS_LANES; lane++)
            shader->batch.rows[input->row].f[lane] = (is_y ? given.y : given.x)[input->part == VRS_PART_HIGH] +
                                                     (is_y ? 0 : given.step * (float)(lane * lane));
    }
}

/* Of lane 0. */
static Bounds bound(const char *body, Inputs given) {
    static const uint8_t input_bounds[VRS_SLOT_COUNT] = {[0] = VRS_INPUT_HAS_ENDS, [4] = VRS_INPUT_HAS_ENDS};
    char source[2048];
    snprintf(source, sizeof source, "%svoid main() { %s }", prelude, body);
    TestSpirv spirv = test_compile_glsl_with_lines(VK_SHADER_STAGE_FRAGMENT_BIT, source);
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_FRAGMENT_BIT, spirv, vrs_isa_best());
    info.bounds = VRS_BOUNDS_WITH_WIDENERS;
    info.input_bounds = input_bounds;
    TestShader *shader = test_shader_from_info(&info);
    struct {
        uint32_t count;
        float data[4];
    } buffer = {0, {10, 11, 12, 13}};
    test_set_buffer(shader, 0, &buffer, sizeof buffer);
    fill_inputs(shader, given);
    ck_assert(test_run(shader, UINT64_MAX));
    Bounds found = {.must_discard = shader->batch.discarded & 1, .stored = buffer.count};
    for (uint32_t n = 0; n < shader->interface->output_count && !found.must_discard; n++) {
        const VrsVariable *output = &shader->interface->outputs[n];
        const VrsRow *row = &shader->batch.rows[output->row];
        if (output->slot == VRS_SLOT_MAY_DISCARD) {
            found.may_discard = row->u[0];
            continue;
        }
        found.is_exact |= output->part == VRS_PART_VALUE;
        found.low = output->part <= VRS_PART_LOW ? row->f[0] : found.low;
        found.high = output->part == VRS_PART_VALUE || output->part == VRS_PART_HIGH ? row->f[0] : found.high;
        found.origin = output->part == VRS_PART_ORIGIN ? row->u[0] : found.origin;
        found.widener_line = output->part == VRS_PART_WIDENER ? line_of(&info, row->u[0]) : found.widener_line;
    }
    found.line = line_of(&info, found.origin);
    test_shader_free(shader);
    free(spirv.words);
    return found;
}

/* The bounds hold [low, high], and reach at most `slack` beyond it. */
typedef struct Case {
    const char *body;
    Inputs inputs;
    double low, high, slack;
} Case;

static void check_cases(const Case *cases, size_t count) {
    for (const Case *c = cases; c < cases + count; c++) {
        Bounds b = bound(c->body, c->inputs);
        ck_assert_msg(!b.origin && b.low <= c->low && b.high >= c->high && b.low >= c->low - c->slack &&
                          b.high <= c->high + c->slack,
                      "%s gives [%.9g, %.9g] with origin %#x, for [%.9g, %.9g]", c->body, b.low, b.high, b.origin,
                      c->low, c->high);
    }
}

/* The ends of a result that may be off by `error`, and a slack of `slack` times that. */
#define AROUND(value, error, slack) (value) - (error), (value) + (error), (slack) * (error)
/* The same for a half whose neighbours are `step` apart. */
#define HALVES_AROUND(value, error, step)                                                                              \
    ceil(((value) - (error)) / (step)) * (step), floor(((value) + (error)) / (step)) * (step), 0

START_TEST(arithmetic_is_correctly_rounded_either_way) {
    const Case cases[] = {
        {"r = e + f;", {{1}, {0x1p-25f}}, 1, 1 + ULP, 4 * ULP},
        {"r = x - y;", {{3, 4}, {1, 2}}, 1, 3, 32 * ULP},
        {"r = x * y;", {{-3, -3}, {1, 2}}, -6, -3, 128 * ULP},
        {"r = x * x;", {{-1, 2}}, 0, 4, 128 * ULP},
        {"r = x * 0.0;", {{1, 2}}, 0, 0, 0},
        {"r = e / f;", {{1.5f}, {1}}, AROUND(1.5, 2.5 * ULP, 2)},
        {"r = x / y;", {{-1, 2}, {-4, -2}}, -1, 0.5, 8 * ULP},
        /* Fused it is 2^-24, and else 0 or 2^-23. */
        {"r = e * e - f;", {{1 + 0x1p-12f}, {1 + 0x1p-11f}}, 0, ULP, 2 * ULP},
        {"r = e * f;", {{0x1p-130f}, {0x1p100f}}, 0, 0x1p-30, 0x1.1p-30},
        {"r = float(uint(e) + 1u);", {{0x1p24f}}, 0x1p24, 0x1p24 + 2, 2},
        {"r = abs(x) + clamp(y, 0.0, 1.0);", {{-2, 1}, {-5, 0.5f}}, 0, 2.5, 16 * ULP},
    };
    check_cases(cases, VRS_COUNT(cases));
}

START_TEST(steps_go_both_ways_only_where_they_may) {
    const Case cases[] = {
        {"r = floor(e / 3.0);", {{6}}, 1, 2, 0},
        {"r = floor(e * 0.25 + 1.0);", {{8}}, 3, 3, 0},
        {"r = fract(x);", {{1.25f, 1.5f}}, 0.25, 0.5, 2 * ULP},
        {"r = fract(x);", {{1.9f, 2.1f}}, 0, 1, 0},
        {"r = round(e);", {{2.5f}}, 2, 3, 0},
        {"r = roundEven(e);", {{2.5f}}, 2, 2, 0},
        {"r = sign(x);", {{0, 1}}, 0, 1, 0},
        {"r = float(int(x) + 2);", {{-1.5f, 1.5f}}, 1, 3, 0},
        {"r = float((uint(x) << 8 | uint(y)) >> 8 & 255u);", {{254.5f, 255}, {0, 200}}, 254, 255, 0},
        {"r = unpackHalf2x16(packHalf2x16(vec2(x, y))).y;", {{0, 9}, {1, 1.0001f}}, 1, 1 + HALF_ULP, 0},
    };
    check_cases(cases, VRS_COUNT(cases));
}

START_TEST(functions_have_the_errors_of_the_table) {
    const Case cases[] = {
        {"r = inversesqrt(e);", {{0.75f}}, AROUND(1 / sqrt(0.75), 2 * ULP, 2)},
        {"r = sqrt(e);", {{1.5f}}, AROUND(sqrt(1.5), 4.5 * ULP, 1)},
        {"r = sqrt(1.0 - clamp(x, 0.0, 1.0));", {{0.75f, 2}}, 0, 0.5, 8 * ULP},
        {"r = exp2(e);", {{10.125f}}, AROUND(exp2(10.125), 23.25 * 1024 * ULP, 0.5)},
        {"r = exp(e);", {{0.125f}}, AROUND(exp(0.125), 3.25 * ULP, 1.5)},
        {"r = log2(e);", {{1}}, AROUND(0, 0x1p-21, 0.1)},
        {"r = log(e);", {{3}}, AROUND(log(3), 3 * ULP, 2)},
        {"r = pow(x, 2.0);", {{1, 3}}, 1, 9, 512 * ULP},
        {"r = pow(x, 2.0);", {{0, 1}}, 0, 1, 0.001},
        {"r = pow(e, 2.0);", {{0}}, 0, 0, 0},
        {"r = sin(e);", {{3}}, AROUND(sin(3), 0x1p-11, 0.01)},
        {"r = cos(e);", {{4}}, -1 - 0x1p-11, 1 + 0x1p-11, 8 * ULP},
        {"r = atan(e);", {{2}}, AROUND(atan(2), 4096 * ULP, 0.2)},
        {"r = atan(y, x);", {{-2, -1}, {1, 2}}, atan2(2, -1), atan2(1, -2), 3 * 4096 * ULP},
        {"r = atan(y, x);", {{-2, -1}, {-1, 1}}, -M_PI, M_PI, 4 * 4096 * ULP},
    };
    check_cases(cases, VRS_COUNT(cases));
}

START_TEST(formulas_are_bounded_whole) {
    const Case cases[] = {
        /* In one order of summation the 1 is lost. */
        {"r = dot(vec3(e, 1, -e), vec3(f));", {{0x1p24f}, {1}}, 0, 2, 20},
        {"r = normalize(vec2(x, y)).x;", {{0.99f, 1.01f}, {0, 0}}, 1, 1, 1e-4},
        {"r = mix(2.0, 2.5, x);", {{0, 1}}, 2, 2.5, 64 * ULP},
        {"r = 1.0 / mix(x, 8.0, y);", {{1, 7}, {0, 1}}, 0.125, 1, 512 * ULP},
        {"r = smoothstep(0.0, 1.0, x);", {{0.25f, 0.5f}}, 0.15625, 0.5, 32 * ULP},
        {"r = smoothstep(0.0, 1.0, x);", {{2, 3}}, 1, 1, 0},
    };
    check_cases(cases, VRS_COUNT(cases));
}

START_TEST(halves_and_relaxed_floats_have_half_precision) {
    const Case cases[] = {
        {"r = H(e) + H(f);", {{1}, {0.5f}}, 1.5, 1.5, 0},
        {"r = H(e) + H(f);", {{1}, {0x1p-12f}}, 1, 1 + HALF_ULP, 0},
        {"r = H(e) * H(f);", {{0x1p-8f}, {0x1p-8f}}, 0, 0x1p-16, 0x1p-24},
        {"r = H(e) / H(f);", {{1.125f}, {1}}, HALVES_AROUND(1.125, 2.5 * HALF_ULP, HALF_ULP)},
        {"r = sin(H(e));", {{1}}, HALVES_AROUND(sin(1), 0x1p-7, HALF_ULP / 2)},
        {"mediump float m = e; r = m;", {{1.0001f}}, 1, 1 + HALF_ULP, 0},
        {"mediump float m = e; r = min(m, 65504.0);", {{2}}, 2, 2, 0},
        {"mediump float m = e; r = m * m;", {{1 + 0x1p-10f}}, 1 + 2 * HALF_ULP, 1 + 3 * HALF_ULP, 0},
    };
    check_cases(cases, VRS_COUNT(cases));
    ck_assert(isinf(bound("r = H(e) * H(e);", (Inputs){{300}}).high));
    ck_assert(isinf(bound("mediump float m = e; r = m * m;", (Inputs){{128}}).high));
}

START_TEST(branches_and_loops_give_hulls) {
    const char *branch = "if (x < 1.0) r = 5.0; else if (y < 1.0) r = data[0]; else r = 2.0;";
    const char *loop = "r = 0.0; while (r < x) r += 1.0;";
    const Case cases[] = {
        {branch, {{0, 0.5f}, {0, 2}}, 5, 5, 0},
        {branch, {{0, 2}, {0, 0.5f}}, 5, 10, 0},
        {branch, {{0, 2}, {1, 2}}, 2, 5, 0},
        {loop, {{2.5f, 2.75f}}, 3, 3, 0},
        {loop, {{2.5f, 5.5f}}, 3, 6, 0},
        {"for (int i = 0; i < int(f); i++) if (float(i) > x) { r = data[i]; return; } r = -1.0;",
         {{0.5f, 1.5f}, {4, 4}},
         11,
         12,
         0},
        {"float a[16]; for (int i = 0; i < int(f); i++) a[i] = x; r = a[int(f) - 1];", {{1, 2}, {9, 9}}, 1, 2, 0},
    };
    check_cases(cases, VRS_COUNT(cases));
    Bounds endless = bound(loop, (Inputs){{0, INFINITY}});
    ck_assert(endless.origin && !(endless.origin & VRS_ORIGIN_UNDEFINED));
}

START_TEST(a_condition_keeps_operands_in_their_domain) {
    const Case cases[] = {
        {"r = x > 0.0 ? sqrt(x) : 1.0;", {{-1, 4}}, 0, 2, 32 * ULP},
        {"r = mix(sqrt(x * 4.0), 1.0, x < 0.25);", {{-1, 4}}, 1, 4, 64 * ULP},
        {"r = 2.0; if (x > y && y > 0.0) r = 1.0 / x;", {{-1, 1}, {0.25f, 0.5f}}, 1, 4, 32 * ULP},
    };
    check_cases(cases, VRS_COUNT(cases));
    ck_assert(bound("r = x > -0.5 ? sqrt(x) : 1.0;", (Inputs){{-1, 4}}).origin);
    ck_assert(bound("r = 0.0; if (x > 0.0) r = sqrt(x); r += sqrt(x);", (Inputs){{-1, 4}}).origin);
}

START_TEST(a_value_that_is_used_twice_is_the_same) {
    const Case cases[] = {
        {"r = x / (x + y);", {{1, 3}, {1, 1}}, 0.5, 0.75, 16 * ULP},
        {"float whole; r = modf(x, whole);", {{6.75f, 7.25f}}, 0, 1, 0},
    };
    check_cases(cases, VRS_COUNT(cases));
}

/* Lane n has x = n * n, so the rows of the first quad have the differences 1 and 5. */
START_TEST(lanes_read_each_other) {
    const Case cases[] = {
        {"r = dFdxFine(x);", {{0, 0.25f}, .step = 1}, 0.75, 1.25, 32 * ULP},
        {"r = dFdx(e);", {.step = 1}, 1, 5, 64 * ULP},
        {"r = subgroupAdd(y);", {.y = {1, 2}}, 16, 32, 1024 * ULP},
    };
    check_cases(cases, VRS_COUNT(cases));
}

START_TEST(a_discard_may_or_must_happen) {
    const char *body = "r = 1.0; if (x < 1.0) discard;";
    Bounds never = bound(body, (Inputs){{1, 2}}), perhaps = bound(body, (Inputs){{0, 2}});
    ck_assert(!never.may_discard && !never.must_discard);
    ck_assert(perhaps.may_discard && !perhaps.must_discard && perhaps.low == 1);
    ck_assert(bound(body, (Inputs){{0, 0.5f}}).must_discard);
}

/* Each has its cause on the second line. */
START_TEST(the_first_cause_is_named) {
    const struct {
        const char *body;
        Inputs inputs;
        bool is_fault;
    } cases[] = {
        {"\nr = pow(x, 2.0);\nr = sqrt(r - 9.0);", {{-2, -1}}, true},
        {"\nr = sqrt(x);", {{-1, 1}}, false},
        {"\nr = normalize(vec2(x, y)).x;", {{0}}, true},
        {"\nr = e / f;", {{0}}, true},
        {"\nr = clamp(1.0, e, f);", {{2}, {1}}, true},
        {"\nr = float(int(e));", {{1e10f}}, true},
        {"\nr = float(1 / int(e));", {{0}}, true},
        {"\nr = float(1 << int(e));", {{32}}, true},
        {"\nr = vec3(1, 2, 3)[int(e)];", {{3}}, true},
        {"float a[16]; a[int(f)] = 1.0;\nr = a[int(e)];", {{3}, {4}}, true},
        {"r = 0.0; if (e < 1.0)\nr = dFdx(x);", {.step = 1}, true},
        {"\nif (log(x) < 1.0)\nr = 1.0; else r = 2.0;", {{0}}, true},
        {"\nr = min(x, 1.0);", {{0, INFINITY}}, false},
        {"\nr = e > 0.0 ? 1.0 : 2.0;", {{1e-40f}}, false},
        {"\nr = data[int(x)];", {{0, 1}}, false},
        {"\nr = data[int(e)];", {{4}}, false},
        {"\nr = float(atomicAdd(count, 1u));\nr = 0.0 / r;", {{0}}, false},
    };
    for (size_t n = 0; n < VRS_COUNT(cases); n++) {
        Bounds b = bound(cases[n].body, cases[n].inputs);
        ck_assert_msg(b.line == 2 && !(b.origin & VRS_ORIGIN_UNDEFINED) == !cases[n].is_fault && !b.stored,
                      "%s has origin %#x on line %u", cases[n].body, b.origin, b.line);
    }
}

START_TEST(undefined_spreads_only_to_what_depends_on_it) {
    const char *body = "vec2 v; v.x = 1.0; if (x > 0.0) v.y = 2.0; r = y > 0.0 ? v.x : v.y;";
    ck_assert_uint_eq(bound(body, (Inputs){{1, 1}}).origin, 0);
    ck_assert_uint_eq(bound(body, (Inputs){{0, 0}, {1, 1}}).origin, 0);
    ck_assert(bound(body, (Inputs){{0, 1}}).origin & VRS_ORIGIN_UNDEFINED);
    ck_assert(bound("if (x > 0.0) r = 1.0;", (Inputs){{0}}).origin & VRS_ORIGIN_UNDEFINED);
}

START_TEST(infinity_times_zero_has_no_bounds) {
    ck_assert(isinf(bound("r = H(e) * H(e) * H(f);", (Inputs){{300}, {0}}).high));
    ck_assert(isinf(bound("r = sqrt(abs(x) * 3e38 * abs(y));", (Inputs){{1, 2}, {0, 0}}).high));
}

/* The second vertex may not be emitted, so the third may be in its place. */
START_TEST(an_unsure_vertex_has_no_bounds) {
    enum { LOW = 1, HIGH, ORIGIN, WORDS };
    TestSpirv spirv =
        test_compile_glsl(VK_SHADER_STAGE_GEOMETRY_BIT,
                          "#version 450\nlayout(points) in; layout(points, max_vertices = 3) out;"
                          "layout(location = 0) in float x[]; layout(location = 0) out float r; void main() {"
                          "r = x[0]; EmitVertex(); if (x[0] > 1.5) { r = 5.0; EmitVertex(); } r = 6.0; EmitVertex(); }",
                          false);
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_GEOMETRY_BIT, spirv, vrs_isa_best());
    info.bounds = VRS_BOUNDS;
    TestShader *shader = test_shader_from_info(&info);
    union {
        uint32_t u;
        float f;
    } vertices[3][WORDS];
    ck_assert_uint_eq(shader->interface->output_count, WORDS - 1);
    shader->batch.emitted = &vertices[0][0].u;
    fill_inputs(shader, (Inputs){{1, 2}});
    ck_assert(test_run(shader, 1));
    ck_assert_uint_eq(shader->batch.emitted_count[0], 3);
    ck_assert(vertices[0][LOW].f == 1 && vertices[0][HIGH].f == 2 && !vertices[0][ORIGIN].u);
    ck_assert(vertices[1][ORIGIN].u && vertices[2][ORIGIN].u);
    test_shader_free(shader);
    free(spirv.words);
}

START_TEST(exact_values_have_no_ends) {
    ck_assert(bound("r = count > 3u ? data[1] : 2.0 * 4.0;", (Inputs){{0}}).is_exact);
}

START_TEST(the_widener_is_named) {
    const char *body = "float a = e * 1.1;\nfloat b = sin(a);\nfloat c = f / 3.0;\nr = b * 2.0 + c;";
    ck_assert_uint_eq(bound(body, (Inputs){{1}, {1}}).widener_line, 2);
}

void add_bounds_tests(TCase *tests) {
    tcase_add_test(tests, arithmetic_is_correctly_rounded_either_way);
    tcase_add_test(tests, steps_go_both_ways_only_where_they_may);
    tcase_add_test(tests, functions_have_the_errors_of_the_table);
    tcase_add_test(tests, formulas_are_bounded_whole);
    tcase_add_test(tests, halves_and_relaxed_floats_have_half_precision);
    tcase_add_test(tests, branches_and_loops_give_hulls);
    tcase_add_test(tests, a_condition_keeps_operands_in_their_domain);
    tcase_add_test(tests, a_value_that_is_used_twice_is_the_same);
    tcase_add_test(tests, lanes_read_each_other);
    tcase_add_test(tests, a_discard_may_or_must_happen);
    tcase_add_test(tests, the_first_cause_is_named);
    tcase_add_test(tests, undefined_spreads_only_to_what_depends_on_it);
    tcase_add_test(tests, infinity_times_zero_has_no_bounds);
    tcase_add_test(tests, an_unsure_vertex_has_no_bounds);
    tcase_add_test(tests, exact_values_have_no_ends);
    tcase_add_test(tests, the_widener_is_named);
}
