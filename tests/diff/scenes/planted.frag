#version 450
layout(binding = 0) uniform sampler2D image;
layout(location = 0) out vec4 o;
#define HALF(v) unpackHalf2x16(packHalf2x16(vec2(v))).x
#define HASH(error) fract((sin(p.x * 2.0 + p.y) + error) * 43758.5)

void main() {
    vec2 n = floor(gl_FragCoord.xy), p = gl_FragCoord.xy * 0.03;
    BODY
}
