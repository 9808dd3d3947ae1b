#version 450

layout(location = 0) out vec2 position;

void main() {
    position = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    gl_Position = vec4(position * 31.0 / 32.0, 0.0, 1.0);
}
