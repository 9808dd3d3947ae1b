/* Which capabilities are supported, and naming what is not. */
#include "shader/spirv/module.h"

void vrs_spirv_unsupported(Job *job, const char *family, uint32_t value) {
    vrs_job_fail(job, "%s %s is not supported", family, vrs_spirv_name(family, value).text);
}

void vrs_spirv_check_capability(Job *job, SpvCapability capability) {
    /* Any other is harmless until something uses it, and that is then refused by its own name. These change the
     * meaning of what we do support, or are better known by the name of the capability. */
    switch (capability) {
    case SpvCapabilityAddresses:
    case SpvCapabilityKernel:
    case SpvCapabilityInt64Atomics:
    case SpvCapabilityInt64ImageEXT:
    case SpvCapabilityFragmentBarycentricKHR:
    case SpvCapabilityWorkgroupMemoryExplicitLayoutKHR: vrs_spirv_unsupported(job, "Capability", capability);
    default: return;
    }
}

bool vrs_spirv_supports_all_of(SpvCapability capability) {
    switch (capability) {
    case SpvCapabilityMatrix:
    case SpvCapabilityShader:
    case SpvCapabilityGeometry:
    case SpvCapabilityGeometryPointSize:
    case SpvCapabilityTessellation:
    case SpvCapabilityTessellationPointSize:
    case SpvCapabilityMeshShadingEXT:
    case SpvCapabilityFloat16:
    case SpvCapabilityFloat64:
    case SpvCapabilityGeometryStreams:
    case SpvCapabilityTransformFeedback:
    case SpvCapabilitySignedZeroInfNanPreserve:
    case SpvCapabilityExpectAssumeKHR:
    case SpvCapabilityGroupNonUniformRotateKHR:
    case SpvCapabilityInt16:
    case SpvCapabilityInt8:
    case SpvCapabilityImageGatherExtended:
    case SpvCapabilityStorageImageMultisample:
    case SpvCapabilityUniformBufferArrayDynamicIndexing:
    case SpvCapabilitySampledImageArrayDynamicIndexing:
    case SpvCapabilityStorageBufferArrayDynamicIndexing:
    case SpvCapabilityStorageImageArrayDynamicIndexing:
    case SpvCapabilityClipDistance:
    case SpvCapabilityCullDistance:
    case SpvCapabilityImageCubeArray:
    case SpvCapabilitySampleRateShading:
    case SpvCapabilityInputAttachment:
    case SpvCapabilityMinLod:
    case SpvCapabilitySampled1D:
    case SpvCapabilityImage1D:
    case SpvCapabilitySampledCubeArray:
    case SpvCapabilitySampledBuffer:
    case SpvCapabilityImageBuffer:
    case SpvCapabilityImageMSArray:
    case SpvCapabilityStorageImageExtendedFormats:
    case SpvCapabilityImageQuery:
    case SpvCapabilityDerivativeControl:
    case SpvCapabilityInterpolationFunction:
    case SpvCapabilityStorageImageReadWithoutFormat:
    case SpvCapabilityStorageImageWriteWithoutFormat:
    case SpvCapabilityMultiViewport:
    case SpvCapabilityGroupNonUniform:
    case SpvCapabilityGroupNonUniformVote:
    case SpvCapabilityGroupNonUniformArithmetic:
    case SpvCapabilityGroupNonUniformBallot:
    case SpvCapabilityGroupNonUniformShuffle:
    case SpvCapabilityGroupNonUniformShuffleRelative:
    case SpvCapabilityGroupNonUniformClustered:
    case SpvCapabilityGroupNonUniformQuad:
    case SpvCapabilityShaderLayer:
    case SpvCapabilityShaderViewportIndex:
    case SpvCapabilityShaderViewportIndexLayerEXT:
    case SpvCapabilityFragmentShadingRateKHR:
    case SpvCapabilityFragmentDensityEXT:
    case SpvCapabilityDrawParameters:
    case SpvCapabilityStorageBuffer16BitAccess:
    case SpvCapabilityUniformAndStorageBuffer16BitAccess:
    case SpvCapabilityStoragePushConstant16:
    case SpvCapabilityStorageInputOutput16:
    case SpvCapabilityStorageBuffer8BitAccess:
    case SpvCapabilityUniformAndStorageBuffer8BitAccess:
    case SpvCapabilityStoragePushConstant8:
    case SpvCapabilityDeviceGroup:
    case SpvCapabilityMultiView:
    case SpvCapabilitySampleMaskPostDepthCoverage:
    case SpvCapabilityStencilExportEXT:
    case SpvCapabilityFragmentFullyCoveredEXT:
    case SpvCapabilityShaderNonUniform:
    case SpvCapabilityRuntimeDescriptorArray:
    case SpvCapabilityUniformBufferArrayNonUniformIndexing:
    case SpvCapabilitySampledImageArrayNonUniformIndexing:
    case SpvCapabilityStorageBufferArrayNonUniformIndexing:
    case SpvCapabilityStorageImageArrayNonUniformIndexing:
    case SpvCapabilityVulkanMemoryModel:
    case SpvCapabilityVulkanMemoryModelDeviceScope:
    case SpvCapabilityFragmentShaderSampleInterlockEXT:
    case SpvCapabilityFragmentShaderShadingRateInterlockEXT:
    case SpvCapabilityFragmentShaderPixelInterlockEXT:
    case SpvCapabilityDemoteToHelperInvocation: return true;
    default: return false;
    }
}
