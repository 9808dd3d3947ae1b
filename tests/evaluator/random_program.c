/* Every loop of these programs ends, but any arithmetic may overflow, divide by zero or give NaN, and any index may be
 * out of range. */
#include "random_program.h"

#include "base/util.h"
#include "grammar.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>

// clang-format off
static const Rule rules[] = {
    /* Floats */
    {'F', "f[$4]", LEAF}, {'F', "f[$4]", LEAF}, {'F', "f[$4]", LEAF}, {'F', "v[$2][$3]", LEAF}, {'F', "U.f[$4][$4]", LEAF},
    {'F', "P.f", LEAF}, {'F', "$9.$9", LEAF}, {'F', "(-0.$9$9$9)", LEAF}, {'F', "$3.0", LEAF},
    {'F', "($F + $F)"}, {'F', "($F - $F)"}, {'F', "($F * $F)"}, {'F', "($F / $F)"}, {'F', "($F * $F + $F)"},
    {'F', "($F * $F - $F)"}, {'F', "($F - $F * $F)"}, {'F', "(-$F)"}, {'F', "abs($F)"}, {'F', "min($F, $F)"},
    {'F', "max($F, $F)"}, {'F', "clamp($F, $F, $F)"}, {'F', "clamp($F, -0.$9, $3.5)"}, {'F', "sqrt(abs($F))"},
    {'F', "inversesqrt($F)"}, {'F', "floor($F)"}, {'F', "ceil($F)"}, {'F', "fract($F)"}, {'F', "round($F)"},
    {'F', "trunc($F)"}, {'F', "sign($F)"}, {'F', "exp2($F)"}, {'F', "log2(abs($F))"}, {'F', "pow($F, $F)"},
    {'F', "sin($F)"}, {'F', "cos($F)"}, {'F', "atan($F, $F)"}, {'F', "tanh($F)"}, {'F', "asin($F)"}, {'F', "mod($F, $F)"},
    {'F', "mix($F, $F, $F)"}, {'F', "smoothstep($F, $F, $F)"}, {'F', "ldexp($F, int($U) >> 24)"}, {'F', "($B ? $F : $F)"},
    {'F', "float($U)"}, {'F', "float(int($U))"}, {'F', "float($H)"}, {'F', "float($H)"}, {'F', "float(int64_t($W))"},
    {'F', "uintBitsToFloat($U)"}, {'F', "unpackHalf2x16($U)[$2]"}, {'F', "dot($V, $V)"}, {'F', "length($V)"},
    {'F', "$V[$I % 4]"}, {'F', "many[$I % 13]"}, {'F', "table[$I % 7]"}, {'F', "U.f[$I % 5][$4]"}, {'F', "B.f[$I % 70]"},
    {'F', "dFdx($F)", QUADS}, {'F', "dFdyFine($F)", QUADS}, {'F', "dFdxFine($F)", QUADS}, {'F', "fwidth($F)", QUADS},
    {'F', "dFdy($F)", QUADS}, {'F', "fwidthFine($F)", QUADS}, {'F', "subgroupQuadBroadcast($F, $4)", QUADS | SUBGROUPS},
    {'F', "interpolateAtOffset(a, $V.xy)[$4]", FRAGMENT}, {'F', "subgroupQuadSwapDiagonal($F)", QUADS | SUBGROUPS},
    {'F', "subgroupAdd($F)", SUBGROUPS}, {'F', "subgroupExclusiveMin($F)", SUBGROUPS},
    {'F', "subgroupShuffle($F, $U)", SUBGROUPS}, {'F', "textureLod(shadow, $V, 0)", IMAGES},
    {'F', "textureQueryLod(flat2d[0], $V.xy)[$2]", IMAGES | QUADS}, {'F', "helper($F, $U)", IN_MAIN},
    /* Vectors */
    {'V', "v[$2]", LEAF}, {'V', "v[$2].zxy", LEAF}, {'V', "U.f[$4].xyz", LEAF},
    {'V', "vec3($F, $F, $F)"}, {'V', "($V * $F)"}, {'V', "($V / $F)"}, {'V', "($V * $V + $V)"}, {'V', "normalize($V)"},
    {'V', "cross($V, $V)"}, {'V', "reflect($V, $V)"}, {'V', "(U.m * $V)"}, {'V', "vec3(normalize(f16vec3($V)))"},
    {'V', "texture(flat2d[$2], $V.xy).rgb", IMAGES | QUADS}, {'V', "texture(cube, $V, $F).gba", IMAGES | QUADS},
    {'V', "textureLod(flat2d[nonuniformEXT($I % 3)], $V.xy, $F).rgb", IMAGES},
    {'V', "textureGrad(flat2d[1], $V.xy, $V.xy, $V.xy).rgb", IMAGES},
    {'V', "textureGatherOffset(flat2d[0], $V.xy, ivec2($3, -$3), $4).xyw", IMAGES},
    {'V', "texelFetch(flat2d[0], ivec2($U % 9, $U % 9), $2).rgb", IMAGES},
    /* Halves */
    {'H', "h[$2]", LEAF}, {'H', "h[$2]", LEAF}, {'H', "$4.$9hf", LEAF}, {'H', "B.h[$8]", LEAF},
    {'H', "float16_t($F)"}, {'H', "($H + $H)"}, {'H', "($H * $H)"}, {'H', "($H * $H - $H)"}, {'H', "($H / $H)"},
    {'H', "sqrt($H)"}, {'H', "pow($H, $H)"}, {'H', "sin($H)"}, {'H', "cos($H)"}, {'H', "atan($H, $H)"},
    {'H', "max(-$H, $H)"}, {'H', "fract($H)"}, {'H', "mix($H, $H, $H)"}, {'H', "($B ? $H : $H)"},
    {'H', "float16_t(int16_t($U))"}, {'H', "unpackFloat2x16($U)[$2]"}, {'H', "B.h[$I % 9]"},
    /* Unsigned integers */
    {'U', "u[$4]", LEAF}, {'U', "u[$4]", LEAF}, {'U', "u[$4]", LEAF}, {'U', "i", LEAF}, {'U', "U.u[$4]", LEAF},
    {'U', "P.u", LEAF}, {'U', "$9u", LEAF}, {'U', "0x$9$9$9$9$9$9$9$9u", LEAF},
    {'U', "($U + $U)"}, {'U', "($U - $U)"}, {'U', "($U * $U)"}, {'U', "($U / $U)"}, {'U', "($U % (u[$4] >> $9))"},
    {'U', "uint(int($U) / int(u[$4]))"}, {'U', "($U & $U)"}, {'U', "($U | $U)"}, {'U', "($U ^ $U)"}, {'U', "(~$U)"},
    {'U', "($U << (u[$4] & 63))"}, {'U', "($U >> $9)"}, {'U', "uint(int($U) >> (u[$4] & 31))"}, {'U', "min($U, $U)"},
    {'U', "max($U, $U)"}, {'U', "uint(clamp(int($U), int(u[$4]), int($U)))"}, {'U', "uint(bitCount($U))"},
    {'U', "uint(findMSB($U))"}, {'U', "bitfieldReverse($U)"}, {'U', "uint($F)"}, {'U', "uint(int($F * 99))"},
    {'U', "floatBitsToUint($F)"}, {'U', "packHalf2x16($V.xy)"}, {'U', "packUnorm4x8($V.xyzx)"},
    {'U', "uint(float16BitsToUint16($H))"}, {'U', "uint(int8_t($U) / int8_t(u[$4]))"},
    {'U', "uint(uint16_t($U) * uint16_t($U))"}, {'U', "uint($W >> 16)"}, {'U', "($B ? $U : $U)"}, {'U', "B.u[$I % 70]"},
    {'U', "uint(B.bytes[$I % 11])"}, {'U', "uint(B.rest.length())"}, {'U', "uint(textureSize(flat2d[0], int($U % 4)).y)", IMAGES},
    {'U', "uint(textureQueryLevels(cube))", IMAGES}, {'U', "subgroupBallot($B).x", SUBGROUPS},
    {'U', "subgroupInclusiveAdd($U)", SUBGROUPS}, {'U', "subgroupClusteredMax($U, 4)", SUBGROUPS},
    {'U', "subgroupBroadcastFirst($U)", SUBGROUPS}, {'U', "atomicAdd(B.u[$I % 64], $U)", STORES},
    {'U', "atomicCompSwap(B.u[$4], $U, $U)", STORES}, {'U', "imageAtomicMax(counts, ivec2($U % 9, $2), $U)", STORES | IMAGES},
    {'U', "common_words[$I % 40]", COMPUTE | STORES}, {'U', "atomicXor(common_words[$I % 32], $U)", COMPUTE | STORES},
    /* Indices, which glslang must not find constant */
    {'I', "u[$4]", LEAF}, {'I', "(i + U.u[$4])", LEAF}, {'I', "(u[$4] + $U)"}, {'I', "(P.u + $U)"},
    /* 64 bits */
    {'W', "pack64(uvec2(u[$4], u[$4]))", LEAF}, {'W', "uint64_t(u[$4])", LEAF}, {'W', "($W * $W)"}, {'W', "($W / $W)"},
    {'W', "($W - $W)"}, {'W', "uint64_t($F)"},
    /* Booleans */
    {'B', "((u[$4] >> $9 & 1) == 0)", LEAF}, {'B', "(f[$4] < 0.$9)", LEAF}, {'B', "(U.u[$4] > $4)", LEAF},
    {'B', "($F < $F)"}, {'B', "($F >= $F)"}, {'B', "($F == $F)"}, {'B', "($H > $H)"}, {'B', "isnan($F)"}, {'B', "($U < $U)"},
    {'B', "(int($U) <= int($U))"}, {'B', "($U % 3 != $3)"}, {'B', "($B && $B)"}, {'B', "($B || $B)"}, {'B', "(!$B)"},
    {'B', "gl_HelperInvocation", QUADS}, {'B', "subgroupAny($B)", SUBGROUPS}, {'B', "subgroupElect()", SUBGROUPS},
    /* Statements. $L is a statement in a loop. */
    {'S', "f[$4] = $F;", LEAF}, {'S', "f[$4] += $F;", LEAF}, {'S', "f[$4] -= $F;", LEAF}, {'S', "u[$4] = $U;", LEAF},
    {'S', "u[$4] += $U;", LEAF}, {'S', "u[$4] ^= $U;", LEAF}, {'S', "v[$2] += $V;", LEAF}, {'S', "h[$2] = $H;", LEAF},
    {'S', "h[$2] += $H;", LEAF}, {'S', "many[$I % 13] = $F;", LEAF}, {'S', "u[$I % 5] = $U;", LEAF},
    {'S', "{ precise float p = $F * $F + $F; f[$4] = p; }", LEAF}, {'S', "{ float t = f[0]; f[0] = f[1]; f[1] = t; }", LEAF},
    {'S', "if ($B) break;", LEAF | IN_LOOP}, {'S', "if ($B) continue;", LEAF | IN_LOOP},
    {'S', "if ($B && $B) $R", LEAF}, {'S', "if ($U % 11 == 7) discard;", LEAF | FRAGMENT},
    {'S', "if ($U % 11 == 7) demote;", LEAF | FRAGMENT}, {'S', "{ finish(); EmitVertex(); }", LEAF | GEOMETRY},
    {'S', "EndPrimitive();", LEAF | GEOMETRY}, {'S', "B.u[$I % 70] = $U;", LEAF | STORES}, {'S', "B.f[$I % 70] = $F;", LEAF | STORES},
    {'S', "B.h[$I % 9] = $H;", LEAF | STORES}, {'S', "B.bytes[$I % 11] = uint8_t($U);", LEAF | STORES},
    {'S', "imageStore(counts, ivec2($U % 9, $U % 9), uvec4($U));", LEAF | STORES | IMAGES},
    {'S', "common_words[$I % 40] = $U;", LEAF | COMPUTE | STORES},
    {'S', "if ($B) { $S $S }"}, {'S', "if ($B) { $S } else { $S $S }"}, {'S', "if ($B) { $S $S } else { $S }"},
    {'S', "for (uint i = 0; i < $5; i++) { $L $L }"}, {'S', "for (uint n = $U % 5, i = 0; i < n; i++) { $L $L $L }"},
    {'S', "for (uint i = 0; i < U.u[$4] % 5; i++) { $L $L }"}, {'S', "{ uint i = 0; do { $L $L } while (++i < 4 && $B); }"},
    {'S', "switch ($U % 5) { case 0: $S case 1: $S break; case 3: $S break; default: $S }"},
    /* Ways out, and what may come between main's statements */
    {'R', "return f[$4];", LEAF}, {'M', "{ finish(); return; }", LEAF},
    {'T', "", LEAF}, {'T', "barrier();", LEAF | COMPUTE | STORES}, {'T', "memoryBarrierBuffer();", LEAF | STORES},
};

