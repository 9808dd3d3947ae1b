/* Operations against C and libm, in double precision where they round. */
#include "base/util.h"
#include "harness.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 1024, SOURCE_BYTES = 16384 };

typedef union Word {
    uint32_t u;
    int32_t i;
    float f;
} Word;

/* Each expression has three operands of its own in each sample, and gives one word. */
typedef struct Table {
    const char *const *expressions;
    size_t count;
    Word (*operands)[SAMPLES][3];
} Table;

static void run_table(const Table *table, void (*check)(const void *output, const void *table)) {
    char *source = malloc(SOURCE_BYTES);
    int length = snprintf(source, SOURCE_BYTES,
                          "#version 450\n#extension GL_ARB_gpu_shader_int64 : require\nlayout(local_size_x = %d) in;\n"
                          "layout(binding = 0) buffer In { uint operands[]; };\n"
                          "layout(binding = 1) buffer Out { uint results[]; };\n"
                          "uint bits(float x) { return floatBitsToUint(x); } uint bits(uint x) { return x; }\n"
                          "uint bits(int x) { return uint(x); } uint bits(bool x) { return x ? 1 : 0; }\n"
                          "uint bits(uint64_t x) { return uint(x) ^ uint(x >> 32) * 3; }\n"
                          "uint bits(int64_t x) { return bits(uint64_t(x)); }\n"
                          "#define ROW(k, e) { uint at = k * %d + gl_LocalInvocationIndex, spare;"
                          "uint a = operands[3 * at], b = operands[3 * at + 1], c = operands[3 * at + 2];"
                          "int i = int(a), j = int(b), exponent; float whole;"
                          "float x = uintBitsToFloat(a), y = uintBitsToFloat(b), z = uintBitsToFloat(c);"
                          "uint64_t A = uint64_t(a) << 32 | c, B = (uint64_t(b) << 32 | a) >> (c & 63);"
                          "results[at] = bits(e); }\nvoid main() {\n",
                          SAMPLES, SAMPLES);
    for (size_t n = 0; n < table->count; n++)
        length += snprintf(source + length, SOURCE_BYTES - length, "ROW(%zu, (%s))\n", n, table->expressions[n]);
    snprintf(source + length, SOURCE_BYTES - length, "}");
    test_compute_everywhere(source, table->operands, table->count * sizeof *table->operands,
                            table->count * SAMPLES * sizeof(Word), check, table);
    free(source);
}

static Word extreme_word(uint64_t *seed) {
    static const uint32_t extremes[] = {0,          1,          2,          31,         32,         0x007fffff,
                                        0x00800000, 0x3f000000, 0x3f800000, 0xbf800000, 0x4f000000, 0x4f800000,
                                        0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fffffff, 0x80000000, 0xcf000000,
                                        0xff800000, 0xffc00000, 0xfffffffe, 0xffffffff};
    uint32_t choice = test_random(seed) % 4, bits = test_random(seed);
    if (choice == 0)
        return (Word){.f = test_random_between(seed, -300, 300)};
    return (Word){choice == 1 ? extremes[bits % VRS_COUNT(extremes)] : choice == 2 ? bits >> bits % 32 : bits};
}

static Table extreme_table(const char *const *expressions, size_t count) {
    uint64_t seed = 1;
    Table table = {expressions, count, malloc(count * sizeof *table.operands)};
    ck_assert_ptr_nonnull(table.operands);
    for (size_t n = 0; n < count * SAMPLES * 3; n++)
        table.operands[n / 3 / SAMPLES][n / 3 % SAMPLES][n % 3] = extreme_word(&seed);
    return table;
}

/* ---- Exact results ---- */

static uint32_t real(float value) {
    return isnan(value) ? 0x7fc00000 : (Word){.f = value}.u;
}

static uint32_t wide(uint64_t value) {
    return (uint32_t)value ^ (uint32_t)(value >> 32) * 3;
}

static int32_t top_bit(uint32_t value) {
    return value ? 31 - __builtin_clz(value) : -1;
}

static uint32_t reversed(uint32_t value) {
    uint32_t result = 0;
    for (int n = 0; n < 32; n++)
        result |= (value >> n & 1) << (31 - n);
    return result;
}

