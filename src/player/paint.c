/* Each sample of each layer is one draw of paint.frag, which needs no optional feature. Colour goes through a view of
 * an integer format, so that every bit pattern arrives unchanged, and stencil takes a further draw for each bit. */
#include "player/paint.h"

#include "base/error.h"
#include "base/util.h"
#include "readback/readback.h"

#include "base/assert.h"
#include "paint_color_frag.h"
#include "paint_frag.h"
#include "paint_vert.h"

#include <stdlib.h>

enum {
    OFFSET_ALIGNMENT = 256, /* the most that minStorageBufferOffsetAlignment may be */
    ALL_STENCIL_BITS = 0xff,
};

typedef struct PaintConstants {
    uint32_t first_byte, width, texel_bytes, sample, depth_max, stencil_bit;
} PaintConstants;

struct VrsPaintPipeline {
    VrsPaintPipeline *next;
    VkFormat format;
    VkSampleCountFlagBits samples;
    VkImageAspectFlagBits aspect;
    VkPipeline handle;
};

/* The painting of one layer. It is one render pass, as what a pass loads from a subsampled image may be undefined. */
typedef struct Layer {
    VrsPainter *painter;
    VrsPlayerDevice *device;
    const VrsPainting *painting;
    uint32_t index;
    VkFormat format; /* of the view */
    VkImageAspectFlags aspects;
    VkImageView view;
    VkDescriptorPool pool;
} Layer;

void vrs_make_paintable(VkImageCreateInfo *info) {
    if (vrs_format_block(info->format)->aspects != VK_IMAGE_ASPECT_COLOR_BIT) {
        info->usage |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
        return;
    }
    info->usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    info->flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
    info->pNext = NULL; /* a scene can chain only a list of view formats, which would lack the integer one */
}

VkDeviceSize vrs_next_part_offset(const VkImageCreateInfo *info, const VrsImagePart *part, VkDeviceSize offset) {
    return vrs_round_up(offset + vrs_image_part_bytes(info, &part->subresource),
                        sizeof(uint32_t) * vrs_format_block(info->format)->bytes);
}

static VkResult create_module(const VrsPlayerDevice *device, const uint32_t *words, size_t size,
                              VkShaderModule *module) {
    const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size,
                                           .pCode = words};
    return device->CreateShaderModule(device->handle, &info, NULL, module);
}

static VkResult start_painter(VrsPainter *painter, const VrsPlayerDevice *device) {
    const VkDescriptorSetLayoutCreateInfo set = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
        .pBindings =
            &(VkDescriptorSetLayoutBinding){0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_FRAGMENT_BIT}};
    const VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &painter->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(PaintConstants)}};
    VkResult result = device->CreateDescriptorSetLayout(device->handle, &set, NULL, &painter->set_layout);
    if (result == VK_SUCCESS)
        result = device->CreatePipelineLayout(device->handle, &layout, NULL, &painter->layout);
    if (result == VK_SUCCESS)
        result = create_module(device, vrs_paint_vert, sizeof vrs_paint_vert, &painter->vertex);
    if (result == VK_SUCCESS)
        result = create_module(device, vrs_paint_frag, sizeof vrs_paint_frag, &painter->fragment);
    if (result == VK_SUCCESS)
        result = create_module(device, vrs_paint_color_frag, sizeof vrs_paint_color_frag, &painter->color_fragment);
    if (result != VK_SUCCESS)
        vrs_painter_finish(painter, device);
    return result;
}

void vrs_painter_finish(VrsPainter *painter, const VrsPlayerDevice *device) {
    if (!painter->set_layout)
        return;
    for (VrsPaintPipeline *pipeline = painter->pipelines, *next; pipeline; pipeline = next) {
        next = pipeline->next;
        device->DestroyPipeline(device->handle, pipeline->handle, NULL);
        free(pipeline);
    }
    device->DestroyShaderModule(device->handle, painter->color_fragment, NULL);
    device->DestroyShaderModule(device->handle, painter->fragment, NULL);
    device->DestroyShaderModule(device->handle, painter->vertex, NULL);
    device->DestroyPipelineLayout(device->handle, painter->layout, NULL);
    device->DestroyDescriptorSetLayout(device->handle, painter->set_layout, NULL);
    *painter = (VrsPainter){0};
}

