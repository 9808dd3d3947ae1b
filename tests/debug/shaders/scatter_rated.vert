#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_fragment_shading_rate : require
#include "scatter.glsl"

void main() {
    scatter();
    ivec2 size = ivec2(random(uint(2000 + gl_VertexIndex)).xy * 3.0);
    gl_PrimitiveShadingRateEXT = size.x << 2 | size.y;
}
