/* The hooks that commit the fault. The structs that they edit are in writable memory in every test, so they change
 * them in place and put them back. */
#include "faulty.h"

#include "base/util.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vrsref/driver.h>
#include <vulkan/vk_layer.h>

VkDevice faulty_device;
PFN_vkGetDeviceProcAddr next_device_proc_addr;

static const Fault *fault;
static VkInstance instance;
static PFN_vkGetInstanceProcAddr next_instance_proc_addr;
static PFN_vkGetPhysicalDeviceProperties2 next_get_properties;
static uint32_t draws_in_pass;
static VkDevice outer_device;

static void *find_link(const void *chain, VkStructureType type) {
    VkLayerDeviceCreateInfo *info = vrs_find_struct(chain, type);
    return info->function == VK_LAYER_LINK_INFO ? info : find_link(info->pNext, type);
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                VkInstance *handle) {
    const char *name = getenv("VRSREF_FAULT");
    if (!name || !(fault = find_fault(name))) {
        fputs("VK_LAYER_VRSREF_faulty: VRSREF_FAULT names no fault\n", stderr);
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    VkLayerInstanceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    next_instance_proc_addr = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    const VkResult result =
        ((PFN_vkCreateInstance)next_instance_proc_addr(NULL, "vkCreateInstance"))(info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    instance = *handle;
    next_get_properties =
        (PFN_vkGetPhysicalDeviceProperties2)next_instance_proc_addr(instance, "vkGetPhysicalDeviceProperties2");
    return VK_SUCCESS;
}

static void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *properties) {
    next_get_properties(physical, properties);
    VkPhysicalDeviceFragmentShadingRatePropertiesKHR *rates =
        VRS_FIND(properties, PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_PROPERTIES_KHR);
    if (rates && fault->denies_coarse_depth_writes)
        rates->fragmentShadingRateWithShaderDepthStencilWrites = VK_FALSE;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *handle) {
    VkLayerDeviceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    next_device_proc_addr = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    const VkResult result =
        ((PFN_vkCreateDevice)next_instance_proc_addr(instance, "vkCreateDevice"))(physical, info, allocator, handle);
    outer_device = faulty_device;
    faulty_device = *handle;
    return result;
}

static void destroy_device(VkDevice device, const VkAllocationCallbacks *allocator) {
    destroy_edited_images();
    NEXT(DestroyDevice)(device, allocator);
    faulty_device = outer_device;
    outer_device = VK_NULL_HANDLE;
}

static VkResult create_image(VkDevice device, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator,
                             VkImage *image) {
    const VkResult result = NEXT(CreateImage)(device, info, allocator, image);
    if (fault->edit_rate_image)
        note_image(*image, info);
    return result;
}

static VkResult create_view(VkDevice device, const VkImageViewCreateInfo *info, const VkAllocationCallbacks *allocator,
                            VkImageView *view) {
    const VkResult result = NEXT(CreateImageView)(device, info, allocator, view);
    note_view(*view, info);
    return result;
}

static VkResult create_shader(VkDevice device, const VkShaderModuleCreateInfo *given,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module) {
    VkShaderModuleCreateInfo info = *given;
    uint32_t *edited = fault->reported_rate ? report_fixed_rate(&info, fault->reported_rate) : NULL;
    const VkResult result = NEXT(CreateShaderModule)(device, &info, allocator, module);
    free(edited);
    return result;
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const VkGraphicsPipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,
                                 VkPipeline *pipelines) {
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++) {
        VkPipelineFragmentShadingRateStateCreateInfoKHR original,
            *state =
                fault->edit_state ? VRS_FIND(&infos[i], PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR) : NULL;
        if (state) {
            original = *state;
            fault->edit_state(&state->fragmentSize, state->combinerOps);
        }
        result = NEXT(CreateGraphicsPipelines)(device, cache, 1, &infos[i], allocator, &pipelines[i]);
        if (state)
            *state = original;
    }
    return result;
}

static void set_rate(VkCommandBuffer commands, const VkExtent2D *given,
                     const VkFragmentShadingRateCombinerOpKHR combiners[2]) {
    VkExtent2D size = *given;
    VkFragmentShadingRateCombinerOpKHR operations[2] = {combiners[0], combiners[1]};
    if (fault->edit_state)
        fault->edit_state(&size, operations);
    NEXT(CmdSetFragmentShadingRateKHR)(commands, &size, operations);
}

static VrsPassControls start_pass(const void *chain) {
    draws_in_pass = 0;
    return (VrsPassControls){VRS_STRUCTURE_TYPE_PASS_CONTROLS, chain, .choices = fault->choices};
}

