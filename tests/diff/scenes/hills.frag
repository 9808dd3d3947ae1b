#version 460
layout(location = 0) in vec3 shade;
layout(location = 0) out vec4 color;

void main() { color = vec4(abs(fract(shade.xy) * 2.0 - 1.0), shade.z, 1); }