static VkResult create_pipeline(const Layer *layer, VrsPaintPipeline *pipeline) {
    static const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                             VK_DYNAMIC_STATE_STENCIL_WRITE_MASK, VK_DYNAMIC_STATE_STENCIL_REFERENCE};
    const VrsPainter *painter = layer->painter;
    const uint32_t colors = pipeline->aspect == VK_IMAGE_ASPECT_COLOR_BIT;
    const VkBool32 is_depth = pipeline->aspect == VK_IMAGE_ASPECT_DEPTH_BIT;
    const VkStencilOpState replace = {.passOp = VK_STENCIL_OP_REPLACE, .compareOp = VK_COMPARE_OP_ALWAYS};
    const VkPipelineShaderStageCreateInfo stages[] = {{VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, NULL, 0,
                                                       VK_SHADER_STAGE_VERTEX_BIT, painter->vertex, "main"},
                                                      {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, NULL, 0,
                                                       VK_SHADER_STAGE_FRAGMENT_BIT,
                                                       colors ? painter->color_fragment : painter->fragment, "main"}};
    const VkPipelineRenderingCreateInfo formats = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = colors,
        .pColorAttachmentFormats = &layer->format,
        .depthAttachmentFormat = layer->aspects & VK_IMAGE_ASPECT_DEPTH_BIT ? layer->format : VK_FORMAT_UNDEFINED,
        .stencilAttachmentFormat = layer->aspects & VK_IMAGE_ASPECT_STENCIL_BIT ? layer->format : VK_FORMAT_UNDEFINED};
    const VkPipelineVertexInputStateCreateInfo input = {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport = {VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                        .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster = {VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                           .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample = {VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                              .rasterizationSamples = pipeline->samples};
    const VkPipelineDepthStencilStateCreateInfo tests = {
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = is_depth,
        .depthWriteEnable = is_depth,
        .depthCompareOp = VK_COMPARE_OP_ALWAYS,
        .stencilTestEnable = pipeline->aspect == VK_IMAGE_ASPECT_STENCIL_BIT,
        .front = replace,
        .back = replace,
    };
    const VkPipelineColorBlendStateCreateInfo blend = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = colors,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}};
    const VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &formats,
        .stageCount = VRS_COUNT(stages),
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &tests,
        .pColorBlendState = &blend,
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                .dynamicStateCount = VRS_COUNT(dynamic), .pDynamicStates = dynamic},
        .layout = painter->layout,
    };
    return layer->device->CreateGraphicsPipelines(layer->device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                                                  &pipeline->handle);
}

static VkResult bind_pipeline(const Layer *layer, VkImageAspectFlagBits aspect) {
    const VkSampleCountFlagBits samples = layer->painting->info->samples;
    VrsPaintPipeline *pipeline = layer->painter->pipelines;
    while (pipeline &&
           !(pipeline->format == layer->format && pipeline->samples == samples && pipeline->aspect == aspect))
        pipeline = pipeline->next;
    if (!pipeline) {
        if (!(pipeline = malloc(sizeof *pipeline)))
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        *pipeline = (VrsPaintPipeline){layer->painter->pipelines, layer->format, samples, aspect};
        const VkResult result = create_pipeline(layer, pipeline);
        if (result != VK_SUCCESS) {
            free(pipeline);
            return result;
        }
        layer->painter->pipelines = pipeline;
    }
    layer->device->CmdBindPipeline(layer->device->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->handle);
    return VK_SUCCESS;
}

/* A descriptor reaches only one plane, as maxStorageBufferRange may be as little as 128 MiB. */
static VkResult bind_plane(const Layer *layer, VkDeviceSize offset, VkDeviceSize size) {
    const VrsPlayerDevice *device = layer->device;
    const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, layer->pool, 1,
                                              &layer->painter->set_layout};
    VkDescriptorSet set;
    const VkResult result = device->AllocateDescriptorSets(device->handle, &info, &set);
    if (result != VK_SUCCESS)
        return result;
    const VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = set, .descriptorCount = 1,
                                        .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                        .pBufferInfo =
                                            &(VkDescriptorBufferInfo){layer->painting->staging, offset, size}};
    device->UpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
    device->CmdBindDescriptorSets(device->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layer->painter->layout, 0, 1, &set,
                                  0, NULL);
    return VK_SUCCESS;
}

