/* The physical device's limits and other properties. */
#include "base/stages.h"
#include "driver/instance/instance.h"
#include "driver/instance/limits.h"
#include "driver/instance/slice.h"
#include "image/texture.h"
#include "pipeline/state.h"
#include "profile/driver_info.h"
#include "raster/raster.h"
#include "raster/tessellator/tessellator.h"
#include "shader/shader.h"

#include <stdio.h>
#include <unistd.h>

/* Limits that nothing in the driver depends on. */
enum { MAX_DYNAMIC_BUFFERS = 32, MAX_INLINE_BLOCKS = 32, MAX_OBJECTS = 1 << 20, MAX_WORKGROUP_SIZE = 1024 };

enum {
    MAX_COMPONENTS = 4 * VRS_MAX_LOCATIONS,
    MAX_PATCH_COMPONENTS = 120,
    MAX_SHARED_BYTES = 32768,
    MAX_PAYLOAD_BYTES = 16384,
    MAX_MESH_OUTPUTS = 256, /* vertices, and primitives */
    MAX_MESH_OUTPUT_BYTES = 32768,
    RESOLVE_MODES = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT | VK_RESOLVE_MODE_MIN_BIT | VK_RESOLVE_MODE_MAX_BIT
};

static const VkPhysicalDeviceLimits LIMITS = {
    .maxImageDimension1D = VRS_MAX_IMAGE_SIZE,
    .maxImageDimension2D = VRS_MAX_IMAGE_SIZE,
    .maxImageDimensionCube = VRS_MAX_IMAGE_SIZE,
    .maxImageDimension3D = VRS_MAX_IMAGE_SIZE_3D,
    .maxImageArrayLayers = VRS_MAX_IMAGE_LAYERS,
    .maxTexelBufferElements = VRS_MAX_TEXEL_BUFFER_ELEMENTS,
    .maxUniformBufferRange = VRS_MAX_ALLOCATION_BYTES,
    .maxStorageBufferRange = VRS_MAX_ALLOCATION_BYTES,
    .maxPushConstantsSize = VRS_MAX_PUSH_CONSTANT_BYTES,
    .maxMemoryAllocationCount = MAX_OBJECTS,
    .maxSamplerAllocationCount = MAX_OBJECTS,
    .bufferImageGranularity = 1,
    .maxBoundDescriptorSets = VRS_MAX_DESCRIPTOR_SETS,
    .maxPerStageDescriptorSamplers = VRS_MAX_DESCRIPTORS,
    .maxDescriptorSetSamplers = VRS_MAX_DESCRIPTORS,
    .maxPerStageDescriptorUniformBuffers = VRS_MAX_DESCRIPTORS,
    .maxDescriptorSetUniformBuffers = VRS_MAX_DESCRIPTORS,
    .maxPerStageDescriptorStorageBuffers = VRS_MAX_DESCRIPTORS,
    .maxDescriptorSetStorageBuffers = VRS_MAX_DESCRIPTORS,
    .maxPerStageDescriptorSampledImages = VRS_MAX_DESCRIPTORS,
    .maxDescriptorSetSampledImages = VRS_MAX_DESCRIPTORS,
    .maxPerStageDescriptorStorageImages = VRS_MAX_DESCRIPTORS,
    .maxDescriptorSetStorageImages = VRS_MAX_DESCRIPTORS,
    .maxPerStageDescriptorInputAttachments = VRS_MAX_DESCRIPTORS,
    .maxDescriptorSetInputAttachments = VRS_MAX_DESCRIPTORS,
    .maxPerStageResources = VRS_MAX_DESCRIPTORS,
    .maxDescriptorSetUniformBuffersDynamic = MAX_DYNAMIC_BUFFERS,
    .maxDescriptorSetStorageBuffersDynamic = MAX_DYNAMIC_BUFFERS,
    .maxVertexInputAttributes = VRS_MAX_VERTEX_INPUTS,
    .maxVertexInputBindings = VRS_MAX_VERTEX_INPUTS,
    .maxVertexInputAttributeOffset = 2047,
    .maxVertexInputBindingStride = 2048,
    .maxVertexOutputComponents = MAX_COMPONENTS,
    .maxTessellationGenerationLevel = VRS_MAX_TESSELLATION_LEVEL,
    .maxTessellationPatchSize = VRS_MAX_PATCH_SIZE,
    .maxTessellationControlPerVertexInputComponents = MAX_COMPONENTS,
    .maxTessellationControlPerVertexOutputComponents = MAX_COMPONENTS,
    .maxTessellationControlPerPatchOutputComponents = MAX_PATCH_COMPONENTS,
    .maxTessellationControlTotalOutputComponents = VRS_MAX_PATCH_SIZE * MAX_COMPONENTS + MAX_PATCH_COMPONENTS,
    .maxTessellationEvaluationInputComponents = MAX_COMPONENTS,
    .maxTessellationEvaluationOutputComponents = MAX_COMPONENTS,
    .maxGeometryInputComponents = MAX_COMPONENTS,
    .maxGeometryOutputComponents = MAX_COMPONENTS,
    .maxFragmentInputComponents = MAX_COMPONENTS,
    .maxGeometryShaderInvocations = 32,
    .maxGeometryOutputVertices = 256,
    .maxGeometryTotalOutputComponents = 1024,
    .maxFragmentOutputAttachments = VRS_MAX_COLOR_ATTACHMENTS,
    .maxFragmentDualSrcAttachments = 1,
    .maxFragmentCombinedOutputResources = VRS_MAX_DESCRIPTORS,
    .maxComputeSharedMemorySize = MAX_SHARED_BYTES,
    .maxComputeWorkGroupCount = {VRS_MAX_WORKGROUPS, VRS_MAX_WORKGROUPS, VRS_MAX_WORKGROUPS},
    .maxComputeWorkGroupInvocations = MAX_WORKGROUP_SIZE,
    .maxComputeWorkGroupSize = {MAX_WORKGROUP_SIZE, MAX_WORKGROUP_SIZE, MAX_WORKGROUP_SIZE},
    .subPixelPrecisionBits = VRS_SUBPIXEL_BITS,
    .subTexelPrecisionBits = 8,
    .mipmapPrecisionBits = 8,
    .maxDrawIndexedIndexValue = UINT32_MAX,
    .maxDrawIndirectCount = UINT32_MAX,
    .maxSamplerLodBias = 16,
    .maxSamplerAnisotropy = 16,
    .maxViewports = VRS_MAX_VIEWPORTS,
    .maxViewportDimensions = {VRS_MAX_FRAMEBUFFER_SIZE, VRS_MAX_FRAMEBUFFER_SIZE},
    .viewportBoundsRange = {-2 * VRS_MAX_FRAMEBUFFER_SIZE, 2 * VRS_MAX_FRAMEBUFFER_SIZE - 1},
    .viewportSubPixelBits = VRS_SUBPIXEL_BITS,
    .minMemoryMapAlignment = VRS_MEMORY_ALIGNMENT,
    .minTexelBufferOffsetAlignment = VRS_BUFFER_ALIGNMENT,
    .minUniformBufferOffsetAlignment = VRS_BUFFER_ALIGNMENT,
    .minStorageBufferOffsetAlignment = VRS_BUFFER_ALIGNMENT,
    .minTexelOffset = -32,
    .maxTexelOffset = 31,
    .minTexelGatherOffset = -32,
    .maxTexelGatherOffset = 31,
    .minInterpolationOffset = -0.5f,
    .maxInterpolationOffset = 0.4375f,
    .subPixelInterpolationOffsetBits = 4,
    .maxFramebufferWidth = VRS_MAX_FRAMEBUFFER_SIZE,
    .maxFramebufferHeight = VRS_MAX_FRAMEBUFFER_SIZE,
    .maxFramebufferLayers = VRS_MAX_IMAGE_LAYERS,
    .maxColorAttachments = VRS_MAX_COLOR_ATTACHMENTS,
    .framebufferColorSampleCounts = VRS_SAMPLE_COUNTS,
    .framebufferDepthSampleCounts = VRS_SAMPLE_COUNTS,
    .framebufferStencilSampleCounts = VRS_SAMPLE_COUNTS,
    .framebufferNoAttachmentsSampleCounts = VRS_SAMPLE_COUNTS,
    .sampledImageColorSampleCounts = VRS_SAMPLE_COUNTS,
    .sampledImageIntegerSampleCounts = VRS_SAMPLE_COUNTS,
    .sampledImageDepthSampleCounts = VRS_SAMPLE_COUNTS,
    .sampledImageStencilSampleCounts = VRS_SAMPLE_COUNTS,
    .storageImageSampleCounts = VRS_SAMPLE_COUNTS,
    .maxSampleMaskWords = 1,
    .timestampComputeAndGraphics = true,
    .timestampPeriod = 1,
    .maxClipDistances = VRS_MAX_CLIP_DISTANCES,
    .maxCullDistances = VRS_MAX_CLIP_DISTANCES,
    .maxCombinedClipAndCullDistances = VRS_MAX_CLIP_DISTANCES,
    .discreteQueuePriorities = 2,
    .pointSizeRange = {1, VRS_MAX_POINT_SIZE},
    .lineWidthRange = {1, VRS_MAX_LINE_WIDTH},
    .pointSizeGranularity = 2.0f / (1 << VRS_SUBPIXEL_BITS),
    .lineWidthGranularity = 2.0f / (1 << VRS_SUBPIXEL_BITS),
    .strictLines = true,
    .standardSampleLocations = true,
    .optimalBufferCopyOffsetAlignment = 1,
    .optimalBufferCopyRowPitchAlignment = 1,
    .nonCoherentAtomSize = 1,
};

