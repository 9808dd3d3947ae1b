/* Buffers, images, shared memory and what passes between invocations. */
#include "base/util.h"
#include "harness.h"
#include "image/texture.h"

#include <stdlib.h>
#include <string.h>

#define HEAD(size)                                                                                                     \
    "#version 450\n#extension GL_EXT_nonuniform_qualifier : require\n"                                                 \
    "#extension GL_EXT_buffer_reference2 : require\n#extension GL_EXT_buffer_reference_uvec2 : require\n"              \
    "#extension GL_ARB_gpu_shader_int64 : require\n#extension GL_EXT_scalar_block_layout : require\n"                  \
    "layout(local_size_x = " #size ") in;\nlayout(binding = 1) buffer Out { uint r[]; };\n"                            \
    "#define n gl_LocalInvocationIndex\n"

enum { WORDS = 256 };

static uint32_t counting[WORDS], results[WORDS * 4];

/* Binding 0 counts from 0 to WORDS - 1, and binding 1 is `results`. */
static TestShader *compute_shader(const char *source, bool optimise) {
    for (uint32_t n = 0; n < WORDS; n++)
        counting[n] = n;
    memset(results, 0, sizeof results);
    TestShader *shader = test_shader(VK_SHADER_STAGE_COMPUTE_BIT, source, optimise);
    test_set_buffer(shader, 0, counting, sizeof counting);
    test_set_buffer(shader, 1, results, sizeof results);
    return shader;
}

static void finish(TestShader *shader, uint32_t workgroups) {
    ck_assert(test_dispatch(shader, workgroups));
    test_shader_free(shader);
}

#define EXPECT(count, expected)                                                                                        \
    for (uint32_t n = 0; n < (count); n++)                                                                             \
    ck_assert_msg(results[n] == (uint32_t)(expected), "word %u is %u, not %u", n, results[n], (uint32_t)(expected))

START_TEST(explicit_layouts_are_followed) {
    finish(compute_shader(HEAD(2) "struct S { uint a; uvec3 v; uint tail[2]; };"
                                  "layout(binding = 0, std140) uniform U { uint first; layout(row_major) mat3x2 rows;"
                                  "mat2x3 columns; S s[2]; } u;"
                                  "layout(binding = 0, scalar) buffer B { uvec3 packed[]; };"
                                  "void main() { S copy = u.s[n]; mat3x2 whole = u.rows;"
                                  "r[n] = floatBitsToUint(u.rows[2][n]); r[2 + n] = floatBitsToUint(whole[n + 1].y);"
                                  "r[4 + n] = floatBitsToUint(u.columns[n].z); r[6 + n] = copy.v.y;"
                                  "r[8 + n] = copy.tail[1]; r[10 + n] = packed[n + 1].z; r[12] = packed.length(); }",
                          _i),
           1);
    EXPECT(13, ((uint32_t[]){6, 10, 9, 10, 14, 18, 25, 41, 32, 48, 5, 8, WORDS / 3}[n]));
}
END_TEST

START_TEST(access_outside_a_buffer_reads_zero_and_writes_nothing) {
    TestShader *shader = compute_shader(HEAD(64) "layout(binding = 0) buffer B { uint words[]; };"
                                                 "layout(binding = 2) buffer Unbound { uint nothing[]; };"
                                                 "void main() { r[n] = words[n + 1] + words[-1 - n] + nothing[n];"
                                                 "words[n + 40] = 1000; nothing[n] = atomicAdd(words[n + 100], 1); }",
                                        _i);
    test_set_buffer(shader, 0, counting, 50 * sizeof *counting + 3);
    finish(shader, 1);
    EXPECT(64, n < 49 ? n + 1 : 0);
    for (uint32_t n = 0; n < WORDS; n++)
        ck_assert_uint_eq(counting[n], n >= 40 && n < 50 ? 1000 : n);
}
END_TEST

