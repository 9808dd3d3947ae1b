/* Draws the cases of one device, and says of each on standard error whether the driver took it.
 * Usage: usage_program [DEVICE]. Without that number, it prints the profile of each device. */
#include "cases.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* These need uint32_t. */
#include "usage_mesh.h"
#include "usage_plain.h"
#include "usage_rate.h"
#include "usage_viewport.h"

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define OR(given, otherwise) ((given) ? (given) : (otherwise))
#define VK(name) ((PFN_vk##name)get_function(instance, "vk" #name))
#define TRY(name, ...) leave_unless(VK(name)(__VA_ARGS__) >= VK_SUCCESS)
#define CREATE(Kind, handle, ...) TRY(Create##Kind, device, &(Vk##Kind##CreateInfo){__VA_ARGS__}, NULL, handle)
#define STATE(Name, NAME, ...)                                                                                         \
    (&(VkPipeline##Name##StateCreateInfo){TYPE(PIPELINE_##NAME##_STATE_CREATE_INFO), __VA_ARGS__})

enum { SIZE = 32, TEXEL = 16, TARGET = 0, MOST_ATTACHMENTS = 3 };
static const VkViewport VIEWPORTS[] = {{0, 0, SIZE, SIZE, 0, 1}, {0, 0, SIZE, SIZE, 0, 1}};
static const VkRect2D AREAS[] = {{.extent = {SIZE, SIZE}}, {.extent = {SIZE, SIZE}}};
static const VkImageLayout GENERAL = VK_IMAGE_LAYOUT_GENERAL;

static PFN_vkGetInstanceProcAddr get_function;
static VkInstance instance;
static VkDevice device;
static VkCommandPool pool;
static jmp_buf refused;

typedef struct Attachment {
    VkImage image;
    VkImageView view;
    VkFormat format;
    uint32_t samples;
} Attachment;

/* The target, then the map and the extra attachment where there are any. */
typedef struct Pass {
    const Case *of;
    Attachment attachments[MOST_ATTACHMENTS];
    uint32_t count, map, extra, color;
    VkRenderPass render_pass;
} Pass;

static void leave_unless(bool has_succeeded) {
    if (!has_succeeded)
        longjmp(refused, 1);
}

static void open_device(uint32_t on) {
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
    leave_unless(loader);
    get_function = (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr");
    const VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
    TRY(CreateInstance,
        &(VkInstanceCreateInfo){TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application,
                                .enabledExtensionCount = 1, (const char *[]){"VK_EXT_debug_utils"}},
        NULL, &instance);
    VkPhysicalDevice physical;
    TRY(EnumeratePhysicalDevices, instance, &(uint32_t){1}, &physical);
    const bool more = on & MORE_DENSITY;
    VkPhysicalDeviceVulkan11Features v11 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES), .multiview = true};
    VkPhysicalDeviceVulkan12Features v12 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), &v11,
                                            .shaderOutputViewportIndex = true};
    VkPhysicalDeviceVulkan13Features v13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES), &v12, .dynamicRendering = true};
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh = {TYPE(PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT), &v13,
                                                  .meshShader = true};
    VkPhysicalDeviceFragmentShadingRateFeaturesKHR rates = {TYPE(PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_FEATURES_KHR),
                                                            &mesh, !!(on & PIPELINE_RATE), !!(on & PRIMITIVE_RATE),
                                                            !!(on & ATTACHMENT_RATE)};
    VkPhysicalDeviceFragmentShadingRateEnumsFeaturesNV enums = {
        TYPE(PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_ENUMS_FEATURES_NV), &rates, !!(on & ENUMS)};
    VkPhysicalDeviceFragmentDensityMapFeaturesEXT density = {TYPE(PHYSICAL_DEVICE_FRAGMENT_DENSITY_MAP_FEATURES_EXT),
                                                             &enums, !!(on & DENSITY), more, more};
    VkPhysicalDeviceFragmentDensityMap2FeaturesEXT deferred = {
        TYPE(PHYSICAL_DEVICE_FRAGMENT_DENSITY_MAP_2_FEATURES_EXT), &density, more};
    VkPhysicalDeviceFragmentDensityMapOffsetFeaturesQCOM offsets = {
        TYPE(PHYSICAL_DEVICE_FRAGMENT_DENSITY_MAP_OFFSET_FEATURES_QCOM), &deferred, more};
    VkPhysicalDeviceFragmentDensityMapLayeredFeaturesVALVE layered = {
        TYPE(PHYSICAL_DEVICE_FRAGMENT_DENSITY_MAP_LAYERED_FEATURES_VALVE), &offsets, more};
    const char *extensions[] = {
        "VK_EXT_mesh_shader",          "VK_KHR_fragment_shading_rate",         "VK_NV_fragment_shading_rate_enums",
        "VK_EXT_fragment_density_map", "VK_EXT_fragment_density_map2",         "VK_EXT_fragment_density_map_offset",
        "VK_KHR_maintenance5",         "VK_VALVE_fragment_density_map_layered"};
    const VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, &(float){1}};
    const VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO),
                                     &layered,
                                     .queueCreateInfoCount = 1,
                                     &queue,
                                     .enabledExtensionCount = on & DENSITY ? COUNT(extensions)
                                                              : on & ENUMS || !(on & ATTACHMENT_RATE) ? 3
                                                                                                      : 2,
                                     extensions,
                                     &(VkPhysicalDeviceFeatures){.multiViewport = true}};
    TRY(CreateDevice, physical, &info, NULL, &device);
    CREATE(CommandPool, &pool, TYPE(COMMAND_POOL_CREATE_INFO));
}

