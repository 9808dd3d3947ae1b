#version 450

layout(location = 0) out vec3 color;

void main() {
    const vec2 corners[3] = vec2[](vec2(0.0, -0.875), vec2(0.875, 0.75), vec2(-0.875, 0.875));
    gl_Position = vec4(corners[gl_VertexIndex], 0.0, 1.0);
    color = mat3(1.0)[gl_VertexIndex];
}