static const char head[] =
    "#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
    "#extension GL_EXT_nonuniform_qualifier : require\n#extension GL_KHR_shader_subgroup_arithmetic : require\n"
    "#extension GL_KHR_shader_subgroup_ballot : require\n#extension GL_KHR_shader_subgroup_vote : require\n"
    "#extension GL_KHR_shader_subgroup_shuffle : require\n#extension GL_KHR_shader_subgroup_clustered : require\n"
    "#extension GL_KHR_shader_subgroup_quad : require\n#extension GL_EXT_demote_to_helper_invocation : require\n"
    "layout(binding = 0) uniform Uniforms { vec4 f[4]; uvec4 u; mat3 m; } U;\n"
    "layout(binding = 1) buffer Buffer { uint u[64]; float f[64]; float16_t h[8]; uint8_t bytes[16]; uvec4 rest[]; } B;\n"
    "layout(push_constant) uniform Push { float f; uint u; } P;\n"
    "layout(binding = 2) uniform sampler2D flat2d[2]; layout(binding = 3) uniform samplerCube cube;\n"
    "layout(binding = 4) uniform sampler2DShadow shadow; layout(binding = 5, r32ui) uniform uimage2D counts;\n"
    "const float table[6] = {0.5, -1, 3, 1e-3, 7.25, 100}; const uint i = 1;\n"
    "vec4 f; uvec4 u; vec3 v[2]; f16vec2 h; float many[12];\n";