static VkImageAspectFlags aspect_of(VkFormat format) {
    return format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

/* What `shape` leaves at zero is taken from `usual`. */
static uint32_t attach(Pass *pass, ImageShape shape, ImageShape usual) {
    Attachment *made = &pass->attachments[pass->count];
    *made = (Attachment){.format = OR(shape.format, usual.format), OR(shape.samples, OR(usual.samples, 1))};
    const VkExtent2D extent = shape.extent.width ? shape.extent : usual.extent;
    const uint32_t layers = OR(shape.layers, OR(usual.layers, 1)), levels = OR(shape.levels, 1);
    const VkImageCreateFlags flags = shape.flags | (shape.has_cube_view ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0) |
                                     (shape.is_3d ? VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT : 0);
    CREATE(Image, &made->image, TYPE(IMAGE_CREATE_INFO), NULL, flags, shape.is_3d ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
           made->format, {extent.width, extent.height, 1}, levels, layers, made->samples, VK_IMAGE_TILING_OPTIMAL,
           OR(shape.usage, usual.usage));
    VkMemoryRequirements needs;
    VK(GetImageMemoryRequirements)(device, made->image, &needs);
    VkDeviceMemory memory;
    TRY(AllocateMemory, device, &(VkMemoryAllocateInfo){TYPE(MEMORY_ALLOCATE_INFO), NULL, needs.size}, NULL, &memory);
    TRY(BindImageMemory, device, made->image, memory, 0);
    CREATE(ImageView, &made->view, TYPE(IMAGE_VIEW_CREATE_INFO), NULL, shape.view_flags, made->image,
           shape.has_cube_view ? VK_IMAGE_VIEW_TYPE_CUBE : VK_IMAGE_VIEW_TYPE_2D_ARRAY, made->format,
           {shape.is_swizzled ? VK_COMPONENT_SWIZZLE_G : VK_COMPONENT_SWIZZLE_R},
           {aspect_of(made->format), 0, levels, 0, layers});
    return pass->count++;
}

static void make_attachments(Pass *pass) {
    const Case *of = pass->of;
    const VkImageUsageFlags drawn = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    const uint32_t layers = of->view_mask ? 32u - __builtin_clz(of->view_mask) : of->layers;
    ImageShape usual = {VK_FORMAT_R8G8B8A8_UNORM, {SIZE, SIZE}, layers, .samples = of->extra == RESOLVE ? 4 : 1, drawn};
    attach(pass, of->target, usual);
    const ImageShape rates = {VK_FORMAT_R8_UINT,
                              {SIZE / 8, SIZE / 8},
                              .usage = drawn | VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR};
    const ImageShape density = {VK_FORMAT_R8G8_UNORM,
                                {SIZE / TEXEL, SIZE / TEXEL},
                                .usage = drawn | VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT};
    if (of->map)
        pass->map = attach(pass, of->image, of->map == RATE_IMAGE ? rates : density);
    const ImageShape depth = {VK_FORMAT_D32_SFLOAT, .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT};
    if (of->extra)
        pass->extra = attach(pass, of->extra == DEPTH ? depth : (ImageShape){.samples = 1}, usual);
    pass->color = of->map_is_also == COLOR ? pass->map : TARGET;
}

static VkExtent2D texel_of(const Case *of) {
    return of->texel.width ? of->texel : (VkExtent2D){TEXEL, TEXEL};
}

static void make_render_pass(Pass *pass) {
    const Case *of = pass->of;
    VkAttachmentDescription2 described[MOST_ATTACHMENTS];
    for (uint32_t i = 0; i < pass->count; i++)
        described[i] = (VkAttachmentDescription2){TYPE(ATTACHMENT_DESCRIPTION_2), .format = pass->attachments[i].format,
                                                  pass->attachments[i].samples, .initialLayout = GENERAL, GENERAL};
    if (of->map) {
        described[pass->map].loadOp = of->clears_map ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
        described[pass->map].storeOp = of->stores_map ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE;
    }
    const VkAttachmentReference2 color = {TYPE(ATTACHMENT_REFERENCE_2), NULL, pass->color, GENERAL},
                                 map = {TYPE(ATTACHMENT_REFERENCE_2), NULL, pass->map, OR(of->layout, GENERAL)},
                                 extra = {TYPE(ATTACHMENT_REFERENCE_2), NULL, of->extra ? pass->extra : pass->map,
                                          GENERAL, VK_IMAGE_ASPECT_COLOR_BIT};
    const VkFragmentShadingRateAttachmentInfoKHR rates = {TYPE(FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR), NULL, &map,
                                                          texel_of(of)};
    const VkRenderPassFragmentDensityMapCreateInfoEXT density = {
        TYPE(RENDER_PASS_FRAGMENT_DENSITY_MAP_CREATE_INFO_EXT), NULL, {map.attachment, map.layout}};
    const VkSubpassDescription2 subpass = {
        TYPE(SUBPASS_DESCRIPTION_2),
        .pNext = of->map == RATE_IMAGE ? &rates : NULL,
        .viewMask = of->view_mask,
        .inputAttachmentCount = of->extra == INPUT || of->map_is_also == INPUT,
        .pInputAttachments = &extra,
        .colorAttachmentCount = 1,
        .pColorAttachments = &color,
        .pResolveAttachments = of->extra == RESOLVE ? &extra : NULL,
        .preserveAttachmentCount = of->extra == PRESERVE,
        .pPreserveAttachments = &pass->extra,
    };
    const VkRenderPassCreateInfo2 info = {
        TYPE(RENDER_PASS_CREATE_INFO_2),
        of->map == DENSITY_MAP ? &density : NULL,
        of->has_density_per_layer ? VK_RENDER_PASS_CREATE_PER_LAYER_FRAGMENT_DENSITY_BIT_VALVE : 0,
        pass->count,
        described,
        1,
        &subpass};
    TRY(CreateRenderPass2, device, &info, NULL, &pass->render_pass);
}

static VkPipelineLayout make_layout(const Case *of) {
    VkDescriptorSetLayout set = VK_NULL_HANDLE;
    if (of->sampler.flags) {
        VkSampler sampler;
        TRY(CreateSampler, device, &of->sampler, NULL, &sampler);
        const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 2,
                                                      VK_SHADER_STAGE_ALL, (VkSampler[]){sampler, sampler}};
        CREATE(DescriptorSetLayout, &set, TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = 1, &binding);
    }
    VkPipelineLayout layout;
    CREATE(PipelineLayout, &layout, TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = set != VK_NULL_HANDLE, &set);
    return layout;
}

