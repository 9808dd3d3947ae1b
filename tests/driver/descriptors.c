/* Descriptors, push constants, device addresses and dispatches, seen through compute shaders. */
#include "scenario.h"

#define BINDING(number, type, count)                                                                                   \
    { number, VK_DESCRIPTOR_TYPE_##type, count, VK_SHADER_STAGE_COMPUTE_BIT }
#define RESULT "layout(binding = 0) buffer Result { uint result[]; };"

/* Word i holds i. Offsets in these scenarios are multiples of 256 bytes, so of 64 words. */
static Buffer counting_buffer(Gpu *gpu) {
    Buffer buffer = gpu_buffer(gpu, 0);
    for (uint32_t i = 0; i < BUFFER_WORDS; i++)
        buffer.words[i] = i;
    return buffer;
}

static VkDescriptorBufferInfo from_word(Buffer buffer, uint32_t word) {
    return (VkDescriptorBufferInfo){buffer.handle, word * sizeof word, 256};
}

static void write_buffers(Gpu *gpu, VkDescriptorSet set, uint32_t binding, uint32_t element, VkDescriptorType type,
                          uint32_t count, const VkDescriptorBufferInfo *infos) {
    VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), NULL, set, binding, element, count, type,
                                  .pBufferInfo = infos};
    vk.UpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

static Buffer result_buffer(Gpu *gpu, VkDescriptorSet set) {
    Buffer result = gpu_buffer(gpu, 0);
    write_buffers(gpu, set, 0, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                  &(VkDescriptorBufferInfo){result.handle, 0, VK_WHOLE_SIZE});
    return result;
}

static void bind(Gpu *gpu, Layout layout, VkDescriptorSet set, uint32_t offset_count, const uint32_t *offsets) {
    vk.CmdBindDescriptorSets(gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline, 0, 1, &set, offset_count,
                             offsets);
}

static void dispatch_once(Gpu *gpu) {
    vk.CmdDispatch(gpu->commands, 1, 1, 1);
    gpu_run(gpu);
}

static void dynamic_offsets_follow_binding_numbers(Gpu *gpu) {
    VkDescriptorSetLayoutBinding bindings[] = {BINDING(7, UNIFORM_BUFFER_DYNAMIC, 1), BINDING(0, STORAGE_BUFFER, 1),
                                               BINDING(2, STORAGE_BUFFER_DYNAMIC, 2)};
    Layout layout = gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){.bindingCount = 3, bindings});
    VkDescriptorSet set = gpu_set(gpu, layout, NULL);
    Buffer source = counting_buffer(gpu), result = result_buffer(gpu, set);
    VkDescriptorBufferInfo infos[] = {from_word(source, 0), from_word(source, 1024)};
    write_buffers(gpu, set, 2, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 2, infos);
    write_buffers(gpu, set, 7, 0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1, infos);
    gpu_bind_compute(
        gpu, layout,
        RESULT
        "layout(binding = 2) buffer A { uint v[]; } a[2]; layout(binding = 7) uniform B { uint b; };"
        "void main() { result[0] = a[0].v[0]; result[1] = a[1].v[0]; result[2] = b; result[3] = a[1].v.length(); }");
    bind(gpu, layout, set, 3, (uint32_t[]){256, 512, 768});
    dispatch_once(gpu);
    EXPECT_WORDS(result.words, 64, 1024 + 128, 192, 64);
}

