// Draws what meshlets.task and meshlets.mesh do.
#version 460
#extension GL_EXT_fragment_shading_rate : require
#include "meshlets.glsl"
layout(location = 0) out vec2 place;
layout(location = 1) flat out float tint;

void main() {
    uint meshlet = gl_VertexIndex / 3 / TRIANGLES, triangle = gl_VertexIndex / 3 % TRIANGLES;
    place = place_of(meshlet, corners_of(triangle)[gl_VertexIndex % 3]);
    gl_Position = is_hidden(meshlet) || is_culled(meshlet, triangle) ? vec4(2, 2, 0, 1) : position_of(place);
    gl_PrimitiveShadingRateEXT = rate_of(meshlet, triangle);
    tint = tint_of(meshlet, triangle);
}
