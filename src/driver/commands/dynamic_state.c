/* The commands that set dynamic state. */
#include "driver/pipeline/pipeline.h"
#include "driver/record/draw_rules.h"
#include "driver/record/record.h"
#include "driver/resource/validation.h"
#include "image/support.h"

#define SET(member, ...) VRS_RECORD_STATE(commands, dynamic.member, __VA_ARGS__)

static void set_per_viewport(VkCommandBuffer commands, size_t offset, uint32_t first, uint32_t count,
                             const void *values, size_t size) {
    if (vrs_range_fits(first, count, VRS_MAX_VIEWPORTS))
        vrs_record_state(commands, offset + first * size, values, count * size);
    else
        vrs_command_refuse(commands, "a viewport or scissor is set beyond maxViewports, %d", VRS_MAX_VIEWPORTS);
}

void vkCmdSetViewport(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkViewport *viewports) {
    set_per_viewport(commands, offsetof(VrsBoundState, dynamic.pre_raster.viewports), first, count, viewports,
                     sizeof *viewports);
}

void vkCmdSetScissor(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkRect2D *scissors) {
    set_per_viewport(commands, offsetof(VrsBoundState, dynamic.pre_raster.scissors), first, count, scissors,
                     sizeof *scissors);
}

void vkCmdSetViewportWithCount(VkCommandBuffer commands, uint32_t count, const VkViewport *viewports) {
    vkCmdSetViewport(commands, 0, count, viewports);
    SET(pre_raster.viewport_count, count);
}

void vkCmdSetScissorWithCount(VkCommandBuffer commands, uint32_t count, const VkRect2D *scissors) {
    vkCmdSetScissor(commands, 0, count, scissors);
}

void vkCmdSetVertexInputEXT(VkCommandBuffer commands, uint32_t binding_count,
                            const VkVertexInputBindingDescription2EXT *bindings, uint32_t attribute_count,
                            const VkVertexInputAttributeDescription2EXT *attributes) {
    VrsVertexInputState state = {0};
    bool fits = true;
    for (const VkVertexInputBindingDescription2EXT *at = bindings; binding_count--; at++) {
        if (!(fits &= at->binding < VRS_MAX_VERTEX_INPUTS))
            break;
        state.bindings[at->binding].stride = at->stride;
        state.bindings[at->binding].rate = at->inputRate;
        state.bindings[at->binding].repeats = at->divisor - 1;
    }
    for (const VkVertexInputAttributeDescription2EXT *at = attributes; attribute_count--; at++) {
        if (!(fits &= VRS_MAX(at->location, at->binding) < VRS_MAX_VERTEX_INPUTS))
            break;
        if (!(vrs_format_buffer_features(at->format) & VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT))
            vrs_command_refuse(commands, "vkCmdSetVertexInputEXT: VkFormat %d is not supported", at->format);
        state.attributes[at->location].format = at->format;
        state.attributes[at->location].binding = at->binding;
        state.attributes[at->location].offset = at->offset;
    }
    if (!fits)
        vrs_command_refuse(commands, "vkCmdSetVertexInputEXT: a location or binding is not below %d",
                           VRS_MAX_VERTEX_INPUTS);
    vrs_record_state(commands, offsetof(VrsBoundState, dynamic.vertex_input.attributes), state.attributes,
                     sizeof state.attributes);
    vrs_record_state(commands, offsetof(VrsBoundState, dynamic.vertex_input.bindings), state.bindings,
                     sizeof state.bindings);
}

void vkCmdSetPrimitiveTopology(VkCommandBuffer commands, VkPrimitiveTopology topology) {
    SET(vertex_input.topology, topology);
}

void vkCmdSetPrimitiveRestartEnable(VkCommandBuffer commands, VkBool32 enable) {
    SET(vertex_input.primitive_restart, enable);
}

void vkCmdSetPatchControlPointsEXT(VkCommandBuffer commands, uint32_t points) {
    SET(pre_raster.patch_control_points, points);
}

