#version 450

layout(location = 0) out float height; // 0 at the base, and 1 at the tip

void main() {
    const vec2 corners[3] = vec2[](vec2(64.0, 21.0), vec2(96.0, 101.0), vec2(32.0, 101.0));
    gl_Position = vec4(corners[gl_VertexIndex] / 64.0 - 1.0, 0.5, 1.0);
    height = gl_VertexIndex == 0 ? 1.0 : 0.0;
}
