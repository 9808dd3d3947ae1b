/* The queries of features, and enabling them. */
#include "driver/instance/instance.h"
#include "driver/instance/slice.h"

#define SLICE(...) VRS_SLICE(VrsFeatures, __VA_ARGS__)
/* The first is VkPhysicalDeviceFeatures. */
static const VrsSlice SLICES[] = {
    SLICE(FEATURES_2, v10.features, v10.features),
    SLICE(VULKAN_1_1_FEATURES, v11.storageBuffer16BitAccess, v11.shaderDrawParameters),
    SLICE(16BIT_STORAGE_FEATURES, v11.storageBuffer16BitAccess, v11.storageInputOutput16),
    SLICE(MULTIVIEW_FEATURES, v11.multiview, v11.multiviewTessellationShader),
    SLICE(VARIABLE_POINTERS_FEATURES, v11.variablePointersStorageBuffer, v11.variablePointers),
    SLICE(PROTECTED_MEMORY_FEATURES, v11.protectedMemory, v11.protectedMemory),
    SLICE(SAMPLER_YCBCR_CONVERSION_FEATURES, v11.samplerYcbcrConversion, v11.samplerYcbcrConversion),
    SLICE(SHADER_DRAW_PARAMETERS_FEATURES, v11.shaderDrawParameters, v11.shaderDrawParameters),
    SLICE(VULKAN_1_2_FEATURES, v12.samplerMirrorClampToEdge, v12.subgroupBroadcastDynamicId),
    SLICE(8BIT_STORAGE_FEATURES, v12.storageBuffer8BitAccess, v12.storagePushConstant8),
    SLICE(SHADER_ATOMIC_INT64_FEATURES, v12.shaderBufferInt64Atomics, v12.shaderSharedInt64Atomics),
    SLICE(SHADER_FLOAT16_INT8_FEATURES, v12.shaderFloat16, v12.shaderInt8),
    SLICE(DESCRIPTOR_INDEXING_FEATURES, v12.shaderInputAttachmentArrayDynamicIndexing, v12.runtimeDescriptorArray),
    SLICE(SCALAR_BLOCK_LAYOUT_FEATURES, v12.scalarBlockLayout, v12.scalarBlockLayout),
    SLICE(VULKAN_MEMORY_MODEL_FEATURES, v12.vulkanMemoryModel, v12.vulkanMemoryModelAvailabilityVisibilityChains),
    SLICE(IMAGELESS_FRAMEBUFFER_FEATURES, v12.imagelessFramebuffer, v12.imagelessFramebuffer),
    SLICE(UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES, v12.uniformBufferStandardLayout, v12.uniformBufferStandardLayout),
    SLICE(SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES, v12.shaderSubgroupExtendedTypes, v12.shaderSubgroupExtendedTypes),
    SLICE(SEPARATE_DEPTH_STENCIL_LAYOUTS_FEATURES, v12.separateDepthStencilLayouts, v12.separateDepthStencilLayouts),
    SLICE(HOST_QUERY_RESET_FEATURES, v12.hostQueryReset, v12.hostQueryReset),
    SLICE(TIMELINE_SEMAPHORE_FEATURES, v12.timelineSemaphore, v12.timelineSemaphore),
    SLICE(BUFFER_DEVICE_ADDRESS_FEATURES, v12.bufferDeviceAddress, v12.bufferDeviceAddressMultiDevice),
    SLICE(VULKAN_1_3_FEATURES, v13.robustImageAccess, v13.maintenance4),
    SLICE(SHADER_TERMINATE_INVOCATION_FEATURES, v13.shaderTerminateInvocation, v13.shaderTerminateInvocation),
    SLICE(SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES, v13.shaderDemoteToHelperInvocation,
          v13.shaderDemoteToHelperInvocation),
    SLICE(PRIVATE_DATA_FEATURES, v13.privateData, v13.privateData),
    SLICE(PIPELINE_CREATION_CACHE_CONTROL_FEATURES, v13.pipelineCreationCacheControl, v13.pipelineCreationCacheControl),
    SLICE(SYNCHRONIZATION_2_FEATURES, v13.synchronization2, v13.synchronization2),
    SLICE(ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES, v13.shaderZeroInitializeWorkgroupMemory,
          v13.shaderZeroInitializeWorkgroupMemory),
    SLICE(IMAGE_ROBUSTNESS_FEATURES, v13.robustImageAccess, v13.robustImageAccess),
    SLICE(SUBGROUP_SIZE_CONTROL_FEATURES, v13.subgroupSizeControl, v13.computeFullSubgroups),
    SLICE(INLINE_UNIFORM_BLOCK_FEATURES, v13.inlineUniformBlock,
          v13.descriptorBindingInlineUniformBlockUpdateAfterBind),
    SLICE(TEXTURE_COMPRESSION_ASTC_HDR_FEATURES, v13.textureCompressionASTC_HDR, v13.textureCompressionASTC_HDR),
    SLICE(DYNAMIC_RENDERING_FEATURES, v13.dynamicRendering, v13.dynamicRendering),
    SLICE(SHADER_INTEGER_DOT_PRODUCT_FEATURES, v13.shaderIntegerDotProduct, v13.shaderIntegerDotProduct),
    SLICE(MAINTENANCE_4_FEATURES, v13.maintenance4, v13.maintenance4),
    SLICE(VULKAN_1_4_FEATURES, v14.globalPriorityQuery, v14.pushDescriptor),
    SLICE(GLOBAL_PRIORITY_QUERY_FEATURES, v14.globalPriorityQuery, v14.globalPriorityQuery),
    SLICE(SHADER_SUBGROUP_ROTATE_FEATURES, v14.shaderSubgroupRotate, v14.shaderSubgroupRotateClustered),
    SLICE(SHADER_FLOAT_CONTROLS_2_FEATURES, v14.shaderFloatControls2, v14.shaderFloatControls2),
    SLICE(SHADER_EXPECT_ASSUME_FEATURES, v14.shaderExpectAssume, v14.shaderExpectAssume),
    SLICE(LINE_RASTERIZATION_FEATURES, v14.rectangularLines, v14.stippledSmoothLines),
    SLICE(VERTEX_ATTRIBUTE_DIVISOR_FEATURES, v14.vertexAttributeInstanceRateDivisor,
          v14.vertexAttributeInstanceRateZeroDivisor),
    SLICE(INDEX_TYPE_UINT8_FEATURES, v14.indexTypeUint8, v14.indexTypeUint8),
    SLICE(DYNAMIC_RENDERING_LOCAL_READ_FEATURES, v14.dynamicRenderingLocalRead, v14.dynamicRenderingLocalRead),
    SLICE(MAINTENANCE_5_FEATURES, v14.maintenance5, v14.maintenance5),
    SLICE(MAINTENANCE_6_FEATURES, v14.maintenance6, v14.maintenance6),
    SLICE(PIPELINE_PROTECTED_ACCESS_FEATURES, v14.pipelineProtectedAccess, v14.pipelineProtectedAccess),
    SLICE(PIPELINE_ROBUSTNESS_FEATURES, v14.pipelineRobustness, v14.pipelineRobustness),
    SLICE(HOST_IMAGE_COPY_FEATURES, v14.hostImageCopy, v14.hostImageCopy),
    SLICE(CONDITIONAL_RENDERING_FEATURES_EXT, conditional.conditionalRendering,
          conditional.inheritedConditionalRendering),
    SLICE(CUSTOM_BORDER_COLOR_FEATURES_EXT, border.customBorderColors, border.customBorderColorWithoutFormat),
    SLICE(DEPTH_CLIP_CONTROL_FEATURES_EXT, clip_control.depthClipControl, clip_control.depthClipControl),
    SLICE(DEPTH_CLIP_ENABLE_FEATURES_EXT, depth_clip.depthClipEnable, depth_clip.depthClipEnable),
    SLICE(PRIMITIVE_TOPOLOGY_LIST_RESTART_FEATURES_EXT, list_restart.primitiveTopologyListRestart,
          list_restart.primitiveTopologyPatchListRestart),
    SLICE(TRANSFORM_FEEDBACK_FEATURES_EXT, feedback.transformFeedback, feedback.geometryStreams),
    SLICE(PRIMITIVES_GENERATED_QUERY_FEATURES_EXT, generated.primitivesGeneratedQuery,
          generated.primitivesGeneratedQueryWithNonZeroStreams),
    SLICE(ROBUSTNESS_2_FEATURES_KHR, robustness2.robustBufferAccess2, robustness2.nullDescriptor),
    SLICE(FRAGMENT_SHADING_RATE_FEATURES_KHR, rate.pipelineFragmentShadingRate, rate.attachmentFragmentShadingRate),
    SLICE(FRAGMENT_SHADING_RATE_ENUMS_FEATURES_NV, enums.fragmentShadingRateEnums,
          enums.noInvocationFragmentShadingRates),
    SLICE(MESH_SHADER_FEATURES_EXT, mesh.taskShader, mesh.meshShaderQueries),
    SLICE(FRAGMENT_DENSITY_MAP_FEATURES_EXT, density.fragmentDensityMap, density.fragmentDensityMapNonSubsampledImages),
    SLICE(FRAGMENT_DENSITY_MAP_2_FEATURES_EXT, density2.fragmentDensityMapDeferred,
          density2.fragmentDensityMapDeferred),
    SLICE(FRAGMENT_DENSITY_MAP_OFFSET_FEATURES_QCOM, density_offset.fragmentDensityMapOffset,
          density_offset.fragmentDensityMapOffset),
    SLICE(FRAGMENT_DENSITY_MAP_LAYERED_FEATURES_VALVE, density_layered.fragmentDensityMapLayered,
          density_layered.fragmentDensityMapLayered),
    SLICE(SHADER_EARLY_AND_LATE_FRAGMENT_TESTS_FEATURES_AMD, early_and_late.shaderEarlyAndLateFragmentTests,
          early_and_late.shaderEarlyAndLateFragmentTests),
    SLICE(EXTENDED_DYNAMIC_STATE_FEATURES_EXT, dynamic_state.extendedDynamicState, dynamic_state.extendedDynamicState),
    SLICE(EXTENDED_DYNAMIC_STATE_2_FEATURES_EXT, dynamic_state2.extendedDynamicState2,
          dynamic_state2.extendedDynamicState2PatchControlPoints),
    SLICE(EXTENDED_DYNAMIC_STATE_3_FEATURES_EXT, dynamic_state3.extendedDynamicState3TessellationDomainOrigin,
          dynamic_state3.extendedDynamicState3ShadingRateImageEnable),
    SLICE(VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT, dynamic_input.vertexInputDynamicState,
          dynamic_input.vertexInputDynamicState),
    SLICE(COLOR_WRITE_ENABLE_FEATURES_EXT, color_write.colorWriteEnable, color_write.colorWriteEnable),
    SLICE(GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, libraries.graphicsPipelineLibrary, libraries.graphicsPipelineLibrary),
    SLICE(SHADER_OBJECT_FEATURES_EXT, shader_object.shaderObject, shader_object.shaderObject),
    SLICE(MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT, mutable_type.mutableDescriptorType, mutable_type.mutableDescriptorType),
    SLICE(DESCRIPTOR_BUFFER_FEATURES_EXT, descriptor_buffer.descriptorBuffer,
          descriptor_buffer.descriptorBufferPushDescriptors),
    SLICE(FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT, interlock.fragmentShaderSampleInterlock,
          interlock.fragmentShaderShadingRateInterlock),
    SLICE(PROVOKING_VERTEX_FEATURES_EXT, provoking_vertex.provokingVertexLast,
          provoking_vertex.transformFeedbackPreservesProvokingVertex),
    SLICE(TEXEL_BUFFER_ALIGNMENT_FEATURES_EXT, texel_alignment.texelBufferAlignment,
          texel_alignment.texelBufferAlignment),
    SLICE(MAINTENANCE_7_FEATURES_KHR, maintenance7.maintenance7, maintenance7.maintenance7),
};