void vkCmdSetRasterizerDiscardEnable(VkCommandBuffer commands, VkBool32 enable) {
    SET(pre_raster.rasterization.discard, enable);
}

void vkCmdSetCullMode(VkCommandBuffer commands, VkCullModeFlags mode) {
    SET(pre_raster.rasterization.cull_mode, mode);
}

void vkCmdSetFrontFace(VkCommandBuffer commands, VkFrontFace face) {
    SET(pre_raster.rasterization.front_face, face);
}

void vkCmdSetLineWidth(VkCommandBuffer commands, float width) {
    SET(pre_raster.rasterization.line_width, width);
}

void vkCmdSetDepthBiasEnable(VkCommandBuffer commands, VkBool32 enable) {
    SET(pre_raster.rasterization.depth_bias, enable);
}

void vkCmdSetDepthBias(VkCommandBuffer commands, float constant, float clamp, float slope) {
    SET(pre_raster.rasterization.depth_bias_constant, constant);
    SET(pre_raster.rasterization.depth_bias_clamp, clamp);
    SET(pre_raster.rasterization.depth_bias_slope, slope);
}

void vkCmdSetTessellationDomainOriginEXT(VkCommandBuffer commands, VkTessellationDomainOrigin origin) {
    SET(pre_raster.domain_origin, origin);
}

void vkCmdSetDepthClampEnableEXT(VkCommandBuffer commands, VkBool32 enable) {
    SET(pre_raster.rasterization.depth_clamp, enable);
}

void vkCmdSetPolygonModeEXT(VkCommandBuffer commands, VkPolygonMode mode) {
    SET(pre_raster.rasterization.polygon_mode, mode);
}

void vkCmdSetProvokingVertexModeEXT(VkCommandBuffer commands, VkProvokingVertexModeEXT mode) {
    SET(pre_raster.rasterization.provoking_vertex_last, mode == VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT);
}

void vkCmdSetDepthClipEnableEXT(VkCommandBuffer commands, VkBool32 enable) {
    SET(pre_raster.rasterization.depth_clip, enable ? VRS_CLIP_DEPTH : VRS_KEEP_DEPTH);
}

void vkCmdSetDepthClipNegativeOneToOneEXT(VkCommandBuffer commands, VkBool32 enable) {
    SET(pre_raster.negative_one_to_one, enable);
}

void vkCmdSetLineRasterizationModeEXT(VkCommandBuffer commands, VkLineRasterizationMode mode) {
    SET(pre_raster.rasterization.line_mode, mode);
}

void vkCmdSetLineStippleEnableEXT(VkCommandBuffer commands, VkBool32 enable) {
    SET(pre_raster.rasterization.line_stipple, enable);
}

void vkCmdSetLineStippleKHR(VkCommandBuffer commands, uint32_t factor, uint16_t pattern) {
    SET(pre_raster.rasterization.stipple_factor, (uint16_t)VRS_MIN(factor, UINT16_MAX));
    SET(pre_raster.rasterization.stipple_pattern, pattern);
}

void vkCmdSetRasterizationStreamEXT(VkCommandBuffer commands, uint32_t stream) {
    SET(pre_raster.rasterization.stream, stream);
}

void vkCmdSetConservativeRasterizationModeEXT(VkCommandBuffer commands, VkConservativeRasterizationModeEXT mode) {
    SET(pre_raster.rasterization.conservative, mode);
}

void vkCmdSetExtraPrimitiveOverestimationSizeEXT(VkCommandBuffer commands, float size) {
    SET(pre_raster.rasterization.extra_overestimation, size);
}

void vkCmdSetRasterizationSamplesEXT(VkCommandBuffer commands, VkSampleCountFlagBits samples) {
    if ((uint32_t)samples > VRS_MAX_SAMPLES || __builtin_popcount(samples) != 1)
        vrs_command_refuse(commands, "vkCmdSetRasterizationSamplesEXT: %u is not 1, 2, 4, 8 or 16", samples);
    SET(output.multisample.samples, samples);
}

