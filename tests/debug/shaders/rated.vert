#version 450
#extension GL_EXT_fragment_shading_rate : require
// The same triangle, whose primitive rate is the instance index.
layout(location = 0) out vec2 uv;

void main() {
    uv = 64.0 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4(uv / 16.0 - 1.0, 0.5, 1.0);
    gl_PrimitiveShadingRateEXT = gl_InstanceIndex;
}
