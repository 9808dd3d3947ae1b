#version 450
// Writes the bits of one layer and sample of an image that no transfer command can read.
layout(local_size_x = 8, local_size_y = 8) in;

#if defined(IS_multisampled) && defined(IS_uint)
layout(binding = 0) uniform usampler2DMSArray source;
#elif defined(IS_multisampled)
layout(binding = 0) uniform sampler2DMSArray source;
#elif defined(IS_uint)
layout(binding = 0) uniform usampler2DArray source;
#else
layout(binding = 0) uniform sampler2DArray source;
#endif

layout(binding = 1) writeonly buffer Plane { uint words[]; };
layout(push_constant) uniform Fetch { int width, height, layer, sample_index, texel_words; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (pixel.x >= width || pixel.y >= height)
        return;
#ifdef IS_multisampled
#define TEXEL texelFetch(source, ivec3(pixel, layer), sample_index)
#else
#define TEXEL textureLod(source, vec3((vec2(pixel) + 0.5) / vec2(width, height), layer), 0.0)
#endif
#ifdef IS_uint
    uvec4 bits = TEXEL;
#else
    uvec4 bits = floatBitsToUint(TEXEL);
#endif
    for (int i = 0; i < texel_words; i++)
        words[(pixel.y * width + pixel.x) * texel_words + i] = bits[i];
}
