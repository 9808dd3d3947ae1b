"""What a scene can hold of Vulkan, and the defaults that are not zero. Both are part of the file format."""

# Whatever these contain or point to is described too.
STRUCTS: list[str] = """
    VkImageCreateInfo VkImageViewCreateInfo VkBufferViewCreateInfo VkSamplerCreateInfo
    VkDescriptorSetLayoutCreateInfo VkPipelineLayoutCreateInfo VkWriteDescriptorSet
    VkRenderPassCreateInfo2 VkFramebufferCreateInfo VkGraphicsPipelineCreateInfo VkComputePipelineCreateInfo
    VkRenderPassBeginInfo VkRenderingInfo VkImageSubresourceLayers
""".split()

# What pNext chains may hold.
EXTENSIONS: list[str] = """
    VkPipelineFragmentShadingRateStateCreateInfoKHR VkPipelineFragmentShadingRateEnumStateCreateInfoNV
    VkFragmentShadingRateAttachmentInfoKHR VkRenderingFragmentShadingRateAttachmentInfoKHR
    VkRenderPassFragmentDensityMapCreateInfoEXT VkRenderingFragmentDensityMapAttachmentInfoEXT
    VkImageFormatListCreateInfo VkImageViewUsageCreateInfo
    VkSamplerReductionModeCreateInfo VkSamplerCustomBorderColorCreateInfoEXT
    VkDescriptorSetLayoutBindingFlagsCreateInfo VkMutableDescriptorTypeCreateInfoEXT
    VkWriteDescriptorSetInlineUniformBlock
    VkSubpassDescriptionDepthStencilResolve VkAttachmentDescriptionStencilLayout VkAttachmentReferenceStencilLayout
    VkMemoryBarrier2 VkRenderPassSampleLocationsBeginInfoEXT
    VkPipelineTessellationDomainOriginStateCreateInfo
    VkPipelineRenderingCreateInfo VkPipelineShaderStageRequiredSubgroupSizeCreateInfo
    VkPipelineVertexInputDivisorStateCreateInfoEXT VkPipelineViewportDepthClipControlCreateInfoEXT
    VkPipelineRasterizationConservativeStateCreateInfoEXT VkPipelineRasterizationDepthClipStateCreateInfoEXT
    VkPipelineRasterizationLineStateCreateInfoEXT VkPipelineRasterizationProvokingVertexStateCreateInfoEXT
    VkPipelineSampleLocationsStateCreateInfoEXT VkPipelineColorWriteCreateInfoEXT
    VkPipelineRasterizationStateStreamCreateInfoEXT VkPipelineRobustnessCreateInfoEXT
    VkRenderingAttachmentLocationInfoKHR VkRenderingInputAttachmentIndexInfoKHR
""".split()