void vkCmdSetSampleMaskEXT(VkCommandBuffer commands, VkSampleCountFlagBits samples, const VkSampleMask *mask) {
    SET(output.multisample.mask, mask ? *mask : UINT32_MAX);
}

void vkCmdSetAlphaToCoverageEnableEXT(VkCommandBuffer commands, VkBool32 enable) {
    SET(output.multisample.alpha_to_coverage, enable);
}

void vkCmdSetAlphaToOneEnableEXT(VkCommandBuffer commands, VkBool32 enable) {
    SET(output.multisample.alpha_to_one, enable);
}

void vkCmdSetSampleLocationsEnableEXT(VkCommandBuffer commands, VkBool32 enable) {
    SET(output.multisample.custom_locations, enable);
}

void vkCmdSetSampleLocationsEXT(VkCommandBuffer commands, const VkSampleLocationsInfoEXT *info) {
    VrsMultisampleState state = {0};
    if (!vrs_read_sample_locations(&state, info))
        vrs_command_refuse(commands,
                           "vkCmdSetSampleLocationsEXT: the grid or the number of locations is beyond the limits");
    SET(output.multisample.grid, state.grid.width, state.grid.height);
    vrs_record_state(commands, offsetof(VrsBoundState, dynamic.output.multisample.locations), state.locations,
                     sizeof state.locations);
}

void vkCmdSetDepthTestEnable(VkCommandBuffer commands, VkBool32 enable) {
    SET(fragment.depth_stencil.depth_test, enable);
}

void vkCmdSetDepthWriteEnable(VkCommandBuffer commands, VkBool32 enable) {
    SET(fragment.depth_stencil.depth_write, enable);
}

void vkCmdSetDepthCompareOp(VkCommandBuffer commands, VkCompareOp compare) {
    SET(fragment.depth_stencil.depth_compare, compare);
}

void vkCmdSetDepthBoundsTestEnable(VkCommandBuffer commands, VkBool32 enable) {
    SET(fragment.depth_stencil.depth_bounds_test, enable);
}

void vkCmdSetDepthBounds(VkCommandBuffer commands, float min, float max) {
    SET(fragment.depth_stencil.min_depth_bounds, min);
    SET(fragment.depth_stencil.max_depth_bounds, max);
}

void vkCmdSetStencilTestEnable(VkCommandBuffer commands, VkBool32 enable) {
    SET(fragment.depth_stencil.stencil_test, enable);
}

/* Every member of VkStencilOpState has 32 bits. */
static void set_stencil(VkCommandBuffer commands, VkStencilFaceFlags faces, size_t member, uint32_t value) {
    if (faces & VK_STENCIL_FACE_FRONT_BIT)
        vrs_record_state(commands, offsetof(VrsBoundState, dynamic.fragment.depth_stencil.front) + member, &value,
                         sizeof value);
    if (faces & VK_STENCIL_FACE_BACK_BIT)
        vrs_record_state(commands, offsetof(VrsBoundState, dynamic.fragment.depth_stencil.back) + member, &value,
                         sizeof value);
}

void vkCmdSetStencilOp(VkCommandBuffer commands, VkStencilFaceFlags faces, VkStencilOp fail, VkStencilOp pass,
                       VkStencilOp depth_fail, VkCompareOp compare) {
    set_stencil(commands, faces, offsetof(VkStencilOpState, failOp), fail);
    set_stencil(commands, faces, offsetof(VkStencilOpState, passOp), pass);
    set_stencil(commands, faces, offsetof(VkStencilOpState, depthFailOp), depth_fail);
    set_stencil(commands, faces, offsetof(VkStencilOpState, compareOp), compare);
}

void vkCmdSetStencilCompareMask(VkCommandBuffer commands, VkStencilFaceFlags faces, uint32_t mask) {
    set_stencil(commands, faces, offsetof(VkStencilOpState, compareMask), mask);
}

