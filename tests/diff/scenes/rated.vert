#version 450
#extension GL_EXT_fragment_shading_rate : require
#include "yard.glsl"

void main() {
    place_corner();
    gl_PrimitiveShadingRateEXT = int[](0, 1, 5, 0, 6)[gl_InstanceIndex % 5];
}
