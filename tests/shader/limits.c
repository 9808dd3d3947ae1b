/* What is refused, and what ends a shader that would not end. */
#include "base/util.h"
#include "harness.h"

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
    TestSpirv spirv =
        test_assemble("OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main \"main\" "
                      "%void = OpTypeVoid %function = OpTypeFunction %void %main = OpFunction %void None %function "
                      "%entry = OpLabel OpBranch %again %again = OpLabel OpBranch %again OpFunctionEnd");
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_VERTEX_BIT, spirv, VRS_ISA_SCALAR);
    expect_refusal(&info, "has no OpLoopMerge");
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
    tcase_add_test(tests, inlining_is_bounded);
    tcase_add_test(tests, the_budget_ends_an_endless_loop_but_not_a_long_one);
    tcase_add_loop_test(tests, damaged_modules_are_refused_or_compiled, 0, 2);
}
