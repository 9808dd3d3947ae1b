/* 8-bit and 16-bit types, against C and against Vulkan's rules for half precision. */
#include "base/util.h"
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEAD                                                                                                           \
    "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"                                     \
    "#extension GL_EXT_shader_16bit_storage : require\n#extension GL_EXT_shader_8bit_storage : require\n"              \
    "#extension GL_EXT_scalar_block_layout : require\n#extension GL_KHR_shader_subgroup_arithmetic : require\n"        \
    "#extension GL_EXT_shader_subgroup_extended_types_int8 : require\n"                                                \
    "#extension GL_EXT_shader_subgroup_extended_types_int16 : require\n"                                               \
    "#extension GL_EXT_shader_subgroup_extended_types_float16 : require\n"

enum { SAMPLES = 1024, SOURCE_BYTES = 16384, HALF_NAN = 0x7e00, HALF_INFINITY = 0x7c00, HALF_SIGN = 0x8000 };

/* ---- IEEE 754's binary16, from its definition ---- */

static double half_ulp(double value) {
    return ldexp(1, VRS_CLAMP(value != 0 ? ilogb(value) : -14, -14, 15) - 10);
}

static double from_half(uint32_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits & HALF_SIGN ? -size : size;
}

/* To the nearest, and on a tie to the even one. */
static uint32_t half(double value) {
    if (isnan(value))
        return HALF_NAN;
    double size = fabs(value), ulp = half_ulp(size);
    uint32_t bits = size >= 65520 ? HALF_INFINITY : (uint32_t)rint(size / ulp) + ((ilogb(ulp) + 24) << 10);
    return bits | (signbit(value) ? HALF_SIGN : 0);
}