typedef struct Properties {
    VkPhysicalDeviceVulkan11Properties v11;
    VkPhysicalDeviceVulkan12Properties v12;
    VkPhysicalDeviceVulkan13Properties v13;
    VkPhysicalDeviceVulkan14Properties v14;
    VkPhysicalDeviceCustomBorderColorPropertiesEXT border;
    VkPhysicalDeviceTransformFeedbackPropertiesEXT feedback;
    VkPhysicalDeviceRobustness2PropertiesKHR robustness2;
    VkPhysicalDeviceFragmentShadingRatePropertiesKHR rate;
    VkPhysicalDeviceFragmentShadingRateEnumsPropertiesNV enums;
    VkPhysicalDeviceFragmentDensityMapPropertiesEXT density;
    VkPhysicalDeviceFragmentDensityMap2PropertiesEXT density2;
    VkPhysicalDeviceFragmentDensityMapOffsetPropertiesQCOM density_offset;
    VkPhysicalDeviceMeshShaderPropertiesEXT mesh;
    VkPhysicalDeviceFragmentDensityMapLayeredPropertiesVALVE density_layered;
    VkPhysicalDeviceConservativeRasterizationPropertiesEXT conservative;
    VkPhysicalDeviceSampleLocationsPropertiesEXT sample_locations;
    VkPhysicalDeviceExtendedDynamicState3PropertiesEXT dynamic_state3;
    VkPhysicalDeviceGraphicsPipelineLibraryPropertiesEXT libraries;
    VkPhysicalDeviceShaderObjectPropertiesEXT shader_object;
    VkPhysicalDeviceDescriptorBufferPropertiesEXT descriptor_buffer;
    VkPhysicalDeviceDescriptorBufferDensityMapPropertiesEXT density_descriptor;
    VkPhysicalDeviceProvokingVertexPropertiesEXT provoking_vertex;
    VkPhysicalDeviceMaintenance7PropertiesKHR maintenance7;
    VkPhysicalDeviceLayeredApiPropertiesListKHR layered_apis; /* there are none */
} Properties;

