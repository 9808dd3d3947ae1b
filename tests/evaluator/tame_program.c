/* Programs for testing bounds, which say nothing of a result that is undefined. Operands are kept within each
 * function's domain, except by the rules with RISKS. Many programs are tiny, so that a failure comes with a small
 * example. */
#include "base/util.h"
#include "grammar.h"
#include "random_program.h"
#include "support/test.h"

// clang-format off
static const Rule rules[] = {
    /* Floats */
    {'F', "f[$4]", LEAF}, {'F', "f[$4]", LEAF}, {'F', "f[$4]", LEAF}, {'F', "f[$4]", LEAF}, {'F', "f[$4]", LEAF},
    {'F', "v[$3]", LEAF}, {'F', "U.f[$4][$4]", LEAF}, {'F', "P.f", LEAF}, {'F', "$3.$9", LEAF}, {'F', "(-0.$9$9$9)", LEAF},
    {'F', "$3.0", LEAF}, {'F', "m[$2]", LEAF | RELAXED}, {'F', "m[$2]", LEAF | RELAXED}, {'F', "float(h)", LEAF | HALVES},
    {'F', "($F + $F)"}, {'F', "($F - $F)"}, {'F', "($F * $F)"}, {'F', "($F / $P)"}, {'F', "($F / $F)"}, {'F', "($F * $F + $F)"},
    {'F', "($F * $F - $F)"}, {'F', "($F - $F * $F)"}, {'F', "fma($F, $F, $F)"}, {'F', "square($F)"}, {'F', "(-$F)"},
    {'F', "(f[$4] / 3.$9)"}, {'F', "(f[$4] / 4.0)"}, {'F', "abs($F)"}, {'F', "min($F, $F)"}, {'F', "max($F, $F)"},
    {'F', "clamp($F, -$P, $P)"}, {'F', "clamp($F, 0.0, 1.0)"}, {'F', "sqrt($P)"}, {'F', "sqrt(max($F, 0.0))"},
    {'F', "inversesqrt($P)"}, {'F', "floor($F)"}, {'F', "floor($F * 3.0 / 3.0)"}, {'F', "ceil($F)"}, {'F', "fract($F)"},
    {'F', "round($F)"}, {'F', "roundEven($F)"}, {'F', "trunc($F)"}, {'F', "sign($F)"}, {'F', "step($F, $F)"},
    {'F', "modf($F, f[$4])"}, {'F', "exp2($F)"}, {'F', "exp($F)"}, {'F', "exp(f[$4] * 2$9.0)"}, {'F', "log2($P)"}, {'F', "log($P)"},
    {'F', "exp2(f[$4] * 2$9.0)"}, {'F', "exp2(f[$4] * 16.0)"}, {'F', "pow($P, $F)"}, {'F', "pow($P, 1.0 + $8.0)"}, {'F', "pow(clamp($F, 0.0, 1.0), 1.0 + $5.$2)"},
    {'F', "sin($F)"}, {'F', "cos($F)"}, {'F', "tan($N)"}, {'F', "asin($N)"}, {'F', "acos($N)"}, {'F', "atan($F)"},
    {'F', "atan(f[$4], $F)"}, {'F', "sinh($F)"}, {'F', "cosh($F)"}, {'F', "tanh($F)"}, {'F', "asinh($F)"},
    {'F', "acosh(1.0 + $P)"}, {'F', "atanh($N)"}, {'F', "radians($F)"}, {'F', "degrees($F)"}, {'F', "mod($F, $P)"},
    {'F', "mix($F, $F, $F)"}, {'F', "mix($F, $F, clamp($F, 0.0, 1.0))"}, {'F', "smoothstep(-$P, $P, $F)"},
    {'F', "smoothstep(0.$9, 1.$9, $F)"}, {'F', "ldexp($F, int($U % 9u) - 4)"}, {'F', "($B ? $F : $F)"},
    {'F', "float($U)"}, {'F', "float(int($U) - $9)"}, {'F', "dot($V, $V)"}, {'F', "dot(v, v)"}, {'F', "length($V)"},
    {'F', "distance($V, $V)"}, {'F', "$V[$3]"}, {'F', "$V[$3]"}, {'F', "$V[$I % 3u]"}, {'F', "many[$I % 12u]"},
    {'F', "table[$I % 6u]"}, {'F', "U.f[$I % 4u][$4]"}, {'F', "unpackHalf2x16(packHalf2x16($V.xy))[$2]"},
    {'F', "unpackUnorm4x8($U)[$4]"}, {'F', "uintBitsToFloat(floatBitsToUint($F) ^ 0x80000000u)"},
    {'F', "(f[0] > 0.0 ? sqrt(f[0]) : $F)"}, {'F', "(f[1] > 0.$9 && $B ? log2(f[1] + 0.$2) : $F)"},
    {'F', "mix(pow(f[2] * 1.$9, 0.4), f[2] * 12.9, f[2] < 0.00$9)"}, {'F', "(f[3] <= f[0] ? $F : 1.0 / (f[3] - 0.$2))"},
    {'F', "(f[0] / (f[0] + $F))"}, {'F', "(f[1] - floor(f[1]))"},
    {'F', "(f[$4] * 1e-38 * P.f)"}, {'F', "helper($F)", IN_MAIN},
    {'F', "float($H)", HALVES}, {'F', "float($H)", HALVES}, {'F', "float($H)", HALVES}, {'F', "float($H)", HALVES},
    {'F', "$D", RELAXED}, {'F', "$D", RELAXED}, {'F', "$D", RELAXED}, {'F', "$D", RELAXED},
    {'F', "dFdx($F)", QUADS}, {'F', "dFdy($F)", QUADS}, {'F', "dFdxFine($F)", QUADS}, {'F', "dFdyCoarse($F)", QUADS},
    {'F', "fwidth($F)", QUADS}, {'F', "interpolateAtOffset(a, vec2(0.$4, -0.$4))[$4]", FRAGMENT},
    {'F', "subgroupQuadSwapDiagonal($F)", QUADS | SUBGROUPS}, {'F', "subgroupAdd($F)", SUBGROUPS},
    {'F', "subgroupMin($F)", SUBGROUPS}, {'F', "subgroupBroadcastFirst($F)", SUBGROUPS},
    {'F', "textureLod(shadow, $V, 0)", IMAGES},
    {'F', "pow($F, $F)", RISKS}, {'F', "pow($F, 2.0)", RISKS}, {'F', "sqrt($F)", RISKS}, {'F', "log($F)", RISKS},
    {'F', "inversesqrt($F)", RISKS}, {'F', "asin($F)", RISKS}, {'F', "acosh($F)", RISKS}, {'F', "atanh($F)", RISKS},
    {'F', "atan(floor($F), floor($F))", RISKS}, {'F', "clamp($F, $F, $F)", RISKS}, {'F', "smoothstep($F, $F, $F)", RISKS},
    {'F', "sin($F * 9$9.0)", RISKS}, {'F', "min($F / floor($F), 1.0)", RISKS}, {'F', "($F * 1e38)", RISKS},
    {'F', "(f[$4] * 3e38 * floor($F))", RISKS}, {'F', "(abs(f[$4]) * 3e38 - abs(f[$4]) * 3e38)", RISKS},
    {'F', "mod($F, $F)", RISKS}, {'F', "unset", LEAF | RISKS}, {'F', "many[$I % 14u]", RISKS}, {'F', "$V[$I % 4u]", RISKS},
    /* Positive floats, and those between -1 and 1 */
    {'P', "(abs(f[$4]) + 0.$9$9 + 0.01)", LEAF}, {'P', "max(f[$4], 0.0$9 + 0.01)", LEAF}, {'P', "1.$9$9", LEAF},
    {'P', "(abs($F) + 0.1)"}, {'P', "(square($F) + 0.5)"},
    {'N', "(f[$4] / (abs(f[0]) + abs(f[1]) + abs(f[2]) + abs(f[3]) + 0.1))", LEAF}, {'N', "clamp($F, -0.99, 0.99)", LEAF},
    /* Vectors */
    {'V', "v", LEAF}, {'V', "v.zxy", LEAF}, {'V', "f.xyw", LEAF}, {'V', "U.f[$4].xyz", LEAF},
    {'V', "vec3($F, $F, $F)"}, {'V', "($V * $F)"}, {'V', "($V * $F * $F)"}, {'V', "($V / $P)"}, {'V', "($V * $V + $V)"},
    {'V', "normalize($V)"}, {'V', "cross($V, $V)"}, {'V', "reflect($V, $V)"}, {'V', "faceforward($V, $V, $V)"},
    {'V', "refract(normalize($V), normalize($V), $P)"}, {'V', "(U.m * $V)"}, {'V', "($V * U.m)"}, {'V', "(U.m * U.m)[$3]"},
    {'V', "mix($V, $V, $F)"}, {'V', "vec3(normalize(f16vec3($V)))", HALVES},
    {'V', "texture(flat2d[$2], $V.xy).rgb", IMAGES | QUADS}, {'V', "texture(cube, $V, $F).gba", IMAGES | QUADS},
    {'V', "texture(coarse, f.xy).rgb", IMAGES | QUADS | RELAXED}, {'V', "textureLod(flat2d[$2], $V.xy, $F).rgb", IMAGES},
    {'V', "textureGrad(flat2d[1], $V.xy, $V.xy, $V.xy).rgb", IMAGES},
    {'V', "textureGatherOffset(flat2d[0], $V.xy, ivec2($3, -$3), $4).xyw", IMAGES},
    {'V', "texelFetch(flat2d[0], ivec2($U % 4u, $U % 4u), $2).rgb", IMAGES},
    {'V', "texelFetch(flat2d[0], ivec2($U % 9u, $U % 9u), $2).rgb", IMAGES | RISKS},
    {'V', "textureLod(flat2d[nonuniformEXT($I % 2u)], $V.xy, 0).rgb", IMAGES},
    /* Halves */
    {'H', "h", LEAF}, {'H', "float16_t(f[$4])", LEAF}, {'H', "float16_t(f[$4])", LEAF}, {'H', "$4.$9hf", LEAF},
    {'H', "float16_t($F)"}, {'H', "($H + $H)"}, {'H', "($H * $H)"}, {'H', "($H * $H - $H)"}, {'H', "($H / (abs($H) + 0.1hf))"},
    {'H', "sqrt(abs($H))"}, {'H', "inversesqrt(abs($H) + 0.1hf)"}, {'H', "pow(abs($H) + 0.1hf, $H)"}, {'H', "exp($H)"},
    {'H', "log(abs($H) + 0.1hf)"}, {'H', "sin($H)"}, {'H', "cos($H)"}, {'H', "atan($H, h)"}, {'H', "max(-$H, $H)"},
    {'H', "fract($H)"}, {'H', "mix($H, $H, $H)"}, {'H', "($B ? $H : $H)"}, {'H', "(h * 0.0001hf * $H)"},
    {'H', "dot(f16vec3($H, $H, h), f16vec3($V))"}, {'H', "dot(f16vec2(h, $H), f16vec2(0.000$9hf, $H))"},
    {'H', "length(f16vec3($H, $H, h))"}, {'H', "mix($H, $H, $2.0hf)"}, {'H', "mix(h * 0.000$9hf, $H, clamp($H, 0.0hf, 1.0hf))"},
    {'H', "smoothstep(0.$9hf, 1.$9hf, $H)"}, {'H', "(h / (h + $H))"}, {'H', "(h > 0.$2hf ? sqrt(h) : $H)"},
    {'H', "float16_t($U % 4099u)"}, {'H', "($H * 30000.0hf)", RISKS}, {'H', "(h * 60000.0hf * floor($H))", RISKS},
    /* RelaxedPrecision, which an operation has if no operand is highp */
    {'D', "m[$2]", LEAF}, {'D', "m[$2]", LEAF}, {'D', "U.r", LEAF}, {'D', "(m[$2] * $3.$9)", LEAF},
    {'D', "relax($F)"}, {'D', "($D + $D)"}, {'D', "($D * $D)"}, {'D', "($D * $D - $D)"}, {'D', "($D / (abs($D) + 0.1))"},
    {'D', "sqrt(abs($D))"}, {'D', "pow(abs($D) + 0.1, $D)"}, {'D', "exp2($D)"}, {'D', "log2(abs($D) + 0.1)"}, {'D', "sin($D)"},
    {'D', "atan($D)"}, {'D', "floor($D)"}, {'D', "fract($D)"}, {'D', "max($D, 0.$9$9)"}, {'D', "mix($D, $D, $D)"},
    {'D', "dot(m, m.yx)"}, {'D', "normalize(m).x"}, {'D', "(m.x * 0.0001 * $D)"}, {'D', "dFdx($D)", QUADS},
    {'D', "(m.x / (m.x + $D))"}, {'D', "(m.y >= 0.$2 ? inversesqrt(m.y + 0.0$2) : $D)"},
    {'D', "($D * 20000.0)", RISKS}, {'D', "(m.x * 60000.0 * floor($D))", RISKS},
    /* Unsigned integers, and indices that glslang must not find constant */
    {'U', "u[$2]", LEAF}, {'U', "u[$2]", LEAF}, {'U', "i", LEAF}, {'U', "U.u[$4]", LEAF}, {'U', "$9u", LEAF},
    {'U', "uint(abs(f[$4]) * $9.0)", LEAF}, {'U', "uint(abs($F))"}, {'U', "uint(int($F * 9))"}, {'U', "uint($B)"},
    {'U', "($U + $U)"}, {'U', "($U - $U)"}, {'U', "($U * $U)"}, {'U', "(u[$2] * 0x9e3779b9u)"}, {'U', "($U / ($U | 1u))"},
    {'U', "($U % 7u)"}, {'U', "uint(int($U) / -3)"}, {'U', "($U & $U)"}, {'U', "($U | $U)"}, {'U', "($U ^ $U)"}, {'U', "(~$U)"},
    {'U', "($U << ($U & 31u))"}, {'U', "($U >> $9)"}, {'U', "uint(int($U) >> $9)"}, {'U', "min($U, $U)"}, {'U', "max($U, $U)"},
    {'U', "uint(clamp(int($U), -$9, $9))"}, {'U', "uint(abs(int($U) - $9))"}, {'U', "uint(bitCount($U))"},
    {'U', "uint(findMSB($U))"}, {'U', "floatBitsToUint($F)"}, {'U', "packUnorm4x8($V.xyzx)"}, {'U', "($B ? $U : $U)"},
    {'U', "uint(uint8_t($U))"}, {'U', "relax($U)", RELAXED}, {'U', "subgroupBallot($B).x", SUBGROUPS},
    {'U', "uint($F)", RISKS}, {'U', "uint(int($F * 2e9))", RISKS}, {'U', "($U / u[$2])", RISKS}, {'U', "($U % u[$2])", RISKS},
    {'U', "uint(int($U) % (int(u[$2]) - 2))", RISKS}, {'U', "($U << (u[$2] * 9u))", RISKS},
    {'U', "clamp($U, u[$2], $U)", RISKS}, {'U', "bitfieldExtract($U, int(u[$2] & 7u) * 4, 2$9)", RISKS},
    {'I', "u[$2]", LEAF}, {'I', "(u[$2] + $U)"}, {'I', "uint(abs(f[$4]) * 4.0)", LEAF},
    /* Booleans. Some compare values that are nearly equal. */
    {'B', "(f[$4] < 0.$9)", LEAF}, {'B', "(f[$4] > f[$4])", LEAF}, {'B', "(u[$2] > $4u)", LEAF}, {'B', "(U.u[$4] > $4u)", LEAF},
    {'B', "(f[0] * 3.0 / 3.0 < f[0])", LEAF}, {'B', "(f[$4] >= $3.0)", LEAF},
    {'B', "($F < $F)"}, {'B', "($F >= $F)"}, {'B', "(floor($F) == $2.0)"}, {'B', "($F != $F)"}, {'B', "($H > $H)", HALVES},
    {'B', "($D <= $D)", RELAXED}, {'B', "($U < $U)"}, {'B', "(int($U) <= int($U))"}, {'B', "($U == $U)"}, {'B', "($B && $B)"},
    {'B', "($B || $B)"}, {'B', "($B != $B)"}, {'B', "(!$B)"}, {'B', "any(lessThan($V, $V))"}, {'B', "isnan($F)", RISKS},
    {'B', "subgroupAny($B)", SUBGROUPS},
    /* Statements */
    {'S', "f[$4] = $F;", LEAF}, {'S', "f[$4] = $F;", LEAF}, {'S', "f[$4] = $F;", LEAF}, {'S', "f[$4] += $F;", LEAF},
    {'S', "f[$4] *= $F;", LEAF}, {'S', "u[$2] = $U;", LEAF}, {'S', "u[$2] += $U;", LEAF}, {'S', "v = $V;", LEAF},
    {'S', "f.xyz = $V;", LEAF}, {'S', "h = $H;", LEAF | HALVES}, {'S', "m[$2] = $D;", LEAF | RELAXED},
    {'S', "m[$2] = $F;", LEAF | RELAXED}, {'S', "many[$I % 12u] = $F;", LEAF}, {'S', "f[$I % 4u] = $F;", LEAF},
    {'S', "{ if ($B) many[u[0] % 12u] = $F; f[$4] = many[u[0] % 12u]; }", LEAF},
    {'S', "unset = $F;", LEAF | RISKS}, {'S', "sometimes = $F;", LEAF | RISKS},
    {'S', "{ precise float p = $F * $F + $F; f[$4] = p; }", LEAF},
    {'S', "if ($B) break;", LEAF | IN_LOOP}, {'S', "if ($B) continue;", LEAF | IN_LOOP}, {'S', "if ($B && $B) $R", LEAF},
    {'S', "if ($B && $B) discard;", LEAF | FRAGMENT}, {'S', "if ($B && $B) demote;", LEAF | FRAGMENT},
    {'S', "if (f[0] > 0.$2) { f[1] = sqrt(f[0]); $S }"}, {'S', "if (f[2] < f[3] || $B) { $S } else { f[0] = $F / f[2]; }"},
    {'S', "if ($B) { $S }"}, {'S', "if ($B) { $S } else { $S }"}, {'S', "if ($B) { $S $S } else { $S }"},
    {'S', "for (uint i = 0; i < $5u; i++) { $L }"}, {'S', "for (uint n = $U % 5u, i = 0; i < n; i++) { $L $L }"},
    {'S', "for (uint i = 0; i < U.u[$4]; i++) { $L $L }"}, {'S', "{ uint i = 0; do { $L } while (++i < 4u && $B); }"},
    {'S', "for (float x = 0.0; x < 1.0; x += 0.25 + 0.$9 * abs(P.f)) { f[$4] += x; $L }"},
    {'S', "switch ($U % 4u) { case 0: $S case 1: $S break; default: $S }"},
    {'R', "return f[$4];", LEAF}, {'M', "{ finish(); return; }", LEAF},
};