void vkCmdSetStencilWriteMask(VkCommandBuffer commands, VkStencilFaceFlags faces, uint32_t mask) {
    set_stencil(commands, faces, offsetof(VkStencilOpState, writeMask), mask);
}

void vkCmdSetStencilReference(VkCommandBuffer commands, VkStencilFaceFlags faces, uint32_t reference) {
    set_stencil(commands, faces, offsetof(VkStencilOpState, reference), reference);
}

void vkCmdSetBlendConstants(VkCommandBuffer commands, const float constants[4]) {
    SET(output.blend.constants, constants[0], constants[1], constants[2], constants[3]);
}

/* How many of them to set. */
static uint32_t check_attachments(VkCommandBuffer commands, uint32_t first, uint32_t count) {
    if (vrs_range_fits(first, count, VRS_MAX_COLOR_ATTACHMENTS))
        return count;
    vrs_command_refuse(commands, "blend state is set beyond maxColorAttachments, %d", VRS_MAX_COLOR_ATTACHMENTS);
    return 0;
}

void vkCmdSetColorBlendEnableEXT(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkBool32 *enables) {
    for (uint32_t i = check_attachments(commands, first, count); i--;)
        SET(output.blend.attachments[first + i].blendEnable, enables[i]);
}

/* An equation is the middle of an attachment's state. */
void vkCmdSetColorBlendEquationEXT(VkCommandBuffer commands, uint32_t first, uint32_t count,
                                   const VkColorBlendEquationEXT *equations) {
    for (uint32_t i = check_attachments(commands, first, count); i--;)
        vrs_record_state(commands,
                         offsetof(VrsBoundState, dynamic.output.blend.attachments[first + i].srcColorBlendFactor),
                         &equations[i], sizeof *equations);
}

void vkCmdSetColorWriteMaskEXT(VkCommandBuffer commands, uint32_t first, uint32_t count,
                               const VkColorComponentFlags *masks) {
    for (uint32_t i = check_attachments(commands, first, count); i--;)
        SET(output.blend.attachments[first + i].colorWriteMask, masks[i]);
}

void vkCmdSetColorWriteEnableEXT(VkCommandBuffer commands, uint32_t count, const VkBool32 *enables) {
    for (uint32_t i = check_attachments(commands, 0, count); i--;)
        SET(output.blend.is_unwritten[i], !enables[i]);
}

void vkCmdSetLogicOpEnableEXT(VkCommandBuffer commands, VkBool32 enable) {
    SET(output.blend.logic_op_enable, enable);
}

void vkCmdSetLogicOpEXT(VkCommandBuffer commands, VkLogicOp op) {
    SET(output.blend.logic_op, op);
}

void vkCmdSetFragmentShadingRateKHR(VkCommandBuffer commands, const VkExtent2D *size,
                                    const VkFragmentShadingRateCombinerOpKHR combiners[2]) {
    SET(pre_raster.rate, VK_FRAGMENT_SHADING_RATE_TYPE_FRAGMENT_SIZE_NV, .size = *size,
        .combiners = {combiners[0], combiners[1]}, .dynamic = VK_TRUE);
    if (commands->device->validates) {
        vrs_validate_set_rate(VRS_LIVE_RULES(commands->device, __func__), *size, combiners);
        vrs_record_rate_is_set(commands, true);
    }
}

void vkCmdSetFragmentShadingRateEnumNV(VkCommandBuffer commands, VkFragmentShadingRateNV rate,
                                       const VkFragmentShadingRateCombinerOpKHR combiners[2]) {
    SET(pre_raster.rate, VK_FRAGMENT_SHADING_RATE_TYPE_ENUMS_NV, .size = {1, 1}, .nv_rate = rate,
        .combiners = {combiners[0], combiners[1]}, .dynamic = VK_TRUE);
    if (commands->device->validates) {
        vrs_validate_set_rate_enum(VRS_LIVE_RULES(commands->device, __func__), rate, combiners);
        vrs_record_rate_is_set(commands, true);
    }
}
