#version 450
layout(binding = 0) uniform utextureBuffer codes;
layout(binding = 1, r8ui) uniform writeonly uimage2D rates;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    imageStore(rates, texel, texelFetch(codes, texel.y * 2 + texel.x));
}
