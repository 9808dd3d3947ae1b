#include "gpu.h"

#include "support/glsl.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

Vulkan vk;

bool gpu_validates(void) {
    return getenv("TEST_VALIDATE");
}

void gpu_check(Gpu *gpu, VkResult result) {
    if (result == VK_SUCCESS)
        return;
    gpu->failure = result;
    if (gpu->escape)
        longjmp(*gpu->escape, 1);
    ck_abort_msg("VkResult %d: %s", result, gpu->message);
}

void *gpu_own(Gpu *gpu, VkResult result, GpuDestroy *destroy, void *const *handle) {
    gpu_check(gpu, result);
    if (gpu->owned_count == VRS_COUNT(gpu->owned))
        ck_abort_msg("too many objects");
    gpu->owned[gpu->owned_count].destroy = destroy;
    return gpu->owned[gpu->owned_count++].handle = *handle;
}

void gpu_expect_refusal(Gpu *gpu, VkResult result, const char *part) {
    ck_assert_msg(result < VK_SUCCESS && strstr(gpu->message, part), "VkResult %d and \"%s\", not \"%s\"", result,
                  gpu->message, part);
    gpu->message[0] = '\0';
}

static VkBool32 take_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
                             const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    Gpu *gpu = user;
    if (types & VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT)
        ck_abort_msg("%.1500s", data->pMessage);
    snprintf(gpu->message, sizeof gpu->message, "%s", data->pMessage);
    return VK_FALSE;
}

static PFN_vkGetInstanceProcAddr find_entry(void) {
    if (!gpu_validates() && !getenv("TEST_LOADER"))
        return vrs_get_instance_proc_addr;
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
    ck_assert_ptr_nonnull(loader);
    return (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr");
}

bool gpu_has_current_validation(void) {
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
    static VkLayerProperties layers[64];
    uint32_t count = loader ? VRS_COUNT(layers) : 0;
    if (loader)
        ((PFN_vkEnumerateInstanceLayerProperties)dlsym(loader, "vkEnumerateInstanceLayerProperties"))(&count, layers);
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(layers[i].layerName, "VK_LAYER_KHRONOS_validation") == 0)
            return layers[i].specVersion >= VK_API_VERSION_1_4;
    return false;
}

void gpu_skip_old_validation(void) {
    if (gpu_validates() && !gpu_has_current_validation())
        _Exit(77);
}

void gpu_open_instance(Gpu *gpu) {
    PFN_vkGetInstanceProcAddr get = find_entry();
    VkDebugUtilsMessengerCreateInfoEXT messenger = {TYPE(DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT),
                                                    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT |
                                                                       VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT,
                                                    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                                                                   VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                    .pfnUserCallback = take_message, .pUserData = gpu};
    VrsInstanceSettings settings = {VRS_STRUCTURE_TYPE_INSTANCE_SETTINGS, &messenger, gpu->profile};
    const char *layer = "VK_LAYER_KHRONOS_validation";
    /* The validation layer has the last, and with it VK_EXT_debug_marker. */
    const char *extensions[] = {"VK_EXT_debug_utils", "VK_KHR_surface", "VK_EXT_headless_surface",
                                "VK_EXT_debug_report"};
    VkInstanceCreateInfo info = {TYPE(INSTANCE_CREATE_INFO),
                                 gpu->profile ? (void *)&settings : &messenger,
                                 0,
                                 &(VkApplicationInfo){TYPE(APPLICATION_INFO), .apiVersion = gpu->api_version
                                                                                                ? gpu->api_version
                                                                                                : VK_API_VERSION_1_3},
                                 gpu_validates(),
                                 &layer,
                                 VRS_COUNT(extensions) - !gpu_validates(),
                                 extensions};
    gpu_check(gpu, ((PFN_vkCreateInstance)get(NULL, "vkCreateInstance"))(&info, NULL, &gpu->instance));
#define CORE(level, name) vk.name = (PFN_vk##name)get(gpu->instance, "vk" #name);
#include "driver/object/entry_point_list.h"
    VkDebugUtilsMessengerEXT created;
    gpu_check(gpu, vk.CreateDebugUtilsMessengerEXT(gpu->instance, &messenger, NULL, &created));
    gpu->messenger = created;
    gpu_check(gpu, vk.EnumeratePhysicalDevices(gpu->instance, &(uint32_t){1}, &gpu->physical));
}

