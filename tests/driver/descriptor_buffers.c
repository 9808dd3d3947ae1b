/* Mutable descriptors and descriptor buffers. Each kind of descriptor adds a digit of its own to the picture. */
#include "scenario.h"

#define KIND(name) VK_DESCRIPTOR_TYPE_##name
#define BINDING(number, type, count)                                                                                   \
    { number, KIND(type), count, VK_SHADER_STAGE_FRAGMENT_BIT }
#define IN_BUFFERS VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT

/* The word is at byte 256. */
static Buffer buffer_with(Gpu *gpu, uint32_t word) {
    const Buffer buffer = gpu_buffer(gpu, 0);
    buffer.words[64] = word;
    return buffer;
}

static VkDescriptorImageInfo image_with(Gpu *gpu, uint32_t word) {
    const Image image = gpu_image(gpu, (ImageInfo){.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT});
    gpu_barrier(gpu->commands);
    gpu_clear(gpu, &image, (VkClearColorValue){.uint32 = {word}});
    return (VkDescriptorImageInfo){GPU_CREATE(gpu, Sampler, TYPE(SAMPLER_CREATE_INFO)), image.view,
                                   VK_IMAGE_LAYOUT_GENERAL};
}

static void get_buffer(Gpu *gpu, VkDescriptorType type, uint32_t word, void *place) {
    const VkDescriptorAddressInfoEXT info = {TYPE(DESCRIPTOR_ADDRESS_INFO_EXT), NULL,
                                             gpu_address(gpu, buffer_with(gpu, word)) + 256, 64, VK_FORMAT_R32_UINT};
    gpu_get_descriptor(gpu, type, &info, place);
}

static void expect_picture(Gpu *gpu, PipelineInfo pipeline, uint32_t value) {
    const Image target = gpu_image(gpu, (ImageInfo){0});
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    gpu_cover(gpu->commands, gpu_pipeline(gpu, pipeline));
    vk.CmdEndRendering(gpu->commands);
    const uint32_t *texels = gpu_read(gpu, &target);
    ck_assert_msg(count_equal(texels, TARGET_PIXELS, value) == TARGET_PIXELS, "%u, not %u", texels[0], value);
}

static Layout heap_layout(Gpu *gpu, VkDescriptorSetLayoutCreateFlags flags) {
    const VkDescriptorType types[] = {KIND(SAMPLED_IMAGE), KIND(STORAGE_IMAGE), KIND(UNIFORM_BUFFER),
                                      KIND(STORAGE_BUFFER)};
    const VkMutableDescriptorTypeCreateInfoEXT lists = {TYPE(MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT), NULL, 1,
                                                        &(VkMutableDescriptorTypeListEXT){VRS_COUNT(types), types}};
    const VkDescriptorSetLayoutBindingFlagsCreateInfo partly = {
        TYPE(DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO), &lists, 1,
        &(VkDescriptorBindingFlags){VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT}};
    return gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){
                               0, &partly, flags, 1, &(VkDescriptorSetLayoutBinding)BINDING(0, MUTABLE_EXT, 4)});
}

#define HEAP_SHADER                                                                                                    \
    "#extension GL_EXT_samplerless_texture_functions : require\n"                                                      \
    "layout(binding = 0) uniform utexture2D images[4]; layout(binding = 0) uniform U { uint word; } uniforms[4];"      \
    "layout(binding = 0) readonly buffer B { uint word; } buffers[4]; layout(location = 0) out uint color;"            \
    "void main() { color = texelFetch(images[0], ivec2(0), 0).x + uniforms[1].word + buffers[3].word; }"

