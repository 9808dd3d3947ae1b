#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(push_constant) uniform Object {
    mat4 model;
    vec4 color;
} object;

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;

layout(location = 0) out vec3 normal;
layout(location = 1) out vec3 albedo;

void main() {
    normal = mat3(object.model) * in_normal;
    albedo = object.color.rgb;
    gl_Position = frame.view_projection * (object.model * vec4(in_position, 1.0));
}