static VkPipelineShaderStageCreateInfo make_stage(Shader shader) {
    static const struct {
        size_t bytes;
        const uint32_t *words;
    } code[] = {{sizeof vrs_usage_plain, vrs_usage_plain},
                {sizeof vrs_usage_rate, vrs_usage_rate},
                {sizeof vrs_usage_viewport, vrs_usage_viewport},
                {sizeof vrs_usage_mesh, vrs_usage_mesh}};
    VkPipelineShaderStageCreateInfo stage = {
        TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
        .stage = shader == MESH ? VK_SHADER_STAGE_MESH_BIT_EXT : VK_SHADER_STAGE_VERTEX_BIT, .pName = "main"};
    CREATE(ShaderModule, &stage.module, TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = code[shader].bytes,
           code[shader].words);
    return stage;
}

static VkExtent2D size_of(const Case *of) {
    return of->size ? *of->size : (VkExtent2D){1, 1};
}

static VkPipeline make_pipeline(const Pass *pass, bool has_dynamic_rate) {
    const Case *of = pass->of;
    const Attachment *color = &pass->attachments[pass->color];
    const VkPipelineRenderingCreateInfo rendering = {TYPE(PIPELINE_RENDERING_CREATE_INFO),
                                                     NULL,
                                                     of->view_mask,
                                                     1,
                                                     &color->format,
                                                     of->extra == DEPTH ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_UNDEFINED};
    const VkPipelineFragmentShadingRateStateCreateInfoKHR size = {
        TYPE(PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR),
        &rendering,
        size_of(of),
        {of->combiners[0], of->combiners[1]}};
    const VkPipelineFragmentShadingRateEnumStateCreateInfoNV enums = {
        TYPE(PIPELINE_FRAGMENT_SHADING_RATE_ENUM_STATE_CREATE_INFO_NV),
        &rendering,
        of->enum_is_ignored ? VK_FRAGMENT_SHADING_RATE_TYPE_FRAGMENT_SIZE_NV : VK_FRAGMENT_SHADING_RATE_TYPE_ENUMS_NV,
        of->rate,
        {of->combiners[0], of->combiners[1]}};
    const VkPipelineCreateFlags flags[] = {0, VK_PIPELINE_CREATE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR,
                                           VK_PIPELINE_CREATE_RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_BIT_EXT};
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT,
                                      VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT};
    const uint32_t viewports = of->has_dynamic_viewports ? 0 : OR(of->viewports, 1);
    const VkPipelineShaderStageCreateInfo stage = make_stage(of->shader);
    const VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
        .pNext = of->has_enum ? (const void *)&enums : &size,
        .flags = of->lacks_pipeline_flag || of->has_render_pass ? 0 : flags[of->map],
        .stageCount = 1,
        .pStages = &stage,
        .pVertexInputState = STATE(VertexInput, VERTEX_INPUT, NULL),
        .pInputAssemblyState = STATE(InputAssembly, INPUT_ASSEMBLY, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = STATE(Viewport, VIEWPORT, .viewportCount = viewports, VIEWPORTS, viewports, AREAS),
        .pRasterizationState = STATE(Rasterization, RASTERIZATION, .lineWidth = 1),
        .pMultisampleState = STATE(Multisample, MULTISAMPLE, .rasterizationSamples = color->samples),
        .pDepthStencilState = STATE(DepthStencil, DEPTH_STENCIL, NULL),
        .pColorBlendState =
            STATE(ColorBlend, COLOR_BLEND, .attachmentCount = 1, &(VkPipelineColorBlendAttachmentState){0}),
        .pDynamicState = STATE(Dynamic, DYNAMIC, .dynamicStateCount = has_dynamic_rate + 2 * of->has_dynamic_viewports,
                               dynamic + !has_dynamic_rate),
        .layout = make_layout(of),
        .renderPass = pass->render_pass,
    };
    VkPipeline pipeline;
    TRY(CreateGraphicsPipelines, device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    return pipeline;
}

