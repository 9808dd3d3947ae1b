#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec2 in_uv;
layout(location = 3) in vec4 in_placement; // centre and scale

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;

void main() {
    position = in_placement.xyz + in_placement.w * in_position;
    normal = in_normal;
    uv = in_uv;
    gl_Position = frame.view_projection * vec4(position, 1.0);
}