static VkResult create_device(Gpu *gpu, VkDeviceCreateInfo info) {
    static const char *const MODERN[] = {
        "VK_KHR_pipeline_library",        "VK_EXT_graphics_pipeline_library",  "VK_EXT_extended_dynamic_state2",
        "VK_EXT_extended_dynamic_state3", "VK_EXT_vertex_input_dynamic_state", "VK_EXT_color_write_enable",
        "VK_EXT_shader_object",           "VK_EXT_mutable_descriptor_type",    "VK_EXT_descriptor_buffer"};
    if (!(gpu->features & GPU_MODERN))
        return vk.CreateDevice(gpu->physical, &info, NULL, &gpu->device);
    const char *extensions[32];
    memcpy(extensions, MODERN, sizeof MODERN);
    memcpy(extensions + VRS_COUNT(MODERN), info.ppEnabledExtensionNames,
           info.enabledExtensionCount * sizeof *extensions);
    info.enabledExtensionCount += VRS_COUNT(MODERN);
    info.ppEnabledExtensionNames = extensions;
    VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries = {
        TYPE(PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT)};
    VkPhysicalDeviceExtendedDynamicState2FeaturesEXT state2 = {
        TYPE(PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_2_FEATURES_EXT), &libraries};
    VkPhysicalDeviceExtendedDynamicState3FeaturesEXT state3 = {
        TYPE(PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_3_FEATURES_EXT), &state2};
    VkPhysicalDeviceVertexInputDynamicStateFeaturesEXT input = {
        TYPE(PHYSICAL_DEVICE_VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT), &state3};
    VkPhysicalDeviceColorWriteEnableFeaturesEXT writes = {TYPE(PHYSICAL_DEVICE_COLOR_WRITE_ENABLE_FEATURES_EXT),
                                                          &input};
    VkPhysicalDeviceShaderObjectFeaturesEXT objects = {TYPE(PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT), &writes};
    VkPhysicalDeviceMutableDescriptorTypeFeaturesEXT types = {
        TYPE(PHYSICAL_DEVICE_MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT), &objects};
    VkPhysicalDeviceDescriptorBufferFeaturesEXT buffers = {TYPE(PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_FEATURES_EXT),
                                                           &types};
    vk.GetPhysicalDeviceFeatures2(gpu->physical,
                                  &(VkPhysicalDeviceFeatures2){TYPE(PHYSICAL_DEVICE_FEATURES_2), &buffers});
    libraries.pNext = (void *)info.pNext;
    info.pNext = &buffers;
    return vk.CreateDevice(gpu->physical, &info, NULL, &gpu->device);
}