static void updates_run_on_into_the_next_binding(Gpu *gpu) {
    VkDescriptorSetLayoutBinding bindings[] = {BINDING(0, STORAGE_BUFFER, 1), BINDING(1, UNIFORM_BUFFER, 2),
                                               BINDING(2, UNIFORM_BUFFER, 2)};
    Layout layout = gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){.bindingCount = 3, bindings});
    VkDescriptorSet first = gpu_set(gpu, layout, NULL), second = gpu_set(gpu, layout, NULL);
    Buffer source = counting_buffer(gpu), result = result_buffer(gpu, second);
    VkDescriptorBufferInfo infos[] = {from_word(source, 64), from_word(source, 128), from_word(source, 192)};
    write_buffers(gpu, first, 1, 1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 3, infos);
    write_buffers(gpu, second, 2, 1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, infos);
    vk.UpdateDescriptorSets(gpu->device, 0, NULL, 1,
                            &(VkCopyDescriptorSet){TYPE(COPY_DESCRIPTOR_SET), NULL, first, 1, 1, second, 1, 0, 3});
    gpu_bind_compute(gpu, layout,
                     RESULT
                     "layout(binding = 1) uniform A { uint v; } a[2]; layout(binding = 2) uniform B { uint v; } b[2];"
                     "void main() { result[0] = a[0].v; result[1] = a[1].v; result[2] = b[0].v; result[3] = b[1].v; }");
    bind(gpu, layout, second, 0, NULL);
    dispatch_once(gpu);
    EXPECT_WORDS(result.words, 64, 128, 192, 64);
}

static void template_writes_each_kind(Gpu *gpu) {
    VkSampler sampler = GPU_CREATE(gpu, Sampler, TYPE(SAMPLER_CREATE_INFO));
    VkDescriptorSetLayoutBinding bindings[] = {BINDING(0, STORAGE_BUFFER, 1), BINDING(1, INLINE_UNIFORM_BLOCK, 16),
                                               BINDING(2, UNIFORM_TEXEL_BUFFER, 1),
                                               BINDING(3, COMBINED_IMAGE_SAMPLER, 1)};
    bindings[3].pImmutableSamplers = &sampler;
    Layout layout = gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){.bindingCount = 4, bindings});
    VkDescriptorSet set = gpu_set(gpu, layout, NULL);
    Buffer source = counting_buffer(gpu), result = result_buffer(gpu, set);
    Image image = gpu_image(gpu, (ImageInfo){.usage = VK_IMAGE_USAGE_SAMPLED_BIT});
    gpu_clear(gpu, &image, (VkClearColorValue){.uint32 = {33}});
    struct Data {
        uint32_t word;
        VkBufferView texels;
        VkDescriptorImageInfo image;
    } data = {11,
              GPU_CREATE(gpu, BufferView, TYPE(BUFFER_VIEW_CREATE_INFO), .buffer = source.handle, VK_FORMAT_R32_UINT,
                         256, VK_WHOLE_SIZE),
              {NULL, image.view, VK_IMAGE_LAYOUT_GENERAL}};
    VkDescriptorUpdateTemplateEntry entries[] = {
        {1, 4, 4, VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, offsetof(struct Data, word)},
        {2, 0, 1, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, offsetof(struct Data, texels)},
        {3, 0, 1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, offsetof(struct Data, image)}};
    VkDescriptorUpdateTemplate update =
        GPU_CREATE(gpu, DescriptorUpdateTemplate, TYPE(DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO),
                   .descriptorUpdateEntryCount = 3, entries, .descriptorSetLayout = layout.set);
    vk.UpdateDescriptorSetWithTemplate(gpu->device, set, update, &data);
    gpu_bind_compute(
        gpu, layout,
        RESULT
        "layout(binding = 1) uniform A { uint before, word; }; layout(binding = 2) uniform usamplerBuffer texels;"
        "layout(binding = 3) uniform usampler2D image;"
        "void main() { result[0] = word; result[1] = texelFetch(texels, 5).x; result[2] = textureLod(image, vec2(0.5), 0).x; }");
    bind(gpu, layout, set, 0, NULL);
    dispatch_once(gpu);
    EXPECT_WORDS(result.words, 11, 64 + 5, 33);
}

