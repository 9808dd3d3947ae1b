// The corners of 2x2 patches, which fill the upper half of the picture; for instance 1, the lower.
#version 460
#extension GL_EXT_fragment_shading_rate : require
layout(location = 0) out vec2 corner;

void main() {
    int patch_index = gl_VertexIndex / 4;
    vec2 at = vec2(patch_index % 2 + gl_VertexIndex % 2, patch_index / 2 + gl_VertexIndex / 2 % 2);
    corner = vec2(at.x * 0.5, (at.y * 0.5 + gl_InstanceIndex) * 0.5);
    gl_PrimitiveShadingRateEXT = 10; // which does not count, as this is not the last stage
}