static void mutable_descriptors_change_type_and_are_copied(Gpu *gpu) {
    const Layout layout = heap_layout(gpu, 0);
    const Layout plain =
        gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){
                            .bindingCount = 1, &(VkDescriptorSetLayoutBinding)BINDING(0, STORAGE_BUFFER, 1)});
    const VkDescriptorSet heap = gpu_set(gpu, layout, NULL), source = gpu_set(gpu, plain, NULL);
    const VkDescriptorImageInfo image = image_with(gpu, 1);
    const VkDescriptorBufferInfo buffers[] = {{buffer_with(gpu, 20).handle, 256, 64},
                                              {buffer_with(gpu, 300).handle, 256, 64}};
    const VkWriteDescriptorSet writes[] = {
        {TYPE(WRITE_DESCRIPTOR_SET), NULL, heap, 0, 0, 2, KIND(UNIFORM_BUFFER), .pBufferInfo = buffers},
        {TYPE(WRITE_DESCRIPTOR_SET), NULL, heap, 0, 2, 1, KIND(UNIFORM_BUFFER), .pBufferInfo = buffers},
        {TYPE(WRITE_DESCRIPTOR_SET), NULL, heap, 0, 0, 1, KIND(SAMPLED_IMAGE), &image},
        {TYPE(WRITE_DESCRIPTOR_SET), NULL, source, 0, 0, 1, KIND(STORAGE_BUFFER), .pBufferInfo = &buffers[1]}};
    const VkCopyDescriptorSet copies[] = {{TYPE(COPY_DESCRIPTOR_SET), NULL, heap, 0, 2, heap, 0, 1, 1},
                                          {TYPE(COPY_DESCRIPTOR_SET), NULL, source, 0, 0, heap, 0, 3, 1}};
    vk.UpdateDescriptorSets(gpu->device, VRS_COUNT(writes), writes, VRS_COUNT(copies), copies);
    vk.CmdBindDescriptorSets(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, 0, 1, &heap, 0, NULL);
    expect_picture(gpu, (PipelineInfo){.fragment = HEAP_SHADER, layout}, 321);
}

/* The heap is filled by the device, in the submission that reads it. */
static void heap_of_mutable_descriptors_is_copied_to_a_buffer(Gpu *gpu) {
    const Layout layout = heap_layout(gpu, IN_BUFFERS);
    const Buffer staged = gpu_buffer(gpu, 0), heap = gpu_buffer(gpu, 0);
    const VkDescriptorImageInfo image = image_with(gpu, 4);
    gpu_get_descriptor(gpu, KIND(SAMPLED_IMAGE), &image, gpu_descriptor_place(gpu, staged, layout.set, 0, 0));
    get_buffer(gpu, KIND(UNIFORM_BUFFER), 50, gpu_descriptor_place(gpu, staged, layout.set, 0, 1));
    get_buffer(gpu, KIND(STORAGE_BUFFER), 600, gpu_descriptor_place(gpu, staged, layout.set, 0, 3));
    VkDeviceSize size;
    vk.GetDescriptorSetLayoutSizeEXT(gpu->device, layout.set, &size);
    gpu_bind_descriptor_buffer(gpu, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, heap);
    vk.CmdCopyBuffer(gpu->commands, staged.handle, heap.handle, 1, &(VkBufferCopy){.size = size});
    gpu_barrier(gpu->commands);
    expect_picture(
        gpu, (PipelineInfo){.fragment = HEAP_SHADER, layout, .flags = VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT},
        654);
}

