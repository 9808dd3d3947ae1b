/* Each input must be stored as it stood when the pass read it. */
#include "session.h"

#include "support/command.h"

#define OUTPUT "layout(location = 0) out uint color;"

typedef struct Reader {
    Layout layout;
    VkDescriptorSet set;
    VkPipeline pipeline;
} Reader;

/* With `count` partially bound descriptors at binding 0. */
static Reader make_reader(Gpu *gpu, VkDescriptorType type, uint32_t count, const char *fragment) {
    VkDescriptorSetLayoutBindingFlagsCreateInfo flags = {
        TYPE(DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO), NULL, 1,
        &(VkDescriptorBindingFlags){VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT}};
    Reader reader = {
        gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){
                            .pNext = &flags,
                            .bindingCount = 1,
                            &(VkDescriptorSetLayoutBinding){0, type, count, VK_SHADER_STAGE_FRAGMENT_BIT}})};
    reader.set = gpu_set(gpu, reader.layout, NULL);
    reader.pipeline = gpu_pipeline(gpu, (PipelineInfo){.fragment = fragment, reader.layout});
    return reader;
}

static Reader make_buffer_reader(Gpu *gpu, Buffer buffer, const char *fragment) {
    Reader reader = make_reader(gpu, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, fragment);
    VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET),
                                  NULL,
                                  reader.set,
                                  0,
                                  0,
                                  1,
                                  VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .pBufferInfo = &(VkDescriptorBufferInfo){buffer.handle, 0, VK_WHOLE_SIZE}};
    vk.UpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    return reader;
}

static void set_texture(Gpu *gpu, Reader reader, uint32_t element, VkImageView view) {
    VkDescriptorImageInfo image = {GPU_CREATE(gpu, Sampler, TYPE(SAMPLER_CREATE_INFO)), view,
                                   VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    VkWriteDescriptorSet write = {
        TYPE(WRITE_DESCRIPTOR_SET), NULL, reader.set, 0, element, 1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, &image};
    vk.UpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

static void reading_pass(VkCommandBuffer commands, const Image *target, Reader reader) {
    gpu_begin_rendering(commands, target, 0, NULL);
    vk.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, reader.layout.pipeline, 0, 1, &reader.set, 0,
                             NULL);
    gpu_cover(commands, reader.pipeline);
    vk.CmdEndRendering(commands);
    gpu_barrier(commands);
}

static const char READS_BUFFER[] =
    "layout(binding = 0) buffer B { uint word; };" OUTPUT "void main() { color = word; }";

START_TEST(buffer_follows_the_host_and_the_device) {
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){0});
    Buffer buffer = gpu_buffer(gpu, 0);
    Reader reader = make_buffer_reader(gpu, buffer, READS_BUFFER);
    gpu_run(gpu);
    reading_pass(gpu->commands, &target, reader);
    vk.CmdFillBuffer(gpu->commands, buffer.handle, 0, VK_WHOLE_SIZE, 99);
    gpu_barrier(gpu->commands);
    reading_pass(gpu->commands, &target, reader);
    gpu_check(gpu, vk.EndCommandBuffer(gpu->commands));
    for (uint32_t word = 1; word <= 2; word++) {
        buffer.words[0] = word;
        submit_to(gpu, gpu->queue, 1, &gpu->commands);
    }
    EXPECT_PASSES(finish_session(gpu), 1, 99, 2, 99);
}

START_TEST(buffer_that_the_pass_writes_is_stored_from_before) {
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){0});
    Buffer buffer = gpu_buffer(gpu, 0);
    memset(buffer.words, 0, BUFFER_WORDS * sizeof *buffer.words);
    Reader counter = make_buffer_reader(gpu, buffer,
                                        "layout(binding = 0) buffer B { uint counts[][32]; };" OUTPUT
                                        "void main() { color = ++counts[int(gl_FragCoord.y)][int(gl_FragCoord.x)]; }");
    gpu_run(gpu);
    VkCommandBuffer twice = gpu_commands(gpu, NULL, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
    reading_pass(twice, &target, counter);
    gpu_check(gpu, vk.EndCommandBuffer(twice));
    submit_to(gpu, gpu->queue, 2, (VkCommandBuffer[]){twice, twice});
    ck_assert_uint_eq(buffer.words[0], 2);
    EXPECT_PASSES(finish_session(gpu), 1, 2);
}

static Image make_texture(Gpu *gpu) {
    return gpu_image(gpu, (ImageInfo){.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                      .has_no_transfers = true});
}

