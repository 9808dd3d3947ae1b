#version 460
layout(location = 0) in vec2 shade;
layout(location = 0) out vec4 color;

void main() { color = vec4(shade, gl_FrontFacing ? 1.0 : 0.25, 1); }