static float single(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* ---- Expressions ---- */

typedef uint32_t Operands[SAMPLES][2];

static char *source_for(const char *const *expressions, size_t count) {
    char *source = malloc(SOURCE_BYTES);
    int length = snprintf(
        source, SOURCE_BYTES,
        HEAD "layout(local_size_x = %d) in; layout(binding = 0) buffer In { uvec2 operands[]; };\n"
             "layout(binding = 1) buffer Out { uint results[]; };\n"
             "uint bits(float16_t x) { return isnan(x) ? 0x7e00 : uint(float16BitsToUint16(x)); }\n"
             "uint bits(uint x) { return x; } uint bits(int x) { return x; }\n"
             "uint bits(bool x) { return uint(x); }\n"
             "int choose(int16_t x) { switch (int(x)) { case -1: return 1; case -32768: return 2; } return 3; }\n"
             "#define ROW(n, e) results[n * %d + gl_LocalInvocationIndex] = bits(e);\n"
             "void main() { uint a = operands[gl_LocalInvocationIndex].x, b = operands[gl_LocalInvocationIndex].y;"
             "uint16_t u = uint16_t(a), v = uint16_t(b); int16_t i = int16_t(a), j = int16_t(b);"
             "uint8_t p = uint8_t(a), q = uint8_t(b); int8_t k = int8_t(a), l = int8_t(b); int exponent;"
             "float16_t x = uint16BitsToFloat16(u), y = uint16BitsToFloat16(v), whole;\n",
        SAMPLES, SAMPLES);
    for (size_t n = 0; n < count; n++)
        length += snprintf(source + length, SOURCE_BYTES - length, "ROW(%zu, (%s))\n", n, expressions[n]);
    snprintf(source + length, SOURCE_BYTES - length, "}");
    return source;
}

static void fill_operands(Operands operands) {
    static const uint16_t extremes[] = {0,      1,      0x7f,   0x80,   0xff,   0x3ff,  0x400, 0x3c00,
                                        0x7bff, 0x7c00, 0x7e00, 0x7fff, 0x8000, 0xfbff, 0xffff};
    uint64_t seed = 1;
    for (uint32_t n = 0; n < 2 * SAMPLES; n++) {
        uint32_t bits = test_random(&seed), choice = test_random(&seed) % 4;
        uint32_t low = choice == 0   ? extremes[bits % VRS_COUNT(extremes)]
                       : choice == 1 ? half(test_random_between(&seed, -4, 4))
                                     : bits & 0xffff;
        operands[n / 2][n % 2] = (bits & 0xffff0000) | low;
    }
}

static int64_t floored_modulo(int64_t a, int64_t b) {
    return a % b && (a % b < 0) != (b < 0) ? a % b + b : a % b;
}

static uint32_t exponent_of(double value) {
    return value != 0 && isfinite(value) ? (uint32_t)ilogb(value) + 1 : 0;
}

/* X(GLSL, C) */
#define EXACT_CASES(X)                                                                                                 \
    X("x + y", half(x + y))                                                                                            \
    X("x - y", half(x - y))                                                                                            \
    X("x * y", half(x *y))                                                                                             \
    X("x / y", half(x / y))                                                                                            \
    X("sqrt(x)", half(sqrt(x)))                                                                                        \
    X("x * 0.1hf", half(x *from_half(half(0.1))))                                                                      \
    X("mix(x, y, float16_t(a & 1))", half(x *(1 - (a & 1)) + y * (a & 1)))                                             \
    X("fract(x)", half(x - floor(x)))                                                                                  \
    X("-abs(ceil(x))", half(-fabs(ceil(x))))                                                                           \
    X("roundEven(x)", half(rint(x)))                                                                                   \
    X("(modf(x, whole), whole)", half(trunc(x)))                                                                       \
    X("ldexp(x, int(l) / 4)", half(ldexp(x, l / 4)))                                                                   \
    X("isinf(x) || isnan(x) ? 0 : (frexp(x, exponent), exponent)", exponent_of(x))                                     \
    X("x < y", x < y)                                                                                                  \
    X("float(x + y) + 0.25 == float(x) + float(y) + 0.25",                                                             \
      (float)from_half(half(x + y)) + 0.25f == (float)x + (float)y + 0.25f)                                            \
    X("float16_t(uintBitsToFloat(a & 0x8fffffff | 0x30000000) * 512)",                                                 \
      half(single((a & 0x8fffffff) | 0x30000000) * 512))                                                               \
    X("float16_t(i)", half(i))                                                                                         \
    X("float16_t(u)", half(u))                                                                                         \
    X("float16_t(k)", half(k))                                                                                         \
    X("float16_t(int(a) >> (b & 31))", half((int32_t)a >> (b & 31)))                                                   \
    X("float16_t(int64_t(i) * j)", half((int64_t)i *j))                                                                \
    X("abs(x) < 30000.0hf ? int(int16_t(x)) : 0", fabs(x) < 30000 ? (int)x : 0)                                        \
    X("uint(uint16_t(floatBitsToUint(float(y < 1.0hf ? y : 1.0hf))))", y < 1 ? (uint16_t)((                            \
                                                                                              union {                  \
                                                                                                  float f;             \
                                                                                                  uint32_t u;          \
                                                                                              }){(float)y}             \
                                                                                              .u)                      \
                                                                             : 0)                                      \
    X("uint(u * v + u - 9us)", (uint16_t)((uint32_t)u * v + u - 9))                                                    \
    X("int(k * l - k)", (int8_t)(k * l - k))                                                                           \
    X("int(-i) ^ int(~p)", (int16_t)-i ^ (uint8_t)~p)                                                                  \
    X("int(i / (j | 1s)) ^ int(p / (q | uint8_t(1)))", (int16_t)(i / (j | 1)) ^ p / (q | 1))                           \
    X("int(k % (l | int8_t(1))) ^ int(u % (v | 1us))", floored_modulo(k, l | 1) ^ u % (v | 1))                         \
    X("int(i >> (q & uint8_t(15))) ^ int(u >> (b & 15)) * 3", i >> (q & 15) ^ (u >> (b & 15)) * 3)                     \
    X("int(p << (v & 7us)) ^ int(a << (q & uint8_t(31)))", (uint8_t)(p << (v & 7)) ^ a << (q & 31))                    \
    X("(uvec2(a, b) << u64vec2(p & 31, q & 31)).y", b << (q & 31))                                                     \
    X("uint(i < j) | uint(u < v) << 1 | uint(k >= l) << 2 | uint(p == q) << 3",                                        \
      (i < j) | (u < v) << 1 | (k >= l) << 2 | (p == q) << 3)                                                          \
    X("int(min(i, j)) ^ int(max(p, q)) ^ int(abs(k)) * 5 ^ int(sign(i))",                                              \
      VRS_MIN(i, j) ^ VRS_MAX(p, q) ^ (int8_t)abs(k) * 5 ^ ((i > 0) - (i < 0)))                                        \
    X("int(clamp(k, int8_t(-5), int8_t(9)))", VRS_CLAMP(k, -5, 9))                                                     \
    X("uint(uint16_t(k)) ^ uint(int64_t(i) >> 32) ^ uint(int8_t(uint64_t(b)))", (uint16_t)k ^ (i < 0 ? -1 : 0) ^ l)    \
    X("pack32(u8vec4(unpack8(a).wz, unpack8(v)))", a >> 24 | (a >> 8 & 0xff00) | (uint32_t)v << 16)                    \
    X("packFloat2x16(unpackFloat2x16(a).yx)", a >> 16 | a << 16)                                                       \
    X("uint(pack64(u16vec4(u, v, unpack16(b))) >> 24)", v >> 8 | b << 8)                                               \
    X("choose(i)", i == -1 ? 1 : i == INT16_MIN ? 2 : 3)

#define AS_GLSL(glsl, c) glsl,
static const char *const exact_expressions[] = {EXACT_CASES(AS_GLSL)};

static void check_exact(const void *output, const void *context) {
    const uint32_t(*operands)[2] = context;
    for (uint32_t n = 0; n < SAMPLES; n++) {
        const uint32_t a = operands[n][0], b = operands[n][1];
        const uint16_t u = a, v = b;
        const uint8_t p = a, q = b;
        const int i = (int16_t)a, j = (int16_t)b, k = (p ^ 0x80) - 0x80, l = (q ^ 0x80) - 0x80;
        const double x = from_half(u), y = from_half(v);
#define AS_C(glsl, c) (uint32_t)(c),
        const uint32_t expected[] = {EXACT_CASES(AS_C)};
        for (size_t e = 0; e < VRS_COUNT(expected); e++) {
            uint32_t got = ((const uint32_t *)output)[e * SAMPLES + n];
            if (got != expected[e])
                ck_abort_msg("%s of %#x and %#x is %#x, not %#x", exact_expressions[e], a, b, got, expected[e]);
        }
    }
}

START_TEST(narrow_operations_are_exact_or_correctly_rounded) {
    static Operands operands;
    fill_operands(operands);
    char *source = source_for(exact_expressions, VRS_COUNT(exact_expressions));
    test_compute_everywhere(source, operands, sizeof operands,
                            VRS_COUNT(exact_expressions) * SAMPLES * sizeof(uint32_t), check_exact, operands);
    free(source);
}

/* X(GLSL, the exact value, the allowed error), for x from -3 to 3 and y from 1/16 to 16. `ulp` is that of the result.
 * One unit stands for "correctly rounded" in any mode, and is never reached. */
#define INEXACT_CASES(X)                                                                                               \
    X("x * y", x *y, ulp * 0.9999)                                                                                     \
    X("x / y", x / y, ulp * 2.5)                                                                                       \
    X("sqrt(y)", sqrt(y), ulp * 4.5)                                                                                   \
    X("exp2(x)", exp2(x), ulp *(1 + 2 * fabs(x)))                                                                      \
    X("log2(y)", log2(y), y >= 0.5 && y <= 2 ? 0x1p-7 : ulp * 3)                                                       \
    X("sin(x)", sin(x), 0x1p-7)                                                                                        \
    X("cos(x)", cos(x), 0x1p-7)                                                                                        \
    X("atan(x, y)", atan2(x, y), ulp * 5)                                                                              \
    X("exp(x)", exp(x), ulp *(1 + 2 * fabs(x)))                                                                        \
    X("log(y)", log(y), y >= 0.5 && y <= 2 ? 0x1p-7 : ulp * 3)                                                         \
    X("inversesqrt(y)", 1 / sqrt(y), ulp * 2)

#define AS_FIRST(glsl, ...) glsl,
static const char *const inexact_expressions[] = {INEXACT_CASES(AS_FIRST)};

/* The errors of each expression, in shares of what is allowed. */
static void measure(double least[], double most[]) {
    static Operands operands;
    static uint32_t results[VRS_COUNT(inexact_expressions)][SAMPLES];
    uint64_t seed = 2;
    for (uint32_t n = 0; n < SAMPLES; n++) {
        operands[n][0] = half(test_random_between(&seed, -3, 3));
        operands[n][1] = half(exp2f(test_random_between(&seed, -4, 4)));
    }
    char *source = source_for(inexact_expressions, VRS_COUNT(inexact_expressions));
    TestShader *shader = test_shader(VK_SHADER_STAGE_COMPUTE_BIT, source, false);
    test_set_buffer(shader, 0, operands, sizeof operands);
    test_set_buffer(shader, 1, results, sizeof results);
    ck_assert(test_dispatch(shader, 1));
    for (uint32_t n = 0; n < SAMPLES; n++) {
        const double x = from_half(operands[n][0]), y = from_half(operands[n][1]);
        size_t e = 0;
#define MEASURE(glsl, exact, allowed)                                                                                  \
    {                                                                                                                  \
        __attribute__((unused)) const double ulp = half_ulp(exact);                                                    \
        const double error = (from_half(results[e][n]) - (exact)) / (allowed);                                         \
        ck_assert(!isnan(error));                                                                                      \
        least[e] = n ? fmin(least[e], error) : error;                                                                  \
        most[e] = n ? fmax(most[e], error) : error;                                                                    \
        e++;                                                                                                           \
    }
        INEXACT_CASES(MEASURE)
    }
    test_shader_free(shader);
    free(source);
}

START_TEST(half_functions_are_as_precise_as_vulkan_requires) {
    double least[VRS_COUNT(inexact_expressions)], most[VRS_COUNT(inexact_expressions)];
    measure(least, most);
    for (size_t e = 0; e < VRS_COUNT(inexact_expressions); e++)
        ck_assert_msg(least[e] >= -1 && most[e] <= 1, "%s: %g to %g", inexact_expressions[e], least[e], most[e]);
}

/* ---- Memory ---- */

typedef struct __attribute__((packed)) Packed {
    uint8_t bytes[3];
    int8_t negative;
    uint16_t rows[2][3];
    int16_t last;
} Packed;

#define PACKED "u8vec3 bytes; int8_t negative; layout(row_major) f16mat3x2 matrix; int16_t last;"

START_TEST(narrow_values_are_read_from_every_memory_and_stored_alone) {
    TestShader *shader = test_shader(
        VK_SHADER_STAGE_COMPUTE_BIT,
        HEAD
        "layout(local_size_x = 3) in; layout(binding = 0, scalar) uniform U { " PACKED " } u;"
        "layout(push_constant, scalar) uniform P { " PACKED " } p; layout(binding = 1, scalar) buffer B { " PACKED
        " } b; layout(binding = 2) buffer Bytes { uint8_t tail[]; }; shared int8_t bytes[32000]; shared float16_t h[3];"
        "void main() { uint n = gl_LocalInvocationIndex; bytes[31999 - n] = int8_t(u.bytes[n]) + p.negative;"
        "  h[n] = u.matrix[n].y * p.matrix[2].x; barrier();"
        "  if (n != 1) b.bytes[n] = uint8_t(bytes[31997 + n]);"
        "  b.matrix[n].x = h[2 - n]; if (n == 0) b.last += u.last / int16_t(p.negative);"
        "  tail[n + 1] = tail[n + 1] + uint8_t(tail.length()); }",
        _i);
    const Packed given = {{10, 20, 200}, -3, {{half(1), half(2), half(3)}, {half(0.5), half(-4), half(100)}}, -300};
    Packed uniform = given, stored = given;
    uint8_t tail[4] = {1, 2, 3, 4};
    memcpy(shader->bindings.push_constants, &given, sizeof given);
    test_set_buffer(shader, 0, &uniform, sizeof uniform);
    test_set_buffer(shader, 1, &stored, sizeof stored);
    test_set_buffer(shader, 2, tail, 3);
    ck_assert(test_dispatch(shader, 1));
    const Packed expected = {
        {197, 20, 7}, -3, {{half(300), half(-12), half(1.5)}, {half(0.5), half(-4), half(100)}}, -200};
    ck_assert_mem_eq(&stored, &expected, sizeof stored);
    ck_assert_mem_eq(tail, ((uint8_t[]){1, 5, 6, 4}), sizeof tail);
    test_shader_free(shader);
}

START_TEST(narrow_constants_are_specialized) {
    TestSpirv spirv = test_compile_glsl(
        VK_SHADER_STAGE_COMPUTE_BIT,
        HEAD "layout(constant_id = 0) const int8_t A = int8_t(1); layout(constant_id = 1) const float16_t B = 1.0hf;"
             "layout(constant_id = 2) const int16_t C = -7s; const int16_t D = int16_t(A) * C;"
             "layout(binding = 0) buffer O { int d; float b; }; void main() { d = D; b = B; }",
        false);
    const uint8_t data[] = {0xfe, 0x00, 0xc1, 0x55};
    const VkSpecializationInfo given = {2, (VkSpecializationMapEntry[]){{0, 0, 1}, {1, 1, 2}}, sizeof data, data};
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_COMPUTE_BIT, spirv, vrs_isa_best());
    info.specialization = &given;
    TestShader *shader = test_shader_from_info(&info);
    uint32_t words[2];
    test_set_buffer(shader, 0, words, sizeof words);
    ck_assert(test_dispatch(shader, 1));
    ck_assert_uint_eq(words[0], 14);
    ck_assert_float_eq(single(words[1]), -2.5f);
    test_shader_free(shader);
    free(spirv.words);
}