static void open_device(Gpu *gpu) {
    const bool has_density = gpu->features & GPU_ALL_DENSITY;
    VkPhysicalDeviceFragmentShadingRateFeaturesKHR rates = {TYPE(PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_FEATURES_KHR),
                                                            .pipelineFragmentShadingRate = true,
                                                            .attachmentFragmentShadingRate = gpu->has_rate_attachments};
    VkPhysicalDeviceFragmentDensityMapOffsetFeaturesQCOM offset = {
        TYPE(PHYSICAL_DEVICE_FRAGMENT_DENSITY_MAP_OFFSET_FEATURES_QCOM), NULL, !!(gpu->features & GPU_MAP_OFFSET)};
    VkPhysicalDeviceFragmentDensityMap2FeaturesEXT density2 = {
        TYPE(PHYSICAL_DEVICE_FRAGMENT_DENSITY_MAP_2_FEATURES_EXT), &offset, !!(gpu->features & GPU_DEFERRED_MAP)};
    VkPhysicalDeviceFragmentDensityMapFeaturesEXT density = {TYPE(PHYSICAL_DEVICE_FRAGMENT_DENSITY_MAP_FEATURES_EXT),
                                                             &density2, true, !!(gpu->features & GPU_DYNAMIC_MAP),
                                                             !!(gpu->features & GPU_NON_SUBSAMPLED)};
    VkPhysicalDeviceVulkan13Features v13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)};
    VkPhysicalDeviceVulkan12Features v12 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), &v13};
    VkPhysicalDeviceVulkan11Features v11 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES), &v12};
    VkPhysicalDeviceFeatures2 features = {TYPE(PHYSICAL_DEVICE_FEATURES_2), &v11};
    vk.GetPhysicalDeviceFeatures2(gpu->physical, &features);
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh = {
        TYPE(PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT), NULL, true, true, true, true, true};
    if (gpu->features & GPU_MESH) {
        gpu->extension = "VK_EXT_mesh_shader";
        rates.primitiveFragmentShadingRate = true;
    }
    offset.pNext = rates.pNext = gpu->features & GPU_MESH ? &mesh : gpu->extension_features;
    v13.pNext = has_density ? (void *)&density : &rates;
    const char *extensions[7] = {"VK_KHR_swapchain",
                                 has_density ? "VK_EXT_fragment_density_map" : "VK_KHR_fragment_shading_rate",
                                 "VK_EXT_fragment_density_map2", "VK_QCOM_fragment_density_map_offset"};
    uint32_t extension_count = has_density ? 4 : 2;
    if (!(gpu->features & GPU_CORE_PUSH))
        extensions[extension_count++] = "VK_KHR_push_descriptor";
    if (gpu->extension)
        extensions[extension_count++] = gpu->extension;
    if (gpu->second_extension)
        extensions[extension_count++] = gpu->second_extension;
    const float priorities[] = {1, 1};
    vk.GetPhysicalDeviceQueueFamilyProperties(gpu->physical, &(uint32_t){0}, NULL); /* as validation expects */
    VkDeviceQueueCreateInfo queues[] = {{TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 2, priorities},
                                        {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = 1, 1, priorities}};
    VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO),
                               &features,
                               0,
                               gpu->features & GPU_COMPUTE_QUEUE ? 2 : 1,
                               queues,
                               .enabledExtensionCount = extension_count,
                               extensions};
    gpu_check(gpu, create_device(gpu, info));
    vk.GetDeviceQueue(gpu->device, 0, 0, &gpu->queue);
}

void gpu_open(Gpu *gpu) {
    gpu_open_instance(gpu);
    open_device(gpu);
    gpu->commands = gpu_commands(gpu, NULL, 0);
}

void gpu_close(Gpu *gpu) {
    if (gpu->device) {
        vk.DeviceWaitIdle(gpu->device);
        for (uint32_t i = gpu->owned_count; i-- > 0;)
            gpu->owned[i].destroy(gpu->device, gpu->owned[i].handle, NULL);
        vk.DestroyDevice(gpu->device, NULL);
    }
    if (gpu->instance) {
        vk.DestroySurfaceKHR(gpu->instance, gpu->surface, NULL);
        vk.DestroyDebugUtilsMessengerEXT(gpu->instance, gpu->messenger, NULL);
        vk.DestroyInstance(gpu->instance, NULL);
    }
}

VkCommandBuffer gpu_commands(Gpu *gpu, const VkCommandBufferInheritanceInfo *inheritance,
                             VkCommandBufferUsageFlags flags) {
    VkCommandBufferAllocateInfo info = {
        TYPE(COMMAND_BUFFER_ALLOCATE_INFO), NULL,
        GPU_CREATE(gpu, CommandPool, TYPE(COMMAND_POOL_CREATE_INFO),
                   .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT),
        inheritance ? VK_COMMAND_BUFFER_LEVEL_SECONDARY : VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer commands;
    gpu_check(gpu, vk.AllocateCommandBuffers(gpu->device, &info, &commands));
    gpu_check(gpu, vk.BeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO), NULL,
                                                                               flags, inheritance}));
    return commands;
}

