#version 460
// Each kind of number, subgroup operation and memory.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 8, local_size_y = 3, local_size_x_id = 0) in;
layout(constant_id = 1) const int LENGTH = 12;
layout(buffer_reference) buffer Link;
layout(buffer_reference) buffer Link { Link next; uint value; };
layout(binding = 0) buffer Numbers { dmat2 m; dvec2 d; int64_t l; f16vec2 h; i8vec4 b; uint16_t s; Link first; uint u[]; };
layout(binding = 4, r32ui) uniform uimage2D counts;
shared uint sums[LENGTH + 1];

void main() {
    const uint n = gl_LocalInvocationIndex;
    ivec2 exponent;
    d = fma(normalize(inverse(m) * d), frexp(d, exponent), ldexp(dvec2(l), exponent)) + sqrt(mod(d.x, double(n)));
    l = l / int64_t(n) + (l << n) * int64_t(d.y);
    h = smoothstep(h, h.yx, f16vec2(sin(float16_t(n)), b.x));
    b = max(b >> int8_t(n), i8vec4(s % uint16_t(n)));
    uint own[20];
    for (uint i = 0; i < u.length(); i++) {
        switch (u[i] + n) {
        case 1: own[i] = bitfieldExtract(u[n], 3, 4);
        case 2: continue;
        default: atomicMax(sums[i], uaddCarry(own[n], findMSB(n), own[0]));
        }
        if (subgroupAny(own[i] > 5))
            break;
    }
    barrier();
    u[n] = subgroupExclusiveAdd(sums[n]) + subgroupClusteredMin(n, 4) + subgroupShuffleXor(own[n], 1) +
           subgroupBallotBitCount(subgroupBallot(n > 3)) + subgroupQuadSwapDiagonal(n) + first.next.value +
           imageAtomicAdd(counts, ivec2(gl_GlobalInvocationID), 1) + packHalf2x16(vec2(subgroupMul(d)));
}
