#version 450
// Rings that grow finer than a pixel, so that fewer invocations alias more. The tint tells the final rate.
#extension GL_EXT_fragment_shading_rate : require

layout(location = 0) in vec2 position;
layout(location = 0) out vec4 color;

// The values are those of VkFragmentShadingRateNV.
vec3 tint(int rate) {
    switch (rate) {
    case 12: return vec3(0.45, 0.6, 1.0); // 4 invocations per pixel
    case 11: return vec3(0.35, 0.9, 0.9); // 2 per pixel
    case 0: return vec3(0.95);
    case 4: return vec3(1.0, 0.85, 0.35); // 1 per 2x1 pixels
    default: return vec3(1.0, 0.5, 0.3);
    }
}

void main() {
    float wave = abs(2.0 * fract(36.0 * dot(position, position)) - 1.0);
    color = vec4(tint(gl_ShadingRateEXT) * (0.15 + 0.85 * smoothstep(0.0, 1.0, wave)), 1.0);
}