void gpu_barrier(VkCommandBuffer commands) {
    VkMemoryBarrier2 all = {TYPE(MEMORY_BARRIER_2),
                            NULL,
                            VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                            VK_ACCESS_2_MEMORY_WRITE_BIT,
                            VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_2_HOST_BIT,
                            VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT};
    vk.CmdPipelineBarrier2(commands, &(VkDependencyInfo){TYPE(DEPENDENCY_INFO), .memoryBarrierCount = 1, &all});
}

void gpu_submit(Gpu *gpu) {
    gpu_check(gpu, vk.QueueSubmit(gpu->queue, 1,
                                  &(VkSubmitInfo){TYPE(SUBMIT_INFO), .commandBufferCount = 1, &gpu->commands}, NULL));
    gpu_check(gpu, vk.QueueWaitIdle(gpu->queue));
    gpu_check(gpu, vk.BeginCommandBuffer(gpu->commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
}

void gpu_run(Gpu *gpu) {
    gpu_barrier(gpu->commands);
    gpu_check(gpu, vk.EndCommandBuffer(gpu->commands));
    gpu_submit(gpu);
}

static VkDeviceMemory allocate(Gpu *gpu, VkDeviceSize size, VkMemoryAllocateFlags flags) {
    VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO),
                                 &(VkMemoryAllocateFlagsInfo){TYPE(MEMORY_ALLOCATE_FLAGS_INFO), .flags = flags}, size};
    VkDeviceMemory memory;
    return gpu_own(gpu, vk.AllocateMemory(gpu->device, &info, NULL, &memory), (GpuDestroy *)vk.FreeMemory,
                   (void *const *)&memory);
}

Buffer gpu_buffer(Gpu *gpu, VkDeviceAddress address) {
    return gpu_buffer_of(gpu, BUFFER_WORDS * sizeof(uint32_t), address);
}

Buffer gpu_buffer_of(Gpu *gpu, VkDeviceSize size, VkDeviceAddress address) {
    VkBufferUsageFlags usage =
        (2 * VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT - 1) | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    if (gpu->features & GPU_MODERN)
        usage |= VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT | VK_BUFFER_USAGE_SAMPLER_DESCRIPTOR_BUFFER_BIT_EXT;
    if (gpu->features & GPU_FEEDBACK_BUFFERS)
        usage |= VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT |
                 VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT;
    VkBufferOpaqueCaptureAddressCreateInfo adopted = {TYPE(BUFFER_OPAQUE_CAPTURE_ADDRESS_CREATE_INFO), NULL, address};
    Buffer buffer = {GPU_CREATE(gpu, Buffer, TYPE(BUFFER_CREATE_INFO), &adopted,
                                VK_BUFFER_CREATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT, size, usage)};
    VkDeviceMemory memory = allocate(
        gpu, size, VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT | VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT);
    gpu_check(gpu, vk.BindBufferMemory(gpu->device, buffer.handle, memory, 0));
    gpu_check(gpu, vk.MapMemory(gpu->device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&buffer.words));
    return buffer;
}

static const VkImageSubresourceRange ALL_LAYERS = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS};

void gpu_make_general(Gpu *gpu, VkImage image, VkImageAspectFlags aspects) {
    VkImageMemoryBarrier2 barrier = {TYPE(IMAGE_MEMORY_BARRIER_2), .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image,
                                     ALL_LAYERS};
    barrier.subresourceRange.aspectMask = aspects;
    vk.CmdPipelineBarrier2(gpu->commands,
                           &(VkDependencyInfo){TYPE(DEPENDENCY_INFO), .imageMemoryBarrierCount = 1, &barrier});
}

