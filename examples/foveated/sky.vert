#version 450
// One triangle over the whole picture, on the far plane.
#extension GL_GOOGLE_include_directive : require
#include "court.glsl"

layout(location = 0) out vec3 direction;

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    direction = camera_axes() * vec3(corner.x * camera.aspect_ratio, -corner.y, camera.focal_length);
    gl_Position = vec4(corner, 1.0, 1.0);
}
