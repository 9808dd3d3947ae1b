#version 450
layout(location = 0) out vec3 tint;

void main() {
    gl_Position = vec4[](vec4(-0.9, -0.8, 0.1, 1), vec4(0.95, -0.3, 0.5, 1), vec4(-0.2, 0.9, 0.9, 1))[gl_VertexIndex];
    tint = mat3(1)[gl_VertexIndex];
}
