/* Running fetch.comp. */
#include "base/util.h"
#include "readback/internal.h"

#include "fetch_multisampled_float.h"
#include "fetch_multisampled_uint.h"
#include "fetch_subsampled_float.h"
#include "fetch_subsampled_uint.h"

enum { GROUP_SIZE = 8 };

typedef struct FetchConstants {
    uint32_t width, height, layer, sample, texel_words;
} FetchConstants;

static VkResult create_layouts(const VrsReader *reader, bool is_subsampled, VrsFetchPipeline *fetcher) {
    const VkDevice device = reader->device.handle;
    const VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                         .flags = is_subsampled ? VK_SAMPLER_CREATE_SUBSAMPLED_BIT_EXT : 0,
                                         .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                         .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT, &fetcher->sampler},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
    const VkDescriptorSetLayoutCreateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                 .bindingCount = VRS_COUNT(bindings),
                                                 .pBindings = bindings};
    const VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(FetchConstants)};
    const VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .setLayoutCount = 1,
                                               .pSetLayouts = &fetcher->set_layout,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &constants};
    VkResult result = reader->CreateSampler(device, &sampler, NULL, &fetcher->sampler);
    if (result == VK_SUCCESS)
        result = reader->CreateDescriptorSetLayout(device, &set, NULL, &fetcher->set_layout);
    return result == VK_SUCCESS ? reader->CreatePipelineLayout(device, &layout, NULL, &fetcher->layout) : result;
}

static VkResult create_pipeline(const VrsReader *reader, bool is_subsampled, bool is_uint, VrsFetchPipeline *fetcher) {
#define MODULE(words)                                                                                                  \
    { VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, sizeof(words), words }
    static const VkShaderModuleCreateInfo modules[2][2] = {
        {MODULE(vrs_fetch_multisampled_float), MODULE(vrs_fetch_multisampled_uint)},
        {MODULE(vrs_fetch_subsampled_float), MODULE(vrs_fetch_subsampled_uint)}};
#undef MODULE
    const VkDevice device = reader->device.handle;
    VkResult result = create_layouts(reader, is_subsampled, fetcher);
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                  .pName = "main"},
                                        .layout = fetcher->layout};
    if (result == VK_SUCCESS)
        result = reader->CreateShaderModule(device, &modules[is_subsampled][is_uint], NULL, &info.stage.module);
    if (result == VK_SUCCESS) {
        result = reader->CreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &fetcher->pipeline);
        reader->DestroyShaderModule(device, info.stage.module, NULL);
    }
    if (result != VK_SUCCESS)
        vrs_fetch_pipeline_finish(reader, fetcher);
    return result;
}

void vrs_fetch_pipeline_finish(const VrsReader *reader, VrsFetchPipeline *pipeline) {
    const VkDevice device = reader->device.handle;
    reader->DestroyPipeline(device, pipeline->pipeline, NULL);
    reader->DestroyPipelineLayout(device, pipeline->layout, NULL);
    reader->DestroyDescriptorSetLayout(device, pipeline->set_layout, NULL);
    reader->DestroySampler(device, pipeline->sampler, NULL);
    *pipeline = (VrsFetchPipeline){0};
}

static VkResult allocate_set(const VrsReader *reader, VrsScratch *scratch, VrsFetch *fetch) {
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 1}};
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = VRS_COUNT(sizes),
                                             .pPoolSizes = sizes};
    const VkResult result = reader->CreateDescriptorPool(reader->device.handle, &pool, NULL, &scratch->pool);
    const VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = scratch->pool,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &fetch->pipeline->set_layout};
    return result == VK_SUCCESS ? reader->AllocateDescriptorSets(reader->device.handle, &set, &fetch->set) : result;
}

static void write_set(const VrsReader *reader, VkImageView view, const VrsFetch *fetch) {
    const VkDescriptorImageInfo image = {.imageView = view, .imageLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    const VrsCopy *copy = fetch->destination;
    const VkDescriptorBufferInfo plane = {copy->buffer, copy->offset, copy->plane_stride};
    const VkWriteDescriptorSet writes[] = {{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = fetch->set,
                                            .descriptorCount = 1,
                                            .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                            .pImageInfo = &image},
                                           {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = fetch->set,
                                            .dstBinding = 1,
                                            .descriptorCount = 1,
                                            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC,
                                            .pBufferInfo = &plane}};
    reader->UpdateDescriptorSets(reader->device.handle, VRS_COUNT(writes), writes, 0, NULL);
}

bool vrs_fetch_prepare(VrsReadback *readback, VrsFetch *fetch, VrsError *error) {
    VrsReader *reader = readback->reader;
    const bool is_subsampled = fetch->samples == 1;
    VrsFetchPipeline *fetcher = &reader->fetchers[is_subsampled][fetch->is_uint];
    fetch->pipeline = fetcher;
    if (!fetcher->pipeline &&
        !vrs_readback_check(create_pipeline(reader, is_subsampled, fetch->is_uint, fetcher), "a pipeline", error))
        return false;
    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = fetch->image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                        .format = fetch->format,
                                        .subresourceRange = vrs_range_of(fetch->subresource)};
    VrsScratch *scratch = vrs_add_scratch(readback, error);
    if (!scratch ||
        !vrs_readback_check(reader->CreateImageView(reader->device.handle, &view, NULL, &scratch->view), "a view",
                            error) ||
        !vrs_readback_check(allocate_set(reader, scratch, fetch), "a descriptor set", error))
        return false;
    write_set(reader, scratch->view, fetch);
    return true;
}

void vrs_fetch_record(const VrsReader *reader, VkCommandBuffer commands, const VrsFetch *fetch) {
    const VrsCopy *copy = fetch->destination;
    const VkPipelineLayout layout = fetch->pipeline->layout;
    reader->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, fetch->pipeline->pipeline);
    for (uint32_t plane = 0; plane < copy->plane_count; plane++) {
        const uint32_t offset = plane * copy->plane_stride;
        const FetchConstants constants = {fetch->extent.width, fetch->extent.height, plane / fetch->samples,
                                          plane % fetch->samples, copy->staged_texel_bytes / sizeof(uint32_t)};
        reader->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &fetch->set, 1, &offset);
        reader->CmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof constants, &constants);
        reader->CmdDispatch(commands, vrs_divide_up(constants.width, GROUP_SIZE),
                            vrs_divide_up(constants.height, GROUP_SIZE), 1);
    }
}