static int64_t saturated(float value, double low, double high) {
    return isnan(value) ? 0 : (int64_t)fmin(fmax(value, low), high);
}

static int64_t floored_modulo(int64_t a, int64_t b) {
    return a % b && (a % b < 0) != (b < 0) ? a % b + b : a % b;
}

/* X(GLSL, C). Division by zero, long shifts and conversions out of range are as docs/shaders.md defines them. */
#define EXACT_CASES(X)                                                                                                 \
    X("a + b * c - 7", a + b * c - 7)                                                                                  \
    X("a / b", b ? a / b : UINT32_MAX)                                                                                 \
    X("a % b + a / 16 + a % 10", (b ? a % b : a) + a / 16 + a % 10)                                                    \
    X("i / (j | 1)", (int64_t)i / (j | 1))                                                                             \
    X("i % (j | 1) ^ i % 8", floored_modulo(i, j | 1) ^ floored_modulo(i, 8))                                          \
    X("a << b ^ a >> c ^ i >> j", a << b % 32 ^ a >> c % 32 ^ i >> b % 32)                                             \
    X("uint(a < b) | uint(i <= j) << 1 | uint(a >= c) << 2", (a < b) | (i <= j) << 1 | (a >= c) << 2)                  \
    X("min(a, b) ^ max(i, j) ^ abs(i)", VRS_MIN(a, b) ^ VRS_MAX(i, j) ^ (i < 0 ? -a : a))                              \
    X("sign(i) + clamp(i, -5, 9)", (i > 0) - (i < 0) + VRS_CLAMP(i, -5, 9))                                            \
    X("bitCount(a) + 64 * findLSB(b)", __builtin_popcount(a) + 64 * (__builtin_ffs(j) - 1))                            \
    X("findMSB(a) + 64 * findMSB(j)", top_bit(a) + 64 * top_bit(j < 0 ? ~b : b))                                       \
    X("bitfieldReverse(a)", reversed(a))                                                                               \
    X("bitfieldExtract(a, j & 15, int(c % 17))", a >> (j & 15) & ((1u << c % 17) - 1))                                 \
    X("bitfieldExtract(i, 3, 9) + bitfieldExtract(j, 0, 32)", ((int32_t)(a << 20) >> 23) + b)                          \
    X("bitfieldInsert(a, b, 4, 8)", (a & ~0xff0u) | (b << 4 & 0xff0))                                                  \
    X("umulExtended(a, b, spare, c), spare", (uint64_t)a *b >> 32)                                                     \
    X("imulExtended(i, j, exponent, i), exponent", (int64_t)i *j >> 32)                                                \
    X("uaddCarry(a, b, spare), spare", (a + (uint64_t)b) >> 32)                                                        \
    X("usubBorrow(a, b, spare), spare", a < b)                                                                         \
    X("int(x)", saturated(x, INT32_MIN, INT32_MAX))                                                                    \
    X("uint(x)", saturated(x, 0, UINT32_MAX))                                                                          \
    X("float(a)", real((float)a))                                                                                      \
    X("float(i)", real((float)i))                                                                                      \
    X("x / y", real(x / y))                                                                                            \
    X("x * y + z", real(fmaf(x, y, z)))                                                                                \
    X("sqrt(x)", real(sqrtf(x)))                                                                                       \
    X("floor(x)", real(floorf(x)))                                                                                     \
    X("ceil(x)", real(ceilf(x)))                                                                                       \
    X("trunc(x)", real(truncf(x)))                                                                                     \
    X("roundEven(x)", real(rintf(x)))                                                                                  \
    X("fract(x)", real(x - floorf(x)))                                                                                 \
    X("modf(x, whole)", real(modff(x, &(float){0})))                                                                   \
    X("abs(max(x, y))", real(fabsf(isnan(x) ? y : isnan(y) ? x : fmaxf(x, y))))                                        \
    X("clamp(x, 0.5, 2.0)", real(isnan(x) ? 0.5f : fminf(fmaxf(x, 0.5f), 2)))                                          \
    X("sign(x) + step(y, z)", real((float)((x > 0) - (x < 0) + !(z < y))))                                             \
    X("uint(x < y) | uint(x >= z) << 1 | uint(x != y) << 2", (x < y) | (x >= z) << 1 | (x != y) << 2)                  \
    X("uint(isnan(x)) + 2 * uint(isinf(x))", !!isnan(x) + 2 * !!isinf(x))                                              \
    X("packUnorm4x8(vec4(0.2, -1, x, 0.5))", 0x80000033 | saturated(rintf(x * 255), 0, 255) << 16)                     \
    X("packSnorm2x16(vec2(x, -1))",                                                                                    \
      0x80010000 | (uint16_t)(isnan(x) ? -32767 : saturated(rintf(x * 32767), -32767, 32767)))                         \
    X("unpackSnorm4x8(a).z", real(fmaxf((float)(int8_t)(a >> 16) / 127, -1)))                                          \
    X("unpackUnorm2x16(a).y", real((float)(a >> 16) / 65535))                                                          \
    X("packHalf2x16(unpackHalf2x16(a & 0xbfffbfff))", a & 0xbfffbfff)                                                  \
    X("packHalf2x16(vec2(i % 1024 * 0.0 + 1.5, -65520.0))", 0xfc003e00)                                                \
    X("A * B - (A + B)", wide(A *B - (A + B)))                                                                         \
    X("A / (B | 1ul) ^ A % (B | 1ul)", wide(A / (B | 1) ^ A % (B | 1)))                                                \
    X("int64_t(A) / int64_t(B | 3ul)", wide(~(B | 3) ? (uint64_t)((int64_t)A / (int64_t)(B | 3)) : -A))                \
    X("A << (b & 63) ^ int64_t(A) >> (c & 63)", wide(A << (b & 63) ^ (int64_t)A >> (c & 63)))                          \
    X("uint(A < B) + 2 * uint(int64_t(A) >= int64_t(B))", (A < B) + 2 * ((int64_t)A >= (int64_t)B))                    \
    X("max(A, B) + int64_t(i)", wide(VRS_MAX(A, B) + i))                                                               \
    X("float(B)", real((float)B))                                                                                      \
    X("float(int64_t(A))", real((float)(int64_t)A))                                                                    \
    X("int64_t(clamp(x, -1e18, 1e18))", wide(isnan(x) ? (int64_t)-1e18f : saturated(x, -1e18f, 1e18f)))

