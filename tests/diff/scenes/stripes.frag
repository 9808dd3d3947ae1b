#version 450
// Finer than a pixel, so that it shows where in the pixel each invocation lies.
layout(location = 0) out vec4 color;

void main() {
    color = vec4(vec3(2.0 * abs(fract(gl_FragCoord.x) - 0.5)), 1.0);
}