Image gpu_image(Gpu *gpu, ImageInfo info) {
    VkImageSubresourceRange range = ALL_LAYERS;
    if (info.format == VK_FORMAT_D32_SFLOAT_S8_UINT || info.format == VK_FORMAT_D24_UNORM_S8_UINT)
        range.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    uint32_t size = info.size ? info.size : TARGET_SIZE;
    VkImageUsageFlags usage =
        info.usage ? info.usage : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    if (!info.has_no_transfers)
        usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    Image image = {.info = {TYPE(IMAGE_CREATE_INFO),
                            NULL,
                            info.flags,
                            VK_IMAGE_TYPE_2D,
                            info.format ? info.format : VK_FORMAT_R32_UINT,
                            {size, size, 1},
                            1,
                            VRS_MAX(info.layers, 1),
                            VRS_MAX(info.samples, 1),
                            VK_IMAGE_TILING_OPTIMAL,
                            usage}};
    gpu_own(gpu, vk.CreateImage(gpu->device, &image.info, NULL, &image.handle), (GpuDestroy *)vk.DestroyImage,
            (void *const *)&image.handle);
    VkMemoryRequirements needs;
    vk.GetImageMemoryRequirements(gpu->device, image.handle, &needs);
    gpu_check(gpu, vk.BindImageMemory(gpu->device, image.handle, allocate(gpu, needs.size, 0), 0));
    image.view = GPU_CREATE(gpu, ImageView, TYPE(IMAGE_VIEW_CREATE_INFO), NULL, info.view_flags, image.handle,
                            info.layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D, image.info.format,
                            info.components, range);
    gpu_make_general(gpu, image.handle, range.aspectMask);
    return image;
}

void gpu_clear(Gpu *gpu, const Image *image, VkClearColorValue color) {
    vk.CmdClearColorImage(gpu->commands, image->handle, VK_IMAGE_LAYOUT_GENERAL, &color, 1, &ALL_LAYERS);
    gpu_barrier(gpu->commands);
}

const uint32_t *gpu_read(Gpu *gpu, const Image *image) {
    Buffer buffer = gpu_buffer(gpu, 0);
    VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, image->info.arrayLayers},
                             .imageExtent = image->info.extent};
    gpu_barrier(gpu->commands);
    vk.CmdCopyImageToBuffer(gpu->commands, image->handle, VK_IMAGE_LAYOUT_GENERAL, buffer.handle, 1, &all);
    gpu_run(gpu);
    return buffer.words;
}

void expect_words(const uint32_t *words, const uint32_t *expected, size_t count) {
    for (size_t i = 0; i < count; i++)
        ck_assert_msg(words[i] == expected[i], "word %zu is %u, not %u", i, words[i], expected[i]);
}

uint32_t count_equal(const uint32_t *words, uint32_t count, uint32_t value) {
    uint32_t equal = 0;
    for (uint32_t i = 0; i < count; i++)
        equal += words[i] == value;
    return equal;
}

Layout gpu_layout(Gpu *gpu, VkDescriptorSetLayoutCreateInfo info) {
    Layout layout = {GPU_CREATE(gpu, DescriptorSetLayout, TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), info.pNext,
                                info.flags, info.bindingCount, info.pBindings)};
    layout.pipeline = GPU_CREATE(gpu, PipelineLayout, TYPE(PIPELINE_LAYOUT_CREATE_INFO), NULL, 0, 1, &layout.set, 1,
                                 &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, 128});
    return layout;
}

VkDescriptorSet gpu_set(Gpu *gpu, Layout layout, const void *chain) {
    enum { PLENTY = 64 };
    VkDescriptorPoolSize sizes[VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT + 3];
    for (uint32_t type = 0; type < VRS_COUNT(sizes); type++)
        sizes[type] = (VkDescriptorPoolSize){
            type <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT ? type : VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, PLENTY};
    sizes[VRS_COUNT(sizes) - 1].type = VK_DESCRIPTOR_TYPE_MUTABLE_EXT;
    VkDescriptorPoolInlineUniformBlockCreateInfo blocks = {TYPE(DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO), NULL,
                                                           1};
    VkDescriptorPool pool = GPU_CREATE(gpu, DescriptorPool, TYPE(DESCRIPTOR_POOL_CREATE_INFO), &blocks,
                                       VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT, 1,
                                       VRS_COUNT(sizes) - !(gpu->features & GPU_MODERN), sizes);
    VkDescriptorSet set;
    gpu_check(gpu, vk.AllocateDescriptorSets(
                       gpu->device,
                       &(VkDescriptorSetAllocateInfo){TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), chain, pool, 1, &layout.set},
                       &set));
    return set;
}