#define EXPRESSION(glsl, ...) glsl,
#define EXACT_VALUE(glsl, expected) (uint32_t)(expected),

static void check_exact(const void *output, const void *context) {
    const Table *table = context;
    for (size_t at = 0; at < table->count * SAMPLES; at++) {
        const Word *operands = table->operands[at / SAMPLES][at % SAMPLES];
        uint32_t a = operands[0].u, b = operands[1].u, c = operands[2].u, got = ((const uint32_t *)output)[at];
        int32_t i = operands[0].i, j = operands[1].i;
        float x = operands[0].f, y = operands[1].f, z = operands[2].f;
        uint64_t A = (uint64_t)a << 32 | c, B = ((uint64_t)b << 32 | a) >> (c & 63);
        uint32_t expected = (const uint32_t[]){EXACT_CASES(EXACT_VALUE)}[at / SAMPLES];
        if (got != expected)
            ck_abort_msg("%s of %#x, %#x, %#x is %#x, not %#x", table->expressions[at / SAMPLES], a, b, c, got,
                         expected);
    }
}

START_TEST(exact_operations_agree_with_c) {
    static const char *const expressions[] = {EXACT_CASES(EXPRESSION)};
    Table table = extreme_table(expressions, VRS_COUNT(expressions));
    run_table(&table, check_exact);
    free(table.operands);
}
END_TEST

/* ---- Rounded results ---- */

static double smooth(double share) {
    share = fmin(fmax(share, 0), 1);
    return share * share * (3 - 2 * share);
}

static double refracted_x(double x, double y, double eta) {
    double cosine = 0.6 * x + 0.8 * y, k = 1 - eta * eta * (1 - cosine * cosine);
    return eta * x - (eta * cosine + sqrt(k)) * 0.6;
}

/* X(GLSL, C, low, high, relative, absolute): the operands' range, and the error allowed in units of 2^-23. Those of the
 * elementary functions are the figures in docs/shaders.md. */
