#include "device.h"

#include "support/glsl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SUCCEED(call) ck_assert_int_eq(call, VK_SUCCESS)

/* The start of the buffer, which the texels follow. */
typedef struct Rows {
    VrsRow coord[3], layer, dx[3], dy[3], lod, dref, results[4];
} Rows;

typedef struct Objects {
    VkBuffer buffer;
    VkImage image;
    VkDeviceMemory memory[2];
    VkImageView view;
    VkSampler sampler;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    Rows *rows;
} Objects;

void device_open(Device *device, const char *name) {
    static VkInstance instance; /* is kept, because unloading lavapipe leaks what its globals hold */
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
    if (!instance)
        SUCCEED(vkCreateInstance(
            &(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application}, NULL,
            &instance));
    VkPhysicalDevice all[16];
    uint32_t count = VRS_COUNT(all);
    vkEnumeratePhysicalDevices(instance, &count, all);
    *device = (Device){0};
    for (uint32_t n = 0; n < count && !device->physical; n++) {
        vkGetPhysicalDeviceProperties(all[n], &device->properties);
        device->physical = strstr(device->properties.deviceName, name) ? all[n] : NULL;
    }
    ck_assert_msg(device->physical, "no device is named %s", name);
    vkGetPhysicalDeviceFeatures(device->physical, &device->features);
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkPhysicalDeviceVulkan12Features newer = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                    .samplerMirrorClampToEdge = VK_TRUE};
    const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &newer, .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue, .pEnabledFeatures = &device->features};
    SUCCEED(vkCreateDevice(device->physical, &info, NULL, &device->device));
    SUCCEED(vkCreateCommandPool(device->device, &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO},
                                NULL, &device->commands));
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
        {1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
    const VkDescriptorSetLayoutCreateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                 .bindingCount = VRS_COUNT(bindings), .pBindings = bindings};
    SUCCEED(vkCreateDescriptorSetLayout(device->device, &set, NULL, &device->set_layout));
    const VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                               .pSetLayouts = &device->set_layout};
    SUCCEED(vkCreatePipelineLayout(device->device, &layout, NULL, &device->layout));
}

void device_close(Device *device) {
    for (uint32_t type = 0; type < VRS_COUNT(device->pipelines); type++)
        for (uint32_t n = 0; n < 6; n++)
            vkDestroyPipeline(device->device, device->pipelines[type][n / 3][n % 3], NULL);
    vkDestroyPipelineLayout(device->device, device->layout, NULL);
    vkDestroyDescriptorSetLayout(device->device, device->set_layout, NULL);
    vkDestroyCommandPool(device->device, device->commands, NULL);
    vkDestroyDevice(device->device, NULL);
}

