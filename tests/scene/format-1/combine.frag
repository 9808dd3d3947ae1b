#version 450
layout(input_attachment_index = 0, binding = 0) uniform usubpassInput centres;
layout(binding = 1) uniform sampler2D ramp;
layout(binding = 2) uniform usampler2DArray levels;
layout(set = 1, binding = 0) uniform Terms { uint pushed_descriptor; };
layout(push_constant) uniform Push { uint pushed_constant; };
layout(constant_id = 3) const uint specialized = 0;
layout(location = 0) out vec4 color;

void main() {
    uint sum = pushed_descriptor + pushed_constant + specialized + texelFetch(levels, ivec3(1, 1, 1), 0).r +
               texelFetch(levels, ivec3(0, 0, 1), 1).r;
    color = vec4(vec3(subpassLoad(centres).xy, sum) / 255, texelFetch(ramp, ivec2(0), 1).r);
}
