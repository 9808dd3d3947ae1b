/* Every operation in each of its forms, as a handler and as machine code, against its scalar evaluator. */
#include "base/util.h"
#include "harness.h"
#include "shader/ir/unit.h"
#include "shader/jit/jit.h"
#include "shader/run/program.h"

#include <stdio.h>
#include <stdlib.h>

enum { OPERANDS = 3, RESULT = OPERANDS, UNUSED, ROUNDS = 12 };

static uint32_t random_operand(uint64_t *seed) {
    static const uint32_t edges[] = {0,          0x80000000, 0x7f800000, 0xff800000, 0xffc12345, 0x7f800001,
                                     0x4f000000, 0x4f800000, 0xcf000000, 0x477ff000, 0x33000000, 0x00800000};
    const uint32_t bits = test_random(seed);
    switch (test_random(seed) % 4) {
    case 0: return float_bits(test_random_between(seed, -4, 4));
    case 1: return edges[bits % VRS_COUNT(edges)] + (int32_t)test_random(seed) % 2;
    case 2: return bits >> test_random(seed) % 32;
    default: return bits;
    }
}

static bool is_nan(uint32_t bits) {
    return (bits & INT32_MAX) > 0x7f800000;
}

/* A program of one operation. With all operands scalar, that is a scalar step. Another follows it, as machine code
 * takes more vectors at a time where it rounds to halves. */
typedef struct Trial {
    VrsRow rows[UNUSED + 1];
    uint32_t scalars[RESERVED_SCALARS + RESULT + 1];
    VrsOpcode op;
    uint32_t form;
    VrsInstruction instructions[3];
    Call call;
    ScalarStep step;
    Tier tier;
    VrsProgram program;
} Trial;

static void write_program(Trial *t, VrsIsa isa, bool of_scalars, bool with_constants, bool with_halves) {
    const VrsShaderKernels *kernels = vrs_shader_kernels(vrs_isa_available(isa) ? isa : VRS_ISA_SCALAR);
    const uint32_t first = RESERVED_SCALARS;
    t->instructions[0] =
        (VrsInstruction){kernels->arithmetic(t->op, t->form), .result = RESULT, .op = t->op, .form = t->form};
    for (uint32_t n = 0; n < operand_count(t->op); n++)
        t->instructions[0].operands[n] = t->form >> n & 1 ? first + n : n;
    if (of_scalars)
        t->instructions[0] = (VrsInstruction){.control = VRS_CONTROL_CALL};
    const VrsOpcode next = with_halves ? VRS_OP_ROUND_HALF : VRS_OP_COPY;
    t->instructions[1] = (VrsInstruction){kernels->arithmetic(next, 0), .result = UNUSED, .op = next};
    t->instructions[2] = (VrsInstruction){kernels->control[VRS_CONTROL_STOP], .control = VRS_CONTROL_STOP};
    t->call = (Call){CALL_SCALARS, 1};
    t->step = (ScalarStep){vrs_op_info[t->op].evaluate, {first, first + 1, first + 2}, first + RESULT, .kind = t->op};
    t->program = (VrsProgram){.isa = isa,
                              .instructions = t->instructions,
                              .instruction_count = VRS_COUNT(t->instructions),
                              .tier = &t->tier,
                              .calls = &t->call,
                              .steps = &t->step,
                              .constants = t->scalars,
                              .constant_scalars = first + (with_constants ? OPERANDS : 0),
                              .run_scalars = VRS_COUNT(t->scalars),
                              .saved_row = VRS_COUNT(t->rows)};
}

static void run_and_check(Trial *t, bool of_scalars) {
    Run run = {{t->rows, t->scalars, UINT64_MAX}, &t->program, .scalars = t->scalars};
    const MachineCode *code = t->tier.code;
    t->rows[RESULT] = (VrsRow){0};
    if (code)
        code->run(code, &run.machine, 0);
    else
        vrs_interpret(&run.machine, t->instructions);
    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        uint32_t x[OPERANDS];
        for (uint32_t n = 0; n < OPERANDS; n++)
            x[n] = t->form >> n & 1 ? t->scalars[RESERVED_SCALARS + n] : t->rows[n].u[lane];
        const uint32_t expected = vrs_op_info[t->op].evaluate(x[0], x[1], x[2]);
        const uint32_t got = of_scalars ? t->scalars[RESERVED_SCALARS + RESULT] : t->rows[RESULT].u[lane];
        if (got != expected && !(t->op < VRS_OP_FIRST_EXACT && is_nan(got) && is_nan(expected)))
            ck_abort_msg("operation %d, form %u, %s: %#x, %#x, %#x give %#x, not %#x", t->op, t->form,
                         code ? "machine code" : "handler", x[0], x[1], x[2], got, expected);
    }
}