/* ---- Between lanes and stages ---- */

START_TEST(narrow_scans_wrap_and_start_from_their_own_identity) {
    TestShader *shader = test_shader(
        VK_SHADER_STAGE_COMPUTE_BIT,
        HEAD "layout(local_size_x = 16) in; layout(binding = 0) buffer O { ivec4 o[]; };"
             "void main() { int n = int(gl_LocalInvocationIndex); o[n] = ivec4(subgroupExclusiveMin(int16_t(5 - n)),"
             "  subgroupExclusiveMax(int8_t(n - 5)), subgroupInclusiveAdd(uint8_t(100)), subgroupAdd(float16_t(n))); }",
        false);
    int32_t results[16][4];
    test_set_buffer(shader, 0, results, sizeof results);
    ck_assert(test_dispatch(shader, 1));
    for (int n = 0; n < 16; n++)
        ck_assert_mem_eq(results[n],
                         ((int32_t[]){n ? 6 - n : INT16_MAX, n ? n - 6 : INT8_MIN, 100 * (n + 1) % 256, 120}),
                         sizeof *results);
    test_shader_free(shader);
}

/* Slots have 32 bits: a 16-bit input is converted from them, and an output to them. */
START_TEST(narrow_inputs_and_outputs_take_a_component_each) {
    TestShader *shader = test_shader(VK_SHADER_STAGE_FRAGMENT_BIT,
                                     HEAD "layout(location = 0) in f16vec2 h; layout(location = 1) flat in int16_t i;"
                                          "layout(location = 0) out f16vec2 o; layout(location = 1) out int16_t s;"
                                          "layout(location = 2) out uint16_t u;"
                                          "void main() { o = h.yx; s = i / 2s; u = uint16_t(i); }",
                                     false);
    test_input(shader, 0, 0)->f[0] = 0.1f;
    test_input(shader, 1, 0)->f[0] = 2049;
    test_input(shader, 4, 0)->i[0] = -6;
    ck_assert(test_run(shader, 1));
    ck_assert_float_eq(test_output(shader, 0)->f[0], 2048);
    ck_assert_float_eq(test_output(shader, 1)->f[0], from_half(half(0.1)));
    ck_assert_int_eq(test_output(shader, 4)->i[0], -3);
    ck_assert_uint_eq(test_output(shader, 8)->u[0], 65530);
    test_shader_free(shader);
}