static void begin_render_pass(VkCommandBuffer commands, const VkRenderPassBeginInfo *given,
                              VkSubpassContents contents) {
    const VrsPassControls controls = start_pass(given->pNext);
    VkRenderPassBeginInfo info = *given;
    info.pNext = fault->choices ? &controls : given->pNext;
    NEXT(CmdBeginRenderPass)(commands, &info, contents);
}

static void begin_render_pass2(VkCommandBuffer commands, const VkRenderPassBeginInfo *info,
                               const VkSubpassBeginInfo *subpass) {
    begin_render_pass(commands, info, subpass->contents);
}

static void begin_rendering(VkCommandBuffer commands, const VkRenderingInfo *given) {
    const VrsPassControls controls = start_pass(given->pNext);
    VkRenderingInfo info = *given;
    info.pNext = fault->choices ? &controls : given->pNext;
    VkRenderingFragmentShadingRateAttachmentInfoKHR *rates =
        VRS_FIND(given, RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
    const VkImageView original = rates && fault->edit_rate_image ? rates->imageView : VK_NULL_HANDLE;
    if (original)
        rates->imageView = edit_rate_image(commands, original, fault->edit_rate_image);
    NEXT(CmdBeginRendering)(commands, &info);
    if (original)
        rates->imageView = original;
}

static void draw(VkCommandBuffer commands, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
                 uint32_t first_instance) {
    if (++draws_in_pass != fault->dropped_draw)
        NEXT(CmdDraw)(commands, vertices, instances, first_vertex, first_instance);
}

static void draw_indexed(VkCommandBuffer commands, uint32_t indices, uint32_t instances, uint32_t first_index,
                         int32_t vertex_offset, uint32_t first_instance) {
    if (++draws_in_pass != fault->dropped_draw)
        NEXT(CmdDrawIndexed)(commands, indices, instances, first_index, vertex_offset, first_instance);
}

static VkResult future_command(VkCommandBuffer commands, uint32_t a, float b, uint64_t c, uint32_t d, uint32_t e,
                               uint32_t f, uint32_t g, uint32_t h, uint32_t i, float j, char *text) {
    sprintf(text, "%u %g %llu %u %u %u %u %u %u %g", a, b, (unsigned long long)c, d, e, f, g, h, i, j);
    return VK_INCOMPLETE;
}

static PFN_vkVoidFunction get_device_proc_addr(VkDevice device, const char *name);
static PFN_vkVoidFunction get_instance_proc_addr(VkInstance handle, const char *name);

static PFN_vkVoidFunction find_hook(const char *name) {
    static const struct {
        const char *name;
        void *function;
    } hooks[] = {
        {"vkGetInstanceProcAddr", get_instance_proc_addr},
        {"vkGetDeviceProcAddr", get_device_proc_addr},
        {"vkCreateInstance", create_instance},
        {"vkGetPhysicalDeviceProperties2", get_properties},
        {"vkCreateDevice", create_device},
        {"vkDestroyDevice", destroy_device},
        {"vkCreateImage", create_image},
        {"vkCreateImageView", create_view},
        {"vkCreateShaderModule", create_shader},
        {"vkCreateGraphicsPipelines", create_pipelines},
        {"vkCmdSetFragmentShadingRateKHR", set_rate},
        {"vkCmdBeginRenderPass", begin_render_pass},
        {"vkCmdBeginRenderPass2", begin_render_pass2},
        {"vkCmdBeginRenderPass2KHR", begin_render_pass2},
        {"vkCmdBeginRendering", begin_rendering},
        {"vkCmdBeginRenderingKHR", begin_rendering},
        {"vkCmdDraw", draw},
        {"vkCmdDrawIndexed", draw_indexed},
    };
    for (size_t i = 0; i < VRS_COUNT(hooks); i++)
        if (strcmp(hooks[i].name, name) == 0)
            return (PFN_vkVoidFunction)hooks[i].function;
    return NULL;
}

static PFN_vkVoidFunction get_device_proc_addr(VkDevice device, const char *name) {
    if (strcmp(name, "vkCmdOfTheFuture") == 0) /* stands for a command that no header has yet */
        return (PFN_vkVoidFunction)future_command;
    const PFN_vkVoidFunction next = next_device_proc_addr(device, name);
    return next && find_hook(name) ? find_hook(name) : next;
}

static PFN_vkVoidFunction get_instance_proc_addr(VkInstance handle, const char *name) {
    return find_hook(name) || !handle ? find_hook(name) : next_instance_proc_addr(handle, name);
}

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = get_instance_proc_addr;
    pVersionStruct->pfnGetDeviceProcAddr = get_device_proc_addr;
    return VK_SUCCESS;
}