/* With no stencil bit, it covers every pixel and zeroes its stencil. With one, it sets that bit where it is stored. */
static void draw(const Layer *layer, const PaintConstants *constants) {
    const VrsPlayerDevice *device = layer->device;
    const uint32_t bit = constants->stencil_bit;
    device->CmdSetStencilWriteMask(device->commands, VK_STENCIL_FACE_FRONT_AND_BACK, bit ? bit : ALL_STENCIL_BITS);
    device->CmdSetStencilReference(device->commands, VK_STENCIL_FACE_FRONT_AND_BACK, bit);
    device->CmdPushConstants(device->commands, layer->painter->layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0,
                             sizeof *constants, constants);
    device->CmdDraw(device->commands, 3, 1, 0, 0);
}

static VkResult draw_part(const Layer *layer, const VkImageSubresourceLayers *part, VkDeviceSize offset) {
    const VkImageCreateInfo *info = layer->painting->info;
    const VrsFormatBlock *block = vrs_format_block(info->format);
    const VkDeviceSize plane = vrs_format_plane_bytes(block, part->aspectMask, info->extent);
    PaintConstants constants = {.width = info->extent.width,
                                .texel_bytes = vrs_format_plane_bytes(block, part->aspectMask, (VkExtent3D){1, 1, 1}),
                                .depth_max = vrs_depth_max(info->format)};
    /* paint.frag reads whole words, or bytes within one. */
    VRS_ASSERT(vrs_is_power_of_two(constants.texel_bytes) && offset % sizeof(uint32_t) == 0);
    offset += plane * info->samples * (layer->index - part->baseArrayLayer);
    VkResult result = bind_pipeline(layer, part->aspectMask);
    for (; result == VK_SUCCESS && constants.sample < info->samples; constants.sample++, offset += plane) {
        constants.first_byte = offset % OFFSET_ALIGNMENT;
        constants.stencil_bit = 0;
        result = bind_plane(layer, offset - constants.first_byte,
                            vrs_round_up(constants.first_byte + plane, sizeof(uint32_t)));
        if (result != VK_SUCCESS)
            break;
        draw(layer, &constants);
        if (part->aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT)
            for (constants.stencil_bit = 1; constants.stencil_bit & ALL_STENCIL_BITS; constants.stencil_bit <<= 1)
                draw(layer, &constants);
    }
    return result;
}

static bool holds_layer(const VrsImagePart *part, uint32_t layer) {
    return layer - part->subresource.baseArrayLayer < part->subresource.layerCount;
}

static VkResult record_layer(const Layer *layer) {
    const VrsPlayerDevice *device = layer->device;
    const VrsPainting *painting = layer->painting;
    const VkRect2D area = {.extent = {painting->info->extent.width, painting->info->extent.height}};
    const VkRenderingAttachmentInfo attachment = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                                  NULL,
                                                  layer->view,
                                                  VK_IMAGE_LAYOUT_GENERAL,
                                                  .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                                  .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
    const VkRenderingInfo rendering = {
        VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea = area,
        .layerCount = 1,
        .colorAttachmentCount = layer->aspects == VK_IMAGE_ASPECT_COLOR_BIT,
        .pColorAttachments = &attachment,
        .pDepthAttachment = layer->aspects & VK_IMAGE_ASPECT_DEPTH_BIT ? &attachment : NULL,
        .pStencilAttachment = layer->aspects & VK_IMAGE_ASPECT_STENCIL_BIT ? &attachment : NULL,
    };
    device->CmdBeginRendering(device->commands, &rendering);
    device->CmdSetViewport(device->commands, 0, 1,
                           &(VkViewport){0, 0, (float)area.extent.width, (float)area.extent.height, 0, 1});
    device->CmdSetScissor(device->commands, 0, 1, &area);
    VkResult result = VK_SUCCESS;
    VkDeviceSize offset = 0;
    for (const VrsImagePart *part = painting->parts; part < painting->parts + painting->part_count; part++) {
        if (result == VK_SUCCESS && holds_layer(part, layer->index))
            result = draw_part(layer, &part->subresource, offset);
        offset = vrs_next_part_offset(painting->info, part, offset);
    }
    device->CmdEndRendering(device->commands);
    return result;
}

