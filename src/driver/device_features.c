#include "driver/device_features.h"

#include "driver/slice.h"

static const VrsFeatures OF_EVERY_PROFILE = {
    .v10.features =
        {
            .robustBufferAccess = true,
            .fullDrawIndexUint32 = true,
            .imageCubeArray = true,
            .independentBlend = true,
            .geometryShader = true,
            .sampleRateShading = true,
            .dualSrcBlend = true,
            .logicOp = true,
            .multiDrawIndirect = true,
            .drawIndirectFirstInstance = true,
            .depthClamp = true,
            .depthBiasClamp = true,
            .fillModeNonSolid = true,
            .depthBounds = true,
            .wideLines = true,
            .largePoints = true,
            .alphaToOne = true,
            .multiViewport = true,
            .samplerAnisotropy = true,
            .textureCompressionBC = true,
            .occlusionQueryPrecise = true,
            .pipelineStatisticsQuery = true,
            .vertexPipelineStoresAndAtomics = true,
            .fragmentStoresAndAtomics = true,
            .shaderTessellationAndGeometryPointSize = true,
            .shaderImageGatherExtended = true,
            .shaderStorageImageExtendedFormats = true,
            .shaderStorageImageMultisample = true,
            .shaderStorageImageReadWithoutFormat = true,
            .shaderStorageImageWriteWithoutFormat = true,
            .shaderUniformBufferArrayDynamicIndexing = true,
            .shaderSampledImageArrayDynamicIndexing = true,
            .shaderStorageBufferArrayDynamicIndexing = true,
            .shaderStorageImageArrayDynamicIndexing = true,
            .shaderClipDistance = true,
            .shaderCullDistance = true,
            .shaderInt64 = true,
            .shaderInt16 = true,
            .shaderResourceMinLod = true,
            .variableMultisampleRate = true,
            .inheritedQueries = true,
        },
    .v11 =
        {
            .storageBuffer16BitAccess = true,
            .uniformAndStorageBuffer16BitAccess = true,
            .storagePushConstant16 = true,
            .storageInputOutput16 = true,
            .multiview = true,
            .multiviewGeometryShader = true,
            .shaderDrawParameters = true,
        },
    .v12 =
        {
            .samplerMirrorClampToEdge = true,
            .drawIndirectCount = true,
            .storageBuffer8BitAccess = true,
            .uniformAndStorageBuffer8BitAccess = true,
            .storagePushConstant8 = true,
            .shaderFloat16 = true,
            .shaderInt8 = true,
            .descriptorIndexing = true,
            .shaderInputAttachmentArrayDynamicIndexing = true,
            .shaderUniformTexelBufferArrayDynamicIndexing = true,
            .shaderStorageTexelBufferArrayDynamicIndexing = true,
            .shaderUniformBufferArrayNonUniformIndexing = true,
            .shaderSampledImageArrayNonUniformIndexing = true,
            .shaderStorageBufferArrayNonUniformIndexing = true,
            .shaderStorageImageArrayNonUniformIndexing = true,
            .shaderInputAttachmentArrayNonUniformIndexing = true,
            .shaderUniformTexelBufferArrayNonUniformIndexing = true,
            .shaderStorageTexelBufferArrayNonUniformIndexing = true,
            .descriptorBindingUniformBufferUpdateAfterBind = true,
            .descriptorBindingSampledImageUpdateAfterBind = true,
            .descriptorBindingStorageImageUpdateAfterBind = true,
            .descriptorBindingStorageBufferUpdateAfterBind = true,
            .descriptorBindingUniformTexelBufferUpdateAfterBind = true,
            .descriptorBindingStorageTexelBufferUpdateAfterBind = true,
            .descriptorBindingUpdateUnusedWhilePending = true,
            .descriptorBindingPartiallyBound = true,
            .descriptorBindingVariableDescriptorCount = true,
            .runtimeDescriptorArray = true,
            .samplerFilterMinmax = true,
            .scalarBlockLayout = true,
            .imagelessFramebuffer = true,
            .uniformBufferStandardLayout = true,
            .shaderSubgroupExtendedTypes = true,
            .separateDepthStencilLayouts = true,
            .hostQueryReset = true,
            .timelineSemaphore = true,
            .bufferDeviceAddress = true,
            .bufferDeviceAddressCaptureReplay = true,
            .vulkanMemoryModel = true,
            .vulkanMemoryModelDeviceScope = true,
            .shaderOutputViewportIndex = true,
            .shaderOutputLayer = true,
            .subgroupBroadcastDynamicId = true,
        },
    .v13 =
        {
            .robustImageAccess = true,
            .inlineUniformBlock = true,
            .descriptorBindingInlineUniformBlockUpdateAfterBind = true,
            .pipelineCreationCacheControl = true,
            .privateData = true,
            .shaderDemoteToHelperInvocation = true,
            .shaderTerminateInvocation = true,
            .subgroupSizeControl = true,
            .computeFullSubgroups = true,
            .synchronization2 = true,
            .shaderZeroInitializeWorkgroupMemory = true,
            .dynamicRendering = true,
            .shaderIntegerDotProduct = true,
            .maintenance4 = true,
        },
    .early_and_late.shaderEarlyAndLateFragmentTests = true,
    .dynamic_state.extendedDynamicState = true,
    .dynamic_state2 = {.extendedDynamicState2 = true, .extendedDynamicState2LogicOp = true},
    .interlock = {.fragmentShaderSampleInterlock = true, .fragmentShaderPixelInterlock = true},
    .provoking_vertex.provokingVertexLast = true,
    .texel_alignment.texelBufferAlignment = true,
    .maintenance6.maintenance6 = true,
};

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
    SLICE(FRAGMENT_SHADING_RATE_FEATURES_KHR, rate.pipelineFragmentShadingRate, rate.attachmentFragmentShadingRate),
    SLICE(FRAGMENT_SHADING_RATE_ENUMS_FEATURES_NV, enums.fragmentShadingRateEnums,
          enums.noInvocationFragmentShadingRates),
    SLICE(FRAGMENT_DENSITY_MAP_FEATURES_EXT, density.fragmentDensityMap, density.fragmentDensityMapNonSubsampledImages),
    SLICE(FRAGMENT_DENSITY_MAP_2_FEATURES_EXT, density2.fragmentDensityMapDeferred,
          density2.fragmentDensityMapDeferred),
    SLICE(FRAGMENT_DENSITY_MAP_OFFSET_FEATURES_QCOM, density_offset.fragmentDensityMapOffset,
          density_offset.fragmentDensityMapOffset),
    SLICE(SHADER_EARLY_AND_LATE_FRAGMENT_TESTS_FEATURES_AMD, early_and_late.shaderEarlyAndLateFragmentTests,
          early_and_late.shaderEarlyAndLateFragmentTests),
    SLICE(EXTENDED_DYNAMIC_STATE_FEATURES_EXT, dynamic_state.extendedDynamicState, dynamic_state.extendedDynamicState),
    SLICE(EXTENDED_DYNAMIC_STATE_2_FEATURES_EXT, dynamic_state2.extendedDynamicState2,
          dynamic_state2.extendedDynamicState2PatchControlPoints),
    SLICE(FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT, interlock.fragmentShaderSampleInterlock,
          interlock.fragmentShaderShadingRateInterlock),
    SLICE(PROVOKING_VERTEX_FEATURES_EXT, provoking_vertex.provokingVertexLast,
          provoking_vertex.transformFeedbackPreservesProvokingVertex),
    SLICE(TEXEL_BUFFER_ALIGNMENT_FEATURES_EXT, texel_alignment.texelBufferAlignment,
          texel_alignment.texelBufferAlignment),
    SLICE(MAINTENANCE_6_FEATURES_KHR, maintenance6.maintenance6, maintenance6.maintenance6),
};