static const Properties OF_EVERY_PROFILE = {
    .v11 =
        {
            .deviceUUID = "vrsref device",
            .driverUUID = "vrsref driver",
            .subgroupSize = VRS_SUBGROUP_SIZE,
            .subgroupSupportedStages = VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_COMPUTE_BIT,
            .subgroupQuadOperationsInAllStages = true,
            .subgroupSupportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
                                           VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT |
                                           VK_SUBGROUP_FEATURE_SHUFFLE_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT |
                                           VK_SUBGROUP_FEATURE_CLUSTERED_BIT | VK_SUBGROUP_FEATURE_QUAD_BIT |
                                           VK_SUBGROUP_FEATURE_ROTATE_BIT | VK_SUBGROUP_FEATURE_ROTATE_CLUSTERED_BIT,
            .maxMultiviewViewCount = VRS_MAX_VIEWS,
            .maxMultiviewInstanceIndex = INT32_MAX,
            .maxPerSetDescriptors = VRS_MAX_DESCRIPTORS,
            .maxMemoryAllocationSize = VRS_MAX_ALLOCATION_BYTES,
        },
    /* No driver ID is registered, and a conformance version of zero claims none. */
    .v12 =
        {
            .driverName = VRS_DRIVER_NAME,
            .denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE,
            .roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE,
            .shaderSignedZeroInfNanPreserveFloat16 = true,
            .shaderSignedZeroInfNanPreserveFloat32 = true,

            .maxUpdateAfterBindDescriptorsInAllPools = UINT32_MAX,
            .robustBufferAccessUpdateAfterBind = true,
            .maxPerStageDescriptorUpdateAfterBindSamplers = VRS_MAX_DESCRIPTORS,
            .maxDescriptorSetUpdateAfterBindSamplers = VRS_MAX_DESCRIPTORS,
            .maxPerStageDescriptorUpdateAfterBindUniformBuffers = VRS_MAX_DESCRIPTORS,
            .maxDescriptorSetUpdateAfterBindUniformBuffers = VRS_MAX_DESCRIPTORS,
            .maxPerStageDescriptorUpdateAfterBindStorageBuffers = VRS_MAX_DESCRIPTORS,
            .maxDescriptorSetUpdateAfterBindStorageBuffers = VRS_MAX_DESCRIPTORS,
            .maxPerStageDescriptorUpdateAfterBindSampledImages = VRS_MAX_DESCRIPTORS,
            .maxDescriptorSetUpdateAfterBindSampledImages = VRS_MAX_DESCRIPTORS,
            .maxPerStageDescriptorUpdateAfterBindStorageImages = VRS_MAX_DESCRIPTORS,
            .maxDescriptorSetUpdateAfterBindStorageImages = VRS_MAX_DESCRIPTORS,
            .maxPerStageDescriptorUpdateAfterBindInputAttachments = VRS_MAX_DESCRIPTORS,
            .maxDescriptorSetUpdateAfterBindInputAttachments = VRS_MAX_DESCRIPTORS,
            .maxPerStageUpdateAfterBindResources = VRS_MAX_DESCRIPTORS,
            .maxDescriptorSetUpdateAfterBindUniformBuffersDynamic = MAX_DYNAMIC_BUFFERS,
            .maxDescriptorSetUpdateAfterBindStorageBuffersDynamic = MAX_DYNAMIC_BUFFERS,
            .supportedDepthResolveModes = RESOLVE_MODES | VK_RESOLVE_MODE_AVERAGE_BIT,
            .supportedStencilResolveModes = RESOLVE_MODES,
            .independentResolveNone = true,
            .independentResolve = true,
            .filterMinmaxSingleComponentFormats = true,
            .filterMinmaxImageComponentMapping = true,
            .maxTimelineSemaphoreValueDifference = UINT64_MAX,
            .framebufferIntegerColorSampleCounts = VRS_SAMPLE_COUNTS,
        },
    .v13 =
        {
            .minSubgroupSize = VRS_SUBGROUP_SIZE,
            .maxSubgroupSize = VRS_SUBGROUP_SIZE,
            .maxComputeWorkgroupSubgroups = MAX_WORKGROUP_SIZE / VRS_SUBGROUP_SIZE,
            .requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT,
            .maxInlineUniformBlockSize = VRS_MAX_INLINE_BYTES,
            .maxPerStageDescriptorInlineUniformBlocks = MAX_INLINE_BLOCKS,
            .maxPerStageDescriptorUpdateAfterBindInlineUniformBlocks = MAX_INLINE_BLOCKS,
            .maxDescriptorSetInlineUniformBlocks = MAX_INLINE_BLOCKS,
            .maxDescriptorSetUpdateAfterBindInlineUniformBlocks = MAX_INLINE_BLOCKS,
            .maxInlineUniformTotalSize = MAX_INLINE_BLOCKS * VRS_MAX_INLINE_BYTES,
            .storageTexelBufferOffsetAlignmentBytes = VRS_BUFFER_ALIGNMENT,
            .uniformTexelBufferOffsetAlignmentBytes = VRS_BUFFER_ALIGNMENT,
            .maxBufferSize = VRS_MAX_ALLOCATION_BYTES,
        },
    .mesh =
        {
            .maxTaskWorkGroupTotalCount = VRS_MAX_MESH_WORKGROUPS,
            .maxTaskWorkGroupCount = {VRS_MAX_MESH_WORKGROUPS, VRS_MAX_WORKGROUPS, VRS_MAX_WORKGROUPS},
            .maxTaskWorkGroupInvocations = MAX_WORKGROUP_SIZE,
            .maxTaskWorkGroupSize = {MAX_WORKGROUP_SIZE, MAX_WORKGROUP_SIZE, MAX_WORKGROUP_SIZE},
            .maxTaskPayloadSize = MAX_PAYLOAD_BYTES,
            .maxTaskSharedMemorySize = MAX_SHARED_BYTES,
            .maxTaskPayloadAndSharedMemorySize = MAX_PAYLOAD_BYTES + MAX_SHARED_BYTES,
            .maxMeshWorkGroupTotalCount = VRS_MAX_MESH_WORKGROUPS,
            .maxMeshWorkGroupCount = {VRS_MAX_MESH_WORKGROUPS, VRS_MAX_WORKGROUPS, VRS_MAX_WORKGROUPS},
            .maxMeshWorkGroupInvocations = MAX_WORKGROUP_SIZE,
            .maxMeshWorkGroupSize = {MAX_WORKGROUP_SIZE, MAX_WORKGROUP_SIZE, MAX_WORKGROUP_SIZE},
            .maxMeshSharedMemorySize = MAX_SHARED_BYTES,
            .maxMeshPayloadAndSharedMemorySize = MAX_PAYLOAD_BYTES + MAX_SHARED_BYTES,
            .maxMeshOutputMemorySize = MAX_MESH_OUTPUT_BYTES,
            .maxMeshPayloadAndOutputMemorySize = MAX_PAYLOAD_BYTES + MAX_MESH_OUTPUT_BYTES,
            .maxMeshOutputComponents = MAX_COMPONENTS,
            .maxMeshOutputVertices = MAX_MESH_OUTPUTS,
            .maxMeshOutputPrimitives = MAX_MESH_OUTPUTS,
            .maxMeshOutputLayers = VRS_MAX_IMAGE_LAYERS,
            .maxMeshMultiviewViewCount = 16, /* at 32 the conformance suite overflows a shift */
            .meshOutputPerVertexGranularity = 1,
            .meshOutputPerPrimitiveGranularity = 1,
            .maxPreferredTaskWorkGroupInvocations = 32,
            .maxPreferredMeshWorkGroupInvocations = 32,
        },
    .v14 =
        {
            .lineSubPixelPrecisionBits = VRS_SUBPIXEL_BITS,
            .maxVertexAttribDivisor = UINT32_MAX,
            .supportsNonZeroFirstInstance = true,
            .maxPushDescriptors = 32,
            .dynamicRenderingLocalReadDepthStencilAttachments = true,
            .dynamicRenderingLocalReadMultisampledAttachments = true,
            .earlyFragmentMultisampleCoverageAfterSampleCounting = true,
            .earlyFragmentSampleMaskTestBeforeSampleCounting = true,
            .depthStencilSwizzleOneSupport = true,
            .polygonModePointSize = true,
            .blockTexelViewCompatibleMultipleLayers = true,
            .maxCombinedImageSamplerDescriptorCount = 1,
            .defaultRobustnessStorageBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2,
            .defaultRobustnessUniformBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2,
            .defaultRobustnessVertexInputs = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2,
            .defaultRobustnessImages = VK_PIPELINE_ROBUSTNESS_IMAGE_BEHAVIOR_ROBUST_IMAGE_ACCESS_2,
        },
    .border.maxCustomBorderColorSamplers = MAX_OBJECTS,
    .feedback =
        {
            .maxTransformFeedbackStreams = VRS_VERTEX_STREAMS,
            .maxTransformFeedbackBuffers = VRS_FEEDBACK_BUFFERS,
            .maxTransformFeedbackBufferSize = VRS_MAX_ALLOCATION_BYTES,
            .maxTransformFeedbackStreamDataSize = VRS_MAX_FEEDBACK_STRIDE,
            .maxTransformFeedbackBufferDataSize = VRS_MAX_FEEDBACK_STRIDE,
            .maxTransformFeedbackBufferDataStride = VRS_MAX_FEEDBACK_STRIDE,
            .transformFeedbackQueries = true,
            .transformFeedbackRasterizationStreamSelect = true,
            .transformFeedbackDraw = true,
        },
    .robustness2 = {.robustStorageBufferAccessSizeAlignment = 1, .robustUniformBufferAccessSizeAlignment = 1},
    .conservative =
        {
            .maxExtraPrimitiveOverestimationSize = 1,
            .extraPrimitiveOverestimationSizeGranularity = 1.0f / (1 << VRS_SUBPIXEL_BITS),
            .primitiveUnderestimation = true,
            .fullyCoveredFragmentShaderInputVariable = true,
        },
    .sample_locations =
        {
            .sampleLocationSampleCounts = VRS_SAMPLE_COUNTS,
            .maxSampleLocationGridSize = {VRS_SAMPLE_GRID_SIZE, VRS_SAMPLE_GRID_SIZE},
            .sampleLocationCoordinateRange = {0, 1 - 1.0f / (1 << VRS_SAMPLE_LOCATION_BITS)},
            .sampleLocationSubPixelBits = VRS_SAMPLE_LOCATION_BITS,
            .variableSampleLocations = true,
        },
    .dynamic_state3.dynamicPrimitiveTopologyUnrestricted = true,
    .libraries = {.graphicsPipelineLibraryFastLinking = true,
                  .graphicsPipelineLibraryIndependentInterpolationDecoration = true},
    .shader_object = {.shaderBinaryUUID = VRS_SHADER_BINARY_UUID, .shaderBinaryVersion = 1},
    .descriptor_buffer =
        {
            .combinedImageSamplerDescriptorSingleArray = true,
            .bufferlessPushDescriptors = true,
            .allowSamplerImageViewPostSubmitCreation = true,
            .descriptorBufferOffsetAlignment = VRS_BUFFER_ALIGNMENT,
            .maxDescriptorBufferBindings = VRS_MAX_DESCRIPTOR_SETS,
            .maxResourceDescriptorBufferBindings = VRS_MAX_DESCRIPTOR_SETS,
            .maxSamplerDescriptorBufferBindings = VRS_MAX_DESCRIPTOR_SETS,
            .maxEmbeddedImmutableSamplerBindings = VRS_MAX_DESCRIPTOR_SETS,
            .maxEmbeddedImmutableSamplers = MAX_OBJECTS,
            .samplerDescriptorSize = VRS_DESCRIPTOR_BYTES,
            .combinedImageSamplerDescriptorSize = VRS_DESCRIPTOR_BYTES,
            .sampledImageDescriptorSize = VRS_DESCRIPTOR_BYTES,
            .storageImageDescriptorSize = VRS_DESCRIPTOR_BYTES,
            .uniformTexelBufferDescriptorSize = VRS_DESCRIPTOR_BYTES,
            .robustUniformTexelBufferDescriptorSize = VRS_DESCRIPTOR_BYTES,
            .storageTexelBufferDescriptorSize = VRS_DESCRIPTOR_BYTES,
            .robustStorageTexelBufferDescriptorSize = VRS_DESCRIPTOR_BYTES,
            .uniformBufferDescriptorSize = VRS_DESCRIPTOR_BYTES,
            .robustUniformBufferDescriptorSize = VRS_DESCRIPTOR_BYTES,
            .storageBufferDescriptorSize = VRS_DESCRIPTOR_BYTES,
            .robustStorageBufferDescriptorSize = VRS_DESCRIPTOR_BYTES,
            .inputAttachmentDescriptorSize = VRS_DESCRIPTOR_BYTES,
            .maxSamplerDescriptorBufferRange = VRS_MAX_ALLOCATION_BYTES,
            .maxResourceDescriptorBufferRange = VRS_MAX_ALLOCATION_BYTES,
            .samplerDescriptorBufferAddressSpaceSize = UINT32_MAX,
            .resourceDescriptorBufferAddressSpaceSize = UINT32_MAX,
            .descriptorBufferAddressSpaceSize = UINT32_MAX,
        },
    .density_descriptor.combinedImageSamplerDensityMapDescriptorSize = VRS_DESCRIPTOR_BYTES,
    .provoking_vertex = {.provokingVertexModePerPipeline = true,
                         .transformFeedbackPreservesTriangleFanProvokingVertex = true},
    .maintenance7 =
        {
            .separateDepthStencilAttachmentAccess = true,
            .maxDescriptorSetTotalUniformBuffersDynamic = MAX_DYNAMIC_BUFFERS,
            .maxDescriptorSetTotalStorageBuffersDynamic = MAX_DYNAMIC_BUFFERS,
            .maxDescriptorSetTotalBuffersDynamic = 2 * MAX_DYNAMIC_BUFFERS,
            .maxDescriptorSetUpdateAfterBindTotalUniformBuffersDynamic = MAX_DYNAMIC_BUFFERS,
            .maxDescriptorSetUpdateAfterBindTotalStorageBuffersDynamic = MAX_DYNAMIC_BUFFERS,
            .maxDescriptorSetUpdateAfterBindTotalBuffersDynamic = 2 * MAX_DYNAMIC_BUFFERS,
        },
};

