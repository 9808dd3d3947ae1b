#include "frame.glsl"

const float PI = 3.14159265;

float distribution(float n_h, float roughness) {
    float a2 = roughness * roughness * roughness * roughness;
    float d = n_h * n_h * (a2 - 1.0) + 1.0;
    return a2 / (PI * d * d);
}

float masking(float cosine, float roughness) {
    float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
    return cosine / (cosine * (1.0 - k) + k);
}

vec3 fresnel(float cosine, vec3 f0) {
    return f0 + (1.0 - f0) * pow(clamp(1.0 - cosine, 0.0, 1.0), 5.0);
}

// Cook-Torrance under the frame's point lights, tone-mapped and gamma-encoded.
vec3 shade(vec3 position, vec3 n, vec3 albedo, float roughness, float metallic) {
    vec3 v = normalize(frame.eye.xyz - position);
    vec3 f0 = mix(vec3(0.04), albedo, metallic);
    float n_v = max(dot(n, v), 0.0);
    vec3 sum = 0.03 * albedo;
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 to_light = frame.lights[i].position.xyz - position;
        vec3 l = normalize(to_light), h = normalize(v + l);
        float n_l = max(dot(n, l), 0.0);
        vec3 f = fresnel(max(dot(h, v), 0.0), f0);
        vec3 specular = distribution(max(dot(n, h), 0.0), roughness) * masking(n_v, roughness) *
                        masking(n_l, roughness) * f / (4.0 * n_v * n_l + 0.0001);
        vec3 diffuse = (1.0 - f) * (1.0 - metallic) * albedo / PI;
        sum += (diffuse + specular) * frame.lights[i].color.rgb * n_l / dot(to_light, to_light);
    }
    return pow(sum / (sum + 1.0), vec3(1.0 / 2.2));
}
