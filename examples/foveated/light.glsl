// The sky, and the step from radiance to the display.

const vec3 TO_SUN = normalize(vec3(-0.74, 0.46, 0.49));
const vec3 SUNLIGHT = vec3(3.4, 2.5, 1.6);

vec3 sky(vec3 direction) {
    float height = max(direction.y, 0.0);
    vec3 horizon = mix(vec3(0.95, 0.56, 0.42), vec3(1.5, 0.85, 0.4), 0.5 - 0.5 * direction.x);
    vec3 above = mix(vec3(0.03, 0.1, 0.33), vec3(0.22, 0.4, 0.7), exp2(-4.0 * height));
    return mix(above, horizon, exp2(-11.0 * height));
}

vec4 to_display(vec3 radiance) {
    return vec4(pow(1.0 - exp(-1.25 * radiance), vec3(1.0 / 1.8)), 1.0);
}