#define SLICE(...) VRS_SLICE(Properties, __VA_ARGS__)
static const VrsSlice SLICES[] = {
    SLICE(VULKAN_1_1_PROPERTIES, v11.deviceUUID, v11.maxMemoryAllocationSize),
    SLICE(SUBGROUP_PROPERTIES, v11.subgroupSize, v11.subgroupQuadOperationsInAllStages),
    SLICE(POINT_CLIPPING_PROPERTIES, v11.pointClippingBehavior, v11.pointClippingBehavior),
    SLICE(MULTIVIEW_PROPERTIES, v11.maxMultiviewViewCount, v11.maxMultiviewInstanceIndex),
    SLICE(PROTECTED_MEMORY_PROPERTIES, v11.protectedNoFault, v11.protectedNoFault),
    SLICE(ID_PROPERTIES, v11.deviceUUID, v11.deviceLUIDValid),
    SLICE(MAINTENANCE_3_PROPERTIES, v11.maxPerSetDescriptors, v11.maxMemoryAllocationSize),
    SLICE(VULKAN_1_2_PROPERTIES, v12.driverID, v12.framebufferIntegerColorSampleCounts),
    SLICE(DRIVER_PROPERTIES, v12.driverID, v12.conformanceVersion),
    SLICE(FLOAT_CONTROLS_PROPERTIES, v12.denormBehaviorIndependence, v12.shaderRoundingModeRTZFloat64),
    SLICE(DESCRIPTOR_INDEXING_PROPERTIES, v12.maxUpdateAfterBindDescriptorsInAllPools,
          v12.maxDescriptorSetUpdateAfterBindInputAttachments),
    SLICE(DEPTH_STENCIL_RESOLVE_PROPERTIES, v12.supportedDepthResolveModes, v12.independentResolve),
    SLICE(SAMPLER_FILTER_MINMAX_PROPERTIES, v12.filterMinmaxSingleComponentFormats,
          v12.filterMinmaxImageComponentMapping),
    SLICE(TIMELINE_SEMAPHORE_PROPERTIES, v12.maxTimelineSemaphoreValueDifference,
          v12.maxTimelineSemaphoreValueDifference),
    SLICE(VULKAN_1_3_PROPERTIES, v13.minSubgroupSize, v13.maxBufferSize),
    SLICE(SUBGROUP_SIZE_CONTROL_PROPERTIES, v13.minSubgroupSize, v13.requiredSubgroupSizeStages),
    SLICE(INLINE_UNIFORM_BLOCK_PROPERTIES, v13.maxInlineUniformBlockSize,
          v13.maxDescriptorSetUpdateAfterBindInlineUniformBlocks),
    SLICE(SHADER_INTEGER_DOT_PRODUCT_PROPERTIES, v13.integerDotProduct8BitUnsignedAccelerated,
          v13.integerDotProductAccumulatingSaturating64BitMixedSignednessAccelerated),
    SLICE(TEXEL_BUFFER_ALIGNMENT_PROPERTIES, v13.storageTexelBufferOffsetAlignmentBytes,
          v13.uniformTexelBufferOffsetSingleTexelAlignment),
    SLICE(MAINTENANCE_4_PROPERTIES, v13.maxBufferSize, v13.maxBufferSize),
    SLICE(VULKAN_1_4_PROPERTIES, v14.lineSubPixelPrecisionBits, v14.defaultRobustnessImages),
    SLICE(LINE_RASTERIZATION_PROPERTIES, v14.lineSubPixelPrecisionBits, v14.lineSubPixelPrecisionBits),
    SLICE(VERTEX_ATTRIBUTE_DIVISOR_PROPERTIES, v14.maxVertexAttribDivisor, v14.supportsNonZeroFirstInstance),
    SLICE(VERTEX_ATTRIBUTE_DIVISOR_PROPERTIES_EXT, v14.maxVertexAttribDivisor, v14.maxVertexAttribDivisor),
    SLICE(PUSH_DESCRIPTOR_PROPERTIES, v14.maxPushDescriptors, v14.maxPushDescriptors),
    SLICE(MAINTENANCE_5_PROPERTIES, v14.earlyFragmentMultisampleCoverageAfterSampleCounting,
          v14.nonStrictWideLinesUseParallelogram),
    SLICE(MAINTENANCE_6_PROPERTIES, v14.blockTexelViewCompatibleMultipleLayers,
          v14.fragmentShadingRateClampCombinerInputs),
    SLICE(PIPELINE_ROBUSTNESS_PROPERTIES, v14.defaultRobustnessStorageBuffers, v14.defaultRobustnessImages),
    SLICE(CUSTOM_BORDER_COLOR_PROPERTIES_EXT, border.maxCustomBorderColorSamplers, border.maxCustomBorderColorSamplers),
    SLICE(TRANSFORM_FEEDBACK_PROPERTIES_EXT, feedback.maxTransformFeedbackStreams, feedback.transformFeedbackDraw),
    SLICE(ROBUSTNESS_2_PROPERTIES_KHR, robustness2.robustStorageBufferAccessSizeAlignment,
          robustness2.robustUniformBufferAccessSizeAlignment),
    SLICE(FRAGMENT_SHADING_RATE_PROPERTIES_KHR, rate.minFragmentShadingRateAttachmentTexelSize,
          rate.fragmentShadingRateStrictMultiplyCombiner),
    SLICE(FRAGMENT_SHADING_RATE_ENUMS_PROPERTIES_NV, enums.maxFragmentShadingRateInvocationCount,
          enums.maxFragmentShadingRateInvocationCount),
    SLICE(FRAGMENT_DENSITY_MAP_PROPERTIES_EXT, density.minFragmentDensityTexelSize, density.fragmentDensityInvocations),
    SLICE(FRAGMENT_DENSITY_MAP_2_PROPERTIES_EXT, density2.subsampledLoads, density2.maxDescriptorSetSubsampledSamplers),
    SLICE(FRAGMENT_DENSITY_MAP_OFFSET_PROPERTIES_QCOM, density_offset.fragmentDensityOffsetGranularity,
          density_offset.fragmentDensityOffsetGranularity),
    SLICE(MESH_SHADER_PROPERTIES_EXT, mesh.maxTaskWorkGroupTotalCount, mesh.prefersCompactPrimitiveOutput),
    SLICE(FRAGMENT_DENSITY_MAP_LAYERED_PROPERTIES_VALVE, density_layered.maxFragmentDensityMapLayers,
          density_layered.maxFragmentDensityMapLayers),
    SLICE(CONSERVATIVE_RASTERIZATION_PROPERTIES_EXT, conservative.primitiveOverestimationSize,
          conservative.conservativeRasterizationPostDepthCoverage),
    SLICE(SAMPLE_LOCATIONS_PROPERTIES_EXT, sample_locations.sampleLocationSampleCounts,
          sample_locations.variableSampleLocations),
    SLICE(EXTENDED_DYNAMIC_STATE_3_PROPERTIES_EXT, dynamic_state3.dynamicPrimitiveTopologyUnrestricted,
          dynamic_state3.dynamicPrimitiveTopologyUnrestricted),
    SLICE(GRAPHICS_PIPELINE_LIBRARY_PROPERTIES_EXT, libraries.graphicsPipelineLibraryFastLinking,
          libraries.graphicsPipelineLibraryIndependentInterpolationDecoration),
    SLICE(SHADER_OBJECT_PROPERTIES_EXT, shader_object.shaderBinaryUUID, shader_object.shaderBinaryVersion),
    SLICE(DESCRIPTOR_BUFFER_PROPERTIES_EXT, descriptor_buffer.combinedImageSamplerDescriptorSingleArray,
          descriptor_buffer.descriptorBufferAddressSpaceSize),
    SLICE(DESCRIPTOR_BUFFER_DENSITY_MAP_PROPERTIES_EXT, density_descriptor.combinedImageSamplerDensityMapDescriptorSize,
          density_descriptor.combinedImageSamplerDensityMapDescriptorSize),
    SLICE(PROVOKING_VERTEX_PROPERTIES_EXT, provoking_vertex.provokingVertexModePerPipeline,
          provoking_vertex.transformFeedbackPreservesTriangleFanProvokingVertex),
    SLICE(MAINTENANCE_7_PROPERTIES_KHR, maintenance7.robustFragmentShadingRateAttachmentAccess,
          maintenance7.maxDescriptorSetUpdateAfterBindTotalBuffersDynamic),
    SLICE(LAYERED_API_PROPERTIES_LIST_KHR, layered_apis.layeredApiCount, layered_apis.layeredApiCount),
};

void vkGetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *out) {
    *out = (VkPhysicalDeviceProperties){
        .apiVersion = VRS_API_VERSION,
        .driverVersion = VK_MAKE_API_VERSION(0, VRS_VERSION_MAJOR, VRS_VERSION_MINOR, VRS_VERSION_PATCH),
        .vendorID = physical->instance->vendor_id,
        .deviceID = physical->instance->device_id,
        .deviceType = VK_PHYSICAL_DEVICE_TYPE_CPU,
        .pipelineCacheUUID = "vrsref cache",
        .limits = LIMITS,
    };
    snprintf(out->deviceName, sizeof out->deviceName, VRS_DRIVER_NAME " (%s)", physical->profile_name);
}

void vkGetPhysicalDeviceProperties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *out) {
    const VrsRateDevice *profile = physical->profile;
    Properties properties = OF_EVERY_PROFILE;
    properties.rate = profile->rate_properties;
    properties.enums = profile->enum_properties;
    properties.density = profile->density_properties;
    properties.density2 = profile->density2_properties;
    properties.density_offset = profile->density_offset_properties;
    properties.density_layered.maxFragmentDensityMapLayers = profile->max_density_layers;
    properties.v14.fragmentShadingRateClampCombinerInputs = profile->clamps_combiner_inputs;
    properties.maintenance7.robustFragmentShadingRateAttachmentAccess = profile->robust_rate_attachment;
    if (physical->offer.features.mesh.meshShader) {
        properties.v11.subgroupSupportedStages |= VRS_MESH_STAGES;
        properties.v13.requiredSubgroupSizeStages |= VRS_MESH_STAGES;
    }
    if (!physical->offer.features.mesh.multiviewMeshShader)
        properties.mesh.maxMeshMultiviewViewCount = 1;
    /* The least that a program which hides drivers without a conformance version accepts. */
    if (physical->instance->pretends_conformant)
        properties.v12.conformanceVersion.major = 1;
    vrs_write_driver_info(&profile->choices, properties.v12.driverInfo);
    vkGetPhysicalDeviceProperties(physical, &out->properties);
    vrs_fill_chain(out->pNext, SLICES, VRS_COUNT(SLICES), &properties);
    /* No slice holds what these say of host copies, as the program gives them pointers. */
    VkPhysicalDeviceVulkan14Properties *v14 = VRS_FIND(out, PHYSICAL_DEVICE_VULKAN_1_4_PROPERTIES);
    if (v14) {
        v14->copySrcLayoutCount = v14->copyDstLayoutCount = v14->identicalMemoryTypeRequirements = 0;
        memset(v14->optimalTilingLayoutUUID, 0, sizeof v14->optimalTilingLayoutUUID);
    }
    VkPhysicalDeviceHostImageCopyProperties *copies = VRS_FIND(out, PHYSICAL_DEVICE_HOST_IMAGE_COPY_PROPERTIES);
    if (copies)
        *copies = (VkPhysicalDeviceHostImageCopyProperties){copies->sType, copies->pNext,
                                                            .pCopySrcLayouts = copies->pCopySrcLayouts,
                                                            .pCopyDstLayouts = copies->pCopyDstLayouts};
}