/* ---- What glslang does not write ---- */

START_TEST(rounding_modes_carries_and_dot_products_have_their_width) {
    TestSpirv spirv = test_assemble(
        "OpCapability Shader OpCapability Float16 OpCapability Int16 OpCapability Int8 OpCapability DotProduct "
        "OpCapability DotProductInputAll OpCapability StorageBuffer16BitAccess OpMemoryModel Logical GLSL450 "
        "OpEntryPoint GLCompute %main \"main\" %out OpExecutionMode %main LocalSize 1 1 1 "
        "OpDecorate %words ArrayStride 2 OpMemberDecorate %block 0 Offset 0 OpDecorate %block Block "
        "OpDecorate %out DescriptorSet 0 OpDecorate %out Binding 0 "
        "OpDecorate %h0 FPRoundingMode RTZ OpDecorate %h1 FPRoundingMode RTZ OpDecorate %h2 FPRoundingMode RTE "
        "%void = OpTypeVoid %fn = OpTypeFunction %void %u32 = OpTypeInt 32 0 %u16 = OpTypeInt 16 0 %u8 = OpTypeInt 8 0 "
        "%f32 = OpTypeFloat 32 %f16 = OpTypeFloat 16 %u8x2 = OpTypeVector %u8 2 %pair = OpTypeStruct %u16 %u16 "
        "%count = OpConstant %u32 9 %zero = OpConstant %u32 0 %words = OpTypeArray %u16 %count "
        "%block = OpTypeStruct %words %to_block = OpTypePointer StorageBuffer %block "
        "%to_words = OpTypePointer StorageBuffer %words %out = OpVariable %to_block StorageBuffer "
        "%odd = OpConstant %f32 -2051 %huge = OpConstant %f32 1e9 %a = OpConstant %u16 0xfffe %b = OpConstant %u16 3 "
        "%low = OpConstant %u16 0x8001 %p = OpConstant %u8 0x80 %q = OpConstant %u8 0x7f "
        "%pp = OpConstantComposite %u8x2 %p %p %qq = OpConstantComposite %u8x2 %q %q "
        "%main = OpFunction %void None %fn %entry = OpLabel "
        "%h0 = OpFConvert %f16 %odd %h1 = OpFConvert %f16 %huge %h2 = OpFConvert %f16 %odd "
        "%r0 = OpBitcast %u16 %h0 %r1 = OpBitcast %u16 %h1 %r2 = OpBitcast %u16 %h2 "
        "%sum = OpIAddCarry %pair %a %b %r3 = OpCompositeExtract %u16 %sum 1 "
        "%less = OpISubBorrow %pair %b %a %r4 = OpCompositeExtract %u16 %less 1 "
        "%unsigned = OpUMulExtended %pair %a %b %r5 = OpCompositeExtract %u16 %unsigned 1 "
        "%signed = OpSMulExtended %pair %a %b %r6 = OpCompositeExtract %u16 %signed 1 "
        "%r7 = OpSDot %u16 %pp %qq %r8 = OpSDotAccSat %u16 %pp %qq %low "
        "%all = OpCompositeConstruct %words %r0 %r1 %r2 %r3 %r4 %r5 %r6 %r7 %r8 "
        "%at = OpAccessChain %to_words %out %zero OpStore %at %all OpReturn OpFunctionEnd");
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_COMPUTE_BIT, spirv, vrs_isa_best());
    TestShader *shader = test_shader_from_info(&info);
    const uint16_t expected[] = {half(-2050), half(65504), half(-2052), 1, 1, 2, 0xffff, (uint16_t)(-2 * 128 * 127),
                                 0x8000};
    uint16_t results[VRS_COUNT(expected)];
    test_set_buffer(shader, 0, results, sizeof results);
    ck_assert(test_dispatch(shader, 1));
    ck_assert_mem_eq(results, expected, sizeof results);
    test_shader_free(shader);
    free(spirv.words);
}