START_TEST(local_indices_are_clamped) {
    finish(compute_shader(HEAD(64) "const uint table[] = {5, 7, 11, 13, 17, 19, 23, 29, 31, 37};"
                                   "void main() { uint big[40]; for (uint i = 0; i < 40; i++) big[i] = i + n;"
                                   "big[n * 1000] += 100; r[n] = table[n] * 1000 + big[n]; }",
                          _i),
           1);
    static const uint32_t table[] = {5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    EXPECT(64, table[VRS_MIN(n, 9)] * 1000 + VRS_MIN(n, 39) + n + (n == 0 || n >= 39 ? 100 : 0));
}
END_TEST

START_TEST(barriers_order_shared_memory) {
    finish(compute_shader(HEAD(200) "shared uint sums[200], total;"
                                    "void main() { atomicAdd(total, n); sums[n] += n + gl_WorkGroupID.x;"
                                    "for (uint step = 1; step < 100 * gl_NumWorkGroups.x; step *= 2) { barrier();"
                                    "uint other = n >= step ? sums[n - step] : 0; barrier(); sums[n] += other; }"
                                    "r[gl_GlobalInvocationID.x] = sums[n] + total; }",
                          _i),
           2);
    EXPECT(400, (n % 200) * (n % 200 + 1) / 2 + n / 200 * (n % 200 + 1) + 199 * 200 / 2);
}
END_TEST

/* Workgroup g makes g + 1 turns, and in each every invocation takes its neighbour's value and adds 1. */
START_TEST(small_workgroups_share_a_batch_but_no_memory) {
    TestShader *shader = compute_shader(
        HEAD(
            16) "#extension GL_KHR_shader_subgroup_arithmetic : require\n"
                "shared uint last, ring[16];"
                "void main() { uint g = gl_WorkGroupID.x; ring[n] += 100 * g + n; if (n == 15) last = g;"
                "for (uint turn = 0; turn <= g; turn++) { barrier(); uint next = ring[(n + 1) % 16]; barrier(); ring[n] = next + 1; }"
                "r[gl_GlobalInvocationID.x] = ring[n] + 1000 * last + 10000 * (subgroupAdd(g) + gl_SubgroupID); }",
        _i);
    ck_assert_uint_eq(shader->interface->workgroups_per_run, 4);
    finish(shader, 7);
    EXPECT(7 * 16, 161101 * (n / 16) + (n + n / 16 + 1) % 16 + 1);
}
END_TEST

START_TEST(atomics_apply_in_lane_order) {
    finish(compute_shader(HEAD(70) "layout(binding = 0) buffer B { int zero, one, two; uint three, four, five; };"
                                   "void main() { r[n] = atomicAdd(zero, 2); atomicMin(one, 9 - int(n));"
                                   "atomicCompSwap(two, int(n), int(n) + 3); atomicMax(three, -n); atomicXor(four, n);"
                                   "atomicExchange(five, n); }",
                          _i),
           1);
    EXPECT(70, 2 * n);
    ck_assert_mem_eq(counting, ((int32_t[]){140, -60, 71, -1, 4 ^ 1, 69}), 6 * sizeof *counting);
}
END_TEST

START_TEST(device_addresses_are_checked) {
    const uint64_t start = 0x1fffffff0;
    TestShader *shader = compute_shader(
        HEAD(8) "layout(buffer_reference, buffer_reference_align = 4) buffer Cell { uint value; };"
                "layout(buffer_reference) buffer Cells { uint values[]; };"
                "layout(push_constant) uniform P { Cells cells; uvec2 pair; };"
                "void main() { r[n] = cells.values[n]; r[8 + n] = (Cell(pair) + n).value;"
                "r[16 + n] = Cell(uint64_t(cells) + 4 * n - 4).value; if (n == 7) cells.values[5] = 99; }",
        _i);
    VrsAddressRange ranges[] = {{16, 16, (uint8_t *)results}, {start, 6 * sizeof *counting, (uint8_t *)(counting + 1)}};
    shader->bindings.addresses = ranges;
    shader->bindings.address_count = VRS_COUNT(ranges);
    memcpy(shader->bindings.push_constants, (uint64_t[]){start, start + 8}, 2 * sizeof start);
    finish(shader, 1);
    EXPECT(24, ((uint32_t[]){1, 2, 3, 4, 5, 6, 0, 0, 3, 4, 5, 6, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 0}[n]));
    ck_assert_uint_eq(counting[6], 99);
}
END_TEST

START_TEST(lanes_may_index_different_descriptors) {
    TestShader *shader = compute_shader(
        HEAD(64) "layout(binding = 2) uniform B { uint value; } blocks[];"
                 "layout(binding = 3, r32ui) uniform uimageBuffer images[];"
                 "void main() { uint which = n % 5;"
                 "r[n] = blocks[nonuniformEXT(which)].value + imageLoad(images[nonuniformEXT(which)], 2).x * 1000;"
                 "r[64 + n] = imageSize(images[nonuniformEXT(n % 4)]);"
                 "r[128 + n] = imageAtomicAdd(images[nonuniformEXT(n % 4)], 1, 1);"
                 "if (n == 9) imageStore(images[1], 3, uvec4(77)); }",
        _i);
    VrsTexture textures[TEST_ARRAY_SIZE];
    for (uint32_t k = 0; k < TEST_ARRAY_SIZE; k++) {
        vrs_texture_from_buffer(&textures[k], VK_FORMAT_R32_UINT, (uint8_t *)(counting + 10 * k), 16 + 4 * k);
        shader->descriptors[2][k] = (VrsDescriptor){(uint8_t *)(counting + 100 + k), sizeof *counting};
        shader->descriptors[3][k].texture = &textures[k];
    }
    finish(shader, 1);
    EXPECT(192, n < 64 ? 2100 + 10001 * VRS_MIN(n % 5, 3) : n < 128 ? 4 + n % 4 : 10 * (n % 4) + 1 + (n - 128) / 4);
    ck_assert_uint_eq(counting[13], 77);
}
END_TEST

static uint32_t expected_of_subgroup(uint32_t lane, uint32_t which) {
    uint32_t first = lane / VRS_SUBGROUP_SIZE * VRS_SUBGROUP_SIZE, own = lane - first;
    uint32_t ballot = 0, sum = 0, before = 0, cluster_max = 0;
    for (uint32_t n = first; n < VRS_MIN(first + VRS_SUBGROUP_SIZE, 72); n++) {
        if (n % 3 == 0)
            continue;
        ballot |= 1u << (n - first);
        sum += n;
        before += n < lane ? n : 0;
        cluster_max = n / 4 == lane / 4 ? n : cluster_max;
    }
    uint32_t elected = first + __builtin_ctz(ballot), below = __builtin_popcount(ballot & ((1u << own) - 1));
    uint32_t votes = (lane == elected) + 2 * (first == 16) + 4 * (first >= 32) + 8;
    return (uint32_t[]){ballot, sum, before, cluster_max, elected, below, votes, (lane ^ 5) + 100 * (lane ^ 2)}[which];
}

START_TEST(subgroups_see_their_active_lanes) {
    finish(compute_shader(
               "#version 450\n#extension GL_KHR_shader_subgroup_arithmetic : require\n"
               "#extension GL_KHR_shader_subgroup_ballot : require\n"
               "#extension GL_KHR_shader_subgroup_vote : require\n"
               "#extension GL_KHR_shader_subgroup_shuffle : require\n"
               "#extension GL_KHR_shader_subgroup_clustered : require\n"
               "#extension GL_KHR_shader_subgroup_quad : require\nlayout(local_size_x = 12, local_size_y = 6) in;"
               "layout(binding = 1) buffer Out { uint r[][8]; };"
               "void main() { uint n = gl_LocalInvocationID.y * 12 + gl_LocalInvocationID.x;"
               "uint moved = subgroupShuffleXor(n, 5) + 100 * subgroupQuadSwapVertical(n);"
               "if (n % 3 == 0) return; uvec4 ballot = subgroupBallot(true);"
               "r[n] = uint[](ballot.x, uint(subgroupAdd(float(n))), subgroupExclusiveAdd(n),"
               "subgroupClusteredMax(n, 4), subgroupBroadcastFirst(n), subgroupBallotExclusiveBitCount(ballot),"
               "uint(subgroupElect()) + 2 * uint(subgroupAny(n == 20)) + 4 * uint(subgroupAll(n > 30)) +"
               "8 * uint(subgroupAllEqual(gl_SubgroupID)), moved); }",
               _i),
           1);
    EXPECT(72 * 8, n / 8 % 3 ? expected_of_subgroup(n / 8, n % 8) : 0);
}
END_TEST

START_TEST(subgroups_scan_wide_integers) {
    finish(compute_shader("#version 450\n#extension GL_KHR_shader_subgroup_clustered : require\n"
                          "#extension GL_KHR_shader_subgroup_arithmetic : require\n"
                          "#extension GL_EXT_shader_subgroup_extended_types_int64 : require\n"
                          "#extension GL_ARB_gpu_shader_int64 : require\nlayout(local_size_x = 20) in;"
                          "layout(binding = 1) buffer Out { uint r[]; };"
                          "void main() { uint n = gl_LocalInvocationIndex;"
                          "r[n] = uint(subgroupInclusiveAdd(0xc0000000ul) >> 30);"
                          "r[20 + n] = uint(subgroupClusteredMin(-(int64_t(n) << 32), 8) >> 32); }",
                          false),
           1);
    EXPECT(40, n < 20 ? 3 * (n % VRS_SUBGROUP_SIZE + 1) : -VRS_MIN((n - 20) | 7, 19));
}
END_TEST

START_TEST(specialization_reaches_sizes_and_expressions) {
    TestSpirv spirv = test_compile_glsl(VK_SHADER_STAGE_COMPUTE_BIT,
                                        "#version 450\nlayout(local_size_x_id = 0) in;"
                                        "layout(constant_id = 1) const int size = 2; const int twice = size * 2 + 1;"
                                        "layout(constant_id = 2) const bool flag = false;"
                                        "layout(constant_id = 3) const float kept = 7;"
                                        "layout(binding = 1) buffer Out { uint r[]; };"
                                        "void main() { int a[twice]; a[twice - 1] = flag ? 100 : 0;"
                                        "r[gl_LocalInvocationIndex] = a.length() + a[twice - 1] + int(kept); }",
                                        _i);
    const uint32_t data[] = {5, 10, VK_TRUE};
    const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}};
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_COMPUTE_BIT, spirv, vrs_isa_best());
    info.specialization = &(VkSpecializationInfo){VRS_COUNT(entries), entries, sizeof data, data};
    TestShader *shader = test_shader_from_info(&info);
    test_set_buffer(shader, 1, results, sizeof results);
    finish(shader, 1);
    EXPECT(8, n < 5 ? 128 : 0);
    free(spirv.words);
}
END_TEST