static const char head[] =
    "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
    "#extension GL_EXT_nonuniform_qualifier : require\n#extension GL_KHR_shader_subgroup_arithmetic : require\n"
    "#extension GL_KHR_shader_subgroup_ballot : require\n#extension GL_KHR_shader_subgroup_vote : require\n"
    "#extension GL_KHR_shader_subgroup_quad : require\n#extension GL_EXT_demote_to_helper_invocation : require\n"
    "layout(binding = 0) uniform Uniforms { vec4 f[4]; uvec4 u; mat3 m; mediump float r; } U;\n"
    "layout(push_constant) uniform Push { float f; uint u; } P;\n"
    "layout(binding = 2) uniform sampler2D flat2d[2]; layout(binding = 3) uniform samplerCube cube;\n"
    "layout(binding = 4) uniform sampler2DShadow shadow; layout(binding = 5) uniform mediump sampler2D coarse;\n"
    "const float table[6] = {0.5, -1, 3, 1e-3, 7.25, 100}; const uint i = 1;\n"
    "vec4 f; uvec2 u; vec3 v; float16_t h; mediump vec2 m; float many[12], unset;\n"
    "layout(location = 0) in vec4 a; layout(location = 0) out vec4 o0; layout(location = 1) out uvec2 o1;\n"
    "layout(location = 2) out vec3 o2; layout(location = 3) out float16_t o3; layout(location = 4) out mediump vec2 o4;\n"
    "layout(location = 5) out float sometimes;\n"
    "float square(float x) { return x * x; } mediump float relax(mediump float x) { return x; }\n"
    "mediump uint relax(mediump uint x) { return x; }\n";