/* The block gets all its decorations through groups. */
START_TEST(counts_have_any_width_and_decorations_come_in_groups) {
    TestSpirv spirv = test_assemble(
        "OpCapability Shader OpCapability Int64 OpCapability Int16 OpCapability Int8 OpMemoryModel Logical GLSL450 "
        "OpEntryPoint GLCompute %main \"main\" %out OpExecutionMode %main LocalSize 1 1 1 "
        "OpDecorate %place DescriptorSet 0 OpDecorate %place Binding 1 %place = OpDecorationGroup "
        "OpDecorate %stride ArrayStride 8 %stride = OpDecorationGroup OpDecorate %block Block "
        "OpDecorate %offset Offset 8 %offset = OpDecorationGroup "
        "OpGroupDecorate %place %out OpGroupDecorate %stride %pairs OpGroupMemberDecorate %offset %block 0 "
        "%void = OpTypeVoid %fn = OpTypeFunction %void %u64 = OpTypeInt 64 0 %u32 = OpTypeInt 32 0 "
        "%u16 = OpTypeInt 16 0 %u8 = OpTypeInt 8 0 %pair = OpTypeVector %u32 2 %u64x2 = OpTypeVector %u64 2 "
        "%u16x2 = OpTypeVector %u16 2 %five = OpConstant %u32 5 %zero = OpConstant %u32 0 "
        "%pairs = OpTypeArray %pair %five %block = OpTypeStruct %pairs %to_block = OpTypePointer StorageBuffer %block "
        "%to_pairs = OpTypePointer StorageBuffer %pairs %out = OpVariable %to_block StorageBuffer "
        "%a = OpConstant %u32 0x12345678 %b = OpConstant %u32 0x8000ff80 %base = OpConstantComposite %pair %a %b "
        "%four = OpConstant %u64 4 %nine = OpConstant %u64 9 %shifts = OpConstantComposite %u64x2 %four %nine "
        "%eight = OpConstant %u8 8 "
        "%main = OpFunction %void None %fn %entry = OpLabel "
        "%r0 = OpShiftLeftLogical %pair %base %shifts %halves = OpUConvert %u16x2 %base "
        "%shifted = OpShiftRightArithmetic %u16x2 %halves %shifts %r1 = OpUConvert %pair %shifted "
        "%r2 = OpBitFieldSExtract %pair %base %four %eight %r3 = OpBitFieldInsert %pair %base %r1 %eight %four "
        "%counts = OpBitCount %u64x2 %base %r4 = OpUConvert %pair %counts "
        "%all = OpCompositeConstruct %pairs %r0 %r1 %r2 %r3 %r4 "
        "%at = OpAccessChain %to_pairs %out %zero OpStore %at %all OpReturn OpFunctionEnd");
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_COMPUTE_BIT, spirv, vrs_isa_best());
    TestShader *shader = test_shader_from_info(&info);
    const uint32_t expected[][2] = {
        {0, 0}, {0x23456780, 0x01ff0000}, {0x0567, 0xffff}, {0x67, 0xfffffff8}, {0x12345778, 0x8000ff80}, {13, 10}};
    uint32_t results[VRS_COUNT(expected)][2] = {0};
    test_set_buffer(shader, 1, results, sizeof results);
    ck_assert(test_dispatch(shader, 1));
    ck_assert_mem_eq(results, expected, sizeof results);
    test_shader_free(shader);
    free(spirv.words);
}

