/* Ways in which the layer could hurt a program. */
#include "mock.h"

#include "scene/bounds.h"
#include "support/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define IMAGES_SHADER                                                                                                  \
    "layout(binding = 0, r32ui) readonly uniform uimage2D images[2]; layout(location = 0) out uint color;"             \
    "void main() { color = imageLoad(images[0], ivec2(0)).x; }"

static Image storage_image(Gpu *gpu, uint32_t word) {
    const Image image = gpu_image(gpu, (ImageInfo){.usage = VK_IMAGE_USAGE_STORAGE_BIT});
    gpu_barrier(gpu->commands);
    gpu_clear(gpu, &image, (VkClearColorValue){.uint32 = {word}});
    return image;
}

/* The layer cannot know that the pass never reaches `other`. */
static void draw_beside(Gpu *gpu, VkImageView other, uint32_t word) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    const VkDescriptorSetLayoutBindingFlagsCreateInfo flags = {
        TYPE(DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO), NULL, 1,
        &(VkDescriptorBindingFlags){VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT}};
    const Layout layout =
        gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){
                            0, &flags, 0, 1, &(VkDescriptorSetLayoutBinding){0, type, 2, VK_SHADER_STAGE_ALL}});
    const VkDescriptorImageInfo images[] = {{NULL, storage_image(gpu, word).view, VK_IMAGE_LAYOUT_GENERAL},
                                            {NULL, other, VK_IMAGE_LAYOUT_GENERAL}};
    const VkWriteDescriptorSet write = {
        TYPE(WRITE_DESCRIPTOR_SET), NULL, gpu_set(gpu, layout, NULL), 0, 0, 2, type, images};
    vk.UpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    const Image target = gpu_image(gpu, (ImageInfo){0});
    gpu_barrier(gpu->commands);
    vk.CmdBindDescriptorSets(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, 0, 1, &write.dstSet, 0,
                             NULL);
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    gpu_cover(gpu->commands, gpu_pipeline(gpu, (PipelineInfo){.fragment = IMAGES_SHADER, layout}));
    vk.CmdEndRendering(gpu->commands);
}

/* Destroys the objects that the Gpu has made since it had `first`, up to `end`. */
static void destroy_owned(Gpu *gpu, uint32_t first, uint32_t end) {
    for (uint32_t i = end; i-- > first;) {
        gpu->owned[i].destroy(gpu->device, gpu->owned[i].handle, NULL);
        gpu->owned[i].handle = NULL;
    }
}

/* The layer's copy cannot run until the program signals, which it does only after this call has returned. So a layer
 * that waits can but give up, and the validation layer then sees an image in use being destroyed. */