static VkResult create_view_and_pool(Layer *layer, uint32_t planes) {
    const VrsPlayerDevice *device = layer->device;
    const VkImageViewUsageCreateInfo usage = {VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                              .usage = layer->aspects == VK_IMAGE_ASPECT_COLOR_BIT
                                                           ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                                           : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT};
    const VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        &usage,
                                        .image = layer->painting->image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = layer->format,
                                        .subresourceRange = {layer->aspects, 0, 1, layer->index, 1}};
    const VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = planes, .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, planes}};
    const VkResult result = device->CreateImageView(device->handle, &view, NULL, &layer->view);
    return result == VK_SUCCESS ? device->CreateDescriptorPool(device->handle, &pool, NULL, &layer->pool) : result;
}

static bool paint_layer(Layer layer, VrsError *error) {
    VrsPlayerDevice *device = layer.device;
    uint32_t planes = 0;
    for (uint32_t i = 0; i < layer.painting->part_count; i++)
        planes += holds_layer(&layer.painting->parts[i], layer.index) * layer.painting->info->samples;
    if (!planes)
        return true;
    const bool is_done = vrs_device_check(device, create_view_and_pool(&layer, planes), "fill the image", error) &&
                         vrs_device_begin(device, error) &&
                         vrs_device_check(device, record_layer(&layer), "fill the image", error) &&
                         vrs_device_finish(device, error);
    device->DestroyDescriptorPool(device->handle, layer.pool, NULL);
    device->DestroyImageView(device->handle, layer.view, NULL);
    return is_done;
}

static bool check_support(const VrsPlayerDevice *device, const VkImageCreateInfo *info, VkFormat view_format,
                          VrsError *error) {
    if (info->mipLevels != 1)
        return vrs_fail(error, "a multisampled image has one level (VUID-VkImageCreateInfo-samples-02257)");
    const VrsFormatBlock *block = vrs_format_block(info->format);
    const VkDeviceSize largest_plane = (VkDeviceSize)info->extent.width * info->extent.height * block->bytes;
    VkImageFormatProperties view = {.sampleCounts = info->samples};
    const bool can_draw = block->aspects != VK_IMAGE_ASPECT_COLOR_BIT ||
                          (view_format && device->GetPhysicalDeviceImageFormatProperties(
                                              device->physical, view_format, info->imageType, info->tiling,
                                              VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, 0, &view) == VK_SUCCESS);
    /* The shader writes one word of SampleMask. */
    if (!can_draw || !(view.sampleCounts & info->samples) || info->samples > VK_SAMPLE_COUNT_32_BIT)
        return vrs_fail(error, "%s cannot fill this image, as it draws no integer texels of %u bytes at %u samples",
                        device->properties.deviceName, block->bytes, info->samples);
    return largest_plane + OFFSET_ALIGNMENT <= device->properties.limits.maxStorageBufferRange ||
           vrs_fail(error, "%s cannot fill this image, as one sample of a layer exceeds maxStorageBufferRange",
                    device->properties.deviceName);
}

bool vrs_paint_image(VrsPainter *painter, VrsPlayerDevice *device, const VrsPainting *painting, VrsError *error) {
    const VkImageCreateInfo *info = painting->info;
    const VrsFormatBlock *block = vrs_format_block(info->format);
    Layer layer = {painter, device, painting, .aspects = block->aspects,
                   .format =
                       block->aspects == VK_IMAGE_ASPECT_COLOR_BIT ? vrs_integer_format(block->bytes) : info->format};
    if (!check_support(device, info, layer.format, error) ||
        (!painter->set_layout && !vrs_device_check(device, start_painter(painter, device), "fill the image", error)))
        return false;
    for (; layer.index < info->arrayLayers; layer.index++)
        if (!paint_layer(layer, error))
            return false;
    return true;
}
