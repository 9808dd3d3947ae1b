#version 450

layout(binding = 0) uniform sampler2D lit;
layout(binding = 1) uniform sampler2D glow;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

void main() {
    vec3 light = texture(lit, place).rgb + 0.25 * texture(glow, place).rgb;
    color = vec4(light / (1.0 + light), 1.0);
}
