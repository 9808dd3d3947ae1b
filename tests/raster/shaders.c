#include "shaders.h"

#include "raster/bounds/sources.h"
#include "support/glsl.h"
#include "support/test.h"

#define VERSION "#version 460\n"
#define EXTENSION(name) "#extension GL_" #name " : require\n"
#define RATES EXTENSION(EXT_fragment_shading_rate)

#define VARYINGS(direction)                                                                                            \
    "layout(location = 0) " direction " vec4 smooth_color;"                                                            \
    "layout(location = 1) flat " direction " vec4 flat_color;"                                                         \
    "layout(location = 2) noperspective " direction " vec4 linear_color;"

#define VERTEX(head, body)                                                                                             \
    VERSION head VARYINGS("out") "layout(location = 0) in vec4 position; layout(location = 1) in vec4 color;"          \
                                 "void main() { gl_Position = position;"                                               \
                                 "smooth_color = flat_color = linear_color = color;" body "}"

#define FRAGMENT(head, body) VERSION head VARYINGS("in") "layout(location = 0) out vec4 color; void main() {" body "}"

/* clang-format off */
static const char *const SOURCES[SHADER_COUNT] = {
    [VERTEX_PLAIN] = VERTEX("", ""),
    [VERTEX_ROUTED] = VERTEX(RATES EXTENSION(ARB_shader_viewport_layer_array) "layout(location = 2) in ivec4 route;",
        "gl_PrimitiveShadingRateEXT = route.x; gl_Layer = route.y; gl_ViewportIndex = route.z;"
        "gl_PointSize = route.w;"),
    [VERTEX_CLIPPED] = VERTEX("", "gl_ClipDistance[0] = color.g; gl_ClipDistance[1] = color.b;"),
    [VERTEX_STACKED] = VERTEX("", "gl_Position.z += gl_InstanceIndex / 16384.0;"),
    [GEOMETRY_ROUTED] = VERSION RATES VARYINGS("out")
        "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; layout(location = 0) in vec4 colors[];"
        "void main() { for (int i = 0; i < 3; i++) {"
        "    gl_Position = gl_in[i].gl_Position; smooth_color = flat_color = linear_color = colors[i];"
        "    gl_PrimitiveShadingRateEXT = int(colors[i].g);"
        "    gl_Layer = int(colors[i].b); gl_ViewportIndex = int(colors[i].a);"
        "    EmitVertex(); } }",
    [FRAGMENT_FLAT] = FRAGMENT("", "color = flat_color;"),
    [FRAGMENT_SMOOTH] = FRAGMENT("layout(location = 1) out vec4 second; layout(location = 2) out uvec4 third;",
        "color = smooth_color; second = linear_color * gl_FragCoord.w;"
        "third = uvec4(gl_PrimitiveID, gl_FrontFacing, 1000 * gl_FragCoord.xz);"),
    [FRAGMENT_MIXED] = FRAGMENT("", "color = (flat_color + smooth_color + linear_color + fract(gl_FragCoord / 8)) / 4;"),
    [FRAGMENT_RATE] = FRAGMENT(RATES, "color = vec4(flat_color.r, gl_ShadingRateEXT, gl_FragCoord.xy);"),
    [FRAGMENT_SIZE] = FRAGMENT(EXTENSION(EXT_fragment_invocation_density),
        "color = vec4(flat_color.r, 10 * gl_FragSizeEXT.x + gl_FragSizeEXT.y, gl_FragCoord.xy);"),
    [FRAGMENT_MASK] = FRAGMENT("",
        "uint mask = gl_SampleMaskIn[0]; color = vec4(flat_color.r, mask & 0xffff, mask >> 16, 0);"),
    [FRAGMENT_VARYINGS] = FRAGMENT("",
        "color = vec4(smooth_color.r, linear_color.r, dFdx(linear_color.r), dFdy(linear_color.r));"),
    [FRAGMENT_POINT] = FRAGMENT("", "color = vec4(flat_color.r, gl_PointCoord, 0);"),
    [FRAGMENT_DUAL] = FRAGMENT("layout(location = 0, index = 1) out vec4 second;",
        "color = flat_color; second = flat_color.abgr;"),
    [FRAGMENT_DISCARDS] = FRAGMENT("", "if (smooth_color.g < 0.4) discard; color = smooth_color;"),
    [FRAGMENT_EXPORTS] = FRAGMENT(EXTENSION(ARB_shader_stencil_export),
        "color = smooth_color; gl_FragDepth = linear_color.g; gl_FragStencilRefARB = int(255 * flat_color.b);"
        "gl_SampleMask[0] = gl_SampleMaskIn[0] & 0x7b6d5ed7;"),
    [FRAGMENT_CENTROID] = FRAGMENT("",
        "color = vec4(interpolateAtCentroid(smooth_color).rg, interpolateAtOffset(linear_color, vec2(0.25, -0.5)).b,"
        "             interpolateAtSample(smooth_color, 0).a);"),
    [FRAGMENT_PER_SAMPLE] = FRAGMENT("", "color = smooth_color + vec4(gl_SamplePosition, gl_SampleID, 0) / 16;"),
    [FRAGMENT_ROOT] = VERSION VARYINGS("in") "layout(location = 0) out vec3 color;"
        "void main() { color = vec3(flat_color.r, sqrt(flat_color.g), flat_color.b); }",
    [VERTEX_ROOT] = VERTEX("", "smooth_color.g = flat_color.g = sqrt(color.g);"),
    [FRAGMENT_ATTACHMENT] = FRAGMENT("layout(input_attachment_index = 0, binding = 0) uniform subpassInput earlier;",
        "color = subpassLoad(earlier);"),
    [FRAGMENT_SUBGROUPS] = FRAGMENT(EXTENSION(KHR_shader_subgroup_arithmetic) EXTENSION(KHR_shader_subgroup_ballot),
        "if (smooth_color.g < 0.2) discard;"
        "color = vec4(fract(subgroupAdd(gl_FragCoord.xy) / 37), subgroupBallot(true).x % 251 / 250.0,"
        "             gl_SubgroupInvocationID / 16.0 + dFdx(linear_color.r));"),
    [FRAGMENT_FULLY_COVERED] = FRAGMENT(EXTENSION(NV_conservative_raster_underestimation),
        "color = vec4(gl_FragFullyCoveredNV ? 2 : 1);"),
};
/* clang-format on */

