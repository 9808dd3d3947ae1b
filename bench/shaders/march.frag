#version 450
// Sphere tracing through a field of balls over a floor. Rays that graze a ball loop far longer than their neighbours.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const int MAX_STEPS = 64;
const float MAX_RANGE = 40.0;

float field(vec3 p) {
    return min(length(vec3(mod(p.x, 3.0) - 1.5, p.y - 0.7, mod(p.z, 3.0) - 1.5)) - 0.7, p.y);
}

void main() {
    vec3 origin = vec3(0.3, 2.6, 0.0);
    vec3 direction = normalize(vec3((uv - vec2(0.4, 0.3)) * vec2(1.78, -1.0), 1.0));
    float range = 0.0;
    for (int i = 0; i < MAX_STEPS && range < MAX_RANGE; i++) {
        float gap = field(origin + range * direction);
        if (gap < 0.002 * range)
            break;
        range += gap;
    }

    vec3 result = vec3(0.6, 0.75, 0.9);
    if (range < MAX_RANGE) {
        vec3 p = origin + range * direction;
        vec2 e = vec2(0.01, 0.0);
        vec3 normal = normalize(vec3(field(p + e.xyy), field(p + e.yxy), field(p + e.yyx)) - field(p));
        float light = 0.2 + 0.8 * max(dot(normal, vec3(0.48, 0.64, -0.6)), 0.0);
        result = mix(vec3(0.9, 0.6, 0.4) * light, result, range / MAX_RANGE);
    }
    color = vec4(result, 1.0);
}
