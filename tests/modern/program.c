/* A Vulkan program as today's engines are written, for any device that has the extensions: one pass with pipeline
 * libraries and one with shader objects, both with a descriptor buffer, and with shading rates if there are any.
 * Usage: modern_program [OUT.ppm] */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

/* These need uint32_t. */
#include "modern_frag.h"
#include "modern_vert.h"

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define VK(name) ((PFN_vk##name)get_function(instance, "vk" #name))
#define CHECK(name, ...) check(VK(name)(__VA_ARGS__), "vk" #name)
#define CREATE(Kind, handle, ...) CHECK(Create##Kind, device, &(Vk##Kind##CreateInfo){__VA_ARGS__}, NULL, handle)
#define STATE(Name, NAME, ...)                                                                                         \
    &(VkPipeline##Name##StateCreateInfo) {                                                                             \
        TYPE(PIPELINE_##NAME##_STATE_CREATE_INFO), __VA_ARGS__                                                         \
    }

enum { SIZE = 128, RGBA = 0xf, SUBSETS = 4 };
static const VkFormat FORMAT = VK_FORMAT_R8G8B8A8_UNORM;
static const VkViewport VIEWPORT = {0, 0, SIZE, SIZE, 0, 1};
static const VkRect2D AREA = {.extent = {SIZE, SIZE}};
static const VkImageSubresourceRange WHOLE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
static const VkBufferUsageFlags DESCRIPTOR_USAGE =
    VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT | VK_BUFFER_USAGE_SAMPLER_DESCRIPTOR_BUFFER_BIT_EXT;

/* The one buffer besides that of descriptors. */
typedef struct Data {
    float tint[4];
    float vertices[9][2];
    uint32_t texels[4];
    uint8_t picture[SIZE * SIZE][4];
} Data;

typedef struct Resource {
    VkDeviceMemory memory;
    VkBuffer buffer;
    VkDeviceAddress address;
    void *bytes;
    VkImage image;
    VkImageView view;
} Resource;

static PFN_vkGetInstanceProcAddr get_function;
static VkInstance instance;
static VkPhysicalDevice physical;
static VkDevice device;
static bool has_rates;
static VkCommandBuffer commands;
static VkDescriptorSetLayout set_layout;
static VkPipelineLayout layout;

static void check(VkResult result, const char *what) {
    if (result < VK_SUCCESS) {
        fprintf(stderr, "%s failed with VkResult %d\n", what, result);
        exit(EXIT_FAILURE);
    }
}

static void open_device(void) {
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
    check(loader ? VK_SUCCESS : VK_ERROR_INITIALIZATION_FAILED, "loading libvulkan.so.1");
    get_function = (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr");
    CHECK(CreateInstance,
          &(VkInstanceCreateInfo){TYPE(INSTANCE_CREATE_INFO),
                                  .pApplicationInfo =
                                      &(VkApplicationInfo){TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3}},
          NULL, &instance);
    CHECK(EnumeratePhysicalDevices, instance, &(uint32_t){1}, &physical);
    VkPhysicalDeviceFragmentShadingRateFeaturesKHR rates = {TYPE(PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_FEATURES_KHR)};
    VK(GetPhysicalDeviceFeatures2)(physical, &(VkPhysicalDeviceFeatures2){TYPE(PHYSICAL_DEVICE_FEATURES_2), &rates});
    has_rates = rates.pipelineFragmentShadingRate;
    VkPhysicalDeviceVulkan12Features v12 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), has_rates ? &rates : NULL,
                                            .bufferDeviceAddress = true};
    VkPhysicalDeviceVulkan13Features v13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES), &v12, .dynamicRendering = true};
    VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries = {
        TYPE(PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT), &v13, true};
    VkPhysicalDeviceShaderObjectFeaturesEXT objects = {TYPE(PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT), &libraries,
                                                       true};
    VkPhysicalDeviceDescriptorBufferFeaturesEXT buffers = {TYPE(PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_FEATURES_EXT),
                                                           &objects, true};
    const char *extensions[] = {"VK_KHR_pipeline_library", "VK_EXT_graphics_pipeline_library", "VK_EXT_shader_object",
                                "VK_EXT_descriptor_buffer", "VK_KHR_fragment_shading_rate"};
    const VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, &(float){1}};
    CHECK(CreateDevice, physical,
          &(VkDeviceCreateInfo){TYPE(DEVICE_CREATE_INFO), &buffers, 0, 1, &queue,
                                .enabledExtensionCount = COUNT(extensions) - !has_rates, extensions},
          NULL, &device);
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties types;
    VK(GetPhysicalDeviceMemoryProperties)(physical, &types);
    uint32_t type = 0;
    while (type + 1 < types.memoryTypeCount &&
           (!(needs.memoryTypeBits >> type & 1) || flags & ~types.memoryTypes[type].propertyFlags))
        type++;
    const VkMemoryAllocateFlagsInfo addressed = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO),
                                                 .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkDeviceMemory memory;
    CHECK(AllocateMemory, device, &(VkMemoryAllocateInfo){TYPE(MEMORY_ALLOCATE_INFO), &addressed, needs.size, type},
          NULL, &memory);
    return memory;
}

