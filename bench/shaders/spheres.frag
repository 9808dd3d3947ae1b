#version 450
#extension GL_GOOGLE_include_directive : require
#include "ggx.glsl"

layout(set = 0, binding = 1) uniform sampler2D albedo_map;
layout(set = 0, binding = 2) uniform sampler2D detail_map;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec3 albedo = texture(albedo_map, uv).rgb;
    vec4 detail = texture(detail_map, 3.0 * uv);
    vec3 n = normalize(normalize(normal) + 0.3 * (detail.xyz - 0.5));
    color = vec4(shade(position, n, albedo, 0.3 + 0.5 * detail.w, 0.2), 1.0);
}
