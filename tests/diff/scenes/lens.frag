#version 450
layout(binding = 0) uniform sampler2D eye;
layout(location = 0) out vec4 color;
void main() {
    color = texture(eye, gl_FragCoord.xy / 64.0);
}
