#version 450
// Writes stored texels to one sample. The pipeline's attachments and masks choose which output counts.
layout(binding = 0) readonly buffer Plane { uint words[]; };
layout(push_constant) uniform Paint { uint first_byte, width, texel_bytes, sample_index, depth_max, stencil_bit; };
#ifdef COLOR // validation warns of an output that has no attachment
layout(location = 0) out uvec4 color;
#endif

float depth_of(uint bits) {
    uint code = bits & depth_max;
    if (depth_max == 0xffffff && code != 0) {
        // The float nearest to code / (2^24 - 1) is the one just above code / 2^24. A device's division is too coarse.
        return uintBitsToFloat(floatBitsToUint(ldexp(float(code), -24)) + 1);
    }
    return depth_max != 0 ? float(code) / float(depth_max) : uintBitsToFloat(bits);
}

void main() {
    uint byte = first_byte + (uint(gl_FragCoord.y) * width + uint(gl_FragCoord.x)) * texel_bytes;
    uvec4 bits = uvec4(words[byte / 4], 0, 0, 0);
    if (texel_bytes < 4)
        bits.x = bitfieldExtract(bits.x, int(byte % 4 * 8), int(texel_bytes * 8));
    for (uint i = 1; i < texel_bytes / 4; i++)
        bits[i] = words[byte / 4 + i];
#ifdef COLOR
    color = bits;
#endif
    gl_FragDepth = depth_of(bits.x);
    gl_SampleMask[0] = (bits.x & stencil_bit) == stencil_bit ? 1 << sample_index : 0;
}
