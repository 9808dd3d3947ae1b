#version 450
// A square of eight wedges, each with a primitive rate of its own.
#extension GL_EXT_fragment_shading_rate : require

layout(location = 0) out vec2 position;

const vec2 RIM[8] = vec2[](vec2(0, -1), vec2(1, -1), vec2(1, 0), vec2(1, 1), vec2(0, 1), vec2(-1, 1), vec2(-1, 0),
                           vec2(-1, -1));
// Clockwise from the top: 1x1, 2x1, 1x2, 2x2, 4x2, 2x4, 4x4 and 1x1.
const int RATES[8] = int[](0, 4, 1, 5, 9, 6, 10, 0);

void main() {
    int wedge = gl_VertexIndex / 3, corner = gl_VertexIndex % 3;
    position = corner == 0 ? vec2(0.0) : RIM[(wedge + corner - 1) % 8];
    gl_Position = vec4(position * 31.0 / 32.0, 0.0, 1.0);
    gl_PrimitiveShadingRateEXT = RATES[wedge];
}
