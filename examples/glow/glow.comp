#version 450
// Each workgroup averages 4x4 pixels into one texel.

layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 0) uniform sampler2D lit;
layout(binding = 1, rgba16f) writeonly uniform image2D glow;
shared vec3 colors[16];

void main() {
    colors[gl_LocalInvocationIndex] = texelFetch(lit, ivec2(gl_GlobalInvocationID), 0).rgb;
    barrier();
    if (gl_LocalInvocationIndex != 0)
        return;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 16; i++)
        sum += colors[i];
    imageStore(glow, ivec2(gl_WorkGroupID), vec4(sum / 16.0, 1.0));
}