/* Code for an instruction set that the processor lacks is only generated. */
static void try_form(VrsIsa isa, VrsOpcode op, uint32_t form, bool of_scalars) {
    uint64_t seed = op * VRS_FORMS + form;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        Trial t = {.op = op, .form = form};
        for (uint32_t n = 0; n < OPERANDS * VRS_LANES; n++)
            t.rows[n / VRS_LANES].u[n % VRS_LANES] = t.scalars[RESERVED_SCALARS + n / VRS_LANES] =
                random_operand(&seed);
        write_program(&t, isa, of_scalars, round % 2, round / 2 % 2);
        if (vrs_isa_available(isa) && !of_scalars)
            run_and_check(&t, false);
        ck_assert(vrs_jit_generate(&t.program) == vrs_jit_supports(isa));
        if (vrs_isa_available(isa) && t.tier.code)
            run_and_check(&t, of_scalars);
        vrs_jit_detach(&t.program);
    }
}

START_TEST(each_operation_agrees_with_the_evaluator) {
    const VrsIsa isa = vrs_isa_available(_i) ? _i : VRS_ISA_SCALAR;
    const VrsIsa generated = vrs_jit_supports(_i) && vrs_isa_available(VRS_ISA_AVX2) ? (VrsIsa)_i : isa;
    for (VrsOpcode op = 0; op < VRS_OP_COUNT; op++) {
        uint32_t tried = 0;
        for (uint32_t form = 0; form < VRS_FORMS; form++) {
            if (vrs_shader_kernels(isa)->arithmetic(op, form)) {
                try_form(generated, op, form, false);
                tried++;
            }
        }
        ck_assert_uint_gt(tried, 0);
        try_form(generated, op, VRS_FORMS - 1, true);
    }
}
END_TEST

/* ---- The compiler's use of them ---- */

enum { STATEMENTS = 400, RECENT = 6, FIRST_VALUES = 4, SOURCE_BYTES = 1 << 16 };

static void check_variety(const void *output, const void *context) {
    uint32_t differing = 0;
    for (uint32_t n = 1; n < VRS_LANES; n++)
        differing += ((const uint32_t *)output)[n] != ((const uint32_t *)output)[n - 1];
    ck_assert_uint_gt(differing, VRS_LANES / 2);
}

/* The interpreter keeps every value in a row, so it judges the machine code's use of registers. */
START_TEST(random_expressions_give_the_same_bits_everywhere) {
    static const char *const shapes[] = {
        "%s + %s",     "%s * %s", "%s - %s",   "%s / (abs(%s) + 1)", "%s * %s + %s",    "%s * %s - %s",
        "max(%s, %s)", "sin(%s)", "fract(%s)", "%s < 0.5 ? %s : %s", "clamp(%s, -2, 2)"};
    static char source[SOURCE_BYTES];
    uint64_t seed = _i;
    int length = snprintf(source, sizeof source,
                          "#version 450\nlayout(local_size_x = 64) in; layout(binding = 0) uniform In { vec4 k; };"
                          "layout(binding = 1) buffer Out { uint r[]; }; void main() { uint hash = 0;"
                          "float v0 = gl_LocalInvocationIndex / 64.0, v1 = k.x, v2 = 1 - v0 * k.y, v3 = k.z;\n");
    for (uint32_t n = FIRST_VALUES; n < STATEMENTS; n++) {
        char names[OPERANDS][16];
        for (uint32_t k = 0; k < OPERANDS; k++) {
            uint32_t choice = test_random(&seed);
            snprintf(names[k], sizeof *names, "v%u",
                     choice % 4 ? n - 1 - choice / 4 % VRS_MIN(n, RECENT) : choice / 4 % FIRST_VALUES);
        }
        length += snprintf(source + length, sizeof source - length, "float v%u = ", n);
        length += snprintf(source + length, sizeof source - length, shapes[test_random(&seed) % VRS_COUNT(shapes)],
                           names[0], names[1], names[2]);
        length +=
            snprintf(source + length, sizeof source - length, n % 8 ? ";\n" : "; hash += floatBitsToUint(v%u);\n", n);
    }
    snprintf(source + length, sizeof source - length, "r[gl_LocalInvocationIndex] = hash; }");
    test_compute_everywhere(source, (float[]){0.3f, 1.7f, -0.9f, 0}, 4 * sizeof(float), sizeof(VrsRow), check_variety,
                            NULL);
}
END_TEST

void add_form_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_operation_agrees_with_the_evaluator, 0, VRS_ISA_COUNT);
    tcase_add_loop_test(tests, random_expressions_give_the_same_bits_everywhere, 0, 4);
}
