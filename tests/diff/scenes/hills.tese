#version 460
layout(quads, fractional_odd_spacing, cw) in;
layout(location = 0) in vec2 control[];
layout(location = 1) patch in float tint;
layout(location = 0) out vec3 shade;

void main() {
    vec2 at = mix(control[0], control[3], gl_TessCoord.xy);
    float height = 4.0 * at.x * (1.0 - at.x);
    gl_Position = vec4(at.x * 1.8 - 0.9, at.y * 1.6 - 0.7 - 0.2 * height, 0.5, 1);
    shade = vec3(at.x * 6.0, at.y * 6.0 + height, tint);
}
