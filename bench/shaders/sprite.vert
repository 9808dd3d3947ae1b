#version 450

layout(location = 0) in vec2 in_position;
layout(location = 1) in vec2 in_uv;
layout(location = 2) in vec4 in_tint;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 tint;

void main() {
    uv = in_uv;
    tint = in_tint;
    gl_Position = vec4(in_position, 0.0, 1.0);
}
