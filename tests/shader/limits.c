/* What is refused, and what ends a shader that would not end. */
#include "base/util.h"
#include "harness.h"
#include "shader/compile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEAD "#version 450\nlayout(binding = 0) buffer B { uint x, y[]; };\n"

static void expect_refusal(const VrsProgramInfo *info, const char *words) {
    VrsError error;
    ck_assert_ptr_null(vrs_program_create(info, &error));
    ck_assert_msg(strstr(error.message, words), "\"%s\" lacks \"%s\"", error.message, words);
}

static void expect_glsl_refusal(const char *source, const char *words) {
    TestSpirv spirv = test_compile_glsl(VK_SHADER_STAGE_COMPUTE_BIT, source, false);
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_COMPUTE_BIT, spirv, VRS_ISA_SCALAR);
    expect_refusal(&info, words);
    free(spirv.words);
}

START_TEST(refusals_name_their_cause) {
    expect_glsl_refusal(
        HEAD "#extension GL_EXT_shader_atomic_int64 : require\n#extension GL_ARB_gpu_shader_int64 : require\n"
             "shared uint64_t f; void main() { atomicAdd(f, 1ul); }",
        "Capability Int64Atomics is not supported");
    expect_glsl_refusal(HEAD
                        "#extension GL_ARB_shader_ballot : require\nvoid main() { x = readFirstInvocationARB(x); }",
                        "OpSubgroupFirstInvocationKHR at word");
    expect_glsl_refusal(HEAD "layout(set = 2, binding = 7) buffer C { uint z; }; void main() { x = z; }",
                        "set 2, binding 7");
    expect_glsl_refusal(HEAD "shared uint s[20000]; void main() { x = s[x]; }", "workgroup variables need over");
    expect_glsl_refusal(HEAD "void main() { uint a[20000]; x = a[x]; }", "private arrays need over");
    expect_glsl_refusal(HEAD "layout(local_size_x = 64, local_size_y = 17) in; void main() {}", "64 x 17 x 1");
    TestSpirv spirv = test_compile_glsl(VK_SHADER_STAGE_COMPUTE_BIT, HEAD "void main() {}", false);
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_VERTEX_BIT, spirv, VRS_ISA_SCALAR);
    expect_refusal(&info, "no entry point \"main\"");
    info.code_bytes -= sizeof *info.code;
    expect_refusal(&info, "cut short");
    info.code_bytes = 0;
    expect_refusal(&info, "not a SPIR-V module");
    free(spirv.words);
}
END_TEST

START_TEST(a_cycle_that_is_no_loop_is_refused) {
    TestSpirv spirv = test_assemble(
        "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main \"main\" "
        "%void = OpTypeVoid %function = OpTypeFunction %void %main = OpFunction %void None %function "
        "%entry = OpLabel OpBranch %again %again = OpLabel OpNop OpNop OpNop OpBranch %again OpFunctionEnd");
    spirv.words[3] = 1 << 22; /* a high bound on identifiers must not delay that */
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_VERTEX_BIT, spirv, VRS_ISA_SCALAR);
    expect_refusal(&info, "has no OpLoopMerge");
    free(spirv.words);
}
END_TEST

START_TEST(a_function_inside_another_is_refused) {
    TestSpirv spirv =
        test_assemble("OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main \"main\" "
                      "%void = OpTypeVoid %function = OpTypeFunction %void %main = OpFunction %void None %function "
                      "%entry = OpLabel OpReturn %inner = OpFunction %void None %function OpFunctionEnd");
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_VERTEX_BIT, spirv, VRS_ISA_SCALAR);
    expect_refusal(&info, "has no OpFunctionEnd");
    free(spirv.words);
}
END_TEST

START_TEST(inlining_is_bounded) {
    char source[4096];
    int length = snprintf(source, sizeof source, HEAD "void f0() { x++; }\n");
    for (int n = 1; n <= 40; n++)
        length += snprintf(source + length, sizeof source - length, "void f%d() { f%d(); f%d(); }\n", n, n - 1, n - 1);
    snprintf(source + length, sizeof source - length, "void main() { f40(); }");
    expect_glsl_refusal(source, "with its calls inlined");
}
END_TEST

/* `pattern` is repeated for each number from 1 to `count`, which stands for its %1$d, and one less for its %2$d. */
static const char *repeated(const char *pattern, int count) {
    static char text[1 << 16];
    for (int n = 1, length = 0; n <= count; n++)
        length += snprintf(text + length, sizeof text - length, pattern, n, n - 1);
    return text;
}

/* Those of translating a vertex shader. `head` follows the name of its entry point. */
static uint64_t count_steps(const char *head, const char *types, const char *more, const char *body) {
    char *text;
    ck_assert(asprintf(&text,
                       "OpCapability Shader %%glsl = OpExtInstImport \"GLSL.std.450\" OpMemoryModel Logical GLSL450 "
                       "OpEntryPoint Vertex %%main \"main\" %s %%void = OpTypeVoid %%function = OpTypeFunction %%void "
                       "%%float = OpTypeFloat 32 %%uint = OpTypeInt 32 0 %%one = OpConstant %%uint 1 %s %s "
                       "%%main = OpFunction %%void None %%function %%entry = OpLabel %s OpReturn OpFunctionEnd",
                       head, types, more, body) > 0);
    TestSpirv spirv = test_assemble(text);
    const VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_VERTEX_BIT, spirv, VRS_ISA_SCALAR);
    VrsError error;
    Unit *unit = vrs_unit_create(&info, &error);
    ck_assert_msg(unit, "%s", error.message);
    const uint64_t steps = unit->ir.job->steps;
    vrs_unit_destroy(unit);
    free(spirv.words);
    free(text);
    return steps;
}