void vkGetPhysicalDeviceFeatures(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *out) {
    *out = physical->offer.features.v10.features;
}

void vkGetPhysicalDeviceFeatures2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *out) {
    vkGetPhysicalDeviceFeatures(physical, &out->features);
    vrs_fill_chain(out->pNext, SLICES, VRS_COUNT(SLICES), &physical->offer.features);
}

static VkResult refuse_feature(VkPhysicalDevice physical, const VrsSlice *slice, size_t index) {
    const char *name = vrs_feature_name(slice->offset + index * sizeof(VkBool32));
    if (name)
        return vrs_refuse_unoffered(physical, VK_ERROR_FEATURE_NOT_PRESENT, name);
    return vrs_report(physical->instance, VK_ERROR_FEATURE_NOT_PRESENT,
                      "vkCreateDevice: feature number %zu of %s is not supported", index + 1, slice->name);
}

static VkResult enable_slice(VkPhysicalDevice physical, const VrsSlice *slice, const VkBool32 *wanted,
                             VrsFeatures *enabled) {
    const VkBool32 *offered = (const VkBool32 *)((const char *)&physical->offer.features + slice->offset);
    VRS_ASSERT(slice->size % sizeof(VkBool32) == 0 && slice->offset + slice->size <= sizeof *enabled);
    VkBool32 *granted = (VkBool32 *)((char *)enabled + slice->offset);
    for (size_t i = 0; i < slice->size / sizeof(VkBool32); i++) {
        if (wanted[i] && !offered[i])
            return refuse_feature(physical, slice, i);
        granted[i] |= wanted[i] != VK_FALSE;
    }
    return VK_SUCCESS;
}

VkResult vrs_enable_features(VkPhysicalDevice physical, const VkDeviceCreateInfo *info, VrsFeatures *enabled) {
    VkResult result = VK_SUCCESS;
    if (info->pEnabledFeatures)
        result = enable_slice(physical, &SLICES[0], (const VkBool32 *)info->pEnabledFeatures, enabled);
    for (size_t i = 0; result == VK_SUCCESS && i < VRS_COUNT(SLICES); i++) {
        const void *link = vrs_find_struct(info->pNext, SLICES[i].type);
        if (link)
            result = enable_slice(physical, &SLICES[i], vrs_struct_body(link), enabled);
    }
    const VkPhysicalDeviceFragmentShadingRateFeaturesKHR *rate = &enabled->rate;
    if (result == VK_SUCCESS && enabled->density.fragmentDensityMap &&
        (rate->pipelineFragmentShadingRate || rate->primitiveFragmentShadingRate ||
         rate->attachmentFragmentShadingRate))
        return vrs_refuse(
            physical->instance,
            "vkCreateDevice: a device may enable fragmentDensityMap or the fragment shading rate features, not both (VUID-VkDeviceCreateInfo-fragmentDensityMap-04481 to 04483)");
    return result;
}
