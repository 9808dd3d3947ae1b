#version 450
// One triangle over the whole frame, at depth 0.25 times (1 + the instance index). uv counts pixels of a 32x32 frame.
layout(location = 0) out vec2 uv;

void main() {
    uv = 64.0 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4(uv / 16.0 - 1.0, 0.25 * float(1 + gl_InstanceIndex), 1.0);
}
