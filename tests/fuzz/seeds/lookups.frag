#version 460
// Each kind of lookup, and what only a fragment shader has.
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_fragment_shading_rate : require
#extension GL_EXT_nonuniform_qualifier : require
layout(location = 0) in vec3 at;
layout(location = 1) centroid in mediump vec2 rough;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D plain[2];
layout(binding = 1) uniform sampler2DArray layered;
layout(binding = 2) uniform samplerCubeShadow cube;
layout(binding = 3) uniform sampler3D volume;
layout(binding = 4, r32ui) uniform uimage2D counts;
layout(binding = 5, input_attachment_index = 0) uniform subpassInputMS earlier;

void main() {
    color = texture(plain[nonuniformEXT(gl_ShadingRateEXT)], rough, at.z) + textureProj(plain[0], at) +
            textureGatherOffset(layered, at, ivec2(at.xy), 2) + texture(cube, vec4(at, 0.5)) +
            textureGrad(volume, at, dFdx(at), dFdyFine(at)) + texelFetch(layered, ivec3(at), 1) +
            subpassLoad(earlier, gl_SampleID) + textureQueryLod(plain[1], rough).xyxy + textureSize(volume, 1).xyzz;
    for (mediump float x = rough.x; x < 4; x += exp(rough.y)) {
        if (color.r > pow(x, 2.2))
            demote;
        color.rgb = mix(color.rgb, refract(at, interpolateAtOffset(at, rough), x), fract(atan(x, at.y)));
    }
    if (color.a < 0)
        discard;
    imageStore(counts, ivec2(gl_FragCoord.xy), uvec4(gl_HelperInvocation));
    gl_FragDepth = color.b;
}