/* Calls that are inlined may repeat each of these millions of times, and none of them takes memory. */
START_TEST(the_limit_on_steps_counts_all_slow_work) {
    const char *matrix = "%column = OpTypeVector %float 4 %matrix = OpTypeMatrix %column 4 %m = OpConstantNull %matrix";
    const uint64_t plain = count_steps("", matrix, "", "");
    ck_assert_uint_gt(count_steps("", matrix, "", "%r = OpExtInst %float %glsl Determinant %m"), plain + 100);
    ck_assert_uint_gt(count_steps("", matrix, "", repeated("OpBranch %%b%1$d %%b%1$d = OpLabel ", 100)), plain + 1600);

    char nested[4096];
    snprintf(nested, sizeof nested,
             "%%n = OpConstant %%uint 1000 %%half = OpTypeFloat 16 %%a0 = OpTypeArray %%half %%n %.4000s",
             repeated("%%a%1$d = OpTypeArray %%a%2$d %%one ", 50));
    ck_assert_uint_gt(count_steps("", nested, "%z = OpConstantNull %a50", ""), 50 * 1000);

    char import[8192];
    snprintf(import, sizeof import, "%%notes = OpExtInstImport \"NonSemantic.%.4000s\"", repeated("%1$04d", 1000));
    ck_assert_uint_gt(count_steps(import, "", "", repeated("%%r%1$d = OpExtInst %%void %%notes 1 ", 100)), 100 * 1000);
}
END_TEST

START_TEST(an_output_without_scalars_is_not_walked) {
    const char *head = "%v OpExecutionMode %main Xfb OpDecorate %v XfbBuffer 0 OpDecorate %v XfbStride 4 "
                       "OpDecorate %v Offset 0 %s0 = OpTypeStruct";
    const char *more = "%n = OpConstant %uint 4000000000 %all = OpTypeArray %s60 %n %p = OpTypePointer Output %all "
                       "%v = OpVariable %p Output";
    ck_assert_uint_lt(count_steps(head, repeated("%%s%1$d = OpTypeStruct %%s%2$d %%s%2$d ", 60), more, ""), 1000);
}
END_TEST

START_TEST(the_budget_ends_an_endless_loop_but_not_a_long_one) {
    TestShader *shader = test_shader(VK_SHADER_STAGE_COMPUTE_BIT,
                                     HEAD "void main() { for (uint i = 0; i != x; i += 2) y[0]++; }", false);
    uint32_t words[] = {2000000, 0};
    test_set_buffer(shader, 0, words, sizeof words);
    ck_assert(test_dispatch(shader, 1));
    ck_assert_uint_eq(words[1], 1000000);
    words[0] = 1;
    ck_assert(!test_dispatch(shader, 1));
    test_shader_free(shader);
}
END_TEST

/* A quick stand-in for tests/fuzz/spirv.c. The sanitizers are its main judges. */
START_TEST(damaged_modules_are_refused_or_compiled) {
    enum { ATTEMPTS = 1500, HEADER_WORDS = 5 };
    TestSpirv spirv = test_compile_glsl(
        VK_SHADER_STAGE_COMPUTE_BIT,
        HEAD
        "struct S { mat3 m; uint a[12]; }; layout(binding = 1) uniform sampler2D image; shared uint total;"
        "uint f(inout S s, uint n) { for (uint i = 0; i < n; i++) { switch (y[i]) { case 1: s.a[i]++;"
        "case 2: continue; default: return i; } } return uint(inverse(s.m)[n].x); }"
        "void main() { S s; s.m = mat3(textureLod(image, vec2(x), 0).x); atomicAdd(total, f(s, x)); y[x] = s.a[2]; }",
        _i);
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_COMPUTE_BIT, spirv, vrs_isa_best());
    uint64_t seed = 4;
    uint32_t refused = 0;
    for (int n = 0; n < ATTEMPTS; n++) {
        uint32_t *word = &spirv.words[HEADER_WORDS + test_random(&seed) % (spirv.bytes / sizeof *word - HEADER_WORDS)];
        uint32_t original = *word;
        *word = n % 4 ? test_random(&seed) % spirv.words[3] : original ^ 1u << test_random(&seed) % 32;
        VrsError error = {0};
        VrsProgram *program = vrs_program_create(&info, &error);
        ck_assert(program || error.message[0]);
        refused += !program;
        vrs_program_destroy(program);
        *word = original;
    }
    ck_assert_uint_gt(refused, ATTEMPTS / 4);
    free(spirv.words);
}
END_TEST

void add_limit_tests(TCase *tests) {
    tcase_add_test(tests, refusals_name_their_cause);
    tcase_add_test(tests, a_cycle_that_is_no_loop_is_refused);
    tcase_add_test(tests, a_function_inside_another_is_refused);
    tcase_add_test(tests, inlining_is_bounded);
    tcase_add_test(tests, the_limit_on_steps_counts_all_slow_work);
    tcase_add_test(tests, an_output_without_scalars_is_not_walked);
    tcase_add_test(tests, the_budget_ends_an_endless_loop_but_not_a_long_one);
    tcase_add_loop_test(tests, damaged_modules_are_refused_or_compiled, 0, 2);
}