static void fill_texture(Gpu *gpu, const Image *texture, uint32_t word) {
    change_layout(gpu->commands, texture, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    gpu_clear(gpu, texture, (VkClearColorValue){.uint32 = {word}});
    change_layout(gpu->commands, texture, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

static const char READS_TEXTURE[] = "layout(binding = 0) uniform usampler2D textures[4];" OUTPUT
                                    "void main() { color = texelFetch(textures[0], ivec2(0), 0).x; }";

START_TEST(texture_without_transfer_usage_is_stored_once_per_contents) {
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){.has_no_transfers = true}), texture = make_texture(gpu);
    Reader reader = make_reader(gpu, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 4, READS_TEXTURE);
    set_texture(gpu, reader, 0, texture.view);
    for (uint32_t word = 3; word <= 4; word++) {
        fill_texture(gpu, &texture, word);
        reading_pass(gpu->commands, &target, reader);
        reading_pass(gpu->commands, &target, reader);
    }
    gpu_run(gpu);
    EXPECT_PASSES(finish_session(gpu), 3, 3, 4, 4);
    /* The texture and the target are alike, so eight images make two files. */
    ck_assert_str_eq(test_run("ls '%s'/data/*.bin | wc -l", session_folder()).output, "2\n");
}

START_TEST(descriptors_that_no_shader_reaches_may_be_stale) {
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){0}), texture = make_texture(gpu), busy = make_texture(gpu);
    Reader reader = make_reader(gpu, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 4, READS_TEXTURE);
    VkImageView gone;
    VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = busy.handle, VK_IMAGE_VIEW_TYPE_2D,
                                  busy.info.format, .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    gpu_check(gpu, vk.CreateImageView(gpu->device, &view, NULL, &gone));
    set_texture(gpu, reader, 0, texture.view);
    set_texture(gpu, reader, 1, busy.view);
    set_texture(gpu, reader, 2, gone);
    vk.DestroyImageView(gpu->device, gone, NULL);
    fill_texture(gpu, &texture, 12);
    change_layout(gpu->commands, &busy, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    reading_pass(gpu->commands, &target, reader);
    change_layout(gpu->commands, &busy, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_GENERAL);
    gpu_run(gpu);
    EXPECT_PASSES(finish_session(gpu), 12);
}

START_TEST(buffers_keep_their_device_addresses) {
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){0});
    Buffer link = gpu_buffer(gpu, 0), end = gpu_buffer(gpu, 0);
    VkBufferDeviceAddressInfo query = {TYPE(BUFFER_DEVICE_ADDRESS_INFO), NULL, end.handle};
    *(VkDeviceAddress *)link.words = vk.GetBufferDeviceAddress(gpu->device, &query);
    end.words[0] = 21;
    reading_pass(gpu->commands, &target,
                 make_buffer_reader(gpu, link,
                                    "#extension GL_EXT_buffer_reference : require\n"
                                    "layout(buffer_reference) buffer End { uint word; };"
                                    "layout(binding = 0) buffer Link { End end; };" OUTPUT
                                    "void main() { color = end.word; }"));
    gpu_run(gpu);
    EXPECT_PASSES(finish_session(gpu), 21);
}

START_TEST(descriptors_pushed_with_a_template_add_up) {
    Gpu *gpu = start_session(0);
    Image target = gpu_image(gpu, (ImageInfo){0});
    Buffer buffer = gpu_buffer(gpu, 0);
    enum { STRIDE = 256 };
    buffer.words[0] = 30;
    buffer.words[STRIDE / sizeof *buffer.words] = 4;
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    Layout layout = gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){
                                        .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
                                        1,
                                        &(VkDescriptorSetLayoutBinding){0, type, 2, VK_SHADER_STAGE_FRAGMENT_BIT}});
    VkDescriptorUpdateTemplate both = GPU_CREATE(
        gpu, DescriptorUpdateTemplate, TYPE(DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO), NULL, 0, 1,
        &(VkDescriptorUpdateTemplateEntry){0, 0, 2, type, 0, sizeof(VkDescriptorBufferInfo)},
        VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR, layout.set, .pipelineLayout = layout.pipeline);
    const VkDescriptorBufferInfo ranges[] = {{buffer.handle, 0, 4}, {buffer.handle, STRIDE, 4}};
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    vk.CmdPushDescriptorSetWithTemplateKHR(gpu->commands, both, layout.pipeline, 0, ranges);
    gpu_cover(gpu->commands,
              gpu_pipeline(gpu, (PipelineInfo){.fragment = "layout(binding = 0) buffer B { uint word; } b[2];" OUTPUT
                                                           "void main() { color = b[0].word + b[1].word; }",
                                               layout}));
    vk.CmdEndRendering(gpu->commands);
    gpu_run(gpu);
    EXPECT_PASSES(finish_session(gpu), 34);
}

void add_input_tests(TCase *tests) {
    tcase_add_test(tests, buffer_follows_the_host_and_the_device);
    tcase_add_test(tests, buffer_that_the_pass_writes_is_stored_from_before);
    tcase_add_test(tests, texture_without_transfer_usage_is_stored_once_per_contents);
    tcase_add_test(tests, descriptors_that_no_shader_reaches_may_be_stale);
    tcase_add_test(tests, buffers_keep_their_device_addresses);
    tcase_add_test(tests, descriptors_pushed_with_a_template_add_up);
}