static Resource make_buffer(VkDeviceSize size, VkBufferUsageFlags usage) {
    Resource made = {0};
    CREATE(Buffer, &made.buffer, TYPE(BUFFER_CREATE_INFO), .size = size,
           usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    VkMemoryRequirements needs;
    VK(GetBufferMemoryRequirements)(device, made.buffer, &needs);
    made.memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(BindBufferMemory, device, made.buffer, made.memory, 0);
    CHECK(MapMemory, device, made.memory, 0, VK_WHOLE_SIZE, 0, &made.bytes);
    made.address = VK(GetBufferDeviceAddress)(
        device, &(VkBufferDeviceAddressInfo){TYPE(BUFFER_DEVICE_ADDRESS_INFO), NULL, made.buffer});
    return made;
}

static void barrier(VkImage new_image) {
    const VkAccessFlags all = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    const VkImageMemoryBarrier transition = {TYPE(IMAGE_MEMORY_BARRIER), .dstAccessMask = all,
                                             .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = new_image, WHOLE};
    VK(CmdPipelineBarrier)
    (commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0,
     1, &(VkMemoryBarrier){TYPE(MEMORY_BARRIER), NULL, VK_ACCESS_MEMORY_WRITE_BIT, all}, 0, NULL,
     new_image != VK_NULL_HANDLE, &transition);
}

static Resource make_image(uint32_t size, VkImageUsageFlags usage) {
    Resource made = {0};
    CREATE(Image, &made.image, TYPE(IMAGE_CREATE_INFO), NULL, 0, VK_IMAGE_TYPE_2D, FORMAT, {size, size, 1}, 1, 1,
           VK_SAMPLE_COUNT_1_BIT, .usage = usage);
    VkMemoryRequirements needs;
    VK(GetImageMemoryRequirements)(device, made.image, &needs);
    made.memory = allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    CHECK(BindImageMemory, device, made.image, made.memory, 0);
    CREATE(ImageView, &made.view, TYPE(IMAGE_VIEW_CREATE_INFO), NULL, 0, made.image, VK_IMAGE_VIEW_TYPE_2D, FORMAT, {0},
           WHOLE);
    barrier(made.image);
    return made;
}

static void put_descriptor(Resource descriptors, uint32_t binding, VkDescriptorType type, const void *data,
                           size_t size) {
    VkDeviceSize offset;
    VK(GetDescriptorSetLayoutBindingOffsetEXT)(device, set_layout, binding, &offset);
    VK(GetDescriptorEXT)
    (device, &(VkDescriptorGetInfoEXT){TYPE(DESCRIPTOR_GET_INFO_EXT), NULL, type, {data}}, size,
     (char *)descriptors.bytes + offset);
}

static Resource bind_descriptors(Resource data, Resource texture, VkSampler sampler) {
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
        {1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT}};
    CREATE(DescriptorSetLayout, &set_layout, TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), NULL,
           VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT, COUNT(bindings), bindings);
    CREATE(PipelineLayout, &layout, TYPE(PIPELINE_LAYOUT_CREATE_INFO), NULL, 0, 1, &set_layout);
    VkPhysicalDeviceDescriptorBufferPropertiesEXT sizes = {TYPE(PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT)};
    VK(GetPhysicalDeviceProperties2)
    (physical, &(VkPhysicalDeviceProperties2){TYPE(PHYSICAL_DEVICE_PROPERTIES_2), &sizes});
    VkDeviceSize size;
    VK(GetDescriptorSetLayoutSizeEXT)(device, set_layout, &size);
    const Resource descriptors = make_buffer(size, DESCRIPTOR_USAGE);
    put_descriptor(
        descriptors, 0, bindings[0].descriptorType,
        &(VkDescriptorAddressInfoEXT){TYPE(DESCRIPTOR_ADDRESS_INFO_EXT), NULL, data.address, sizeof(float[4])},
        sizes.uniformBufferDescriptorSize);
    put_descriptor(descriptors, 1, bindings[1].descriptorType,
                   &(VkDescriptorImageInfo){sampler, texture.view, VK_IMAGE_LAYOUT_GENERAL},
                   sizes.combinedImageSamplerDescriptorSize);
    VK(CmdBindDescriptorBuffersEXT)
    (commands, 1,
     &(VkDescriptorBufferBindingInfoEXT){TYPE(DESCRIPTOR_BUFFER_BINDING_INFO_EXT), NULL, descriptors.address,
                                         DESCRIPTOR_USAGE});
    VK(CmdSetDescriptorBufferOffsetsEXT)
    (commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &(uint32_t){0}, &(VkDeviceSize){0});
    return descriptors;
}