// clang-format on

static uint32_t one_time_in(Writer *writer, uint32_t times, uint32_t flags) {
    return test_random(&writer->seed) % times ? 0 : flags;
}

char *random_tame_program(uint64_t seed, VkShaderStageFlagBits *stage) {
    char *text;
    size_t size;
    Writer writer = {open_memstream(&text, &size), seed, rules, VRS_COUNT(rules)};
    ck_assert_ptr_nonnull(writer.file);
    uint32_t allowed = one_time_in(&writer, 3, HALVES);
    allowed |= one_time_in(&writer, 3, RELAXED);
    allowed |= one_time_in(&writer, 4, RISKS);
    allowed |= one_time_in(&writer, 3, IMAGES);
    allowed |= one_time_in(&writer, 10, SUBGROUPS);
    allowed |= one_time_in(&writer, 2, FRAGMENT);
    allowed |= allowed & FRAGMENT ? one_time_in(&writer, 2, QUADS) : 0;
    *stage = allowed & FRAGMENT ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_VERTEX_BIT;
    const uint32_t statements = test_random(&writer.seed) % 5;
    /* Halves have tighter rules where nothing has RelaxedPrecision. */
    fprintf(writer.file, "#version 460\n%s", allowed & RELAXED ? "" : "#define mediump highp\n");
    fprintf(writer.file, "%slayout(location = 1) %s in uvec4 b;\n", head, allowed & FRAGMENT ? "flat" : "");
    fprintf(writer.file, "void finish() { o0 = f; o1 = u; o2 = v; %s%s}\n", allowed & HALVES ? "o3 = h; " : "",
            allowed & RELAXED ? "o4 = m; " : "");
    expand(&writer, statements > 2 ? "float helper(float x) { f[$4] += x; $S return $F; }\n" : "#define helper\n",
           allowed, 2, 0);
    fputs("void main() { f = a; u = b.xy; v = a.wzy; h = float16_t(a.y); m = a.zx;\n"
          "many = float[](a.x, a.y, a.z, a.w, 4, 5, 6, 7, 8, 9, 10, 11);\n",
          writer.file);
    for (uint32_t n = 0; n < statements; n++)
        expand(&writer, "$S", allowed | IN_MAIN, 1, 0);
    expand(&writer, "f[$4] = $F;\nfinish(); }\n", allowed, 0, 0);
    fclose(writer.file);
    return text;
}