static VkImageCreateInfo image_info(const Trial *trial) {
    return (VkImageCreateInfo){VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .flags = trial->texture.cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
                               .imageType = trial->texture.dimensions - 1,
                               .format = trial->image.format,
                               .extent = trial->image.extent,
                               .mipLevels = trial->image.levels,
                               .arrayLayers = trial->image.layers,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
}

bool device_can_filter(const Device *device, const Trial *trial) {
    const VkImageCreateInfo info = image_info(trial);
    VkFormatProperties format;
    VkImageFormatProperties image;
    vkGetPhysicalDeviceFormatProperties(device->physical, info.format, &format);
    return format.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT &&
           vkGetPhysicalDeviceImageFormatProperties(device->physical, info.format, info.imageType, info.tiling,
                                                    info.usage, info.flags, &image) == VK_SUCCESS;
}

static VkPipeline find_pipeline(Device *device, const Trial *trial, VrsLookupKind kind) {
    static const struct {
        const char *type, *position, *axes;
    } views[] = {[VK_IMAGE_VIEW_TYPE_1D_ARRAY] = {"1DArray", "xw", "x"},
                 [VK_IMAGE_VIEW_TYPE_2D_ARRAY] = {"2DArray", "xyw", "xy"},
                 [VK_IMAGE_VIEW_TYPE_3D] = {"3D", "xyz", "xyz"},
                 [VK_IMAGE_VIEW_TYPE_CUBE_ARRAY] = {"CubeArray", "xyzw", "xyz"}};
    static const char *const calls[2][3] = {
        {"textureLod(image, P, R(10))", "textureGrad(image, P, DX, DY)", "textureGather(image, P)"},
        {NULL, "textureGrad(image, vec4(P, R(11)), DX, DY)", "textureGather(image, P, R(11))"}};
    const bool compares = trial->model.sampler.compareEnable;
    const int call = kind == VRS_LOOKUP_GATHER ? 2 : trial->lod_source == VRS_LOD_GRADIENTS;
    const VkImageViewType type = trial->model.type;
    VkPipeline *pipeline = &device->pipelines[type][compares][call];
    if (*pipeline)
        return *pipeline;
    char source[1024];
    ck_assert_ptr_nonnull(calls[compares][call]);
    snprintf(source, sizeof source,
             "#version 450\nlayout(local_size_x = 64) in;\nlayout(binding = 0) buffer Rows { float rows[][64]; };\n"
             "layout(binding = 1) uniform sampler%s%s image;\n#define R(n) rows[n][gl_LocalInvocationIndex]\n"
             "#define P vec4(R(0), R(1), R(2), R(3)).%s\n#define DX vec3(R(4), R(5), R(6)).%s\n"
             "#define DY vec3(R(7), R(8), R(9)).%s\n"
             "void main() { vec4 v = vec4(%s); for (int c = 0; c < 4; c++) R(12 + c) = v[c]; }\n",
             views[type].type, compares ? "Shadow" : "", views[type].position, views[type].axes, views[type].axes,
             calls[compares][call]);
    const TestSpirv spirv = test_compile_glsl(VK_SHADER_STAGE_COMPUTE_BIT, source, false);
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"},
                                        .layout = device->layout};
    const VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = spirv.bytes,
                                             .pCode = spirv.words};
    SUCCEED(vkCreateShaderModule(device->device, &module, NULL, &info.stage.module));
    SUCCEED(vkCreateComputePipelines(device->device, VK_NULL_HANDLE, 1, &info, NULL, pipeline));
    vkDestroyShaderModule(device->device, info.stage.module, NULL);
    free(spirv.words);
    return *pipeline;
}

static VkDeviceMemory allocate(const Device *device, VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties properties;
    vkGetPhysicalDeviceMemoryProperties(device->physical, &properties);
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1) ||
           flags & ~properties.memoryTypes[info.memoryTypeIndex].propertyFlags)
        ck_assert_uint_lt(++info.memoryTypeIndex, properties.memoryTypeCount);
    VkDeviceMemory memory;
    SUCCEED(vkAllocateMemory(device->device, &info, NULL, &memory));
    return memory;
}

/* Each level starts on a word. */
static VkDeviceSize buffer_size(const Trial *trial) {
    return sizeof(Rows) + trial->image.size + 4 * (VkDeviceSize)trial->image.levels;
}

static VkImageSubresourceRange whole(const Trial *trial) {
    return (VkImageSubresourceRange){trial->image.planes[0].aspect, 0, trial->image.levels, 0, trial->image.layers};
}

static void make_objects(const Device *device, const Trial *trial, Objects *objects) {
    VkDevice handle = device->device;
    VkMemoryRequirements needs;
    const VkBufferCreateInfo buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = buffer_size(trial),
                                       .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT};
    SUCCEED(vkCreateBuffer(handle, &buffer, NULL, &objects->buffer));
    vkGetBufferMemoryRequirements(handle, objects->buffer, &needs);
    objects->memory[0] =
        allocate(device, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    SUCCEED(vkBindBufferMemory(handle, objects->buffer, objects->memory[0], 0));
    SUCCEED(vkMapMemory(handle, objects->memory[0], 0, VK_WHOLE_SIZE, 0, (void **)&objects->rows));
    const VkImageCreateInfo image = image_info(trial);
    SUCCEED(vkCreateImage(handle, &image, NULL, &objects->image));
    vkGetImageMemoryRequirements(handle, objects->image, &needs);
    objects->memory[1] = allocate(device, needs, 0);
    SUCCEED(vkBindImageMemory(handle, objects->image, objects->memory[1], 0));
    const VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = objects->image,
                                        .viewType = trial->model.type, .format = image.format,
                                        .subresourceRange = whole(trial)};
    SUCCEED(vkCreateImageView(handle, &view, NULL, &objects->view));
    SUCCEED(vkCreateSampler(handle, &trial->model.sampler, NULL, &objects->sampler));

    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
                                          {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1}};
    const VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                             VRS_COUNT(sizes), sizes};
    SUCCEED(vkCreateDescriptorPool(handle, &pool, NULL, &objects->pool));
    const VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, objects->pool, 1,
                                             &device->set_layout};
    SUCCEED(vkAllocateDescriptorSets(handle, &set, &objects->set));
    const VkWriteDescriptorSet writes[] = {
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, objects->set, 0, 0, 1, sizes[0].type,
         .pBufferInfo = &(VkDescriptorBufferInfo){objects->buffer, 0, sizeof(Rows)}},
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, objects->set, 1, 0, 1, sizes[1].type,
         &(VkDescriptorImageInfo){objects->sampler, objects->view, VK_IMAGE_LAYOUT_GENERAL}}};
    vkUpdateDescriptorSets(handle, VRS_COUNT(writes), writes, 0, NULL);
}

