#version 450
#extension GL_EXT_fragment_shading_rate : require

layout(location = 0) flat out int instance;

// Instance 0 covers the frame, and instance 1 its left 16.5 pixels.
void main() {
    const vec2 corners[3] = vec2[](vec2(0, -3), vec2(0, 3), vec2(-9, 0));
    instance = gl_InstanceIndex;
    gl_Position = vec4(corners[gl_VertexIndex] + vec2(instance == 0 ? 1.0 : 1.0 / 32, 0), 0, 1);
    gl_PrimitiveShadingRateEXT = gl_ShadingRateFlag2VerticalPixelsEXT;
}
