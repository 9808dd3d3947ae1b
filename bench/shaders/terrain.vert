#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;

layout(location = 0) out vec3 normal;
layout(location = 1) out vec3 albedo;

void main() {
    normal = in_normal;
    albedo = vec3(0.5, 0.7, 0.4) + 0.4 * in_position.z;
    gl_Position = frame.view_projection * vec4(in_position + 0.05 * float(gl_InstanceIndex), 1.0);
}