static void destroy_objects(VkDevice device, const Objects *objects) {
    vkDestroyDescriptorPool(device, objects->pool, NULL);
    vkDestroySampler(device, objects->sampler, NULL);
    vkDestroyImageView(device, objects->view, NULL);
    vkDestroyImage(device, objects->image, NULL);
    vkDestroyBuffer(device, objects->buffer, NULL);
    for (int n = 0; n < 2; n++)
        vkFreeMemory(device, objects->memory[n], NULL);
}

static void barrier(VkCommandBuffer commands, const Trial *trial, VkImage image, VkImageLayout from) {
    const VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    const VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, any, any};
    const VkImageMemoryBarrier transition = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, NULL, any, any, from, VK_IMAGE_LAYOUT_GENERAL, .image = image,
        .subresourceRange = whole(trial)};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0, NULL, 1,
                         &transition);
}

static void upload(VkCommandBuffer commands, const Trial *trial, const Objects *objects) {
    const VrsImage *image = &trial->image;
    const VrsFormat *format = vrs_format(image->format);
    VkDeviceSize offset = sizeof(Rows);
    for (uint32_t level = 0; level < image->levels; level++) {
        const VkImageSubresourceLayers layers = {image->planes[0].aspect, level, 0, image->layers};
        const VkExtent3D extent = vrs_image_level_extent(image, level);
        vrs_copy_image_to_buffer(
            image, (uint8_t *)objects->rows, buffer_size(trial),
            &(VkBufferImageCopy2){.bufferOffset = offset, .imageSubresource = layers, .imageExtent = extent});
        vkCmdCopyBufferToImage(commands, objects->buffer, objects->image, VK_IMAGE_LAYOUT_GENERAL, 1,
                               &(VkBufferImageCopy){offset, .imageSubresource = layers, .imageExtent = extent});
        offset += vrs_round_up(vrs_divide_up(extent.width, vrs_format_block_size(format, 0)) *
                                   vrs_divide_up(extent.height, vrs_format_block_size(format, 1)) * extent.depth *
                                   image->layers * trial->texture.element_bytes,
                               4);
    }
}

void device_look_up(Device *device, const Trial *trial, VrsLookupKind kind, VrsRow results[4]) {
    Objects objects;
    make_objects(device, trial, &objects);
    *objects.rows = (Rows){.layer = trial->layer, .lod = trial->lod, .dref = trial->dref};
    memcpy(objects.rows->coord, trial->coord, sizeof trial->coord);
    memcpy(objects.rows->dx, trial->dx, sizeof trial->dx);
    memcpy(objects.rows->dy, trial->dy, sizeof trial->dy);

    const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              .commandPool = device->commands, .commandBufferCount = 1};
    VkCommandBuffer commands;
    SUCCEED(vkAllocateCommandBuffers(device->device, &info, &commands));
    vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
    barrier(commands, trial, objects.image, VK_IMAGE_LAYOUT_UNDEFINED);
    upload(commands, trial, &objects);
    barrier(commands, trial, objects.image, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, find_pipeline(device, trial, kind));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, device->layout, 0, 1, &objects.set, 0, NULL);
    vkCmdDispatch(commands, 1, 1, 1);
    barrier(commands, trial, objects.image, VK_IMAGE_LAYOUT_GENERAL);
    SUCCEED(vkEndCommandBuffer(commands));
    VkQueue queue;
    vkGetDeviceQueue(device->device, 0, 0, &queue);
    SUCCEED(vkQueueSubmit(
        queue, 1, &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands},
        VK_NULL_HANDLE));
    SUCCEED(vkQueueWaitIdle(queue));
    memcpy(results, objects.rows->results, sizeof objects.rows->results);
    vkFreeCommandBuffers(device->device, device->commands, 1, &commands);
    destroy_objects(device->device, &objects);
}