START_TEST(carries_products_and_exponents_may_have_64_bits) {
    TestSpirv spirv = test_assemble(
        "OpCapability Shader OpCapability Int64 %glsl = OpExtInstImport \"GLSL.std.450\" OpMemoryModel Logical GLSL450 "
        "OpEntryPoint GLCompute %main \"main\" %out OpExecutionMode %main LocalSize 1 1 1 "
        "OpDecorate %pairs ArrayStride 16 OpMemberDecorate %block 0 Offset 0 OpDecorate %block Block "
        "OpMemberDecorate %pair 0 Offset 0 OpMemberDecorate %pair 1 Offset 8 "
        "OpDecorate %out DescriptorSet 0 OpDecorate %out Binding 0 "
        "%void = OpTypeVoid %fn = OpTypeFunction %void %u64 = OpTypeInt 64 0 %u32 = OpTypeInt 32 0 "
        "%f32 = OpTypeFloat 32 %pair = OpTypeStruct %u64 %u64 %five = OpConstant %u32 5 %zero = OpConstant %u32 0 "
        "%pairs = OpTypeArray %pair %five %block = OpTypeStruct %pairs %to_block = OpTypePointer StorageBuffer %block "
        "%to_pairs = OpTypePointer StorageBuffer %pairs %out = OpVariable %to_block StorageBuffer "
        "%far_below = OpConstant %u64 0xffffffff00000003 %one = OpConstant %f32 1 "
        "%main = OpFunction %void None %fn %entry = OpLabel "
        "%at = OpAccessChain %to_pairs %out %zero %given = OpLoad %pairs %at "
        "%a = OpCompositeExtract %u64 %given 0 0 %b = OpCompositeExtract %u64 %given 0 1 "
        "%r0 = OpIAddCarry %pair %a %b %r1 = OpISubBorrow %pair %a %b "
        "%r2 = OpUMulExtended %pair %a %b %r3 = OpSMulExtended %pair %a %b "
        "%tiny = OpExtInst %f32 %glsl Ldexp %one %far_below %bits = OpBitcast %u32 %tiny %wide = OpUConvert %u64 %bits "
        "%r4 = OpCompositeConstruct %pair %wide %wide %all = OpCompositeConstruct %pairs %r0 %r1 %r2 %r3 %r4 "
        "OpStore %at %all OpReturn OpFunctionEnd");
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_COMPUTE_BIT, spirv, vrs_isa_best());
    TestShader *shader = test_shader_from_info(&info);
    const uint64_t values[] = {0, 1, UINT32_MAX, 0x7edcba98f6543210, INT64_MIN, 0xfedcba9886543210, UINT64_MAX};
    for (size_t n = 0; n < VRS_COUNT(values) * VRS_COUNT(values); n++) {
        const uint64_t a = values[n % VRS_COUNT(values)], b = values[n / VRS_COUNT(values)];
        const uint64_t expected[][2] = {{a + b, a + b < a},
                                        {a - b, a < b},
                                        {a * b, (unsigned __int128)a * b >> 64},
                                        {a * b, (__int128)(int64_t)a * (int64_t)b >> 64},
                                        {0, 0}};
        uint64_t results[VRS_COUNT(expected)][2] = {{a, b}};
        test_set_buffer(shader, 0, results, sizeof results);
        ck_assert(test_dispatch(shader, 1));
        ck_assert_mem_eq(results, expected, sizeof results);
    }
    test_shader_free(shader);
    free(spirv.words);
}