static void descriptor_buffer_holds_each_type(Gpu *gpu) {
    const VkDescriptorSetLayoutBinding bindings[] = {
        BINDING(5, STORAGE_BUFFER, 2), BINDING(0, COMBINED_IMAGE_SAMPLER, 1), BINDING(1, INLINE_UNIFORM_BLOCK, 40),
        BINDING(2, UNIFORM_TEXEL_BUFFER, 1), BINDING(3, SAMPLED_IMAGE, 1)};
    const VkDescriptorImageInfo combined = image_with(gpu, 1), separate = image_with(gpu, 4000);
    const VkDescriptorSetLayoutBinding sampler = {0, KIND(SAMPLER), 1, VK_SHADER_STAGE_FRAGMENT_BIT, &separate.sampler};
    const VkDescriptorSetLayout sets[] = {
        GPU_CREATE(gpu, DescriptorSetLayout, TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), NULL, IN_BUFFERS,
                   VRS_COUNT(bindings), bindings),
        GPU_CREATE(gpu, DescriptorSetLayout, TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), NULL,
                   IN_BUFFERS | VK_DESCRIPTOR_SET_LAYOUT_CREATE_EMBEDDED_IMMUTABLE_SAMPLERS_BIT_EXT, 1, &sampler),
        GPU_CREATE(gpu, DescriptorSetLayout, TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), NULL,
                   IN_BUFFERS | VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT, 1,
                   &(VkDescriptorSetLayoutBinding)BINDING(0, UNIFORM_BUFFER, 1))};
    const Layout layout = {
        sets[0], GPU_CREATE(gpu, PipelineLayout, TYPE(PIPELINE_LAYOUT_CREATE_INFO), NULL, 0, VRS_COUNT(sets), sets)};
    const Buffer descriptors = gpu_buffer(gpu, 0);
    gpu_bind_descriptor_buffer(gpu, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, descriptors);
    vk.CmdBindDescriptorBufferEmbeddedSamplersEXT(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, 1);
    vk.CmdPushDescriptorSetKHR(
        gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, 2, 1,
        &(VkWriteDescriptorSet){TYPE(WRITE_DESCRIPTOR_SET), .descriptorCount = 1, KIND(UNIFORM_BUFFER),
                                .pBufferInfo = &(VkDescriptorBufferInfo){buffer_with(gpu, 600000).handle, 256, 64}});
    /* They may be written after the binding, and one that is not reached may be anything. */
    gpu_get_descriptor(gpu, KIND(COMBINED_IMAGE_SAMPLER), &combined,
                       gpu_descriptor_place(gpu, descriptors, sets[0], 0, 0));
    ((uint32_t *)gpu_descriptor_place(gpu, descriptors, sets[0], 1, 0))[9] = 20;
    get_buffer(gpu, KIND(UNIFORM_TEXEL_BUFFER), 300, gpu_descriptor_place(gpu, descriptors, sets[0], 2, 0));
    gpu_get_descriptor(gpu, KIND(SAMPLED_IMAGE), &separate, gpu_descriptor_place(gpu, descriptors, sets[0], 3, 0));
    memset(gpu_descriptor_place(gpu, descriptors, sets[0], 5, 0), 0x55, 32);
    get_buffer(gpu, KIND(STORAGE_BUFFER), 50000, gpu_descriptor_place(gpu, descriptors, sets[0], 5, 1));
    expect_picture(
        gpu,
        (PipelineInfo){
            .fragment =
                "layout(binding = 0) uniform usampler2D combined; layout(binding = 1) uniform I { layout(offset = 36) uint inlined; };"
                "layout(binding = 2) uniform utextureBuffer texels; layout(binding = 3) uniform utexture2D image;"
                "layout(binding = 5) readonly buffer B { uint word; } buffers[2]; layout(set = 1, binding = 0) uniform sampler embedded;"
                "layout(set = 2, binding = 0) uniform P { uint pushed; }; layout(location = 0) out uint color;"
                "void main() { color = texture(combined, vec2(0)).x + inlined + texelFetch(texels, 0).x +"
                "texture(usampler2D(image, embedded), vec2(0)).x + buffers[inlined / 20].word + pushed; }",
            layout,
            .flags = VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT},
        654321);
}

/* Vulkan leaves this undefined. The reference is not to follow such bytes. */
static void bytes_that_are_no_descriptor_read_as_zero(Gpu *gpu) {
    const Layout layout = heap_layout(gpu, IN_BUFFERS);
    const Buffer heap = gpu_buffer(gpu, 0);
    memset(heap.words, 0xa7, BUFFER_WORDS);
    get_buffer(gpu, KIND(UNIFORM_BUFFER), 70, gpu_descriptor_place(gpu, heap, layout.set, 0, 1));
    gpu_bind_descriptor_buffer(gpu, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, heap);
    expect_picture(
        gpu, (PipelineInfo){.fragment = HEAP_SHADER, layout, .flags = VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT},
        70);
}

const Scenario DESCRIPTOR_BUFFER_SCENARIOS[] = {
    {mutable_descriptors_change_type_and_are_copied, GPU_MODERN},
    {heap_of_mutable_descriptors_is_copied_to_a_buffer, GPU_MODERN},
    {descriptor_buffer_holds_each_type, GPU_MODERN},
    {bytes_that_are_no_descriptor_read_as_zero, GPU_MODERN},
    {0},
};