static TestSpirv compiled[SHADER_COUNT];

static VkShaderStageFlagBits stage_of(Shader shader) {
    return shader < GEOMETRY_ROUTED || shader == VERTEX_ROOT ? VK_SHADER_STAGE_VERTEX_BIT
           : shader == GEOMETRY_ROUTED                       ? VK_SHADER_STAGE_GEOMETRY_BIT
                                                             : VK_SHADER_STAGE_FRAGMENT_BIT;
}

void compile_shaders(void) {
    for (Shader shader = VERTEX_PLAIN; shader < SHADER_COUNT; shader++)
        compiled[shader] = test_compile_glsl(stage_of(shader), SOURCES[shader], false);
}

static VrsProgramInfo info_of(Shader shader, VrsIsa isa) {
    static const VrsLayoutBinding attachment = {.type = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, .count = 1};
    return (VrsProgramInfo){
        compiled[shader].words, compiled[shader].bytes, stage_of(shader), "main", NULL, &attachment, 1, isa};
}

const VrsProgram *shader_program(Shader shader, VrsIsa isa) {
    static VrsProgram *programs[SHADER_COUNT][VRS_ISA_COUNT];
    if (shader != NO_SHADER && !programs[shader][isa]) {
        VrsError error;
        const VrsProgramInfo info = info_of(shader, isa);
        programs[shader][isa] = vrs_program_create(&info, &error);
        ck_assert_msg(programs[shader][isa], "shader %d: %s", shader, error.message);
    }
    return programs[shader][isa];
}

VrsShaderSources *shader_sources(Shader vertex, Shader geometry, Shader fragment, VrsIsa isa) {
    static VrsShaderSources *all[SHADER_COUNT][2][SHADER_COUNT][VRS_ISA_COUNT];
    VrsShaderSources **sources = &all[vertex][geometry != NO_SHADER][fragment][isa];
    const Shader shaders[] = {vertex, geometry, fragment};
    for (int n = *sources ? 3 : 0; n < 3; n++) {
        const VrsProgramInfo info = info_of(shaders[n], isa);
        ck_assert(shaders[n] == NO_SHADER || vrs_keep_source(sources, &info));
    }
    return *sources;
}
