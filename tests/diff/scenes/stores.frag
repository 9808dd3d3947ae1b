#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(binding = 0) buffer Tally { uint count; uint words[]; };
layout(binding = 1, rgba8) uniform writeonly image2D canvas;
layout(location = 0) flat in uint instance;
layout(location = 1) in float shade;
void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    uint pixel = at.y * 48 + at.x, tile = at.y / 8 * 6 + at.x / 8;
    if (!gl_HelperInvocation) {
        STORES
    }
}
