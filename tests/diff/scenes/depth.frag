#version 450
layout(binding = 0) uniform sampler2D gravel;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 tint;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(texture(gravel, uv).rgb * tint, 1.0);
    gl_FragDepth = gl_FragCoord.z;
}
