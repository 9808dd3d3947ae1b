#version 450
#extension GL_GOOGLE_include_directive : require
#include "ggx.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec3 position = vec3((uv - 0.5) * vec2(16.0, -9.0), 0.0);
    vec3 normal = normalize(vec3(0.5 * sin(3.0 * position.x), 0.5 * cos(3.0 * position.y), 1.0));
    color = vec4(shade(position, normal, vec3(uv, 0.5), 0.25 + 0.5 * uv.y, uv.x), 1.0);
}
