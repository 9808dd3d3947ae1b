#version 450

layout(location = 0) in vec3 normal;
layout(location = 1) in vec3 albedo;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(albedo * (0.2 + 0.8 * max(dot(normalize(normal), vec3(0.48, 0.6, 0.64)), 0.0)), 1.0);
}