static void variable_array_is_updated_after_binding(Gpu *gpu) {
    VkDescriptorSetLayoutBinding bindings[] = {BINDING(0, STORAGE_BUFFER, 1), BINDING(1, STORAGE_BUFFER, 1000)};
    VkDescriptorBindingFlags flags[] = {0, VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                               VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                                               VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT};
    VkDescriptorSetLayoutBindingFlagsCreateInfo chain = {TYPE(DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO), NULL, 2,
                                                         flags};
    Layout layout =
        gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){
                            .pNext = &chain, VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT, 2, bindings});
    VkDescriptorSet set =
        gpu_set(gpu, layout,
                &(VkDescriptorSetVariableDescriptorCountAllocateInfo){
                    TYPE(DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO), NULL, 1, &(uint32_t){8}});
    Buffer source = counting_buffer(gpu), result = result_buffer(gpu, set);
    gpu_bind_compute(gpu, layout,
                     "#extension GL_EXT_nonuniform_qualifier : require\n" RESULT
                     "layout(local_size_x = 2) in; layout(binding = 1) buffer A { uint v; } a[];"
                     "void main() { uint i = gl_LocalInvocationIndex; result[i] = a[nonuniformEXT(7 - i)].v; }");
    bind(gpu, layout, set, 0, NULL);
    vk.CmdDispatch(gpu->commands, 1, 1, 1);
    write_buffers(gpu, set, 1, 6, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2,
                  (VkDescriptorBufferInfo[]){from_word(source, 64), from_word(source, 128)});
    gpu_run(gpu);
    EXPECT_WORDS(result.words, 128, 64);
}

static void each_dispatch_keeps_what_was_pushed(Gpu *gpu) {
    VkDescriptorSetLayoutBinding bindings[] = {BINDING(0, STORAGE_BUFFER, 1), BINDING(1, UNIFORM_BUFFER, 1)};
    Layout layout = gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){
                                        .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, 2, bindings});
    Buffer source = counting_buffer(gpu), result = gpu_buffer(gpu, 0);
    gpu_bind_compute(
        gpu, layout,
        RESULT "layout(binding = 1) uniform A { uint a; }; layout(push_constant) uniform P { uint added, index; };"
               "void main() { result[index] = a + added; }");
    vk.CmdPushConstants(gpu->commands, layout.pipeline, VK_SHADER_STAGE_ALL, 0, 4, &(uint32_t){1000});
    for (uint32_t i = 0; i < 3; i++) {
        VkDescriptorBufferInfo infos[] = {from_word(source, 64 * i), from_word(result, 0)};
        VkWriteDescriptorSet writes[] = {{TYPE(WRITE_DESCRIPTOR_SET), NULL, NULL, 1, 0, 1,
                                          VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, .pBufferInfo = &infos[0]},
                                         {TYPE(WRITE_DESCRIPTOR_SET), NULL, NULL, 0, 0, 1,
                                          VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .pBufferInfo = &infos[1]}};
        vk.CmdPushDescriptorSetKHR(gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline, 0, i == 0 ? 2 : 1,
                                   writes);
        vk.CmdPushConstants(gpu->commands, layout.pipeline, VK_SHADER_STAGE_ALL, 4, 4, &i);
        vk.CmdDispatch(gpu->commands, 1, 1, 1);
    }
    gpu_run(gpu);
    EXPECT_WORDS(result.words, 1000, 1064, 1128);
}

static void replay_adopts_an_address(Gpu *gpu) {
    const VkDeviceAddress captured = 0x7f12345600;
    Buffer target = gpu_buffer(gpu, captured), source = counting_buffer(gpu);
    VkDeviceAddress addresses[2] = {captured + 8};
    ck_assert_uint_eq(
        vk.GetBufferDeviceAddress(gpu->device,
                                  &(VkBufferDeviceAddressInfo){TYPE(BUFFER_DEVICE_ADDRESS_INFO), NULL, target.handle}),
        captured);
    addresses[1] = vk.GetBufferDeviceAddress(
        gpu->device, &(VkBufferDeviceAddressInfo){TYPE(BUFFER_DEVICE_ADDRESS_INFO), NULL, source.handle});
    Layout layout = gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){0});
    gpu_bind_compute(
        gpu, layout,
        "#extension GL_EXT_buffer_reference : require\n"
        "layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint v[]; };"
        "layout(push_constant) uniform P { Words target, source; }; void main() { target.v[1] = source.v[77]; }");
    vk.CmdPushConstants(gpu->commands, layout.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof addresses, addresses);
    dispatch_once(gpu);
    EXPECT_WORDS(target.words, 0, 0, 0, 77, 0);
}

