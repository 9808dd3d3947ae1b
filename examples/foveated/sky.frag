#version 450
#extension GL_GOOGLE_include_directive : require
#include "light.glsl"

layout(set = 0, binding = 1) uniform sampler2DArray materials;

layout(location = 0) in vec3 direction;
layout(location = 0) out vec4 color;

const float CLOUD_LAYER = 2.0;

void main() {
    vec3 d = normalize(direction);
    vec2 overhead = d.xz / (abs(d.y) + 0.12);
    float density = texture(materials, vec3(overhead * vec2(0.2, 0.3), CLOUD_LAYER)).r;
    float cloud = smoothstep(0.42, 0.7, density) * smoothstep(0.02, 0.2, d.y);
    color = to_display(mix(sky(d), vec3(1.5, 0.95, 0.75), 0.8 * cloud));
}