VkResult vkGetPhysicalDeviceFragmentShadingRatesKHR(VkPhysicalDevice physical, uint32_t *count,
                                                    VkPhysicalDeviceFragmentShadingRateKHR *out) {
    VkResult result = vrs_enumerate(physical->profile->rate_count, count, out);
    for (uint32_t i = 0; out && i < *count; i++) {
        out[i].sampleCounts = physical->profile->rates[i].sampleCounts;
        out[i].fragmentSize = physical->profile->rates[i].fragmentSize;
    }
    return result;
}

void vkGetPhysicalDeviceMultisamplePropertiesEXT(VkPhysicalDevice physical, VkSampleCountFlagBits samples,
                                                 VkMultisamplePropertiesEXT *out) {
    uint32_t size = samples & VRS_SAMPLE_COUNTS ? VRS_SAMPLE_GRID_SIZE : 0;
    out->maxSampleLocationGridSize = (VkExtent2D){size, size};
}

/* Families as GPUs have them, so that a program takes the same paths here. All queues are alike inside. */
static const VkQueueFamilyProperties QUEUE_FAMILIES[VRS_QUEUE_FAMILIES] = {
    {VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, VRS_QUEUES_PER_FAMILY, 64, {1, 1, 1}},
    {VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, VRS_QUEUES_PER_FAMILY, 64, {1, 1, 1}},
    {VK_QUEUE_TRANSFER_BIT, VRS_QUEUES_PER_FAMILY, 64, {1, 1, 1}},
};