START_TEST(destroying_what_a_waiting_pass_does_not_reach_is_safe) {
    Gpu *gpu = start_session(0);
    const uint32_t first = gpu->owned_count;
    const Image other = storage_image(gpu, 9);
    const uint32_t end = gpu->owned_count;
    gpu_run(gpu);
    draw_beside(gpu, other.view, 4);
    gpu_check(gpu, vk.EndCommandBuffer(gpu->commands));
    VkSemaphore gate =
        GPU_CREATE(gpu, Semaphore, TYPE(SEMAPHORE_CREATE_INFO),
                   &(VkSemaphoreTypeCreateInfo){TYPE(SEMAPHORE_TYPE_CREATE_INFO), NULL, VK_SEMAPHORE_TYPE_TIMELINE});
    const VkSemaphoreSubmitInfo wait = {TYPE(SEMAPHORE_SUBMIT_INFO), NULL, gate, 1,
                                        VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    gpu_check(gpu, vk.QueueSubmit2(gpu->queue, 1,
                                   &(VkSubmitInfo2){TYPE(SUBMIT_INFO_2), NULL, 0, 1, &wait, 1,
                                                    &(VkCommandBufferSubmitInfo){TYPE(COMMAND_BUFFER_SUBMIT_INFO), NULL,
                                                                                 gpu->commands}},
                                   NULL));
    destroy_owned(gpu, first, end - 1); /* all but the view, which that layer holds to be in use */
    gpu_check(gpu,
              vk.SignalSemaphore(gpu->device, &(VkSemaphoreSignalInfo){TYPE(SEMAPHORE_SIGNAL_INFO), NULL, gate, 1}));
    EXPECT_PASSES(finish_session(gpu), 4);
}

static void hand_over(VkCommandBuffer commands, const Image *image, Buffer buffer, uint32_t from, uint32_t to) {
    const VkImageMemoryBarrier2 whole = {
        TYPE(IMAGE_MEMORY_BARRIER_2), .oldLayout = VK_IMAGE_LAYOUT_GENERAL,   VK_IMAGE_LAYOUT_GENERAL, from, to,
        image ? image->handle : NULL, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    const VkBufferMemoryBarrier2 second_word = {
        TYPE(BUFFER_MEMORY_BARRIER_2), .srcQueueFamilyIndex = from, to, buffer.handle, 4, 4};
    vk.CmdPipelineBarrier2(commands, &(VkDependencyInfo){TYPE(DEPENDENCY_INFO), .bufferMemoryBarrierCount = !image,
                                                         &second_word, !!image, &whole});
}

static void hand_over_on_compute_queue(Gpu *gpu, const Image *image, Buffer buffer, uint32_t from, uint32_t to) {
    VkCommandBuffer commands;
    VkCommandPool pool = GPU_CREATE(gpu, CommandPool, TYPE(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = 1);
    gpu_check(gpu, vk.AllocateCommandBuffers(gpu->device,
                                             &(VkCommandBufferAllocateInfo){TYPE(COMMAND_BUFFER_ALLOCATE_INFO), NULL,
                                                                            pool, .commandBufferCount = 1},
                                             &commands));
    gpu_check(gpu, vk.BeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
    hand_over(commands, image, buffer, from, to);
    gpu_check(gpu, vk.EndCommandBuffer(commands));
    VkQueue queue;
    vk.GetDeviceQueue(gpu->device, 1, 0, &queue);
    submit_to(gpu, queue, 1, &commands);
}

/* From the graphics family to that for compute and back: a release or an acquire for each step. */
static void take_ownership_step(Gpu *gpu, uint32_t step, const Image *image, Buffer buffer) {
    if (step == 1 || step == 2) {
        hand_over_on_compute_queue(gpu, image, buffer, step == 2, step == 1);
    } else {
        hand_over(gpu->commands, image, buffer, step == 3, step == 0);
        gpu_run(gpu);
    }
}

static uint32_t count_filled_images(const VrsScenePass *pass) {
    uint32_t count = 0;
    for (const VrsObject *object = pass->objects; object; object = object->next)
        count += object->type == VK_OBJECT_TYPE_IMAGE && object->image->part_count;
    return count;
}

START_TEST(image_of_another_queue_family_is_left_alone) {
    Gpu *gpu = start_session(GPU_COMPUTE_QUEUE);
    const Image other = storage_image(gpu, 9);
    for (uint32_t step = 0; step < 4; step++) {
        take_ownership_step(gpu, step, &other, (Buffer){0});
        draw_beside(gpu, other.view, step);
        gpu_run(gpu);
    }
    const VrsScene *scene = finish_session(gpu);
    EXPECT_PASSES(scene, 0, 1, 2, 3);
    for (uint32_t step = 0; step < 4; step++) {
        ck_assert_uint_eq(count_filled_images(&scene->passes[step]), step == 3 ? 2 : 1);
        ck_assert_uint_eq(scene->passes[step].note_count, step != 3);
    }
}

static VkResult transition_on_host(VkDevice device, uint32_t count, const VkHostImageLayoutTransitionInfo *infos) {
    return VK_SUCCESS; /* all layouts are alike to the reference */
}

START_TEST(image_has_contents_once_the_host_has_given_it_a_layout) {
    static const VrsHook mocks[] = {VRS_HOOK(TransitionImageLayout, transition_on_host), {0}};
    Gpu *gpu = start_mock_session((Gpu){0}, mocks, false);
    const Image other = gpu_image(gpu, (ImageInfo){.usage = VK_IMAGE_USAGE_STORAGE_BIT});
    gpu->commands = gpu_commands(gpu, NULL, 0); /* without that image's barrier */
    const VkHostImageLayoutTransitionInfo transition = {TYPE(HOST_IMAGE_LAYOUT_TRANSITION_INFO),
                                                        NULL,
                                                        other.handle,
                                                        VK_IMAGE_LAYOUT_UNDEFINED,
                                                        VK_IMAGE_LAYOUT_GENERAL,
                                                        {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, 1}};
    for (uint32_t word = 0; word < 2; word++) {
        draw_beside(gpu, other.view, word);
        gpu_run(gpu);
        gpu_check(gpu, FUNCTION(gpu, TransitionImageLayout)(gpu->device, 1, &transition));
    }
    const VrsScene *scene = finish_session(gpu);
    EXPECT_PASSES(scene, 0, 1);
    EXPECT_WORDS(((uint32_t[]){count_filled_images(&scene->passes[0]), count_filled_images(&scene->passes[1])}), 1, 2);
}

START_TEST(bytes_of_another_queue_family_are_left_alone) {
    Gpu *gpu = start_session(GPU_COMPUTE_QUEUE);
    const Buffer words = gpu_buffer(gpu, 0);
    memcpy(words.words, (uint32_t[]){1, 2, 4}, sizeof(uint32_t[3]));
    const VkDeviceAddress address = gpu_address(gpu, words);
    const Image target = gpu_image(gpu, (ImageInfo){0});
    const Layout layout = gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){0});
    VkPipeline pipeline = gpu_pipeline(
        gpu, (PipelineInfo){
                 .fragment =
                     "#extension GL_EXT_buffer_reference : require\n"
                     "layout(buffer_reference) buffer W { uint w[3]; }; layout(push_constant) uniform P { W words; };"
                     "layout(location = 0) out uint color; void main() { color = words.w[0] + words.w[2]; }",
                 layout});
    for (uint32_t step = 0; step < 4; step++) {
        take_ownership_step(gpu, step, NULL, words);
        vk.CmdPushConstants(gpu->commands, layout.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof address, &address);
        gpu_begin_rendering(gpu->commands, &target, 0, NULL);
        gpu_cover(gpu->commands, pipeline);
        vk.CmdEndRendering(gpu->commands);
        gpu_run(gpu);
    }
    const VrsScene *scene = finish_session(gpu);
    EXPECT_PASSES(scene, 5, 5, 5, 5);
    for (uint32_t step = 0; step < 4; step++) {
        const VrsObject *object = scene->passes[step].objects;
        while (object->type != VK_OBJECT_TYPE_BUFFER)
            object = object->next;
        static uint32_t stored[BUFFER_WORDS];
        ck_assert(vrs_scene_read_data(scene, &object->buffer->parts[0].data, stored, NULL));
        EXPECT_WORDS(stored, 1, step == 3 ? 2 : 0, 4);
    }
}

/* Links stand for the passes of a long run. */
START_TEST(capture_stops_at_the_passes_that_a_scene_may_hold) {
    Gpu *gpu = start_session(0);
    const Image target = gpu_image(gpu, (ImageInfo){0});
    const Painter painter = make_painter(gpu, (PipelineInfo){0});
    paint_pass(gpu->commands, &target, painter, 1);
    paint_pass(gpu->commands, &target, painter, 1);
    gpu_run(gpu);
    ck_assert_int_eq(chdir(session_folder()), 0);
    bool are_linked = true;
    for (uint32_t number = 2; number < VRS_LIMIT_PASSES - 1; number++) {
        char from[32], to[32];
        snprintf(from, sizeof from, "passes/%08u.json", number % 2);
        snprintf(to, sizeof to, "passes/%08u.json", number);
        are_linked &= link(from, to) == 0;
    }
    ck_assert(are_linked && freopen("warnings", "w", stderr));
    for (uint32_t word = 2; word <= 4; word++)
        paint_pass(gpu->commands, &target, painter, word);
    ck_assert_uint_eq(gpu_read(gpu, &target)[0], 4);
    gpu_close(gpu);
    fflush(stderr);
    test_expect(test_run("ls -U passes | wc -l; cat warnings"), 0, "65536\nVK_LAYER_VRSREF_capture: stops");
}

/* Such a device has no command of the extension's name for the layer to call. */
START_TEST(descriptors_are_pushed_by_vulkan_14_alone) {
    VkPhysicalDeviceVulkan14Features v14 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_4_FEATURES), .maintenance6 = true,
                                            .pushDescriptor = true};
    Gpu gpu = {GPU_CORE_PUSH, .extension_features = &v14, .api_version = VK_API_VERSION_1_4};
    prepare_session(gpu_has_current_validation() && _i != 3); /* 1.4.341 loses track of the last command */
    gpu_open(&gpu);
    const Image target = gpu_image(&gpu, (ImageInfo){0});
    const Buffer buffer = gpu_buffer(&gpu, 0);
    buffer.words[0] = 14;
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkShaderStageFlags stage = VK_SHADER_STAGE_FRAGMENT_BIT;
    const Layout layout =
        gpu_layout(&gpu, (VkDescriptorSetLayoutCreateInfo){.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT,
                                                           1,
                                                           &(VkDescriptorSetLayoutBinding){0, type, 1, stage}});
    const VkDescriptorBufferInfo range = {buffer.handle, 0, 4};
    const VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .descriptorCount = 1, type, .pBufferInfo = &range};
    VkDescriptorUpdateTemplate template =
        GPU_CREATE(&gpu, DescriptorUpdateTemplate, TYPE(DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO), NULL, 0, 1,
                   &(VkDescriptorUpdateTemplateEntry){0, 0, 1, type},
                   VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS, layout.set, .pipelineLayout = layout.pipeline);
