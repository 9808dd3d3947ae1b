/* Pipeline caches, and the creation of pipelines. */
#include "driver/pipeline/pipeline.h"

#include "base/error.h"
#include "base/stages.h"
#include "driver/descriptor/descriptor.h"
#include "driver/pipeline/render_pass.h"
#include "driver/resource/validation.h"
#include "image/support.h"
#include "raster/bounds/sources.h"

/* A cache stays empty: the device shares shaders by itself, and none is worth keeping for another run. */
struct VkPipelineCache_T {
    VrsObject object;
};

VkResult vkCreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkPipelineCache *out) {
    *out = vrs_object_create(sizeof **out);
    return vrs_allocated(*out);
}

void vkDestroyPipelineCache(VkDevice device, VkPipelineCache cache, const VkAllocationCallbacks *allocator) {
    vrs_object_destroy(cache);
}

VkResult vkGetPipelineCacheData(VkDevice device, VkPipelineCache cache, size_t *size, void *data) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(&device->instance->physical, &properties);
    VkPipelineCacheHeaderVersionOne header = {sizeof header, VK_PIPELINE_CACHE_HEADER_VERSION_ONE, properties.vendorID,
                                              properties.deviceID};
    memcpy(header.pipelineCacheUUID, properties.pipelineCacheUUID, VK_UUID_SIZE);
    if (data && *size < sizeof header) {
        *size = 0;
        return VK_INCOMPLETE;
    }
    *size = sizeof header;
    if (data)
        memcpy(data, &header, sizeof header);
    return VK_SUCCESS;
}

VkResult vkMergePipelineCaches(VkDevice device, VkPipelineCache target, uint32_t count,
                               const VkPipelineCache *sources) {
    return VK_SUCCESS;
}

static bool check_vertex_formats(const VkPipelineVertexInputStateCreateInfo *input, VrsError *error) {
    for (uint32_t i = 0; input && i < input->vertexAttributeDescriptionCount; i++) {
        const VkFormat format = input->pVertexAttributeDescriptions[i].format;
        if (!(vrs_format_buffer_features(format) & VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT))
            return vrs_fail(error, "VkFormat %d of vertex attribute %u is not supported", format, i);
    }
    return true;
}

const char *vrs_fault_of_pipeline(VkPipeline pipeline) {
    VkShaderStageFlags stages = 0;
    for (int i = 0; i < VRS_STAGE_COUNT; i++)
        stages |= pipeline->shaders[i] ? vrs_shader_info(pipeline->shaders[i])->stage : 0;
    return vrs_fault_of_stages(stages);
}

static bool take_stages(VkDevice device, const VrsPipelineInfo *info, VkPipeline pipeline, VrsError *error) {
    const VkPipelineShaderStageCreateInfo *stray = info->stray_stage;
    if (stray && vrs_stage_index(stray->stage) == VRS_STAGE_COUNT)
        return vrs_fail(error, "shader stage 0x%x is not one of a graphics pipeline", stray->stage);
    if (stray)
        return vrs_fail(error, "the %s shader is given twice", vrs_shader_stage_name(stray->stage));
    for (int i = 0; i < VRS_STAGE_COUNT; i++) {
        if (info->stages[i] && !(pipeline->shaders[i] = vrs_shader_take(device, info->create.layout, info->stages[i],
                                                                        info->create.flags, error)))
            return false;
    }
    return true;
}

/* Stages are compiled apart from each other, and find a descriptor by its place in its own set. So there is nothing
 * more to linking, with or without independent sets. */
static void link_library(VkDevice device, VkPipeline pipeline, VkPipeline library) {
    vrs_link_state(&pipeline->state, &library->state, library->subsets.held);
    for (int i = 0; i < VRS_STAGE_COUNT; i++)
        if (library->shaders[i] && !pipeline->shaders[i])
            pipeline->shaders[i] = vrs_shader_retain(device, library->shaders[i]);
}

static bool make_executable(VkPipeline pipeline, VrsError *error) {
    for (int i = 0; i < VRS_STAGE_COUNT; i++)
        if (pipeline->shaders[i] && !vrs_keep_source(&pipeline->sources, vrs_shader_info(pipeline->shaders[i])))
            return vrs_fail_memory(error);
    const char *fault = vrs_fault_of_pipeline(pipeline);
    return !fault || vrs_fail(error, "%s", fault);
}