void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physical, uint32_t *count,
                                              VkQueueFamilyProperties *out) {
    vrs_enumerate_array(QUEUE_FAMILIES, VRS_QUEUE_FAMILIES, sizeof *out, count, out);
}

void vkGetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice physical, uint32_t *count,
                                               VkQueueFamilyProperties2 *out) {
    vrs_enumerate(VRS_QUEUE_FAMILIES, count, out);
    for (uint32_t i = 0; out && i < *count; i++) {
        out[i].queueFamilyProperties = QUEUE_FAMILIES[i];
        VkQueueFamilyGlobalPriorityProperties *priorities = VRS_FIND(&out[i], QUEUE_FAMILY_GLOBAL_PRIORITY_PROPERTIES);
        if (priorities) /* a priority is a hint, and changes nothing here */
            *priorities = (VkQueueFamilyGlobalPriorityProperties){
                priorities->sType,
                priorities->pNext,
                4,
                {VK_QUEUE_GLOBAL_PRIORITY_LOW, VK_QUEUE_GLOBAL_PRIORITY_MEDIUM, VK_QUEUE_GLOBAL_PRIORITY_HIGH,
                 VK_QUEUE_GLOBAL_PRIORITY_REALTIME}};
    }
}

void vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties *out) {
    VkDeviceSize installed = (VkDeviceSize)sysconf(_SC_PHYS_PAGES) * (VkDeviceSize)sysconf(_SC_PAGESIZE);
    *out = (VkPhysicalDeviceMemoryProperties){
        .memoryTypeCount = 1,
        .memoryTypes[0].propertyFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
        .memoryHeapCount = 1,
        .memoryHeaps[0] = {installed, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT},
    };
}

void vkGetPhysicalDeviceMemoryProperties2(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties2 *out) {
    vkGetPhysicalDeviceMemoryProperties(physical, &out->memoryProperties);
}

VkResult vkGetPhysicalDeviceToolProperties(VkPhysicalDevice physical, uint32_t *count,
                                           VkPhysicalDeviceToolProperties *out) {
    return vrs_enumerate(0, count, out);
}
