#version 450
layout(location = 0) out vec4 color;

void main() {
    vec2 at = gl_FragCoord.xy;
    color = vec4(RAMP, 1.0);
}