/* Packed dot products, and a value that leaves a divergent loop with no phi. */
START_TEST(shapes_that_glslang_does_not_write) {
    TestSpirv spirv = test_assemble(
        "OpCapability Shader OpCapability DotProduct OpCapability DotProductInput4x8BitPacked "
        "OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\" %index %out "
        "OpExecutionModeId %main LocalSizeId %8 %1 %1 OpDecorate %index BuiltIn LocalInvocationIndex "
        "OpDecorate %out DescriptorSet 0 OpDecorate %out Binding 1 OpDecorate %Out Block "
        "OpMemberDecorate %Out 0 Offset 0 OpDecorate %words ArrayStride 4 "
        "%void = OpTypeVoid %function = OpTypeFunction %void %uint = OpTypeInt 32 0 %bool = OpTypeBool "
        "%0 = OpConstant %uint 0 %1 = OpConstant %uint 1 %8 = OpConstant %uint 8 %bytes = OpConstant %uint 0x0200ff03 "
        "%near_top = OpConstant %uint 0x7ffffff0 %words = OpTypeRuntimeArray %uint %Out = OpTypeStruct %words "
        "%to_Out = OpTypePointer StorageBuffer %Out %to_word = OpTypePointer StorageBuffer %uint "
        "%to_input = OpTypePointer Input %uint %out = OpVariable %to_Out StorageBuffer "
        "%index = OpVariable %to_input Input "
        "%main = OpFunction %void None %function %entry = OpLabel %n = OpLoad %uint %index OpBranch %loop "
        "%loop = OpLabel %i = OpPhi %uint %0 %entry %next %loop %next = OpIAdd %uint %i %1 "
        "%pointer = OpAccessChain %to_word %out %0 %i %more = OpULessThan %bool %i %n "
        "OpLoopMerge %after %loop None OpBranchConditional %more %loop %after "
        "%after = OpLabel %square = OpSDot %uint %bytes %bytes PackedVectorFormat4x8Bit "
        "%sum = OpSDotAccSat %uint %next %bytes %near_top PackedVectorFormat4x8Bit "
        "%result = OpISub %uint %sum %square OpStore %pointer %result OpReturn OpFunctionEnd");
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_COMPUTE_BIT, spirv, vrs_isa_best());
    TestShader *shader = test_shader_from_info(&info);
    test_set_buffer(shader, 1, results, sizeof results);
    finish(shader, 1);
    EXPECT(8, VRS_MIN(0x7ffffff0 + 3 * (n + 1), INT32_MAX) - 14);
    free(spirv.words);
}
END_TEST