static VkCommandBuffer begin_commands(const VkCommandBufferInheritanceInfo *inherited,
                                      VkCommandBufferUsageFlags flags) {
    VkCommandBuffer commands;
    TRY(AllocateCommandBuffers, device,
        &(VkCommandBufferAllocateInfo){TYPE(COMMAND_BUFFER_ALLOCATE_INFO), NULL, pool,
                                       inherited ? VK_COMMAND_BUFFER_LEVEL_SECONDARY : VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                       1},
        &commands);
    TRY(BeginCommandBuffer, commands,
        &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO), NULL, flags, inherited});
    return commands;
}

/* Secondary command buffers come only with dynamic rendering. */
static VkCommandBuffer begin_secondary(const Pass *pass, bool is_inside) {
    const VkCommandBufferInheritanceRenderingInfo rendering = {
        TYPE(COMMAND_BUFFER_INHERITANCE_RENDERING_INFO), .colorAttachmentCount = 1, &pass->attachments[TARGET].format,
        .rasterizationSamples = 1};
    return begin_commands(&(VkCommandBufferInheritanceInfo){TYPE(COMMAND_BUFFER_INHERITANCE_INFO), &rendering},
                          is_inside ? VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT : 0);
}

static void begin_render_pass(const Pass *pass, VkCommandBuffer commands) {
    const VkImageView views[] = {pass->attachments[0].view, pass->attachments[1].view, pass->attachments[2].view};
    static const VkClearValue clear_values[MOST_ATTACHMENTS];
    VkFramebuffer framebuffer;
    CREATE(Framebuffer, &framebuffer, TYPE(FRAMEBUFFER_CREATE_INFO), .renderPass = pass->render_pass, pass->count,
           views, SIZE, SIZE, OR(pass->of->layers, 1));
    const VkRenderPassBeginInfo info = {
        TYPE(RENDER_PASS_BEGIN_INFO), NULL, pass->render_pass, framebuffer, AREAS[0], pass->count, clear_values};
    VK(CmdBeginRenderPass)(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

static void begin_rendering(const Pass *pass, VkCommandBuffer commands, bool has_secondaries) {
    const Case *of = pass->of;
    VkImageView map = pass->attachments[pass->map].view, extra = pass->attachments[pass->extra].view;
    const VkRenderingFragmentShadingRateAttachmentInfoKHR rates = {
        TYPE(RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR), NULL, map, OR(of->layout, GENERAL), texel_of(of)};
    const VkRenderingFragmentDensityMapAttachmentInfoEXT density = {
        TYPE(RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_INFO_EXT), NULL, map, OR(of->layout, GENERAL)};
    const VkRenderingAttachmentInfo depth = {TYPE(RENDERING_ATTACHMENT_INFO), NULL, extra, GENERAL};
    const VkRenderingAttachmentInfo color = {TYPE(RENDERING_ATTACHMENT_INFO),
                                             NULL,
                                             pass->attachments[pass->color].view,
                                             OR(of->target_layout, GENERAL),
                                             of->extra == RESOLVE ? VK_RESOLVE_MODE_AVERAGE_BIT : VK_RESOLVE_MODE_NONE,
                                             extra,
                                             of->resolve_layout};
    const void *chains[] = {NULL, &rates, &density};
    const VkRenderingFlags flags = (has_secondaries ? VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT : 0) |
                                   (of->has_density_per_layer ? VK_RENDERING_PER_LAYER_FRAGMENT_DENSITY_BIT_VALVE : 0);
    const VkRenderingInfo info = {TYPE(RENDERING_INFO),
                                  chains[of->map],
                                  flags,
                                  AREAS[0],
                                  OR(of->layers, 1),
                                  of->view_mask,
                                  1,
                                  &color,
                                  of->extra == DEPTH ? &depth : NULL};
    VK(CmdBeginRendering)(commands, &info);
}

static void end_pass(const Case *of, VkCommandBuffer commands) {
    const VkSubpassFragmentDensityMapOffsetEndInfoQCOM offsets = {
        TYPE(SUBPASS_FRAGMENT_DENSITY_MAP_OFFSET_END_INFO_QCOM), NULL, of->offset_count,
        (VkOffset2D[]){of->offset, of->offset}};
    if (of->has_render_pass)
        VK(CmdEndRenderPass2)
    (commands, &(VkSubpassEndInfo){TYPE(SUBPASS_END_INFO), of->offset_count ? &offsets : NULL});
    else if (of->offset_count)
        VK(CmdEndRendering2EXT)(commands, &(VkRenderingEndInfoEXT){TYPE(RENDERING_END_INFO_EXT), &offsets});
    else VK(CmdEndRendering)(commands);
}

static void draw(const Case *of, VkCommandBuffer commands) {
    if (of->has_dynamic_viewports) {
        VK(CmdSetViewportWithCount)(commands, OR(of->viewports, 1), VIEWPORTS);
        VK(CmdSetScissorWithCount)(commands, OR(of->viewports, 1), AREAS);
    }
    if (of->shader == MESH)
        VK(CmdDrawMeshTasksEXT)(commands, 1, 1, 1);
    else
        VK(CmdDraw)(commands, 3, 1, 0, 0);
}

static void record(const Pass *pass, VkCommandBuffer primary) {
    const Case *of = pass->of;
    const VkExtent2D size = size_of(of);
    VkCommandBuffer commands = primary;
    for (const char *at = OR(of->commands, ":BD"); *at; at++) {
        if (*at == ':' && of->has_render_pass) {
            begin_render_pass(pass, commands);
        } else if (*at == ':') {
            begin_rendering(pass, commands, at[1] == '(');
        } else if (*at == '(') {
            commands = begin_secondary(pass, !strchr(at, ':'));
        } else if (*at == ')') {
            TRY(EndCommandBuffer, commands);
            VK(CmdExecuteCommands)(primary, 1, &commands);
            commands = primary;
        } else if (*at == 'S' && of->has_enum) {
            VK(CmdSetFragmentShadingRateEnumNV)(commands, of->rate, of->combiners);
        } else if (*at == 'S') {
            VK(CmdSetFragmentShadingRateKHR)(commands, &size, of->combiners);
        } else if (*at == 'D') {
            draw(of, commands);
        } else {
            VK(CmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, make_pipeline(pass, *at == 'b'));
        }
    }
    end_pass(of, commands);
}

static bool run(const Case *of) {
    if (setjmp(refused))
        return false;
    Pass pass = {of};
    make_attachments(&pass);
    if (of->has_render_pass)
        make_render_pass(&pass);
    VkCommandBuffer commands = begin_commands(NULL, 0);
    for (const Attachment *at = pass.attachments; at < pass.attachments + pass.count; at++) {
        const VkImageMemoryBarrier barrier = {
            TYPE(IMAGE_MEMORY_BARRIER),
            .newLayout = GENERAL,
            .image = at->image,
            {aspect_of(at->format), 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
        const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        VK(CmdPipelineBarrier)(commands, all, all, 0, 0, NULL, 0, NULL, 1, &barrier);
    }
    VK(CmdBeginDebugUtilsLabelEXT)(commands, &(VkDebugUtilsLabelEXT){TYPE(DEBUG_UTILS_LABEL_EXT), NULL, of->rule});
    record(&pass, commands);
    VK(CmdEndDebugUtilsLabelEXT)(commands);
    TRY(EndCommandBuffer, commands);
    VkQueue queue;
    VK(GetDeviceQueue)(device, 0, 0, &queue);
    if (VK(QueueSubmit)(queue, 1, &(VkSubmitInfo){TYPE(SUBMIT_INFO), .commandBufferCount = 1, &commands},
                        VK_NULL_HANDLE) ||
        VK(QueueWaitIdle)(queue))
        exit(EXIT_FAILURE);
    return true;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        for (const Device *each = DEVICES; each->profile; each++)
            puts(each->profile);
        return EXIT_SUCCESS;
    }
    const Device *chosen = &DEVICES[strtoul(argv[1], NULL, 10)];
    if (setjmp(refused))
        return EXIT_FAILURE;
    open_device(chosen->features);
    for (const Case *of = chosen->cases; of->rule; of++)
        fprintf(stderr, "case %s %s\n", of->rule, run(of) ? "drawn" : "refused");
    VK(DestroyDevice)(device, NULL);
    VK(DestroyInstance)(instance, NULL);
    return EXIT_SUCCESS;
}