VkDeviceAddress gpu_address(Gpu *gpu, Buffer buffer) {
    return vk.GetBufferDeviceAddress(
        gpu->device, &(VkBufferDeviceAddressInfo){TYPE(BUFFER_DEVICE_ADDRESS_INFO), NULL, buffer.handle});
}

/* The reference has one size for all types. */
static size_t descriptor_size(Gpu *gpu) {
    VkPhysicalDeviceDescriptorBufferPropertiesEXT sizes = {TYPE(PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT)};
    vk.GetPhysicalDeviceProperties2(gpu->physical,
                                    &(VkPhysicalDeviceProperties2){TYPE(PHYSICAL_DEVICE_PROPERTIES_2), &sizes});
    return sizes.robustStorageBufferDescriptorSize;
}

void *gpu_descriptor_place(Gpu *gpu, Buffer descriptors, VkDescriptorSetLayout layout, uint32_t binding,
                           uint32_t element) {
    VkDeviceSize offset;
    vk.GetDescriptorSetLayoutBindingOffsetEXT(gpu->device, layout, binding, &offset);
    return (char *)descriptors.words + offset + element * descriptor_size(gpu);
}

void gpu_get_descriptor(Gpu *gpu, VkDescriptorType type, const void *data, void *place) {
    vk.GetDescriptorEXT(gpu->device, &(VkDescriptorGetInfoEXT){TYPE(DESCRIPTOR_GET_INFO_EXT), NULL, type, {data}},
                        descriptor_size(gpu), place);
}

void gpu_bind_descriptor_buffer(Gpu *gpu, VkPipelineBindPoint point, VkPipelineLayout layout, Buffer descriptors) {
    vk.CmdBindDescriptorBuffersEXT(
        gpu->commands, 1,
        &(VkDescriptorBufferBindingInfoEXT){
            TYPE(DESCRIPTOR_BUFFER_BINDING_INFO_EXT), NULL, gpu_address(gpu, descriptors),
            VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT | VK_BUFFER_USAGE_SAMPLER_DESCRIPTOR_BUFFER_BIT_EXT});
    vk.CmdSetDescriptorBufferOffsetsEXT(gpu->commands, point, layout, 0, 1, &(uint32_t){0}, &(VkDeviceSize){0});
}

/* Remembers its results, since the test of failed allocations asks for each shader hundreds of times. */
static TestSpirv compile(VkShaderStageFlagBits stage, const char *source) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct {
        const char *source;
        TestSpirv spirv;
    } known[64];
    pthread_mutex_lock(&lock);
    size_t i = 0;
    while (i + 1 < VRS_COUNT(known) && known[i].source && known[i].source != source)
        i++;
    if (known[i].source != source) {
        char text[4096];
        snprintf(text, sizeof text, "#version 460\n%s", source);
        known[i].source = source;
        known[i].spirv = test_compile_glsl(stage, text, false);
    }
    pthread_mutex_unlock(&lock);
    return known[i].spirv;
}

VkPipelineShaderStageCreateInfo gpu_stage(Gpu *gpu, VkShaderStageFlagBits stage, const char *source) {
    TestSpirv spirv = compile(stage, source);
    VkShaderModule module =
        GPU_CREATE(gpu, ShaderModule, TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = spirv.bytes, spirv.words);
    return (VkPipelineShaderStageCreateInfo){TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = stage, module, "main"};
}

void gpu_bind_compute(Gpu *gpu, Layout layout, const char *source) {
    VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), NULL, VK_PIPELINE_CREATE_DISPATCH_BASE_BIT,
                                        gpu_stage(gpu, VK_SHADER_STAGE_COMPUTE_BIT, source), layout.pipeline};
    VkPipeline pipeline;
    gpu_own(gpu, vk.CreateComputePipelines(gpu->device, NULL, 1, &info, NULL, &pipeline),
            (GpuDestroy *)vk.DestroyPipeline, (void *const *)&pipeline);
    vk.CmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
}

static const char COVER[] =
    "void main() { int i = gl_VertexIndex % 3; gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); }";