static void every_workgroup_runs_once(Gpu *gpu) {
    Layout layout =
        gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){
                            .bindingCount = 1, &(VkDescriptorSetLayoutBinding)BINDING(0, STORAGE_BUFFER, 1)});
    VkDescriptorSet set = gpu_set(gpu, layout, NULL);
    Buffer result = result_buffer(gpu, set), counts = gpu_buffer(gpu, 0);
    gpu_bind_compute(gpu, layout,
                     RESULT
                     "void main() { uvec3 id = gl_WorkGroupID; atomicAdd(result[id.x + 16 * id.y + 256 * id.z], 1); }");
    bind(gpu, layout, set, 0, NULL);
    vk.CmdUpdateBuffer(gpu->commands, counts.handle, 4, 12, (uint32_t[]){13, 7, 5});
    gpu_barrier(gpu->commands);
    vk.CmdDispatchIndirect(gpu->commands, counts.handle, 4);
    vk.CmdDispatchBase(gpu->commands, 12, 6, 4, 2, 1, 3);
    gpu_run(gpu);
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < BUFFER_WORDS; i++) {
        uint32_t x = i % 16, y = i / 16 % 16, z = i / 256;
        wrong += result.words[i] != (uint32_t)(x < 13 && y < 7 && z < 5) + (x - 12 < 2 && y == 6 && z - 4 < 3);
    }
    ck_assert_uint_eq(wrong, 0);
}

static void small_workgroups_keep_their_own_ids(Gpu *gpu) {
    enum { GROUPS = 23, SIZE = 6 }; /* ten share a batch, so the last batch is not full */
    Layout layout =
        gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){
                            .bindingCount = 1, &(VkDescriptorSetLayoutBinding)BINDING(0, STORAGE_BUFFER, 1)});
    VkDescriptorSet set = gpu_set(gpu, layout, NULL);
    Buffer result = result_buffer(gpu, set);
    gpu_bind_compute(
        gpu, layout,
        RESULT
        "layout(local_size_x = 3, local_size_y = 2) in; void main() {"
        "result[6 * gl_WorkGroupID.x + gl_LocalInvocationIndex] += 1 + 10 * gl_GlobalInvocationID.x + gl_LocalInvocationID.y; }");
    bind(gpu, layout, set, 0, NULL);
    vk.CmdDispatch(gpu->commands, GROUPS, 1, 1);
    gpu_run(gpu);
    uint32_t expected[(GROUPS + 1) * SIZE] = {0};
    for (uint32_t i = 0; i < GROUPS * SIZE; i++)
        expected[i] = 1 + 10 * (i / SIZE * 3 + i % 3) + i % SIZE / 3;
    expect_words(result.words, expected, VRS_COUNT(expected));
}

static void private_data_is_kept_per_slot_and_object(Gpu *gpu) {
    VkPrivateDataSlot slots[2];
    uint64_t fences[2], value;
    for (int i = 0; i < 2; i++) {
        slots[i] = GPU_CREATE(gpu, PrivateDataSlot, TYPE(PRIVATE_DATA_SLOT_CREATE_INFO));
        fences[i] = (uintptr_t)GPU_CREATE(gpu, Fence, TYPE(FENCE_CREATE_INFO));
    }
    for (int i = 0; i < 3; i++)
        gpu_check(gpu, vk.SetPrivateData(gpu->device, VK_OBJECT_TYPE_FENCE, fences[i / 2], slots[i % 2], 10 + i));
    for (int i = 0; i < 4; i++) {
        vk.GetPrivateData(gpu->device, VK_OBJECT_TYPE_FENCE, fences[i / 2], slots[i % 2], &value);
        ck_assert_uint_eq(value, i < 3 ? 10 + i : 0);
    }
}

const Scenario DESCRIPTOR_SCENARIOS[] = {
    {dynamic_offsets_follow_binding_numbers},
    {updates_run_on_into_the_next_binding},
    {template_writes_each_kind},
    {variable_array_is_updated_after_binding},
    {each_dispatch_keeps_what_was_pushed},
    {replay_adopts_an_address},
    {every_workgroup_runs_once},
    {small_workgroups_keep_their_own_ids},
    {private_data_is_kept_per_slot_and_object},
    {0},
};
