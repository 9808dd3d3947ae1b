/* The IR's origins, its printer, its verifier, and the evaluator's operations. */
#include "base/util.h"
#include "harness.h"
#include "shader/compile.h"
#include "shader/eval/evaluator.h"
#include "shader/passes/passes.h"

#include <math.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>

typedef struct Compiled {
    TestSpirv spirv;
    VrsError error;
    Unit *unit;
} Compiled;

static Compiled *translate(TestSpirv spirv) {
    Compiled *compiled = calloc(1, sizeof *compiled);
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_FRAGMENT_BIT, compiled->spirv = spirv, VRS_ISA_SCALAR);
    compiled->unit = vrs_unit_create(&info, &compiled->error);
    ck_assert_msg(compiled->unit, "%s", compiled->error.message);
    vrs_pass_remove_dead(compiled->unit);
    return compiled;
}

static void release(Compiled *compiled) {
    vrs_unit_destroy(compiled->unit);
    free(compiled->spirv.words);
    free(compiled);
}

static Node *find_node(const Unit *unit, NodeKind kind, int op) {
    Node *node = unit->ir.body.first;
    while (node && (node->kind != kind || (op >= 0 && node->op != op)))
        node = node->next;
    ck_assert_ptr_nonnull(node);
    return node;
}

START_TEST(values_know_their_width_instruction_and_line) {
    Compiled *compiled = translate(test_assemble(
        "OpCapability Shader OpCapability Float16 OpExtension \"SPV_KHR_non_semantic_info\" "
        "%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\" OpMemoryModel Logical GLSL450 "
        "OpEntryPoint Fragment %main \"main\" %in %out OpExecutionMode %main OriginUpperLeft "
        "%one = OpString \"one.frag\" %two = OpString \"two.glsl\" OpDecorate %in Location 1 OpDecorate %out Location 0 "
        "%void = OpTypeVoid %fn = OpTypeFunction %void %f32 = OpTypeFloat 32 %f16 = OpTypeFloat 16 %u32 = OpTypeInt 32 0 "
        "%to_in = OpTypePointer Input %f32 %to_out = OpTypePointer Output %f32 %in = OpVariable %to_in Input "
        "%out = OpVariable %to_out Output %line = OpConstant %u32 34 %source = OpExtInst %void %debug DebugSource %two "
        "%main = OpFunction %void None %fn %entry = OpLabel %x = OpLoad %f32 %in "
        "OpLine %one 12 0 %h = OpFConvert %f16 %x "
        "%at = OpExtInst %void %debug DebugLine %source %line %line %line %line %square = OpFMul %f16 %h %h "
        "%none = OpExtInst %void %debug DebugNoLine %wide = OpFConvert %f32 %square %sum = OpFAdd %f32 %wide %x "
        "OpStore %out %sum OpReturn OpFunctionEnd"));
    const Unit *unit = compiled->unit;
    static const struct {
        VrsOpcode op;
        Width width;
        SpvOp instruction;
        const char *printed, *place;
    } expected[] = {{VRS_OP_ROUND_HALF, WIDTH_HALF, SpvOpFConvert, ":f16 = round_half %", ", one.frag:12\n"},
                    {VRS_OP_SQUARE, WIDTH_HALF, SpvOpFMul, ":f16 = square %", ", two.glsl:34\n"},
                    {VRS_OP_FADD, WIDTH_WORD, SpvOpFAdd, ":32 = fadd %", NULL}};
    for (size_t n = 0; n < VRS_COUNT(expected); n++) {
        const Node *node = find_node(unit, NODE_ARITHMETIC, expected[n].op);
        ck_assert_int_eq(node->width, expected[n].width);
        ck_assert_int_eq(compiled->spirv.words[node->origin] & SpvOpCodeMask, expected[n].instruction);
        char text[256] = "";
        FILE *file = fmemopen(text, sizeof text, "w");
        vrs_node_print(unit, node, file);
        fclose(file);
        ck_assert_msg(strstr(text, expected[n].printed), "%s", text);
        ck_assert_msg(expected[n].place ? strstr(text, expected[n].place) != NULL : !vrs_unit_source_line(unit, node),
                      "%s", text);
    }
    release(compiled);
}

/* ---- The verifier ---- */

static void use_too_early(Unit *unit) {
    find_node(unit, NODE_ARITHMETIC, VRS_OP_SIN)->args[0] = find_node(unit, NODE_ARITHMETIC, VRS_OP_COS);
}

