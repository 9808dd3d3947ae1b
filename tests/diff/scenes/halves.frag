#version 460
/* halves.spv is this with debug information, whose pointer types refer forwards. From glslang 16.6:
 * glslang --target-env vulkan1.2 -gV halves.frag -o halves.spv */
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(buffer_reference) buffer Tint;
layout(buffer_reference) buffer Tint { Tint next; vec4 color; };
layout(push_constant) uniform Push { Tint first; int16_t tints; int16_t shift; u8vec4 albedo; };
layout(location = 0) out vec4 color;

void light(inout f16vec3 sum, f16vec3 normal, f16vec3 towards) {
    float16_t cosine = max(dot(normal, normalize(towards)), 0.001hf);
    sum += f16vec3(albedo.rgb) / 512.0hf * cosine + 0.2hf * pow(cosine, 9.5hf);
}

void main() {
    i16vec2 pixel = i16vec2(gl_FragCoord.xy) + shift;
    f16vec3 normal = normalize(f16vec3(sin(f16vec2(pixel) / 23.0hf), 0.6hf)), sum = f16vec3(0);
    for (int8_t n = int8_t(-1); n < int8_t(2); n += int8_t(2))
        light(sum, normal, f16vec3(n, 0.5hf, 1));
    sum.b += fwidth(normal.x);
    color = vec4(sum, float(uint8_t(pixel.x * pixel.y >> 3)) / 255);
    Tint tint = first;
    for (int n = 0; n < tints; n++, tint = tint.next)
        color *= tint.color;
}