#define ROUNDED_CASES(X)                                                                                               \
    X("exp2(x)", exp2(x), -125, 127.99, 1.5, 0)                                                                        \
    X("log2(x)", log2(x), 0.5, 2, 2, 0)                                                                                \
    X("log2(x)", log2(x), 0, 1e30, 2, 0)                                                                               \
    X("sin(x)", sin(x), -10000, 10000, 0, 1.5)                                                                         \
    X("cos(x)", cos(x), -10000, 10000, 0, 1.5)                                                                         \
    X("sin(x)", sin(x), -1e-3, 1e-3, 1, 0)                                                                             \
    X("atan(x, y)", atan2(x, y), -10, 10, 3, 0)                                                                        \
    X("inversesqrt(x)", 1 / sqrt(x), 0, 1000, 1.5, 0)                                                                  \
    X("tan(x)", tan(x), -1.5, 1.5, 8, 0)                                                                               \
    X("asin(x)", asin(x), -1, 1, 4, 0)                                                                                 \
    X("acos(x)", acos(x), -1, 1, 4, 0)                                                                                 \
    X("atan(x)", atan(x), -50, 50, 3, 0)                                                                               \
    X("exp(x)", exp(x), -10, 10, 12, 0)                                                                                \
    X("log(x)", log(x), 0, 100, 3, 0)                                                                                  \
    X("pow(x, y)", pow(x, y), 0.1, 4, 12, 0)                                                                           \
    X("pow(x, 13.0)", pow(x, 13), 0.1, 4, 8, 0)                                                                        \
    X("sinh(x) + cosh(y)", sinh(x) + cosh(y), 0, 5, 8, 0)                                                              \
    X("tanh(x)", tanh(x), -100, 100, 0, 2)                                                                             \
    X("asinh(x) + atanh(y / 9)", asinh(x) + atanh(y / 9), -8, 8, 0, 16)                                                \
    X("acosh(x)", acosh(x), 1.1, 50, 4, 0)                                                                             \
    X("degrees(x) + radians(y)", x * 180 / M_PI + y * M_PI / 180, 0, 9, 2, 0)                                          \
    X("mod(x, 0.75)", x - 0.75 * floor(x / 0.75), -9, 9, 0, 8)                                                         \
    X("mix(x, y, z)", x + (y - x) * z, 0, 1, 0, 2)                                                                     \
    X("smoothstep(0.2, 0.7, x)", smooth((x - 0.2) / 0.5), 0, 1, 0, 4)                                                  \
    X("ldexp(x, int(y))", ldexp(x, (int)y), -100, 100, 0, 0)                                                           \
    X("(whole = frexp(x, exponent), whole + exponent)", frexp(x, &(int){0}) + ilogb(x) + 1, 1, 1e6, 1, 0)              \
    X("distance(vec3(x, y, z), vec3(1))", hypot(hypot(x - 1, y - 1), z - 1), 2, 9, 2, 0)                               \
    X("normalize(vec3(x, y, z)).y", y / hypot(hypot(x, y), z), -9, 9, 3, 0)                                            \
    X("(vec3(x, y, 1) / z).y", y / z, -9, 9, 2, 0)                                                                     \
    X("cross(vec3(x, y, z), vec3(1, 2, 3)).y", z - 3 * x, -1, 1, 0, 3)                                                 \
    X("reflect(vec2(x, y), vec2(0.6, 0.8)).x", x - 1.2 * (0.6 * x + 0.8 * y), -1, 1, 0, 3)                             \
    X("refract(vec2(x, y), vec2(0.6, 0.8), z).x", refracted_x(x, y, z), 0, 0.7, 0, 4)                                  \
    X("faceforward(vec2(x, 1), vec2(y, 0), vec2(z, 1)).x", y *z < 0 ? x : -x, -1, 1, 0, 0)                             \
    X("(mat3x2(1, 2, x, 4, 5, y) * vec3(z, 1, 2)).y", 2 * z + 4 + 2 * y, 0, 1, 2, 0)                                   \
    X("(vec2(z, 1) * mat3x2(1, 2, x, 4, 5, y)).y", z *x + 4, 0, 1, 2, 0)                                               \
    X("(transpose(mat3x2(1, 2, x, 4, 5, y)) * mat2(z, 1, 2, 3))[0][2]", 5 * z + y, 0, 1, 2, 0)                         \
    X("outerProduct(vec3(1, 2, x), vec2(y, z))[1][2]", x *z, 0, 1, 1, 0)                                               \
    X("determinant(mat3(x, 1, 0, 2, y, 1, 0, 3, z))", x *(y * z - 3) - 2 * z, 4, 9, 4, 0)                              \
    X("inverse(mat4(x, 0, 0, 1, 0, y, 0, 0, 0, 0, z, 0, 2, 0, 0, 5))[3][0]", -2 / (5 * x - 2), 4, 9, 4, 0)