static void use_after_loop(Unit *unit) {
    find_node(unit, NODE_OUTPUT, -1)->args[0] = find_node(unit, NODE_ARITHMETIC, VRS_OP_COS);
}

static void drop_operand(Unit *unit) {
    find_node(unit, NODE_ARITHMETIC, VRS_OP_FADD)->count = 1;
}

static void narrow_a_sine(Unit *unit) {
    find_node(unit, NODE_ARITHMETIC, VRS_OP_SIN)->width = WIDTH_INT8;
}

static void drop_break(Unit *unit) {
    find_node(unit, NODE_BREAK, -1)->kind = NODE_IF;
}

static void lower_rate(Unit *unit) {
    vrs_pass_order(unit);
    vrs_pass_find_rates(unit);
    find_node(unit, NODE_ARITHMETIC, VRS_OP_COS)->rate = RATE_UNIFORM;
}

/* The sine is read early in each turn, and the cosine is made after that. */
static void share_row(Unit *unit) {
    Node *sine = find_node(unit, NODE_ARITHMETIC, VRS_OP_SIN), *cosine = find_node(unit, NODE_ARITHMETIC, VRS_OP_COS);
    vrs_pass_order(unit);
    vrs_pass_find_rates(unit);
    vrs_pass_allocate(unit);
    cosine->home = sine->home;
}

static const struct {
    void (*damage)(Unit *unit);
    const char *problem;
} damages[] = {
    {use_too_early, "does not dominate"}, {use_after_loop, "leaves its loop"}, {drop_operand, "other operands"},
    {narrow_a_sine, "that width"},        {drop_break, "follows no break"},    {lower_rate, "changes less often"},
    {share_row, "the next turn needs"},
};

START_TEST(the_verifier_names_the_broken_rule) {
    Compiled *compiled =
        translate(test_compile_glsl(VK_SHADER_STAGE_FRAGMENT_BIT,
                                    "#version 450\nlayout(location = 0) in float x; layout(location = 0) out float y;"
                                    "void main() { float s = sin(x); y = x; while (y < 9) y = cos(y + s) / x; }",
                                    false));
    const Node *culprit;
    ck_assert_pstr_eq(vrs_unit_verify(compiled->unit, &culprit), NULL);
    damages[_i].damage(compiled->unit);
    const char *problem = vrs_unit_verify(compiled->unit, &culprit);
    ck_assert_msg(problem && strstr(problem, damages[_i].problem), "%s", problem ? problem : "nothing");
    release(compiled);
}

/* ---- Operations ---- */

static uint32_t any_word(uint64_t *seed) {
    const uint32_t bits = test_random(seed);
    switch (test_random(seed) % 4) {
    case 0: return float_bits(test_random_between(seed, -200, 200));
    case 1: return (bits & 0xff801000) + bits % 3 - 1; /* beside a power of two, an infinity or a tie between halves */
    case 2: return bits >> test_random(seed) % 32;
    default: return bits;
    }
}

/* tests/shader/forms.c holds each handler to the same scalar kernel. */
START_TEST(each_operation_is_that_of_the_kernels) {
    uint64_t seed = 3;
    for (VrsOpcode op = 0; op < VRS_OP_COUNT; op++) {
        for (uint32_t n = 0; n <= UINT16_MAX; n++) {
            const uint32_t a = op == VRS_OP_FROM_HALF ? n : any_word(&seed), b = any_word(&seed), c = any_word(&seed);
            const uint32_t plain = vrs_evaluate_op(op, WIDTH_WORD, a, b, c), kernel = vrs_op_info[op].evaluate(a, b, c);
            const bool both_nan =
                op < VRS_OP_FIRST_EXACT && plain == EVALUATED_NAN && (kernel & INT32_MAX) > float_bits(INFINITY);
            if (plain != kernel && !both_nan)
                ck_abort_msg("operation %d of %#x, %#x and %#x is %#x, and the kernel's is %#x", op, a, b, c, plain,
                             kernel);
        }
    }
}

void add_ir_tests(TCase *tests) {
    tcase_add_test(tests, values_know_their_width_instruction_and_line);
    tcase_add_loop_test(tests, the_verifier_names_the_broken_rule, 0, VRS_COUNT(damages));
    tcase_add_test(tests, each_operation_is_that_of_the_kernels);
}