/* Each lane loads through a pointer that it chooses and moves. The values then rotate in clusters of four. */
START_TEST(pointers_vary_and_subgroups_rotate) {
    TestSpirv spirv = test_assemble(
        "OpCapability Shader OpCapability VariablePointers OpCapability GroupNonUniformRotateKHR "
        "OpExtension \"SPV_KHR_subgroup_rotate\" "
        "OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\" %index %in %out "
        "OpExecutionMode %main LocalSize 8 1 1 OpDecorate %index BuiltIn LocalInvocationIndex "
        "OpDecorate %in DescriptorSet 0 OpDecorate %in Binding 0 OpDecorate %out DescriptorSet 0 "
        "OpDecorate %out Binding 1 OpDecorate %Block Block OpMemberDecorate %Block 0 Offset 0 "
        "OpDecorate %words ArrayStride 4 OpDecorate %to_word ArrayStride 4 "
        "%void = OpTypeVoid %function = OpTypeFunction %void %uint = OpTypeInt 32 0 %bool = OpTypeBool "
        "%0 = OpConstant %uint 0 %1 = OpConstant %uint 1 %subgroup = OpConstant %uint 3 %4 = OpConstant %uint 4 "
        "%20 = OpConstant %uint 20 %words = OpTypeRuntimeArray %uint %Block = OpTypeStruct %words "
        "%to_Block = OpTypePointer StorageBuffer %Block %to_word = OpTypePointer StorageBuffer %uint "
        "%to_input = OpTypePointer Input %uint %in = OpVariable %to_Block StorageBuffer "
        "%out = OpVariable %to_Block StorageBuffer %index = OpVariable %to_input Input "
        "%main = OpFunction %void None %function %entry = OpLabel %n = OpLoad %uint %index "
        "%counting = OpAccessChain %to_word %in %0 %20 %zeros = OpAccessChain %to_word %out %0 %20 "
        "%is_low = OpULessThan %bool %n %4 %chosen = OpSelect %to_word %is_low %zeros %counting "
        "%moved = OpPtrAccessChain %to_word %chosen %n %loaded = OpLoad %uint %moved "
        "%rotated = OpGroupNonUniformRotateKHR %uint %subgroup %loaded %1 %4 "
        "%result = OpAccessChain %to_word %out %0 %n OpStore %result %rotated OpReturn OpFunctionEnd");
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_COMPUTE_BIT, spirv, vrs_isa_best());
    TestShader *shader = test_shader_from_info(&info);
    for (uint32_t n = 0; n < WORDS; n++)
        counting[n] = n;
    memset(results, 0, sizeof results);
    test_set_buffer(shader, 0, counting, sizeof counting);
    test_set_buffer(shader, 1, results, sizeof results);
    finish(shader, 1);
    EXPECT(8, n < 4 ? 0 : 24 + (n + 1) % 4);
    free(spirv.words);
}
END_TEST

void add_memory_tests(TCase *tests) {
    tcase_add_loop_test(tests, explicit_layouts_are_followed, 0, 2);
    tcase_add_loop_test(tests, access_outside_a_buffer_reads_zero_and_writes_nothing, 0, 2);
    tcase_add_loop_test(tests, local_indices_are_clamped, 0, 2);
    tcase_add_loop_test(tests, barriers_order_shared_memory, 0, 2);
    tcase_add_loop_test(tests, small_workgroups_share_a_batch_but_no_memory, 0, 2);
    tcase_add_loop_test(tests, atomics_apply_in_lane_order, 0, 2);
    tcase_add_loop_test(tests, device_addresses_are_checked, 0, 2);
    tcase_add_loop_test(tests, lanes_may_index_different_descriptors, 0, 2);
    tcase_add_loop_test(tests, subgroups_see_their_active_lanes, 0, 2);
    tcase_add_test(tests, subgroups_scan_wide_integers);
    tcase_add_loop_test(tests, specialization_reaches_sizes_and_expressions, 0, 2);
    tcase_add_test(tests, pointers_vary_and_subgroups_rotate);
    tcase_add_test(tests, shapes_that_glslang_does_not_write);
}
