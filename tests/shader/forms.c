/* Every handler of every instruction set, in each of its forms, against the operation's scalar evaluator. */
#include "base/util.h"
#include "harness.h"
#include "simd/shader.h"

#include <stdio.h>
#include <string.h>

enum { OPERANDS = 3, RESULT = OPERANDS, SEEN, ONE = OPERANDS };

static uint32_t random_operand(uint64_t *seed) {
    uint32_t bits = test_random(seed);
    float small = test_random_between(seed, -4, 4);
    if (bits % 2)
        memcpy(&bits, &small, sizeof bits);
    return bits % 13 ? bits : bits & 0xff800000;
}

static bool is_nan(uint32_t bits) {
    return (bits & INT32_MAX) > 0x7f800000;
}

typedef struct Trial {
    VrsRow rows[SEEN + 1];
    uint32_t scalars[ONE + 1];
    VrsInstruction code[OPERANDS + 4];
    uint32_t length;
} Trial;

/* A product with one is the only copy that every register can take part in. */
static void add_copy(Trial *trial, const VrsShaderKernels *kernels, VrsSource from, uint16_t row, VrsDestination to) {
    VrsHandler handler = kernels->arithmetic(VRS_OP_FMUL, VRS_FORM(from, VRS_FROM_SCALAR, 0), to);
    trial->code[trial->length++] = (VrsInstruction){handler, .operands = {row, ONE}, .result = SEEN};
}

static void try_handler(const VrsShaderKernels *kernels, VrsOpcode op, uint32_t form, VrsDestination to) {
    uint64_t seed = op * VRS_FORMS + form;
    VrsSource sources[] = {form % VRS_SOURCES, form / VRS_SOURCES % VRS_SOURCES, form / VRS_SOURCES / VRS_SOURCES};
    Trial trial = {.scalars = {random_operand(&seed), random_operand(&seed), random_operand(&seed), 0x3f800000}};
    for (uint32_t n = 0; n < OPERANDS * VRS_LANES; n++) {
        uint32_t bits = random_operand(&seed);
        trial.rows[n / VRS_LANES].u[n % VRS_LANES] = is_nan(bits) ? 0x7fc00000 : bits;
    }
    for (VrsSource source = VRS_FROM_SPARE; source >= VRS_FROM_ACCUMULATOR; source--)
        for (uint32_t n = 0; n < OPERANDS; n++)
            if (sources[n] == source)
                add_copy(&trial, kernels, VRS_FROM_ROW, n,
                         source == VRS_FROM_SPARE ? VRS_TO_SPARE : VRS_TO_ACCUMULATOR);
    /* An operand in a register names a row that would give another result. */
    VrsInstruction *tested = &trial.code[trial.length++];
    *tested = (VrsInstruction){kernels->arithmetic(op, form, to), .result = RESULT};
    for (uint32_t n = 0; n < OPERANDS; n++)
        tested->operands[n] = sources[n] <= VRS_FROM_SCALAR ? n : SEEN;
    if (to != VRS_TO_ROW)
        add_copy(&trial, kernels, to == VRS_TO_SPARE ? VRS_FROM_SPARE : VRS_FROM_ACCUMULATOR, 0, VRS_TO_BOTH);
    trial.code[trial.length].handler = kernels->control[VRS_CONTROL_STOP][0];
    kernels->run(&(VrsMachine){trial.rows, trial.scalars}, trial.code);

    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        uint32_t x[OPERANDS];
        for (uint32_t n = 0; n < OPERANDS; n++)
            x[n] = sources[n] == VRS_FROM_SCALAR ? trial.scalars[n] : trial.rows[n].u[lane];
        uint32_t expected = vrs_op_info[op].evaluate(x[0], x[1], x[2]);
        uint32_t stored = trial.rows[RESULT].u[lane], seen = trial.rows[SEEN].u[lane];
        bool row_is_right = stored == expected || (op < VRS_OP_FIRST_EXACT && is_nan(stored) && is_nan(expected));
        bool register_is_right = seen == expected || (is_nan(seen) && is_nan(expected));
        if ((to == VRS_TO_ROW || to == VRS_TO_BOTH ? !row_is_right : stored != 0) ||
            (to != VRS_TO_ROW && !register_is_right))
            ck_abort_msg("operation %d, form %u, destination %d: %#x, %#x, %#x do not give %#x", op, form, to, x[0],
                         x[1], x[2], expected);
    }
}

START_TEST(each_handler_agrees_with_the_evaluator) {
    const VrsShaderKernels *kernels = vrs_shader_kernels(vrs_isa_available(_i) ? _i : VRS_ISA_SCALAR);
    for (VrsOpcode op = 0; op < VRS_OP_COUNT; op++) {
        uint32_t tried = 0;
        for (uint32_t n = 0; n < VRS_FORMS * VRS_DESTINATIONS; n++) {
            if (kernels->arithmetic(op, n % VRS_FORMS, n / VRS_FORMS)) {
                try_handler(kernels, op, n % VRS_FORMS, n / VRS_FORMS);
                tried++;
            }
        }
        ck_assert_uint_gt(tried, 0);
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

/* The scalar kernels keep every value in a row, so they judge the others' use of registers. */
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
    tcase_add_loop_test(tests, each_handler_agrees_with_the_evaluator, 0, VRS_ISA_COUNT);
    tcase_add_loop_test(tests, random_expressions_give_the_same_bits_everywhere, 0, 4);
}