static bool build_graphics(VkDevice device, const void *create_info, VkPipeline pipeline, VrsError *error) {
    const VkGraphicsPipelineCreateInfo *given = create_info;
    VkRenderPass pass = vrs_stated_subsets(given) & VRS_PASS_SUBSETS ? given->renderPass : NULL;
    if (pass && given->subpass >= pass->subpass_count)
        return vrs_fail(error, "the render pass has no subpass %u", given->subpass);
    const VkPipelineLibraryCreateInfoKHR *libraries = vrs_pipeline_libraries(given);
    VrsSubsets linked = {0};
    for (uint32_t i = 0; i < libraries->libraryCount; i++)
        vrs_add_subsets(&linked, &libraries->pLibraries[i]->subsets);
    VrsPipelineInfo info;
    vrs_trim_pipeline(&info, given, pass ? pass->subpasses[given->subpass].targets : (VrsSubpassTargets){0}, linked);
    pipeline->subsets = info.subsets;
    if (device->validates && info.stated & VRS_SHADER_SUBSETS &&
        !vrs_pipeline_is_dynamic(given, VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR))
        vrs_validate_pipeline_rate(VRS_LIVE_RULES(device, "vkCreateGraphicsPipelines"), given);
    if (!vrs_read_pipeline_state(&pipeline->state, &info, error) ||
        !check_vertex_formats(info.create.pVertexInputState, error) || !take_stages(device, &info, pipeline, error))
        return false;
    for (uint32_t i = 0; i < libraries->libraryCount; i++)
        link_library(device, pipeline, libraries->pLibraries[i]);
    return info.create.flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR || make_executable(pipeline, error);
}

static bool build_compute(VkDevice device, const void *create_info, VkPipeline pipeline, VrsError *error) {
    const VkComputePipelineCreateInfo *info = create_info;
    if (info->stage.stage != VK_SHADER_STAGE_COMPUTE_BIT)
        return vrs_fail(error, "the stage is not a compute shader");
    pipeline->shaders[VRS_COMPUTE_SHADER] = vrs_shader_take(device, info->layout, &info->stage, 0, error);
    return pipeline->shaders[VRS_COMPUTE_SHADER];
}

typedef struct PipelineKind {
    const char *command;
    size_t info_bytes;
    bool (*build)(VkDevice device, const void *create_info, VkPipeline pipeline, VrsError *error);
} PipelineKind;

/* Without the VALID bit, feedback says that the driver has none to give. */
static void give_feedback(const VkBaseInStructure *info) {
    const VkPipelineCreationFeedbackCreateInfo *feedback = VRS_FIND(info, PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
    if (!feedback)
        return;
    *feedback->pPipelineCreationFeedback = (VkPipelineCreationFeedback){0};
    for (uint32_t i = 0; i < feedback->pipelineStageCreationFeedbackCount; i++)
        feedback->pPipelineStageCreationFeedbacks[i] = (VkPipelineCreationFeedback){0};
}

static VkResult create_pipeline(VkDevice device, const PipelineKind *kind, const void *info, VkPipeline *out) {
    give_feedback(info);
    VkPipeline pipeline = vrs_object_create(sizeof *pipeline);
    if (!pipeline)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VrsError error = {0};
    if (kind->build(device, info, pipeline, &error)) {
        *out = pipeline;
        return VK_SUCCESS;
    }
    vkDestroyPipeline(device, pipeline, NULL);
    return error.out_of_memory ? VK_ERROR_OUT_OF_HOST_MEMORY
                               : vrs_report(device->instance, VK_ERROR_UNKNOWN, "%s: %s", kind->command, error.message);
}

static VkResult create_pipelines(VkDevice device, const PipelineKind *kind, uint32_t count, const void *infos,
                                 VkPipeline *out) {
    _Static_assert(offsetof(VkGraphicsPipelineCreateInfo, flags) == offsetof(VkComputePipelineCreateInfo, flags),
                   "flags are read from both alike");
    memset(out, 0, count * sizeof *out);
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        const void *info = (const char *)infos + i * kind->info_bytes;
        const VkPipelineCreateFlags flags = vrs_pipeline_flags(info);
        VkResult own = flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT
                           ? VK_PIPELINE_COMPILE_REQUIRED
                           : create_pipeline(device, kind, info, &out[i]);
        if (own == VK_SUCCESS)
            continue;
        if (result >= VK_SUCCESS)
            result = own;
        if (flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT)
            break;
    }
    return result;
}

VkResult vkCreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                   const VkGraphicsPipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,
                                   VkPipeline *out) {
    return create_pipelines(device, &(PipelineKind){__func__, sizeof *infos, build_graphics}, count, infos, out);
}

VkResult vkCreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                  const VkComputePipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,
                                  VkPipeline *out) {
    return create_pipelines(device, &(PipelineKind){__func__, sizeof *infos, build_compute}, count, infos, out);
}

void vkDestroyPipeline(VkDevice device, VkPipeline pipeline, const VkAllocationCallbacks *allocator) {
    if (!pipeline)
        return;
    vrs_sources_destroy(pipeline->sources);
    for (int i = 0; i < VRS_PIPELINE_SHADERS; i++)
        vrs_shader_release(device, pipeline->shaders[i]);
    vrs_object_destroy(pipeline);
}