#define CALL(name, ...) ((PFN_vk##name)vk.GetDeviceProcAddr(gpu.device, "vk" #name))(gpu.commands, __VA_ARGS__)
    if (_i == 0)
        CALL(CmdPushDescriptorSet, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, 0, 1, &write);
    else if (_i == 1)
        CALL(CmdPushDescriptorSetWithTemplate, template, layout.pipeline, 0, &range);
    else if (_i == 2)
        CALL(CmdPushDescriptorSet2,
             &(VkPushDescriptorSetInfo){TYPE(PUSH_DESCRIPTOR_SET_INFO), NULL, stage, layout.pipeline, 0, 1, &write});
    else
        CALL(CmdPushDescriptorSetWithTemplate2,
             &(VkPushDescriptorSetWithTemplateInfo){TYPE(PUSH_DESCRIPTOR_SET_WITH_TEMPLATE_INFO), NULL, template,
                                                    layout.pipeline, 0, &range});
#undef CALL
    gpu_begin_rendering(gpu.commands, &target, 0, NULL);
    gpu_cover(gpu.commands,
              gpu_pipeline(
                  &gpu, (PipelineInfo){.fragment = "layout(binding = 0) buffer B { uint word; };"
                                                   "layout(location = 0) out uint color; void main() { color = word; }",
                                       layout}));
    vk.CmdEndRendering(gpu.commands);
    gpu_run(&gpu);
    EXPECT_PASSES(finish_session(&gpu), 14);
}

void add_harm_tests(TCase *tests) {
    tcase_add_test(tests, destroying_what_a_waiting_pass_does_not_reach_is_safe);
    tcase_add_test(tests, image_of_another_queue_family_is_left_alone);
    tcase_add_test(tests, image_has_contents_once_the_host_has_given_it_a_layout);
    tcase_add_test(tests, bytes_of_another_queue_family_are_left_alone);
    tcase_add_loop_test(tests, descriptors_are_pushed_by_vulkan_14_alone, 0, 4);
    tcase_add_test(tests, capture_stops_at_the_passes_that_a_scene_may_hold);
}
