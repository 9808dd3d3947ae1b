#version 450
// A textured surface under the sun and the sky. Shadows are computed from the court's layout.
#extension GL_GOOGLE_include_directive : require
#include "court.glsl"
#include "light.glsl"

layout(set = 0, binding = 1) uniform sampler2DArray materials;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 to_eye;
layout(location = 3) in vec2 uv;
layout(location = 4) flat in vec4 tint;
layout(location = 5) flat in vec2 finish;

layout(location = 0) out vec4 color;

// How much sun passes an object that the ray misses by `gap`, `range` away. An object does not shade itself.
float penumbra(float gap, float range, float self_range) {
    float width = 0.02 + 0.012 * abs(range);
    return max(smoothstep(-width, width, gap), 1.0 - smoothstep(self_range, 1.5 * self_range, range));
}

float arcade_shadow() {
    float range = (-ARCADE_X - position.x) / TO_SUN.x;
    vec3 hit = position + range * TO_SUN;
    float from_middle = (fract((hit.z - FIRST_COLUMN_Z) / COLUMN_SPACING) - 0.5) * COLUMN_SPACING;
    float from_axis = length(vec2(from_middle, max(hit.y - COLUMN_HEIGHT, 0.0))) - 0.5 * COLUMN_SPACING;
    return penumbra(abs(from_axis) - COLUMN_RADIUS, range, 0.6);
}

float knot_shadow() {
    float range = (KNOT_CENTRE.z - position.z) / TO_SUN.z;
    vec2 hit = (position + range * TO_SUN - KNOT_CENTRE).xy;
    float swing = KNOT_SWING * abs(cos(1.5 * atan(hit.x, hit.y)));
    return penumbra(abs(abs(length(hit) - KNOT_RADIUS) - swing) - KNOT_THICKNESS, range, 1.4);
}

// The shares of sunlight and of skylight that arrive.
vec2 visibility(vec3 n) {
    vec2 light = vec2(arcade_shadow() * knot_shadow(), 1.0);
    for (int i = 0; i < BALL_COUNT; i++) {
        vec3 to_ball = BALLS[i].xyz - position;
        float range = dot(to_ball, TO_SUN), radius = BALLS[i].w, squared = dot(to_ball, to_ball);
        light.x *= penumbra(length(to_ball - range * TO_SUN) - radius, range, 0.05);
        light.y *= 1.0 - max(dot(n, to_ball), 0.0) * inversesqrt(squared) * radius * radius / squared;
    }
    return light;
}

float highlight(vec3 n, vec3 v, float roughness) {
    vec3 h = normalize(v + TO_SUN);
    float a2 = roughness * roughness * roughness * roughness;
    float nh = dot(n, h), lh = dot(TO_SUN, h), d = nh * nh * (a2 - 1.0) + 1.0;
    return a2 / (4.0 * d * d * max(lh * lh, 0.1));
}

vec3 surroundings(vec3 direction) {
    return mix(vec3(0.16, 0.13, 0.11), sky(direction), smoothstep(-0.2, 0.05, direction.y));
}

void main() {
    vec3 n = normalize(normal), v = normalize(to_eye);
    vec3 base = texture(materials, vec3(uv, finish.x)).rgb * tint.rgb;
    vec3 diffuse = base * (1.0 - tint.a), specular = mix(vec3(0.04), base, tint.a);
    vec3 fresnel = mix(specular, vec3(1.0 - finish.y), pow(clamp(1.0 - dot(n, v), 1e-4, 1.0), 5.0));
    vec2 light = visibility(n);

    vec3 sun = SUNLIGHT * light.x * max(dot(n, TO_SUN), 0.0);
    vec3 ambient = mix(vec3(0.2, 0.13, 0.09), vec3(0.13, 0.19, 0.33), 0.5 + 0.5 * n.y);
    vec3 radiance = 0.6 * sun * (diffuse + specular * highlight(n, v, finish.y)) +
                    light.y * (diffuse * ambient + fresnel * surroundings(reflect(-v, n)));
    float haze = 1.0 - exp2(-0.00035 * dot(to_eye, to_eye));
    color = to_display(mix(radiance, sky(-v), haze));
}