VkShaderCreateInfoEXT gpu_shader_info(VkShaderStageFlagBits stage, const char *source, const Layout *layout) {
    static const VkPushConstantRange constants = {VK_SHADER_STAGE_ALL, 0, 128};
    const TestSpirv spirv = compile(stage, source);
    return (VkShaderCreateInfoEXT){TYPE(SHADER_CREATE_INFO_EXT),
                                   .stage = stage,
                                   stage == VK_SHADER_STAGE_VERTEX_BIT ? VK_SHADER_STAGE_FRAGMENT_BIT : 0,
                                   VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                   spirv.bytes,
                                   spirv.words,
                                   "main",
                                   layout->set != NULL,
                                   &layout->set,
                                   1,
                                   &constants};
}

VkShaderEXT gpu_shader(Gpu *gpu, VkShaderCreateInfoEXT info) {
    VkShaderEXT shader;
    return gpu_own(gpu, vk.CreateShadersEXT(gpu->device, 1, &info, NULL, &shader), (GpuDestroy *)vk.DestroyShaderEXT,
                   (void *const *)&shader);
}

void gpu_bind_shaders(Gpu *gpu, Layout layout, const char *vertex, const char *fragment) {
    const VkShaderStageFlagBits stages[] = {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT,
                                            VK_SHADER_STAGE_GEOMETRY_BIT, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
                                            VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT};
    const VkShaderEXT shaders[VRS_COUNT(stages)] = {
        gpu_shader(gpu, gpu_shader_info(stages[0], vertex ? vertex : COVER, &layout)),
        gpu_shader(gpu, gpu_shader_info(stages[1], fragment, &layout))};
    VkCommandBuffer commands = gpu->commands;
    vk.CmdBindShadersEXT(commands, VRS_COUNT(stages), stages, shaders);
    vk.CmdSetViewportWithCount(commands, 1, &(VkViewport){0, 0, TARGET_SIZE, TARGET_SIZE, 0, 1});
    vk.CmdSetScissorWithCount(commands, 1, &(VkRect2D)TARGET_AREA);
    vk.CmdSetVertexInputEXT(commands, 0, NULL, 0, NULL);
    vk.CmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    vk.CmdSetRasterizationSamplesEXT(commands, VK_SAMPLE_COUNT_1_BIT);
    vk.CmdSetSampleMaskEXT(commands, VK_SAMPLE_COUNT_32_BIT, &(VkSampleMask){UINT32_MAX});
    vk.CmdSetPolygonModeEXT(commands, VK_POLYGON_MODE_FILL);
    vk.CmdSetCullMode(commands, VK_CULL_MODE_NONE);
    vk.CmdSetFrontFace(commands, VK_FRONT_FACE_CLOCKWISE);
    vk.CmdSetColorBlendEnableEXT(commands, 0, 1, &(VkBool32){false});
    vk.CmdSetColorWriteMaskEXT(commands, 0, 1, &(VkColorComponentFlags){VK_COLOR_COMPONENT_R_BIT});
    vk.CmdSetColorWriteEnableEXT(commands, 1, &(VkBool32){true});
    vk.CmdSetFragmentShadingRateKHR(commands, &(VkExtent2D){1, 1}, (VkFragmentShadingRateCombinerOpKHR[2]){0});
    void (*const switches[])(VkCommandBuffer, VkBool32) = {
        vk.CmdSetRasterizerDiscardEnable, vk.CmdSetPrimitiveRestartEnable, vk.CmdSetAlphaToCoverageEnableEXT,
        vk.CmdSetAlphaToOneEnableEXT,     vk.CmdSetDepthTestEnable,        vk.CmdSetDepthWriteEnable,
        vk.CmdSetDepthBoundsTestEnable,   vk.CmdSetDepthBiasEnable,        vk.CmdSetDepthClampEnableEXT,
        vk.CmdSetStencilTestEnable,       vk.CmdSetLogicOpEnableEXT};
    for (size_t i = 0; i < VRS_COUNT(switches); i++)
        switches[i](commands, false);
}

