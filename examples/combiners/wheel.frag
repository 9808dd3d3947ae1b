#version 450
// Ripples that show the fragments' size, tinted by the final rate: redder when wider, less green when taller.
#extension GL_EXT_fragment_shading_rate : require

layout(location = 0) in vec2 position;
layout(location = 0) out vec4 color;

void main() {
    float log2_width = float(gl_ShadingRateEXT >> 2), log2_height = float(gl_ShadingRateEXT & 3);
    vec3 tint = vec3(0.2 + 0.4 * log2_width, 0.95 - 0.3 * log2_height, 0.9 - 0.17 * (log2_width + log2_height));
    color = vec4(tint * (0.65 + 0.35 * cos(44.0 * length(position))), 1.0);
}