START_TEST(a_constant_nan_keeps_its_bits_and_pointers_subtract_by_their_array) {
    TestSpirv spirv = test_assemble(
        "OpCapability Shader OpCapability Float16 OpCapability Int16 OpCapability StorageBuffer16BitAccess "
        "OpCapability VariablePointersStorageBuffer OpMemoryModel Logical GLSL450 "
        "OpEntryPoint GLCompute %main \"main\" %out OpExecutionMode %main LocalSize 1 1 1 "
        "OpDecorate %halves ArrayStride 6 OpDecorate %block Block OpMemberDecorate %block 0 Offset 0 "
        "OpMemberDecorate %block 1 Offset 2 OpDecorate %out DescriptorSet 0 OpDecorate %out Binding 0 "
        "%void = OpTypeVoid %fn = OpTypeFunction %void %u32 = OpTypeInt 32 0 %u16 = OpTypeInt 16 0 %f16 = OpTypeFloat 16 "
        "%zero = OpConstant %u32 0 %one = OpConstant %u32 1 %three = OpConstant %u32 3 %nan = OpConstant %f16 -0x1.b7p+16 "
        "%halves = OpTypeRuntimeArray %f16 %block = OpTypeStruct %u16 %halves "
        "%to_block = OpTypePointer StorageBuffer %block %to_u16 = OpTypePointer StorageBuffer %u16 "
        "%to_f16 = OpTypePointer StorageBuffer %f16 %out = OpVariable %to_block StorageBuffer "
        "%main = OpFunction %void None %fn %entry = OpLabel "
        "%first = OpAccessChain %to_f16 %out %one %zero %fourth = OpAccessChain %to_f16 %out %one %three "
        "%distance = OpPtrDiff %u16 %first %fourth %at = OpAccessChain %to_u16 %out %zero "
        "OpStore %at %distance OpStore %first %nan OpReturn OpFunctionEnd");
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_COMPUTE_BIT, spirv, vrs_isa_best());
    TestShader *shader = test_shader_from_info(&info);
    uint16_t results[12] = {0};
    test_set_buffer(shader, 0, results, sizeof results);
    ck_assert(test_dispatch(shader, 1));
    ck_assert_uint_eq(results[0], (uint16_t)-3);
    ck_assert_uint_eq(results[1], 0xfedc);
    test_shader_free(shader);
    free(spirv.words);
}

void add_narrow_tests(TCase *tests) {
    tcase_add_test(tests, narrow_operations_are_exact_or_correctly_rounded);
    tcase_add_test(tests, half_functions_are_as_precise_as_vulkan_requires);
    tcase_add_loop_test(tests, narrow_values_are_read_from_every_memory_and_stored_alone, 0, 2);
    tcase_add_test(tests, narrow_constants_are_specialized);
    tcase_add_test(tests, narrow_scans_wrap_and_start_from_their_own_identity);
    tcase_add_test(tests, narrow_inputs_and_outputs_take_a_component_each);
    tcase_add_test(tests, rounding_modes_carries_and_dot_products_have_their_width);
    tcase_add_test(tests, counts_have_any_width_and_decorations_come_in_groups);
    tcase_add_test(tests, carries_products_and_exponents_may_have_64_bits);
    tcase_add_test(tests, a_constant_nan_keeps_its_bits_and_pointers_subtract_by_their_array);
}