VkPipeline gpu_pipeline(Gpu *gpu, PipelineInfo info) {
    if (!info.layout.pipeline)
        info.layout = gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){0});
    VkPipelineShaderStageCreateInfo stages[4] = {
        info.mesh ? gpu_stage(gpu, VK_SHADER_STAGE_MESH_BIT_EXT, info.mesh)
                  : gpu_stage(gpu, VK_SHADER_STAGE_VERTEX_BIT, info.vertex ? info.vertex : COVER),
        gpu_stage(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, info.fragment)};
    uint32_t stage_count = 2;
    if (info.task)
        stages[stage_count++] = gpu_stage(gpu, VK_SHADER_STAGE_TASK_BIT_EXT, info.task);
    if (info.control) {
        stages[stage_count++] = gpu_stage(gpu, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, info.control);
        stages[stage_count++] = gpu_stage(gpu, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, info.evaluation);
    }
    const VkPipelineTessellationStateCreateInfo patches = {TYPE(PIPELINE_TESSELLATION_STATE_CREATE_INFO),
                                                           .patchControlPoints = 3};
    VkPipelineFragmentShadingRateStateCreateInfoKHR rate = {TYPE(PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR),
                                                            NULL, info.rate};
    VkPipelineRenderingCreateInfo rendering = {TYPE(PIPELINE_RENDERING_CREATE_INFO), info.rate.width ? &rate : NULL,
                                               info.view_mask, 1, &(VkFormat){VK_FORMAT_R32_UINT}};
    VkGraphicsPipelineCreateInfo create = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
        &rendering,
        info.flags,
        stage_count,
        stages,
        .pVertexInputState =
            info.input ? info.input
                       : &(VkPipelineVertexInputStateCreateInfo){TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
                                                      .topology = info.control ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                                                                               : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pTessellationState = info.control ? &patches : NULL,
        .pViewportState = &(VkPipelineViewportStateCreateInfo){TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), NULL, 0, 1,
                                                               &(VkViewport){0, 0, TARGET_SIZE, TARGET_SIZE, 0, 1}, 1,
                                                               &(VkRect2D)TARGET_AREA},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
                                                                     .rasterizationSamples = VRS_MAX(info.samples, 1)},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1,
                &(VkPipelineColorBlendAttachmentState){.colorWriteMask = VK_COLOR_COMPONENT_R_BIT}},
        .pDynamicState = &(VkPipelineDynamicStateCreateInfo){TYPE(PIPELINE_DYNAMIC_STATE_CREATE_INFO), NULL, 0,
                                                             info.dynamic_count, info.dynamic},
        .layout = info.layout.pipeline,
        .renderPass = info.pass,
        .subpass = info.subpass,
    };
    if (info.edit)
        info.edit(&create);
    if (create.renderPass && create.pNext == &rendering)
        create.pNext = rendering.pNext;
    return gpu_create_pipeline(gpu, &create);
}

VkPipeline gpu_create_pipeline(Gpu *gpu, const VkGraphicsPipelineCreateInfo *create) {
    VkPipeline pipeline;
    return gpu_own(gpu, vk.CreateGraphicsPipelines(gpu->device, NULL, 1, create, NULL, &pipeline),
                   (GpuDestroy *)vk.DestroyPipeline, (void *const *)&pipeline);
}

void gpu_cover(VkCommandBuffer commands, VkPipeline pipeline) {
    vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vk.CmdDraw(commands, 3, 1, 0, 0);
}

void gpu_begin_rendering(VkCommandBuffer commands, const Image *target, VkRenderingFlags flags, const void *chain) {
    VkRenderingAttachmentInfo color = {TYPE(RENDERING_ATTACHMENT_INFO), NULL, target->view, VK_IMAGE_LAYOUT_GENERAL,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    uint32_t layers = target->info.arrayLayers;
    vk.CmdBeginRendering(commands, &(VkRenderingInfo){TYPE(RENDERING_INFO), chain, flags, TARGET_AREA, 1,
                                                      layers > 1 ? (1u << layers) - 1 : 0, 1, &color});
}