#define OUTPUTS                                                                                                        \
    "layout(location = 0) out vec4 o0; layout(location = 1) out uvec4 o1; layout(location = 2) out vec3 o2[2];\n"      \
    "layout(location = 4) out f16vec2 o3; void finish() { o0 = f; o1 = u; o2 = v; o3 = h; }\n"

/* Each gives the inputs `a` and `b`, and finish(). */
static const struct {
    VkShaderStageFlagBits stage;
    uint32_t flags;
    const char *text;
} stages[] = {
    {VK_SHADER_STAGE_FRAGMENT_BIT, FRAGMENT | QUADS, "layout(location = 0) in vec4 a; layout(location = 1) flat in uvec4 b;\n" OUTPUTS},
    {VK_SHADER_STAGE_FRAGMENT_BIT, FRAGMENT, "layout(location = 0) in vec4 a; layout(location = 1) flat in uvec4 b;\n" OUTPUTS},
    {VK_SHADER_STAGE_VERTEX_BIT, 0, "layout(location = 0) in vec4 a; layout(location = 1) in uvec4 b;\n" OUTPUTS},
    {VK_SHADER_STAGE_GEOMETRY_BIT, GEOMETRY,
     "layout(lines) in; layout(line_strip, max_vertices = 3) out;\n"
     "layout(location = 0) in vec4 as[]; layout(location = 1) in uvec4 bs[];\n#define a as[0]\n#define b bs[1]\n" OUTPUTS},
    {VK_SHADER_STAGE_COMPUTE_BIT, COMPUTE,
     "layout(local_size_x = 1$9, local_size_y = 1 + $9) in; shared uint common_words[32];\n"
     "layout(binding = 6) buffer In { vec4 as[256]; uvec4 bs[]; }; struct Result { vec4 f; uvec4 u; vec3 v[2]; f16vec2 h; };\n"
     "layout(binding = 7) buffer Out { Result results[]; };\n"
     "#define a as[gl_LocalInvocationIndex]\n#define b (bs[gl_LocalInvocationIndex] + gl_GlobalInvocationID.xyzx)\n"
     "void finish() { results[gl_LocalInvocationIndex] = Result(f, u, v, h); }\n"},
};
// clang-format on

char *random_program(uint64_t seed, VkShaderStageFlagBits *stage) {
    char *text;
    size_t size;
    Writer writer = {open_memstream(&text, &size), seed, rules, VRS_COUNT(rules)};
    ck_assert_ptr_nonnull(writer.file);
    const uint32_t which = test_random(&writer.seed) % VRS_COUNT(stages);
    const uint32_t allowed = stages[which].flags | (test_random(&writer.seed) & (SUBGROUPS | STORES | IMAGES));
    *stage = stages[which].stage;
    fputs(head, writer.file);
    expand(&writer, stages[which].text, allowed, 0, 0);
    expand(&writer, "float helper(float x, uint i) { f[$4] += x; $S return $F; }\n", allowed, 1, 0);
    expand(&writer,
           "void main() { f = a; u = b; v[0] = a.wzy; v[1] = a.xzw * P.f; h = f16vec2(a.yx);\n"
           "$S $S $T $S $S $T $S $S $T $S $S finish();",
           allowed | IN_MAIN, 0, 0);
    fputs(allowed & GEOMETRY ? "EmitVertex(); }\n" : "}\n", writer.file);
    fclose(writer.file);
    return text;
}