COMMANDS: list[str] = """
    vkCmdBindPipeline vkCmdBindDescriptorSets vkCmdPushDescriptorSetKHR vkCmdPushConstants
    vkCmdBindVertexBuffers vkCmdBindVertexBuffers2 vkCmdBindIndexBuffer vkCmdBindIndexBuffer2KHR
    vkCmdDraw vkCmdDrawIndexed vkCmdDrawIndirect vkCmdDrawIndexedIndirect vkCmdDrawIndirectByteCountEXT
    vkCmdDrawIndirectCount vkCmdDrawIndexedIndirectCount
    vkCmdDrawMeshTasksEXT vkCmdDrawMeshTasksIndirectEXT vkCmdDrawMeshTasksIndirectCountEXT
    vkCmdDispatch vkCmdDispatchIndirect vkCmdClearAttachments vkCmdNextSubpass
    vkCmdPipelineBarrier vkCmdPipelineBarrier2
    vkCmdBeginConditionalRenderingEXT vkCmdEndConditionalRenderingEXT
    vkCmdBindTransformFeedbackBuffersEXT vkCmdBeginTransformFeedbackEXT vkCmdEndTransformFeedbackEXT
    vkCmdSetRenderingAttachmentLocationsKHR vkCmdSetRenderingInputAttachmentIndicesKHR
    vkCmdSetFragmentShadingRateKHR vkCmdSetFragmentShadingRateEnumNV
    vkCmdSetPatchControlPointsEXT vkCmdSetTessellationDomainOriginEXT
    vkCmdSetViewport vkCmdSetScissor vkCmdSetLineWidth vkCmdSetDepthBias vkCmdSetBlendConstants vkCmdSetDepthBounds
    vkCmdSetStencilCompareMask vkCmdSetStencilWriteMask vkCmdSetStencilReference
    vkCmdSetCullMode vkCmdSetFrontFace vkCmdSetPrimitiveTopology vkCmdSetViewportWithCount vkCmdSetScissorWithCount
    vkCmdSetDepthTestEnable vkCmdSetDepthWriteEnable vkCmdSetDepthCompareOp vkCmdSetDepthBoundsTestEnable
    vkCmdSetStencilTestEnable vkCmdSetStencilOp vkCmdSetRasterizerDiscardEnable vkCmdSetDepthBiasEnable
    vkCmdSetPrimitiveRestartEnable vkCmdSetLogicOpEXT vkCmdSetSampleLocationsEXT vkCmdSetLineStippleEXT
    vkCmdSetVertexInputEXT vkCmdSetColorWriteEnableEXT
    vkCmdSetDepthClampEnableEXT vkCmdSetPolygonModeEXT vkCmdSetRasterizationSamplesEXT vkCmdSetSampleMaskEXT
    vkCmdSetAlphaToCoverageEnableEXT vkCmdSetAlphaToOneEnableEXT vkCmdSetLogicOpEnableEXT
    vkCmdSetColorBlendEnableEXT vkCmdSetColorBlendEquationEXT vkCmdSetColorWriteMaskEXT
    vkCmdSetConservativeRasterizationModeEXT vkCmdSetExtraPrimitiveOverestimationSizeEXT vkCmdSetDepthClipEnableEXT
    vkCmdSetSampleLocationsEnableEXT vkCmdSetProvokingVertexModeEXT vkCmdSetLineRasterizationModeEXT
    vkCmdSetLineStippleEnableEXT vkCmdSetDepthClipNegativeOneToOneEXT
    vkCmdCopyBuffer vkCmdCopyImage vkCmdBlitImage vkCmdResolveImage vkCmdCopyBufferToImage vkCmdCopyImageToBuffer
    vkCmdUpdateBuffer vkCmdFillBuffer vkCmdClearColorImage vkCmdClearDepthStencilImage
""".split()

# Members that have no bearing on the picture, or that the player chooses. They are neither written nor followed.
OMITTED_MEMBERS: set[str] = set("""
    sharingMode queueFamilyIndexCount pQueueFamilyIndices srcQueueFamilyIndex dstQueueFamilyIndex
    basePipelineHandle basePipelineIndex dstSet
    VkImageCreateInfo.tiling VkImageCreateInfo.initialLayout vkCmdNextSubpass.contents
""".split())

# C expressions, by "member" or "Struct.member".
DEFAULTS: dict[str, str] = {
    "VkExtent3D.depth": "1",
    "VkImageCreateInfo.imageType": "VK_IMAGE_TYPE_2D",
    "VkImageViewCreateInfo.viewType": "VK_IMAGE_VIEW_TYPE_MAX_ENUM",
    "VkImageSubresourceRange.levelCount": "VK_REMAINING_MIP_LEVELS",
    "VkImageSubresourceRange.layerCount": "VK_REMAINING_ARRAY_LAYERS",
    "VkDescriptorSetLayoutBinding.descriptorCount": "1",
    "VkPipelineColorBlendAttachmentState.colorWriteMask": "0xf",
    "VkPipelineFragmentShadingRateStateCreateInfoKHR.fragmentSize": "{1, 1}",
    "vkCmdBindIndexBuffer2KHR.size": "VK_WHOLE_SIZE",
    "vkCmdFillBuffer.size": "VK_WHOLE_SIZE",
    "arrayLayers": "1",
    "groupCountX": "1",
    "groupCountY": "1",
    "groupCountZ": "1",
    "imageLayout": "VK_IMAGE_LAYOUT_GENERAL",
    "VkAttachmentReference.layout": "VK_IMAGE_LAYOUT_GENERAL",
    "VkAttachmentReference2.layout": "VK_IMAGE_LAYOUT_GENERAL",
    "VkAttachmentDescription2.initialLayout": "VK_IMAGE_LAYOUT_GENERAL",
    "finalLayout": "VK_IMAGE_LAYOUT_GENERAL",
    "instanceCount": "1",
    "layerCount": "1",
    "layers": "1",
    "lineWidth": "1",
    "maxDepth": "1",
    "maxLod": "VK_LOD_CLAMP_NONE",
    "mipLevels": "1",
    "pName": '"main"',
    "range": "VK_WHOLE_SIZE",
    "rasterizationSamples": "VK_SAMPLE_COUNT_1_BIT",
    "samples": "VK_SAMPLE_COUNT_1_BIT",
    "stageFlags": "VK_SHADER_STAGE_ALL",
    "topology": "VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST",
}