static VkPipeline make_pipeline(VkGraphicsPipelineCreateInfo info, VkPipelineCreateFlags flags) {
    info.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO;
    info.flags = flags | VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT;
    info.layout = layout;
    VkPipeline pipeline;
    CHECK(CreateGraphicsPipelines, device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    return pipeline;
}

static VkPipeline make_library(VkGraphicsPipelineLibraryFlagsEXT subset, VkGraphicsPipelineCreateInfo info) {
    const VkPipelineFragmentShadingRateStateCreateInfoKHR rate = {
        TYPE(PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR), NULL, {2, 2}};
    const VkPipelineRenderingCreateInfo rendering = {TYPE(PIPELINE_RENDERING_CREATE_INFO),
                                                     has_rates && info.stageCount ? &rate : NULL, 0, 1, &FORMAT};
    info.pNext =
        &(VkGraphicsPipelineLibraryCreateInfoEXT){TYPE(GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT), &rendering, subset};
    return make_pipeline(info, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR);
}

#define LIBRARY(SUBSET, ...)                                                                                           \
    make_library(VK_GRAPHICS_PIPELINE_LIBRARY_##SUBSET##_BIT_EXT, (VkGraphicsPipelineCreateInfo){__VA_ARGS__})
#define STAGE(STAGE, code)                                                                                             \
    &(VkPipelineShaderStageCreateInfo) {                                                                               \
        TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),                                                                       \
            &(VkShaderModuleCreateInfo){TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = sizeof(code), code},              \
            .stage = VK_SHADER_STAGE_##STAGE##_BIT, .pName = "main"                                                    \
    }

/* The libraries must live as long as the pipeline. */
static VkPipeline link_pipeline(VkPipeline libraries[SUBSETS]) {
    const VkPipeline made[SUBSETS] = {
        LIBRARY(VERTEX_INPUT_INTERFACE,
                .pVertexInputState = STATE(VertexInput, VERTEX_INPUT, NULL, 0, 1,
                                           &(VkVertexInputBindingDescription){0, sizeof(float[2])}, 1,
                                           &(VkVertexInputAttributeDescription){0, 0, VK_FORMAT_R32G32_SFLOAT}),
                STATE(InputAssembly, INPUT_ASSEMBLY, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST)),
        LIBRARY(PRE_RASTERIZATION_SHADERS, .stageCount = 1, STAGE(VERTEX, vrs_modern_vert),
                .pViewportState = STATE(Viewport, VIEWPORT, NULL, 0, 1, &VIEWPORT, 1, &AREA),
                STATE(Rasterization, RASTERIZATION, .lineWidth = 1)),
        LIBRARY(FRAGMENT_SHADER, .stageCount = 1, STAGE(FRAGMENT, vrs_modern_frag),
                .pDepthStencilState = STATE(DepthStencil, DEPTH_STENCIL)),
        LIBRARY(FRAGMENT_OUTPUT_INTERFACE,
                .pMultisampleState = STATE(Multisample, MULTISAMPLE, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
                .pColorBlendState = STATE(ColorBlend, COLOR_BLEND, .attachmentCount = 1,
                                          &(VkPipelineColorBlendAttachmentState){.colorWriteMask = RGBA}))};
    memcpy(libraries, made, sizeof made);
    return make_pipeline(
        (VkGraphicsPipelineCreateInfo){
            .pNext =
                &(VkPipelineLibraryCreateInfoKHR){TYPE(PIPELINE_LIBRARY_CREATE_INFO_KHR), NULL, SUBSETS, libraries}},
        0);
}

static void bind_shaders(VkShaderEXT shaders[2]) {
    const VkShaderStageFlagBits stages[] = {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT};
    const VkShaderCreateInfoEXT infos[] = {
        {TYPE(SHADER_CREATE_INFO_EXT), .stage = stages[0], stages[1], VK_SHADER_CODE_TYPE_SPIRV_EXT,
         sizeof vrs_modern_vert, vrs_modern_vert, "main", 1, &set_layout},
        {TYPE(SHADER_CREATE_INFO_EXT), .stage = stages[1], 0, VK_SHADER_CODE_TYPE_SPIRV_EXT, sizeof vrs_modern_frag,
         vrs_modern_frag, "main", 1, &set_layout}};
    CHECK(CreateShadersEXT, device, COUNT(infos), infos, NULL, shaders);
    VK(CmdBindShadersEXT)(commands, COUNT(stages), stages, shaders);
    VK(CmdSetViewportWithCount)(commands, 1, &VIEWPORT);
    VK(CmdSetScissorWithCount)(commands, 1, &AREA);
    VK(CmdSetVertexInputEXT)
    (commands, 1,
     &(VkVertexInputBindingDescription2EXT){TYPE(VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT), .stride = sizeof(float[2]),
                                            .divisor = 1},
     1,
     &(VkVertexInputAttributeDescription2EXT){TYPE(VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT),
                                              .format = VK_FORMAT_R32G32_SFLOAT});
    VK(CmdSetPrimitiveTopology)(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    VK(CmdSetRasterizationSamplesEXT)(commands, VK_SAMPLE_COUNT_1_BIT);
    VK(CmdSetSampleMaskEXT)(commands, VK_SAMPLE_COUNT_1_BIT, &(VkSampleMask){1});
    VK(CmdSetPolygonModeEXT)(commands, VK_POLYGON_MODE_FILL);
    VK(CmdSetCullMode)(commands, VK_CULL_MODE_NONE);
    VK(CmdSetFrontFace)(commands, VK_FRONT_FACE_CLOCKWISE);
    VK(CmdSetColorWriteMaskEXT)(commands, 0, 1, &(VkColorComponentFlags){RGBA});
    VK(CmdSetColorBlendEquationEXT)
    (commands, 0, 1,
     &(VkColorBlendEquationEXT){VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR, VK_BLEND_FACTOR_SRC_ALPHA,
                                .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE});
    void (*const switches[])(VkCommandBuffer, VkBool32) = {
        VK(CmdSetRasterizerDiscardEnable), VK(CmdSetPrimitiveRestartEnable), VK(CmdSetAlphaToCoverageEnableEXT),
        VK(CmdSetDepthTestEnable),         VK(CmdSetDepthWriteEnable),       VK(CmdSetDepthBiasEnable),
        VK(CmdSetStencilTestEnable)};
    for (size_t i = 0; i < COUNT(switches); i++)
        switches[i](commands, false);
}

static void draw_triangle(uint32_t index, VkExtent2D rate, VkBool32 blends) {
    if (has_rates)
        VK(CmdSetFragmentShadingRateKHR)(commands, &rate, (VkFragmentShadingRateCombinerOpKHR[2]){0});
    VK(CmdSetColorBlendEnableEXT)(commands, 0, 1, &blends);
    VK(CmdDraw)(commands, 3, 1, 3 * index, 0);
}

static void begin_pass(Resource target, VkAttachmentLoadOp load) {
    barrier(VK_NULL_HANDLE);
    const VkRenderingAttachmentInfo color = {TYPE(RENDERING_ATTACHMENT_INFO), NULL, target.view,
                                             VK_IMAGE_LAYOUT_GENERAL, .loadOp = load};
    VK(CmdBeginRendering)(commands, &(VkRenderingInfo){TYPE(RENDERING_INFO), NULL, 0, AREA, 1, 0, 1, &color});
}

static void draw_frame(Resource data, Resource texture, Resource target, VkPipeline pipeline, VkShaderEXT shaders[2]) {
    static const Data given = {{1, 0.9f, 0.8f, 0.5f},
                               {{-1, -1},
                                {3, -1},
                                {-1, 3},
                                {-0.875f, -0.75f},
                                {0.75f, -0.5f},
                                {-0.5f, 0.25f},
                                {0.875f, -0.25f},
                                {0.625f, 0.875f},
                                {-0.75f, 0.5f}},
                               {0xff2040ff, 0xff40ff20, 0xffff4020, 0xffe0e0e0}};
    *(Data *)data.bytes = given;
    const VkImageSubresourceLayers layers = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VK(CmdCopyBufferToImage)
    (commands, data.buffer, texture.image, VK_IMAGE_LAYOUT_GENERAL, 1,
     &(VkBufferImageCopy){offsetof(Data, texels), 0, 0, layers, {0}, {2, 2, 1}});
    VK(CmdBindVertexBuffers)(commands, 0, 1, &data.buffer, &(VkDeviceSize){offsetof(Data, vertices)});
    begin_pass(target, VK_ATTACHMENT_LOAD_OP_CLEAR);
    VK(CmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    VK(CmdDraw)(commands, 3, 1, 0, 0);
    VK(CmdEndRendering)(commands);
    begin_pass(target, VK_ATTACHMENT_LOAD_OP_LOAD);
    bind_shaders(shaders);
    draw_triangle(1, (VkExtent2D){4, 4}, false);
    draw_triangle(2, (VkExtent2D){2, 1}, true);
    VK(CmdEndRendering)(commands);
    barrier(VK_NULL_HANDLE);
    VK(CmdCopyImageToBuffer)
    (commands, target.image, VK_IMAGE_LAYOUT_GENERAL, data.buffer, 1,
     &(VkBufferImageCopy){offsetof(Data, picture), 0, 0, layers, {0}, {SIZE, SIZE, 1}});
    barrier(VK_NULL_HANDLE);
    CHECK(EndCommandBuffer, commands);
    VkQueue queue;
    VK(GetDeviceQueue)(device, 0, 0, &queue);
    CHECK(QueueSubmit, queue, 1, &(VkSubmitInfo){TYPE(SUBMIT_INFO), .commandBufferCount = 1, &commands},
          VK_NULL_HANDLE);
    CHECK(QueueWaitIdle, queue);
}

static bool save(const char *path, const Data *data) {
    FILE *file = fopen(path, "wb");
    bool is_saved = file && fprintf(file, "P6\n%d %d\n255\n", SIZE, SIZE) > 0;
    for (size_t i = 0; is_saved && i < COUNT(data->picture); i++)
        is_saved = fwrite(data->picture[i], 3, 1, file);
    if ((file && fclose(file) != 0) || !is_saved) {
        perror(path);
        return false;
    }
    return true;
}

int main(int count, char **arguments) {
    open_device();
    VkCommandPool pool;
    CREATE(CommandPool, &pool, TYPE(COMMAND_POOL_CREATE_INFO));
    CHECK(AllocateCommandBuffers, device,
          &(VkCommandBufferAllocateInfo){TYPE(COMMAND_BUFFER_ALLOCATE_INFO), NULL, pool, .commandBufferCount = 1},
          &commands);
    CHECK(BeginCommandBuffer, commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)});
    const Resource data =
        make_buffer(sizeof(Data), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    const Resource texture = make_image(2, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    const Resource target = make_image(SIZE, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    VkSampler sampler;
    CREATE(Sampler, &sampler, TYPE(SAMPLER_CREATE_INFO), .magFilter = VK_FILTER_LINEAR, VK_FILTER_LINEAR);
    const Resource resources[] = {data, texture, target, bind_descriptors(data, texture, sampler)};
    VkPipeline libraries[SUBSETS], pipeline = link_pipeline(libraries);
    VkShaderEXT shaders[2];
    draw_frame(data, texture, target, pipeline, shaders);
    const bool is_saved = count < 2 || save(arguments[1], data.bytes);

    VK(DestroyCommandPool)(device, pool, NULL);
    for (size_t i = 0; i < COUNT(shaders); i++)
        VK(DestroyShaderEXT)(device, shaders[i], NULL);
    VK(DestroyPipeline)(device, pipeline, NULL);
    for (size_t i = 0; i < SUBSETS; i++)
        VK(DestroyPipeline)(device, libraries[i], NULL);
    VK(DestroyPipelineLayout)(device, layout, NULL);
    VK(DestroyDescriptorSetLayout)(device, set_layout, NULL);
    VK(DestroySampler)(device, sampler, NULL);
    for (size_t i = 0; i < COUNT(resources); i++) {
        VK(DestroyImageView)(device, resources[i].view, NULL);
        VK(DestroyImage)(device, resources[i].image, NULL);
        VK(DestroyBuffer)(device, resources[i].buffer, NULL);
        VK(FreeMemory)(device, resources[i].memory, NULL);
    }
    VK(DestroyDevice)(device, NULL);
    VK(DestroyInstance)(instance, NULL);
    return is_saved ? EXIT_SUCCESS : EXIT_FAILURE;
}