#define ROUNDED_VALUE(glsl, expected, ...) expected,
#define BOUNDS(glsl, expected, ...) {__VA_ARGS__},

static const char *const rounded_expressions[] = {ROUNDED_CASES(EXPRESSION)};
static const struct { double low, high, relative, absolute; } bounds[] = {ROUNDED_CASES(BOUNDS)};

static void check_rounded(const void *output, const void *context) {
    const Table *table = context;
    for (size_t at = 0; at < table->count * SAMPLES; at++) {
        size_t k = at / SAMPLES;
        const Word *operands = table->operands[k][at % SAMPLES];
        double x = operands[0].f, y = operands[1].f, z = operands[2].f, got = ((const float *)output)[at];
        double expected = (const double[]){ROUNDED_CASES(ROUNDED_VALUE)}[k];
        if (!(fabs(got - expected) <= (bounds[k].relative * fabs(expected) + bounds[k].absolute) * FLT_EPSILON))
            ck_abort_msg("%s of %.9g, %.9g, %.9g is %.9g, not %.9g", table->expressions[k], x, y, z, got, expected);
    }
}

START_TEST(rounded_operations_are_near_libm) {
    uint64_t seed = 2;
    Table table = extreme_table(rounded_expressions, VRS_COUNT(rounded_expressions));
    for (size_t n = 0; n < table.count * SAMPLES * 3; n++) {
        size_t k = n / 3 / SAMPLES;
        table.operands[k][n / 3 % SAMPLES][n % 3].f = test_random_between(&seed, bounds[k].low, bounds[k].high);
    }
    run_table(&table, check_rounded);
    free(table.operands);
}
END_TEST

static void check_nans(const void *output, const void *context) {
    for (size_t at = 0; at < ((const Table *)context)->count * SAMPLES; at++)
        if (((const uint32_t *)output)[at] != real(((const float *)output)[at]))
            ck_abort_msg("%s gives an unusual NaN", rounded_expressions[at / SAMPLES]);
}

START_TEST(extreme_operands_give_the_same_bits_everywhere) {
    Table table = extreme_table(rounded_expressions, VRS_COUNT(rounded_expressions));
    run_table(&table, check_nans);
    free(table.operands);
}
END_TEST

static void check_special_values(const void *output, const void *context) {
    const float expected[] = {-INFINITY, INFINITY, 0, 0, INFINITY, 8, 0, 1, 0x1p-24f, 0};
    ck_assert_mem_eq(output, expected, sizeof expected);
}

/* 1 + 2^-12 squared is 1 + 2^-11 + 2^-24, of which a rounded product loses the last term. */
START_TEST(special_values_and_no_contraction) {
    float inputs[] = {0, INFINITY, 1, 3, 1 + 0x1p-12f, 1 + 0x1p-11f};
    test_compute_everywhere("#version 450\nlayout(binding = 0) buffer In { float zero, inf, one, three, x, y; };"
                            "layout(binding = 1) buffer Out { float r[10]; };"
                            "void main() { precise float exact = x * x - y;"
                            "r = float[](log2(zero), log2(inf), log2(one), exp2(-inf), exp2(inf), exp2(three),"
                            "pow(zero, 2.2), cos(zero), x * x - y, exact); }",
                            inputs, sizeof inputs, 10 * sizeof(float), check_special_values, NULL);
}
END_TEST

void add_arithmetic_tests(TCase *tests) {
    tcase_add_test(tests, exact_operations_agree_with_c);
    tcase_add_test(tests, rounded_operations_are_near_libm);
    tcase_add_test(tests, extreme_operands_give_the_same_bits_everywhere);
    tcase_add_test(tests, special_values_and_no_contraction);
}