static VrsFeatures offered_features(const VrsRateDevice *profile) {
    VrsFeatures features = OF_EVERY_PROFILE;
    features.rate = profile->rate_features;
    features.enums = profile->enum_features;
    features.density = profile->density_features;
    features.density2 = profile->density2_features;
    features.density_offset = profile->density_offset_features;
    return features;
}

void vkGetPhysicalDeviceFeatures(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *out) {
    *out = OF_EVERY_PROFILE.v10.features;
}

void vkGetPhysicalDeviceFeatures2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *out) {
    VrsFeatures features = offered_features(physical->profile);
    vkGetPhysicalDeviceFeatures(physical, &out->features);
    vrs_fill_chain(out->pNext, SLICES, VRS_COUNT(SLICES), &features);
}

static VkResult enable_slice(VkPhysicalDevice physical, const VrsSlice *slice, const VkBool32 *wanted,
                             VrsFeatures *enabled) {
    VrsFeatures features = offered_features(physical->profile);
    const VkBool32 *offered = (const VkBool32 *)((const char *)&features + slice->offset);
    VkBool32 *granted = (VkBool32 *)((char *)enabled + slice->offset);
    for (size_t i = 0; i < slice->size / sizeof(VkBool32); i++) {
        if (wanted[i] && !offered[i])
            return vrs_report(physical->instance, VK_ERROR_FEATURE_NOT_PRESENT,
                              "vkCreateDevice: feature number %zu of %s is not supported with the profile %s", i + 1,
                              slice->name, physical->profile_name);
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
