#version 460
#extension GL_EXT_mesh_shader : require
layout(location = 0) in vec2 place;
layout(location = 1) perprimitiveEXT flat in float tint;
layout(location = 0) out vec4 color;

void main() { color = vec4(abs(fract(place * 4.0) * 2.0 - 1.0), tint, 1); }
