/* Commands that must exist though the device lacks what they are for: sparse resources, external handles, replayed
 * descriptors, copies by the host, groups of several devices, and the dynamic state of extensions that it lacks. */
#include "driver/device/device.h"

void vkGetPhysicalDeviceSparseImageFormatProperties(VkPhysicalDevice physical, VkFormat format, VkImageType type,
                                                    VkSampleCountFlagBits samples, VkImageUsageFlags usage,
                                                    VkImageTiling tiling, uint32_t *count,
                                                    VkSparseImageFormatProperties *out) {
    *count = 0;
}

void vkGetPhysicalDeviceSparseImageFormatProperties2(VkPhysicalDevice physical,
                                                     const VkPhysicalDeviceSparseImageFormatInfo2 *info,
                                                     uint32_t *count, VkSparseImageFormatProperties2 *out) {
    *count = 0;
}

void vkGetImageSparseMemoryRequirements(VkDevice device, VkImage image, uint32_t *count,
                                        VkSparseImageMemoryRequirements *out) {
    *count = 0;
}

void vkGetImageSparseMemoryRequirements2(VkDevice device, const VkImageSparseMemoryRequirementsInfo2 *info,
                                         uint32_t *count, VkSparseImageMemoryRequirements2 *out) {
    *count = 0;
}

void vkGetDeviceImageSparseMemoryRequirements(VkDevice device, const VkDeviceImageMemoryRequirements *info,
                                              uint32_t *count, VkSparseImageMemoryRequirements2 *out) {
    *count = 0;
}

VkResult vkQueueBindSparse(VkQueue queue, uint32_t count, const VkBindSparseInfo *infos, VkFence fence) {
    return vrs_refuse(queue->device->instance, "vkQueueBindSparse: sparse resources are not supported");
}

void vkGetPhysicalDeviceExternalBufferProperties(VkPhysicalDevice physical,
                                                 const VkPhysicalDeviceExternalBufferInfo *info,
                                                 VkExternalBufferProperties *out) {
    out->externalMemoryProperties = (VkExternalMemoryProperties){.compatibleHandleTypes = info->handleType};
}

void vkGetPhysicalDeviceExternalFenceProperties(VkPhysicalDevice physical,
                                                const VkPhysicalDeviceExternalFenceInfo *info,
                                                VkExternalFenceProperties *out) {
    *out = (VkExternalFenceProperties){out->sType, out->pNext};
}

void vkGetPhysicalDeviceExternalSemaphoreProperties(VkPhysicalDevice physical,
                                                    const VkPhysicalDeviceExternalSemaphoreInfo *info,
                                                    VkExternalSemaphoreProperties *out) {
    *out = (VkExternalSemaphoreProperties){out->sType, out->pNext};
}

static VkResult refuse_host_copy(VkDevice device) {
    return vrs_refuse(device->instance, "the feature hostImageCopy is not supported");
}

VkResult vkCopyImageToImage(VkDevice device, const VkCopyImageToImageInfo *info) {
    return refuse_host_copy(device);
}

VkResult vkCopyImageToMemory(VkDevice device, const VkCopyImageToMemoryInfo *info) {
    return refuse_host_copy(device);
}

VkResult vkCopyMemoryToImage(VkDevice device, const VkCopyMemoryToImageInfo *info) {
    return refuse_host_copy(device);
}

VkResult vkTransitionImageLayout(VkDevice device, uint32_t count, const VkHostImageLayoutTransitionInfo *infos) {
    return refuse_host_copy(device);
}

static VkResult refuse_replay(VkDevice device) {
    return vrs_refuse(device->instance, "descriptorBufferCaptureReplay is not supported");
}

VkResult vkGetBufferOpaqueCaptureDescriptorDataEXT(VkDevice device, const VkBufferCaptureDescriptorDataInfoEXT *info,
                                                   void *data) {
    return refuse_replay(device);
}

VkResult vkGetImageOpaqueCaptureDescriptorDataEXT(VkDevice device, const VkImageCaptureDescriptorDataInfoEXT *info,
                                                  void *data) {
    return refuse_replay(device);
}

VkResult vkGetImageViewOpaqueCaptureDescriptorDataEXT(VkDevice device,
                                                      const VkImageViewCaptureDescriptorDataInfoEXT *info, void *data) {
    return refuse_replay(device);
}

VkResult vkGetSamplerOpaqueCaptureDescriptorDataEXT(VkDevice device, const VkSamplerCaptureDescriptorDataInfoEXT *info,
                                                    void *data) {
    return refuse_replay(device);
}

void vkCmdSetColorBlendAdvancedEXT(VkCommandBuffer commands, uint32_t first, uint32_t count,
                                   const VkColorBlendAdvancedEXT *equations) {}
void vkCmdSetCoverageModulationModeNV(VkCommandBuffer commands, VkCoverageModulationModeNV mode) {}
void vkCmdSetCoverageModulationTableEnableNV(VkCommandBuffer commands, VkBool32 enable) {}
void vkCmdSetCoverageModulationTableNV(VkCommandBuffer commands, uint32_t count, const float *table) {}
void vkCmdSetCoverageReductionModeNV(VkCommandBuffer commands, VkCoverageReductionModeNV mode) {}
void vkCmdSetCoverageToColorEnableNV(VkCommandBuffer commands, VkBool32 enable) {}
void vkCmdSetCoverageToColorLocationNV(VkCommandBuffer commands, uint32_t location) {}
void vkCmdSetRepresentativeFragmentTestEnableNV(VkCommandBuffer commands, VkBool32 enable) {}
void vkCmdSetShadingRateImageEnableNV(VkCommandBuffer commands, VkBool32 enable) {}
void vkCmdSetViewportSwizzleNV(VkCommandBuffer commands, uint32_t first, uint32_t count,
                               const VkViewportSwizzleNV *swizzles) {}
void vkCmdSetViewportWScalingEnableNV(VkCommandBuffer commands, VkBool32 enable) {}

void vkCmdSetDeviceMask(VkCommandBuffer commands, uint32_t mask) {}

void vkGetDeviceGroupPeerMemoryFeatures(VkDevice device, uint32_t heap, uint32_t local, uint32_t remote,
                                        VkPeerMemoryFeatureFlags *out) {
    *out = 0;
}
