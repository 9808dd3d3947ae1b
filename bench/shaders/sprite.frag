#version 450

layout(set = 0, binding = 1) uniform sampler2D sprite;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 color;

void main() {
    color = texture(sprite, uv) * tint;
}
